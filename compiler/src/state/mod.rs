//! dlvm's model of GL state: which pieces it tracks, and what each command does to them.

mod meaning;
mod settings;
mod slot;

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

pub use meaning::{Meaning, Transform};
pub use settings::RecentSettings;
pub use slot::{Setter, Slot};

/// A slot's value. It is compared bit for bit, so NaN equals itself and -0.0 is not 0.0.
pub type Bits = [u32; 4];

/// The bits of four floats.
#[inline(always)]
pub const fn float_bits([x, y, z, w]: [f32; 4]) -> Bits {
    [x.to_bits(), y.to_bits(), z.to_bits(), w.to_bits()]
}

/// A set of pieces of tracked state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Slots(u128);

impl Slots {
    /// Nothing.
    pub const NONE: Slots = Slots(0);
    /// Everything that has a value.
    pub const ALL: Slots = Slots::from_bits(!Slots::HAZARDS.bits());
    /// The current vertex attributes.
    pub const ATTRIBUTES: Slots = Slots::span(Slot::at(0), Slot::at(31));
    /// The current colour.
    pub const COLOR: Slots = Slots::of(&[Slot::COLOR, Slot::POPPED_COLOR]);
    /// The front and back materials.
    pub const MATERIALS: Slots = Slots::span(Slot::FRONT_AMBIENT, Slot::BACK_SHININESS);
    /// The current attributes that can be [baked](crate::Baked) into vertices.
    pub const BAKEABLE: Slots = Slots::of(&[Slot::NORMAL, Slot::COLOR]);
    /// The modelview and projection stacks, and the texture stack of unit 0.
    pub const MATRICES: Slots = Slots::span(Slot::TEXTURE_MATRIX, Slot::PROJECTION);
    /// The matrix mode.
    pub const MATRIX_MODE: Slots = Slots::of(&[Slot::MATRIX_MODE]);
    /// The front and back polygon modes.
    pub const POLYGON_MODES: Slots = Slots::span(Slot::FRONT_POLYGON_MODE, Slot::BACK_POLYGON_MODE);
    /// The state of the active texture unit.
    pub const TEXTURE_UNIT: Slots =
        Slots::span(Slot::TEXTURE_1D, Slot::TEXTURE_GEN_Q).with(Slot::TEXTURE_BINDING);
    /// The line width.
    pub const LINE_WIDTH: Slots = Slots::of(&[Slot::LINE_WIDTH]);
    /// The point size.
    pub const POINT_SIZE: Slots = Slots::of(&[Slot::POINT_SIZE]);
    /// The blend factors.
    pub const BLEND_FUNC: Slots = Slots::of(&[Slot::BLEND_FUNC]);
    /// The colour and depth write masks.
    pub const WRITE_MASKS: Slots = Slots::of(&[Slot::COLOR_MASK, Slot::DEPTH_MASK]);
    /// The render mode, which `glRenderMode` sets.
    pub const RENDER_MODE: Slots = Slots::of(&[Slot::RENDER_MODE]);
    /// What `glPopAttrib` may restore.
    pub const ATTRIB_GROUPS: Slots = Slots::from_bits(Slots::ALL.bits() & !Slots::MATRICES.bits());
    /// As a write: from now on something may count, number or capture primitives, so they must
    /// reach the backend as they were given.
    pub const COUNTS_PRIMITIVES: Slots = Slots::of(&[Slot::COUNTS_PRIMITIVES]);
    /// As a write: from now on what lies outside the view volume may be seen, so nothing is culled.
    pub const MOVES_VERTICES: Slots = Slots::of(&[Slot::MOVES_VERTICES]);
    /// As a write: from now on programs that `glUseProgram` did not install may shade draws.
    pub const USES_PROGRAMS: Slots = Slots::of(&[Slot::USES_PROGRAMS]);
    /// The writes that switch optimisations off for good.
    pub const HAZARDS: Slots = Slots::span(Slot::COUNTS_PRIMITIVES, Slot::USES_PROGRAMS);
    /// The slots whose changes can be deferred and dropped.
    pub const DEFERRED: Slots = Slots((u32::MAX as u128 - 1) | u128::MAX << 64);

    /// The set of these slots.
    #[inline(always)]
    pub const fn of(slots: &[Slot]) -> Slots {
        let (mut set, mut at) = (Slots::NONE, 0);
        while at < slots.len() {
            set = set.with(slots[at]);
            at += 1;
        }
        set
    }

    /// The slots from `first` to `last`, both included.
    pub const fn span(first: Slot, last: Slot) -> Slots {
        Slots::from_bits(u128::MAX >> (127 - last.index()) >> first.index() << first.index())
    }

