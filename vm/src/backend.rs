//! What dlvm needs from whatever draws.

use std::ops::Range;

use dlvm_compiler::gl::{GL_POLYGON, GL_QUADS};
use dlvm_compiler::{Command, GlError, Layout, Mode, Quads};

/// Indexed vertices to draw under the current state.
///
/// Attributes that the layout lacks have their current values. Those that it has may be left with
/// any current value afterwards: dlvm sets them again before they matter.
#[derive(Clone, Copy, Debug)]
pub struct Draw<'a> {
    /// Points, lines or triangles, unless the state needs primitives as they were given or
    /// [`Capabilities::quads`] keeps them.
    pub mode: Mode,
    /// What a vertex holds.
    pub layout: Layout,
    /// The vertices, perhaps with others that the indices do not use.
    pub vertices: &'a [f32],
    /// The indices. None is 0xffff.
    pub indices: &'a [u16],
}

impl<'a> Draw<'a> {
    /// The vertices in drawing order. Read their attributes with [`Layout::field`].
    pub fn corners(&self) -> impl ExactSizeIterator<Item = &'a [f32]> + use<'a> {
        let (vertices, stride) = (self.vertices, self.layout.stride());
        self.indices.iter().map(move |&index| &vertices[usize::from(index) * stride..][..stride])
    }
}

/// The backend's name for a pair of vertex and index buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BufferId(pub u32);

/// The backend's name for commands that it has compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockId(pub u32);

/// Data for part of a buffer.
#[derive(Clone, Copy, Debug)]
pub struct BufferWrite<'a> {
    /// The buffer.
    pub buffer: BufferId,
    /// The number of the first vertex to replace.
    pub first_vertex: usize,
    /// The new vertices, in the buffer's layout.
    pub vertices: &'a [f32],
    /// The number of the first index to replace.
    pub first_index: usize,
    /// The new indices, counted from the start of the buffer.
    pub indices: &'a [u16],
}

/// Like a [`Draw`] for each range, from a buffer.
#[derive(Clone, Copy, Debug)]
pub struct BufferDraw<'a> {
    /// The buffer.
    pub buffer: BufferId,
    /// The mode.
    pub mode: Mode,
    /// Ranges of the buffer's indices, in drawing order.
    pub ranges: &'a [Range<u32>],
}

/// The mesh of an instanced draw.
#[derive(Clone, Copy, Debug)]
pub enum Geometry<'a> {
    /// It is in dlvm's memory.
    Memory(Draw<'a>),
    /// It is one range of a buffer.
    Buffer(BufferDraw<'a>),
}

/// The state in which one instance differs from the others.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Instance {
    /// The modelview matrix, as [`Backend::query`] gave it.
    pub modelview: [f32; 16],
    /// The current colour. It means nothing if the vertices have colours.
    pub color: [f32; 4],
}

/// State that dlvm would like to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// `glGetDoublev(pname)`.
    State(u32),
    /// `glGetMaterialfv(face, pname)`.
    Material(u32, u32),
}

/// What a backend can do. The default suits a complete OpenGL 1 implementation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capabilities {
    /// Whether it draws `GL_QUADS`, `GL_QUAD_STRIP`, `GL_POLYGON` and `glRect`. If not, they are
    /// gathered as if it had no immediate mode, and arrive as triangles, whose diagonals show in
    /// wireframe.
    pub has_quads: bool,
    /// Whether it takes `glBegin`, `glVertex`, `glEnd` and `glRect`. If not, dlvm gathers them
    /// into draws. A material that changes within one strip or polygon then applies to all of it.
    pub has_immediate_mode: bool,
    /// Whether it has [`Backend::draw_instances`], and answers queries of the modelview matrix
    /// cheaply. Repeated calls of one mesh under other matrices and colours then make one draw.
    pub has_instancing: bool,
    /// What becomes of quads when draws are merged.
    pub quads: Quads,
    /// Whether large meshes, and those between transforms, arrive in their own mode rather than as
    /// triangles. Triangle strips are then joined by triangles of no area. It needs `has_quads`.
    pub prefers_strips: bool,
    /// Whether interpolating equal colours can round them. If so, unlit primitives whose constant
    /// colour dlvm has moved into the vertices are drawn under `GL_FLAT`.
    pub rounds_interpolated_colors: bool,
    /// Whether a valid draw can fail, as it does on an incomplete framebuffer. If so, an empty
    /// `glBegin`/`glEnd` pair stands in for draws that are culled.
    pub draws_can_fail: bool,
    /// `GL_MAX_MODELVIEW_STACK_DEPTH`.
    pub modelview_depth: u32,
    /// `GL_MAX_PROJECTION_STACK_DEPTH`.
    pub projection_depth: u32,
    /// `GL_MAX_ATTRIB_STACK_DEPTH`.
    pub attrib_depth: u32,
}

