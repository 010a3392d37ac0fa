//! The settings that `dlvm exec` passes in the environment.

use dlvm::{Config, Tier};

pub fn config() -> Config {
    let tier = match std::env::var("DLVM_TIER").as_deref() {
        Ok("plain") => Tier::Plain,
        Ok("vm") => Tier::Vm,
        Ok("jit") => Tier::Jit,
        _ => Tier::Auto,
    };
    Config {
        tier,
        #[cfg(feature = "jit")]
        compilation: dlvm::Compilation::With(compile_with_signals_blocked),
        ..Config::default()
    }
}

/// A new thread inherits the signal mask, and the program's handlers must not run on dlvm's.
#[cfg(feature = "jit")]
fn compile_with_signals_blocked(job: dlvm::CompileJob) {
    // SAFETY: the sets are plain data, filled in before they are read.
    unsafe {
        let [mut all, mut previous]: [libc::sigset_t; 2] = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut previous);
        job.run_in_background();
        libc::pthread_sigmask(libc::SIG_SETMASK, &previous, std::ptr::null_mut());
    }
}
