//! The errors that a command's arguments decide, whatever the state.

use dlvm::Command;
use dlvm::GlError::{InvalidEnum, InvalidValue};
use dlvm::entry_points::prelude::{map_len, vector_len};
use dlvm::gl::*;

use super::{Fault, enums as is, require};

type Checked = Result<(), Fault>;

fn known(condition: bool) -> Checked {
    require(condition, InvalidEnum, "it does not take this enum")
}

fn valid(condition: bool, reason: &'static str) -> Checked {
    require(condition, InvalidValue, reason)
}

fn sizes(sizes: &[i32]) -> Checked {
    valid(sizes.iter().all(|&size| size >= 0), "a size is negative")
}

/// A parameter's first value, and whether it came from the vector form of a command.
#[derive(Clone, Copy)]
struct Setting {
    first: f32,
    is_vector: bool,
}

impl Setting {
    fn scalar(first: f32) -> Setting {
        Setting { first, is_vector: false }
    }

    fn floats(values: &[f32]) -> Setting {
        Setting { first: values.first().copied().unwrap_or(0.0), is_vector: true }
    }

    fn ints(values: &[i32]) -> Setting {
        Setting { first: values.first().map_or(0.0, |&first| first as f32), is_vector: true }
    }

    fn suits(self, pname: u32) -> Checked {
        require(self.is_vector || vector_len(pname) == 1, InvalidEnum, "this needs the vector form")
    }

    fn is_in(self, set: fn(u32) -> bool) -> Checked {
        known(set(self.first as u32))
    }

    fn is_exponent(self) -> Checked {
        valid(!(self.first < 0.0 || self.first > 128.0), "the exponent is not between 0 and 128")
    }

    fn is_not_negative(self) -> Checked {
        valid(self.first >= 0.0 || self.first.is_nan(), "the value is negative")
    }
}

fn light(light: u32, pname: u32, value: Setting) -> Checked {
    known((GL_LIGHT0..=GL_LIGHT7).contains(&light))?;
    known((GL_AMBIENT..=GL_QUADRATIC_ATTENUATION).contains(&pname))?;
    value.suits(pname)?;
    match pname {
        GL_SPOT_EXPONENT => value.is_exponent(),
        GL_SPOT_CUTOFF => valid(
            !(value.first < 0.0 || value.first > 90.0) || value.first == 180.0,
            "the cutoff is neither 180 nor between 0 and 90",
        ),
        GL_CONSTANT_ATTENUATION.. => value.is_not_negative(),
        _ => Ok(()),
    }
}

fn light_model(pname: u32, value: Setting) -> Checked {
    known(is::light_model_parameter(pname)).and(value.suits(pname))
}

fn fog(pname: u32, value: Setting) -> Checked {
    known(is::fog_parameter(pname)).and(value.suits(pname)).and(match pname {
        GL_FOG_MODE => value.is_in(is::fog_mode),
        GL_FOG_DENSITY => value.is_not_negative(),
        _ => Ok(()),
    })
}

fn texture_parameter(target: u32, pname: u32, value: Setting) -> Checked {
    known(is::texture_target(target) && is::texture_parameter(pname))?;
    match pname {
        GL_TEXTURE_MAG_FILTER => value.is_in(is::magnifying_filter),
        GL_TEXTURE_MIN_FILTER => value.is_in(is::minifying_filter),
        GL_TEXTURE_WRAP_S | GL_TEXTURE_WRAP_T | GL_TEXTURE_WRAP_R => value.is_in(is::wrap_mode),
        _ => value.suits(pname),
    }
}

fn texture_environment(target: u32, pname: u32, value: Setting) -> Checked {
    known(is::environment_target(target) && is::environment_parameter(pname))?;
    match pname {
        GL_TEXTURE_ENV_MODE => value.is_in(is::environment_mode),
        GL_RGB_SCALE | GL_ALPHA_SCALE => {
            valid([1.0, 2.0, 4.0].contains(&value.first), "the scale is not 1, 2 or 4")
        }
        _ => value.suits(pname),
    }
}

fn texture_generation(coord: u32, pname: u32, value: Setting) -> Checked {
    known(matches!((coord, pname), (GL_S..=GL_Q, GL_TEXTURE_GEN_MODE..=GL_EYE_PLANE)))?;
    if pname == GL_TEXTURE_GEN_MODE { value.is_in(is::generation_mode) } else { value.suits(pname) }
}

