//! Primitives, cut into the smallest elements that the state allows without any visible change.

use std::fmt;
use std::rc::Rc;

use dlvm::gl::*;
use dlvm::{Attribute, Quads};

use super::matrices::Matrix;
use super::settings::*;
use super::values::{Value, Values, bits, word};
use super::{Event, Model};

/// The program whose output depends on `gl_PrimitiveID`.
const COUNTING_PROGRAM: u32 = 1;

/// A vertex as it was given.
#[derive(Clone, Copy, PartialEq)]
pub struct Vertex {
    pub position: Value,
    pub normal: Value,
    /// 0 under fixed-function lighting, which sees it only through the materials.
    pub color: Value,
    pub secondary_color: Value,
    /// A hash of the materials and of every attribute but the position, normal and colour.
    pub rest: u64,
}

impl fmt::Debug for Vertex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [position, normal, color] =
            [self.position, self.normal, self.color].map(|value| value.map(f32::from_bits));
        write!(f, "\n  {position:?} normal {normal:?} colour {color:?} rest {:x}", self.rest)
    }
}

/// Where a primitive's colours come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColorSource {
    Current,
    Vertices,
    /// It follows straight on from a primitive with colours, whose vertex format drivers keep.
    Either,
}

/// The state that a primitive is drawn under.
#[derive(Clone)]
pub struct Conditions {
    pub settings: Rc<Values>,
    pub modelview: Matrix,
    /// Whether only the eye-space positions and normals need to be right, and only nearly.
    pub may_bake: bool,
    /// Whether a polygon may come in the other winding, under the other `glFrontFace`.
    pub may_reverse: bool,
    pub is_lit: bool,
    pub is_flat: bool,
    /// Whether smooth shading of equal colours can give another colour than flat shading.
    pub rounds_colors: bool,
    /// Whether dlvm has the means to find that out.
    pub rounding_is_knowable: bool,
}

/// A point, segment, triangle or quad, or a whole primitive that cannot be cut up.
pub struct Element {
    pub mode: u32,
    pub corners: Vec<Vertex>,
    pub color: ColorSource,
    /// Its place in its draw, if anything can tell.
    pub number: Option<usize>,
    /// It is beyond one plane of the view volume, and leaves no other trace.
    pub is_hidden: bool,
    pub conditions: Rc<Conditions>,
}

impl Element {
    /// The polygon in the winding of `other`, if that differs and may.
    pub fn wound_like(&self, other: &Element) -> Option<Element> {
        let face = other.conditions.settings.get(FRONT_FACE);
        let may_reverse =
            self.conditions.may_reverse && matches!(self.mode, GL_TRIANGLES | GL_QUADS);
        (may_reverse && face != self.conditions.settings.get(FRONT_FACE)).then(|| {
            let (mut corners, mut conditions) = (self.corners.clone(), (*self.conditions).clone());
            corners[..self.corners.len() - 1].reverse();
            Rc::make_mut(&mut conditions.settings).set(FRONT_FACE, face);
            Element { corners, conditions: Rc::new(conditions), ..*self }
        })
    }
}

/// A primitive that is being given.
pub(super) struct Open {
    pub mode: u32,
    pub vertices: Vec<Vertex>,
    /// That of the first vertices.
    pub color: ColorSource,
    /// The vertices before its first `glColor`, if it has one.
    pub uncolored: Option<usize>,
    /// dlvm has to gather it with secondary colours, which flat shading would spoil.
    pub must_be_smooth: bool,
}

impl Open {
    pub fn new(mode: u32, vertices: Vec<Vertex>, color: ColorSource) -> Open {
        Open { mode, vertices, color, uncolored: None, must_be_smooth: false }
    }

    pub fn has_colors(&self) -> bool {
        self.color != ColorSource::Current || self.uncolored.is_some()
    }

    /// Drivers draw the finished elements at the first `glColor`, in pairs if they are a strip's.
    fn color_of(&self, corners: &[usize], is_split: bool) -> ColorSource {
        let Some(uncolored) = self.uncolored else { return self.color };
        let drawn = uncolored - if self.mode == GL_TRIANGLE_STRIP { uncolored % 2 } else { 0 };
        let closes_loop = self.mode == GL_LINE_LOOP && corners.last() == Some(&0);
        let is_unclear =
            !is_split || self.must_be_smooth || (closes_loop && uncolored == self.vertices.len());
        if uncolored > 0 && is_unclear {
            ColorSource::Either
        } else if closes_loop || corners.iter().any(|&corner| corner >= drawn) {
            ColorSource::Vertices
        } else {
            self.color
        }
    }
}

