//! Putting the drop-in library where the dynamic loader can read it and no other user can change it.

use std::env;
use std::ffi::OsString;
use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rustix::fs::{Mode, StatVfsMountFlags, statvfs};
use rustix::process::geteuid;

const EMBEDDED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/preload.so"));
const FILE_NAME: &str = concat!("libdlvm_preload-", env!("DLVM_PRELOAD_HASH"), ".so");
/// How the file name of every version starts.
const STEM: &str = "libdlvm_preload";
/// Names a library to use instead of the embedded one.
const PREBUILT: &str = "DLVM_PRELOAD";
/// What separates the entries of `LD_PRELOAD`.
const SEPARATORS: &[u8] = b" :";
/// Other versions are deleted once nothing has loaded them for this long.
const SHELF_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);

/// The value for `LD_PRELOAD`: the library, then whatever else is there now.
pub fn preload_list() -> Result<OsString> {
    let library = locate()?;
    let inherited = env::var_os("LD_PRELOAD").unwrap_or_default();
    let is_foreign = |entry: &&[u8]| {
        let file = entry.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        !file.is_empty() && !file.starts_with(STEM.as_bytes())
    };
    let mut entries = vec![library.as_os_str().as_bytes()];
    entries.extend(inherited.as_bytes().split(|byte| SEPARATORS.contains(byte)).filter(is_foreign));
    Ok(OsString::from_vec(entries.join(&b':')))
}

fn locate() -> Result<PathBuf> {
    if let Some(path) = env::var_os(PREBUILT).filter(|path| !path.is_empty()) {
        let checked = fs::canonicalize(&path).map_err(Into::into).and_then(|path| {
            ensure!(path.is_file(), "it is not a file");
            check_loadable(&path).map(|()| path)
        });
        return checked.with_context(|| format!("cannot use {PREBUILT}={}", path.display()));
    }
    let mut refusals = String::new();
    for (base, folder) in caches() {
        match install(&base, &folder) {
            Ok(path) => return Ok(path),
            Err(error) => refusals += &format!("\n  {}: {error}", base.join(folder).display()),
        }
    }
    bail!("there is no safe place for dlvm's library; set XDG_CACHE_HOME to one{refusals}")
}

/// The places to try, each as a folder that must exist and a path to make inside it.
fn caches() -> impl Iterator<Item = (PathBuf, PathBuf)> {
    let folder_in = |variable| env::var_os(variable).map(PathBuf::from).filter(|p| p.is_absolute());
    let own = [
        folder_in("XDG_CACHE_HOME").map(|cache| ("/".into(), cache.join("dlvm"))),
        folder_in("HOME").map(|home| (home, ".cache/dlvm".into())),
        folder_in("XDG_RUNTIME_DIR").map(|runtime| (runtime, "dlvm".into())),
    ];
    let shared = [folder_in("TMPDIR"), Some("/tmp".into()), Some("/var/tmp".into())]
        .map(|base| Some((base?, format!("dlvm-{}", geteuid().as_raw()).into())));
    own.into_iter().chain(shared).flatten()
}

fn install(base: &Path, inside: &Path) -> Result<PathBuf> {
    let mut folder = fs::canonicalize(base)?;
    for component in inside {
        check_private(&folder)?;
        folder.push(component);
        match DirBuilder::new().mode(0o700).create(&folder) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => bail!(error),
            _ => folder = fs::canonicalize(folder)?,
        }
    }
    check_loadable(&folder)?;
    ensure!(!is_shared(&fs::metadata(&folder)?), "other users can write to it");
    let path = folder.join(FILE_NAME);
    let is_whole = fs::symlink_metadata(&path).is_ok_and(|old| old.len() == EMBEDDED.len() as u64);
    if !is_whole || check_private(&path).is_err() {
        delete_unused_versions(&folder)?;
        let mut file = tempfile::Builder::new().prefix(STEM).tempfile_in(&folder)?;
        file.write_all(EMBEDDED)?;
        file.persist(&path)?;
    }
    Ok(path)
}

fn delete_unused_versions(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        let idle = entry.metadata().ok().and_then(|file| file.accessed().ok()?.elapsed().ok());
        if entry.file_name().as_bytes().starts_with(STEM.as_bytes()) && idle > Some(SHELF_LIFE) {
            // Another dlvm may be doing the same.
            _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}

fn is_shared(file: &fs::Metadata) -> bool {
    Mode::from_raw_mode(file.mode()).intersects(Mode::WGRP | Mode::WOTH)
}

/// Checks that `LD_PRELOAD` can name a canonical path, and that no other user can change it.
fn check_loadable(path: &Path) -> Result<()> {
    // The loader expands `$LIB` and the like.
    let is_special = |byte: &u8| SEPARATORS.contains(byte) || *byte == b'$';
    ensure!(
        !path.as_os_str().as_bytes().iter().any(is_special),
        "LD_PRELOAD cannot hold a path with a space, colon or dollar sign"
    );
    ensure!(
        !statvfs(path)?.f_flag.contains(StatVfsMountFlags::NOEXEC),
        "its file system is mounted noexec"
    );
    check_private(path)
}

fn check_private(path: &Path) -> Result<()> {
    // In a user namespace, root's files have another owner.
    let trusted = [geteuid().as_raw(), 0, fs::metadata("/")?.uid()];
    for step in path.ancestors() {
        let file = fs::symlink_metadata(step)?;
        ensure!(trusted.contains(&file.uid()), "{} belongs to another user", step.display());
        // In a sticky folder such as /tmp, others cannot replace an entry that is not theirs.
        let is_sticky = file.is_dir() && Mode::from_raw_mode(file.mode()).contains(Mode::SVTX);
        ensure!(is_sticky || !is_shared(&file), "other users can write to {}", step.display());
    }
    Ok(())
}
