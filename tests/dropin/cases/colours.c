/* Colours that are moved into vertices, and colour material across the attribute stack. */
#include "harness.h"

static void constant_colours(void)
{
    static const float levels[] = {0.5f, 0.1f, 0.3f, 0.7f, 0.9f, 127.5f / 255, 0.5f / 255, 254.5f / 255};
    for (int i = 0; i < 16; i++) {
        glColor4f(levels[i % 8], levels[(i + 3) % 8], 0.5f, 0.5f);
        shape(i < 8 ? GL_TRIANGLE_FAN : GL_LINE_STRIP, 8, i);
    }
}

SAME(constant_colours_round_as_in_immediate_mode)
{
    ROUNDS(s, 2) {
        glShadeModel(s ? GL_FLAT : GL_SMOOTH);
        LIST(1) constant_colours();
    }
}

SAME(smooth_shading_after_smooth_lines_of_one_colour)
{
    static const GLenum modes[] = {GL_LINES, GL_POINTS, GL_TRIANGLES};
    glEnable(GL_LINE_SMOOTH);
    glEnable(GL_POINT_SMOOTH);
    ROUNDS(s, 1) for (int i = 0; i < COUNT(modes); i++) {
        LIST(i + 1) {
            glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
            rgb(RED);
            shape(modes[i], 6, i);
            glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
        }
        rainbow(GL_TRIANGLES, 3, 4 + i);
    }
}

SAME(colour_from_before_begin_stays_constant)
{
    static const GLenum modes[] = {GL_POINTS, GL_LINES, GL_LINE_STRIP, GL_LINE_LOOP, GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN};
    ROUNDS(s, 1) LIST(1) for (int i = 0; i < 2 * COUNT(modes); i++) {
        glColor3f(0.3f, 0.5f, 0.7f);
        glBegin(modes[i / 2]);
        for (int corner = 0; corner < 9; corner++) {
            if (corner == 4 + i % 2) glColor3f(0.1f, 0.9f, 0.3f);
            float w = 1 + corner / 7.f;
            glVertex4f((i % 4 * 16 + 1 + corner * 1.6f) * w, (i / 4 * 16 + 1 + corner % 2 * 9 + corner % 3 * 2) * w, 0, w);
        }
        glEnd();
        glLoadIdentity();
    }
}

/* In perspective, Mesa's immediate mode and its lists round these differently. */
SPEC(constant_colours_do_not_change_as_a_list_gets_hot)
{
    static GLuint first[SIZE * SIZE], later[SIZE * SIZE];
    glNewList(1, GL_COMPILE);
    constant_colours();
    glEndList();
    ROUNDS(s, 1) {
        glMultMatrixf((float[]){1, 0, 0, 0.011f, 0, 1, 0, 0.007f, 0, 0, 1, 0, 0, 0, 0, 1});
        glCallList(1);
        if (warming()) continue;
        glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, later);
        if (!round_) memcpy(first, later, sizeof first);
        CHECK(later[6 * SIZE + 6] && !memcmp(first, later, sizeof first));
    }
}

SAME(colours_outside_the_unit_range)
{
    ROUNDS(s, 3) {
        glClampColor(GL_CLAMP_VERTEX_COLOR, s != 1);
        set(GL_COLOR_MATERIAL, s == 2);
        set(GL_LIGHTING, s == 2);
        LIST(1) for (int i = 0; i < 4; i++) {
            glColor3f(i - 1, 2.5f - i, 0.5f);
            cell(i);
        }
    }
}

SAME(colour_material_inside_each_attribute_group)
{
    static const GLbitfield masks[] = {GL_CURRENT_BIT, GL_LIGHTING_BIT, GL_ENABLE_BIT, GL_CURRENT_BIT | GL_LIGHTING_BIT,
                                       GL_CURRENT_BIT | GL_ENABLE_BIT, GL_ALL_ATTRIB_BITS};
    light_on();
    ROUNDS(s, 2) for (int i = 0; i < COUNT(masks); i++) {
        float diffuse[4];
        set(GL_COLOR_MATERIAL, s);
        LIST(i + 1) {
            rgb(RED);
            cell(8 * i);
            glPushAttrib(masks[i]);
            glEnable(GL_COLOR_MATERIAL);
            rgb(GREEN);
            cell(8 * i + 1);
            rgb(BLUE);
            glPopAttrib();
            cell(8 * i + 2);
            glDisable(GL_COLOR_MATERIAL);
            cell(8 * i + 3);
        }
        if (warming()) continue;
        glGetMaterialfv(GL_FRONT, GL_DIFFUSE, diffuse);
        note_floats("diffuse", diffuse, 4, 0);
    }
}

