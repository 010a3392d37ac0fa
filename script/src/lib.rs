//! dlvm's text formats: scripts of OpenGL calls, captures and dumps.

mod capture;
mod dump;

pub use capture::{FORMAT_VERSION, write_deletion, write_header, write_list};
pub use dump::{STAGES, stage_name, stage_named, write_dump};
