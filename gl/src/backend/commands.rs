//! Giving commands to the driver.

use dlvm::gl::*;
use dlvm::{Attribute, Backend, Command, GlError};

use super::GlBackend;
use crate::functions::CommandFunctions;

/// A name that the driver has not given out.
const NO_LIST: u32 = u32::MAX;

#[inline(always)]
fn is_observed(cap: u32) -> bool {
    matches!(cap, GL_PRIMITIVE_RESTART | GL_COLOR_MATERIAL)
}

impl GlBackend {
    /// The commands that come between most draws go straight to the driver when this is inlined.
    #[inline(always)]
    pub(super) fn send(&mut self, command: Command<'_>) {
        let table = &self.commands;
        // SAFETY: the promise made to `new`.
        unsafe {
            match command {
                Command::Translatef { x, y, z } => (table.Translatef)(x, y, z),
                Command::Rotatef { angle, x, y, z } => (table.Rotatef)(angle, x, y, z),
                Command::Scalef { x, y, z } => (table.Scalef)(x, y, z),
                Command::MatrixMode { mode } => (table.MatrixMode)(mode),
                Command::PushMatrix {} => (table.PushMatrix)(),
                Command::PopMatrix {} => (table.PopMatrix)(),
                Command::ShadeModel { mode } => (table.ShadeModel)(mode),
                Command::FrontFace { mode } => (table.FrontFace)(mode),
                Command::BlendFunc { sfactor, dfactor } => (table.BlendFunc)(sfactor, dfactor),
                Command::BindTexture { target, texture } => (table.BindTexture)(target, texture),
                Command::Disable { cap } if !is_observed(cap) => (table.Disable)(cap),
                Command::Enable { cap } if !is_observed(cap) => (table.Enable)(cap),
                Command::Materialfv { face, pname, params } if params.len() == 4 => {
                    self.has_unsettled_current = true;
                    (table.Materialfv)(face, pname, params.as_ptr());
                }
                Command::Attribute { attribute, value } => {
                    self.has_unsettled_current = true;
                    self.attribute(attribute, value);
                }
                _ => self.other_command(&command),
            }
        }
    }

    #[inline(always)]
    pub(super) fn attribute(&self, attribute: Attribute, [x, y, z, w]: [f32; 4]) {
        let gl = &self.gl;
        // SAFETY: the promise made to `new`.
        unsafe {
            match attribute {
                Attribute::POSITION if w.to_bits() == 1f32.to_bits() => (gl.Vertex3f)(x, y, z),
                Attribute::POSITION => (gl.Vertex4f)(x, y, z, w),
                Attribute::NORMAL => (gl.Normal3f)(x, y, z),
                Attribute::COLOR => (gl.Color4f)(x, y, z, w),
                Attribute::SECONDARY_COLOR => (gl.SecondaryColor3f)(x, y, z),
                Attribute::FOG_COORD => (gl.FogCoordf)(x),
                Attribute::INDEX => (gl.Indexf)(x),
                Attribute::EDGE_FLAG => (gl.EdgeFlag)((x != 0.0).into()),
                _ => match attribute.texture_unit() {
                    Some(unit) => (gl.MultiTexCoord4f)(GL_TEXTURE0 + unit, x, y, z, w),
                    None => (gl.VertexAttrib4f)(attribute.generic_index().unwrap_or(0), x, y, z, w),
                },
            }
        }
    }

    /// Takes note of a command that reaches the driver, by whatever way.
    #[inline(always)]
    pub fn observe(&mut self, command: &Command<'_>) {
        match command {
            Command::Enable { cap: GL_PRIMITIVE_RESTART } => self.may_restart = true,
            // The bindings cannot be given back inside the primitive, should that be needed.
            Command::Begin { .. } => self.give_back_bindings(),
            Command::End {} => self.has_unsettled_current = false,
            Command::Enable { cap: GL_COLOR_MATERIAL } => {
                let was_on = self.tracks_color.replace(true) == Some(true);
                if std::mem::take(&mut self.may_trail_draw) && !was_on {
                    self.settle_current();
                }
            }
            Command::Disable { cap: GL_COLOR_MATERIAL } => self.tracks_color = Some(false),
            Command::PushAttrib { .. } => self.settle_current(),
            Command::PopAttrib {} => {
                self.settle_current();
                self.tracks_color = None;
            }
            // Settling for nothing would change what Mesa makes of the program's own materials.
            Command::ColorMaterial { .. } if self.must_settle() && self.tracks_color() => {
                self.settle_current();
            }
            _ => {}
        }
    }

    fn tracks_color(&mut self) -> bool {
        // SAFETY: the promise made to `new`. Inside `glBegin` this raises the command's own error.
        let ask = || unsafe { (self.gl.IsEnabled)(GL_COLOR_MATERIAL) != 0 };
        *self.tracks_color.get_or_insert_with(ask)
    }

    #[inline(always)]
    fn must_settle(&self) -> bool {
        self.has_unsettled_current && self.driver.is_mesa
    }

    /// Mesa 22 loses track of a colour or material that is set just before `glPushAttrib`,
    /// `glPopAttrib` or a change to colour tracking. The program may have drawn in between, which dlvm
    /// has done earlier or not at all. Any list call makes Mesa take the value in as the draw would have.
    #[inline(always)]
    fn settle_current(&mut self) {
        if self.must_settle() {
            self.has_unsettled_current = false;
            // SAFETY: the promise made to `new`.
            unsafe { (self.gl.CallList)(NO_LIST) };
        }
    }

    #[inline(never)]
    pub(super) fn other_command(&mut self, command: &Command<'_>) {
        self.observe(command);
        self.has_unsettled_current |= matches!(command, Command::Materialfv { .. });
        self.may_trail_draw |= matches!(command, Command::Begin { .. });
        match *command {
            Command::Host { id, .. } => {
                self.has_lost_arrays = self.driver.loses_arrays;
                // SAFETY: the promise made to `new`.
                unsafe { (self.gl.CallList)(id) }
            }
            Command::Error { error } => self.error(error),
            _ if !command.is_complete() => self.error(GlError::InvalidValue),
            _ if CommandFunctions::unpacks(command) => self.command_with_pixels(command),
            // SAFETY: the promise made to `new`. The command is complete and has no pixels.
            _ => unsafe { self.commands.call(command) },
        }
    }

    #[cold]
    fn command_with_pixels(&mut self, command: &Command<'_>) {
        use dlvm::entry_points::kinds::{Arg, Extent};
        // Without a known size, the driver might read past the data.
        let is_unknown =
            |extent: &Extent| matches!(extent, Extent::Picture(picture) if !picture.is_known());
        if command.extents().iter().any(is_unknown) && !command.args().contains(&Arg::Ubytes(&[])) {
            return self.error(GlError::InvalidEnum);
        }
        // SAFETY: the promise made to `new`. The command is complete and its pixels are packed.
        unsafe { self.bindings.with_packed_pixels(&self.gl, || self.commands.call(command)) };
    }
}
