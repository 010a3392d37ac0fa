//! Long walks through scene graphs, with objects on all sides of the view volume's edges.

use dlvm::Command::{self, *};
use dlvm::gl::*;
use dlvm::{Slots, Tier};
use dlvm_oracle::{Case, Setup, Step, assert_holds, differential};
use fastrand::Rng;
use glam::{Mat4, Vec3};

const OBJECTS: u32 = 4;

fn point(rng: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| (2.0 * rng.f32() - 1.0) * reach))
}

fn matrix(rng: &mut Rng) -> &'static [f32] {
    let mut matrix = Mat4::from_translation(point(rng, 1.0))
        * Mat4::from_rotation_z(6.0 * rng.f32())
        * Mat4::from_scale(point(rng, 2.0));
    matrix.x_axis.w = if rng.u8(..4) == 0 { rng.f32() } else { 0.0 };
    matrix.to_cols_array().to_vec().leak()
}

fn movement(rng: &mut Rng) -> Command<'static> {
    let Vec3 { x, y, z } = point(rng, 1.5);
    match rng.u8(..8) {
        0..3 => Translatef { x, y, z },
        3..6 => Rotatef { angle: 360.0 * rng.f32(), x, y, z },
        6 => Scalef { x, y, z },
        _ => MultMatrixf { m: matrix(rng) },
    }
}

/// Enough triangles to be tested, around the origin or beside it, and perhaps in a group.
fn object(rng: &mut Rng, name: u32) -> Vec<Command<'static>> {
    let centre = point(rng, (name % 2) as f32);
    let mut commands = vec![Begin { mode: GL_TRIANGLES }];
    for _ in 0..12 {
        let value = (centre + point(rng, 0.2)).extend(1.0).into();
        commands.push(Attribute { attribute: dlvm::Attribute::POSITION, value });
    }
    commands.push(End {});
    if name > OBJECTS / 2 {
        commands = [vec![PushMatrix {}, movement(rng)], commands, vec![PopMatrix {}]].concat();
    }
    commands
}

fn walk(rng: &mut Rng, depth: u32, steps: &mut Vec<Step>) {
    for _ in 0..rng.u8(2..8) {
        let commands = match rng.u8(..40) {
            0..10 if depth < 4 => {
                steps.push(Step::Issue(PushMatrix {}));
                walk(rng, depth + 1, steps);
                vec![PopMatrix {}]
            }
            10..20 => vec![movement(rng)],
            20 => vec![LoadIdentity {}],
            21 => vec![LoadMatrixf { m: matrix(rng) }],
            22 => {
                let [projection, back] =
                    [GL_PROJECTION, GL_MODELVIEW].map(|mode| MatrixMode { mode });
                vec![projection, LoadMatrixf { m: matrix(rng) }, back]
            }
            23 if rng.bool() => {
                let left = -2.0 * rng.f64() - 0.1;
                vec![Ortho { left, right: 1.0, bottom: -1.0, top: 1.0, near: -1.0, far: 1.0 }]
            }
            24 if rng.u8(..4) == 0 => {
                steps.push(Step::Invalidate(Slots::MATRICES));
                continue;
            }
            _ => vec![CallList { list: rng.u32(1..=OBJECTS) }],
        };
        steps.extend(commands.into_iter().map(Step::Issue));
    }
}

fn scene(seed: u64) -> Case {
    let (rng, mut steps) = (&mut Rng::with_seed(seed), Vec::new());
    for name in 1..=OBJECTS {
        steps.push(Step::NewList(name, GL_COMPILE));
        steps.extend(object(rng, name).into_iter().map(Step::Issue));
        steps.push(Step::EndList);
    }
    for _ in 0..6 {
        steps.push(Step::Issue(LoadIdentity {}));
        walk(rng, 0, &mut steps);
    }
    Case { setup: Setup { native_tier: Tier::Auto, ..Setup::default() }, steps }
}

#[test]
fn only_what_is_out_of_view_is_culled() {
    let (mut culled, mut recorded) = (0, 0);
    for case in (0..600).map(scene) {
        assert_holds(&case, differential::check);
        let stats = differential::check_with_stats(&case).unwrap();
        (culled, recorded) = (culled + stats.culled_draws, recorded + stats.recorded_draws);
    }
    assert!(culled > recorded / 5, "only {culled} of {recorded} draws were culled");
}
