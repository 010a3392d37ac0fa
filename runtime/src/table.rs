//! One context's lists, and the choice of tier for each call.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use dlvm_compiler::{NameMap, Recording};
use dlvm_vm::{Backend, Lists, MAX_NESTING, Machine, Program, interpret, replay};

use crate::group::Signal;
use crate::native::Native;
use crate::stats::Totals;
use crate::{Config, Limits, Tier};

/// A list is looked at again after at most this many calls on the VM.
const MAX_REVIEW_INTERVAL: u32 = 1 << 12;
/// Stopping for reviews costs more than one review, so after this many they wait for each other.
const REVIEW_BATCH: u64 = 64;
/// Optimising a list costs about as much as replaying it this often.
const SHORT_LIFE: u32 = 8;
/// What a call costs the VM besides its ops, in ops.
const OPS_PER_CALL: usize = 4;

pub(crate) struct List {
    pub recording: Arc<Recording>,
    pub program: OnceCell<Program>,
    /// Its calls, apart from those of native code that is still installed.
    pub calls: Cell<u64>,
    /// The calls until it is optimised or, after that, reviewed.
    countdown: Cell<u32>,
    awaits_review: Cell<bool>,
    pub is_native: Cell<bool>,
    pub cost: u32,
}

impl List {
    /// Brings its next review forward, to when it has had an eighth more calls.
    #[cfg(feature = "jit")]
    pub fn hasten_review(&self) {
        let soon = u32::try_from(self.calls.get() / 8).unwrap_or(u32::MAX);
        self.countdown.update(|countdown| countdown.min(soon));
    }
}

pub(crate) struct Table {
    pub lists: NameMap<Option<List>>,
    pub native: Native,
    pub config: Config,
    pub totals: Totals,
    /// Lists that have run long enough on the VM to deserve another look.
    to_review: RefCell<Vec<u32>>,
    review_requests: Cell<u64>,
    /// Programs that were replaced inside `glBegin`/`glEnd`, where buffers cannot be touched.
    to_release: Vec<Program>,
    /// The last list to go that had materials between its vertices had hardly been called.
    blocks_die_young: bool,
    pub signal: Arc<Signal>,
}

/// What a call costs the VM, in ops.
fn weight(program: &Program) -> u64 {
    (program.ops().len() + OPS_PER_CALL) as u64
}

impl<B: Backend> Lists<B> for Table {
    #[inline(always)]
    fn call(&self, vm: &mut Machine<B>, name: u32, depth: u32) {
        let may_have_code = || match self.lists.dense().get(name as usize) {
            Some(place) => place.as_ref().is_some_and(|list| list.is_native.get()),
            None => true,
        };
        if !self.native.call(vm, self, name, depth, may_have_code) {
            self.call_without_native_code(vm, name, depth);
        }
    }

    fn guards_keep_failing(&self, name: u32) {
        self.review_soon(name);
    }
}

impl Table {
    pub fn new(config: Config, signal: Arc<Signal>) -> Table {
        let native = Native::new(&config, &signal);
        Table {
            lists: NameMap::default(),
            native,
            config,
            totals: Totals::default(),
            to_review: RefCell::default(),
            review_requests: Cell::new(0),
            to_release: Vec::new(),
            blocks_die_young: false,
            signal,
        }
    }

    #[inline(always)]
    pub fn get(&self, name: u32) -> Option<&List> {
        self.lists.get(name)?.as_ref()
    }

    /// A top-level call. With only the commonest way in inline, its caller saves few registers.
    #[inline(always)]
    pub fn enter(&self, vm: &mut Machine<impl Backend>, name: u32) {
        if !self.native.call(vm, self, name, 0, || false) {
            if self.native.hashes_names() {
                self.enter_by_hash(vm, name);
            } else {
                self.call_without_native_code(vm, name, 0);
            }
        }
    }

    #[inline(never)]
    fn enter_by_hash(&self, vm: &mut Machine<impl Backend>, name: u32) {
        self.call(vm, name, 0);
    }

