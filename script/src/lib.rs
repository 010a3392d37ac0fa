//! dlvm's text formats: scripts of OpenGL calls, captures, dumps and IR.
//!
//! The readers need the `reader` feature.
//!
//! ```
//! use dlvm::{Context, Trace};
//!
//! let script = "glNewList(1, GL_COMPILE); glLineWidth(2.5f); glEndList(); glCallList(1);";
//! let mut gl = Context::new(Trace::default());
//! dlvm_script::read(script.as_bytes(), &mut gl)?;
//! gl.flush();
//! assert_eq!(gl.backend().lines, ["glLineWidth(2.5)"]);
//! # Ok::<(), dlvm_script::ReadError>(())
//! ```

#[cfg(feature = "reader")]
mod call;
mod capture;
#[cfg(feature = "reader")]
mod diagnostic;
mod dump;
#[cfg(feature = "reader")]
mod ir;
#[cfg(feature = "reader")]
mod read;
#[cfg(feature = "reader")]
mod syntax;

pub use capture::{FORMAT_VERSION, write_header, write_list};
pub use dump::{STAGES, stage_name, stage_named, write_dump};
#[cfg(feature = "reader")]
pub use {
    call::{Call, Sink},
    diagnostic::{Diagnostic, Location, Severity},
    ir::{ParsedIr, parse_ir},
    read::{MAX_IMPLICIT_ELEMENTS, Origin, ReadError, Reader, for_each_line, read},
    syntax::MAX_DEPTH,
};
