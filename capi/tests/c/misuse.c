// Null handles, bad arguments, re-entry, and structures from other versions.

#include "check.h"

static dlvm_context *gl;

static void null_handles(void) {
    CHECK(dlvm_glVertex2f(NULL, 0, 0) == DLVM_ERROR_NULL_HANDLE);
    CHECK(dlvm_glEndList(NULL) == DLVM_ERROR_NULL_HANDLE);
    CHECK(dlvm_context_destroy(NULL) == DLVM_ERROR_NULL_HANDLE);
    CHECK(dlvm_group_destroy(NULL) == DLVM_ERROR_NULL_HANDLE);
    CHECK(dlvm_compile_job_run(NULL) == DLVM_ERROR_NULL_HANDLE);
    CHECK(dlvm_compile_job_destroy(NULL) == DLVM_ERROR_NULL_HANDLE);
    CHECK(strcmp(dlvm_last_error(NULL), "the handle is null") == 0);
    for (dlvm_status status = DLVM_OK; status <= DLVM_ERROR_INTERNAL; status++) {
        CHECK(strcmp(dlvm_status_message(status), dlvm_status_message(-1)) != 0);
    }
    CHECK(strcmp(dlvm_opcode_name(UINT32_MAX), "unknown") == 0);
}

static void bad_arguments_do_nothing(void) {
    const char *text;
    int32_t value;
    uint32_t first;
    const float position[2] = {0};
    dlvm_array array = {DLVM_ATTRIB_POSITION, 2, GL_FLOAT, false, 0, NULL, SIZE_MAX};
    gl = open_context(logging_backend(), NULL, DLVM_TIER_AUTO);
    CHECK(strcmp(dlvm_last_error(gl), "") == 0);
    CHECK(dlvm_glColor3fv(gl, NULL) == DLVM_ERROR_NULL_ARGUMENT);
    OK(dlvm_flush(gl));
    CHECK(strcmp(dlvm_last_error(gl), "dlvm_glColor3fv: a pointer argument is null") == 0);
    CHECK(dlvm_glGenLists(gl, 1, NULL) == DLVM_ERROR_NULL_ARGUMENT);
    CHECK(dlvm_glGenLists(gl, 1, &first) == DLVM_OK && first == 1);
    CHECK(dlvm_glGetIntegerv(gl, GL_VIEWPORT, &value) == DLVM_ERROR_INVALID_ARGUMENT);
    CHECK(dlvm_raise(gl, GL_NO_ERROR) == DLVM_ERROR_INVALID_ARGUMENT);
    CHECK(dlvm_invalidate(gl, 1u << 31) == DLVM_ERROR_INVALID_ARGUMENT);
    CHECK(dlvm_host_command(gl, 0, 0, 0, NULL, 1) == DLVM_ERROR_NULL_ARGUMENT);
    CHECK(dlvm_host_command(gl, 0, 0, 0, position, SIZE_MAX) == DLVM_ERROR_INVALID_ARGUMENT);
    CHECK(dlvm_attach(gl, NULL, NULL) == DLVM_ERROR_NULL_ARGUMENT);
    CHECK(dlvm_visit_list_stats(gl, NULL, NULL) == DLVM_ERROR_NULL_ARGUMENT);
    CHECK(dlvm_dump(gl, 9, DLVM_STAGE_SSA, &text) == DLVM_ERROR_NO_SUCH_LIST);
    CHECK(dlvm_dump(gl, 9, DLVM_STAGE_ASM + 1, &text) == DLVM_ERROR_INVALID_ARGUMENT);

    CHECK(dlvm_glDrawArrays(gl, GL_POINTS, 0, 1, NULL, 1) == DLVM_ERROR_NULL_ARGUMENT);
    CHECK(dlvm_glDrawArrays(gl, GL_POINTS, 0, 1, &array, 1) == DLVM_ERROR_NULL_ARGUMENT);
    array.data = position;
    CHECK(dlvm_glDrawElements(gl, GL_POINTS, 1, GL_UNSIGNED_INT, NULL, &array, 1) ==
          DLVM_ERROR_NULL_ARGUMENT);
    array.size = 5;
    CHECK(dlvm_glArrayElement(gl, 0, &array, 1) == DLVM_ERROR_INVALID_ARGUMENT);
    array.size = 2;
    array.attribute = DLVM_ATTRIB_COUNT;
    CHECK(dlvm_glArrayElement(gl, 0, &array, 1) == DLVM_ERROR_INVALID_ARGUMENT);
    RECEIVED(gl, "");

    OK(dlvm_glNewList(gl, 1, GL_COMPILE_AND_EXECUTE));
    OK(dlvm_glBegin(gl, GL_POINTS));
    CHECK(dlvm_release_buffers(gl) == DLVM_ERROR_IN_PRIMITIVE);
    OK(dlvm_glPixelStorei(gl, GL_UNPACK_ALIGNMENT, 1));
    OK(dlvm_glEnd(gl));
    RECEIVED(gl, "glBegin;error 502;glEnd;");
    OK(dlvm_context_destroy(gl));
}

