//! Finding the program, and telling whether the dynamic loader will preload anything into it.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{env, io};

use object::elf::{ELFMAG, EM_X86_64, FileHeader64, PT_INTERP};
use object::read::elf::{FileHeader, ProgramHeader};
use object::{LittleEndian, ReadCache, ReadRef};
use rustix::fs::{Access, Mode, access};
use rustix::process::{getgid, getuid};

/// Where glibc looks when `PATH` is not set.
const DEFAULT_PATH: &str = "/bin:/usr/bin";

/// The file that `execvp` would run, or the error that it would give.
pub fn find(name: &OsStr) -> io::Result<PathBuf> {
    let runnable = |path: PathBuf| {
        access(&path, Access::EXEC_OK)?;
        if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { Ok(path) }
    };
    if name.is_empty() || name.as_bytes().contains(&b'/') {
        return runnable(name.into());
    }
    let folders = env::var_os("PATH").unwrap_or(DEFAULT_PATH.into());
    env::split_paths(&folders)
        .map(|folder| folder.join(name))
        .filter(|path| path.is_file())
        .map(runnable)
        .reduce(Result::or)
        .unwrap_or(Err(io::ErrorKind::NotFound.into()))
}

/// Why the library will not be loaded into this executable, if that can be seen.
pub fn obstacle(path: &Path) -> Option<&'static str> {
    let file = path.metadata().ok()?;
    let mode = Mode::from_raw_mode(file.mode());
    if (mode.contains(Mode::SUID) && file.uid() != getuid().as_raw())
        || (mode.contains(Mode::SGID | Mode::XGRP) && file.gid() != getgid().as_raw())
    {
        return Some("is setuid or setgid");
    }
    let contents = &ReadCache::new(File::open(path).ok()?);
    (contents.read_bytes_at(0, ELFMAG.len() as u64) == Ok(&ELFMAG)).then_some(())?;
    let header = FileHeader64::<LittleEndian>::parse(contents).ok();
    let Some(header) = header.filter(|header| header.e_machine(LittleEndian) == EM_X86_64) else {
        return Some("is not an x86-64 program");
    };
    let segments = header.program_headers(LittleEndian, contents).ok()?;
    let has_loader = segments.iter().any(|segment| segment.p_type(LittleEndian) == PT_INTERP);
    (!has_loader).then_some("is statically linked")
}
