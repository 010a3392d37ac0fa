//! Undoing what Rust's runtime does to the process before `main`, so that the program does not
//! inherit it: `SIGPIPE` is ignored, and closed standard streams are opened on `/dev/null`.

#![allow(unsafe_code)]

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::OnceLock;

struct Inherited {
    sigpipe: libc::sighandler_t,
    is_closed: [bool; 3],
}

static INHERITED: OnceLock<Inherited> = OnceLock::new();

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = remember;

extern "C" fn remember() {
    // SAFETY: both calls only read the process's state, and `sigaction` is plain data.
    INHERITED.get_or_init(|| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGPIPE, std::ptr::null(), &mut action);
        let is_closed = [0, 1, 2].map(|stream| libc::fcntl(stream, libc::F_GETFD) < 0);
        Inherited { sigpipe: action.sa_sigaction, is_closed }
    });
}

/// Makes `command` start as this process did.
pub fn restore_for(command: &mut Command) {
    let Some(Inherited { sigpipe, is_closed }) = INHERITED.get() else { return };
    // SAFETY: the calls are async-signal-safe, and an inherited disposition is never a handler.
    unsafe {
        command.pre_exec(move || {
            libc::signal(libc::SIGPIPE, *sigpipe);
            for (stream, _) in (0..).zip(is_closed).filter(|(_, is_closed)| **is_closed) {
                libc::fcntl(stream, libc::F_SETFD, libc::FD_CLOEXEC);
            }
            Ok(())
        });
    }
}
