//! Regions: push/pop groups that hold nothing but transforms, state changes and draws.
//!
//! A region leaves the matrix stack as it found it, so the VM can send its transforms without
//! following them. What is drawn inside lies at a fixed place in the space of the region's start,
//! so whole groups are culled with one test against the frustum of that space.

use super::{Op, StoredMesh};
use crate::{Estimate, Slot, Slots, Sphere, Transform};

/// The frustum's margin covers the rounding of this many products in the driver.
const MAX_CHAIN: u32 = 256;

fn is_allowed(op: &Op) -> bool {
    is_set(op)
        || op.transform().is_some()
        || matches!(op, Op::Cull { .. } | Op::Draw(_) | Op::DrawPieces { .. })
}

fn is_set(op: &Op) -> bool {
    matches!(op, Op::Set { .. } | Op::SetAttribute { .. } | Op::Restore { .. })
}

/// Whether the op sets state that decides if culling is safe. A test before it cannot know that.
fn may_widen_polygons(op: &Op) -> bool {
    let inputs = Slots::POLYGON_MODES.with(Slot::POLYGON_SMOOTH);
    matches!(*op, Op::Set { slot, .. } | Op::Restore { slot } if inputs.contains(slot))
}

/// For each push, the index of its pop, if only allowed ops lie between.
fn matching_pops(ops: &[Op]) -> Vec<Option<usize>> {
    let (mut pops, mut open) = (vec![None; ops.len()], Vec::new());
    for (index, op) in ops.iter().enumerate() {
        match op {
            Op::Push if open.len() < usize::from(u8::MAX) => open.push(index),
            Op::Pop => _ = open.pop().map(|push| pops[push] = Some(index)),
            _ if *op != Op::Push && is_allowed(op) => {}
            _ => open.clear(),
        }
    }
    pops
}

/// What a region's ops need to be looked up in.
pub(super) struct Context<'a> {
    /// Each mesh's bounds, if it can be culled.
    pub spheres: &'a [Option<Sphere>],
    pub matrix_at: &'a dyn Fn(u32) -> &'a [f32; 16],
}

/// Moves the regions' ops out of `ops` and into `bodies`.
pub(super) fn extract(ops: Vec<Op>, context: &Context<'_>, bodies: &mut Vec<Op>) -> Vec<Op> {
    if !ops.contains(&Op::Push) {
        return ops;
    }
    let (pops, mut outside, mut at) = (matching_pops(&ops), Vec::new(), 0);
    while at < ops.len() {
        let Some(mut last) = pops[at] else {
            outside.push(ops[at]);
            at += 1;
            continue;
        };
        let next_group =
            |after: usize| pops[after + ops[after..].iter().position(|op| !is_set(op))?];
        while let Some(pop) = next_group(last + 1) {
            last = pop;
        }
        let first = bodies.len() as u32;
        let mut builder =
            RegionBuilder { context, body: bodies, rest: ops[at..=last].iter(), room: 0, tests: 0 };
        builder.level(Estimate::IDENTITY, 0, 0);
        let RegionBuilder { room, tests, .. } = builder;
        outside.push(Op::Region { room, tests, first, end: bodies.len() as u32 });
        at = last + 1;
    }
    outside
}

/// What a level draws, in the space of the region's start.
#[derive(Default)]
struct Contents {
    spheres: Vec<Sphere>,
    is_unbounded: bool,
    sets_state: bool,
}

struct RegionBuilder<'a, 'b> {
    context: &'a Context<'b>,
    body: &'a mut Vec<Op>,
    rest: std::slice::Iter<'a, Op>,
    room: u8,
    tests: u16,
}

impl RegionBuilder<'_, '_> {
    /// Copies ops up to the pop of the current level, with a test before each group.
    fn level(&mut self, mut matrix: Estimate, mut chain: u32, depth: u8) -> Contents {
        let mut contents = Contents::default();
        self.room = self.room.max(depth);
        while let Some(&op) = self.rest.next() {
            match op {
                Op::Cull { .. } => continue,
                Op::Push => {
                    let inner = self.group(matrix, chain, depth + 1);
                    contents.spheres.extend(Sphere::enclosing(&inner.spheres));
                    contents.is_unbounded |= inner.is_unbounded;
                    contents.sets_state |= inner.sets_state;
                    continue;
                }
                Op::Draw(StoredMesh { number: mesh, .. }) | Op::DrawPieces { mesh } => {
                    let placed = self.context.spheres[mesh as usize]
                        .and_then(|sphere| sphere.under(&matrix));
                    contents.is_unbounded |= placed.is_none();
                    contents.spheres.extend(placed);
                    let is_alone = contents.spheres.len() == 1
                        && matches!(self.rest.clone().find(|op| !is_set(op)), Some(Op::Pop));
                    if let Some(Sphere(sphere)) = placed.filter(|_| !is_alone) {
                        self.tests = self.tests.saturating_add(1);
                        self.body.push(Op::Cull { sets_state: false, skip: 1, sphere });
                    }
                }
                Op::Identity | Op::Load { .. } => matrix = Estimate::UNKNOWN,
                _ => {
                    contents.sets_state |= is_set(&op);
                    contents.is_unbounded |= may_widen_polygons(&op);
                    if let Some(transform) =
                        op.transform().filter(|transform| *transform != Transform::Pop)
                    {
                        chain += 1;
                        matrix.transform(transform.map(self.context.matrix_at));
                        if chain > MAX_CHAIN {
                            matrix = Estimate::UNKNOWN;
                        }
                    }
                }
            }
            self.body.push(op);
            if op == Op::Pop {
                break;
            }
        }
        contents
    }

    fn group(&mut self, matrix: Estimate, chain: u32, depth: u8) -> Contents {
        let test = self.body.len();
        self.body.extend([Op::Push, Op::Push]);
        let contents = self.level(matrix, chain, depth);
        let sphere = Sphere::enclosing(&contents.spheres).filter(|_| !contents.is_unbounded);
        match sphere.zip(u16::try_from(self.body.len() - test - 1).ok()) {
            Some((Sphere(sphere), skip)) => {
                self.tests = self.tests.saturating_add(1);
                self.body[test] = Op::Cull { sets_state: contents.sets_state, skip, sphere };
            }
            None => _ = self.body.remove(test),
        }
        contents
    }
}
