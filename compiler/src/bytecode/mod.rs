//! Bytecode: fixed-size ops that the VM interprets and that native code reads its constants from.
//!
//! ```text
//! byte  0     1      2..4    4..8     8..12    12..16   16..20
//!       tag   slot           value                                 Set
//!       tag   style          format   start    end      number     Draw
//!       tag                  name     resume                       Call
//! ```
//!
//! A list's *shape* is its sequence of tags and slots. Everything else is data.

mod emit;
mod print;
mod regions;
mod repeats;

use std::ops::Range;

pub use emit::{Bytecode, Place, emit};
pub use print::Disassembly;

use crate::{Bits, Layout, Mode, Slot, Slots, Transform};

/// How a mesh's indices are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Style {
    /// The mode. Triangle strips are sealed at both ends, so they join as triangles do.
    pub mode: Mode,
    /// Whether the mesh [has flat colours](crate::ir::Mesh::has_flat_color).
    pub has_flat_color: bool,
}

impl Style {
    /// Whether meshes that follow each other in the store can be drawn as one.
    #[inline(always)]
    pub fn joins(self) -> bool {
        self.mode.is_independent() || self.mode == Mode::TriangleStrip
    }
}

/// A mesh in the geometry store. It is packed to follow an op's tag, so that the VM can pass it on
/// without copying it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, packed)]
pub struct StoredMesh {
    /// How it is drawn.
    pub style: Style,
    padding: u8,
    /// A bit for each attribute slot that its draw does not use.
    pub format: u32,
    /// The position of its first index.
    pub start: u32,
    /// The position after its last.
    pub end: u32,
    /// Its number in the list.
    pub number: u32,
}

impl StoredMesh {
    /// A mesh whose vertices have this layout.
    pub const fn new(style: Style, layout: Layout, positions: Range<u32>, number: u32) -> Self {
        let format = layout.slots().with(Slot::POPPED_COLOR).bits() as u32;
        StoredMesh { style, padding: 0, format, start: positions.start, end: positions.end, number }
    }

    /// The positions of its indices.
    #[inline(always)]
    pub fn positions(&self) -> Range<u32> {
        self.start..self.end
    }

    /// The number of its indices.
    #[inline(always)]
    pub fn indices(&self) -> u32 {
        self.end - self.start
    }

    /// The slots that its draw uses.
    #[inline(always)]
    pub fn used_slots(&self) -> Slots {
        Slots::ALL - Slots::from_bits(self.format.into())
    }
}

/// One operation. `resume` and `at` are positions in the list's recording. Where an op fails or
/// leaves a `glBegin` open, the list goes on by plain replay from `resume`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Op {
    /// Sets a current vertex attribute.
    SetAttribute {
        slot: Slot,
        value: Bits,
    },
    /// Sets other deferred state.
    Set {
        slot: Slot,
        value: Bits,
    },
    Draw(StoredMesh),
    /// Skips ops if the sphere (centre, radius) is outside the view volume, apart from any that set
    /// state. Outside a region it skips just the next op, a draw.
    Cull {
        sets_state: bool,
        skip: u16,
        sphere: [f32; 4],
    },
    Call {
        name: u32,
        resume: u32,
    },
    CallLists {
        at: u32,
        resume: u32,
    },
    /// Fails unless the stacks have room.
    Guard {
        matrix_room: u8,
        attrib_room: u8,
        resume: u32,
    },
    /// Remembers a slot's value, or fails if it cannot be learned.
    Save {
        slot: Slot,
        resume: u32,
    },
    /// Sets a slot to the value that `Save` remembered.
    Restore {
        slot: Slot,
    },
    /// The next `len * times` ops are `times` runs of one shape. It only guides the JIT.
    Repeat {
        len: u8,
        times: u32,
    },
    /// Draws a mesh of strips or polygons, which do not join other draws.
    DrawPieces {
        mesh: u32,
    },
    Push,
    Pop,
    Identity,
    Translate {
        offset: [f32; 3],
    },
    Rotate {
        rotation: [f32; 4],
    },
    Scale {
        factors: [f32; 3],
    },
    Load {
        at: u32,
    },
    Multiply {
        at: u32,
    },
    /// Fails unless transforms may be baked into vertices.
    GuardRelaxed {
        needs_unlit: bool,
        resume: u32,
    },
    /// Runs the region that is from `first` to `end` in [`Bytecode::regions`]. It pushes `room`
    /// deep and has this many `Cull`s, whose spheres are in the space of its start.
    Region {
        room: u8,
        tests: u16,
        first: u32,
        end: u32,
    },
    MatrixMode {
        mode: u32,
    },
    BindTexture {
        texture: u32,
    },
    /// Sends a recorded command.
    Command {
        at: u32,
    },
    /// Runs the records from `at` to `resume` one by one.
    Replay {
        at: u32,
        resume: u32,
    },
}

const _: () = assert!(size_of::<Op>() == 20);

/// What native code needs to know of an op when it is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Form {
    SetAttribute(Slot),
    Set(Slot),
    Draw,
    Cull,
    Call,
    Guard,
    Save(Slot),
    Restore(Slot),
    Repeat(u8),
    Push,
    Pop,
    Translate,
    Rotate,
    /// Any other op. Only the host can run it.
    Host,
}

impl Op {
    /// The op without its data.
    #[inline]
    pub fn form(&self) -> Form {
        match *self {
            Op::SetAttribute { slot, .. } => Form::SetAttribute(slot),
            Op::Set { slot, .. } => Form::Set(slot),
            Op::Draw(_) => Form::Draw,
            Op::Cull { .. } => Form::Cull,
            Op::Call { .. } => Form::Call,
            Op::Guard { .. } => Form::Guard,
            Op::Save { slot, .. } => Form::Save(slot),
            Op::Restore { slot } => Form::Restore(slot),
            Op::Repeat { len, .. } => Form::Repeat(len),
            Op::Push => Form::Push,
            Op::Pop => Form::Pop,
            Op::Translate { .. } => Form::Translate,
            Op::Rotate { .. } => Form::Rotate,
            _ => Form::Host,
        }
    }

    /// The op's transform, if it is one.
    #[inline(always)]
    pub fn transform(&self) -> Option<Transform<u32>> {
        Some(match *self {
            Op::Push => Transform::Push,
            Op::Pop => Transform::Pop,
            Op::Identity => Transform::Identity,
            Op::Translate { offset } => Transform::Translate(offset),
            Op::Rotate { rotation } => Transform::Rotate(rotation),
            Op::Scale { factors } => Transform::Scale(factors),
            Op::Load { at } => Transform::Load(at),
            Op::Multiply { at } => Transform::Multiply(at),
            _ => return None,
        })
    }
}

impl From<Transform<u32>> for Op {
    fn from(transform: Transform<u32>) -> Op {
        match transform {
            Transform::Push => Op::Push,
            Transform::Pop => Op::Pop,
            Transform::Identity => Op::Identity,
            Transform::Translate(offset) => Op::Translate { offset },
            Transform::Rotate(rotation) => Op::Rotate { rotation },
            Transform::Scale(factors) => Op::Scale { factors },
            Transform::Load(at) => Op::Load { at },
            Transform::Multiply(at) => Op::Multiply { at },
        }
    }
}
