//! OpenGL display lists for GL layers, ports and renderers.
//!
//! A [`Context`] records commands between `new_list` and `end_list`, optimises the lists that get
//! hot, and runs them over your [`Backend`]. Calling a list gives the pixels, state and errors of
//! issuing its commands one by one.
//!
//! ```
//! use dlvm::{Attribute, Command, Context, Trace, gl::*};
//!
//! let mut gl = Context::new(Trace::default());
//! gl.new_list(1, GL_COMPILE);
//! for x in [0.0, 0.5] {
//!     gl.issue(Command::Enable { cap: GL_LIGHTING });
//!     gl.issue(Command::Attribute { attribute: Attribute::COLOR, value: [x, 1.0, 0.0, 1.0] });
//!     gl.issue(Command::Rectf { x1: x, y1: 0.0, x2: x + 0.25, y2: 0.25 });
//! }
//! gl.end_list();
//!
//! gl.call_list(1);
//! gl.flush();
//! assert_eq!(gl.backend().lines, [
//!     "glEnable(GL_LIGHTING)",
//!     "draw GL_TRIANGLES, 12 indices (position:3 color:3)",
//!     "glColor3f(0.5, 1, 0)",
//! ]);
//! ```
//!
//! | Feature | Default | Gives | Costs |
//! | --- | --- | --- | --- |
//! | `jit` | yes | Native code for hot lists | Cranelift: about 40 crates and 5 MB of code |
//! | `serde` | no | `Serialize` and `Deserialize` for statistics | serde |

mod config;
mod context;
mod dump;
mod group;
mod native;
pub mod raw;
mod stats;
mod table;
mod trace;

pub use config::{Compilation, Config, LimitExceeded, Limits, Tier};
pub use context::Context;
pub use dlvm_compiler::passes::Options as OptimizerOptions;
pub use dlvm_compiler::{
    Array, ArrayFormat, Attachment, Attribute, Command, Effects, Elements, Field, GlError, Layout,
    Mode, Opcode, Picture, Primitive, Quads, Record, Recording, Slot, Slots, Unpack,
    decode_indices, for_each_alias, for_each_command, for_each_entry_point, gl,
    table as entry_points,
};
pub use dlvm_vm::{
    Backend, BlockId, BufferDraw, BufferId, BufferWrite, Capabilities, Draw, Geometry, Instance,
    MAX_NESTING, Query, Shortcut,
};
pub use dump::{DumpOptions, Stage, dump};
pub use group::ShareGroup;
#[cfg(feature = "jit")]
pub use native::CompileJob;
pub use stats::{JitStats, ListStats, Stats};
pub use trace::{Counter, Trace};
