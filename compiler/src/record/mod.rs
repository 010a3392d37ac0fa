//! Recording commands, and reading them back.

mod arrays;
mod late_primitive;
mod material_run;
mod recorder;
mod recording;

pub use arrays::{Array, ArrayFormat, Elements, decode_indices, element_commands};
pub use late_primitive::LatePrimitive;
pub use material_run::MaterialRun;
pub use recorder::Recorder;
pub use recording::{Attachment, Record, Recording, Records};
