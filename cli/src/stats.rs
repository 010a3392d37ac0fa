//! What `--stats` and `--json` report.

use std::cmp::Reverse;
use std::io::{self, Write};

use dlvm::{ListStats, Stats};
use indicatif::{BinaryBytes, HumanCount};
use serde::Serialize;

use crate::options::TIERS;
use crate::output::counted;

/// The rows in the table of lists.
const HOTTEST: usize = 10;

/// Totals, and lists from the hottest to the coldest.
#[derive(Serialize)]
pub struct Statistics {
    stats: Stats,
    lists: Vec<ListStats>,
}

impl Statistics {
    /// Ranks lists by the work that they hold: their calls times their recorded draws.
    pub fn new(stats: Stats, mut lists: Vec<ListStats>) -> Statistics {
        let heat = |list: &ListStats| list.calls.saturating_mul(list.recorded_draws.max(1).into());
        lists.sort_by_key(|list| (Reverse(heat(list)), list.name));
        Statistics { stats, lists }
    }

    /// Writes the totals and a table of the hottest lists.
    pub fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_totals(out)?;
        let called = self.lists.iter().take_while(|list| list.calls > 0).count();
        if called > 0 {
            let heading = ["list", "tier", "calls", "draws", "optimised", "size"];
            writeln!(out)?;
            write_row(out, heading.map(str::to_owned))?;
        }
        for list in &self.lists[..called.min(HOTTEST)] {
            let tier = TIERS.iter().find(|(_, tier)| *tier == list.tier);
            let draws = |count: u32| HumanCount(count.into()).to_string();
            let row = [
                list.name.to_string(),
                tier.map_or("", |(name, _)| name).to_owned(),
                HumanCount(list.calls).to_string(),
                draws(list.recorded_draws),
                list.optimized_draws.map_or("-".to_owned(), draws),
                BinaryBytes(list.recorded_bytes).to_string(),
            ];
            write_row(out, row)?;
        }
        if called > HOTTEST {
            writeln!(out, "and {}", counted((called - HOTTEST) as u64, "colder list"))?;
        }
        Ok(())
    }

    fn write_totals(&self, out: &mut dyn Write) -> io::Result<()> {
        let Stats { plain_calls, vm_calls, native_calls, ref jit, .. } = self.stats;
        let stats = &self.stats;
        let definitions = counted(stats.definitions, "definition");
        writeln!(out, "lists   {} ({definitions})", HumanCount(stats.lists))?;
        let [all, plain, vm, native] =
            [plain_calls + vm_calls + native_calls, plain_calls, vm_calls, native_calls]
                .map(HumanCount);
        writeln!(out, "calls   {all}: {plain} plain, {vm} vm, {native} native")?;
        let [recorded, sent, culled] =
            [stats.recorded_draws, stats.sent_draws, stats.culled_draws].map(HumanCount);
        writeln!(out, "draws   {recorded} before optimisation, {sent} after, {culled} culled")?;
        let [recorded, geometry] = [stats.recorded_bytes, stats.geometry_bytes].map(BinaryBytes);
        writeln!(out, "memory  {recorded} of recordings, {geometry} of geometry")?;
        if jit.functions > 0 {
            let functions = counted(jit.functions, "function");
            let (code, time) = (BinaryBytes(jit.code_bytes as u64), jit.compile_seconds * 1e3);
            writeln!(out, "native  {functions}, {code} of code, compiled in {time:.1} ms")?;
        }
        jit.failure.iter().try_for_each(|failure| writeln!(out, "native  off: {failure}"))
    }
}

fn write_row(out: &mut dyn Write, row: [String; 6]) -> io::Result<()> {
    let [name, tier, calls, draws, optimized, size] = row;
    writeln!(out, "{name:>10}  {tier:<5} {calls:>13} {draws:>9} {optimized:>9} {size:>11}")
}

/// Writes a report, such as [`Statistics`], as one JSON document.
pub fn write_json(out: &mut dyn Write, report: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, report)?;
    writeln!(out)
}
