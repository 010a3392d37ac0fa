//! Builds the drop-in library, for `dlvm exec` to carry inside the executable.
//!
//! `cargo install` copies only executables, and a crate cannot yet depend on another's shared library.

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// Names a library to embed instead of building one.
const PREBUILT: &str = "DLVM_PRELOAD";

/// What the library is built from, relative to the workspace.
const SOURCES: [&str; 8] =
    ["Cargo.toml", "Cargo.lock", "compiler", "vm", "jit", "runtime", "script", "gl"];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rustc-check-cfg=cfg(drop_in)");
    println!("cargo::rerun-if-env-changed={PREBUILT}");
    if env::var("TARGET")? != "x86_64-unknown-linux-gnu" {
        return Ok(());
    }
    println!("cargo::rustc-cfg=drop_in");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let library = if let Some(path) = env::var_os(PREBUILT).map(PathBuf::from) {
        println!("cargo::rerun-if-changed={}", path.display());
        fs::read(&path).map_err(|error| format!("{PREBUILT}={}: {error}", path.display()))?
    } else if env::var_os("CLIPPY_ARGS").is_some() {
        // Clippy makes no executable, and has an output folder of its own.
        Vec::new()
    } else {
        fs::read(build(&out)?)?
    };
    let mut hasher = DefaultHasher::new();
    hasher.write(&library);
    println!("cargo::rustc-env=DLVM_PRELOAD_HASH={:016x}", hasher.finish());
    Ok(fs::write(out.join("preload.so"), library)?)
}

/// Builds the library with this build's profile and features, and returns its path.
fn build(out: &Path) -> Result<PathBuf> {
    SOURCES.iter().for_each(|source| println!("cargo::rerun-if-changed=../{source}"));
    // `out` moves whenever a dependency or feature changes, which would rebuild Cranelift.
    let target_dir = out.ancestors().nth(3).unwrap_or(out).join("preload");
    let (target, profile) = (env::var("TARGET")?, env::var("PROFILE")?);
    let mut cargo = Command::new(env::var_os("CARGO").ok_or("CARGO is not set")?);
    cargo.args(["build", "--locked", "--manifest-path=../gl/preload/Cargo.toml"]);
    cargo.args(["--target", &target]).arg("--target-dir").arg(&target_dir);
    // A configured build directory would be the one that the outer Cargo has locked.
    cargo.env("CARGO_BUILD_BUILD_DIR", &target_dir);
    if profile == "release" {
        cargo.arg("--release");
    } else {
        cargo.arg("--config=profile.dev.package.'*'.opt-level=0");
    }
    if env::var_os("CARGO_FEATURE_JIT").is_none() {
        cargo.arg("--no-default-features");
    }
    if !cargo.stdout(io::stderr()).status()?.success() {
        return Err("the drop-in library did not build".into());
    }
    Ok(target_dir.join(target).join(profile).join("libdlvm_preload.so"))
}
