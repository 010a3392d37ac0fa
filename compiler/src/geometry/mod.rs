//! Vertices, primitives and batches.

mod attribute;
mod batch;
mod carried;
mod estimate;
mod placement;
mod primitive;
mod sphere;

pub use attribute::{Attribute, Field, Layout};
pub use batch::{Baked, Batch};
pub use carried::CarriedSphere;
pub use estimate::Estimate;
pub use placement::Placement;
pub use primitive::{Mode, Primitive, Quads};
pub use sphere::Sphere;
