//! Tests that look at or restrict the whole process. Each runs itself again in a child.

use std::process::Command;

use dlvm::Tier;

use crate::canvas::*;

const IS_CHILD: &str = "DLVM_TEST_IS_CHILD";

fn in_own_process(test: impl FnOnce()) {
    if std::env::var_os(IS_CHILD).is_some() {
        return test();
    }
    let name = std::thread::current().name().expect("a test's thread has its name").to_owned();
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child.args(["--exact", &name]).env(IS_CHILD, "1").output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains(" 1 passed"), "{}\n{report}", output.status);
}

#[test]
#[allow(unsafe_code)]
fn running_out_of_real_memory_is_an_error() {
    in_own_process(|| {
        let cap = libc::rlimit { rlim_cur: 1 << 30, rlim_max: 1 << 30 };
        // SAFETY: the pointer is valid.
        assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &cap) }, 0);
        let mut gl = context(Tier::Auto);
        define_mark(&mut gl, 1, 10);
        define(&mut gl, 1, |gl| assert!(!gl.admit((1 << 30) - 1024)));
        assert_eq!(errors(&mut gl), [dlvm::GlError::OutOfMemory]);
        crate::limits::assert_old_definition_is_kept(&mut gl);
    });
}

#[cfg(feature = "jit")]
mod executable_memory {
    use super::*;
    use crate::faults::{assert_draws_scene, define_scene};

    /// The permissions of each mapping.
    fn mappings() -> Vec<String> {
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        maps.lines().map(|line| line.split(' ').nth(1).unwrap().to_owned()).collect()
    }

    fn resident_pages() -> usize {
        let statm = std::fs::read_to_string("/proc/self/statm").unwrap();
        statm.split(' ').nth(1).unwrap().parse().unwrap()
    }

    #[test]
    #[allow(unsafe_code)]
    fn is_not_needed() {
        in_own_process(|| {
            let flags = libc::c_ulong::from(libc::PR_MDWE_REFUSE_EXEC_GAIN);
            // SAFETY: this call takes no pointers.
            let result = unsafe { libc::prctl(libc::PR_SET_MDWE, flags, 0usize, 0usize, 0usize) };
            assert_eq!(result, 0, "this test needs Linux 6.3");
            let mut gl = context(Tier::Jit);
            define_scene(&mut gl);
            assert_draws_scene(&mut gl);
            let stats = gl.stats();
            assert!(stats.jit.failure.is_some() && stats.vm_calls > 0);
            assert_eq!((stats.native_calls, stats.plain_calls, stats.jit.code_bytes), (0, 0, 0));
        });
    }

    #[test]
    fn is_never_writable() {
        in_own_process(|| {
            let executable = || mappings().into_iter().filter(|mode| mode.contains('x'));
            let before = executable().count();
            let mut gl = context(Tier::Jit);
            define_scene(&mut gl);
            assert_draws_scene(&mut gl);
            assert!(executable().count() > before);
            assert!(executable().all(|mode| !mode.contains('w')));
            drop(gl);
            assert_eq!(executable().count(), before);
        });
    }

    #[test]
    fn comes_back_with_buffers_as_lists_come_and_go() {
        in_own_process(|| {
            let mut gl = context(Tier::Jit);
            let mut cycles = |names: std::ops::Range<u32>| {
                for name in names {
                    define(&mut gl, name, |gl| {
                        gl.issue(dlvm::Command::Enable { cap: dlvm::gl::GL_LIGHT0 + name % 8 });
                        (0..=name % 40).for_each(|_| triangle(gl, 7));
                    });
                    assert_eq!(call(&mut gl, name).len() as u32, 1 + name % 40);
                    gl.delete_lists(name, 1);
                    gl.backend_mut().commands.clear();
                }
                let (stats, buffers) = (gl.stats(), gl.backend().buffers.len());
                assert_eq!(stats.native_calls, stats.definitions);
                (stats.jit.code_bytes, stats.geometry_bytes, buffers, mappings().len())
            };
            let (early, pages) = (cycles(1..200), resident_pages());
            assert_eq!(cycles(200..2000), early);
            assert!(resident_pages() < pages + 256, "from {pages} to {} pages", resident_pages());
        });
    }
}
