//! Commands that set state, and the `glPushAttrib` groups of the specification's state tables.

use dlvm::entry_points::kinds::Arg;
use dlvm::gl::*;
use dlvm::{Command, GlError, Opcode};

use super::values::{Key, Value, bits, digest, word};
use super::{Model, TEXTURE_UNITS};

pub(super) const FRONT_FACE: Key = Key::new(GL_FRONT_FACE, GL_POLYGON_BIT);
pub(super) const MATRIX_MODE: Key = Key::new(GL_MATRIX_MODE, GL_TRANSFORM_BIT);
pub(super) const ACTIVE_TEXTURE: Key = Key::new(GL_ACTIVE_TEXTURE, GL_TEXTURE_BIT);
pub(super) const LIST_BASE: Key = Key::new(GL_LIST_BASE, GL_LIST_BIT);
pub(super) const SHADE_MODEL: Key = Key::new(GL_SHADE_MODEL, GL_LIGHTING_BIT);
pub(super) const PROGRAM: Key = Key::new(GL_CURRENT_PROGRAM, 0);
pub(super) const RENDER_MODE: Key = Key::new(GL_RENDER_MODE, 0);
pub(super) const PROVOKING_VERTEX: Key = Key::new(GL_PROVOKING_VERTEX, GL_LIGHTING_BIT);
pub(super) const POLYGON_MODE: Key = Key::new(GL_POLYGON_MODE, GL_POLYGON_BIT);
pub(super) const BINDING: Key = Key::new(GL_TEXTURE_BINDING_2D, GL_TEXTURE_BIT);
pub(super) const OPEN_QUERY: Key = Key::new(GL_CURRENT_QUERY, 0);

/// Programs with higher names do not exist.
pub(super) const LAST_PROGRAM: u32 = 2;

/// The commands that put a new context's settings in place.
pub(super) const INITIAL: &[Command<'_>] = &[
    Command::MatrixMode { mode: GL_MODELVIEW },
    Command::ListBase { base: 0 },
    Command::UseProgram { program: 0 },
    Command::ShadeModel { mode: GL_SMOOTH },
    Command::PolygonMode { face: GL_FRONT_AND_BACK, mode: GL_FILL },
    Command::FrontFace { mode: GL_CCW },
    Command::CullFace { mode: GL_BACK },
    Command::PolygonOffset { factor: 0.0, units: 0.0 },
    Command::LineWidth { width: 1.0 },
    Command::LineStipple { factor: 1, pattern: 0xffff },
    Command::PointSize { size: 1.0 },
    Command::BlendFunc { sfactor: GL_ONE, dfactor: GL_ZERO },
    Command::AlphaFunc { func: GL_ALWAYS, reference: 0.0 },
    Command::ColorMask { red: true, green: true, blue: true, alpha: true },
    Command::DepthFunc { func: GL_LESS },
    Command::DepthMask { flag: true },
    Command::Enable { cap: GL_DITHER },
    Command::Enable { cap: GL_MULTISAMPLE },
];

/// The group that saves a capability besides `GL_ENABLE_BIT`, if the model has the capability.
pub(super) fn group_of_switch(cap: u32) -> Option<u32> {
    Some(match cap {
        GL_LIGHTING | GL_COLOR_MATERIAL | GL_LIGHT0..=GL_LIGHT7 => GL_LIGHTING_BIT,
        GL_NORMALIZE | GL_RESCALE_NORMAL | GL_DEPTH_CLAMP => GL_TRANSFORM_BIT,
        GL_CLIP_PLANE0..=GL_CLIP_PLANE5 => GL_TRANSFORM_BIT,
        GL_CULL_FACE | GL_POLYGON_SMOOTH | GL_POLYGON_STIPPLE => GL_POLYGON_BIT,
        GL_POLYGON_OFFSET_FILL | GL_POLYGON_OFFSET_LINE | GL_POLYGON_OFFSET_POINT => GL_POLYGON_BIT,
        GL_LINE_SMOOTH | GL_LINE_STIPPLE => GL_LINE_BIT,
        GL_POINT_SMOOTH => GL_POINT_BIT,
        GL_FOG | GL_COLOR_SUM => GL_FOG_BIT,
        GL_DEPTH_TEST => GL_DEPTH_BUFFER_BIT,
        GL_STENCIL_TEST => GL_STENCIL_BUFFER_BIT,
        GL_SCISSOR_TEST => GL_SCISSOR_BIT,
        GL_ALPHA_TEST | GL_BLEND | GL_DITHER | GL_COLOR_LOGIC_OP => GL_COLOR_BUFFER_BIT,
        GL_TEXTURE_1D | GL_TEXTURE_2D | GL_TEXTURE_3D | GL_TEXTURE_CUBE_MAP => GL_TEXTURE_BIT,
        GL_TEXTURE_GEN_S..=GL_TEXTURE_GEN_Q => GL_TEXTURE_BIT,
        GL_MULTISAMPLE => GL_MULTISAMPLE_BIT,
        GL_VERTEX_PROGRAM_ARB | GL_FRAGMENT_PROGRAM_ARB => 0,
        _ => return None,
    })
}

