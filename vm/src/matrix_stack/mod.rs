//! A matrix stack as a log of transforms.
//!
//! The backend computes the real matrices, so it gets the very commands that the program gave. The
//! log lets that wait: whatever is popped or replaced before a draw needs it is never sent. It also
//! lets dlvm work out its own estimate of the top only when culling asks for it. While neither is
//! of use, the levels that are pushed are only counted.

mod anchor;
mod placing;

use dlvm_compiler::{Estimate, Placement, Transform};

use self::anchor::Anchor;
pub(crate) use self::anchor::Sight;
use crate::Backend;
use crate::log::Log;

/// A level whose log grows past this is sent and folded into its estimate.
const MAX_LOG: usize = 256;

#[derive(Clone, Copy, Default)]
struct Level {
    /// Where the level's transforms start in the log, just after its push.
    start: usize,
    /// Where its matrices start.
    first_matrix: usize,
    /// Its matrix depends on transforms that were never logged.
    has_gaps: bool,
}

pub(crate) struct MatrixStack {
    log: Log<Transform<u32>>,
    matrices: Log<[f32; 16]>,
    top: Level,
    below: Log<Level>,
    /// The levels above `top`, which the backend has and the log has not.
    unlogged: usize,
    max_depth: usize,
    /// The backend has had `log[..sent]`, and has `owed_pops` more levels on top of that.
    sent: usize,
    owed_pops: usize,
    /// For the lowest levels: the matrix as of a place in the log.
    estimates: Vec<(usize, Estimate)>,
    /// For the relaxed mode: the product of `log[sent..end]`, as `(end, product)`, or an `end` of 0.
    placement: (usize, Placement),
    /// How many meshes in a row have been placed by that product.
    placed_meshes: u32,
    /// Nothing in `log[..fence]` is baked, sent or not.
    fence: usize,
    anchor: Option<Anchor>,
    /// `log[..settled]` is as it was at the last culling test, or has been folded since.
    settled: usize,
}

fn is_load<M>(transform: &Transform<M>) -> bool {
    matches!(transform, Transform::Identity | Transform::Load(_))
}

impl MatrixStack {
    pub fn new(max_depth: u32) -> MatrixStack {
        MatrixStack {
            log: Log::default(),
            matrices: Log::default(),
            top: Level::default(),
            below: Log::default(),
            unlogged: 0,
            max_depth: max_depth as usize,
            sent: 0,
            owed_pops: 0,
            estimates: vec![(0, Estimate::IDENTITY)],
            placement: (0, Placement::IDENTITY),
            placed_meshes: 0,
            fence: 0,
            anchor: None,
            settled: 0,
        }
    }

    /// Starts again with a stack of this depth whose matrices are unknown.
    pub fn reset(&mut self, depth: usize) {
        *self = MatrixStack::new(self.max_depth as u32);
        self.estimates[0].1 = Estimate::UNKNOWN;
        for _ in 1..depth.min(self.max_depth) {
            self.make_space();
            self.apply(Transform::Push);
        }
        self.mark_sent();
        self.estimate();
    }

    /// The pushes that would succeed.
    #[inline(always)]
    pub fn room(&self) -> usize {
        self.max_depth.saturating_sub(self.below.len() + self.unlogged + 1)
    }

    #[inline(always)]
    pub fn has_unlogged_levels(&self) -> bool {
        self.unlogged > 0
    }

    /// Whether the estimate of the top is worthless, because transforms were not logged.
    pub fn has_gaps(&self) -> bool {
        self.has_unlogged_levels() || self.top.has_gaps
    }

    /// Follows a transform only as far as the depth, unless it would fail. Nothing is unsent, and
    /// it is a push or the top is unlogged already.
    #[inline(always)]
    pub fn count<M>(&mut self, transform: &Transform<M>) -> Option<()> {
        match transform {
            Transform::Push if self.room() == 0 => return None,
            Transform::Push => self.unlogged += 1,
            Transform::Pop => self.unlogged -= 1,
            _ => {}
        }
        Some(())
    }

    /// Gives the unlogged levels their places in the log.
    pub fn resume_log(&mut self) {
        for _ in 0..std::mem::take(&mut self.unlogged) {
            self.make_space();
            self.apply(Transform::Push);
            self.mark_sent();
            self.top.has_gaps = true;
        }
    }

    /// Whether a transform can go into the log: it cannot fail, and its level is not too long.
    #[inline(always)]
    pub fn accepts<M>(&self, transform: &Transform<M>) -> bool {
        match transform {
            Transform::Push => self.room() > 0,
            Transform::Pop => !self.below.is_empty(),
            Transform::Identity | Transform::Load(_) => true,
            _ => self.log.len() - self.top.start < MAX_LOG,
        }
    }

