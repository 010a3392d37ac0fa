//! Arguments for any row of the command table. They come from small pools, so that they repeat.

use std::sync::LazyLock;

use dlvm::entry_points::Param;
use dlvm::entry_points::kinds::{Arg, Kind};
use dlvm::gl::*;
use dlvm::{Command, Opcode};

use super::{Generator, Trait};
use crate::model::BAD_ENUM;

const POOL_LEN: usize = 1 << 10;
const PLAIN_FLOATS: [f32; 8] = [1.0, 0.0, 0.5, 0.25, 2.0, -1.0, 0.2, 0.8];
const ODD_FLOATS: [f32; 8] = [-0.0, f32::NAN, f32::INFINITY, 1e-40, 1e7, -1e7, 1e30, 200.0];

pub(super) const COLORS: [[f32; 4]; 6] = [
    [1.0; 4],
    [0.7, 0.1, 0.3, 1.0],
    [0.2, 0.2, 0.2, 1.0],
    [0.0, 0.0, 0.0, 1.0],
    [0.8, 0.8, 0.8, 1.0],
    [0.1, 0.9, 0.5, 0.5],
];
pub(super) const ODD_COLORS: [[f32; 4]; 3] =
    [[-0.0, 0.0, 0.0, 1.0], [f32::NAN, 1.0, 1.0, 1.0], [200.0, -1.0, 0.0, 0.0]];

#[rustfmt::skip]
const MATRICES: [[f32; 16]; 5] = [
    [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, -3.0, 0.0, 0.0, 1.0],
    [0.0, 1.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.1, 0.0, 0.0, 1.0],
    [0.3, 0.0, 0.0, 0.0, 0.1, 0.3, 0.0, 0.0, 0.0, 0.0, 0.3, 0.0, 0.0, 0.0, 0.0, 1.0],
    [1.0, 0.0, 0.0, 0.4, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, -1.0, 0.0, 0.0, 0.0, 1.0],
    [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.5, 0.0, 1.0],
];

static FLOATS: LazyLock<Vec<f32>> =
    LazyLock::new(|| COLORS.as_flattened().iter().copied().cycle().take(POOL_LEN).collect());
static WORDS: LazyLock<Vec<u32>> = LazyLock::new(|| (0..POOL_LEN as u32).map(|i| i % 3).collect());
static BYTES: LazyLock<Vec<u8>> =
    LazyLock::new(|| (0..POOL_LEN).map(|i| (i * 89 + 200) as u8).collect());

const FACES: &[u32] = &[GL_FRONT_AND_BACK, GL_FRONT, GL_BACK];
const MATERIAL_COLORS: &[u32] =
    &[GL_AMBIENT_AND_DIFFUSE, GL_DIFFUSE, GL_AMBIENT, GL_SPECULAR, GL_EMISSION];

/// The ordinary capabilities that programs enable.
#[rustfmt::skip]
pub const SWITCHES: &[u32] = &[
    GL_LIGHTING, GL_COLOR_MATERIAL, GL_TEXTURE_2D, GL_LIGHT0, GL_DEPTH_TEST, GL_BLEND,
    GL_LINE_STIPPLE, GL_CLIP_PLANE0,
    GL_LIGHT1, GL_LIGHT2, GL_LIGHT3, GL_LIGHT4, GL_LIGHT5, GL_LIGHT6, GL_LIGHT7, GL_NORMALIZE,
    GL_RESCALE_NORMAL, GL_CULL_FACE, GL_POLYGON_SMOOTH, GL_POLYGON_STIPPLE, GL_POLYGON_OFFSET_FILL,
    GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT, GL_LINE_SMOOTH, GL_POINT_SMOOTH, GL_FOG,
    GL_COLOR_SUM, GL_STENCIL_TEST, GL_SCISSOR_TEST, GL_ALPHA_TEST, GL_DITHER, GL_COLOR_LOGIC_OP,
    GL_TEXTURE_1D, GL_TEXTURE_3D, GL_TEXTURE_GEN_S, GL_TEXTURE_GEN_T, GL_TEXTURE_GEN_R,
    GL_TEXTURE_GEN_Q, GL_MULTISAMPLE,
];
const HAZARDOUS_SWITCHES: &[u32] =
    &[GL_DEPTH_CLAMP, GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB];

#[rustfmt::skip]
const GROUPS: &[u32] = &[
    GL_CURRENT_BIT, GL_ENABLE_BIT, GL_LIGHTING_BIT, GL_ALL_ATTRIB_BITS, GL_POLYGON_BIT,
    GL_TEXTURE_BIT, GL_TRANSFORM_BIT, GL_LINE_BIT, GL_POINT_BIT, GL_COLOR_BUFFER_BIT,
    GL_DEPTH_BUFFER_BIT, GL_LIST_BIT, GL_FOG_BIT, GL_STENCIL_BUFFER_BIT,
];

