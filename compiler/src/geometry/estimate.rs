//! dlvm's own copy of a matrix, which only culling uses.

use glam::{DMat4, DVec4, Mat3A, Mat4, Vec3, Vec3A, Vec4};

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

    pub(super) const fn exactly(value: Mat4) -> Estimate {
        Estimate { value, error: Mat4::ZERO }
    }

    /// A matrix of which nothing is known. Whatever it is multiplied by, it stays so.
    pub const UNKNOWN: Estimate = Estimate { value: Mat4::NAN, error: Mat4::NAN };

    /// Whether it is known at all.
    #[inline]
    pub fn is_known(&self) -> bool {
        !self.error.w_axis.is_nan()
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

    /// Applies a transform. A push or a pop changes nothing.
    #[inline]
    pub fn transform(&mut self, transform: Transform<&[f32; 16]>) {
        match transform {
            Transform::Push | Transform::Pop | Transform::Rotate([0.0, ..]) => {}
            Transform::Identity => *self = Estimate::IDENTITY,
            Transform::Load(m) => *self = Estimate::exactly(Mat4::from_cols_array(m)),
            Transform::Multiply(m) => {
                *self = self.times(&Estimate::exactly(Mat4::from_cols_array(m)))
            }
            Transform::Translate(offset) => {
                let column = Vec3::from(offset).extend(1.0);
                self.error.w_axis = self.rounded_error() * column.abs();
                self.value.w_axis = self.value * column;
            }
            Transform::Scale(factors) => {
                let factors = Vec3::from(factors).extend(1.0);
                self.error = self.rounded_error().mul_diagonal_scale(factors.abs());
                self.value = self.value.mul_diagonal_scale(factors);
            }
            Transform::Rotate([degrees, x, y, z]) => self.rotate(degrees, Vec3::new(x, y, z)),
        }
    }

    /// The error that each element brings to a product with an exact factor of 1.
    #[inline(always)]
    fn rounded_error(&self) -> Mat4 {
        self.error + self.value.abs() * ROUNDING
    }

    #[inline(always)]
    fn rotate(&mut self, degrees: f32, axis: Vec3) {
        let Some(slack) = rotation_slack(degrees, axis) else { return *self = Estimate::UNKNOWN };
        let (rotation, error) = (rotation(degrees, axis), self.rounded_error());
        let slack = times_axes(&(self.error + self.value.abs()), Vec3A::splat(slack));
        let [x, y, z] = [rotation.x_axis, rotation.y_axis, rotation.z_axis].map(
            #[inline(always)]
            |column| (times_axes(&self.value, column), times_axes(&error, column.abs()) + slack),
        );
        self.value = Mat4::from_cols(x.0, y.0, z.0, self.value.w_axis);
        self.error = Mat4::from_cols(x.1, y.1, z.1, self.error.w_axis);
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

/// How far off each element of the driver's rotation may be, if that is known.
#[inline(always)]
pub(super) fn rotation_slack(degrees: f32, axis: Vec3) -> Option<f32> {
    // Drivers differ on how short an axis they still normalise.
    let is_usual = (1e-6..1e30).contains(&axis.length_squared());
    is_usual.then(|| ROUNDING * (4.0 + degrees.to_radians().abs()))
}

#[inline(always)]
pub(super) fn rotation(degrees: f32, axis: Vec3) -> Mat3A {
    Mat3A::from_axis_angle(axis.normalize(), degrees.to_radians())
}

#[inline(always)]
fn times_axes(matrix: &Mat4, vector: Vec3A) -> Vec4 {
    matrix.x_axis * vector.x + matrix.y_axis * vector.y + matrix.z_axis * vector.z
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
