//! What the OpenGL specification says of display lists.

use dlvm::GlError::*;
use dlvm::gl::*;
use dlvm::{Array, ArrayFormat, Attribute, Command, Elements, Limits};

use crate::canvas::*;

fn check(test: impl Fn(&mut Gl)) {
    on_every_tier(Limits::default(), |gl| {
        test(gl);
        assert_eq!(errors(gl), []);
    });
}

#[test]
fn new_list_and_end_list_reject_misuse() {
    check(|gl| {
        gl.new_list(0, GL_COMPILE);
        gl.new_list(1, GL_RENDER);
        gl.end_list();
        assert_eq!(errors(gl), [InvalidValue, InvalidEnum, InvalidOperation]);

        gl.issue(Command::Begin { mode: GL_TRIANGLES });
        gl.new_list(1, GL_COMPILE);
        gl.issue(Command::End {});
        assert_eq!((errors(gl), gl.open_list()), (vec![InvalidOperation], None));

        define(gl, 1, |gl| {
            gl.new_list(2, GL_COMPILE);
            triangle(gl, 7);
        });
        assert_eq!(errors(gl), [InvalidOperation]);
        assert_eq!((call(gl, 1), gl.is_list(2)), (vec![7], false));
    });
}

#[test]
fn only_compile_and_execute_runs_what_it_records() {
    check(|gl| {
        for (mode, drawn) in [(GL_COMPILE, &[][..]), (GL_COMPILE_AND_EXECUTE, &[7])] {
            gl.new_list(1, mode);
            triangle(gl, 7);
            assert_eq!(marks(gl), drawn);
            gl.end_list();
            assert_eq!(call(gl, 1), [7]);
        }
    });
}

#[test]
fn the_old_definition_stays_until_end_list() {
    check(|gl| {
        define_mark(gl, 1, 10);
        gl.new_list(1, GL_COMPILE_AND_EXECUTE);
        triangle(gl, 11);
        gl.call_list(1);
        gl.end_list();
        assert_eq!(marks(gl), [11, 10]);
    });
}

#[test]
fn a_recorded_call_is_a_name_in_both_modes() {
    check(|gl| {
        for mode in [GL_COMPILE, GL_COMPILE_AND_EXECUTE] {
            define_mark(gl, 2, 20);
            gl.new_list(1, mode);
            gl.call_list(2);
            gl.call_lists(&[2]);
            gl.end_list();
            marks(gl);
            define_mark(gl, 2, 21);
            assert_eq!(call(gl, 1), [21, 21]);
            gl.delete_lists(2, 1);
            assert_eq!(call(gl, 1), []);
        }
    });
}

#[test]
fn nesting_stops_at_64() {
    check(|gl| {
        define(gl, 1, |gl| {
            triangle(gl, 7);
            gl.call_list(1);
        });
        assert_eq!(gl.get(GL_MAX_LIST_NESTING), Some(64));
        for _ in 0..3 {
            assert_eq!(call(gl, 1), [7; 64]);
        }
    });
}

#[test]
fn call_lists_decodes_each_type_and_adds_the_base_of_the_moment() {
    let encodings: [(u32, &[u8]); 8] = [
        (GL_BYTE, &[0xff]),
        (GL_SHORT, &(-1i16).to_ne_bytes()),
        (GL_INT, &(-1i32).to_ne_bytes()),
        (GL_FLOAT, &(-1f32).to_ne_bytes()),
        (GL_UNSIGNED_BYTE, &[0xff]),
        (GL_2_BYTES, &[1, 2]),
        (GL_3_BYTES, &[1, 2, 3]),
        (GL_4_BYTES, &[0, 1, 2, 4]),
    ];
    let names = [9, 9, 9, 9, 10 + 0xff, 10 + 0x102, 10 + 0x10203, 10 + 0x10204];
    check(|gl| {
        names.into_iter().for_each(|name| define_mark(gl, name, name));
        define(gl, 1, |gl| {
            for (type_, lists) in encodings {
                gl.issue(Command::CallLists { n: 1, type_, lists });
            }
        });
        gl.issue(Command::ListBase { base: 10 });
        assert_eq!(call(gl, 1), names);
        assert_eq!(gl.get(GL_LIST_BASE), Some(10));
    });
}

