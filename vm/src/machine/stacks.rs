//! Following the matrix and attribute stacks.

use dlvm_compiler::gl::*;
use dlvm_compiler::{Bits, Command, Slot, Slots, Transform};

use super::{FALLIBLE_SELECTIONS, Machine};
use crate::Backend;
use crate::Query;
use crate::frustum::Readiness;
use dlvm_compiler::Estimate;

/// For each tracked stack: its slot, its mode, and the queries of its depth and its top.
const STACKS: [(Slot, u32, u32, u32); 3] = [
    (Slot::MODELVIEW, GL_MODELVIEW, GL_MODELVIEW_STACK_DEPTH, GL_MODELVIEW_MATRIX),
    (Slot::PROJECTION, GL_PROJECTION, GL_PROJECTION_STACK_DEPTH, GL_PROJECTION_MATRIX),
    (Slot::TEXTURE_MATRIX, GL_TEXTURE, GL_TEXTURE_STACK_DEPTH, GL_TEXTURE_MATRIX),
];

/// An index in [`STACKS`].
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stack {
    Modelview,
    Projection,
    Texture,
}

/// What was known when `glPushAttrib` ran.
pub(super) struct AttribFrame {
    saved: Slots,
    /// Those that the driver may fail to restore.
    unreliable: Slots,
    known: Slots,
    /// The values of the known slots, in order.
    values: Vec<Bits>,
    was_first_unit: bool,
}

impl<B: Backend> Machine<B> {
    #[inline(always)]
    pub(super) fn is_on_modelview(&self) -> bool {
        self.current_stack == Some(Stack::Modelview)
    }

    /// Defers a transform, or returns false for the caller to send it.
    #[inline(always)]
    pub(crate) fn transform(&mut self, transform: Transform<&[f32; 16]>) -> bool {
        // A copy that is made only here stays out of memory on the usual path.
        self.log_transform(transform)
            .unwrap_or_else(|| self.unusual_transform(transform.map(|m| m)))
    }

    /// Follows a transform if that takes no more than a few stores, and says whether it is deferred.
    #[inline(always)]
    pub(super) fn log_any_transform(&mut self, transform: Transform<&[f32; 16]>) -> Option<bool> {
        match self.current_stack? {
            Stack::Modelview => self.log_transform(transform),
            other => self.log_on_stack(other, transform),
        }
    }

    /// The same in less code, for the modelview stack alone.
    #[inline(always)]
    fn log_transform(&mut self, transform: Transform<&[f32; 16]>) -> Option<bool> {
        // With a fixed index, later loads need not wait to learn where these stores go.
        self.is_on_modelview().then_some(())?;
        let is_push = matches!(transform, Transform::Push);
        if !self.matrices[0].has_unlogged_levels() {
            if !(is_push && self.may_skip_log()) {
                return self.log_on_stack(Stack::Modelview, transform);
            }
            self.registers.frustum.readiness = Readiness::Stale;
        }
        self.pace.is_direct.then_some(())?;
        self.matrices[0].count(&transform)?;
        if is_push {
            self.registers.matrix_room = 0;
        }
        self.pace.has_sent_state = true;
        Some(false)
    }

    #[inline(always)]
    fn log_on_stack(&mut self, which: Stack, transform: Transform<&[f32; 16]>) -> Option<bool> {
        let (index, stack) = (which as usize, &mut self.matrices[which as usize]);
        (stack.accepts(&transform) && stack.has_space_for(&transform)).then_some(())?;
        stack.apply(transform);
        self.registers.frustum.readiness = Readiness::Stale;
        if matches!(transform, Transform::Push) {
            self.registers.matrix_room = 0;
        }
        let is_deferred = self.is_deferring && !self.pace.is_direct;
        if !is_deferred {
            stack.mark_sent();
            self.pace.has_sent_state = true;
        } else if transform == Transform::Pop && !stack.has_unsent() {
            self.unsent_stacks &= !(1 << index);
            self.registers.dirty.assign(Slot::MODELVIEW, self.unsent_stacks != 0);
        } else {
            self.unsent_stacks |= 1 << index;
            self.registers.dirty.assign(Slot::MODELVIEW, true);
        }
        if which == Stack::Projection {
            self.forget_view();
        }
        Some(is_deferred)
    }

