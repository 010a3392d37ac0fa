//! Recorded primitives, and how they split into independent points, lines, triangles and quads.

use std::ops::Range;

use super::{Attribute, Field, Layout};
use crate::Command;
use crate::gl::*;

/// A primitive mode of OpenGL 1, with GL's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Mode {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
    Quads,
    QuadStrip,
    Polygon,
}

const _: () = assert!(Mode::Polygon as u32 == GL_POLYGON && Mode::LineLoop as u32 == GL_LINE_LOOP);

/// What becomes of quads and polygons when primitives are merged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quads {
    /// They become triangles, a quad as 0-1-3 and 1-2-3, the way Mesa's lists draw it on llvmpipe.
    #[default]
    Split,
    /// The same triangles, but the halves of each quad in a strip come in the other order, as in
    /// Mesa's drivers over Vulkan or Direct3D. It shows where a quad folds over itself.
    SplitSwapped,
    /// They stay as they are, and the backend chooses their diagonals.
    Keep,
}

impl Mode {
    /// The mode with this GL number.
    #[inline]
    pub fn from_gl(mode: u32) -> Option<Mode> {
        use Mode::*;
        const ALL: [Mode; 10] = [
            Points,
            Lines,
            LineLoop,
            LineStrip,
            Triangles,
            TriangleStrip,
            TriangleFan,
            Quads,
            QuadStrip,
            Polygon,
        ];
        ALL.get(mode as usize).copied()
    }

    /// Whether two runs of whole primitives draw the same when joined.
    #[inline]
    pub fn is_independent(self) -> bool {
        matches!(self, Mode::Points | Mode::Lines | Mode::Triangles | Mode::Quads)
    }

    /// Whether the primitives have an area.
    #[inline]
    pub fn is_polygonal(self) -> bool {
        self as u8 >= Mode::Triangles as u8
    }

    /// The mode in which these primitives are drawn when they are merged with others.
    #[inline]
    pub fn merged(self, quads: Quads) -> Mode {
        match self {
            Mode::Points => self,
            Mode::Lines | Mode::LineLoop | Mode::LineStrip => Mode::Lines,
            Mode::Quads | Mode::QuadStrip | Mode::Polygon if quads == Quads::Keep => self,
            _ => Mode::Triangles,
        }
    }

    /// The whole points, segments, triangles or quads that this many vertices make.
    #[inline]
    pub fn elements(self, vertices: usize) -> usize {
        match self {
            Mode::Points => vertices,
            Mode::Lines => vertices / 2,
            Mode::LineLoop if vertices >= 2 => vertices,
            Mode::LineLoop | Mode::LineStrip => vertices.saturating_sub(1),
            Mode::Triangles => vertices / 3,
            Mode::TriangleStrip | Mode::TriangleFan | Mode::Polygon => vertices.saturating_sub(2),
            Mode::Quads => vertices / 4,
            Mode::QuadStrip => (vertices / 2).saturating_sub(1),
        }
    }

    /// Whether this many vertices, which is not 0, leave none over.
    pub(crate) fn is_whole(self, vertices: usize) -> bool {
        let elements = self.elements(vertices);
        elements > 0 && self.span(&(0..elements), vertices).end == vertices
    }

    /// The elements that a driver draws when the vertex format changes after this many vertices.
    #[inline]
    pub(crate) fn elements_before(self, vertices: usize) -> usize {
        match self {
            Mode::LineLoop => Mode::LineStrip.elements(vertices),
            // An odd triangle waits, so that the rest keeps its winding.
            Mode::TriangleStrip => self.elements(vertices & !1),
            _ => self.elements(vertices),
        }
    }

    /// The vertices that a run of elements uses, apart from the first one of a fan or loop.
    #[inline]
    pub(crate) fn span(self, elements: &Range<usize>, vertices: usize) -> Range<usize> {
        let (step, overlap) = match self {
            Mode::Points => (1, 0),
            Mode::Lines => (2, 0),
            Mode::LineLoop | Mode::LineStrip => (1, 1),
            Mode::Triangles => (3, 0),
            Mode::TriangleStrip | Mode::TriangleFan | Mode::Polygon => (1, 2),
            Mode::Quads => (4, 0),
            Mode::QuadStrip => (2, 2),
        };
        elements.start * step..vertices.min(elements.end * step + overlap)
    }

