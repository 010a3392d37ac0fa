//! Each fault falls back to a slower exact path, and loses no list.

use std::panic::{AssertUnwindSafe, catch_unwind};

use dlvm::gl::*;
use dlvm::{Command, Tier};

use crate::canvas::*;

const ROOT: u32 = 1;
const SCENE: [(u32, f32); 4] = [(10, 0.5), (20, 0.5), (30, 1.0), (10, 1.0)];

/// Three levels of lists, with state between their draws.
pub fn define_scene(gl: &mut Gl) {
    define(gl, ROOT, |gl| {
        gl.issue(Command::Disable { cap: GL_FOG });
        red(gl, 0.5);
        triangle(gl, 10);
        gl.call_list(2);
        triangle(gl, 10);
    });
    define(gl, 2, |gl| {
        gl.issue(Command::Enable { cap: GL_FOG });
        triangle(gl, 20);
        red(gl, 1.0);
        gl.issue(Command::Clear { mask: GL_DEPTH_BUFFER_BIT });
        gl.call_list(3);
    });
    define_mark(gl, 3, 30);
}

pub fn assert_draws_scene(gl: &mut Gl) {
    for _ in 0..5 {
        marks(gl);
        gl.call_list(ROOT);
        assert_eq!(errors(gl), []);
        assert_eq!(gl.backend().triangles, SCENE);
    }
}

#[test]
fn a_panic_in_any_call_of_the_backend_reaches_the_caller() {
    for tier in TIERS {
        for calls_until_panic in 0.. {
            println!("on Tier::{tier:?}, after {calls_until_panic} calls");
            let mut gl = context(tier);
            define_scene(&mut gl);
            gl.backend_mut().calls_until_panic = Some(calls_until_panic);
            let frames = AssertUnwindSafe(|| (0..3).for_each(|_| _ = call(&mut gl, ROOT)));
            let Err(panic) = catch_unwind(frames) else {
                assert!(gl.backend().calls_until_panic.is_some(), "the panic was swallowed");
                break;
            };
            assert_eq!(panic.downcast_ref::<String>().unwrap(), "the backend's panic");
            assert_draws_scene(&mut gl);
        }
    }
}

#[test]
fn geometry_stays_in_memory_if_the_backend_has_no_buffers() {
    for tier in [Tier::Vm, Tier::Jit, Tier::Auto] {
        let mut gl = context(tier);
        gl.backend_mut().refuses_buffers = true;
        define_scene(&mut gl);
        assert_draws_scene(&mut gl);
        assert!(gl.backend().buffer_requests > 0);
        assert!(gl.list_stats().iter().all(|list| list.tier != Tier::Plain));
    }
}

#[test]
fn a_list_whose_optimiser_panics_is_replayed() {
    for tier in [Tier::Vm, Tier::Jit, Tier::Auto] {
        let mut gl = context(tier);
        gl.set_pass_hook(|| panic!("a bug in a pass"));
        define_scene(&mut gl);
        assert_draws_scene(&mut gl);
        assert!(gl.list_stats().iter().all(|list| list.tier == Tier::Plain));
    }
}

#[cfg(feature = "jit")]
#[test]
fn lists_stay_on_the_vm_if_the_code_generator_panics() {
    let compilation = dlvm::Compilation::With(|job| job.spoiled().run());
    let config = dlvm::Config { compilation, hot_ops: 0, compile_share: 1e9, ..Default::default() };
    let mut gl = Gl::in_group(Canvas::default(), &Default::default(), config);
    define_scene(&mut gl);
    (0..10).for_each(|_| assert_draws_scene(&mut gl));
    assert!(gl.stats().jit.failure.unwrap().contains("panicked"));
    assert!(gl.list_stats().iter().all(|list| list.tier == Tier::Vm));
}
