//! Giving draws to the driver.

use std::ops::Range;

use dlvm::gl::*;
use dlvm::{Backend, BufferDraw, BufferId, Draw, GlError, Mode};

use super::GlBackend;

impl GlBackend {
    pub(super) fn draw_streamed(&mut self, draw: &Draw<'_>) {
        if self.is_abandoned {
            return;
        }
        // SAFETY: the promise made to `new`. The indices are those of the buffer just filled.
        unsafe {
            if self.stream.buffer == 0 {
                let Some(name) = self.hidden.allocate(&self.gl) else {
                    return self.error(GlError::OutOfMemory);
                };
                self.stream.buffer = name;
            }
            let (base, offset) = self.stream.upload(&self.gl, &mut self.bindings, draw);
            let (mode, count) = (draw.mode as u32, draw.indices.len() as i32);
            self.with_indices(draw.mode, (self.stream.buffer, offset), draw.indices, |first| {
                (self.gl.DrawElementsBaseVertex)(mode, count, GL_UNSIGNED_SHORT, first, base as i32)
            });
        }
    }

    #[inline(always)]
    pub(super) fn draw_stored(&mut self, draw: &BufferDraw<'_>) {
        let Some(Some(page)) = self.pages.get(draw.buffer.0 as usize) else { return };
        let is_unusual = self.may_restart | self.may_restart_nv | self.driver.translates(draw.mode);
        // SAFETY: the promise made to `new`. The indices are offsets into the page's buffer.
        unsafe {
            self.bindings.bind_vertex_array(&self.gl, page.vertex_array);
            match draw.ranges {
                [range] if !is_unusual => {
                    let (mode, offset) =
                        (draw.mode as u32, page.index_offset + 2 * range.start as usize);
                    (self.gl.DrawElements)(mode, range.len() as i32, GL_UNSIGNED_SHORT, offset);
                }
                ranges => self.draw_ranges(draw.buffer, draw.mode, ranges),
            }
        }
    }

    /// Runs `draw` with primitive restart off, so that the application's index cuts nothing.
    #[inline(always)]
    fn without_restart(&self, draw: impl FnOnce()) {
        let gl = &self.gl;
        // SAFETY: the promise made to `new`. The application has used the switches that are asked about.
        unsafe {
            let restarts = self.may_restart && (gl.IsEnabled)(GL_PRIMITIVE_RESTART) != 0;
            restarts.then(|| (gl.Disable)(GL_PRIMITIVE_RESTART));
            let restarts_nv = self.may_restart_nv && (gl.IsEnabled)(GL_PRIMITIVE_RESTART_NV) != 0;
            restarts_nv.then(|| (gl.DisableClientState)(GL_PRIMITIVE_RESTART_NV));
            draw();
            restarts.then(|| (gl.Enable)(GL_PRIMITIVE_RESTART));
            restarts_nv.then(|| (gl.EnableClientState)(GL_PRIMITIVE_RESTART_NV));
        }
    }

    pub(super) fn bind_empty_vertex_array(&mut self) {
        // SAFETY: the promise made to `new`.
        unsafe {
            if self.empty_vertex_array == 0 {
                (self.gl.GenVertexArrays)(1, &mut self.empty_vertex_array);
            }
            self.bindings.bind_vertex_array(&self.gl, self.empty_vertex_array);
        }
    }

    /// Has the driver take in its state, by a draw with too few vertices to show. One through
    /// `glBegin` would move the ends of Mesa's batches, and with them the diagonals of later quads.
    pub(super) fn validate_state(&self) {
        // SAFETY: the promise made to `new`. Each of dlvm's arrays has a first vertex.
        unsafe { (self.gl.DrawArrays)(GL_TRIANGLE_STRIP_ADJACENCY, 0, 1) };
    }

    /// Runs `draw` with the address of some indices: `offset` in the bound vertex array's `buffer`,
    /// or that of their `copy` where the driver is going to read them.
    #[inline(always)]
    fn with_indices(
        &self,
        mode: Mode,
        (buffer, offset): (u32, usize),
        copy: &[u16],
        draw: impl FnOnce(usize),
    ) {
        let is_read = self.driver.translates(mode);
        // SAFETY: the promise made to `new`.
        let bind = |name| unsafe { (self.gl.BindBuffer)(GL_ELEMENT_ARRAY_BUFFER, name) };
        is_read.then(|| bind(0));
        self.without_restart(|| {
            draw(if is_read { copy.as_ptr().expose_provenance() } else { offset })
        });
        is_read.then(|| bind(buffer));
    }

    /// Draws from a page whose vertex array is bound.
    #[inline(never)]
    fn draw_ranges(&mut self, BufferId(page): BufferId, mode: Mode, ranges: &[Range<u32>]) {
        let Some(page) = &self.pages[page as usize] else { return };
        let (mut counts, mut addresses) = std::mem::take(&mut self.multi_draw);
        self.with_indices(mode, (page.buffer, page.index_offset), &page.indices, |first| {
            counts.clear();
            counts.extend(ranges.iter().map(|range| range.len() as i32));
            addresses.clear();
            addresses.extend(ranges.iter().map(|range| first + 2 * range.start as usize));
            let (counts, addresses, draws) =
                (counts.as_ptr(), addresses.as_ptr(), ranges.len() as i32);
            // SAFETY: the promise made to `new`. The ranges lie within the page's indices.
            unsafe {
                (self.gl.MultiDrawElements)(
                    mode as u32,
                    counts,
                    GL_UNSIGNED_SHORT,
                    addresses,
                    draws,
                )
            }
        });
        self.multi_draw = (counts, addresses);
    }
}
