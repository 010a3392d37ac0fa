//! dlvm's tiers against the reference replayer, over the model of GL.
//!
//! The VM is generic over its backend. `#[inline]` moves its code out of this crate, which the
//! fuzzer does not instrument, into the fuzz target.

use dlvm::{Backend, Compilation, Config, Context, Limits, ShareGroup, Stats, Tier};

use crate::compare::{compare, compare_baking};
use crate::{Case, Model, Observer, Reference, Setup, Step, run};

/// A context with thresholds so low that short programs reach every tier.
pub fn context<B: Backend>(backend: B, setup: &Setup, tier: Tier) -> Context<B> {
    let limits = Limits { work_per_call: setup.work_per_call, ..Limits::default() };
    let has_budget = setup.has_code_budget || tier == Tier::Auto;
    let config = Config {
        tier,
        plain_calls: setup.plain_calls,
        relaxed: setup.relaxed,
        hot_ops: 0,
        compile_share: 1e9,
        code_budget: if has_budget { Config::default().code_budget } else { 0 },
        compilation: Compilation::Manual,
    };
    Context::in_group(backend, &ShareGroup::new(limits), config)
}

/// Runs steps, and returns the cost of the list that each `glEndList` was meant to close.
///
/// GL has no limit on work, so this one fact has to come from dlvm.
pub fn run_for_costs<B: Observer>(
    gl: &mut Context<B>,
    steps: &[Step],
    mut after: impl FnMut(&mut Context<B>, &Step),
) -> Result<Vec<u64>, usize> {
    let (mut costs, mut open) = (Vec::new(), None);
    run(gl, steps, |gl, step| {
        if let Step::EndList = step {
            let bytes = open.and_then(|name| gl.group().recording(name)).map_or(0, |r| r.bytes());
            costs.push(bytes as u64 + u64::from(Limits::WORK_PER_CALL));
        }
        open = gl.open_list();
        after(gl, step);
    })?;
    Ok(costs)
}

/// The longest start of the program that is cheap and has one right outcome, with the models that
/// the reference replayer and the plain tier leave after it.
#[inline]
fn specified_part(case: &Case) -> (&[Step], Model, Context<Model>) {
    let (setup, mut steps) = (&case.setup, &case.steps[..]);
    loop {
        let mut plain = context(Model::under_test(setup), setup, Tier::Plain);
        let outcome = run_for_costs(&mut plain, steps, |_, _| {}).and_then(|costs| {
            let mut reference = Reference::new(Model::reference(setup), setup.work_per_call, costs);
            run(&mut reference, steps, |_, _| {}).map(|()| reference.backend)
        });
        match outcome {
            Ok(expected) => return (steps, expected, plain),
            Err(count) => steps = &steps[..count],
        }
    }
}

#[inline]
fn check_tier(expected: &Model, gl: &mut Context<Model>, tier: Tier) -> Result<(), String> {
    gl.release_buffers();
    let outcome = match gl.stats().jit.failure {
        Some(failure) => Err(failure),
        None if gl.backend().live_buffers() > 0 => Err("a buffer was never deleted".to_owned()),
        None => compare(expected, gl.backend()),
    };
    outcome.map_err(|problem| format!("on Tier::{tier:?}, {problem}"))
}

/// Checks a case on the plain tier, the VM and its native tier, and returns what the last did.
#[inline]
pub fn check_with_stats(case: &Case) -> Result<Stats, String> {
    let (steps, expected, mut gl) = specified_part(case);
    check_tier(&expected, &mut gl, Tier::Plain)?;
    for tier in [Tier::Vm, case.setup.native_tier] {
        let next = context(Model::under_test(&case.setup).tireless(), &case.setup, tier);
        let previous = std::mem::replace(&mut gl, next);
        _ = run(&mut gl, steps, |_, _| {});
        check_tier(&expected, &mut gl, tier)?;
        if case.setup.relaxed {
            compare_baking(previous.backend(), gl.backend())
                .map_err(|problem| format!("on Tier::{tier:?}, {problem}"))?;
        }
    }
    Ok(gl.stats())
}

/// Checks a case on every tier.
#[inline]
pub fn check(case: &Case) -> Result<(), String> {
    check_with_stats(case).map(drop)
}
