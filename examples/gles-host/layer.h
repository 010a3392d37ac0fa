// A small part of OpenGL 1.1 on OpenGL ES 2: matrices, colour, one light and one texture.
//
//   program -> entry_points.c -> dlvm -> commands: state.c    -> OpenGL ES
//                                     -> draws:    renderer.c ->

#ifndef LAYER_H
#define LAYER_H

#include <stdbool.h>

// Needs a current OpenGL ES 2 context. Afterwards the functions of <GL/gl.h> can be used.
bool layer_open(void);
void layer_print_stats(void);
void layer_close(void);

#endif
