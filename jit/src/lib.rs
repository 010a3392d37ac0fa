//! The native tier of [dlvm](https://docs.rs/dlvm).
//!
//! A replay function does the VM's own work inline: guards, known-state checks, culling tests,
//! extending the pending draw and nested calls. It calls out only for what needs the backend. It is
//! compiled for a [`Shape`] and reads its constants from the bytecode, so lists share functions.
//!
//! Use the `dlvm` crate instead. Only what that crate re-exports is a stable interface.

mod abi;
mod codegen;
mod compiler;
mod lists;
mod services;
mod shape;

pub use compiler::{Code, CompileError, Listing, Module, compile, listing};
pub use lists::NativeLists;
pub use shape::Shape;
