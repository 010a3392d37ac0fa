//! Attributes into vertices.
//!
//! A draw whose colour and normal are in its vertices no longer uses the current ones, so setting
//! them stops separating it from its neighbours, here or in other lists.

use crate::ir::{Builder, Function, Mesh, Operation};
use crate::{Attribute, Baked, Slot, Slots};

/// A list of meshes up to this size is baked in the hope of merging across calls.
const SMALL_VERTICES: usize = 96;
/// Larger meshes than this gain less from one draw saved than they lose to larger vertices.
const LARGE_VERTICES: usize = 2048;
/// Drawing from vertices with other attributes costs Mesa as much as setting this many attributes.
const LAYOUT_SWITCH_COST: usize = 3;

pub(super) fn run(function: &mut Function<'_>) {
    let chosen = choose(function);
    if !chosen.is_empty() {
        Builder::rewrite(function, |builder, op, origin| {
            if let Operation::Draw(id) = op {
                let constant = |slot| builder.constant_in(slot).filter(|_| chosen.contains(slot));
                let [normal, color] =
                    [Slot::NORMAL, Slot::COLOR].map(|slot| constant(slot).map(bytemuck::cast));
                let function = &mut *builder.function;
                let baked = bakeable(function, &function.meshes[id], Baked { normal, color });
                let mesh = &mut function.meshes[id];
                mesh.layout = baked.widen(mesh.layout);
                mesh.has_flat_color |= baked.color.is_some();
                for part in &mut function.parts[mesh.parts.start as usize..mesh.parts.end as usize]
                {
                    part.baked.normal = part.baked.normal.or(baked.normal);
                    part.baked.color = part.baked.color.or(baked.color);
                }
            }
            builder.emit(op, origin);
        });
    }
    share_alpha(function);
}

/// Those of the constants that can go into a mesh.
fn bakeable(function: &Function<'_>, mesh: &Mesh, constants: Baked) -> Baked {
    // A piece of a cut primitive may have to be replayed as a whole.
    let is_whole = function.parts_of(mesh)[0].elements.start == 0;
    if is_whole && mesh.vertices <= LARGE_VERTICES {
        Baked::for_layout(mesh.layout, constants.normal, constants.color)
    } else {
        Baked::default()
    }
}

/// Which attributes to bake wherever they can be. Choosing for each mesh would mix layouts.
fn choose(function: &Function<'_>) -> Slots {
    if function.drawn_meshes().all(|mesh| mesh.vertices <= SMALL_VERTICES) {
        return Slots::BAKEABLE;
    }
    let draws = survey(function);
    let cost = |&baked: &Slots| -> usize {
        draws.array_windows().map(|[first, second]| second.cost_after(first, baked)).sum()
    };
    let choices = [Slots::NONE, Slot::NORMAL.into(), Slots::COLOR, Slots::BAKEABLE];
    choices.into_iter().min_by_key(cost).unwrap_or(Slots::NONE)
}

/// The attributes of one draw.
struct Attributes {
    own: Slots,
    /// Its own, and all that could be baked.
    most: Slots,
    /// What has been set since the draw before it.
    changed: Slots,
}

impl Attributes {
    fn with(&self, baked: Slots) -> Slots {
        self.own | (self.most & baked)
    }

    /// What the driver does between two draws, counted in attributes set.
    fn cost_after(&self, previous: &Attributes, baked: Slots) -> usize {
        let sent = (self.changed & Slots::BAKEABLE) - self.with(baked);
        let switches = self.with(baked) != previous.with(baked);
        sent.into_iter().count() + usize::from(switches) * LAYOUT_SWITCH_COST
    }
}

fn survey(function: &Function<'_>) -> Vec<Attributes> {
    let (mut draws, mut constants, mut changed) = (Vec::new(), Baked::default(), Slots::NONE);
    for inst in &function.insts {
        for &(slot, value) in function.bindings(inst) {
            changed.assign(slot, true);
            match slot {
                Slot::NORMAL => constants.normal = function.constant(value).map(bytemuck::cast),
                Slot::COLOR => constants.color = function.constant(value).map(bytemuck::cast),
                _ => {}
            }
        }
        if let Operation::Draw(id) = inst.op {
            let mesh = &function.meshes[id];
            let most = bakeable(function, mesh, constants).widen(mesh.layout).slots();
            let changed = std::mem::replace(&mut changed, Slots::NONE);
            draws.push(Attributes { own: mesh.layout.slots(), most, changed });
        } else if function.effects(inst.op, inst.origin).writes.intersects(Slots::BAKEABLE) {
            constants = Baked::default();
        }
    }
    draws
}

/// Gives meshes with colours room for alpha if one needs it, so that they share a buffer.
fn share_alpha(function: &mut Function<'_>) {
    let with_alpha = |mesh: &Mesh| {
        let is_colored = mesh.layout.has(Attribute::COLOR) && mesh.vertices <= LARGE_VERTICES;
        is_colored.then(|| mesh.layout.with_alpha())
    };
    if function.drawn_meshes().any(|mesh| with_alpha(mesh) == Some(mesh.layout)) {
        for mesh in function.meshes.values_mut() {
            mesh.layout = with_alpha(mesh).unwrap_or(mesh.layout);
        }
    }
}