impl Default for Capabilities {
    /// The stack depths are the least that GL allows. A backend with deeper stacks must say so.
    fn default() -> Capabilities {
        Capabilities {
            has_quads: true,
            has_immediate_mode: true,
            has_instancing: false,
            quads: Quads::Split,
            prefers_strips: false,
            rounds_interpolated_colors: false,
            draws_can_fail: false,
            modelview_depth: 32,
            projection_depth: 2,
            attrib_depth: 16,
        }
    }
}

/// Runs commands and draws. Three methods are enough; the others make it faster.
///
/// dlvm assumes that the backend starts in GL's initial state.
pub trait Backend {
    /// Runs a command, and raises its errors. List calls never arrive here.
    fn command(&mut self, command: Command<'_>);

    /// Draws from memory.
    fn draw(&mut self, draw: &Draw<'_>);

    /// Raises an error that dlvm has found, such as that of `glNewList(0, ...)`.
    fn error(&mut self, error: GlError);

    /// Is asked once, when the context is made.
    fn capabilities(&self) -> Capabilities {
        Capabilities::default()
    }

    /// Answers a query and returns true, if it can. Apart from the matrices of instances, dlvm
    /// asks only after it was told to forget state. Without an answer it takes slower paths until the state is set again.
    fn query(&mut self, _query: Query, _values: &mut [f64; 16]) -> bool {
        false
    }

    /// Comes before a change of shade model that the program did not ask for, if lines or points
    /// may have been drawn smooth. No shader is in use. See
    /// [`Capabilities::rounds_interpolated_colors`].
    fn end_smoothing(&mut self) {}

    /// Whether the current program might use `gl_PrimitiveID`, `gl_VertexID` or anything else that
    /// shows how primitives are grouped and split.
    fn program_counts_primitives(&self) -> bool {
        true
    }

    /// Makes a buffer with room for this many vertices and indices. On `None`, dlvm keeps the
    /// geometry in its own memory and uses [`Backend::draw`].
    fn create_buffer(
        &mut self,
        _layout: Layout,
        _vertices: usize,
        _indices: usize,
    ) -> Option<BufferId> {
        None
    }

    /// Fills part of a buffer.
    fn write_buffer(&mut self, _write: &BufferWrite<'_>) {}

    /// Draws from a buffer.
    fn draw_buffer(&mut self, _draw: &BufferDraw<'_>) {}

    /// Frees a buffer.
    fn delete_buffer(&mut self, _buffer: BufferId) {}

    /// Draws a mesh for each instance in turn, and leaves the modelview matrix as it is. The
    /// current colour may be left with any value.
    fn draw_instances(&mut self, _geometry: &Geometry<'_>, _instances: &[Instance]) {}

    /// Compiles whole `glBegin` blocks that set materials between their vertices, which no draw
    /// can express. On `None`, they arrive as commands each time. Once it has made one, those of
    /// short-lived lists may arrive as draws under `GL_COLOR_MATERIAL`.
    fn create_block(
        &mut self,
        _commands: &mut dyn Iterator<Item = Command<'_>>,
    ) -> Option<BlockId> {
        None
    }

    /// Runs a block. What it sets may be left with any value.
    fn run_block(&mut self, _block: BlockId) {}

    /// Frees a block.
    fn delete_block(&mut self, _block: BlockId) {}
}

impl Capabilities {
    /// Whether the backend can be given a `glBegin` with this argument.
    #[inline(always)]
    pub(crate) fn can_begin(&self, mode: u32) -> bool {
        self.has_immediate_mode && (self.has_quads || !matches!(mode, GL_QUADS..=GL_POLYGON))
    }

    /// The mode in which a primitive is drawn when it must not be split.
    #[inline]
    pub(crate) fn mode_as_given(&self, mode: Mode) -> Mode {
        match mode {
            Mode::Quads | Mode::QuadStrip | Mode::Polygon if !self.has_quads => Mode::Triangles,
            _ => mode,
        }
    }
}
