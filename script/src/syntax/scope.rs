//! The names that a script can use: constants, types and its own variables.

use std::sync::LazyLock;

use dlvm::gl::*;
use hashbrown::HashMap;

use super::{Number, Value};
use crate::Location;
use crate::diagnostic::{Result, quoted};

/// Names from C's headers and from apitrace, besides GL's.
const OTHER_CONSTANTS: [(&str, Number); 11] = {
    const fn real(wide: f64) -> Number {
        Number::Real { wide, narrow: wide as f32 }
    }
    const NAN: Number = Number::Real { wide: f64::NAN, narrow: f32::NAN };
    [
        ("true", Number::Int(1)),
        ("false", Number::Int(0)),
        ("TRUE", Number::Int(1)),
        ("FALSE", Number::Int(0)),
        ("M_PI", real(std::f64::consts::PI)),
        ("M_PI_2", real(std::f64::consts::FRAC_PI_2)),
        ("M_SQRT2", real(std::f64::consts::SQRT_2)),
        ("INFINITY", real(f64::INFINITY)),
        ("inf", real(f64::INFINITY)),
        ("NAN", NAN),
        ("nan", NAN),
    ]
};

fn constants() -> impl Iterator<Item = (&'static str, Number)> {
    CONSTANTS.iter().map(|&(name, value)| (name, Number::Int(value.into()))).chain(OTHER_CONSTANTS)
}

/// What a word of a C type says: the GL type, or 0 if it is only a qualifier.
pub(crate) fn type_named(word: &[u8]) -> Option<u32> {
    Some(match word {
        b"GLfloat" | b"GLclampf" | b"float" => GL_FLOAT,
        b"GLdouble" | b"GLclampd" | b"double" => GL_DOUBLE,
        b"GLint" | b"GLsizei" | b"int" | b"long" => GL_INT,
        b"GLuint" | b"GLenum" | b"GLbitfield" | b"unsigned" => GL_UNSIGNED_INT,
        b"GLshort" | b"short" => GL_SHORT,
        b"GLushort" => GL_UNSIGNED_SHORT,
        b"GLbyte" | b"GLchar" | b"char" => GL_BYTE,
        b"GLubyte" | b"GLboolean" | b"bool" => GL_UNSIGNED_BYTE,
        b"const" | b"static" | b"signed" | b"auto" | b"void" | b"GLvoid" => 0,
        _ => return None,
    })
}

/// A script's variables.
#[derive(Default)]
pub(crate) struct Scope {
    variables: HashMap<Box<[u8]>, Value>,
}

impl Scope {
    pub fn set(&mut self, name: &[u8], value: Value) {
        self.variables.insert(name.into(), value);
    }

    pub fn variable(&mut self, name: &[u8]) -> Option<&mut Value> {
        self.variables.get_mut(name)
    }

    #[inline]
    pub fn get(&self, name: &[u8], at: Location) -> Result<Value> {
        static BY_NAME: LazyLock<HashMap<&[u8], Number>> =
            LazyLock::new(|| constants().map(|(name, value)| (name.as_bytes(), value)).collect());
        match (self.variables.get(name), BY_NAME.get(name)) {
            (Some(value), _) => Ok(value.clone()),
            (_, Some(&number)) => Ok(Value::Number(number)),
            _ if matches!(name, b"NULL" | b"nullptr") => Ok(Value::Null),
            _ => self.unknown(name, at),
        }
    }

    #[cold]
    fn unknown(&self, name: &[u8], at: Location) -> Result<Value> {
        let mut variables: Vec<_> = self.variables.keys().flat_map(|n| str::from_utf8(n)).collect();
        variables.sort_unstable();
        let candidates = variables.into_iter().chain(constants().map(|(name, _)| name));
        let sort = if name.starts_with(b"GL_") { "enum" } else { "name" };
        let error = at.error(format!("unknown {sort} {}", quoted(name)));
        Err(error.suggesting(&String::from_utf8_lossy(name), candidates))
    }
}
