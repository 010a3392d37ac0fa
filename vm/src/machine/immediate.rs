//! `glBegin`/`glEnd` for backends that have no immediate mode, or no quads.

use dlvm_compiler::{Attribute, Command, GlError, Mode, Record, Recorder};

use super::Machine;
use crate::Backend;
use crate::registers::IN_PRIMITIVE;

/// Gathers the open primitive as a list of its own.
pub(super) struct Assembler {
    recorder: Recorder,
    mode: u32,
}

impl<B: Backend> Machine<B> {
    /// Takes a `glBegin`, `glEnd`, `glVertex` or `glRect` while no primitive is open.
    pub(super) fn assemble_outside(&mut self, command: &Command<'_>) {
        match *command {
            Command::Begin { mode } if Mode::from_gl(mode).is_none() => {
                self.raise(GlError::InvalidEnum)
            }
            Command::Begin { mode } => self.open_assembly(mode, command),
            Command::Rectf { .. } => {
                self.open_assembly(0, command);
                self.close_assembly();
            }
            Command::End {} => self.raise(GlError::InvalidOperation),
            _ => {}
        }
    }

    /// Takes a command inside `glBegin`/`glEnd`, or returns false for the backend to get it.
    pub(super) fn assemble_inside(&mut self, command: &Command<'_>) -> bool {
        let Some(assembler) = &mut self.assembler else { return false };
        match *command {
            Command::Attribute { attribute, value } => self.assemble(attribute, value),
            Command::End {} => {
                assembler.recorder.command(command);
                self.close_assembly();
            }
            Command::Materialfv { .. } => {
                let (mode, can_restart) =
                    (assembler.mode, assembler.recorder.is_between_elements());
                if can_restart {
                    self.assemble_inside(&Command::End {});
                }
                self.registers.interrupted &= !IN_PRIMITIVE;
                self.issue_any(command);
                self.registers.interrupted |= IN_PRIMITIVE;
                if can_restart {
                    self.open_assembly(mode, &Command::Begin { mode });
                }
            }
            Command::Host { effects, .. } => {
                self.flush(effects.observed());
                self.forget(effects.writes);
                return false;
            }
            _ => self.raise(GlError::InvalidOperation),
        }
        true
    }

    #[inline(always)]
    pub(super) fn assemble(&mut self, attribute: Attribute, value: [f32; 4]) {
        if let Some(assembler) = &mut self.assembler {
            assembler.recorder.command(&Command::Attribute { attribute, value });
        }
    }

    pub(super) fn open_assembly(&mut self, mode: u32, first: &Command<'_>) {
        let new = || Box::new(Assembler { recorder: Recorder::new(usize::MAX), mode });
        let assembler = self.assembler.get_or_insert_with(new);
        assembler.mode = mode;
        for attribute in Attribute::all() {
            // For an unknown attribute, the last value seen is the best that can be done.
            let value = self.registers.wanted[attribute.slot().index()];
            assembler.recorder.assume_current(attribute, bytemuck::cast(value));
        }
        assembler.recorder.command(first);
        self.gathers_vertices = true;
        self.registers.interrupted |= IN_PRIMITIVE;
    }

    fn close_assembly(&mut self) {
        self.registers.interrupted &= !IN_PRIMITIVE;
        self.gathers_vertices = !self.capabilities.has_immediate_mode;
        match self.assembler.as_mut().map(|assembler| assembler.recorder.finish()) {
            Some(Ok(recording)) => {
                recording.records().for_each(|(_, record)| self.run_record(&record))
            }
            Some(Err(error)) => self.raise(error),
            None => {}
        }
    }

    /// Runs a record other than a list call.
    #[inline]
    pub fn run_record(&mut self, record: &Record<'_>) {
        match record {
            Record::Primitive(primitive) => self.run_primitive(primitive),
            Record::Command(command) => {
                self.start_deferring();
                self.issue_any(command);
            }
        }
    }
}