/// For state that is only ever compared: its name, its group, and how many of the command's
/// leading arguments choose the piece.
fn plain_setting(opcode: Opcode) -> Option<(u32, u32, usize)> {
    use Opcode::*;
    Some(match opcode {
        Lightf | Lighti | Lightfv | Lightiv => (GL_LIGHT0, GL_LIGHTING_BIT, 2),
        LightModelf | LightModeli | LightModelfv | LightModeliv => {
            (GL_LIGHT_MODEL_AMBIENT, GL_LIGHTING_BIT, 1)
        }
        Fogf | Fogi | Fogfv | Fogiv => (GL_FOG_MODE, GL_FOG_BIT, 1),
        TexEnvf | TexEnvi | TexEnvfv | TexEnviv => (GL_TEXTURE_ENV, GL_TEXTURE_BIT, 2),
        TexGenf | TexGeni | TexGenfv | TexGeniv => (GL_TEXTURE_GEN_MODE, GL_TEXTURE_BIT, 2),
        TexParameterf | TexParameteri | TexParameterfv | TexParameteriv => {
            (GL_TEXTURE, GL_TEXTURE_BIT, 2)
        }
        PointParameterf | PointParameteri | PointParameterfv | PointParameteriv => {
            (GL_POINT_SIZE_MIN, GL_POINT_BIT, 1)
        }
        ClipPlane => (GL_CLIP_PLANE0, GL_TRANSFORM_BIT, 1),
        Hint => (GL_FOG_HINT, GL_HINT_BIT, 1),
        Viewport => (GL_VIEWPORT, GL_VIEWPORT_BIT, 0),
        DepthRange => (GL_DEPTH_RANGE, GL_VIEWPORT_BIT, 0),
        Scissor => (GL_SCISSOR_BOX, GL_SCISSOR_BIT, 0),
        StencilFunc => (GL_STENCIL_FUNC, GL_STENCIL_BUFFER_BIT, 0),
        StencilOp => (GL_STENCIL_FAIL, GL_STENCIL_BUFFER_BIT, 0),
        StencilMask => (GL_STENCIL_WRITEMASK, GL_STENCIL_BUFFER_BIT, 0),
        BlendEquation => (GL_BLEND_EQUATION, GL_COLOR_BUFFER_BIT, 0),
        BlendColor => (GL_BLEND_COLOR, GL_COLOR_BUFFER_BIT, 0),
        LogicOp => (GL_LOGIC_OP_MODE, GL_COLOR_BUFFER_BIT, 0),
        PolygonOffset => (GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_BIT, 0),
        LineStipple => (GL_LINE_STIPPLE_PATTERN, GL_LINE_BIT, 0),
        ColorMask => (GL_COLOR_WRITEMASK, GL_COLOR_BUFFER_BIT, 0),
        _ => return None,
    })
}

/// A command's opcode and arguments, as one value.
pub(super) fn digest_of(command: &Command<'_>) -> Value {
    use bytemuck::{bytes_of, cast_slice};
    let bytes = |arg: &Arg<'_>| match arg {
        Arg::Bool(value) => digest(value),
        Arg::Byte(value) => digest(value),
        Arg::Ubyte(value) => digest(value),
        Arg::Short(value) => digest(value),
        Arg::Ushort(value) => digest(value),
        Arg::Int(value) => digest(value),
        Arg::Uint(value) => digest(value),
        Arg::Float(value) => digest(bytes_of(value)),
        Arg::Double(value) => digest(bytes_of(value)),
        Arg::Bytes(values) => digest(values),
        Arg::Ubytes(values) => digest(values),
        Arg::Shorts(values) => digest(values),
        Arg::Ushorts(values) => digest(values),
        Arg::Ints(values) => digest(values),
        Arg::Uints(values) => digest(values),
        Arg::Floats(values) => digest(cast_slice::<_, u8>(values)),
        Arg::Doubles(values) => digest(cast_slice::<_, u8>(values)),
        Arg::Plane(values) => digest(bytes_of(values)),
    };
    command.args().iter().fold(digest(command.opcode()), |all, arg| digest((all, bytes(arg))))
}

