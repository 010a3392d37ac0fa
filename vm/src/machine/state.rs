//! Sending, forgetting and relearning known state.

use dlvm_compiler::gl::*;
use dlvm_compiler::{Attribute, Bits, Command, Opcode, Setter, Slot, Slots, float_bits};

use super::Machine;
use super::hazards::HAZARD_INPUTS;
use crate::Backend;
use crate::{CULLING_INPUTS, Query, Registers};

/// Deferred transforms are sent all together, and before the backend's mode can change.
const NEEDS_TRANSFORMS: Slots = Slots::MATRICES.with(Slot::MATRIX_MODE);
const SMOOTHING: Slots = Slots::of(&[Slot::LINE_SMOOTH, Slot::POINT_SMOOTH]);

impl<B: Backend> Machine<B> {
    /// Sends what a command that uses `slots` must come after.
    pub(super) fn send_for_command(&mut self, slots: Slots) {
        self.send_draws();
        self.pace.has_sent_state = true;
        // Too many commands use the bound texture for the table to list them.
        self.send_state(slots.with(Slot::TEXTURE_BINDING));
        if slots.intersects(NEEDS_TRANSFORMS) {
            self.send_matrix_mode();
        }
        if slots.contains(Slot::SHADE_MODEL) {
            self.use_flat_shading(false);
        }
        if slots & Slots::ALL == Slots::ALL {
            self.is_deferring = false;
            self.settings.clear();
        }
    }

    /// Sends deferred changes to `slots`, after the pending draw if there are any.
    #[inline(always)]
    pub(super) fn send_state(&mut self, slots: Slots) {
        if self.registers.dirty.contains(Slot::MODELVIEW) && slots.intersects(NEEDS_TRANSFORMS) {
            self.send_transforms();
        }
        if self.registers.dirty.intersects(slots & Slots::BAKEABLE) {
            self.send_color_and_normal(slots.halves()[0]);
        }
        if self.registers.dirty.intersects(slots) {
            self.send_changed(slots);
        }
    }

    /// These two come between most draws, so they skip the search for what has changed.
    #[inline(never)]
    fn send_color_and_normal(&mut self, slots: u64) {
        let wanted = self.registers.dirty & Slots::from_bits(slots.into());
        if wanted.contains(Slot::NORMAL) {
            self.send_attribute(Attribute::NORMAL);
        }
        if wanted.contains(Slot::COLOR) {
            self.send_attribute(Attribute::COLOR);
        }
    }

    #[inline(always)]
    fn send_attribute(&mut self, attribute: Attribute) {
        let slot = attribute.slot();
        if self.registers.would_change(slot, &self.registers.wanted[slot.index()]) {
            self.send_pending();
            self.pace.has_sent_attribute = true;
            let value = self.registers.wanted[slot.index()];
            self.registers.sent[slot.index()] = value;
            self.registers.unknown.assign(slot, false);
            self.backend.command(Command::Attribute { attribute, value: bytemuck::cast(value) });
        }
        self.registers.dirty.assign(slot, false);
    }

    #[inline(never)]
    fn send_changed(&mut self, slots: Slots) {
        let changed = self.registers.changed(slots);
        if changed.is_empty() {
            return;
        }
        self.send_pending();
        self.invalidate(changed);
        self.registers.dirty -= changed;
        self.registers.unknown -= changed;
        self.pace.has_sent_state = true;
        let Registers { sent, wanted, .. } = &mut self.registers;
        changed.into_iter().for_each(|slot| sent[slot.index()] = wanted[slot.index()]);
        self.pending.is_flat_in_backend &= !changed.contains(Slot::SHADE_MODEL);
        let [low, mut high] = changed.halves();
        if low != 0 {
            self.send_attributes_and_binding(Slots::from_bits(low.into()));
        }
        while let Some(bit) = high.lowest_one() {
            let slot = Slot::at(64 + bit);
            let (setter, covered) = self.widest_setter(slot, high >> bit);
            high &= !(covered << bit);
            self.send_slot(slot, setter);
        }
    }

    #[inline(never)]
    fn send_attributes_and_binding(&mut self, slots: Slots) {
        for slot in slots {
            if slot == Slot::POPPED_COLOR {
                self.send_popped_color();
            } else {
                self.send_slot(slot, slot.setter());
            }
        }
    }

    /// The one command for a slot and as many as possible of those after it, and which it covers.
    /// Bit `n` of either mask stands for the slot `n` places on.
    #[inline(always)]
    fn widest_setter(&self, slot: Slot, changed: u64) -> (Setter, u64) {
        let value = |step: u32| self.registers.wanted[Slot::at(slot.index() as u32 + step).index()];
        let shares = |step: u32| changed >> step & 1 != 0 && value(step) == value(0);
        match slot.setter() {
            Setter::Material(mut face, mut pname) => {
                let mut covered = 0b1;
                if face == GL_FRONT && shares(1) {
                    (face, covered) = (GL_FRONT_AND_BACK, 0b11);
                }
                if pname == GL_AMBIENT && shares(2) && (covered == 0b1 || shares(3)) {
                    (pname, covered) = (GL_AMBIENT_AND_DIFFUSE, covered | covered << 2);
                }
                (Setter::Material(face, pname), covered)
            }
            Setter::PolygonMode(GL_FRONT) if shares(1) => {
                (Setter::PolygonMode(GL_FRONT_AND_BACK), 0b11)
            }
            setter => (setter, 0b1),
        }
    }

