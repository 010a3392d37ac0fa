//! The IR's invariants:
//!
//! - The function ends with its only `return`.
//! - Bindings are in order of slot, and bind only slots whose changes can be deferred.
//! - A read follows a guard or another read. Its value is defined once, before any use, and is
//!   bound only to the slot that it came from.
//! - No read value outlives a nested call or anything else that may overwrite its slot.
//! - Positions hold records of the right kind, and a call is never anything but a name.
//! - A mesh fits in a batch, its parts follow those of the mesh before it, and each part supplies
//!   exactly the mesh's attributes. Only triangles and quads are reversed.

use std::fmt;

use super::{Definition, Function, Inst, Mesh, Operation};
use crate::{
    Attribute, Batch, Command, Meaning, Mode, Quads, Record, Slot, Slots, Transform, float_bits,
};

/// A broken invariant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyError {
    /// The index of the instruction at fault.
    pub inst: usize,
    /// What is wrong with it.
    pub problem: String,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "instruction {}: {}", self.inst, self.problem)
    }
}

impl std::error::Error for VerifyError {}

macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}

struct Verifier<'a> {
    function: &'a Function<'a>,
    live_reads: [Option<super::Value>; Slot::COUNT],
    next_part: u32,
    after_guard: bool,
}

/// Checks the invariants in this module's list.
pub fn verify(function: &Function<'_>) -> Result<(), VerifyError> {
    let mut verifier =
        Verifier { function, live_reads: [None; Slot::COUNT], next_part: 0, after_guard: false };
    let returns = function.insts.iter().position(|inst| inst.op == Operation::Return);
    if returns.is_none_or(|at| at + 1 != function.insts.len()) {
        let inst = returns.unwrap_or(function.insts.len());
        return Err(VerifyError {
            inst,
            problem: "the function must end with its only return".into(),
        });
    }
    for (index, inst) in function.insts.iter().enumerate() {
        verifier.inst(inst).map_err(|problem| VerifyError { inst: index, problem })?;
    }
    Ok(())
}