pub(super) fn valid_enum(is_valid: bool) -> Result<(), GlError> {
    if is_valid { Ok(()) } else { Err(GlError::InvalidEnum) }
}

/// The faces that `face` stands for.
pub(super) fn faces(face: u32) -> Result<&'static [u32], GlError> {
    match face {
        GL_FRONT => Ok(&[GL_FRONT]),
        GL_BACK => Ok(&[GL_BACK]),
        GL_FRONT_AND_BACK => Ok(&[GL_FRONT, GL_BACK]),
        _ => Err(GlError::InvalidEnum),
    }
}

fn size_setting(name: u32, group: u32, size: f32) -> Result<(Key, Value), GlError> {
    let setting = (Key::new(name, group), bits([size, 0.0, 0.0, 0.0]));
    if size <= 0.0 { Err(GlError::InvalidValue) } else { Ok(setting) }
}

fn blend_setting(factors: [u32; 4]) -> Result<(Key, Value), GlError> {
    let is_factor = |factor| {
        matches!(factor, GL_ZERO | GL_ONE | GL_SRC_COLOR..=GL_SRC_ALPHA_SATURATE)
            || (GL_CONSTANT_COLOR..=GL_ONE_MINUS_CONSTANT_ALPHA).contains(&factor)
    };
    valid_enum(factors.into_iter().all(is_factor))?;
    Ok((Key::new(GL_BLEND_SRC, GL_COLOR_BUFFER_BIT), factors))
}

impl Model {
    pub(super) fn unit(&self) -> u32 {
        self.selectors.get(ACTIVE_TEXTURE)[0] - GL_TEXTURE0
    }

    fn switch_key(&self, cap: u32) -> Option<Key> {
        let group = group_of_switch(cap)?;
        let unit = if group == GL_TEXTURE_BIT { self.unit() } else { 0 };
        Some(Key::new(cap, group | GL_ENABLE_BIT).of(unit))
    }

    pub(super) fn is_enabled(&self, cap: u32) -> bool {
        self.switch_key(cap).is_some_and(|key| self.settings.get(key)[0] != 0)
    }

    pub(super) fn bound_texture(&self, target: u32) -> u32 {
        self.settings.get(BINDING.of(self.unit()).of(target))[0]
    }

    /// Stores a switch or a binding. These start as 0, so that value has no entry.
    fn set_or_clear(&mut self, key: Key, value: u32) {
        match value {
            0 => self.settings_mut().remove_if(|other, _| other == key),
            _ => self.set(key, word(value)),
        }
    }

    fn switch(&mut self, cap: u32, is_on: bool) -> Result<(), GlError> {
        let key = self.switch_key(cap).ok_or(GlError::InvalidEnum)?;
        if cap == GL_COLOR_MATERIAL {
            self.retracking(|model| model.set_or_clear(key, is_on.into()));
        } else {
            self.set_or_clear(key, is_on.into());
        }
        Ok(())
    }

    fn bind_texture(&mut self, target: u32, texture: u32) -> Result<(), GlError> {
        valid_enum(matches!(target, GL_TEXTURE_1D | GL_TEXTURE_2D | GL_TEXTURE_3D))?;
        if texture != 0 && *self.texture_targets.entry(texture).or_insert(target) != target {
            return Err(GlError::InvalidOperation);
        }
        self.set_or_clear(BINDING.of(self.unit()).of(target), texture);
        Ok(())
    }

