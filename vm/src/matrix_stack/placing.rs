//! The unsent transforms that the relaxed mode bakes into vertices.

use dlvm_compiler::{Placement, Transform};

use super::{MatrixStack, is_load};
use crate::Backend;

/// More meshes than this under one transform are drawn from the store instead of being baked.
const MAX_PLACED_MESHES: u32 = 8;

impl MatrixStack {
    /// Keeps the transforms so far from being baked, as sending them would.
    #[inline(always)]
    pub fn set_fence(&mut self) {
        (self.fence, self.placement.0) = (self.log.len(), 0);
    }

    /// Where the relaxed mode's baked transforms start: at the first unsent push that no load follows.
    fn end_of_base(&self) -> usize {
        let start = self.sent.max(self.fence);
        let unsent = &self.log[start..];
        let after_loads = start + unsent.iter().rposition(is_load).map_or(0, |at| at + 1);
        self.log[after_loads..]
            .iter()
            .position(|t| *t == Transform::Push)
            .map_or(self.log.len(), |at| after_loads + at)
    }

    /// Whether anything has to be sent before the transforms that can be baked.
    #[inline(always)]
    pub fn has_unsent_base(&self) -> bool {
        self.owed_pops > 0 || (self.placement.0 == 0 && self.end_of_base() != self.sent)
    }

    pub fn send_base(&mut self, backend: &mut impl Backend) {
        self.send_until(self.end_of_base(), backend);
    }

    /// Brings [`MatrixStack::placement`] up to date. Fails if there is none, or if so many meshes
    /// share it that it is better sent.
    #[inline(always)]
    pub fn update_placement(&mut self) -> Option<()> {
        let (end, placement) = &mut self.placement;
        if *end == 0 {
            (*end, *placement) = (self.sent, Placement::IDENTITY);
        }
        let from = std::mem::take(end);
        self.placed_meshes = if from == self.log.len() { self.placed_meshes + 1 } else { 0 };
        for transform in &self.log[from..] {
            placement.push(transform.map(|index| &self.matrices[index as usize]))?;
        }
        *end = self.log.len();
        (self.sent < self.log.len() && self.placed_meshes < MAX_PLACED_MESHES).then_some(())
    }

    /// The product of the unsent transforms.
    #[inline(always)]
    pub fn placement(&self) -> &Placement {
        &self.placement.1
    }
}