    /// The set in which bit `n` stands for the slot with index `n`.
    #[inline(always)]
    pub const fn from_bits(bits: u128) -> Slots {
        Slots(bits)
    }

    /// The inverse of [`Slots::from_bits`].
    #[inline(always)]
    pub const fn bits(self) -> u128 {
        self.0
    }

    /// This set and one more slot.
    #[inline(always)]
    pub const fn with(self, slot: Slot) -> Slots {
        Slots::from_bits(self.bits() | 1 << slot.index())
    }

    /// The bits for slots 0..64 and 64..128.
    #[inline(always)]
    pub const fn halves(self) -> [u64; 2] {
        [self.0 as u64, (self.0 >> 64) as u64]
    }

    /// One of the [halves](Slots::halves), for changing.
    #[inline(always)]
    pub fn half_mut(&mut self, half: usize) -> &mut u64 {
        let halves: &mut [u64; 2] = bytemuck::cast_mut(&mut self.0);
        &mut halves[half ^ usize::from(cfg!(target_endian = "big"))]
    }

    /// Adds a slot, or takes it out, touching only the half that holds it.
    #[inline(always)]
    pub fn assign(&mut self, slot: Slot, present: bool) {
        let (half, bit) = (self.half_mut(slot.index() / 64), slot.index() % 64);
        *half = *half & !(1 << bit) | u64::from(present) << bit;
    }

    /// Whether the slot is in the set.
    #[inline(always)]
    pub const fn contains(self, slot: Slot) -> bool {
        let half = if slot.index() < 64 { self.halves()[0] } else { self.halves()[1] };
        half >> (slot.index() % 64) & 1 != 0
    }

    /// Whether the set has no slot.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the sets share a slot.
    #[inline(always)]
    pub fn intersects(self, other: Slots) -> bool {
        !(self & other).is_empty()
    }
}

impl From<Slot> for Slots {
    #[inline(always)]
    fn from(slot: Slot) -> Slots {
        Slots::NONE.with(slot)
    }
}

macro_rules! set_operators {
    ($($trait:ident $method:ident $assign_trait:ident $assign:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl $trait for Slots {
            type Output = Slots;
            #[inline(always)]
            fn $method(self, other: Slots) -> Slots {
                let ($a, $b) = (self.0, other.0);
                Slots($result)
            }
        }
        impl $assign_trait for Slots {
            #[inline(always)]
            fn $assign(&mut self, other: Slots) {
                *self = self.$method(other);
            }
        }
    )*};
}

set_operators! {
    BitOr bitor BitOrAssign bitor_assign |a, b| a | b;
    BitAnd bitand BitAndAssign bitand_assign |a, b| a & b;
    Sub sub SubAssign sub_assign |a, b| a & !b;
}

/// The slots of a set, in order of index.
#[derive(Clone, Debug)]
pub struct SlotIter(Slots);

impl Iterator for SlotIter {
    type Item = Slot;

    #[inline(always)]
    fn next(&mut self) -> Option<Slot> {
        let bits = &mut self.0.0;
        let slot = Slot::at(bits.lowest_one()?);
        *bits &= *bits - 1;
        Some(slot)
    }

    /// Each half has its own loop, which is half as long as one over 128 bits.
    #[inline(always)]
    fn fold<T, F: FnMut(T, Slot) -> T>(self, mut result: T, mut step: F) -> T {
        for (mut bits, first) in self.0.halves().into_iter().zip([0, 64]) {
            while let Some(bit) = bits.lowest_one() {
                result = step(result, Slot::at(first + bit));
                bits &= bits - 1;
            }
        }
        result
    }
}

impl IntoIterator for Slots {
    type Item = Slot;
    type IntoIter = SlotIter;

    #[inline(always)]
    fn into_iter(self) -> SlotIter {
        SlotIter(self)
    }
}

/// The tracked state that a command may use or change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    /// Deferred changes to this state are sent before the command.
    pub reads: Slots,
    /// dlvm forgets what it knows of this state.
    pub writes: Slots,
}

impl Effects {
    /// Only keeps its order among draws.
    pub const NONE: Effects = Effects { reads: Slots::NONE, writes: Slots::NONE };
    /// May use any state and changes none that is tracked.
    pub const READS_ALL: Effects = Effects { reads: Slots::ALL, writes: Slots::NONE };
    /// May use and change anything.
    pub const ALL: Effects = Effects { reads: Slots::ALL, writes: Slots::ALL };

    /// What must be up to date first. A write counts, since the command may fail to overwrite it.
    #[inline(always)]
    pub fn observed(self) -> Slots {
        self.reads | self.writes
    }
}
