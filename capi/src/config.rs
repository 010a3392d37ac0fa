//! Tiering settings.

use dlvm::{Compilation, Config, Tier};

use crate::sized::{self, Growable};
use crate::status::*;

/// How lists are run. Every choice gives the same pixels, state and errors.
pub type dlvm_tier = u32;

/// Each list moves up through the tiers as it gets hot.
pub const DLVM_TIER_AUTO: dlvm_tier = 0;
/// Commands are replayed as they were recorded.
pub const DLVM_TIER_PLAIN: dlvm_tier = 1;
/// Lists are optimised and run as bytecode.
pub const DLVM_TIER_VM: dlvm_tier = 2;
/// Lists run as native code, or as bytecode where there can be none.
pub const DLVM_TIER_JIT: dlvm_tier = 3;

/// In the order of their numbers.
pub(crate) const TIERS: [Tier; 4] = [Tier::Auto, Tier::Plain, Tier::Vm, Tier::Jit];

/// Who runs the JIT compiler under `DLVM_TIER_AUTO`.
pub type dlvm_compilation = u32;

/// dlvm starts a short-lived thread for each batch.
pub const DLVM_COMPILE_IN_BACKGROUND: dlvm_compilation = 0;
/// dlvm starts no thread, and the host uses `dlvm_take_compile_job`.
pub const DLVM_COMPILE_MANUALLY: dlvm_compilation = 1;

/// The settings of one context. Start from `dlvm_config_init`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct dlvm_config {
    /// The size of this structure.
    pub size: usize,
    /// How lists are run.
    pub tier: dlvm_tier,
    /// Who runs the JIT compiler.
    pub compilation: dlvm_compilation,
    /// A list is replayed plainly this often before it is optimised.
    pub plain_calls: u32,
    /// A list is considered for native code once it has run about this many bytecode ops.
    pub hot_ops: u32,
    /// The share of elapsed time that the JIT compiler may use.
    pub compile_share: f64,
    /// No more native code is made while this many bytes of it are in use.
    pub code_budget: usize,
    /// Not zero to merge draws across transforms, which changes how positions and normals round.
    pub relaxed: u64,
}

impl Default for dlvm_config {
    fn default() -> dlvm_config {
        let config = Config::default();
        dlvm_config {
            size: size_of::<dlvm_config>(),
            tier: DLVM_TIER_AUTO,
            compilation: DLVM_COMPILE_IN_BACKGROUND,
            plain_calls: config.plain_calls,
            hot_ops: config.hot_ops,
            compile_share: config.compile_share.into(),
            code_budget: config.code_budget,
            relaxed: config.relaxed.into(),
        }
    }
}

// SAFETY: the fields are numbers.
unsafe impl Growable for dlvm_config {
    const LEAST_SIZE: usize = size_of::<usize>();
}

impl TryFrom<dlvm_config> for Config {
    type Error = dlvm_status;

    fn try_from(config: dlvm_config) -> Outcome<Config> {
        if config.compile_share.is_nan() || config.compile_share < 0.0 {
            return Err(DLVM_ERROR_INVALID_ARGUMENT);
        }
        Ok(Config {
            tier: *TIERS.get(config.tier as usize).ok_or(DLVM_ERROR_INVALID_ARGUMENT)?,
            compilation: match config.compilation {
                DLVM_COMPILE_IN_BACKGROUND => Compilation::Background,
                DLVM_COMPILE_MANUALLY => Compilation::Manual,
                _ => return Err(DLVM_ERROR_INVALID_ARGUMENT),
            },
            plain_calls: config.plain_calls,
            hot_ops: config.hot_ops,
            compile_share: config.compile_share as f32,
            code_budget: config.code_budget,
            relaxed: config.relaxed != 0,
        })
    }
}

/// Stores the default settings. `size` is `sizeof *config`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_config_init(config: *mut dlvm_config, size: usize) -> dlvm_status {
    // SAFETY: the crate's contract.
    contain(|| unsafe { sized::write(config, size, &dlvm_config { size, ..Default::default() }) })
}