fn pixels(size: &[i32], format: u32, type_: u32) -> Checked {
    sizes(size).and(known(is::pixel_format(format) && is::pixel_type(type_)))
}

fn mipmap(level: i32, border: i32) -> Checked {
    valid(level >= 0, "the level is negative")
        .and(valid(matches!(border, 0 | 1), "the border is not 0 or 1"))
}

fn map(target: u32, axes: &[(i32, i32)], has_extent: bool) -> Checked {
    valid(has_extent, "the domain is empty")?;
    known(map_len(target, &[(4, 1); 2][..axes.len()]) > 0)?;
    valid(map_len(target, axes) > 0, "a stride or an order is too small")
}

pub(super) fn check(command: &Command<'_>) -> Checked {
    use Command as C;
    let (scalar, floats, ints) = (Setting::scalar, Setting::floats, Setting::ints);
    match *command {
        C::Begin { mode } => known(mode <= GL_PATCHES),
        C::Enable { cap } | C::Disable { cap } => known(is::capability(cap)),
        C::Hint { target, mode } => {
            known(is::hint_target(target) && matches!(mode, GL_DONT_CARE..=GL_NICEST))
        }

        C::MatrixMode { mode } => known(matches!(mode, GL_MODELVIEW..=GL_TEXTURE)),
        C::Frustum { near, far, .. } if near <= 0.0 || far <= 0.0 => {
            valid(false, "near and far must be positive")
        }
        C::Frustum { left, right, bottom, top, near, far }
        | C::Ortho { left, right, bottom, top, near, far } => {
            valid(left != right && bottom != top && near != far, "the view has no volume")
        }
        C::Viewport { width, height, .. }
        | C::Scissor { width, height, .. }
        | C::Bitmap { width, height, .. } => sizes(&[width, height]),
        C::ClipPlane { plane, .. } => known(matches!(plane, GL_CLIP_DISTANCE0..=GL_CLIP_DISTANCE7)),

        C::ShadeModel { mode } => known(matches!(mode, GL_FLAT | GL_SMOOTH)),
        C::ColorMaterial { face, mode } => known(is::face(face) && is::material_color(mode)),
        C::Materialfv { face, pname, params } => {
            known(is::face(face) && is::material_parameter(pname))?;
            if pname == GL_SHININESS { floats(params).is_exponent() } else { Ok(()) }
        }
        C::Lightf { light: which, pname, param } => light(which, pname, scalar(param)),
        C::Lighti { light: which, pname, param } => light(which, pname, scalar(param as f32)),
        C::Lightfv { light: which, pname, params } => light(which, pname, floats(params)),
        C::Lightiv { light: which, pname, params } => light(which, pname, ints(params)),
        C::LightModelf { pname, param } => light_model(pname, scalar(param)),
        C::LightModeli { pname, param } => light_model(pname, scalar(param as f32)),
        C::LightModelfv { pname, params } => light_model(pname, floats(params)),
        C::LightModeliv { pname, params } => light_model(pname, ints(params)),
        C::Fogf { pname, param } => fog(pname, scalar(param)),
        C::Fogi { pname, param } => fog(pname, scalar(param as f32)),
        C::Fogfv { pname, params } => fog(pname, floats(params)),
        C::Fogiv { pname, params } => fog(pname, ints(params)),

        C::PointSize { size } | C::LineWidth { width: size } => {
            valid(size > 0.0 || size.is_nan(), "the size must be positive")
        }
        C::CullFace { mode } => known(is::face(mode)),
        C::FrontFace { mode } => known(matches!(mode, GL_CW | GL_CCW)),
        C::PolygonMode { face, mode } => {
            known(is::face(face) && matches!(mode, GL_POINT..=GL_FILL))
        }

        C::ActiveTexture { texture } => known(texture.wrapping_sub(GL_TEXTURE0) < 192),
        C::BindTexture { target, .. } => known(is::texture_target(target)),
        C::TexParameterf { target, pname, param } => {
            texture_parameter(target, pname, scalar(param))
        }
        C::TexParameteri { target, pname, param } => {
            texture_parameter(target, pname, scalar(param as f32))
        }
        C::TexParameterfv { target, pname, params } => {
            texture_parameter(target, pname, floats(params))
        }
        C::TexParameteriv { target, pname, params } => {
            texture_parameter(target, pname, ints(params))
        }
        C::TexEnvf { target, pname, param } => texture_environment(target, pname, scalar(param)),
        C::TexEnvi { target, pname, param } => {
            texture_environment(target, pname, scalar(param as f32))
        }
        C::TexEnvfv { target, pname, params } => texture_environment(target, pname, floats(params)),
        C::TexEnviv { target, pname, params } => texture_environment(target, pname, ints(params)),
        C::TexGenf { coord, pname, param } => texture_generation(coord, pname, scalar(param)),
        C::TexGeni { coord, pname, param } => {
            texture_generation(coord, pname, scalar(param as f32))
        }
        C::TexGenfv { coord, pname, params } => texture_generation(coord, pname, floats(params)),
        C::TexGeniv { coord, pname, params } => texture_generation(coord, pname, ints(params)),
        C::TexImage1D { target, level, width, border, format, type_, .. } => {
            known(matches!(target, GL_TEXTURE_1D | GL_PROXY_TEXTURE_1D))?;
            mipmap(level, border).and(pixels(&[width], format, type_))
        }
        C::TexImage2D { target, level, width, height, border, format, type_, .. } => {
            known(is::flat_image_target(target))?;
            mipmap(level, border).and(pixels(&[width, height], format, type_))
        }
        C::TexSubImage2D { target, level, width, height, format, type_, .. } => {
            known(is::flat_image_target(target))?;
            mipmap(level, 0).and(pixels(&[width, height], format, type_))
        }
        C::DrawPixels { width, height, format, type_, .. } => {
            pixels(&[width, height], format, type_)
        }
        C::CopyPixels { width, height, type_, .. } => sizes(&[width, height])
            .and(known(matches!(type_, GL_COLOR..=GL_STENCIL) || is::is_extension(type_))),

        C::AlphaFunc { func, .. } | C::StencilFunc { func, .. } | C::DepthFunc { func } => {
            known(is::comparison(func))
        }
        C::StencilOp { fail, zfail, zpass } => {
            known([fail, zfail, zpass].into_iter().all(is::stencil_operation))
        }
        C::BlendFunc { sfactor, dfactor } => {
            known(is::blend_factor(sfactor) && is::blend_factor(dfactor))
        }
        C::BlendFuncSeparate { src_rgb, dst_rgb, src_alpha, dst_alpha } => {
            known([src_rgb, dst_rgb, src_alpha, dst_alpha].into_iter().all(is::blend_factor))
        }
        C::BlendEquation { mode } => known(is::is_extension(mode)),
        C::LogicOp { opcode } => known(matches!(opcode, GL_CLEAR..=GL_SET)),
        C::DrawBuffer { buffer } | C::ReadBuffer { buffer } => known(is::color_buffer(buffer)),
        C::Accum { op, .. } => known(matches!(op, GL_ACCUM..=GL_ADD)),
        C::Clear { mask } => {
            let buffers = GL_COLOR_BUFFER_BIT
                | GL_DEPTH_BUFFER_BIT
                | GL_STENCIL_BUFFER_BIT
                | GL_ACCUM_BUFFER_BIT;
            valid(mask & !buffers == 0, "the mask has a bit that is not a buffer")
        }

        C::Map1f { target, u1, u2, stride, order, .. } => map(target, &[(stride, order)], u1 != u2),
        C::Map2f { target, u1, u2, ustride, uorder, v1, v2, vstride, vorder, .. } => {
            map(target, &[(ustride, uorder), (vstride, vorder)], u1 != u2 && v1 != v2)
        }
        C::MapGrid1f { un, .. } => valid(un > 0, "the grid has no steps"),
        C::MapGrid2f { un, vn, .. } => valid(un > 0 && vn > 0, "the grid has no steps"),
        C::EvalMesh1 { mode, .. } => known(matches!(mode, GL_POINT | GL_LINE)),
        C::EvalMesh2 { mode, .. } => known(matches!(mode, GL_POINT..=GL_FILL)),
        _ => Ok(()),
    }
}
