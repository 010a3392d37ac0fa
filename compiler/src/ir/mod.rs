//! The IR: one straight line of instructions over GL state in SSA form.
//!
//! Each [`Slot`] is a variable. An instruction's *bindings* give variables new [`Value`]s just
//! before it runs; the others keep theirs. Setting state is therefore not an instruction, and
//! folding, dead stores and push/pop removal only ever edit bindings. `docs/ir.md` has the syntax.

mod builder;
mod lower;
mod print;
mod verify;

use std::ops::Range;

pub use builder::Builder;
use cranelift_entity::{PrimaryMap, entity_impl};
pub use lower::lower;
pub use print::{Listing, write_slot_value};
pub use verify::{VerifyError, verify};

use crate::{
    Baked, Bits, Effects, Layout, Meaning, Mode, Placement, Recording, Slot, Slots, Transform,
};

/// An SSA value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(u32);
entity_impl!(Value, "v");

/// A reference to a [`Mesh`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MeshId(u32);
entity_impl!(MeshId, "mesh");

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// It is a constant.
    Const(Bits),
    /// An [`Operation::Read`] takes it from this slot.
    Read(Slot),
}

/// What an instruction does. Positions refer to the function's recording.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    /// Draws a mesh.
    Draw(MeshId),
    /// Changes the current matrix stack.
    Transform(Transform<u32>),
    /// Sends the command at the instruction's origin to the backend.
    Command,
    /// Calls whatever list has this name when the instruction runs.
    Call(u32),
    /// Runs the `glCallLists` at the instruction's origin.
    CallLists,
    /// Runs the records from the origin up to this position one by one.
    Replay(u32),
    /// Unless the stacks have this much room, finishes the list by replaying it from the origin.
    Guard {
        /// Pushes that must fit on the current matrix stack.
        matrix_room: u8,
        /// Pushes that must fit on the attribute stack.
        attrib_room: u8,
    },
    /// Fails like a guard unless baking modelview transforms changes no more than rounding.
    GuardRelaxed {
        /// Lighting must also be off, since some normals are left unturned.
        needs_unlit: bool,
    },
    /// Defines a value as the one in force. It follows a guard, and fails like one if the value
    /// cannot be learned.
    Read(Value),
    /// Ends the list.
    Return,
}

/// An instruction.
#[derive(Clone, Debug)]
pub struct Inst {
    /// What it does.
    pub op: Operation,
    /// The position of the record that it comes from.
    pub origin: u32,
    bindings: Range<u32>,
}

/// A new value for a slot.
pub type Binding = (Slot, Value);

/// Consecutive primitives that are drawn together.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    /// The mode that they are drawn in.
    pub mode: Mode,
    /// The layout that holds all their vertices.
    pub layout: Layout,
    /// Every primitive's colour is a baked constant, and must not be rounded by interpolation.
    pub has_flat_color: bool,
    /// The number of vertices, before equal ones are shared.
    pub vertices: usize,
    /// Its parts, in [`Function::parts`].
    pub parts: Range<u32>,
}

/// One primitive of a mesh, or a piece of one that is too large for a batch.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// The position of the primitive.
    pub at: u32,
    /// Which of its elements.
    pub elements: Range<usize>,
    /// Constants for attributes that the mesh has and the primitive lacks.
    pub baked: Baked,
    /// In the relaxed mode, a transform that is baked into its vertices.
    pub placement: Option<Box<Placement>>,
    /// In the relaxed mode, it was given under `GL_CW` and is drawn reversed under `GL_CCW`.
    pub is_reversed: bool,
}

/// The IR of one list.
#[derive(Clone, Debug)]
pub struct Function<'a> {
    /// The list as it was recorded.
    pub recording: &'a Recording,
    /// The instructions, in order.
    pub insts: Vec<Inst>,
    /// The definitions of values.
    pub values: PrimaryMap<Value, Definition>,
    /// The meshes.
    pub meshes: PrimaryMap<MeshId, Mesh>,
    /// The parts of all meshes, in the order in which they are drawn.
    pub parts: Vec<Part>,
    bindings: Vec<Binding>,
}

impl<'a> Function<'a> {
    /// A function with no instructions yet.
    pub fn new(recording: &'a Recording) -> Function<'a> {
        Function {
            recording,
            insts: Vec::new(),
            values: PrimaryMap::new(),
            meshes: PrimaryMap::new(),
            parts: Vec::new(),
            bindings: Vec::new(),
        }
    }

    /// Appends an instruction with bindings in order of slot.
    #[inline]
    pub fn push(
        &mut self,
        op: Operation,
        origin: u32,
        bindings: impl IntoIterator<Item = Binding>,
    ) {
        let start = self.bindings.len() as u32;
        self.bindings.extend(bindings);
        self.insts.push(Inst { op, origin, bindings: start..self.bindings.len() as u32 });
    }

    /// An instruction's bindings, in order of slot.
    #[inline]
    pub fn bindings(&self, inst: &Inst) -> &[Binding] {
        &self.bindings[inst.bindings.start as usize..inst.bindings.end as usize]
    }

    /// A mesh's parts.
    pub fn parts_of(&self, mesh: &Mesh) -> &[Part] {
        &self.parts[mesh.parts.start as usize..mesh.parts.end as usize]
    }

    /// Whether any of a mesh's parts is [reversed](Part::is_reversed).
    pub fn has_reversed_parts(&self, mesh: &Mesh) -> bool {
        self.parts_of(mesh).iter().any(|part| part.is_reversed)
    }

    /// The bits of a value, if it is a constant.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<Bits> {
        match self.values[value] {
            Definition::Const(bits) => Some(bits),
            Definition::Read(_) => None,
        }
    }

    /// Whether two values are certain to be equal.
    #[inline]
    pub fn are_equal(&self, a: Value, b: Value) -> bool {
        a == b || self.constant(a).is_some_and(|bits| Some(bits) == self.constant(b))
    }

    /// The slots that an operation may use, and those that it makes unknown.
    #[inline]
    pub fn effects(&self, op: Operation, origin: u32) -> Effects {
        match op {
            Operation::Draw(mesh) => {
                let unused = self.meshes[mesh].layout.slots().with(Slot::POPPED_COLOR);
                Effects { reads: Slots::ALL - unused, writes: Slots::NONE }
            }
            Operation::Transform(_) | Operation::Read(_) => Effects::NONE,
            Operation::Command => {
                let command = self.recording.command(origin);
                let Effects { reads, writes } = command.effects();
                match command.meaning() {
                    Meaning::Select(slot, _) => Effects { reads, writes: writes.with(slot) },
                    _ => Effects { reads, writes },
                }
            }
            Operation::Guard { .. } | Operation::GuardRelaxed { .. } | Operation::Return => {
                Effects::READS_ALL
            }
            Operation::Call(_) | Operation::CallLists | Operation::Replay(_) => Effects::ALL,
        }
    }

    /// Whether any instruction is a transform.
    pub fn has_transforms(&self) -> bool {
        self.insts.iter().any(|inst| matches!(inst.op, Operation::Transform(_)))
    }

    /// The meshes of the draw instructions, in order.
    pub fn drawn_meshes(&self) -> impl Iterator<Item = &Mesh> {
        self.insts.iter().filter_map(|inst| match inst.op {
            Operation::Draw(mesh) => Some(&self.meshes[mesh]),
            _ => None,
        })
    }

    /// The number of draw instructions.
    pub fn draws(&self) -> usize {
        self.drawn_meshes().count()
    }
}

const _: () = assert!(size_of::<Inst>() == 32);
