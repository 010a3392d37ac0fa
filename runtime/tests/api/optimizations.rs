//! The optimisations really happen. That they change nothing is the differential test's job.

use dlvm::gl::*;
use dlvm::{Command, Tier};

use crate::canvas::*;

/// Runs a frame until its lists are optimised, and then once more on a clean canvas.
fn warm_frame(define: impl Fn(&mut Gl), frame: impl Fn(&mut Gl), check: impl Fn(&Canvas)) {
    for tier in [Tier::Vm, Tier::Jit, Tier::Auto] {
        println!("on Tier::{tier:?}");
        let mut gl = context(tier);
        define(&mut gl);
        for _ in 0..5 {
            let canvas = gl.backend_mut();
            (canvas.draws, canvas.triangles, canvas.commands) = Default::default();
            frame(&mut gl);
            gl.flush();
        }
        check(gl.backend());
    }
}

#[test]
fn draws_merge_across_calls_in_any_order() {
    let names = [5, 1, 900_000, 2, 2, 3];
    warm_frame(
        |gl| {
            names.into_iter().for_each(|name| define_mark(gl, name, name));
            define(gl, 9, |gl| names.into_iter().for_each(|name| gl.call_list(name)));
        },
        |gl| {
            gl.call_list(9);
            gl.call_lists(&names);
            names.into_iter().for_each(|name| gl.call_list(name));
        },
        |canvas| {
            assert!(canvas.triangles.iter().map(|(mark, _)| *mark).eq(names.repeat(3)));
            assert_eq!(canvas.draws, 1);
        },
    );
}

#[test]
fn a_colour_from_the_caller_does_not_split_the_draw() {
    warm_frame(
        |gl| define_mark(gl, 1, 7),
        |gl| {
            for shade in 0..100 {
                red(gl, shade as f32);
                gl.call_list(1);
            }
        },
        |canvas| {
            assert!(canvas.triangles.iter().copied().eq((0..100).map(|shade| (7, shade as f32))));
            assert!(canvas.draws <= 2, "{} draws", canvas.draws);
        },
    );
}

#[test]
fn state_in_force_and_push_pop_pairs_are_not_sent() {
    let guarded = |gl: &mut Gl| {
        gl.issue(Command::Enable { cap: GL_LIGHTING });
        gl.issue(Command::PushAttrib { mask: GL_CURRENT_BIT });
        gl.issue(Command::PushMatrix {});
        triangle(gl, 7);
        gl.issue(Command::PopMatrix {});
        gl.issue(Command::PopAttrib {});
    };
    warm_frame(
        |gl| define(gl, 1, guarded),
        |gl| gl.call_lists(&[1; 10]),
        |canvas| {
            assert_eq!((canvas.triangles.len(), canvas.draws), (10, 1));
            assert_eq!(canvas.commands, [""; 0]);
        },
    );
}

#[test]
fn what_is_out_of_view_is_dropped_but_its_state_is_not() {
    let mesh = |gl: &mut Gl| {
        (0..8).for_each(|_| triangle(gl, 7));
        gl.issue(Command::LineWidth { width: 2.0 });
    };
    let frame = |gl: &mut Gl| {
        gl.issue(Command::LineWidth { width: 1.0 });
        gl.issue(Command::PushMatrix {});
        gl.issue(Command::Translatef { x: 5.0, y: 0.0, z: 0.0 });
        gl.call_list(1);
        gl.issue(Command::PopMatrix {});
    };
    warm_frame(
        |gl| define(gl, 1, mesh),
        frame,
        |canvas| {
            assert_eq!(canvas.draws, 0);
            assert_eq!(canvas.commands.last().unwrap(), "glLineWidth(2)");
        },
    );
}
