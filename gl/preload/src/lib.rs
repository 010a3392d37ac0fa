//! The drop-in: a preloaded library that runs an unmodified program's display lists on dlvm.
//!
//! It exports every GL function, so that it can send what is deferred and keep its knowledge of the
//! state true. `hooks` has the functions that it understands and `foreign` all the others.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]
#![allow(
    unsafe_code,
    non_snake_case,
    missing_docs,
    clippy::missing_safety_doc,
    clippy::too_many_arguments
)]

#[macro_use]
mod real;

mod contexts;
mod foreign;
mod hooks;
mod layer;
mod report;
mod settings;
mod thread;
