// dlvm: OpenGL display lists for GL layers, ports and renderers.
//
// Give a context every GL call that can go into a list, whether or not one is open. It records the
// call, or runs it on your dlvm_backend. Before you do anything else with the backend's state or
// pixels, call dlvm_flush.
//
// A call returns DLVM_OK, or does nothing and returns an error that dlvm_last_error describes.
// There is no global state. No GL header is needed, and the types here match GL's.
//
// Written by `UPDATE_EXPECT=1 cargo test -p dlvm-capi --test generated`. Do not edit.
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef DLVM_H
#define DLVM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The GL constants of the list API and of draws, for hosts that have no GL header.
#define DLVM_GL_COMPILE 0x1300
#define DLVM_GL_COMPILE_AND_EXECUTE 0x1301
#define DLVM_GL_LIST_INDEX 0x0b33
#define DLVM_GL_LIST_MODE 0x0b30
#define DLVM_GL_LIST_BASE 0x0b32
#define DLVM_GL_MAX_LIST_NESTING 0x0b31
#define DLVM_GL_POINTS 0x0000
#define DLVM_GL_LINES 0x0001
#define DLVM_GL_LINE_LOOP 0x0002
#define DLVM_GL_LINE_STRIP 0x0003
#define DLVM_GL_TRIANGLES 0x0004
#define DLVM_GL_TRIANGLE_STRIP 0x0005
#define DLVM_GL_TRIANGLE_FAN 0x0006
#define DLVM_GL_QUADS 0x0007
#define DLVM_GL_QUAD_STRIP 0x0008
#define DLVM_GL_POLYGON 0x0009
#define DLVM_GL_BYTE 0x1400
#define DLVM_GL_UNSIGNED_BYTE 0x1401
#define DLVM_GL_SHORT 0x1402
#define DLVM_GL_UNSIGNED_SHORT 0x1403
#define DLVM_GL_INT 0x1404
#define DLVM_GL_UNSIGNED_INT 0x1405
#define DLVM_GL_FLOAT 0x1406
#define DLVM_GL_DOUBLE 0x140a
#define DLVM_GL_INVALID_ENUM 0x0500
#define DLVM_GL_INVALID_VALUE 0x0501
#define DLVM_GL_INVALID_OPERATION 0x0502
#define DLVM_GL_STACK_OVERFLOW 0x0503
#define DLVM_GL_STACK_UNDERFLOW 0x0504
#define DLVM_GL_OUT_OF_MEMORY 0x0505

typedef struct dlvm_command dlvm_command;

// One more than the highest attribute.
#define DLVM_ATTRIB_COUNT 32

// A batch of lists for the JIT compiler. It may outlive its context.
typedef struct dlvm_compile_job dlvm_compile_job;

// Display lists for one GL context. Any thread may use it, but only one at a time.
typedef struct dlvm_context dlvm_context;

// Lists that contexts share, on any threads.
typedef struct dlvm_group dlvm_group;

// `DLVM_OK`, or why a call did nothing. GL errors are no failure: they go to the backend.
typedef int32_t dlvm_status;

// A GL enumerant.
typedef uint32_t dlvm_enum;

// A vertex attribute.
typedef uint32_t dlvm_attribute;

// An enabled vertex array.
typedef struct {
    // What it supplies.
    dlvm_attribute attribute;
    // The components in an element, 1 to 4.
    uint32_t size;
    // The type of a component, from `GL_BYTE` to `GL_FLOAT`, or `GL_DOUBLE`.
    dlvm_enum type;
    // Not 0 if integers are fractions of their range, as those of colours and normals are.
    uint32_t normalized;
    // The bytes from one element to the next, or 0 if there is no gap.
    size_t stride;
    // Element 0.
    const void *data;
    // The bytes at `data`, or `SIZE_MAX` if they are not known. A draw that goes past them raises
    // `GL_INVALID_OPERATION`.
    size_t bytes;
} dlvm_array;

// How lists are run. Every choice gives the same pixels, state and errors.
typedef uint32_t dlvm_tier;

// Who runs the JIT compiler under `DLVM_TIER_AUTO`.
typedef uint32_t dlvm_compilation;

// The settings of one context. Start from `dlvm_config_init`.
typedef struct {
    // The size of this structure.
    size_t size;
    // How lists are run.
    dlvm_tier tier;
    // Who runs the JIT compiler.
    dlvm_compilation compilation;
    // A list is replayed plainly this often before it is optimised.
    uint32_t plain_calls;
    // A list is considered for native code once it has run about this many bytecode ops.
    uint32_t hot_ops;
    // The share of elapsed time that the JIT compiler may use.
    double compile_share;
    // No more native code is made while this many bytes of it are in use.
    size_t code_budget;
    // Not zero to merge draws across transforms, which changes how positions and normals round.
    uint64_t relaxed;
} dlvm_config;

// What a vertex holds, in floats. Components that it leaves out are those of (0, 0, 0, 1).
typedef struct {
    // The floats in a vertex.
    uint32_t stride;
    // The components of each attribute, or 0 if it has its current value instead.
    uint8_t size[DLVM_ATTRIB_COUNT];
    // The floats before each attribute.
    uint8_t offset[DLVM_ATTRIB_COUNT];
} dlvm_layout;

// Indexed vertices to draw under the current state. The current values of the layout's attributes
// may be anything afterwards: dlvm sets them again before they matter.
typedef struct {
    // A primitive mode of OpenGL 1. Merged draws are points, lines or triangles.
    dlvm_enum mode;
    // What a vertex holds.
    const dlvm_layout *layout;
    // The vertices, perhaps with others that the indices do not use.
    const float *vertices;
    // The number of vertices.
    size_t vertex_count;
    // The indices. None is 0xffff.
    const uint16_t *indices;
    // The number of indices.
    size_t index_count;
} dlvm_draw;

// How a backend differs from a complete OpenGL 1 implementation.
typedef uint32_t dlvm_backend_flags;

// Data for part of a buffer.
typedef struct {
    // The buffer.
    uint32_t buffer;
    // The number of the first vertex to replace.
    size_t first_vertex;
    // The new vertices, in the buffer's layout.
    const float *vertices;
    // The number of floats in them.
    size_t float_count;
    // The number of the first index to replace.
    size_t first_index;
    // The new indices, counted from the start of the buffer.
    const uint16_t *indices;
    // The number of indices.
    size_t index_count;
} dlvm_buffer_write;

// A run of a buffer's indices.
typedef struct {
    // The first one.
    uint32_t start;
    // The one after the last.
    uint32_t end;
} dlvm_range;

// Like a `dlvm_draw` for each range, from a buffer.
typedef struct {
    // The buffer.
    uint32_t buffer;
    // The primitive mode.
    dlvm_enum mode;
    // The ranges, in drawing order.
    const dlvm_range *ranges;
    // The number of ranges.
    size_t range_count;
} dlvm_buffer_draw;

// The state in which one instance differs from the others.
typedef struct {
    // The modelview matrix, as `query` gave it.
    float modelview[16];
    // The current colour. It means nothing if the vertices have colours.
    float color[4];
} dlvm_instance;

// One mesh, drawn for each instance in turn.
typedef struct {
    // The mesh if it is in dlvm's memory, or null.
    const dlvm_draw *draw;
    // The mesh if it is one range of a buffer, or null.
    const dlvm_buffer_draw *buffer_draw;
    // The instances.
    const dlvm_instance *instances;
    // The number of instances.
    size_t instance_count;
} dlvm_instanced_draw;

// What runs commands and draws, starting in GL's initial state. Zero it, then set `size` and at
// least the first three callbacks. New fields are only ever added at the end.
//
// Callbacks run on the calling thread and must return normally. They may not call dlvm on the
// same context, and what they are given lasts only until they return.
typedef struct {
    // The size of this structure.
    size_t size;
    // The first argument of every callback.
    void *user;
    // Runs a command, and raises its errors. List calls never arrive here.
    void (*command)(void *user, const dlvm_command *command);
    // Draws from memory.
    void (*draw)(void *user, const dlvm_draw *draw);
    // Raises a GL error that dlvm has found, such as that of `glNewList(0, ...)`.
    void (*error)(void *user, dlvm_enum error);
    // Any of `DLVM_BACKEND_*`.
    dlvm_backend_flags flags;
    // `GL_MAX_MODELVIEW_STACK_DEPTH`, or 0 for 32.
    uint32_t modelview_depth;
    // `GL_MAX_PROJECTION_STACK_DEPTH`, or 0 for 2.
    uint32_t projection_depth;
    // `GL_MAX_ATTRIB_STACK_DEPTH`, or 0 for 16.
    uint32_t attrib_depth;
    // Makes room for this many vertices and indices, and returns any name for it but 0. On 0,
    // dlvm keeps the geometry in its own memory and uses `draw`.
    uint32_t (*create_buffer)(void *user, const dlvm_layout *layout, size_t vertices, size_t indices);
    // Fills part of a buffer.
    void (*write_buffer)(void *user, const dlvm_buffer_write *write);
    // Draws from a buffer.
    void (*draw_buffer)(void *user, const dlvm_buffer_draw *draw);
    // Frees a buffer.
    void (*delete_buffer)(void *user, uint32_t buffer);
    // Answers like `glGetDoublev`, or `glGetMaterialfv` unless `face` is 0, in up to 16 values,
    // and returns true if it can. dlvm asks only about state that it was told to forget, and for
    // the matrices of instances.
    bool (*query)(void *user, dlvm_enum face, dlvm_enum pname, double *values);
    // Whether the current program might use `gl_PrimitiveID` or `gl_VertexID`. Null says it might.
    bool (*program_counts_primitives)(void *user);
    // Takes repeated calls of one mesh as one draw. It leaves the modelview matrix as it is, and
    // the current colour with any value. It needs `query`, which is asked for each matrix.
    void (*draw_instances)(void *user, const dlvm_instanced_draw *draw);
} dlvm_backend;

// The limits of a group. Going over one raises `GL_OUT_OF_MEMORY`. Start from `dlvm_limits_init`.
typedef struct {
    // The size of this structure.
    size_t size;
    // The recorded size of one list. A list that is too large leaves the old definition in place.
    size_t list_bytes;
    // The recorded size of all lists together, with the same effect.
    uint64_t total_bytes;
    // The recorded bytes that one top-level call may run before it is abandoned.
    uint64_t work_per_call;
} dlvm_limits;

// Totals for one context.
typedef struct {
    // The lists that have a recording now.
    uint64_t lists;
    // The lists that were ever defined, counting each redefinition.
    uint64_t definitions;
    // Calls, nested ones too, that replayed the recording.
    uint64_t plain_calls;
    // Calls that ran bytecode.
    uint64_t vm_calls;
    // Calls that ran native code.
    uint64_t native_calls;
    // The draws that plain replay would have sent.
    uint64_t recorded_draws;
    // The draws that the backend was sent.
    uint64_t sent_draws;
    // Draws that were dropped because they were outside the view volume.
    uint64_t culled_draws;
    // The size of the recordings.
    uint64_t recorded_bytes;
    // The size of the buffers that hold optimised geometry.
    uint64_t geometry_bytes;
    // The native functions that were ever compiled.
    uint64_t jit_functions;
    // The executable memory in use.
    uint64_t jit_code_bytes;
    // The time that compiling took.
    double jit_seconds;
    // Why the JIT gave up, or null. It is lent text.
    const char *jit_failure;
} dlvm_stats;

