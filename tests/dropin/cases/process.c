/* Contexts without lists, fork, threads, memory and limits. */
#define _XOPEN_SOURCE 700
#include "harness.h"
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void passes_through(EGLenum api, const EGLint *attributes)
{
    Context legacy = context_current();
    EGLDisplay display = eglGetCurrentDisplay();
    if (api == EGL_OPENGL_ES_API && !strstr(eglQueryString(display, EGL_CLIENT_APIS), "OpenGL_ES"))
        fail("the driver has no OpenGL ES");
    define_cell(1, 0, GREEN);
    glCallList(1);
    eglBindAPI(api);
    EGLContext modern = eglCreateContext(display, NULL, EGL_NO_CONTEXT, attributes);
    CHECK(modern && eglMakeCurrent(display, legacy.surface, legacy.surface, modern));
    ERROR_IS(GL_NO_ERROR);
    EQUAL(glGenLists(1), 0);
    ERROR_IS(GL_INVALID_OPERATION);
    EQUAL(buffer(GL_ARRAY_BUFFER, NULL, 16), 1);
    glClearColor(1, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    CELL_IS(0, RED);
    context_use(&legacy);
    ROUNDS(s, 1) {
        glCallList(1);
        CELL_IS(0, GREEN);
    }
}

SPEC(core_profile_passes_through)
{
    passes_through(EGL_OPENGL_API, (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE});
}

SPEC(es1_passes_through) { passes_through(EGL_OPENGL_ES_API, (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 1, EGL_NONE}); }
SPEC(es2_passes_through) { passes_through(EGL_OPENGL_ES_API, (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE}); }

SPEC(failed_context_switch_changes_nothing)
{
    Context own = context_current();
    define_cell(1, 0, GREEN);
    ROUNDS(s, 1) {
        CHECK(!eglMakeCurrent(eglGetCurrentDisplay(), own.surface, own.surface, EGL_NO_CONTEXT));
        EQUAL(eglGetError(), EGL_BAD_MATCH);
        glCallList(1);
        CELL_IS(0, GREEN);
    }
}

SPEC(fork_with_a_draw_pending)
{
    define_cell(1, 0, GREEN);
    ROUNDS(s, 1) {
        glCallList(1);
        if (warming()) continue;
        int status = 0;
        pid_t child = fork();
        if (!child) _exit(7);
        CHECK(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 7);
        EQUAL(WEXITSTATUS(system("exit 3")), 3);
        CELL_IS(0, GREEN);
    }
}

static void *take_over(void *context)
{
    context_use(context);
    step(2);
    glEndList();
    context_use(NULL);
    return NULL;
}

SPEC(open_list_follows_its_context_to_another_thread)
{
    Context own = context_current();
    pthread_t thread;
    glNewList(1, GL_COMPILE);
    step(1);
    context_use(NULL);
    CHECK(!pthread_create(&thread, NULL, take_over, &own));
    pthread_join(thread, NULL);
    context_use(&own);
    ROUNDS(s, 1) {
        glCallList(1);
        EQUAL(steps(), 3);
    }
}

static int writer_is_done;

static void *keep_redefining(void *context)
{
    context_use(context);
    for (int i = 0; i < 400; i++) {
        glNewList(2, GL_COMPILE);
        step(i % 2 + 1);
        cell(i % 64);
        step(i % 2 + 1);
        glEndList();
        nanosleep(&(struct timespec){0, 100000}, NULL);
        if (i % 5 == 0) glDeleteLists(2, 1);
    }
    define_step(2, 8);
    glFinish();
    context_use(NULL);
    __atomic_store_n(&writer_is_done, 1, __ATOMIC_RELEASE);
    return NULL;
}

SPEC(list_redefined_while_another_thread_runs_it)
{
    Context own = context_current(), other = context_new(&own);
    pthread_t thread;
    define_call(1, 2);
    glFinish();
    CHECK(!pthread_create(&thread, NULL, keep_redefining, &other));
    while (!__atomic_load_n(&writer_is_done, __ATOMIC_ACQUIRE)) {
        glLoadIdentity();
        glCallList(1);
        float moved = steps();
        CHECK(moved == 0 || moved == 2 || moved == 4 || moved == 8); /* never half of each */
    }
    pthread_join(thread, NULL);
    glLoadIdentity();
    glCallList(1);
    EQUAL(steps(), 8);
}

static size_t heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* About 2 MB of vertices, drawn until they are in buffers. */
static void define_and_heat_large_list(void)
{
    glNewList(1, GL_COMPILE);
    glBegin(GL_TRIANGLES);
    for (int i = 0; i < 150000; i++) glVertex3f(i % 61, 0, i / 61 % 60);
    glEnd();
    glEndList();
    for (int i = 0; i < 4; i++) glCallList(1);
    glFinish();
}

static void check_memory_is_flat(void (*cycle)(const Context *own))
{
    Context own = context_current();
    size_t settled = 0;
    for (int i = 0; i < 10; i++) {
        cycle(&own);
        if (i == 2) settled = heap_in_use();
    }
    if (heap_in_use() > settled + (4 << 20)) fail("the heap grew by %zu bytes", heap_in_use() - settled);
}

static void use_and_destroy(const Context *own, const Context *share, int destroy_first)
{
    Context other = context_new(share);
    context_use(&other);
    define_and_heat_large_list();
    if (destroy_first) context_free(&other);
    context_use(own);
    if (!destroy_first) context_free(&other);
    glFinish();
}

static void unshared_cycle(const Context *own) { use_and_destroy(own, NULL, 0); }
static void shared_cycle(const Context *own) { use_and_destroy(own, own, 0); }
static void current_cycle(const Context *own) { use_and_destroy(own, NULL, 1); }

SPEC(destroyed_context_frees_its_lists) { check_memory_is_flat(unshared_cycle); }
SPEC(destroyed_shared_context_frees_its_buffers) { check_memory_is_flat(shared_cycle); }
SPEC(context_destroyed_while_current_is_freed) { check_memory_is_flat(current_cycle); }

/* Records something far too large over list 1, with 2 GB of address space. */
static void check_refused(void (*record_too_much)(void))
{
    define_cell(1, 0, GREEN);
    setrlimit(RLIMIT_AS, &(struct rlimit){2L << 30, 2L << 30});
    glNewList(1, GL_COMPILE);
    record_too_much();
    glEndList();
    ERROR_IS(GL_OUT_OF_MEMORY);
    define_cell(2, 1, RED);
    glCallList(1);
    glCallList(2);
    CELL_IS(0, GREEN);
    CELL_IS(1, RED);
}

static const float few[16];

static void use_few(void)
{
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(4, GL_FLOAT, 0, few);
}

static void huge_draw_arrays(void) { use_few(); glDrawArrays(GL_POINTS, 0, INT_MAX); }
static void huge_draw_elements(void) { use_few(); glDrawElements(GL_POINTS, INT_MAX, GL_UNSIGNED_INT, few); }
static void huge_multi_draw(void) { use_few(); glMultiDrawArrays(GL_POINTS, (GLint[]){0, 0}, (GLsizei[]){INT_MAX, INT_MAX}, 2); }
static void huge_image(void) { glDrawPixels(INT_MAX, INT_MAX, GL_RGBA, GL_FLOAT, few); }
static void huge_bitmap(void) { glBitmap(INT_MAX, INT_MAX, 0, 0, 0, 0, (const GLubyte *)few); }
static void huge_call_lists(void) { glCallLists(INT_MAX, GL_UNSIGNED_INT, few); }

SPEC(huge_draw_arrays_is_refused) { check_refused(huge_draw_arrays); }
SPEC(huge_draw_elements_is_refused) { check_refused(huge_draw_elements); }
SPEC(huge_multi_draw_is_refused) { check_refused(huge_multi_draw); }
SPEC(huge_image_is_refused) { check_refused(huge_image); }
SPEC(huge_bitmap_is_refused) { check_refused(huge_bitmap); }
SPEC(huge_call_lists_is_refused) { check_refused(huge_call_lists); }

/* List 2 does `body` and calls itself twice, which would make 2^64 calls. */
static void check_abandoned(void (*body)(void))
{
    define_cell(1, 0, GREEN);
    setrlimit(RLIMIT_AS, &(struct rlimit){2L << 30, 2L << 30});
    glNewList(2, GL_COMPILE);
    body();
    glCallList(2);
    glCallList(2);
    glEndList();
    glCallList(2);
    ERROR_IS(GL_OUT_OF_MEMORY);
    glLoadIdentity();
    glCallList(1);
    CELL_IS(0, GREEN);
}

static void nothing(void) {}
static void one_step(void) { step(1); }
static void one_cell(void) { cell(1); }

SPEC(endless_recursion_is_abandoned) { check_abandoned(nothing); }
SPEC(endless_recursion_with_a_transform_is_abandoned) { check_abandoned(one_step); }
SPEC(endless_recursion_with_a_draw_is_abandoned) { check_abandoned(one_cell); }
