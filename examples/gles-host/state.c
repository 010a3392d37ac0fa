#include "state.h"

#include <GL/gl.h>
#include <string.h>

#include "renderer.h"

static void copy4(float to[4], const float from[4]) { memcpy(to, from, 4 * sizeof *to); }

void state_init(struct state *state) {
    *state = (struct state){
        .modelview.entries[0] = matrix_scaling(1, 1, 1),
        .projection.entries[0] = matrix_scaling(1, 1, 1),
        .stack = &state->modelview,
        .current[DLVM_ATTRIB_NORMAL] = {0, 0, 1, 1},
        .current[DLVM_ATTRIB_COLOR] = {1, 1, 1, 1},
        .current[DLVM_ATTRIB_TEX_COORD] = {0, 0, 0, 1},
        .light_position = {0, 0, 1, 0},
        .light = {{0, 0, 0, 1}, {1, 1, 1, 1}, {1, 1, 1, 1}},
        .material = {{0.2f, 0.2f, 0.2f, 1}, {0.8f, 0.8f, 0.8f, 1}, {0, 0, 0, 1}},
    };
}

void state_error(void *user, dlvm_enum error) {
    struct state *state = user;
    if (state->error == GL_NO_ERROR) state->error = error;
}

static GLenum push(struct stack *stack) {
    if (stack->top == STACK_DEPTH - 1) return GL_STACK_OVERFLOW;
    stack->entries[stack->top + 1] = stack->entries[stack->top];
    stack->top++;
    return GL_NO_ERROR;
}

static GLenum pop(struct stack *stack) {
    if (stack->top == 0) return GL_STACK_UNDERFLOW;
    stack->top--;
    return GL_NO_ERROR;
}

static GLenum load(struct stack *stack, matrix m) {
    stack->entries[stack->top] = m;
    return GL_NO_ERROR;
}

static GLenum multiply(struct stack *stack, matrix m) {
    return load(stack, matrix_product(stack->entries[stack->top], m));
}

static GLenum select_stack(struct state *state, GLenum mode) {
    if (mode != GL_MODELVIEW && mode != GL_PROJECTION) return GL_INVALID_ENUM;
    state->stack = mode == GL_MODELVIEW ? &state->modelview : &state->projection;
    return GL_NO_ERROR;
}

static GLenum track_color(struct state *state) {
    if (state->is_on[COLOR_MATERIAL]) {
        copy4(state->material[AMBIENT], state->current[DLVM_ATTRIB_COLOR]);
        copy4(state->material[DIFFUSE], state->current[DLVM_ATTRIB_COLOR]);
    }
    return GL_NO_ERROR;
}

static GLenum set_switch(struct state *state, GLenum cap, bool on) {
    switch (cap) {
    case GL_LIGHTING: state->is_on[LIGHTING] = on; break;
    case GL_LIGHT0: state->is_on[LIGHT0] = on; break;
    case GL_NORMALIZE: state->is_on[NORMALIZE] = on; break;
    case GL_COLOR_MATERIAL: state->is_on[COLOR_MATERIAL] = on; break;
    case GL_TEXTURE_2D: state->is_on[TEXTURE_2D] = on; break;
    default: (on ? es.Enable : es.Disable)(cap);
    }
    return track_color(state);
}

static GLenum set_color(float colors[COLOR_KINDS][4], GLenum pname, const float *color) {
    if (pname < GL_AMBIENT || pname > GL_SPECULAR) return GL_INVALID_ENUM;
    copy4(colors[pname - GL_AMBIENT], color);
    return GL_NO_ERROR;
}

static GLenum set_light(struct state *state, GLenum light, GLenum pname, const float *params) {
    if (light != GL_LIGHT0) return GL_INVALID_ENUM;
    if (pname != GL_POSITION) return set_color(state->light, pname, params);
    matrix_apply(&state->modelview.entries[state->modelview.top], params, state->light_position);
    return GL_NO_ERROR;
}

