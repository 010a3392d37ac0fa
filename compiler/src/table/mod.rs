//! The command table and what is derived from it.

mod commands;
mod display;
#[rustfmt::skip]
mod generated;
pub mod kinds;
pub mod prelude;
mod variants;
mod words;

pub use display::{mode_name, write_arg};
use kinds::{Arg, Extent, Kind, Parameter};
use prelude::*;
pub(crate) use words::Words;

use crate::gl::GlError;
use crate::{Effects, Slots};

/// A parameter of an entry point.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    /// Its name.
    pub name: &'static str,
    /// Its kind.
    pub kind: Kind,
}

/// Spells out a kind's value type, so that the documentation of [`Command`] shows plain types.
macro_rules! value_type {
    ($a:lifetime Bool) => {
        bool
    };
    ($a:lifetime Ushort) => {
        u16
    };
    ($a:lifetime Int) => {
        i32
    };
    ($a:lifetime Setting) => {
        i32
    };
    ($a:lifetime Float) => {
        f32
    };
    ($a:lifetime Double) => {
        f64
    };
    ($a:lifetime Plane) => {
        [f64; 4]
    };
    ($a:lifetime Ubytes) => {
        &$a[u8]
    };
    ($a:lifetime Image) => {
        &$a[u8]
    };
    ($a:lifetime UshortTable) => {
        &$a[u16]
    };
    ($a:lifetime Ints) => {
        &$a[i32]
    };
    ($a:lifetime Uints) => {
        &$a[u32]
    };
    ($a:lifetime UintTable) => {
        &$a[u32]
    };
    ($a:lifetime Floats) => {
        &$a[f32]
    };
    ($a:lifetime FloatTable) => {
        &$a[f32]
    };
    ($a:lifetime $unsigned:ident) => {
        u32
    };
}

