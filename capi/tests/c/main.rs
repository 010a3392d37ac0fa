//! C programs, built against `dlvm.h` and `libdlvm` with the system's compiler.

#![cfg(target_os = "linux")]

mod arguments;
mod gles_host;
mod toolchain;

use std::fs;
use std::process::Command;

use toolchain::{Link, build_and_run, compiler, output_of, repository, scratch};

#[test]
fn header_is_clean_in_c_and_cpp_with_any_gl_header() {
    for (program, language, standard) in
        [("cc", "c", "c99"), ("cc", "c", "c17"), ("c++", "c++", "c++11"), ("c++", "c++", "c++20")]
    {
        for headers in [
            ["dlvm.h", "dlvm.h"],
            ["GL/gl.h", "dlvm.h"],
            ["dlvm.h", "GL/glx.h"],
            ["GL/glx.h", "dlvm.h"],
            ["GLES2/gl2.h", "dlvm.h"],
        ] {
            let mut command = compiler(program, standard);
            command.args(headers.into_iter().flat_map(|header| ["-include", header]));
            output_of(command.args(["-fsyntax-only", "-x", language, "/dev/null"]));
        }
    }
}

#[test]
fn library_exports_what_the_header_declares() {
    let header = fs::read_to_string(repository().join("capi/include/dlvm.h")).unwrap();
    let declarations = header.lines().filter(|line| line.starts_with(['c', 'd']));
    let mut declared: Vec<_> =
        declarations.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next()).collect();
    let mut nm = Command::new("nm");
    let symbols = output_of(nm.args(["-Dj", "--defined-only"]).arg(Link::Shared.library()));
    let mut exported: Vec<_> = symbols.lines().collect();
    declared.sort_unstable();
    exported.sort_unstable();
    assert_eq!(declared, exported);
}

fn run_checks(name: &str, link: Link) {
    let source = repository().join("capi/tests/c").join(name).with_extension("c");
    assert_eq!(build_and_run(&source, link), "all checks passed\n");
}

#[test]
fn lists_work_through_the_shared_library() {
    run_checks("lists", Link::Shared);
}

#[test]
fn lists_work_through_the_static_library() {
    run_checks("lists", Link::Static);
}

#[test]
fn hosts_can_share_state_and_set_policy() {
    run_checks("hosting", Link::Shared);
}

#[test]
fn misuse_gives_a_status_and_a_message() {
    run_checks("misuse", Link::Shared);
}

#[test]
fn guide_prints_what_it_says() {
    let guide = fs::read_to_string(repository().join("docs/embedding-c.md")).unwrap();
    let blocks = |language: &str| -> String {
        guide.split("```").filter_map(|block| block.strip_prefix(language)).collect()
    };
    let source = scratch("guide.c");
    fs::write(&source, blocks("c\n")).unwrap();
    assert_eq!(build_and_run(&source, Link::Shared), blocks("text\n"));
}
