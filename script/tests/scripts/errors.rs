use dlvm::{Context, Counter};
use dlvm_script::{MAX_DEPTH, parse_ir, read};

use crate::{calls, error_in};

#[test]
fn errors_say_where_and_what() {
    for (script, expected) in [
        ("\n  glColr3f(1, 0, 0)", "2:3: unknown command `glColr3f` (did you mean `glColor3f`?)"),
        (
            "glEnable(GL_LIGHTNING)",
            "1:10: unknown enum `GL_LIGHTNING` (did you mean `GL_LIGHTING`?)",
        ),
        ("glBegin(quads)", "1:9: unknown name `quads` (did you mean `GL_QUADS`?)"),
        ("glScalef(1, 2)", "1:1: glScalef takes 3 arguments, not 2 (it is glScalef(x, y, z))"),
        ("glScalef(1 2)", "1:12: expected `,` or `)`, found `2`"),
        ("glScalef(1,\r\n2", "2:2: expected `,` or `)`, found the end of the input"),
        ("glScalef(y = 1, x = 2, z = 3)", "1:10: `y` must be argument 2"),
        ("glLineWidth(1.2.3)", "1:13: `1.2.3` is not a number"),
        ("glLineWidth(\u{2212}1)", "1:13: expected a value, found `\u{2212}` (U+2212)"),
        ("glLineWidth({1})", "1:13: `width` of glLineWidth must be a number, not an array"),
        ("glColor3ub(0, 256, 0)", "1:15: `green` of glColor3ub does not fit in 8 bits"),
        ("glColor4fv({1, 0, 0})", "1:12: `v` of glColor4fv needs 4 values and has 3"),
        ("glBitmap(8, 2, 0, 0, 0, 0, {1})", "1:28: `bitmap` of glBitmap needs 5 bytes and has 1"),
        ("glEnd() /* open", "1:9: this comment is never closed"),
        ("glEnd;", "1:6: expected `(`, found `;`"),
        ("a = {1}; glCallList(a[1])", "1:23: this index is outside the array"),
        (
            "a = {1, 2}; glVertexPointer(2, GL_INT, 0, a); a[0] = 3",
            "1:47: `a` cannot change while a pointer refers to it",
        ),
        ("for (;;) {}", "1:1: scripts have no loops or conditions (write out each call)"),
        (
            "GLfloat m[16]; glGetFloatv(GL_MODELVIEW_MATRIX, m); glLoadMatrixf(m);",
            "1:67: `m` of glLoadMatrixf must be an array, not the result of a query, which scripts cannot use",
        ),
        (
            "glInterleavedArrays(GL_V2F, 0, {1, 2}); glDrawArrays(GL_POINTS, 0, 2000000000)",
            "1:41: element 1999999999 is past the end of the position array",
        ),
        (
            "float a[100000][100000];",
            "1:7: arrays leave out more than the limit of 8388608 elements",
        ),
    ] {
        assert_eq!(error_in(script).to_string(), expected);
    }
}

#[test]
fn nesting_stops_at_the_limit() {
    let nested = |depth| format!("glIndexfv({}7{})", "{".repeat(depth), "}".repeat(depth));
    assert_eq!(calls(nested(MAX_DEPTH)), ["glIndexf(7)"]);
    assert_eq!(error_in(nested(MAX_DEPTH + 1)).message, "this is nested more than 64 levels deep");
    for opening in ["{", "(", "-", "&", "sin(", "(int)", "1+(", "a["] {
        let script = format!("a = {{0}}; glIndexf({}", opening.repeat(100_000));
        assert!(error_in(script).message.contains("nested more than"), "{opening}");
    }
}

#[test]
fn columns_are_shown_in_characters() {
    let line = "/* é */ glFoo();";
    let shown = error_in(line).render("a.dl", line.as_bytes());
    assert!(shown.contains("a.dl:1:9"), "{shown}");
}

/// Every place that a reader gives lies inside the text, whatever is cut out of it or put into it.
#[test]
fn damaged_text_gives_an_error_inside_it() {
    let script = r#"#define N 2
GLubyte a[2][N] = {{1, 0x2}, {03, 'x'}}, *p = &a[1][0]; glGenTextures(1, &t); /* c */
1 glCallLists(n = N, type = GL_BYTE, lists = "a\x4\"") = 3
dlvmDraw(GL_POINTS, "position:3", {1e1, -.5f, NAN(0x7fc00001)}); a[1][N - 1] = 1; glGetError();"#;
    let ir = "list 1: v0 = const (1, 0, 0) guard matrix_room 1, attrib_room 0 v1 = read fog
draw mesh0 [color = v0] as GL_LINES { primitive GL_LINE_LOOP (position:3) elements 0 to 1
baked normal (0, 0, 1) { (0, 0, 0) (1, 1, 1) } } replay { glEnd() } return [fog = v1]";
    for text in [script, ir].map(str::as_bytes) {
        for at in 0..text.len() {
            let insertions = b"(){}[]\"'\\/*#-0.\n\xff".chunks(1);
            let inserted = insertions.map(|byte| [&text[..at], byte, &text[at..]].concat());
            for damaged in
                inserted.chain([text[..at].to_vec(), [&text[..at], &text[at + 1..]].concat()])
            {
                let as_script = match read(&damaged[..], &mut Context::new(Counter::default())) {
                    Err(dlvm_script::ReadError::Syntax(error)) => Some(error),
                    _ => None,
                };
                for error in as_script.into_iter().chain(parse_ir(&damaged).err()) {
                    let line = damaged.split(|&b| b == b'\n').nth(error.location.line as usize - 1);
                    assert!(error.location.column as usize <= line.unwrap().len() + 1, "{error}");
                }
            }
        }
    }
}