    fn set_plainly(&mut self, command: &Command<'_>) -> Result<bool, GlError> {
        let Some((name, group, choosers)) = plain_setting(command.opcode()) else {
            return Ok(false);
        };
        self.check_enums(command)?;
        let mut key = Key::new(name, group);
        for arg in &command.args()[..choosers] {
            key = if let Arg::Uint(chooser) = *arg { key.of(chooser) } else { key };
        }
        let is_in_eye_space = name == GL_CLIP_PLANE0
            || matches!(key.of[0], GL_POSITION | GL_SPOT_DIRECTION | GL_EYE_PLANE);
        let modelview = is_in_eye_space.then(|| self.top(0).bits());
        key = match name {
            GL_TEXTURE => key.of(self.bound_texture(key.of[1])),
            GL_TEXTURE_ENV | GL_TEXTURE_GEN_MODE => key.of(self.unit()),
            _ => key,
        };
        self.set(key, digest((digest_of(command), modelview)));
        Ok(true)
    }

    /// Runs a command that sets state, or returns false if it is none.
    pub(super) fn change_setting(&mut self, command: &Command<'_>) -> Result<bool, GlError> {
        let is_comparison = |func| valid_enum((GL_NEVER..=GL_ALWAYS).contains(&func));
        let (key, value) = match *command {
            Command::Enable { cap } => return self.switch(cap, true).map(|()| true),
            Command::Disable { cap } => return self.switch(cap, false).map(|()| true),
            Command::BindTexture { target, texture } => {
                return self.bind_texture(target, texture).map(|()| true);
            }
            Command::MatrixMode { mode } => {
                valid_enum(matches!(mode, GL_MODELVIEW | GL_PROJECTION | GL_TEXTURE | GL_COLOR))?;
                (MATRIX_MODE, word(mode))
            }
            Command::ActiveTexture { texture } => {
                valid_enum((GL_TEXTURE0..GL_TEXTURE0 + TEXTURE_UNITS).contains(&texture))?;
                (ACTIVE_TEXTURE, word(texture))
            }
            Command::ListBase { base } => (LIST_BASE, word(base)),
            Command::UseProgram { program: program @ ..=LAST_PROGRAM } => (PROGRAM, word(program)),
            Command::UseProgram { .. } => return Err(GlError::InvalidValue),
            Command::ShadeModel { mode } => {
                valid_enum(mode == GL_FLAT || mode == GL_SMOOTH)?;
                (SHADE_MODEL, word(mode))
            }
            Command::PolygonMode { face, mode } => {
                valid_enum(matches!(mode, GL_POINT | GL_LINE | GL_FILL))?;
                let mut modes = self.settings.get(POLYGON_MODE);
                faces(face)?.iter().for_each(|&face| modes[usize::from(face == GL_BACK)] = mode);
                (POLYGON_MODE, modes)
            }
            Command::FrontFace { mode } => {
                valid_enum(mode == GL_CW || mode == GL_CCW)?;
                (FRONT_FACE, word(mode))
            }
            Command::CullFace { mode } => {
                faces(mode)?;
                (Key::new(GL_CULL_FACE_MODE, GL_POLYGON_BIT), word(mode))
            }
            Command::LineWidth { width } => size_setting(GL_LINE_WIDTH, GL_LINE_BIT, width)?,
            Command::PointSize { size } => size_setting(GL_POINT_SIZE, GL_POINT_BIT, size)?,
            Command::BlendFunc { sfactor, dfactor } => {
                blend_setting([sfactor, dfactor, sfactor, dfactor])?
            }
            Command::BlendFuncSeparate { src_rgb, dst_rgb, src_alpha, dst_alpha } => {
                blend_setting([src_rgb, dst_rgb, src_alpha, dst_alpha])?
            }
            Command::AlphaFunc { func, reference } => {
                is_comparison(func)?;
                let key = Key::new(GL_ALPHA_TEST_FUNC, GL_COLOR_BUFFER_BIT);
                (key, [func, reference.to_bits(), 0, 0])
            }
            Command::DepthFunc { func } => {
                is_comparison(func)?;
                (Key::new(GL_DEPTH_FUNC, GL_DEPTH_BUFFER_BIT), word(func))
            }
            Command::DepthMask { flag } => {
                (Key::new(GL_DEPTH_WRITEMASK, GL_DEPTH_BUFFER_BIT), word(flag.into()))
            }
            _ => return self.set_plainly(command),
        };
        if [MATRIX_MODE, ACTIVE_TEXTURE, LIST_BASE, SHADE_MODEL].contains(&key) {
            self.selectors.set(key, value);
        } else {
            self.set(key, value);
        }
        Ok(true)
    }
}