// Figures for one list's current definition.
typedef struct {
    // Its name.
    uint32_t name;
    // The tier that it has reached.
    dlvm_tier tier;
    // Its draws as recorded.
    uint32_t recorded_draws;
    // Its draws after optimisation, or as recorded while it is on the plain tier.
    uint32_t optimized_draws;
    // Its calls.
    uint64_t calls;
    // The size of its recording.
    uint64_t recorded_bytes;
} dlvm_list_stats;

// A point in the pipeline.
typedef uint32_t dlvm_stage;

// A set of `DLVM_STATE_*` and `DLVM_HAZARD_*` bits. State that dlvm does not track, such as
// texture images or uniforms, needs no mention.
typedef uint32_t dlvm_state;

// Quads, quad strips and polygons always arrive as triangles, whose diagonals show in wireframe.
#define DLVM_BACKEND_NO_QUADS (1 << 0)

// `glBegin`, `glVertex`, `glEnd` and `glRect` are gathered into draws, outside lists too.
#define DLVM_BACKEND_NO_IMMEDIATE_MODE (1 << 1)

// Quads stay quads when draws are merged, and the backend chooses their diagonals.
#define DLVM_BACKEND_KEEP_QUADS (1 << 2)

// Interpolating equal colours can round them, so dlvm may draw unlit ones under `GL_FLAT`.
#define DLVM_BACKEND_ROUNDS_COLORS (1 << 3)

// A valid draw can fail, so an empty `glBegin`/`glEnd` pair stands in for culled draws.
#define DLVM_BACKEND_DRAWS_CAN_FAIL (1 << 4)

// Large meshes arrive in their own mode, strips joined by triangles of no area. It needs quads.
#define DLVM_BACKEND_PREFERS_STRIPS (1 << 5)

// Each list moves up through the tiers as it gets hot.
#define DLVM_TIER_AUTO 0

// Commands are replayed as they were recorded.
#define DLVM_TIER_PLAIN 1

// Lists are optimised and run as bytecode.
#define DLVM_TIER_VM 2

// Lists run as native code, or as bytecode where there can be none.
#define DLVM_TIER_JIT 3

// dlvm starts a short-lived thread for each batch.
#define DLVM_COMPILE_IN_BACKGROUND 0

// dlvm starts no thread, and the host uses `dlvm_take_compile_job`.
#define DLVM_COMPILE_MANUALLY 1

// The position. Setting it makes a vertex.
#define DLVM_ATTRIB_POSITION 0

// The normal.
#define DLVM_ATTRIB_NORMAL 1

// The primary colour.
#define DLVM_ATTRIB_COLOR 2

// The secondary colour.
#define DLVM_ATTRIB_SECONDARY_COLOR 3

// The fog coordinate.
#define DLVM_ATTRIB_FOG_COORD 4

// The colour index.
#define DLVM_ATTRIB_INDEX 5

// The edge flag, as 0 or 1.
#define DLVM_ATTRIB_EDGE_FLAG 6

// Texture coordinates. Add the unit, from 0 to 7.
#define DLVM_ATTRIB_TEX_COORD 8

// Generic attributes. Add the index, from 1 to 15; number 0 is the position.
#define DLVM_ATTRIB_GENERIC 16

// The commands as they were recorded.
#define DLVM_STAGE_RECORDED 0

// The IR before optimisation.
#define DLVM_STAGE_SSA 1

// The IR after each pass that changed it.
#define DLVM_STAGE_PASSES 2

// The IR after optimisation.
#define DLVM_STAGE_OPTIMIZED 3

// The VM's ops.
#define DLVM_STAGE_BYTECODE 4

// Cranelift's IR.
#define DLVM_STAGE_CLIF 5

// The machine code.
#define DLVM_STAGE_ASM 6

// Nothing that dlvm tracks.
#define DLVM_STATE_NONE 0

// The current colour.
#define DLVM_STATE_COLOR (1 << 0)

// All current vertex attributes.
#define DLVM_STATE_ATTRIBUTES (1 << 1)

// The front and back materials.
#define DLVM_STATE_MATERIALS (1 << 2)

// The modelview and projection stacks.
#define DLVM_STATE_MATRICES (1 << 3)

// The matrix mode.
#define DLVM_STATE_MATRIX_MODE (1 << 4)

// The front and back polygon modes.
#define DLVM_STATE_POLYGON_MODES (1 << 5)

// The binding and switches of the active texture unit.
#define DLVM_STATE_TEXTURE_UNIT (1 << 6)

// The line width.
#define DLVM_STATE_LINE_WIDTH (1 << 7)

// The point size.
#define DLVM_STATE_POINT_SIZE (1 << 8)

// The blend factors.
#define DLVM_STATE_BLEND_FUNC (1 << 9)

// The colour and depth write masks.
#define DLVM_STATE_WRITE_MASKS (1 << 10)

// What `glRenderMode` sets.
#define DLVM_STATE_RENDER_MODE (1 << 11)

// Everything that dlvm tracks. It is always safe.
#define DLVM_STATE_ALL (1 << 23)

// As a write: from now on something may count, number or capture primitives, so none is merged.
#define DLVM_HAZARD_COUNTS_PRIMITIVES (1 << 24)

// As a write: from now on what lies outside the view volume may be seen, so nothing is culled.
#define DLVM_HAZARD_MOVES_VERTICES (1 << 25)

// As a write: from now on programs that `glUseProgram` did not install may shade draws.
#define DLVM_HAZARD_USES_PROGRAMS (1 << 26)

// Success.
#define DLVM_OK 0

// The context, group or job is null.
#define DLVM_ERROR_NULL_HANDLE 1

// Another pointer that is needed is null.
#define DLVM_ERROR_NULL_ARGUMENT 2

// An argument or a field has a value that means nothing.
#define DLVM_ERROR_INVALID_ARGUMENT 3

// A structure's `size` is not that of any version of it.
#define DLVM_ERROR_STRUCT_SIZE 4

// The backend lacks a callback that it needs.
#define DLVM_ERROR_MISSING_CALLBACK 5

// The context was used from inside one of its own callbacks.
#define DLVM_ERROR_REENTERED 6

// The call cannot be made between `glBegin` and `glEnd`.
#define DLVM_ERROR_IN_PRIMITIVE 7

// The name has no recorded list.
#define DLVM_ERROR_NO_SUCH_LIST 8

// dlvm has a bug. The context can only be destroyed; its group keeps the lists.
#define DLVM_ERROR_INTERNAL 9

// The library's version, such as "0.1.0".
const char *dlvm_version(void);

// `glDrawArrays` over the given arrays, which are read now.
dlvm_status dlvm_glDrawArrays(dlvm_context *context,
                              dlvm_enum mode,
                              int32_t first,
                              int32_t count,
                              const dlvm_array *arrays,
                              size_t array_count);

// `glDrawElements` over the given arrays, which are read now.
dlvm_status dlvm_glDrawElements(dlvm_context *context,
                                dlvm_enum mode,
                                int32_t count,
                                dlvm_enum type,
                                const void *indices,
                                const dlvm_array *arrays,
                                size_t array_count);

// `glArrayElement` over the given arrays, which are read now.
dlvm_status dlvm_glArrayElement(dlvm_context *context,
                                int32_t index,
                                const dlvm_array *arrays,
                                size_t array_count);

// An opcode's name, such as "glTranslatef", or "unknown". It is never freed.
const char *dlvm_opcode_name(uint32_t opcode);

// Stores the default settings. `size` is `sizeof *config`.
dlvm_status dlvm_config_init(dlvm_config *config, size_t size);

// Makes a context, to be freed with `dlvm_context_destroy`. The structures are copied. With a
// null `group` it shares its lists with no other, and a null `config` gives the defaults.
dlvm_status dlvm_context_create(const dlvm_backend *backend,
                                const dlvm_group *group,
                                const dlvm_config *config,
                                dlvm_context **context);

// Sends the pending draw, deletes the backend's buffers and frees the context.
dlvm_status dlvm_context_destroy(dlvm_context *context);

// The last call on the context that failed and why, or "". It lasts until the next failure.
// Callbacks may use it.
const char *dlvm_last_error(const dlvm_context *context);

// Stores the default limits. `size` is `sizeof *limits`.
dlvm_status dlvm_limits_init(dlvm_limits *limits, size_t size);

// Makes an empty group, to be freed with `dlvm_group_destroy`. Null `limits` give the defaults.
dlvm_status dlvm_group_create(const dlvm_limits *limits, dlvm_group **group);

// Gives a new handle to a context's group, to be freed with `dlvm_group_destroy`.
dlvm_status dlvm_context_group(dlvm_context *context, dlvm_group **group);

// Frees a handle. The lists stay for as long as the group has another handle or a context.
dlvm_status dlvm_group_destroy(dlvm_group *group);

// Stores the totals since the context was made. `size` is `sizeof *stats`.
dlvm_status dlvm_get_stats(dlvm_context *context, dlvm_stats *stats, size_t size);

// Gives `visit` the figures of each list, in order of name. It may use the context.
dlvm_status dlvm_visit_list_stats(dlvm_context *context,
                                  void (*visit)(void *user, const dlvm_list_stats *list),
                                  void *user);

// Lends the text of a list at one stage. Lent text lasts until the context lends more or is
// destroyed.
dlvm_status dlvm_dump(dlvm_context *context, uint32_t list, dlvm_stage stage, const char **text);

// Lends a sentence about the limit behind the last `GL_OUT_OF_MEMORY`, once; otherwise null.
dlvm_status dlvm_take_exceeded_limit(dlvm_context *context, const char **text);

// Gives the job that waits under `DLVM_COMPILE_MANUALLY`, or null. Run it or destroy it.
dlvm_status dlvm_take_compile_job(dlvm_context *context, dlvm_compile_job **job);

// Compiles a job on the calling thread, which may be any, and frees it.
dlvm_status dlvm_compile_job_run(dlvm_compile_job *job);

// Frees a job without running it. Its lists stay on the VM for now.
dlvm_status dlvm_compile_job_destroy(dlvm_compile_job *job);

// `glNewList`.
dlvm_status dlvm_glNewList(dlvm_context *context, uint32_t list, dlvm_enum mode);

// `glEndList`. Only now does the name's old definition go.
dlvm_status dlvm_glEndList(dlvm_context *context);

// `glGenLists`, with its result in `first`.
dlvm_status dlvm_glGenLists(dlvm_context *context, int32_t range, uint32_t *first);

// `glDeleteLists`.
dlvm_status dlvm_glDeleteLists(dlvm_context *context, uint32_t first, int32_t range);

// `glIsList`, with its result in `is_list`.
dlvm_status dlvm_glIsList(dlvm_context *context, uint32_t list, bool *is_list);

// `glGetIntegerv` of `GL_LIST_INDEX`, `GL_LIST_MODE`, `GL_LIST_BASE` or `GL_MAX_LIST_NESTING`.
// Other names are the host's to answer, and give `DLVM_ERROR_INVALID_ARGUMENT`.
dlvm_status dlvm_glGetIntegerv(dlvm_context *context, dlvm_enum pname, int32_t *value);

// `glPixelStorei`, which says how images are read. `GL_PACK_*` settings are ignored.
dlvm_status dlvm_glPixelStorei(dlvm_context *context, dlvm_enum pname, int32_t param);

// Raises the GL error of a call that is never recorded, in its place among the others.
dlvm_status dlvm_raise(dlvm_context *context, dlvm_enum error);

