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
    /// Each name's calls when idle ones were last looked for.
    checked_calls: NameMap<Option<u64>>,
}

impl NativeLists {
    /// Gives a name native code, unless the code is for another shape. A call costs `cost`.
    pub fn install(&mut self, name: u32, program: &Program, code: &Arc<Code>, cost: u32) -> bool {
        let ops = program.ops();
        let Some(op_count) = u32::try_from(ops.len()).ok().filter(|_| code.shape.fits(ops)) else {
            return false;
        };
        let slot = NameSlot {
            replay: Some(code.replay),
            ops: ops.as_ptr(),
            cost,
            op_count,
            program: Some(program.clone()),
            code: Some(Arc::clone(code)),
            calls: 0.into(),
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
            self.checked_calls.replace(name, None);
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
    pub fn idle_names(&mut self) -> Vec<u32> {
        let (earlier, mut idle) = (std::mem::take(&mut self.checked_calls), Vec::new());
        for (name, slot) in self.slots.iter() {
            let calls = Some(slot.calls.get());
            self.checked_calls.replace(name, calls);
            idle.extend((earlier.get(name) == Some(&calls)).then_some(name));
        }
        idle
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
            depth: depth + 1,
            services: services::<B, L>(),
            machine: vm.cast(),
            lists: std::ptr::from_ref(lists).cast(),
            panic: None,
        };
        // SAFETY: `install` checked that each slot's code fits its ops, and the slot owns both.
        // The code touches only the registers, the frame and the slots, all borrowed here.
        unsafe { replay(&raw mut (*vm).registers, &raw mut frame, slot) };
        if let Some(panic) = frame.panic {
            std::panic::resume_unwind(panic);
        }
        true
    }
}
