//! The machine: it stands between commands and the backend, and sends as little as it can.
//!
//! While lists are being called it *defers*: state changes and transforms wait until something
//! uses them, and draws only extend the pending draw. Once the host has asked for everything to be
//! sent, commands pass straight through and the machine only takes note of them.

mod blocks;
mod commands;
mod copies;
mod culling;
mod draws;
mod hazards;
mod immediate;
mod instances;
mod materials;
mod pace;
mod pending;
mod regions;
mod relaxed;
mod stacks;
mod state;

use dlvm_compiler::{Batch, Bits, GlError, Quads, RecentSettings, Slot, Slots};
use hashbrown::HashSet;

pub(crate) use self::blocks::Block;
pub use self::commands::Shortcut;
pub(crate) use self::copies::STREAMED_INDICES;
pub use self::culling::CULLING_INPUTS;
use self::culling::CullingCredit;
use self::hazards::Hazards;
use self::immediate::Assembler;
pub(crate) use self::materials::MaterialBlock;
use self::pace::Pace;
use self::pending::Pending;
pub(crate) use self::relaxed::is_small_shape;
use self::stacks::{AttribFrame, Stack};
use crate::matrix_stack::MatrixStack;
use crate::memo::Memo;
use crate::registers::{ABORTED, IN_PRIMITIVE, Registers};
use crate::store::Store;
use crate::{Backend, Capabilities};

/// Taking a stack for shallower than it is only sends some transforms sooner.
const LEAST_TEXTURE_DEPTH: u32 = 2;

/// The machine follows what these were last given, although the command may have failed.
const FALLIBLE_SELECTIONS: Slots =
    Slots::of(&[Slot::ACTIVE_TEXTURE, Slot::TEXTURE_BINDING, Slot::PROGRAM]);

/// What the backend has been sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// Calls of `draw` and `draw_buffer`.
    pub draws: u64,
    /// Draws that were dropped because they were outside the view volume.
    pub culled_draws: u64,
    /// The size of the pages that hold compiled lists' geometry.
    pub geometry_bytes: usize,
}

/// One context's VM.
pub struct Machine<B> {
    /// The state that native code shares.
    pub registers: Registers,
    is_deferring: bool,
    pace: Pace,
    /// The backend has no immediate mode, or none for the primitive that is open.
    gathers_vertices: bool,
    /// Never defers or merges.
    is_eager: bool,
    /// May bake transforms into vertices.
    pub(crate) is_relaxed: bool,
    /// In that mode, a list has been defined whose calls may be baked. What they are baked
    /// relative to must then not depend on pace or culling.
    has_small_shapes: bool,
    /// Another texture unit has been active, and may be generating coordinates unseen.
    has_used_other_units: bool,
    /// The backend has compiled a block at some time.
    has_blocks: bool,
    /// The smoothing of lines or points has been set at some time.
    may_have_smoothed: bool,
    /// The current stack, if it is one of `matrices` and its depth is known.
    current_stack: Option<Stack>,
    /// The modelview and projection stacks, and the texture stack of unit 0.
    matrices: [MatrixStack; 3],
    /// Bit `n` is set if stack `n` has deferred transforms.
    unsent_stacks: u8,
    /// Names that the backend has been seen to accept as 2D textures.
    textures: HashSet<u32>,
    attrib_stack: Vec<AttribFrame>,
    /// The storage of popped frames, for reuse.
    spare_frames: Vec<Vec<Bits>>,
    settings: RecentSettings,
    /// Selections that must be made again even with the same value.
    expired: Slots,
    /// The members of [`Slots::HAZARDS`] that have ever been written.
    lasting_hazards: Slots,
    hazards: Option<Hazards>,
    culling: CullingCredit,
    pending: Pending,
    assembler: Option<Box<Assembler>>,
    draws: u64,
    pub(crate) capabilities: Capabilities,
    pub(crate) store: Store,
    pub(crate) memo: Memo,
    pub(crate) scratch: Batch,
    /// Runs after each pass of the optimiser, so that tests can make one panic.
    pub pass_hook: fn(),
    /// The backend.
    pub backend: B,
}

