// Assertions, and a backend that writes down what it receives.

#include <GL/gl.h>
#include <dlvm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == DLVM_OK)
#define LOG(...) snprintf(log_text + strlen(log_text), 100, __VA_ARGS__)

// Checks what the backend has received since the last time.
#define RECEIVED(context, expected) \
    (OK(dlvm_flush(context)), CHECK(strcmp(log_text, expected) == 0), log_text[0] = 0)

static char log_text[1 << 16];

static inline void check(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nthe backend received: %s\n", file, line, condition, log_text);
        exit(EXIT_FAILURE);
    }
}

static inline void log_command(void *user, const dlvm_command *command) {
    (void)user;
    LOG("%s", dlvm_opcode_name(command->opcode));
    if (command->opcode == DLVM_OP_Attribute) {
        const float *v = command->args.Attribute.value;
        LOG(" %u %g %g %g %g", command->args.Attribute.attribute, v[0], v[1], v[2], v[3]);
    } else if (command->opcode == DLVM_OP_Host) {
        LOG(" %u %.*s", command->args.Host.id, (int)command->args.Host.size,
            (const char *)command->args.Host.data);
    } else if (command->opcode == DLVM_OP_DrawPixels) {
        LOG(" %.*s", command->args.DrawPixels.width * command->args.DrawPixels.height,
            (const char *)command->args.DrawPixels.pixels);
    }
    LOG(";");
}

// Logs each corner's x, and its red if it has a colour.
static inline void log_draw(void *user, const dlvm_draw *draw) {
    (void)user;
    const dlvm_layout *layout = draw->layout;
    LOG("draw %u", draw->mode);
    for (size_t i = 0; i < draw->index_count; i++) {
        CHECK(draw->indices[i] < draw->vertex_count);
        const float *vertex = draw->vertices + draw->indices[i] * layout->stride;
        LOG(" %g", vertex[layout->offset[DLVM_ATTRIB_POSITION]]);
        if (layout->size[DLVM_ATTRIB_COLOR]) LOG("/%g", vertex[layout->offset[DLVM_ATTRIB_COLOR]]);
    }
    LOG(";");
}

static inline void log_error(void *user, dlvm_enum error) {
    (void)user;
    LOG("error %x;", error);
}

static inline dlvm_backend logging_backend(void) {
    return (dlvm_backend){
        .size = sizeof(dlvm_backend), .command = log_command, .draw = log_draw, .error = log_error};
}

static inline dlvm_config config_for(dlvm_tier tier) {
    dlvm_config config;
    OK(dlvm_config_init(&config, sizeof config));
    config.tier = tier;
    return config;
}

static inline dlvm_context *open_context(dlvm_backend backend, dlvm_group *group, dlvm_tier tier) {
    dlvm_config config = config_for(tier);
    dlvm_context *context;
    OK(dlvm_context_create(&backend, group, &config, &context));
    return context;
}

static inline void draw_point(dlvm_context *context, float x) {
    OK(dlvm_glBegin(context, GL_POINTS));
    OK(dlvm_glVertex2f(context, x, 0));
    OK(dlvm_glEnd(context));
}

static inline void define_point(dlvm_context *context, uint32_t list, float x) {
    OK(dlvm_glNewList(context, list, GL_COMPILE));
    draw_point(context, x);
    OK(dlvm_glEndList(context));
}
