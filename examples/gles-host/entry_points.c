// The GL functions that the layer exports. Lists need no code here beyond forwarding.

#include <GL/gl.h>
#include <dlvm.h>
#include <inttypes.h>
#include <stdio.h>

#include "layer.h"
#include "renderer.h"
#include "state.h"

static struct state state;
static dlvm_context *lists;

bool layer_open(void) {
    dlvm_backend backend = {
        .size = sizeof backend,
        .user = &state,
        .flags = DLVM_BACKEND_NO_QUADS | DLVM_BACKEND_NO_IMMEDIATE_MODE,
        .modelview_depth = STACK_DEPTH,
        .projection_depth = STACK_DEPTH,
        .command = state_command,
        .error = state_error,
        .draw = renderer_draw,
        .create_buffer = renderer_create_buffer,
        .write_buffer = renderer_write_buffer,
        .draw_buffer = renderer_draw_buffer,
        .delete_buffer = renderer_delete_buffer,
    };
    state_init(&state);
    return renderer_open() && dlvm_context_create(&backend, NULL, NULL, &lists) == DLVM_OK;
}

void layer_print_stats(void) {
    dlvm_stats stats;
    dlvm_get_stats(lists, &stats, sizeof stats);
    printf("recorded draws: %" PRIu64 "\n", stats.recorded_draws);
    printf("sent draws: %" PRIu64 "\n", stats.sent_draws);
    printf("bytes in buffers: %" PRIu64 "\n", stats.geometry_bytes);
}

void layer_close(void) { dlvm_context_destroy(lists); }

// Calls that can go into a list, and the list API.

#define UNWRAP(...) __VA_ARGS__
#define FORWARD(name, params, args) \
    void name params { dlvm_##name(lists, UNWRAP args); }
#define FORWARD_VOID(name) \
    void name(void) { dlvm_##name(lists); }

FORWARD(glNewList, (GLuint list, GLenum mode), (list, mode))
FORWARD_VOID(glEndList)
FORWARD(glCallList, (GLuint list), (list))
FORWARD(glCallLists, (GLsizei n, GLenum type, const GLvoid *names), (n, type, names))
FORWARD(glListBase, (GLuint base), (base))
FORWARD(glDeleteLists, (GLuint first, GLsizei range), (first, range))
FORWARD(glBegin, (GLenum mode), (mode))
FORWARD_VOID(glEnd)
FORWARD(glVertex3f, (GLfloat x, GLfloat y, GLfloat z), (x, y, z))
FORWARD(glNormal3f, (GLfloat x, GLfloat y, GLfloat z), (x, y, z))
FORWARD(glColor3f, (GLfloat r, GLfloat g, GLfloat b), (r, g, b))
FORWARD(glColor3ub, (GLubyte r, GLubyte g, GLubyte b), (r, g, b))
FORWARD(glTexCoord2f, (GLfloat s, GLfloat t), (s, t))
FORWARD(glMatrixMode, (GLenum mode), (mode))
FORWARD_VOID(glPushMatrix)
FORWARD_VOID(glPopMatrix)
FORWARD_VOID(glLoadIdentity)
FORWARD(glLoadMatrixf, (const GLfloat *m), (m))
FORWARD(glMultMatrixf, (const GLfloat *m), (m))
FORWARD(glTranslatef, (GLfloat x, GLfloat y, GLfloat z), (x, y, z))
FORWARD(glRotatef, (GLfloat angle, GLfloat x, GLfloat y, GLfloat z), (angle, x, y, z))
FORWARD(glScalef, (GLfloat x, GLfloat y, GLfloat z), (x, y, z))
FORWARD(glFrustum, (GLdouble l, GLdouble r, GLdouble b, GLdouble t, GLdouble n, GLdouble f),
        (l, r, b, t, n, f))
FORWARD(glViewport, (GLint x, GLint y, GLsizei width, GLsizei height), (x, y, width, height))
FORWARD(glClearColor, (GLfloat r, GLfloat g, GLfloat b, GLfloat a), (r, g, b, a))
FORWARD(glClear, (GLbitfield mask), (mask))
FORWARD(glEnable, (GLenum cap), (cap))
FORWARD(glDisable, (GLenum cap), (cap))
FORWARD(glLightfv, (GLenum light, GLenum pname, const GLfloat *params), (light, pname, params))
FORWARD(glMaterialf, (GLenum face, GLenum pname, GLfloat param), (face, pname, param))
FORWARD(glMaterialfv, (GLenum face, GLenum pname, const GLfloat *params), (face, pname, params))
FORWARD(glPixelStorei, (GLenum pname, GLint param), (pname, param))
FORWARD(glBindTexture, (GLenum target, GLuint texture), (target, texture))
FORWARD(glTexParameteri, (GLenum target, GLenum pname, GLint param), (target, pname, param))
FORWARD(glTexImage2D,
        (GLenum target, GLint level, GLint internal, GLsizei width, GLsizei height, GLint border,
         GLenum format, GLenum type, const GLvoid *pixels),
        (target, level, internal, width, height, border, format, type, pixels))

GLuint glGenLists(GLsizei range) {
    GLuint first = 0;
    dlvm_glGenLists(lists, range, &first);
    return first;
}

// Client arrays are the layer's state. A draw hands dlvm those that are enabled.

enum { VERTICES, NORMALS, ARRAY_COUNT };

static dlvm_array arrays[ARRAY_COUNT];
static bool is_enabled[ARRAY_COUNT];

static void switch_array(GLenum array, bool on) {
    if (array == GL_VERTEX_ARRAY || array == GL_NORMAL_ARRAY) {
        is_enabled[array == GL_VERTEX_ARRAY ? VERTICES : NORMALS] = on;
    } else {
        dlvm_raise(lists, GL_INVALID_ENUM);
    }
}

void glEnableClientState(GLenum array) { switch_array(array, true); }

void glDisableClientState(GLenum array) { switch_array(array, false); }

void glVertexPointer(GLint size, GLenum type, GLsizei stride, const GLvoid *data) {
    arrays[VERTICES] = (dlvm_array){DLVM_ATTRIB_POSITION, size, type, false, stride, data, SIZE_MAX};
}

void glNormalPointer(GLenum type, GLsizei stride, const GLvoid *data) {
    arrays[NORMALS] = (dlvm_array){DLVM_ATTRIB_NORMAL, 3, type, true, stride, data, SIZE_MAX};
}

void glDrawElements(GLenum mode, GLsizei count, GLenum type, const GLvoid *indices) {
    dlvm_array enabled[ARRAY_COUNT];
    size_t enabled_count = 0;
    for (int i = 0; i < ARRAY_COUNT; i++) {
        if (is_enabled[i]) enabled[enabled_count++] = arrays[i];
    }
    if (dlvm_glDrawElements(lists, mode, count, type, indices, enabled, enabled_count) != DLVM_OK) {
        dlvm_raise(lists, GL_INVALID_OPERATION);
    }
}

// Calls that run at once. One that could see deferred work flushes first.

void glGenTextures(GLsizei n, GLuint *textures) { es.GenTextures(n, textures); }

void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                  GLvoid *pixels) {
    dlvm_flush_for(lists, DLVM_STATE_NONE);
    es.ReadPixels(x, y, width, height, format, type, pixels);
}

GLenum glGetError(void) {
    dlvm_flush_for(lists, DLVM_STATE_NONE);
    GLenum error = state.error;
    state.error = GL_NO_ERROR;
    return error != GL_NO_ERROR ? error : es.GetError();
}
