//! The kinds of parameter that the table's rows use.

use super::words::Words;
use crate::pixels::Picture;

/// A parameter's value, for code that treats all commands alike.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Arg<'a> {
    Bool(bool),
    Byte(i8),
    Ubyte(u8),
    Short(i16),
    Ushort(u16),
    Int(i32),
    Uint(u32),
    Float(f32),
    Double(f64),
    Bytes(&'a [i8]),
    Ubytes(&'a [u8]),
    Shorts(&'a [i16]),
    Ushorts(&'a [u16]),
    Ints(&'a [i32]),
    Uints(&'a [u32]),
    Floats(&'a [f32]),
    Doubles(&'a [f64]),
    Plane([f64; 4]),
}

/// A kind of parameter, as a type. The types here share their names with the [`Kind`] variants.
pub trait Parameter {
    /// The value in a [`crate::Command`].
    type Value<'a>: Copy;
    /// The parameter's type in C.
    type Raw: Copy;
    /// The same kind as a value.
    const KIND: Kind;
    /// Erases the type.
    fn to_arg(value: Self::Value<'_>) -> Arg<'_>;
    /// Recovers the type, if it is this one.
    fn from_arg(arg: Arg<'_>) -> Option<Self::Value<'_>>;
}

macro_rules! kinds {
    (<$a:lifetime> $($(#[$doc:meta])* $kind:ident: $arg:ident($value:ty), $raw:ty, $c:literal;)*) => {
        /// A kind of parameter.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $(#[doc = concat!("`", $c, "`.")] $(#[$doc])* $kind,)*
        }

        impl Kind {
            /// The type as C spells it.
            pub fn c_type(self) -> &'static str {
                match self {
                    $(Kind::$kind => $c,)*
                }
            }
        }

        $(
            #[doc = concat!("The type for [`Kind::", stringify!($kind), "`].")]
            pub struct $kind;

            impl Parameter for $kind {
                type Value<$a> = $value;
                type Raw = $raw;
                const KIND: Kind = Kind::$kind;
                #[inline]
                fn to_arg(value: Self::Value<'_>) -> Arg<'_> {
                    Arg::$arg(value)
                }
                #[inline]
                fn from_arg(arg: Arg<'_>) -> Option<Self::Value<'_>> {
                    if let Arg::$arg(value) = arg { Some(value) } else { None }
                }
            }
        )*
    };
}

kinds! {
    <'a>
    Bool: Bool(bool), u8, "GLboolean";
    Byte: Byte(i8), i8, "GLbyte";
    Ubyte: Ubyte(u8), u8, "GLubyte";
    Short: Short(i16), i16, "GLshort";
    Ushort: Ushort(u16), u16, "GLushort";
    Int: Int(i32), i32, "GLint";
    /// Often an enumerant.
    Setting: Int(i32), i32, "GLint";
    Uint: Uint(u32), u32, "GLuint";
    Enum: Uint(u32), u32, "GLenum";
    /// A primitive mode.
    Mode: Uint(u32), u32, "GLenum";
    /// Attribute groups.
    AttribMask: Uint(u32), u32, "GLbitfield";
    /// Buffers to clear.
    ClearMask: Uint(u32), u32, "GLbitfield";
    Float: Float(f32), f32, "GLfloat";
    Double: Double(f64), f64, "GLdouble";
    Bytes: Bytes(&'a [i8]), *const i8, "const GLbyte *";
    Ubytes: Ubytes(&'a [u8]), *const u8, "const GLubyte *";
    Shorts: Shorts(&'a [i16]), *const i16, "const GLshort *";
    Ushorts: Ushorts(&'a [u16]), *const u16, "const GLushort *";
    Ints: Ints(&'a [i32]), *const i32, "const GLint *";
    Uints: Uints(&'a [u32]), *const u32, "const GLuint *";
    Floats: Floats(&'a [f32]), *const f32, "const GLfloat *";
    Doubles: Doubles(&'a [f64]), *const f64, "const GLdouble *";
    /// Four coefficients.
    Plane: Plane([f64; 4]), *const f64, "const GLdouble *";
    /// Pixels with the unpack state already applied (see [`Picture`]); empty for a null pointer.
    Image: Ubytes(&'a [u8]), *const u8, "const void *";
    /// Comes from the pixel unpack buffer if one is bound.
    FloatTable: Floats(&'a [f32]), *const f32, "const GLfloat *";
    /// Comes from the pixel unpack buffer if one is bound.
    UintTable: Uints(&'a [u32]), *const u32, "const GLuint *";
    /// Comes from the pixel unpack buffer if one is bound.
    UshortTable: Ushorts(&'a [u16]), *const u16, "const GLushort *";
}

impl Kind {
    /// Whether the pixel unpack state decides where the parameter's data is.
    pub const fn is_unpacked(self) -> bool {
        matches!(self, Kind::Image | Kind::FloatTable | Kind::UintTable | Kind::UshortTable)
    }
}

/// How much data a pointer parameter has: what a row's `[length]` evaluates to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// This many elements.
    Elements(usize),
    /// An image.
    Picture(Picture),
}

impl From<usize> for Extent {
    #[inline]
    fn from(elements: usize) -> Extent {
        Extent::Elements(elements)
    }
}

impl From<Picture> for Extent {
    #[inline]
    fn from(picture: Picture) -> Extent {
        Extent::Picture(picture)
    }
}

impl Extent {
    /// The number of elements in a command's slice.
    #[inline]
    pub fn elements(self) -> usize {
        match self {
            Extent::Elements(elements) => elements,
            Extent::Picture(picture) => picture.packed_len(),
        }
    }

    /// Whether `value` holds all the data. An image may also be absent.
    #[inline]
    pub(crate) fn is_covered_by<'a>(self, value: &impl Words<'a>) -> bool {
        let len = value.elements();
        len >= self.elements() || (len == 0 && matches!(self, Extent::Picture(_)))
    }
}