    #[inline(always)]
    fn send_slot(&mut self, slot: Slot, setter: Setter) {
        let (value, backend) = (&self.registers.wanted[slot.index()], &mut self.backend);
        setter.with_command(
            slot,
            value,
            #[inline(always)]
            |command| backend.command(command),
        );
    }

    /// Acts out the end of a removed push/pop pair, so that the material is left as the backend
    /// would have left it. The pair's guard has made sure of the room on the stack.
    fn send_popped_color(&mut self) {
        let color = &self.registers.wanted[Slot::POPPED_COLOR.index()];
        let tracks_color = self.registers.value(Slot::COLOR_MATERIAL) != Some([0; 4]);
        if let Some(set_color) = Slot::COLOR.command(color).filter(|_| tracks_color) {
            for command in
                [Command::PushAttrib { mask: GL_CURRENT_BIT }, set_color, Command::PopAttrib {}]
            {
                self.backend.command(command);
            }
        }
    }

    /// Notes a value that the backend is about to get from elsewhere.
    #[inline(always)]
    pub(super) fn note_sent(&mut self, slots: Slots, value: Bits) {
        slots.into_iter().for_each(|slot| self.registers.note_sent(slot, value));
        self.invalidate(slots);
    }

    /// Drops what was derived from `slots`.
    #[inline(always)]
    pub(super) fn invalidate(&mut self, slots: Slots) {
        if slots.intersects(HAZARD_INPUTS) {
            self.hazards = None;
        }
        if slots.intersects(SMOOTHING) {
            self.may_have_smoothed = true;
        }
        if slots.intersects(CULLING_INPUTS) {
            self.forget_view();
        }
    }

    /// Like [`Machine::forget`], for a change that dlvm has not seen, such as deleting a texture.
    pub fn forget_outside_change(&mut self, slots: Slots) {
        if slots.contains(Slot::TEXTURE_BINDING) {
            self.textures.clear();
        }
        self.forget(slots);
    }

    /// Stops trusting what is known of `slots`, which must have been flushed.
    #[inline(always)]
    pub fn forget(&mut self, slots: Slots) {
        if !slots.is_empty() {
            self.forget_some(slots);
        }
    }

    fn forget_some(&mut self, slots: Slots) {
        self.lasting_hazards |= slots & Slots::HAZARDS;
        self.registers.unknown |= slots;
        self.registers.dirty -= slots;
        self.registers.attrib_room = 0;
        self.invalidate(slots);
        if slots.intersects(NEEDS_TRANSFORMS.with(Slot::ACTIVE_TEXTURE)) {
            self.forget_view();
            self.find_current_stack();
        }
    }

    /// A slot's value, from the backend if need be.
    #[inline(always)]
    pub(crate) fn learn(&mut self, slot: Slot) -> Option<Bits> {
        self.registers.value(slot).or_else(|| self.ask_for(slot))
    }

    #[cold]
    fn ask_for(&mut self, slot: Slot) -> Option<Bits> {
        if Slots::MATERIALS.contains(slot) {
            // With colour tracking on, the answer depends on the colour.
            self.send_state(Slots::COLOR);
        }
        let values = self.ask(match slot.setter() {
            Setter::Material(face, pname) => Query::Material(face, pname),
            _ => Query::State(slot.query()?),
        })?;
        let floats: [f32; 4] = std::array::from_fn(|i| values[i] as f32);
        let value = match slot.setter() {
            Setter::Attribute if slot == Slot::NORMAL => {
                float_bits([floats[0], floats[1], floats[2], 1.0])
            }
            Setter::Material(_, GL_SHININESS)
            | Setter::Arguments(Opcode::LineWidth | Opcode::PointSize) => {
                [floats[0].to_bits(), 0, 0, 0]
            }
            Setter::Attribute | Setter::Material(..) => float_bits(floats),
            Setter::PolygonMode(GL_BACK) => [values[1] as u32, 0, 0, 0],
            _ => [values[0] as i64 as u32, 0, 0, 0],
        };
        self.registers.note_sent(slot, value);
        Some(value)
    }

    pub(super) fn ask(&mut self, query: Query) -> Option<[f64; 16]> {
        let mut values = [0.0; 16];
        (!self.is_in_primitive() && self.backend.query(query, &mut values)).then_some(values)
    }

    /// The base of `glCallLists`. If the backend cannot say, it is the last one that dlvm saw.
    #[inline]
    pub fn list_base(&mut self) -> u32 {
        self.learn(Slot::LIST_BASE).unwrap_or(self.registers.wanted[Slot::LIST_BASE.index()])[0]
    }
}
