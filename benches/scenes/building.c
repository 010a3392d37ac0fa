/* What it costs to record lists and draw them: `building triangles|mesh COUNT`.
 * Prints the CPU ns up to the end of the first draw, and the resident bytes then and once hot. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { FRAMES_UNTIL_HOT = 10, MESH_ROW = 2000 };

static void open_context(void) {
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    static const EGLint size[] = {EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    EGLConfig config;
    EGLint found = 0;
    if (eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API) &&
        eglChooseConfig(display, wanted, &config, 1, &found) && found) {
        EGLSurface surface = eglCreatePbufferSurface(display, config, size);
        if (eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, NULL))) return;
    }
    fputs("building: no OpenGL context\n", stderr);
    exit(2);
}

static double cpu_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

static double resident_bytes(void) {
    long pages = 0;
    malloc_trim(0);
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || fscanf(file, "%*d %ld", &pages) != 1) exit(2);
    fclose(file);
    return (double)pages * sysconf(_SC_PAGESIZE);
}

static int record_triangles(int count) {
    for (int name = 1; name <= count; name++) {
        float x = (float)name / count - .5f;
        glNewList(name, GL_COMPILE);
        glBegin(GL_TRIANGLES);
        glVertex3f(x, 0, 0);
        glVertex3f(x + .01f, 0, 0);
        glVertex3f(x, .01f, 0);
        glEnd();
        glEndList();
    }
    return count;
}

static int record_mesh(int vertices) {
    glNewList(1, GL_COMPILE);
    for (int row = 0; row < vertices / MESH_ROW; row++) {
        glBegin(GL_TRIANGLE_STRIP);
        for (int i = 0; i < MESH_ROW; i++) {
            float x = (float)(i / 2) / MESH_ROW, y = (float)(row + i % 2) * MESH_ROW / vertices;
            glNormal3f(x, y, 1);
            glVertex3f(x, y, x * y);
        }
        glEnd();
    }
    glEndList();
    return 1;
}

static void draw(int lists, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        for (int name = 1; name <= lists; name++) glCallList(name);
        glFinish();
    }
}

int main(int argc, char **argv) {
    if (argc != 3) return fputs("usage: building triangles|mesh COUNT\n", stderr), 2;
    open_context();
    /* The driver sets itself up at its first draws, which is not the lists' cost. */
    draw(record_mesh(MESH_ROW), FRAMES_UNTIL_HOT);
    draw(record_triangles(1), FRAMES_UNTIL_HOT);
    glDeleteLists(1, 1);

    double bytes = resident_bytes(), start = cpu_ns();
    int lists = (strcmp(argv[1], "mesh") ? record_triangles : record_mesh)(atoi(argv[2]));
    draw(lists, 1);
    double ns = cpu_ns() - start, cold = resident_bytes();
    draw(lists, FRAMES_UNTIL_HOT);
    printf("%.0f %.0f %.0f\n", ns, cold - bytes, resident_bytes() - bytes);
    return glGetError() != GL_NO_ERROR;
}
