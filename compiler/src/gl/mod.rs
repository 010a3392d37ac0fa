//! OpenGL's constants, under their C names.

#![allow(missing_docs, non_upper_case_globals)]

use std::sync::LazyLock;

use hashbrown::HashMap;

macro_rules! constants {
    ($($name:ident = $value:literal,)*) => {
        $(pub const $name: u32 = $value;)*
        /// Every constant. Core names come before extension names, and older before newer.
        pub static CONSTANTS: &[(&str, u32)] = &[$((stringify!($name), $value)),*];
    };
}

#[rustfmt::skip]
mod generated;
pub use generated::*;

/// The oldest name of an enumerant. Values below 0x100 have too many names to choose one.
pub fn name_of(value: u32) -> Option<&'static str> {
    static NAMES: LazyLock<HashMap<u32, &str>> = LazyLock::new(|| {
        let enumerants = CONSTANTS.iter().rev().filter(|(name, _)| !name.contains("_BIT"));
        enumerants
            .filter(|(_, value)| *value >= 0x100)
            .map(|&(name, value)| (value, name))
            .collect()
    });
    NAMES.get(&value).copied()
}

/// An error that `glGetError` can report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum GlError {
    InvalidEnum = GL_INVALID_ENUM,
    InvalidValue = GL_INVALID_VALUE,
    InvalidOperation = GL_INVALID_OPERATION,
    StackOverflow = GL_STACK_OVERFLOW,
    StackUnderflow = GL_STACK_UNDERFLOW,
    OutOfMemory = GL_OUT_OF_MEMORY,
}

impl GlError {
    /// The error with this `glGetError` code.
    pub fn from_code(code: u32) -> Option<GlError> {
        use GlError::*;
        [InvalidEnum, InvalidValue, InvalidOperation, StackOverflow, StackUnderflow, OutOfMemory]
            .into_iter()
            .find(|error| *error as u32 == code)
    }
}

impl std::fmt::Display for GlError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(name_of(*self as u32).unwrap_or_default())
    }
}

impl std::error::Error for GlError {}
