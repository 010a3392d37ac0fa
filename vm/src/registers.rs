//! The state that the interpreter and native code work on directly.

use dlvm_compiler::bytecode::{Op, StoredMesh, Style};
use dlvm_compiler::{Bits, Mode, Slot, Slots};
use glam::Vec4;

use crate::frustum::Frustum;

/// No draw can be extended.
pub(crate) const NO_PENDING: u32 = u32::MAX;

/// A `glBegin` is open, so lists must be replayed as they were recorded.
pub(crate) const IN_PRIMITIVE: u32 = 1;
/// The top-level call is being abandoned.
pub(crate) const ABORTED: u32 = 2;

/// Known state and the end of the pending draw.
///
/// A slot that is neither dirty nor unknown has the same value in `wanted` and `sent`.
#[repr(C, align(16))]
pub struct Registers {
    /// Slots whose wanted value may not have been sent. [`Slot::MODELVIEW`] stands for deferred
    /// transforms of whichever stack is current.
    pub dirty: Slots,
    /// Slots whose value in the backend is not known.
    pub unknown: Slots,
    /// A draw that starts at this index extends the pending draw.
    pub pending_end: u32,
    /// It must also have this style.
    pub pending_style: Style,
    /// Not 0 if bytecode and native code must stop after the call that they are in.
    pub interrupted: u32,
    /// What is left of the top-level call's budget.
    pub work: i64,
    /// The draws that were culled.
    pub culled: u64,
    /// The current matrix stack has at least this much room.
    pub matrix_room: u32,
    /// The attribute stack has at least this much room.
    pub attrib_room: u32,
    /// This many more tests are passed over while the frustum is stale.
    pub culling_pause: u32,
    /// The view volume.
    pub frustum: Frustum,
    /// Each slot's value as the program sees it.
    pub wanted: [Bits; Slot::COUNT],
    /// Each slot's value in the backend.
    pub sent: [Bits; Slot::COUNT],
    /// What `Op::Save` remembered.
    pub saved: [Bits; Slot::COUNT],
}

/// One vector store. Four of one word each would take longer, and stall the next vector load.
#[inline(always)]
fn store(place: &mut Bits, value: Bits) {
    Vec4::from_array(bytemuck::cast(value)).write_to_slice(bytemuck::cast_slice_mut(place));
}

impl Registers {
    pub(crate) fn new() -> Registers {
        let initial = std::array::from_fn(|index| Slot::at(index as u32).initial());
        Registers {
            dirty: Slots::NONE,
            unknown: Slots::NONE,
            pending_end: NO_PENDING,
            pending_style: Style { mode: Mode::Points, has_flat_color: false },
            interrupted: 0,
            work: 0,
            culled: 0,
            matrix_room: 0,
            attrib_room: 0,
            culling_pause: 0,
            frustum: Frustum::default(),
            wanted: initial,
            sent: initial,
            saved: initial,
        }
    }

    /// Defers a change to a vertex attribute. These nearly always differ, so it does not compare.
    #[inline(always)]
    pub(crate) fn set_attribute(&mut self, slot: Slot, value: Bits) {
        store(&mut self.wanted[slot.index()], value);
        let cancelled = u64::from(slot == Slot::COLOR) << Slot::POPPED_COLOR.index();
        let dirty = self.dirty.half_mut(0);
        *dirty = *dirty & !cancelled | 1 << (slot.index() % 64);
    }

    /// Defers a change to other state, or cancels the deferred one if this undoes it.
    #[inline(always)]
    pub(crate) fn set_state(&mut self, slot: Slot, value: &Bits) {
        let bit = 1 << (slot.index() % 64);
        self.wanted[slot.index()] = *value;
        let differs = self.would_change(Slot::at(64 | slot.index() as u32), value);
        let dirty = self.dirty.half_mut(1);
        *dirty = *dirty & !bit | if differs { bit } else { 0 };
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, slot: Slot, value: Bits) {
        if slot.is_attribute() {
            self.set_attribute(slot, value)
        } else {
            self.set_state(slot, &value)
        }
    }

    /// Runs an op if all that it does is set state.
    #[inline(always)]
    pub(crate) fn apply(&mut self, op: &Op) {
        match *op {
            Op::SetAttribute { slot, value } => self.set_attribute(slot, value),
            Op::Set { slot, ref value } => self.set_state(slot, value),
            Op::Restore { slot } => self.set(slot, self.saved[slot.index()]),
            _ => {}
        }
    }

    /// Notes a value that the backend has, or is about to get.
    #[inline(always)]
    pub(crate) fn note_sent(&mut self, slot: Slot, value: Bits) {
        store(&mut self.wanted[slot.index()], value);
        store(&mut self.sent[slot.index()], value);
        self.unknown.assign(slot, false);
    }

    /// Whether sending this value might change the backend's.
    #[inline(always)]
    pub(crate) fn would_change(&self, slot: Slot, value: &Bits) -> bool {
        self.unknown.contains(slot) | (self.sent[slot.index()] != *value)
    }

    /// The slot's value as the program sees it, if it is known.
    #[inline(always)]
    pub(crate) fn value(&self, slot: Slot) -> Option<Bits> {
        (self.dirty.contains(slot) || !self.unknown.contains(slot))
            .then(|| self.wanted[slot.index()])
    }

    /// Those of `slots` that really need sending. The others stop being dirty.
    #[inline(always)]
    pub(crate) fn changed(&mut self, slots: Slots) -> Slots {
        const VALUELESS: Slots = Slots::of(&[Slot::MODELVIEW, Slot::POPPED_COLOR]);
        ((self.dirty & slots) - VALUELESS).into_iter().for_each(|slot| {
            if !self.would_change(slot, &self.wanted[slot.index()]) {
                self.dirty.assign(slot, false);
            }
        });
        self.dirty & slots
    }

    /// Notes that drawing has overwritten the backend's current values of some attributes.
    #[inline(always)]
    pub(crate) fn clobber(&mut self, attributes: Slots) {
        let attributes = attributes & Slots::DEFERRED;
        self.dirty |= attributes - self.unknown;
        self.unknown |= attributes;
    }

    /// Extends the pending draw, if nothing has changed and the indices follow on.
    #[inline(always)]
    pub(crate) fn try_extend(&mut self, mesh: &StoredMesh) -> bool {
        let StoredMesh { style, format, start, end, .. } = *mesh;
        let [low, high] = self.dirty.halves();
        let follows = low & !u64::from(format) | high | u64::from(self.pending_end ^ start) == 0
            && style == self.pending_style;
        if follows {
            self.pending_end = end;
        }
        follows
    }
}
