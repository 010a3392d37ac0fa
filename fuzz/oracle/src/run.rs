//! Running steps, on dlvm or on the reference replayer.

use dlvm::{Array, Backend, Command, Context, Elements, Shortcut, Slots};

use crate::Step;

/// A backend that keeps what a program could see.
pub trait Observer: Backend {
    /// Keeps the error flag, which it clears, and the pixels.
    fn read_back(&mut self) {}
    /// Keeps all state.
    fn inspect(&mut self) {}
    /// Keeps the answer to `glIsList`.
    fn note_answer(&mut self, _answer: bool) {}
    /// Hears that dlvm is told to forget this state.
    fn note_forgotten(&mut self, _state: Slots) {}
    /// Whether the program must be cut short before the step that has just run.
    fn is_spent(&self) -> bool {
        false
    }
}

/// A driver is read from outside, between steps.
impl Observer for dlvm_gl::GlBackend {}

/// The part of [`Context`]'s interface that programs use.
#[allow(missing_docs)]
pub trait Engine {
    type Backend: Observer;
    fn backend(&mut self) -> &mut Self::Backend;
    fn issue(&mut self, command: Command<'static>);
    fn draw_arrays(&mut self, mode: u32, arrays: &'static [Array<'_>], elements: Elements<'static>);
    fn new_list(&mut self, name: u32, mode: u32);
    fn end_list(&mut self);
    fn delete_lists(&mut self, first: u32, range: i32);
    fn is_list(&mut self, name: u32) -> bool;
    /// Sends what is deferred of `state`, and says whether the host may now use the backend.
    fn settle(&mut self, state: Slots) -> bool;
    fn invalidate(&mut self, _state: Slots) {}
    fn release_buffers(&mut self) {}
}

impl<B: Observer> Engine for Context<B> {
    type Backend = B;

    fn backend(&mut self) -> &mut B {
        self.backend_mut()
    }

    fn issue(&mut self, command: Command<'static>) {
        // The way in that the drop-in uses, which falls back on the usual one.
        match self.shortcut(&command) {
            Shortcut::Done => {}
            Shortcut::Forward => self.backend_mut().command(command),
            Shortcut::None => Context::issue(self, command),
        }
        if matches!(command, Command::CallList { .. }) {
            self.take_compile_job().into_iter().for_each(dlvm::CompileJob::run);
        }
    }

    fn draw_arrays(&mut self, mode: u32, arrays: &[Array<'_>], elements: Elements<'_>) {
        Context::draw_arrays(self, mode, arrays, elements);
    }

    fn new_list(&mut self, name: u32, mode: u32) {
        Context::new_list(self, name, mode);
    }

    fn end_list(&mut self) {
        Context::end_list(self);
    }

    fn delete_lists(&mut self, first: u32, range: i32) {
        Context::delete_lists(self, first, range);
    }

    fn is_list(&mut self, name: u32) -> bool {
        Context::is_list(self, name)
    }

    fn settle(&mut self, state: Slots) -> bool {
        self.flush_for(state);
        !self.is_in_primitive()
    }

    fn invalidate(&mut self, state: Slots) {
        Context::invalidate(self, state);
    }

    fn release_buffers(&mut self) {
        Context::release_buffers(self);
    }
}

fn run_step(engine: &mut impl Engine, step: Step) {
    match step {
        Step::Issue(command) => engine.issue(command),
        Step::DrawArrays(mode, arrays, elements) => engine.draw_arrays(mode, arrays, elements),
        Step::NewList(name, mode) => engine.new_list(name, mode),
        Step::EndList => engine.end_list(),
        Step::DeleteLists(first, range) => engine.delete_lists(first, range),
        Step::IsList(name) => {
            let answer = engine.is_list(name);
            engine.settle(Slots::NONE);
            engine.backend().note_answer(answer);
        }
        Step::Flush(state) => _ = engine.settle(state),
        // GL forbids the rest between `glBegin` and `glEnd`.
        _ if !engine.settle(Slots::NONE) => {}
        Step::ReadBack => engine.backend().read_back(),
        Step::Inspect => {
            engine.settle(Slots::ALL);
            engine.backend().inspect();
        }
        Step::Invalidate(state) => {
            engine.invalidate(state);
            engine.backend().note_forgotten(state);
        }
        Step::Behind(action, value) => {
            engine.settle(action.effects().reads);
            engine.invalidate(action.effects().writes);
            engine.backend().command(action.command(value));
        }
        Step::ReleaseBuffers => engine.release_buffers(),
    }
}

/// Runs the steps, closes what they leave open and observes the end. `after` follows each step.
///
/// If the backend is spent first, returns how many of the steps may be run.
pub fn run<E: Engine>(
    engine: &mut E,
    steps: &[Step],
    mut after: impl FnMut(&mut E, &Step),
) -> Result<(), usize> {
    let end = Step::Issue(Command::End {});
    let ending =
        [Step::ReadBack, end, Step::ReadBack, Step::EndList, end, Step::Inspect, Step::ReadBack];
    for (index, step) in steps.iter().chain(&ending).enumerate() {
        run_step(engine, *step);
        after(engine, step);
        if engine.backend().is_spent() {
            return Err(index.min(steps.len().saturating_sub(1)));
        }
    }
    Ok(())
}