// Sends everything that is deferred, so that the backend is as if it had run each command.
// Call it before reading the backend's state, errors or pixels, or drawing without dlvm.
dlvm_status dlvm_flush(dlvm_context *context);

// Sends the pending draw and the deferred changes to `state`. `DLVM_STATE_NONE` is enough for
// reading pixels, reading errors or swapping buffers.
dlvm_status dlvm_flush_for(dlvm_context *context, dlvm_state state);

// Says that the host is about to change `state` without dlvm. Call it before the change.
dlvm_status dlvm_invalidate(dlvm_context *context, dlvm_state state);

// Tells whether GL would now be between `glBegin` and `glEnd`, where most calls are errors.
dlvm_status dlvm_is_in_primitive(dlvm_context *context, bool *is_inside);

// Frees all compiled code and every buffer. Lists are compiled again as they are called.
dlvm_status dlvm_release_buffers(dlvm_context *context);

// Records or runs a command of the host's own, which reaches the backend as `DLVM_OP_Host` with
// `id` and a copy of the data. `reads` and `writes` are the state that it may use and change.
dlvm_status dlvm_host_command(dlvm_context *context,
                              uint32_t id,
                              dlvm_state reads,
                              dlvm_state writes,
                              const void *data,
                              size_t size);

// Ties what a host command refers to to the open list. `release` is called once, when no context
// can run that definition any more, or at once if no list is open; on failure it is not called.
// It may run on any thread that uses the group, and may not call dlvm.
dlvm_status dlvm_attach(dlvm_context *context, void *object, void (*release)(void *object));

// A sentence about a status. It is never null and is never freed.
const char *dlvm_status_message(dlvm_status status);

// What a command is. Other spellings, such as glTranslated, arrive converted to these.
enum dlvm_opcode {
    DLVM_OP_Attribute = 0,
    DLVM_OP_Host = 2,
    DLVM_OP_ListBase = 5,
    DLVM_OP_Begin = 6,
    DLVM_OP_End = 7,
    DLVM_OP_Rectf = 8,
    DLVM_OP_MatrixMode = 9,
    DLVM_OP_PushMatrix = 10,
    DLVM_OP_PopMatrix = 11,
    DLVM_OP_LoadIdentity = 12,
    DLVM_OP_LoadMatrixf = 13,
    DLVM_OP_MultMatrixf = 14,
    DLVM_OP_Translatef = 15,
    DLVM_OP_Rotatef = 16,
    DLVM_OP_Scalef = 17,
    DLVM_OP_Frustum = 18,
    DLVM_OP_Ortho = 19,
    DLVM_OP_Viewport = 20,
    DLVM_OP_DepthRange = 21,
    DLVM_OP_ClipPlane = 22,
    DLVM_OP_Enable = 23,
    DLVM_OP_Disable = 24,
    DLVM_OP_Hint = 25,
    DLVM_OP_PushAttrib = 26,
    DLVM_OP_PopAttrib = 27,
    DLVM_OP_ShadeModel = 28,
    DLVM_OP_ColorMaterial = 29,
    DLVM_OP_Materialfv = 30,
    DLVM_OP_Lightf = 31,
    DLVM_OP_Lighti = 32,
    DLVM_OP_Lightfv = 33,
    DLVM_OP_Lightiv = 34,
    DLVM_OP_LightModelf = 35,
    DLVM_OP_LightModeli = 36,
    DLVM_OP_LightModelfv = 37,
    DLVM_OP_LightModeliv = 38,
    DLVM_OP_Fogf = 39,
    DLVM_OP_Fogi = 40,
    DLVM_OP_Fogfv = 41,
    DLVM_OP_Fogiv = 42,
    DLVM_OP_PointSize = 43,
    DLVM_OP_PointParameterf = 44,
    DLVM_OP_PointParameteri = 45,
    DLVM_OP_PointParameterfv = 46,
    DLVM_OP_PointParameteriv = 47,
    DLVM_OP_LineWidth = 48,
    DLVM_OP_LineStipple = 49,
    DLVM_OP_CullFace = 50,
    DLVM_OP_FrontFace = 51,
    DLVM_OP_PolygonMode = 52,
    DLVM_OP_PolygonOffset = 53,
    DLVM_OP_PolygonStipple = 54,
    DLVM_OP_SampleCoverage = 55,
    DLVM_OP_ActiveTexture = 56,
    DLVM_OP_BindTexture = 57,
    DLVM_OP_PrioritizeTextures = 58,
    DLVM_OP_TexEnvf = 59,
    DLVM_OP_TexEnvi = 60,
    DLVM_OP_TexEnvfv = 61,
    DLVM_OP_TexEnviv = 62,
    DLVM_OP_TexGenf = 63,
    DLVM_OP_TexGeni = 64,
    DLVM_OP_TexGenfv = 65,
    DLVM_OP_TexGeniv = 66,
    DLVM_OP_TexParameterf = 67,
    DLVM_OP_TexParameteri = 68,
    DLVM_OP_TexParameterfv = 69,
    DLVM_OP_TexParameteriv = 70,
    DLVM_OP_TexImage1D = 71,
    DLVM_OP_TexImage2D = 72,
    DLVM_OP_TexImage3D = 73,
    DLVM_OP_TexSubImage1D = 74,
    DLVM_OP_TexSubImage2D = 75,
    DLVM_OP_TexSubImage3D = 76,
    DLVM_OP_CompressedTexImage1D = 77,
    DLVM_OP_CompressedTexImage2D = 78,
    DLVM_OP_CompressedTexImage3D = 79,
    DLVM_OP_CompressedTexSubImage1D = 80,
    DLVM_OP_CompressedTexSubImage2D = 81,
    DLVM_OP_CompressedTexSubImage3D = 82,
    DLVM_OP_CopyTexImage1D = 83,
    DLVM_OP_CopyTexImage2D = 84,
    DLVM_OP_CopyTexSubImage1D = 85,
    DLVM_OP_CopyTexSubImage2D = 86,
    DLVM_OP_CopyTexSubImage3D = 87,
    DLVM_OP_Scissor = 88,
    DLVM_OP_AlphaFunc = 89,
    DLVM_OP_StencilFunc = 90,
    DLVM_OP_StencilOp = 91,
    DLVM_OP_StencilMask = 92,
    DLVM_OP_DepthFunc = 93,
    DLVM_OP_DepthMask = 94,
    DLVM_OP_BlendFunc = 95,
    DLVM_OP_BlendFuncSeparate = 96,
    DLVM_OP_BlendEquation = 97,
    DLVM_OP_BlendColor = 98,
    DLVM_OP_LogicOp = 99,
    DLVM_OP_ColorMask = 100,
    DLVM_OP_IndexMask = 101,
    DLVM_OP_DrawBuffer = 102,
    DLVM_OP_ReadBuffer = 103,
    DLVM_OP_Clear = 104,
    DLVM_OP_ClearColor = 105,
    DLVM_OP_ClearIndex = 106,
    DLVM_OP_ClearDepth = 107,
    DLVM_OP_ClearStencil = 108,
    DLVM_OP_ClearAccum = 109,
    DLVM_OP_Accum = 110,
    DLVM_OP_RasterPos4f = 111,
    DLVM_OP_WindowPos3f = 112,
    DLVM_OP_Bitmap = 113,
    DLVM_OP_DrawPixels = 114,
    DLVM_OP_CopyPixels = 115,
    DLVM_OP_PixelZoom = 116,
    DLVM_OP_PixelTransferf = 117,
    DLVM_OP_PixelTransferi = 118,
    DLVM_OP_PixelMapfv = 119,
    DLVM_OP_PixelMapuiv = 120,
    DLVM_OP_PixelMapusv = 121,
    DLVM_OP_Map1f = 122,
    DLVM_OP_Map2f = 123,
    DLVM_OP_MapGrid1f = 124,
    DLVM_OP_MapGrid2f = 125,
    DLVM_OP_EvalCoord1f = 126,
    DLVM_OP_EvalCoord2f = 127,
    DLVM_OP_EvalPoint1 = 128,
    DLVM_OP_EvalPoint2 = 129,
    DLVM_OP_EvalMesh1 = 130,
    DLVM_OP_EvalMesh2 = 131,
    DLVM_OP_InitNames = 132,
    DLVM_OP_LoadName = 133,
    DLVM_OP_PushName = 134,
    DLVM_OP_PopName = 135,
    DLVM_OP_PassThrough = 136,
    DLVM_OP_BeginQuery = 137,
    DLVM_OP_EndQuery = 138,
    DLVM_OP_UseProgram = 139,
    DLVM_OP_Uniform1f = 140,
    DLVM_OP_Uniform2f = 141,
    DLVM_OP_Uniform3f = 142,
    DLVM_OP_Uniform4f = 143,
    DLVM_OP_Uniform1i = 144,
    DLVM_OP_Uniform2i = 145,
    DLVM_OP_Uniform3i = 146,
    DLVM_OP_Uniform4i = 147,
    DLVM_OP_Uniform1fv = 148,
    DLVM_OP_Uniform2fv = 149,
    DLVM_OP_Uniform3fv = 150,
    DLVM_OP_Uniform4fv = 151,
    DLVM_OP_Uniform1iv = 152,
    DLVM_OP_Uniform2iv = 153,
    DLVM_OP_Uniform3iv = 154,
    DLVM_OP_Uniform4iv = 155,
    DLVM_OP_UniformMatrix2fv = 156,
    DLVM_OP_UniformMatrix3fv = 157,
    DLVM_OP_UniformMatrix4fv = 158,
    DLVM_OP_UniformMatrix2x3fv = 159,
    DLVM_OP_UniformMatrix3x2fv = 160,
    DLVM_OP_UniformMatrix2x4fv = 161,
    DLVM_OP_UniformMatrix4x2fv = 162,
    DLVM_OP_UniformMatrix3x4fv = 163,
    DLVM_OP_UniformMatrix4x3fv = 164
};

