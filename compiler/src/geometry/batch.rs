//! Gathering primitives into indexed vertices that one draw can use.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Attribute, Layout, Mode, Primitive, Quads, Sphere};
use crate::ir::Part;

/// Constant attribute values that are written into vertices that lack them.
///
/// Only these two are safe to move. A constant texture coordinate would be interpolated, which
/// rounds it and can pick another texel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Baked {
    pub normal: Option<[f32; 4]>,
    pub color: Option<[f32; 4]>,
}

impl Baked {
    /// Those of the current values that can be added to vertices of `layout`.
    ///
    /// A baked colour may need flat shading, which would also flatten a secondary colour.
    #[inline]
    pub fn for_layout(layout: Layout, normal: Option<[f32; 4]>, color: Option<[f32; 4]>) -> Baked {
        let has_color = layout.has(Attribute::COLOR) || layout.has(Attribute::SECONDARY_COLOR);
        Baked {
            normal: normal.filter(|_| !layout.has(Attribute::NORMAL)),
            color: color.filter(|_| !has_color),
        }
    }

    /// The values that are present.
    #[inline]
    pub fn values(self) -> impl Iterator<Item = (Attribute, [f32; 4])> {
        let normal = self.normal.map(|value| (Attribute::NORMAL, value));
        normal.into_iter().chain(self.color.map(|value| (Attribute::COLOR, value)))
    }

    /// `layout` with room for the values.
    #[inline]
    pub fn widen(self, layout: Layout) -> Layout {
        self.values().fold(layout, |layout, (attribute, value)| layout.holding(attribute, value))
    }
}

/// Indexed vertices.
#[derive(Clone, Debug)]
pub struct Batch {
    quads: Quads,
    layout: Layout,
    stride: usize,
    count: usize,
    vertices: Vec<f32>,
    indices: Vec<u16>,
}

// No mode needs more than three indices for a vertex, so it is enough to count vertices.
const _: () = assert!(3 * Batch::MAX_VERTICES <= Batch::MAX_INDICES);

impl Batch {
    /// The most vertices in a batch. Index 0xffff stays free, as it can mean primitive restart.
    pub const MAX_VERTICES: usize = 0xffff;
    /// The most indices in a batch.
    pub const MAX_INDICES: usize = 0x3ffff;

    /// Cuts a primitive's elements into runs that each fit in an empty batch, and that have a
    /// [constant colour](Primitive::constant_color) throughout or not at all.
    #[inline]
    pub fn runs_of(primitive: &Primitive<'_>) -> impl Iterator<Item = Range<usize>> + use<> {
        let elements = primitive.elements();
        let most = primitive.mode.elements(Batch::MAX_VERTICES - 1);
        let most = if primitive.mode == Mode::LineLoop { most - 1 } else { most };
        let constant = primitive.mode.elements_before(primitive.uncolored);
        let mut next = 0;
        std::iter::from_fn(move || {
            let end = (if next < constant { constant } else { elements }).min(next + most);
            (next < end).then(|| std::mem::replace(&mut next, end)..end)
        })
    }

    /// An empty batch of positions, which splits quads in this way when it has to.
    pub fn new(quads: Quads) -> Batch {
        let layout = Layout::POSITION;
        Batch {
            quads,
            layout,
            stride: layout.stride(),
            count: 0,
            vertices: vec![],
            indices: vec![],
        }
    }

    /// Empties the batch and keeps its memory.
    #[inline]
    pub fn reset(&mut self, layout: Layout) {
        if layout != self.layout {
            (self.layout, self.stride) = (layout, layout.stride());
        }
        self.count = 0;
        self.vertices.clear();
        self.indices.clear();
    }

    /// The layout of the vertices.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The number of vertices.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// The vertices.
    #[inline]
    pub fn vertices(&self) -> &[f32] {
        &self.vertices
    }

    /// The indices.
    #[inline]
    pub fn indices(&self) -> &[u16] {
        &self.indices
    }

    /// The most vertices that appending a run of a primitive's elements adds.
    #[inline]
    pub fn vertices_for(primitive: &Primitive<'_>, elements: &Range<usize>) -> usize {
        primitive.mode.span(elements, primitive.count).len() + usize::from(elements.start > 0)
    }

    /// Appends a run of a primitive's elements, to be drawn in `mode`: either the primitive's own
    /// mode or the independent one that it splits into.
    pub fn append(
        &mut self,
        primitive: &Primitive<'_>,
        elements: Range<usize>,
        baked: Baked,
        mode: Mode,
    ) {
        if elements.is_empty() {
            return;
        }
        let span = primitive.mode.span(&elements, primitive.count);
        let (hub, start) = (self.count, span.start);
        if start > 0 {
            self.copy_vertices(primitive, 0..1, baked);
        }
        let first = self.count;
        self.copy_vertices(primitive, span, baked);
        if mode == primitive.mode {
            self.indices.extend((first..self.count).map(|index| index as u16));
        } else {
            let index_of = |corner: usize| {
                corner.checked_sub(start).map_or(hub, |offset| first + offset) as u16
            };
            primitive.mode.split(
                elements,
                primitive.count,
                self.quads,
                &mut self.indices,
                index_of,
            );
        }
    }

