//! The program runs as if it had been started directly.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::support::{BUILT, DLVM, assert_contains, compile, exec, exec_steps, run, succeed};

#[test]
fn keeps_the_process_id_and_the_exit_status() {
    let child =
        exec(&[]).args(["sh", "-c", "echo $$; exit 42"]).stdout(Stdio::piped()).spawn().unwrap();
    let id = child.id();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.stdout, format!("{id}\n").as_bytes());
    assert_eq!(output.status.code(), Some(42));
}

#[test]
fn keeps_the_fatal_signal() {
    assert_eq!(run(&mut exec_steps(&[], "context crash")).status.signal(), Some(libc::SIGSEGV));
}

#[test]
fn passes_arguments_on_untouched() {
    let mut command = exec(&[]);
    command.args(["printf", "%s|", "--stats", "", "a b", "--"]).arg(OsStr::from_bytes(b"\xff"));
    assert_eq!(command.output().unwrap().stdout, b"--stats||a b|--|\xff|");
}

/// Checks that `probe` prints the same with and without dlvm, after the shell command `set_up`.
#[track_caller]
fn assert_inherits(set_up: &str, probe: &str) {
    let print = |wrapper: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{set_up} {wrapper} {probe}"), DLVM]);
        succeed(shell.env("XDG_CACHE_HOME", BUILT)).stdout
    };
    assert_eq!(print("\"$0\" exec --"), print(""));
    assert_eq!(print("\"$0\" exec --stats --"), print(""));
}

#[test]
fn keeps_signal_dispositions_and_the_mask() {
    let probe = "grep -E '^(Sig(Blk|Ign|Cgt|Pnd)|ShdPnd)' /proc/self/status";
    assert_inherits("env --default-signal", probe);
    assert_inherits("env --ignore-signal=PIPE,CHLD,INT --block-signal=USR1,TERM,CHLD", probe);
}

#[test]
fn keeps_open_and_closed_descriptors() {
    assert_inherits("exec 7</dev/null;", "ls /proc/self/fd");
    assert_inherits("exec <&-;", "ls /proc/self/fd");
}

#[test]
fn adds_only_itself_to_the_environment() {
    let mut command = exec(&[]);
    command
        .arg("/usr/bin/env")
        .env_clear()
        .env("XDG_CACHE_HOME", BUILT)
        .env("LD_PRELOAD", "libm.so.6 libdl.so.2");
    let stdout = succeed(&mut command).stdout;
    let [preload, cache] = stdout.lines().collect::<Vec<_>>()[..] else { panic!("{stdout}") };
    assert!(
        preload.starts_with("LD_PRELOAD=/") && preload.ends_with(".so:libm.so.6:libdl.so.2"),
        "{preload}"
    );
    assert_eq!(cache, format!("XDG_CACHE_HOME={BUILT}"));
}

#[test]
fn is_preloaded_once_when_it_runs_itself() {
    let outcome = succeed(exec(&[]).args([DLVM, "exec", "--", "printenv", "LD_PRELOAD"]));
    assert_eq!(outcome.stdout.matches("libdlvm_preload").count(), 1);
}

#[test]
fn keeps_the_place_of_a_function_that_only_the_driver_knows() {
    let driver = compile("future_driver.c", "future_driver.so", &["-shared", "-fPIC"]);
    let outcome =
        succeed(exec_steps(&["--stats"], "context future_function").env("LD_PRELOAD", driver));
    assert_contains(&outcome.stderr, "calls   100:");
}

#[test]
fn has_drawn_everything_before_exit_handlers_run() {
    let steps = "context define call clear call require_drawn_at_exit";
    succeed(&mut exec_steps(&["--tier=vm"], steps));
}

#[test]
fn says_why_a_program_cannot_run() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("data"), "").unwrap();
    // Written by a child, so that no other test's fork holds it open for writing.
    succeed(
        Command::new("sh")
            .args(["-c", "echo '#!/absent' > script; chmod +x script"])
            .current_dir(&folder),
    );
    for (program, status, message) in [
        ("absent", 127, "cannot run absent: program not found"),
        ("./absent", 127, "cannot run ./absent: program not found"),
        ("", 127, "program not found"),
        ("./script", 127, "its interpreter or loader is missing"),
        ("data", 126, "cannot run data: Permission denied"),
        ("./data", 126, "cannot run ./data: Permission denied"),
        ("/", 126, "is a directory"),
    ] {
        let outcome =
            run(exec(&["--stats"]).arg(program).env("PATH", folder.path()).current_dir(&folder));
        assert_eq!(outcome.status.code(), Some(status), "{program}");
        assert_contains(&outcome.stderr, message);
        assert_eq!(outcome.stderr.lines().count(), 1, "{}", outcome.stderr);
    }
}

#[test]
fn warns_of_programs_that_it_cannot_enter() {
    let linked_statically = compile("nothing.c", "static", &["-static"]);
    assert_contains(&succeed(exec(&[]).arg(linked_statically)).stderr, "is statically linked");

    let ordinary = compile("nothing.c", "dynamic", &[]);
    assert_eq!(succeed(exec(&[]).arg(&ordinary)).stderr, "");
    // To its owner, a setuid program is an ordinary one.
    fs::set_permissions(&ordinary, fs::Permissions::from_mode(0o4755)).unwrap();
    assert_eq!(succeed(exec(&[]).arg(&ordinary)).stderr, "");
    fs::set_permissions(&ordinary, fs::Permissions::from_mode(0o755)).unwrap();

    const MACHINE_OFFSET: usize = 18;
    let mut foreign = fs::read(&ordinary).unwrap();
    foreign[MACHINE_OFFSET] += 1;
    fs::write(&ordinary, foreign).unwrap();
    assert_contains(&run(exec(&[]).arg(&ordinary)).stderr, "is not an x86-64 program");
}
