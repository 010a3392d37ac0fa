//! Commands as C source text. Floats are written so that they read back bit for bit.

use std::fmt::{self, Display, Formatter};

use super::kinds::{Arg, Kind};
use crate::gl::{self, *};
use crate::{Attribute, Command};

macro_rules! named {
    ($($name:ident)*) => { &[$((stringify!($name), $name)),*] };
}

const MODES: &[(&str, u32)] = named!(GL_POINTS GL_LINES GL_LINE_LOOP GL_LINE_STRIP GL_TRIANGLES
    GL_TRIANGLE_STRIP GL_TRIANGLE_FAN GL_QUADS GL_QUAD_STRIP GL_POLYGON GL_LINES_ADJACENCY
    GL_LINE_STRIP_ADJACENCY GL_TRIANGLES_ADJACENCY GL_TRIANGLE_STRIP_ADJACENCY GL_PATCHES);

const GROUPS: &[(&str, u32)] = named!(GL_ALL_ATTRIB_BITS GL_CURRENT_BIT GL_POINT_BIT GL_LINE_BIT
    GL_POLYGON_BIT GL_POLYGON_STIPPLE_BIT GL_PIXEL_MODE_BIT GL_LIGHTING_BIT GL_FOG_BIT
    GL_COLOR_BUFFER_BIT GL_DEPTH_BUFFER_BIT GL_ACCUM_BUFFER_BIT GL_STENCIL_BUFFER_BIT
    GL_VIEWPORT_BIT GL_TRANSFORM_BIT GL_ENABLE_BIT GL_HINT_BIT GL_EVAL_BIT GL_LIST_BIT
    GL_TEXTURE_BIT GL_SCISSOR_BIT GL_MULTISAMPLE_BIT);

/// The name of a primitive mode.
pub fn mode_name(mode: u32) -> Option<&'static str> {
    MODES.get(mode as usize).map(|(name, _)| *name)
}

fn write_mask(f: &mut Formatter<'_>, mut mask: u32) -> fmt::Result {
    let mut separator = "";
    for &(name, bits) in GROUPS {
        if mask & bits == bits {
            write!(f, "{separator}{name}")?;
            (mask, separator) = (mask & !bits, " | ");
        }
    }
    if mask != 0 || separator.is_empty() { write!(f, "{separator}{mask:#x}") } else { Ok(()) }
}

/// NaNs are `NAN`, or `NAN(0xBITS)` with all the bits of the number if they are not the usual ones.
fn write_float(f: &mut Formatter<'_>, value: f64, bits: u64, usual: bool) -> Option<fmt::Result> {
    match value {
        f64::INFINITY => Some(f.write_str("INFINITY")),
        f64::NEG_INFINITY => Some(f.write_str("-INFINITY")),
        _ if usual => Some(f.write_str("NAN")),
        _ if value.is_nan() => Some(write!(f, "NAN({bits:#x})")),
        _ => None,
    }
}

/// Drops the `.0` of whole numbers, except from -0.0, which C would read as the integer 0.
fn write_finite(f: &mut Formatter<'_>, value: impl fmt::Debug) -> fmt::Result {
    let text = format!("{value:?}");
    f.write_str(text.strip_suffix(".0").filter(|whole| *whole != "-0").unwrap_or(&text))
}

fn write_array<T: Copy>(
    f: &mut Formatter<'_>,
    values: &[T],
    wrap: fn(T) -> Arg<'static>,
) -> fmt::Result {
    let shown = f.precision().unwrap_or(usize::MAX);
    f.write_str("{")?;
    for (i, &value) in values.iter().take(shown).enumerate() {
        f.write_str(if i == 0 { "" } else { ", " })?;
        write_arg(f, Kind::Int, wrap(value))?;
    }
    if values.len() > shown {
        write!(f, " /* and {} more */", values.len() - shown)?;
    }
    f.write_str("}")
}

