//! The enumerants that OpenGL 1 allows in each place.

use dlvm::gl::*;

/// Versions after 1.1 and extensions number their enumerants from here.
const FIRST_EXTENSION: u32 = 0x8000;

/// Where extensions add to a set, the driver has the last word on theirs.
pub(super) fn is_extension(value: u32) -> bool {
    value >= FIRST_EXTENSION && name_of(value).is_some()
}

macro_rules! sets {
    ($($name:ident = [$pattern:pat] $(or $also:ident)?;)*) => {$(
        pub(super) fn $name(value: u32) -> bool {
            matches!(value, $pattern) $(|| $also(value))?
        }
    )*};
}

sets! {
    capability = [GL_POINT_SMOOTH | GL_LINE_SMOOTH | GL_LINE_STIPPLE | GL_POLYGON_SMOOTH
        | GL_POLYGON_STIPPLE | GL_CULL_FACE | GL_LIGHTING | GL_COLOR_MATERIAL | GL_FOG
        | GL_DEPTH_TEST | GL_STENCIL_TEST | GL_NORMALIZE | GL_ALPHA_TEST | GL_DITHER | GL_BLEND
        | GL_INDEX_LOGIC_OP | GL_COLOR_LOGIC_OP | GL_SCISSOR_TEST
        | GL_TEXTURE_GEN_S..=GL_TEXTURE_GEN_Q | GL_AUTO_NORMAL | GL_TEXTURE_1D | GL_TEXTURE_2D
        | GL_MAP1_COLOR_4..=GL_MAP1_VERTEX_4 | GL_MAP2_COLOR_4..=GL_MAP2_VERTEX_4
        | GL_POLYGON_OFFSET_POINT | GL_POLYGON_OFFSET_LINE
        | GL_CLIP_DISTANCE0..=GL_CLIP_DISTANCE7 | GL_LIGHT0..=GL_LIGHT7] or is_extension;
    face = [GL_FRONT | GL_BACK | GL_FRONT_AND_BACK];
    comparison = [GL_NEVER..=GL_ALWAYS];
    material_color = [GL_AMBIENT | GL_DIFFUSE | GL_SPECULAR | GL_EMISSION | GL_AMBIENT_AND_DIFFUSE];
    material_parameter = [GL_SHININESS | GL_COLOR_INDEXES] or material_color;
    light_model_parameter = [GL_LIGHT_MODEL_LOCAL_VIEWER..=GL_LIGHT_MODEL_AMBIENT] or is_extension;
    fog_parameter = [GL_FOG_INDEX..=GL_FOG_COLOR] or is_extension;
    fog_mode = [GL_LINEAR | GL_EXP | GL_EXP2];
    hint_target = [GL_PERSPECTIVE_CORRECTION_HINT..=GL_FOG_HINT] or is_extension;
    blend_factor = [GL_ZERO | GL_ONE | GL_SRC_COLOR..=GL_SRC_ALPHA_SATURATE] or is_extension;
    stencil_operation = [GL_ZERO | GL_INVERT | GL_KEEP..=GL_DECR | GL_INCR_WRAP | GL_DECR_WRAP];
    texture_target = [GL_TEXTURE_1D | GL_TEXTURE_2D] or is_extension;
    flat_image_target = [GL_TEXTURE_2D] or is_extension;
    texture_parameter = [GL_TEXTURE_MAG_FILTER..=GL_TEXTURE_WRAP_T | GL_TEXTURE_BORDER_COLOR] or is_extension;
    magnifying_filter = [GL_NEAREST | GL_LINEAR];
    minifying_filter = [GL_NEAREST_MIPMAP_NEAREST..=GL_LINEAR_MIPMAP_LINEAR] or magnifying_filter;
    wrap_mode = [GL_CLAMP | GL_REPEAT] or is_extension;
    environment_target = [GL_TEXTURE_ENV] or is_extension;
    environment_parameter = [GL_TEXTURE_ENV_MODE | GL_TEXTURE_ENV_COLOR | GL_ALPHA_SCALE] or is_extension;
    environment_mode = [GL_MODULATE | GL_DECAL | GL_BLEND | GL_REPLACE | GL_ADD] or is_extension;
    generation_mode = [GL_EYE_LINEAR..=GL_SPHERE_MAP] or is_extension;
    pixel_format = [GL_COLOR_INDEX..=GL_LUMINANCE_ALPHA] or is_extension;
    pixel_type = [GL_BYTE..=GL_FLOAT | GL_HALF_FLOAT | GL_BITMAP] or is_extension;
    color_buffer = [GL_NONE | GL_FRONT_LEFT..=GL_AUX3] or is_extension;
}
