use crate::{calls, drawn};

#[test]
fn arrays_are_read_by_each_kind_of_draw() {
    let arrays = "glEnableClientState(GL_VERTEX_ARRAY); glEnableClientState(GL_COLOR_ARRAY);
        glVertexPointer(2, GL_SHORT, 0, {1, 2, 3, 4, 5, 6});
        glColorPointer(3, GL_UNSIGNED_BYTE, 4, {255, 0, 0, 9, 0, 255, 0, 9, 0, 0, 255});";
    let last = ["glColor3f(0, 0, 1)", "glVertex3f(5, 6, 0)"];
    for draw in [
        "glDrawArrays(GL_POINTS, 2, 1);",
        "glDrawElements(GL_POINTS, 1, GL_UNSIGNED_SHORT, {2, 0});",
        "glDrawRangeElements(GL_POINTS, 0, 2, 1, GL_UNSIGNED_INT, {2});",
        "glBegin(GL_POINTS); glArrayElement(2); glEnd();",
    ] {
        assert_eq!(drawn(&format!("{arrays} {draw}")), last, "{draw}");
    }
}

#[test]
fn one_array_can_hold_several_attributes() {
    let by_hand = "GLfloat data[] = {0, 0, 1, 1, 2, 3,  0, 1, 0, 4, 5, 6};
        glEnableClientState(GL_VERTEX_ARRAY); glVertexPointer(3, GL_FLOAT, 6 * sizeof(GLfloat), data + 3);
        glEnableClientState(GL_NORMAL_ARRAY); glNormalPointer(GL_FLOAT, 24, data);
        glDrawArrays(GL_POINTS, 1, 1);";
    assert_eq!(drawn(by_hand), ["glNormal3f(0, 1, 0)", "glVertex3f(4, 5, 6)"]);
    let mixed =
        "glInterleavedArrays(GL_T2F_C4UB_V3F, 0, {0,0, 0,0,0,0, 0,0,0,  .5,1, 255,0,255,0, 7,8,9});
        glDrawArrays(GL_POINTS, 1, 1);";
    assert_eq!(
        drawn(mixed),
        ["glColor4f(1, 0, 1, 0)", "glTexCoord2f(0.5, 1)", "glVertex3f(7, 8, 9)"]
    );
}

#[test]
fn the_client_stack_restores_arrays() {
    let script = "glInterleavedArrays(GL_V2F, 0, {1, 2});
        glPushClientAttrib(GL_CLIENT_ALL_ATTRIB_BITS); glInterleavedArrays(GL_V2F, 0, {3, 4});
        glPopClientAttrib(); glDrawArrays(GL_POINTS, 0, 1);";
    assert_eq!(drawn(script), ["glVertex3f(1, 2, 0)"]);
}

#[test]
fn pixels_are_unpacked_as_the_call_is_read() {
    let packed = "glDrawPixels(1, 2, GL_LUMINANCE, GL_UNSIGNED_BYTE, {1, 5})";
    let padded = "glDrawPixels(1, 2, GL_LUMINANCE, GL_UNSIGNED_BYTE, {1, 2, 3, 4, 5})";
    assert_eq!(calls(padded), [packed]);
    assert_eq!(calls(packed), [packed]);
    let skipping =
        "glPixelStorei(GL_UNPACK_ALIGNMENT, 2); glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);";
    assert_eq!(calls(format!("{skipping} {padded}")), [packed.replace("1, 5", "2, 4")]);
}

#[test]
fn mistakes_in_client_state_are_gl_errors() {
    for (script, error) in [
        ("glPopClientAttrib()", "Raise(StackUnderflow)"),
        ("glEnableClientState(GL_FOG)", "Raise(InvalidEnum)"),
        ("glVertexPointer(1, GL_FLOAT, 0, NULL)", "Raise(InvalidValue)"),
        ("glVertexPointer(2, GL_UNSIGNED_BYTE, 0, NULL)", "Raise(InvalidEnum)"),
        ("glPixelStorei(GL_UNPACK_ALIGNMENT, 3)", "Raise(InvalidValue)"),
        ("glDrawArrays(GL_POINTS, 0, -1)", "dlvmError(GL_INVALID_VALUE)"),
        ("glDrawElements(GL_POINTS, 1, GL_FLOAT, {0})", "dlvmError(GL_INVALID_ENUM)"),
    ] {
        assert_eq!(calls(script), [error], "{script}");
    }
}
