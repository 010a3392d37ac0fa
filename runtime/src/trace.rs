//! Backends that need no GL.

use dlvm_compiler::table::mode_name;
use dlvm_compiler::{Command, GlError, Layout};
use dlvm_vm::{Backend, BufferDraw, BufferId, Draw};

/// A backend that writes down what it receives, one line for each thing.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The lines so far.
    pub lines: Vec<String>,
}

impl Backend for Trace {
    fn command(&mut self, command: Command<'_>) {
        self.lines.push(format!("{command:.16}"));
    }

    fn draw(&mut self, draw: &Draw<'_>) {
        let mode = mode_name(draw.mode as u32).unwrap_or_default();
        self.lines.push(format!("draw {mode}, {} indices ({})", draw.indices.len(), draw.layout));
    }

    fn error(&mut self, error: GlError) {
        self.lines.push(format!("error {error}"));
    }
}

/// A backend that only counts, for measuring dlvm itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Counter {
    pub commands: u64,
    pub draws: u64,
    pub indices: u64,
    pub errors: u64,
    /// The buffers that are alive.
    pub buffers: u32,
}

impl Backend for Counter {
    fn command(&mut self, _: Command<'_>) {
        self.commands += 1;
    }

    fn draw(&mut self, draw: &Draw<'_>) {
        self.draws += 1;
        self.indices += draw.indices.len() as u64;
    }

    fn error(&mut self, _: GlError) {
        self.errors += 1;
    }

    fn create_buffer(&mut self, _: Layout, _: usize, _: usize) -> Option<BufferId> {
        self.buffers += 1;
        Some(BufferId(self.buffers))
    }

    fn draw_buffer(&mut self, draw: &BufferDraw<'_>) {
        self.draws += 1;
        self.indices += draw.ranges.iter().map(|range| range.len() as u64).sum::<u64>();
    }

    fn delete_buffer(&mut self, _: BufferId) {
        self.buffers -= 1;
    }
}
