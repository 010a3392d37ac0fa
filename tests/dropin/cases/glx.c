/* GLX contexts, sharing and fonts. These cases need an X server. */
#include "harness.h"
#include <GL/glx.h>

static Display *display;
static GLXFBConfig config;
static GLXPbuffer surface;
static Context egl;

static void glx_open(void)
{
    static const int wanted[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT | GLX_WINDOW_BIT, GLX_RED_SIZE, 8,
                                 GLX_DOUBLEBUFFER, False, None};
    int count = 0;
    egl = context_current();
    context_use(NULL);
    if (!(display = XOpenDisplay(NULL))) fail("cannot open the X display");
    GLXFBConfig *configs = glXChooseFBConfig(display, DefaultScreen(display), wanted, &count);
    CHECK(count > 0);
    config = configs[0];
    surface = glXCreatePbuffer(display, config, (int[]){GLX_PBUFFER_WIDTH, SIZE, GLX_PBUFFER_HEIGHT, SIZE, None});
}

static void glx_close(void)
{
    ERROR_IS(GL_NO_ERROR);
    glXMakeCurrent(display, None, NULL);
    context_use(&egl);
}

static GLXContext glx_new(GLXContext share) { return glXCreateNewContext(display, config, GLX_RGBA_TYPE, share, True); }

static GLXContext glx_with_attributes(GLXContext share, const int *attributes)
{
    PFNGLXCREATECONTEXTATTRIBSARBPROC create =
        (PFNGLXCREATECONTEXTATTRIBSARBPROC)glXGetProcAddress((const GLubyte *)"glXCreateContextAttribsARB");
    return create(display, config, share, True, attributes);
}

static void glx_use(GLXContext context)
{
    CHECK(context && glXMakeContextCurrent(display, surface, surface, context));
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glOrtho(0, SIZE, 0, SIZE, -SIZE, SIZE);
    glMatrixMode(GL_MODELVIEW);
}

SPEC(glx_contexts_share_however_they_are_made)
{
    glx_open();
    GLXContext first = glx_new(NULL), stranger = glx_new(NULL);
    GLXContext second = glXCreateContext(display, glXGetVisualFromFBConfig(display, config), first, True);
    GLXContext third = glx_with_attributes(second, (int[]){None});
    glx_use(first);
    define_cell(1, 0, GREEN);
    glFinish();
    glx_use(stranger);
    CHECK(!glIsList(1));
    glXDestroyContext(display, first);
    for (int i = 0; i < 2; i++) {
        glx_use(i ? third : second);
        ROUNDS(s, 1) {
            glCallList(1);
            CELL_IS(0, GREEN);
        }
    }
    glx_close();
}

SPEC(glx_destroyed_context_works_until_released)
{
    glx_open();
    GLXContext context = glx_new(NULL);
    glx_use(context);
    define_cell(1, 0, GREEN);
    glXDestroyContext(display, context);
    ROUNDS(s, 1) {
        glCallList(1);
        CELL_IS(0, GREEN);
    }
    glx_close();
}

SPEC(glx_new_context_at_an_old_address_is_empty)
{
    glx_open();
    for (int i = 0; i < 8; i++) {
        GLXContext context = glx_new(NULL);
        glx_use(context);
        CHECK(!glIsList(1));
        define_cell(1, 0, RED);
        if (i % 2) glXMakeCurrent(display, None, NULL);
        glXDestroyContext(display, context);
    }
    glx_close();
}

SPEC(glx_and_egl_lists_are_separate)
{
    define_cell(1, 0, RED);
    glx_open();
    glx_use(glx_new(NULL));
    CHECK(!glIsList(1));
    define_cell(1, 0, GREEN);
    glx_close();
    ROUNDS(s, 1) {
        glCallList(1);
        CELL_IS(0, RED);
    }
}

SPEC(glx_core_profile_has_no_lists)
{
    glx_open();
    GLXContext core = glx_with_attributes(NULL, (int[]){GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 3,
                                                        GLX_CONTEXT_PROFILE_MASK_ARB, GLX_CONTEXT_CORE_PROFILE_BIT_ARB, None});
    CHECK(glXMakeContextCurrent(display, surface, surface, core));
    ERROR_IS(GL_NO_ERROR);
    glNewList(1, GL_COMPILE);
    ERROR_IS(GL_INVALID_OPERATION);
    glx_close();
}

SPEC(glx_display_closed_with_a_draw_pending)
{
    glx_open();
    glx_use(glx_new(NULL));
    define_cell(1, 0, GREEN);
    for (int i = 0; i < 10; i++) glCallList(1);
    XCloseDisplay(display);
    context_use(&egl);
    CHECK(!glIsList(1));
}

static void draw_text(GLuint base, GLuint *pixels)
{
    glClear(GL_COLOR_BUFFER_BIT);
    rgb(GREEN);
    glRasterPos2i(2, 20);
    glListBase(base);
    glCallLists(5, GL_UNSIGNED_BYTE, "A-bA!");
    if (pixels) glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

SPEC(glx_font)
{
    static GLuint first[SIZE * SIZE], again[SIZE * SIZE];
    glx_open();
    glx_use(glx_new(NULL));
    XFontStruct *font = XLoadQueryFont(display, "fixed");
    CHECK(font);
    define_cell(1, 0, RED); /* a name that the driver would give to its own first list */
    GLuint base = glGenLists(128);
    define_cell(base + 'A', 0, RED);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glXUseXFont(font->fid, '!', 94, base + '!'); /* Mesa 22.3 cannot record an empty glyph */
    EQUAL(geti(GL_UNPACK_ALIGNMENT), 8);
    CHECK(glIsList(base + 127) && !glIsList(base + 128));
    draw_text(base, first);
    int lit = 0;
    for (int i = 0; i < SIZE * SIZE; i++) lit += (first[i] & 0xffffff) == GREEN;
    CHECK(lit > 20);
    CELL_IS(0, BLACK);
    ROUNDS(s, 1) {
        draw_text(base, warming() ? NULL : again);
        EQUAL(geti(GL_CURRENT_RASTER_POSITION), 2 + XTextWidth(font, "A-bA!", 5));
        CHECK(!memcmp(first, again, sizeof first));
        glCallList(1);
        CELL_IS(0, RED);
    }
    glDeleteLists(base, 128);
    draw_text(base, NULL);
    EQUAL(geti(GL_CURRENT_RASTER_POSITION), 2);
    glx_close();
}

SPEC(glx_font_in_a_shared_context_and_a_nested_call)
{
    glx_open();
    GLXContext first = glx_new(NULL), second = glx_new(first);
    glx_use(first);
    XFontStruct *font = XLoadQueryFont(display, "fixed");
    CHECK(font);
    define_call(1, 500);
    glXUseXFont(font->fid, 'W', 1, 500);
    glFinish();
    glx_use(second);
    glXDestroyContext(display, first);
    ROUNDS(s, 1) {
        glRasterPos2i(0, 8);
        glCallList(1);
        EQUAL(geti(GL_CURRENT_RASTER_POSITION), XTextWidth(font, "W", 1));
    }
    glx_close();
}
