//! The conservative test of a sphere against the view volume.

use glam::{Mat4, Vec4};

use dlvm_compiler::Estimate;

/// Four planes in object space, one in each lane.
///
/// A sphere is outside a plane if `x*cx + y*cy + z*cz + w + reach*radius + slack*(|cx|+|cy|+|cz|)`
/// is negative. The last three terms include all that rounding could add.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
#[allow(missing_docs)]
pub struct Planes {
    pub x: [f32; 4],
    pub y: [f32; 4],
    pub z: [f32; 4],
    pub w: [f32; 4],
    pub reach: [f32; 4],
    pub slack: [f32; 4],
}

/// Whether the planes can be used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub enum Readiness {
    /// A matrix or some state has changed since they were computed.
    #[default]
    Stale,
    /// They are up to date.
    Ready,
    /// Nothing can be culled until something changes.
    Off,
}

/// The view volume.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Frustum {
    /// The left, bottom and near planes, then their opposites. The fourth lanes reject nothing.
    pub planes: [Planes; 2],
    /// Whether they can be used.
    pub readiness: Readiness,
}

impl Frustum {
    #[inline(always)]
    pub(crate) fn new(clip: &Estimate) -> Frustum {
        // This covers the rounding of the vertex transformation, of clipping, of this test, and of
        // the driver's products inside a region or after an anchor.
        let error = clip.error * 64.0 + clip.value.abs() * 1e-4;
        let column = |column: Vec4, side: f32| (column * side + column.w).with_w(0.0);
        let columns = |m: &Mat4, side| {
            [
                column(m.x_axis, side),
                column(m.y_axis, side),
                column(m.z_axis, side),
                column(m.w_axis, side),
            ]
        };
        let [ex, ey, ez, ew] = columns(&error, 1.0);
        let slack = ex.max(ey).max(ez);
        let planes = |side| {
            let [x, y, z, w] = columns(&clip.value, side);
            // The tiny term covers squares that underflow.
            let reach = (x * x + y * y + z * z).sqrt() + slack * 3.0 + 1e-18;
            let [x, y, z, w, reach, slack] = [x, y, z, w + ew, reach, slack].map(Vec4::into);
            Planes { x, y, z, w, reach, slack }
        };
        Frustum {
            planes: [planes(1.0), planes(-1.0)],
            readiness: if error.is_finite() { Readiness::Ready } else { Readiness::Off },
        }
    }

    /// Whether everything in the sphere is certain to be clipped away.
    #[inline(always)]
    pub(crate) fn excludes(&self, sphere @ [cx, cy, cz, _]: [f32; 4]) -> bool {
        self.excludes_sized(sphere, cx.abs() + cy.abs() + cz.abs())
    }

    /// The same, with the size that rounding is proportional to.
    #[inline(always)]
    pub(crate) fn excludes_sized(&self, [cx, cy, cz, radius]: [f32; 4], size: f32) -> bool {
        let outside = |planes: &Planes| {
            let term = |coefficients: [f32; 4], factor: f32| Vec4::from(coefficients) * factor;
            let distance = (term(planes.x, cx) + term(planes.y, cy))
                + (term(planes.z, cz) + Vec4::from(planes.w));
            (distance + (term(planes.reach, radius) + term(planes.slack, size))).cmplt(Vec4::ZERO)
        };
        (outside(&self.planes[0]) | outside(&self.planes[1])).any()
    }
}

#[cfg(test)]
mod tests {
    use dlvm_compiler::Transform;

    use super::*;

    #[test]
    fn a_sphere_is_excluded_only_beyond_a_plane() {
        let frustum = Frustum::new(&Estimate::IDENTITY);
        for axis in 0..3 {
            for side in [-1.0, 1.0] {
                let mut sphere = [0.0, 0.0, 0.0, 0.5];
                sphere[axis] = side * 1.5;
                assert!(!frustum.excludes(sphere), "{sphere:?} touches the volume");
                sphere[axis] = side * 1.51;
                assert!(frustum.excludes(sphere), "{sphere:?} is outside");
            }
        }
    }

    #[test]
    fn cancelling_translations_widen_the_volume() {
        let mut clip = Estimate::IDENTITY;
        [1e7, -1e7].into_iter().for_each(|x| clip.transform(Transform::Translate([x, 0.0, 0.0])));
        assert!(!Frustum::new(&clip).excludes([2.0, 0.0, 0.0, 0.1]));
    }
}
