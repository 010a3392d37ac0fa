//! Vertex attributes and how they are laid out in a vertex.

use std::fmt;

use crate::{Slot, Slots};

/// A vertex attribute, conventional or generic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Attribute(u8);

/// Indices 7 and 16 are no attribute: generic attribute 0 is the position.
#[rustfmt::skip]
const NAMES: [&str; Attribute::COUNT] = [
    "position", "normal", "color", "secondary_color", "fog_coord", "index", "edge_flag", "",
    "tex_coord", "tex_coord1", "tex_coord2", "tex_coord3",
    "tex_coord4", "tex_coord5", "tex_coord6", "tex_coord7",
    "", "generic1", "generic2", "generic3", "generic4", "generic5", "generic6", "generic7",
    "generic8", "generic9", "generic10", "generic11",
    "generic12", "generic13", "generic14", "generic15",
];

impl Attribute {
    /// Setting it makes a vertex.
    pub const POSITION: Attribute = Attribute(0);
    /// The normal.
    pub const NORMAL: Attribute = Attribute(1);
    /// The primary colour.
    pub const COLOR: Attribute = Attribute(2);
    /// The secondary colour.
    pub const SECONDARY_COLOR: Attribute = Attribute(3);
    /// The fog coordinate.
    pub const FOG_COORD: Attribute = Attribute(4);
    /// The colour index.
    pub const INDEX: Attribute = Attribute(5);
    /// The edge flag, as 0.0 or 1.0.
    pub const EDGE_FLAG: Attribute = Attribute(6);
    /// The texture coordinates of unit 0.
    pub const TEX_COORD: Attribute = Attribute(8);

    /// The number of sets of texture coordinates.
    pub const TEXTURE_UNITS: u32 = 8;
    /// The number of generic attributes.
    pub const GENERICS: u32 = 16;
    /// One more than the highest index.
    pub const COUNT: usize = 32;
    /// What the components that a call leaves out become.
    pub const DEFAULT: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

    #[inline(always)]
    pub(crate) const fn at(index: u32) -> Attribute {
        Attribute((index % Attribute::COUNT as u32) as u8)
    }

    /// Every attribute, in order of index.
    pub fn all() -> impl Iterator<Item = Attribute> {
        (0..Attribute::COUNT as u32).map(Attribute::at).filter(|a| !a.name().is_empty())
    }

    /// The texture coordinates of a unit, modulo [`Attribute::TEXTURE_UNITS`].
    #[inline(always)]
    pub const fn tex_coord(unit: u32) -> Attribute {
        Attribute::at(8 + unit % Attribute::TEXTURE_UNITS)
    }

    /// A generic attribute. Number 0 is the position.
    #[inline(always)]
    pub const fn generic(index: u32) -> Option<Attribute> {
        match index {
            0 => Some(Attribute::POSITION),
            1..Attribute::GENERICS => Some(Attribute::at(16 + index)),
            _ => None,
        }
    }

    /// The unit, if these are texture coordinates.
    #[inline(always)]
    pub fn texture_unit(self) -> Option<u32> {
        (8..16).contains(&self.0).then(|| u32::from(self.0) - 8)
    }

    /// The number, if this is a generic attribute other than the position.
    pub fn generic_index(self) -> Option<u32> {
        u32::from(self.0).checked_sub(16)
    }

    /// A number below [`Attribute::COUNT`].
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % Attribute::COUNT
    }

    /// The name in dumps.
    pub const fn name(self) -> &'static str {
        NAMES[self.index()]
    }

    /// The slot of the attribute's current value.
    #[inline(always)]
    pub const fn slot(self) -> Slot {
        Slot::at(self.0 as u32)
    }

    /// The current value in a new context.
    pub const fn initial(self) -> [f32; 4] {
        match self {
            Attribute::NORMAL => [0.0, 0.0, 1.0, 1.0],
            Attribute::COLOR => [1.0; 4],
            Attribute::INDEX | Attribute::EDGE_FLAG => [1.0, 0.0, 0.0, 1.0],
            _ => Attribute::DEFAULT,
        }
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> u32 {
        1 << self.index()
    }

    /// The number of components that programs usually give.
    #[inline(always)]
    pub(crate) const fn narrow_size(self) -> usize {
        match self.0 {
            4..=6 => 1,
            8..=15 => 2,
            _ => 3,
        }
    }

    /// Whether GL lets a program give all four components.
    #[inline(always)]
    const fn may_be_wide(self) -> bool {
        !matches!(self.0, 1 | 3..=6)
    }

    /// `value` with the components that the attribute does not have at their defaults.
    #[inline(always)]
    pub fn canonical(self, value: [f32; 4]) -> [f32; 4] {
        match self {
            Attribute::EDGE_FLAG => [f32::from(value[0] != 0.0), 0.0, 0.0, 1.0],
            _ if self.may_be_wide() => value,
            _ => complete(&value[..self.narrow_size()]),
        }
    }

    /// Whether `value` needs four components.
    #[inline(always)]
    pub(crate) fn is_wide(self, value: [f32; 4]) -> bool {
        let differs = |i: usize| value[i].to_bits() != Attribute::DEFAULT[i].to_bits();
        self.may_be_wide() && (differs(3) || (self.narrow_size() == 2 && differs(2)))
    }

    /// The number of components that hold `value`.
    pub fn size_of(self, value: [f32; 4]) -> usize {
        if self.is_wide(value) { 4 } else { self.narrow_size() }
    }
}

/// Up to four components, completed with [`Attribute::DEFAULT`].
#[inline(always)]
fn complete(components: &[f32]) -> [f32; 4] {
    std::array::from_fn(|i| components.get(i).copied().unwrap_or(Attribute::DEFAULT[i]))
}

