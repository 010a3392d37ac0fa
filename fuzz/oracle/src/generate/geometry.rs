//! Primitives, array draws and cameras. Much of the geometry lies near an edge of the view volume.

use std::sync::LazyLock;

use dlvm::gl::*;
use dlvm::{Array, ArrayFormat, Attribute, Command, Elements, Opcode};
use fastrand::Rng;

use super::arguments::{COLORS, ODD_COLORS};
use super::{Generator, Trait};
use crate::Step;
use crate::model::BAD_ENUM;

pub(super) const OFF_SCREEN_LIST: u32 = 99;
const ARRAY_LEN: u32 = 64;
const NORMALS: [[f32; 4]; 3] = [[0.0, 0.0, 1.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.6, 0.0, 0.8, 1.0]];
/// More vertices than 16-bit indices reach.
const OVERSIZED: usize = 0x10008;

#[rustfmt::skip]
const MODES: [u32; 10] = [
    GL_TRIANGLES, GL_QUADS, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_QUAD_STRIP, GL_POLYGON,
    GL_LINE_STRIP, GL_LINES, GL_LINE_LOOP, GL_POINTS,
];

static ARRAY_DATA: LazyLock<(Vec<f32>, Vec<i16>, Vec<u32>)> = LazyLock::new(|| {
    let (mut rng, len) = (Rng::with_seed(0), 4 * ARRAY_LEN as usize);
    let floats = (0..len).map(|i| if i % 4 == 3 { 1.0 } else { 2.0 * rng.f32() - 1.0 }).collect();
    let shorts = (0..len).map(|_| rng.i16(-1..=3)).collect();
    (floats, shorts, (0..len).map(|_| rng.u32(..8)).collect())
});

/// Any run of these is a set of enabled arrays.
static ARRAYS: LazyLock<[Array<'static>; 7]> = LazyLock::new(|| {
    let (floats, shorts) =
        (bytemuck::cast_slice(&ARRAY_DATA.0), bytemuck::cast_slice(&ARRAY_DATA.1));
    let array = |attribute, size, type_, stride, data| {
        let format = ArrayFormat { size, type_, normalized: type_ == GL_UNSIGNED_BYTE, stride };
        Array { attribute, format, data }
    };
    [
        array(Attribute::POSITION, 3, GL_FLOAT, 16, floats),
        array(Attribute::COLOR, 4, GL_UNSIGNED_BYTE, 16, floats),
        array(Attribute::NORMAL, 3, GL_FLOAT, 12, floats),
        array(Attribute::POSITION, 4, GL_FLOAT, 16, floats),
        array(Attribute::TEX_COORD, 2, GL_FLOAT, 8, floats),
        array(Attribute::POSITION, 2, GL_SHORT, 8, shorts),
        array(Attribute::COLOR, 3, GL_FLOAT, 16, floats),
    ]
});

pub(super) fn triangle() -> Step {
    Step::DrawArrays(GL_TRIANGLES, &ARRAYS[..1], Elements::Range { first: 0, count: 3 })
}

