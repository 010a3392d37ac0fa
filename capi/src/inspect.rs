//! Statistics, dumps and the causes of errors.

use std::ffi::{c_char, c_void};
use std::mem::offset_of;
use std::ptr::null;

use dlvm::{ListStats, Stage};

use crate::config::TIERS;
use crate::context::{Engine, enter};
use crate::sized::{self, Growable};
use crate::status::*;
use crate::{dlvm_context, dlvm_tier};

/// Totals for one context.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct dlvm_stats {
    /// The lists that have a recording now.
    pub lists: u64,
    /// The lists that were ever defined, counting each redefinition.
    pub definitions: u64,
    /// Calls, nested ones too, that replayed the recording.
    pub plain_calls: u64,
    /// Calls that ran bytecode.
    pub vm_calls: u64,
    /// Calls that ran native code.
    pub native_calls: u64,
    /// The draws that plain replay would have sent.
    pub recorded_draws: u64,
    /// The draws that the backend was sent.
    pub sent_draws: u64,
    /// Draws that were dropped because they were outside the view volume.
    pub culled_draws: u64,
    /// The size of the recordings.
    pub recorded_bytes: u64,
    /// The size of the buffers that hold optimised geometry.
    pub geometry_bytes: u64,
    /// The native functions that were ever compiled.
    pub jit_functions: u64,
    /// The executable memory in use.
    pub jit_code_bytes: u64,
    /// The time that compiling took.
    pub jit_seconds: f64,
    /// Why the JIT gave up, or null. It is lent text.
    pub jit_failure: *const c_char,
}

// SAFETY: the fields are numbers and a pointer.
unsafe impl Growable for dlvm_stats {
    const LEAST_SIZE: usize = offset_of!(dlvm_stats, definitions);
}

/// Figures for one list's current definition.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct dlvm_list_stats {
    /// Its name.
    pub name: u32,
    /// The tier that it has reached.
    pub tier: dlvm_tier,
    /// Its draws as recorded.
    pub recorded_draws: u32,
    /// Its draws after optimisation, or as recorded while it is on the plain tier.
    pub optimized_draws: u32,
    /// Its calls.
    pub calls: u64,
    /// The size of its recording.
    pub recorded_bytes: u64,
}

impl From<ListStats> for dlvm_list_stats {
    fn from(list: ListStats) -> dlvm_list_stats {
        dlvm_list_stats {
            name: list.name,
            tier: TIERS.iter().take_while(|tier| **tier != list.tier).count() as u32,
            recorded_draws: list.recorded_draws,
            optimized_draws: list.optimized_draws.unwrap_or(list.recorded_draws),
            calls: list.calls,
            recorded_bytes: list.recorded_bytes,
        }
    }
}

/// A point in the pipeline.
pub type dlvm_stage = u32;

/// The commands as they were recorded.
pub const DLVM_STAGE_RECORDED: dlvm_stage = 0;
/// The IR before optimisation.
pub const DLVM_STAGE_SSA: dlvm_stage = 1;
/// The IR after each pass that changed it.
pub const DLVM_STAGE_PASSES: dlvm_stage = 2;
/// The IR after optimisation.
pub const DLVM_STAGE_OPTIMIZED: dlvm_stage = 3;
/// The VM's ops.
pub const DLVM_STAGE_BYTECODE: dlvm_stage = 4;
/// Cranelift's IR.
pub const DLVM_STAGE_CLIF: dlvm_stage = 5;
/// The machine code.
pub const DLVM_STAGE_ASM: dlvm_stage = 6;

/// Stores the totals since the context was made. `size` is `sizeof *stats`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_get_stats(
    context: *mut dlvm_context,
    stats: *mut dlvm_stats,
    size: usize,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_get_stats", |engine| {
            let totals = engine.gl.stats();
            let totals = dlvm_stats {
                lists: totals.lists,
                definitions: totals.definitions,
                plain_calls: totals.plain_calls,
                vm_calls: totals.vm_calls,
                native_calls: totals.native_calls,
                recorded_draws: totals.recorded_draws,
                sent_draws: totals.sent_draws,
                culled_draws: totals.culled_draws,
                recorded_bytes: totals.recorded_bytes,
                geometry_bytes: totals.geometry_bytes,
                jit_functions: totals.jit.functions,
                jit_code_bytes: totals.jit.code_bytes as u64,
                jit_seconds: totals.jit.compile_seconds,
                jit_failure: totals.jit.failure.map_or(null(), |why| engine.lend(why)),
            };
            sized::write(stats, size, &totals)
        })
    }
}

/// Gives `visit` the figures of each list, in order of name. It may use the context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_visit_list_stats(
    context: *mut dlvm_context,
    visit: Option<unsafe extern "C" fn(user: *mut c_void, list: *const dlvm_list_stats)>,
    user: *mut c_void,
) -> dlvm_status {
    let mut lists = Vec::new();
    let gather = |engine: &mut Engine| {
        visit.ok_or(DLVM_ERROR_NULL_ARGUMENT)?;
        lists.extend(engine.gl.list_stats().into_iter().map(dlvm_list_stats::from));
        Ok(())
    };
    // SAFETY: the crate's contract.
    let status = unsafe { enter(context, "dlvm_visit_list_stats", gather) };
    if let Some(visit) = visit {
        // SAFETY: the crate's contract.
        lists.iter().for_each(|list| unsafe { visit(user, list) });
    }
    status
}

/// Lends the text of a list at one stage. Lent text lasts until the context lends more or is
/// destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_dump(
    context: *mut dlvm_context,
    list: u32,
    stage: dlvm_stage,
    text: *mut *const c_char,
) -> dlvm_status {
    let stage = match stage {
        DLVM_STAGE_RECORDED => Ok(Stage::Recorded),
        DLVM_STAGE_SSA => Ok(Stage::Ssa),
        DLVM_STAGE_PASSES => Ok(Stage::Passes),
        DLVM_STAGE_OPTIMIZED => Ok(Stage::Optimized),
        DLVM_STAGE_BYTECODE => Ok(Stage::Bytecode),
        DLVM_STAGE_CLIF => Ok(Stage::Clif),
        DLVM_STAGE_ASM => Ok(Stage::Asm),
        _ => Err(DLVM_ERROR_INVALID_ARGUMENT),
    };
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_dump", |engine| {
            give(text, || {
                let dump = engine.gl.dump(list, stage?).ok_or(DLVM_ERROR_NO_SUCH_LIST)?;
                Ok(engine.lend(dump))
            })
        })
    }
}

/// Lends a sentence about the limit behind the last `GL_OUT_OF_MEMORY`, once; otherwise null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_take_exceeded_limit(
    context: *mut dlvm_context,
    text: *mut *const c_char,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_take_exceeded_limit", |engine| {
            give(text, || {
                let limit = engine.gl.take_exceeded_limit();
                Ok(limit.map_or(null(), |limit| engine.lend(limit.to_string())))
            })
        })
    }
}
