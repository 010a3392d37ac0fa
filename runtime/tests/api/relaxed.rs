//! What the relaxed mode bakes, and that it bakes the same on every call and tier.

use dlvm::gl::*;
use dlvm::{Command, Config};

use crate::canvas::*;

/// A step in depth that adds one to the mark of a triangle into which it is baked.
const ONE_MARK: f32 = 1.0 / MARKS;
/// More than a small shape may have.
const LARGE: usize = 40;

fn on_every_relaxed_tier(test: impl Fn(&mut Gl)) {
    for tier in TIERS {
        println!("on Tier::{tier:?}");
        let config = Config { tier, relaxed: true, ..Config::default() };
        test(&mut configured(config));
    }
}

fn define_large(gl: &mut Gl, name: u32) {
    define(gl, name, |gl| (0..LARGE).for_each(|_| triangle(gl, 1000)));
}

#[test]
fn calls_of_a_small_shape_are_one_draw_from_the_first_frame_on() {
    on_every_relaxed_tier(|gl| {
        define_large(gl, 3);
        // These go out one by one, with their transforms.
        (0..100).for_each(|_| moved(gl, [0.1, 0.0], |gl| gl.call_list(3)));
        assert_eq!(gl.backend().draws, 100);
        marks(gl);

        define_mark(gl, 1, 10);
        define(gl, 2, |gl| {
            (1..=3).for_each(|step| moved(gl, [0.0, step as f32 * ONE_MARK], |gl| gl.call_list(1)))
        });
        for _ in 0..1000 {
            gl.backend_mut().draws = 0;
            assert_eq!((call(gl, 2), gl.backend().draws), (vec![11, 12, 13], 1));
        }
    });
}

#[test]
fn what_is_baked_does_not_depend_on_whether_a_neighbour_is_culled() {
    on_every_relaxed_tier(|gl| {
        define_mark(gl, 1, 10);
        define_large(gl, 2);
        define(gl, 3, |gl| {
            moved(gl, [5.0, ONE_MARK], |gl| {
                gl.call_list(2);
                moved(gl, [-5.0, 2.0 * ONE_MARK], |gl| gl.call_list(1));
            })
        });
        // Only the inner transform is baked, as it would be after a draw.
        assert_eq!(call(gl, 3).last(), Some(&12));
        assert_eq!(call(gl, 3), [12]);
    });
}

#[test]
fn a_list_stays_baked_however_often_its_guard_fails_in_between() {
    on_every_relaxed_tier(|gl| {
        define(gl, 1, |gl| {
            gl.issue(Command::LineWidth { width: 2.0 });
            moved(gl, [0.0, ONE_MARK], |gl| triangle(gl, 10));
        });
        for _ in 0..40 {
            assert_eq!(call(gl, 1), [11]);
            gl.issue(Command::Enable { cap: GL_TEXTURE_GEN_S });
            assert_eq!(call(gl, 1), [10]);
            gl.issue(Command::Disable { cap: GL_TEXTURE_GEN_S });
        }
    });
}

#[test]
fn a_list_with_nothing_to_bake_is_not_optimised_for_one_call() {
    let config = Config { relaxed: true, ..Config::default() };
    let mut gl = configured(config);
    define_large(&mut gl, 1);
    assert_eq!(call(&mut gl, 1), [1000; LARGE]);
    assert_eq!((gl.stats().plain_calls, gl.stats().vm_calls), (1, 0));
}
