//! Push/pop removal.
//!
//! In a *stretch* of draws and transforms, every change of state is a binding. There
//! `glPushAttrib` only remembers values and `glPopAttrib` binds them again, and a matrix push/pop
//! pair does nothing unless something is drawn under a changed matrix. One guard at the start of
//! the stretch checks that the pushes would have succeeded.
//!
//! In the relaxed mode a pair also goes when its transforms can be baked into what it draws.

use super::flatten;
use crate::gl::{GL_CURRENT_BIT, GL_LIGHTING_BIT};
use crate::ir::{Binding, Builder, Definition, Function, Operation};
use crate::{Baked, Command, Placement, Recording, Slot, Slots, Transform};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Draw,
    Transform(Transform<u32>),
    PushAttrib(u32),
    PopAttrib,
    Barrier,
}

fn role(recording: &Recording, op: Operation, origin: u32) -> Role {
    match op {
        Operation::Draw(_) => Role::Draw,
        Operation::Transform(transform) => Role::Transform(transform),
        Operation::Command => match recording.command(origin) {
            Command::PushAttrib { mask } => Role::PushAttrib(mask),
            Command::PopAttrib {} => Role::PopAttrib,
            _ => Role::Barrier,
        },
        _ => Role::Barrier,
    }
}

#[derive(Clone, Copy)]
struct Step {
    role: Role,
    is_removed: bool,
    /// For a removed `glPushAttrib`, the slots that its pop has to restore.
    restores: Slots,
    /// A draw that is turned, and so needs the current normal in its vertices.
    bakes_normal: bool,
    /// For the first step of a stretch with baked transforms, whether lighting must be off.
    relaxed_guard: Option<bool>,
}

impl Step {
    fn ends_stretch(&self) -> bool {
        !self.is_removed && !matches!(self.role, Role::Draw | Role::Transform(_))
    }
}

pub(super) fn run(function: &mut Function<'_>, relaxed: bool) {
    let recording = function.recording;
    let step = |op, origin| Step {
        role: role(recording, op, origin),
        is_removed: false,
        restores: Slots::NONE,
        bakes_normal: false,
        relaxed_guard: None,
    };
    let mut steps: Vec<_> = function.insts.iter().map(|inst| step(inst.op, inst.origin)).collect();
    mark_attrib_pairs(function, &mut steps);
    steps.split_mut(Step::ends_stretch).for_each(mark_matrix_pairs);
    if relaxed {
        bake_transforms(function, &mut steps);
    }
    if !steps.iter().any(|step| step.is_removed) {
        return;
    }

    let mut saved: Vec<(u32, Vec<Binding>)> = Vec::new();
    let mut index = 0;
    Builder::rewrite(function, |builder, op, origin| {
        if index == 0 || steps[index - 1].ends_stretch() {
            let stretch = steps[index..].split(Step::ends_stretch).next().unwrap_or_default();
            emit_guard(builder, stretch, origin);
        }
        let step = steps[index];
        index += 1;
        if let (true, Operation::Draw(mesh)) = (step.bakes_normal, op) {
            let normal = builder.constant_in(Slot::NORMAL).map(bytemuck::cast);
            let mesh = &mut builder.function.meshes[mesh];
            let baked = Baked::for_layout(mesh.layout, normal, None);
            mesh.layout = baked.widen(mesh.layout);
            builder.function.parts[mesh.parts.start as usize].baked = baked;
        }
        match step.role {
            _ if !step.is_removed => builder.emit(op, origin),
            Role::PushAttrib(mask) => {
                let values = step
                    .restores
                    .into_iter()
                    .filter_map(|slot| Some((slot, builder.value_of(slot)?)));
                saved.push((mask, values.collect()));
            }
            Role::PopAttrib => {
                let (mask, values) = saved.pop().unwrap_or_default();
                restore(builder, mask, &values);
            }
            _ => {}
        }
    });
}

fn bake_transforms(function: &mut Function<'_>, steps: &mut [Step]) {
    let mut start = 0;
    for stretch in steps.split_mut(Step::ends_stretch) {
        let plan = flatten::plan(function, start..start + stretch.len());
        for index in plan.groups.iter().cloned().flatten() {
            stretch[index].is_removed |= matches!(stretch[index].role, Role::Transform(_));
        }
        for (index, placement) in
            plan.placements.into_iter().filter(|(_, placement)| *placement != Placement::IDENTITY)
        {
            if let Operation::Draw(mesh) = function.insts[start + index].op {
                function.parts[function.meshes[mesh].parts.start as usize].placement =
                    Some(Box::new(placement));
                stretch[index].bakes_normal = placement.turns_normals();
                stretch[0].relaxed_guard = Some(plan.needs_unlit);
            }
        }
        start += stretch.len() + 1;
    }
}

