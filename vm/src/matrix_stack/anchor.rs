//! Culling without the product of the latest transforms.
//!
//! Most programs place each object with a few transforms on top of a camera. So a frustum is kept
//! for an *anchor*, a place in the log that outlives the objects, and each object's sphere is
//! carried out to there.

use std::mem::replace;

use dlvm_compiler::{CarriedSphere, Estimate, Transform};

use super::{MatrixStack, is_load};
use crate::frustum::{Frustum, Readiness};

/// Carrying a sphere through this many transforms costs about as much as a new frustum.
const STEPS_PER_FRUSTUM: usize = 16;

pub(super) struct Anchor {
    position: usize,
    /// The log has a load there, so the frustum is that of the projection alone.
    is_load: bool,
    frustum: Frustum,
    /// The steps that a later anchor would have saved.
    wasted_steps: usize,
    /// The steps that were taken under the present top matrix.
    repeated_steps: usize,
}

/// Where the next tests are most cheaply made from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sight {
    Anchor,
    NewAnchor,
    Top,
}

impl MatrixStack {
    /// Drops the anchor, whose frustum no longer holds.
    #[inline(always)]
    pub fn drop_anchor(&mut self) {
        self.anchor = None;
    }

    /// Chooses how to make this many tests. The log has no gaps.
    #[inline(always)]
    pub fn choose_sight(&mut self, tests: usize) -> Sight {
        if tests > STEPS_PER_FRUSTUM / 4 {
            return Sight::Top;
        }
        let (settled, end) = (self.settled, self.log.len());
        if self.log[settled..].iter().any(|transform| self.is_projective(transform)) {
            (self.anchor, self.settled) = (None, end);
            return Sight::Top;
        }
        let load = self.last_load();
        self.anchor.take_if(|anchor| match load {
            Some(_) => !anchor.is_load,
            None => anchor.position > settled,
        });
        let Some(anchor) = &mut self.anchor else { return Sight::NewAnchor };
        anchor.position = load.unwrap_or(anchor.position);
        let steps = end - anchor.position;
        if settled < end {
            anchor.repeated_steps = 0;
            anchor.wasted_steps += settled.saturating_sub(anchor.position);
        }
        anchor.repeated_steps += tests * (steps + 2);
        if anchor.wasted_steps > STEPS_PER_FRUSTUM {
            return Sight::NewAnchor;
        }
        self.settled = end;
        if anchor.repeated_steps > STEPS_PER_FRUSTUM { Sight::Top } else { Sight::Anchor }
    }

    /// No sphere can be carried through such a transform.
    #[inline(always)]
    fn is_projective(&self, transform: &Transform<u32>) -> bool {
        let (Transform::Load(index) | Transform::Multiply(index)) = *transform else {
            return false;
        };
        [3, 7, 11, 15].map(|at| self.matrices[index as usize][at]) != [0.0, 0.0, 0.0, 1.0]
    }

    /// The position of the last load that is not settled.
    #[inline(always)]
    fn last_load(&self) -> Option<usize> {
        self.log[self.settled..].iter().rposition(is_load).map(|at| self.settled + at)
    }

    /// Sets an anchor below what has changed since the last test, if that part is known.
    pub fn set_anchor(&mut self, projection: &Estimate) {
        let (load, end) = (self.last_load(), self.log.len());
        let is_push = |transform: &Transform<u32>| *transform == Transform::Push;
        let fresh = replace(&mut self.settled, end)..end;
        let push = || fresh.into_iter().find(|&at| is_push(&self.log[at]));
        let position = load.or_else(push).unwrap_or(end);
        let frustum = Frustum::new(&if load.is_some() {
            *projection
        } else {
            let pushes = self.log[position..].iter().filter(|transform| is_push(transform)).count();
            self.estimate();
            projection.times(&self.estimates[self.below.len() - pushes].1)
        });
        self.anchor = (frustum.readiness == Readiness::Ready).then_some(Anchor {
            position,
            is_load: load.is_some(),
            frustum,
            wasted_steps: 0,
            repeated_steps: 0,
        });
    }

    /// Whether a sphere under the top matrix is certain to be clipped away. The log has not
    /// changed since [`Sight::Anchor`] was chosen.
    #[inline(never)]
    pub fn excludes(&self, sphere: [f32; 4]) -> bool {
        let Some(anchor) = &self.anchor else { return false };
        let mut carried = CarriedSphere::new(sphere);
        for transform in self.log[anchor.position..].iter().rev() {
            if carried.through(transform.map(|index| &self.matrices[index as usize])).is_none() {
                return false;
            }
        }
        anchor.frustum.excludes_sized(carried.sphere(), carried.size)
    }
}
