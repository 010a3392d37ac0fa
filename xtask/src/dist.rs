//! Builds the release archive, which is laid out like `/usr/local`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;

use crate::repository;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Builds the archive beside Cargo's `release` folder, and returns its path.
pub fn build() -> io::Result<PathBuf> {
    let artifacts = compile()?;
    let program = files_of(&artifacts, "dlvm", "bin").next().ok_or(missing("dlvm"))?;
    let manual = files_of(&artifacts, "dlvm-manual", "bin").next().ok_or(missing("dlvm-manual"))?;
    let name = format!("dlvm-{VERSION}-{}-{}", std::env::consts::ARCH, std::env::consts::OS);
    let folder = program.ancestors().nth(2).ok_or(missing("a target folder"))?.join("dist");
    let prefix = folder.join(&name);
    if prefix.exists() {
        fs::remove_dir_all(&prefix)?;
    }

    copy_into(&prefix.join("bin"), [program])?;
    copy_into(&prefix.join("lib"), files_of(&artifacts, "dlvm", "cdylib"))?;
    copy_into(&prefix.join("include"), [repository().join("capi/include/dlvm.h")])?;
    let pkg_config = include_str!("../../capi/dlvm.pc.in").replace("@VERSION@", VERSION);
    fs::create_dir_all(prefix.join("lib/pkgconfig"))?;
    fs::write(prefix.join("lib/pkgconfig/dlvm.pc"), pkg_config)?;
    output_of(Command::new(manual).arg(prefix.join("share")))?;
    copy_licences(&prefix.join("share/licenses/dlvm"), &artifacts)?;

    let path = folder.join(format!("{name}.tar.gz"));
    let unfinished = path.with_extension("part");
    let compressor = GzEncoder::new(File::create(&unfinished)?, Compression::default());
    let mut archive = tar::Builder::new(compressor);
    archive.mode(tar::HeaderMode::Deterministic);
    archive.append_dir_all(name, prefix)?;
    archive.into_inner()?.finish()?;
    fs::rename(unfinished, &path)?;
    Ok(path)
}

fn missing(what: &str) -> io::Error {
    io::Error::other(format!("Cargo did not report {what}"))
}

fn output_of(command: &mut Command) -> io::Result<Vec<u8>> {
    let output = command.stderr(Stdio::inherit()).output()?;
    let failure = || io::Error::other(format!("{command:?} failed: {}", output.status));
    if output.status.success() { Ok(output.stdout) } else { Err(failure()) }
}

/// Cargo's message about each thing that it built.
fn compile() -> io::Result<Vec<Value>> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(repository()).args(["build", "--release", "--locked"]);
    cargo.args(["-p", "dlvm-cli", "-p", "libdlvm", "-p", "dlvm-manual"]);
    let output = output_of(cargo.arg("--message-format=json-render-diagnostics"))?;
    let messages = serde_json::Deserializer::from_slice(&output).into_iter();
    let mut messages = messages.collect::<Result<Vec<Value>, _>>()?;
    messages.retain(|message| message["reason"] == "compiler-artifact");
    Ok(messages)
}

fn files_of<'a>(artifacts: &'a [Value], name: &str, kind: &str) -> impl Iterator<Item = &'a Path> {
    let is_wanted = |target: &Value| target["name"] == name && target["kind"][0] == kind;
    let artifact = artifacts.iter().find(|artifact| is_wanted(&artifact["target"]));
    let files = artifact.and_then(|artifact| artifact["filenames"].as_array());
    files.into_iter().flatten().filter_map(Value::as_str).map(Path::new)
}

fn copy_into(folder: &Path, files: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<()> {
    files.into_iter().try_for_each(|file| {
        fs::create_dir_all(folder)?;
        fs::copy(&file, folder.join(file.as_ref().file_name().unwrap_or_default())).map(drop)
    })
}

/// Copies dlvm's licences, and those of every other crate that went into the build.
fn copy_licences(folder: &Path, artifacts: &[Value]) -> io::Result<()> {
    copy_into(folder, licences_in(repository())?)?;
    let manifests = artifacts.iter().filter_map(|artifact| artifact["manifest_path"].as_str());
    let packages = manifests.filter_map(|manifest| Path::new(manifest).parent());
    for package in packages.filter(|package| !package.starts_with(repository())) {
        let name = package.file_name().unwrap_or_default();
        copy_into(&folder.join("third-party").join(name), licences_in(package)?)?;
    }
    Ok(())
}

fn licences_in(package: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(package)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        let is_licence = ["LICEN", "COPY", "NOTICE"].iter().any(|start| name.starts_with(start));
        files.extend((is_licence && entry.path().is_file()).then(|| entry.path()));
    }
    Ok(files)
}
