//! What `run` says at the end.

use std::io::{self, Write};

use dlvm::{ListStats, Stats};
use indicatif::HumanCount;
use serde::Serialize;

use crate::check::Received;
use crate::output::counted;
use crate::session::Messages;
use crate::stats::{Statistics, write_json};

/// How much of the trace is shown unless all of it is asked for.
pub(super) const PREVIEW_LINES: u64 = 12;

pub(super) struct Report {
    pub received: Received,
    /// The length of the whole trace.
    pub lines: u64,
    /// The part of it that is still to be printed.
    pub shown: String,
    pub is_full: bool,
    /// How many lists were called for a capture that calls none.
    pub roots_called: Option<usize>,
    pub stats: Stats,
    pub lists: Vec<ListStats>,
}

#[derive(Serialize)]
struct Json<'a> {
    received: Received,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<Vec<&'a str>>,
    #[serde(flatten)]
    messages: Messages,
    #[serde(flatten)]
    statistics: Statistics,
}

impl Report {
    pub fn write_json(self, out: &mut dyn Write, messages: Messages) -> io::Result<()> {
        let trace = self.is_full.then(|| self.shown.lines().collect());
        let statistics = Statistics::new(self.stats, self.lists);
        write_json(out, &Json { received: self.received, trace, messages, statistics })
    }

    pub fn write_text(self, out: &mut dyn Write, with_stats: bool) -> io::Result<()> {
        self.write_summary(out)?;
        self.shown.lines().try_for_each(|line| writeln!(out, "  {line}"))?;
        if !self.is_full && self.lines > PREVIEW_LINES {
            let more = HumanCount(self.lines - PREVIEW_LINES);
            writeln!(out, "  ... and {more} more, which --trace shows")?;
        }
        if with_stats {
            writeln!(out)?;
            Statistics::new(self.stats, self.lists).write_table(out)?;
        }
        Ok(())
    }

    fn write_summary(&self, out: &mut dyn Write) -> io::Result<()> {
        let Stats { lists, plain_calls, vm_calls, native_calls, culled_draws, .. } = self.stats;
        if let Some(roots) = self.roots_called {
            let (lists, roots) = (counted(lists, "list"), HumanCount(roots as u64));
            writeln!(
                out,
                "The capture ends with {lists}. Calling the {roots} that no other list calls."
            )?;
        } else if lists > 0 && plain_calls + vm_calls + native_calls == 0 {
            writeln!(out, "The script defines {} and calls none.", counted(lists, "list"))?;
        }
        let Received { draws, commands, .. } = self.received;
        write!(
            out,
            "The backend received {} and {}",
            counted(draws, "draw"),
            counted(commands, "command")
        )?;
        if culled_draws > 0 {
            write!(out, " ({} culled)", counted(culled_draws, "draw"))?;
        }
        writeln!(out, "{}", if self.shown.is_empty() { "." } else { ":" })
    }
}
