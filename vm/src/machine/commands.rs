//! What the machine does with each command.

use dlvm_compiler::gl::GL_PATCHES;
use dlvm_compiler::{Attribute, Bits, Command, Effects, Meaning, Slot, Slots};

use super::Machine;
use crate::Backend;
use crate::registers::IN_PRIMITIVE;

impl<B: Backend> Machine<B> {
    /// Runs a command other than a list call.
    #[inline]
    pub fn issue(&mut self, command: Command<'_>) {
        if !self.intercept(&command) {
            self.backend.command(command);
        }
    }

    /// Does all that [`Machine::issue`] does, short of sending the command itself. If it returns false,
    /// the caller must now give the command to the backend.
    ///
    /// It is always inlined, so that a caller with a fixed command keeps only the arm for it.
    #[inline(always)]
    pub fn intercept(&mut self, command: &Command<'_>) -> bool {
        if let Command::Error { error } = *command {
            self.raise(error);
            return true;
        }
        if self.is_in_primitive() {
            return self.intercept_in_primitive(command);
        }
        match command.meaning() {
            Meaning::Set(slots, value) => self.set(slots, value),
            Meaning::Transform(transform) => self.transform(transform),
            Meaning::Select(slot, value) => self.select(slot, value, command.effects()),
            Meaning::Other => self.other(command),
        }
    }

    #[inline(always)]
    fn set(&mut self, slots: Slots, value: Bits) -> bool {
        if self.is_deferring {
            slots.into_iter().for_each(|slot| self.registers.set(slot, value));
        } else {
            self.note_sent(slots, value);
        }
        self.is_deferring
    }

    #[inline(always)]
    fn select(&mut self, slot: Slot, value: Bits, effects: Effects) -> bool {
        let is_same = self.registers.value(slot) == Some(value);
        if self.is_deferring && is_same && !self.expired.contains(slot) {
            return true;
        }
        self.expired.assign(slot, false);
        let draws_ignore_it = matches!(slot, Slot::MATRIX_MODE | Slot::LIST_BASE);
        if self.is_deferring && draws_ignore_it {
            self.send_state(effects.observed());
        } else {
            self.make_way(effects.observed());
        }
        if is_same {
            return false;
        }
        self.forget(effects.writes - slot.into());
        self.note_sent(slot.into(), value);
        if slot == Slot::MATRIX_MODE {
            self.find_current_stack();
        }
        false
    }

    #[inline(always)]
    fn other(&mut self, command: &Command<'_>) -> bool {
        if self.is_deferring {
            if self.settings.is_repeat(command) {
                return true;
            }
            if self.capabilities.has_immediate_mode || !matches!(command, Command::Begin { .. }) {
                self.send_for_command(command.effects().observed());
            }
        }
        if matches!(command, Command::Begin { .. }) {
            // `glCallLists` may follow, and by then the backend cannot be asked.
            self.learn(Slot::LIST_BASE);
        }
        match *command {
            Command::Begin { .. }
            | Command::Rectf { .. }
            | Command::End {}
            | Command::Attribute { .. }
                if !self.capabilities.has_immediate_mode =>
            {
                self.assemble_outside(command);
                return true;
            }
            Command::Begin { mode: ..=GL_PATCHES } => self.registers.interrupted |= IN_PRIMITIVE,
            Command::Host { effects, .. } => {
                self.flush(Slots::NONE);
                self.forget(effects.writes);
            }
            Command::PushAttrib { mask } => self.note_push_attrib(mask),
            Command::PopAttrib {} => self.note_pop_attrib(),
            Command::Frustum { .. } | Command::Ortho { .. } => self.note_projection(command),
            _ => self.forget(command.effects().writes),
        }
        false
    }

    #[inline(always)]
    fn intercept_in_primitive(&mut self, command: &Command<'_>) -> bool {
        if !self.capabilities.has_immediate_mode {
            return self.assemble_inside(command);
        }
        match (*command, command.meaning()) {
            (Command::Attribute { attribute: Attribute::POSITION, .. }, _) => {}
            (
                Command::Attribute { .. } | Command::Materialfv { .. },
                Meaning::Set(slots, value),
            ) => {
                self.note_sent(slots, value);
            }
            (Command::End {}, _) => self.registers.interrupted &= !IN_PRIMITIVE,
            (Command::Materialfv { .. } | Command::Host { .. }, _) => {
                self.forget(command.effects().writes)
            }
            (Command::EvalCoord1f { .. } | Command::EvalCoord2f { .. }, _) => {}
            (Command::EvalPoint1 { .. } | Command::EvalPoint2 { .. }, _) => {}
            // This is an error, unless the `glBegin` was one too.
            _ if self.capabilities.draws_can_fail => {
                self.forget(Slots::ALL | command.effects().writes)
            }
            _ => {}
        }
        false
    }
}
