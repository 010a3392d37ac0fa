//! Nested calls stay dynamic in native code.

use dlvm::{Command, ShareGroup, Tier};

use crate::canvas::*;

const CALLER: u32 = 1;

type Change<'a> = &'a (dyn Fn(&mut Gl) + Sync);

/// `change` is given each change of the callee, to make on whichever context and thread it likes.
fn follows_its_callee(gl: &mut Gl, change: impl Fn(&mut Gl, Change<'_>)) {
    // Dense and sparse names are looked up in different ways.
    for callee in [2, 4_000_000_000] {
        define(gl, CALLER, |gl| {
            triangle(gl, 1);
            gl.call_list(callee);
            triangle(gl, 3);
        });
        let changes: [(Change<'_>, &[u32]); 6] = [
            (&|_| {}, &[1, 3]),
            (&|gl| define_mark(gl, callee, 20), &[1, 20, 3]),
            (&|gl| define_mark(gl, callee, 21), &[1, 21, 3]),
            (&|gl| gl.delete_lists(callee, 1), &[1, 3]),
            (&|gl| define_mark(gl, callee, 22), &[1, 22, 3]),
            (&|gl| define(gl, callee, |gl| gl.issue(Command::LoadIdentity {})), &[1, 3]),
        ];
        for (calls, (make, drawn)) in (1..).zip(changes) {
            change(gl, make);
            assert_eq!(call(gl, CALLER), drawn);
            let caller = gl.list_stats().remove(0);
            assert_eq!((caller.name, caller.tier, caller.calls), (CALLER, Tier::Jit, calls));
        }
    }
    let stats = gl.stats();
    assert_eq!((stats.plain_calls, stats.vm_calls), (0, 0));
}

#[test]
fn a_native_caller_sees_its_callee_redefined_deleted_and_made_again() {
    follows_its_callee(&mut context(Tier::Jit), |gl, make| make(gl));
}

#[test]
fn a_native_caller_sees_the_same_from_another_thread() {
    let group = ShareGroup::default();
    follows_its_callee(&mut member(&group, Tier::Jit), |_, make| {
        std::thread::scope(|scope| _ = scope.spawn(|| make(&mut member(&group, Tier::Plain))));
    });
}

#[test]
fn changing_a_callee_compiles_nothing_for_the_caller() {
    let mut gl = context(Tier::Jit);
    define(&mut gl, CALLER, |gl| gl.call_list(2));
    define_mark(&mut gl, 3, 30);
    call(&mut gl, CALLER);
    let functions = gl.stats().jit.functions;
    for mark in 0..10 {
        // List 3 keeps the function for this shape alive.
        define_mark(&mut gl, 2, mark);
        assert_eq!(call(&mut gl, CALLER), [mark]);
    }
    assert_eq!(gl.stats().jit.functions, functions);
}
