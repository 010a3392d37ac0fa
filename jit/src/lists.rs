//! The table of lists that have native code, and the way into it.

#![allow(unsafe_code)]

use std::sync::Arc;

use dlvm_compiler::NameMap;
use dlvm_vm::{Backend, Lists, MAX_NESTING, Machine, Program};

use crate::Code;
use crate::abi::{Frame, NameSlot};
use crate::services::services;

/// Names with native code. Running borrows the table, so code cannot be freed while it runs.
#[derive(Default)]
pub struct NativeLists {
    slots: NameMap<NameSlot>,
}

impl NativeLists {
    /// Gives a name native code, unless the code is for another shape. A call costs `cost`.
    pub fn install(
        &mut self,
        name: u32,
        program: &Arc<Program>,
        code: &Arc<Code>,
        cost: u32,
    ) -> bool {
        let ops = program.ops();
        let Some(op_count) = u32::try_from(ops.len()).ok().filter(|_| code.shape.fits(ops)) else {
            return false;
        };
        let slot = NameSlot {
            replay: Some(code.replay),
            ops: ops.as_ptr(),
            cost,
            op_count,
            program: Some(Arc::clone(program)),
            code: Some(Arc::clone(code)),
            ..NameSlot::default()
        };
        self.slots.replace(name, slot);
        true
    }

    /// Takes a name's native code away, and returns how often it ran.
    #[inline]
    pub fn remove(&mut self, name: u32) -> u64 {
        if self.calls(name).is_none() {
            0
        } else {
            self.slots.replace(name, NameSlot::default()).calls.get()
        }
    }

    /// How often a name's native code has run, if it has any.
    #[inline]
    pub fn calls(&self, name: u32) -> Option<u64> {
        self.slots.get(name).filter(|slot| slot.replay.is_some()).map(|slot| slot.calls.get())
    }

    /// Whether any name with native code is beyond the array of slots.
    #[inline(always)]
    pub fn hashes_names(&self) -> bool {
        self.slots.hashes_names()
    }

    /// The names that have not been called since the last time that this was asked.
    pub fn idle_names(&self) -> Vec<u32> {
        let is_idle =
            |slot: &NameSlot| slot.checked_calls.replace(slot.calls.get()) == slot.calls.get();
        self.slots.iter().filter(|(_, slot)| is_idle(slot)).map(|(name, _)| name).collect()
    }

    /// Runs a name's native code as [`Lists::call`] would, or returns false if it cannot.
    /// `may_have_code` is asked before the name is hashed, which would slow down every other list.
    #[inline(always)]
    pub fn call<B: Backend, L: Lists<B>>(
        &self,
        vm: &mut Machine<B>,
        lists: &L,
        name: u32,
        depth: u32,
        may_have_code: impl FnOnce() -> bool,
    ) -> bool {
        let Some(slot @ &NameSlot { replay: Some(replay), .. }) =
            self.slots.get_if(name, may_have_code)
        else {
            return false;
        };
        if vm.registers.interrupted != 0 || depth >= MAX_NESTING {
            return false;
        }
        if !vm.charge(slot.cost) {
            return true;
        }
        slot.calls.update(|calls| calls + 1);
        let (slots, vm) = (self.slots.dense(), &raw mut *vm);
        let mut frame = Frame {
            slots: slots.as_ptr(),
            slot_count: slots.len(),
            services: services::<B, L>(),
            machine: vm.cast(),
            lists: std::ptr::from_ref(lists).cast(),
            panic: None,
        };
        // SAFETY: `install` checked that each slot's code fits its ops, and the slot owns both.
        // The code touches only the registers, the frame and the slots, all borrowed here.
        unsafe { replay(&raw mut (*vm).registers, &raw mut frame, slot, depth + 1) };
        if let Some(panic) = frame.panic {
            std::panic::resume_unwind(panic);
        }
        true
    }
}
