//! One winding for a whole list, which only the relaxed mode may give it.
//!
//! Programs often draw a shape's two sides with one loop, and swap `glFrontFace` in between. A
//! polygon faces the same way with its corners reversed under the other setting, but is clipped
//! into other pieces, which round differently.

use crate::gl::{GL_CCW, GL_CW};
use crate::ir::{Builder, Function, Mesh, Operation};
use crate::{Bits, Mode, Slot};

const CLOCKWISE: Bits = [GL_CW, 0, 0, 0];
const COUNTERCLOCKWISE: Bits = [GL_CCW, 0, 0, 0];

pub(super) fn run(function: &mut Function<'_>) {
    let draws = function.insts.iter().filter(|inst| matches!(inst.op, Operation::Draw(_)));
    let mut bindings = draws.skip(1).flat_map(|inst| function.bindings(inst));
    if !bindings.any(|&(slot, _)| slot == Slot::FRONT_FACE) {
        return;
    }
    Builder::rewrite(function, |builder, op, origin| {
        if let Operation::Draw(id) = op
            && builder.constant_in(Slot::FRONT_FACE) == Some(CLOCKWISE)
            && can_reverse(builder.function, &builder.function.meshes[id])
        {
            let part = builder.function.meshes[id].parts.start as usize;
            builder.function.parts[part].is_reversed = true;
            builder.bind_constant(Slot::FRONT_FACE.into(), COUNTERCLOCKWISE);
            builder.emit(op, origin);
            builder.bind_constant(Slot::FRONT_FACE.into(), CLOCKWISE);
        } else {
            builder.emit(op, origin);
        }
    });
}

fn can_reverse(function: &Function<'_>, mesh: &Mesh) -> bool {
    let [part] = function.parts_of(mesh) else { return false };
    let is_whole = part.elements.len() == function.recording.primitive(part.at).elements();
    is_whole && !part.is_reversed && matches!(mesh.mode, Mode::Triangles | Mode::Quads)
}
