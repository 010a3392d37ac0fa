//! The start and end of a process: its settings, its last snapshot, and the wait for the report.

use std::ffi::{c_int, c_void};
use std::io::{self, Read};
use std::os::unix::net::{SocketAddr, UnixStream};
use std::process;
use std::sync::LazyLock;
use std::time::Duration;

use super::Moment;
use crate::real::Real;
use crate::settings::SETTINGS;
use crate::thread::with_layer;

/// A reporter that is stuck on its output does not hold the program for longer.
const PATIENCE: Duration = Duration::from_secs(10);

/// Runs after the program's own exit handlers, which may still call lists.
#[used]
#[unsafe(link_section = ".fini_array")]
static ON_EXIT: extern "C" fn() = {
    extern "C" fn on_exit() {
        take_last_snapshot();
        wait_for_report();
    }
    on_exit
};

/// Shells and forked children end this way. So do signal handlers, where nothing may allocate.
#[unsafe(no_mangle)]
unsafe extern "C" fn _exit(status: c_int) -> ! {
    if !may_be_in_signal_handler() {
        take_last_snapshot();
    }
    wait_for_report();
    // SAFETY: this is the signature of `_exit`, which glibc always has.
    unsafe { std::mem::transmute::<*mut c_void, extern "C" fn(c_int) -> !>(real_exit())(status) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn _Exit(status: c_int) -> ! {
    // SAFETY: they are one function under two names.
    unsafe { _exit(status) }
}

fn real_exit() -> *mut c_void {
    static REAL: Real = Real::new();
    REAL.get("_exit\0")
}

/// Does what would be too late, or unsafe, once the program runs: it may clear its environment,
/// and it may call `_exit` from a signal handler.
#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = {
    extern "C" fn on_load() {
        LazyLock::force(&SETTINGS);
        real_exit();
    }
    on_load
};

/// A handler runs with its signal blocked.
fn may_be_in_signal_handler() -> bool {
    // SAFETY: the set is plain data, and without a new mask the call only reads.
    unsafe {
        let mut blocked: libc::sigset_t = std::mem::zeroed();
        libc::pthread_sigmask(libc::SIG_BLOCK, std::ptr::null(), &mut blocked);
        (1..=libc::SIGRTMAX()).any(|signal| libc::sigismember(&blocked, signal) == 1)
    }
}

fn take_last_snapshot() {
    with_layer(|layer| {
        // A forked child's copy of its parent's figures is out of date.
        if layer.report.0.as_ref().is_none_or(|snapshots| snapshots.writer == process::id()) {
            layer.report(Moment::End);
        }
    });
}

/// Keeps the report ahead of the shell's next prompt. It allocates nothing.
fn wait_for_report() {
    let wait = |socket: &SocketAddr| -> io::Result<usize> {
        let mut reporter = UnixStream::connect_addr(socket)?;
        reporter.set_read_timeout(Some(PATIENCE))?;
        reporter.read(&mut [0])
    };
    if let Some((process, socket)) = &SETTINGS.reporter
        && *process == process::id()
    {
        _ = wait(socket);
    }
}
