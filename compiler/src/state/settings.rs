//! Recognising a repeat of a command that sets state which has no slot.

use super::Bits;
use crate::gl::*;
use crate::{Command, Opcode};

/// One piece of state: a representative opcode, and the arguments that choose the piece.
type Key = (Opcode, u32, u32);

/// The settings that were made since the last command that might have changed them.
///
/// A failed setting is remembered too. Its repeat would fail again, and GL keeps the first error.
#[derive(Debug, Default)]
pub struct RecentSettings(Vec<(Key, Opcode, Bits)>);

#[inline(always)]
fn words<T: bytemuck::Pod>(values: &[T]) -> Bits {
    let words: &[u32] = bytemuck::cast_slice(values);
    std::array::from_fn(|i| words.get(i).copied().unwrap_or(0))
}

/// What the command sets and to which value, if the result depends on nothing else.
#[inline(always)]
fn setting(command: &Command<'_>) -> Option<(Key, Bits)> {
    use Command as C;
    let (key, value) = match *command {
        C::Lightf { light, pname, param } => ((Opcode::Lightf, light, pname), words(&[param])),
        C::Lightfv { light, pname, params } => ((Opcode::Lightf, light, pname), words(params)),
        C::LightModelf { pname, param } => ((Opcode::LightModelf, 0, pname), words(&[param])),
        C::LightModeli { pname, param } => ((Opcode::LightModelf, 0, pname), words(&[param])),
        C::LightModelfv { pname, params } => ((Opcode::LightModelf, 0, pname), words(params)),
        C::Fogf { pname, param } => ((Opcode::Fogf, 0, pname), words(&[param])),
        C::Fogi { pname, param } => ((Opcode::Fogf, 0, pname), words(&[param])),
        C::Fogfv { pname, params } => ((Opcode::Fogf, 0, pname), words(params)),
        C::TexEnvf { target, pname, param } => ((Opcode::TexEnvf, target, pname), words(&[param])),
        C::TexEnvi { target, pname, param } => ((Opcode::TexEnvf, target, pname), words(&[param])),
        C::TexEnvfv { target, pname, params } => ((Opcode::TexEnvf, target, pname), words(params)),
        C::TexGenf { coord, pname, param } => ((Opcode::TexGenf, coord, pname), words(&[param])),
        C::TexGeni { coord, pname, param } => ((Opcode::TexGenf, coord, pname), words(&[param])),
        C::TexGenfv { coord, pname, params } => ((Opcode::TexGenf, coord, pname), words(params)),
        C::TexParameterf { target, pname, param } => {
            ((Opcode::TexParameterf, target, pname), words(&[param]))
        }
        C::TexParameteri { target, pname, param } => {
            ((Opcode::TexParameterf, target, pname), words(&[param]))
        }
        C::Hint { target, mode } => ((Opcode::Hint, target, 0), words(&[mode])),
        C::Enable { cap } | C::Disable { cap } => ((Opcode::Enable, 0, cap), [0; 4]),
        C::StencilFunc { func, reference, mask } => {
            ((Opcode::StencilFunc, 0, 0), words(&[func, reference.cast_unsigned(), mask]))
        }
        C::StencilOp { fail, zfail, zpass } => {
            ((Opcode::StencilOp, 0, 0), words(&[fail, zfail, zpass]))
        }
        C::BlendEquation { mode } => ((Opcode::BlendEquation, 0, 0), words(&[mode])),
        _ => return None,
    };
    // These go through the modelview matrix, or stand for several pieces of state.
    let is_special = matches!(
        key.2,
        GL_POSITION
            | GL_SPOT_DIRECTION
            | GL_EYE_PLANE
            | GL_TEXTURE_SWIZZLE_RGBA
            | GL_DEPTH_CLAMP_NEAR_AMD
            | GL_DEPTH_CLAMP_FAR_AMD
    );
    (!is_special).then_some((key, value))
}

impl RecentSettings {
    /// Enough for the preamble that an exporter repeats, and few enough to search in turn.
    const CAPACITY: usize = 16;

    /// Takes note of a command whose meaning is `Other`, and says whether it changes nothing.
    #[inline(always)]
    pub fn is_repeat(&mut self, command: &Command<'_>) -> bool {
        let Some((key, value)) = setting(command) else {
            self.clear();
            return false;
        };
        self.replace((key, command.opcode(), value))
    }

    fn replace(&mut self, new: (Key, Opcode, Bits)) -> bool {
        if let Some(old) = self.0.iter_mut().find(|old| old.0 == new.0) {
            return std::mem::replace(old, new) == new;
        }
        if self.0.len() == Self::CAPACITY {
            self.clear();
        }
        self.0.push(new);
        false
    }

    /// Forgets what belongs to the texture that was bound.
    #[inline]
    pub fn forget_texture_parameters(&mut self) {
        self.0.retain(|(key, ..)| key.0 != Opcode::TexParameterf);
    }

    /// Forgets every setting.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}
