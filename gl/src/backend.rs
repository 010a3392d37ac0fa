//! The backend itself.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use dlvm::gl::*;
use dlvm::{
    Attribute, Backend, BlockId, BufferDraw, BufferId, BufferWrite, Capabilities, Command, Draw,
    Effects, GlError, Layout, Quads, Query, Unpack,
};

use crate::buffers::{self, Page, Stream};
use crate::functions::{CommandFunctions, Loader};
use crate::{Bindings, ClientArrays, Functions, HiddenObjects, client};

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
    version: (u32, u32),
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
    stream: Stream,
    /// The arguments of a multi-draw.
    counts: Vec<i32>,
    offsets: Vec<usize>,
    /// An error that the driver's error flag cannot hold.
    held_error: u32,
    is_mesa: bool,
    /// dlvm has set a current attribute or a material since the last `glEnd`.
    has_unsettled_current: bool,
    is_abandoned: bool,
}

fn parse_version(text: &str) -> Option<(u32, u32)> {
    let mut numbers = text.split(['.', ' ']).map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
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
            let renderer = gl.string(GL_RENDERER);
            let split_is_known =
                ["llvmpipe", "softpipe", "NOOP"].iter().any(|name| renderer.starts_with(name));
            let capabilities = Capabilities {
                quads: if split_is_known { Quads::Split } else { Quads::Keep },
                prefers_strips: true,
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
                version,
                capabilities,
                bindings: Bindings::default(),
                may_restart: false,
                may_restart_nv: false,
                shaders_count_primitives: || true,
                hidden,
                pages: Vec::new(),
                stream: Stream::default(),
                counts: Vec::new(),
                offsets: Vec::new(),
                held_error: GL_NO_ERROR,
                is_mesa: text.contains("Mesa"),
                has_unsettled_current: false,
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

    /// Whether dlvm has a vertex array object of this name.
    pub fn owns_vertex_array(&self, name: u32) -> bool {
        let streams = self.stream.vertex_arrays.iter().map(|&(_, name)| name);
        self.pages
            .iter()
            .flatten()
            .map(|page| page.vertex_array)
            .chain(streams)
            .any(|own| own == name)
    }

    /// The application's unpack state.
    pub fn unpack(&mut self) -> Unpack {
        // SAFETY: the promise made to `new`.
        unsafe { self.bindings.unpack(&self.gl).0 }
    }

    /// The bytes of a pixel argument, from the unpack buffer if one is bound.
    ///
    /// # Safety
    /// If none is, `pointer` is null or valid for `len` bytes.
    pub unsafe fn read_pixels_argument<'a>(
        &mut self,
        pointer: *const u8,
        len: usize,
    ) -> Option<Cow<'a, [u8]>> {
        // SAFETY: the caller's promise, and the one made to `new`.
        unsafe { client::read(&self.gl, self.bindings.unpack(&self.gl).1, pointer, len) }
    }

    /// The bytes of the indices of a draw from `arrays`.
    ///
    /// # Safety
    /// Unless they are in a buffer, `pointer` is null or valid for `len` bytes.
    pub unsafe fn read_indices<'a>(
        &self,
        arrays: &ClientArrays,
        pointer: *const u8,
        len: usize,
    ) -> Option<Cow<'a, [u8]>> {
        // SAFETY: the caller's promise, and the one made to `new`.
        unsafe { client::read(&self.gl, arrays.index_buffer, pointer, len) }
    }

    /// The bytes of each of `arrays`, from element `first` to element `last`.
    ///
    /// # Safety
    /// Arrays in client memory hold these elements.
    pub unsafe fn read_arrays<'a>(
        &self,
        arrays: &ClientArrays,
        first: u32,
        last: u32,
    ) -> Vec<Cow<'a, [u8]>> {
        // SAFETY: the caller's promise, and the one made to `new`.
        unsafe { arrays.read(&self.gl, first, last) }
    }

    /// The application's enabled arrays, unless one is of a kind that only the driver can read.
    pub fn client_arrays(&mut self) -> Option<ClientArrays> {
        self.give_back_bindings();
        // SAFETY: the promise made to `new`.
        unsafe { ClientArrays::query(&self.gl, self.version) }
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

    /// Draws from the vertex array that is bound.
    #[inline(never)]
    fn draw_ranges(&mut self, mode: u32, index_offset: usize, ranges: &[Range<u32>]) {
        self.counts.clear();
        self.counts.extend(ranges.iter().map(|range| range.len() as i32));
        self.offsets.clear();
        self.offsets.extend(ranges.iter().map(|range| index_offset + 2 * range.start as usize));
        let (counts, offsets, draws) =
            (self.counts.as_ptr(), self.offsets.as_ptr(), ranges.len() as i32);
        // SAFETY: the promise made to `new`. The indices are offsets into the page's buffer.
        self.without_restart(|| unsafe {
            (self.gl.MultiDrawElements)(mode, counts, GL_UNSIGNED_SHORT, offsets, draws)
        });
    }

    #[inline(always)]
    fn attribute(&self, attribute: Attribute, [x, y, z, w]: [f32; 4]) {
        let gl = &self.gl;
        // SAFETY: the promise made to `new`.
        unsafe {
            match attribute {
                Attribute::POSITION if w.to_bits() == 1f32.to_bits() => (gl.Vertex3f)(x, y, z),
                Attribute::POSITION => (gl.Vertex4f)(x, y, z, w),
                Attribute::NORMAL => (gl.Normal3f)(x, y, z),
                Attribute::COLOR => (gl.Color4f)(x, y, z, w),
                Attribute::SECONDARY_COLOR => (gl.SecondaryColor3f)(x, y, z),
                Attribute::FOG_COORD => (gl.FogCoordf)(x),
                Attribute::INDEX => (gl.Indexf)(x),
                Attribute::EDGE_FLAG => (gl.EdgeFlag)((x != 0.0).into()),
                _ => match attribute.texture_unit() {
                    Some(unit) => (gl.MultiTexCoord4f)(GL_TEXTURE0 + unit, x, y, z, w),
                    None => (gl.VertexAttrib4f)(attribute.generic_index().unwrap_or(0), x, y, z, w),
                },
            }
        }
    }

    /// Takes note of a command that reaches the driver, by whatever way.
    #[inline(always)]
    pub fn observe(&mut self, command: &Command<'_>) {
        match command {
            Command::Enable { cap: GL_PRIMITIVE_RESTART } => self.may_restart = true,
            // The bindings cannot be given back inside the primitive, should that be needed.
            Command::Begin { .. } => self.give_back_bindings(),
            Command::End {} => self.has_unsettled_current = false,
            Command::PushAttrib { .. } | Command::PopAttrib {} if self.has_unsettled_current => {
                self.settle_current();
            }
            // A needless query would change what Mesa makes of the program's own materials.
            Command::ColorMaterial { .. } if self.has_unsettled_current && self.tracks_color() => {
                self.settle_current();
            }
            _ => {}
        }
    }

    fn tracks_color(&self) -> bool {
        // SAFETY: the promise made to `new`. Inside `glBegin` this raises the command's own error.
        unsafe { (self.gl.IsEnabled)(GL_COLOR_MATERIAL) != 0 }
    }

    /// Mesa 22 loses track of a colour or material that is set just before `glPushAttrib`,
    /// `glPopAttrib` or `glColorMaterial`. The program may have drawn in between, which dlvm has done
    /// earlier or not at all. A query makes Mesa take the value in as the draw would have.
    #[cold]
    fn settle_current(&mut self) {
        self.has_unsettled_current = false;
        if self.is_mesa {
            self.query(Query::State(GL_CURRENT_COLOR), &mut [0.0; 16]);
        }
    }

    #[inline(never)]
    fn other_command(&mut self, command: &Command<'_>) {
        self.observe(command);
        self.has_unsettled_current |= matches!(command, Command::Materialfv { .. });
        match *command {
            // SAFETY: the promise made to `new`.
            Command::Host { id, .. } => unsafe { (self.gl.CallList)(id) },
            Command::Error { error } => self.error(error),
            _ if !command.is_complete() => self.error(GlError::InvalidValue),
            _ if CommandFunctions::unpacks(command) => self.command_with_pixels(command),
            // SAFETY: the promise made to `new`. The command is complete and has no pixels.
            _ => unsafe { self.commands.call(command) },
        }
    }

    #[cold]
    fn command_with_pixels(&mut self, command: &Command<'_>) {
        use dlvm::entry_points::kinds::{Arg, Extent};
        // Without a known size, the driver might read past the data.
        let is_unknown =
            |extent: &Extent| matches!(extent, Extent::Picture(picture) if !picture.is_known());
        if command.extents().iter().any(is_unknown) && !command.args().contains(&Arg::Ubytes(&[])) {
            return self.error(GlError::InvalidEnum);
        }
        // SAFETY: the promise made to `new`. The command is complete and its pixels are packed.
        unsafe { self.bindings.with_packed_pixels(&self.gl, || self.commands.call(command)) };
    }
}

