//! The inline code of each op.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F32X4, I8, I16, I32, I32X4, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use dlvm_compiler::bytecode::Form;
use dlvm_compiler::{Bits, Slot, Slots};
use dlvm_vm::{CULLING_INPUTS, Planes, Readiness, Registers};

use super::Generator;
use crate::abi::{Frame, NameSlot, op};
use crate::services::Service;

const DIRTY: usize = offset_of!(Registers, dirty);
const UNKNOWN: usize = offset_of!(Registers, unknown);
const WANTED: usize = offset_of!(Registers, wanted);
const SENT: usize = offset_of!(Registers, sent);
const SAVED: usize = offset_of!(Registers, saved);
/// The offset of the half of a [`Slots`] that holds everything but attributes and selections.
const HIGH: usize = size_of::<u64>();

// Vector loads and stores of these are marked as aligned.
const _: () = assert!((WANTED | SENT | SAVED | offset_of!(Registers, frustum)).is_multiple_of(16));

fn entry(array: usize, slot: Slot) -> usize {
    array + slot.index() * size_of::<Bits>()
}

/// The offset of the half of a [`Slots`] that holds `slot`, and the slot's bit in it.
fn half_and_bit(slot: Slot) -> (usize, i64) {
    (slot.index() / 64 * HIGH, 1 << (slot.index() % 64))
}

