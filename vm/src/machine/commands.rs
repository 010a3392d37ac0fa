//! What the machine does with each command.

use dlvm_compiler::gl::{GL_PATCHES, GL_POLYGON, GL_TEXTURE_BINDING_2D, GL_TEXTURE0};
use dlvm_compiler::{
    Attribute, Bits, Command, Effects, GlError, Meaning, Opcode, Slot, Slots, float_bits,
};

use super::Machine;
use crate::registers::IN_PRIMITIVE;
use crate::{Backend, Query};

/// What is left to do after a shortcut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    /// Nothing: the command was recorded or deferred.
    Done,
    /// The host must run the command now.
    Forward,
    /// There is no shortcut, and nothing was done.
    None,
}

/// Whether the command is a common one that changes nothing that the machine follows.
#[inline(always)]
fn is_untracked(command: &Command<'_>) -> bool {
    use Opcode::*;
    let is_common = matches!(
        command.opcode(),
        Lightf
            | Lightfv
            | LightModelf
            | LightModeli
            | LightModelfv
            | Fogf
            | Fogi
            | Fogfv
            | TexEnvf
            | TexEnvi
            | TexEnvfv
            | TexGeni
            | TexGenfv
            | Viewport
            | Scissor
            | Clear
            | ClearColor
            | ClearDepth
            | StencilFunc
            | StencilOp
    );
    is_common && command.effects().writes.is_empty() && command.is_complete()
}

impl<B: Backend> Machine<B> {
    /// Runs a command other than a list call.
    #[inline(always)]
    pub fn issue(&mut self, command: Command<'_>) {
        if !self.intercept(&command) {
            self.backend.command(command);
        }
    }

    /// The one copy of [`Machine::issue`] for callers that do not know which command they have.
    #[inline(never)]
    pub fn issue_any(&mut self, command: &Command<'_>) {
        self.issue(*command);
    }

    /// Does what [`Machine::intercept`] would, if that takes no more than a few stores.
    #[inline(always)]
    pub fn shortcut(&mut self, command: &Command<'_>) -> Shortcut {
        let is_outside = !self.is_in_primitive();
        let is_deferred = match command.meaning() {
            Meaning::Set(slots, value) if is_outside => self.set(slots, value),
            Meaning::Set(slots, value)
                if matches!(command, Command::Materialfv { .. }) && !self.gathers_vertices =>
            {
                self.note_sent(slots, value);
                false
            }
            Meaning::Transform(transform) if is_outside => {
                match self.log_any_transform(transform) {
                    Some(is_deferred) => is_deferred,
                    None => return Shortcut::None,
                }
            }
            Meaning::Other if !self.is_deferring && !self.is_gathered(command) => {
                let knows_base = !self.registers.unknown.contains(Slot::LIST_BASE);
                match *command {
                    Command::Begin { mode: ..=GL_PATCHES } if is_outside && knows_base => {
                        self.registers.interrupted |= IN_PRIMITIVE
                    }
                    Command::End {} => self.registers.interrupted &= !IN_PRIMITIVE,
                    _ if is_outside && is_untracked(command) => {}
                    _ => return Shortcut::None,
                }
                false
            }
            _ => return Shortcut::None,
        };
        if is_deferred { Shortcut::Done } else { Shortcut::Forward }
    }

    /// [`Machine::shortcut`] for a [`Command::Attribute`].
    #[inline(always)]
    pub fn attribute_shortcut(&mut self, attribute: Attribute, value: [f32; 4]) -> Shortcut {
        let (slot, value) = (attribute.slot(), float_bits(attribute.canonical(value)));
        if !self.is_deferring && !self.gathers_vertices {
            if attribute != Attribute::POSITION {
                self.registers.note_sent(slot, value);
            }
            Shortcut::Forward
        } else if self.is_in_primitive() || attribute == Attribute::POSITION {
            Shortcut::None
        } else if self.set_attribute(slot, value) {
            Shortcut::Done
        } else {
            Shortcut::Forward
        }
    }

    /// Does all that [`Machine::issue`] does, short of sending the command itself. If it returns false,
    /// the caller must now give the command to the backend.
    ///
    /// It is always inlined, so that a caller with a fixed command keeps only the arm for it.
    /// Calls out of line get a copy: once its address escapes, the command no longer folds.
    #[inline(always)]
    pub fn intercept(&mut self, command: &Command<'_>) -> bool {
        if let Command::Error { error } = *command {
            self.raise(error);
            return true;
        }
        if self.is_in_primitive() {
            return self.intercept_in_primitive(command);
        }
        match command.meaning() {
            Meaning::Set(slots, value) => match *command {
                Command::Attribute { attribute, .. } => self.set_attribute(attribute.slot(), value),
                _ => self.set(slots, value),
            },
            Meaning::Transform(transform) => self.transform(transform),
            Meaning::Select(slot, value) => self.select(slot, value, command.effects()),
            Meaning::Other => self.other(command),
        }
    }

    #[inline(always)]
    fn set(&mut self, slots: Slots, value: Bits) -> bool {
        if self.is_deferring {
            slots.into_iter().for_each(|slot| self.registers.set(slot, value));
        } else {
            self.note_sent(slots, value);
        }
        self.is_deferring
    }

    /// Like [`Machine::set`], it returns false if the caller has to send the value.
    #[inline(always)]
    fn set_attribute(&mut self, slot: Slot, value: Bits) -> bool {
        let registers = &mut self.registers;
        if !self.is_deferring {
            registers.note_sent(slot, value);
            return false;
        }
        registers.set_attribute(slot, value);
        if !self.pace.is_direct {
            return true;
        }
        let is_new = registers.would_change(slot, &value);
        registers.dirty.assign(slot, false);
        registers.note_sent(slot, value);
        self.pace.has_sent_attribute |= is_new;
        !is_new
    }

