//! The settings that `dlvm exec` passes in the environment.

use std::env;
use std::os::unix::net::SocketAddr;
use std::path::PathBuf;
use std::sync::LazyLock;

use dlvm::{Config, Stage, Tier};

use crate::report::protocol::{SOCKET, variable};

pub struct Settings {
    tier: Tier,
    relaxed: bool,
    pub dump_stages: Vec<Stage>,
    pub dump_lists: Vec<u32>,
    pub dump_data: bool,
    pub dump_file: Option<PathBuf>,
    pub capture: Option<PathBuf>,
    pub stats_folder: Option<PathBuf>,
    /// The process that waits for the report, and where it asks for it.
    pub reporter: Option<(u32, SocketAddr)>,
}

pub static SETTINGS: LazyLock<Settings> = LazyLock::new(|| {
    let text = |name| env::var(name).unwrap_or_default();
    let path = |name| env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
    let socket = path(variable::STATS_FOLDER)
        .and_then(|folder| SocketAddr::from_pathname(folder.join(SOCKET)).ok());
    Settings {
        tier: match text(variable::TIER).as_str() {
            "plain" => Tier::Plain,
            "vm" => Tier::Vm,
            "jit" => Tier::Jit,
            _ => Tier::Auto,
        },
        relaxed: !text(variable::RELAXED).is_empty(),
        dump_stages: text(variable::DUMP_STAGES)
            .split(',')
            .filter_map(dlvm_script::stage_named)
            .collect(),
        dump_lists: text(variable::DUMP_LISTS).split(',').flat_map(str::parse).collect(),
        dump_data: !text(variable::DUMP_DATA).is_empty(),
        dump_file: path(variable::DUMP_FILE),
        capture: path(variable::CAPTURE),
        stats_folder: path(variable::STATS_FOLDER),
        reporter: text(variable::STATS_PROCESS).parse().ok().zip(socket),
    }
});

pub fn config() -> Config {
    Config {
        tier: SETTINGS.tier,
        relaxed: SETTINGS.relaxed,
        #[cfg(feature = "jit")]
        compilation: dlvm::Compilation::With(compile_with_signals_blocked),
        ..Config::default()
    }
}

/// A new thread inherits the signal mask, and the program's handlers must not run on dlvm's.
#[cfg(feature = "jit")]
fn compile_with_signals_blocked(job: dlvm::CompileJob) {
    // SAFETY: the sets are plain data, filled in before they are read.
    unsafe {
        let [mut all, mut previous]: [libc::sigset_t; 2] = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut previous);
        job.run_in_background();
        libc::pthread_sigmask(libc::SIG_SETMASK, &previous, std::ptr::null_mut());
    }
}
