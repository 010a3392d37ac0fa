//! Native code against the VM. Times are the CPU time of all threads.

mod speedup;

use std::time::Duration;

use cpu_time::ProcessTime;
use criterion::{Bencher, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use dlvm::gl::*;
use dlvm::{Command, Tier};
use dlvm_benches::{Gl, color, context, define, define_object, define_parent, restate, triangle};
use fastrand::Rng;
use speedup::{Speedup, compare};

const CHILDREN: u32 = 1000;
const ROOT: u32 = CHILDREN + 1;
/// What one run of the tiering benchmark does, unless its lists need more to get hot.
const CALLS_PER_RUN: u32 = 2_000_000;
const LEAST_FRAMES: u32 = 100;

fn measure(bencher: &mut Bencher<'_>, mut work: impl FnMut()) {
    bencher.iter_custom(|iterations| {
        let start = ProcessTime::now();
        (0..iterations).for_each(|_| work());
        start.elapsed()
    });
}

/// Lists that each set a dozen pieces of state, most of them already in force.
fn state_heavy(gl: &mut Gl) {
    for name in 1..ROOT {
        let mut rng = Rng::with_seed((name % 4).into());
        define(gl, name, |gl| {
            (0..12).for_each(|_| restate(gl, &mut rng));
            color(gl, &mut rng);
        });
    }
    define_parent(gl, ROOT, 1..ROOT);
}

fn define_triangles(gl: &mut Gl) {
    (1..ROOT).for_each(|name| define(gl, name, |gl| triangle(gl, name as f32 * 1e-4)));
}

/// One-triangle lists under two levels of parents.
fn call_heavy(gl: &mut Gl) {
    define_triangles(gl);
    for parent in 0..CHILDREN / 10 {
        define_parent(gl, ROOT + 1 + parent, 1 + 10 * parent..11 + 10 * parent);
    }
    define_parent(gl, ROOT, ROOT + 1..ROOT + 1 + CHILDREN / 10);
}

/// Lists of which one in ten is in view.
fn culled(gl: &mut Gl) {
    for name in 1..ROOT {
        define(gl, name, |gl| triangle(gl, name as f32 * 1e-2));
    }
    define_parent(gl, ROOT, 1..ROOT);
}

fn call_lists(gl: &mut Gl) {
    define_triangles(gl);
    define(gl, ROOT, |gl| gl.call_lists(&Vec::from_iter(1..ROOT)));
}

/// The call itself: each callee sets one switch.
fn nested_call(gl: &mut Gl) {
    (1..ROOT).for_each(|name| define(gl, name, |gl| gl.issue(Command::Enable { cap: GL_FOG })));
    define_parent(gl, ROOT, 1..ROOT);
}

/// One call of a hot root. An element is one of the lists under it.
fn hot(criterion: &mut Criterion) {
    for (name, build) in [
        ("state", state_heavy as fn(&mut Gl)),
        ("calls", call_heavy),
        ("culled", culled),
        ("call_lists", call_lists),
        ("nested_call", nested_call),
    ] {
        let mut group = criterion.benchmark_group(format!("hot/{name}"));
        group.throughput(Throughput::Elements(CHILDREN.into()));
        for (tier_name, tier) in [("vm", Tier::Vm), ("native", Tier::Jit)] {
            let mut gl = context(tier);
            build(&mut gl);
            group.bench_function(tier_name, |bencher| {
                measure(bencher, || {
                    gl.call_list(ROOT);
                    gl.flush();
                });
            });
        }
    }
}

/// The whole life of a context, so that warming up and compiling count.
fn run_from_cold(tier: Tier, lists: u32, has_one_shape: bool) {
    let mut gl = context(tier);
    for name in 1..=lists {
        define_object(&mut gl, name, if has_one_shape { 0 } else { name.into() });
    }
    for _ in 0..LEAST_FRAMES.max(CALLS_PER_RUN / lists) {
        (1..=lists).for_each(|name| gl.call_list(name));
        gl.flush();
    }
}

/// How many times as fast as the VM alone automatic tiering is.
fn tiering(criterion: &mut Criterion<Speedup>) {
    for (shapes, has_one_shape) in [("one_shape", true), ("random_shapes", false)] {
        let mut group = criterion.benchmark_group(format!("tiering/{shapes}"));
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        for lists in [1, 100, 10_000, 100_000] {
            let on = |tier| move || run_from_cold(tier, lists, has_one_shape);
            group.bench_function(lists.to_string(), |bencher| {
                compare(bencher, on(Tier::Vm), on(Tier::Auto));
            });
        }
    }
}

fn brief() -> Criterion {
    Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
}

criterion_group! { name = times; config = brief(); targets = hot }
criterion_group! { name = speedups; config = brief().with_measurement(Speedup); targets = tiering }
criterion_main!(times, speedups);
