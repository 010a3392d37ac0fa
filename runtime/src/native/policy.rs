//! The tiering policy for native code.
//!
//! Heat is counted for each shape, since lists of one shape share a function. The hottest shapes
//! are compiled in batches, and only with time that the context has earned: a fixed share of the
//! time that has passed, less the measured time of earlier batches. That bounds the loss even if no
//! function ever pays for itself. While such time is scarce, it goes to shapes that are likely to.

use std::cmp::Reverse;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use dlvm_compiler::NameMap;
use dlvm_compiler::bytecode::Form;
use dlvm_jit::{Code, Module, NativeLists, Shape};
use dlvm_vm::{Backend, Lists, Machine, Program};
use hashbrown::{DefaultHashBuilder, HashMap};

use super::job::{CompileJob, Outcome};
use crate::group::Signal;
use crate::table::List;
use crate::{Compilation, Config, JitStats, Tier};

/// What a batch costs besides its shapes: a thread, a module and cold caches.
const BATCH_SECONDS: f32 = 500e-6;
/// A shape is compiled once it has this many times `Config::hot_ops` for each op of its code.
/// By default, native code would by then have saved about a third of the time to compile it.
const RIPE_HEAT: u64 = 16;
/// With this much credit the context is mostly idle or elsewhere, and need not wait for ripeness.
const SPARE_SECONDS: f32 = 3e-3;
/// A shape then needs only this many times `Config::hot_ops`.
const WARM_HEAT: u64 = 8;
/// What an op costs to compile, until it has been measured.
const INITIAL_SECONDS_PER_OP: f32 = 40e-6;
/// What a function costs besides its ops, in ops.
const OPS_PER_FUNCTION: usize = 2;
/// Time saved up beyond this is lost, so that a long pause does not license a long burst.
const MAX_CREDIT_SECONDS: f32 = 0.05;
/// Candidates beyond this many have to wait for a later review.
const MAX_CANDIDATES: usize = 256;
/// The same for lists of one shape.
const MAX_WAITING: usize = 1 << 16;
/// Lists that go uncalled for this long make room when the code budget is full.
const IDLE_PERIOD: Duration = Duration::from_millis(250);

#[derive(Default)]
struct Candidate {
    /// The heat at which its code is likely to repay compiling it.
    ripe_heat: u64,
    /// The ops that lists of this shape have run on the VM, of those that native code runs faster.
    heat: u64,
    /// The lists that have asked. They get the code as it arrives, which keeps it alive for others.
    names: Vec<u32>,
}

struct Batch {
    requests: Vec<(u64, Vec<u32>)>,
    ops: usize,
    outcome: Receiver<Outcome>,
}

pub(crate) struct Native {
    lists: NativeLists,
    config: Config,
    signal: Arc<Signal>,
    hasher: DefaultHashBuilder,
    /// These are keyed by the fingerprint of a shape.
    code: HashMap<u64, Weak<Code>>,
    candidates: HashMap<u64, Candidate>,
    modules: Vec<Weak<Module>>,
    batch: Option<Batch>,
    manual_job: Option<CompileJob>,
    credit_seconds: f32,
    seconds_per_op: f32,
    credited: Instant,
    swept: Instant,
    stats: JitStats,
    least_heat: u64,
}

impl Native {
    pub fn new(config: &Config, signal: &Arc<Signal>) -> Native {
        Native {
            lists: NativeLists::default(),
            config: *config,
            signal: Arc::clone(signal),
            hasher: DefaultHashBuilder::default(),
            code: HashMap::new(),
            candidates: HashMap::new(),
            modules: Vec::new(),
            batch: None,
            manual_job: None,
            credit_seconds: 0.0,
            seconds_per_op: INITIAL_SECONDS_PER_OP,
            credited: Instant::now(),
            swept: Instant::now(),
            stats: JitStats::default(),
            least_heat: 0,
        }
    }

    #[inline(always)]
    pub fn call<B: Backend>(
        &self,
        vm: &mut Machine<B>,
        lists: &impl Lists<B>,
        name: u32,
        depth: u32,
        may_have_code: impl FnOnce() -> bool,
    ) -> bool {
        self.lists.call(vm, lists, name, depth, may_have_code)
    }

    #[inline(always)]
    pub fn hashes_names(&self) -> bool {
        self.lists.hashes_names()
    }

    pub fn calls(&self, name: u32) -> Option<u64> {
        self.lists.calls(name)
    }

