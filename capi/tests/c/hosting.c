// Host commands, shared state, groups, limits, buffers, compile jobs, statistics and dumps.

#include <pthread.h>

#include "check.h"

static void count_release(void *count) { ++*(int *)count; }

static void host_commands_have_their_declared_effects(void) {
    dlvm_context *gl = open_context(logging_backend(), NULL, DLVM_TIER_VM);
    int releases = 0;
    OK(dlvm_glNewList(gl, 1, GL_COMPILE));
    OK(dlvm_attach(gl, &releases, count_release));
    OK(dlvm_glLineWidth(gl, 2));
    OK(dlvm_host_command(gl, 7, DLVM_STATE_LINE_WIDTH, DLVM_STATE_NONE, "reads", 5));
    OK(dlvm_glLineWidth(gl, 2));
    OK(dlvm_host_command(gl, 8, DLVM_STATE_NONE, DLVM_STATE_LINE_WIDTH, "writes", 6));
    OK(dlvm_glLineWidth(gl, 2));
    OK(dlvm_glEndList(gl));
    OK(dlvm_glCallList(gl, 1));
    RECEIVED(gl, "glLineWidth;host 7 reads;host 8 writes;glLineWidth;");
    CHECK(releases == 0);
    OK(dlvm_glDeleteLists(gl, 1, 1));
    CHECK(releases == 1);
    OK(dlvm_context_destroy(gl));
    CHECK(releases == 1);
}

static bool answer_filled(void *user, dlvm_enum face, dlvm_enum pname, double *values) {
    if (face != 0 || pname != GL_POLYGON_MODE) return false;
    ++*(int *)user;
    values[0] = values[1] = GL_FILL;
    return true;
}

static void invalidated_state_is_sent_again_or_asked_for(void) {
    int answers = 0;
    dlvm_backend backend = logging_backend();
    backend.user = &answers;
    backend.query = answer_filled;
    dlvm_context *gl = open_context(backend, NULL, DLVM_TIER_VM);
    OK(dlvm_glNewList(gl, 1, GL_COMPILE));
    OK(dlvm_glPointSize(gl, 2));
    OK(dlvm_glRectf(gl, 0, 0, 1, 1));
    OK(dlvm_glEndList(gl));
    OK(dlvm_glCallList(gl, 1));
    RECEIVED(gl, "glPointSize;draw 4 0 1 0 1 1 0;");
    OK(dlvm_glCallList(gl, 1));
    RECEIVED(gl, "draw 4 0 1 0 1 1 0;");
    CHECK(answers == 0);
    OK(dlvm_invalidate(gl, DLVM_STATE_POINT_SIZE | DLVM_STATE_POLYGON_MODES));
    OK(dlvm_glCallList(gl, 1));
    RECEIVED(gl, "glPointSize;draw 4 0 1 0 1 1 0;");
    CHECK(answers > 0);
    OK(dlvm_context_destroy(gl));
}

static void *redefine(void *group) {
    dlvm_context *gl = open_context(logging_backend(), group, DLVM_TIER_AUTO);
    define_point(gl, 1, 0.5f);
    OK(dlvm_context_destroy(gl));
    return NULL;
}

static void groups_share_lists_across_threads(void) {
    dlvm_context *gl = open_context(logging_backend(), NULL, DLVM_TIER_JIT);
    dlvm_group *group;
    pthread_t thread;
    define_point(gl, 1, 0.25f);
    OK(dlvm_context_group(gl, &group));
    CHECK(pthread_create(&thread, NULL, redefine, group) == 0 && pthread_join(thread, NULL) == 0);
    OK(dlvm_group_destroy(group));
    OK(dlvm_glCallList(gl, 1));
    RECEIVED(gl, "draw 0 0.5;");
    OK(dlvm_context_destroy(gl));
}

