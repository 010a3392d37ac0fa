//! The backend itself.

mod application;
mod commands;
mod draws;
mod driver;

use std::fmt;
use std::sync::Arc;

use dlvm::gl::*;
use dlvm::{
    Backend, BlockId, BufferDraw, BufferId, BufferWrite, Capabilities, Command, Draw, Effects,
    GlError, Layout, Mode, Query,
};

use self::draws::LastPage;
use self::driver::{Driver, parse_version};
use crate::buffers::{self, Page, Stream};
use crate::client::ArrayFeatures;
use crate::functions::{CommandFunctions, Loader};
use crate::{Bindings, Functions, HiddenObjects};

/// Why a context cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported(String);

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "dlvm needs the compatibility profile of OpenGL 3.2 or later, and {}", self.0)
    }
}

impl std::error::Error for Unsupported {}

/// Draws through an OpenGL context. A [`Command::Host`] calls the driver's list named by its `id`.
///
/// It leaves its own vertex array object and array buffer bound. Call
/// [`GlBackend::give_back_bindings`] before using either from elsewhere.
pub struct GlBackend {
    gl: Functions,
    commands: CommandFunctions,
    array_features: ArrayFeatures,
    capabilities: Capabilities,
    /// What is known of the application's bindings. Reset the fields that it changes.
    pub bindings: Bindings,
    /// `GL_PRIMITIVE_RESTART` has been enabled at some time, so each draw has to check it.
    pub may_restart: bool,
    /// The same for `GL_PRIMITIVE_RESTART_NV`.
    pub may_restart_nv: bool,
    /// Says whether any shader might show how primitives are grouped.
    pub shaders_count_primitives: fn() -> bool,
    hidden: Arc<HiddenObjects>,
    pages: Vec<Option<Page>>,
    last_page: LastPage,
    stream: Stream,
    /// A vertex array object with no arrays, or 0.
    empty_vertex_array: u32,
    /// The arguments of a multi-draw.
    counts: Vec<i32>,
    offsets: Vec<usize>,
    /// An error that the driver's error flag cannot hold.
    held_error: u32,
    driver: Driver,
    /// dlvm has set a current attribute or a material since the last `glEnd`.
    has_unsettled_current: bool,
    /// dlvm has run a block or stood in for a culled draw, so it may set their materials after them.
    may_trail_draw: bool,
    /// Whether `GL_COLOR_MATERIAL` is on, if that is known.
    tracks_color: Option<bool>,
    /// A driver that loses its arrays has run a list since dlvm's last draw.
    has_lost_arrays: bool,
    is_abandoned: bool,
}

