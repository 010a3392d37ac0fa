//! The IR's invariants, in the optimiser's order of passes and in others.

use dlvm::{Config, Context, Counter, Limits, Quads, Recording, ShareGroup, Tier};
use dlvm_compiler::ir::{Function, verify};
use dlvm_compiler::passes::{Options, Pass, optimize};
use dlvm_oracle::{Case, Step};

fn check_function(function: &Function<'_>, after: Option<Pass>) -> Result<(), String> {
    let after = after.map_or("lowering", Pass::name);
    verify(function).map_err(|error| format!("after {after}, {error}"))
}

fn check_list(recording: &Recording, quads: Quads) -> Result<(), String> {
    let mut outcome = Ok(());
    let options = Options { quads, ..Options::default() };
    optimize(recording, options, |pass, function| {
        outcome = outcome.clone().and_then(|()| check_function(function, pass));
    });
    outcome
}

/// Checks each list that a program defines.
pub fn check(case: &Case) -> Result<(), String> {
    // With no work allowed, the program's calls cost nothing.
    let group = ShareGroup::new(Limits { work_per_call: 0, ..Limits::default() });
    let config = Config { tier: Tier::Plain, ..Config::default() };
    let mut gl = Context::in_group(Counter::default(), &group, config);
    for step in &case.steps {
        match *step {
            Step::NewList(..) => gl.new_list(1, dlvm::gl::GL_COMPILE),
            Step::Issue(command) if gl.open_list().is_some() => gl.issue(command),
            Step::DrawArrays(mode, arrays, elements) => gl.draw_arrays(mode, arrays, elements),
            Step::EndList => {
                gl.end_list();
                let quads = case.setup.capabilities.quads;
                group.recording(1).map_or(Ok(()), |recording| check_list(&recording, quads))?;
            }
            _ => {}
        }
    }
    Ok(())
}

#[test]
fn holds_on_seeded_programs() {
    use dlvm_oracle::{Audience, assert_holds, seeded};
    (0..500).for_each(|seed| assert_holds(&seeded(seed, Audience::Model), check));
}