/// Writes one argument. The formatter's precision limits how much of an array is shown.
pub fn write_arg(f: &mut Formatter<'_>, kind: Kind, arg: Arg<'_>) -> fmt::Result {
    let name = match (kind, arg) {
        (Kind::AttribMask | Kind::ClearMask, Arg::Uint(mask)) => return write_mask(f, mask),
        (Kind::Mode, Arg::Uint(mode)) => mode_name(mode),
        (Kind::Enum, Arg::Uint(GL_ZERO)) => Some("GL_ZERO"),
        (Kind::Enum, Arg::Uint(GL_ONE)) => Some("GL_ONE"),
        (Kind::Enum, Arg::Uint(value)) => gl::name_of(value),
        (Kind::Setting, Arg::Int(value @ 0x800..)) => gl::name_of(value.cast_unsigned()),
        (Kind::Image, Arg::Ubytes([])) => Some("NULL"),
        _ => None,
    };
    if let Some(name) = name {
        return f.write_str(name);
    }
    match arg {
        Arg::Bool(value) => f.write_str(if value { "GL_TRUE" } else { "GL_FALSE" }),
        Arg::Byte(value) => write!(f, "{value}"),
        Arg::Ubyte(value) => write!(f, "{value}"),
        Arg::Short(value) => write!(f, "{value}"),
        Arg::Ushort(value) => write!(f, "{value}"),
        Arg::Int(value) => write!(f, "{value}"),
        Arg::Uint(value) if kind == Kind::Enum => write!(f, "{value:#x}"),
        Arg::Uint(value) => write!(f, "{value}"),
        Arg::Float(value) => {
            let bits = value.to_bits();
            write_float(f, value.into(), bits.into(), bits == f32::NAN.to_bits())
                .unwrap_or_else(|| write_finite(f, value))
        }
        Arg::Double(value) => {
            let bits = value.to_bits();
            write_float(f, value, bits, bits == f64::NAN.to_bits())
                .unwrap_or_else(|| write_finite(f, value))
        }
        Arg::Bytes(values) => write_array(f, values, Arg::Byte),
        Arg::Ubytes(values) => write_array(f, values, Arg::Ubyte),
        Arg::Shorts(values) => write_array(f, values, Arg::Short),
        Arg::Ushorts(values) => write_array(f, values, Arg::Ushort),
        Arg::Ints(values) => write_array(f, values, Arg::Int),
        Arg::Uints(values) => write_array(f, values, Arg::Uint),
        Arg::Floats(values) => write_array(f, values, Arg::Float),
        Arg::Doubles(values) => write_array(f, values, Arg::Double),
        Arg::Plane(values) => write_array(f, &values, Arg::Double),
    }
}

fn write_call<'a>(
    f: &mut Formatter<'_>,
    name: &str,
    args: impl Iterator<Item = (Kind, Arg<'a>)>,
) -> fmt::Result {
    write!(f, "{name}(")?;
    for (i, (kind, arg)) in args.enumerate() {
        f.write_str(if i == 0 { "" } else { ", " })?;
        write_arg(f, kind, arg)?;
    }
    f.write_str(")")
}

fn write_attribute(f: &mut Formatter<'_>, attribute: Attribute, value: [f32; 4]) -> fmt::Result {
    let size = attribute.size_of(value);
    let (name, selector) = match attribute {
        Attribute::EDGE_FLAG => {
            return write_call(
                f,
                "glEdgeFlag",
                [(Kind::Bool, Arg::Bool(value[0] != 0.0))].into_iter(),
            );
        }
        Attribute::FOG_COORD => ("glFogCoordf".to_owned(), None),
        Attribute::INDEX => ("glIndexf".to_owned(), None),
        Attribute::POSITION => (format!("glVertex{size}f"), None),
        Attribute::NORMAL => ("glNormal3f".to_owned(), None),
        Attribute::COLOR => (format!("glColor{size}f"), None),
        Attribute::SECONDARY_COLOR => ("glSecondaryColor3f".to_owned(), None),
        Attribute::TEX_COORD => (format!("glTexCoord{size}f"), None),
        _ => match (attribute.texture_unit(), attribute.generic_index()) {
            (Some(unit), _) => {
                (format!("glMultiTexCoord{size}f"), Some((Kind::Enum, GL_TEXTURE0 + unit)))
            }
            (_, index) => {
                (format!("glVertexAttrib{size}f"), index.map(|index| (Kind::Uint, index)))
            }
        },
    };
    let selector = selector.map(|(kind, number)| (kind, Arg::Uint(number)));
    let components = value[..size].iter().map(|&component| (Kind::Float, Arg::Float(component)));
    write_call(f, &name, selector.into_iter().chain(components))
}

/// A call without its semicolon. A precision, as in `{:.16}`, shortens arrays to that length.
impl Display for Command<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Command::Attribute { attribute, value } => write_attribute(f, attribute, value),
            Command::Error { error } => write!(f, "dlvmError({error})"),
            Command::Host { id, effects, data } => {
                write!(
                    f,
                    "dlvmHost({id}, {:#x}, {:#x}, ",
                    effects.reads.bits(),
                    effects.writes.bits()
                )?;
                write_array(f, data, Arg::Ubyte)?;
                f.write_str(")")
            }
            _ => {
                let kinds = self.opcode().params().iter().map(|param| param.kind);
                write_call(f, self.opcode().name(), kinds.zip(self.args()))
            }
        }
    }
}
