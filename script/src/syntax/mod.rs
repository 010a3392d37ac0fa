//! The part of C that scripts and IR share: tokens, expressions and argument lists.

mod arguments;
mod cursor;
mod expression;
mod layout;
mod literal;
mod scope;
mod value;

pub(crate) use arguments::{Argument, Arguments, Convert, kinds};
pub(crate) use cursor::{Cursor, Mark};
pub use expression::MAX_DEPTH;
pub(crate) use expression::Parser;
pub(crate) use layout::{attribute_named, read_layout};
pub(crate) use scope::{Scope, type_named};
pub(crate) use value::{Bytes, Element, Number, Table, Value, type_size};