    /// Appends the corners of a run of elements as independent points, lines or triangles.
    ///
    /// The provoking vertex of each comes last, and the order is the one llvmpipe uses, since
    /// rotating a triangle's corners changes how its attributes round.
    #[inline(always)]
    pub(crate) fn split(
        self,
        elements: Range<usize>,
        vertices: usize,
        quads: Quads,
        indices: &mut Vec<u16>,
        index_of: impl Fn(usize) -> u16,
    ) {
        macro_rules! each {
            ($k:ident => $($corner:expr),*) => {
                indices.extend(elements.flat_map(|$k| [$(index_of($corner)),*]))
            };
        }
        match self {
            Mode::Points | Mode::Lines | Mode::Triangles => {
                indices.extend(self.span(&elements, vertices).map(index_of));
            }
            Mode::LineLoop | Mode::LineStrip => {
                each!(k => k, if k + 1 < vertices { k + 1 } else { 0 })
            }
            Mode::TriangleStrip => each!(k => k + k % 2, k + 1 - k % 2, k + 2),
            Mode::TriangleFan => each!(k => 0, k + 1, k + 2),
            Mode::Polygon => each!(k => k + 1, k + 2, 0),
            Mode::Quads => each!(k => 4 * k, 4 * k + 1, 4 * k + 3, 4 * k + 1, 4 * k + 2, 4 * k + 3),
            Mode::QuadStrip if quads == Quads::SplitSwapped => {
                each!(k => 2 * k + 2, 2 * k, 2 * k + 3, 2 * k, 2 * k + 1, 2 * k + 3)
            }
            Mode::QuadStrip => each!(k => 2 * k, 2 * k + 1, 2 * k + 3, 2 * k + 2, 2 * k, 2 * k + 3),
        }
    }
}

/// A `glBegin`/`glEnd` block that holds only vertices, or an array draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Primitive<'a> {
    /// The mode given to `glBegin`.
    pub mode: Mode,
    /// The attributes that every vertex has. The others keep their current values.
    pub layout: Layout,
    /// The number of vertices.
    pub count: usize,
    /// The vertices.
    pub vertices: &'a [f32],
    /// An array draw leaves the current attributes alone, and fails inside `glBegin`/`glEnd`.
    pub from_arrays: bool,
    /// The vertices before its first `glColor`, if they make a whole element, or else 0. They hold
    /// the colour that was current.
    pub uncolored: usize,
}

impl<'a> Primitive<'a> {
    /// The whole points, segments, triangles or quads.
    #[inline]
    pub fn elements(&self) -> usize {
        self.mode.elements(self.count)
    }

    /// The colour of a run of elements that has none of its own, which drivers do not interpolate.
    #[inline]
    pub fn constant_color(&self, elements: &Range<usize>) -> Option<[f32; 4]> {
        (self.uncolored > 0 && elements.end <= self.mode.elements_before(self.uncolored))
            .then(|| Some(self.layout.field(Attribute::COLOR)?.read(self.vertices)))?
    }

    /// The attribute values that the primitive leaves current.
    #[inline]
    pub fn final_attributes(&self) -> impl Iterator<Item = (Attribute, [f32; 4])> + use<'a> {
        let leaves_any = self.count > 0 && !self.from_arrays;
        let layout = if leaves_any { self.layout } else { Layout::POSITION };
        let last = &self.vertices[self.vertices.len().saturating_sub(layout.stride())..];
        layout.fields().skip(1).map(move |field| (field.attribute, field.read(last)))
    }

    /// The attribute commands that make the vertices, without `glBegin` and `glEnd`.
    pub fn vertex_commands(&self) -> impl Iterator<Item = Command<'a>> + use<'a> {
        let fields = self.layout.fields();
        let position_last = fields.clone().skip(1).chain(fields.take(1));
        let (vertices, uncolored) =
            (self.vertices.chunks_exact(self.layout.stride()), self.uncolored);
        vertices.enumerate().flat_map(move |(number, vertex)| {
            let was_given =
                move |field: &Field| field.attribute != Attribute::COLOR || number >= uncolored;
            let command = |field: Field| Command::Attribute {
                attribute: field.attribute,
                value: field.read(vertex),
            };
            position_last.clone().filter(was_given).map(command)
        })
    }

    /// The primitive as immediate-mode commands.
    pub fn commands(&self) -> impl Iterator<Item = Command<'a>> + use<'a> {
        let begin = Command::Begin { mode: self.mode as u32 };
        [begin].into_iter().chain(self.vertex_commands()).chain([Command::End {}])
    }
}
