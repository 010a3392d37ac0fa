//! The C API of dlvm: a thin shell over the crate [`dlvm`].
//!
//! `include/dlvm.h` is generated from these items and from the command table, so their names and
//! comments are C's. The package `libdlvm` links them into a shared and a static library.
//!
//! # Safety
//! Every function has the same contract. A pointer is null, or valid for what the function's
//! comment and GL's rules say it holds. A handle is null or alive, and a context is used by one
//! thread at a time. Callbacks return normally.

#![allow(unsafe_code, non_camel_case_types, clippy::missing_safety_doc)]
// `Ok(engine.gl.flush())` keeps each wrapper to one line.
#![allow(clippy::unit_arg)]

mod arrays;
mod backend;
mod command;
mod config;
mod context;
mod geometry;
pub mod gl;
mod group;
mod inspect;
mod jobs;
mod lists;
mod sized;
mod state;
mod status;

pub use arrays::*;
pub use backend::*;
pub use command::*;
pub use config::*;
pub use context::*;
pub use geometry::*;
pub use group::*;
pub use inspect::*;
pub use jobs::*;
pub use lists::*;
pub use state::*;
pub use status::*;

/// A GL enumerant.
pub type dlvm_enum = u32;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn dlvm_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