static void limits_keep_the_old_list_and_read_nothing(void) {
    dlvm_limits limits;
    dlvm_group *group;
    const char *why;
    const char little[4] = {0};
    OK(dlvm_limits_init(&limits, sizeof limits));
    limits.list_bytes = 4096;
    OK(dlvm_group_create(&limits, &group));
    dlvm_context *gl = open_context(logging_backend(), group, DLVM_TIER_AUTO);
    OK(dlvm_group_destroy(group));
    define_point(gl, 1, 0.25f);
    OK(dlvm_glNewList(gl, 1, GL_COMPILE));
    OK(dlvm_glDrawPixels(gl, 1 << 20, 1 << 20, GL_RED, GL_UNSIGNED_BYTE, little));
    OK(dlvm_glEndList(gl));
    OK(dlvm_take_exceeded_limit(gl, &why));
    CHECK(strstr(why, "list 1 is larger than the limit of 4096 bytes") != NULL);
    OK(dlvm_take_exceeded_limit(gl, &why));
    CHECK(why == NULL);
    OK(dlvm_glDrawElements(gl, GL_POINTS, INT32_MAX, GL_UNSIGNED_BYTE, little, NULL, 0));
    OK(dlvm_glCallList(gl, 1));
    RECEIVED(gl, "error 505;error 505;draw 0 0.25;");
    OK(dlvm_context_destroy(gl));
}

// One buffer. `user` says whether there is room for it.
static struct {
    dlvm_layout layout;
    float *vertices;
    uint16_t *indices;
} buffer;

static uint32_t create_buffer(void *user, const dlvm_layout *layout, size_t vertices, size_t indices) {
    if (!*(bool *)user) return 0;
    buffer.layout = *layout;
    buffer.vertices = calloc(vertices * layout->stride, sizeof(float));
    buffer.indices = calloc(indices, sizeof(uint16_t));
    return 42;
}

static void write_buffer(void *user, const dlvm_buffer_write *write) {
    CHECK(*(bool *)user && write->buffer == 42);
    memcpy(buffer.vertices + write->first_vertex * buffer.layout.stride, write->vertices,
           write->float_count * sizeof(float));
    memcpy(buffer.indices + write->first_index, write->indices, write->index_count * sizeof(uint16_t));
}

static void draw_buffer(void *user, const dlvm_buffer_draw *draw) {
    CHECK(*(bool *)user && draw->buffer == 42);
    for (size_t i = 0; i < draw->range_count; i++) {
        for (uint32_t at = draw->ranges[i].start; at < draw->ranges[i].end; at++) {
            CHECK(buffer.vertices[buffer.indices[at] * buffer.layout.stride] == 0.25f);
        }
        LOG("buffer %u %u;", draw->mode, draw->ranges[i].end - draw->ranges[i].start);
    }
}

static void delete_buffer(void *user, uint32_t name) {
    CHECK(*(bool *)user && name == 42);
    free(buffer.vertices);
    free(buffer.indices);
    LOG("delete;");
}

static void buffers_are_used_if_there_is_room(bool has_room) {
    dlvm_backend backend = logging_backend();
    backend.user = &has_room;
    backend.create_buffer = create_buffer;
    backend.write_buffer = write_buffer;
    backend.draw_buffer = draw_buffer;
    backend.delete_buffer = delete_buffer;
    dlvm_context *gl = open_context(backend, NULL, DLVM_TIER_VM);
    OK(dlvm_glNewList(gl, 1, GL_COMPILE));
    for (int i = 0; i < 2; i++) draw_point(gl, 0.25f);
    OK(dlvm_glEndList(gl));
    OK(dlvm_glCallList(gl, 1));
    RECEIVED(gl, has_room ? "buffer 0 2;" : "draw 0 0.25 0.25;");
    OK(dlvm_release_buffers(gl));
    RECEIVED(gl, has_room ? "delete;" : "");
    OK(dlvm_context_destroy(gl));
}

static void check_list_stats(void *gl, const dlvm_list_stats *list) {
    const char *text;
    CHECK(list->recorded_draws == 2 && list->optimized_draws == 1 && list->calls > 1);
    CHECK(list->tier == (HAS_JIT ? DLVM_TIER_JIT : DLVM_TIER_VM));
    OK(dlvm_dump(gl, list->name, DLVM_STAGE_RECORDED, &text));
    CHECK(strstr(text, "glBegin(GL_POINTS)") != NULL);
    OK(dlvm_dump(gl, list->name, DLVM_STAGE_OPTIMIZED, &text));
    CHECK(strstr(text, "draw") != NULL);
    LOG("visited %u;", list->name);
}