#[test]
fn recorded_errors_are_raised_when_the_list_runs() {
    check(|gl| {
        define(gl, 1, |gl| {
            gl.issue(Command::CallLists { n: 1, type_: GL_DOUBLE, lists: &[0; 8] });
            gl.issue(Command::CallLists { n: -1, type_: GL_BYTE, lists: &[] });
            gl.issue(Command::LoadMatrixf { m: &[0.0; 15] });
        });
        assert_eq!(errors(gl), []);
        gl.call_list(1);
        assert_eq!(errors(gl), [InvalidEnum, InvalidValue, InvalidValue]);
    });
}

#[test]
fn names_and_queries_are_never_recorded() {
    check(|gl| {
        define_mark(gl, 2, 20);
        define(gl, 1, |gl| {
            assert_eq!(
                [GL_LIST_INDEX, GL_LIST_MODE].map(|q| gl.get(q)),
                [Some(1), Some(GL_COMPILE)]
            );
            let fresh = gl.gen_lists(1);
            assert!(gl.is_list(fresh) && !gl.is_list(1));
            gl.delete_lists(2, 1);
            assert!(!gl.is_list(2));
        });
        define_mark(gl, 2, 21);
        gl.call_list(1);
        assert_eq!(call(gl, 2), [21]);
        assert_eq!([GL_LIST_INDEX, GL_LIST_MODE].map(|q| gl.get(q)), [Some(0); 2]);
    });
}

#[test]
fn a_proxy_image_is_tried_at_once() {
    let image = |target| Command::TexImage1D {
        target,
        level: 0,
        internalformat: 4,
        width: 1,
        border: 0,
        format: GL_RGBA,
        type_: GL_BYTE,
        pixels: &[],
    };
    check(|gl| {
        let images = [GL_PROXY_TEXTURE_1D, GL_TEXTURE_1D].map(image);
        define(gl, 1, |gl| images.into_iter().rev().for_each(|image| gl.issue(image)));
        call(gl, 1);
        assert_eq!(gl.backend().commands, images.map(|image| image.to_string()));
    });
}

#[test]
fn gen_lists_gives_unused_runs_of_empty_lists() {
    check(|gl| {
        define_mark(gl, 3, 30);
        let first = gl.gen_lists(4);
        assert!(!(first..first + 4).contains(&3));
        assert!((first..first + 4).all(|name| gl.is_list(name)) && !gl.is_list(first + 4));
        assert_eq!(call(gl, first), []);
        assert_eq!((gl.gen_lists(0), gl.gen_lists(-1)), (0, 0));
        gl.delete_lists(3, -1);
        gl.delete_lists(3, 0);
        assert_eq!(errors(gl), [InvalidValue; 2]);
        assert_eq!(call(gl, 3), [30]);
    });
}

#[test]
fn a_primitive_may_span_lists() {
    check(|gl| {
        define(gl, 1, |gl| gl.issue(Command::Begin { mode: GL_TRIANGLES }));
        define(gl, 2, |gl| vertices(gl, 7));
        define(gl, 3, |gl| gl.issue(Command::End {}));
        gl.call_lists(&[1, 2, 2]);
        assert!(gl.is_in_primitive());
        assert_eq!(call(gl, 3), [7, 7]);
        assert!(!gl.is_in_primitive());
    });
}

#[test]
fn arrays_are_read_while_recording() {
    check(|gl| {
        let format = ArrayFormat { size: 3, type_: GL_BYTE, normalized: false, stride: 0 };
        define(gl, 1, |gl| {
            let data = [0, 0, 1, 1, 0, 1, 0, 1, 1];
            let arrays = [Array { attribute: Attribute::POSITION, format, data: &data }];
            gl.draw_arrays(GL_TRIANGLES, &arrays, Elements::Indices(&[2, 1, 0]));
            gl.draw_arrays(GL_TRIANGLES, &arrays, Elements::Indices(&[3, 1, 0]));
        });
        assert_eq!(call(gl, 1), [1 << 23]);
        assert_eq!(errors(gl), [InvalidOperation]);
    });
}
