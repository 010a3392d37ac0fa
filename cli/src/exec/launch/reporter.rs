//! The process that reports when the program is gone.
//!
//! The program may crash or be killed, and keeps its own signal handlers, so it cannot be relied on
//! to report. It leaves snapshots in a private folder instead.

#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::{mem, process};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, PidfdFlags, WaitOptions, getpid, pidfd_open, setsid, waitpid};
use tempfile::TempDir;

use super::protocol::SOCKET;
use super::summary::Summary;
use crate::output::{AtomicFile, print_error};
use crate::stats::write_json;

struct Reporter {
    is_json: bool,
    /// Instead of standard error.
    file: Option<AtomicFile>,
    /// Readable once the program is about to exit. It waits until this closes.
    exiting: UnixListener,
    /// Readable once the program is gone.
    gone: OwnedFd,
}

/// Starts a reporter on this process, and returns its folder. Dropping that calls the report off.
pub fn start(is_json: bool, file: Option<&Path>) -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("dlvm-stats-").permissions(fs::Permissions::from_mode(0o700));
    // Snapshots are replaced in each frame, which no disk should have to see.
    let folder = builder.tempdir_in("/dev/shm").or_else(|_| builder.tempdir())?;
    let reporter = Reporter {
        is_json,
        file: file.map(AtomicFile::create).transpose()?,
        exiting: UnixListener::bind(folder.path().join(SOCKET))?,
        gone: pidfd_open(getpid(), PidfdFlags::empty()).context("statistics need Linux 5.3")?,
    };
    if let Some(child) = fork()? {
        reap(child);
        // The file is the reporter's now, and the descriptors close at `exec`.
        mem::forget(reporter);
        return Ok(folder);
    }
    if let Err(error) = detach().map_err(Into::into).and_then(|()| reporter.serve(folder)) {
        print_error(format_args!("no statistics: {error:#}"));
    }
    process::exit(0)
}

fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: `dlvm exec` has only one thread.
    let child = unsafe { libc::fork() };
    if child < 0 { Err(io::Error::last_os_error()) } else { Ok(Pid::from_raw(child)) }
}

/// Waits for a child, and leaves no trace of it for the program.
fn reap(child: Pid) {
    // This fails, once the child is gone, if `SIGCHLD` is ignored.
    _ = retry_on_intr(|| waitpid(Some(child), WaitOptions::empty()));
    // SAFETY: ignoring a signal discards it if it is pending, and the old disposition is put back.
    unsafe { libc::signal(libc::SIGCHLD, libc::signal(libc::SIGCHLD, libc::SIG_IGN)) };
}

/// Goes on in a process that the program cannot wait for, and that its group's signals miss.
fn detach() -> io::Result<()> {
    setsid()?;
    if fork()?.is_some() {
        process::exit(0);
    }
    // Whoever is at the other end of the program's pipes must see them close when it closes them.
    let null = File::open("/dev/null")?;
    let names = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let open: Vec<RawFd> =
        names.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor != libc::STDERR_FILENO) {
        // SAFETY: one without `FD_CLOEXEC` was inherited, so nothing here owns it. It stays open.
        unsafe {
            if libc::fcntl(descriptor, libc::F_GETFD) == 0 {
                libc::dup2(null.as_raw_fd(), descriptor);
            }
        }
    }
    Ok(())
}

impl Reporter {
    fn serve(self, folder: TempDir) -> Result<()> {
        let mut cues =
            [PollFd::new(&self.exiting, PollFlags::IN), PollFd::new(&self.gone, PollFlags::IN)];
        retry_on_intr(|| poll(&mut cues, None))?;
        if !folder.path().exists() {
            return Ok(());
        }
        let (summary, mut text) = (Summary::read(folder.path())?, Vec::new());
        if self.is_json {
            write_json(&mut text, &summary)?;
        } else {
            summary.write_table(&mut text)?;
        }
        match self.file {
            Some(mut file) => {
                file.write_all(&text).map_err(Into::into).and_then(|()| file.commit())
            }
            None => Ok(io::stderr().write_all(&text)?),
        }
    }
}
