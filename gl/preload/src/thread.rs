//! What the calling thread has current.
//!
//! Every GL call reads this, so it is in initial-exec thread-local storage, one load away. Rust's
//! own would cost a call to `__tls_get_addr` in a shared library.

use std::arch::{asm, global_asm};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::layer::Layer;

// At 0: the current context's layer, or null. At 8: whether calls have to go through it.
global_asm!(
    ".section .tbss,\"awT\",@nobits",
    ".globl dlvm_thread",
    ".hidden dlvm_thread",
    ".balign 16",
    "dlvm_thread: .zero 16",
    ".text",
);

#[inline(always)]
fn load<const OFFSET: usize>() -> usize {
    let value;
    // SAFETY: this reads the thread's own copy of the variable above.
    unsafe {
        asm!(
            "mov {0}, qword ptr [rip + dlvm_thread@GOTTPOFF]",
            "mov {0}, qword ptr fs:[{0} + {1}]",
            out(reg) value,
            const OFFSET,
            options(nostack, readonly, pure, preserves_flags),
        );
    }
    value
}

#[inline(always)]
fn store(layer: *mut Layer, needs_attention: bool) {
    // SAFETY: this writes the thread's own copy of the variable above.
    unsafe {
        asm!(
            "mov {0}, qword ptr [rip + dlvm_thread@GOTTPOFF]",
            "mov qword ptr fs:[{0}], {1}",
            "mov qword ptr fs:[{0} + 8], {2}",
            out(reg) _,
            in(reg) layer.expose_provenance(),
            in(reg) usize::from(needs_attention),
            options(nostack, preserves_flags),
        );
    }
}

/// Whether the layer is recording or deferring, so that no call may go straight to the driver.
#[inline(always)]
pub fn needs_attention() -> bool {
    load::<8>() != 0
}

#[inline(always)]
fn pointer() -> *mut Layer {
    std::ptr::with_exposed_provenance_mut(load::<0>())
}

/// Takes the current layer away from the thread, whose calls then go straight to the driver.
#[inline(always)]
pub fn take() -> Option<Box<Layer>> {
    let layer = Some(pointer()).filter(|layer| !layer.is_null())?;
    store(std::ptr::null_mut(), false);
    // SAFETY: `put` stored a box, and no copy of it is left.
    Some(unsafe { Box::from_raw(layer) })
}

/// Makes a layer the thread's current one. The thread has none.
#[inline(always)]
pub fn put(layer: Box<Layer>) {
    let needs_attention = layer.needs_attention();
    store(Box::into_raw(layer), needs_attention);
}

/// Runs `work` on the current layer. `None` if there is none or `work` panics.
///
/// GL calls made meanwhile, as by a debug callback, go straight to the driver.
#[inline(always)]
pub fn with_layer<T>(work: impl FnOnce(&mut Layer) -> T) -> Option<T> {
    let mut layer = take()?;
    let result = catch_unwind(AssertUnwindSafe(|| work(&mut layer))).ok();
    put(layer);
    result
}

/// Like [`with_layer`], but cheaper.
///
/// # Safety
/// `work` calls nothing outside dlvm, cannot panic, and leaves [`needs_attention`] as it is.
#[inline(always)]
pub unsafe fn peek_layer<T>(work: impl FnOnce(&mut Layer) -> T) -> Option<T> {
    // SAFETY: the thread owns the layer, and by the caller's promise nothing else can take it.
    Some(work(unsafe { pointer().as_mut() }?))
}