impl Verifier<'_> {
    fn inst(&mut self, inst: &Inst) -> Result<(), String> {
        self.bindings(inst)?;
        self.operation(inst)?;
        self.after_guard = matches!(inst.op, Operation::Guard { .. } | Operation::Read(_));
        for slot in self.function.effects(inst.op, inst.origin).writes {
            self.live_reads[slot.index()] = None;
        }
        Ok(())
    }

    fn bindings(&self, inst: &Inst) -> Result<(), String> {
        let bindings = self.function.bindings(inst);
        ensure!(bindings.is_sorted_by(|a, b| a.0 < b.0), "bindings are out of order or repeated");
        for &(slot, value) in bindings {
            ensure!(Slots::DEFERRED.contains(slot), "{slot} cannot be bound");
            match self.function.values.get(value) {
                Some(Definition::Const(_)) => {}
                Some(&Definition::Read(source)) => {
                    ensure!(source == slot, "{value} comes from {source} and is bound to {slot}");
                    let is_live = self.live_reads[slot.index()] == Some(value);
                    ensure!(
                        is_live,
                        "{value} is used before its read, or after {slot} became unknown"
                    );
                }
                None => return Err(format!("{value} does not exist")),
            }
        }
        Ok(())
    }

    fn command_at(&self, at: u32) -> Result<Command<'_>, String> {
        let recording = self.function.recording;
        match (at < recording.end()).then(|| recording.record(at)) {
            Some(Some(Record::Command(command))) => Ok(command),
            _ => Err(format!("no command is recorded at {at}")),
        }
    }

    fn operation(&mut self, inst: &Inst) -> Result<(), String> {
        let function = self.function;
        ensure!(inst.origin <= function.recording.end(), "the origin is outside the recording");
        match inst.op {
            Operation::Draw(id) => {
                self.mesh(function.meshes.get(id).ok_or_else(|| format!("{id} does not exist"))?)?;
            }
            Operation::Transform(Transform::Load(at) | Transform::Multiply(at)) => {
                let meaning = self.command_at(at)?.meaning();
                let has_matrix = matches!(
                    meaning,
                    Meaning::Transform(Transform::Load(_) | Transform::Multiply(_))
                );
                ensure!(has_matrix, "no matrix is recorded at {at}");
            }
            Operation::Command => {
                let command = self.command_at(inst.origin)?;
                let is_plain = matches!(command.meaning(), Meaning::Select(..) | Meaning::Other);
                let has_own_instruction = matches!(
                    command,
                    Command::CallList { .. }
                        | Command::CallLists { .. }
                        | Command::Begin { .. }
                        | Command::End {}
                        | Command::Attribute { .. }
                );
                ensure!(is_plain && !has_own_instruction, "{command:.4} cannot be sent as it is");
            }
            Operation::CallLists => {
                let command = self.command_at(inst.origin)?;
                ensure!(
                    matches!(command, Command::CallLists { .. }),
                    "{command:.4} is not glCallLists"
                );
            }
            Operation::Call(name) => ensure!(name != 0, "list 0 cannot be called"),
            Operation::Replay(end) => {
                ensure!(
                    inst.origin < end && end <= function.recording.end(),
                    "the range is invalid"
                );
            }
            Operation::Read(value) => {
                ensure!(self.after_guard, "a read must follow a guard");
                ensure!(function.bindings(inst).is_empty(), "a read takes no bindings");
                let Some(&Definition::Read(slot)) = function.values.get(value) else {
                    return Err(format!("{value} is not defined by a read"));
                };
                let previous = self.live_reads[slot.index()].replace(value);
                ensure!(previous != Some(value), "{value} is defined twice");
            }
            Operation::Transform(_)
            | Operation::Guard { .. }
            | Operation::GuardRelaxed { .. }
            | Operation::Return => {}
        }
        Ok(())
    }

    fn mesh(&mut self, mesh: &Mesh) -> Result<(), String> {
        let function = self.function;
        let is_next = mesh.parts.start == self.next_part && !mesh.parts.is_empty();
        ensure!(
            is_next && mesh.parts.end as usize <= function.parts.len(),
            "parts are lost or reordered"
        );
        self.next_part = mesh.parts.end;
        let mut vertices = 0;
        for part in function.parts_of(mesh) {
            let Some(Record::Primitive(primitive)) = function.recording.record(part.at) else {
                return Err(format!("no primitive is recorded at {}", part.at));
            };
            let modes = [Quads::Split, Quads::Keep].map(|quads| primitive.mode.merged(quads));
            ensure!(
                modes.contains(&mesh.mode),
                "{:?} cannot be drawn as {:?}",
                primitive.mode,
                mesh.mode
            );
            let can_reverse = matches!(mesh.mode, Mode::Triangles | Mode::Quads);
            ensure!(can_reverse || !part.is_reversed, "{:?} cannot be reversed", mesh.mode);
            let in_range = !part.elements.is_empty() && part.elements.end <= primitive.elements();
            ensure!(in_range, "a part's elements are outside its primitive");
            let (stride, span) =
                (primitive.layout.stride(), primitive.mode.span(&part.elements, primitive.count));
            for (attribute, value) in part.baked.values() {
                let Some(field) = primitive.layout.field(attribute) else { continue };
                let agrees = |vertex| {
                    float_bits(field.read(&primitive.vertices[vertex * stride..]))
                        == float_bits(value)
                };
                ensure!(span.clone().all(agrees), "an attribute is baked over");
            }
            let layout = part.baked.widen(primitive.layout);
            let fits =
                layout.slots() == mesh.layout.slots() && layout.union(mesh.layout) == mesh.layout;
            ensure!(fits, "a part has ({layout}) and its mesh has ({})", mesh.layout);
            let is_flat = part.baked.color.is_some() && !layout.has(Attribute::SECONDARY_COLOR);
            ensure!(is_flat || !mesh.has_flat_color, "a flat mesh has colours of its own");
            vertices += Batch::vertices_for(&primitive, &part.elements);
        }
        ensure!(
            vertices == mesh.vertices && vertices <= Batch::MAX_VERTICES,
            "the vertex count is wrong"
        );
        Ok(())
    }
}
