//! GLU's camera functions, as the GL commands that they stand for.

use dlvm::Command;
use glam::{DMat4, DVec3};

use super::functions::Target;

fn multiply(gl: &mut Target<'_>, matrix: DMat4) {
    gl.issue(Command::MultMatrixf { m: &matrix.as_mat4().to_cols_array() });
}

/// Like GLU, it does nothing for a view with no volume.
pub(super) fn perspective(gl: &mut Target<'_>, fovy: f64, aspect: f64, near: f64, far: f64) {
    let (sine, cosine) = (fovy / 2.0).to_radians().sin_cos();
    if sine != 0.0 && aspect != 0.0 && near != far {
        let (focal, depth) = (cosine / sine, near - far);
        multiply(
            gl,
            DMat4::from_cols_array_2d(&[
                [focal / aspect, 0.0, 0.0, 0.0],
                [0.0, focal, 0.0, 0.0],
                [0.0, 0.0, (far + near) / depth, -1.0],
                [0.0, 0.0, 2.0 * far * near / depth, 0.0],
            ]),
        );
    }
}

pub(super) fn look_at(gl: &mut Target<'_>, eye: [f64; 3], center: [f64; 3], up: [f64; 3]) {
    let forward = (DVec3::from(center) - DVec3::from(eye)).normalize_or_zero();
    let side = forward.cross(up.into()).normalize_or_zero();
    multiply(
        gl,
        DMat4::from_mat3(glam::DMat3::from_cols(side, side.cross(forward), -forward).transpose()),
    );
    let [x, y, z] = eye.map(|coordinate| -coordinate as f32);
    gl.issue(Command::Translatef { x, y, z });
}