    /// The ops that a list must have run to be worth considering. It rises with the crowd.
    pub fn least_heat(&self) -> u64 {
        self.least_heat
    }

    pub fn remove(&mut self, name: u32) -> u64 {
        self.lists.remove(name)
    }

    pub fn take_job(&mut self) -> Option<CompileJob> {
        self.manual_job.take()
    }

    pub fn stats(&self) -> JitStats {
        JitStats { code_bytes: self.code_bytes(), ..self.stats.clone() }
    }

    fn code_bytes(&self) -> usize {
        /// A module takes whole pages, however little is in it.
        const PAGE: usize = 4096;
        self.modules
            .iter()
            .filter_map(Weak::upgrade)
            .map(|module| module.bytes().next_multiple_of(PAGE))
            .sum()
    }

    /// Gives a hot list the code of its shape, or counts it towards compiling that.
    pub fn consider(&mut self, name: u32, list: &List) {
        let is_wanted =
            matches!(self.config.tier, Tier::Auto | Tier::Jit) && self.stats.failure.is_none();
        let Some(program) = list.program.get().filter(|_| is_wanted && !list.is_native.get())
        else {
            return;
        };
        let fingerprint = Shape::fingerprint(program.ops(), &self.hasher);
        if let Some(code) = self.code.get(&fingerprint).and_then(Weak::upgrade) {
            self.install(name, list, &code);
        } else if self.config.tier == Tier::Jit {
            self.compile_now(name, list, fingerprint);
        } else if self.candidates.len() < MAX_CANDIDATES
            || self.candidates.contains_key(&fingerprint)
        {
            let candidate = self.candidates.entry(fingerprint).or_insert_with(|| {
                let ops = (Shape::size_for(program.ops()) + OPS_PER_FUNCTION) as u64;
                let ripe_heat = RIPE_HEAT * u64::from(self.config.hot_ops) * ops;
                Candidate { ripe_heat, ..Candidate::default() }
            });
            candidate.heat += list.calls.get() * inline_ops(program);
            // Under manual compilation, the wait may never end.
            if candidate.names.len() < MAX_WAITING {
                candidate.names.push(name);
            }
        }
    }

    fn compile_now(&mut self, name: u32, list: &List, fingerprint: u64) {
        let Some(program) = list.program.get() else { return };
        // Over the budget, lists share the one function that fits them all.
        let is_full = self.code_bytes() >= self.config.code_budget;
        let (key, shape) =
            if is_full { (0, Shape::Any) } else { (fingerprint, Shape::of(program.ops())) };
        let code = self.code.get(&key).and_then(Weak::upgrade).or_else(|| {
            let (job, outcome) = CompileJob::new(vec![shape], &self.signal);
            job.run();
            self.accept(outcome.recv().ok()?, [key].into_iter()).pop()
        });
        if let Some(code) = code {
            self.install(name, list, &code);
        }
    }

    fn install(&mut self, name: u32, list: &List, code: &Arc<Code>) {
        if let Some(program) = list.program.get().filter(|_| !list.is_native.get()) {
            list.is_native.set(self.lists.install(name, program, code, list.cost));
        }
    }

    fn accept(
        &mut self,
        outcome: Outcome,
        fingerprints: impl Iterator<Item = u64>,
    ) -> Vec<Arc<Code>> {
        self.stats.compile_seconds += outcome.time.as_secs_f64();
        let code = outcome.code.unwrap_or_else(|error| {
            self.stats.failure = Some(error.to_string());
            Vec::new()
        });
        self.stats.functions += code.len() as u64;
        self.modules.retain(|module| module.strong_count() > 0);
        self.modules.extend(code.first().map(|code| Arc::downgrade(code.module())));
        self.code.retain(|_, code| code.strong_count() > 0);
        self.code.extend(fingerprints.zip(code.iter().map(Arc::downgrade)));
        code
    }

