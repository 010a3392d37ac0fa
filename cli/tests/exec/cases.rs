//! The black-box cases of `tests/dropin/cases` on every tier, and the driver that is used for timing.

use std::assert_matches;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

use serde_json::Value;

use crate::support::{BUILT, SOURCES, exec, exec_steps, run, succeed};

static CASES: LazyLock<PathBuf> = LazyLock::new(|| {
    let sources = Path::new(SOURCES).join("cases");
    succeed(Command::new("make").arg(format!("OUT={BUILT}")).current_dir(sources));
    Path::new(BUILT).join("cases")
});

/// A private X server.
struct Xvfb {
    server: Child,
    display: String,
}

impl Xvfb {
    fn start() -> Xvfb {
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "64x64x24"])
            .stdout(Stdio::piped())
            .spawn()
            .expect("the GLX cases need Xvfb");
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Xvfb { server, display: format!(":{}", number.trim()) }
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process};
        _ = kill_process(Pid::from_child(&self.server), Signal::TERM);
        _ = self.server.wait();
    }
}

/// Runs every case, and returns the calls on the plain, VM and native tiers.
fn run_cases(options: &[&str]) -> [u64; 3] {
    // Each case has a time limit, and llvmpipe uses every core.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let (xvfb, folder) = (Xvfb::start(), tempfile::tempdir().unwrap());
    let options = [options, &["--json", "--stats-file=report"]].concat();
    let outcome =
        run(exec(&options).arg(&*CASES).env("DISPLAY", &xvfb.display).current_dir(&folder));
    let failures: Vec<_> = outcome.stdout.lines().filter(|line| !line.starts_with("ok ")).collect();
    assert!(outcome.status.success(), "{}\n{}", failures.join("\n"), outcome.stderr);
    let report: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("report")).unwrap()).unwrap();
    let cases = outcome.stdout.lines().count() - failures.len();
    assert!(
        report["contexts"]["engaged"].as_u64().unwrap() >= cases as u64,
        "{}",
        report["contexts"]
    );
    ["plain_calls", "vm_calls", "native_calls"].map(|tier| report["stats"][tier].as_u64().unwrap())
}

#[test]
fn pass_by_default() {
    let [plain, vm, native] = run_cases(&[]);
    assert!(plain > 0 && vm > 0);
    assert_eq!(native > 0, cfg!(feature = "jit"));
}

#[test]
fn pass_on_the_plain_tier() {
    assert_matches!(run_cases(&["--tier=plain"]), [(1..), 0, 0]);
}

#[test]
fn pass_on_the_vm() {
    assert_matches!(run_cases(&["--tier=vm"]), [_, (1..), 0]);
}

#[test]
fn pass_as_native_code() {
    let [_, _, native] = run_cases(&["--tier=jit"]);
    assert_eq!(native > 0, cfg!(feature = "jit"));
}

/// The command that runs the cases with any of these words in their names.
fn cases_about(words: &[&str]) -> Command {
    let names = succeed(Command::new(&*CASES).arg("--list")).stdout;
    let is_relevant = |name: &&str| words.iter().any(|word| name.contains(word));
    let mut cases = exec(&[]);
    cases.arg(&*CASES).args(names.lines().filter(is_relevant));
    cases
}

/// Zink stands for the drivers that have no quads of their own.
#[test]
fn those_with_legacy_modes_pass_on_zink() {
    let mut cases = cases_about(&["quad", "polygon", "stipple", "block"]);
    succeed(cases.env("LIBGL_ALWAYS_SOFTWARE", "1").env("GALLIUM_DRIVER", "zink"));
}

#[test]
fn those_with_arrays_pass_where_newer_features_are_extensions() {
    succeed(cases_about(&["array", "indices"]).env("MESA_GL_VERSION_OVERRIDE", "3.2COMPAT"));
}

#[test]
fn mesas_no_op_driver_survives_writes_to_a_buffer_in_use() {
    succeed(exec_steps(&[], "context draw_while_compiling glFinish").env("GALLIUM_NOOP", "1"));
}
