//! How fast scripts are read and recorded, at two sizes so that a rate that falls would show.

use std::fmt::Write;
use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;
use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use dlvm::{Context, Counter};

/// Appends the list with this name to a script.
type Style = fn(&mut String, u32);

fn point(list: u32, vertex: u32) -> [f32; 3] {
    [1.1, 2.3, 3.7].map(|scale| (scale * (list * 100 + vertex) as f32).sin())
}

/// Long numbers, as in a capture.
fn meshes(text: &mut String, list: u32) {
    _ = writeln!(text, "glNewList({list}, GL_COMPILE);\n  glBegin(GL_TRIANGLES);");
    for [x, y, z] in (0..99).map(|vertex| point(list, vertex)) {
        _ = writeln!(text, "    glNormal3f({z}, {x}, {y}); glVertex3f({x}, {y}, {z});");
    }
    text.push_str("  glEnd();\nglEndList();\n");
}

/// Short calls with enums, arrays and comments, as people write them.
fn state(text: &mut String, list: u32) {
    _ = writeln!(text, "glNewList({list}, GL_COMPILE);");
    for step in 0..20 {
        _ = writeln!(
            text,
            "glPushMatrix(); // step {step}\nglTranslatef({step}, 0, .5f);\nglEnable(GL_LIGHTING);\n\
             glMaterialfv(GL_FRONT, GL_DIFFUSE, {{1, 0.5, 0, 1}});\nglBegin(GL_TRIANGLES);\n\
             glVertex2i(0, 0);\nglVertex2i(1, 0);\nglVertex2i(0, 1);\nglEnd();\nglPopMatrix();"
        );
    }
    text.push_str("glEndList();\n");
}

fn apitrace(text: &mut String, list: u32) {
    _ = writeln!(text, "1 glNewList(list = {list}, mode = GL_COMPILE)\n2 glBegin(mode = GL_LINES)");
    for (call, [x, y, z]) in (0..100).map(|vertex| (vertex + 3, point(list, vertex))) {
        _ = writeln!(text, "{call} glVertex3f(x = {x}, y = {y}, z = {z})");
    }
    text.push_str("103 glEnd()\n104 glEndList()\n");
}

/// CPU time, which other work on the machine disturbs less than it does the clock.
fn time_to_read(text: &str) -> Duration {
    let start = ThreadTime::now();
    let mut gl = Context::new(Counter::default());
    dlvm_script::read(black_box(text.as_bytes()), &mut gl).unwrap();
    start.elapsed()
}

fn read(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("read");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(1));
    for (name, style) in [("meshes", meshes as Style), ("state", state), ("apitrace", apitrace)] {
        let (mut text, mut lists) = (String::new(), 1..);
        for megabytes in [10, 100] {
            while text.len() < megabytes * 1_000_000 {
                style(&mut text, lists.next().unwrap());
            }
            group.throughput(Throughput::BytesDecimal(text.len() as u64));
            group.bench_function(BenchmarkId::new(name, format!("{megabytes} MB")), |bencher| {
                bencher.iter_custom(|runs| (0..runs).map(|_| time_to_read(&text)).sum());
            });
        }
    }
    group.finish();
}

criterion_group!(benches, read);
criterion_main!(benches);