impl GlBackend {
    /// A backend over the current context, whose share group has the buffers in `hidden`.
    ///
    /// # Safety
    /// `load` finds GL's entry points. The context is current whenever the backend is used or
    /// dropped, unless it has been [abandoned](GlBackend::abandon). Draws that do not come from a
    /// `dlvm::Context` have valid indices.
    pub unsafe fn new(
        load: &mut Loader<'_>,
        hidden: Arc<HiddenObjects>,
    ) -> Result<GlBackend, Unsupported> {
        let missing = |name: &std::ffi::CStr| {
            Unsupported(format!("the driver has no {}", name.to_string_lossy()))
        };
        // SAFETY: the caller's promise. Each query is valid in the version that was just checked.
        unsafe {
            let gl = Functions::load(load).map_err(missing)?;
            let text = gl.string(GL_VERSION);
            let has_lists = || {
                gl.integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT == 0
                    && gl.integer(GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT == 0
            };
            let version = parse_version(&text).filter(|&version| version >= (3, 2) && has_lists());
            let version =
                version.ok_or_else(|| Unsupported(format!("this context is {text:?}")))?;
            let array_features = ArrayFeatures::new(version, &gl.string(GL_EXTENSIONS));
            let driver = Driver::identify(&text, &gl.string(GL_RENDERER));
            let capabilities = Capabilities {
                quads: driver.quads,
                prefers_strips: driver.has_every_mode(),
                rounds_interpolated_colors: true,
                draws_can_fail: true,
                modelview_depth: gl.integer(GL_MAX_MODELVIEW_STACK_DEPTH),
                projection_depth: gl.integer(GL_MAX_PROJECTION_STACK_DEPTH),
                attrib_depth: gl.integer(GL_MAX_ATTRIB_STACK_DEPTH),
                ..Capabilities::default()
            };
            Ok(GlBackend {
                gl,
                commands: CommandFunctions::load(load).map_err(missing)?,
                array_features,
                capabilities,
                bindings: Bindings::default(),
                may_restart: false,
                may_restart_nv: false,
                shaders_count_primitives: || true,
                hidden,
                pages: Vec::new(),
                last_page: LastPage::NONE,
                stream: Stream::default(),
                empty_vertex_array: 0,
                counts: Vec::new(),
                offsets: Vec::new(),
                held_error: GL_NO_ERROR,
                driver,
                has_unsettled_current: false,
                may_trail_draw: false,
                tracks_color: None,
                has_lost_arrays: false,
                is_abandoned: false,
            })
        }
    }

    /// The driver's entry points.
    #[inline]
    pub fn functions(&self) -> &Functions {
        &self.gl
    }

    /// Binds the application's vertex array object and array buffer again.
    #[inline(always)]
    pub fn give_back_bindings(&mut self) {
        // SAFETY: the promise made to `new`. Nothing is borrowed inside `glBegin`/`glEnd`.
        unsafe { self.bindings.give_back(&self.gl) };
    }

    /// Stops all use of the context, which is going away. Its buffers are left for another
    /// context of the share group to delete.
    pub fn abandon(&mut self) {
        (self.gl, self.commands) = (Functions::IDLE, CommandFunctions::IDLE);
        self.is_abandoned = true;
    }

    /// `glGetError`.
    pub fn take_error(&mut self) -> u32 {
        // SAFETY: the promise made to `new`.
        match unsafe { (self.gl.GetError)() } {
            error if self.held_error == GL_NO_ERROR => error,
            _ => std::mem::take(&mut self.held_error),
        }
    }

    /// Makes `error` the next to be reported, unless there is an earlier one.
    fn hold_error(&mut self, error: u32) {
        self.held_error =
            Some(self.take_error()).filter(|&earlier| earlier != GL_NO_ERROR).unwrap_or(error);
    }

    /// Whether `calls` raise an error. The application sees its own error instead.
    fn fails_quietly(&mut self, calls: impl FnOnce(&mut Self)) -> bool {
        self.held_error = self.take_error();
        calls(self);
        // SAFETY: the promise made to `new`.
        unsafe { (self.gl.GetError)() != GL_NO_ERROR }
    }

    /// Whether dlvm has a vertex array object of this name.
    pub fn owns_vertex_array(&self, name: u32) -> bool {
        let streams = self.stream.vertex_arrays.iter().map(|&(_, name)| name);
        self.pages
            .iter()
            .flatten()
            .map(|page| page.vertex_array)
            .chain(streams)
            .chain(Some(self.empty_vertex_array).filter(|&own| own != 0))
            .any(|own| own == name)
    }

    /// Deletes the buffer for streamed draws. It is made again when it is needed.
    pub fn release_stream(&mut self) {
        let stream = std::mem::take(&mut self.stream);
        if stream.buffer != 0 {
            self.delete(stream.buffer, stream.vertex_arrays.iter().map(|&(_, name)| name));
        }
    }

    fn delete(&mut self, buffer: u32, vertex_arrays: impl Iterator<Item = u32>) {
        self.hidden.orphan(buffer);
        if !self.is_abandoned {
            self.give_back_bindings();
            // SAFETY: the promise made to `new`.
            unsafe {
                vertex_arrays.for_each(|name| (self.gl.DeleteVertexArrays)(1, &name));
                self.hidden.delete_orphans(&self.gl);
            }
        }
    }
}

impl Backend for GlBackend {
    #[inline(always)]
    fn command(&mut self, command: Command<'_>) {
        self.send(command);
    }

    fn draw(&mut self, draw: &Draw<'_>) {
        self.draw_streamed(draw);
    }

    /// Makes the driver raise the error, with a call that is just as wrong inside `glBegin`/`glEnd`.
    fn error(&mut self, error: GlError) {
        // SAFETY: the promise made to `new`. dlvm has no driver list open while it runs commands.
        unsafe {
            match error {
                GlError::InvalidEnum => (self.gl.Materialf)(GL_NONE, GL_SHININESS, 0.0),
                GlError::InvalidValue => (self.gl.VertexAttrib4f)(u32::MAX, 0.0, 0.0, 0.0, 0.0),
                GlError::InvalidOperation => (self.gl.EndList)(),
                _ => self.hold_error(error as u32),
            }
        }
    }

    fn capabilities(&self) -> Capabilities {
        self.capabilities
    }

    fn query(&mut self, query: Query, values: &mut [f64; 16]) -> bool {
        // SAFETY: the promise made to `new`. dlvm asks for nothing larger than a matrix.
        unsafe {
            match query {
                _ if self.is_abandoned => return false,
                Query::State(pname) => (self.gl.GetDoublev)(pname, values.as_mut_ptr()),
                Query::Material(face, pname) => {
                    let mut floats = [0.0; 16];
                    (self.gl.GetMaterialfv)(face, pname, floats.as_mut_ptr());
                    *values = floats.map(f64::from);
                }
            }
        }
        true
    }

