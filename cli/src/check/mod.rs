//! Finding GL errors with no GL, and the lines that cause them.

mod backend;
mod enums;
mod locate;
mod rules;
mod state;
#[cfg(test)]
mod tests;

pub use backend::{Checker, Received};
use dlvm::{Backend, GlError};
pub use locate::{Abandoned, Raised, locate};

/// A GL error and, in a few words, its reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault(pub GlError, pub &'static str);

/// A backend that can say whether what it was just given failed.
pub trait Fallible: Backend {
    /// The first fault since the last call.
    fn take_fault(&mut self, is_in_primitive: bool) -> Option<Fault>;
}

impl Fallible for dlvm_gl::GlBackend {
    fn take_fault(&mut self, is_in_primitive: bool) -> Option<Fault> {
        // Inside glBegin/glEnd, asking is itself an error.
        let code = (!is_in_primitive).then(|| self.take_error())?;
        GlError::from_code(code).map(|error| Fault(error, "the driver refuses it"))
    }
}

fn require(condition: bool, error: GlError, reason: &'static str) -> Result<(), Fault> {
    if condition { Ok(()) } else { Err(Fault(error, reason)) }
}