    #[inline(never)]
    fn unusual_transform(&mut self, transform: Transform<&[f32; 16]>) -> bool {
        if let Some(which) = self.current_stack {
            self.matrices[which as usize].resume_log();
            self.matrices[which as usize].make_space();
            if let Some(is_deferred) = self.log_on_stack(which, transform) {
                return is_deferred;
            }
        }
        self.forget_view();
        self.registers.matrix_room = 0;
        if self.is_deferring {
            self.send_for_command(Slots::MATRICES);
            self.learn_current_stack();
        }
        let Some(which) = self.current_stack else {
            self.forget_changed_stacks();
            return false;
        };
        let stack = &mut self.matrices[which as usize];
        stack.fold();
        if stack.accepts(&transform) {
            stack.make_space();
            stack.apply(transform);
            stack.mark_sent();
        }
        false
    }

    /// Forgets each stack that a transform might have changed while none is known to be current.
    fn forget_changed_stacks(&mut self) {
        match self.registers.value(Slot::MATRIX_MODE) {
            None => self.forget(Slots::MATRICES),
            // If selecting another unit has failed, unit 0 is still active.
            Some([GL_TEXTURE, ..]) => self.forget(Slot::TEXTURE_MATRIX.into()),
            Some(_) => {}
        }
    }

    #[inline(never)]
    pub(super) fn send_transforms(&mut self) {
        self.send_pending();
        self.send_transforms_past_pending();
    }

    #[inline(always)]
    pub(super) fn send_transforms_past_pending(&mut self) {
        self.registers.dirty.assign(Slot::MODELVIEW, false);
        self.pace.has_sent_state = true;
        while let Some(index) = self.unsent_stacks.lowest_one()
            && let Some(stack) = self.matrices.get_mut(index as usize)
        {
            let (_, mode, ..) = STACKS[index as usize];
            self.unsent_stacks &= self.unsent_stacks - 1;
            if std::mem::replace(&mut self.registers.sent[Slot::MATRIX_MODE.index()][0], mode)
                != mode
            {
                self.backend.command(Command::MatrixMode { mode });
            }
            stack.send(&mut self.backend);
        }
    }

    /// Draws do not depend on the mode, so it is never dirty and is sent only when this is called.
    #[inline(always)]
    pub(super) fn send_matrix_mode(&mut self) {
        let [mode, ..] = self.registers.wanted[Slot::MATRIX_MODE.index()];
        if std::mem::replace(&mut self.registers.sent[Slot::MATRIX_MODE.index()][0], mode) != mode {
            self.backend.command(Command::MatrixMode { mode });
        }
    }

    pub(super) fn note_projection(&mut self, command: &Command<'_>) {
        self.forget_view();
        match self.current_stack {
            Some(which) => {
                let top = self.matrices[which as usize].fold();
                *top = top.times(&Estimate::projection(command).unwrap_or(Estimate::UNKNOWN));
            }
            None => self.forget_changed_stacks(),
        }
    }

    /// Selecting any other unit may have failed, and left who knows which one active.
    #[inline(always)]
    fn is_first_unit(&self) -> bool {
        matches!(self.registers.value(Slot::ACTIVE_TEXTURE), Some([GL_TEXTURE0, ..]))
    }