impl Generator<'_> {
    fn whole_mode(&mut self) -> u32 {
        let mode = self.skewed(&MODES);
        let has_quads = matches!(mode, GL_QUADS | GL_QUAD_STRIP);
        if has_quads && !self.has(Trait::Quads) { GL_TRIANGLE_STRIP } else { mode }
    }

    pub(super) fn mode(&mut self) -> u32 {
        if self.sometimes(Trait::BadArguments, 32) {
            self.pick(&[BAD_ENUM, GL_TRIANGLES_ADJACENCY])
        } else {
            self.whole_mode()
        }
    }

    fn some_attribute(&mut self) -> Attribute {
        let rare = Attribute::all().skip(1).nth(self.below(16)).expect("there are more than 16");
        let (color, normal) = (Attribute::COLOR, Attribute::NORMAL);
        self.pick(&[color, color, color, normal, normal, Attribute::TEX_COORD, rare, rare])
    }

    fn attribute_value(&mut self, attribute: Attribute) -> [f32; 4] {
        match attribute {
            _ if self.sometimes(Trait::OddNumbers, 8) => self.pick(&ODD_COLORS),
            Attribute::NORMAL => self.pick(&NORMALS),
            Attribute::TEX_COORD if !self.one_in(4) => [self.float(), 0.5, 0.0, 1.0],
            _ => self.pick(&COLORS),
        }
    }

    pub(super) fn attribute(&mut self) {
        let attribute = self.some_attribute();
        let value = self.attribute_value(attribute);
        self.issue(Command::Attribute { attribute, value });
    }

    fn vertex_count(&mut self, mode: u32) -> usize {
        let is_quads = matches!(mode, GL_QUADS | GL_QUAD_STRIP);
        match self.below(64) {
            32.. if self.has(Trait::Oversized) && self.steps.len() < OVERSIZED => OVERSIZED,
            61 | 62 => 108,
            56..=60 => self.below(8),
            16.. if self.has(Trait::Culling) => 24,
            48.. => 12,
            _ => 3 + usize::from(is_quads),
        }
    }

    fn centre(&mut self) -> [f32; 3] {
        let mut centre = [0.0; 3];
        if self.has(Trait::Culling) {
            centre[self.skewed(&[0, 1, 2])] =
                self.pick(&[3.0, 0.0, -3.0, 1.1, -1.2, 1.5, 0.9, 3.0]);
        }
        centre
    }

    /// A stream of vertices. Few bytes of input decide all of it.
    pub(super) fn vertices(&mut self, count: usize) {
        let (centre, radius) = (self.centre(), self.pick(&[0.9, 0.25, 0.25, 0.05]));
        let mut rng = Rng::with_seed(self.below(8) as u64);
        let varying = self.skewed(&[0, 0, 1, 2]);
        let varying: Vec<_> = (0..varying).map(|_| self.some_attribute()).collect();
        let (late, interruption) = (self.one_in(8), self.one_in(8).then(|| self.below(count + 1)));
        let w = if self.one_in(32) { 2.0 } else { 1.0 };
        for index in 0..=count {
            if interruption == Some(index) {
                self.interruption();
            }
            if index == count {
                break;
            }
            for &attribute in varying.iter().filter(|_| index > 0 || !late) {
                let value = COLORS[rng.usize(..COLORS.len() - 1)];
                self.issue(Command::Attribute { attribute, value });
            }
            // A coarse grid makes some vertices equal.
            let [x, y, z] = centre.map(|c| c + radius * f32::from(rng.i8(-3..=3)) / 3.0);
            self.issue(Command::Attribute { attribute: Attribute::POSITION, value: [x, y, z, w] });
        }
    }

    /// Something other than a regular vertex inside `glBegin`/`glEnd`.
    fn interruption(&mut self) {
        match self.below(6) {
            0 => self.command(Opcode::Materialfv),
            1 if self.has(Trait::HalfPrimitives) => self.item(0),
            2 if self.has(Trait::OddNumbers) => {
                let value = [self.float(), self.float(), f32::NAN, 1.0];
                self.issue(Command::Attribute { attribute: Attribute::POSITION, value });
            }
            _ => self.attribute(),
        }
    }

    pub(super) fn primitive(&mut self) {
        let mode = self.mode();
        let count = self.vertex_count(mode);
        self.issue(Command::Begin { mode });
        self.vertices(count);
        self.issue(Command::End {});
    }

    pub(super) fn array_draw(&mut self) {
        let mode =
            if self.sometimes(Trait::BadArguments, 16) { BAD_ENUM } else { self.whole_mode() };
        let arrays = &ARRAYS[self.pick(&[0..1, 0..2, 0..3, 2..4, 3..5, 4..7, 5..6, 1..3])];
        let (first, count) = (self.below(8), self.pick(&[3, 4, 6, 24, 0, 1]));
        let has_position = arrays.iter().any(|array| array.attribute == Attribute::POSITION);
        if !self.has(Trait::EmptyDraws) && (count < 3 || !has_position) {
            return;
        }
        let elements = if self.one_in(2) {
            Elements::Indices(&ARRAY_DATA.2[first..][..count])
        } else {
            Elements::Range { first: first as u32, count: count as u32 }
        };
        self.steps.push(Step::DrawArrays(mode, arrays, elements));
    }

    pub(super) fn transform(&mut self) {
        let [x, y, z] = self.centre().map(|c| if c == 0.0 && self.one_in(4) { 0.1 } else { -c });
        match self.below(10) {
            0..=3 => self.issue(Command::Translatef { x, y, z }),
            4 => {
                let (angle, x) = (self.pick(&[90.0, 33.0, 0.0, 180.0]), self.pick(&[0.0, 1.0]));
                self.issue(Command::Rotatef { angle, x, y: 0.0, z: 1.0 });
            }
            5 => self.issue(Command::Scalef { x: 0.3, y: 0.3, z: -0.3 }),
            _ => {
                use Opcode::*;
                let opcodes = [LoadIdentity, LoadMatrixf, MultMatrixf, Translatef, Scalef, Rotatef];
                let opcode = self.skewed(&opcodes);
                self.command(opcode);
            }
        }
    }

    /// dlvm stops trying to cull unless it has lately been worth it.
    pub(super) fn earn_culling(&mut self) {
        self.steps.push(Step::NewList(OFF_SCREEN_LIST, GL_COMPILE));
        self.issue(Command::Begin { mode: GL_TRIANGLE_FAN });
        let vertex =
            Command::Attribute { attribute: Attribute::POSITION, value: [9.0, 0.0, 0.0, 1.0] };
        self.steps.extend([Step::Issue(vertex); 10]);
        self.issue(Command::End {});
        self.steps.push(Step::EndList);
        self.steps.extend([Step::Issue(Command::CallList { list: OFF_SCREEN_LIST }); 16]);
    }

    pub(super) fn camera(&mut self) {
        self.issue(Command::MatrixMode { mode: GL_PROJECTION });
        self.issue(Command::LoadIdentity {});
        let (right, top) = (self.pick(&[1.0, 4.0, 0.1]), self.pick(&[1.0, 0.7]));
        let (left, bottom, far) = (-1.0, -top, 5.0);
        if self.one_in(2) {
            self.issue(Command::Frustum { left, right, bottom, top, near: 1.0, far });
            self.issue(Command::Translatef { x: 0.0, y: 0.0, z: -2.0 });
        } else {
            self.issue(Command::Ortho { left, right, bottom, top, near: -1.0, far });
        }
        self.issue(Command::MatrixMode { mode: GL_MODELVIEW });
    }
}
