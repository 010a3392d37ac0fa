// The fixed-function state that OpenGL ES 2 lacks.

#ifndef STATE_H
#define STATE_H

#include <dlvm.h>

#include "matrix.h"

enum { STACK_DEPTH = 32 };
enum { AMBIENT, DIFFUSE, SPECULAR, COLOR_KINDS };
enum { LIGHTING, LIGHT0, NORMALIZE, COLOR_MATERIAL, TEXTURE_2D, SWITCH_COUNT };

struct stack {
    matrix entries[STACK_DEPTH];
    int top;
};

struct state {
    struct stack modelview, projection, *stack;
    float current[DLVM_ATTRIB_COUNT][4];
    int is_on[SWITCH_COUNT];
    float light_position[4], light[COLOR_KINDS][4];
    float material[COLOR_KINDS][4], shininess;
    dlvm_enum error;
};

void state_init(struct state *state);

// Callbacks, whose `user` is the state.
void state_command(void *user, const dlvm_command *command);
void state_error(void *user, dlvm_enum error);

#endif
