//! A [`dlvm::Backend`] over a real OpenGL driver.

#![allow(unsafe_code)]

mod backend;
mod buffers;
mod client;
mod functions;
#[cfg(feature = "headless")]
mod headless;
mod names;

pub use backend::{GlBackend, Unsupported};
pub use client::{Bindings, ClientArrays};
pub use functions::Functions;
#[cfg(feature = "headless")]
pub use headless::{Headless, HeadlessError};
pub use names::HiddenObjects;
