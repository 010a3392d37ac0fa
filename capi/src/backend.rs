//! The table of callbacks, and the [`Backend`] over it.

use std::ffi::c_void;
use std::mem::{MaybeUninit, offset_of};
use std::ops::Range;
use std::ptr::{from_ref, null};

use dlvm::{
    Backend, BufferDraw, BufferId, BufferWrite, Capabilities, Command, Draw, Geometry, GlError,
    Instance, Layout, Quads, Query,
};

use crate::geometry::*;
use crate::sized::Growable;
use crate::status::*;
use crate::{dlvm_command, dlvm_enum};

/// How a backend differs from a complete OpenGL 1 implementation.
pub type dlvm_backend_flags = u32;

/// Quads, quad strips and polygons always arrive as triangles, whose diagonals show in wireframe.
pub const DLVM_BACKEND_NO_QUADS: dlvm_backend_flags = 1 << 0;
/// `glBegin`, `glVertex`, `glEnd` and `glRect` are gathered into draws, outside lists too.
pub const DLVM_BACKEND_NO_IMMEDIATE_MODE: dlvm_backend_flags = 1 << 1;
/// Quads stay quads when draws are merged, and the backend chooses their diagonals.
pub const DLVM_BACKEND_KEEP_QUADS: dlvm_backend_flags = 1 << 2;
/// Interpolating equal colours can round them, so dlvm may draw unlit ones under `GL_FLAT`.
pub const DLVM_BACKEND_ROUNDS_COLORS: dlvm_backend_flags = 1 << 3;
/// A valid draw can fail, so an empty `glBegin`/`glEnd` pair stands in for culled draws.
pub const DLVM_BACKEND_DRAWS_CAN_FAIL: dlvm_backend_flags = 1 << 4;
/// Large meshes arrive in their own mode, strips joined by triangles of no area. It needs quads.
pub const DLVM_BACKEND_PREFERS_STRIPS: dlvm_backend_flags = 1 << 5;

const KNOWN_FLAGS: dlvm_backend_flags = (DLVM_BACKEND_PREFERS_STRIPS << 1) - 1;

/// What runs commands and draws, starting in GL's initial state. Zero it, then set `size` and at
/// least the first three callbacks. New fields are only ever added at the end.
///
/// Callbacks run on the calling thread and must return normally. They may not call dlvm on the
/// same context, and what they are given lasts only until they return.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct dlvm_backend {
    /// The size of this structure.
    pub size: usize,
    /// The first argument of every callback.
    pub user: *mut c_void,
    /// Runs a command, and raises its errors. List calls never arrive here.
    pub command: Option<unsafe extern "C" fn(user: *mut c_void, command: *const dlvm_command)>,
    /// Draws from memory.
    pub draw: Option<unsafe extern "C" fn(user: *mut c_void, draw: *const dlvm_draw)>,
    /// Raises a GL error that dlvm has found, such as that of `glNewList(0, ...)`.
    pub error: Option<unsafe extern "C" fn(user: *mut c_void, error: dlvm_enum)>,
    /// Any of `DLVM_BACKEND_*`.
    pub flags: dlvm_backend_flags,
    /// `GL_MAX_MODELVIEW_STACK_DEPTH`, or 0 for 32.
    pub modelview_depth: u32,
    /// `GL_MAX_PROJECTION_STACK_DEPTH`, or 0 for 2.
    pub projection_depth: u32,
    /// `GL_MAX_ATTRIB_STACK_DEPTH`, or 0 for 16.
    pub attrib_depth: u32,
    /// Makes room for this many vertices and indices, and returns any name for it but 0. On 0,
    /// dlvm keeps the geometry in its own memory and uses `draw`.
    pub create_buffer: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            layout: *const dlvm_layout,
            vertices: usize,
            indices: usize,
        ) -> u32,
    >,
    /// Fills part of a buffer.
    pub write_buffer:
        Option<unsafe extern "C" fn(user: *mut c_void, write: *const dlvm_buffer_write)>,
    /// Draws from a buffer.
    pub draw_buffer: Option<unsafe extern "C" fn(user: *mut c_void, draw: *const dlvm_buffer_draw)>,
    /// Frees a buffer.
    pub delete_buffer: Option<unsafe extern "C" fn(user: *mut c_void, buffer: u32)>,
    /// Answers like `glGetDoublev`, or `glGetMaterialfv` unless `face` is 0, in up to 16 values,
    /// and returns true if it can. dlvm asks only about state that it was told to forget, and for
    /// the matrices of instances.
    pub query: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            face: dlvm_enum,
            pname: dlvm_enum,
            values: *mut f64,
        ) -> bool,
    >,
    /// Whether the current program might use `gl_PrimitiveID` or `gl_VertexID`. Null says it might.
    pub program_counts_primitives: Option<unsafe extern "C" fn(user: *mut c_void) -> bool>,
    /// Takes repeated calls of one mesh as one draw. It leaves the modelview matrix as it is, and
    /// the current colour with any value. It needs `query`, which is asked for each matrix.
    pub draw_instances:
        Option<unsafe extern "C" fn(user: *mut c_void, draw: *const dlvm_instanced_draw)>,
}

