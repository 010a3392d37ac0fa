//! The geometry store: the meshes of compiled lists, packed into shared pages.
//!
//! A position in the store is a page number and an index offset in one `u32`. A page has one
//! layout, so two draws of one style can be joined whenever one ends where the other starts.

use std::ops::Range;

use dlvm_compiler::{Batch, Layout, Mode};
use hashbrown::HashMap;
use range_alloc::RangeAllocator;

use crate::templates::{Template, Templates};
use crate::{Backend, BufferDraw, BufferId, BufferWrite, Draw, Geometry, Instance};

/// The vertices and the indices of one allocation.
type Ranges = (Range<u32>, Range<u32>);

const OFFSET_BITS: u32 = 18;
const OFFSET_MASK: u32 = (1 << OFFSET_BITS) - 1;
const _: () = assert!(Batch::MAX_INDICES <= OFFSET_MASK as usize);
/// The last page is left out so that no position is `u32::MAX`.
const MAX_PAGES: usize = (u32::MAX >> OFFSET_BITS) as usize;

const FIRST_PAGE_VERTICES: usize = 1 << 13;
/// A mesh this large gets a page of its own size.
const OWN_PAGE_VERTICES: usize = 1 << 14;

enum Storage {
    Buffer(BufferId),
    Memory { vertices: Vec<f32>, indices: Vec<u16> },
}

struct Page {
    layout: Layout,
    storage: Storage,
    vertices: RangeAllocator<u32>,
    indices: RangeAllocator<u32>,
    free_vertices: u32,
    templates: Templates,
}

/// A batch's place in the store.
#[derive(Clone, Debug)]
pub(crate) struct Allocation {
    pub positions: Range<u32>,
    vertices: Range<u16>,
}

#[derive(Default)]
pub(crate) struct Store {
    pages: Vec<Option<Page>>,
    /// The page that was last allocated from comes last.
    pages_of: HashMap<Layout, Vec<usize>>,
    pub bytes: usize,
}

#[inline(always)]
pub(crate) fn page_of(position: u32) -> usize {
    (position >> OFFSET_BITS) as usize
}

#[inline(always)]
pub(crate) fn offsets(positions: Range<u32>) -> Range<u32> {
    positions.start & OFFSET_MASK..positions.end & OFFSET_MASK
}

impl Page {
    fn capacity(&self) -> u32 {
        self.vertices.initial_range().end
    }

    fn bytes(&self) -> usize {
        self.capacity() as usize * self.layout.stride() * 4
            + self.indices.initial_range().end as usize * 2
    }

    fn allocate(&mut self, batch: &Batch) -> Option<Ranges> {
        let vertices = self.vertices.allocate_range(batch.count() as u32).ok()?;
        let Ok(indices) = self.indices.allocate_range(batch.indices().len() as u32) else {
            self.vertices.free_range(vertices);
            return None;
        };
        self.free_vertices -= batch.count() as u32;
        Some((vertices, indices))
    }

    fn write(
        &mut self,
        backend: &mut impl Backend,
        batch: &Batch,
        first_vertex: usize,
        first_index: usize,
    ) {
        fn write_at<T: Copy + Default>(all: &mut Vec<T>, at: usize, new: &[T]) {
            all.resize(all.len().max(at + new.len()), T::default());
            all[at..at + new.len()].copy_from_slice(new);
        }
        match self.storage {
            Storage::Buffer(buffer) => {
                let (vertices, indices) = (batch.vertices(), batch.indices());
                backend.write_buffer(&BufferWrite {
                    buffer,
                    first_vertex,
                    vertices,
                    first_index,
                    indices,
                });
            }
            Storage::Memory { ref mut vertices, ref mut indices } => {
                write_at(vertices, first_vertex * batch.layout().stride(), batch.vertices());
                write_at(indices, first_index, batch.indices());
            }
        }
    }
}

impl Store {
    #[inline(always)]
    pub fn layout(&self, page: usize) -> Layout {
        self.page(page).layout
    }

    #[inline(always)]
    fn page(&self, page: usize) -> &Page {
        self.pages[page].as_ref().expect("a page outlives its allocations")
    }