/// Valid values of an enumerant parameter. One that has none here gets an arbitrary number.
#[rustfmt::skip]
fn enumerants(function: &str, param: &str) -> &'static [u32] {
    let is = |prefix: &str| function.starts_with(prefix);
    match param {
        "face" => FACES,
        "light" => &[GL_LIGHT0, GL_LIGHT1],
        "plane" => &[GL_CLIP_PLANE0, GL_CLIP_PLANE1],
        "coord" => &[GL_S, GL_T],
        "texture" => &[GL_TEXTURE0, GL_TEXTURE1, GL_TEXTURE2],
        "func" => &[GL_LESS, GL_ALWAYS, GL_LEQUAL, GL_GREATER],
        "fail" | "zfail" | "zpass" => &[GL_KEEP, GL_INCR],
        "format" | "internalformat" => &[GL_RGBA, GL_LUMINANCE],
        "opcode" => &[GL_COPY, GL_XOR],
        "buffer" => &[GL_BACK, GL_FRONT],
        "op" => &[GL_ACCUM, GL_RETURN],
        "map" => &[GL_PIXEL_MAP_R_TO_R],
        "type_" if is("glCopyPixels") => &[GL_COLOR],
        "type_" => &[GL_UNSIGNED_BYTE],
        _ if is("glBlendFunc") => &[GL_ONE, GL_ZERO, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_CONSTANT_COLOR],
        _ if is("glBlendEquation") => &[GL_FUNC_ADD, GL_MAX],
        _ if is("glMatrixMode") => &[GL_MODELVIEW, GL_PROJECTION, GL_MODELVIEW, GL_TEXTURE, GL_MODELVIEW, GL_COLOR],
        _ if is("glShadeModel") => &[GL_SMOOTH, GL_FLAT],
        _ if is("glFrontFace") => &[GL_CCW, GL_CW],
        _ if is("glCullFace") => FACES,
        _ if is("glPolygonMode") => &[GL_FILL, GL_LINE, GL_FILL, GL_POINT],
        _ if is("glColorMaterial") => MATERIAL_COLORS,
        _ if is("glMaterial") => &[
            GL_AMBIENT_AND_DIFFUSE, GL_DIFFUSE, GL_AMBIENT, GL_SPECULAR, GL_EMISSION, GL_SHININESS,
            GL_COLOR_INDEXES,
        ],
        _ if is("glEvalMesh") => &[GL_LINE, GL_POINT],
        _ if is("glMap1") => &[GL_MAP1_VERTEX_3, GL_MAP1_INDEX],
        _ if is("glMap2") => &[GL_MAP2_VERTEX_3, GL_MAP2_INDEX],
        _ if function.ends_with("Query") => &[GL_SAMPLES_PASSED, GL_PRIMITIVES_GENERATED],
        "target" if is("glHint") => &[GL_FOG_HINT, GL_PERSPECTIVE_CORRECTION_HINT],
        "target" if is("glTexEnv") => &[GL_TEXTURE_ENV],
        "target" if function.contains("TexImage") => &[GL_TEXTURE_2D, GL_TEXTURE_1D, GL_PROXY_TEXTURE_2D],
        "target" => &[GL_TEXTURE_2D, GL_TEXTURE_2D, GL_TEXTURE_1D],
        "mode" => &[GL_NICEST, GL_FASTEST],
        "param" if is("glTexEnv") => &[GL_MODULATE, GL_REPLACE],
        "param" if is("glTexGen") => &[GL_OBJECT_LINEAR, GL_EYE_LINEAR],
        "param" if is("glTexParameter") => &[GL_NEAREST, GL_LINEAR],
        "param" if is("glFog") => &[GL_LINEAR, GL_EXP],
        _ if is("glLightModel") => &[GL_LIGHT_MODEL_TWO_SIDE, GL_LIGHT_MODEL_AMBIENT],
        _ if is("glLight") => &[GL_POSITION, GL_DIFFUSE, GL_SPOT_DIRECTION, GL_LINEAR_ATTENUATION],
        _ if is("glFog") => &[GL_FOG_MODE, GL_FOG_COLOR, GL_FOG_DENSITY],
        _ if is("glTexEnv") => &[GL_TEXTURE_ENV_MODE, GL_TEXTURE_ENV_COLOR],
        _ if is("glTexGen") => &[GL_TEXTURE_GEN_MODE, GL_EYE_PLANE, GL_OBJECT_PLANE],
        _ if is("glTexParameter") => &[GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER],
        _ if is("glPointParameter") => &[GL_POINT_SIZE_MIN, GL_POINT_DISTANCE_ATTENUATION],
        _ if is("glPixelTransfer") => &[GL_RED_SCALE, GL_GREEN_BIAS],
        _ => &[GL_ZERO, GL_ONE],
    }
}

