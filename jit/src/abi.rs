//! The memory that native code touches.

#![allow(unsafe_code)]

use std::any::Any;
use std::cell::Cell;
use std::sync::Arc;

use dlvm_compiler::bytecode::{Op, StoredMesh, Style};
use dlvm_compiler::{Layout, Mode, Slot, Vacancy};
use dlvm_vm::{Program, Registers};

use crate::Code;
use crate::services::Services;

/// A replay function.
pub(crate) type Replay = unsafe extern "C" fn(*mut Registers, *mut Frame, *const NameSlot);

/// What a name leads to. Callers read it on every call, so they never need recompiling.
#[repr(C)]
pub(crate) struct NameSlot {
    pub replay: Option<Replay>,
    pub ops: *const Op,
    pub calls: Cell<u64>,
    pub cost: u32,
    pub op_count: u32,
    /// Keeps `ops` alive.
    pub program: Option<Program>,
    /// Keeps `replay` alive.
    pub code: Option<Arc<Code>>,
}

// SAFETY: `ops` points into `program`, which is `Sync` and goes wherever the slot does.
unsafe impl Send for NameSlot {}

impl Default for NameSlot {
    fn default() -> NameSlot {
        NameSlot {
            replay: None,
            ops: std::ptr::null(),
            calls: Cell::new(0),
            cost: 0,
            op_count: 0,
            program: None,
            code: None,
        }
    }
}

impl Vacancy for NameSlot {
    #[inline(always)]
    fn is_vacant(&self) -> bool {
        self.replay.is_none()
    }
}

/// One entry from Rust into native code.
#[repr(C)]
pub(crate) struct Frame {
    pub slots: *const NameSlot,
    pub slot_count: usize,
    /// The depth of a list that starts now, counting itself. One that makes calls raises it while
    /// it runs, which costs less than an argument in each call.
    pub depth: u32,
    /// These are made for the types of `machine` and `lists`, so that they call the backend directly.
    pub services: &'static Services,
    pub machine: *mut (),
    pub lists: *const (),
    /// A panic cannot cross native frames, so it waits here until they have returned.
    pub panic: Option<Box<dyn Any + Send>>,
}

/// The layout of [`Op`], which `repr(u8)` fixes.
pub(crate) mod op {
    pub const SIZE: i64 = 20;
    pub const SLOT: i32 = 1;
    /// A value, or a sphere.
    pub const VALUE: i32 = 4;
    pub const STYLE: i32 = 1;
    pub const FORMAT: i32 = 4;
    pub const START: i32 = 8;
    pub const END: i32 = 12;
    pub const NAME: i32 = 4;
    pub const TIMES: i32 = 4;
    pub const MATRIX_ROOM: i32 = 1;
    pub const ATTRIB_ROOM: i32 = 2;

    pub const SET_ATTRIBUTE: u8 = 0;
    pub const SET: u8 = 1;
    pub const DRAW: u8 = 2;
    pub const CULL: u8 = 3;
    pub const CALL: u8 = 4;
    pub const REPEAT: u8 = 9;
}

const _: () = {
    const fn peek<T: Copy>(op: Op, offset: i32) -> T {
        // SAFETY: this runs at compile time, where reading padding or out of bounds is an error.
        unsafe { (&raw const op).byte_offset(offset as isize).cast::<T>().read() }
    }
    let (slot, value) = (Slot::at(77), [5, 6, 7, 8]);
    let (attribute, set) = (Op::SetAttribute { slot, value }, Op::Set { slot, value });
    let style = Style { mode: Mode::Lines, has_flat_color: true };
    let mesh = StoredMesh::new(style, Layout::POSITION, 2..3, 4);
    let draw = Op::Draw(mesh);
    let (cull, call) = (
        Op::Cull { sets_state: false, skip: 1, sphere: [9.0; 4] },
        Op::Call { name: 10, resume: 0 },
    );
    let repeat = Op::Repeat { len: 1, times: 11 };
    let guard = Op::Guard { matrix_room: 12, attrib_room: 13, resume: 0 };
    assert!(size_of::<Op>() == op::SIZE as usize);
    assert!(peek::<u8>(attribute, 0) == op::SET_ATTRIBUTE && peek::<u8>(set, 0) == op::SET);
    assert!(peek::<u8>(draw, 0) == op::DRAW && peek::<u8>(cull, 0) == op::CULL);
    assert!(peek::<u8>(call, 0) == op::CALL && peek::<u8>(repeat, 0) == op::REPEAT);
    assert!(peek::<u8>(attribute, op::SLOT) == 77 && peek::<u8>(set, op::SLOT) == 77);
    assert!(peek::<u32>(attribute, op::VALUE) == 5 && peek::<u32>(set, op::VALUE) == 5);
    assert!(peek::<u32>(draw, op::FORMAT) == mesh.format && peek::<u32>(draw, op::START) == 2);
    assert!(peek::<u32>(draw, op::END) == 3 && peek::<f32>(cull, op::VALUE) == 9.0);
    assert!(size_of::<Style>() == 2 && matches!(peek::<[u8; 2]>(draw, op::STYLE), [1, 1]));
    assert!(peek::<u32>(call, op::NAME) == 10 && peek::<u32>(repeat, op::TIMES) == 11);
    assert!(peek::<u8>(guard, op::MATRIX_ROOM) == 12 && peek::<u8>(guard, op::ATTRIB_ROOM) == 13);
};