// Lighting is one-sided, so the back material is never seen.
static GLenum set_material(struct state *state, GLenum face, GLenum pname, const float *params) {
    if (face == GL_BACK) return GL_NO_ERROR;
    switch (pname) {
    case GL_SHININESS: state->shininess = params[0]; return GL_NO_ERROR;
    case GL_AMBIENT_AND_DIFFUSE:
        set_color(state->material, GL_AMBIENT, params);
        return set_color(state->material, GL_DIFFUSE, params);
    default: return set_color(state->material, pname, params);
    }
}

// Every spelling of a call arrives as one command: glColor3ub and glColor3f are both an Attribute.
static GLenum run(struct state *state, const dlvm_command *command) {
#define ARG(name, field) command->args.name.field
#define XYZ(name) ARG(name, x), ARG(name, y), ARG(name, z)
    struct stack *stack = state->stack;
    switch (command->opcode) {
    case DLVM_OP_Attribute:
        copy4(state->current[ARG(Attribute, attribute)], ARG(Attribute, value));
        return track_color(state);
    case DLVM_OP_Enable: return set_switch(state, ARG(Enable, cap), true);
    case DLVM_OP_Disable: return set_switch(state, ARG(Disable, cap), false);
    case DLVM_OP_Lightfv:
        return set_light(state, ARG(Lightfv, light), ARG(Lightfv, pname), ARG(Lightfv, params));
    case DLVM_OP_Materialfv:
        return set_material(state, ARG(Materialfv, face), ARG(Materialfv, pname),
                            ARG(Materialfv, params));

    case DLVM_OP_MatrixMode: return select_stack(state, ARG(MatrixMode, mode));
    case DLVM_OP_PushMatrix: return push(stack);
    case DLVM_OP_PopMatrix: return pop(stack);
    case DLVM_OP_LoadIdentity: return load(stack, matrix_scaling(1, 1, 1));
    case DLVM_OP_LoadMatrixf: return load(stack, matrix_from(ARG(LoadMatrixf, m)));
    case DLVM_OP_MultMatrixf: return multiply(stack, matrix_from(ARG(MultMatrixf, m)));
    case DLVM_OP_Translatef: return multiply(stack, matrix_translation(XYZ(Translatef)));
    case DLVM_OP_Scalef: return multiply(stack, matrix_scaling(XYZ(Scalef)));
    case DLVM_OP_Rotatef: return multiply(stack, matrix_rotation(ARG(Rotatef, angle), XYZ(Rotatef)));
    case DLVM_OP_Frustum:
        return multiply(stack, matrix_frustum(ARG(Frustum, left), ARG(Frustum, right),
                                              ARG(Frustum, bottom), ARG(Frustum, top),
                                              ARG(Frustum, z_near), ARG(Frustum, z_far)));

    // dlvm keeps the list base itself.
    case DLVM_OP_ListBase: break;

    // OpenGL ES has the rest, and raises their errors.
    case DLVM_OP_Viewport:
        es.Viewport(ARG(Viewport, x), ARG(Viewport, y), ARG(Viewport, width), ARG(Viewport, height));
        break;
    case DLVM_OP_ClearColor:
        es.ClearColor(ARG(ClearColor, red), ARG(ClearColor, green), ARG(ClearColor, blue),
                      ARG(ClearColor, alpha));
        break;
    case DLVM_OP_Clear: es.Clear(ARG(Clear, mask)); break;
    case DLVM_OP_BindTexture:
        es.BindTexture(ARG(BindTexture, target), ARG(BindTexture, texture));
        break;
    case DLVM_OP_TexParameteri:
        es.TexParameteri(ARG(TexParameteri, target), ARG(TexParameteri, pname),
                         ARG(TexParameteri, param));
        break;
    case DLVM_OP_TexImage2D:
        es.TexImage2D(ARG(TexImage2D, target), ARG(TexImage2D, level), ARG(TexImage2D, format),
                      ARG(TexImage2D, width), ARG(TexImage2D, height), ARG(TexImage2D, border),
                      ARG(TexImage2D, format), ARG(TexImage2D, type), ARG(TexImage2D, pixels));
        break;
    default: return GL_INVALID_OPERATION;
    }
    return GL_NO_ERROR;
}

void state_command(void *user, const dlvm_command *command) {
    state_error(user, run(user, command));
}
