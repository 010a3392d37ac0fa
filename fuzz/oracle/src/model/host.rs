//! What a host does that the command table does not have.

use dlvm::gl::*;
use dlvm::{Attribute, Command, Effects, GlError, Slot, Slots};

use super::Model;
use super::settings::{BINDING, PROVOKING_VERTEX, RENDER_MODE};
use super::values::word;

/// The meaning of a [`Command::Host`] to the model. Each takes a number from 0 to 3.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HostAction {
    /// Only has its place among the draws.
    Mark,
    /// Reads all state.
    Inspect,
    /// 1 makes the framebuffer incomplete, if draws can fail.
    Framebuffer,
    /// 1 chooses feedback.
    RenderMode,
    /// 1 chooses the first vertex.
    ProvokingVertex,
    /// Deletes that texture.
    DeleteTexture,
    /// Sets the current colour.
    Color,
    /// Pushes, pops or moves the current matrix.
    Transform,
    /// Pushes or pops all attributes.
    AttribStack,
    /// Sets the matrix mode, the list base, lighting and the polygon mode.
    Anything,
}

impl HostAction {
    /// Every action, in order of id.
    pub const ALL: [HostAction; 10] = {
        use HostAction::*;
        [
            Mark,
            Inspect,
            Framebuffer,
            RenderMode,
            ProvokingVertex,
            DeleteTexture,
            Color,
            Transform,
            AttribStack,
            Anything,
        ]
    };

    /// The least that the host has to declare.
    pub fn effects(self) -> Effects {
        let writing = |writes| Effects { reads: Slots::NONE, writes };
        match self {
            HostAction::Mark | HostAction::Framebuffer => Effects::NONE,
            HostAction::Inspect => Effects::READS_ALL,
            HostAction::RenderMode => writing(Slots::RENDER_MODE),
            HostAction::ProvokingVertex => writing(Slot::PROVOKING_VERTEX.into()),
            HostAction::DeleteTexture => writing(Slot::TEXTURE_BINDING.into()),
            HostAction::Color => writing(Slots::COLOR),
            HostAction::Transform => writing(Slots::MATRICES),
            HostAction::AttribStack | HostAction::Anything => Effects::ALL,
        }
    }

    /// The action as a command.
    pub fn command(self, value: u8) -> Command<'static> {
        let data = &[0, 1, 2, 3][usize::from(value % 4)..][..1];
        Command::Host { id: self as u32, effects: self.effects(), data }
    }
}

impl Model {
    pub(super) fn act(&mut self, action: HostAction, value: u8) -> Result<(), GlError> {
        let either = |usual, other| if value == 1 { other } else { usual };
        let fraction = f32::from(value) / 4.0;
        match action {
            HostAction::Mark => self.note("a mark", word(value.into())),
            HostAction::Inspect => self.note_all_state(),
            HostAction::Framebuffer => {
                let capabilities = self.setup.capabilities;
                self.is_incomplete =
                    value == 1 && capabilities.draws_can_fail && capabilities.has_immediate_mode;
            }
            HostAction::RenderMode => self.set(RENDER_MODE, word(either(GL_RENDER, GL_FEEDBACK))),
            HostAction::ProvokingVertex => {
                let vertex = either(GL_LAST_VERTEX_CONVENTION, GL_FIRST_VERTEX_CONVENTION);
                self.set(PROVOKING_VERTEX, word(vertex));
            }
            HostAction::DeleteTexture => {
                self.texture_targets.remove(&value.into());
                self.unbind_deleted_textures();
            }
            HostAction::Color => self.set_attribute(Attribute::COLOR, [fraction, 0.5, 0.0, 1.0]),
            HostAction::Transform => self.execute(match value {
                0 => Command::PushMatrix {},
                1 => Command::PopMatrix {},
                _ => Command::Translatef { x: 3.0 * (5.0 - 8.0 * fraction), y: 0.0, z: 0.0 },
            })?,
            HostAction::AttribStack => self.execute(match value {
                0 | 1 => Command::PushAttrib { mask: GL_ALL_ATTRIB_BITS },
                _ => Command::PopAttrib {},
            })?,
            HostAction::Anything => {
                let cap = GL_LIGHTING;
                self.execute(Command::MatrixMode { mode: either(GL_MODELVIEW, GL_PROJECTION) })?;
                self.execute(Command::ListBase { base: either(0, 1) })?;
                self.execute(Command::PolygonMode {
                    face: GL_BACK,
                    mode: either(GL_FILL, GL_LINE),
                })?;
                self.execute(if value < 2 {
                    Command::Enable { cap }
                } else {
                    Command::Disable { cap }
                })?;
            }
        }
        Ok(())
    }

    pub(super) fn unbind_deleted_textures(&mut self) {
        let targets = self.texture_targets.clone();
        self.settings_mut().remove_if(|key, [texture, ..]| {
            key.name == BINDING.name && targets.get(&texture) != Some(&key.of[0])
        });
    }
}
