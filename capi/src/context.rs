//! The context handle, and the guard that every call on it passes.

use std::cell::{Cell, RefCell, UnsafeCell};
use std::ffi::{CString, c_char};
use std::mem::ManuallyDrop;

use dlvm::{Context, ShareGroup, Slots, Unpack};

use crate::backend::Callbacks;
use crate::status::*;
use crate::{dlvm_backend, dlvm_config, dlvm_group, sized};

/// Display lists for one GL context. Any thread may use it, but only one at a time.
pub struct dlvm_context {
    /// What a call would fail with now. Only a call that finds `DLVM_OK` here may touch `engine`.
    refusal: Cell<dlvm_status>,
    engine: UnsafeCell<ManuallyDrop<Engine>>,
    last_error: RefCell<CString>,
}

pub(crate) struct Engine {
    pub gl: Context<Callbacks>,
    pub unpack: Unpack,
    text: CString,
}

impl Engine {
    /// Whether a primitive is open, once `GL_COMPILE_AND_EXECUTE` has run what it recorded.
    pub fn is_in_primitive(&mut self) -> bool {
        self.gl.flush_for(Slots::NONE);
        self.gl.is_in_primitive()
    }

    /// Lends text to the caller until the next text is lent.
    pub fn lend(&mut self, text: String) -> *const c_char {
        self.text = c_string(&text);
        self.text.as_ptr()
    }
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).expect("no NUL is left")
}

impl dlvm_context {
    #[cold]
    fn fail(&self, function: &str, status: dlvm_status) -> dlvm_status {
        let message = format!("{function}: {}", describe(status).to_string_lossy());
        self.last_error.replace(c_string(&message));
        status
    }
}

/// Runs the body of the C function named `function`, with sole use of the engine.
#[inline(always)]
pub(crate) unsafe fn enter(
    context: *mut dlvm_context,
    function: &str,
    body: impl FnOnce(&mut Engine) -> Outcome,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    let Some(context) = (unsafe { context.as_ref() }) else { return DLVM_ERROR_NULL_HANDLE };
    if context.refusal.get() != DLVM_OK {
        return context.fail(function, context.refusal.get());
    }
    context.refusal.set(DLVM_ERROR_REENTERED);
    // SAFETY: `refusal` keeps every other call on this thread away from the engine.
    let status = contain(|| body(unsafe { &mut *context.engine.get() }));
    context.refusal.set(if status == DLVM_ERROR_INTERNAL { status } else { DLVM_OK });
    if status == DLVM_OK { DLVM_OK } else { context.fail(function, status) }
}

/// Makes a context, to be freed with `dlvm_context_destroy`. The structures are copied. With a
/// null `group` it shares its lists with no other, and a null `config` gives the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_context_create(
    backend: *const dlvm_backend,
    group: *const dlvm_group,
    config: *const dlvm_config,
    context: *mut *mut dlvm_context,
) -> dlvm_status {
    let make = || {
        if backend.is_null() {
            return Err(DLVM_ERROR_NULL_ARGUMENT);
        }
        // SAFETY: the crate's contract.
        let (backend, group, config) =
            unsafe { (sized::read(backend)?, group.as_ref(), sized::read(config)?) };
        let group = group.map_or_else(ShareGroup::default, |group| group.0.clone());
        let gl = Context::in_group(Callbacks::new(backend)?, &group, config.try_into()?);
        let engine = Engine { gl, unpack: Unpack::default(), text: CString::default() };
        Ok(Some(dlvm_context {
            refusal: Cell::new(DLVM_OK),
            engine: UnsafeCell::new(ManuallyDrop::new(engine)),
            last_error: RefCell::default(),
        }))
    };
    // SAFETY: the crate's contract.
    contain(|| unsafe { give_handle(context, make) })
}

/// Sends the pending draw, deletes the backend's buffers and frees the context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_context_destroy(context: *mut dlvm_context) -> dlvm_status {
    // SAFETY: the crate's contract.
    let Some(shared) = (unsafe { context.as_ref() }) else { return DLVM_ERROR_NULL_HANDLE };
    if shared.refusal.replace(DLVM_ERROR_REENTERED) == DLVM_ERROR_REENTERED {
        return shared.fail("dlvm_context_destroy", DLVM_ERROR_REENTERED);
    }
    // SAFETY: no call is using the engine. The handle outlives it, to refuse its last callbacks.
    unsafe {
        let status = contain(|| {
            ManuallyDrop::drop(&mut *shared.engine.get());
            Ok(())
        });
        drop(take_handle(context));
        status
    }
}

/// The last call on the context that failed and why, or "". It lasts until the next failure.
/// Callbacks may use it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_last_error(context: *const dlvm_context) -> *const c_char {
    // SAFETY: the crate's contract.
    match unsafe { context.as_ref() } {
        Some(context) => context.last_error.borrow().as_ptr(),
        None => dlvm_status_message(DLVM_ERROR_NULL_HANDLE),
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::c_void;
    use std::ptr::{null, null_mut};

    use super::*;

    extern "C" fn ignore<T>(_: *mut c_void, _: T) {}

    #[test]
    fn a_panic_becomes_a_status_that_stays() {
        let backend = dlvm_backend {
            command: Some(ignore),
            draw: Some(ignore),
            error: Some(ignore),
            ..dlvm_backend::default()
        };
        let mut context = null_mut();
        // SAFETY: the pointers are null or to live values.
        unsafe {
            assert_eq!(dlvm_context_create(&backend, null(), null(), &mut context), DLVM_OK);
            assert_eq!(enter(context, "test", |_| panic!("a bug")), DLVM_ERROR_INTERNAL);
            assert_eq!(crate::dlvm_flush(context), DLVM_ERROR_INTERNAL);
            assert_eq!(dlvm_context_destroy(context), DLVM_OK);
        }
    }
}
