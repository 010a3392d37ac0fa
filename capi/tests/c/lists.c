// The GL-shaped calls, on every tier.

#include "check.h"

static void names_and_queries(dlvm_context *gl) {
    uint32_t first;
    bool is_list;
    int32_t value;
    OK(dlvm_glGenLists(gl, 2, &first));
    OK(dlvm_glIsList(gl, first + 1, &is_list));
    CHECK(first == 1 && is_list);
    OK(dlvm_glDeleteLists(gl, first, 2));
    OK(dlvm_glIsList(gl, first + 1, &is_list));
    CHECK(!is_list);

    OK(dlvm_glNewList(gl, 0, GL_COMPILE));
    OK(dlvm_glNewList(gl, 7, GL_COMPILE));
    OK(dlvm_glGetIntegerv(gl, GL_LIST_INDEX, &value));
    CHECK(value == 7);
    OK(dlvm_raise(gl, GL_INVALID_ENUM));
    OK(dlvm_glEndList(gl));
    OK(dlvm_glEndList(gl));
    RECEIVED(gl, "error 501;error 500;error 502;");
}

static void nested_calls_stay_dynamic(dlvm_context *gl) {
    define_point(gl, 2, 0.25f);
    OK(dlvm_glNewList(gl, 1, GL_COMPILE));
    OK(dlvm_glCallLists(gl, 1, GL_UNSIGNED_BYTE, (const uint8_t[]){2}));
    OK(dlvm_glEndList(gl));
    OK(dlvm_glCallList(gl, 1));
    RECEIVED(gl, "draw 0 0.25;");
    define_point(gl, 2, 0.5f);
    OK(dlvm_glCallList(gl, 1));
    RECEIVED(gl, "draw 0 0.5;");
}

static void other_spellings_are_converted(dlvm_context *gl) {
    OK(dlvm_glColor3ub(gl, 255, 0, 51));
    RECEIVED(gl, "attribute 2 1 0 0.2 1;");
    OK(dlvm_glMultiTexCoord2sv(gl, GL_TEXTURE1, (const int16_t[]){3, -4}));
    RECEIVED(gl, "attribute 9 3 -4 0 1;");
    OK(dlvm_glTranslated(gl, 0, 0.125, 0));
    RECEIVED(gl, "glTranslatef;");
}

static void images_are_unpacked_when_recorded(dlvm_context *gl) {
    char image[] = ".ab..cd.";
    OK(dlvm_glPixelStorei(gl, GL_UNPACK_SKIP_PIXELS, 1));
    OK(dlvm_glNewList(gl, 1, GL_COMPILE));
    OK(dlvm_glDrawPixels(gl, 2, 2, GL_RED, GL_UNSIGNED_BYTE, image));
    OK(dlvm_glEndList(gl));
    memset(image, '!', sizeof image);
    OK(dlvm_glPixelStorei(gl, GL_UNPACK_SKIP_PIXELS, 0));
    OK(dlvm_glPixelStorei(gl, GL_UNPACK_ALIGNMENT, 3));
    OK(dlvm_glCallList(gl, 1));
    RECEIVED(gl, "error 501;glDrawPixels abcd;");
}

static void arrays_are_read_when_recorded(dlvm_context *gl) {
    float positions[] = {0, 0, 0.25f, 0, 0.5f, 0};
    const uint8_t colors[] = {0, 0, 0, 9, 255, 0, 0, 9, 51, 0, 0};
    const dlvm_array arrays[] = {
        {DLVM_ATTRIB_POSITION, 2, GL_FLOAT, false, 0, positions, sizeof positions},
        {DLVM_ATTRIB_COLOR, 3, GL_UNSIGNED_BYTE, true, 4, colors, SIZE_MAX},
    };
    OK(dlvm_glNewList(gl, 1, GL_COMPILE));
    OK(dlvm_glDrawArrays(gl, GL_LINES, 1, 2, arrays, 2));
    OK(dlvm_glDrawElements(gl, GL_POINTS, 2, GL_UNSIGNED_SHORT, (const uint16_t[]){2, 0}, arrays, 2));
    OK(dlvm_glEndList(gl));
    OK(dlvm_glNewList(gl, 2, GL_COMPILE));
    OK(dlvm_glBegin(gl, GL_POINTS));
    OK(dlvm_glArrayElement(gl, 1, arrays, 1));
    OK(dlvm_glEnd(gl));
    OK(dlvm_glDrawArrays(gl, GL_POINTS, 1, 3, arrays, 1));
    OK(dlvm_glDrawArrays(gl, GL_POINTS, 0, -1, arrays, 1));
    OK(dlvm_glDrawElements(gl, GL_POINTS, 1, GL_FLOAT, positions, arrays, 1));
    OK(dlvm_glEndList(gl));
    memset(positions, 0, sizeof positions);
    RECEIVED(gl, "");

    OK(dlvm_glCallList(gl, 2));
    OK(dlvm_flush(gl));
    CHECK(strstr(log_text, "draw 0 0.25;") && strstr(log_text, "error 502;error 501;error 500;"));
    log_text[0] = 0;
    OK(dlvm_glCallList(gl, 1));
    OK(dlvm_flush(gl));
    CHECK(strstr(log_text, "draw 1 0.25/1 0.5/0.2;") && strstr(log_text, "draw 0 0.5/0.2 0/0;"));
    log_text[0] = 0;
}

static void backends_get_only_what_they_can_draw(dlvm_tier tier) {
    dlvm_backend backend = logging_backend();
    backend.flags = DLVM_BACKEND_NO_QUADS | DLVM_BACKEND_NO_IMMEDIATE_MODE;
    dlvm_context *gl = open_context(backend, NULL, tier);
    bool is_inside;
    OK(dlvm_glBegin(gl, GL_QUADS));
    OK(dlvm_is_in_primitive(gl, &is_inside));
    CHECK(is_inside);
    for (int i = 0; i < 4; i++) OK(dlvm_glVertex2i(gl, i, 0));
    OK(dlvm_glEnd(gl));
    RECEIVED(gl, "draw 4 0 1 3 1 2 3;");
    OK(dlvm_context_destroy(gl));
}

int main(void) {
    for (dlvm_tier tier = DLVM_TIER_AUTO; tier <= DLVM_TIER_JIT; tier++) {
        dlvm_context *gl = open_context(logging_backend(), NULL, tier);
        names_and_queries(gl);
        nested_calls_stay_dynamic(gl);
        arrays_are_read_when_recorded(gl);
        images_are_unpacked_when_recorded(gl);
        OK(dlvm_context_destroy(gl));
        gl = open_context(logging_backend(), NULL, tier);
        other_spellings_are_converted(gl);
        OK(dlvm_context_destroy(gl));
        backends_get_only_what_they_can_draw(tier);
    }
    puts("all checks passed");
    return 0;
}