    #[inline(never)]
    fn call_without_native_code(&self, vm: &mut Machine<impl Backend>, name: u32, depth: u32) {
        let Some(list) = self.get(name) else { return };
        if depth >= MAX_NESTING {
            vm.charge(Limits::work_of_refused_call(list.cost));
            return;
        }
        if !vm.charge(list.cost) {
            return;
        }
        list.calls.update(|calls| calls + 1);
        let program = match (list.program.get(), list.countdown.get()) {
            (Some(program), countdown @ 1..) if vm.registers.interrupted == 0 => {
                list.countdown.set(if vm.is_direct() && program.keeps_pace() {
                    // Native code would only have handed this call back, so the list cools.
                    countdown + u32::from(countdown < MAX_REVIEW_INTERVAL)
                } else {
                    countdown - 1
                });
                Some(program)
            }
            _ => self.promote_or_replay(vm, name, list, depth + 1),
        };
        if let Some(program) = program {
            interpret(vm, self, program, 0, depth + 1);
        }
    }

    /// Returns the program to run, unless it has replayed the list instead.
    #[inline(never)]
    fn promote_or_replay<'a>(
        &self,
        vm: &mut Machine<impl Backend>,
        name: u32,
        list: &'a List,
        depth: u32,
    ) -> Option<&'a Program> {
        if vm.registers.interrupted == 0 && self.config.tier != Tier::Plain {
            if let Some(countdown) = list.countdown.get().checked_sub(1) {
                list.countdown.set(countdown);
            } else if let Some(program) = self.promote(vm, name, list) {
                return Some(program);
            }
        }
        self.totals.plain_calls.update(|calls| calls + 1);
        replay(vm, self, &list.recording, 0..list.recording.end(), depth);
        None
    }

    /// Optimises a list whose countdown has run out, or queues it for review if it already is.
    fn promote<'a>(
        &self,
        vm: &mut Machine<impl Backend>,
        name: u32,
        list: &'a List,
    ) -> Option<&'a Program> {
        if let Some(program) = list.program.get() {
            list.countdown.set((3 * list.calls.get()).min(MAX_REVIEW_INTERVAL.into()) as u32);
            if list.calls.get().saturating_mul(weight(program)) < self.native.least_heat() {
                return Some(program);
            }
            let requests = self.review_requests.replace(self.review_requests.get() + 1);
            let has_waited = !self.queue_review(name, list);
            if has_waited || requests < REVIEW_BATCH || requests.is_multiple_of(REVIEW_BATCH) {
                self.signal.raise();
            }
            return Some(program);
        }
        self.optimize(vm, name, list, true)
    }

    /// Returns false if the list was in the queue already.
    fn queue_review(&self, name: u32, list: &List) -> bool {
        let is_new = !list.awaits_review.replace(true);
        self.to_review.borrow_mut().extend(is_new.then_some(name));
        is_new
    }

    fn review_soon(&self, name: u32) {
        if let Some(list) = self.get(name) {
            self.queue_review(name, list);
            self.signal.raise();
        }
    }

    fn optimize<'a>(
        &self,
        vm: &mut Machine<impl Backend>,
        name: u32,
        list: &'a List,
        speculate: bool,
    ) -> Option<&'a Program> {
        list.countdown.set(u32::MAX);
        let program = vm.compile(&list.recording, speculate, name)?;
        list.countdown.set((u64::from(self.config.hot_ops) / weight(&program)).max(4) as u32);
        Some(list.program.get_or_init(|| program))
    }

    /// Takes a list that this context has just recorded.
    pub fn define(&mut self, vm: &mut Machine<impl Backend>, name: u32, recording: Arc<Recording>) {
        let has_blocks = recording.has_vertex_materials() && self.config.tier != Tier::Plain;
        self.replace(vm, name, Some(recording));
        // The driver takes too long over blocks for them to be left to a frame.
        if has_blocks
            && !self.blocks_die_young
            && let Some(program) =
                self.get(name).and_then(|list| self.optimize(vm, name, list, true))
        {
            vm.compile_blocks(program);
        }
    }

    /// Gives a name a new definition, or none.
    pub fn replace(
        &mut self,
        vm: &mut Machine<impl Backend>,
        name: u32,
        recording: Option<Arc<Recording>>,
    ) {
        self.drop_program(vm, name);
        // A list that is redefined after a few calls is likely to be again, too soon to repay anything.
        let old_calls = self.get(name).map_or(0, |old| old.calls.get());
        let short_life = u32::try_from(old_calls).ok().filter(|&calls| calls <= SHORT_LIFE);
        let plain_calls = match self.config.plain_calls {
            0 => 0,
            least => least.max(short_life.unwrap_or(0)),
        };
        let list = recording.map(|recording| {
            let looks_the_same = vm.admit(&recording);
            // A driver may split compiled quads and immediate ones differently, so a list whose
            // vertices only the driver can compile has to be compiled from its first call.
            let starts_plain = looks_the_same
                && self.config.tier == Tier::Auto
                && !recording.has_vertex_materials();
            List {
                cost: u32::try_from(recording.bytes())
                    .unwrap_or(u32::MAX)
                    .saturating_add(Limits::WORK_PER_CALL),
                recording,
                program: OnceCell::new(),
                calls: Cell::new(0),
                awaits_review: Cell::new(false),
                is_native: Cell::new(false),
                countdown: Cell::new(if starts_plain { plain_calls } else { 0 }),
            }
        });
        self.totals.definitions += u64::from(list.is_some());
        if let Some(old) = self.lists.replace(name, list) {
            if old.recording.has_vertex_materials() {
                self.blocks_die_young = short_life.is_some();
            }
            self.totals.retire(&old);
        }
        if self.config.tier == Tier::Jit {
            self.review_soon(name);
        }
    }

    fn drop_native_code(&mut self, name: u32) {
        let calls = self.native.remove(name);
        self.totals.retired_native_calls += calls;
        if let Some(list) = self.get(name) {
            list.calls.update(|total| total + calls);
            list.is_native.set(false);
        }
    }

    fn drop_program(&mut self, vm: &mut Machine<impl Backend>, name: u32) {
        if self.get(name).is_none_or(|list| list.program.get().is_none()) {
            return;
        }
        self.drop_native_code(name);
        if let Some(Some(list)) = self.lists.get_mut(name)
            && let Some(program) = list.program.take()
        {
            list.countdown.set(0);
            if vm.is_in_primitive() {
                self.to_release.push(program);
            } else {
                vm.release(&program);
            }
        }
    }

    /// Drops all compiled code and frees its buffers. Lists are compiled again when they are called.
    pub fn drop_programs(&mut self, vm: &mut Machine<impl Backend>) {
        for name in self.lists.names_in(0..=u32::MAX) {
            self.drop_program(vm, name);
        }
        self.to_release.drain(..).for_each(|program| vm.release(&program));
        vm.release_all();
    }

    /// Does what could not be done while lists were running.
    pub fn maintain(&mut self, vm: &mut Machine<impl Backend>) {
        if vm.is_in_primitive() {
            if !self.to_release.is_empty() || !self.to_review.get_mut().is_empty() {
                self.signal.raise();
            }
            return;
        }
        self.to_release.drain(..).for_each(|program| vm.release(&program));
        let mut names = self.to_review.take();
        // Lists with neighbouring names tend to be called in turn, so their meshes should follow on.
        names.sort_unstable();
        for name in names {
            self.review(vm, name);
        }
        for name in self.native.maintain(&self.lists) {
            self.drop_native_code(name);
        }
    }

    fn review(&mut self, vm: &mut Machine<impl Backend>, name: u32) {
        let Some(list) = self.get(name).filter(|list| list.awaits_review.take()) else { return };
        let speculate = !list.program.get().is_some_and(|program| program.guards_keep_failing());
        if !speculate {
            self.drop_program(vm, name);
        }
        let Some(list) = self.lists.get(name).and_then(Option::as_ref) else { return };
        if list.program.get().is_none() {
            self.optimize(vm, name, list, speculate);
        }
        self.native.consider(name, list);
    }
}
