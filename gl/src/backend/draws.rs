//! Giving draws to the driver.

use std::ops::Range;

use dlvm::gl::*;
use dlvm::{Backend, BufferDraw, BufferId, Draw, GlError, Mode};

use super::GlBackend;
use crate::Functions;
use crate::buffers::Page;

/// What it takes to draw again from the page that was last drawn from, as most draws do.
#[derive(Clone, Copy)]
pub(super) struct LastPage {
    id: BufferId,
    vertex_array: u32,
    index_offset: usize,
}

impl LastPage {
    pub const NONE: LastPage =
        LastPage { id: BufferId(u32::MAX), vertex_array: 0, index_offset: 0 };
}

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
        let LastPage { id, vertex_array, index_offset } = self.last_page;
        match draw.ranges {
            [range]
                if id == draw.buffer
                    && self.bindings.has_bound(vertex_array)
                    && !self.has_used_restart() =>
            {
                self.draw_range(draw.mode, index_offset, range)
            }
            ranges => self.bind_and_draw(draw.buffer, draw.mode, ranges),
        }
    }

    #[inline(always)]
    fn has_used_restart(&self) -> bool {
        self.may_restart | self.may_restart_nv
    }

    /// Draws from a page whose vertex array is bound, with no primitive restart to switch off.
    #[inline(always)]
    fn draw_range(&self, mode: Mode, index_offset: usize, range: &Range<u32>) {
        let (count, offset) = (range.len() as i32, index_offset + 2 * range.start as usize);
        // SAFETY: the promise made to `new`. The indices are offsets into the page's buffer.
        unsafe { (self.gl.DrawElements)(mode as u32, count, GL_UNSIGNED_SHORT, offset) };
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
    #[inline]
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

    #[inline(never)]
    fn bind_and_draw(&mut self, id: BufferId, mode: Mode, ranges: &[Range<u32>]) {
        self.recover_arrays(mode);
        let Some(Some(page)) = self.pages.get(id.0 as usize) else { return };
        let Page { vertex_array, index_offset, .. } = *page;
        // SAFETY: the promise made to `new`.
        unsafe { self.bindings.bind_vertex_array(&self.gl, vertex_array) };
        if self.driver.takes_any_draw() {
            self.last_page = LastPage { id, vertex_array, index_offset };
        }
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
        if let [range] = ranges
            && !self.has_used_restart()
        {
            return self.draw_range(mode, index_offset, range);
        }
        self.counts.clear();
        self.counts.extend(ranges.iter().map(|range| range.len() as i32));
        self.offsets.clear();
        self.offsets.extend(ranges.iter().map(|range| index_offset + 2 * range.start as usize));
        let (counts, offsets, draws) =
            (self.counts.as_ptr(), self.offsets.as_ptr(), ranges.len() as i32);
        // SAFETY: the promise made to `new`. The indices are offsets into the page's buffer.
        self.without_restart(|| unsafe {
            (self.gl.MultiDrawElements)(mode as u32, counts, GL_UNSIGNED_SHORT, offsets, draws)
        });
    }
}
