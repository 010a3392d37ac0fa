//! Draw merging.

use crate::gl::GL_FLAT;
use crate::ir::{Builder, Function, Mesh, Operation};
use crate::{Batch, Slot};

pub(super) fn run(function: &mut Function<'_>) {
    Builder::rewrite(function, |builder, op, origin| {
        let function = &*builder.function;
        if let (Some(Operation::Draw(first)), Operation::Draw(second)) =
            (function.insts.last().map(|inst| inst.op), op)
            && !builder.waiting().intersects(function.effects(op, origin).reads)
            && let Some(joined) = join(&function.meshes[first], &function.meshes[second], builder)
        {
            builder.function.meshes[first] = joined;
        } else {
            builder.emit(op, origin);
        }
    });
}

fn join(first: &Mesh, second: &Mesh, builder: &Builder<'_, '_>) -> Option<Mesh> {
    // A lit or flat-shaded colour comes out the same whether or not it is a vertex attribute.
    let is = |slot, value| builder.constant_in(slot).is_some_and(|bits| bits[0] == value);
    let colors_agree = first.has_flat_color == second.has_flat_color
        || is(Slot::LIGHTING, 1)
        || is(Slot::SHADE_MODEL, GL_FLAT);
    let vertices = first.vertices + second.vertices;
    let is_alike = first.mode == second.mode && first.layout.slots() == second.layout.slots();
    (is_alike && colors_agree && vertices <= Batch::MAX_VERTICES).then(|| Mesh {
        mode: first.mode,
        layout: first.layout.union(second.layout),
        has_flat_color: first.has_flat_color && second.has_flat_color,
        vertices,
        parts: first.parts.start..second.parts.end,
    })
}