SAME(colour_material_target_changes_between_draws)
{
    light_on();
    glEnable(GL_COLOR_MATERIAL);
    ROUNDS(s, 1) LIST(1) {
        for (int i = 0; i < 6; i++) {
            tint(i);
            cell(i);
            glColorMaterial(GL_FRONT, i % 2 ? GL_EMISSION : GL_DIFFUSE);
            material(GL_FRONT, GL_DIFFUSE, BLUE);
            cell(8 + i);
        }
    }
}

SAME(material_between_vertices_yields_to_colour_material)
{
    light_on();
    glEnable(GL_COLOR_MATERIAL);
    ROUNDS(s, 3) {
        static const GLenum tracked[] = {GL_AMBIENT_AND_DIFFUSE, GL_EMISSION, GL_DIFFUSE};
        glColorMaterial(GL_FRONT_AND_BACK, tracked[s]);
        rgb(GREEN);
        LIST(1) {
            glBegin(GL_TRIANGLES);
            material(GL_FRONT_AND_BACK, GL_DIFFUSE, RED);
            glVertex2f(2, 2);
            glVertex2f(30, 2);
            material(GL_FRONT_AND_BACK, GL_DIFFUSE, BLUE);
            glVertex2f(2, 30);
            glEnd();
        }
        cell(63);
    }
}

static void triangle(float x, int has_material)
{
    glBegin(GL_TRIANGLES);
    if (has_material) material(GL_FRONT, GL_DIFFUSE, BLUE);
    glVertex2f(x, 20);
    glVertex2f(x + 10, 20);
    glVertex2f(x, 30);
    glEnd();
}

SAME(draws_around_a_block_with_materials)
{
    ROUNDS(s, 1) LIST(1) {
        triangle(0, 0);
        triangle(20, 1);
        glDepthRange(0, 1);
        triangle(40, 0);
    }
}

SAME(draws_around_a_block_that_only_the_driver_can_record)
{
    static const float xy[] = {0, 0, 20, 20, 30, 20, 20, 30};
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, xy);
    ROUNDS(s, 1) LIST(1) for (int i = 0; i < 4; i++) {
        shape(i < 2 ? GL_TRIANGLES : GL_POINTS, 3, 12 + i);
        glDrawElementsBaseVertex(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (GLubyte[]){0, 1, 2}, 1);
    }
}

/* The two halves of this quad overlap, so the one that is drawn last shows. */
SAME(folded_quad_in_a_strip)
{
    static const float corners[][2] = {{4, 4}, {50, 20}, {50, 4}, {30, 56}};
    ROUNDS(s, 1) LIST(1) {
        glBegin(GL_QUAD_STRIP);
        for (int i = 0; i < 4; i++) {
            tint(i);
            glVertex2fv(corners[i]);
        }
        glEnd();
    }
}

static void strips_with_materials(GLenum face, GLenum name, int frame)
{
    static const unsigned colours[] = {RED, 0x336699, GREEN, 0x804020, YELLOW};
    for (int strip = 0; strip < 3; strip++) {
        glBegin(GL_TRIANGLE_STRIP);
        for (int i = 0; i < 6; i++) {
            tint(i + frame);
            if (strip != 1) material(face, name, colours[(i + frame) % COUNT(colours)]);
            glNormal3f(0.1f * i, 0.2f, 1);
            glVertex2f(2 + 9 * (i / 2) + 20 * strip, 2 + 20 * (i % 2));
        }
        glEnd();
    }
}