impl<B: Backend> Machine<B> {
    /// A machine in GL's initial state. An eager one sends each command and draw as it comes.
    pub fn new(backend: B, is_eager: bool, is_relaxed: bool) -> Machine<B> {
        let mut capabilities = backend.capabilities();
        if !capabilities.has_quads {
            capabilities.prefers_strips = false;
            if capabilities.quads == Quads::Keep {
                capabilities.quads = Quads::Split;
            }
        }
        Machine {
            registers: Registers::new(),
            is_deferring: false,
            pace: Pace::new(capabilities.has_instancing),
            gathers_vertices: !capabilities.has_immediate_mode,
            is_eager,
            is_relaxed,
            has_small_shapes: false,
            has_used_other_units: false,
            has_blocks: false,
            may_have_smoothed: false,
            current_stack: Some(Stack::Modelview),
            matrices: [
                capabilities.modelview_depth,
                capabilities.projection_depth,
                LEAST_TEXTURE_DEPTH,
            ]
            .map(MatrixStack::new),
            unsent_stacks: 0,
            textures: HashSet::new(),
            attrib_stack: Vec::new(),
            spare_frames: Vec::new(),
            settings: RecentSettings::default(),
            expired: Slots::NONE,
            lasting_hazards: Slots::NONE,
            hazards: None,
            culling: CullingCredit::default(),
            pending: Pending::new(capabilities.quads),
            assembler: None,
            draws: 0,
            capabilities,
            store: Store::default(),
            memo: Memo::default(),
            scratch: Batch::new(capabilities.quads),
            pass_hook: || {},
            backend,
        }
    }

    /// Whether anything may be waiting to be sent.
    #[inline(always)]
    pub fn is_deferring(&self) -> bool {
        self.is_deferring
    }

    /// Whether a `glBegin` has been run and its `glEnd` has not.
    #[inline(always)]
    pub fn is_in_primitive(&self) -> bool {
        self.registers.interrupted & IN_PRIMITIVE != 0
    }

    /// Whether the top-level call is being abandoned.
    #[inline(always)]
    pub fn is_aborted(&self) -> bool {
        self.registers.interrupted & ABORTED != 0
    }

    /// What the backend has been sent.
    pub fn traffic(&self) -> Traffic {
        Traffic {
            draws: self.draws,
            culled_draws: self.registers.culled,
            geometry_bytes: self.store.bytes,
        }
    }

    /// Prepares for a top-level call that may do this much work.
    #[inline(always)]
    pub fn start_call(&mut self, work: i64) {
        self.registers.work = work;
        self.registers.interrupted &= !ABORTED;
        self.start_deferring();
    }

    #[inline(always)]
    pub(crate) fn start_deferring(&mut self) {
        self.is_deferring |= !self.is_eager && !self.is_in_primitive();
    }

    /// Makes every running list return.
    pub fn abort(&mut self) {
        self.registers.interrupted |= ABORTED;
    }

    /// Takes the cost of a list from the budget. If it does not cover it, aborts and returns false.
    #[inline(always)]
    pub fn charge(&mut self, cost: u32) -> bool {
        self.registers.work -= i64::from(cost);
        if self.registers.work < 0 {
            self.abort();
        }
        self.registers.work >= 0
    }

    /// Raises an error, after those of everything before it.
    #[cold]
    pub fn raise(&mut self, error: GlError) {
        self.send_draws();
        self.backend.error(error);
    }

    /// Sends the pending draw and any deferred changes to `slots`, for the host to act on them.
    #[inline]
    pub fn flush(&mut self, slots: Slots) {
        // The host may now read an error, or wait for another context to change a texture.
        self.expired = FALLIBLE_SELECTIONS;
        self.make_way(slots);
    }

    #[inline]
    fn make_way(&mut self, slots: Slots) {
        self.settings.clear();
        if self.is_deferring {
            self.send_for_command(slots);
        }
    }
}
