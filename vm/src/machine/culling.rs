//! Deciding when culling is safe and when it pays.

use std::mem::replace;

use dlvm_compiler::{Slot, Slots};

use super::Machine;
use super::stacks::Stack;
use crate::frustum::{Frustum, Readiness};
use crate::matrix_stack::Sight;
use crate::{Backend, Program, Registers};

/// The slots that decide whether culling is safe. The frustum is not used while one is dirty.
pub const CULLING_INPUTS: Slots =
    Slots::from_bits(Slots::POLYGON_MODES.bits() | Slots::HAZARDS.bits())
        .with(Slot::POLYGON_SMOOTH)
        .with(Slot::PROGRAM);

/// Credit is counted in frustums. A culled draw earns a few, and one for each so many indices.
const CREDIT_PER_CULL: u64 = 4;
const INDICES_PER_CREDIT: u64 = 32;
const MAX_CREDIT: u64 = 512;
/// Without credit, one request in so many is still served, and fewer after each such sample that
/// culls nothing. Primes avoid locking on to a frame.
const SAMPLING_PERIODS: [u32; 9] = [61, 61, 61, 61, 127, 127, 251, 509, 1021];
/// Transforms are logged for this many tests before a sample, which needs their product.
const LEAD_IN: u32 = SAMPLING_PERIODS[0];

/// A new frustum costs a good part of a draw, so a program that shows everything stops paying.
pub(super) struct CullingCredit {
    credit: u64,
    credited_culls: u64,
    /// The last request that was looked at found credit.
    pub is_paying: bool,
    /// The next request after the pause is served, as a sample.
    is_paused: bool,
    /// The pauses since there was credit.
    pauses: usize,
    has_had_request: bool,
}

impl Default for CullingCredit {
    fn default() -> CullingCredit {
        CullingCredit {
            credit: CREDIT_PER_CULL,
            credited_culls: 0,
            is_paying: false,
            is_paused: false,
            pauses: 0,
            has_had_request: false,
        }
    }
}

impl CullingCredit {
    /// Whether no frustum is likely to be computed soon.
    #[inline(always)]
    pub fn is_resting(&self, registers: &Registers) -> bool {
        registers.culling_pause > LEAD_IN || !self.has_had_request
    }

    /// Whether to compute a frustum that would serve this many tests.
    #[inline(always)]
    fn spend(&mut self, registers: &mut Registers, tests: u32) -> bool {
        match registers.culling_pause.checked_sub(tests) {
            Some(rest) => {
                registers.culling_pause = rest;
                false
            }
            None => self.spend_after_pause(registers, tests),
        }
    }

    fn spend_after_pause(&mut self, registers: &mut Registers, tests: u32) -> bool {
        self.has_had_request = true;
        let culls = registers.culled - replace(&mut self.credited_culls, registers.culled);
        self.credit = MAX_CREDIT.min(self.credit + CREDIT_PER_CULL * culls);
        self.is_paying = self.credit > 0;
        self.credit = self.credit.saturating_sub(1);
        let period = SAMPLING_PERIODS[self.pauses.min(SAMPLING_PERIODS.len() - 1)];
        self.is_paused = !(self.is_paying || self.is_paused || tests >= period);
        self.pauses = if self.is_paying { 0 } else { self.pauses + usize::from(self.is_paused) };
        registers.culling_pause = if self.is_paused { period - 1 - tests } else { 0 };
        !self.is_paused
    }
}

impl<B: Backend> Machine<B> {
    /// Whether to drop the draw of a mesh in this sphere, whose index count `indices` gives.
    #[inline(always)]
    pub(crate) fn culls(
        &mut self,
        program: &Program,
        sphere: [f32; 4],
        indices: impl Fn() -> u32,
    ) -> bool {
        if self.has_small_shapes && self.registers.dirty.contains(Slot::MODELVIEW) {
            // Whether this mesh and later ones are baked must not depend on culling.
            if program.is_placeable() {
                return false;
            }
            self.fence_transforms();
        }
        match self.registers.frustum.readiness {
            Readiness::Ready => self.is_outside(sphere, false),
            _ => self.wants_view(1) && self.culls_in_new_view(sphere, indices()),
        }
    }

    #[inline(never)]
    fn culls_in_new_view(&mut self, sphere: [f32; 4], indices: u32) -> bool {
        let is_anchored = self.prepare_view(1);
        let is_culled = self.is_outside(sphere, is_anchored);
        self.culling.credit += u64::from(is_culled) * u64::from(indices) / INDICES_PER_CREDIT;
        is_culled
    }

    /// Whether the frustum is stale, and preparing for this many tests is likely to pay.
    #[inline(always)]
    pub(super) fn wants_view(&mut self, tests: u32) -> bool {
        self.registers.frustum.readiness == Readiness::Stale
            && self.culling.spend(&mut self.registers, tests)
            && !self.registers.dirty.intersects(CULLING_INPUTS)
    }

    /// Tests a sphere against the anchor or a frustum that is ready, and counts it if it is outside.
    #[inline(always)]
    pub(super) fn is_outside(&mut self, sphere: [f32; 4], is_anchored: bool) -> bool {
        let Registers { frustum, dirty, culled, .. } = &mut self.registers;
        let is_outside = !dirty.intersects(CULLING_INPUTS)
            && if is_anchored {
                self.matrices[0].excludes(sphere)
            } else {
                frustum.readiness == Readiness::Ready && frustum.excludes(sphere)
            };
        *culled += u64::from(is_outside);
        is_outside
    }

    /// Prepares for tests under the present matrices, and says whether they use the anchor.
    #[inline(never)]
    pub(super) fn prepare_view(&mut self, tests: u32) -> bool {
        self.pace.is_direct &= !self.culling.is_paying;
        if self.matrices[0].has_gaps() {
            // Asking for the matrix could stall the driver, and the level will soon be popped.
            (self.culling.is_paused, self.registers.culling_pause) = (true, LEAD_IN - 1);
            return false;
        }
        let sight = self.matrices[0].choose_sight(tests as usize);
        sight == Sight::Anchor || self.renew_view(sight, tests)
    }

    #[inline(never)]
    fn renew_view(&mut self, sight: Sight, tests: u32) -> bool {
        if self.learn_view().is_none() {
            self.registers.frustum.readiness = Readiness::Off;
            return false;
        }
        let [modelview, projection, _] = &mut self.matrices;
        if sight == Sight::NewAnchor {
            modelview.set_anchor(projection.estimate());
            if modelview.choose_sight(tests as usize) == Sight::Anchor {
                return true;
            }
        }
        self.registers.frustum = Frustum::new(&projection.estimate().times(modelview.estimate()));
        false
    }

    /// Makes both matrices known, unless culling could show.
    fn learn_view(&mut self) -> Option<()> {
        let could_show =
            self.lasting_hazards.intersects(Slots::COUNTS_PRIMITIVES | Slots::MOVES_VERTICES);
        (!could_show && self.is(Slot::PROGRAM, 0) && self.fills_polygons()).then_some(())?;
        self.learn_matrix(Stack::Modelview).and_then(|()| self.learn_matrix(Stack::Projection))
    }

    /// Notes a change to anything that culling depends on, other than a logged modelview transform.
    #[inline(always)]
    pub(super) fn forget_view(&mut self) {
        self.registers.frustum.readiness = Readiness::Stale;
        self.matrices[0].drop_anchor();
    }
}
