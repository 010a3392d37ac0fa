//! Gathering the vertices of a `glBegin` block into one record.

use std::mem::take;

use super::{Block, Recorder};
use crate::gl::GL_QUADS;
use crate::record::recording::{
    MAX_UNCOLORED, PRIMITIVE_HEADER_WORDS, attribute_record, primitive_header,
};
use crate::{Attribute, Command, Field, Layout, Mode, Primitive, Slots};

/// Copying a fixed number of words is quicker than copying exactly one vertex.
const CHUNK: usize = 12;

impl Recorder {
    pub(super) fn begin(&mut self, mode: u32) {
        (self.draws, self.given_mode) = (self.draws + 1, mode);
        match Mode::from_gl(mode) {
            Some(mode) if self.reserve(PRIMITIVE_HEADER_WORDS) => {
                (self.mode, self.start, self.count, self.unused) = (mode, self.words.len(), 0, 0);
                self.words.extend([0; PRIMITIVE_HEADER_WORDS]);
                (self.block, self.uncolored) = (Block::Gathering, 0);
            }
            _ => {
                self.store_any(&Command::Begin { mode });
                self.block = if self.too_large { Block::Outside } else { Block::Verbatim };
            }
        }
    }

    pub(super) fn end(&mut self) {
        self.write_header(false);
        self.block = Block::Outside;
        self.store_unused_attributes();
    }

