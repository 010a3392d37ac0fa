//! A backend that checks and counts what it receives.

use std::fmt;
use std::io::{self, Write};

use dlvm::entry_points::mode_name;
use dlvm::{
    Backend, BufferDraw, BufferId, Capabilities, Command, Draw, GlError, Layout, Mode, Query,
};
use serde::Serialize;

use super::state::State;
use super::{Fallible, Fault};

/// How much a backend has been sent.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Received {
    pub commands: u64,
    /// Indexed draws, `glBegin` blocks and rectangles.
    pub draws: u64,
    pub errors: u64,
}

#[derive(Default)]
pub struct Checker<'a> {
    pub received: Received,
    /// The things that have been received, each of which is a line of the trace.
    pub lines: u64,
    /// Where the first `traced_lines` are written.
    trace: Option<&'a mut dyn Write>,
    traced_lines: u64,
    pub trace_failure: Option<io::Error>,
    state: State,
    fault: Option<Fault>,
    buffers: Vec<Layout>,
    free_buffers: Vec<u32>,
}

impl<'a> Checker<'a> {
    /// A checker that writes down the first `lines` things that it receives.
    pub fn tracing(out: &'a mut dyn Write, lines: u64) -> Checker<'a> {
        Checker { trace: Some(out), traced_lines: lines, ..Checker::default() }
    }

    #[inline]
    fn log(&mut self, line: fmt::Arguments<'_>) {
        self.lines += 1;
        if self.lines <= self.traced_lines
            && let Some(trace) = &mut self.trace
            && let Err(error) = writeln!(trace, "{line}")
        {
            (self.trace, self.trace_failure) = (None, Some(error));
        }
    }

    #[cold]
    fn fail(&mut self, fault: Fault) {
        self.received.errors += 1;
        self.fault.get_or_insert(fault);
        self.log(format_args!("error {}", fault.0));
    }

    fn drawn(&mut self, mode: Mode, indices: usize, layout: Layout) {
        self.received.draws += 1;
        let mode = mode_name(mode as u32).unwrap_or_default();
        self.log(format_args!("draw {mode}, {indices} indices ({layout})"));
        self.state.require_outside().unwrap_or_else(|fault| self.fail(fault));
    }
}

impl Backend for Checker<'_> {
    fn command(&mut self, command: Command<'_>) {
        let is_draw = matches!(command, Command::Begin { .. } | Command::Rectf { .. });
        *if is_draw { &mut self.received.draws } else { &mut self.received.commands } += 1;
        self.log(format_args!("{command:.16}"));
        self.state.apply(&command).unwrap_or_else(|fault| self.fail(fault));
    }

    fn draw(&mut self, draw: &Draw<'_>) {
        self.drawn(draw.mode, draw.indices.len(), draw.layout);
    }

    fn error(&mut self, error: GlError) {
        self.fail(
            self.state
                .require_outside()
                .err()
                .filter(|fault| fault.0 == error)
                .unwrap_or(Fault(error, "")),
        );
    }

    fn capabilities(&self) -> Capabilities {
        State::capabilities()
    }

    fn query(&mut self, query: Query, values: &mut [f64; 16]) -> bool {
        self.state.answer(query).map(|answer| values[..4].copy_from_slice(&answer)).is_some()
    }

    fn create_buffer(&mut self, layout: Layout, _: usize, _: usize) -> Option<BufferId> {
        let id = self.free_buffers.pop().unwrap_or_else(|| {
            self.buffers.push(layout);
            self.buffers.len() as u32 - 1
        });
        self.buffers[id as usize] = layout;
        Some(BufferId(id))
    }

    fn draw_buffer(&mut self, draw: &BufferDraw<'_>) {
        let indices = draw.ranges.iter().map(ExactSizeIterator::len).sum();
        self.drawn(draw.mode, indices, self.buffers[draw.buffer.0 as usize]);
    }

    fn delete_buffer(&mut self, buffer: BufferId) {
        self.free_buffers.push(buffer.0);
    }
}

impl Fallible for Checker<'_> {
    fn take_fault(&mut self, _: bool) -> Option<Fault> {
        self.fault.take()
    }
}
