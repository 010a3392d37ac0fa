#include "scene.h"

#include <GL/gl.h>
#include <math.h>

#define TAU 6.28318531f

enum { FLOOR, BALL, RING, TORUS, PILLAR, LIST_COUNT };

static GLuint lists;

static void define_floor(void) {
    enum { SIDE = 64, TILES = 8 };
    static GLubyte checks[SIDE][SIDE][3];
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            int is_dark = (x < SIDE / 2) != (y < SIDE / 2);
            checks[y][x][0] = is_dark ? 70 : 235;
            checks[y][x][1] = is_dark ? 90 : 225;
            checks[y][x][2] = is_dark ? 130 : 200;
        }
    }
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, SIDE, SIDE, 0, GL_RGB, GL_UNSIGNED_BYTE, checks);

    glNewList(lists + FLOOR, GL_COMPILE);
    glEnable(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, texture);
    glColor3f(1, 1, 1);
    glNormal3f(0, 1, 0);
    for (int tile = 0; tile < TILES * TILES; tile++) {
        glBegin(GL_QUADS);
        for (int corner = 0; corner < 4; corner++) {
            float x = tile % TILES + corner / 2, z = tile / TILES + (corner + 1) / 2 % 2;
            glTexCoord2f(x / 2, z / 2);
            glVertex3f(x - TILES / 2, 0, z - TILES / 2);
        }
        glEnd();
    }
    glDisable(GL_TEXTURE_2D);
    glEndList();
}

// A sphere is a torus with no hole.
static void torus(float major, float minor) {
    enum { STEPS = 32 };
    for (int i = 0; i < STEPS; i++) {
        glBegin(GL_QUAD_STRIP);
        for (int j = 0; j < 2 * (STEPS + 1); j++) {
            float around = TAU * (i + j % 2) / STEPS;
            float across = (major > 0 ? TAU : TAU / 2) * ((float)(j / 2) / STEPS - 0.5f);
            float reach = major + minor * cosf(across);
            glNormal3f(cosf(around) * cosf(across), sinf(across), sinf(around) * cosf(across));
            glVertex3f(cosf(around) * reach, minor * sinf(across), sinf(around) * reach);
        }
        glEnd();
    }
}

static void define_ring(void) {
    enum { BALLS = 10 };
    glNewList(lists + RING, GL_COMPILE);
    for (int i = 0; i < BALLS; i++) {
        float hue = TAU * i / BALLS;
        glColor3f(0.55f + 0.45f * cosf(hue), 0.55f + 0.45f * cosf(hue - TAU / 3),
                  0.55f + 0.45f * cosf(hue + TAU / 3));
        glPushMatrix();
        glRotatef(360.0f * i / BALLS, 0, 1, 0);
        glTranslatef(2.5f, 0.4f, 0);
        glCallList(lists + BALL);
        glPopMatrix();
    }
    glEndList();
}

static void define_pillar(void) {
    static const GLfloat corners[5][3] = {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}, {0, 0, 1}};
    static const GLubyte fan[] = {0, 1, 2, 3, 4, 1};
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    glVertexPointer(3, GL_FLOAT, 0, corners);
    glNormalPointer(GL_FLOAT, 0, corners);
    glNewList(lists + PILLAR, GL_COMPILE);
    glColor3ub(200, 205, 220);
    glPushMatrix();
    glScalef(0.5f, 1.6f, 0.5f);
    glDrawElements(GL_TRIANGLE_FAN, sizeof fan, GL_UNSIGNED_BYTE, fan);
    glPopMatrix();
    glEndList();
}

void scene_init(int width, int height) {
    glViewport(0, 0, width, height);
    glClearColor(0.06f, 0.07f, 0.11f, 1);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glEnable(GL_NORMALIZE);
    glEnable(GL_COLOR_MATERIAL);
    glMatrixMode(GL_PROJECTION);
    glFrustum(-0.4 * width / height, 0.4 * width / height, -0.4, 0.4, 1, 30);
    glMatrixMode(GL_MODELVIEW);

    lists = glGenLists(LIST_COUNT);
    define_floor();
    define_pillar();
    // The ring calls a list that is defined only afterwards.
    define_ring();
    glNewList(lists + BALL, GL_COMPILE);
    torus(0, 0.4f);
    glEndList();
    glNewList(lists + TORUS, GL_COMPILE);
    glColor3f(0.9f, 0.6f, 0.15f);
    torus(1, 0.3f);
    glEndList();
}

void scene_draw(int frame) {
    static const GLfloat lamp[] = {-3, 5, 4, 1}, glossy[] = {1, 1, 1, 1}, matt[] = {0, 0, 0, 1};
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glLoadIdentity();
    glTranslatef(0, 0, -8.5f);
    glRotatef(28, 1, 0, 0);
    glLightfv(GL_LIGHT0, GL_POSITION, lamp);
    glRotatef(frame, 0, 1, 0);

    glMaterialfv(GL_FRONT_AND_BACK, GL_SPECULAR, matt);
    glCallList(lists + FLOOR);
    glCallList(lists + PILLAR);

    // Immediate mode, outside any list.
    glDisable(GL_LIGHTING);
    glBegin(GL_POLYGON);
    for (int i = 0; i < 6; i++) {
        glColor3f(0.3f + 0.1f * i, 0.1f, 0.3f);
        glVertex3f(1.5f * cosf(TAU * i / 6), 0.02f, 1.5f * sinf(TAU * i / 6));
    }
    glEnd();
    glEnable(GL_LIGHTING);

    glMaterialfv(GL_FRONT_AND_BACK, GL_SPECULAR, glossy);
    glMaterialf(GL_FRONT_AND_BACK, GL_SHININESS, 40);
    glCallList(lists + RING);
    glTranslatef(0, 1.1f, 0);
    glRotatef(25, 0, 0, 1);
    glCallList(lists + TORUS);
}
