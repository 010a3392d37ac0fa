// Draws the scene with no window, and writes the last frame as a PPM file.

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>
#include <stdlib.h>

#include "scene.h"

#ifdef ON_GLES
#include "layer.h"
enum { API = EGL_OPENGL_ES_API, API_BIT = EGL_OPENGL_ES2_BIT, VERSION = 2 };
#else
enum { API = EGL_OPENGL_API, API_BIT = EGL_OPENGL_BIT, VERSION = 1 };
#endif

enum { WIDTH = 480, HEIGHT = 360, FRAMES = 30 };

static void require(int holds, const char *complaint) {
    if (!holds) {
        fprintf(stderr, "%s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static void open_context(void) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, API_BIT,
                             EGL_ALPHA_SIZE,   8,               EGL_DEPTH_SIZE,      24,
                             EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, VERSION, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    require(eglInitialize(display, NULL, NULL), "EGL has no surfaceless display");
    EGLConfig config;
    EGLint found = 0;
    eglChooseConfig(display, wanted, &config, 1, &found);
    require(found && eglBindAPI(API), "EGL has no suitable configuration");
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    require(eglMakeCurrent(display, surface, surface, context), "EGL cannot make a context");
}

static void save_frame(const char *path) {
    static GLubyte pixels[HEIGHT][WIDTH][4];
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    require(glGetError() == GL_NO_ERROR, "the scene raised a GL error");
    FILE *file = fopen(path, "wb");
    require(file != NULL, "cannot create the picture");
    fprintf(file, "P6\n%d %d\n255\n", WIDTH, HEIGHT);
    for (int y = HEIGHT - 1; y >= 0; y--) {
        for (int x = 0; x < WIDTH; x++) fwrite(pixels[y][x], 1, 3, file);
    }
    require(!ferror(file) && fclose(file) == 0, "cannot write the picture");
}

int main(int argc, char **argv) {
    require(argc == 2, "give the name of the PPM file to write");
    open_context();
#ifdef ON_GLES
    require(layer_open(), "cannot start the layer");
#endif
    scene_init(WIDTH, HEIGHT);
    for (int frame = 0; frame < FRAMES; frame++) scene_draw(frame);
    save_frame(argv[1]);
#ifdef ON_GLES
    layer_print_stats();
    layer_close();
#endif
    return EXIT_SUCCESS;
}
