//! dlvm's own copy of a matrix, which only culling uses.

use glam::{DMat4, DVec4, Mat4, Vec3, Vec4};

use crate::{Command, Transform};

/// Covers the rounding of a four-term dot product, here and in the driver.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// A matrix, and for each element a bound on how far the driver's can be from it.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The matrix.
    pub value: Mat4,
    /// The bounds.
    pub error: Mat4,
}

impl Estimate {
    /// The identity.
    pub const IDENTITY: Estimate = Estimate::exactly(Mat4::IDENTITY);

    const fn exactly(value: Mat4) -> Estimate {
        Estimate { value, error: Mat4::ZERO }
    }

    /// The product.
    #[inline]
    pub fn times(&self, other: &Estimate) -> Estimate {
        let size = other.value.abs();
        Estimate {
            value: self.value * other.value,
            error: self.error * (size + other.error)
                + self.value.abs() * (other.error + size * ROUNDING),
        }
    }

    /// The matrix after a transform other than a push or pop. `None` is an unknown matrix.
    pub fn transformed(
        matrix: Option<Estimate>,
        transform: Transform<&[f32; 16]>,
    ) -> Option<Estimate> {
        let factor = match transform {
            Transform::Push | Transform::Pop => return matrix,
            Transform::Identity => return Some(Estimate::IDENTITY),
            Transform::Load(m) => return Some(Estimate::exactly(Mat4::from_cols_array(m))),
            Transform::Multiply(m) => Estimate::exactly(Mat4::from_cols_array(m)),
            Transform::Translate(offset) => {
                Estimate::exactly(Mat4::from_translation(offset.into()))
            }
            Transform::Scale(factors) => Estimate::exactly(Mat4::from_scale(factors.into())),
            Transform::Rotate([degrees, x, y, z]) => {
                Estimate::rotation(degrees, Vec3::new(x, y, z))?
            }
        };
        Some(matrix?.times(&factor))
    }

    fn rotation(degrees: f32, axis: Vec3) -> Option<Estimate> {
        if degrees == 0.0 {
            return Some(Estimate::IDENTITY);
        }
        // Drivers differ on how short an axis they still normalise.
        (1e-6..1e30).contains(&axis.length_squared()).then_some(())?;
        let radians = degrees.to_radians();
        let error = Vec3::splat(ROUNDING * (4.0 + radians.abs())).extend(0.0);
        Some(Estimate {
            value: Mat4::from_axis_angle(axis.normalize(), radians),
            error: Mat4::from_cols(error, error, error, Vec4::ZERO),
        })
    }

    /// The factor of a `glFrustum` or `glOrtho` that certainly succeeds.
    pub fn projection(command: &Command<'_>) -> Option<Estimate> {
        let (args, is_frustum) = match *command {
            Command::Frustum { left, right, bottom, top, near, far } => {
                ([left, right, bottom, top, near, far], true)
            }
            Command::Ortho { left, right, bottom, top, near, far } => {
                ([left, right, bottom, top, near, far], false)
            }
            _ => return None,
        };
        let narrow = args.map(|arg| f64::from(arg as f32));
        if is_frustum && narrow[4].min(narrow[5]) <= 0.0 {
            return None;
        }
        // A driver may round the arguments first. Equal bounds, an error, give infinities.
        let [value, other] =
            [narrow, args].map(|args| projection_matrix(args, is_frustum).as_mat4());
        let error = (value - other).abs() + value.abs() * ROUNDING;
        error.is_finite().then_some(Estimate { value, error })
    }
}

fn projection_matrix([left, right, bottom, top, near, far]: [f64; 6], is_frustum: bool) -> DMat4 {
    let (width, height, depth) = (right - left, top - bottom, far - near);
    let centre =
        DVec4::new((right + left) / width, (top + bottom) / height, (far + near) / depth, 0.0);
    let (x, y) = (DVec4::X * (2.0 / width), DVec4::Y * (2.0 / height));
    if is_frustum {
        let z = DVec4::new(centre.x, centre.y, -centre.z, -1.0);
        DMat4::from_cols(x * near, y * near, z, DVec4::Z * (-2.0 * far * near / depth))
    } else {
        DMat4::from_cols(x, y, DVec4::Z * (-2.0 / depth), DVec4::W - centre)
    }
}
