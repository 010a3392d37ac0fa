//! Pieces of state that act on each other. A program keeps to one theme, so that they meet often.

use dlvm::Opcode::{self, *};
use dlvm::gl::*;

pub(super) struct Theme {
    pub commands: &'static [Opcode],
    pub switches: &'static [u32],
    /// The `glPushAttrib` groups.
    pub groups: &'static [u32],
}

#[rustfmt::skip]
pub(super) const THEMES: [&Theme; 6] = [
    &Theme {
        commands: &[Materialfv, ColorMaterial, Materialfv, ShadeModel],
        switches: &[GL_COLOR_MATERIAL, GL_LIGHTING],
        groups: &[GL_LIGHTING_BIT, GL_CURRENT_BIT, GL_ENABLE_BIT],
    },
    &Theme {
        commands: &[ActiveTexture, BindTexture, ActiveTexture, TexParameteri, TexEnvi, TexImage2D],
        switches: &[GL_TEXTURE_2D, GL_TEXTURE_GEN_S],
        groups: &[GL_ENABLE_BIT, GL_TEXTURE_BIT],
    },
    &Theme {
        commands: &[PolygonMode, PolygonMode, ShadeModel, LineWidth],
        switches: &[GL_POLYGON_SMOOTH, GL_LINE_STIPPLE],
        groups: &[GL_POLYGON_BIT, GL_LINE_BIT, GL_CURRENT_BIT],
    },
    &Theme {
        commands: &[Lightfv, Lightfv, Fogf, TexGenfv, LightModeli, StencilFunc, ClipPlane],
        switches: &[GL_CLIP_PLANE0, GL_SCISSOR_TEST, GL_LIGHTING],
        groups: &[GL_LIGHTING_BIT, GL_FOG_BIT, GL_TRANSFORM_BIT],
    },
    &Theme {
        commands: &[MatrixMode, MatrixMode, ListBase, ActiveTexture, RasterPos4f, Ortho],
        switches: &[GL_NORMALIZE, GL_DEPTH_TEST],
        groups: &[GL_TRANSFORM_BIT, GL_LIST_BIT, GL_TEXTURE_BIT],
    },
    &Theme {
        commands: &[
            DepthMask, DepthFunc, BlendFunc, BlendFuncSeparate, ColorMask, Clear, FrontFace,
            CullFace, PointSize, LineStipple, AlphaFunc, PolygonOffset,
        ],
        switches: &[GL_BLEND, GL_DEPTH_TEST, GL_CULL_FACE],
        groups: &[GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT, GL_POLYGON_BIT, GL_POINT_BIT],
    },
];
