/* libepoxy opens the libraries on first use. With an argument, the context comes from EGL. */
#include <epoxy/egl.h>
#include <epoxy/glx.h>

#include "scene.h"

static void open_egl(void)
{
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint count;
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(display, (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RED_SIZE, 8, EGL_NONE}, &config, 1, &count);
    EGLSurface surface = eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE});
    eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, NULL));
}

static void open_glx(void)
{
    Display *display = XOpenDisplay(NULL);
    int count;
    GLXFBConfig config = *glXChooseFBConfig(display, 0, (int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_RED_SIZE, 8, None}, &count);
    GLXPbuffer surface = glXCreatePbuffer(display, config, (int[]){GLX_PBUFFER_WIDTH, 64, GLX_PBUFFER_HEIGHT, 64, None});
    glXMakeCurrent(display, surface, glXCreateNewContext(display, config, GLX_RGBA_TYPE, NULL, True));
}

int main(int argc, char **argv)
{
    (void)argv;
    (argc > 1 ? open_egl : open_glx)();
    return draw_scene();
}
