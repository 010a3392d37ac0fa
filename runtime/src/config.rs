//! Limits and tiering.

use std::fmt;

#[cfg(feature = "jit")]
use crate::CompileJob;

/// How lists are run. Every choice gives the same pixels, state and errors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Tier {
    /// Each list moves up through the tiers as it gets hot.
    #[default]
    Auto,
    /// Commands are replayed as they were recorded, and nothing is skipped or merged.
    Plain,
    /// Every list is optimised and runs as bytecode.
    Vm,
    /// Every list is compiled to native code when it is defined. Where there can be no native
    /// code, this is [`Tier::Vm`].
    Jit,
}

/// Who runs the JIT compiler under [`Tier::Auto`].
#[derive(Clone, Copy, Debug, Default)]
pub enum Compilation {
    /// dlvm starts a short-lived thread for each batch.
    #[default]
    Background,
    /// The host takes each job with `Context::take_compile_job` and runs it when and where it likes.
    Manual,
    /// This function gets each job, on the drawing thread.
    #[cfg(feature = "jit")]
    With(fn(CompileJob)),
}

/// The settings of one context. `docs/tiering.md` has the measurements behind the defaults.
#[derive(Clone, Copy, Debug)]
pub struct Config {
    /// How lists are run.
    pub tier: Tier,
    /// Lets transforms be baked into vertices, so that draws merge across them. Positions and
    /// normals then round differently: see `docs/relaxed.md`. Lists that may be baked are optimised
    /// from their first call, even under [`Tier::Plain`], so that they look the same on every call.
    pub relaxed: bool,
    /// A list is replayed plainly this often before it is optimised. Unless that is 0, a list
    /// that replaces one which had only a few calls is replayed as often as that one was.
    pub plain_calls: u32,
    /// A list is considered for native code once it has run about this many bytecode ops.
    pub hot_ops: u32,
    /// The share of elapsed time that the JIT compiler may use.
    pub compile_share: f32,
    /// No more shapes are compiled while this much machine code is in use.
    pub code_budget: usize,
    /// Who runs the JIT compiler.
    pub compilation: Compilation,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            tier: Tier::Auto,
            relaxed: false,
            plain_calls: 1,
            hot_ops: 512,
            compile_share: 0.02,
            code_budget: 256 << 10,
            compilation: Compilation::Background,
        }
    }
}

/// The limits of a share group. Going over one raises `GL_OUT_OF_MEMORY`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The recorded size of one list. A list that is too large leaves the old definition in place.
    pub list_bytes: usize,
    /// The recorded size of all lists together, with the same effect.
    pub total_bytes: u64,
    /// The work of one top-level call, which is abandoned when it runs out. Running a list counts
    /// as its recorded bytes plus [`Limits::WORK_PER_CALL`].
    pub work_per_call: u64,
}

impl Limits {
    /// What calling an empty list counts as.
    pub const WORK_PER_CALL: u32 = 256;

    /// What a call counts as that is nested too deeply to run, given what running it would.
    /// Only runaway recursion makes many, and this stops that soon however large the list is.
    pub const fn work_of_refused_call(work: u32) -> u32 {
        work.saturating_mul(256)
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { list_bytes: 1 << 30, total_bytes: 32 << 30, work_per_call: 16 << 30 }
    }
}

/// A limit that was exceeded, with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum LimitExceeded {
    ListBytes { list: u32, limit: usize },
    TotalBytes { list: u32, limit: u64 },
    WorkPerCall { limit: u64 },
}

impl fmt::Display for LimitExceeded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            LimitExceeded::ListBytes { list: 0, limit } => {
                write!(
                    f,
                    "a command's data is larger than the limit of {limit} bytes, or than free memory"
                )
            }
            LimitExceeded::ListBytes { list, limit } => {
                write!(
                    f,
                    "list {list} is larger than the limit of {limit} bytes, or than free memory"
                )
            }
            LimitExceeded::TotalBytes { list, limit } => {
                write!(
                    f,
                    "with list {list}, all lists together would pass the limit of {limit} bytes"
                )
            }
            LimitExceeded::WorkPerCall { limit } => {
                write!(
                    f,
                    "one list call ran more than {limit} bytes of lists; does a list call itself?"
                )
            }
        }
    }
}

impl std::error::Error for LimitExceeded {}
