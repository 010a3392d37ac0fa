//! The list API of one GL context.

mod calls;
mod lists;
mod recording;

use dlvm_compiler::passes::Options;
use dlvm_compiler::{Attribute, Command, GlError, Recorder, Slots};
use dlvm_vm::{Backend, Machine, Shortcut};

use self::recording::OpenList;
use crate::table::Table;
use crate::{Config, DumpOptions, LimitExceeded, ListStats, ShareGroup, Stage, Stats, Tier};

/// Display lists for one GL context, drawn through a [`Backend`].
///
/// Give it every command that can go into a list, whether or not one is open. Before the host does
/// anything else with the backend's state or pixels, it calls [`Context::flush`].
///
/// GL errors are results, not failures: they go to the backend, in order.
pub struct Context<B: Backend> {
    machine: Machine<B>,
    table: Table,
    open: Option<OpenList>,
    recorder: Recorder,
    group: ShareGroup,
    work_per_call: i64,
    /// The decoded names of a `glCallLists`, kept for their memory.
    offsets: Vec<u32>,
    exceeded: Option<LimitExceeded>,
}

impl<B: Backend> Context<B> {
    /// A context with the default settings that shares its lists with no other.
    pub fn new(backend: B) -> Context<B> {
        Context::in_group(backend, &ShareGroup::default(), Config::default())
    }

    /// A context that shares the lists of `group`.
    pub fn in_group(backend: B, group: &ShareGroup, mut config: Config) -> Context<B> {
        if config.relaxed && config.tier == Tier::Plain {
            config.tier = Tier::Vm;
        }
        Context {
            machine: Machine::new(backend, config.tier == Tier::Plain, config.relaxed),
            table: Table::new(config, group.join()),
            open: None,
            recorder: Recorder::new(group.limits().list_bytes),
            group: group.clone(),
            work_per_call: group.limits().work_per_call.try_into().unwrap_or(i64::MAX),
            offsets: Vec::new(),
            exceeded: None,
        }
    }

    /// Records a command or runs it, as GL would. One whose slices are shorter than its other
    /// arguments say raises `GL_INVALID_VALUE`.
    #[inline(always)]
    pub fn issue(&mut self, command: Command<'_>) {
        if !command.is_complete() {
            self.issue_error(GlError::InvalidValue);
        } else if !self.intercept(&command) {
            self.machine.backend.command(command);
        }
    }

    #[cold]
    fn issue_error(&mut self, error: GlError) {
        _ = self.intercept(&Command::Error { error });
    }

    /// Like [`Context::issue`], for a layer that can run the call itself: it returns false where
    /// `issue` would give the command to the backend, and the host must then run it at once.
    ///
    /// While no list is open, an image argument is not looked at and may be left empty.
    #[inline(always)]
    #[must_use]
    pub fn intercept(&mut self, command: &Command<'_>) -> bool {
        match *command {
            Command::CallList { list } => self.call_list(list),
            _ if self.open.is_some() && self.record(command) => {}
            Command::CallLists { n, type_, lists } => self.run_lists(n, type_, lists),
            _ => return self.machine.intercept(command),
        }
        true
    }

    /// Does what [`Context::intercept`] would, where that takes no more than a few stores. It
    /// never calls the backend, allocates or changes [`Context::is_deferring`].
    #[inline(always)]
    #[must_use]
    pub fn shortcut(&mut self, command: &Command<'_>) -> Shortcut {
        match *command {
            Command::Attribute { attribute, value } => self.attribute_shortcut(attribute, value),
            _ if self.open.is_some() => Shortcut::None,
            _ => self.machine.shortcut(command),
        }
    }

    /// [`Context::shortcut`] for a [`Command::Attribute`], whose value then stays in registers.
    #[inline(always)]
    #[must_use]
    pub fn attribute_shortcut(&mut self, attribute: Attribute, value: [f32; 4]) -> Shortcut {
        if self.open.is_none() {
            self.machine.attribute_shortcut(attribute, value)
        } else if self.recorder.try_attribute(attribute, value) {
            Shortcut::Done
        } else {
            Shortcut::None
        }
    }

