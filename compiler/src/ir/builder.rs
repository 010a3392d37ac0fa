//! Writing instructions while following which value each slot has.

use std::mem::take;

use cranelift_entity::EntityRef;

use super::{Binding, Definition, Function, Operation, Value};
use crate::{Bits, Slot, Slots};

/// Appends to a function. A binding waits for the next instruction that takes it, and a later
/// binding of the same slot replaces it.
pub struct Builder<'f, 'a> {
    /// The function so far.
    pub function: &'f mut Function<'a>,
    /// Bindings that no instruction has taken yet.
    waiting: Slots,
    latest: [Value; Slot::COUNT],
    /// The slots whose value, as of the last instruction, is in `in_force`.
    known: Slots,
    in_force: [Value; Slot::COUNT],
}

impl<'f, 'a> Builder<'f, 'a> {
    /// Starts with every slot unknown.
    pub fn new(function: &'f mut Function<'a>) -> Self {
        let unset = [Value::new(0); Slot::COUNT];
        Builder {
            function,
            waiting: Slots::NONE,
            latest: unset,
            known: Slots::NONE,
            in_force: unset,
        }
    }

    /// Rebuilds a function. `visit` gets each old instruction after its bindings are made.
    pub fn rewrite(
        function: &'f mut Function<'a>,
        mut visit: impl FnMut(&mut Self, Operation, u32),
    ) {
        let (insts, bindings) = (take(&mut function.insts), take(&mut function.bindings));
        function.insts.reserve(insts.len());
        function.bindings.reserve(bindings.len());
        let mut builder = Builder::new(function);
        for inst in insts {
            for &(slot, value) in
                &bindings[inst.bindings.start as usize..inst.bindings.end as usize]
            {
                builder.bind(slot, value);
            }
            visit(&mut builder, inst.op, inst.origin);
        }
    }

    /// Gives a slot a new value.
    #[inline]
    pub fn bind(&mut self, slot: Slot, value: Value) {
        if slot == Slot::COLOR {
            self.waiting.assign(Slot::POPPED_COLOR, false);
        }
        self.waiting.assign(slot, true);
        self.latest[slot.index()] = value;
    }

    /// Gives slots a constant value.
    #[inline]
    pub fn bind_constant(&mut self, slots: Slots, bits: Bits) {
        let value = self.function.values.push(Definition::Const(bits));
        slots.into_iter().for_each(|slot| self.bind(slot, value));
    }

    /// Records that a slot has a value without being bound to it.
    pub fn assume(&mut self, slot: Slot, value: Value) {
        self.known.assign(slot, true);
        self.in_force[slot.index()] = value;
    }

    /// The value that a slot has now, if it is known.
    #[inline]
    pub fn value_of(&self, slot: Slot) -> Option<Value> {
        if self.waiting.contains(slot) {
            return Some(self.latest[slot.index()]);
        }
        self.known.contains(slot).then(|| self.in_force[slot.index()])
    }

    /// The constant that a slot has now, if it is one.
    #[inline]
    pub fn constant_in(&self, slot: Slot) -> Option<Bits> {
        self.function.constant(self.value_of(slot)?)
    }

    /// The slots with a binding that no instruction has taken.
    #[inline]
    pub fn waiting(&self) -> Slots {
        self.waiting
    }

    /// Drops the waiting bindings that restate the value in force.
    #[inline]
    pub fn drop_redundant(&mut self) {
        // A popped colour is an event rather than a state, so it is never redundant.
        let candidates = (self.waiting & self.known) - Slot::POPPED_COLOR.into();
        for slot in candidates {
            if self.function.are_equal(self.latest[slot.index()], self.in_force[slot.index()]) {
                self.waiting.assign(slot, false);
            }
        }
    }

    /// Appends an instruction that takes the waiting bindings that it may use.
    #[inline]
    pub fn emit(&mut self, op: Operation, origin: u32) {
        self.emit_taking(op, origin, Slots::NONE);
    }

    /// Appends an instruction that also takes the waiting bindings in `extra`.
    pub fn emit_taking(&mut self, op: Operation, origin: u32, extra: Slots) {
        let effects = self.function.effects(op, origin);
        let taken = self.waiting & (effects.observed() | extra);
        let take = |slot: Slot| -> Binding {
            self.in_force[slot.index()] = self.latest[slot.index()];
            (slot, self.latest[slot.index()])
        };
        self.function.push(op, origin, taken.into_iter().map(take));
        self.waiting -= taken;
        self.known = (self.known | taken) - effects.writes;
        if let Operation::Read(value) = op
            && let Definition::Read(slot) = self.function.values[value]
        {
            self.assume(slot, value);
        }
    }
}