    #[inline(always)]
    fn stack_of_mode(&self) -> Option<Stack> {
        match self.registers.value(Slot::MATRIX_MODE)?[0] {
            GL_MODELVIEW => Some(Stack::Modelview),
            GL_PROJECTION => Some(Stack::Projection),
            GL_TEXTURE if self.is_first_unit() => Some(Stack::Texture),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn find_current_stack(&mut self) {
        self.registers.matrix_room = 0;
        let is_known = |&which: &Stack| !self.registers.unknown.contains(STACKS[which as usize].0);
        self.current_stack = self.stack_of_mode().filter(is_known);
    }

    fn learn_current_stack(&mut self) {
        if self.current_stack.is_none() {
            self.learn(Slot::MATRIX_MODE);
            // The texture stack is not worth a query.
            if let Some(which) = self.stack_of_mode().filter(|&which| which != Stack::Texture) {
                self.learn_depth(which);
            }
        }
    }

    fn learn_depth(&mut self, which: Stack) -> Option<()> {
        let (slot, _, depth_query, _) = STACKS[which as usize];
        if self.registers.unknown.contains(slot) {
            let [depth, ..] = self.ask(Query::State(depth_query))?;
            self.matrices[which as usize].reset(depth as usize);
            self.registers.unknown.assign(slot, false);
        }
        self.find_current_stack();
        Some(())
    }

    /// Makes the top of the modelview or projection stack known.
    #[inline]
    pub(super) fn learn_matrix(&mut self, which: Stack) -> Option<()> {
        self.learn_depth(which)?;
        let index = which as usize;
        if !self.matrices[index].estimate().is_known() {
            self.send_state(Slots::MATRICES);
            let values = self.ask(Query::State(STACKS[index].3))?.map(|value| value as f32);
            self.matrices[index].fold().transform(Transform::Load(&values));
        }
        Some(())
    }

    /// Whether this many pushes would succeed on the current matrix stack and the attribute stack.
    #[inline(always)]
    pub(crate) fn has_room(&mut self, matrix_room: u8, attrib_room: u8) -> bool {
        if self.registers.matrix_room < matrix_room.into() {
            self.learn_current_stack();
            self.registers.matrix_room =
                self.current_stack.map_or(0, |which| self.matrices[which as usize].room() as u32);
        }
        if self.registers.attrib_room < attrib_room.into() {
            let depth = self.learn_attrib_depth().map_or(u32::MAX, |depth| depth as u32);
            self.registers.attrib_room = self.capabilities.attrib_depth.saturating_sub(depth);
        }
        self.registers.matrix_room >= matrix_room.into()
            && self.registers.attrib_room >= attrib_room.into()
    }

    #[inline]
    fn learn_attrib_depth(&mut self) -> Option<usize> {
        if self.registers.unknown.contains(Slot::ATTRIB_STACK) {
            let [depth, ..] = self.ask(Query::State(GL_ATTRIB_STACK_DEPTH))?;
            let saved = Slots::saved_by(GL_ALL_ATTRIB_BITS);
            self.attrib_stack.clear();
            self.attrib_stack.resize_with(depth as usize, || AttribFrame {
                saved,
                unreliable: Slots::NONE,
                known: Slots::NONE,
                values: Vec::new(),
                was_first_unit: false,
            });
            self.registers.unknown.assign(Slot::ATTRIB_STACK, false);
        }
        Some(self.attrib_stack.len())
    }

    pub(super) fn note_push_attrib(&mut self, mask: u32) {
        self.registers.attrib_room = 0;
        if self.attrib_stack.len() >= self.capabilities.attrib_depth as usize {
            return;
        }
        let (saved, unreliable) = (Slots::saved_by(mask), Slots::unreliably_saved_by(mask));
        let known = saved - self.registers.unknown;
        let mut values = self.spare_frames.pop().unwrap_or_default();
        values.extend(known.into_iter().map(|slot| self.registers.sent[slot.index()]));
        let was_first_unit = self.is_first_unit();
        self.attrib_stack.push(AttribFrame { saved, unreliable, known, values, was_first_unit });
    }

    pub(super) fn note_pop_attrib(&mut self) {
        let frame = self.attrib_stack.pop();
        if self.registers.unknown.contains(Slot::ATTRIB_STACK) {
            return self.forget(Slots::saved_by(GL_ALL_ATTRIB_BITS));
        }
        let Some(AttribFrame { saved, unreliable, known, mut values, was_first_unit }) = frame
        else {
            return;
        };
        // Mesa 22 forgets what has changed under an inner push of other groups.
        let kept = (Slots::ALL - saved) | unreliable;
        self.attrib_stack.iter_mut().for_each(|outer| outer.unreliable |= kept);
        let mut lost = saved - known;
        if !(was_first_unit && self.is_first_unit()) && saved.intersects(Slots::TEXTURE_UNIT) {
            lost |= Slots::TEXTURE_UNIT;
        }
        // A texture that was deleted meanwhile is not bound again.
        lost |= saved & Slot::TEXTURE_BINDING.into();
        let tracked_color = self.registers.value(Slot::COLOR_MATERIAL) != Some([0; 4]);
        for (slot, value) in known.into_iter().zip(values.drain(..)) {
            if unreliable.contains(slot) && self.registers.value(slot) != Some(value) {
                lost.assign(slot, true);
            }
            self.registers.note_sent(slot, value);
        }
        if saved.contains(Slot::COLOR_MATERIAL)
            && (tracked_color || self.registers.value(Slot::COLOR_MATERIAL) != Some([0; 4]))
        {
            lost |= Slots::MATERIALS;
        }
        // A selection that comes back may be one that failed, and whose error has been read.
        self.expired |= saved & FALLIBLE_SELECTIONS;
        self.spare_frames.push(values);
        self.invalidate(saved);
        self.forget(lost);
        self.find_current_stack();
    }
}
