//! `--stats` and `--json`, however the program ends.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;

use serde_json::{Value, json};

use crate::support::{LISTS, assert_contains, exec, exec_steps, run, succeed};

fn report(steps: &str) -> Value {
    let outcome = run(exec_steps(&["--json", "--tier=vm"], steps).process_group(0));
    assert_eq!(outcome.stdout, "");
    serde_json::from_str(&outcome.stderr).unwrap_or_else(|_| panic!("{steps}: {}", outcome.stderr))
}

#[test]
fn the_table_shows_calls_draws_and_lists() {
    let outcome = succeed(&mut exec_steps(
        &["--stats", "--tier=plain"],
        "context define call glFinish has_no_child",
    ));
    assert_eq!(outcome.stdout, "");
    for part in ["1 engaged, 0 passed through", "100 plain", "300 before", " 1  plain "] {
        assert_contains(&outcome.stderr, part);
    }
}

#[test]
fn every_ending_is_reported() {
    for ending in [
        "has_no_child",
        "quit",
        "delete",
        "fork_idle_child",
        "glFinish crash",
        "glFinish kill_self",
        "glFinish terminate_group",
        "glFinish quit_from_handler",
    ] {
        let report = report(&format!("context define call {ending}"));
        assert_eq!(report["stats"]["vm_calls"], 100, "{ending}");
        assert_eq!(report["stats"]["recorded_draws"], 300, "{ending}");
        let list = &report["lists"][0];
        assert_eq!(
            [&list["name"], &list["calls"], &list["optimized_draws"]],
            [1, 100, 1],
            "{ending}"
        );
    }
}

#[test]
fn a_names_calls_add_up_over_its_definitions() {
    let report = report("context define call define call call delete define_other call define");
    let list = &report["lists"][0];
    assert_eq!([&list["calls"], &list["optimized_draws"]], [400, 1]);
}

#[test]
fn the_program_cannot_lose_the_report() {
    let report = report("clear_environment leave_directory close_files context define call");
    assert_eq!(report["stats"]["vm_calls"], 100);
}

#[test]
fn shared_lists_count_once_and_their_calls_add_up() {
    let report = report("context define call shared_context call context define core_context");
    assert_eq!([&report["contexts"]["engaged"], &report["contexts"]["passed_through"]], [3, 1]);
    assert_contains(report["contexts"]["reasons"][0].as_str().unwrap(), "Core Profile");
    assert_eq!([&report["stats"]["lists"], &report["stats"]["definitions"]], [2, 2]);
    assert_eq!([&report["lists"][0]["calls"], &report["lists"][1]["calls"]], [200, 0]);
}

#[test]
fn forked_and_child_processes_are_covered() {
    assert_eq!(report("fork_and_wait context define call")["stats"]["vm_calls"], 100);
    let script = "$0 context define call; $0 context define call quit; true";
    let outcome = succeed(exec(&["--stats"]).args(["sh", "-c", script]).arg(&*LISTS));
    assert_eq!(outcome.stderr.matches("calls   200:").count(), 1, "{}", outcome.stderr);
}

#[test]
fn the_report_is_complete_when_the_program_has_exited() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    for ending in ["glFinish", "quit", "quit_from_handler"] {
        let mut command = exec_steps(&["--stats"], &format!("context {ending}"));
        command.stderr(File::create(&log).unwrap()).status().unwrap();
        assert_contains(&fs::read_to_string(&log).unwrap(), "1 engaged");
    }
}

#[test]
fn a_program_without_gl_is_reported_and_nothing_is_left_behind() {
    let outcome = succeed(exec(&["--stats"]).args(["printenv", "DLVM_STATS_FOLDER"]));
    assert_contains(&outcome.stderr, "made no GLX or EGL context current");
    assert!(!fs::exists(outcome.stdout.trim_end()).unwrap());
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_run() {
    let outcome = run(exec(&["--stats", "--stats-file=/absent/report"]).args(["echo", "ran"]));
    assert_eq!((outcome.status.code(), &*outcome.stdout), (Some(2), ""));
    assert_contains(&outcome.stderr, "cannot write /absent/report");
}

#[test]
fn an_exceeded_limit_is_told_once_and_is_in_the_report() {
    let steps = "context exceed_limit exceed_limit";
    let stderr = succeed(&mut exec_steps(&[], steps)).stderr;
    let message = stderr.strip_prefix("dlvm: GL_OUT_OF_MEMORY: ").unwrap().trim_end();
    assert!(message.starts_with("list 7 is larger") && !message.contains('\n'), "{stderr}");
    let stderr = succeed(&mut exec_steps(&["--json"], steps)).stderr;
    let report: Value = serde_json::from_str(stderr.split_once('\n').unwrap().1).unwrap();
    assert_eq!(report["exceeded_limits"], json!([message]));
}

#[test]
fn without_options_nothing_is_printed() {
    let outcome = succeed(&mut exec_steps(&[], "context define call glFinish"));
    assert_eq!(outcome.stdout + &outcome.stderr, "");
}
