/* What every client does once its toolkit has made a context: record a list, call it, check it. */
#include <stdio.h>

static int draw_scene(void)
{
    GLubyte pixel[4] = {0};
    GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glColor3f(0, 1, 0);
    glRectf(-1, -1, 1, 1);
    glEndList();
    for (int i = 0; i < 100; i++) glCallList(list);
    glReadPixels(8, 8, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    if (pixel[0] == 0 && pixel[1] == 255 && glGetError() == GL_NO_ERROR) return 0;
    fprintf(stderr, "the list drew %d, %d, %d\n", pixel[0], pixel[1], pixel[2]);
    return 1;
}