// A command for the backend. The member of `args` that has the opcode's name holds its arguments.
//
// Images are already unpacked: their rows have no gaps, their bytes are in native order and their
// bits come most significant first. A pointer is null if it has no data, as after an invalid size.
struct dlvm_command {
    // A `DLVM_OP_*`. A later library may send opcodes for the entry points that it adds.
    uint32_t opcode;
    union {
        // glColor, glNormal, glVertex and their like, completed to four floats.
        struct { dlvm_attribute attribute; float value[4]; } Attribute;
        // From `dlvm_host_command`. Recorded data is aligned to four bytes.
        struct { uint32_t id; const void *data; size_t size; } Host;
        struct { uint32_t base; } ListBase;
        struct { dlvm_enum mode; } Begin;
        struct { float x1; float y1; float x2; float y2; } Rectf;
        struct { dlvm_enum mode; } MatrixMode;
        struct { const float *m; } LoadMatrixf;
        struct { const float *m; } MultMatrixf;
        struct { float x; float y; float z; } Translatef;
        struct { float angle; float x; float y; float z; } Rotatef;
        struct { float x; float y; float z; } Scalef;
        struct { double left; double right; double bottom; double top; double z_near; double z_far; } Frustum;
        struct { double left; double right; double bottom; double top; double z_near; double z_far; } Ortho;
        struct { int32_t x; int32_t y; int32_t width; int32_t height; } Viewport;
        struct { double z_near; double z_far; } DepthRange;
        struct { dlvm_enum plane; const double *equation; } ClipPlane;
        struct { dlvm_enum cap; } Enable;
        struct { dlvm_enum cap; } Disable;
        struct { dlvm_enum target; dlvm_enum mode; } Hint;
        struct { uint32_t mask; } PushAttrib;
        struct { dlvm_enum mode; } ShadeModel;
        struct { dlvm_enum face; dlvm_enum mode; } ColorMaterial;
        struct { dlvm_enum face; dlvm_enum pname; const float *params; } Materialfv;
        struct { dlvm_enum light; dlvm_enum pname; float param; } Lightf;
        struct { dlvm_enum light; dlvm_enum pname; int32_t param; } Lighti;
        struct { dlvm_enum light; dlvm_enum pname; const float *params; } Lightfv;
        struct { dlvm_enum light; dlvm_enum pname; const int32_t *params; } Lightiv;
        struct { dlvm_enum pname; float param; } LightModelf;
        struct { dlvm_enum pname; int32_t param; } LightModeli;
        struct { dlvm_enum pname; const float *params; } LightModelfv;
        struct { dlvm_enum pname; const int32_t *params; } LightModeliv;
        struct { dlvm_enum pname; float param; } Fogf;
        struct { dlvm_enum pname; int32_t param; } Fogi;
        struct { dlvm_enum pname; const float *params; } Fogfv;
        struct { dlvm_enum pname; const int32_t *params; } Fogiv;
        struct { float size; } PointSize;
        struct { dlvm_enum pname; float param; } PointParameterf;
        struct { dlvm_enum pname; int32_t param; } PointParameteri;
        struct { dlvm_enum pname; const float *params; } PointParameterfv;
        struct { dlvm_enum pname; const int32_t *params; } PointParameteriv;
        struct { float width; } LineWidth;
        struct { int32_t factor; uint16_t pattern; } LineStipple;
        struct { dlvm_enum mode; } CullFace;
        struct { dlvm_enum mode; } FrontFace;
        struct { dlvm_enum face; dlvm_enum mode; } PolygonMode;
        struct { float factor; float units; } PolygonOffset;
        struct { const void *mask; } PolygonStipple;
        struct { float value; uint8_t invert; } SampleCoverage;
        struct { dlvm_enum texture; } ActiveTexture;
        struct { dlvm_enum target; uint32_t texture; } BindTexture;
        struct { int32_t n; const uint32_t *textures; const float *priorities; } PrioritizeTextures;
        struct { dlvm_enum target; dlvm_enum pname; float param; } TexEnvf;
        struct { dlvm_enum target; dlvm_enum pname; int32_t param; } TexEnvi;
        struct { dlvm_enum target; dlvm_enum pname; const float *params; } TexEnvfv;
        struct { dlvm_enum target; dlvm_enum pname; const int32_t *params; } TexEnviv;
        struct { dlvm_enum coord; dlvm_enum pname; float param; } TexGenf;
        struct { dlvm_enum coord; dlvm_enum pname; int32_t param; } TexGeni;
        struct { dlvm_enum coord; dlvm_enum pname; const float *params; } TexGenfv;
        struct { dlvm_enum coord; dlvm_enum pname; const int32_t *params; } TexGeniv;
        struct { dlvm_enum target; dlvm_enum pname; float param; } TexParameterf;
        struct { dlvm_enum target; dlvm_enum pname; int32_t param; } TexParameteri;
        struct { dlvm_enum target; dlvm_enum pname; const float *params; } TexParameterfv;
        struct { dlvm_enum target; dlvm_enum pname; const int32_t *params; } TexParameteriv;
        struct { dlvm_enum target; int32_t level; int32_t internalformat; int32_t width; int32_t border; dlvm_enum format; dlvm_enum type; const void *pixels; } TexImage1D;
        struct { dlvm_enum target; int32_t level; int32_t internalformat; int32_t width; int32_t height; int32_t border; dlvm_enum format; dlvm_enum type; const void *pixels; } TexImage2D;
        struct { dlvm_enum target; int32_t level; int32_t internalformat; int32_t width; int32_t height; int32_t depth; int32_t border; dlvm_enum format; dlvm_enum type; const void *pixels; } TexImage3D;
        struct { dlvm_enum target; int32_t level; int32_t xoffset; int32_t width; dlvm_enum format; dlvm_enum type; const void *pixels; } TexSubImage1D;
        struct { dlvm_enum target; int32_t level; int32_t xoffset; int32_t yoffset; int32_t width; int32_t height; dlvm_enum format; dlvm_enum type; const void *pixels; } TexSubImage2D;
        struct { dlvm_enum target; int32_t level; int32_t xoffset; int32_t yoffset; int32_t zoffset; int32_t width; int32_t height; int32_t depth; dlvm_enum format; dlvm_enum type; const void *pixels; } TexSubImage3D;
        struct { dlvm_enum target; int32_t level; dlvm_enum internalformat; int32_t width; int32_t border; int32_t size; const void *data; } CompressedTexImage1D;
        struct { dlvm_enum target; int32_t level; dlvm_enum internalformat; int32_t width; int32_t height; int32_t border; int32_t size; const void *data; } CompressedTexImage2D;
        struct { dlvm_enum target; int32_t level; dlvm_enum internalformat; int32_t width; int32_t height; int32_t depth; int32_t border; int32_t size; const void *data; } CompressedTexImage3D;
        struct { dlvm_enum target; int32_t level; int32_t xoffset; int32_t width; dlvm_enum format; int32_t size; const void *data; } CompressedTexSubImage1D;
        struct { dlvm_enum target; int32_t level; int32_t xoffset; int32_t yoffset; int32_t width; int32_t height; dlvm_enum format; int32_t size; const void *data; } CompressedTexSubImage2D;
        struct { dlvm_enum target; int32_t level; int32_t xoffset; int32_t yoffset; int32_t zoffset; int32_t width; int32_t height; int32_t depth; dlvm_enum format; int32_t size; const void *data; } CompressedTexSubImage3D;
        struct { dlvm_enum target; int32_t level; dlvm_enum internalformat; int32_t x; int32_t y; int32_t width; int32_t border; } CopyTexImage1D;
        struct { dlvm_enum target; int32_t level; dlvm_enum internalformat; int32_t x; int32_t y; int32_t width; int32_t height; int32_t border; } CopyTexImage2D;
        struct { dlvm_enum target; int32_t level; int32_t xoffset; int32_t x; int32_t y; int32_t width; } CopyTexSubImage1D;
        struct { dlvm_enum target; int32_t level; int32_t xoffset; int32_t yoffset; int32_t x; int32_t y; int32_t width; int32_t height; } CopyTexSubImage2D;
        struct { dlvm_enum target; int32_t level; int32_t xoffset; int32_t yoffset; int32_t zoffset; int32_t x; int32_t y; int32_t width; int32_t height; } CopyTexSubImage3D;
        struct { int32_t x; int32_t y; int32_t width; int32_t height; } Scissor;
        struct { dlvm_enum func; float reference; } AlphaFunc;
        struct { dlvm_enum func; int32_t reference; uint32_t mask; } StencilFunc;
        struct { dlvm_enum fail; dlvm_enum zfail; dlvm_enum zpass; } StencilOp;
        struct { uint32_t mask; } StencilMask;
        struct { dlvm_enum func; } DepthFunc;
        struct { uint8_t flag; } DepthMask;
        struct { dlvm_enum sfactor; dlvm_enum dfactor; } BlendFunc;
        struct { dlvm_enum src_rgb; dlvm_enum dst_rgb; dlvm_enum src_alpha; dlvm_enum dst_alpha; } BlendFuncSeparate;
        struct { dlvm_enum mode; } BlendEquation;
        struct { float red; float green; float blue; float alpha; } BlendColor;
        struct { dlvm_enum opcode; } LogicOp;
        struct { uint8_t red; uint8_t green; uint8_t blue; uint8_t alpha; } ColorMask;
        struct { uint32_t mask; } IndexMask;
        struct { dlvm_enum buffer; } DrawBuffer;
        struct { dlvm_enum buffer; } ReadBuffer;
        struct { uint32_t mask; } Clear;
        struct { float red; float green; float blue; float alpha; } ClearColor;
        struct { float c; } ClearIndex;
        struct { double depth; } ClearDepth;
        struct { int32_t s; } ClearStencil;
        struct { float red; float green; float blue; float alpha; } ClearAccum;
        struct { dlvm_enum op; float value; } Accum;
        struct { float x; float y; float z; float w; } RasterPos4f;
        struct { float x; float y; float z; } WindowPos3f;
        struct { int32_t width; int32_t height; float xorig; float yorig; float xmove; float ymove; const void *bitmap; } Bitmap;
        struct { int32_t width; int32_t height; dlvm_enum format; dlvm_enum type; const void *pixels; } DrawPixels;
        struct { int32_t x; int32_t y; int32_t width; int32_t height; dlvm_enum type; } CopyPixels;
        struct { float xfactor; float yfactor; } PixelZoom;
        struct { dlvm_enum pname; float param; } PixelTransferf;
        struct { dlvm_enum pname; int32_t param; } PixelTransferi;
        struct { dlvm_enum map; int32_t size; const float *values; } PixelMapfv;
        struct { dlvm_enum map; int32_t size; const uint32_t *values; } PixelMapuiv;
        struct { dlvm_enum map; int32_t size; const uint16_t *values; } PixelMapusv;
        struct { dlvm_enum target; float u1; float u2; int32_t stride; int32_t order; const float *points; } Map1f;
        struct { dlvm_enum target; float u1; float u2; int32_t ustride; int32_t uorder; float v1; float v2; int32_t vstride; int32_t vorder; const float *points; } Map2f;
        struct { int32_t un; float u1; float u2; } MapGrid1f;
        struct { int32_t un; float u1; float u2; int32_t vn; float v1; float v2; } MapGrid2f;
        struct { float u; } EvalCoord1f;
        struct { float u; float v; } EvalCoord2f;
        struct { int32_t i; } EvalPoint1;
        struct { int32_t i; int32_t j; } EvalPoint2;
        struct { dlvm_enum mode; int32_t i1; int32_t i2; } EvalMesh1;
        struct { dlvm_enum mode; int32_t i1; int32_t i2; int32_t j1; int32_t j2; } EvalMesh2;
        struct { uint32_t name; } LoadName;
        struct { uint32_t name; } PushName;
        struct { float token; } PassThrough;
        struct { dlvm_enum target; uint32_t id; } BeginQuery;
        struct { dlvm_enum target; } EndQuery;
        struct { uint32_t program; } UseProgram;
        struct { int32_t location; float v0; } Uniform1f;
        struct { int32_t location; float v0; float v1; } Uniform2f;
        struct { int32_t location; float v0; float v1; float v2; } Uniform3f;
        struct { int32_t location; float v0; float v1; float v2; float v3; } Uniform4f;
        struct { int32_t location; int32_t v0; } Uniform1i;
        struct { int32_t location; int32_t v0; int32_t v1; } Uniform2i;
        struct { int32_t location; int32_t v0; int32_t v1; int32_t v2; } Uniform3i;
        struct { int32_t location; int32_t v0; int32_t v1; int32_t v2; int32_t v3; } Uniform4i;
        struct { int32_t location; int32_t n; const float *value; } Uniform1fv;
        struct { int32_t location; int32_t n; const float *value; } Uniform2fv;
        struct { int32_t location; int32_t n; const float *value; } Uniform3fv;
        struct { int32_t location; int32_t n; const float *value; } Uniform4fv;
        struct { int32_t location; int32_t n; const int32_t *value; } Uniform1iv;
        struct { int32_t location; int32_t n; const int32_t *value; } Uniform2iv;
        struct { int32_t location; int32_t n; const int32_t *value; } Uniform3iv;
        struct { int32_t location; int32_t n; const int32_t *value; } Uniform4iv;
        struct { int32_t location; int32_t n; uint8_t transpose; const float *value; } UniformMatrix2fv;
        struct { int32_t location; int32_t n; uint8_t transpose; const float *value; } UniformMatrix3fv;
        struct { int32_t location; int32_t n; uint8_t transpose; const float *value; } UniformMatrix4fv;
        struct { int32_t location; int32_t n; uint8_t transpose; const float *value; } UniformMatrix2x3fv;
        struct { int32_t location; int32_t n; uint8_t transpose; const float *value; } UniformMatrix3x2fv;
        struct { int32_t location; int32_t n; uint8_t transpose; const float *value; } UniformMatrix2x4fv;
        struct { int32_t location; int32_t n; uint8_t transpose; const float *value; } UniformMatrix4x2fv;
        struct { int32_t location; int32_t n; uint8_t transpose; const float *value; } UniformMatrix3x4fv;
        struct { int32_t location; int32_t n; uint8_t transpose; const float *value; } UniformMatrix4x3fv;
    } args;
};

