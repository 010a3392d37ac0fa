//! How `dlvm exec` and the library talk. Both compile this file.

use dlvm::{ListStats, Stats};
use serde::{Deserialize, Serialize};

/// The environment variables that carry the options.
pub mod variable {
    /// The name of the tier to force.
    pub const TIER: &str = "DLVM_TIER";
    /// Not empty for the relaxed mode.
    pub const RELAXED: &str = "DLVM_RELAXED";
    /// The names of the stages to dump, separated by commas.
    pub const DUMP_STAGES: &str = "DLVM_DUMP_STAGES";
    /// The lists to dump, separated by commas. Empty for all.
    pub const DUMP_LISTS: &str = "DLVM_DUMP_LISTS";
    /// Not empty if dumps show all their data.
    pub const DUMP_DATA: &str = "DLVM_DUMP_DATA";
    /// The file to append dumps to. Empty for standard error.
    pub const DUMP_FILE: &str = "DLVM_DUMP_FILE";
    /// The capture, which starts with only its header.
    pub const CAPTURE: &str = "DLVM_CAPTURE";
    /// The private folder that takes the snapshots.
    pub const STATS_FOLDER: &str = "DLVM_STATS_FOLDER";
    /// The process whose end is the cue for the report.
    pub const STATS_PROCESS: &str = "DLVM_STATS_PROCESS";
}

/// A socket in the folder. Connecting asks for the report, and it closes when that is written.
pub const SOCKET: &str = "exiting";
/// The extension of a finished snapshot.
pub const SNAPSHOT_EXTENSION: &str = "json";

/// The latest news of one context. Files sort by the age of their contexts.
#[derive(Serialize, Deserialize)]
pub enum Snapshot {
    /// Why dlvm leaves the context alone.
    PassedThrough(String),
    Engaged(Box<Figures>),
}

/// What an engaged context has done.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Figures {
    /// The same for contexts that share lists.
    pub share_group: String,
    pub stats: Stats,
    /// The lists that exist and the most called deleted ones, with the calls of all their definitions.
    pub lists: Vec<ListStats>,
    pub exceeded_limits: Vec<String>,
}