/// The vertices of a mode's first element, and how many more make each further one.
pub(super) fn rhythm(mode: u32) -> (usize, usize) {
    match mode {
        GL_POINTS => (1, 1),
        GL_LINES => (2, 2),
        GL_LINE_STRIP | GL_LINE_LOOP => (2, 1),
        GL_TRIANGLES => (3, 3),
        GL_QUADS => (4, 4),
        GL_QUAD_STRIP => (4, 2),
        _ => (3, 1),
    }
}

/// The corners of each piece, in the winding of the whole and with the provoking vertex last.
fn pieces(mode: u32, count: usize, may_split: bool, quads: Quads) -> (u32, Vec<Vec<usize>>) {
    let (first, step) = rhythm(mode);
    let starts = (0..(count + 1).saturating_sub(first)).step_by(step);
    let Some(last) = starts.clone().next_back() else { return (mode, Vec::new()) };
    let each = |corners: fn(usize) -> Vec<usize>| starts.clone().map(corners).collect();
    let halves = |corners: [[usize; 3]; 2]| {
        starts.clone().flat_map(|i| corners.map(|half| half.map(|k| i + k).to_vec())).collect()
    };
    match mode {
        GL_QUADS if may_split => (GL_TRIANGLES, halves([[0, 1, 3], [1, 2, 3]])),
        _ if first == step => (mode, starts.map(|i| (i..i + first).collect()).collect()),
        _ if !may_split => (mode, vec![(0..last + first).collect()]),
        GL_LINE_STRIP => (GL_LINES, each(|i| vec![i, i + 1])),
        GL_LINE_LOOP => (GL_LINES, (0..count).map(|i| vec![i, (i + 1) % count]).collect()),
        GL_TRIANGLE_STRIP => {
            let corners =
                |i| if i % 2 == 0 { vec![i, i + 1, i + 2] } else { vec![i + 1, i, i + 2] };
            (GL_TRIANGLES, each(corners))
        }
        GL_TRIANGLE_FAN => (GL_TRIANGLES, each(|i| vec![0, i + 1, i + 2])),
        GL_POLYGON => (GL_TRIANGLES, each(|i| vec![i + 1, i + 2, 0])),
        _ if quads == Quads::SplitSwapped => (GL_TRIANGLES, halves([[2, 0, 3], [0, 1, 3]])),
        _ => (GL_TRIANGLES, halves([[0, 1, 3], [2, 0, 3]])),
    }
}

impl Model {
    pub(super) fn vertex(&self, position: [f32; 4]) -> Vertex {
        Vertex {
            position: bits(position),
            normal: self.attribute(Attribute::NORMAL),
            color: if self.lights_vertices() { [0; 4] } else { self.attribute(Attribute::COLOR) },
            secondary_color: self.attribute(Attribute::SECONDARY_COLOR),
            rest: self.other_vertex_state(),
        }
    }

    pub(super) fn program_counts(&self) -> bool {
        self.settings.get(PROGRAM) == word(COUNTING_PROGRAM)
    }

    pub(super) fn counts_primitives(&self) -> bool {
        self.program_counts() || self.settings.get(OPEN_QUERY.of(GL_PRIMITIVES_GENERATED))[0] != 0
    }

    fn fills_polygons(&self) -> bool {
        self.settings.get(POLYGON_MODE) == [GL_FILL, GL_FILL, 0, 0]
            && !self.is_enabled(GL_POLYGON_SMOOTH)
    }

    fn has_vertex_program(&self) -> bool {
        self.settings.get(PROGRAM)[0] != 0 || self.is_enabled(GL_VERTEX_PROGRAM_ARB)
    }

    pub(super) fn lights_vertices(&self) -> bool {
        self.is_enabled(GL_LIGHTING) && !self.has_vertex_program()
    }

