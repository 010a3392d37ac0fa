//! What a context has done.

use std::cell::Cell;

use dlvm_vm::Traffic;

use crate::Tier;
use crate::table::{List, Table};

/// Totals for one context.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Stats {
    /// The lists that have a recording now.
    pub lists: u64,
    /// The lists that were ever defined, counting each redefinition.
    pub definitions: u64,
    /// Calls, nested ones too, that replayed the recording.
    pub plain_calls: u64,
    /// Calls that ran bytecode.
    pub vm_calls: u64,
    /// Calls that ran native code.
    pub native_calls: u64,
    /// The draws that the called lists hold, which plain replay would have sent.
    pub recorded_draws: u64,
    /// The draws that the backend was sent.
    pub sent_draws: u64,
    /// Draws that were dropped because they were outside the view volume.
    pub culled_draws: u64,
    /// The size of the recordings.
    pub recorded_bytes: u64,
    /// The size of the buffers that hold optimised geometry.
    pub geometry_bytes: u64,
    /// What the JIT has done.
    pub jit: JitStats,
}

/// What the JIT has done.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct JitStats {
    /// The functions that were ever compiled.
    pub functions: u64,
    /// The executable memory in use.
    pub code_bytes: usize,
    /// The time that compiling took.
    pub compile_seconds: f64,
    /// Why the JIT gave up, if it did.
    pub failure: Option<String>,
}

/// Figures for one list's current definition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ListStats {
    /// Its name.
    pub name: u32,
    /// The tier that it has reached: never [`Tier::Auto`].
    pub tier: Tier,
    /// Its calls.
    pub calls: u64,
    /// Its draws as recorded.
    pub recorded_draws: u32,
    /// Its draws after optimisation, if it has been optimised.
    pub optimized_draws: Option<u32>,
    /// The size of its recording.
    pub recorded_bytes: u64,
}

/// Counts that no live list holds.
#[derive(Default)]
pub(crate) struct Totals {
    pub definitions: u64,
    pub plain_calls: Cell<u64>,
    pub retired_native_calls: u64,
    retired_calls: u64,
    retired_draws: u64,
}

impl Totals {
    pub fn retire(&mut self, list: &List) {
        self.retired_calls += list.calls.get();
        self.retired_draws += list.calls.get() * u64::from(list.recording.draws());
    }
}

impl Table {
    fn live_lists(&self) -> impl Iterator<Item = (u32, &List)> {
        self.lists.iter().filter_map(|(name, list)| Some((name, list.as_ref()?)))
    }

    pub fn list_stats(&self) -> Vec<ListStats> {
        let stats = |(name, list): (u32, &List)| {
            let (program, native_calls) = (list.program.get(), self.native.calls(name));
            ListStats {
                name,
                tier: native_calls
                    .map(|_| Tier::Jit)
                    .or(program.map(|_| Tier::Vm))
                    .unwrap_or(Tier::Plain),
                calls: list.calls.get() + native_calls.unwrap_or(0),
                recorded_draws: list.recording.draws(),
                optimized_draws: program.map(|program| program.draws()),
                recorded_bytes: list.recording.bytes() as u64,
            }
        };
        let mut all: Vec<_> = self.live_lists().map(stats).collect();
        all.sort_unstable_by_key(|list| list.name);
        all
    }

    pub fn stats(&self, traffic: Traffic) -> Stats {
        let totals = &self.totals;
        let mut calls = totals.retired_calls;
        let mut stats = Stats {
            lists: self.lists.count() as u64,
            definitions: totals.definitions,
            plain_calls: totals.plain_calls.get(),
            native_calls: totals.retired_native_calls,
            recorded_draws: totals.retired_draws,
            sent_draws: traffic.draws,
            culled_draws: traffic.culled_draws,
            geometry_bytes: traffic.geometry_bytes as u64,
            jit: self.native.stats(),
            ..Stats::default()
        };
        for (name, list) in self.live_lists() {
            let native_calls = self.native.calls(name).unwrap_or(0);
            calls += list.calls.get() + native_calls;
            stats.native_calls += native_calls;
            stats.recorded_draws +=
                (list.calls.get() + native_calls) * u64::from(list.recording.draws());
            stats.recorded_bytes += list.recording.bytes() as u64;
        }
        Stats { vm_calls: calls - stats.plain_calls - stats.native_calls, ..stats }
    }
}