    /// Sends everything that is deferred, so that the backend is as if it had run each command.
    #[inline]
    pub fn flush(&mut self) {
        self.flush_for(Slots::ALL);
    }

    /// Sends the pending draw and the deferred changes to `state`. With [`Slots::NONE`] it is all
    /// that reading pixels, reading errors or swapping buffers needs.
    #[inline]
    pub fn flush_for(&mut self, state: Slots) {
        self.catch_up();
        self.machine.flush(state);
    }

    /// Says that the host is about to change `state` without going through [`Context::issue`].
    /// Call it before the change, since it first sends what is deferred.
    #[inline]
    pub fn invalidate(&mut self, state: Slots) {
        self.flush_for(state);
        self.machine.forget_outside_change(state);
    }

    /// Whether [`Context::flush`] might have anything to do.
    #[inline(always)]
    pub fn is_deferring(&self) -> bool {
        self.machine.is_deferring() || self.open.is_some()
    }

    /// Whether the backend is between a `glBegin` and its `glEnd`.
    #[inline(always)]
    pub fn is_in_primitive(&self) -> bool {
        self.machine.is_in_primitive()
    }

    /// Raises an error of a command that is never recorded, in its place among the others.
    pub fn raise(&mut self, error: GlError) {
        self.catch_up();
        self.machine.raise(error);
    }

    fn exceed(&mut self, limit: LimitExceeded) {
        self.exceeded = Some(limit);
        self.machine.raise(GlError::OutOfMemory);
    }

    /// The cause of the last `GL_OUT_OF_MEMORY` that a limit raised, once.
    pub fn take_exceeded_limit(&mut self) -> Option<LimitExceeded> {
        self.exceeded.take()
    }

    /// The backend. It may not have had everything yet: see [`Context::flush`].
    #[inline(always)]
    pub fn backend(&self) -> &B {
        &self.machine.backend
    }

    /// The backend, for changing. See [`Context::flush`] and [`Context::invalidate`].
    #[inline(always)]
    pub fn backend_mut(&mut self) -> &mut B {
        &mut self.machine.backend
    }

    /// The context's share group.
    pub fn group(&self) -> &ShareGroup {
        &self.group
    }

    /// Frees all compiled code and every buffer. Lists are compiled again as they are called.
    /// Not for use inside `glBegin`/`glEnd`.
    pub fn release_buffers(&mut self) {
        self.catch_up();
        self.table.drop_programs(&mut self.machine);
    }

    /// The waiting job under [`Compilation::Manual`](crate::Compilation::Manual), if there is one.
    #[cfg(feature = "jit")]
    pub fn take_compile_job(&mut self) -> Option<crate::CompileJob> {
        self.maintain();
        self.table.native.take_job()
    }

    /// Runs `hook` after each pass of the optimiser, for testing what a panic there does.
    #[doc(hidden)]
    pub fn set_pass_hook(&mut self, hook: fn()) {
        self.machine.pass_hook = hook;
    }

    /// Totals since the context was made.
    pub fn stats(&self) -> Stats {
        self.table.stats(self.machine.traffic())
    }

    /// Figures for each list, in order of name.
    pub fn list_stats(&self) -> Vec<ListStats> {
        self.table.list_stats()
    }

    /// The optimiser's options for this context's backend.
    pub fn optimizer_options(&self) -> Options {
        self.machine.options(true)
    }

    /// A summary of a list at one stage of the pipeline. [`dump`](crate::dump()) has more options.
    pub fn dump(&self, name: u32, stage: Stage) -> Option<String> {
        let options = DumpOptions { full: false, optimizer: self.optimizer_options() };
        Some(crate::dump(&*self.group.recording(name)?, stage, options))
    }
}

/// Sends the pending draw and deletes the backend's buffers.
impl<B: Backend> Drop for Context<B> {
    fn drop(&mut self) {
        self.group.leave(&self.table.signal);
        if !std::thread::panicking() {
            self.table.drop_programs(&mut self.machine);
        }
    }
}
