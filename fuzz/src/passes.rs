//! The IR's invariants and its text form, after each pass.

use dlvm::{Config, Context, Counter, Limits, Recording, ShareGroup, Tier};
use dlvm_compiler::ir::{Function, Listing, verify};
use dlvm_compiler::passes::{Options, Pass, optimize};
use dlvm_oracle::{Case, Step};

/// Checks that a valid function's text reads back as a valid function with the same text.
pub(crate) fn check_round_trip(function: &Function<'_>) -> Result<(), String> {
    let text = Listing { function, full: true }.to_string();
    let parsed =
        dlvm_script::parse_ir(text.as_bytes()).map_err(|error| format!("{error} in\n{text}"))?;
    let function = &parsed.function();
    verify(function).map_err(|error| format!("once read back, {error} in\n{text}"))?;
    let again = Listing { function, full: true }.to_string();
    if again == text { Ok(()) } else { Err(format!("this IR:\n{text}reads back as:\n{again}")) }
}

fn check_function(function: &Function<'_>, after: Option<Pass>) -> Result<(), String> {
    let outcome = verify(function).map_err(|error| error.to_string());
    let outcome = outcome.and_then(|()| check_round_trip(function));
    outcome.map_err(|problem| format!("after {}, {problem}", after.map_or("lowering", Pass::name)))
}

fn check_list(recording: &Recording, options: Options) -> Result<(), String> {
    let mut outcome = Ok(());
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
    let (quads, relaxed) = (case.setup.capabilities.quads, case.setup.relaxed);
    let options = Options { quads, relaxed, ..Options::default() };
    for step in &case.steps {
        match *step {
            Step::NewList(..) => gl.new_list(1, dlvm::gl::GL_COMPILE),
            Step::Issue(command) if gl.open_list().is_some() => gl.issue(command),
            Step::DrawArrays(mode, arrays, elements) => gl.draw_arrays(mode, arrays, elements),
            Step::EndList => {
                gl.end_list();
                group.recording(1).map_or(Ok(()), |recording| check_list(&recording, options))?;
            }
            _ => {}
        }
    }
    Ok(())
}

#[test]
fn holds_on_seeded_programs() {
    use dlvm_oracle::{Audience, assert_holds, seeded};
    (0..150).for_each(|seed| assert_holds(&seeded(seed, Audience::Model), check));
}
