//! Attributes into vertices.
//!
//! A draw whose colour and normal are in its vertices no longer uses the current ones, so setting
//! them stops separating it from its neighbours, here or in other lists.

use crate::ir::{Builder, Function, Inst, Mesh, Operation};
use crate::{Attribute, Baked, Slot, Slots};

/// Meshes up to this size are baked in the hope of merging across calls.
const SMALL_VERTICES: usize = 96;
/// Larger meshes than this gain less from one draw saved than they lose to larger vertices.
const LARGE_VERTICES: usize = 2048;

pub(super) fn run(function: &mut Function<'_>) {
    let mut would_merge = would_merge(function).into_iter();
    // Between transforms baking only saves a command, and less than a switch of layout costs.
    let would_mix = function.has_transforms()
        && function.drawn_meshes().any(|mesh| mesh.vertices > SMALL_VERTICES);
    let hopeful_limit = if would_mix { 0 } else { SMALL_VERTICES };
    Builder::rewrite(function, |builder, op, origin| {
        let would_merge = would_merge.next().unwrap_or(false);
        if let Operation::Draw(id) = op {
            let mesh = &builder.function.meshes[id];
            let limit = if would_merge { LARGE_VERTICES } else { hopeful_limit };
            let constant = |slot| builder.constant_in(slot).map(bytemuck::cast);
            let baked =
                Baked::for_layout(mesh.layout, constant(Slot::NORMAL), constant(Slot::COLOR));
            if mesh.vertices <= limit && is_whole(builder.function, id) {
                let mesh = &mut builder.function.meshes[id];
                mesh.layout = baked.widen(mesh.layout);
                mesh.has_flat_color |= baked.color.is_some();
                for part in
                    &mut builder.function.parts[mesh.parts.start as usize..mesh.parts.end as usize]
                {
                    part.baked.normal = part.baked.normal.or(baked.normal);
                    part.baked.color = part.baked.color.or(baked.color);
                }
            }
        }
        builder.emit(op, origin);
    });
    share_alpha(function);
}

/// Gives all small meshes with colours room for alpha if one needs it, so that they share a buffer.
fn share_alpha(function: &mut Function<'_>) {
    let with_alpha = |mesh: &Mesh| {
        let is_colored = mesh.layout.has(Attribute::COLOR) && mesh.vertices <= SMALL_VERTICES;
        is_colored.then(|| mesh.layout.with_alpha())
    };
    if function.drawn_meshes().any(|mesh| with_alpha(mesh) == Some(mesh.layout)) {
        for mesh in function.meshes.values_mut() {
            mesh.layout = with_alpha(mesh).unwrap_or(mesh.layout);
        }
    }
}

/// Whether the mesh has no piece of a cut primitive, which may have to be replayed as a whole.
fn is_whole(function: &Function<'_>, mesh: crate::ir::MeshId) -> bool {
    function.parts_of(&function.meshes[mesh])[0].elements.start == 0
}

/// For each instruction, whether it is a draw that only colours and normals separate from another.
fn would_merge(function: &Function<'_>) -> Vec<bool> {
    const BAKEABLE: Slots = Slots::of(&[Slot::NORMAL, Slot::COLOR, Slot::POPPED_COLOR]);
    let mode = |inst: &Inst| match inst.op {
        Operation::Draw(mesh) => Some(function.meshes[mesh].mode),
        _ => None,
    };
    let mut result = vec![false; function.insts.len()];
    for (index, [first, second]) in function.insts.array_windows().enumerate() {
        let is_close = function.bindings(second).iter().all(|(slot, _)| BAKEABLE.contains(*slot));
        if mode(first).is_some() && mode(first) == mode(second) && is_close {
            result[index..=index + 1].fill(true);
        }
    }
    result
}
