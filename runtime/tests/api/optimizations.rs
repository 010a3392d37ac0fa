//! The optimisations really happen. That they change nothing is the differential test's job.

use dlvm::gl::*;
use dlvm::{Attribute, Command, Stage, Tier};

use crate::canvas::*;

/// Runs a frame until its lists are optimised, and then once more on a clean canvas.
fn warm_frame(define: impl Fn(&mut Gl), frame: impl Fn(&mut Gl), check: impl Fn(&Canvas)) {
    for tier in [Tier::Vm, Tier::Jit, Tier::Auto] {
        println!("on Tier::{tier:?}");
        let mut gl = context(tier);
        define(&mut gl);
        for _ in 0..5 {
            let canvas = gl.backend_mut();
            (canvas.draws, canvas.triangles, canvas.reds, canvas.commands) = Default::default();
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

#[test]
fn a_stream_that_comes_back_is_not_sent_again_until_it_changes() {
    let mut gl = context(Tier::Vm);
    // The triangles of a frame, and whether any came from memory rather than a buffer.
    let frame = |gl: &mut Gl, shades: [f32; 3]| {
        gl.backend_mut().memory_draws = 0;
        for shade in shades {
            red(gl, shade);
            gl.call_list(1);
        }
        gl.flush();
        (std::mem::take(&mut gl.backend_mut().triangles), gl.backend().memory_draws > 0)
    };
    // The second mesh takes the place of the first in the store.
    for mark in [7, 8] {
        define_mark(&mut gl, 1, mark);
        for shades in [[0.1, 0.2, 0.3], [0.1, 0.2, 0.4]] {
            let triangles = shades.map(|shade| (mark, shade)).to_vec();
            assert_eq!(frame(&mut gl, shades), (triangles.clone(), true));
            (0..2).for_each(|_| assert_eq!(frame(&mut gl, shades).0, triangles));
            assert_eq!(frame(&mut gl, shades), (triangles, false));
        }
    }
}

#[test]
fn a_colour_that_is_first_set_between_vertices_still_makes_a_draw() {
    let vertex = |gl: &mut Gl, x| {
        gl.issue(Command::Attribute { attribute: Attribute::POSITION, value: [x, x * x, 0.0, 1.0] })
    };
    let triangle = |gl: &mut Gl| {
        gl.issue(Command::Begin { mode: GL_TRIANGLES });
        vertex(gl, 0.0);
        red(gl, 0.5);
        [0.5, 1.0].into_iter().for_each(|x| vertex(gl, x));
        gl.issue(Command::End {});
    };
    warm_frame(
        |gl| define(gl, 1, triangle),
        |gl| {
            for shade in [0.1, 0.2] {
                red(gl, shade);
                gl.call_list(1);
            }
        },
        |canvas| {
            assert_eq!(canvas.reds, [0.1, 0.5, 0.5, 0.2, 0.5, 0.5]);
            assert_eq!(canvas.draws, 1);
        },
    );
}

#[test]
fn a_list_that_keeps_dying_young_is_not_optimised() {
    let mut gl = context(Tier::Auto);
    for mark in 0..10 {
        define_mark(&mut gl, 1, mark);
        (0..3).for_each(|_| assert_eq!(call(&mut gl, 1), [mark]));
    }
    // Only the first definition, of which nothing was known, has run as bytecode.
    assert_eq!((gl.stats().plain_calls, gl.stats().vm_calls), (28, 2));
}

#[test]
fn materials_between_vertices_are_compiled_before_the_first_call() {
    let mut gl = context(Tier::Auto);
    define_mark(&mut gl, 1, 7);
    define(&mut gl, 2, |gl| {
        gl.issue(Command::Begin { mode: GL_POINTS });
        gl.issue(Command::Materialfv { face: GL_FRONT, pname: GL_DIFFUSE, params: &[1.0; 4] });
        gl.issue(Command::Attribute {
            attribute: Attribute::POSITION,
            value: [0.0, 0.0, 0.0, 1.0],
        });
        gl.issue(Command::End {});
    });
    assert!(gl.list_stats().iter().map(|list| list.tier).eq([Tier::Plain, Tier::Vm]));
}

#[test]
fn materials_between_vertices_are_drawn_as_colours_while_their_lists_die_young() {
    let mut gl = context(Tier::Auto);
    gl.backend_mut().takes_blocks = true;
    gl.issue(Command::Enable { cap: GL_LIGHTING });
    for frame in 0..5 {
        define(&mut gl, 1, |gl| {
            gl.issue(Command::Begin { mode: GL_TRIANGLES });
            for mark in [1, 2] {
                let params = &[(frame + mark) as f32, 0.0, 0.0, 1.0];
                gl.issue(Command::Materialfv { face: GL_FRONT, pname: GL_DIFFUSE, params });
                red(gl, 0.25);
                vertices(gl, mark);
            }
            gl.issue(Command::End {});
        });
        gl.backend_mut().triangles.clear();
        gl.call_list(1);
        gl.flush();
    }
    assert_eq!(gl.backend().triangles, [(1, 5.0), (2, 6.0)]);
    assert_eq!(gl.backend().blocks_made, 1);
    gl.call_lists(&[1; 20]);
    assert_eq!(gl.backend().blocks_made, 2, "a list that lives on is compiled after all");
}

/// The attributes of each mesh of a list whose parts have this many vertices, a constant normal and
/// perhaps a colour of their own.
fn layouts_of(parts: &[(usize, Option<f32>)]) -> Vec<String> {
    let mut gl = context(Tier::Vm);
    define(&mut gl, 1, |gl| {
        for (index, &(count, shade)) in parts.iter().enumerate() {
            shade.into_iter().for_each(|shade| red(gl, shade));
            let value = [index as f32, 0.0, 1.0, 1.0];
            gl.issue(Command::Attribute { attribute: Attribute::NORMAL, value });
            moved(gl, [0.1, 0.0], |gl| (0..count / 3).for_each(|_| triangle(gl, 1)));
        }
    });
    let dump = gl.dump(1, Stage::Optimized).unwrap();
    dump.lines().filter_map(|line| Some(line.split_once(" vertices ")?.1.to_owned())).collect()
}

#[test]
fn what_varies_in_a_list_is_baked_unless_that_would_mix_layouts() {
    let (small, large) = ((30, None), (3000, None));
    let normals = "(position:3 normal:3)";
    assert_eq!(layouts_of(&[(300, Some(0.5)), small, small]), [normals; 3]);
    let both = "(position:3 normal:3 color:3) flat";
    assert_eq!(layouts_of(&[(300, Some(0.5)), (30, Some(0.25))]), [both; 2]);
    assert_eq!(layouts_of(&[large, small, large, small]), ["(position:3)"; 4]);
}