    fn shows_object_space(&self) -> bool {
        let generates = |name| (GL_TEXTURE_GEN_S..=GL_TEXTURE_GEN_Q).contains(&name);
        let rescales = self.is_enabled(GL_RESCALE_NORMAL) && !self.is_enabled(GL_NORMALIZE);
        self.has_vertex_program()
            || self.settings.get(RENDER_MODE) != word(GL_RENDER)
            || self.settings.iter().any(|(key, _)| generates(key.name))
            || (rescales && self.is_enabled(GL_LIGHTING))
    }

    fn may_split(&self, mode: u32) -> bool {
        let capabilities = self.setup.capabilities;
        let shows_structure = self.counts_primitives()
            || self.settings.get(RENDER_MODE) != word(GL_RENDER)
            || self.settings.get(PROVOKING_VERTEX) != word(GL_LAST_VERTEX_CONVENTION);
        match mode {
            GL_QUADS..=GL_POLYGON if !capabilities.has_quads => true,
            GL_QUADS..=GL_POLYGON if capabilities.quads == Quads::Keep => false,
            GL_LINES..=GL_LINE_STRIP => !shows_structure && !self.is_enabled(GL_LINE_STIPPLE),
            GL_TRIANGLES..=GL_POLYGON => !shows_structure && self.fills_polygons(),
            _ => false,
        }
    }

    /// One bit for each plane of the view volume that the vertex is beyond.
    fn outcode(&self, vertex: &Vertex) -> u8 {
        let clip = self.top(1).apply(self.top(0).apply(vertex.position.map(f32::from_bits)));
        if !clip.iter().all(|coordinate| coordinate.is_finite()) {
            // GL does not say where such a vertex is.
            return !0;
        }
        let beyond =
            |axis: usize| u8::from(clip[axis] > clip[3]) | u8::from(clip[axis] < -clip[3]) << 1;
        beyond(0) | beyond(1) << 2 | beyond(2) << 4
    }

    pub(super) fn rasterize(&mut self, open: Open) {
        let (mode, vertices) = (open.mode, &open.vertices);
        let is_fixed_function =
            !self.has_vertex_program() && !self.is_enabled(GL_FRAGMENT_PROGRAM_ARB);
        let conditions = Rc::new(Conditions {
            settings: self.settings_of_draw(),
            modelview: self.top(0),
            may_bake: self.setup.relaxed && !self.shows_object_space(),
            may_reverse: self.setup.relaxed && self.may_split(GL_TRIANGLES),
            is_lit: self.is_enabled(GL_LIGHTING),
            is_flat: self.selectors.get(SHADE_MODEL) == word(GL_FLAT),
            rounds_colors: self.setup.capabilities.rounds_interpolated_colors
                && is_fixed_function
                && !self.is_enabled(GL_LIGHTING),
            rounding_is_knowable: self.setup.answers_queries && !self.has_used_programs,
        });
        let (is_counted, is_numbered) = (self.counts_primitives(), self.program_counts());
        // Points, lines and outlines are wider than their vertices.
        let may_hide = (GL_TRIANGLES..=GL_POLYGON).contains(&mode)
            && self.fills_polygons()
            && !(is_counted || self.has_vertex_program() || self.is_enabled(GL_DEPTH_CLAMP));
        let outcodes: Vec<u8> =
            vertices.iter().map(|vertex| if may_hide { self.outcode(vertex) } else { 0 }).collect();
        let is_split = self.may_split(mode);
        let (mode, mut pieces) =
            pieces(mode, vertices.len(), is_split, self.setup.capabilities.quads);
        // A filled triangle with one vertex twice covers nothing, so such triangles can join strips.
        if mode == GL_TRIANGLES && self.may_split(mode) {
            pieces
                .retain(|piece| (0..3).all(|k| vertices[piece[k]] != vertices[piece[(k + 1) % 3]]));
        }
        self.events.extend(pieces.iter().enumerate().map(|(number, piece)| {
            Event::Element(Element {
                mode,
                corners: piece.iter().map(|&corner| vertices[corner]).collect(),
                color: open.color_of(piece, is_split),
                number: is_numbered.then_some(number),
                is_hidden: piece.iter().fold(!0, |all, &corner| all & outcodes[corner]) != 0,
                conditions: Rc::clone(&conditions),
            })
        }));
    }
}
