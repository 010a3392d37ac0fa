/* Commands of OpenGL 2 to 4.6 and of extensions, which change state that an engine tracks. */
#include "harness.h"

/* Sets some state the usual way around a change to it by `other_way`, in the list and in its caller. */
#define BEHIND_THE_BACK(name, set_up, usual_way, other_way) \
    SAME(name) \
    { \
        set_up; \
        ROUNDS(s, 1) { \
            LIST(1) { usual_way; cell(0); other_way; cell(1); usual_way; cell(2); } \
            other_way; \
            LIST(2) cell(3); \
            LIST(3) { usual_way; cell(4); } \
            other_way; \
        } \
    }

static void darken_by_blending(void) { glBlendFunc(GL_ZERO, GL_ZERO); }
static void blend_on(void) { glEnable(GL_BLEND); }
static void two_textures(void) { texture(RED, RED); texture(GREEN, GREEN); glEnable(GL_TEXTURE_2D); }
static void flat_shading(void) { glShadeModel(GL_FLAT); }

BEHIND_THE_BACK(indexed_enable, darken_by_blending(), glDisable(GL_BLEND), glEnablei(GL_BLEND, 0))
BEHIND_THE_BACK(indexed_texture_enable, texture(RED, RED), glDisable(GL_TEXTURE_2D), glEnableIndexedEXT(GL_TEXTURE_2D, 0))
BEHIND_THE_BACK(indexed_scissor_enable, glScissor(0, 0, 4, 4), glDisable(GL_SCISSOR_TEST), glEnablei(GL_SCISSOR_TEST, 0))
BEHIND_THE_BACK(indexed_colour_mask, , glColorMask(1, 1, 1, 1), glColorMaski(0, 1, 0, 1, 1))
BEHIND_THE_BACK(indexed_blend_function, blend_on(), glBlendFunc(GL_ONE, GL_ZERO), glBlendFunci(0, GL_ZERO, GL_ONE))
BEHIND_THE_BACK(indexed_viewport, , glViewport(0, 0, SIZE, SIZE), glViewportIndexedf(0, 0, 8, SIZE, SIZE))
BEHIND_THE_BACK(multi_texture_binding, two_textures(), glBindTexture(GL_TEXTURE_2D, 1), glBindMultiTextureEXT(GL_TEXTURE0, GL_TEXTURE_2D, 2))
BEHIND_THE_BACK(named_matrix_translate, , glLoadIdentity(), glMatrixTranslatefEXT(GL_MODELVIEW, 0, 8, 0))
BEHIND_THE_BACK(named_matrix_load, , glTranslatef(0, 8, 0), glMatrixLoadIdentityEXT(GL_MODELVIEW))
BEHIND_THE_BACK(packed_colour, , rgb(RED), glColorP4ui(GL_UNSIGNED_INT_2_10_10_10_REV, 0xc00ffc00))
BEHIND_THE_BACK(packed_normal, light_on(), glNormal3f(0, 0, 1), glNormalP3ui(GL_INT_2_10_10_10_REV, 0x10000100))
BEHIND_THE_BACK(half_float_colour, , rgb(RED), glColor3hNV(0, 0x3c00, 0))
BEHIND_THE_BACK(polygon_offset_clamp, (glEnable(GL_DEPTH_TEST), glEnable(GL_POLYGON_OFFSET_FILL)), glPolygonOffset(0, 0), glPolygonOffsetClampEXT(0, 1000, 0))
BEHIND_THE_BACK(provoking_vertex_extension, flat_shading(), glProvokingVertex(GL_LAST_VERTEX_CONVENTION), (glProvokingVertexEXT(GL_FIRST_VERTEX_CONVENTION), rainbow(GL_TRIANGLE_FAN, 6, 9)))

SPEC(texture_bound_by_unit_between_calls)
{
    two_textures();
    glNewList(1, GL_COMPILE);
    glBindTexture(GL_TEXTURE_2D, 1);
    cell(0);
    glEndList();
    ROUNDS(s, 2) {
        glCallList(1);
        if (s) glBindTextures(0, 1, &(GLuint){2});
        else glBindTextureUnit(0, 2);
        cell(1);
        step(16);
        glCallList(1);
        CELL_IS(1, GREEN);
        CELL_IS(2, RED);
    }
}

