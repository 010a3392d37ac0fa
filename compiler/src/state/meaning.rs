//! What a command does to tracked state, given its arguments.

use super::{Bits, Effects, Slot, Slots, float_bits};
use crate::gl::*;
use crate::{Attribute, Command};

/// A change to the current matrix stack. `M` is how a full matrix is referred to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Transform<M> {
    Push,
    Pop,
    Identity,
    Translate([f32; 3]),
    /// Degrees, then the axis.
    Rotate([f32; 4]),
    Scale([f32; 3]),
    Load(M),
    Multiply(M),
}

impl<M> Transform<M> {
    /// The same change with its matrix referred to in another way.
    #[inline(always)]
    pub fn map<N>(self, convert: impl FnOnce(M) -> N) -> Transform<N> {
        match self {
            Transform::Push => Transform::Push,
            Transform::Pop => Transform::Pop,
            Transform::Identity => Transform::Identity,
            Transform::Translate(offset) => Transform::Translate(offset),
            Transform::Rotate(rotation) => Transform::Rotate(rotation),
            Transform::Scale(factors) => Transform::Scale(factors),
            Transform::Load(matrix) => Transform::Load(convert(matrix)),
            Transform::Multiply(matrix) => Transform::Multiply(convert(matrix)),
        }
    }
}

impl<'a> From<Transform<&'a [f32; 16]>> for Command<'a> {
    #[inline(always)]
    fn from(transform: Transform<&'a [f32; 16]>) -> Command<'a> {
        match transform {
            Transform::Push => Command::PushMatrix {},
            Transform::Pop => Command::PopMatrix {},
            Transform::Identity => Command::LoadIdentity {},
            Transform::Translate([x, y, z]) => Command::Translatef { x, y, z },
            Transform::Rotate([angle, x, y, z]) => Command::Rotatef { angle, x, y, z },
            Transform::Scale([x, y, z]) => Command::Scalef { x, y, z },
            Transform::Load(m) => Command::LoadMatrixf { m },
            Transform::Multiply(m) => Command::MultMatrixf { m },
        }
    }
}

/// What a command does outside `glBegin`/`glEnd`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning<'a> {
    /// Gives these slots a value. It cannot fail and does nothing else.
    Set(Slots, Bits),
    /// Gives a slot a value that other commands depend on. Repeating it changes nothing.
    ///
    /// If it fails, as `glBindTexture` can, so would the repeat, and GL keeps only the first error.
    Select(Slot, Bits),
    /// Changes the current matrix stack.
    Transform(Transform<&'a [f32; 16]>),
    /// Anything else.
    Other,
}

#[inline(always)]
fn set_if(valid: bool, slot: Slot, value: Bits) -> Meaning<'static> {
    if valid { Meaning::Set(slot.into(), value) } else { Meaning::Other }
}

#[inline(always)]
fn select(slot: Slot, value: u32) -> Meaning<'static> {
    Meaning::Select(slot, [value, 0, 0, 0])
}

#[inline(always)]
fn switch(cap: u32, on: bool) -> Meaning<'static> {
    match Slot::of_switch(cap) {
        Some(Slot::COLOR_MATERIAL) => select(Slot::COLOR_MATERIAL, on.into()),
        Some(slot) => Meaning::Set(slot.into(), [on.into(), 0, 0, 0]),
        None => Meaning::Other,
    }
}

/// The slots for `face` among front and back pairs, given the front ones.
#[inline(always)]
fn faces(face: u32, fronts: Slots) -> Option<Slots> {
    let backs = Slots::from_bits(fronts.bits() << 1);
    match face {
        GL_FRONT => Some(fronts),
        GL_BACK => Some(backs),
        GL_FRONT_AND_BACK => Some(fronts | backs),
        _ => None,
    }
}

impl Slots {
    /// The colours that `glMaterial` or `glColorMaterial` names with these arguments.
    #[inline(always)]
    pub fn material_colors(face: u32, pname: u32) -> Option<Slots> {
        let fronts = match pname {
            GL_AMBIENT => Slot::FRONT_AMBIENT.into(),
            GL_DIFFUSE => Slot::FRONT_DIFFUSE.into(),
            GL_AMBIENT_AND_DIFFUSE => Slots::of(&[Slot::FRONT_AMBIENT, Slot::FRONT_DIFFUSE]),
            GL_SPECULAR => Slot::FRONT_SPECULAR.into(),
            GL_EMISSION => Slot::FRONT_EMISSION.into(),
            _ => return None,
        };
        faces(face, fronts)
    }
}

