#include "renderer.h"

#include <EGL/egl.h>

#include "state.h"

struct es es;

// The indices are those of the enumerations in state.h.
static const char VERTEX_SHADER[] =
    "attribute vec4 position, normal, color, tex_coord;\n"
    "uniform mat4 modelview, modelview_projection;\n"
    "uniform mat3 normal_matrix;\n"
    "uniform vec4 light_position, light[3], material[3];\n"
    "uniform float shininess;\n"
    "uniform bool is_on[5];\n"
    "varying vec4 shade, texel;\n"
    "vec4 lit() {\n"
    "    vec4 ambient = is_on[3] ? color : material[0], diffuse = is_on[3] ? color : material[1];\n"
    "    vec3 n = normal_matrix * normal.xyz;\n"
    "    if (is_on[2]) n = normalize(n);\n"
    "    vec3 l = normalize((light_position - light_position.w * (modelview * position)).xyz);\n"
    "    float gloss = pow(max(dot(n, normalize(l + vec3(0, 0, 1))), 1e-9), shininess);\n"
    "    vec4 sum = light[0] * ambient;\n"
    "    if (dot(n, l) > 0.0) sum += dot(n, l) * light[1] * diffuse + gloss * light[2] * material[2];\n"
    "    return vec4((0.2 * ambient + (is_on[1] ? sum : vec4(0))).rgb, diffuse.a);\n"
    "}\n"
    "void main() {\n"
    "    gl_Position = modelview_projection * position;\n"
    "    shade = clamp(is_on[0] ? lit() : color, 0.0, 1.0);\n"
    "    texel = vec4(tex_coord.xy, is_on[4] ? 1.0 : 0.0, tex_coord.w);\n"
    "}\n";

static const char FRAGMENT_SHADER[] =
    "precision highp float;\n"
    "uniform sampler2D image;\n"
    "varying vec4 shade, texel;\n"
    "void main() { gl_FragColor = shade * mix(vec4(1), texture2DProj(image, texel), texel.z); }\n";

static const struct {
    const char *name;
    dlvm_attribute attribute;
} INPUTS[] = {{"position", DLVM_ATTRIB_POSITION},
              {"normal", DLVM_ATTRIB_NORMAL},
              {"color", DLVM_ATTRIB_COLOR},
              {"tex_coord", DLVM_ATTRIB_TEX_COORD}};

enum { INPUT_COUNT = sizeof INPUTS / sizeof *INPUTS, MAX_BUFFERS = 256 };
enum { VERTICES, INDICES };

static GLuint program;

// Indexed by the names that dlvm is given. Name 0 stays empty, and stands for client memory.
static struct buffer {
    GLuint objects[2];
    dlvm_layout layout;
} buffers[MAX_BUFFERS];

static void attach_shader(GLenum stage, const char *source) {
    GLuint shader = es.CreateShader(stage);
    es.ShaderSource(shader, 1, &source, NULL);
    es.CompileShader(shader);
    es.AttachShader(program, shader);
}