macro_rules! define_commands {
    ($($name:ident($($param:ident: $kind:ident $([$len:expr])?),*) [$reads:ident, $writes:ident];)*) => {
        /// A GL command with its arguments. A variant `Name` is the function `glName`; other
        /// spellings, such as `glTranslated`, are converted to these.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[allow(missing_docs)]
        #[non_exhaustive]
        pub enum Command<'a> {
            /// `glVertex`, `glColor`, `glNormal` or any other way to set a vertex attribute.
            Attribute { attribute: Attribute, value: [f32; 4] },
            /// A command that is known to fail. A backend gets it through its `error` method.
            Error { error: GlError },
            /// A command of the host's own, which dlvm stores and gives back untouched.
            Host { id: u32, effects: Effects, data: &'a [u8] },
            $(
                #[doc = concat!("`gl", stringify!($name), "`.")]
                $name { $($param: value_type!('a $kind)),* },
            )*
        }

        /// A [`Command`] without its arguments.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        #[non_exhaustive]
        pub enum Opcode { Attribute, Error, Host, $($name),* }

        impl Opcode {
            /// Every opcode, in order. The first three have no row in the table.
            pub const ALL: &[Opcode] =
                &[Opcode::Attribute, Opcode::Error, Opcode::Host, $(Opcode::$name),*];

            /// The GL function's name.
            pub fn name(self) -> &'static str {
                match self {
                    Opcode::Attribute => "attribute",
                    Opcode::Error => "error",
                    Opcode::Host => "host",
                    $(Opcode::$name => concat!("gl", stringify!($name)),)*
                }
            }

            /// The parameters in the command's row.
            pub fn params(self) -> &'static [Param] {
                match self {
                    Opcode::Attribute | Opcode::Error | Opcode::Host => &[],
                    $(Opcode::$name => &[$(Param { name: stringify!($param), kind: Kind::$kind }),*],)*
                }
            }

            /// The effects in the command's row.
            #[inline]
            pub const fn effects(self) -> Effects {
                match self {
                    Opcode::Attribute | Opcode::Error | Opcode::Host => Effects::NONE,
                    $(Opcode::$name => Effects { reads: Slots::$reads, writes: Slots::$writes },)*
                }
            }
        }

        impl<'a> Command<'a> {
            /// Which command this is.
            #[inline(always)]
            pub fn opcode(&self) -> Opcode {
                match self {
                    Command::Attribute { .. } => Opcode::Attribute,
                    Command::Error { .. } => Opcode::Error,
                    Command::Host { .. } => Opcode::Host,
                    $(Command::$name { .. } => Opcode::$name,)*
                }
            }

            /// The arguments, in the order of [`Opcode::params`].
            pub fn args(&self) -> Vec<Arg<'a>> {
                match *self {
                    Command::Attribute { .. } | Command::Error { .. } | Command::Host { .. } => vec![],
                    $(Command::$name { $($param),* } => vec![$(kinds::$kind::to_arg($param)),*],)*
                }
            }

            /// Builds a command of the table from arguments of the right number and types.
            pub fn from_args(opcode: Opcode, args: &[Arg<'a>]) -> Option<Command<'a>> {
                match (opcode, args) {
                    $((Opcode::$name, &[$($param),*]) => {
                        Some(Command::$name { $($param: kinds::$kind::from_arg($param)?),* })
                    })*
                    _ => None,
                }
            }

            /// How much data each pointer parameter needs, given the other arguments.
            #[allow(unused_variables)]
            pub fn extents(&self) -> Vec<Extent> {
                match *self {
                    Command::Attribute { .. } | Command::Error { .. } | Command::Host { .. } => vec![],
                    $(Command::$name { $($param),* } => vec![$($(Extent::from($len),)?)*],)*
                }
            }

            /// Whether every slice is as long as the other arguments say.
            #[inline(always)]
            #[allow(unused_variables)]
            pub fn is_complete(&self) -> bool {
                match *self {
                    Command::Attribute { .. } | Command::Error { .. } | Command::Host { .. } => true,
                    $(Command::$name { $($param),* } => {
                        true $($(&& Extent::from($len).is_covered_by(&$param))?)*
                    })*
                }
            }

            /// The bytes of data behind the command's slices.
            #[allow(unused_variables)]
            #[inline(always)]
            pub(crate) fn payload_bytes(&self) -> usize {
                match *self {
                    Command::Attribute { .. } | Command::Error { .. } => 0,
                    Command::Host { data, .. } => data.len(),
                    $(Command::$name { $($param),* } => 0 $(+ $param.bytes())*,)*
                }
            }

            #[inline(always)]
            pub(crate) fn write_args(&self, out: &mut Vec<u32>) {
                match *self {
                    Command::Attribute { attribute, value } => {
                        (attribute.index() as u32).write(out);
                        value.write(out);
                    }
                    Command::Error { error } => (error as u32).write(out),
                    Command::Host { id, effects, data } => {
                        id.write(out);
                        effects.reads.bits().write(out);
                        effects.writes.bits().write(out);
                        data.write(out);
                    }
                    $(Command::$name { $($param),* } => { $($param.write(out);)* })*
                }
            }

            #[inline]
            pub(crate) fn read_args(opcode: Opcode, words: &mut &'a [u32]) -> Command<'a> {
                match opcode {
                    Opcode::Attribute => Command::Attribute {
                        attribute: Attribute::at(u32::read(words)),
                        value: Words::read(words),
                    },
                    Opcode::Error => Command::Error {
                        error: GlError::from_code(u32::read(words)).expect("an error was stored"),
                    },
                    Opcode::Host => Command::Host {
                        id: Words::read(words),
                        effects: Effects {
                            reads: Slots::from_bits(Words::read(words)),
                            writes: Slots::from_bits(Words::read(words)),
                        },
                        data: Words::read(words),
                    },
                    $(Opcode::$name => Command::$name { $($param: Words::read(words)),* },)*
                }
            }
        }
    };
}

crate::for_each_command!(define_commands);

impl Command<'_> {
    /// Whether GL runs the command at once even while it records a list.
    #[inline(always)]
    pub fn is_proxy(&self) -> bool {
        use crate::gl::*;
        let (Command::TexImage1D { target, .. }
        | Command::TexImage2D { target, .. }
        | Command::TexImage3D { target, .. }
        | Command::CompressedTexImage1D { target, .. }
        | Command::CompressedTexImage2D { target, .. }
        | Command::CompressedTexImage3D { target, .. }) = *self
        else {
            return false;
        };
        matches!(
            target,
            GL_PROXY_TEXTURE_1D
                | GL_PROXY_TEXTURE_2D
                | GL_PROXY_TEXTURE_3D
                | GL_PROXY_TEXTURE_CUBE_MAP
                | GL_PROXY_TEXTURE_RECTANGLE
                | GL_PROXY_TEXTURE_1D_ARRAY
                | GL_PROXY_TEXTURE_2D_ARRAY
                | GL_PROXY_TEXTURE_CUBE_MAP_ARRAY
        )
    }
}