#[inline(always)]
fn material(face: u32, pname: u32, params: &[f32]) -> Option<Meaning<'static>> {
    if pname == GL_SHININESS {
        let shininess = params.first().filter(|value| (0.0..=128.0).contains(*value))?;
        let slots = faces(face, Slot::FRONT_SHININESS.into())?;
        return Some(Meaning::Set(slots, [shininess.to_bits(), 0, 0, 0]));
    }
    Some(Meaning::Set(Slots::material_colors(face, pname)?, float_bits(*params.first_chunk()?)))
}

#[inline(always)]
fn is_comparison(func: u32) -> bool {
    (GL_NEVER..=GL_ALWAYS).contains(&func)
}

#[inline(always)]
fn is_plain_factor(factor: u32) -> bool {
    matches!(factor, GL_ZERO | GL_ONE | GL_SRC_COLOR..=GL_ONE_MINUS_DST_COLOR)
}

/// The hazards that come with enabling `cap`.
#[inline]
fn hazards_of(cap: u32) -> Slots {
    match cap {
        GL_VERTEX_PROGRAM_ARB | GL_VERTEX_SHADER_EXT => {
            Slots::MOVES_VERTICES | Slots::USES_PROGRAMS
        }
        GL_FRAGMENT_PROGRAM_ARB | GL_FRAGMENT_PROGRAM_NV => Slots::USES_PROGRAMS,
        GL_FRAGMENT_SHADER_ATI => Slots::USES_PROGRAMS,
        GL_VERTEX_BLEND_ARB => Slots::MOVES_VERTICES,
        GL_VERTEX_WEIGHTING_EXT | GL_MATRIX_PALETTE_ARB | GL_DEPTH_CLAMP => Slots::MOVES_VERTICES,
        GL_DEPTH_CLAMP_NEAR_AMD | GL_DEPTH_CLAMP_FAR_AMD => Slots::MOVES_VERTICES,
        GL_GEOMETRY_PROGRAM_NV | GL_TESS_CONTROL_PROGRAM_NV | GL_PN_TRIANGLES_ATI => Slots::HAZARDS,
        GL_TESS_EVALUATION_PROGRAM_NV | GL_CONSERVATIVE_RASTERIZATION_NV => Slots::HAZARDS,
        GL_CONSERVATIVE_RASTERIZATION_INTEL => Slots::HAZARDS,
        _ => Slots::NONE,
    }
}

