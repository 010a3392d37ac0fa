//! What a script asks for, and what receives it.

use dlvm::{Array, Backend, Command, Context, Elements, GlError};

use crate::Location;

/// One thing that a script does to a context.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Call<'a> {
    /// A command that goes into the open list, if there is one.
    Command(Command<'a>),
    /// An array draw, which also does.
    Draw {
        mode: u32,
        arrays: &'a [Array<'a>],
        elements: Elements<'a>,
    },
    NewList {
        name: u32,
        mode: u32,
    },
    EndList,
    GenLists {
        range: i32,
    },
    DeleteLists {
        first: u32,
        range: i32,
    },
    IsList {
        name: u32,
    },
    /// `glFlush`, `glFinish` or a query.
    Flush,
    /// The window system's end of a frame.
    SwapBuffers,
    /// The error of a call that is never recorded.
    Raise(GlError),
}

/// Receives a script's calls.
pub trait Sink {
    /// Makes a call and gives its result, which is 0 for most.
    fn call(&mut self, call: &Call<'_>, at: Location) -> u32;
}

impl<B: Backend> Sink for Context<B> {
    #[inline]
    fn call(&mut self, call: &Call<'_>, _: Location) -> u32 {
        match *call {
            Call::Command(command) => self.issue(command),
            Call::Draw { mode, arrays, elements } => self.draw_arrays(mode, arrays, elements),
            Call::NewList { name, mode } => self.new_list(name, mode),
            Call::EndList => self.end_list(),
            Call::GenLists { range } => return self.gen_lists(range),
            Call::DeleteLists { first, range } => self.delete_lists(first, range),
            Call::IsList { name } => return self.is_list(name).into(),
            Call::Flush | Call::SwapBuffers => {
                self.flush();
                if self.is_in_primitive() && matches!(call, Call::Flush) {
                    self.raise(GlError::InvalidOperation);
                }
            }
            Call::Raise(error) => self.raise(error),
        }
        0
    }
}

impl<F: FnMut(&Call<'_>, Location) -> u32> Sink for F {
    fn call(&mut self, call: &Call<'_>, at: Location) -> u32 {
        self(call, at)
    }
}
