//! dlvm's buffer objects and the vertex array objects that describe them.
//!
//! Every `unsafe fn` here needs the context to be current and outside `glBegin`/`glEnd`.

use std::borrow::Cow;

use bytemuck::cast_slice;
use dlvm::gl::*;
use dlvm::{Attribute, Field, Layout};

use crate::{Bindings, Functions};

/// Vertices, followed in the same buffer object by 16-bit indices.
pub(crate) struct Page {
    pub buffer: u32,
    pub vertex_array: u32,
    pub layout: Layout,
    pub index_offset: usize,
    /// A copy of the indices, or nothing if the driver never needs to read them.
    pub indices: Box<[u16]>,
}

/// Gives a buffer new storage.
pub(crate) unsafe fn allocate(
    gl: &Functions,
    bindings: &mut Bindings,
    buffer: u32,
    bytes: usize,
    usage: u32,
) {
    // SAFETY: the module's rule.
    unsafe {
        bindings.bind_array_buffer(gl, buffer);
        (gl.BufferData)(GL_ARRAY_BUFFER, bytes as isize, std::ptr::null(), usage);
    }
}

pub(crate) unsafe fn write(
    gl: &Functions,
    bindings: &mut Bindings,
    buffer: u32,
    offset: usize,
    data: &[u8],
) {
    // SAFETY: the module's rule, and GL reads exactly the slice.
    unsafe {
        bindings.bind_array_buffer(gl, buffer);
        (gl.BufferSubData)(GL_ARRAY_BUFFER, offset as isize, data.len() as isize, data.as_ptr());
    }
}

/// Like [`write()`], for a buffer that no earlier draw will read any more.
pub(crate) unsafe fn write_unsynchronized(
    gl: &Functions,
    bindings: &mut Bindings,
    buffer: u32,
    offset: usize,
    data: &[u8],
) {
    let (bytes, access) = (data.len(), GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT);
    // SAFETY: the module's rule, and a mapping has room for the bytes that were asked for.
    unsafe {
        bindings.bind_array_buffer(gl, buffer);
        let place = (gl.MapBufferRange)(GL_ARRAY_BUFFER, offset as isize, bytes as isize, access);
        if !place.is_null() {
            place.copy_from_nonoverlapping(data.as_ptr(), bytes);
            (gl.UnmapBuffer)(GL_ARRAY_BUFFER);
        }
    }
}

/// Vertices as GL reads them: an edge flag is a byte, which goes first in its float's place.
#[inline]
pub(crate) fn for_driver(layout: Layout, vertices: &[f32]) -> Cow<'_, [f32]> {
    let mut vertices = Cow::Borrowed(vertices);
    if layout.has(Attribute::EDGE_FLAG)
        && let Some(field) = layout.field(Attribute::EDGE_FLAG)
    {
        for flag in vertices.to_mut().iter_mut().skip(field.offset).step_by(layout.stride()) {
            *flag = f32::from_ne_bytes([u8::from(*flag != 0.0), 0, 0, 0]);
        }
    }
    vertices
}

/// Makes a vertex array object for vertices and indices in `buffer`, and leaves it bound.
pub(crate) unsafe fn describe(
    gl: &Functions,
    bindings: &mut Bindings,
    buffer: u32,
    layout: Layout,
) -> u32 {
    let (mut name, stride) = (0, 4 * layout.stride() as i32);
    // SAFETY: the module's rule. The pointers are offsets, since a buffer is bound.
    unsafe {
        (gl.GenVertexArrays)(1, &mut name);
        bindings.bind_vertex_array(gl, name);
        bindings.bind_array_buffer(gl, buffer);
        (gl.BindBuffer)(GL_ELEMENT_ARRAY_BUFFER, buffer);
        let active_unit = gl.integer(GL_CLIENT_ACTIVE_TEXTURE);
        for Field { attribute, offset, size } in layout.fields() {
            let (offset, size) = (4 * offset, size as i32);
            if let Some(index) = attribute.generic_index() {
                (gl.VertexAttribPointer)(index, size, GL_FLOAT, 0, stride, offset);
                (gl.EnableVertexAttribArray)(index);
                continue;
            }
            let (array, ()) = match attribute {
                Attribute::POSITION => {
                    (GL_VERTEX_ARRAY, (gl.VertexPointer)(size, GL_FLOAT, stride, offset))
                }
                Attribute::NORMAL => {
                    (GL_NORMAL_ARRAY, (gl.NormalPointer)(GL_FLOAT, stride, offset))
                }
                Attribute::COLOR => {
                    (GL_COLOR_ARRAY, (gl.ColorPointer)(size, GL_FLOAT, stride, offset))
                }
                Attribute::SECONDARY_COLOR => (
                    GL_SECONDARY_COLOR_ARRAY,
                    (gl.SecondaryColorPointer)(size, GL_FLOAT, stride, offset),
                ),
                Attribute::FOG_COORD => {
                    (GL_FOG_COORD_ARRAY, (gl.FogCoordPointer)(GL_FLOAT, stride, offset))
                }
                Attribute::INDEX => (GL_INDEX_ARRAY, (gl.IndexPointer)(GL_FLOAT, stride, offset)),
                Attribute::EDGE_FLAG => (GL_EDGE_FLAG_ARRAY, (gl.EdgeFlagPointer)(stride, offset)),
                _ => {
                    (gl.ClientActiveTexture)(GL_TEXTURE0 + attribute.texture_unit().unwrap_or(0));
                    (GL_TEXTURE_COORD_ARRAY, (gl.TexCoordPointer)(size, GL_FLOAT, stride, offset))
                }
            };
            (gl.EnableClientState)(array);
        }
        (gl.ClientActiveTexture)(active_unit);
    }
    name
}

/// A ring buffer for geometry that is drawn once.
#[derive(Default)]
pub(crate) struct Stream {
    pub buffer: u32,
    pub vertex_arrays: Vec<(Layout, u32)>,
    size: usize,
    used: usize,
}

impl Stream {
    const MIN_BYTES: usize = 1 << 18;

    /// Uploads a draw and binds what describes it. Returns its base vertex and its indices' offset.
    pub unsafe fn upload(
        &mut self,
        gl: &Functions,
        bindings: &mut Bindings,
        draw: &dlvm::Draw<'_>,
    ) -> (usize, usize) {
        let stride = 4 * draw.layout.stride();
        let (vertex_bytes, index_bytes) = (size_of_val(draw.vertices), size_of_val(draw.indices));
        let mut start = self.used.next_multiple_of(stride);
        // SAFETY: the module's rule.
        unsafe {
            if start + vertex_bytes + index_bytes > self.size {
                // New storage means that the driver need not wait for draws from the old.
                self.size = (vertex_bytes + index_bytes)
                    .next_power_of_two()
                    .max(self.size)
                    .max(Self::MIN_BYTES);
                allocate(gl, bindings, self.buffer, self.size, GL_STREAM_DRAW);
                start = 0;
            }
            write(
                gl,
                bindings,
                self.buffer,
                start,
                cast_slice(&for_driver(draw.layout, draw.vertices)),
            );
            write(gl, bindings, self.buffer, start + vertex_bytes, cast_slice(draw.indices));
            match self.vertex_arrays.iter().find(|(layout, _)| *layout == draw.layout) {
                Some(&(_, name)) => bindings.bind_vertex_array(gl, name),
                None => self
                    .vertex_arrays
                    .push((draw.layout, describe(gl, bindings, self.buffer, draw.layout))),
            }
        }
        self.used = start + vertex_bytes + index_bytes;
        (start / stride, start + vertex_bytes)
    }
}