fn restore(builder: &mut Builder<'_, '_>, mask: u32, values: &[Binding]) {
    let inner_color = builder.value_of(Slot::COLOR);
    for &(slot, value) in values {
        builder.bind(slot, value);
        if let (Slot::COLOR, Some(inner), 0) = (slot, inner_color, mask & GL_LIGHTING_BIT)
            && builder.function.constant(inner).is_some()
            && !builder.function.are_equal(inner, value)
        {
            builder.bind(Slot::POPPED_COLOR, inner);
        }
    }
}

fn emit_guard(builder: &mut Builder<'_, '_>, stretch: &[Step], origin: u32) {
    let room = |push: fn(Role) -> bool, pop: Role| {
        let (mut depth, mut deepest) = (0u32, 0);
        for step in stretch {
            depth =
                (depth + u32::from(push(step.role))).saturating_sub(u32::from(step.role == pop));
            deepest = deepest.max(depth);
        }
        let is_needed = stretch.iter().any(|step| step.is_removed && step.role == pop);
        if is_needed { u8::try_from(deepest).unwrap_or(u8::MAX) } else { 0 }
    };
    let matrix_room =
        room(|role| role == Role::Transform(Transform::Push), Role::Transform(Transform::Pop));
    let attrib_room = room(|role| matches!(role, Role::PushAttrib(_)), Role::PopAttrib);
    if matrix_room == 0 && attrib_room == 0 {
        return;
    }
    if let Some(needs_unlit) = stretch[0].relaxed_guard {
        builder.emit(Operation::GuardRelaxed { needs_unlit }, origin);
    }
    builder.emit(Operation::Guard { matrix_room, attrib_room }, origin);
    for slot in stretch.iter().fold(Slots::NONE, |all, step| all | step.restores) {
        if builder.value_of(slot).is_none() {
            let value = builder.function.values.push(Definition::Read(slot));
            builder.emit(Operation::Read(value), origin);
        }
    }
}

fn mark_attrib_pairs(function: &Function<'_>, steps: &mut [Step]) {
    // For each open push: its index, its mask, and the slots bound since.
    let mut open: Vec<(usize, u32, Slots)> = Vec::new();
    for (index, inst) in function.insts.iter().enumerate() {
        if let Some((_, _, changed)) = open.last_mut() {
            function.bindings(inst).iter().for_each(|&(slot, _)| changed.assign(slot, true));
        }
        match steps[index].role {
            Role::Draw | Role::Transform(_) => {}
            Role::PushAttrib(mask) => open.push((index, mask, Slots::NONE)),
            Role::PopAttrib => match open.pop() {
                Some((push, mask, changed)) if !drivers_disagree(mask, changed) => {
                    steps[push].restores = changed & Slots::saved_by(mask);
                    (steps[push].is_removed, steps[index].is_removed) = (true, true);
                    if let Some((_, _, outer)) = open.last_mut() {
                        *outer |= changed;
                    }
                }
                _ => open.clear(),
            },
            Role::Barrier => open.clear(),
        }
    }
}

/// Whether only the driver knows what a pop makes of these changes.
fn drivers_disagree(mask: u32, changed: Slots) -> bool {
    // With `GL_COLOR_MATERIAL` on, this restores a material that the colour still differs from.
    let splits_color_from_material = mask & (GL_LIGHTING_BIT | GL_CURRENT_BIT) == GL_LIGHTING_BIT
        && changed.contains(Slot::COLOR);
    splits_color_from_material || changed.intersects(Slots::unreliably_saved_by(mask))
}

fn mark_matrix_pairs(stretch: &mut [Step]) {
    struct Level {
        push: usize,
        /// The level's own transforms, which all go if the pair does.
        transforms: Vec<usize>,
        /// The number of draws before the first of them.
        draws_before: usize,
    }
    let (mut open, mut draws) = (Vec::<Level>::new(), 0);
    for index in 0..stretch.len() {
        match stretch[index].role {
            Role::Draw => draws += 1,
            Role::Transform(Transform::Push) => {
                open.push(Level { push: index, transforms: Vec::new(), draws_before: 0 });
            }
            Role::Transform(Transform::Pop) => {
                let is_unseen =
                    |level: &Level| level.transforms.is_empty() || level.draws_before == draws;
                if let Some(level) = open.pop().filter(is_unseen) {
                    for removed in level.transforms.into_iter().chain([level.push, index]) {
                        stretch[removed].is_removed = true;
                    }
                }
            }
            Role::Transform(_) => {
                if let Some(level) = open.last_mut() {
                    if level.transforms.is_empty() {
                        level.draws_before = draws;
                    }
                    level.transforms.push(index);
                }
            }
            _ => {}
        }
    }
}
