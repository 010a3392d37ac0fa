use std::fs;
use std::io::{Read, Write};

use serde_json::json;

use crate::{command, dlvm};

const TWO_LISTS: &str =
    "glNewList(1, GL_COMPILE); glRectf(0, 0, 1, 1); glRectf(0, 0, .5, .5); glEndList();
    glNewList(2, GL_COMPILE); glCallList(1); glEndList(); glCallList(2);";

/// Each error of a script as `line NAME`, with the calling line if there is one.
fn errors(script: &str, tier: &str) -> Vec<String> {
    let finished = dlvm(&["run", "-", "--json", "--tier", tier], script);
    let report = finished.json();
    let describe = |error: &serde_json::Value| {
        let caller =
            error.get("called_from_line").map_or(String::new(), |line| format!(" from {line}"));
        format!("{} {}{caller}", error["line"], error["error"].as_str().unwrap())
    };
    let errors: Vec<_> = report["errors"].as_array().unwrap().iter().map(describe).collect();
    assert_eq!(finished.status, i32::from(!errors.is_empty()));
    errors
}

#[test]
fn gl_errors_are_traced_to_their_lines_on_every_tier() {
    let script = "glNewList(1, GL_COMPILE);
        glBegin(GL_LINES); glVertex2f(0, 0);
        glEnable(GL_FOG);
        glEnd();
        glPopMatrix();
        glEndList();
        glNewList(2, GL_COMPILE_AND_EXECUTE);
        glLineWidth(0);
        glCallList(1);
        glNewList(3, GL_COMPILE);
        glEndList();
        glNewList(0, GL_COMPILE);
        glNewList(4, GL_COMPILE); glDepthFunc(GL_FOG); glEndList();
        glPopClientAttrib();";
    for tier in ["plain", "vm", "jit"] {
        assert_eq!(
            errors(script, tier),
            [
                "3 GL_INVALID_OPERATION from 9",
                "5 GL_STACK_UNDERFLOW from 9",
                "8 GL_INVALID_VALUE",
                "10 GL_INVALID_OPERATION",
                "12 GL_INVALID_VALUE",
                "14 GL_STACK_UNDERFLOW",
            ]
        );
    }
}

#[test]
fn a_removed_push_still_overflows_a_full_stack() {
    let script = |pushes| {
        let list = "glNewList(1, GL_COMPILE);\nglPushMatrix();\nglPopMatrix(); glEndList();\n";
        format!("{list}{} glCallList(1);", "glPushMatrix();".repeat(pushes))
    };
    assert_eq!(errors(&script(30), "vm"), [""; 0]);
    assert_eq!(errors(&script(31), "vm"), ["2 GL_STACK_OVERFLOW from 4"]);
}

#[test]
fn endless_recursion_ends_with_an_error_and_the_script_goes_on() {
    let padding = format!("glBegin(GL_POINTS); {} glEnd();", "glVertex2f(9, 9);".repeat(5000));
    let script = format!(
        "glNewList(1, GL_COMPILE); {padding} glCallList(1); glCallList(1); glEndList();
        glCallList(1);
        glEnd();"
    );
    assert_eq!(errors(&script, "vm"), ["2 GL_OUT_OF_MEMORY", "3 GL_INVALID_OPERATION"]);
}

#[test]
fn unreadable_input_has_its_own_status() {
    let typo = dlvm(&["run", "-"], "glEnd();\n  glColr3f(1, 0, 0);");
    assert_eq!((typo.status, &*typo.out), (2, ""));
    for part in ["<stdin>:2:3", "glColr3f(1, 0, 0);", "did you mean `glColor3f`?"] {
        assert!(typo.err.contains(part), "{}", typo.err);
    }
    assert!(!typo.err.contains('\x1b'), "a pipe gets no colour");
    for (file, input, message) in [
        ("-", "glNewList(7, GL_COMPILE);", "list 7 has no glEndList"),
        ("missing.dl", "", "cannot read missing.dl"),
        ("examples", "", "cannot read examples"),
        ("examples/city.png", "", "which is not text"),
    ] {
        let finished = dlvm(&["explain", file], input);
        assert!(finished.status == 2 && finished.err.contains(message), "{}", finished.err);
    }
}

