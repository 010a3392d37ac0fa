//! Deciding when culling is safe and when it pays.

use dlvm_compiler::{Slot, Slots};

use super::Machine;
use crate::Backend;
use crate::frustum::{Frustum, Readiness};

/// The slots that decide whether culling is safe. The frustum is not used while one is dirty.
pub const CULLING_INPUTS: Slots =
    Slots::from_bits(Slots::POLYGON_MODES.bits() | Slots::HAZARDS.bits())
        .with(Slot::POLYGON_SMOOTH)
        .with(Slot::PROGRAM);

/// Credit is counted in frustums. A culled draw earns a few, and one for each so many indices.
const CREDIT_PER_CULL: u64 = 4;
const INDICES_PER_CREDIT: u64 = 32;
const MAX_CREDIT: u64 = 512;
/// Without credit, one request in this many is still served. A prime avoids locking on to a frame.
const SAMPLING_PERIOD: u32 = 61;

/// A new frustum costs a good part of a draw, so a program that shows everything stops paying.
#[derive(Default)]
pub(super) struct CullingCredit {
    credit: u64,
    credited_culls: u64,
    refusals: u32,
}

impl CullingCredit {
    #[inline]
    fn spend(&mut self, culled: u64) -> bool {
        self.credit =
            MAX_CREDIT.min(self.credit + CREDIT_PER_CULL * (culled - self.credited_culls));
        self.credited_culls = culled;
        if self.credit > 0 {
            self.credit -= 1;
            return true;
        }
        self.refusals = if self.refusals == 0 { SAMPLING_PERIOD - 1 } else { self.refusals - 1 };
        self.refusals == SAMPLING_PERIOD - 1
    }
}

impl<B: Backend> Machine<B> {
    /// Whether to drop the draw of a mesh in this sphere, whose index count `indices` gives.
    #[inline(always)]
    pub(crate) fn culls(&mut self, sphere: [f32; 4], indices: impl FnOnce() -> u32) -> bool {
        let is_settled = !self.registers.dirty.intersects(CULLING_INPUTS);
        match self.registers.frustum.readiness {
            Readiness::Ready => is_settled && self.registers.culls(sphere),
            Readiness::Stale if is_settled && self.culling.spend(self.registers.culled) => {
                self.culls_with_new_frustum(sphere, indices())
            }
            _ => false,
        }
    }

    #[inline(never)]
    fn culls_with_new_frustum(&mut self, sphere: [f32; 4], indices: u32) -> bool {
        let off = Frustum { readiness: Readiness::Off, ..Frustum::default() };
        self.registers.frustum = self.find_frustum().unwrap_or(off);
        let is_culled =
            self.registers.frustum.readiness == Readiness::Ready && self.registers.culls(sphere);
        if is_culled {
            self.culling.credit += u64::from(indices) / INDICES_PER_CREDIT;
        }
        is_culled
    }

    fn find_frustum(&mut self) -> Option<Frustum> {
        let could_show =
            self.lasting_hazards.intersects(Slots::COUNTS_PRIMITIVES | Slots::MOVES_VERTICES);
        (!could_show && self.is(Slot::PROGRAM, 0) && self.fills_polygons()).then_some(())?;
        Some(Frustum::new(&self.learn_matrix(1)?.times(&self.learn_matrix(0)?)))
    }
}