impl Backend for GlBackend {
    /// The commands that come between most draws go straight to the driver when this is inlined.
    #[inline(always)]
    fn command(&mut self, command: Command<'_>) {
        let table = &self.commands;
        // SAFETY: the promise made to `new`.
        unsafe {
            match command {
                _ if self.is_abandoned => {}
                Command::Translatef { x, y, z } => (table.Translatef)(x, y, z),
                Command::Rotatef { angle, x, y, z } => (table.Rotatef)(angle, x, y, z),
                Command::Scalef { x, y, z } => (table.Scalef)(x, y, z),
                Command::MatrixMode { mode } => (table.MatrixMode)(mode),
                Command::PushMatrix {} => (table.PushMatrix)(),
                Command::PopMatrix {} => (table.PopMatrix)(),
                Command::ShadeModel { mode } => (table.ShadeModel)(mode),
                Command::FrontFace { mode } => (table.FrontFace)(mode),
                Command::Disable { cap } => (table.Disable)(cap),
                Command::Enable { cap } if cap != GL_PRIMITIVE_RESTART => (table.Enable)(cap),
                Command::Materialfv { face, pname, params } if params.len() == 4 => {
                    self.has_unsettled_current = true;
                    (table.Materialfv)(face, pname, params.as_ptr());
                }
                Command::Attribute { attribute, value } => {
                    self.has_unsettled_current = true;
                    self.attribute(attribute, value);
                }
                _ => self.other_command(&command),
            }
        }
    }

