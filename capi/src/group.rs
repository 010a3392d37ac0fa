//! Share groups and their limits.

use dlvm::{Limits, ShareGroup};

use crate::context::enter;
use crate::dlvm_context;
use crate::sized::{self, Growable};
use crate::status::*;

/// Lists that contexts share, on any threads.
pub struct dlvm_group(pub(crate) ShareGroup);

/// The limits of a group. Going over one raises `GL_OUT_OF_MEMORY`. Start from `dlvm_limits_init`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct dlvm_limits {
    /// The size of this structure.
    pub size: usize,
    /// The recorded size of one list. A list that is too large leaves the old definition in place.
    pub list_bytes: usize,
    /// The recorded size of all lists together, with the same effect.
    pub total_bytes: u64,
    /// The recorded bytes that one top-level call may run before it is abandoned.
    pub work_per_call: u64,
}

impl Default for dlvm_limits {
    fn default() -> dlvm_limits {
        let Limits { list_bytes, total_bytes, work_per_call } = Limits::default();
        dlvm_limits { size: size_of::<dlvm_limits>(), list_bytes, total_bytes, work_per_call }
    }
}

// SAFETY: the fields are numbers.
unsafe impl Growable for dlvm_limits {
    const LEAST_SIZE: usize = size_of::<usize>();
}

/// Stores the default limits. `size` is `sizeof *limits`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_limits_init(limits: *mut dlvm_limits, size: usize) -> dlvm_status {
    // SAFETY: the crate's contract.
    contain(|| unsafe { sized::write(limits, size, &dlvm_limits { size, ..Default::default() }) })
}

/// Makes an empty group, to be freed with `dlvm_group_destroy`. Null `limits` give the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_group_create(
    limits: *const dlvm_limits,
    group: *mut *mut dlvm_group,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    contain(|| unsafe {
        give_handle(group, || {
            let dlvm_limits { size: _, list_bytes, total_bytes, work_per_call } =
                sized::read(limits)?;
            Ok(Some(dlvm_group(ShareGroup::new(Limits { list_bytes, total_bytes, work_per_call }))))
        })
    })
}

/// Gives a new handle to a context's group, to be freed with `dlvm_group_destroy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_context_group(
    context: *mut dlvm_context,
    group: *mut *mut dlvm_group,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_context_group", |engine| {
            give_handle(group, || Ok(Some(dlvm_group(engine.gl.group().clone()))))
        })
    }
}

/// Frees a handle. The lists stay for as long as the group has another handle or a context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_group_destroy(group: *mut dlvm_group) -> dlvm_status {
    // SAFETY: the crate's contract.
    contain(|| unsafe { take_handle(group) }.map(drop))
}
