//! From optimised IR to bytecode.

use std::ops::Range;

use super::Op;
use crate::ir::{self, Definition, Function, Mesh, Operation};
use crate::{Batch, Slot};

/// Testing a mesh with fewer indices than this costs about as much as drawing it.
const MIN_CULLED_INDICES: usize = 24;

/// Stores a mesh's batch, which it may change, and returns where its indices are.
pub type Placement<'a> = dyn FnMut(&Mesh, &mut Batch) -> Range<u32> + 'a;

/// Emits a function's ops, assembling each mesh in `batch`. Meshes are numbered in drawing order.
pub fn emit(function: &Function<'_>, batch: &mut Batch, place: &mut Placement<'_>) -> Box<[Op]> {
    let recording = function.recording;
    let after = |at| {
        let mut records = recording.records_in(at..recording.end());
        records.next();
        records.next_position()
    };
    let mut ops = Vec::with_capacity(2 * function.insts.len());
    let mut meshes = 0;
    for inst in &function.insts {
        ops.extend(function.bindings(inst).iter().map(|&(slot, value)| {
            match function.values[value] {
                Definition::Const(value) if slot.is_attribute() => Op::SetAttribute { slot, value },
                Definition::Const(value) => Op::Set { slot, value },
                Definition::Read(_) => Op::Restore { slot },
            }
        }));
        let at = inst.origin;
        let op = match inst.op {
            Operation::Draw(id) => {
                let (mesh, data) = (meshes, &function.meshes[id]);
                meshes += 1;
                if data.mode.is_independent() {
                    ir::assemble(recording, data, function.parts_of(data), batch);
                    batch.share_vertices();
                    if data.mode.is_polygonal() && batch.indices().len() >= MIN_CULLED_INDICES {
                        ops.extend(batch.bounding_sphere().map(|sphere| Op::Cull { sphere }));
                    }
                    let Range { start, end } = place(data, batch);
                    let format = data.layout.slots().with(Slot::POPPED_COLOR).bits() as u32;
                    Op::Draw { format, start, end, mesh }
                } else {
                    Op::DrawPieces { mesh }
                }
            }
            Operation::Transform(transform) => transform.into(),
            Operation::Command => Op::Command { at },
            Operation::Call(name) => Op::Call { name, resume: after(at) },
            Operation::CallLists => Op::CallLists { at, resume: after(at) },
            Operation::Replay(resume) => Op::Replay { at, resume },
            Operation::Guard { matrix_room, attrib_room } => {
                Op::Guard { matrix_room, attrib_room, resume: at }
            }
            Operation::Read(value) => match function.values[value] {
                Definition::Read(slot) => Op::Save { slot, resume: at },
                Definition::Const(_) => continue,
            },
            Operation::Return => break,
        };
        ops.push(op);
    }
    super::repeats::annotate(ops).into()
}
