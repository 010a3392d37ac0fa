//! Bounding spheres, which may be too large but never too small.

use glam::{DVec3, Mat3, Vec3, Vec4};

use super::{Attribute, Estimate, Layout};

/// A finite centre and radius.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere(pub [f32; 4]);

impl Sphere {
    /// A sphere around balls with these centres and radii.
    fn around(balls: impl Iterator<Item = (Vec3, f32)> + Clone) -> Option<Sphere> {
        let bounds = |(low, high): (Vec3, Vec3), (centre, radius): (Vec3, f32)| {
            (low.min(centre - radius), high.max(centre + radius))
        };
        let (low, high) = balls.clone().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), bounds);
        let middle = low.midpoint(high);
        let mut farthest = 0f64;
        for (centre, radius) in balls {
            let reach = DVec3::from(centre).distance(middle.into()) + f64::from(radius);
            farthest = if reach.is_nan() { f64::INFINITY } else { farthest.max(reach) };
        }
        let sphere = middle.extend((farthest as f32).next_up());
        sphere.is_finite().then(|| Sphere(sphere.into()))
    }

    /// A sphere around vertices, if they are finite and have w = 1.
    pub fn of_vertices(layout: Layout, vertices: &[f32]) -> Option<Sphere> {
        (layout.wide & Attribute::POSITION.bit() == 0).then_some(())?;
        Sphere::around(
            vertices.chunks_exact(layout.stride()).map(|vertex| (Vec3::from_slice(vertex), 0.0)),
        )
    }

    /// A sphere around others, if there are any.
    pub fn enclosing(spheres: &[Sphere]) -> Option<Sphere> {
        Sphere::around(
            spheres.iter().map(|&Sphere([x, y, z, radius])| (Vec3::new(x, y, z), radius)),
        )
    }

    /// A sphere around this one's image, if the matrix is affine.
    pub fn under(self, matrix: &Estimate) -> Option<Sphere> {
        (matrix.value.row(3) == Vec4::W).then_some(())?;
        let Sphere([x, y, z, radius]) = self;
        let centre = Vec4::new(x, y, z, 1.0);
        // The largest row sum of AᵀA bounds its eigenvalues, and is exact for a rotation.
        let linear = Mat3::from_mat4(matrix.value);
        let stretch =
            ((linear.transpose() * linear).abs() * Vec3::ONE).max_element().sqrt() + 1e-18;
        let error = (matrix.error + matrix.value.abs() * 1e-5)
            * (centre.abs() + Vec3::splat(radius).extend(0.0));
        let sphere = (matrix.value * centre)
            .with_w(stretch * radius * 1.0001 + error.truncate().element_sum());
        sphere.is_finite().then(|| Sphere(sphere.into()))
    }
}
