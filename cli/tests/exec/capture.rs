//! `--capture` and `--dump-ir`.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{DLVM, LISTS, assert_contains, exec, exec_steps, run, succeed};

/// The folder that holds the capture `out.dl`, and what was said.
fn capture(steps: &str) -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let outcome = run(exec_steps(&["--capture=out.dl"], steps).current_dir(&folder));
    (folder, outcome.stderr)
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

/// The names that a capture defines, in order.
fn definitions(script: &str) -> Vec<u32> {
    assert!(script.starts_with("#dlvm capture ") && script.ends_with("glEndList();\n"), "{script}");
    script
        .lines()
        .filter_map(|line| line.strip_prefix("glNewList(")?.split(',').next()?.parse().ok())
        .collect()
}

#[test]
fn whole_lists_survive_any_ending() {
    for ending in ["delete", "quit", "crash", "kill_self", "begin_list crash"] {
        let (folder, said) =
            capture(&format!("leave_directory context define close_files define_nested {ending}"));
        assert_eq!(definitions(&read(&folder, "out.dl")), [1, 2], "{ending}");
        assert_eq!(said, "");
    }
}

#[test]
fn a_capture_reads_back_as_the_same_lists() {
    let folder = tempfile::tempdir().unwrap();
    let dump = ["--dump-ir=recorded", "--dump-data"];
    let mut live = exec_steps(
        &[&dump[..], &["--capture=out.dl", "--dump-file=live"]].concat(),
        "context define define_nested",
    );
    succeed(live.current_dir(&folder));
    succeed(
        Command::new(DLVM)
            .args(["run", "out.dl", "--dump-file=read"])
            .args(dump)
            .current_dir(&folder),
    );
    assert_contains(&read(&folder, "live"), "glColor3f(0.25, 0.5, 0)");
    assert_eq!(read(&folder, "read"), read(&folder, "live"));
}

#[test]
fn repeated_definitions_are_written_once() {
    let (folder, _) = capture("context redefine_each_frame define_other redefine_each_frame");
    assert_eq!(definitions(&read(&folder, "out.dl")), [1, 1, 1]);
    let (folder, _) = capture("context recreate_each_frame");
    assert_eq!(definitions(&read(&folder, "out.dl")), [1, 1000, 50]);
}

#[test]
fn each_share_group_has_a_file() {
    let (folder, said) =
        capture("context define shared_context define_nested context define_other");
    assert_eq!(definitions(&read(&folder, "out.dl")), [1, 2]);
    assert_eq!(definitions(&read(&folder, "out.2.dl")), [1]);
    assert_contains(&read(&folder, "out.2.dl"), "0.75");
    assert_contains(&said, "out.2.dl");
}

#[test]
fn a_forked_child_has_a_file_with_the_lists_that_it_inherited() {
    let (folder, _) = capture("context define fork_and_wait define_nested quit");
    assert_eq!(definitions(&read(&folder, "out.dl")), [1]);
    assert_eq!(definitions(&read(&folder, "out.2.dl")), [1, 2]);
}

#[test]
fn processes_at_the_same_time_do_not_mix_or_replace_files() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("out.2.dl"), "mine").unwrap();
    let script = "for i in 1 2 3; do $0 context define define_nested & done; wait";
    succeed(
        exec(&["--capture=out.dl"]).args(["sh", "-c", script]).arg(&*LISTS).current_dir(&folder),
    );
    assert_eq!(read(&folder, "out.2.dl"), "mine");
    for name in ["out.dl", "out.3.dl", "out.4.dl"] {
        assert_eq!(definitions(&read(&folder, name)), [1, 2]);
    }
}

#[test]
fn nothing_is_written_over_by_mistake() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old"), "mine").unwrap();
    for (options, command, status) in [
        (&["--capture=old"][..], &["absent"][..], 127),
        (&["--capture=old"], &["cat", "./old"], 2),
        (&["--capture=old", "--dump-ir", "--dump-file=./old"], &["true"], 2),
        (&["--capture=old", "--dump-ir", "--dump-file=absent/new"], &["true"], 2),
        (&["--capture=/dev/null", "--dump-ir", "--dump-file=old"], &["true"], 2),
        (&["--capture=.", "--stats", "--stats-file=old"], &["true"], 2),
    ] {
        let outcome = run(exec(options).args(command).current_dir(&folder));
        assert_eq!(outcome.status.code(), Some(status), "{options:?}");
        assert_eq!(read(&folder, "old"), "mine", "{options:?}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "{options:?}");
    }
}

fn headings(options: &[&str], steps: &str) -> Vec<String> {
    let outcome = run(&mut exec_steps(options, steps));
    assert_eq!(outcome.stdout, "");
    outcome.stderr.lines().filter(|line| line.starts_with(['l', '/'])).map(str::to_owned).collect()
}

#[test]
fn dumps_go_to_standard_error_as_lists_are_defined() {
    let both = ["list 1:  // ssa", "list 1:  // optimized"];
    assert_eq!(headings(&["--dump-ir"], "context redefine_each_frame crash"), both);
}

#[test]
fn dumps_keep_to_the_chosen_lists_and_tell_share_groups_apart() {
    let steps = "context define define_nested context define_nested";
    let expected = ["list 2:  // bytecode", "// share group 2", "list 2:  // bytecode"];
    assert_eq!(headings(&["--dump-ir=bytecode", "--list=2"], steps), expected);
}
