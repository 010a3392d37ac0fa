//! JIT compilation for hosts that allow dlvm no threads.

#[cfg(feature = "jit")]
use dlvm::CompileJob;

use crate::context::{Engine, enter};
use crate::dlvm_context;
use crate::status::*;

/// A batch of lists for the JIT compiler. It may outlive its context.
pub struct dlvm_compile_job(CompileJob);

/// Without the JIT there is never a job.
#[cfg(not(feature = "jit"))]
enum CompileJob {}

#[cfg(not(feature = "jit"))]
impl CompileJob {
    fn run(self) {}
}

#[cfg(not(feature = "jit"))]
fn waiting_job(_: &mut Engine) -> Option<CompileJob> {
    None
}

#[cfg(feature = "jit")]
fn waiting_job(engine: &mut Engine) -> Option<CompileJob> {
    engine.gl.take_compile_job()
}

/// Gives the job that waits under `DLVM_COMPILE_MANUALLY`, or null. Run it or destroy it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_take_compile_job(
    context: *mut dlvm_context,
    job: *mut *mut dlvm_compile_job,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_take_compile_job", |engine| {
            give_handle(job, || Ok(waiting_job(engine).map(dlvm_compile_job)))
        })
    }
}

/// Compiles a job on the calling thread, which may be any, and frees it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_compile_job_run(job: *mut dlvm_compile_job) -> dlvm_status {
    // SAFETY: the crate's contract.
    contain(|| unsafe { take_handle(job) }.map(|job| job.0.run()))
}

/// Frees a job without running it. Its lists stay on the VM for now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_compile_job_destroy(job: *mut dlvm_compile_job) -> dlvm_status {
    // SAFETY: the crate's contract.
    contain(|| unsafe { take_handle(job) }.map(drop))
}
