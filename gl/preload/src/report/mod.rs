//! What the library tells the user: statistics, dumps, captures and exceeded limits.

mod capture;
mod dump;
mod history;
mod lifetime;
pub mod protocol;
mod snapshots;

use std::fmt::Display;
use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Write};
use std::mem::{Discriminant, ManuallyDrop, discriminant};
use std::os::fd::FromRawFd;
use std::sync::{Arc, Mutex, OnceLock};

use dlvm::LimitExceeded;

use self::snapshots::Snapshots;
pub use self::snapshots::{Moment, passed_through};
use crate::layer::{Layer, lock};
use crate::settings::SETTINGS;

/// What has been written about a share group.
#[derive(Default)]
pub struct GroupReport {
    id: OnceLock<String>,
    capture: Mutex<capture::Capture>,
    dumps: Mutex<dump::Dumps>,
}

/// What has been written about a context. Empty unless statistics were asked for.
pub struct ContextReport(Option<Box<Snapshots>>);

impl ContextReport {
    pub fn new(group: &GroupReport) -> ContextReport {
        ContextReport(Snapshots::start(group).map(Box::new))
    }
}

impl Layer {
    /// Reports a limit that was exceeded, and brings the statistics up to date if they are due.
    #[inline]
    pub fn report(&mut self, moment: Moment) {
        if let Some(limit) = self.context.take_exceeded_limit() {
            self.report_limit(limit);
        }
        if let Some(snapshots) = &mut self.report.0 {
            snapshots.update(&self.context, moment);
        }
    }

    #[cold]
    fn report_limit(&mut self, limit: LimitExceeded) {
        static REPORTED: Mutex<Vec<Discriminant<LimitExceeded>>> = Mutex::new(Vec::new());
        let mut reported = lock(&REPORTED);
        if reported.contains(&discriminant(&limit)) {
            return;
        }
        reported.push(discriminant(&limit));
        say(format_args!("GL_OUT_OF_MEMORY: {limit}"));
        if let Some(snapshots) = &mut self.report.0 {
            snapshots.note_limit(&self.context, limit);
        }
    }

    /// `glEndList`, and whatever is to be written about the new list.
    #[inline]
    pub fn end_list(&mut self) {
        let name = self.context().open_list();
        if let Some((snapshots, name)) = self.report.0.as_mut().zip(name) {
            let old = self.context.group().recording(name);
            if old.is_some() {
                snapshots.update(&self.context, Moment::Removal);
            }
            self.context.end_list();
            // A list that is recorded again unchanged stays, and its count runs on.
            let new = self.context.group().recording(name);
            if new.as_ref().map(Arc::as_ptr) != old.as_ref().map(Arc::as_ptr) {
                snapshots.history.note_definition(name);
            }
        } else {
            self.context.end_list();
        }
        if let Some(name) = name
            && (SETTINGS.capture.is_some() || !SETTINGS.dump_stages.is_empty())
            && !self.is_recording()
        {
            self.write_out(name);
        }
        self.report(Moment::Definition);
    }

    #[cold]
    fn write_out(&self, name: u32) {
        let (lists, report) = (self.context.group(), &self.group.report);
        let Some(recording) = lists.recording(name) else { return };
        if let Some(path) = &SETTINGS.capture {
            lock(&report.capture).add(path, lists, name);
        }
        lock(&report.dumps).add(name, &recording, self.context.optimizer_options());
    }
}

/// Writes without Rust's lock on the stream, which a `fork` could leave held.
fn write_to_standard_error(text: &[u8]) -> io::Result<()> {
    // SAFETY: the descriptor is never closed here, and a write to a closed one only fails.
    ManuallyDrop::new(unsafe { File::from_raw_fd(libc::STDERR_FILENO) }).write_all(text)
}

fn say(message: impl Display) {
    _ = write_to_standard_error(format!("dlvm: {message}\n").as_bytes());
}

fn fingerprint(text: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(text);
    hasher.finish()
}
