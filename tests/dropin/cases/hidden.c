/* The program must not notice the engine's own buffers, vertex arrays, lists or errors. */
#include "harness.h"

static void define_and_heat(void)
{
    glNewList(1, GL_COMPILE);
    rgb(GREEN);
    cell(0);
    glWindowPos2i(0, 0);
    glDepthRangeIndexed(0, 0, 1);
    cell(1);
    glEndList();
    for (int i = 0; i < 100; i++) glCallList(1);
}

SPEC(no_objects_appear)
{
    define_and_heat();
    for (GLuint name = 1; name < 64; name++) {
        glCallList(1);
        CHECK(!glIsBuffer(name) && !glIsVertexArray(name) && !glIsTexture(name));
        EQUAL(glIsList(name), name == 1);
    }
}

SPEC(generated_names_are_those_of_the_plain_driver)
{
    define_and_heat();
    EQUAL(glGenLists(1), 2);
}

SPEC(deleting_every_name_spares_the_lists)
{
    GLuint names[64];
    for (int i = 0; i < COUNT(names); i++) names[i] = i + 1;
    define_and_heat();
    ROUNDS(s, 1) {
        glCallList(1);
        if (warming()) continue;
        glDeleteBuffers(COUNT(names), names);
        glDeleteVertexArrays(COUNT(names), names);
        glDeleteLists(2, 64);
        glClear(GL_COLOR_BUFFER_BIT);
        glCallList(1);
        CELL_IS(0, GREEN);
        CELL_IS(1, GREEN);
    }
}

SPEC(ungenerated_vertex_array_cannot_be_bound)
{
    define_and_heat();
    for (GLuint name = 1; name < 8; name++) {
        glBindVertexArray(name);
        ERROR_IS(GL_INVALID_OPERATION);
        EQUAL(geti(GL_VERTEX_ARRAY_BINDING), 0);
    }
}

/* Each of these takes a buffer name that was never generated, and makes the buffer. */
static void check_chosen_names(void (*fill)(GLuint name, const void *data, int size))
{
    static const char zeros[4096];
    define_and_heat();
    for (GLuint name = 1; name < 8; name++) {
        GLint size = 0;
        fill(name, zeros, sizeof zeros);
        glClear(GL_COLOR_BUFFER_BIT);
        for (int i = 0; i < 4; i++) glCallList(1);
        CELL_IS(0, GREEN);
        CHECK(glIsBuffer(name));
        glGetNamedBufferParameteriv(name, GL_BUFFER_SIZE, &size);
        EQUAL(size, sizeof zeros);
    }
}

static void fill_by_name(GLuint name, const void *data, int size) { glNamedBufferDataEXT(name, size, data, GL_STATIC_DRAW); }

static void fill_by_index(GLuint name, const void *data, int size)
{
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, name);
    glBufferData(GL_UNIFORM_BUFFER, size, data, GL_STATIC_DRAW);
}

static void fill_by_arb_name(GLuint name, const void *data, int size)
{
    glBindBufferARB(GL_ARRAY_BUFFER, name);
    glBufferDataARB(GL_ARRAY_BUFFER, size, data, GL_STATIC_DRAW);
}

SPEC(chosen_buffer_names_with_direct_state_access) { check_chosen_names(fill_by_name); }
SPEC(chosen_buffer_names_with_indexed_binding) { check_chosen_names(fill_by_index); }
SPEC(chosen_buffer_names_with_arb_functions) { check_chosen_names(fill_by_arb_name); }

SPEC(array_queries_show_the_programs_state)
{
    static const float vertices[8];
    GLuint indices = buffer(GL_ELEMENT_ARRAY_BUFFER, vertices, sizeof vertices);
    glVertexPointer(2, GL_FLOAT, 0, vertices);
    define_and_heat();
    ROUNDS(s, 1) {
        void *pointer = NULL;
        GLint value = -1;
        glCallList(1);
        glGetPointerv(GL_VERTEX_ARRAY_POINTER, &pointer);
        CHECK(pointer == vertices);
        glCallList(1);
        CHECK(!glIsEnabled(GL_VERTEX_ARRAY));
        glCallList(1);
        glGetBufferParameteriv(GL_ELEMENT_ARRAY_BUFFER, GL_BUFFER_SIZE, &value);
        EQUAL(value, sizeof vertices);
        glCallList(1);
        glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
        glCallList(1);
        glPopClientAttrib();
        glCallList(1);
        EQUAL(geti(GL_ELEMENT_ARRAY_BUFFER_BINDING), indices);
    }
}

SPEC(mapped_buffer_stays_mapped)
{
    buffer(GL_ARRAY_BUFFER, NULL, 64);
    CHECK(glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY));
    define_and_heat();
    CHECK(glUnmapBuffer(GL_ARRAY_BUFFER));
    CELL_IS(0, GREEN);
}

static int errors_heard;

static void hear(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const char *text, const void *user)
{
    (void)source, (void)id, (void)severity, (void)length, (void)text, (void)user;
    errors_heard += type == GL_DEBUG_TYPE_ERROR;
}

static void listen_for_errors(void)
{
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(hear, NULL);
}

SPEC(debug_callback_hears_no_error_of_the_engines)
{
    static const float vertices[] = {16, 0, 24, 0, 24, 8, 16, 8};
    listen_for_errors();
    define_and_heat();
    buffer(GL_ARRAY_BUFFER, vertices, sizeof vertices);
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
    glNewList(2, GL_COMPILE_AND_EXECUTE);
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    glDrawArrays(GL_QUADS, 0, 4);
    glDrawPixels(1, 1, GL_RGBA, GL_FLOAT, vertices);
    glCallList(1);
    glPopAttrib();
    glEndList();
    glNewList(3, GL_COMPILE);
    corners(32, 32, 8, 8);
    glEndList();
    ROUNDS(s, 3) {
        glPolygonMode(GL_FRONT_AND_BACK, s == 1 ? GL_LINE : GL_FILL);
        glActiveTexture(GL_TEXTURE0 + (s == 2 ? 20 : 0)); /* a unit with no coordinates or matrix */
        glCallList(2);
        glBegin(GL_QUADS);
        glCallList(3);
        glEnd();
    }
    EQUAL(errors_heard, 0);
}

SPEC(debug_callback_hears_a_lists_error_once_for_each_call)
{
    listen_for_errors();
    glNewList(1, GL_COMPILE);
    cell(0);
    glShadeModel(BAD_ENUM);
    glEndList();
    EQUAL(errors_heard, 0);
    for (int i = 1; i <= 10; i++) {
        glCallList(1);
        EQUAL(errors_heard, i);
        ERROR_IS(GL_INVALID_ENUM);
    }
}

SPEC(error_waits_through_recording_and_compilation)
{
    glEnable(BAD_ENUM);
    define_and_heat();
    glFinish();
    ERROR_IS(GL_INVALID_ENUM);
}
