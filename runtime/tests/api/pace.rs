//! Draws and transforms that go out as they come, while nothing merges and nothing is culled.

use dlvm::{Command, Tier};

use crate::canvas::*;

/// Enough draws for culling to reach its longest pause, and sit it out.
const LONG_RUN: usize = 4000;
const TRIANGLES: usize = 8;

fn shift(gl: &mut Gl, x: f32) {
    gl.issue(Command::Translatef { x, y: 0.0, z: 0.0 });
}

/// Runs a test after a long run of lone draws of list 1, which is large enough to be culled.
fn after_lone_draws(test: impl Fn(&mut Gl)) {
    for tier in [Tier::Vm, Tier::Jit, Tier::Auto] {
        println!("on Tier::{tier:?}");
        let mut gl = context(tier);
        define(&mut gl, 1, |gl| (0..TRIANGLES).for_each(|_| triangle(gl, 7)));
        (0..LONG_RUN).for_each(|_| moved(&mut gl, [0.1, 0.0], |gl| gl.call_list(1)));
        assert_eq!(marks(&mut gl).len(), LONG_RUN * TRIANGLES);
        test(&mut gl);
        assert_eq!(gl.backend().queries, 0);
    }
}

#[test]
fn nothing_waits_while_nothing_merges_and_merging_then_resumes() {
    let mut gl = context(Tier::Vm);
    define_mark(&mut gl, 1, 7);
    for _ in 0..20 {
        shift(&mut gl, 0.01);
        gl.call_list(1);
    }
    shift(&mut gl, 0.01);
    assert_eq!((gl.backend().draws, gl.backend().commands.len()), (20, 21));
    gl.call_lists(&[1; 100]);
    assert_eq!((marks(&mut gl).len(), gl.backend().draws), (120, 22));
}

#[test]
fn culling_resumes_when_things_leave_the_view() {
    after_lone_draws(|gl| {
        let mut run_out_of_view = || {
            (0..LONG_RUN).for_each(|_| moved(gl, [5.0, 0.0], |gl| gl.call_list(1)));
            marks(gl).len()
        };
        run_out_of_view();
        assert_eq!(run_out_of_view(), 0);
    });
}

#[test]
fn a_transform_that_was_not_logged_still_counts() {
    after_lone_draws(|gl| {
        // Either shift alone would put the mesh out of view.
        moved(gl, [5.0, 0.0], |gl| {
            for _ in 0..LONG_RUN {
                moved(gl, [-5.0, 0.0], |gl| gl.call_lists(&[1, 1]));
            }
        });
        assert_eq!(marks(gl).len(), 2 * LONG_RUN * TRIANGLES);
    });
}

#[test]
fn a_push_that_overflows_is_sent_and_the_depth_is_kept() {
    after_lone_draws(|gl| {
        define(gl, 2, |gl| moved(gl, [1.0, 0.0], |_| {}));
        let sends_its_push = |gl: &mut Gl| {
            gl.flush();
            gl.backend_mut().commands.clear();
            gl.call_lists(&[2, 2]);
            gl.flush();
            gl.backend().commands.contains(&"glPushMatrix()".to_owned())
        };
        // The first call is replayed as it was recorded.
        gl.call_list(2);
        assert!(!sends_its_push(gl));
        // The stack holds 32 matrices, so the last nine fail.
        (0..40).for_each(|_| gl.issue(Command::PushMatrix {}));
        gl.issue(Command::PopMatrix {});
        assert!(!sends_its_push(gl));
        gl.issue(Command::PushMatrix {});
        assert!(sends_its_push(gl));
    });
}