#[test]
fn an_empty_script_gets_a_warning() {
    let finished = dlvm(&["run", "-"], "");
    assert!(finished.status == 0 && finished.err.contains("there are no GL calls"));
}

#[test]
fn the_tier_decides_what_the_backend_receives() {
    let run = |tier| dlvm(&["run", "-", "--json", "--trace", "--tier", tier], TWO_LISTS).json();
    let (plain, vm) = (run("plain"), run("vm"));
    assert_eq!(
        (&plain["received"]["draws"], &plain["stats"]["plain_calls"]),
        (&json!(2), &json!(2))
    );
    assert_eq!(vm["trace"], json!(["draw GL_TRIANGLES, 12 indices (position:3)"]));
    assert_eq!(
        (&vm["lists"][0]["name"], &vm["lists"][0]["optimized_draws"]),
        (&json!(1), &json!(1))
    );
    let native_calls = if cfg!(feature = "jit") { 2 } else { 0 };
    assert_eq!(run("jit")["stats"]["native_calls"], native_calls);
}

#[test]
fn dumps_can_be_selected_and_redirected() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("dump.txt");
    let flags = ["run", "-", "--dump-ir=recorded,optimized", "--list", "2,9"];
    let expected =
        "list 2:  // recorded\n  glCallList(1);\n\nlist 2:  // optimized\n  call 1\n  return\n\n";
    let printed = dlvm(&flags, TWO_LISTS);
    assert!(printed.out.starts_with(expected) && printed.err.contains("list 9 is never defined"));
    let redirected =
        dlvm(&[&flags[..], &["--dump-file", file.to_str().unwrap()]].concat(), TWO_LISTS);
    assert!(redirected.out.starts_with("The backend received"));
    assert_eq!(fs::read_to_string(file).unwrap(), expected);
    let beside_json = dlvm(&[&flags[..], &["--json"]].concat(), TWO_LISTS);
    assert!(beside_json.json().is_object() && beside_json.err.starts_with(expected));
}

#[test]
fn a_failed_run_leaves_files_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).to_str().unwrap().to_owned();
    let (script, link, old) = (path("a.dl"), path("link"), path("old"));
    fs::write(&script, TWO_LISTS).unwrap();
    fs::hard_link(&script, &link).unwrap();
    fs::write(&old, "kept").unwrap();
    for output in ["--dump-file", "--png"] {
        let over_input = dlvm(&["run", &script, "--dump-ir", output, &link], "");
        assert!(over_input.status == 2 && over_input.err.contains("is the input"));
        let broken = dlvm(&["run", "-", "--dump-ir", output, &old], &format!("{TWO_LISTS} oops("));
        assert_eq!(broken.status, 2);
    }
    assert_eq!([script, old].map(|file| fs::read_to_string(file).unwrap()), [TWO_LISTS, "kept"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let script =
        "glNewList(1, GL_COMPILE); glLoadIdentity(); glEndList(); glLoadIdentity();".repeat(50_000);
    for flag in ["--trace", "--dump-ir"] {
        let mut child = command(&["run", "-", flag]).spawn().unwrap();
        child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
    }
}

#[test]
fn a_capture_has_its_outermost_lists_called() {
    let capture = "#dlvm capture 1
        glNewList(1, GL_COMPILE); glRectf(50, 50, 51, 51); glEndList();
        glNewList(2, GL_COMPILE); glCallList(1); dlvmHost(1, 0, 0, \"glFoo\"); glEndList();
        glNewList(3, GL_COMPILE); glRec";
    let finished = dlvm(&["run", "-", "--json"], capture);
    let report = finished.json();
    assert_eq!((finished.status, &report["received"]["draws"]), (0, &json!(1)));
    assert_eq!(
        report["warnings"],
        json!([
            {"line": 3, "message": "glFoo could not be captured, and is not run"},
            {"line": 4, "message": "the capture is cut off; it is read up to its last whole list"},
        ])
    );
}