SAME(named_matrix_push_meets_ordinary_pop)
{
    ROUNDS(s, 1) {
        LIST(1) { glMatrixPushEXT(GL_MODELVIEW); step(8); cell(0); glPopMatrix(); cell(0); }
        LIST(2) { glPushMatrix(); step(16); cell(0); glMatrixPopEXT(GL_MODELVIEW); cell(8); }
        glPushMatrix();
        step(24);
        LIST(3) cell(0);
        glMatrixPopEXT(GL_MODELVIEW);
        LIST(4) cell(16);
    }
}

SAME(named_projection_brings_geometry_into_view)
{
    ROUNDS(s, 2) {
        glMatrixPushEXT(GL_PROJECTION);
        if (s) glMatrixTranslatefEXT(GL_PROJECTION, -500, 0, 0);
        LIST(1) box(508, 8, 16, 16);
        glMatrixPopEXT(GL_PROJECTION);
    }
}

SAME(depth_clamp_brings_geometry_into_view)
{
    ROUNDS(s, 2) {
        set(GL_DEPTH_CLAMP, s);
        LIST(1) { glTranslatef(0, 0, 500); cell(0); }
    }
}

SAME(assembly_vertex_program_brings_geometry_into_view)
{
    static const char text[] = "!!ARBvp1.0\nMAD result.position, vertex.position, {0.1, 0.1, 0, 1}, {-51, -1, 0, 0};\n"
                               "MOV result.color, program.local[0];\nEND";
    glBindProgramARB(GL_VERTEX_PROGRAM_ARB, 1);
    glProgramStringARB(GL_VERTEX_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, sizeof text - 1, text);
    ROUNDS(s, 2) {
        set(GL_VERTEX_PROGRAM_ARB, s);
        LIST(1) {
            glProgramLocalParameter4fARB(GL_VERTEX_PROGRAM_ARB, 0, 1, 0, 0, 1);
            box(504, 4, 4, 4);
            glProgramLocalParameter4fARB(GL_VERTEX_PROGRAM_ARB, 0, 0, 1, 0, 1);
            box(512, 4, 4, 4);
        }
    }
}

SAME(program_pipeline_brings_geometry_into_view)
{
    const char *text = "#version 410 compatibility\nvoid main() { gl_FrontColor = gl_Color;"
                       " gl_Position = gl_ModelViewProjectionMatrix * (gl_Vertex - vec4(500, 0, 0, 0)); }";
    GLuint pipeline, stage = glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &text);
    glGenProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, stage);
    ROUNDS(s, 2) {
        glBindProgramPipeline(s ? pipeline : 0);
        LIST(1) box(508, 8, 16, 16);
    }
}

static void use_attribute_6(const char *declaration)
{
    char text[256] = "#version 410 compatibility\nlayout(location = 6) ";
    strcat(strcat(text, declaration), " a; void main() { gl_Position = ftransform(); gl_FrontColor = vec4(a); }");
    glUseProgram(program(text, NULL));
}

/* A triangle with a call of `attribute` before each vertex, between two that inherit it. */
static void with_attribute(void (*attribute)(int vertex))
{
    ROUNDS(s, 2) {
        attribute(s);
        LIST(1) {
            cell(0);
            glBegin(GL_TRIANGLES);
            for (int i = 0; i < 3; i++) {
                attribute(i);
                glVertex2f(16 + (i == 1) * 16, (i == 2) * 16);
            }
            glEnd();
            cell(8);
        }
    }
}

static void integer_attribute(int i) { glVertexAttribI4i(6, i == 0, i == 1, i == 2, 1); }
static void double_attribute(int i) { glVertexAttribL4d(6, i == 0, i == 1, i == 2, 1); }
static void packed_attribute(int i) { glVertexAttribP4ui(6, GL_UNSIGNED_INT_2_10_10_10_REV, GL_TRUE, 0x3ffu << 10 * i); }
static void packed_colour_of(int i) { glColorP3ui(GL_UNSIGNED_INT_2_10_10_10_REV, 0x3ffu << 10 * i); }

