//! Moving a transform into vertices, which only the relaxed mode does.

use glam::{Affine3A, Mat3A, Mat4, Vec3, Vec3A};

use super::{Attribute, Layout};
use crate::{Transform, float_bits};

/// Baking may move a mesh this many times its own size, which costs its shape 12 of 24 bits.
const MAX_DISTANCE_IN_SIZES: f32 = 4096.0;
/// A matrix whose determinant is this small, for the size of its elements, counts as singular.
const MIN_ROUNDNESS: f32 = 1e-6;

/// A chain of transforms folded into one affine matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    matrix: Affine3A,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Translation,
    Rigid,
    General,
}

impl Placement {
    /// No transform at all.
    pub const IDENTITY: Placement =
        Placement { matrix: Affine3A::IDENTITY, kind: Kind::Translation };

    /// Where the three axes and the origin go.
    pub fn columns(&self) -> [[f32; 3]; 4] {
        self.matrix.to_cols_array_2d()
    }

    /// The reverse of [`Placement::columns`].
    pub fn from_columns(columns: [[f32; 3]; 4]) -> Placement {
        Placement { matrix: Affine3A::from_cols_array_2d(&columns), kind: Kind::General }
    }

    /// Appends all that it does to `words`.
    #[inline(always)]
    pub fn write(&self, words: &mut Vec<u32>) {
        let tagged = self.matrix.translation.extend(f32::from_bits(self.kind as u32));
        words.extend_from_slice(&float_bits(tagged.into()));
        if self.turns_normals() {
            words.extend_from_slice(&self.matrix.matrix3.to_cols_array().map(f32::to_bits));
        }
    }

    /// Takes what [`Placement::write`] wrote from the start of `words`.
    #[inline(always)]
    pub fn read(words: &mut &[u32]) -> Option<Placement> {
        let &[ref offset @ .., kind] = words.split_off(..4)?.first_chunk::<4>()?;
        let kind = *[Kind::Translation, Kind::Rigid, Kind::General].get(kind as usize)?;
        let matrix3 = match kind {
            Kind::Translation => Mat3A::IDENTITY,
            _ => Mat3A::from_cols_slice(bytemuck::cast_slice(words.split_off(..9)?)),
        };
        let translation = Vec3A::from_array(offset.map(f32::from_bits));
        Some(Placement { matrix: Affine3A { matrix3, translation }, kind })
    }

    /// Adds a transform to the chain. Fails, changing nothing, if it replaces the matrix or is projective.
    #[inline(always)]
    pub fn push(&mut self, transform: Transform<&[f32; 16]>) -> Option<()> {
        match transform {
            Transform::Push | Transform::Rotate([0.0, ..]) => {}
            Transform::Translate(offset) if self.kind == Kind::Translation => {
                self.matrix.translation += Vec3A::from(offset)
            }
            Transform::Translate(offset) => {
                self.matrix.translation = self.matrix.transform_point3a(offset.into())
            }
            Transform::Rotate([degrees, x, y, z]) => {
                let axis = Vec3::new(x, y, z);
                // Drivers differ on how short an axis they still normalise.
                (1e-6..1e30).contains(&axis.length_squared()).then_some(())?;
                self.matrix.matrix3 *=
                    Mat3A::from_axis_angle(axis.normalize(), degrees.to_radians());
                self.kind = self.kind.max(Kind::Rigid);
            }
            Transform::Scale(factors) => {
                self.matrix.matrix3 *= Mat3A::from_diagonal(factors.into());
                self.kind = Kind::General;
            }
            Transform::Multiply(m @ [_, _, _, 0.0, _, _, _, 0.0, _, _, _, 0.0, _, _, _, 1.0]) => {
                self.matrix *= Affine3A::from_mat4(Mat4::from_cols_array(m));
                self.kind = Kind::General;
            }
            Transform::Multiply(_) | Transform::Pop | Transform::Identity | Transform::Load(_) => {
                return None;
            }
        }
        Some(())
    }

    /// Whether normals change under it.
    #[inline(always)]
    pub fn turns_normals(&self) -> bool {
        self.kind != Kind::Translation
    }

    /// Whether only rounding changes if it is baked into a mesh of this radius.
    #[inline(always)]
    pub fn suits(&self, radius: f32) -> bool {
        // A rotation by an angle that is not finite has no finite element.
        let (mut stretch, mut is_regular) = (1.0, self.matrix.matrix3.x_axis.is_finite());
        if self.kind == Kind::General {
            let Mat3A { x_axis, y_axis, z_axis } = self.matrix.matrix3;
            stretch = x_axis.abs().max(y_axis.abs()).max(z_axis.abs()).max_element();
            let determinant = self.matrix.matrix3.determinant().abs();
            is_regular &= determinant.is_normal() && determinant >= MIN_ROUNDNESS * stretch.powi(3);
        }
        let limit = MAX_DISTANCE_IN_SIZES * stretch * radius;
        let is_near = self.matrix.translation.abs().cmple(Vec3A::splat(limit)).all();
        is_regular && limit < f32::INFINITY && is_near
    }

    /// Transforms vertices whose positions have a w of 1. Normals go through the inverse
    /// transpose and keep whatever length that gives, so lighting is right with or without
    /// `GL_NORMALIZE`.
    #[inline(always)]
    pub fn apply(&self, layout: Layout, stride: usize, vertices: &mut [f32]) {
        let Affine3A { matrix3: linear, translation } = self.matrix;
        if !self.turns_normals() {
            return for_each_start(
                vertices,
                stride,
                #[inline(always)]
                |position: &mut [f32; 3]| {
                    (Vec3A::from_array(*position) + translation).write_to_slice(position);
                },
            );
        }
        if !layout.has(Attribute::NORMAL) {
            return for_each_start(
                vertices,
                stride,
                #[inline(always)]
                |position: &mut [f32; 3]| {
                    (times(&linear, position) + translation).write_to_slice(position)
                },
            );
        }
        let for_normals =
            if self.kind == Kind::Rigid { linear } else { linear.inverse().transpose() };
        let turn = |vertex: &mut [f32], normal: usize| {
            (times(&linear, vertex) + translation).write_to_slice(vertex);
            times(&for_normals, &vertex[normal..]).write_to_slice(&mut vertex[normal..]);
        };
        // Merging with a mesh that has a w makes room for one in every position.
        if layout.wide & Attribute::POSITION.bit() == 0 {
            for_each_start(
                vertices,
                stride,
                #[inline(always)]
                |vertex: &mut [f32; 6]| turn(vertex, 3),
            );
        } else {
            for_each_start(vertices, stride, |vertex: &mut [f32; 7]| turn(vertex, 4));
        }
    }
}

/// Visits the first floats of each vertex. `chunks_exact_mut` would divide, which costs as much as a glyph.
#[inline(always)]
fn for_each_start<const N: usize>(
    mut vertices: &mut [f32],
    stride: usize,
    visit: impl Fn(&mut [f32; N]),
) {
    while let Some((vertex, later)) = vertices.split_at_mut_checked(stride.max(N)) {
        if let Some(start) = vertex.first_chunk_mut() {
            visit(start);
        }
        vertices = later;
    }
}

#[inline(always)]
fn times(matrix: &Mat3A, vector: &[f32]) -> Vec3A {
    matrix.x_axis * vector[0] + matrix.y_axis * vector[1] + matrix.z_axis * vector[2]
}
