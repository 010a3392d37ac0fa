//! The optimiser.
//!
//! Every pass keeps what is drawn, the state that each draw and command sees, the final state and
//! the first error. None reorders draws, and none looks into a called list.
//!
//! Tempting rewrites that are wrong:
//!
//! - `glEnable(x); glDisable(x)` is not a no-op, since `x` may have been on.
//! - An empty `glPushMatrix(); glPopMatrix()` is not one either: on a full stack the push fails
//!   and the pop takes the caller's matrix. Removing it needs a guard.
//! - Multiplying two transforms together rounds differently, and even `glTranslatef(0, 0, 0)` turns
//!   an infinite element into NaN.

mod bake;
mod dead;
mod flatten;
mod fold;
mod merge;
mod stacks;
mod wind;

use crate::ir::{self, Function};
use crate::{Quads, Recording};

/// One transformation of the IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Propagates constant state, and removes what restates it.
    Fold,
    /// Turns push/pop pairs into renamings, under a guard.
    Stacks,
    /// Sinks each binding to its first use, and removes what is never used.
    Dead,
    /// Joins neighbouring draws that no state separates.
    Merge,
    /// Moves constant colours and normals into vertices.
    Bake,
    /// In the relaxed mode, reverses clockwise polygons so that `glFrontFace` separates no draws.
    Wind,
}

impl Pass {
    /// Every pass.
    pub const ALL: [Pass; 6] =
        [Pass::Fold, Pass::Stacks, Pass::Dead, Pass::Merge, Pass::Bake, Pass::Wind];

    /// The name in dumps.
    pub fn name(self) -> &'static str {
        match self {
            Pass::Fold => "fold",
            Pass::Stacks => "stacks",
            Pass::Dead => "dead",
            Pass::Merge => "merge",
            Pass::Bake => "bake",
            Pass::Wind => "wind",
        }
    }

    /// Runs the pass, without baking any transform.
    pub fn run(self, function: &mut Function<'_>) {
        match self {
            Pass::Fold => fold::run(function),
            Pass::Stacks => stacks::run(function, false),
            Pass::Dead => dead::run(function),
            Pass::Merge => merge::run(function),
            Pass::Bake => bake::run(function),
            Pass::Wind => wind::run(function),
        }
    }
}

/// What the optimiser may assume.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// What becomes of quads.
    pub quads: Quads,
    /// Whether to make rewrites that need a guard. Off for a list whose guards keep failing.
    pub speculate: bool,
    /// Whether meshes that are unlikely to join others keep their strips, fans and quads.
    pub keeps_strips: bool,
    /// Whether transforms may be baked into vertices, which changes how positions round.
    pub relaxed: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { quads: Quads::default(), speculate: true, keeps_strips: false, relaxed: false }
    }
}

/// Lowers and optimises a list. `observe` sees the IR after lowering (`None`) and after each pass.
pub fn optimize<'a>(
    recording: &'a Recording,
    options: Options,
    mut observe: impl FnMut(Option<Pass>, &Function<'a>),
) -> Function<'a> {
    use Pass::*;
    let mut function = ir::lower(recording, options.quads);
    observe(None, &function);
    // Programs have thousands of lists with one instruction, where most passes can do nothing.
    let passes: &[Pass] = match function.insts.len() {
        ..=2 => &[Bake],
        _ => &[Fold, Stacks, Dead, Wind, Fold, Merge, Bake, Fold, Merge],
    };
    let is_allowed = |pass: &&Pass| match pass {
        Stacks => options.speculate,
        // A list whose guards have always failed has to go on looking as it did.
        Wind => options.speculate && options.relaxed,
        _ => true,
    };
    for &pass in passes.iter().filter(is_allowed) {
        if pass == Stacks {
            stacks::run(&mut function, options.relaxed)
        } else {
            pass.run(&mut function)
        }
        debug_assert_eq!(ir::verify(&function), Ok(()), "after {}", pass.name());
        observe(Some(pass), &function);
    }
    function
}