SAME(integer_attribute_between_vertices) { use_attribute_6("in ivec4"); with_attribute(integer_attribute); }
SAME(double_attribute_between_vertices) { use_attribute_6("in dvec4"); with_attribute(double_attribute); }
SAME(packed_attribute_between_vertices) { use_attribute_6("in vec4"); with_attribute(packed_attribute); }
SAME(packed_colour_between_vertices) { with_attribute(packed_colour_of); }

SAME(packed_vertices)
{
    ROUNDS(s, 1) LIST(1) {
        glBegin(GL_TRIANGLES);
        for (int i = 0; i < 3; i++) {
            tint(i);
            if (i == 1) glVertex2f(32, 0);
            else glVertexP2ui(GL_UNSIGNED_INT_2_10_10_10_REV, i * 16 << 10);
        }
        glEnd();
    }
}

SAME(later_state_command_between_begin_and_end)
{
    ROUNDS(s, 1) LIST(1) {
        glBegin(GL_QUADS);
        corners(0, 0, 8, 8);
        glColorMaski(0, 0, 0, 0, 0);
        corners(8, 8, 8, 8);
        glEnd();
    }
}

SAME(adjacency_primitives)
{
    ROUNDS(s, 1) LIST(1) {
        rainbow(GL_LINES_ADJACENCY, 8, 0);
        rainbow(GL_LINE_STRIP_ADJACENCY, 8, 1);
        rainbow(GL_TRIANGLES_ADJACENCY, 6, 2);
        rainbow(GL_TRIANGLE_STRIP_ADJACENCY, 8, 3);
    }
}

SAME(base_vertex_and_integer_arrays)
{
    static const GLshort positions[] = {99, 99, 0, 0, 16, 0, 0, 16};
    static const GLint colours[] = {0, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1};
    use_attribute_6("in ivec4");
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_SHORT, 0, positions);
    glEnableVertexAttribArray(6);
    glVertexAttribIPointer(6, 4, GL_INT, 0, colours);
    ROUNDS(s, 1) LIST(1) glDrawElementsBaseVertex(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (GLubyte[]){0, 1, 2}, 1);
}

static void draw_coloured_triangle(GLint colour_size, GLenum colour_type)
{
    static const GLuint colours[] = {0xff0000ff, 0xff00ff00, 0xffff0000};
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_COLOR_ARRAY);
    glColorPointer(colour_size, colour_type, 0, colours);
    ROUNDS(s, 1) {
        LIST(1) glDrawArrays(GL_TRIANGLES, 0, 3);
        rgb(WHITE);
    }
}

SAME(bgra_colour_array)
{
    glVertexPointer(2, GL_INT, 0, (GLint[]){0, 0, 16, 0, 0, 16});
    draw_coloured_triangle(GL_BGRA, GL_UNSIGNED_BYTE);
}

SAME(packed_colour_array)
{
    glVertexPointer(2, GL_INT, 0, (GLint[]){0, 0, 16, 0, 0, 16});
    draw_coloured_triangle(4, GL_UNSIGNED_INT_2_10_10_10_REV);
}

SAME(packed_position_array)
{
    glVertexPointer(4, GL_INT_2_10_10_10_REV, 0, (GLuint[]){1u << 30, 1u << 30 | 16, 1u << 30 | 16 << 10});
    draw_coloured_triangle(4, GL_UNSIGNED_BYTE);
}

SAME(half_float_position_array)
{
    glVertexPointer(2, GL_HALF_FLOAT, 0, (GLushort[]){0, 0, 0x4c00, 0, 0, 0x4c00});
    draw_coloured_triangle(4, GL_UNSIGNED_BYTE);
}