impl Default for dlvm_backend {
    fn default() -> dlvm_backend {
        // SAFETY: zero is a null pointer, no callback or a number in every field.
        dlvm_backend { size: size_of::<dlvm_backend>(), ..unsafe { std::mem::zeroed() } }
    }
}

// SAFETY: the fields are numbers, pointers and nullable function pointers.
unsafe impl Growable for dlvm_backend {
    const LEAST_SIZE: usize = offset_of!(dlvm_backend, flags);
}

pub(crate) struct Callbacks {
    table: dlvm_backend,
    /// The most frequent callback, which is known to be there.
    command: unsafe extern "C" fn(*mut c_void, *const dlvm_command),
    /// The last draw's layout in both forms, since the next draw usually has the same.
    layout: (Layout, dlvm_layout),
}

impl Callbacks {
    pub fn new(table: dlvm_backend) -> Outcome<Callbacks> {
        let command = table.command.ok_or(DLVM_ERROR_MISSING_CALLBACK)?;
        let has_required = table.draw.is_some() && table.error.is_some();
        let buffer_users = [
            table.write_buffer.is_some(),
            table.draw_buffer.is_some(),
            table.delete_buffer.is_some(),
        ];
        let lacks_query = table.draw_instances.is_some() && table.query.is_none();
        if !has_required || lacks_query || buffer_users != [table.create_buffer.is_some(); 3] {
            return Err(DLVM_ERROR_MISSING_CALLBACK);
        }
        if table.flags & !KNOWN_FLAGS != 0 {
            return Err(DLVM_ERROR_INVALID_ARGUMENT);
        }
        Ok(Callbacks { table, command, layout: (Layout::POSITION, Layout::POSITION.into()) })
    }

    fn memory_draw(&mut self, draw: &Draw<'_>) -> dlvm_draw {
        if self.layout.0 != draw.layout {
            self.layout = (draw.layout, draw.layout.into());
        }
        let layout = &self.layout.1;
        dlvm_draw {
            mode: draw.mode as u32,
            layout,
            vertices: draw.vertices.as_ptr(),
            vertex_count: draw.vertices.len() / layout.stride as usize,
            indices: draw.indices.as_ptr(),
            index_count: draw.indices.len(),
        }
    }
}

#[inline(always)]
fn buffer_draw(draw: &BufferDraw<'_>) -> dlvm_buffer_draw {
    const _: () = assert!(
        size_of::<Range<u32>>() == size_of::<dlvm_range>()
            && offset_of!(Range<u32>, start) == offset_of!(dlvm_range, start)
    );
    dlvm_buffer_draw {
        buffer: draw.buffer.0,
        mode: draw.mode as u32,
        ranges: draw.ranges.as_ptr().cast(),
        range_count: draw.ranges.len(),
    }
}

/// Calls a callback, if the host gave it.
macro_rules! call {
    ($table:expr, $callback:ident($($argument:expr),*)) => {
        // SAFETY: the crate's contract; the arguments' pointers are valid during the call.
        $table.$callback.map(|callback| unsafe { callback($table.user, $($argument),*) })
    };
}

