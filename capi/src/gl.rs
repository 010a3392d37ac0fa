//! An entry point for each row of the command table. `Name` is exported as `dlvm_glName`.

use dlvm::entry_points::kinds::{self, Parameter};
use dlvm::entry_points::prelude::*;
use dlvm::raw::Source;
use dlvm::{Backend, Shortcut, Unpack};

use crate::context::{Engine, enter};
use crate::dlvm_context;
use crate::status::*;

/// Reads arguments from client memory.
struct Reader<'a> {
    engine: &'a mut Engine,
    is_over_limit: bool,
}

impl Source for Reader<'_> {
    fn admit(&mut self, bytes: usize) -> bool {
        self.is_over_limit = !self.engine.gl.admit(bytes);
        !self.is_over_limit
    }

    fn unpack(&mut self) -> Option<Unpack> {
        Some(self.engine.unpack)
    }
}

impl Reader<'_> {
    /// What an unreadable argument comes to. Passing a limit is a GL error, not misuse.
    fn refusal(&self) -> Outcome {
        if self.is_over_limit { Ok(()) } else { Err(DLVM_ERROR_NULL_ARGUMENT) }
    }
}

/// Common entry points get their own copy of `Context::shortcut`, folded down to their one command.
/// A copy for each of the hundreds of others would only cost code and compile time.
#[rustfmt::skip]
const fn takes_shortcut(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        b"Vertex2f" | b"Vertex3f" | b"Vertex3fv" | b"Vertex3d" | b"Vertex3dv" | b"Vertex2i"
            | b"Normal3f" | b"Normal3fv" | b"Normal3d" | b"Normal3dv" | b"TexCoord2f" | b"TexCoord2fv"
            | b"Color3f" | b"Color3fv" | b"Color4f" | b"Color4fv" | b"Color3ub" | b"Color4ub" | b"Color4ubv"
            | b"PushMatrix" | b"PopMatrix" | b"Translatef" | b"Rotatef"
    )
}

/// Common entry points that have no shortcut get their own copy of `Context::issue`.
const fn issues_inline(name: &str) -> bool {
    matches!(name.as_bytes(), b"Begin" | b"End" | b"CallList")
}

impl Engine {
    #[inline(never)]
    pub(crate) fn issue(&mut self, command: Command<'_>) {
        self.gl.issue(command);
    }
}

macro_rules! entry_points {
    ($($name:ident($($param:ident: $kind:ident $([$len:expr])?),*) => $command:expr;)*) => {$(
        #[doc = concat!("`gl", stringify!($name), "`.")]
        #[unsafe(export_name = concat!("dlvm_gl", stringify!($name)))]
        #[allow(non_snake_case)]
        pub unsafe extern "C" fn $name(
            context: *mut dlvm_context,
            $($param: <kinds::$kind as Parameter>::Raw),*
        ) -> dlvm_status {
            // SAFETY: the crate's contract.
            unsafe {
                enter(context, concat!("dlvm_gl", stringify!($name)), |engine| {
                    let reader = &mut Reader { engine, is_over_limit: false };
                    dlvm::read_args!(reader, return reader.refusal(); $($param: $kind $([$len])?),*);
                    if const { takes_shortcut(stringify!($name)) } {
                        match reader.engine.gl.shortcut(&$command) {
                            Shortcut::Done => {}
                            Shortcut::Forward => reader.engine.gl.backend_mut().command($command),
                            Shortcut::None => reader.engine.issue($command),
                        }
                    } else if const { issues_inline(stringify!($name)) } {
                        reader.engine.gl.issue($command);
                    } else {
                        reader.engine.issue($command);
                    }
                    Ok(())
                })
            }
        }
    )*};
}

dlvm::for_each_entry_point!(entry_points);
