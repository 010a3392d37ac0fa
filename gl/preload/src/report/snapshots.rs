//! Leaving each context's statistics where the reporter finds them, however the program ends.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::process;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant, SystemTime};

use dlvm::{Context, LimitExceeded};
use dlvm_gl::{GlBackend, Unsupported};

use super::GroupReport;
use super::history::History;
use super::protocol::{Figures, SNAPSHOT_EXTENSION, Snapshot};
use crate::settings::SETTINGS;

/// Snapshots at one kind of moment take at most one part in this many of the time.
const TIME_SHARE: u32 = 100;
/// They may save up their share for this long, so a short run misses none.
const SAVINGS: Duration = Duration::from_secs(1);

/// When a snapshot may be taken. Each kind has its own allowance, so that defining many lists
/// does not use up that of the frames which follow.
#[derive(Clone, Copy)]
pub enum Moment {
    Definition,
    /// A list is about to be deleted or redefined, which loses its figures.
    Removal,
    Query,
    Frame,
    Switch,
    /// The context or the process is ending.
    End,
}

pub struct Snapshots {
    id: String,
    /// The process that wrote the last one.
    pub writer: u32,
    figures: Figures,
    pub history: History,
    start: Instant,
    /// For each kind of moment, the time from `start` at which its allowance is back to nothing.
    due: [Duration; Moment::End as usize + 1],
}

/// A name that no other process or call gives, and that sorts by time.
fn new_id() -> String {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    format!("{time:020}-{}-{}", process::id(), COUNT.fetch_add(1, Relaxed))
}

/// Replaces a context's snapshot. The file is not kept open: programs close what they do not know.
fn publish(id: &str, snapshot: &Snapshot) -> io::Result<()> {
    let Some(folder) = &SETTINGS.stats_folder else { return Ok(()) };
    let draft = folder.join(format!("{id}.{}", process::id()));
    let mut file = BufWriter::new(File::create(&draft)?);
    serde_json::to_writer(&mut file, snapshot)?;
    file.flush()?;
    fs::rename(&draft, draft.with_extension(SNAPSHOT_EXTENSION))
}

/// Notes a context that dlvm leaves alone.
pub fn passed_through(reason: &Unsupported) {
    _ = publish(&new_id(), &Snapshot::PassedThrough(reason.to_string()));
}

impl Snapshots {
    /// Notes a new context, if statistics were asked for.
    pub fn start(group: &GroupReport) -> Option<Snapshots> {
        SETTINGS.stats_folder.as_ref()?;
        let mut snapshots = Snapshots {
            id: new_id(),
            writer: process::id(),
            figures: Figures {
                share_group: group.id.get_or_init(new_id).clone(),
                ..Figures::default()
            },
            history: History::default(),
            start: Instant::now(),
            due: Default::default(),
        };
        snapshots.write();
        Some(snapshots)
    }

    pub fn update(&mut self, context: &Context<GlBackend>, moment: Moment) {
        let (before, due) = (self.start.elapsed(), self.due[moment as usize]);
        if before + SAVINGS < due && !matches!(moment, Moment::End) {
            return;
        }
        let stats = context.stats();
        if stats != self.figures.stats {
            self.figures.stats = stats;
            self.history.update(&mut self.figures.lists, context.list_stats());
            self.write();
        }
        self.due[moment as usize] = due.max(before) + (self.start.elapsed() - before) * TIME_SHARE;
    }

    pub fn note_limit(&mut self, context: &Context<GlBackend>, limit: LimitExceeded) {
        self.figures.exceeded_limits.push(limit.to_string());
        self.update(context, Moment::End);
        self.write();
    }

    fn write(&mut self) {
        self.writer = process::id();
        // The folder is gone if this process has outlived the report.
        _ = publish(&self.id, &Snapshot::Engaged(Box::new(self.figures.clone())));
    }
}