impl Generator<'_> {
    fn register(&mut self, ty: cranelift_codegen::ir::Type, offset: usize) -> Value {
        self.load(ty, self.registers, offset)
    }

    /// The slots and values of a run of set ops, which starts at the current op.
    fn assignments(&mut self, run: &[Form]) -> Vec<(Slot, Value)> {
        let slots = run.iter().filter_map(|form| match form {
            Form::SetAttribute(slot) | Form::Set(slot) => Some(*slot),
            _ => None,
        });
        let offsets = (op::VALUE..).step_by(op::SIZE as usize);
        slots.zip(offsets).map(|(slot, offset)| (slot, self.field(I32X4, offset))).collect()
    }

    pub(super) fn set_attributes(&mut self, run: &[Form]) -> usize {
        let assignments = self.assignments(run);
        self.assign_attributes(&assignments);
        run.len()
    }

    pub(super) fn set_states(&mut self, run: &[Form]) -> usize {
        // Loading few values at a time keeps them in registers.
        let run = &run[..run.len().min(12)];
        let assignments = self.assignments(run);
        self.assign_states(&assignments);
        run.len()
    }

    fn assign_attributes(&mut self, assignments: &[(Slot, Value)]) {
        let (mut set, mut cancelled) = (Slots::NONE, Slots::NONE);
        for &(slot, value) in assignments {
            self.store(value, self.registers, entry(WANTED, slot));
            if slot == Slot::COLOR {
                cancelled = Slot::POPPED_COLOR.into();
                set -= cancelled;
            }
            set = set.with(slot);
        }
        let dirty = self.register(I64, DIRTY);
        let dirty = self.b.ins().band_imm_s(dirty, !cancelled.bits() as i64);
        let dirty = self.b.ins().bor_imm_s(dirty, set.bits() as i64);
        self.store(dirty, self.registers, DIRTY);
    }

    /// One test covers the whole run. If anything differs all of it is marked dirty, which is safe
    /// because the VM compares again before it sends.
    fn assign_states(&mut self, assignments: &[(Slot, Value)]) {
        let (mut mask, mut differences) = (0, Vec::new());
        for &(slot, value) in assignments {
            let sent = self.register(I32X4, entry(SENT, slot));
            differences.push(self.b.ins().bxor(value, sent));
            self.store(value, self.registers, entry(WANTED, slot));
            mask |= half_and_bit(slot).1;
        }
        if let Some(difference) = differences.into_iter().reduce(|a, b| self.b.ins().bor(a, b)) {
            let mask = self.b.ins().iconst(I64, mask);
            self.mark_states(mask, difference);
        }
    }

    fn mark_states(&mut self, mask: Value, difference: Value) {
        let differs = self.b.ins().vany_true(difference);
        let unknown = self.register(I64, UNKNOWN + HIGH);
        let unknown = self.b.ins().band(unknown, mask);
        let marked = self.b.ins().select(differs, mask, unknown);
        let dirty = self.register(I64, DIRTY + HIGH);
        let others = self.b.ins().band_not(dirty, mask);
        let dirty = self.b.ins().bor(others, marked);
        self.store(dirty, self.registers, DIRTY + HIGH);
    }

    /// Stores the current op's value for whichever slot it names. Returns the value, the slot's bit
    /// in its half, and the registers' address moved on by the slot's offset in an array.
    fn store_any(&mut self) -> [Value; 3] {
        let (value, index) = (self.field(I32X4, op::VALUE), self.field(I8, op::SLOT));
        let index = self.b.ins().uextend(I64, index);
        let index = self.b.ins().band_imm_s(index, Slot::COUNT as i64 - 1);
        let offset = self.b.ins().imul_imm_s(index, size_of::<Bits>() as i64);
        let base = self.b.ins().iadd(self.registers, offset);
        self.store(value, base, WANTED);
        let one = self.b.ins().iconst(I64, 1);
        [value, self.b.ins().ishl(one, index), base]
    }

    pub(super) fn set_any_attribute(&mut self) {
        let [_, bit, _] = self.store_any();
        let color = self.b.ins().band_imm_s(bit, half_and_bit(Slot::COLOR).1);
        let cancelled = self
            .b
            .ins()
            .ishl_imm_s(color, (Slot::POPPED_COLOR.index() - Slot::COLOR.index()) as i64);
        let dirty = self.register(I64, DIRTY);
        let dirty = self.b.ins().band_not(dirty, cancelled);
        let dirty = self.b.ins().bor(dirty, bit);
        self.store(dirty, self.registers, DIRTY);
    }

    pub(super) fn set_any_state(&mut self) {
        let [value, bit, base] = self.store_any();
        let sent = self.load(I32X4, base, SENT);
        let difference = self.b.ins().bxor(value, sent);
        self.mark_states(bit, difference);
    }

    pub(super) fn save(&mut self, slot: Slot) {
        self.with_fallback(Service::Step, |this, slow| {
            let (half, bit) = half_and_bit(slot);
            let (unknown, dirty) =
                (this.register(I64, UNKNOWN + half), this.register(I64, DIRTY + half));
            let valueless = this.b.ins().band_not(unknown, dirty);
            let is_valueless = this.b.ins().band_imm_s(valueless, bit);
            this.leave_if(is_valueless, slow);
            let value = this.register(I32X4, entry(WANTED, slot));
            this.store(value, this.registers, entry(SAVED, slot));
        });
    }

    pub(super) fn restore(&mut self, slot: Slot) {
        let assignment = [(slot, self.register(I32X4, entry(SAVED, slot)))];
        if slot.is_attribute() {
            self.assign_attributes(&assignment)
        } else {
            self.assign_states(&assignment)
        }
    }

    pub(super) fn guard(&mut self) {
        self.with_fallback(Service::Step, |this, slow| {
            let matrix = (op::MATRIX_ROOM, offset_of!(Registers, matrix_room));
            for (field, register) in [matrix, (op::ATTRIB_ROOM, offset_of!(Registers, attrib_room))]
            {
                let (needed, room) = (this.field(I8, field), this.register(I32, register));
                let needed = this.b.ins().uextend(I32, needed);
                let is_short = this.b.ins().icmp(IntCC::UnsignedLessThan, room, needed);
                this.leave_if(is_short, slow);
            }
        });
    }

    pub(super) fn draw(&mut self) {
        const PENDING_END: usize = offset_of!(Registers, pending_end);
        self.with_fallback(Service::Draw, |this, slow| {
            let (start, pending_end) =
                (this.field(I32, op::START), this.register(I32, PENDING_END));
            let has_gap = this.b.ins().icmp(IntCC::NotEqual, start, pending_end);
            this.leave_if(has_gap, slow);
            let style = this.field(I16, op::STYLE);
            let pending_style = this.register(I16, offset_of!(Registers, pending_style));
            let is_unlike = this.b.ins().icmp(IntCC::NotEqual, style, pending_style);
            this.leave_if(is_unlike, slow);
            let format = this.wide_field(op::FORMAT);
            let (low, high) = (this.register(I64, DIRTY), this.register(I64, DIRTY + HIGH));
            let low = this.b.ins().band_not(low, format);
            let in_the_way = this.b.ins().bor(low, high);
            this.leave_if(in_the_way, slow);
            let end = this.field(I32, op::END);
            this.store(end, this.registers, PENDING_END);
        });
    }

    /// Goes to `culled` or to `visible`, and switches to the latter.
    pub(super) fn cull(&mut self, visible: Block, culled: Block) {
        const CULLED: usize = offset_of!(Registers, culled);
        const PAUSE: usize = offset_of!(Registers, culling_pause);
        let (slow, not_ready) = (self.cold_block(), self.b.create_block());
        let readiness = self.register(I32, offset_of!(Registers, frustum.readiness));
        let is_not_ready =
            self.b.ins().icmp_imm_s(IntCC::NotEqual, readiness, Readiness::Ready as i64);
        self.leave_if(is_not_ready, not_ready);
        // The inputs in the low half are never deferred, so never dirty.
        let dirty = self.register(I64, DIRTY + HIGH);
        let is_unsettled = self.b.ins().band_imm_s(dirty, (CULLING_INPUTS.bits() >> 64) as i64);
        self.leave_if(is_unsettled, visible);
        let (is_outside, count) = (self.is_outside(), self.b.create_block());
        self.b.ins().brif(is_outside, count, &[], visible, &[]);

        self.b.switch_to_block(count);
        let total = self.register(I64, CULLED);
        let total = self.b.ins().iadd_imm_s(total, 1);
        self.store(total, self.registers, CULLED);
        self.b.ins().jump(culled, &[]);

        self.b.switch_to_block(not_ready);
        let is_off = self.b.ins().icmp_imm_s(IntCC::Equal, readiness, Readiness::Off as i64);
        self.leave_if(is_off, visible);
        let pause = self.register(I32, PAUSE);
        let is_over = self.b.ins().icmp_imm_s(IntCC::Equal, pause, 0);
        self.leave_if(is_over, slow);
        let pause = self.b.ins().iadd_imm_s(pause, -1);
        self.store(pause, self.registers, PAUSE);
        self.b.ins().jump(visible, &[]);
        self.b.switch_to_block(slow);
        self.hand_over(Service::Step, visible, culled);
        self.b.switch_to_block(visible);
    }

    /// Tests the current op's sphere against four planes at a time, rounding as the VM does.
    fn is_outside(&mut self) -> Value {
        let [x, y, z, radius] = [0, 4, 8, 12].map(|offset| {
            let component = self.field(F32, op::VALUE + offset);
            self.b.ins().splat(F32X4, component)
        });
        let [ax, ay, az] = [x, y, z].map(|component| self.b.ins().fabs(component));
        let size = self.b.ins().fadd(ax, ay);
        let size = self.b.ins().fadd(size, az);
        let zero = self.b.ins().f32const(0.0);
        let zero = self.b.ins().splat(F32X4, zero);
        let [first, second] = [0, size_of::<Planes>()].map(|planes| {
            let planes = offset_of!(Registers, frustum.planes) + planes;
            let terms = [
                (offset_of!(Planes, x), x),
                (offset_of!(Planes, y), y),
                (offset_of!(Planes, z), z),
                (offset_of!(Planes, reach), radius),
                (offset_of!(Planes, slack), size),
            ];
            let [x, y, z, reach, slack] = terms.map(|(offset, factor)| {
                let coefficients = self.register(F32X4, planes + offset);
                self.b.ins().fmul(factor, coefficients)
            });
            let w = self.register(F32X4, planes + offset_of!(Planes, w));
            let [xy, zw, margin] =
                [(x, y), (z, w), (reach, slack)].map(|(a, b)| self.b.ins().fadd(a, b));
            let distance = self.b.ins().fadd(xy, zw);
            let distance = self.b.ins().fadd(distance, margin);
            self.b.ins().fcmp(FloatCC::LessThan, distance, zero)
        });
        let outside = self.b.ins().bor(first, second);
        self.b.ins().vhigh_bits(I32, outside)
    }

    /// Calls through the name's slot, which is looked up anew each time.
    pub(super) fn call(&mut self) {
        const WORK: usize = offset_of!(Registers, work);
        let (interrupted, reach) = (self.cold_block(), self.reach.expect("it has calls"));
        self.with_fallback(Service::Step, |this, slow| {
            let name = this.wide_field(op::NAME);
            let is_out_of_reach = this.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, name, reach);
            this.leave_if(is_out_of_reach, slow);

            let slots = this.load(I64, this.frame, offset_of!(Frame, slots));
            let offset = this.b.ins().imul_imm_s(name, size_of::<NameSlot>() as i64);
            let callee = this.b.ins().iadd(slots, offset);
            let replay = this.load(I64, callee, offset_of!(NameSlot, replay));
            let has_no_code = this.b.ins().icmp_imm_s(IntCC::Equal, replay, 0);
            this.leave_if(has_no_code, slow);

            let work = this.register(I64, WORK);
            let cost = this.load_wide(callee, offset_of!(NameSlot, cost) as i32);
            let work = this.b.ins().isub(work, cost);
            let is_over_budget = this.b.ins().icmp_imm_s(IntCC::SignedLessThan, work, 0);
            this.leave_if(is_over_budget, slow);
            this.store(work, this.registers, WORK);
            let calls = this.load(I64, callee, offset_of!(NameSlot, calls));
            let calls = this.b.ins().iadd_imm_s(calls, 1);
            this.store(calls, callee, offset_of!(NameSlot, calls));

            let signature = this.b.func.signature.clone();
            let signature = this.b.import_signature(signature);
            this.b.ins().call_indirect(signature, replay, &[this.registers, this.frame, callee]);
            let is_interrupted = this.register(I32, offset_of!(Registers, interrupted));
            let next = this.b.create_block();
            this.b.ins().brif(is_interrupted, interrupted, &[], next, &[]);
            this.b.switch_to_block(interrupted);
            this.hand_over(Service::AfterCall, next, next);
            this.b.switch_to_block(next);
        });
    }
}
