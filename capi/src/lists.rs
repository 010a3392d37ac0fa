//! GL calls that are never recorded.

use dlvm::GlError;

use crate::context::enter;
use crate::status::*;
use crate::{dlvm_context, dlvm_enum};

/// `glNewList`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_glNewList(
    context: *mut dlvm_context,
    list: u32,
    mode: dlvm_enum,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe { enter(context, "dlvm_glNewList", |engine| Ok(engine.gl.new_list(list, mode))) }
}

/// `glEndList`. Only now does the name's old definition go.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_glEndList(context: *mut dlvm_context) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe { enter(context, "dlvm_glEndList", |engine| Ok(engine.gl.end_list())) }
}

/// `glGenLists`, with its result in `first`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_glGenLists(
    context: *mut dlvm_context,
    range: i32,
    first: *mut u32,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_glGenLists", |engine| give(first, || Ok(engine.gl.gen_lists(range))))
    }
}

/// `glDeleteLists`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_glDeleteLists(
    context: *mut dlvm_context,
    first: u32,
    range: i32,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_glDeleteLists", |engine| Ok(engine.gl.delete_lists(first, range)))
    }
}

/// `glIsList`, with its result in `is_list`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_glIsList(
    context: *mut dlvm_context,
    list: u32,
    is_list: *mut bool,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_glIsList", |engine| give(is_list, || Ok(engine.gl.is_list(list))))
    }
}

/// `glGetIntegerv` of `GL_LIST_INDEX`, `GL_LIST_MODE`, `GL_LIST_BASE` or `GL_MAX_LIST_NESTING`.
/// Other names are the host's to answer, and give `DLVM_ERROR_INVALID_ARGUMENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_glGetIntegerv(
    context: *mut dlvm_context,
    pname: dlvm_enum,
    value: *mut i32,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_glGetIntegerv", |engine| {
            let get =
                || engine.gl.get(pname).map(u32::cast_signed).ok_or(DLVM_ERROR_INVALID_ARGUMENT);
            give(value, get)
        })
    }
}

/// `glPixelStorei`, which says how images are read. `GL_PACK_*` settings are ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_glPixelStorei(
    context: *mut dlvm_context,
    pname: dlvm_enum,
    param: i32,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_glPixelStorei", |engine| {
            let stored = match engine.is_in_primitive() {
                true => Err(GlError::InvalidOperation),
                false => engine.unpack.store(pname, param),
            };
            Ok(stored.unwrap_or_else(|error| engine.gl.raise(error)))
        })
    }
}

/// Raises the GL error of a call that is never recorded, in its place among the others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_raise(context: *mut dlvm_context, error: dlvm_enum) -> dlvm_status {
    let error = GlError::from_code(error).ok_or(DLVM_ERROR_INVALID_ARGUMENT);
    // SAFETY: the crate's contract.
    unsafe { enter(context, "dlvm_raise", |engine| error.map(|error| engine.gl.raise(error))) }
}