static void hosts_can_run_the_compiler_themselves(void) {
    dlvm_backend backend = logging_backend();
    dlvm_config config = config_for(DLVM_TIER_AUTO);
    dlvm_context *gl;
    dlvm_compile_job *job = NULL;
    dlvm_stats stats;
    config.compilation = DLVM_COMPILE_MANUALLY;
    config.hot_ops = 1;
    config.compile_share = 1e9;
    OK(dlvm_context_create(&backend, NULL, &config, &gl));
    OK(dlvm_glNewList(gl, 5, GL_COMPILE));
    for (int i = 0; i < 2; i++) draw_point(gl, 0.25f);
    OK(dlvm_glEndList(gl));
    for (int i = 0; i < 100000 && job == NULL; i++) {
        for (int call = 0; call < 2; call++) OK(dlvm_glCallList(gl, 5));
        OK(dlvm_flush(gl));
        OK(dlvm_take_compile_job(gl, &job));
        log_text[0] = 0;
    }
    CHECK((job != NULL) == HAS_JIT);
    OK(dlvm_get_stats(gl, &stats, sizeof stats));
    CHECK(stats.lists == 1 && stats.native_calls == 0 && stats.jit_failure == NULL);
    if (job != NULL) OK(dlvm_compile_job_run(job));
    OK(dlvm_glCallList(gl, 5));
    RECEIVED(gl, "draw 0 0.25 0.25;");
    OK(dlvm_get_stats(gl, &stats, sizeof stats));
    CHECK(stats.native_calls == HAS_JIT && stats.jit_functions == HAS_JIT);
    OK(dlvm_visit_list_stats(gl, check_list_stats, gl));
    RECEIVED(gl, "visited 5;");
    OK(dlvm_context_destroy(gl));
}

static void follow_x(void *x, const dlvm_command *command) {
    if (command->opcode == DLVM_OP_Translatef) *(float *)x += command->args.Translatef.x;
}

static bool answer_x(void *x, dlvm_enum face, dlvm_enum pname, double *values) {
    values[12] = *(float *)x;
    return face == 0 && pname == GL_MODELVIEW_MATRIX;
}

static void log_instances(void *user, const dlvm_instanced_draw *draw) {
    CHECK(draw->buffer_draw == NULL);
    log_draw(user, draw->draw);
    for (size_t i = 0; i < draw->instance_count; i++)
        LOG("at %g in %g;", draw->instances[i].modelview[12], draw->instances[i].color[0]);
}

static void repeated_calls_become_instances(void) {
    float x = 0;
    dlvm_context *gl;
    dlvm_backend backend = logging_backend();
    backend.user = &x;
    backend.command = follow_x;
    backend.draw_instances = log_instances;
    CHECK(dlvm_context_create(&backend, NULL, NULL, &gl) == DLVM_ERROR_MISSING_CALLBACK);
    backend.query = answer_x;
    gl = open_context(backend, NULL, DLVM_TIER_VM);
    define_point(gl, 1, 0.5f);
    for (int i = 0; i < 3; i++) {
        OK(dlvm_glTranslatef(gl, 0.25f, 0, 0));
        OK(dlvm_glColor3f(gl, (float)i / 2, 0, 0));
        OK(dlvm_glCallList(gl, 1));
    }
    RECEIVED(gl, "draw 0 0.5;at 0.25 in 0;at 0.5 in 0.5;at 0.75 in 1;");
    OK(dlvm_context_destroy(gl));
}

int main(void) {
    host_commands_have_their_declared_effects();
    invalidated_state_is_sent_again_or_asked_for();
    groups_share_lists_across_threads();
    limits_keep_the_old_list_and_read_nothing();
    buffers_are_used_if_there_is_room(true);
    buffers_are_used_if_there_is_room(false);
    hosts_can_run_the_compiler_themselves();
    repeated_calls_become_instances();
    puts("all checks passed");
    return 0;
}