    #[inline(always)]
    fn select(&mut self, slot: Slot, value: Bits, effects: Effects) -> bool {
        let is_same = self.registers.value(slot) == Some(value);
        if self.is_deferring && is_same && !self.expired.contains(slot) {
            return true;
        }
        if self.is_deferring && self.defer_selection(slot, value) {
            return true;
        }
        self.expired.assign(slot, false);
        self.has_used_other_units |= slot == Slot::ACTIVE_TEXTURE && value[0] != GL_TEXTURE0;
        if self.is_deferring && matches!(slot, Slot::MATRIX_MODE | Slot::LIST_BASE) {
            // Draws do not depend on these.
            self.send_state(effects.observed());
        } else {
            self.make_way(effects.observed());
        }
        if slot == Slot::PROGRAM {
            self.use_flat_shading(false);
        }
        if is_same {
            return false;
        }
        self.forget(effects.writes - slot.into());
        self.note_sent(slot.into(), value);
        if matches!(slot, Slot::MATRIX_MODE | Slot::ACTIVE_TEXTURE) {
            self.find_current_stack();
        }
        false
    }

    /// Defers a selection that cannot fail and that the machine knows how to send later.
    #[inline(always)]
    fn defer_selection(&mut self, slot: Slot, value: Bits) -> bool {
        if self.registers.unknown.contains(slot) || self.expired.contains(slot) {
            return false;
        }
        match slot {
            Slot::MATRIX_MODE if !self.pace.is_direct => {
                self.registers.wanted[slot.index()] = value;
                self.find_current_stack();
                true
            }
            Slot::TEXTURE_BINDING => self.defer_binding(value),
            _ => false,
        }
    }

    /// Binding a texture can fail or create it, until the backend has been seen to have it bound.
    fn defer_binding(&mut self, value: Bits) -> bool {
        const SLOT: Slot = Slot::TEXTURE_BINDING;
        let [bound, ..] = self.registers.sent[SLOT.index()];
        if value[0] != 0 && !self.textures.contains(&value[0]) {
            return false;
        }
        if bound != 0 && !self.textures.contains(&bound) {
            if self
                .ask(Query::State(GL_TEXTURE_BINDING_2D))
                .is_none_or(|[name, ..]| name as i64 as u32 != bound)
            {
                return false;
            }
            self.textures.insert(bound);
        }
        self.registers.wanted[SLOT.index()] = value;
        self.registers.dirty.assign(SLOT, value[0] != bound);
        self.settings.forget_texture_parameters();
        true
    }

    /// Whether the command is one of immediate mode that the backend cannot take.
    #[inline(always)]
    fn is_gathered(&self, command: &Command<'_>) -> bool {
        match *command {
            Command::Begin { mode } => !self.capabilities.can_begin(mode),
            Command::Rectf { .. } => !self.capabilities.can_begin(GL_POLYGON),
            Command::End {} | Command::Attribute { .. } => self.gathers_vertices,
            _ => false,
        }
    }

    #[inline(always)]
    fn other(&mut self, command: &Command<'_>) -> bool {
        let is_gathered = self.is_gathered(command);
        if self.is_deferring {
            if self.settings.is_repeat(command) {
                return true;
            }
            if !(is_gathered && matches!(command, Command::Begin { .. })) {
                self.send_for_command(command.effects().observed());
            }
        }
        if matches!(command, Command::Begin { .. }) {
            // `glCallLists` may follow, and by then the backend cannot be asked.
            self.learn(Slot::LIST_BASE);
        }
        match *command {
            _ if is_gathered => {
                self.assemble_outside(&{ *command });
                return true;
            }
            Command::Begin { mode: ..=GL_PATCHES } => self.registers.interrupted |= IN_PRIMITIVE,
            Command::Host { effects, .. } => {
                self.flush(Slots::NONE);
                self.forget_outside_change(effects.writes);
            }
            Command::PushAttrib { mask } => self.note_push_attrib(mask),
            Command::PopAttrib {} => self.note_pop_attrib(),
            Command::Frustum { .. } | Command::Ortho { .. } => self.note_projection(&{ *command }),
            _ => self.forget(command.effects().writes),
        }
        false
    }

    #[inline(always)]
    fn intercept_in_primitive(&mut self, command: &Command<'_>) -> bool {
        if self.gathers_vertices {
            return self.assemble_inside(&{ *command });
        }
        match (*command, command.meaning()) {
            (Command::Attribute { attribute: Attribute::POSITION, .. }, _) => {}
            (
                Command::Attribute { .. } | Command::Materialfv { .. },
                Meaning::Set(slots, value),
            ) => {
                self.note_sent(slots, value);
            }
            (Command::End {}, _) => self.registers.interrupted &= !IN_PRIMITIVE,
            (Command::Materialfv { .. } | Command::Host { .. }, _) => {
                self.forget(command.effects().writes)
            }
            (Command::EvalCoord1f { .. } | Command::EvalCoord2f { .. }, _) => {}
            (Command::EvalPoint1 { .. } | Command::EvalPoint2 { .. }, _) => {}
            _ if self.is_gathered(command) => {
                self.raise(GlError::InvalidOperation);
                return true;
            }
            // This is an error, unless the `glBegin` was one too.
            _ if self.capabilities.draws_can_fail => {
                self.forget(Slots::ALL | command.effects().writes)
            }
            _ => {}
        }
        false
    }
}