bool renderer_open(void) {
#define ES_LOAD(name, NAME) \
    if (!(es.name = (PFNGL##NAME##PROC)eglGetProcAddress("gl" #name))) return false;
    ES_FUNCTIONS(ES_LOAD)

    // dlvm has already applied the program's unpack state to the images that it sends.
    es.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    program = es.CreateProgram();
    attach_shader(GL_VERTEX_SHADER, VERTEX_SHADER);
    attach_shader(GL_FRAGMENT_SHADER, FRAGMENT_SHADER);
    for (int i = 0; i < INPUT_COUNT; i++) es.BindAttribLocation(program, i, INPUTS[i].name);
    es.LinkProgram(program);
    es.UseProgram(program);
    GLint is_linked = false;
    es.GetProgramiv(program, GL_LINK_STATUS, &is_linked);
    return is_linked;
}

static GLint uniform(const char *name) { return es.GetUniformLocation(program, name); }

static void set_uniforms(const struct state *state) {
    matrix modelview = state->modelview.entries[state->modelview.top];
    matrix both = matrix_product(state->projection.entries[state->projection.top], modelview);
    float normal_matrix[9];
    matrix_for_normals(&modelview, normal_matrix);
    es.UniformMatrix4fv(uniform("modelview"), 1, false, modelview.m);
    es.UniformMatrix4fv(uniform("modelview_projection"), 1, false, both.m);
    es.UniformMatrix3fv(uniform("normal_matrix"), 1, false, normal_matrix);
    es.Uniform4fv(uniform("light_position"), 1, state->light_position);
    es.Uniform4fv(uniform("light"), COLOR_KINDS, state->light[0]);
    es.Uniform4fv(uniform("material"), COLOR_KINDS, state->material[0]);
    es.Uniform1f(uniform("shininess"), state->shininess);
    es.Uniform1iv(uniform("is_on"), SWITCH_COUNT, state->is_on);
}

// `vertices` is an address, or an offset into the bound buffer.
static void set_inputs(const struct state *state, const dlvm_layout *layout, uintptr_t vertices) {
    for (int i = 0; i < INPUT_COUNT; i++) {
        dlvm_attribute attribute = INPUTS[i].attribute;
        if (layout->size[attribute] > 0) {
            es.EnableVertexAttribArray(i);
            es.VertexAttribPointer(i, layout->size[attribute], GL_FLOAT, false,
                                   layout->stride * sizeof(float),
                                   (void *)(vertices + layout->offset[attribute] * sizeof(float)));
        } else {
            es.DisableVertexAttribArray(i);
            es.VertexAttrib4fv(i, state->current[attribute]);
        }
    }
}

static const struct buffer *bind(uint32_t name) {
    es.BindBuffer(GL_ARRAY_BUFFER, buffers[name].objects[VERTICES]);
    es.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[name].objects[INDICES]);
    return &buffers[name];
}

void renderer_draw(void *user, const dlvm_draw *draw) {
    bind(0);
    set_uniforms(user);
    set_inputs(user, draw->layout, (uintptr_t)draw->vertices);
    es.DrawElements(draw->mode, draw->index_count, GL_UNSIGNED_SHORT, draw->indices);
}

uint32_t renderer_create_buffer(void *user, const dlvm_layout *layout, size_t vertices,
                                size_t indices) {
    (void)user;
    uint32_t name = 1;
    while (name < MAX_BUFFERS && buffers[name].objects[VERTICES] != 0) name++;
    if (name == MAX_BUFFERS) return 0;
    buffers[name].layout = *layout;
    es.GenBuffers(2, buffers[name].objects);
    bind(name);
    es.BufferData(GL_ARRAY_BUFFER, vertices * layout->stride * sizeof(float), NULL, GL_STATIC_DRAW);
    es.BufferData(GL_ELEMENT_ARRAY_BUFFER, indices * sizeof(uint16_t), NULL, GL_STATIC_DRAW);
    return name;
}

void renderer_write_buffer(void *user, const dlvm_buffer_write *write) {
    (void)user;
    size_t stride = bind(write->buffer)->layout.stride;
    es.BufferSubData(GL_ARRAY_BUFFER, write->first_vertex * stride * sizeof(float),
                     write->float_count * sizeof(float), write->vertices);
    es.BufferSubData(GL_ELEMENT_ARRAY_BUFFER, write->first_index * sizeof(uint16_t),
                     write->index_count * sizeof(uint16_t), write->indices);
}

void renderer_draw_buffer(void *user, const dlvm_buffer_draw *draw) {
    set_uniforms(user);
    set_inputs(user, &bind(draw->buffer)->layout, 0);
    for (size_t i = 0; i < draw->range_count; i++) {
        dlvm_range range = draw->ranges[i];
        es.DrawElements(draw->mode, range.end - range.start, GL_UNSIGNED_SHORT,
                        (void *)(range.start * sizeof(uint16_t)));
    }
}

void renderer_delete_buffer(void *user, uint32_t name) {
    (void)user;
    es.DeleteBuffers(2, buffers[name].objects);
    buffers[name].objects[VERTICES] = 0;
}
