use std::io::Read;

use crate::{calls, context_after};

#[test]
fn numbers_are_those_of_c() {
    assert_eq!(calls("glColor4f(1.0f, .5, 2.e-1F, +1E0)"), ["glColor3f(1, 0.5, 0.2)"]);
    assert_eq!(calls("glViewport(0x10, 010, 7u, 'a')"), ["glViewport(16, 8, 7, 97)"]);
    assert_eq!(calls("glStencilMask(~0)"), ["glStencilMask(4294967295)"]);
    assert_eq!(calls("glTranslatef(1 / 2, 1.0 / 2, -0)"), ["glTranslatef(0, 0.5, 0)"]);
    assert_eq!(calls("glClearDepth(0.1f)"), ["glClearDepth(0.10000000149011612)"]);
}

#[test]
fn expressions_have_the_precedence_of_c() {
    let script = "glViewport(1 + 2 * 3, (1 + 2) * 3, 1 << 2 + 1 | 1, 7 - 2 - 1)
                  glScalef((GLint) 2.9, sqrt(4) * -cosf(0), 3 * sizeof(GLfloat))";
    assert_eq!(calls(script), ["glViewport(7, 9, 9, 4)", "glScalef(2, -2, 12)"]);
    let mask = "glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)";
    assert_eq!(calls(mask), [mask]);
}

#[test]
fn layout_is_free() {
    let plain = ["glBegin(GL_LINES)", "glVertex3f(1, 2, 0)", "glEnd()"];
    for script in [
        &b"glBegin(GL_LINES) glVertex2i(1, 2) glEnd()"[..],
        b"\xef\xbb\xbfglBegin(GL_LINES);\r\n\tglVertex2i(1,\r\n 2);;\r\nglEnd ( ) ;",
        b"glBegin(GL_LINES); // caf\xc3\xa9 caf\xe9\r{ glVertex2i(/* x\n*/1, 2); } glEnd(); // no newline",
        b"#include <GL/gl.h>\nglBegin(GL_LINES);\xc2\xa0glVertex2iv((GLint[]){1, 2,}); glEnd();",
    ] {
        assert_eq!(calls(script), plain, "{}", script.escape_ascii());
    }
}

#[test]
fn variables_hold_names_numbers_and_arrays() {
    let script = "#define STEP 2 // a comment
        GLuint first = glGenLists(3), second = glGenLists(1), textures[2];
        static const GLfloat corners[][3] = {{1, 2, 3}, {4, 5}};
        int whole = 2.5; third = first + STEP
        glGenTextures(2, textures); glGenTextures(1, &last);
        glCallList(second); glCallList(third); glCallList(whole);
        glBindTexture(GL_TEXTURE_2D, textures[1]); glBindTextureEXT(GL_TEXTURE_2D, last);
        glNormal3fv(corners[1]); glNormal3fv(&corners[0][1]);";
    assert_eq!(
        calls(script)[2..],
        [
            "glCallList(4)",
            "glCallList(3)",
            "glCallList(2)",
            "glBindTexture(GL_TEXTURE_2D, 2)",
            "glBindTexture(GL_TEXTURE_2D, 3)",
            "glNormal3f(4, 5, 0)",
            "glNormal3f(2, 3, 4)",
        ]
    );
}

#[test]
fn elements_can_be_assigned() {
    let script = "GLuint lists[2]; GLfloat rows[2][3];
        lists[1] = glGenLists(1); glCallList(lists[1]);
        glNormal3fv(rows[1]); rows[1][2] = lists[1] / 2.0; glNormal3fv(rows[1]);";
    assert_eq!(
        calls(script)[1..],
        ["glCallList(1)", "glNormal3f(0, 0, 0)", "glNormal3f(0, 0, 0.5)"]
    );
}