static void reenter(void *user) {
    (void)user;
    CHECK(dlvm_glDeleteLists(gl, 1, 1) == DLVM_ERROR_REENTERED);
    CHECK(strstr(dlvm_last_error(gl), "dlvm_glDeleteLists: the context was used from") != NULL);
    CHECK(dlvm_context_destroy(gl) == DLVM_ERROR_REENTERED);
    LOG("refused;");
}

static void reenter_from_draw(void *user, const dlvm_draw *draw) {
    (void)draw;
    reenter(user);
}

static void callbacks_cannot_reenter(void) {
    dlvm_backend backend = logging_backend();
    backend.draw = reenter_from_draw;
    gl = open_context(backend, NULL, DLVM_TIER_JIT);
    OK(dlvm_glNewList(gl, 1, GL_COMPILE));
    OK(dlvm_attach(gl, NULL, reenter));
    draw_point(gl, 0);
    OK(dlvm_glEndList(gl));
    OK(dlvm_glCallList(gl, 1));
    RECEIVED(gl, "refused;");
    OK(dlvm_glCallList(gl, 1));
    OK(dlvm_context_destroy(gl));
    CHECK(strcmp(log_text, "refused;refused;") == 0);
    log_text[0] = 0;
}

static dlvm_status creation(const dlvm_backend *backend, const dlvm_config *config) {
    dlvm_context *context = (dlvm_context *)log_text;
    dlvm_status status = dlvm_context_create(backend, NULL, config, &context);
    CHECK((status == DLVM_OK) == (context != NULL));
    return status == DLVM_OK ? dlvm_context_destroy(context) : status;
}

static void bad_structures_make_no_context(void) {
    const dlvm_backend good = logging_backend();
    dlvm_backend backend = good;
    dlvm_config config = config_for(DLVM_TIER_JIT + 1);
    CHECK(dlvm_context_create(&good, NULL, NULL, NULL) == DLVM_ERROR_NULL_ARGUMENT);
    CHECK(creation(NULL, NULL) == DLVM_ERROR_NULL_ARGUMENT);
    CHECK(creation(&good, &config) == DLVM_ERROR_INVALID_ARGUMENT);
    backend.size = 0;
    CHECK(creation(&backend, NULL) == DLVM_ERROR_STRUCT_SIZE);
    backend.size = sizeof backend - 1;
    CHECK(creation(&backend, NULL) == DLVM_ERROR_STRUCT_SIZE);
    backend = good, backend.draw = NULL;
    CHECK(creation(&backend, NULL) == DLVM_ERROR_MISSING_CALLBACK);
    backend = good, backend.delete_buffer = log_error;
    CHECK(creation(&backend, NULL) == DLVM_ERROR_MISSING_CALLBACK);
    backend = good, backend.flags = 1u << 31;
    CHECK(creation(&backend, NULL) == DLVM_ERROR_INVALID_ARGUMENT);
}

static void older_and_newer_structures_work(void) {
    struct {
        dlvm_backend known;
        void *added;
    } newer = {logging_backend(), log_text};
    newer.known.size = sizeof newer;
    OK(creation(&newer.known, NULL));

    dlvm_backend older = logging_backend();
    older.size = offsetof(dlvm_backend, flags);
    memset(&older.flags, 0xff, sizeof older - older.size);
    gl = open_context(older, NULL, DLVM_TIER_VM);
    define_point(gl, 1, 0.5f);
    OK(dlvm_glCallList(gl, 1));
    RECEIVED(gl, "draw 0 0.5;");

    dlvm_stats stats[2];
    memset(stats, 0xff, sizeof stats);
    OK(dlvm_get_stats(gl, stats, offsetof(dlvm_stats, plain_calls)));
    CHECK(stats[0].definitions == 1 && stats[0].plain_calls == UINT64_MAX);
    OK(dlvm_get_stats(gl, stats, sizeof stats));
    CHECK(stats[0].vm_calls == 1 && stats[1].lists == 0);
    OK(dlvm_context_destroy(gl));
}

int main(void) {
    null_handles();
    bad_arguments_do_nothing();
    callbacks_cannot_reenter();
    bad_structures_make_no_context();
    older_and_newer_structures_work();
    puts("all checks passed");
    return 0;
}
