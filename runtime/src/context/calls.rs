//! Top-level calls.

use std::mem::take;
use std::sync::Arc;

use dlvm_compiler::gl::GL_UNSIGNED_INT;
use dlvm_compiler::names::decode_names;
use dlvm_compiler::{Command, GlError};
use dlvm_vm::{Backend, Lists, Machine};

use super::Context;
use crate::LimitExceeded;
use crate::table::Table;

impl<B: Backend> Context<B> {
    /// `glCallList`.
    #[inline(always)]
    pub fn call_list(&mut self, name: u32) {
        // Keeping all else out of line leaves the usual way in with few registers to save.
        if name == 0
            || self.open.is_some()
            || self.table.signal.is_raised()
            || self.machine.registers.interrupted != 0
        {
            return self.record_or_run_list(name);
        }
        self.machine.start_call(self.work_per_call);
        self.table.enter(&mut self.machine, name);
        self.end_call();
    }

    #[inline(never)]
    fn record_or_run_list(&mut self, name: u32) {
        if !(self.open.is_some() && self.record(&Command::CallList { list: name })) {
            self.run_list(name);
        }
    }

    /// `glCallLists` with `GL_UNSIGNED_INT`. Issue a [`Command::CallLists`] for the other types.
    pub fn call_lists(&mut self, offsets: &[u32]) {
        let n = offsets.len().try_into().unwrap_or(-1);
        self.issue(Command::CallLists {
            n,
            type_: GL_UNSIGNED_INT,
            lists: bytemuck::cast_slice(offsets),
        });
    }

    #[inline(always)]
    pub(super) fn run_list(&mut self, name: u32) {
        if name == 0 {
            return self.machine.raise(GlError::InvalidValue);
        }
        self.at_top_level(|table, vm| table.call(vm, name, 0));
    }

    pub(super) fn run_lists(&mut self, n: i32, type_: u32, lists: &[u8]) {
        let mut offsets = take(&mut self.offsets);
        offsets.clear();
        match decode_names(n, type_, lists, &mut offsets) {
            Ok(()) => self.at_top_level(|table, vm| table.call_each(vm, &offsets, 0)),
            Err(error) => self.machine.raise(error),
        }
        self.offsets = offsets;
    }

    #[inline(always)]
    fn at_top_level(&mut self, run: impl FnOnce(&Table, &mut Machine<B>)) {
        if self.table.signal.is_raised() {
            self.maintain();
        }
        self.machine.start_call(self.work_per_call);
        run(&self.table, &mut self.machine);
        self.end_call();
    }

    #[inline(always)]
    fn end_call(&mut self) {
        if self.machine.is_aborted() {
            self.exceed_work();
        }
    }

    #[cold]
    fn exceed_work(&mut self) {
        self.exceed(LimitExceeded::WorkPerCall { limit: self.group.limits().work_per_call });
    }

    /// Takes in other contexts' changes and the JIT's results.
    #[cold]
    pub(super) fn maintain(&mut self) {
        let table = &mut self.table;
        table.signal.lower();
        for (name, recording) in
            self.group.changes(&table.signal, table.lists.iter().map(|(name, _)| name))
        {
            if table.get(name).map(|list| Arc::as_ptr(&list.recording))
                != recording.as_ref().map(Arc::as_ptr)
            {
                table.replace(&mut self.machine, name, recording);
            }
        }
        table.maintain(&mut self.machine);
    }
}
