//! Vertices, primitives and batches.

mod attribute;
mod batch;
mod primitive;

pub use attribute::{Attribute, Field, Layout};
pub use batch::{Baked, Batch};
pub use primitive::{Mode, Primitive, Quads};
