//! Vertices and draws, as a C backend sees them.

use dlvm::{Attribute, Layout};

use crate::dlvm_enum;
use crate::status::*;

/// A vertex attribute.
pub type dlvm_attribute = u32;

/// The position. Setting it makes a vertex.
pub const DLVM_ATTRIB_POSITION: dlvm_attribute = 0;
/// The normal.
pub const DLVM_ATTRIB_NORMAL: dlvm_attribute = 1;
/// The primary colour.
pub const DLVM_ATTRIB_COLOR: dlvm_attribute = 2;
/// The secondary colour.
pub const DLVM_ATTRIB_SECONDARY_COLOR: dlvm_attribute = 3;
/// The fog coordinate.
pub const DLVM_ATTRIB_FOG_COORD: dlvm_attribute = 4;
/// The colour index.
pub const DLVM_ATTRIB_INDEX: dlvm_attribute = 5;
/// The edge flag, as 0 or 1.
pub const DLVM_ATTRIB_EDGE_FLAG: dlvm_attribute = 6;
/// Texture coordinates. Add the unit, from 0 to 7.
pub const DLVM_ATTRIB_TEX_COORD: dlvm_attribute = 8;
/// Generic attributes. Add the index, from 1 to 15; number 0 is the position.
pub const DLVM_ATTRIB_GENERIC: dlvm_attribute = 16;
/// One more than the highest attribute.
pub const DLVM_ATTRIB_COUNT: usize = 32;

const _: () = assert!(DLVM_ATTRIB_COUNT == Attribute::COUNT);

pub(crate) fn attribute(number: dlvm_attribute) -> Outcome<Attribute> {
    let found = Attribute::all().find(|attribute| attribute.index() == number as usize);
    found.ok_or(DLVM_ERROR_INVALID_ARGUMENT)
}

/// What a vertex holds, in floats. Components that it leaves out are those of (0, 0, 0, 1).
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct dlvm_layout {
    /// The floats in a vertex.
    pub stride: u32,
    /// The components of each attribute, or 0 if it has its current value instead.
    pub size: [u8; DLVM_ATTRIB_COUNT],
    /// The floats before each attribute.
    pub offset: [u8; DLVM_ATTRIB_COUNT],
}

impl From<Layout> for dlvm_layout {
    fn from(layout: Layout) -> dlvm_layout {
        let mut table = dlvm_layout { stride: layout.stride() as u32, ..Default::default() };
        for field in layout.fields() {
            table.size[field.attribute.index()] = field.size as u8;
            table.offset[field.attribute.index()] = field.offset as u8;
        }
        table
    }
}

/// Indexed vertices to draw under the current state. The current values of the layout's attributes
/// may be anything afterwards: dlvm sets them again before they matter.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct dlvm_draw {
    /// A primitive mode of OpenGL 1. Merged draws are points, lines or triangles.
    pub mode: dlvm_enum,
    /// What a vertex holds.
    pub layout: *const dlvm_layout,
    /// The vertices, perhaps with others that the indices do not use.
    pub vertices: *const f32,
    /// The number of vertices.
    pub vertex_count: usize,
    /// The indices. None is 0xffff.
    pub indices: *const u16,
    /// The number of indices.
    pub index_count: usize,
}

/// Data for part of a buffer.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct dlvm_buffer_write {
    /// The buffer.
    pub buffer: u32,
    /// The number of the first vertex to replace.
    pub first_vertex: usize,
    /// The new vertices, in the buffer's layout.
    pub vertices: *const f32,
    /// The number of floats in them.
    pub float_count: usize,
    /// The number of the first index to replace.
    pub first_index: usize,
    /// The new indices, counted from the start of the buffer.
    pub indices: *const u16,
    /// The number of indices.
    pub index_count: usize,
}

/// A run of a buffer's indices.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct dlvm_range {
    /// The first one.
    pub start: u32,
    /// The one after the last.
    pub end: u32,
}

/// Like a `dlvm_draw` for each range, from a buffer.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct dlvm_buffer_draw {
    /// The buffer.
    pub buffer: u32,
    /// The primitive mode.
    pub mode: dlvm_enum,
    /// The ranges, in drawing order.
    pub ranges: *const dlvm_range,
    /// The number of ranges.
    pub range_count: usize,
}

/// The state in which one instance differs from the others.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct dlvm_instance {
    /// The modelview matrix, as `query` gave it.
    pub modelview: [f32; 16],
    /// The current colour. It means nothing if the vertices have colours.
    pub color: [f32; 4],
}

/// One mesh, drawn for each instance in turn.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct dlvm_instanced_draw {
    /// The mesh if it is in dlvm's memory, or null.
    pub draw: *const dlvm_draw,
    /// The mesh if it is one range of a buffer, or null.
    pub buffer_draw: *const dlvm_buffer_draw,
    /// The instances.
    pub instances: *const dlvm_instance,
    /// The number of instances.
    pub instance_count: usize,
}

#[test]
fn attribute_numbers_are_the_engines() {
    for (number, expected) in [
        (DLVM_ATTRIB_POSITION, Attribute::POSITION),
        (DLVM_ATTRIB_NORMAL, Attribute::NORMAL),
        (DLVM_ATTRIB_COLOR, Attribute::COLOR),
        (DLVM_ATTRIB_SECONDARY_COLOR, Attribute::SECONDARY_COLOR),
        (DLVM_ATTRIB_FOG_COORD, Attribute::FOG_COORD),
        (DLVM_ATTRIB_INDEX, Attribute::INDEX),
        (DLVM_ATTRIB_EDGE_FLAG, Attribute::EDGE_FLAG),
        (DLVM_ATTRIB_TEX_COORD + 7, Attribute::tex_coord(7)),
        (DLVM_ATTRIB_GENERIC + 15, Attribute::generic(15).unwrap()),
    ] {
        assert_eq!(attribute(number), Ok(expected));
    }
    assert_eq!(attribute(DLVM_ATTRIB_GENERIC), Err(DLVM_ERROR_INVALID_ARGUMENT));
}
