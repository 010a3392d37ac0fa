//! The cost of recording and replay through the Rust API and the C API, with backends that only
//! count, and of recording in the system's own `glNewList`. Times are the thread's CPU time.

#![allow(unsafe_code)]

mod callers;

use callers::{C, Driver, Gl, Opaque, Rust};
use cpu_time::ThreadTime;
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};
use dlvm::Counter;
use dlvm::gl::GL_TRIANGLES;

fn measure(group: &mut BenchmarkGroup<'_, WallTime>, name: &str, mut work: impl FnMut()) {
    group.bench_function(name, |bencher| {
        bencher.iter_custom(|iterations| {
            let start = ThreadTime::now();
            (0..iterations).for_each(|_| work());
            start.elapsed()
        });
    });
}

/// A strip of lit triangles that stays inside the view volume, as positions and normals.
fn mesh(vertices: usize) -> Vec<[[f32; 3]; 2]> {
    let vertex = |index: usize| {
        let along = index / 3 + index % 3;
        let (sin, cos) = (along as f32 * 1e-3).sin_cos();
        [[cos / 2.0, sin / 2.0, (along % 2) as f32 / 2.0], [cos, sin, 0.0]]
    };
    (0..vertices).map(vertex).collect()
}

fn draw(gl: &mut impl Gl, mesh: &[[[f32; 3]; 2]]) {
    gl.begin(GL_TRIANGLES);
    for &[position, normal] in mesh {
        gl.normal(normal);
        gl.vertex(position);
    }
    gl.end();
}

fn record(group: &mut BenchmarkGroup<'_, WallTime>, name: &str, mut gl: impl Gl, vertices: usize) {
    let mesh = mesh(vertices);
    measure(group, name, || {
        gl.new_list(1);
        draw(&mut gl, &mesh);
        gl.end_list();
    });
}

/// Redefines one list. An element is a vertex with its normal.
fn recording(criterion: &mut Criterion) {
    for (size, vertices) in [("triangle", 3), ("small", 36), ("large", 30_000)] {
        let mut group = criterion.benchmark_group(format!("record/{size}"));
        group.throughput(Throughput::Elements(vertices as u64));
        record(&mut group, "rust", Rust::<Counter>::new(), vertices);
        record(&mut group, "c", C::new(), vertices);
        record(&mut group, "driver", Driver::new(), vertices);
    }
}

fn define_parts(gl: &mut impl Gl, list: u32, parts: u32, are_moved: bool) {
    gl.new_list(list);
    for part in 0..parts {
        let shade = (list + part) as f32 / 1000.0;
        gl.color([shade, 0.5, 1.0 - shade]);
        if are_moved {
            gl.push_matrix();
            gl.translate([0.1 + shade / 4.0, 0.0, 0.0]);
        }
        draw(gl, &mesh(36));
        if are_moved {
            gl.pop_matrix();
        }
    }
    gl.end_list();
}

fn replay(
    group: &mut BenchmarkGroup<'_, WallTime>,
    name: &str,
    mut gl: impl Gl,
    (lists, parts, are_moved): (u32, u32, bool),
) {
    (1..=lists).for_each(|list| define_parts(&mut gl, list, parts, are_moved));
    measure(group, name, || {
        (1..lists + 1).for_each(|list| gl.call_list(list));
        gl.flush();
    });
}

/// Calls each list once and flushes. Parts that are only coloured merge into one draw; each moved
/// part sends the backend its commands and a draw.
fn replaying(criterion: &mut Criterion) {
    for (size, lists, parts) in [("one-small", 1, 1), ("many-small", 1000, 1), ("large", 1, 1000)] {
        for (kind, are_moved) in [("merged", false), ("moved", true)] {
            let mut group = criterion.benchmark_group(format!("replay/{size}-{kind}"));
            replay(&mut group, "rust", Rust::<Counter>::new(), (lists, parts, are_moved));
            replay(&mut group, "rust-dyn", Rust::<Opaque>::new(), (lists, parts, are_moved));
            replay(&mut group, "c", C::new(), (lists, parts, are_moved));
        }
    }
}

criterion_group!(benches, recording, replaying);
criterion_main!(benches);