SAME(materials_between_vertices_of_lists_that_are_called_once)
{
    static const GLenum names[] = {GL_AMBIENT_AND_DIFFUSE, GL_DIFFUSE, GL_EMISSION, GL_SPECULAR};
    light_on();
    glColorMaterial(GL_BACK, GL_AMBIENT);
    for (int frame = 0; frame < 24; frame++) {
        static unsigned char pixels[SIZE * SIZE * 4];
        float diffuse[4];
        glClear(GL_COLOR_BUFFER_BIT);
        set(GL_LIGHTING, frame % 7 != 6);
        set(GL_COLOR_MATERIAL, frame % 5 == 4);
        LIST(frame + 1) strips_with_materials(frame % 3 ? GL_FRONT_AND_BACK : GL_FRONT, names[frame % 4], frame);
        cell(63);
        glDeleteLists(frame + 1, 1);
        glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        note("pixels", pixels, sizeof pixels);
        glGetMaterialfv(GL_FRONT, GL_DIFFUSE, diffuse);
        note_floats("diffuse", diffuse, 4, 0);
    }
}

SAME(texture_coordinate_carries_over_between_blocks_with_materials)
{
    light_on();
    texture(RED, GREEN);
    glEnable(GL_TEXTURE_2D);
    glMultMatrixf((const float[]){1, 0, 0, 0.003f, 0, 1, 0, 0.007f, 0, 0, 1, 0, 0, 0, 0, 1});
    for (int name = 1; name <= 3; name++) {
        LIST(name) for (int i = 0; i < 3; i++) {
            glBegin(GL_TRIANGLES);
            material(GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE, WHITE);
            if (i == 0) glTexCoord2f(0.5f, 0.25f);
            glVertex2f(1.3f + 21 * i, 21 * name - 20.3f);
            glVertex2f(19.7f + 21 * i, 21 * name - 18.9f);
            glVertex2f(4.1f + 21 * i, 21 * name - 1.7f);
            glEnd();
        }
        glDeleteLists(name, 1);
    }
}

SAME(callers_attribute_stack_restores_the_lists_colour)
{
    light_on();
    ROUNDS(s, 2) {
        set(GL_COLOR_MATERIAL, s);
        LIST(1) { rgb(RED); cell(0); rgb(GREEN); cell(1); }
        glPushAttrib(GL_CURRENT_BIT | GL_LIGHTING_BIT);
        LIST(2) { rgb(BLUE); cell(2); material(GL_FRONT, GL_EMISSION, RED); }
        glPopAttrib();
        LIST(3) cell(3);
    }
}

SAME(colour_material_after_materials_between_vertices)
{
    light_on();
    ROUNDS(s, 1) {
        LIST(1) {
            glDisable(GL_COLOR_MATERIAL);
            glBegin(GL_TRIANGLE_FAN);
            material(GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE, GREEN);
            corners(0, 0, 8, 8);
            glEnd();
            glEnable(GL_COLOR_MATERIAL);
        }
        LIST(2) { step(8); cell(1); }
    }
}

SAME(colour_material_after_the_material_of_a_culled_draw)
{
    light_on();
    ROUNDS(s, 1) {
        glDisable(GL_COLOR_MATERIAL);
        LIST(1) {
            material(GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE, GREEN);
            for (int i = 0; i < 4; i++) box(1000 + i, 0, 8, 8);
        }
        glEnable(GL_COLOR_MATERIAL);
        LIST(2) { step(8); cell(1); }
    }
}

SAME(programs_own_materials_before_colour_material)
{
    light_on();
    ROUNDS(s, 1) for (int frame = 0; frame < 2; frame++) {
        glEnable(GL_COLOR_MATERIAL);
        rgb(GREEN);
        LIST(1) { glNormal3f(0, 0, 1); cell(0); }
        glFinish();
        glDisable(GL_COLOR_MATERIAL);
        rgb(GREEN);
        material(GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE, RED);
    }
}

/* As OpenSceneGraph ends one frame and starts the next. */
SAME(programs_own_materials_after_a_list)
{
    light_on();
    ROUNDS(s, 1) {
        glColorMaterial(GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE);
        glEnable(GL_COLOR_MATERIAL);
        rgb(GREEN);
        material(GL_FRONT_AND_BACK, GL_SPECULAR, BLUE);
        LIST(1) { glNormal3f(0, 0, 1); cell(0); }
        glFinish();
        glDisable(GL_COLOR_MATERIAL);
        rgb(GREEN);
        material(GL_FRONT_AND_BACK, GL_AMBIENT, RED);
        material(GL_FRONT_AND_BACK, GL_DIFFUSE, GREEN);
    }
}
