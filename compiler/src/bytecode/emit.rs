//! From optimised IR to bytecode.

use std::ops::Range;

use super::{Op, StoredMesh, Style, regions, repeats};
use crate::gl::GL_TEXTURE_2D;
use crate::ir::{Definition, Function, Mesh, Operation};
use crate::passes::Options;
use crate::{Batch, Command, Mode, Slot, Sphere};

/// Testing a mesh with fewer vertices than this costs about as much as drawing it.
const MIN_CULLED_VERTICES: usize = 12;
/// A mesh with more vertices than this gains little from joining meshes of other modes.
const LARGE_VERTICES: usize = 256;
/// Shorter strips than this have more indices when they are sealed than as triangles.
const MIN_STRIP_VERTICES: usize = 6;

/// Stores a mesh's batch, which it may change, and returns where its indices are.
pub type Place<'a> = dyn FnMut(&mut Batch) -> Range<u32> + 'a;

/// A list's ops.
#[derive(Clone, Debug)]
pub struct Bytecode {
    /// The ops that run in turn.
    pub ops: Vec<Op>,
    /// The ops of its regions.
    pub regions: Vec<Op>,
}

/// The mode to store a mesh in. Its primitives' own mode needs fewer indices, so it is better for a
/// mesh that is unlikely to join others.
fn stored_mode(function: &Function<'_>, mesh: &Mesh, is_isolated: bool) -> Option<Mode> {
    let parts = function.parts_of(mesh);
    let whole_mode = |part: &crate::ir::Part| {
        let primitive = function.recording.primitive(part.at);
        (part.elements.len() == primitive.elements()).then_some(primitive.mode)
    };
    let own = whole_mode(&parts[0])
        .filter(|&mode| is_isolated && parts.iter().all(|part| whole_mode(part) == Some(mode)));
    match own {
        Some(Mode::TriangleStrip) if mesh.vertices >= MIN_STRIP_VERTICES * parts.len() => own,
        Some(mode)
            if mode != Mode::TriangleStrip && (mode.is_independent() || parts.len() == 1) =>
        {
            own
        }
        _ => Some(mesh.mode).filter(|mode| mode.is_independent()),
    }
}

/// Whether a mesh starts a primitive that is too large for it. Where primitives must stay as they
/// were given, its draw is that of the whole primitive.
fn stands_for_more(function: &Function<'_>, mesh: &Mesh) -> bool {
    function.parts_of(mesh).last().is_some_and(|part| {
        part.elements.start == 0
            && part.elements.end < function.recording.primitive(part.at).elements()
    })
}

/// Fills `batch` with a mesh's vertices and indices.
fn assemble(function: &Function<'_>, mesh: &Mesh, mode: Mode, batch: &mut Batch) {
    batch.reset(mesh.layout);
    for part in function.parts_of(mesh) {
        let primitive = function.recording.primitive(part.at);
        if mode == Mode::TriangleStrip {
            batch.append_sealed_strip(&primitive, part);
        } else {
            batch.append_wound(&primitive, part, mode);
        }
    }
    if mode == Mode::TriangleStrip {
        batch.pad_to_even();
    }
    batch.share_vertices();
}

/// Sets the attributes that the last draw leaves before that draw, which has its own. Native code
/// that hands the draw to the host then has nothing left to hand over.
fn end_with_draw(ops: &mut [Op]) {
    let Some(at) = ops.iter().rposition(|op| !matches!(op, Op::SetAttribute { .. })) else {
        return;
    };
    let Op::Draw(mesh) = ops[at] else { return };
    let is_unused = |op: &Op| {
        matches!(*op, Op::SetAttribute { slot, .. }
            if slot != Slot::POPPED_COLOR && !mesh.used_slots().contains(slot))
    };
    if ops[at + 1..].iter().all(is_unused) {
        let start = at - usize::from(matches!(ops[..at], [.., Op::Cull { .. }]));
        ops[start..].rotate_left(at + 1 - start);
    }
}

/// Emits a function's ops, assembling each mesh in `batch`. Meshes are numbered in drawing order.
pub fn emit(
    function: &Function<'_>,
    options: Options,
    batch: &mut Batch,
    place: &mut Place<'_>,
) -> Bytecode {
    let recording = function.recording;
    let has_transforms = function.has_transforms();
    let after = |at| {
        let mut records = recording.records_in(at..recording.end());
        records.next();
        records.next_position()
    };
    let mut ops = Vec::with_capacity(2 * function.insts.len());
    let mut spheres = Vec::new();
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
                let (mesh, data) = (spheres.len() as u32, &function.meshes[id]);
                let is_isolated = options.keeps_strips
                    && !function.has_reversed_parts(data)
                    && ((has_transforms && !options.relaxed) || data.vertices > LARGE_VERTICES);
                let Some(mode) = stored_mode(function, data, is_isolated) else {
                    spheres.push(None);
                    ops.push(Op::DrawPieces { mesh });
                    continue;
                };
                assemble(function, data, mode, batch);
                let is_worth_testing = data.vertices >= MIN_CULLED_VERTICES;
                let may_cull = mode.is_polygonal() && !stands_for_more(function, data);
                let sphere = (may_cull && (is_worth_testing || has_transforms))
                    .then(|| batch.bounding_sphere())
                    .flatten();
                spheres.push(sphere);
                if let Some(Sphere(sphere)) = sphere.filter(|_| is_worth_testing) {
                    ops.push(Op::Cull { sets_state: false, skip: 1, sphere });
                }
                let style = Style { mode, has_flat_color: data.has_flat_color };
                Op::Draw(StoredMesh::new(style, data.layout, place(batch), mesh))
            }
            Operation::Transform(transform) => transform.into(),
            Operation::Command => match recording.command(at) {
                Command::MatrixMode { mode } => Op::MatrixMode { mode },
                Command::BindTexture { target: GL_TEXTURE_2D, texture } => {
                    Op::BindTexture { texture }
                }
                _ => Op::Command { at },
            },
            Operation::Call(name) => Op::Call { name, resume: after(at) },
            Operation::CallLists => Op::CallLists { at, resume: after(at) },
            Operation::Replay(resume) => Op::Replay { at, resume },
            Operation::Guard { matrix_room, attrib_room } => {
                Op::Guard { matrix_room, attrib_room, resume: at }
            }
            Operation::GuardRelaxed { needs_unlit } => Op::GuardRelaxed { needs_unlit, resume: at },
            Operation::Read(value) => match function.values[value] {
                Definition::Read(slot) => Op::Save { slot, resume: at },
                Definition::Const(_) => continue,
            },
            Operation::Return => break,
        };
        ops.push(op);
    }
    let (context, mut bodies) =
        (regions::Context { spheres: &spheres, matrix_at: &|at| recording.matrix(at) }, Vec::new());
    let mut ops = regions::extract(ops, &context, &mut bodies);
    end_with_draw(&mut ops);
    Bytecode { ops: repeats::annotate(ops), regions: bodies }
}
