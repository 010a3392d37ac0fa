//! The limits, at their edges.

use dlvm::GlError::OutOfMemory;
use dlvm::gl::*;
use dlvm::{Array, ArrayFormat, Attribute, Command, Elements, LimitExceeded, Limits, Tier};

use crate::canvas::*;

/// What a list of one triangle counts as, for the total and for work.
fn cost_of_mark() -> u64 {
    let mut gl = context(Tier::Plain);
    define_mark(&mut gl, 1, 0);
    gl.stats().recorded_bytes + u64::from(Limits::WORK_PER_CALL)
}

fn assert_exceeded(gl: &mut Gl, limit: LimitExceeded) {
    assert_eq!(errors(gl), [OutOfMemory]);
    assert_eq!(gl.take_exceeded_limit(), Some(limit));
    assert_eq!(gl.take_exceeded_limit(), None);
}

/// Checks that list 1 still draws mark 10, and that it can be redefined.
pub fn assert_old_definition_is_kept(gl: &mut Gl) {
    assert_eq!(call(gl, 1), [10]);
    define_mark(gl, 1, 11);
    assert_eq!((call(gl, 1), errors(gl)), (vec![11], vec![]));
}

#[test]
fn a_list_that_is_too_large_leaves_the_old_one() {
    let limit = 1 << 12;
    on_every_tier(Limits { list_bytes: limit, ..Limits::default() }, |gl| {
        let mut triangles = 0;
        while gl.backend().errors.is_empty() {
            triangles += 1;
            define(gl, 2, |gl| (0..triangles).for_each(|_| triangle(gl, 20)));
        }
        assert_exceeded(gl, LimitExceeded::ListBytes { list: 2, limit });
        assert_eq!(call(gl, 2), vec![20; triangles - 1]);
        let bytes = gl.stats().recorded_bytes as usize;
        assert!((limit - 128..=limit).contains(&bytes), "the largest list has {bytes} bytes");
    });
}

#[test]
fn compile_and_execute_still_runs_a_list_that_is_too_large() {
    // Each limit is reached at another place in a primitive.
    for limit in (1024..1200).step_by(4) {
        let mut gl = limited(Limits { list_bytes: limit, ..Limits::default() }, Tier::Vm);
        define_mark(&mut gl, 1, 10);
        gl.new_list(1, GL_COMPILE_AND_EXECUTE);
        for mark in 0..100 {
            gl.issue(Command::Begin { mode: GL_TRIANGLES });
            vertices(&mut gl, 2 * mark);
            red(&mut gl, 0.5);
            vertices(&mut gl, 2 * mark + 1);
            gl.issue(Command::End {});
        }
        gl.end_list();
        assert_eq!(marks(&mut gl), (0..200).collect::<Vec<_>>());
        assert_exceeded(&mut gl, LimitExceeded::ListBytes { list: 1, limit });
        assert_old_definition_is_kept(&mut gl);
    }
}

#[test]
fn the_total_counts_a_replaced_list_once_and_a_deleted_one_not_at_all() {
    let limit = 2 * cost_of_mark();
    on_every_tier(Limits { total_bytes: limit, ..Limits::default() }, |gl| {
        define_mark(gl, 1, 10);
        define_mark(gl, 2, 20);
        define_mark(gl, 3, 30);
        assert_exceeded(gl, LimitExceeded::TotalBytes { list: 3, limit });
        assert!(!gl.is_list(3));
        define(gl, 1, |gl| (0..2).for_each(|_| triangle(gl, 12)));
        assert_exceeded(gl, LimitExceeded::TotalBytes { list: 1, limit });
        assert_old_definition_is_kept(gl);
        gl.delete_lists(2, 1);
        define_mark(gl, 3, 30);
        assert_eq!((call(gl, 3), errors(gl)), (vec![30], vec![]));
    });
}

#[test]
fn each_top_level_call_has_its_own_budget_of_work() {
    let limit = 3 * cost_of_mark();
    on_every_tier(Limits { work_per_call: limit, ..Limits::default() }, |gl| {
        define_mark(gl, 1, 10);
        for _ in 0..3 {
            gl.call_lists(&[1; 3]);
            assert_eq!((marks(gl), errors(gl)), (vec![10; 3], vec![]));
            gl.call_lists(&[1; 5]);
            assert_eq!(marks(gl), [10; 3]);
            assert_exceeded(gl, LimitExceeded::WorkPerCall { limit });
        }
    });
}

#[test]
fn a_list_that_calls_itself_twice_is_abandoned() {
    let limit = Limits::default().work_per_call;
    on_every_tier(Limits::default(), |gl| {
        define_mark(gl, 1, 10);
        define(gl, 2, |gl| (0..2).for_each(|_| gl.call_list(2)));
        gl.call_list(2);
        assert_exceeded(gl, LimitExceeded::WorkPerCall { limit });
        assert_old_definition_is_kept(gl);
    });
}

#[test]
fn a_huge_array_count_is_refused_before_it_is_read() {
    // Zeroed memory that is never touched costs nothing.
    let data = vec![0; 1 << 28];
    let format = ArrayFormat { size: 1, type_: GL_BYTE, normalized: false, stride: 1 };
    let arrays = [Array { attribute: Attribute::POSITION, format, data: &data }];
    let draw = |gl: &mut Gl| {
        gl.draw_arrays(GL_POINTS, &arrays, Elements::Range { first: 0, count: data.len() as u32 });
    };
    let limit = Limits::default().list_bytes;
    on_every_tier(Limits::default(), |gl| {
        define_mark(gl, 1, 10);
        define(gl, 1, draw);
        assert_exceeded(gl, LimitExceeded::ListBytes { list: 1, limit });
        draw(gl);
        assert_exceeded(gl, LimitExceeded::ListBytes { list: 0, limit });
        assert_old_definition_is_kept(gl);
    });
}

#[test]
fn a_huge_image_is_refused_before_it_is_read() {
    let bytes = dlvm::Picture::flat(i32::MAX, i32::MAX, GL_RGBA, GL_FLOAT).packed_len();
    let limit = Limits::default().list_bytes;
    on_every_tier(Limits::default(), |gl| {
        define_mark(gl, 1, 10);
        define(gl, 1, |gl| assert!(!gl.admit(bytes)));
        assert_exceeded(gl, LimitExceeded::ListBytes { list: 1, limit });
        assert!(gl.admit(limit) && !gl.admit(limit + 1));
        assert_exceeded(gl, LimitExceeded::ListBytes { list: 0, limit });
        assert_old_definition_is_kept(gl);
    });
}

/// A thousand rounds would take hours if any step visited each name.
#[test]
fn billions_of_names_cost_nothing() {
    const COUNT: i32 = 2_000_000_000;
    let mut gl = context(Tier::Vm);
    for round in 0..1000 {
        let [first, second, third] = [COUNT; 3].map(|count| gl.gen_lists(count));
        assert!(
            first != 0 && second.abs_diff(first) >= COUNT as u32 && third == 0,
            "in round {round}"
        );
        let last = second + (COUNT as u32 - 1);
        define_mark(&mut gl, last, 7);
        assert_eq!(call(&mut gl, last), [7]);
        gl.delete_lists(first, COUNT);
        assert!(!gl.is_list(first) && gl.is_list(second));
        gl.delete_lists(second, i32::MAX);
        assert_eq!((call(&mut gl, last), errors(&mut gl)), (vec![], vec![]));
    }
}
