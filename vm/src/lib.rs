//! The virtual machine of [dlvm](https://docs.rs/dlvm): it runs bytecode and recordings over a
//! [`Backend`], skipping state that is in force and merging draws across calls. It knows nothing
//! of list names or tiers.
//!
//! Use the `dlvm` crate instead. Only what that crate re-exports is a stable interface.

mod backend;
mod frustum;
mod interpreter;
mod log;
mod machine;
mod matrix_stack;
mod memo;
mod program;
mod registers;
mod store;
mod stream;
mod templates;

pub use backend::{
    Backend, BlockId, BufferDraw, BufferId, BufferWrite, Capabilities, Draw, Geometry, Instance,
    Query,
};
pub use frustum::{Frustum, Planes, Readiness};
pub use interpreter::{Flow, Lists, after_call, interpret, replay, step};
pub use machine::{CULLING_INPUTS, Machine, Shortcut, Traffic};
pub use program::Program;
pub use registers::Registers;

/// `GL_MAX_LIST_NESTING`.
pub const MAX_NESTING: u32 = 64;
