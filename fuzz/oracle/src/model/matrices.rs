//! The matrix stacks, in single precision and in command order.

use dlvm::gl::*;
use dlvm::{Command, GlError};

use super::Model;
use super::settings::MATRIX_MODE;
use super::values::{Key, digest};

/// Column-major, as in GL.
#[derive(Clone, Copy, Debug)]
pub struct Matrix(pub [f32; 16]);

/// The modelview, projection and colour stacks come before those of the texture units.
pub(super) const FIRST_TEXTURE_STACK: usize = 3;
const OTHER_STACKS_DEPTH: u32 = 4;

impl Matrix {
    pub const IDENTITY: Matrix = Matrix::affine([1.0; 3], [0.0; 3]);

    const fn affine([a, b, c]: [f32; 3], [x, y, z]: [f32; 3]) -> Matrix {
        Matrix([a, 0.0, 0.0, 0.0, 0.0, b, 0.0, 0.0, 0.0, 0.0, c, 0.0, x, y, z, 1.0])
    }

    pub fn bits(&self) -> [u32; 16] {
        self.0.map(f32::to_bits)
    }

    pub fn apply(&self, vector: [f32; 4]) -> [f32; 4] {
        std::array::from_fn(|row| (0..4).map(|k| self.0[4 * k + row] * vector[k]).sum())
    }

    fn times(&self, other: &Matrix) -> Matrix {
        let columns: [[f32; 4]; 4] = bytemuck::cast(other.0);
        Matrix(bytemuck::cast(columns.map(|column| self.apply(column))))
    }

    fn rotation(degrees: f32, axis: [f32; 3]) -> Matrix {
        let length = axis.iter().map(|a| a * a).sum::<f32>().sqrt();
        if degrees == 0.0 || length <= 1e-4 {
            return Matrix::IDENTITY;
        }
        let (u, (sin, cos)) = (axis.map(|a| a / length), degrees.to_radians().sin_cos());
        let cross = [[0.0, -u[2], u[1]], [u[2], 0.0, -u[0]], [-u[1], u[0], 0.0]];
        Matrix(std::array::from_fn(|i| match (i % 4, i / 4) {
            (3, _) | (_, 3) => Matrix::IDENTITY.0[i],
            (row, column) => {
                let outer = u[row] * u[column];
                outer + cos * (Matrix::IDENTITY.0[i] - outer) + sin * cross[row][column]
            }
        }))
    }

    fn projection(bounds: [f64; 6], is_frustum: bool) -> Result<Matrix, GlError> {
        let [l, r, b, t, n, f] = bounds.map(|bound| bound as f32);
        if l == r || b == t || n == f || (is_frustum && (n <= 0.0 || f <= 0.0)) {
            return Err(GlError::InvalidValue);
        }
        let [x, y, z] = [(r + l) / (r - l), (t + b) / (t - b), (f + n) / (f - n)];
        if !is_frustum {
            return Ok(Matrix::affine(
                [2.0 / (r - l), 2.0 / (t - b), -2.0 / (f - n)],
                [-x, -y, -z],
            ));
        }
        let scale = [2.0 * n / (r - l), 2.0 * n / (t - b), -z];
        let Matrix(mut m) = Matrix::affine(scale, [0.0, 0.0, -2.0 * f * n / (f - n)]);
        (m[8], m[9], m[11], m[15]) = (x, y, -1.0, 0.0);
        Ok(Matrix(m))
    }
}

impl Model {
    pub(super) fn top(&self, stack: usize) -> Matrix {
        *self.stacks[stack].last().expect("a stack is never empty")
    }

    /// Puts the top of a stack other than the modelview among the settings that draws see.
    pub(super) fn publish_top(&mut self, stack: usize) {
        if stack > 0 {
            let key = Key::new(GL_CURRENT_MATRIX_ARB, 0).of(stack as u32);
            self.set(key, digest(self.top(stack).bits()));
        }
    }

    /// Runs a matrix command, or returns false if it is none.
    pub(super) fn transform(&mut self, command: &Command<'_>) -> Result<bool, GlError> {
        let (index, max_depth) = match self.selectors.get(MATRIX_MODE)[0] {
            GL_MODELVIEW => (0, self.setup.capabilities.modelview_depth),
            GL_PROJECTION => (1, self.setup.capabilities.projection_depth),
            GL_COLOR => (2, OTHER_STACKS_DEPTH),
            _ => (FIRST_TEXTURE_STACK + self.unit() as usize, OTHER_STACKS_DEPTH),
        };
        let (top, stack) = (self.top(index), &mut self.stacks[index]);
        let given = |m: &[f32]| Matrix(std::array::from_fn(|i| m[i]));
        let new = match *command {
            Command::PushMatrix {} if stack.len() >= max_depth as usize => {
                return Err(GlError::StackOverflow);
            }
            Command::PopMatrix {} if stack.len() == 1 => return Err(GlError::StackUnderflow),
            Command::PushMatrix {} => {
                stack.push(top);
                top
            }
            Command::PopMatrix {} => {
                stack.pop();
                self.top(index)
            }
            Command::LoadIdentity {} => Matrix::IDENTITY,
            Command::LoadMatrixf { m } => given(m),
            Command::MultMatrixf { m } => top.times(&given(m)),
            Command::Translatef { x, y, z } => top.times(&Matrix::affine([1.0; 3], [x, y, z])),
            Command::Scalef { x, y, z } => top.times(&Matrix::affine([x, y, z], [0.0; 3])),
            Command::Rotatef { angle, x, y, z } => top.times(&Matrix::rotation(angle, [x, y, z])),
            Command::Frustum { left, right, bottom, top: t, near, far }
            | Command::Ortho { left, right, bottom, top: t, near, far } => {
                let is_frustum = matches!(command, Command::Frustum { .. });
                top.times(&Matrix::projection([left, right, bottom, t, near, far], is_frustum)?)
            }
            _ => return Ok(false),
        };
        *self.stacks[index].last_mut().expect("a stack is never empty") = new;
        self.publish_top(index);
        Ok(true)
    }
}
