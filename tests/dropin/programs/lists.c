/* A program for testing `dlvm exec`. Each argument names one of the steps below, which run in order. */
#define _GNU_SOURCE
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CALLS = 100, FRAMES = 50 };

static void require(int condition, const char *what)
{
    if (condition) return;
    fprintf(stderr, "lists: %s\n", what);
    exit(99);
}

static void new_context(EGLContext share, const EGLint *attributes)
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    EGLConfig config;
    EGLint count = 0;
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(display, (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RED_SIZE, 8, EGL_NONE}, &config, 1, &count);
    require(count, "no surfaceless EGL configuration");
    EGLSurface surface = eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_NONE});
    require(eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, share, attributes)), "no context");
}

static void context(void) { new_context(EGL_NO_CONTEXT, NULL); }
static void shared_context(void) { new_context(eglGetCurrentContext(), NULL); }
static void core_context(void) { new_context(EGL_NO_CONTEXT, (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 4, EGL_NONE}); }

/* Three draws that can be merged into one. */
static void define_tinted(GLuint name, float red)
{
    glNewList(name, GL_COMPILE);
    for (int i = 0; i < 3; i++) {
        glColor3f(red, i / 2.f, 0);
        glBegin(GL_TRIANGLES);
        glVertex2f(-1, -1);
        glVertex2f(1, -1);
        glVertex2f(0, i / 2.f);
        glEnd();
    }
    glEndList();
}

static void define_caller(GLuint name, GLuint callee)
{
    glNewList(name, GL_COMPILE);
    glCallList(callee);
    glEndList();
}

static void define(void) { define_tinted(1, 0.25f); }
static void define_other(void) { define_tinted(1, 0.75f); }
static void define_nested(void) { define_caller(2, 1); }
static void delete(void) { glDeleteLists(1, 1); }
static void begin_list(void) { glNewList(9, GL_COMPILE); glPushMatrix(); }

static void call(void)
{
    for (int i = 0; i < CALLS; i++) glCallList(1);
}

/* Each list goes into a buffer that the ones before it have just been drawn from. */
static void draw_while_compiling(void)
{
    for (GLuint name = 1; name <= 8; name++) {
        glNewList(name, GL_COMPILE);
        glBegin(GL_POINTS);
        for (int i = 0; i < 200; i++) glVertex2f(i / 200.f, 0);
        glEnd();
        glEndList();
    }
    for (int call = 0; call < CALLS; call++) {
        glTranslatef(0, 0.001f, 0);
        glCallList(1 + call % 8);
    }
}

static void redefine_each_frame(void)
{
    for (int i = 0; i < FRAMES; i++) define();
}

/* The same list under a new name in each frame. The last one gets a caller. */
static void recreate_each_frame(void)
{
    GLuint name = 0;
    for (int i = 0; i < FRAMES; i++) {
        glDeleteLists(name, 1);
        define_tinted(name = glGenLists(1), 0.5f);
    }
    define_caller(1000, name);
}

static void exceed_limit(void)
{
    static const float few[4];
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(4, GL_FLOAT, 0, few);
    glNewList(7, GL_COMPILE);
    glDrawArrays(GL_POINTS, 0, 0x7fffffff);
    glEndList();
    require(glGetError() == GL_OUT_OF_MEMORY, "no GL_OUT_OF_MEMORY");
}

/* Needs future_driver.c. */
static void future_function(void)
{
    void (*paint)(int, float) = (void (*)(int, float))eglGetProcAddress("glPaintChannelFUTURE");
    GLubyte pixels[8];
    glColor3f(0, 0, 1);
    glNewList(1, GL_COMPILE);
    glColor3f(1, 0, 0);
    glRectf(-1, -1, 0, 1);
    paint(1, 1);
    glRectf(0, -1, 1, 1);
    glEndList();
    float colour[4];
    glGetFloatv(GL_CURRENT_COLOR, colour);
    require(colour[2] == 1, "it ran while the list was recorded");
    call();
    glReadPixels(3, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    require(!memcmp(pixels, "\xff\0\0", 3) && !memcmp(pixels + 4, "\0\xff\0", 3), "it lost its place in the list");
}

/* Asks the driver directly, since asking through dlvm would send the pending draw. */
static void require_drawn(void)
{
    void *(*find)(void *, const char *) = dlvsym(dlopen("libc.so.6", RTLD_NOW), "dlsym", "GLIBC_2.34");
    __typeof__(glReadPixels) *read_pixels = find(dlopen("libGL.so.1", RTLD_NOW), "glReadPixels");
    GLubyte pixel[4] = {0};
    read_pixels(4, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    if (!pixel[0]) _exit(99);
}

static void clear(void) { glClear(GL_COLOR_BUFFER_BIT); }
static void require_drawn_at_exit(void) { atexit(require_drawn); }

/* The child takes the remaining steps, and the parent waits for it. */
static void fork_and_wait(void)
{
    int status;
    if (!fork()) return;
    wait(&status);
    exit(status != 0);
}

static void fork_idle_child(void)
{
    if (!fork()) _exit(0);
    wait(NULL);
}

static void has_no_child(void) { require(wait(NULL) < 0 && errno == ECHILD, "it has a child"); }
static void close_files(void) { closefrom(3); }
static void clear_environment(void) { clearenv(); }
static void leave_directory(void) { require(!chdir("/"), "cannot change directory"); }
static void quit(void) { _exit(0); }
static void terminate_group(void) { kill(0, SIGTERM); }
static void kill_self(void) { raise(SIGKILL); }

static void crash(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    raise(SIGSEGV);
}

static void quit_from_handler(void)
{
    signal(SIGINT, _exit);
    raise(SIGINT);
}

#define STEP(name) {#name, name}
static const struct { const char *name; void (*run)(void); } steps[] = {
    STEP(context), STEP(shared_context), STEP(core_context), STEP(define), STEP(define_other), STEP(define_nested),
    STEP(delete), STEP(begin_list), STEP(call), STEP(glFinish), STEP(redefine_each_frame), STEP(recreate_each_frame),
    STEP(exceed_limit), STEP(future_function), STEP(fork_and_wait), STEP(fork_idle_child), STEP(has_no_child),
    STEP(close_files), STEP(clear_environment), STEP(leave_directory), STEP(quit), STEP(terminate_group),
    STEP(kill_self), STEP(crash), STEP(quit_from_handler), STEP(clear), STEP(require_drawn_at_exit),
    STEP(draw_while_compiling),
    {NULL, NULL}};

int main(int argc, char **argv)
{
    setrlimit(RLIMIT_DATA, &(struct rlimit){2L << 30, 2L << 30}); /* a fault must not take the machine's memory */
    for (int i = 1; i < argc; i++) {
        int s = 0;
        while (steps[s].name && strcmp(steps[s].name, argv[i])) s++;
        require(steps[s].name != NULL, "no such step");
        steps[s].run();
    }
    return 0;
}
