//! When lists get native code.

#[cfg(feature = "jit")]
mod job;
#[cfg(feature = "jit")]
mod policy;

#[cfg(feature = "jit")]
pub use job::CompileJob;
#[cfg(feature = "jit")]
pub(crate) use policy::Native;
#[cfg(not(feature = "jit"))]
pub(crate) use without_jit::Native;

/// Without the `jit` feature no list ever has native code.
#[cfg(not(feature = "jit"))]
mod without_jit {
    use std::sync::Arc;

    use dlvm_compiler::NameMap;
    use dlvm_vm::{Backend, Lists, Machine};

    use crate::group::Signal;
    use crate::table::List;
    use crate::{Config, JitStats};

    pub(crate) struct Native;

    #[allow(clippy::unused_self)]
    impl Native {
        pub fn new(_: &Config, _: &Arc<Signal>) -> Native {
            Native
        }
        #[inline(always)]
        pub fn call<B: Backend>(
            &self,
            _: &mut Machine<B>,
            _: &impl Lists<B>,
            _: u32,
            _: u32,
            _: impl FnOnce() -> bool,
        ) -> bool {
            false
        }
        pub fn hashes_names(&self) -> bool {
            false
        }
        pub fn calls(&self, _: u32) -> Option<u64> {
            None
        }
        pub fn least_heat(&self) -> u64 {
            u64::MAX
        }
        pub fn remove(&mut self, _: u32) -> u64 {
            0
        }
        pub fn consider(&mut self, _: u32, _: &List) {}
        pub fn maintain(&mut self, _: &NameMap<Option<List>>) -> Vec<u32> {
            Vec::new()
        }
        pub fn stats(&self) -> JitStats {
            JitStats::default()
        }
    }
}