    /// Installs finished code and starts the next batch. Returns names whose code should go.
    pub fn maintain(&mut self, lists: &NameMap<Option<List>>) -> Vec<u32> {
        self.finish_batch(lists);
        if self.batch.is_some() || self.candidates.is_empty() || self.stats.failure.is_some() {
            return Vec::new();
        }
        let warm_heat = WARM_HEAT * u64::from(self.config.hot_ops);
        let hottest = self.candidates.values().max_by_key(|candidate| candidate.heat);
        let waiting = hottest.filter(|candidate| candidate.heat >= warm_heat);
        let Some(&name) = waiting.and_then(|candidate| candidate.names.last()) else {
            self.thin_out_candidates();
            return Vec::new();
        };
        let now = Instant::now();
        let earned = now.duration_since(self.credited).as_secs_f32() * self.config.compile_share;
        (self.credit_seconds, self.credited) =
            ((self.credit_seconds + earned).min(MAX_CREDIT_SECONDS), now);
        let has_spare_time = self.credit_seconds >= SPARE_SECONDS;
        let is_due = |candidate: &Candidate| {
            candidate.heat >= if has_spare_time { warm_heat } else { candidate.ripe_heat }
        };
        if self.credit_seconds < 2.0 * BATCH_SECONDS || !self.candidates.values().any(is_due) {
            // Nothing else would say when the time has been earned.
            if let Some(Some(list)) = lists.get(name) {
                list.hasten_review();
            }
            return Vec::new();
        }
        if self.code_bytes() < self.config.code_budget {
            self.start_batch(lists, is_due);
        } else if now.duration_since(self.swept) >= IDLE_PERIOD {
            self.swept = now;
            self.candidates.clear();
            return self.lists.idle_names();
        }
        Vec::new()
    }

    /// Lukewarm candidates make room for others, and come back hotter if they stay in use.
    fn thin_out_candidates(&mut self) {
        if self.candidates.len() == MAX_CANDIDATES {
            self.candidates.clear();
            let hot_ops = u64::from(self.config.hot_ops);
            self.least_heat = (self.least_heat + hot_ops).min(RIPE_HEAT * hot_ops);
        }
    }

    fn start_batch(&mut self, lists: &NameMap<Option<List>>, is_due: impl Fn(&Candidate) -> bool) {
        let mut hottest: Vec<_> =
            self.candidates.extract_if(|_, candidate| is_due(candidate)).collect();
        hottest
            .sort_unstable_by_key(|(_, candidate)| (Reverse(candidate.heat), candidate.names[0]));
        let affordable_ops = ((self.credit_seconds - BATCH_SECONDS) / self.seconds_per_op) as usize;
        let (mut shapes, mut requests, mut ops) = (Vec::new(), Vec::new(), 0);
        for (fingerprint, Candidate { names, .. }) in hottest {
            let programs =
                names.iter().rev().filter_map(|&name| lists.get(name)?.as_ref()?.program.get());
            let is_current = |ops: &&[_]| Shape::fingerprint(ops, &self.hasher) == fingerprint;
            let Some(example) = programs.map(|program| program.ops()).find(is_current) else {
                continue;
            };
            let size = Shape::size_for(example);
            // The hottest shape may run up a debt, or a large one would never get its turn.
            if ops > 0 && ops + size > affordable_ops {
                break;
            }
            ops += size + OPS_PER_FUNCTION;
            shapes.push(Shape::of(example));
            requests.push((fingerprint, names));
        }
        if shapes.is_empty() {
            return;
        }
        let (job, outcome) = CompileJob::new(shapes, &self.signal);
        self.batch = Some(Batch { requests, ops, outcome });
        match self.config.compilation {
            Compilation::Background => job.run_in_background(),
            Compilation::Manual => self.manual_job = Some(job),
            Compilation::With(run) => run(job),
        }
    }

    fn finish_batch(&mut self, lists: &NameMap<Option<List>>) {
        let Some(batch) = self.batch.take() else { return };
        let outcome = match batch.outcome.try_recv() {
            Ok(outcome) => outcome,
            Err(TryRecvError::Empty) => return self.batch = Some(batch),
            Err(TryRecvError::Disconnected) => return self.credit_seconds -= BATCH_SECONDS,
        };
        let seconds = outcome.time.as_secs_f32();
        self.credit_seconds -= seconds + BATCH_SECONDS / 2.0;
        self.seconds_per_op = self.seconds_per_op.midpoint(seconds / batch.ops as f32);
        let code = self.accept(outcome, batch.requests.iter().map(|&(fingerprint, _)| fingerprint));
        for ((fingerprint, names), code) in batch.requests.into_iter().zip(&code) {
            let latecomers = self.candidates.remove(&fingerprint).unwrap_or_default().names;
            for name in names.into_iter().chain(latecomers) {
                if let Some(Some(list)) = lists.get(name) {
                    self.install(name, list, code);
                }
            }
        }
    }
}

/// The call itself counts as one.
fn inline_ops(program: &Program) -> u64 {
    1 + program.ops().iter().filter(|op| op.form() != Form::Host).count() as u64
}
