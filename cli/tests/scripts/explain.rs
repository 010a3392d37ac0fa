use serde_json::{Value, json};

use crate::dlvm;

const RECT: &str = "glRectf(0, 0, 1, 1);";

/// Explains a list whose body starts on line 2.
fn explain(body: &str) -> Value {
    let script = format!("glNewList(1, GL_COMPILE);\n{body}\nglEndList();");
    dlvm(&["explain", "-", "--json"], &script).json()["lists"][0].take()
}

/// Each cause as `line: cause`.
fn causes(body: &str) -> Vec<String> {
    let describe =
        |cause: &Value| format!("{}: {}", cause["line"], cause["cause"].as_str().unwrap());
    explain(body)["splits"]["causes"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn each_cause_is_named_with_its_line() {
    let triangle = |inside| {
        format!(
            "glBegin(GL_TRIANGLES); glVertex2f(0, 0);\n{inside}\nglVertex2f(1, 0); glVertex2f(0, 1); glEnd();"
        )
    };
    for (between, expected) in [
        ("glPushMatrix();\nglScalef(2, 2, 2);", "4: matrix commands"),
        (
            "glMaterialf(GL_FRONT, GL_SHININESS, 1);\nglMaterialf(GL_FRONT, GL_SHININESS, 2);",
            "4: glMaterial",
        ),
        ("glEnable(GL_BLEND);", "3: switching GL_BLEND"),
        ("glBindTexture(GL_TEXTURE_2D, 1);", "3: glBindTexture"),
        ("glTexCoord2f(1, 1);", "3: a new current tex_coord"),
        ("glCallList(2);", "3: a nested call"),
        ("dlvmHost(1, 0, 0, \"glFoo\");", "3: commands that dlvm does not model (glFoo)"),
        (
            "glBegin(GL_POINTS);\nglVertex2f(0, 0); glEnd();",
            "3: a change between points, lines and polygons",
        ),
        (
            &triangle("glMaterialf(GL_FRONT, GL_SHININESS, 1);"),
            "4: glMaterialfv inside glBegin/glEnd",
        ),
        (&triangle("glColor3f(1, 0, 0);"), "4: an attribute that only later vertices have"),
        ("glColor3f(1, 0, 0);", "4: vertices with different attributes"),
    ] {
        assert_eq!(causes(&format!("{RECT}\n{between}\n{RECT}"))[0], expected, "{between}");
    }
}

#[test]
fn splits_that_only_matrices_cause_are_told_apart() {
    let step = "glTranslatef(1, 0, 0);";
    let splits =
        &explain(&format!("{RECT} {step} {RECT} {step} glEnable(GL_FOG); {RECT}"))["splits"];
    assert_eq!((&splits["count"], &splits["matrix_only"]), (&json!(2), &json!(1)));
    let counts = |index: usize| {
        ["splits", "alone"].map(|key| splits["causes"][index][key].as_u64().unwrap())
    };
    assert_eq!([counts(0), counts(1)], [[2, 1], [1, 0]]);
}

#[test]
fn the_relaxed_mode_would_remove_a_split_by_winding() {
    let list = explain(&format!("glFrontFace(GL_CW); {RECT} glFrontFace(GL_CCW); {RECT}"));
    let splits = &list["splits"];
    assert_eq!((&splits["count"], &splits["removed_by_relaxed"]), (&json!(1), &json!(1)));
}

#[test]
fn what_is_folded_is_counted() {
    let list = explain(&format!(
        "glEnable(GL_FOG); glColor3f(0, 0, 0); glColor3f(1, 0, 0); {RECT}
         glPushMatrix(); glPopMatrix(); glEnable(GL_FOG); glColor3f(0, 1, 0); {RECT}"
    ));
    assert_eq!(list["before"], json!({"commands": 9, "draws": 2}));
    assert_eq!(list["after"]["draws"], 1);
    let folded = ["redundant", "unused", "push_pop_pairs", "baked_primitives", "merged_draws"];
    assert_eq!(folded.map(|key| list["folded"][key].as_u64().unwrap()), [1, 1, 1, 2, 1]);
}

#[test]
fn the_worst_definition_of_the_worst_list_comes_first() {
    let list = |name, draws| {
        let body = format!("glScalef(2, 2, 2); {RECT}").repeat(draws);
        format!("glNewList({name}, GL_COMPILE); {body} glEndList();\n")
    };
    let script =
        [list(1, 2), list(2, 1), list(2, 5), list(2, 1), "glDeleteLists(2, 1);".into()].concat();
    let report = dlvm(&["explain", "-", "--json"], &script).json();
    let summary = |index: usize| {
        ["name", "line", "definitions"].map(|key| report["lists"][index][key].as_u64().unwrap())
    };
    assert_eq!([summary(0), summary(1)], [[2, 3, 3], [1, 1, 1]]);
    let only_first = dlvm(&["explain", "-", "--list", "1"], &script).out;
    assert!(only_first.contains("list 1 (line 1)") && !only_first.contains("list 2"));
}

#[test]
fn it_says_which_splits_relaxed_removes() {
    let moved = format!("glPushMatrix(); glTranslatef(1, 0, 0); {RECT} glPopMatrix();");
    let flattened = format!("glPushMatrix(); glScalef(1, 0, 1); {RECT} glPopMatrix();");
    let body = format!("{moved} {moved} {moved} {flattened}");
    let splits = &explain(&body)["splits"];
    assert_eq!((&splits["count"], &splits["removed_by_relaxed"]), (&json!(3), &json!(2)));
    let script = format!("glNewList(1, GL_COMPILE); {body} glEndList();");
    let relaxed = dlvm(&["explain", "-", "--relaxed", "--json"], &script).json();
    assert_eq!(relaxed["lists"][0]["splits"]["count"], 1);
}
