//! Making, deleting and asking about lists. None of these is ever recorded.

use dlvm_compiler::GlError;
use dlvm_compiler::gl::*;
use dlvm_vm::{Backend, MAX_NESTING};

use super::{Context, OpenList};
use crate::LimitExceeded;

impl<B: Backend> Context<B> {
    /// Raises the first error whose condition holds, and returns whether there was none.
    fn check(&mut self, conditions: &[(bool, GlError)]) -> bool {
        self.catch_up();
        let in_primitive = [(self.is_in_primitive(), GlError::InvalidOperation)];
        let error = in_primitive.iter().chain(conditions).find(|(holds, _)| *holds);
        error.inspect(|(_, error)| self.raise(*error)).is_none()
    }

    /// `glNewList`, with `GL_COMPILE` or `GL_COMPILE_AND_EXECUTE`.
    pub fn new_list(&mut self, name: u32, mode: u32) {
        if self.check(&[
            (name == 0, GlError::InvalidValue),
            (!matches!(mode, GL_COMPILE | GL_COMPILE_AND_EXECUTE), GlError::InvalidEnum),
            (self.open.is_some(), GlError::InvalidOperation),
        ]) {
            self.open =
                Some(OpenList { name, executed: (mode == GL_COMPILE_AND_EXECUTE).then_some(0) });
            if mode == GL_COMPILE_AND_EXECUTE {
                self.recorder.allow_overrun();
            }
            if let Some(old) = self.table.get(name) {
                self.recorder.expect(&old.recording);
            }
        }
    }

    /// `glEndList`. Only now does the name's old definition go.
    pub fn end_list(&mut self) {
        if !self.check(&[(self.open.is_none(), GlError::InvalidOperation)]) {
            return;
        }
        let Some(OpenList { name, .. }) = self.open.take() else { return };
        let too_large =
            LimitExceeded::ListBytes { list: name, limit: self.group.limits().list_bytes };
        let recording = self.recorder.finish().map_err(|_| too_large);
        match recording.and_then(|recording| self.group.define(&self.table.signal, name, recording))
        {
            Ok(Some(recording)) => self.table.define(&mut self.machine, name, recording),
            Ok(None) => self.table.totals.definitions += 1,
            Err(limit) => self.exceed(limit),
        }
    }

    /// `glGenLists`: the first of `range` new, empty lists, or 0.
    pub fn gen_lists(&mut self, range: i32) -> u32 {
        let is_valid = self.check(&[(range < 0, GlError::InvalidValue)]);
        if is_valid && range > 0 {
            self.group.reserve(range.cast_unsigned()).unwrap_or(0)
        } else {
            0
        }
    }

    /// `glDeleteLists`.
    pub fn delete_lists(&mut self, first: u32, range: i32) {
        if self.check(&[(range < 0, GlError::InvalidValue)]) && range > 0 {
            let last = first.saturating_add(range.cast_unsigned() - 1);
            for name in self.group.delete(&self.table.signal, first..=last) {
                self.table.replace(&mut self.machine, name, None);
            }
        }
    }

    /// `glIsList`.
    pub fn is_list(&mut self, name: u32) -> bool {
        self.check(&[]) && self.group.contains(name)
    }

    /// The name of the list that is being recorded.
    #[inline(always)]
    pub fn open_list(&self) -> Option<u32> {
        self.open.map(|open| open.name)
    }

    /// `glGet` of `GL_LIST_INDEX`, `GL_LIST_MODE`, `GL_LIST_BASE` or `GL_MAX_LIST_NESTING`.
    pub fn get(&mut self, pname: u32) -> Option<u32> {
        let mode = |open: OpenList| {
            if open.executed.is_some() { GL_COMPILE_AND_EXECUTE } else { GL_COMPILE }
        };
        match pname {
            GL_LIST_INDEX => Some(self.open_list().unwrap_or(0)),
            GL_LIST_MODE => Some(self.open.map_or(0, mode)),
            GL_LIST_BASE => {
                self.catch_up();
                Some(self.machine.list_base())
            }
            GL_MAX_LIST_NESTING => Some(MAX_NESTING),
            _ => None,
        }
    }
}