    /// A draw in another mode ends the smooth ones, even with too few vertices to show. One through
    /// `glBegin` would move the ends of Mesa's batches, and with them the diagonals of later quads.
    fn end_smoothing(&mut self) {
        if self.driver.loses_shade_model {
            if !self.bindings.has_own_vertex_array() {
                self.bind_empty_vertex_array();
            }
            // SAFETY: the promise made to `new`. Each of dlvm's arrays has a first vertex.
            unsafe { (self.gl.DrawArrays)(GL_TRIANGLE_STRIP_ADJACENCY, 0, 1) };
        }
    }

    fn program_counts_primitives(&self) -> bool {
        (self.shaders_count_primitives)()
    }

    fn create_buffer(
        &mut self,
        layout: Layout,
        vertices: usize,
        indices: usize,
    ) -> Option<BufferId> {
        let index_offset = 4 * layout.stride() * vertices;
        // SAFETY: the promise made to `new`.
        let page = unsafe {
            let buffer = self.hidden.allocate(&self.gl)?;
            let bytes = index_offset + 2 * indices;
            if self.fails_quietly(|it| {
                buffers::allocate(&it.gl, &mut it.bindings, buffer, bytes, GL_STATIC_DRAW)
            }) {
                self.delete(buffer, std::iter::empty());
                return None;
            }
            let vertex_array = buffers::describe(&self.gl, &mut self.bindings, buffer, layout);
            let copied = if self.driver.has_every_mode() { 0 } else { indices };
            Page { buffer, vertex_array, layout, index_offset, indices: vec![0; copied].into() }
        };
        let id = self.pages.iter().position(Option::is_none).unwrap_or(self.pages.len());
        self.pages.resize_with(self.pages.len().max(id + 1), || None);
        self.pages[id] = Some(page);
        Some(BufferId(id as u32))
    }

    fn write_buffer(&mut self, write: &BufferWrite<'_>) {
        let Some(Some(page)) = self.pages.get_mut(write.buffer.0 as usize) else { return };
        if !page.indices.is_empty() {
            page.indices[write.first_index..][..write.indices.len()].copy_from_slice(write.indices);
        }
        let vertices = buffers::for_driver(page.layout, write.vertices);
        let store = if self.driver.needs_mapped_writes {
            buffers::write_unsynchronized
        } else {
            buffers::write
        };
        for (offset, bytes) in [
            (4 * page.layout.stride() * write.first_vertex, bytemuck::cast_slice(&vertices)),
            (page.index_offset + 2 * write.first_index, bytemuck::cast_slice(write.indices)),
        ] {
            // SAFETY: the promise made to `new`.
            unsafe { store(&self.gl, &mut self.bindings, page.buffer, offset, bytes) };
        }
    }

    #[inline(always)]
    fn draw_buffer(&mut self, draw: &BufferDraw<'_>) {
        self.draw_stored(draw);
    }

    fn create_block(&mut self, commands: &mut dyn Iterator<Item = Command<'_>>) -> Option<BlockId> {
        // SAFETY: the promise made to `new`.
        unsafe {
            let name = Some((self.gl.GenLists)(1)).filter(|&name| name != 0)?;
            self.give_back_bindings();
            (self.gl.NewList)(name, GL_COMPILE);
            let has_unsettled_current = self.has_unsettled_current;
            // Moving a whole command that has just been written would stall the processor.
            while let Some(command) = &commands.next() {
                match *command {
                    Command::Attribute { attribute, value } => self.attribute(attribute, value),
                    _ => self.other_command(command),
                }
            }
            self.has_unsettled_current = has_unsettled_current;
            (self.gl.EndList)();
            Some(BlockId(name))
        }
    }

    fn run_block(&mut self, block: BlockId) {
        self.may_trail_draw = true;
        self.command(Command::Host { id: block.0, effects: Effects::NONE, data: &[] });
        // The application's own arrays may be drawn next.
        self.recover_arrays(Mode::Triangles);
    }

    fn delete_block(&mut self, block: BlockId) {
        self.hidden.orphan_list(block.0);
        if !self.is_abandoned {
            // SAFETY: the promise made to `new`.
            unsafe { self.hidden.delete_orphans(&self.gl) };
        }
    }

    fn delete_buffer(&mut self, buffer: BufferId) {
        // Its id and its vertex array's name may both be used again.
        self.last_page = LastPage::NONE;
        if let Some(page) = self.pages.get_mut(buffer.0 as usize).and_then(Option::take) {
            self.delete(page.buffer, [page.vertex_array].into_iter());
        }
    }
}

impl Drop for GlBackend {
    fn drop(&mut self) {
        self.release_stream();
        if self.empty_vertex_array != 0 {
            self.give_back_bindings();
            // SAFETY: the promise made to `new`.
            unsafe { (self.gl.DeleteVertexArrays)(1, &self.empty_vertex_array) };
        }
    }
}