/// Which attributes a vertex has. They are `f32`s, interleaved in order of index with no gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub(crate) present: u32,
    /// The attributes that have four components.
    pub(crate) wide: u32,
}

/// Where one attribute is in a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// The attribute.
    pub attribute: Attribute,
    /// The number of floats before it.
    pub offset: usize,
    /// Its number of floats. The others are as in [`Attribute::DEFAULT`].
    pub size: usize,
}

impl Field {
    /// All four components of the attribute in `vertex`.
    #[inline(always)]
    pub fn read(self, vertex: &[f32]) -> [f32; 4] {
        complete(&vertex[self.offset..][..self.size])
    }

    /// Stores one value in every vertex.
    #[inline(always)]
    pub fn fill(self, vertices: &mut [f32], stride: usize, value: &[f32; 4]) {
        // With a slice, LLVM would call `memcpy` for each vertex.
        #[inline(always)]
        fn fill<const N: usize>(mut rest: &mut [f32], stride: usize, value: &[f32; 4]) {
            while let Some(place) = rest.first_chunk_mut::<N>() {
                *place = std::array::from_fn(|i| value[i]);
                rest = rest.get_mut(stride.max(N)..).unwrap_or_default();
            }
        }
        let rest = vertices.get_mut(self.offset..).unwrap_or_default();
        match self.size {
            4 => fill::<4>(rest, stride, value),
            3 => fill::<3>(rest, stride, value),
            2 => fill::<2>(rest, stride, value),
            _ => fill::<1>(rest, stride, value),
        }
    }

    /// Gives every vertex the value that its counterpart among `sources` has at `from`.
    #[inline(always)]
    pub(crate) fn copy(
        self,
        vertices: &mut [f32],
        stride: usize,
        from: Field,
        sources: &[f32],
        source_stride: usize,
    ) {
        // Cutting the slices into chunks would take longer to divide than to copy a triangle.
        #[inline(always)]
        fn copy<const N: usize, const FROM: usize>(
            (mut rest, stride): (&mut [f32], usize),
            (mut sources, source_stride): (&[f32], usize),
        ) {
            while let Some((place, source)) =
                rest.first_chunk_mut::<N>().zip(sources.first_chunk::<FROM>())
            {
                *place = std::array::from_fn(|i| complete(source)[i]);
                rest = rest.get_mut(stride..).unwrap_or_default();
                sources = sources.get(source_stride..).unwrap_or_default();
            }
        }
        let (to, source) =
            ((&mut vertices[self.offset..], stride), (&sources[from.offset..], source_stride));
        match (self.size, from.size) {
            (4, 4) => copy::<4, 4>(to, source),
            (4, 3) => copy::<4, 3>(to, source),
            (4, _) => copy::<4, 2>(to, source),
            (3, _) => copy::<3, 3>(to, source),
            (2, _) => copy::<2, 2>(to, source),
            _ => copy::<1, 1>(to, source),
        }
    }

    /// Stores the attribute in `vertex`.
    #[inline(always)]
    pub fn write(self, vertex: &mut [f32], value: &[f32; 4]) {
        // LLVM would merge slice copies of these sizes into one call to `memcpy`.
        let [x, y, z, w] = *value;
        match &mut vertex[self.offset..][..self.size] {
            [a, b, c] => (*a, *b, *c) = (x, y, z),
            [a, b] => (*a, *b) = (x, y),
            [a, b, c, d] => (*a, *b, *c, *d) = (x, y, z, w),
            one => one[0] = x,
        }
    }
}

impl Layout {
    /// Only a position of three components.
    pub const POSITION: Layout = Layout { present: 1, wide: 0 };

    /// This layout with room for `value` as `attribute`.
    #[inline(always)]
    pub fn holding(self, attribute: Attribute, value: [f32; 4]) -> Layout {
        let wide = if attribute.is_wide(value) { attribute.bit() } else { 0 };
        Layout { present: self.present | attribute.bit(), wide: self.wide | wide }
    }

    /// This layout with room for a colour of any alpha.
    #[inline]
    pub fn with_alpha(self) -> Layout {
        let color = Attribute::COLOR.bit();
        self.union(Layout { present: color, wide: color })
    }

    /// The layout with room for the vertices of both.
    #[inline]
    pub fn union(self, other: Layout) -> Layout {
        Layout { present: self.present | other.present, wide: self.wide | other.wide }
    }

    /// Whether vertices have the attribute.
    #[inline(always)]
    pub fn has(self, attribute: Attribute) -> bool {
        self.present & attribute.bit() != 0
    }

    /// The slots of the attributes.
    #[inline(always)]
    pub const fn slots(self) -> Slots {
        Slots::from_bits(self.present as u128)
    }

    /// The floats in a vertex.
    #[inline]
    pub fn stride(self) -> usize {
        self.fields().map(|field| field.size).sum()
    }

    /// Where an attribute is, if vertices have it.
    #[inline]
    pub fn field(self, attribute: Attribute) -> Option<Field> {
        self.fields().find(|field| field.attribute == attribute)
    }

    /// The attributes, starting with the position.
    #[inline]
    pub fn fields(self) -> impl Iterator<Item = Field> + Clone {
        let (mut left, mut end) = (self.present, 0);
        std::iter::from_fn(move || {
            let attribute = Attribute::at(left.lowest_one()?);
            let size = if self.wide & attribute.bit() != 0 { 4 } else { attribute.narrow_size() };
            (left, end) = (left & (left - 1), end + size);
            Some(Field { attribute, offset: end - size, size })
        })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Field { attribute, offset, size } in self.fields() {
            write!(f, "{}{}:{size}", if offset == 0 { "" } else { " " }, attribute.name())?;
        }
        Ok(())
    }
}
