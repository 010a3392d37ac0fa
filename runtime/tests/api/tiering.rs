//! Which lists get native code.

use dlvm::{Command, Compilation, CompileJob, Config, Tier};

use crate::canvas::*;

/// A context that compiles on the spot and has all the time it wants, so that only heat decides.
fn unhurried() -> Gl {
    let compilation = Compilation::With(CompileJob::run);
    let config = Config { compilation, compile_share: 1e9, ..Config::default() };
    configured(config)
}

fn tiers(gl: &Gl) -> Vec<Tier> {
    gl.list_stats().iter().map(|list| list.tier).collect()
}

#[test]
fn a_list_is_compiled_within_two_thousand_calls_if_there_is_time_to_spare() {
    // Dense and sparse names are looked up in different ways.
    for name in [1, 4_000_000_000] {
        let mut gl = unhurried();
        define_mark(&mut gl, name, 7);
        (0..100).for_each(|_| gl.call_list(name));
        assert_eq!(tiers(&gl), [Tier::Vm]);
        (0..1900).for_each(|_| gl.call_list(name));
        let native_calls = gl.stats().native_calls;
        gl.call_list(name);
        assert_eq!(gl.stats().native_calls, native_calls + 1);
        assert_eq!(marks(&mut gl), [7; 2001]);
    }
}

#[test]
fn lists_of_one_shape_pool_their_heat() {
    let mut gl = unhurried();
    (1..=100).for_each(|name| define_mark(&mut gl, name, name));
    for _ in 0..1000 {
        (1..=100).for_each(|name| gl.call_list(name));
    }
    assert_eq!((tiers(&gl), gl.stats().jit.functions), (vec![Tier::Jit; 100], 1));
}

#[test]
fn a_list_whose_draws_go_out_one_by_one_stays_on_the_vm() {
    let mut gl = unhurried();
    define_mark(&mut gl, 1, 7);
    for _ in 0..10_000 {
        gl.issue(Command::Rotatef { angle: 1.0, x: 0.0, y: 0.0, z: 1.0 });
        gl.call_list(1);
    }
    assert_eq!((tiers(&gl), gl.stats().jit.functions), (vec![Tier::Vm], 0));
}
