//! `examples/gles-host`, against the same scene on desktop OpenGL with the driver's own lists.

use std::collections::HashSet;
use std::fs;
use std::process::Command;

use crate::toolchain::{Link, WARNINGS, output_of, repository, scratch};

/// What a program prints, and the pixels that it draws.
fn run(program: &str) -> (String, Vec<[u8; 3]>) {
    let picture = scratch(&format!("{program}.ppm"));
    let printed = output_of(Command::new(scratch(program)).arg(&picture));
    let file = fs::read(picture).unwrap();
    (printed, file.strip_prefix(b"P6\n480 360\n255\n").unwrap().as_chunks().0.to_vec())
}

#[test]
fn layer_on_gles_draws_what_desktop_gl_draws() {
    let [library, search_path] = Link::Shared.flags().map(|flag| flag.into_string().unwrap());
    let mut make = Command::new("make");
    make.current_dir(repository().join("examples/gles-host")).arg("--always-make");
    make.env("OUT", scratch("")).env("CFLAGS", format!("-O2 -std=c99 {}", WARNINGS.join(" ")));
    output_of(make.env("DLVM_FLAGS", format!("-I../../capi/include '{library}' '{search_path}'")));

    let ((stats, layer), (_, desktop)) = (run("scene-gles"), run("scene-desktop"));
    assert!(desktop.iter().collect::<HashSet<_>>().len() > 5000, "the scene should be shaded");
    // The layer's shader and the driver's fixed function round differently.
    let differs = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|i| a[i].abs_diff(b[i]) > 1);
    let differing = layer.iter().zip(&desktop).filter(differs).count();
    assert!(differing * 10_000 <= desktop.len(), "{differing} pixels differ");

    let figure = |name| -> u64 {
        stats.lines().find_map(|line| line.strip_prefix(name)).unwrap().parse().unwrap()
    };
    assert!(figure("sent draws: ") * 10 < figure("recorded draws: "), "{stats}");
    assert!(figure("bytes in buffers: ") > 0, "{stats}");
}
