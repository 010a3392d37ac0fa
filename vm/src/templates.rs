//! Copies of a page's small meshes, ready to be streamed.
//!
//! They lie together in the order in which they were first needed, and a draw's position finds its
//! copy directly, so streaming thousands of lists reads memory in sequence.

use dlvm_compiler::{Batch, Layout, Sphere};

/// Replaced copies are not freed one by one. All copies are dropped when they grow past this.
const MAX_WORDS: usize = 1 << 21;

#[derive(Clone, Copy)]
struct Entry {
    layout: Layout,
    radius: f32,
    first_float: u32,
    first_chunk: u32,
    count: u16,
    floats: u16,
    indices: u16,
}

/// A mesh's vertices in a layout that may have more attributes.
pub(crate) struct Template<'a> {
    entry: &'a Entry,
    all: &'a Templates,
}

impl Template<'_> {
    /// NaN if the mesh has no bounding sphere.
    #[inline(always)]
    pub fn radius(&self) -> f32 {
        self.entry.radius
    }

    /// The number of vertices.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.entry.count.into()
    }

    #[inline(always)]
    pub fn vertices(&self) -> &[f32] {
        &self.all.vertices[self.entry.first_float as usize..][..self.entry.floats.into()]
    }

    /// The indices, padded to whole chunks, and their number.
    #[inline(always)]
    pub fn indices(&self) -> (&[[u16; 8]], usize) {
        let count = usize::from(self.entry.indices);
        (&self.all.index_chunks[self.entry.first_chunk as usize..][..count.div_ceil(8)], count)
    }
}

#[derive(Default)]
pub(crate) struct Templates {
    /// For each index offset in the page, 1 + the number of the entry of the mesh that starts there.
    numbers: Vec<u32>,
    entries: Vec<Entry>,
    vertices: Vec<f32>,
    index_chunks: Vec<[u16; 8]>,
}

impl Templates {
    #[inline(always)]
    pub fn get(&self, offset: u32, layout: Layout) -> Option<Template<'_>> {
        let number = self.numbers.get(offset as usize)?.wrapping_sub(1);
        let entry = self.entries.get(number as usize).filter(|entry| entry.layout == layout)?;
        Some(Template { entry, all: self })
    }

    /// Keeps a small batch as the copy of the mesh at `offset`.
    pub fn insert(&mut self, offset: u32, batch: &Batch) {
        if self.vertices.len() > MAX_WORDS {
            *self = Templates::default();
        }
        self.entries.push(Entry {
            layout: batch.layout(),
            radius: batch.bounding_sphere().map_or(f32::NAN, |Sphere([.., radius])| radius),
            first_float: self.vertices.len() as u32,
            first_chunk: self.index_chunks.len() as u32,
            count: batch.count() as u16,
            floats: batch.vertices().len() as u16,
            indices: batch.indices().len() as u16,
        });
        self.vertices.extend_from_slice(batch.vertices());
        let padded = |chunk: &[u16]| std::array::from_fn(|i| chunk.get(i).copied().unwrap_or(0));
        self.index_chunks.extend(batch.indices().chunks(8).map(padded));
        self.numbers.resize(self.numbers.len().max(offset as usize + 1), 0);
        self.numbers[offset as usize] = self.entries.len() as u32;
    }

    pub fn remove(&mut self, offset: u32) {
        if let Some(number) = self.numbers.get_mut(offset as usize) {
            *number = 0;
        }
    }
}