    /// The copy for streaming of the mesh at a position, if it has one in this layout.
    #[inline(always)]
    pub fn template(&self, position: u32, layout: Layout) -> Option<Template<'_>> {
        self.pages.get(page_of(position))?.as_ref()?.templates.get(position & OFFSET_MASK, layout)
    }

    pub fn insert_template(&mut self, position: u32, batch: &Batch) {
        if let Some(page) = &mut self.pages[page_of(position)] {
            page.templates.insert(position & OFFSET_MASK, batch);
        }
    }

    /// Stores a batch that is not empty, changing its indices. Fails only if no page is left.
    pub fn insert(&mut self, backend: &mut impl Backend, batch: &mut Batch) -> Option<Allocation> {
        let layout = batch.layout();
        let (number, (vertices, indices)) = match self.allocate(layout, batch) {
            Some(found) => found,
            None => {
                self.add_page(backend, layout, batch)?;
                self.allocate(layout, batch)?
            }
        };
        batch.rebase(vertices.start as u16);
        self.pages[number].as_mut()?.write(
            backend,
            batch,
            vertices.start as usize,
            indices.start as usize,
        );
        let base = (number as u32) << OFFSET_BITS;
        let positions = base + indices.start..base + indices.end;
        Some(Allocation { positions, vertices: vertices.start as u16..vertices.end as u16 })
    }

    fn allocate(&mut self, layout: Layout, batch: &Batch) -> Option<(usize, Ranges)> {
        let numbers = self.pages_of.get_mut(&layout)?;
        let last = numbers.len().checked_sub(1)?;
        for place in (0..=last).rev() {
            let page = self.pages[numbers[place]].as_mut()?;
            // Filling the last gaps of older pages would scatter lists that are called in turn.
            let is_worth_trying = place == last || page.free_vertices >= page.capacity() / 4;
            if is_worth_trying && let Some(ranges) = page.allocate(batch) {
                numbers.swap(place, last);
                return Some((numbers[last], ranges));
            }
        }
        None
    }

    fn add_page(
        &mut self,
        backend: &mut impl Backend,
        layout: Layout,
        batch: &Batch,
    ) -> Option<()> {
        let number = self.pages.iter().position(Option::is_none).unwrap_or(self.pages.len());
        (number < MAX_PAGES).then_some(())?;
        let numbers = self.pages_of.entry(layout).or_default();
        let (count, index_count) = (batch.count(), batch.indices().len());
        let (vertices, indices) = if count >= OWN_PAGE_VERTICES {
            (count, index_count)
        } else {
            let grown = FIRST_PAGE_VERTICES << (2 * numbers.len()).min(3);
            let vertices = grown.clamp(count, Batch::MAX_VERTICES);
            let indices = vertices * index_count.div_ceil(count).clamp(2, 6);
            (vertices, indices.clamp(index_count, Batch::MAX_INDICES))
        };
        let storage = match backend.create_buffer(layout, vertices, indices) {
            Some(buffer) => Storage::Buffer(buffer),
            None => Storage::Memory { vertices: Vec::new(), indices: Vec::new() },
        };
        let page = Page {
            layout,
            storage,
            vertices: RangeAllocator::new(0..vertices as u32),
            indices: RangeAllocator::new(0..indices as u32),
            free_vertices: vertices as u32,
            templates: Templates::default(),
        };
        self.bytes += page.bytes();
        numbers.push(number);
        self.pages.resize_with(self.pages.len().max(number + 1), || None);
        self.pages[number] = Some(page);
        Some(())
    }

    /// Frees an allocation, and its page if that becomes empty.
    pub fn remove(&mut self, backend: &mut impl Backend, allocation: &Allocation) {
        let number = page_of(allocation.positions.start);
        let Some(page) = &mut self.pages[number] else { return };
        page.vertices.free_range(allocation.vertices.start.into()..allocation.vertices.end.into());
        page.indices.free_range(offsets(allocation.positions.clone()));
        page.templates.remove(allocation.positions.start & OFFSET_MASK);
        page.free_vertices += allocation.vertices.len() as u32;
        // One small page stays, for a program that keeps redefining its only list.
        let is_spare = || {
            page.capacity() as usize == FIRST_PAGE_VERTICES
                && self.pages_of[&page.layout].len() == 1
        };
        if page.free_vertices == page.capacity() && !is_spare() {
            self.remove_page(backend, number);
        }
    }

    fn remove_page(&mut self, backend: &mut impl Backend, number: usize) {
        let Some(page) = self.pages[number].take() else { return };
        self.bytes -= page.bytes();
        self.pages_of.entry(page.layout).or_default().retain(|&other| other != number);
        if let Storage::Buffer(buffer) = page.storage {
            backend.delete_buffer(buffer);
        }
    }

    /// Frees every page.
    pub fn clear(&mut self, backend: &mut impl Backend) {
        (0..self.pages.len()).for_each(|number| self.remove_page(backend, number));
    }

    /// Draws ranges of a page's indices, and returns how many calls of the backend that took.
    #[inline(always)]
    pub fn draw(
        &self,
        backend: &mut impl Backend,
        page: usize,
        mode: Mode,
        ranges: &[Range<u32>],
    ) -> usize {
        let page = self.page(page);
        match page.storage {
            Storage::Buffer(buffer) => {
                backend.draw_buffer(&BufferDraw { buffer, mode, ranges });
                1
            }
            Storage::Memory { ref vertices, ref indices } => {
                for range in ranges {
                    let indices = &indices[range.start as usize..range.end as usize];
                    backend.draw(&Draw { mode, layout: page.layout, vertices, indices });
                }
                ranges.len()
            }
        }
    }

    pub fn draw_instances(
        &self,
        backend: &mut impl Backend,
        positions: Range<u32>,
        mode: Mode,
        instances: &[Instance],
    ) {
        let (page, ranges) = (self.page(page_of(positions.start)), &[offsets(positions)]);
        let geometry = match page.storage {
            Storage::Buffer(buffer) => Geometry::Buffer(BufferDraw { buffer, mode, ranges }),
            Storage::Memory { ref vertices, ref indices } => {
                let indices = &indices[ranges[0].start as usize..ranges[0].end as usize];
                Geometry::Memory(Draw { mode, layout: page.layout, vertices, indices })
            }
        };
        backend.draw_instances(&geometry, instances);
    }
}
