//! `dlvm exec`: running an unmodified program with its lists on dlvm.

#[cfg(drop_in)]
mod launch;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueHint};

#[cfg(drop_in)]
pub use self::launch::exec;
use crate::options::{DumpFlags, EngineOptions};

const EXAMPLES: &str = "\
Examples:
  dlvm exec -- glxgears
  dlvm exec --stats -- glxgears -fullscreen
  dlvm exec --dump-ir=optimized --list 1 -- glxgears
  dlvm exec --capture gears.dl -- glxgears; dlvm explain gears.dl

Reports and dumps go to standard error. The exit status is the program's own,
127 if it is not found, or 126 if it cannot be run.";

/// The arguments of `dlvm exec`.
#[derive(Args)]
#[command(after_help = EXAMPLES, group(ArgGroup::new("report").args(["stats", "json"]).multiple(true)))]
#[cfg_attr(not(drop_in), allow(dead_code))]
pub struct ExecArgs {
    /// The program and its arguments
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true, value_hint = ValueHint::CommandWithArguments)]
    command: Vec<OsString>,

    /// Write the program's lists as a script, for `dlvm run` and `dlvm explain`
    #[arg(long, value_name = "FILE.dl")]
    capture: Option<PathBuf>,

    #[command(flatten)]
    engine: EngineOptions,

    /// Write the report of --stats or --json to a file
    #[arg(long, value_name = "FILE", requires = "report")]
    stats_file: Option<PathBuf>,

    #[command(flatten)]
    dumps: DumpFlags,
}

/// Says that this platform has no drop-in.
#[cfg(not(drop_in))]
pub fn exec(_: ExecArgs) -> anyhow::Result<std::process::ExitCode> {
    anyhow::bail!("`dlvm exec` needs x86-64 Linux with glibc")
}
