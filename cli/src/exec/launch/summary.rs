//! Adding up the snapshots of a program's contexts.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use dlvm::{ListStats, Stats};
use serde::Serialize;

use super::protocol::{Figures, SNAPSHOT_EXTENSION, Snapshot};
use crate::options::TIERS;
use crate::stats::Statistics;

/// The report on a program and its child processes.
#[derive(Serialize)]
pub struct Summary {
    contexts: Contexts,
    exceeded_limits: Vec<String>,
    #[serde(flatten)]
    statistics: Statistics,
}

#[derive(Default, Serialize)]
struct Contexts {
    engaged: usize,
    passed_through: usize,
    /// Why they were passed through.
    reasons: Vec<String>,
}

impl Summary {
    pub fn read(folder: &Path) -> Result<Summary> {
        let mut paths: Vec<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension() == Some(SNAPSHOT_EXTENSION.as_ref()));
        paths.sort();
        let mut contexts = Contexts::default();
        let mut groups: BTreeMap<String, Vec<Figures>> = BTreeMap::new();
        for path in paths {
            match serde_json::from_slice(&fs::read(path)?)? {
                Snapshot::PassedThrough(reason) => {
                    contexts.passed_through += 1;
                    contexts.reasons.push(reason);
                }
                Snapshot::Engaged(figures) => {
                    contexts.engaged += 1;
                    groups.entry(figures.share_group.clone()).or_default().push(*figures);
                }
            }
        }
        let (mut stats, mut lists, mut exceeded_limits) =
            (Stats::default(), Vec::new(), Vec::new());
        for group in groups.values() {
            add_group(&mut stats, group);
            lists.extend(lists_of(group));
            exceeded_limits
                .extend(group.iter().flat_map(|context| context.exceeded_limits.clone()));
        }
        for messages in [&mut contexts.reasons, &mut exceeded_limits] {
            messages.sort();
            messages.dedup();
        }
        Ok(Summary { contexts, exceeded_limits, statistics: Statistics::new(stats, lists) })
    }

    pub fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        let Contexts { engaged, passed_through, reasons } = &self.contexts;
        if engaged + passed_through == 0 {
            return writeln!(
                out,
                "dlvm: the program made no GLX or EGL context current that dlvm could see"
            );
        }
        writeln!(out, "dlvm    contexts: {engaged} engaged, {passed_through} passed through")?;
        reasons.iter().try_for_each(|reason| writeln!(out, "        {reason}"))?;
        self.exceeded_limits.iter().try_for_each(|limit| writeln!(out, "limit   {limit}"))?;
        if *engaged > 0 { self.statistics.write_table(out) } else { Ok(()) }
    }
}

fn add_group(total: &mut Stats, group: &[Figures]) {
    let each = || group.iter().map(|context| &context.stats);
    // Every context of the group sees the same lists.
    let shared = |figure: fn(&Stats) -> u64| each().map(figure).max().unwrap_or(0);
    total.lists += shared(|stats| stats.lists);
    total.definitions += shared(|stats| stats.definitions);
    total.recorded_bytes += shared(|stats| stats.recorded_bytes);
    for stats in each() {
        total.plain_calls += stats.plain_calls;
        total.vm_calls += stats.vm_calls;
        total.native_calls += stats.native_calls;
        total.recorded_draws += stats.recorded_draws;
        total.sent_draws += stats.sent_draws;
        total.culled_draws += stats.culled_draws;
        total.geometry_bytes += stats.geometry_bytes;
        total.jit.functions += stats.jit.functions;
        total.jit.code_bytes += stats.jit.code_bytes;
        total.jit.compile_seconds += stats.jit.compile_seconds;
        total.jit.failure = total.jit.failure.take().or_else(|| stats.jit.failure.clone());
    }
}

/// Each list at the highest tier that it reached, with its calls in all the contexts.
fn lists_of(group: &[Figures]) -> impl Iterator<Item = ListStats> {
    let rank = |list: &ListStats| TIERS.iter().position(|(_, tier)| *tier == list.tier);
    let mut merged: BTreeMap<u32, ListStats> = BTreeMap::new();
    for list in group.iter().flat_map(|context| &context.lists) {
        let merge = |known: &mut ListStats| {
            let calls = known.calls + list.calls;
            if rank(list) > rank(known) {
                *known = list.clone();
            }
            known.calls = calls;
        };
        merged.entry(list.name).and_modify(merge).or_insert_with(|| list.clone());
    }
    merged.into_values()
}