    /// Appends a part of a mesh in the mesh's own winding. The last corners stay last, since flat
    /// shading takes their colours.
    pub fn append_wound(&mut self, primitive: &Primitive<'_>, part: &Part, mode: Mode) {
        let start = self.indices.len();
        self.append_placed(primitive, part, mode);
        if part.is_reversed {
            let corners = if mode == Mode::Quads { 4 } else { 3 };
            for polygon in self.indices[start..].chunks_exact_mut(corners) {
                polygon[..corners - 1].reverse();
            }
        }
    }

    /// Appends a part of a mesh, as [`Batch::append`] does.
    pub fn append_placed(&mut self, primitive: &Primitive<'_>, part: &Part, mode: Mode) {
        let start = self.vertices.len();
        self.append(primitive, part.elements.clone(), part.baked, mode);
        if let Some(placement) = &part.placement {
            placement.apply(self.layout, self.stride, &mut self.vertices[start..]);
        }
    }

    /// Appends a whole triangle strip between triangles of no area, so that it starts at an even
    /// index and can be drawn in one strip with the others.
    pub fn append_sealed_strip(&mut self, primitive: &Primitive<'_>, part: &Part) {
        let (first, last) = (self.count as u16, (self.count + primitive.count - 1) as u16);
        self.indices.resize((self.indices.len() + 1).next_multiple_of(2), first);
        self.append_placed(primitive, part, Mode::TriangleStrip);
        self.indices.push(last);
    }

    /// Repeats the last index if there is an odd number, so that a strip that follows keeps its winding.
    pub fn pad_to_even(&mut self) {
        let last = self.indices.last().copied().unwrap_or(0);
        self.indices.resize(self.indices.len().next_multiple_of(2), last);
    }

    fn copy_vertices(&mut self, primitive: &Primitive<'_>, span: Range<usize>, baked: Baked) {
        self.count += span.len();
        let stride = primitive.layout.stride();
        let source = &primitive.vertices[span.start * stride..span.end * stride];
        if primitive.layout == self.layout {
            return self.vertices.extend_from_slice(source);
        }
        let start = self.vertices.len();
        self.vertices.resize(self.count * self.stride, 0.0);
        let targets = &mut self.vertices[start..];
        for field in self.layout.fields() {
            if let Some(from) = primitive.layout.field(field.attribute) {
                field.copy(targets, self.stride, from, source, stride);
            } else if let Some((_, value)) = baked.values().find(|(a, _)| *a == field.attribute) {
                field.fill(targets, self.stride, &value);
            }
        }
    }

    /// Appends `count` vertices of the same layout, and the first `index_count` indices of `index_chunks`.
    /// Returns the new vertices and their stride.
    #[inline(always)]
    pub fn extend(
        &mut self,
        count: usize,
        vertices: &[f32],
        index_chunks: &[[u16; 8]],
        index_count: usize,
    ) -> (&mut [f32], usize) {
        let (first, start, end) =
            (self.count as u16, self.vertices.len(), self.indices.len() + index_count);
        self.count += count;
        for chunk in index_chunks {
            self.indices.extend_from_slice(&std::array::from_fn::<_, 8, _>(|i| {
                chunk[i].wrapping_add(first)
            }));
        }
        self.indices.truncate(end);
        self.vertices.extend_from_slice(vertices);
        (&mut self.vertices[start..], self.stride)
    }

    /// Adds `first` to every index, for a batch that is stored after that many other vertices.
    pub fn rebase(&mut self, first: u16) {
        self.indices.iter_mut().for_each(|index| *index += first);
    }

    /// Stores equal vertices once, so that the driver can reuse their transformed results.
    pub fn share_vertices(&mut self) {
        let (stride, hasher) = (self.stride, DefaultHashBuilder::default());
        let words: &mut [u32] = bytemuck::cast_slice_mut(&mut self.vertices);
        let mut seen = HashTable::<u16>::with_capacity(self.count);
        let mut renumbered = Vec::with_capacity(self.count);
        for old in 0..self.count {
            let vertex = |index: usize| &words[index * stride..][..stride];
            let next = seen.len();
            let same = |&other: &u16| vertex(other.into()) == vertex(old);
            let rehash = |&other: &u16| hasher.hash_one(vertex(other.into()));
            let new = *seen
                .entry(hasher.hash_one(vertex(old)), same, rehash)
                .or_insert(next as u16)
                .get();
            renumbered.push(new);
            if usize::from(new) == next && next != old {
                words.copy_within(old * stride..(old + 1) * stride, next * stride);
            }
        }
        self.count = seen.len();
        self.vertices.truncate(self.count * stride);
        self.indices.iter_mut().for_each(|index| *index = renumbered[usize::from(*index)]);
    }

    /// A sphere around the vertices, if they are finite and have w = 1.
    pub fn bounding_sphere(&self) -> Option<Sphere> {
        Sphere::of_vertices(self.layout, &self.vertices)
    }
}
