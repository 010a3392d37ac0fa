//! Building the test programs, and running `dlvm exec`.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

pub const DLVM: &str = env!("CARGO_BIN_EXE_dlvm");
pub const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/dropin");
pub const BUILT: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/exec");

/// A GL program whose arguments name the steps that it takes.
pub static LISTS: LazyLock<PathBuf> =
    LazyLock::new(|| compile("lists.c", "lists", &["-lEGL", "-lGL"]));

pub fn compile(source: &str, name: &str, flags: &[&str]) -> PathBuf {
    let (source, built) =
        (Path::new(SOURCES).join("programs").join(source), Path::new(BUILT).join(name));
    std::fs::create_dir_all(BUILT).unwrap();
    succeed(
        Command::new("cc").args(["-Wall", "-Wextra", "-o"]).arg(&built).arg(source).args(flags),
    );
    built
}

/// `dlvm exec OPTIONS --`, for the caller to add a program to.
pub fn exec(options: &[&str]) -> Command {
    let mut command = Command::new(DLVM);
    command.arg("exec").args(options).arg("--");
    command.env("XDG_CACHE_HOME", BUILT).env("LIBGL_ALWAYS_SOFTWARE", "1");
    command
}

/// `dlvm exec OPTIONS -- lists STEPS`.
pub fn exec_steps(options: &[&str], steps: &str) -> Command {
    let mut command = exec(options);
    command.arg(&*LISTS).args(steps.split(' '));
    command
}

/// What a finished command did.
pub struct Outcome {
    pub status: std::process::ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command) -> Outcome {
    let Output { status, stdout, stderr } =
        command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] = [stdout, stderr].map(String::from_utf8_lossy_owned);
    Outcome { status, stdout, stderr }
}

#[track_caller]
pub fn succeed(command: &mut Command) -> Outcome {
    let outcome = run(command);
    assert!(
        outcome.status.success(),
        "{command:?}: {}\n{}{}",
        outcome.status,
        outcome.stdout,
        outcome.stderr
    );
    outcome
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