    fn draw(&mut self, draw: &Draw<'_>) {
        if self.is_abandoned {
            return;
        }
        // SAFETY: the promise made to `new`. The indices are offsets into the buffer just filled.
        unsafe {
            if self.stream.buffer == 0 {
                let Some(name) = self.hidden.allocate(&self.gl) else {
                    return self.error(GlError::OutOfMemory);
                };
                self.stream.buffer = name;
            }
            let (base, offset) = self.stream.upload(&self.gl, &mut self.bindings, draw);
            let (mode, count) = (draw.mode as u32, draw.indices.len() as i32);
            self.without_restart(|| {
                (self.gl.DrawElementsBaseVertex)(
                    mode,
                    count,
                    GL_UNSIGNED_SHORT,
                    offset,
                    base as i32,
                )
            });
        }
    }

    /// Makes the driver raise the error, with a call that is just as wrong inside `glBegin`/`glEnd`.
    fn error(&mut self, error: GlError) {
        // SAFETY: the promise made to `new`. dlvm has no driver list open while it runs commands.
        unsafe {
            match error {
                _ if self.is_abandoned => {}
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
            // The application's error is set aside, so that it is not mistaken for this call's.
            self.held_error = self.take_error();
            buffers::allocate(
                &self.gl,
                &mut self.bindings,
                buffer,
                index_offset + 2 * indices,
                GL_STATIC_DRAW,
            );
            if (self.gl.GetError)() != GL_NO_ERROR {
                self.delete(buffer, std::iter::empty());
                return None;
            }
            let vertex_array = buffers::describe(&self.gl, &mut self.bindings, buffer, layout);
            Page { buffer, vertex_array, layout, index_offset }
        };
        let id = self.pages.iter().position(Option::is_none).unwrap_or(self.pages.len());
        self.pages.resize(self.pages.len().max(id + 1), None);
        self.pages[id] = Some(page);
        Some(BufferId(id as u32))
    }

    fn write_buffer(&mut self, write: &BufferWrite<'_>) {
        let Some(&Some(page)) = self.pages.get(write.buffer.0 as usize) else { return };
        let vertices = buffers::for_driver(page.layout, write.vertices);
        let (gl, bindings) = (&self.gl, &mut self.bindings);
        // SAFETY: the promise made to `new`.
        unsafe {
            buffers::write(
                gl,
                bindings,
                page.buffer,
                4 * page.layout.stride() * write.first_vertex,
                &vertices,
            );
            buffers::write(
                gl,
                bindings,
                page.buffer,
                page.index_offset + 2 * write.first_index,
                write.indices,
            );
        }
    }

    #[inline(always)]
    fn draw_buffer(&mut self, draw: &BufferDraw<'_>) {
        let Some(Some(page)) =
            self.pages.get(draw.buffer.0 as usize).filter(|_| !self.is_abandoned)
        else {
            return;
        };
        let (mode, index_offset) = (draw.mode as u32, page.index_offset);
        // SAFETY: the promise made to `new`. The indices are offsets into the page's buffer.
        unsafe {
            self.bindings.bind_vertex_array(&self.gl, page.vertex_array);
            match draw.ranges {
                [range] if !(self.may_restart | self.may_restart_nv) => {
                    let offset = index_offset + 2 * range.start as usize;
                    (self.gl.DrawElements)(mode, range.len() as i32, GL_UNSIGNED_SHORT, offset);
                }
                ranges => self.draw_ranges(mode, index_offset, ranges),
            }
        }
    }

    fn create_block(&mut self, commands: &mut dyn Iterator<Item = Command<'_>>) -> Option<BlockId> {
        // SAFETY: the promise made to `new`.
        unsafe {
            let name = Some((self.gl.GenLists)(1)).filter(|&name| name != 0)?;
            self.give_back_bindings();
            (self.gl.NewList)(name, GL_COMPILE);
            let has_unsettled_current = self.has_unsettled_current;
            commands.for_each(|command| self.command(command));
            self.has_unsettled_current = has_unsettled_current;
            (self.gl.EndList)();
            Some(BlockId(name))
        }
    }

    fn run_block(&mut self, block: BlockId) {
        self.command(Command::Host { id: block.0, effects: Effects::NONE, data: &[] });
    }

    fn delete_block(&mut self, block: BlockId) {
        self.hidden.orphan_list(block.0);
        if !self.is_abandoned {
            // SAFETY: the promise made to `new`.
            unsafe { self.hidden.delete_orphans(&self.gl) };
        }
    }

    fn delete_buffer(&mut self, buffer: BufferId) {
        if let Some(page) = self.pages.get_mut(buffer.0 as usize).and_then(Option::take) {
            self.delete(page.buffer, [page.vertex_array].into_iter());
        }
    }
}

impl Drop for GlBackend {
    fn drop(&mut self) {
        self.release_stream();
    }
}