/// `len` elements from a pool of whole rows of four, or all that there are.
fn window<T>(pool: &'static [T], row: usize, len: usize) -> &'static [T] {
    let rest = &pool[4 * row..];
    &rest[..len.min(rest.len())]
}

impl Generator<'_> {
    pub(super) fn float(&mut self) -> f32 {
        let is_odd = self.sometimes(Trait::OddNumbers, 8);
        self.pick(if is_odd { &ODD_FLOATS } else { &PLAIN_FLOATS })
    }

    pub(super) fn attrib_mask(&mut self) -> u32 {
        if !self.has(Trait::MixedGroups) {
            return self.theme.groups[0] | self.theme.groups[1];
        }
        self.pick(self.theme.groups) | if self.one_in(2) { self.skewed(GROUPS) } else { 0 }
    }

    fn enumerant(&mut self, opcode: Opcode, param: &str) -> u32 {
        match param {
            _ if self.sometimes(Trait::BadArguments, 16) => BAD_ENUM,
            "cap" if self.sometimes(Trait::Hazards, 3) => self.pick(HAZARDOUS_SWITCHES),
            "cap" if self.one_in(4) => self.pick(SWITCHES),
            "cap" => self.pick(self.theme.switches),
            "param" if opcode == Opcode::LightModeli => self.pick(&[0, 1]),
            _ => self.pick(enumerants(opcode.name(), param)),
        }
    }

    /// An argument. A pointer gets `len` elements.
    fn argument(&mut self, opcode: Opcode, param: &Param, len: usize) -> Arg<'static> {
        let row = self.below(COLORS.len());
        match param.kind {
            Kind::Bool => Arg::Bool(row > 1),
            Kind::Byte => Arg::Byte(row as i8),
            Kind::Ubyte => Arg::Ubyte(row as u8),
            Kind::Short => Arg::Short(row as i16),
            Kind::Ushort => Arg::Ushort([0xffff, 0x0f0f, 0x3333][row % 3]),
            Kind::Int if self.sometimes(Trait::BadArguments, 16) => Arg::Int(-1),
            Kind::Int if matches!(param.name, "level" | "border") => Arg::Int(0),
            Kind::Int if matches!(opcode, Opcode::Viewport | Opcode::Scissor) => {
                Arg::Int(row as i32 + if param.name.len() > 1 { 24 } else { 0 })
            }
            Kind::Int => Arg::Int([1, 2, 0, 4, 1, 2][row]),
            Kind::Uint => Arg::Uint([0, 1, 2, 0, 1, 3][row]),
            Kind::Setting => Arg::Int(self.enumerant(opcode, param.name).cast_signed()),
            Kind::Enum => Arg::Uint(self.enumerant(opcode, param.name)),
            Kind::Mode => Arg::Uint(self.mode()),
            Kind::AttribMask => Arg::Uint(self.attrib_mask()),
            Kind::ClearMask => Arg::Uint([GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT][row % 2]),
            Kind::Float => Arg::Float(self.float()),
            Kind::Double => Arg::Double(self.float().into()),
            Kind::Plane => Arg::Plane(COLORS[row].map(|value| f64::from(value) - 0.15)),
            Kind::Floats if len == 16 => Arg::Floats(&MATRICES[row % MATRICES.len()]),
            Kind::Floats if len <= 4 && self.sometimes(Trait::OddNumbers, 8) => {
                Arg::Floats(window(ODD_COLORS.as_flattened(), row % ODD_COLORS.len(), len))
            }
            Kind::Floats | Kind::FloatTable => Arg::Floats(window(&FLOATS, row, len)),
            Kind::Ubytes | Kind::Image => Arg::Ubytes(window(&BYTES, row, len)),
            Kind::Bytes => Arg::Bytes(bytemuck::cast_slice(window(&BYTES, row, len))),
            Kind::Uints | Kind::UintTable => Arg::Uints(window(&WORDS, row, len)),
            Kind::Ints => Arg::Ints(window(bytemuck::cast_slice(&WORDS), row, len)),
            Kind::Shorts => Arg::Shorts(window(bytemuck::cast_slice(&WORDS), row, len)),
            Kind::Ushorts | Kind::UshortTable => {
                Arg::Ushorts(window(bytemuck::cast_slice(&WORDS), row, len))
            }
            Kind::Doubles => Arg::Doubles(window(&[0.5; 64], row, len)),
        }
    }

    /// A command of the table: first its plain arguments, then as much data as they call for.
    pub(super) fn row(&mut self, opcode: Opcode) -> Command<'static> {
        let params = opcode.params();
        let build =
            |args: &[Arg<'static>]| Command::from_args(opcode, args).expect("the kinds fit");
        let mut args: Vec<_> = params.iter().map(|param| self.argument(opcode, param, 0)).collect();
        let pointers = (0..params.len()).filter(|&at| params[at].kind.c_type().ends_with('*'));
        for (at, extent) in pointers.zip(build(&args).extents()) {
            args[at] = self.argument(opcode, &params[at], extent.elements());
        }
        build(&args)
    }
}