#[test]
fn untyped_data_has_the_type_that_the_call_names() {
    let bytes = [1u16, 258].map(u16::to_ne_bytes).concat();
    let as_bytes = format!("{bytes:?}").replace('[', "{").replace(']', "}");
    let expected = [format!("glCallLists(2, GL_UNSIGNED_SHORT, {as_bytes})")];
    assert_eq!(calls("glCallLists(2, GL_UNSIGNED_SHORT, {1, 258})"), expected);
    assert_eq!(calls("GLushort a[] = {1, 258}; glCallLists(2, GL_UNSIGNED_SHORT, a)"), expected);
    assert_eq!(calls(&expected[0]), expected);
    assert_eq!(
        calls(r#"glCallLists(3, GL_UNSIGNED_BYTE, "a\n\x41")"#),
        ["glCallLists(3, GL_UNSIGNED_BYTE, {97, 10, 65})"]
    );
}

#[test]
fn glu_cameras_become_matrices() {
    assert_eq!(calls("gluOrtho2D(0, 4, 0, 3)"), ["glOrtho(0, 4, 0, 3, -1, 1)"]);
    assert_eq!(
        calls("gluPerspective(90, 2, 1, 3)"),
        ["glMultMatrixf({0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, -2, -1, 0, 0, -3, 0})"]
    );
    let looking_along_x =
        calls("gluLookAt(1, 2, 3, 9, 2, 3, 0, 1, 0)").join(" ").replace("-0.0", "0");
    assert_eq!(
        looking_along_x,
        "glMultMatrixf({0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1}) glTranslatef(-1, -2, -3)"
    );
}

const TRACE: &str = r#"// process.name = "/usr/bin/demo"
0 glXChooseVisual(dpy = 0x5603, screen = 0, attribList = {GLX_RGBA, 0}) = &{visual = 0x1, depth = 24}
3 glViewport(x = 0, y = 0, width = 300, height = 200) // fake
4 @0 glGenTextures(n = 1, textures = &7)
5 glShaderSource(shader = 1, count = 1, string = &"void main() { f(\"; ) }
", length = NULL)
6 glGetString(name = GL_VENDOR) = "Mesa (x)"
7 glGenLists(range = 1) = 1
8 glMaterialfv(face = GL_FRONT, pname = GL_SHININESS, params = &20)
9 glNormal3f(nx = -0, ny = -inf, nz = 4.3e-08)
10 glTexImage1D(target = GL_TEXTURE_1D, level = 0, internalformat = GL_RGB, width = 2, border = 0, format = GL_RGB, type = GL_UNSIGNED_BYTE, pixels = blob(6))
11 glCallLists(n = 2, type = GL_UNSIGNED_BYTE, lists = blob(2))
12 glCallLists(n = 2, type = GL_UNSIGNED_BYTE, lists = blob(2))
12 glNormalPointer(type = GL_FLOAT, stride = 24, pointer = 0xc)
13 glXSwapBuffers(dpy = 0x5603, drawable = 2097154) // incomplete
"#;

#[test]
fn apitrace_dumps_are_scripts() {
    assert_eq!(
        calls(TRACE),
        [
            "glViewport(0, 0, 300, 200)",
            "Flush",
            "GenLists { range: 1 }",
            "glMaterialfv(GL_FRONT, GL_SHININESS, {20})",
            "glNormal3f(-0.0, -INFINITY, 4.3e-8)",
            "glTexImage1D(GL_TEXTURE_1D, 0, GL_RGB, 2, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL)",
            "SwapBuffers",
        ]
    );
    let warnings: Vec<_> = context_after(TRACE).1.iter().map(ToString::to_string).collect();
    assert_eq!(
        warnings,
        [
            "5:3: glShaderSource is not supported, and is skipped",
            "11:4: the trace omits the data of glTexImage1D",
            "12:4: the trace omits the data of glCallLists (2 times)",
            "14:4: a call is skipped: `pointer` of glNormalPointer must be an array, not a number",
        ]
    );
}

#[test]
fn a_dump_may_have_colours() {
    let line =
        "7 \x1b[1mglGenLists\x1b[0m(range\x1b[0m = \x1b[0;34m2\x1b[0m)\u{a0}= \x1b[34m1\x1b[0m\n";
    assert_eq!(calls(line), ["GenLists { range: 2 }"]);
}

/// The reader refills its buffer at a fixed size, so padding moves the refill through the script.
#[test]
fn a_refill_can_come_anywhere() {
    let script = "x = 1\n+ 2 /* a\nb */ int a = 1,\nb = 2;\nglCallLists(2, GL_BYTE,\n\"\n\n\")\n\
                  glViewport(x,\na, b\n, 4)\n1 glXFoo(\n)\nglEnd\n()";
    let expected = ["glCallLists(2, GL_BYTE, {10, 10})", "glViewport(3, 1, 2, 4)", "glEnd()"];
    for shift in 0..script.len() {
        assert_eq!(calls("\n".repeat((1 << 16) - shift) + script), expected, "{shift}");
    }
}

#[test]
fn calls_are_made_before_the_input_ends() {
    let endless = b"glEnd();".chain(std::io::repeat(b'\n'));
    let mut count = 0;
    let mut sink = |_: &dlvm_script::Call<'_>, _| {
        count += 1;
        0
    };
    assert!(dlvm_script::Reader::new(endless).step(&mut sink).unwrap());
    assert_eq!(count, 1);
}
