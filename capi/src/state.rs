//! Sharing GL state with the host: flushing, invalidating and the host's own commands.

use std::ffi::c_void;

use dlvm::{Command, Effects, Slots};

use crate::context::enter;
use crate::dlvm_context;
use crate::status::*;

/// A set of `DLVM_STATE_*` and `DLVM_HAZARD_*` bits. State that dlvm does not track, such as
/// texture images or uniforms, needs no mention.
pub type dlvm_state = u32;

/// Nothing that dlvm tracks.
pub const DLVM_STATE_NONE: dlvm_state = 0;
/// The current colour.
pub const DLVM_STATE_COLOR: dlvm_state = 1 << 0;
/// All current vertex attributes.
pub const DLVM_STATE_ATTRIBUTES: dlvm_state = 1 << 1;
/// The front and back materials.
pub const DLVM_STATE_MATERIALS: dlvm_state = 1 << 2;
/// The modelview and projection stacks.
pub const DLVM_STATE_MATRICES: dlvm_state = 1 << 3;
/// The matrix mode.
pub const DLVM_STATE_MATRIX_MODE: dlvm_state = 1 << 4;
/// The front and back polygon modes.
pub const DLVM_STATE_POLYGON_MODES: dlvm_state = 1 << 5;
/// The binding and switches of the active texture unit.
pub const DLVM_STATE_TEXTURE_UNIT: dlvm_state = 1 << 6;
/// The line width.
pub const DLVM_STATE_LINE_WIDTH: dlvm_state = 1 << 7;
/// The point size.
pub const DLVM_STATE_POINT_SIZE: dlvm_state = 1 << 8;
/// The blend factors.
pub const DLVM_STATE_BLEND_FUNC: dlvm_state = 1 << 9;
/// The colour and depth write masks.
pub const DLVM_STATE_WRITE_MASKS: dlvm_state = 1 << 10;
/// What `glRenderMode` sets.
pub const DLVM_STATE_RENDER_MODE: dlvm_state = 1 << 11;
/// Everything that dlvm tracks. It is always safe.
pub const DLVM_STATE_ALL: dlvm_state = 1 << 23;
/// As a write: from now on something may count, number or capture primitives, so none is merged.
pub const DLVM_HAZARD_COUNTS_PRIMITIVES: dlvm_state = 1 << 24;
/// As a write: from now on what lies outside the view volume may be seen, so nothing is culled.
pub const DLVM_HAZARD_MOVES_VERTICES: dlvm_state = 1 << 25;
/// As a write: from now on programs that `glUseProgram` did not install may shade draws.
pub const DLVM_HAZARD_USES_PROGRAMS: dlvm_state = 1 << 26;

const SLOTS: [(dlvm_state, Slots); 16] = [
    (DLVM_STATE_COLOR, Slots::COLOR),
    (DLVM_STATE_ATTRIBUTES, Slots::ATTRIBUTES),
    (DLVM_STATE_MATERIALS, Slots::MATERIALS),
    (DLVM_STATE_MATRICES, Slots::MATRICES),
    (DLVM_STATE_MATRIX_MODE, Slots::MATRIX_MODE),
    (DLVM_STATE_POLYGON_MODES, Slots::POLYGON_MODES),
    (DLVM_STATE_TEXTURE_UNIT, Slots::TEXTURE_UNIT),
    (DLVM_STATE_LINE_WIDTH, Slots::LINE_WIDTH),
    (DLVM_STATE_POINT_SIZE, Slots::POINT_SIZE),
    (DLVM_STATE_BLEND_FUNC, Slots::BLEND_FUNC),
    (DLVM_STATE_WRITE_MASKS, Slots::WRITE_MASKS),
    (DLVM_STATE_RENDER_MODE, Slots::RENDER_MODE),
    (DLVM_STATE_ALL, Slots::ALL),
    (DLVM_HAZARD_COUNTS_PRIMITIVES, Slots::COUNTS_PRIMITIVES),
    (DLVM_HAZARD_MOVES_VERTICES, Slots::MOVES_VERTICES),
    (DLVM_HAZARD_USES_PROGRAMS, Slots::USES_PROGRAMS),
];

fn slots(state: dlvm_state) -> Outcome<Slots> {
    let named = SLOTS.iter().filter(|(bit, _)| state & bit != 0);
    match named.fold((state, Slots::NONE), |(left, all), &(bit, slots)| (left ^ bit, all | slots)) {
        (0, slots) => Ok(slots),
        _ => Err(DLVM_ERROR_INVALID_ARGUMENT),
    }
}

/// Sends everything that is deferred, so that the backend is as if it had run each command.
/// Call it before reading the backend's state, errors or pixels, or drawing without dlvm.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_flush(context: *mut dlvm_context) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe { enter(context, "dlvm_flush", |engine| Ok(engine.gl.flush())) }
}

/// Sends the pending draw and the deferred changes to `state`. `DLVM_STATE_NONE` is enough for
/// reading pixels, reading errors or swapping buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_flush_for(
    context: *mut dlvm_context,
    state: dlvm_state,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe { enter(context, "dlvm_flush_for", |engine| Ok(engine.gl.flush_for(slots(state)?))) }
}

/// Says that the host is about to change `state` without dlvm. Call it before the change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_invalidate(
    context: *mut dlvm_context,
    state: dlvm_state,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe { enter(context, "dlvm_invalidate", |engine| Ok(engine.gl.invalidate(slots(state)?))) }
}

/// Tells whether GL would now be between `glBegin` and `glEnd`, where most calls are errors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_is_in_primitive(
    context: *mut dlvm_context,
    is_inside: *mut bool,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_is_in_primitive", |engine| {
            give(is_inside, || Ok(engine.is_in_primitive()))
        })
    }
}

/// Frees all compiled code and every buffer. Lists are compiled again as they are called.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_release_buffers(context: *mut dlvm_context) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_release_buffers", |engine| match engine.is_in_primitive() {
            true => Err(DLVM_ERROR_IN_PRIMITIVE),
            false => Ok(engine.gl.release_buffers()),
        })
    }
}

/// Records or runs a command of the host's own, which reaches the backend as `DLVM_OP_Host` with
/// `id` and a copy of the data. `reads` and `writes` are the state that it may use and change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_host_command(
    context: *mut dlvm_context,
    id: u32,
    reads: dlvm_state,
    writes: dlvm_state,
    data: *const c_void,
    size: usize,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_host_command", |engine| {
            let effects = Effects { reads: slots(reads)?, writes: slots(writes)? };
            Ok(engine.issue(Command::Host { id, effects, data: slice(data.cast(), size)? }))
        })
    }
}

struct Attachment {
    object: *mut c_void,
    release: unsafe extern "C" fn(*mut c_void),
}

// SAFETY: `dlvm_attach` says that `release` may run on any thread.
unsafe impl Send for Attachment {}
// SAFETY: nothing can be done with a shared attachment.
unsafe impl Sync for Attachment {}

impl Drop for Attachment {
    fn drop(&mut self) {
        // SAFETY: the crate's contract.
        unsafe { (self.release)(self.object) }
    }
}

/// Ties what a host command refers to to the open list. `release` is called once, when no context
/// can run that definition any more, or at once if no list is open; on failure it is not called.
/// It may run on any thread that uses the group, and may not call dlvm.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_attach(
    context: *mut dlvm_context,
    object: *mut c_void,
    release: Option<unsafe extern "C" fn(object: *mut c_void)>,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_attach", |engine| {
            let release = release.ok_or(DLVM_ERROR_NULL_ARGUMENT)?;
            Ok(engine.gl.attach(Box::new(Attachment { object, release })))
        })
    }
}
