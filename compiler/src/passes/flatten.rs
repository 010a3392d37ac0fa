//! Choosing the push/pop groups whose transforms the relaxed mode bakes into vertices.

use std::ops::Range;

use crate::ir::{Function, Inst, Mesh, Operation};
use crate::{Attribute, Placement, Slot, Slots, Sphere, Transform};

/// A mesh with more vertices than this gains nothing from joining others.
const MAX_VERTICES: usize = 4096;

/// The switches under which baking could change more than rounding.
const SENSITIVE: Slots =
    Slots::span(Slot::TEXTURE_GEN_S, Slot::TEXTURE_GEN_Q).with(Slot::RESCALE_NORMAL);

/// What to do to a stretch of draws and transforms.
#[derive(Default)]
pub(super) struct Plan {
    /// The instructions of each group. All their transforms go.
    pub groups: Vec<Range<usize>>,
    /// The folded matrix of each draw in those groups, in order.
    pub placements: Vec<(usize, Placement)>,
    /// A draw that is turned takes its normal from the caller, so nothing may be using normals.
    pub needs_unlit: bool,
}

struct Stretch<'a> {
    function: &'a Function<'a>,
    insts: &'a [Inst],
    /// From this instruction on, the list has set the normal to a constant.
    first_known_normal: usize,
    sets_lighting: bool,
}

/// Plans the stretch of instructions in `range`. Indices in the plan count from its start.
pub(super) fn plan(function: &Function<'_>, range: Range<usize>) -> Plan {
    let (insts, mut plan) = (&function.insts[range], Plan::default());
    // The first instruction's bindings go before the guard, which sees them.
    let later = || insts.iter().skip(1).flat_map(|inst| function.bindings(inst));
    let is_on = |value| function.constant(value) != Some([0; 4]);
    let is_harmful = |&(slot, value): &_| {
        (SENSITIVE.contains(slot) && is_on(value)) || (slot == Slot::NORMALIZE && !is_on(value))
    };
    if later().any(is_harmful) {
        return plan;
    }
    let sets_normal =
        |inst: &Inst| function.bindings(inst).iter().any(|&(slot, _)| slot == Slot::NORMAL);
    // A removed `glPopAttrib` may bring back the caller's normal, and other state with it.
    let has_pops = insts.iter().any(|inst| inst.op == Operation::Command);
    let stretch = Stretch {
        function,
        insts,
        first_known_normal: insts
            .iter()
            .position(sets_normal)
            .filter(|_| !has_pops)
            .unwrap_or(usize::MAX),
        sets_lighting: later().any(|&(slot, _)| slot == Slot::LIGHTING),
    };
    let mut at = 0;
    while at < insts.len() {
        at = stretch.try_group(at, &mut plan).unwrap_or(at + 1);
    }
    plan
}

impl Stretch<'_> {
    /// Adds the group that starts at `start` to the plan and returns its end, if it can be baked.
    fn try_group(&self, start: usize, plan: &mut Plan) -> Option<usize> {
        (self.insts[start].op == Operation::Transform(Transform::Push)).then_some(())?;
        let (mut current, mut below, mut placements) =
            (Placement::IDENTITY, Vec::new(), Vec::new());
        let mut needs_unlit = false;
        for (index, inst) in self.insts.iter().enumerate().skip(start) {
            match inst.op {
                Operation::Transform(Transform::Push) if below.len() == usize::from(u8::MAX) => {
                    return None;
                }
                Operation::Transform(Transform::Push) => below.push(current),
                Operation::Transform(Transform::Pop) => current = below.pop()?,
                Operation::Transform(transform) => {
                    current.push(transform.map(|at| self.function.recording.matrix(at)))?
                }
                Operation::Draw(mesh) => {
                    let mesh = &self.function.meshes[mesh];
                    current.suits(self.radius(mesh)?).then_some(())?;
                    let has_normal =
                        mesh.layout.has(Attribute::NORMAL) || index >= self.first_known_normal;
                    needs_unlit |= current.turns_normals() && !has_normal;
                    placements.push((index, current));
                }
                _ => {}
            }
            if below.is_empty() {
                (!(needs_unlit && self.sets_lighting)).then_some(())?;
                plan.groups.push(start..index + 1);
                plan.placements.append(&mut placements);
                plan.needs_unlit |= needs_unlit;
                return Some(index + 1);
            }
        }
        None
    }

    fn radius(&self, mesh: &Mesh) -> Option<f32> {
        let [part] = self.function.parts_of(mesh) else { return None };
        let primitive = self.function.recording.primitive(part.at);
        // One that may be cut is sometimes drawn whole, from the recording.
        (primitive.count <= MAX_VERTICES && primitive.uncolored == 0).then_some(())?;
        Sphere::of_vertices(primitive.layout, primitive.vertices).map(|Sphere([.., radius])| radius)
    }
}