SPEC(arrays_with_separate_format_and_binding)
{
    static const float vertices[] = {99, 99, 99, 0, 0, 99, 8, 0, 99, 8, 8, 99, 0, 8};
    GLuint name = buffer(GL_COPY_READ_BUFFER, vertices, sizeof vertices);
    glEnableVertexAttribArray(0);
    glVertexAttribFormat(0, 2, GL_FLOAT, GL_FALSE, 4);
    glVertexAttribBinding(0, 3);
    glBindVertexBuffer(3, name, 8, 12);
    glNewList(1, GL_COMPILE);
    glDrawArrays(GL_QUADS, 0, 4);
    glEndList();
    glDeleteBuffers(1, &name);
    ROUNDS(s, 1) {
        glCallList(1);
        CELL_IS(0, WHITE);
        CELL_IS(1, BLACK);
    }
}

SPEC(largest_of_the_indices_restarts)
{
    static const float xy[512] = {0, 0, 8, 0, 0, 8, 8, 8, 16, 0, 24, 0, 16, 8, 24, 8};
    static const GLubyte indices[] = {0, 1, 2, 3, 255, 4, 5, 6, 7};
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, xy);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glNewList(1, GL_COMPILE);
    glDrawElements(GL_TRIANGLE_STRIP, 9, GL_UNSIGNED_BYTE, indices);
    glEndList();
    ROUNDS(s, 1) {
        glCallList(1);
        CELL_IS(2, WHITE);
        PIXEL_IS(9, 2, BLACK);
    }
}

SAME(program_uniform_and_sampler_in_list)
{
    GLuint sampler, p = program(NULL, "uniform vec4 c; uniform sampler2D t;"
                                      "void main() { gl_FragColor = c * texture2D(t, gl_TexCoord[0].xy); }");
    GLint c = glGetUniformLocation(p, "c");
    texture(YELLOW, WHITE);
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glUseProgram(p);
    ROUNDS(s, 1) LIST(1) {
        for (int i = 0; i < 2; i++) {
            glProgramUniform4f(p, c, i, 1, 1, 1);
            glBindSampler(0, i ? sampler : 0);
            glBegin(GL_QUADS);
            corners(i * 16, 0, 16, 16);
            glEnd();
        }
    }
}

SAME(transform_feedback_sees_whole_primitives)
{
    GLuint p = program("varying vec4 v; void main() { v = gl_Vertex; gl_FrontColor = gl_Color; gl_Position = ftransform(); }", NULL);
    glTransformFeedbackVaryings(p, 1, (const char *[]){"v"}, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(p);
    glUseProgram(p);
    float captured[18 * 4] = {0};
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer(GL_TRANSFORM_FEEDBACK_BUFFER, captured, sizeof captured));
    ROUNDS(s, 2) {
        if (s) glBeginTransformFeedback(GL_TRIANGLES);
        LIST(1) { shape(GL_TRIANGLE_STRIP, 5, 0); step(500); shape(GL_TRIANGLE_FAN, 5, 1); }
        if (!s) continue;
        glEndTransformFeedback();
        glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, sizeof captured, captured);
        note_floats("captured vertices", captured, COUNT(captured), 0);
    }
}

SPEC(unlistable_later_commands_run_once)
{
    GLuint name = 0;
    GLint size = 0;
    for (int i = 0; i < 2; i++) {
        glNewList(1, i ? GL_COMPILE_AND_EXECUTE : GL_COMPILE);
        glBegin(GL_QUADS);
        corners(0, 0, 8, 8);
        glEnd();
        glCreateBuffers(1, &name);
        glNamedBufferStorage(name, 32, NULL, 0); /* a second time would be an error */
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 1, -1, "group");
        glEndList();
        glGetNamedBufferParameteriv(name, GL_BUFFER_SIZE, &size);
        EQUAL(size, 32);
        ROUNDS(s, 1) glCallList(1);
        EQUAL(geti(GL_DEBUG_GROUP_STACK_DEPTH), 2 + i);
    }
}

SPEC(later_command_is_not_run_while_compiling)
{
    glNewList(1, GL_COMPILE);
    glMinSampleShading(0.5f);
    glPatchParameteri(GL_PATCH_VERTICES, 7);
    glEndList();
    EQUAL(geti(GL_PATCH_VERTICES), 3);
    glCallList(1);
    EQUAL(geti(GL_PATCH_VERTICES), 7);
}
