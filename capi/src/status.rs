//! How calls fail.

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;

/// `DLVM_OK`, or why a call did nothing. GL errors are no failure: they go to the backend.
pub type dlvm_status = i32;

/// Success.
pub const DLVM_OK: dlvm_status = 0;
/// The context, group or job is null.
pub const DLVM_ERROR_NULL_HANDLE: dlvm_status = 1;
/// Another pointer that is needed is null.
pub const DLVM_ERROR_NULL_ARGUMENT: dlvm_status = 2;
/// An argument or a field has a value that means nothing.
pub const DLVM_ERROR_INVALID_ARGUMENT: dlvm_status = 3;
/// A structure's `size` is not that of any version of it.
pub const DLVM_ERROR_STRUCT_SIZE: dlvm_status = 4;
/// The backend lacks a callback that it needs.
pub const DLVM_ERROR_MISSING_CALLBACK: dlvm_status = 5;
/// The context was used from inside one of its own callbacks.
pub const DLVM_ERROR_REENTERED: dlvm_status = 6;
/// The call cannot be made between `glBegin` and `glEnd`.
pub const DLVM_ERROR_IN_PRIMITIVE: dlvm_status = 7;
/// The name has no recorded list.
pub const DLVM_ERROR_NO_SUCH_LIST: dlvm_status = 8;
/// dlvm has a bug. The context can only be destroyed; its group keeps the lists.
pub const DLVM_ERROR_INTERNAL: dlvm_status = 9;

pub(crate) type Outcome<T = ()> = Result<T, dlvm_status>;

pub(crate) fn describe(status: dlvm_status) -> &'static CStr {
    match status {
        DLVM_OK => c"no error",
        DLVM_ERROR_NULL_HANDLE => c"the handle is null",
        DLVM_ERROR_NULL_ARGUMENT => c"a pointer argument is null",
        DLVM_ERROR_INVALID_ARGUMENT => c"an argument or a field has an invalid value",
        DLVM_ERROR_STRUCT_SIZE => c"a structure's size is wrong: give its sizeof",
        DLVM_ERROR_MISSING_CALLBACK => {
            c"a backend needs command, draw and error, all four buffer callbacks or none, and query for instances"
        }
        DLVM_ERROR_REENTERED => c"the context was used from inside one of its own callbacks",
        DLVM_ERROR_IN_PRIMITIVE => c"the call cannot be made between glBegin and glEnd",
        DLVM_ERROR_NO_SUCH_LIST => c"the name has no recorded list",
        DLVM_ERROR_INTERNAL => c"dlvm has failed internally: destroy the context",
        _ => c"unknown status",
    }
}

/// A sentence about a status. It is never null and is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn dlvm_status_message(status: dlvm_status) -> *const c_char {
    describe(status).as_ptr()
}

/// Runs the body of a C function, and stops a panic.
#[inline(always)]
pub(crate) fn contain(body: impl FnOnce() -> Outcome) -> dlvm_status {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(DLVM_ERROR_INTERNAL));
    outcome.err().unwrap_or(DLVM_OK)
}

/// Stores a result for the caller. It is not computed if there is nowhere to put it.
pub(crate) unsafe fn give<T>(out: *mut T, result: impl FnOnce() -> Outcome<T>) -> Outcome {
    let out = NonNull::new(out).ok_or(DLVM_ERROR_NULL_ARGUMENT)?;
    // SAFETY: the crate's contract.
    result().map(|value| unsafe { out.write(value) })
}

/// Gives the caller a new handle, or a null one on failure.
pub(crate) unsafe fn give_handle<T>(
    out: *mut *mut T,
    make: impl FnOnce() -> Outcome<Option<T>>,
) -> Outcome {
    let null = std::ptr::null_mut();
    // SAFETY: the crate's contract.
    unsafe {
        give(out, || Ok(null))?;
        give(out, || Ok(make()?.map_or(null, |value| Box::into_raw(Box::new(value)))))
    }
}

/// Takes a handle back from the caller.
pub(crate) unsafe fn take_handle<T>(handle: *mut T) -> Outcome<Box<T>> {
    let handle = NonNull::new(handle).ok_or(DLVM_ERROR_NULL_HANDLE)?;
    // SAFETY: a live handle came from `give_handle`.
    Ok(unsafe { Box::from_raw(handle.as_ptr()) })
}

/// A C array, which may be null if it is empty.
pub(crate) unsafe fn slice<'a, T>(pointer: *const T, len: usize) -> Outcome<&'a [T]> {
    match len {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(DLVM_ERROR_NULL_ARGUMENT),
        _ if std::alloc::Layout::array::<T>(len).is_err() => Err(DLVM_ERROR_INVALID_ARGUMENT),
        // SAFETY: the crate's contract.
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, len) }),
    }
}
