//! Giving draws to the driver.

use std::ops::Range;

use dlvm::gl::*;
use dlvm::{Backend, BufferDraw, BufferId, Draw, GlError, Mode};

use super::GlBackend;
use crate::Functions;

impl GlBackend {
    pub(super) fn draw_streamed(&mut self, draw: &Draw<'_>) {
        if self.is_abandoned {
            return;
        }
        self.recover_arrays(draw.mode);
        // SAFETY: the promise made to `new`. The indices are offsets into the buffer just filled.
        unsafe {
            if self.stream.buffer == 0 {
                let Some(name) = self.hidden.allocate(&self.gl) else {
                    return self.error(GlError::OutOfMemory);
                };
                self.stream.buffer = name;
            }
            let (base, offset) = self.stream.upload(&self.gl, &mut self.bindings, draw);
            if self.driver.translates(draw.mode) {
                return self.draw_from_copy(self.stream.buffer, draw.mode, draw.indices, base);
            }
            self.draw_elements(draw.mode, draw.indices.len(), offset, base);
        }
    }

    #[inline(always)]
    pub(super) fn draw_stored(&mut self, draw: &BufferDraw<'_>) {
        self.recover_arrays(draw.mode);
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

    /// Has the driver read the next draw's arrays afresh, if it has lost them, by a draw from others
    /// with too few vertices to show. In the same mode, it raises no error that the next would not.
    #[inline(always)]
    pub(super) fn recover_arrays(&mut self, mode: Mode) {
        if self.has_lost_arrays {
            self.draw_without_arrays(mode);
        }
    }

    #[cold]
    fn draw_without_arrays(&mut self, mode: Mode) {
        self.has_lost_arrays = false;
        self.bind_empty_vertex_array();
        // SAFETY: the promise made to `new`.
        let draw = |gl: &Functions, mode| unsafe { (gl.DrawArrays)(mode, 0, 1) };
        match mode {
            // One vertex would show as a point, and a shader may refuse lines.
            Mode::Points => _ = self.fails_quietly(|backend| draw(&backend.gl, GL_LINES)),
            _ => draw(&self.gl, mode as u32),
        }
    }

    /// # Safety
    /// `indices` is an offset in the bound index buffer, or an address if there is none.
    unsafe fn draw_elements(&self, mode: Mode, count: usize, indices: usize, base: usize) {
        let (mode, count, base) = (mode as u32, count as i32, base as i32);
        // SAFETY: the caller's promise, and the one made to `new`.
        self.without_restart(|| unsafe {
            (self.gl.DrawElementsBaseVertex)(mode, count, GL_UNSIGNED_SHORT, indices, base)
        });
    }

    /// Draws from the bound vertex array with indices in memory, instead of those in its `buffer`.
    fn draw_from_copy(&self, buffer: u32, mode: Mode, indices: &[u16], base: usize) {
        let (mode, indices) = match (mode, indices) {
            (Mode::LineLoop, [first, ..]) if self.driver.closes_loops => {
                (Mode::LineStrip, &[indices, &[*first]].concat()[..])
            }
            other => other,
        };
        // SAFETY: the promise made to `new`. GL has read the indices when the draw returns.
        unsafe {
            (self.gl.BindBuffer)(GL_ELEMENT_ARRAY_BUFFER, 0);
            self.draw_elements(mode, indices.len(), indices.as_ptr().expose_provenance(), base);
            (self.gl.BindBuffer)(GL_ELEMENT_ARRAY_BUFFER, buffer);
        }
    }

    /// Draws from a page whose vertex array is bound.
    #[inline(never)]
    fn draw_ranges(&mut self, BufferId(page): BufferId, mode: Mode, ranges: &[Range<u32>]) {
        let Some(page) = &self.pages[page as usize] else { return };
        if self.driver.translates(mode) {
            for &Range { start, end } in ranges {
                self.draw_from_copy(
                    page.buffer,
                    mode,
                    &page.indices[start as usize..end as usize],
                    0,
                );
            }
            return;
        }
        self.counts.clear();
        self.counts.extend(ranges.iter().map(|range| range.len() as i32));
        self.offsets.clear();
        self.offsets
            .extend(ranges.iter().map(|range| page.index_offset + 2 * range.start as usize));
        let (counts, offsets, draws) =
            (self.counts.as_ptr(), self.offsets.as_ptr(), ranges.len() as i32);
        // SAFETY: the promise made to `new`. The indices are offsets into the page's buffer.
        self.without_restart(|| unsafe {
            (self.gl.MultiDrawElements)(mode as u32, counts, GL_UNSIGNED_SHORT, offsets, draws)
        });
    }
}