// The calls that are recorded. Each takes a context, then the arguments of its GL namesake.
dlvm_status dlvm_glAccum(dlvm_context *context, dlvm_enum op, float value);
dlvm_status dlvm_glActiveTexture(dlvm_context *context, dlvm_enum texture);
dlvm_status dlvm_glAlphaFunc(dlvm_context *context, dlvm_enum func, float reference);
dlvm_status dlvm_glBegin(dlvm_context *context, dlvm_enum mode);
dlvm_status dlvm_glBeginQuery(dlvm_context *context, dlvm_enum target, uint32_t id);
dlvm_status dlvm_glBindTexture(dlvm_context *context, dlvm_enum target, uint32_t texture);
dlvm_status dlvm_glBitmap(dlvm_context *context, int32_t width, int32_t height, float xorig, float yorig, float xmove, float ymove, const void *bitmap);
dlvm_status dlvm_glBlendColor(dlvm_context *context, float red, float green, float blue, float alpha);
dlvm_status dlvm_glBlendEquation(dlvm_context *context, dlvm_enum mode);
dlvm_status dlvm_glBlendFunc(dlvm_context *context, dlvm_enum sfactor, dlvm_enum dfactor);
dlvm_status dlvm_glBlendFuncSeparate(dlvm_context *context, dlvm_enum src_rgb, dlvm_enum dst_rgb, dlvm_enum src_alpha, dlvm_enum dst_alpha);
dlvm_status dlvm_glCallList(dlvm_context *context, uint32_t list);
dlvm_status dlvm_glCallLists(dlvm_context *context, int32_t n, dlvm_enum type, const uint8_t *lists);
dlvm_status dlvm_glClear(dlvm_context *context, uint32_t mask);
dlvm_status dlvm_glClearAccum(dlvm_context *context, float red, float green, float blue, float alpha);
dlvm_status dlvm_glClearColor(dlvm_context *context, float red, float green, float blue, float alpha);
dlvm_status dlvm_glClearDepth(dlvm_context *context, double depth);
dlvm_status dlvm_glClearIndex(dlvm_context *context, float c);
dlvm_status dlvm_glClearStencil(dlvm_context *context, int32_t s);
dlvm_status dlvm_glClipPlane(dlvm_context *context, dlvm_enum plane, const double *equation);
dlvm_status dlvm_glColor3b(dlvm_context *context, int8_t red, int8_t green, int8_t blue);
dlvm_status dlvm_glColor3bv(dlvm_context *context, const int8_t *v);
dlvm_status dlvm_glColor3d(dlvm_context *context, double red, double green, double blue);
dlvm_status dlvm_glColor3dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glColor3f(dlvm_context *context, float red, float green, float blue);
dlvm_status dlvm_glColor3fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glColor3i(dlvm_context *context, int32_t red, int32_t green, int32_t blue);
dlvm_status dlvm_glColor3iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glColor3s(dlvm_context *context, int16_t red, int16_t green, int16_t blue);
dlvm_status dlvm_glColor3sv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glColor3ub(dlvm_context *context, uint8_t red, uint8_t green, uint8_t blue);
dlvm_status dlvm_glColor3ubv(dlvm_context *context, const uint8_t *v);
dlvm_status dlvm_glColor3ui(dlvm_context *context, uint32_t red, uint32_t green, uint32_t blue);
dlvm_status dlvm_glColor3uiv(dlvm_context *context, const uint32_t *v);
dlvm_status dlvm_glColor3us(dlvm_context *context, uint16_t red, uint16_t green, uint16_t blue);
dlvm_status dlvm_glColor3usv(dlvm_context *context, const uint16_t *v);
dlvm_status dlvm_glColor4b(dlvm_context *context, int8_t red, int8_t green, int8_t blue, int8_t alpha);
dlvm_status dlvm_glColor4bv(dlvm_context *context, const int8_t *v);
dlvm_status dlvm_glColor4d(dlvm_context *context, double red, double green, double blue, double alpha);
dlvm_status dlvm_glColor4dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glColor4f(dlvm_context *context, float red, float green, float blue, float alpha);
dlvm_status dlvm_glColor4fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glColor4i(dlvm_context *context, int32_t red, int32_t green, int32_t blue, int32_t alpha);
dlvm_status dlvm_glColor4iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glColor4s(dlvm_context *context, int16_t red, int16_t green, int16_t blue, int16_t alpha);
dlvm_status dlvm_glColor4sv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glColor4ub(dlvm_context *context, uint8_t red, uint8_t green, uint8_t blue, uint8_t alpha);
dlvm_status dlvm_glColor4ubv(dlvm_context *context, const uint8_t *v);
dlvm_status dlvm_glColor4ui(dlvm_context *context, uint32_t red, uint32_t green, uint32_t blue, uint32_t alpha);
dlvm_status dlvm_glColor4uiv(dlvm_context *context, const uint32_t *v);
dlvm_status dlvm_glColor4us(dlvm_context *context, uint16_t red, uint16_t green, uint16_t blue, uint16_t alpha);
dlvm_status dlvm_glColor4usv(dlvm_context *context, const uint16_t *v);
dlvm_status dlvm_glColorMask(dlvm_context *context, uint8_t red, uint8_t green, uint8_t blue, uint8_t alpha);
dlvm_status dlvm_glColorMaterial(dlvm_context *context, dlvm_enum face, dlvm_enum mode);
dlvm_status dlvm_glCompressedTexImage1D(dlvm_context *context, dlvm_enum target, int32_t level, dlvm_enum internalformat, int32_t width, int32_t border, int32_t size, const void *data);
dlvm_status dlvm_glCompressedTexImage2D(dlvm_context *context, dlvm_enum target, int32_t level, dlvm_enum internalformat, int32_t width, int32_t height, int32_t border, int32_t size, const void *data);
dlvm_status dlvm_glCompressedTexImage3D(dlvm_context *context, dlvm_enum target, int32_t level, dlvm_enum internalformat, int32_t width, int32_t height, int32_t depth, int32_t border, int32_t size, const void *data);
dlvm_status dlvm_glCompressedTexSubImage1D(dlvm_context *context, dlvm_enum target, int32_t level, int32_t xoffset, int32_t width, dlvm_enum format, int32_t size, const void *data);
dlvm_status dlvm_glCompressedTexSubImage2D(dlvm_context *context, dlvm_enum target, int32_t level, int32_t xoffset, int32_t yoffset, int32_t width, int32_t height, dlvm_enum format, int32_t size, const void *data);
dlvm_status dlvm_glCompressedTexSubImage3D(dlvm_context *context, dlvm_enum target, int32_t level, int32_t xoffset, int32_t yoffset, int32_t zoffset, int32_t width, int32_t height, int32_t depth, dlvm_enum format, int32_t size, const void *data);
dlvm_status dlvm_glCopyPixels(dlvm_context *context, int32_t x, int32_t y, int32_t width, int32_t height, dlvm_enum type);
dlvm_status dlvm_glCopyTexImage1D(dlvm_context *context, dlvm_enum target, int32_t level, dlvm_enum internalformat, int32_t x, int32_t y, int32_t width, int32_t border);
dlvm_status dlvm_glCopyTexImage2D(dlvm_context *context, dlvm_enum target, int32_t level, dlvm_enum internalformat, int32_t x, int32_t y, int32_t width, int32_t height, int32_t border);
dlvm_status dlvm_glCopyTexSubImage1D(dlvm_context *context, dlvm_enum target, int32_t level, int32_t xoffset, int32_t x, int32_t y, int32_t width);
dlvm_status dlvm_glCopyTexSubImage2D(dlvm_context *context, dlvm_enum target, int32_t level, int32_t xoffset, int32_t yoffset, int32_t x, int32_t y, int32_t width, int32_t height);
dlvm_status dlvm_glCopyTexSubImage3D(dlvm_context *context, dlvm_enum target, int32_t level, int32_t xoffset, int32_t yoffset, int32_t zoffset, int32_t x, int32_t y, int32_t width, int32_t height);
dlvm_status dlvm_glCullFace(dlvm_context *context, dlvm_enum mode);
dlvm_status dlvm_glDepthFunc(dlvm_context *context, dlvm_enum func);
dlvm_status dlvm_glDepthMask(dlvm_context *context, uint8_t flag);
dlvm_status dlvm_glDepthRange(dlvm_context *context, double z_near, double z_far);
dlvm_status dlvm_glDisable(dlvm_context *context, dlvm_enum cap);
dlvm_status dlvm_glDrawBuffer(dlvm_context *context, dlvm_enum buffer);
dlvm_status dlvm_glDrawPixels(dlvm_context *context, int32_t width, int32_t height, dlvm_enum format, dlvm_enum type, const void *pixels);
dlvm_status dlvm_glEdgeFlag(dlvm_context *context, uint8_t flag);
dlvm_status dlvm_glEdgeFlagv(dlvm_context *context, const uint8_t *flag);
dlvm_status dlvm_glEnable(dlvm_context *context, dlvm_enum cap);
dlvm_status dlvm_glEnd(dlvm_context *context);
dlvm_status dlvm_glEndQuery(dlvm_context *context, dlvm_enum target);
dlvm_status dlvm_glEvalCoord1d(dlvm_context *context, double u);
dlvm_status dlvm_glEvalCoord1dv(dlvm_context *context, const double *u);
dlvm_status dlvm_glEvalCoord1f(dlvm_context *context, float u);
dlvm_status dlvm_glEvalCoord1fv(dlvm_context *context, const float *u);
dlvm_status dlvm_glEvalCoord2d(dlvm_context *context, double u, double v);
dlvm_status dlvm_glEvalCoord2dv(dlvm_context *context, const double *u);
dlvm_status dlvm_glEvalCoord2f(dlvm_context *context, float u, float v);
dlvm_status dlvm_glEvalCoord2fv(dlvm_context *context, const float *u);
dlvm_status dlvm_glEvalMesh1(dlvm_context *context, dlvm_enum mode, int32_t i1, int32_t i2);
dlvm_status dlvm_glEvalMesh2(dlvm_context *context, dlvm_enum mode, int32_t i1, int32_t i2, int32_t j1, int32_t j2);
dlvm_status dlvm_glEvalPoint1(dlvm_context *context, int32_t i);
dlvm_status dlvm_glEvalPoint2(dlvm_context *context, int32_t i, int32_t j);
dlvm_status dlvm_glFogCoordd(dlvm_context *context, double coord);
dlvm_status dlvm_glFogCoorddv(dlvm_context *context, const double *v);
dlvm_status dlvm_glFogCoordf(dlvm_context *context, float coord);
dlvm_status dlvm_glFogCoordfv(dlvm_context *context, const float *v);
dlvm_status dlvm_glFogf(dlvm_context *context, dlvm_enum pname, float param);
dlvm_status dlvm_glFogfv(dlvm_context *context, dlvm_enum pname, const float *params);
dlvm_status dlvm_glFogi(dlvm_context *context, dlvm_enum pname, int32_t param);
dlvm_status dlvm_glFogiv(dlvm_context *context, dlvm_enum pname, const int32_t *params);
dlvm_status dlvm_glFrontFace(dlvm_context *context, dlvm_enum mode);
dlvm_status dlvm_glFrustum(dlvm_context *context, double left, double right, double bottom, double top, double z_near, double z_far);
dlvm_status dlvm_glHint(dlvm_context *context, dlvm_enum target, dlvm_enum mode);
dlvm_status dlvm_glIndexMask(dlvm_context *context, uint32_t mask);
dlvm_status dlvm_glIndexd(dlvm_context *context, double c);
dlvm_status dlvm_glIndexdv(dlvm_context *context, const double *v);
dlvm_status dlvm_glIndexf(dlvm_context *context, float c);
dlvm_status dlvm_glIndexfv(dlvm_context *context, const float *v);
dlvm_status dlvm_glIndexi(dlvm_context *context, int32_t c);
dlvm_status dlvm_glIndexiv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glIndexs(dlvm_context *context, int16_t c);
dlvm_status dlvm_glIndexsv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glIndexub(dlvm_context *context, uint8_t c);
dlvm_status dlvm_glIndexubv(dlvm_context *context, const uint8_t *v);
dlvm_status dlvm_glInitNames(dlvm_context *context);
dlvm_status dlvm_glLightModelf(dlvm_context *context, dlvm_enum pname, float param);
dlvm_status dlvm_glLightModelfv(dlvm_context *context, dlvm_enum pname, const float *params);
dlvm_status dlvm_glLightModeli(dlvm_context *context, dlvm_enum pname, int32_t param);
dlvm_status dlvm_glLightModeliv(dlvm_context *context, dlvm_enum pname, const int32_t *params);
dlvm_status dlvm_glLightf(dlvm_context *context, dlvm_enum light, dlvm_enum pname, float param);
dlvm_status dlvm_glLightfv(dlvm_context *context, dlvm_enum light, dlvm_enum pname, const float *params);
dlvm_status dlvm_glLighti(dlvm_context *context, dlvm_enum light, dlvm_enum pname, int32_t param);
dlvm_status dlvm_glLightiv(dlvm_context *context, dlvm_enum light, dlvm_enum pname, const int32_t *params);
dlvm_status dlvm_glLineStipple(dlvm_context *context, int32_t factor, uint16_t pattern);
dlvm_status dlvm_glLineWidth(dlvm_context *context, float width);
dlvm_status dlvm_glListBase(dlvm_context *context, uint32_t base);
dlvm_status dlvm_glLoadIdentity(dlvm_context *context);
dlvm_status dlvm_glLoadMatrixd(dlvm_context *context, const double *m);
dlvm_status dlvm_glLoadMatrixf(dlvm_context *context, const float *m);
dlvm_status dlvm_glLoadName(dlvm_context *context, uint32_t name);
dlvm_status dlvm_glLoadTransposeMatrixd(dlvm_context *context, const double *m);
dlvm_status dlvm_glLoadTransposeMatrixf(dlvm_context *context, const float *m);
dlvm_status dlvm_glLogicOp(dlvm_context *context, dlvm_enum opcode);
dlvm_status dlvm_glMap1d(dlvm_context *context, dlvm_enum target, double u1, double u2, int32_t stride, int32_t order, const double *points);
dlvm_status dlvm_glMap1f(dlvm_context *context, dlvm_enum target, float u1, float u2, int32_t stride, int32_t order, const float *points);
dlvm_status dlvm_glMap2d(dlvm_context *context, dlvm_enum target, double u1, double u2, int32_t ustride, int32_t uorder, double v1, double v2, int32_t vstride, int32_t vorder, const double *points);
dlvm_status dlvm_glMap2f(dlvm_context *context, dlvm_enum target, float u1, float u2, int32_t ustride, int32_t uorder, float v1, float v2, int32_t vstride, int32_t vorder, const float *points);
dlvm_status dlvm_glMapGrid1d(dlvm_context *context, int32_t un, double u1, double u2);
dlvm_status dlvm_glMapGrid1f(dlvm_context *context, int32_t un, float u1, float u2);
dlvm_status dlvm_glMapGrid2d(dlvm_context *context, int32_t un, double u1, double u2, int32_t vn, double v1, double v2);
dlvm_status dlvm_glMapGrid2f(dlvm_context *context, int32_t un, float u1, float u2, int32_t vn, float v1, float v2);
dlvm_status dlvm_glMaterialf(dlvm_context *context, dlvm_enum face, dlvm_enum pname, float param);
dlvm_status dlvm_glMaterialfv(dlvm_context *context, dlvm_enum face, dlvm_enum pname, const float *params);
dlvm_status dlvm_glMateriali(dlvm_context *context, dlvm_enum face, dlvm_enum pname, int32_t param);
dlvm_status dlvm_glMaterialiv(dlvm_context *context, dlvm_enum face, dlvm_enum pname, const int32_t *params);
dlvm_status dlvm_glMatrixMode(dlvm_context *context, dlvm_enum mode);
dlvm_status dlvm_glMultMatrixd(dlvm_context *context, const double *m);
dlvm_status dlvm_glMultMatrixf(dlvm_context *context, const float *m);
dlvm_status dlvm_glMultTransposeMatrixd(dlvm_context *context, const double *m);
dlvm_status dlvm_glMultTransposeMatrixf(dlvm_context *context, const float *m);
dlvm_status dlvm_glMultiTexCoord1d(dlvm_context *context, dlvm_enum target, double s);
dlvm_status dlvm_glMultiTexCoord1dv(dlvm_context *context, dlvm_enum target, const double *v);
dlvm_status dlvm_glMultiTexCoord1f(dlvm_context *context, dlvm_enum target, float s);
dlvm_status dlvm_glMultiTexCoord1fv(dlvm_context *context, dlvm_enum target, const float *v);
dlvm_status dlvm_glMultiTexCoord1i(dlvm_context *context, dlvm_enum target, int32_t s);
dlvm_status dlvm_glMultiTexCoord1iv(dlvm_context *context, dlvm_enum target, const int32_t *v);
dlvm_status dlvm_glMultiTexCoord1s(dlvm_context *context, dlvm_enum target, int16_t s);
dlvm_status dlvm_glMultiTexCoord1sv(dlvm_context *context, dlvm_enum target, const int16_t *v);
dlvm_status dlvm_glMultiTexCoord2d(dlvm_context *context, dlvm_enum target, double s, double t);
dlvm_status dlvm_glMultiTexCoord2dv(dlvm_context *context, dlvm_enum target, const double *v);
dlvm_status dlvm_glMultiTexCoord2f(dlvm_context *context, dlvm_enum target, float s, float t);
dlvm_status dlvm_glMultiTexCoord2fv(dlvm_context *context, dlvm_enum target, const float *v);
dlvm_status dlvm_glMultiTexCoord2i(dlvm_context *context, dlvm_enum target, int32_t s, int32_t t);
dlvm_status dlvm_glMultiTexCoord2iv(dlvm_context *context, dlvm_enum target, const int32_t *v);
dlvm_status dlvm_glMultiTexCoord2s(dlvm_context *context, dlvm_enum target, int16_t s, int16_t t);
dlvm_status dlvm_glMultiTexCoord2sv(dlvm_context *context, dlvm_enum target, const int16_t *v);
dlvm_status dlvm_glMultiTexCoord3d(dlvm_context *context, dlvm_enum target, double s, double t, double r);
dlvm_status dlvm_glMultiTexCoord3dv(dlvm_context *context, dlvm_enum target, const double *v);
dlvm_status dlvm_glMultiTexCoord3f(dlvm_context *context, dlvm_enum target, float s, float t, float r);
dlvm_status dlvm_glMultiTexCoord3fv(dlvm_context *context, dlvm_enum target, const float *v);
dlvm_status dlvm_glMultiTexCoord3i(dlvm_context *context, dlvm_enum target, int32_t s, int32_t t, int32_t r);
dlvm_status dlvm_glMultiTexCoord3iv(dlvm_context *context, dlvm_enum target, const int32_t *v);
dlvm_status dlvm_glMultiTexCoord3s(dlvm_context *context, dlvm_enum target, int16_t s, int16_t t, int16_t r);
dlvm_status dlvm_glMultiTexCoord3sv(dlvm_context *context, dlvm_enum target, const int16_t *v);
dlvm_status dlvm_glMultiTexCoord4d(dlvm_context *context, dlvm_enum target, double s, double t, double r, double q);
dlvm_status dlvm_glMultiTexCoord4dv(dlvm_context *context, dlvm_enum target, const double *v);
dlvm_status dlvm_glMultiTexCoord4f(dlvm_context *context, dlvm_enum target, float s, float t, float r, float q);
dlvm_status dlvm_glMultiTexCoord4fv(dlvm_context *context, dlvm_enum target, const float *v);
dlvm_status dlvm_glMultiTexCoord4i(dlvm_context *context, dlvm_enum target, int32_t s, int32_t t, int32_t r, int32_t q);
dlvm_status dlvm_glMultiTexCoord4iv(dlvm_context *context, dlvm_enum target, const int32_t *v);
dlvm_status dlvm_glMultiTexCoord4s(dlvm_context *context, dlvm_enum target, int16_t s, int16_t t, int16_t r, int16_t q);
dlvm_status dlvm_glMultiTexCoord4sv(dlvm_context *context, dlvm_enum target, const int16_t *v);
dlvm_status dlvm_glNormal3b(dlvm_context *context, int8_t nx, int8_t ny, int8_t nz);
dlvm_status dlvm_glNormal3bv(dlvm_context *context, const int8_t *v);
dlvm_status dlvm_glNormal3d(dlvm_context *context, double nx, double ny, double nz);
dlvm_status dlvm_glNormal3dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glNormal3f(dlvm_context *context, float nx, float ny, float nz);
dlvm_status dlvm_glNormal3fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glNormal3i(dlvm_context *context, int32_t nx, int32_t ny, int32_t nz);
dlvm_status dlvm_glNormal3iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glNormal3s(dlvm_context *context, int16_t nx, int16_t ny, int16_t nz);
dlvm_status dlvm_glNormal3sv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glOrtho(dlvm_context *context, double left, double right, double bottom, double top, double z_near, double z_far);
dlvm_status dlvm_glPassThrough(dlvm_context *context, float token);
dlvm_status dlvm_glPixelMapfv(dlvm_context *context, dlvm_enum map, int32_t size, const float *values);
dlvm_status dlvm_glPixelMapuiv(dlvm_context *context, dlvm_enum map, int32_t size, const uint32_t *values);
dlvm_status dlvm_glPixelMapusv(dlvm_context *context, dlvm_enum map, int32_t size, const uint16_t *values);
dlvm_status dlvm_glPixelTransferf(dlvm_context *context, dlvm_enum pname, float param);
dlvm_status dlvm_glPixelTransferi(dlvm_context *context, dlvm_enum pname, int32_t param);
dlvm_status dlvm_glPixelZoom(dlvm_context *context, float xfactor, float yfactor);
dlvm_status dlvm_glPointParameterf(dlvm_context *context, dlvm_enum pname, float param);
dlvm_status dlvm_glPointParameterfv(dlvm_context *context, dlvm_enum pname, const float *params);
dlvm_status dlvm_glPointParameteri(dlvm_context *context, dlvm_enum pname, int32_t param);
dlvm_status dlvm_glPointParameteriv(dlvm_context *context, dlvm_enum pname, const int32_t *params);
dlvm_status dlvm_glPointSize(dlvm_context *context, float size);
dlvm_status dlvm_glPolygonMode(dlvm_context *context, dlvm_enum face, dlvm_enum mode);
dlvm_status dlvm_glPolygonOffset(dlvm_context *context, float factor, float units);
dlvm_status dlvm_glPolygonStipple(dlvm_context *context, const void *mask);
dlvm_status dlvm_glPopAttrib(dlvm_context *context);
dlvm_status dlvm_glPopMatrix(dlvm_context *context);
dlvm_status dlvm_glPopName(dlvm_context *context);
dlvm_status dlvm_glPrioritizeTextures(dlvm_context *context, int32_t n, const uint32_t *textures, const float *priorities);
dlvm_status dlvm_glPushAttrib(dlvm_context *context, uint32_t mask);
dlvm_status dlvm_glPushMatrix(dlvm_context *context);
dlvm_status dlvm_glPushName(dlvm_context *context, uint32_t name);
dlvm_status dlvm_glRasterPos2d(dlvm_context *context, double x, double y);
dlvm_status dlvm_glRasterPos2dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glRasterPos2f(dlvm_context *context, float x, float y);
dlvm_status dlvm_glRasterPos2fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glRasterPos2i(dlvm_context *context, int32_t x, int32_t y);
dlvm_status dlvm_glRasterPos2iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glRasterPos2s(dlvm_context *context, int16_t x, int16_t y);
dlvm_status dlvm_glRasterPos2sv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glRasterPos3d(dlvm_context *context, double x, double y, double z);
dlvm_status dlvm_glRasterPos3dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glRasterPos3f(dlvm_context *context, float x, float y, float z);
dlvm_status dlvm_glRasterPos3fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glRasterPos3i(dlvm_context *context, int32_t x, int32_t y, int32_t z);
dlvm_status dlvm_glRasterPos3iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glRasterPos3s(dlvm_context *context, int16_t x, int16_t y, int16_t z);
dlvm_status dlvm_glRasterPos3sv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glRasterPos4d(dlvm_context *context, double x, double y, double z, double w);
dlvm_status dlvm_glRasterPos4dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glRasterPos4f(dlvm_context *context, float x, float y, float z, float w);
dlvm_status dlvm_glRasterPos4fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glRasterPos4i(dlvm_context *context, int32_t x, int32_t y, int32_t z, int32_t w);
dlvm_status dlvm_glRasterPos4iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glRasterPos4s(dlvm_context *context, int16_t x, int16_t y, int16_t z, int16_t w);
dlvm_status dlvm_glRasterPos4sv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glReadBuffer(dlvm_context *context, dlvm_enum buffer);
dlvm_status dlvm_glRectd(dlvm_context *context, double x1, double y1, double x2, double y2);
dlvm_status dlvm_glRectdv(dlvm_context *context, const double *v1, const double *v2);
dlvm_status dlvm_glRectf(dlvm_context *context, float x1, float y1, float x2, float y2);
dlvm_status dlvm_glRectfv(dlvm_context *context, const float *v1, const float *v2);
dlvm_status dlvm_glRecti(dlvm_context *context, int32_t x1, int32_t y1, int32_t x2, int32_t y2);
dlvm_status dlvm_glRectiv(dlvm_context *context, const int32_t *v1, const int32_t *v2);
dlvm_status dlvm_glRects(dlvm_context *context, int16_t x1, int16_t y1, int16_t x2, int16_t y2);
dlvm_status dlvm_glRectsv(dlvm_context *context, const int16_t *v1, const int16_t *v2);
dlvm_status dlvm_glRotated(dlvm_context *context, double angle, double x, double y, double z);
dlvm_status dlvm_glRotatef(dlvm_context *context, float angle, float x, float y, float z);
dlvm_status dlvm_glSampleCoverage(dlvm_context *context, float value, uint8_t invert);
dlvm_status dlvm_glScaled(dlvm_context *context, double x, double y, double z);
dlvm_status dlvm_glScalef(dlvm_context *context, float x, float y, float z);
dlvm_status dlvm_glScissor(dlvm_context *context, int32_t x, int32_t y, int32_t width, int32_t height);
dlvm_status dlvm_glSecondaryColor3b(dlvm_context *context, int8_t red, int8_t green, int8_t blue);
dlvm_status dlvm_glSecondaryColor3bv(dlvm_context *context, const int8_t *v);
dlvm_status dlvm_glSecondaryColor3d(dlvm_context *context, double red, double green, double blue);
dlvm_status dlvm_glSecondaryColor3dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glSecondaryColor3f(dlvm_context *context, float red, float green, float blue);
dlvm_status dlvm_glSecondaryColor3fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glSecondaryColor3i(dlvm_context *context, int32_t red, int32_t green, int32_t blue);
dlvm_status dlvm_glSecondaryColor3iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glSecondaryColor3s(dlvm_context *context, int16_t red, int16_t green, int16_t blue);
dlvm_status dlvm_glSecondaryColor3sv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glSecondaryColor3ub(dlvm_context *context, uint8_t red, uint8_t green, uint8_t blue);
dlvm_status dlvm_glSecondaryColor3ubv(dlvm_context *context, const uint8_t *v);
dlvm_status dlvm_glSecondaryColor3ui(dlvm_context *context, uint32_t red, uint32_t green, uint32_t blue);
dlvm_status dlvm_glSecondaryColor3uiv(dlvm_context *context, const uint32_t *v);
dlvm_status dlvm_glSecondaryColor3us(dlvm_context *context, uint16_t red, uint16_t green, uint16_t blue);
dlvm_status dlvm_glSecondaryColor3usv(dlvm_context *context, const uint16_t *v);
dlvm_status dlvm_glShadeModel(dlvm_context *context, dlvm_enum mode);
dlvm_status dlvm_glStencilFunc(dlvm_context *context, dlvm_enum func, int32_t reference, uint32_t mask);
dlvm_status dlvm_glStencilMask(dlvm_context *context, uint32_t mask);
dlvm_status dlvm_glStencilOp(dlvm_context *context, dlvm_enum fail, dlvm_enum zfail, dlvm_enum zpass);
dlvm_status dlvm_glTexCoord1d(dlvm_context *context, double s);
dlvm_status dlvm_glTexCoord1dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glTexCoord1f(dlvm_context *context, float s);
dlvm_status dlvm_glTexCoord1fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glTexCoord1i(dlvm_context *context, int32_t s);
dlvm_status dlvm_glTexCoord1iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glTexCoord1s(dlvm_context *context, int16_t s);
dlvm_status dlvm_glTexCoord1sv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glTexCoord2d(dlvm_context *context, double s, double t);
dlvm_status dlvm_glTexCoord2dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glTexCoord2f(dlvm_context *context, float s, float t);
dlvm_status dlvm_glTexCoord2fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glTexCoord2i(dlvm_context *context, int32_t s, int32_t t);
dlvm_status dlvm_glTexCoord2iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glTexCoord2s(dlvm_context *context, int16_t s, int16_t t);
dlvm_status dlvm_glTexCoord2sv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glTexCoord3d(dlvm_context *context, double s, double t, double r);
dlvm_status dlvm_glTexCoord3dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glTexCoord3f(dlvm_context *context, float s, float t, float r);
dlvm_status dlvm_glTexCoord3fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glTexCoord3i(dlvm_context *context, int32_t s, int32_t t, int32_t r);
dlvm_status dlvm_glTexCoord3iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glTexCoord3s(dlvm_context *context, int16_t s, int16_t t, int16_t r);
dlvm_status dlvm_glTexCoord3sv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glTexCoord4d(dlvm_context *context, double s, double t, double r, double q);
dlvm_status dlvm_glTexCoord4dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glTexCoord4f(dlvm_context *context, float s, float t, float r, float q);
dlvm_status dlvm_glTexCoord4fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glTexCoord4i(dlvm_context *context, int32_t s, int32_t t, int32_t r, int32_t q);
dlvm_status dlvm_glTexCoord4iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glTexCoord4s(dlvm_context *context, int16_t s, int16_t t, int16_t r, int16_t q);
dlvm_status dlvm_glTexCoord4sv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glTexEnvf(dlvm_context *context, dlvm_enum target, dlvm_enum pname, float param);
dlvm_status dlvm_glTexEnvfv(dlvm_context *context, dlvm_enum target, dlvm_enum pname, const float *params);
dlvm_status dlvm_glTexEnvi(dlvm_context *context, dlvm_enum target, dlvm_enum pname, int32_t param);
dlvm_status dlvm_glTexEnviv(dlvm_context *context, dlvm_enum target, dlvm_enum pname, const int32_t *params);
dlvm_status dlvm_glTexGend(dlvm_context *context, dlvm_enum coord, dlvm_enum pname, double param);
dlvm_status dlvm_glTexGendv(dlvm_context *context, dlvm_enum coord, dlvm_enum pname, const double *params);
dlvm_status dlvm_glTexGenf(dlvm_context *context, dlvm_enum coord, dlvm_enum pname, float param);
dlvm_status dlvm_glTexGenfv(dlvm_context *context, dlvm_enum coord, dlvm_enum pname, const float *params);
dlvm_status dlvm_glTexGeni(dlvm_context *context, dlvm_enum coord, dlvm_enum pname, int32_t param);
dlvm_status dlvm_glTexGeniv(dlvm_context *context, dlvm_enum coord, dlvm_enum pname, const int32_t *params);
dlvm_status dlvm_glTexImage1D(dlvm_context *context, dlvm_enum target, int32_t level, int32_t internalformat, int32_t width, int32_t border, dlvm_enum format, dlvm_enum type, const void *pixels);
dlvm_status dlvm_glTexImage2D(dlvm_context *context, dlvm_enum target, int32_t level, int32_t internalformat, int32_t width, int32_t height, int32_t border, dlvm_enum format, dlvm_enum type, const void *pixels);
dlvm_status dlvm_glTexImage3D(dlvm_context *context, dlvm_enum target, int32_t level, int32_t internalformat, int32_t width, int32_t height, int32_t depth, int32_t border, dlvm_enum format, dlvm_enum type, const void *pixels);
dlvm_status dlvm_glTexParameterf(dlvm_context *context, dlvm_enum target, dlvm_enum pname, float param);
dlvm_status dlvm_glTexParameterfv(dlvm_context *context, dlvm_enum target, dlvm_enum pname, const float *params);
dlvm_status dlvm_glTexParameteri(dlvm_context *context, dlvm_enum target, dlvm_enum pname, int32_t param);
dlvm_status dlvm_glTexParameteriv(dlvm_context *context, dlvm_enum target, dlvm_enum pname, const int32_t *params);
dlvm_status dlvm_glTexSubImage1D(dlvm_context *context, dlvm_enum target, int32_t level, int32_t xoffset, int32_t width, dlvm_enum format, dlvm_enum type, const void *pixels);
dlvm_status dlvm_glTexSubImage2D(dlvm_context *context, dlvm_enum target, int32_t level, int32_t xoffset, int32_t yoffset, int32_t width, int32_t height, dlvm_enum format, dlvm_enum type, const void *pixels);
dlvm_status dlvm_glTexSubImage3D(dlvm_context *context, dlvm_enum target, int32_t level, int32_t xoffset, int32_t yoffset, int32_t zoffset, int32_t width, int32_t height, int32_t depth, dlvm_enum format, dlvm_enum type, const void *pixels);
dlvm_status dlvm_glTranslated(dlvm_context *context, double x, double y, double z);
dlvm_status dlvm_glTranslatef(dlvm_context *context, float x, float y, float z);
dlvm_status dlvm_glUniform1f(dlvm_context *context, int32_t location, float v0);
dlvm_status dlvm_glUniform1fv(dlvm_context *context, int32_t location, int32_t n, const float *value);
dlvm_status dlvm_glUniform1i(dlvm_context *context, int32_t location, int32_t v0);
dlvm_status dlvm_glUniform1iv(dlvm_context *context, int32_t location, int32_t n, const int32_t *value);
dlvm_status dlvm_glUniform2f(dlvm_context *context, int32_t location, float v0, float v1);
dlvm_status dlvm_glUniform2fv(dlvm_context *context, int32_t location, int32_t n, const float *value);
dlvm_status dlvm_glUniform2i(dlvm_context *context, int32_t location, int32_t v0, int32_t v1);
dlvm_status dlvm_glUniform2iv(dlvm_context *context, int32_t location, int32_t n, const int32_t *value);
dlvm_status dlvm_glUniform3f(dlvm_context *context, int32_t location, float v0, float v1, float v2);
dlvm_status dlvm_glUniform3fv(dlvm_context *context, int32_t location, int32_t n, const float *value);
dlvm_status dlvm_glUniform3i(dlvm_context *context, int32_t location, int32_t v0, int32_t v1, int32_t v2);
dlvm_status dlvm_glUniform3iv(dlvm_context *context, int32_t location, int32_t n, const int32_t *value);
dlvm_status dlvm_glUniform4f(dlvm_context *context, int32_t location, float v0, float v1, float v2, float v3);
dlvm_status dlvm_glUniform4fv(dlvm_context *context, int32_t location, int32_t n, const float *value);
dlvm_status dlvm_glUniform4i(dlvm_context *context, int32_t location, int32_t v0, int32_t v1, int32_t v2, int32_t v3);
dlvm_status dlvm_glUniform4iv(dlvm_context *context, int32_t location, int32_t n, const int32_t *value);
dlvm_status dlvm_glUniformMatrix2fv(dlvm_context *context, int32_t location, int32_t n, uint8_t transpose, const float *value);
dlvm_status dlvm_glUniformMatrix2x3fv(dlvm_context *context, int32_t location, int32_t n, uint8_t transpose, const float *value);
dlvm_status dlvm_glUniformMatrix2x4fv(dlvm_context *context, int32_t location, int32_t n, uint8_t transpose, const float *value);
dlvm_status dlvm_glUniformMatrix3fv(dlvm_context *context, int32_t location, int32_t n, uint8_t transpose, const float *value);
dlvm_status dlvm_glUniformMatrix3x2fv(dlvm_context *context, int32_t location, int32_t n, uint8_t transpose, const float *value);
dlvm_status dlvm_glUniformMatrix3x4fv(dlvm_context *context, int32_t location, int32_t n, uint8_t transpose, const float *value);
dlvm_status dlvm_glUniformMatrix4fv(dlvm_context *context, int32_t location, int32_t n, uint8_t transpose, const float *value);
dlvm_status dlvm_glUniformMatrix4x2fv(dlvm_context *context, int32_t location, int32_t n, uint8_t transpose, const float *value);
dlvm_status dlvm_glUniformMatrix4x3fv(dlvm_context *context, int32_t location, int32_t n, uint8_t transpose, const float *value);
dlvm_status dlvm_glUseProgram(dlvm_context *context, uint32_t program);
dlvm_status dlvm_glVertex2d(dlvm_context *context, double x, double y);
dlvm_status dlvm_glVertex2dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glVertex2f(dlvm_context *context, float x, float y);
dlvm_status dlvm_glVertex2fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glVertex2i(dlvm_context *context, int32_t x, int32_t y);
dlvm_status dlvm_glVertex2iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glVertex2s(dlvm_context *context, int16_t x, int16_t y);
dlvm_status dlvm_glVertex2sv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glVertex3d(dlvm_context *context, double x, double y, double z);
dlvm_status dlvm_glVertex3dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glVertex3f(dlvm_context *context, float x, float y, float z);
dlvm_status dlvm_glVertex3fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glVertex3i(dlvm_context *context, int32_t x, int32_t y, int32_t z);
dlvm_status dlvm_glVertex3iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glVertex3s(dlvm_context *context, int16_t x, int16_t y, int16_t z);
dlvm_status dlvm_glVertex3sv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glVertex4d(dlvm_context *context, double x, double y, double z, double w);
dlvm_status dlvm_glVertex4dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glVertex4f(dlvm_context *context, float x, float y, float z, float w);
dlvm_status dlvm_glVertex4fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glVertex4i(dlvm_context *context, int32_t x, int32_t y, int32_t z, int32_t w);
dlvm_status dlvm_glVertex4iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glVertex4s(dlvm_context *context, int16_t x, int16_t y, int16_t z, int16_t w);
dlvm_status dlvm_glVertex4sv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glVertexAttrib1d(dlvm_context *context, uint32_t index, double x);
dlvm_status dlvm_glVertexAttrib1dv(dlvm_context *context, uint32_t index, const double *v);
dlvm_status dlvm_glVertexAttrib1f(dlvm_context *context, uint32_t index, float x);
dlvm_status dlvm_glVertexAttrib1fv(dlvm_context *context, uint32_t index, const float *v);
dlvm_status dlvm_glVertexAttrib1s(dlvm_context *context, uint32_t index, int16_t x);
dlvm_status dlvm_glVertexAttrib1sv(dlvm_context *context, uint32_t index, const int16_t *v);
dlvm_status dlvm_glVertexAttrib2d(dlvm_context *context, uint32_t index, double x, double y);
dlvm_status dlvm_glVertexAttrib2dv(dlvm_context *context, uint32_t index, const double *v);
dlvm_status dlvm_glVertexAttrib2f(dlvm_context *context, uint32_t index, float x, float y);
dlvm_status dlvm_glVertexAttrib2fv(dlvm_context *context, uint32_t index, const float *v);
dlvm_status dlvm_glVertexAttrib2s(dlvm_context *context, uint32_t index, int16_t x, int16_t y);
dlvm_status dlvm_glVertexAttrib2sv(dlvm_context *context, uint32_t index, const int16_t *v);
dlvm_status dlvm_glVertexAttrib3d(dlvm_context *context, uint32_t index, double x, double y, double z);
dlvm_status dlvm_glVertexAttrib3dv(dlvm_context *context, uint32_t index, const double *v);
dlvm_status dlvm_glVertexAttrib3f(dlvm_context *context, uint32_t index, float x, float y, float z);
dlvm_status dlvm_glVertexAttrib3fv(dlvm_context *context, uint32_t index, const float *v);
dlvm_status dlvm_glVertexAttrib3s(dlvm_context *context, uint32_t index, int16_t x, int16_t y, int16_t z);
dlvm_status dlvm_glVertexAttrib3sv(dlvm_context *context, uint32_t index, const int16_t *v);
dlvm_status dlvm_glVertexAttrib4Nbv(dlvm_context *context, uint32_t index, const int8_t *v);
dlvm_status dlvm_glVertexAttrib4Niv(dlvm_context *context, uint32_t index, const int32_t *v);
dlvm_status dlvm_glVertexAttrib4Nsv(dlvm_context *context, uint32_t index, const int16_t *v);
dlvm_status dlvm_glVertexAttrib4Nub(dlvm_context *context, uint32_t index, uint8_t x, uint8_t y, uint8_t z, uint8_t w);
dlvm_status dlvm_glVertexAttrib4Nubv(dlvm_context *context, uint32_t index, const uint8_t *v);
dlvm_status dlvm_glVertexAttrib4Nuiv(dlvm_context *context, uint32_t index, const uint32_t *v);
dlvm_status dlvm_glVertexAttrib4Nusv(dlvm_context *context, uint32_t index, const uint16_t *v);
dlvm_status dlvm_glVertexAttrib4bv(dlvm_context *context, uint32_t index, const int8_t *v);
dlvm_status dlvm_glVertexAttrib4d(dlvm_context *context, uint32_t index, double x, double y, double z, double w);
dlvm_status dlvm_glVertexAttrib4dv(dlvm_context *context, uint32_t index, const double *v);
dlvm_status dlvm_glVertexAttrib4f(dlvm_context *context, uint32_t index, float x, float y, float z, float w);
dlvm_status dlvm_glVertexAttrib4fv(dlvm_context *context, uint32_t index, const float *v);
dlvm_status dlvm_glVertexAttrib4iv(dlvm_context *context, uint32_t index, const int32_t *v);
dlvm_status dlvm_glVertexAttrib4s(dlvm_context *context, uint32_t index, int16_t x, int16_t y, int16_t z, int16_t w);
dlvm_status dlvm_glVertexAttrib4sv(dlvm_context *context, uint32_t index, const int16_t *v);
dlvm_status dlvm_glVertexAttrib4ubv(dlvm_context *context, uint32_t index, const uint8_t *v);
dlvm_status dlvm_glVertexAttrib4uiv(dlvm_context *context, uint32_t index, const uint32_t *v);
dlvm_status dlvm_glVertexAttrib4usv(dlvm_context *context, uint32_t index, const uint16_t *v);
dlvm_status dlvm_glViewport(dlvm_context *context, int32_t x, int32_t y, int32_t width, int32_t height);
dlvm_status dlvm_glWindowPos2d(dlvm_context *context, double x, double y);
dlvm_status dlvm_glWindowPos2dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glWindowPos2f(dlvm_context *context, float x, float y);
dlvm_status dlvm_glWindowPos2fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glWindowPos2i(dlvm_context *context, int32_t x, int32_t y);
dlvm_status dlvm_glWindowPos2iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glWindowPos2s(dlvm_context *context, int16_t x, int16_t y);
dlvm_status dlvm_glWindowPos2sv(dlvm_context *context, const int16_t *v);
dlvm_status dlvm_glWindowPos3d(dlvm_context *context, double x, double y, double z);
dlvm_status dlvm_glWindowPos3dv(dlvm_context *context, const double *v);
dlvm_status dlvm_glWindowPos3f(dlvm_context *context, float x, float y, float z);
dlvm_status dlvm_glWindowPos3fv(dlvm_context *context, const float *v);
dlvm_status dlvm_glWindowPos3i(dlvm_context *context, int32_t x, int32_t y, int32_t z);
dlvm_status dlvm_glWindowPos3iv(dlvm_context *context, const int32_t *v);
dlvm_status dlvm_glWindowPos3s(dlvm_context *context, int16_t x, int16_t y, int16_t z);
dlvm_status dlvm_glWindowPos3sv(dlvm_context *context, const int16_t *v);

#ifdef __cplusplus
}
#endif

#endif