    /// Whether logging a transform needs no allocation.
    #[inline(always)]
    pub fn has_space_for(&self, transform: &Transform<&[f32; 16]>) -> bool {
        match transform {
            Transform::Pop => true,
            Transform::Push => self.log.has_room() && self.below.has_room(),
            Transform::Load(_) | Transform::Multiply(_) => {
                self.log.has_room() && self.matrices.has_room()
            }
            _ => self.log.has_room(),
        }
    }

    /// Allocates what any one transform needs.
    pub fn make_space(&mut self) {
        self.log.make_room(Transform::Push);
        self.matrices.make_room([0.0; 16]);
        self.below.make_room(Level::default());
    }

    /// Logs a transform that the stack accepts and has space for.
    #[inline(always)]
    pub fn apply(&mut self, transform: Transform<&[f32; 16]>) {
        match transform {
            Transform::Pop => return self.pop(),
            Transform::Identity | Transform::Load(_) => {
                self.clear_top();
                self.top.has_gaps = false;
            }
            _ => {}
        }
        let entry = transform.map(|matrix| {
            self.matrices.push(*matrix);
            self.matrices.len() as u32 - 1
        });
        self.log.push(entry);
        if matches!(transform, Transform::Push) {
            self.below.push(self.top);
            (self.top.start, self.top.first_matrix) = (self.log.len(), self.matrices.len());
        }
    }

    #[inline(always)]
    fn pop(&mut self) {
        let Some(below) = self.below.pop() else { return };
        let push = self.top.start - 1;
        self.rewind(push);
        self.estimates.truncate(self.below.len() + 1);
        self.top = below;
        if self.sent > push {
            (self.sent, self.owed_pops) = (push, self.owed_pops + 1);
        }
    }

    #[inline(always)]
    fn clear_top(&mut self) {
        self.rewind(self.top.start);
        self.sent = self.sent.min(self.top.start);
        if let Some((evaluated, _)) = self.estimates.get_mut(self.below.len()) {
            *evaluated = self.top.start;
        }
    }

    /// Drops the top level's transforms, and the log from `end` on.
    #[inline(always)]
    fn rewind(&mut self, end: usize) {
        self.log.rewind(end);
        self.matrices.rewind(self.top.first_matrix);
        (self.placement.0, self.fence) = (0, self.fence.min(end));
        self.settled = self.settled.min(end);
    }

    #[inline(always)]
    pub fn has_unsent(&self) -> bool {
        self.owed_pops > 0 || self.sent < self.log.len()
    }

    #[inline(always)]
    pub fn mark_sent(&mut self) {
        (self.sent, self.owed_pops, self.placement.0) = (self.log.len(), 0, 0);
    }

    /// Brings the backend's stack up to date.
    #[inline(always)]
    pub fn send(&mut self, backend: &mut impl Backend) {
        self.send_until(self.log.len(), backend);
    }

    #[inline(always)]
    fn send_until(&mut self, end: usize, backend: &mut impl Backend) {
        for _ in 0..self.owed_pops {
            backend.command(Transform::Pop.into());
        }
        for transform in &self.log[self.sent..end] {
            // Naming the usual ones lets the backend's own dispatch fold away.
            match *transform {
                Transform::Translate(offset) => {
                    backend.command(Transform::Translate(offset).into())
                }
                Transform::Rotate(rotation) => backend.command(Transform::Rotate(rotation).into()),
                Transform::Scale(factors) => backend.command(Transform::Scale(factors).into()),
                Transform::Push => backend.command(Transform::Push.into()),
                _ => backend.command(transform.map(|index| &self.matrices[index as usize]).into()),
            }
        }
        (self.sent, self.owed_pops, self.placement.0) = (end, 0, 0);
    }

    /// The top matrix.
    pub fn estimate(&mut self) -> &mut Estimate {
        self.resume_log();
        loop {
            let depth = self.estimates.len() - 1;
            let next =
                self.below.get(depth + 1).or((depth < self.below.len()).then_some(&self.top));
            let end = next.map_or(self.log.len(), |level| level.start);
            let (evaluated, matrix) = &mut self.estimates[depth];
            for transform in &self.log[*evaluated..end] {
                matrix.transform(transform.map(|index| &self.matrices[index as usize]));
            }
            *evaluated = end - usize::from(next.is_some());
            if next.is_none() {
                return &mut self.estimates[depth].1;
            }
            let pushed = (end, *matrix);
            self.estimates.push(pushed);
        }
    }

    /// Empties the top's log, all of which must have been sent, so that its estimate can be changed.
    pub fn fold(&mut self) -> &mut Estimate {
        debug_assert!(!self.has_unsent());
        self.estimate();
        self.clear_top();
        (self.anchor, self.settled) = (None, self.log.len());
        &mut self.estimates[self.below.len()].1
    }
}
