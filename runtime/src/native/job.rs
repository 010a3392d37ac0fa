//! A batch for the JIT compiler, which may run on any thread.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use dlvm_jit::{Code, CompileError, Shape};

use crate::group::Signal;

/// Shapes that a context wants native code for. Dropping the job leaves them on the VM for now.
pub struct CompileJob {
    shapes: Vec<Shape>,
    reply: SyncSender<Outcome>,
    signal: Arc<Signal>,
}

pub(super) struct Outcome {
    pub code: Result<Vec<Arc<Code>>, CompileError>,
    pub time: Duration,
}

impl CompileJob {
    pub(super) fn new(shapes: Vec<Shape>, signal: &Arc<Signal>) -> (CompileJob, Receiver<Outcome>) {
        let (reply, receiver) = sync_channel(1);
        (CompileJob { shapes, reply, signal: Arc::clone(signal) }, receiver)
    }

    /// Compiles the batch. The context starts to use the code at its next top-level call.
    pub fn run(self) {
        let start = Instant::now();
        let code = dlvm_jit::compile(self.shapes);
        if self.reply.send(Outcome { code, time: start.elapsed() }).is_ok() {
            self.signal.raise();
        }
    }

    /// Adds a loop with no body, for testing what a panic in the code generator does.
    #[doc(hidden)]
    pub fn spoiled(mut self) -> CompileJob {
        self.shapes.push(Shape::Regular([dlvm_compiler::bytecode::Form::Repeat(1)].into()));
        self
    }

    /// Runs the job on a new thread, or drops it if there can be none.
    pub fn run_in_background(self) {
        _ = std::thread::Builder::new().name("dlvm-jit".into()).spawn(|| self.run());
    }
}
