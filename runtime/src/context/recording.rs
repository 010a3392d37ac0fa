//! Commands while a list is open, and array draws.
//!
//! Under `GL_COMPILE_AND_EXECUTE`, commands are recorded first and run when something could tell.
//! The backend is then never inside a `glBegin` of the open list while the host records into it.

use dlvm_compiler::{
    Array, Attachment, Command, Elements, GlError, Record, Recorder, Recording, element_commands,
};
use dlvm_vm::Backend;

use super::Context;
use crate::LimitExceeded;

#[derive(Clone, Copy)]
pub(super) struct OpenList {
    pub name: u32,
    /// Under `GL_COMPILE_AND_EXECUTE`, the position up to which the list has been run.
    pub executed: Option<u32>,
}

impl<B: Backend> Context<B> {
    /// Records a command, or returns false if it has to run now instead.
    #[inline(always)]
    pub(super) fn record(&mut self, command: &Command<'_>) -> bool {
        if command.is_proxy() {
            self.catch_up();
            return false;
        }
        self.recorder.command(command);
        !self.executes_unrecorded() || self.run_last_records()
    }

    /// Runs what is left of a list that is too large, and says whether that had the last command.
    #[cold]
    fn run_last_records(&mut self) -> bool {
        let was_stored = self.recorder.has_overrun();
        self.catch_up();
        self.recorder.give_up();
        was_stored
    }

    /// Whether the open list has outgrown its limit while its commands are still to be run.
    #[inline(always)]
    fn executes_unrecorded(&self) -> bool {
        self.recorder.is_too_large() && self.open.is_some_and(|open| open.executed.is_some())
    }

    /// Runs what `GL_COMPILE_AND_EXECUTE` has recorded and not yet run.
    #[inline(always)]
    pub(super) fn catch_up(&mut self) {
        if let Some(open @ OpenList { executed: Some(from), .. }) = self.open {
            self.execute_recorded(open, from);
        }
    }

    #[cold]
    fn execute_recorded(&mut self, open: OpenList, from: u32) {
        self.recorder.stop_gathering();
        let records: Recording =
            self.recorder.records_from(from).map(|(_, record)| record).collect();
        self.open = Some(OpenList { executed: Some(self.recorder.position()), ..open });
        self.execute(&records);
    }

    /// Runs records as if the program had issued them with no list open.
    fn execute(&mut self, recording: &Recording) {
        for (_, record) in recording.records() {
            match record {
                Record::Command(Command::CallList { list }) => self.run_list(list),
                Record::Command(Command::CallLists { n, type_, lists }) => {
                    self.run_lists(n, type_, lists)
                }
                Record::Command(command) => self.machine.issue_any(&command),
                Record::Primitive(primitive) if primitive.from_arrays => {
                    self.machine.run_record(&record)
                }
                Record::Primitive(primitive) => {
                    primitive.commands().for_each(|command| self.machine.issue_any(&command))
                }
            }
        }
    }

    /// `glDrawArrays` or `glDrawElements` over the enabled arrays, which are read now. An element
    /// beyond the end of an array raises `GL_INVALID_OPERATION`.
    pub fn draw_arrays(&mut self, mode: u32, arrays: &[Array<'_>], elements: Elements<'_>) {
        if self.open.is_some() {
            self.recorder.draw(mode, arrays, elements);
            if !self.executes_unrecorded() || self.run_last_records() {
                return;
            }
        }
        let limit = self.group.limits().list_bytes;
        let mut recorder = Recorder::new(limit);
        recorder.draw(mode, arrays, elements);
        match recorder.finish() {
            Ok(recording) => self.execute(&recording),
            Err(_) => self.exceed(LimitExceeded::ListBytes { list: 0, limit }),
        }
    }

    /// `glArrayElement`.
    pub fn array_element(&mut self, arrays: &[Array<'_>], index: u32) {
        element_commands(arrays, index).for_each(|command| self.issue(command));
    }

    /// Asks whether a command with this much data fits within the limits, before the host reads or
    /// copies the data. If it does not, the command counts as having failed.
    pub fn admit(&mut self, bytes: usize) -> bool {
        let limit = self.group.limits().list_bytes;
        if self.open.is_some() {
            return self.recorder.reserve(bytes.div_ceil(4))
                || (self.executes_unrecorded() && bytes <= limit);
        }
        if bytes > limit {
            self.exceed(LimitExceeded::ListBytes { list: 0, limit });
        }
        bytes <= limit
    }

    /// Keeps a value until the open list is deleted or replaced, on whichever thread that happens.
    /// It suits what a [`Command::Host`] refers to. With no list open, the value is dropped now.
    /// Its `Drop` may run under the share group's lock, so it must not use the group or its contexts.
    pub fn attach(&mut self, attachment: Attachment) {
        if self.open.is_some() {
            self.recorder.attach(attachment);
        }
    }

    /// Records a primitive restart: the open list's `glBegin` is ended and begun again.
    pub fn restart_recorded_primitive(&mut self) {
        match self.recorder.open_mode() {
            Some(mode) => [Command::End {}, Command::Begin { mode }]
                .into_iter()
                .for_each(|command| self.issue(command)),
            None => self.issue(Command::Error { error: GlError::InvalidOperation }),
        }
    }

    /// Whether the open list has recorded a `glBegin` and not yet its `glEnd`.
    pub fn is_recording_primitive(&self) -> bool {
        self.recorder.is_in_primitive()
    }

    /// The position in the open list that the next command will have, or that of its open
    /// primitive. IR instructions name such positions as their origins.
    pub fn record_position(&self) -> Option<u32> {
        self.open.map(|_| self.recorder.position())
    }
}
