//! The compiler of [dlvm](https://docs.rs/dlvm): commands are recorded, lowered to SSA form,
//! optimised and emitted as bytecode. It never calls GL and does no I/O.
//!
//! Use the `dlvm` crate instead. Only what that crate re-exports is a stable interface.

pub mod bytecode;
mod geometry;
pub mod gl;
pub mod ir;
mod name_map;
pub mod names;
pub mod passes;
mod pixels;
mod record;
mod state;
pub mod table;

pub use geometry::{
    Attribute, Baked, Batch, CarriedSphere, Estimate, Field, Layout, Mode, Placement, Primitive,
    Quads, Sphere,
};
pub use gl::GlError;
pub use name_map::{NameMap, Vacancy};
pub use pixels::{Picture, Unpack};
pub use record::{
    Array, ArrayFormat, Attachment, Elements, LatePrimitive, MaterialRun, Record, Recorder,
    Recording, Records, decode_indices, element_commands,
};
pub use state::{
    Bits, Effects, Meaning, RecentSettings, Setter, Slot, SlotIter, Slots, Transform, float_bits,
};
pub use table::{Command, Opcode};
