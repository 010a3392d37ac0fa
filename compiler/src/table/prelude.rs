//! What the lengths and conversions in the table's rows refer to.

use crate::gl::*;
pub use crate::pixels::Picture;
pub use crate::{Attribute, Command};

/// The length of `n` items of `size` elements. A negative `n` is an error that reads nothing.
#[inline]
pub fn count(n: i32, size: usize) -> usize {
    usize::try_from(n).unwrap_or(0).saturating_mul(size)
}

/// The number of values that the vector form of a parameter takes.
#[inline]
pub fn vector_len(pname: u32) -> usize {
    match pname {
        GL_AMBIENT
        | GL_DIFFUSE
        | GL_SPECULAR
        | GL_EMISSION
        | GL_AMBIENT_AND_DIFFUSE
        | GL_POSITION
        | GL_LIGHT_MODEL_AMBIENT
        | GL_FOG_COLOR
        | GL_TEXTURE_ENV_COLOR
        | GL_OBJECT_PLANE
        | GL_EYE_PLANE
        | GL_TEXTURE_BORDER_COLOR
        | GL_TEXTURE_SWIZZLE_RGBA
        | GL_OFFSET_TEXTURE_MATRIX_NV
        | GL_CULL_MODES_NV => 4,
        GL_SPOT_DIRECTION | GL_COLOR_INDEXES | GL_POINT_DISTANCE_ATTENUATION | GL_CONST_EYE_NV => 3,
        _ => 1,
    }
}

/// The bytes that `glCallLists` reads.
#[inline]
pub fn call_lists_len(n: i32, type_: u32) -> usize {
    count(n, crate::names::name_size(type_).unwrap_or(0))
}

/// The values from a map's first control point to its last, given each axis's stride and order.
pub fn map_len(target: u32, axes: &[(i32, i32)]) -> usize {
    const SIZES: [usize; 9] = [4, 1, 3, 1, 2, 3, 4, 3, 4];
    let first = if axes.len() == 1 { GL_MAP1_COLOR_4 } else { GL_MAP2_COLOR_4 };
    let Some(&size) = SIZES.get(target.wrapping_sub(first) as usize) else { return 0 };
    let mut len = size;
    for &(stride, order) in axes {
        if stride < size as i32 || order < 1 {
            return 0;
        }
        len = len.saturating_add(count(order - 1, stride as usize));
    }
    len
}

/// A number that GL turns into a float, as it is or as a fraction of its range.
pub trait Component: Copy {
    /// The same number.
    fn float(self) -> f32;
    /// Integers map to -1..=1 or 0..=1 by OpenGL 1's formulas, rounded as Mesa rounds them.
    fn fraction(self) -> f32;
}

macro_rules! components {
    ($($type:ty: |$x:ident| $fraction:expr;)*) => {$(
        impl Component for $type {
            #[inline]
            fn float(self) -> f32 {
                self as f32
            }
            #[inline]
            fn fraction(self) -> f32 {
                let $x = self.float();
                $fraction
            }
        }
    )*};
}

components! {
    u8: |x| x / 255.0;
    i8: |x| (2.0 * x + 1.0) * (1.0 / 255.0);
    u16: |x| x * (1.0 / 65535.0);
    i16: |x| (2.0 * x + 1.0) * (1.0 / 65535.0);
    i32: |x| (f64::from(2.0 * x + 1.0) * (1.0 / 4_294_967_294.0)) as f32;
    f32: |x| x;
    f64: |x| x;
}

impl Component for u32 {
    #[inline]
    fn float(self) -> f32 {
        self as f32
    }
    #[inline]
    fn fraction(self) -> f32 {
        (f64::from(self) * (1.0 / 4_294_967_295.0)) as f32
    }
}

#[inline(always)]
fn completed<T: Copy, const N: usize>(values: &[T], convert: impl Fn(T) -> f32) -> [f32; 4] {
    std::array::from_fn(|i| if i < N { convert(values[i]) } else { Attribute::DEFAULT[i] })
}

/// The first `N` values, completed with (0, 0, 0, 1).
#[inline(always)]
pub fn floats<T: Component, const N: usize>(values: &[T]) -> [f32; 4] {
    completed::<T, N>(values, T::float)
}

/// The first `N` values as fractions, completed with (0, 0, 0, 1).
#[inline(always)]
pub fn normalized<T: Component, const N: usize>(values: &[T]) -> [f32; 4] {
    completed::<T, N>(values, T::fraction)
}

/// `glVertex`, `glColor` and their like.
#[inline(always)]
pub fn attribute(attribute: Attribute, value: [f32; 4]) -> Command<'static> {
    Command::Attribute { attribute, value }
}

/// `glMultiTexCoord`. GL leaves other targets undefined; like Mesa, this wraps them around.
#[inline(always)]
pub fn tex_coord(target: u32, value: [f32; 4]) -> Command<'static> {
    attribute(Attribute::tex_coord(target % Attribute::TEXTURE_UNITS), value)
}

/// `glVertexAttrib`.
#[inline(always)]
pub fn generic(index: u32, value: [f32; 4]) -> Command<'static> {
    match Attribute::generic(index) {
        Some(generic) => attribute(generic, value),
        None => Command::Error { error: GlError::InvalidValue },
    }
}

/// `glEdgeFlag`.
#[inline(always)]
pub fn edge_flag(flag: bool) -> Command<'static> {
    attribute(Attribute::EDGE_FLAG, floats::<_, 1>(&[u8::from(flag)]))
}

/// `glRasterPos`.
#[inline]
pub fn raster_pos([x, y, z, w]: [f32; 4]) -> Command<'static> {
    Command::RasterPos4f { x, y, z, w }
}

/// `glWindowPos`.
#[inline]
pub fn window_pos([x, y, z, _]: [f32; 4]) -> Command<'static> {
    Command::WindowPos3f { x, y, z }
}

/// `glRect`.
#[inline]
pub fn rect<T: Component>(v1: &[T], v2: &[T]) -> Command<'static> {
    Command::Rectf { x1: v1[0].float(), y1: v1[1].float(), x2: v2[0].float(), y2: v2[1].float() }
}

/// A matrix in single precision.
#[inline]
pub fn matrix<T: Component>(m: &[T]) -> [f32; 16] {
    std::array::from_fn(|i| m[i].float())
}

/// A row-major matrix in GL's column-major order.
#[inline]
pub fn transposed<T: Component>(m: &[T]) -> [f32; 16] {
    std::array::from_fn(|i| m[i % 4 * 4 + i / 4].float())
}

/// Doubles in single precision.
pub fn narrowed(values: &[f64]) -> Vec<f32> {
    values.iter().map(|value| value.float()).collect()
}

/// `glMaterialf`, which GL defines for the shininess only.
#[inline]
pub fn scalar_material(face: u32, pname: u32, params: &[f32; 1]) -> Command<'_> {
    match vector_len(pname) {
        1 => Command::Materialfv { face, pname, params },
        _ => Command::Error { error: GlError::InvalidEnum },
    }
}

/// The parameters of `glMaterialiv`, of which colours are fractions.
pub fn integer_material(pname: u32, params: &[i32]) -> Vec<f32> {
    let convert = if vector_len(pname) == 4 { i32::fraction } else { i32::float };
    params.iter().copied().map(convert).collect()
}