    fn open_primitive<'a>(&self, vertices: &'a [f32], from_arrays: bool) -> Primitive<'a> {
        let Recorder { mode, layout, count, uncolored, .. } = *self;
        Primitive { mode, layout, count, vertices, from_arrays, uncolored }
    }

    fn write_header(&mut self, from_arrays: bool) {
        let header = primitive_header(&self.open_primitive(&[], from_arrays));
        self.words[self.start..][..PRIMITIVE_HEADER_WORDS].copy_from_slice(&header);
    }

    /// A rectangle has the errors and effects of an array draw, not those of `glBegin`.
    pub(super) fn rectangle(&mut self, corners: [[f32; 2]; 4]) {
        self.begin(GL_QUADS);
        for [x, y] in corners {
            self.attribute(Attribute::POSITION, [x, y, 0.0, 1.0]);
        }
        if self.block == Block::Gathering {
            self.write_header(true);
            self.block = Block::Outside;
        }
    }

    #[inline(always)]
    pub(super) fn attribute(&mut self, attribute: Attribute, value: [f32; 4]) {
        if !self.try_attribute(attribute, value) {
            self.unusual_attribute(attribute, attribute.canonical(value));
        }
    }

    /// Records an attribute, if the buffer and the vertices of any open primitive have room for it.
    #[inline(always)]
    pub fn try_attribute(&mut self, attribute: Attribute, value: [f32; 4]) -> bool {
        let value = attribute.canonical(value);
        if self.block != Block::Gathering {
            return self.try_storing_attribute(attribute, value);
        }
        if self.layout.holding(attribute, value) != self.layout {
            return false;
        }
        if attribute != Attribute::POSITION {
            self.fields[attribute.index()].write(&mut self.next_vertex, &value);
            self.note_current(attribute, value);
            self.unused |= attribute.bit();
            return true;
        }
        let has_room = self.stride <= CHUNK && self.words.capacity() - self.words.len() >= CHUNK;
        if has_room {
            self.vertex(value, CHUNK);
        }
        has_room
    }

    #[inline(always)]
    fn try_storing_attribute(&mut self, attribute: Attribute, value: [f32; 4]) -> bool {
        let record = attribute_record(attribute, value);
        let has_room = self.words.capacity() - self.words.len() >= record.len();
        let is_simple = has_room && self.layout == Layout::POSITION;
        if is_simple {
            self.words.extend_from_slice(&record);
            self.note_current(attribute, value);
        }
        is_simple
    }

    #[inline(never)]
    fn unusual_attribute(&mut self, attribute: Attribute, value: [f32; 4]) {
        let fits =
            self.block == Block::Gathering && self.layout.holding(attribute, value) == self.layout;
        let is_gathered = fits || self.make_room_for(attribute, value);
        if is_gathered && !self.try_attribute(attribute, value) && self.reserve(self.stride) {
            self.vertex(value, self.stride);
        }
    }

    #[inline(always)]
    pub(super) fn note_current(&mut self, attribute: Attribute, value: [f32; 4]) {
        self.current[attribute.index()] = value;
        self.known |= attribute.bit();
    }

    /// Appends a vertex by copying `words` words, at least its own, and cutting off the excess.
    #[inline(always)]
    fn vertex(&mut self, position: [f32; 4], words: usize) {
        let start = self.words.len();
        self.words.extend_from_slice(bytemuck::cast_slice(&self.next_vertex[..words]));
        let vertex = bytemuck::cast_slice_mut(&mut self.words[start..]);
        let size = if self.layout.wide & Attribute::POSITION.bit() != 0 { 4 } else { 3 };
        Field { attribute: Attribute::POSITION, offset: 0, size }.write(vertex, &position);
        self.words.truncate(start + self.stride);
        self.count += 1;
        self.unused = 0;
    }

    /// Widens the open primitive's vertices. If that cannot be done, stores the attribute as a
    /// command and returns false.
    fn make_room_for(&mut self, attribute: Attribute, value: [f32; 4]) -> bool {
        if self.block != Block::Gathering
            || !(self.layout.has(attribute) || self.fill_in(attribute))
        {
            self.store(&Command::Attribute { attribute, value });
            self.note_current(attribute, value);
            return false;
        }
        let mut layout = self.layout.holding(attribute, value);
        if self.count > 0 && attribute != Attribute::POSITION {
            layout = layout.holding(attribute, self.current[attribute.index()]);
        }
        let (old_layout, old_stride) = (self.layout, self.stride);
        self.set_layout(layout);
        let old = self.words.split_off(self.start + PRIMITIVE_HEADER_WORDS);
        if !self.reserve(self.count * self.stride) {
            return false;
        }
        let mut vertex = self.next_vertex;
        for old_vertex in bytemuck::cast_slice(&old).chunks_exact(old_stride) {
            for field in old_layout.fields() {
                self.fields[field.attribute.index()].write(&mut vertex, &field.read(old_vertex));
            }
            self.words.extend_from_slice(bytemuck::cast_slice(&vertex[..self.stride]));
        }
        true
    }

    /// Whether the vertices so far can be given an attribute's current value without it showing.
    fn fill_in(&mut self, attribute: Attribute) -> bool {
        if self.count > 0 && self.known & attribute.bit() == 0 {
            return false;
        }
        // In whole elements the value was a constant, which interpolation would round.
        match attribute {
            _ if self.mode.elements_before(self.count) == 0 => true,
            Attribute::NORMAL | Attribute::EDGE_FLAG => true,
            Attribute::COLOR
                if !self.layout.has(Attribute::SECONDARY_COLOR) && self.count <= MAX_UNCOLORED =>
            {
                self.uncolored = self.count;
                true
            }
            _ => self.must_gather,
        }
    }

    fn set_layout(&mut self, layout: Layout) {
        self.layout = layout;
        for field in layout.fields() {
            self.fields[field.attribute.index()] = field;
            field.write(&mut self.next_vertex, &self.current[field.attribute.index()]);
            self.stride = field.offset + field.size;
        }
    }

    #[inline]
    pub(super) fn reset_layout(&mut self) {
        if self.layout != Layout::POSITION {
            self.set_layout(Layout::POSITION);
        }
    }

    fn store_unused_attributes(&mut self) {
        for slot in Slots::from_bits(take(&mut self.unused).into()) {
            let attribute = Attribute::at(slot.index() as u32);
            self.append(&Command::Attribute { attribute, value: self.current[attribute.index()] });
        }
    }

    /// Rewrites the open primitive, if there is one, as single commands.
    #[inline(always)]
    pub fn stop_gathering(&mut self) {
        if self.block == Block::Gathering {
            self.spell_out();
        }
    }

    fn spell_out(&mut self) {
        self.block = Block::Verbatim;
        let gathered = self.words.split_off(self.start);
        let vertices = bytemuck::cast_slice(&gathered[PRIMITIVE_HEADER_WORDS..]);
        self.append(&Command::Begin { mode: self.mode as u32 });
        for command in self.open_primitive(vertices, false).vertex_commands() {
            self.append(&command);
        }
        self.store_unused_attributes();
    }
}