impl<'a> Command<'a> {
    /// What the command does. Arguments that might be invalid on some driver give `Other`.
    #[inline(always)]
    pub fn meaning(&self) -> Meaning<'a> {
        use Meaning::{Other, Set, Transform as Matrix};
        match *self {
            Command::Attribute { attribute, value } => {
                let value = float_bits(attribute.canonical(value));
                set_if(attribute != Attribute::POSITION, attribute.slot(), value)
            }
            Command::Enable { cap } => switch(cap, true),
            Command::Disable { cap } => switch(cap, false),
            Command::Materialfv { face, pname, params } => {
                material(face, pname, params).unwrap_or(Other)
            }
            Command::PolygonMode { face, mode: mode @ GL_POINT..=GL_FILL } => {
                let slots = faces(face, Slot::FRONT_POLYGON_MODE.into());
                slots.map_or(Other, |slots| Set(slots, [mode, 0, 0, 0]))
            }
            Command::ShadeModel { mode } => {
                set_if(matches!(mode, GL_FLAT | GL_SMOOTH), Slot::SHADE_MODEL, [mode, 0, 0, 0])
            }
            Command::FrontFace { mode } => {
                set_if(matches!(mode, GL_CW | GL_CCW), Slot::FRONT_FACE, [mode, 0, 0, 0])
            }
            Command::CullFace { mode } => {
                let valid = matches!(mode, GL_FRONT | GL_BACK | GL_FRONT_AND_BACK);
                set_if(valid, Slot::CULL_FACE_MODE, [mode, 0, 0, 0])
            }
            Command::PolygonOffset { factor, units } => {
                Set(Slot::POLYGON_OFFSET.into(), float_bits([factor, units, 0.0, 0.0]))
            }
            Command::LineWidth { width } => {
                set_if(width > 0.0, Slot::LINE_WIDTH, [width.to_bits(), 0, 0, 0])
            }
            Command::LineStipple { factor, pattern } => {
                Set(Slot::LINE_PATTERN.into(), [factor.cast_unsigned(), pattern.into(), 0, 0])
            }
            Command::PointSize { size } => {
                set_if(size > 0.0, Slot::POINT_SIZE, [size.to_bits(), 0, 0, 0])
            }
            Command::BlendFunc { sfactor, dfactor } => {
                let valid = is_plain_factor(sfactor) && is_plain_factor(dfactor);
                set_if(valid, Slot::BLEND_FUNC, [sfactor, dfactor, 0, 0])
            }
            Command::AlphaFunc { func, reference } => {
                set_if(is_comparison(func), Slot::ALPHA_FUNC, [func, reference.to_bits(), 0, 0])
            }
            Command::ColorMask { red, green, blue, alpha } => {
                Set(Slot::COLOR_MASK.into(), [red, green, blue, alpha].map(u32::from))
            }
            Command::DepthFunc { func } => {
                set_if(is_comparison(func), Slot::DEPTH_FUNC, [func, 0, 0, 0])
            }
            Command::DepthMask { flag } => Set(Slot::DEPTH_MASK.into(), [flag.into(), 0, 0, 0]),

            Command::MatrixMode { mode: mode @ GL_MODELVIEW..=GL_TEXTURE } => {
                select(Slot::MATRIX_MODE, mode)
            }
            Command::ActiveTexture { texture } => select(Slot::ACTIVE_TEXTURE, texture),
            Command::BindTexture { target: GL_TEXTURE_2D, texture } => {
                select(Slot::TEXTURE_BINDING, texture)
            }
            Command::ColorMaterial { face, mode }
                if Slots::material_colors(face, mode).is_some() =>
            {
                Meaning::Select(Slot::COLOR_MATERIAL_MODE, [face, mode, 0, 0])
            }
            Command::ListBase { base } => select(Slot::LIST_BASE, base),
            Command::UseProgram { program } => select(Slot::PROGRAM, program),

            Command::PushMatrix {} => Matrix(Transform::Push),
            Command::PopMatrix {} => Matrix(Transform::Pop),
            Command::LoadIdentity {} => Matrix(Transform::Identity),
            Command::Translatef { x, y, z } => Matrix(Transform::Translate([x, y, z])),
            Command::Rotatef { angle, x, y, z } => Matrix(Transform::Rotate([angle, x, y, z])),
            Command::Scalef { x, y, z } => Matrix(Transform::Scale([x, y, z])),
            Command::LoadMatrixf { m } => {
                m.first_chunk().map_or(Other, |m| Matrix(Transform::Load(m)))
            }
            Command::MultMatrixf { m } => {
                m.first_chunk().map_or(Other, |m| Matrix(Transform::Multiply(m)))
            }
            _ => Other,
        }
    }

    /// The effects of a command whose meaning is `Select` or `Other`, apart from a selected slot.
    #[inline(always)]
    pub fn effects(&self) -> Effects {
        let writing = |writes| Effects { reads: Slots::NONE, writes };
        match *self {
            Command::Host { effects, .. } => effects,
            Command::Enable { cap: GL_COLOR_MATERIAL }
            | Command::Disable { cap: GL_COLOR_MATERIAL } => crate::Opcode::ColorMaterial.effects(),
            Command::Enable { cap } => writing(hazards_of(cap)),
            Command::BeginQuery { target, .. } => match target {
                GL_SAMPLES_PASSED | GL_ANY_SAMPLES_PASSED | GL_TIME_ELAPSED => Effects::NONE,
                GL_ANY_SAMPLES_PASSED_CONSERVATIVE => Effects::NONE,
                _ => writing(Slots::COUNTS_PRIMITIVES),
            },
            _ => self.opcode().effects(),
        }
    }
}
