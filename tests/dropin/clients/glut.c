/* GLUT links to libGL. */
#include <GL/glut.h>
#include <stdlib.h>

#include "scene.h"

static void display(void) { exit(draw_scene()); }

int main(int argc, char **argv)
{
    glutInit(&argc, argv);
    glutCreateWindow("");
    glutDisplayFunc(display);
    glutMainLoop();
}