impl Backend for Callbacks {
    /// Where the VM sends a fixed command, its conversion folds to a few stores.
    #[inline(always)]
    fn command(&mut self, command: Command<'_>) {
        let mut plane = MaybeUninit::uninit();
        let command = dlvm_command::new(command, &mut plane);
        // SAFETY: the crate's contract; the command's pointers are valid during the call.
        unsafe { (self.command)(self.table.user, &command) };
    }

    fn draw(&mut self, draw: &Draw<'_>) {
        let draw = self.memory_draw(draw);
        call!(self.table, draw(&draw));
    }

    fn error(&mut self, error: GlError) {
        call!(self.table, error(error as u32));
    }

    fn capabilities(&self) -> Capabilities {
        let (table, least) = (&self.table, Capabilities::default());
        let has = |flag| table.flags & flag != 0;
        let or = |depth, default| if depth == 0 { default } else { depth };
        Capabilities {
            has_quads: !has(DLVM_BACKEND_NO_QUADS),
            has_immediate_mode: !has(DLVM_BACKEND_NO_IMMEDIATE_MODE),
            has_instancing: table.draw_instances.is_some(),
            quads: if has(DLVM_BACKEND_KEEP_QUADS) { Quads::Keep } else { Quads::Split },
            prefers_strips: has(DLVM_BACKEND_PREFERS_STRIPS) && !has(DLVM_BACKEND_NO_QUADS),
            rounds_interpolated_colors: has(DLVM_BACKEND_ROUNDS_COLORS),
            draws_can_fail: has(DLVM_BACKEND_DRAWS_CAN_FAIL),
            modelview_depth: or(table.modelview_depth, least.modelview_depth),
            projection_depth: or(table.projection_depth, least.projection_depth),
            attrib_depth: or(table.attrib_depth, least.attrib_depth),
        }
    }

    fn query(&mut self, query: Query, values: &mut [f64; 16]) -> bool {
        let (face, pname) = match query {
            Query::State(pname) => (0, pname),
            Query::Material(face, pname) => (face, pname),
        };
        call!(self.table, query(face, pname, values.as_mut_ptr())).unwrap_or(false)
    }

    fn program_counts_primitives(&self) -> bool {
        call!(self.table, program_counts_primitives()).unwrap_or(true)
    }

    fn create_buffer(
        &mut self,
        layout: Layout,
        vertices: usize,
        indices: usize,
    ) -> Option<BufferId> {
        let layout = dlvm_layout::from(layout);
        let name = call!(self.table, create_buffer(&layout, vertices, indices))?;
        (name != 0).then_some(BufferId(name))
    }

    fn write_buffer(&mut self, write: &BufferWrite<'_>) {
        let write = dlvm_buffer_write {
            buffer: write.buffer.0,
            first_vertex: write.first_vertex,
            vertices: write.vertices.as_ptr(),
            float_count: write.vertices.len(),
            first_index: write.first_index,
            indices: write.indices.as_ptr(),
            index_count: write.indices.len(),
        };
        call!(self.table, write_buffer(&write));
    }

    #[inline]
    fn draw_buffer(&mut self, draw: &BufferDraw<'_>) {
        call!(self.table, draw_buffer(&buffer_draw(draw)));
    }

    fn draw_instances(&mut self, geometry: &Geometry<'_>, instances: &[Instance]) {
        const _: () = assert!(
            size_of::<Instance>() == size_of::<dlvm_instance>()
                && offset_of!(Instance, color) == offset_of!(dlvm_instance, color)
        );
        let (in_memory, in_buffer) = match geometry {
            Geometry::Memory(draw) => (Some(self.memory_draw(draw)), None),
            Geometry::Buffer(draw) => (None, Some(buffer_draw(draw))),
        };
        let draw = dlvm_instanced_draw {
            draw: in_memory.as_ref().map_or(null(), from_ref),
            buffer_draw: in_buffer.as_ref().map_or(null(), from_ref),
            instances: instances.as_ptr().cast(),
            instance_count: instances.len(),
        };
        call!(self.table, draw_instances(&draw));
    }

    fn delete_buffer(&mut self, buffer: BufferId) {
        call!(self.table, delete_buffer(buffer.0));
    }
}
