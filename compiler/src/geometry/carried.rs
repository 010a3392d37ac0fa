//! Carrying a bounding sphere out through transforms, which costs much less than their product.

use glam::{Mat4, Vec3};

use super::estimate::{rotation, rotation_slack};
use super::{Estimate, Sphere};
use crate::Transform;

/// Beyond this size, what underflowed in the driver's matrix could grow large enough to show.
const MAX_SIZE: f32 = 1e15;

/// A sphere around a mesh, in the space before the transforms that it has been carried through.
#[derive(Clone, Copy, Debug)]
pub struct CarriedSphere {
    centre: Vec3,
    radius: f32,
    /// A bound on |x| + |y| + |z| of any vertex, had no terms cancelled on the way. The rounding
    /// of the driver's products is proportional to it.
    pub size: f32,
}

impl CarriedSphere {
    /// A sphere in the mesh's own space.
    #[inline(always)]
    pub fn new([x, y, z, radius]: [f32; 4]) -> CarriedSphere {
        let centre = Vec3::new(x, y, z);
        CarriedSphere { centre, radius, size: centre.abs().element_sum() + 2.0 * radius }
    }

    /// The centre and the radius.
    #[inline(always)]
    pub fn sphere(&self) -> [f32; 4] {
        self.centre.extend(self.radius).into()
    }

    /// Goes through a transform. It fails if there is no telling where that leads.
    #[inline(always)]
    pub fn through(&mut self, transform: Transform<&[f32; 16]>) -> Option<()> {
        match transform {
            Transform::Push | Transform::Pop | Transform::Identity => {}
            Transform::Rotate([0.0, ..]) => {}
            Transform::Translate(offset) => {
                self.centre += Vec3::from(offset);
                self.size += Vec3::from(offset).abs().element_sum();
            }
            Transform::Scale(factors) => {
                let stretch = Vec3::from(factors).abs().max_element();
                self.centre *= Vec3::from(factors);
                (self.radius, self.size) = (self.radius * stretch, self.size * stretch);
            }
            Transform::Rotate([degrees, x, y, z]) => self.rotate(degrees, Vec3::new(x, y, z))?,
            Transform::Load(matrix) | Transform::Multiply(matrix) => *self = self.under(matrix)?,
        }
        (self.size < MAX_SIZE).then_some(())
    }

    #[inline(always)]
    fn rotate(&mut self, degrees: f32, axis: Vec3) -> Option<()> {
        let slack = rotation_slack(degrees, axis)?;
        let offset = self.centre.abs().element_sum();
        if offset < self.radius / 8.0 {
            // Most meshes turn about their middle, and a slightly larger sphere need not turn.
            (self.centre, self.radius) = (Vec3::ZERO, self.radius + offset);
        } else {
            self.centre = rotation(degrees, axis).mul_vec3(self.centre);
        }
        // Both factors are above the square root of 3, which relates the two norms.
        self.radius += 2.0 * slack * self.size;
        self.size *= 1.75 + 3.0 * slack;
        Some(())
    }

    #[inline(always)]
    fn under(self, matrix: &[f32; 16]) -> Option<CarriedSphere> {
        let matrix = Mat4::from_cols_array(matrix);
        let Sphere(sphere) = Sphere(self.sphere()).under(&Estimate::exactly(matrix))?;
        let [x, y, z, offset] =
            [0, 1, 2, 3].map(|at| matrix.col(at).truncate().abs().element_sum());
        let size = x.max(y).max(z) * self.size + offset;
        Some(CarriedSphere { size, ..CarriedSphere::new(sphere) })
    }
}
