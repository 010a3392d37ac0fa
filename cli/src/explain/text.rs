//! Explanations for people.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::Result;
use indicatif::HumanCount;

use super::Explanation;
use super::folded::{Folded, Size};
use super::splits::Remark;
use crate::input::Input;
use crate::output::counted;

const WORST_LISTS: usize = 10;
const WORST_CAUSES: usize = 4;
/// Source lines are cut to this many characters.
const EXCERPT_CHARS: usize = 80;

pub(super) fn write(
    out: &mut dyn Write,
    input: &Input,
    lists: &[Explanation],
    all: bool,
) -> Result<()> {
    let (most_lists, most_causes) =
        if all { (usize::MAX, usize::MAX) } else { (WORST_LISTS, WORST_CAUSES) };
    let (shown, others) = lists.split_at(lists.len().min(most_lists));
    let remarks = shown.iter().flat_map(|list| &list.splits.causes);
    let lines = input.lines(remarks.map(|remark| remark.line))?;
    write_totals(out, lists)?;
    for list in shown {
        write_heading(out, list)?;
        for remark in list.splits.causes.iter().take(most_causes) {
            write_remark(out, remark, &input.name, &lines[&remark.line])?;
        }
        if let removed @ 1.. = list.splits.removed_by_relaxed {
            writeln!(out, "  --relaxed would remove {} of the splits", HumanCount(removed))?;
        }
        if let Some(more @ 1..) = list.splits.causes.len().checked_sub(most_causes) {
            writeln!(out, "  ... and {}, which --all shows", counted(more as u64, "rarer cause"))?;
        }
    }
    if !others.is_empty() {
        writeln!(
            out,
            "\n... and {}, which --all shows",
            counted(others.len() as u64, "more list")
        )?;
    }
    Ok(())
}

fn shrinkage(before: Size, after: Size) -> String {
    let (draws, commands) = (counted(before.draws, "draw"), counted(before.commands, "command"));
    format!("{draws} -> {}, {commands} -> {}", HumanCount(after.draws), HumanCount(after.commands))
}

fn write_totals(out: &mut dyn Write, lists: &[Explanation]) -> io::Result<()> {
    let sum = |size: fn(&Explanation) -> Size| Size {
        commands: lists.iter().map(|list| size(list).commands).sum(),
        draws: lists.iter().map(|list| size(list).draws).sum(),
    };
    let shrinkage = shrinkage(sum(|list| list.before), sum(|list| list.after));
    writeln!(out, "{}: {shrinkage}", counted(lists.len() as u64, "list"))?;
    let mut by_cause = BTreeMap::new();
    for remark in lists.iter().flat_map(|list| &list.splits.causes) {
        *by_cause.entry(&remark.cause).or_insert(0) += remark.splits;
    }
    let mut by_cause: Vec<_> = by_cause.into_iter().filter(|&(_, count)| count > 0).collect();
    by_cause.sort_by_key(|&(_, count)| Reverse(count));
    let splits: u64 = lists.iter().map(|list| list.splits.count).sum();
    if splits > 0 {
        let commonest = by_cause.iter().take(WORST_CAUSES);
        let causes: Vec<_> =
            commonest.map(|&(cause, n)| format!("{} from {cause}", HumanCount(n))).collect();
        writeln!(out, "{}: {}", counted(splits, "split"), causes.join("; "))?;
    }
    Ok(())
}

fn write_heading(out: &mut dyn Write, list: &Explanation) -> io::Result<()> {
    write!(out, "\nlist {} (line {}", list.name, list.line)?;
    if list.definitions > 1 {
        write!(out, ", the worst of {}", counted(list.definitions, "definition"))?;
    }
    write!(out, "): {}", shrinkage(list.before, list.after))?;
    match list.nested_calls {
        0 => writeln!(out),
        calls => writeln!(out, ", {}", counted(calls, "nested call")),
    }?;
    let Folded { redundant, unused, push_pop_pairs, baked_primitives, merged_draws } = list.folded;
    let parts = [
        (merged_draws, "draw", " merged"),
        (redundant, "redundant command", ""),
        (unused, "unused command", ""),
        (push_pop_pairs, "push/pop pair", ""),
        (baked_primitives, "primitive", " given a colour or normal"),
    ];
    let done = parts.iter().filter(|(count, ..)| *count > 0);
    let done: Vec<_> = done.map(|&(count, noun, verb)| counted(count, noun) + verb).collect();
    if done.is_empty() { Ok(()) } else { writeln!(out, "  folded: {}", done.join(", ")) }
}

fn write_remark(out: &mut dyn Write, remark: &Remark, file: &str, line: &[u8]) -> io::Result<()> {
    let Remark { ref cause, splits, alone, advice, .. } = *remark;
    match (splits, alone) {
        (0, _) => writeln!(out, "  not optimised: {cause}"),
        _ if alone == splits => writeln!(out, "  {} only from {cause}", counted(splits, "split")),
        (_, 0) => writeln!(out, "  {} partly from {cause}", counted(splits, "split")),
        _ => writeln!(
            out,
            "  {} from {cause}, {} from that only",
            counted(splits, "split"),
            HumanCount(alone)
        ),
    }?;
    let from_statement = line.get(remark.column.max(1) as usize - 1..).unwrap_or_default();
    let text =
        String::from_utf8_lossy(&from_statement[..from_statement.len().min(4 * EXCERPT_CHARS)]);
    let mut shown: String = text.chars().take(EXCERPT_CHARS).collect();
    if shown.len() < text.len() {
        shown += "...";
    }
    writeln!(
        out,
        "    {file}:{}: {}",
        remark.line,
        shown.replace(char::is_control, " ").trim_end()
    )?;
    writeln!(out, "    {advice}")
}
