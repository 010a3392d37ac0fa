//! The readers of scripts and of IR, on any bytes.

use dlvm::{Config, Context, Counter, Limits, ShareGroup, Tier};
use dlvm_compiler::ir::verify;
use dlvm_script::{Diagnostic, ReadError, parse_ir};

fn render(diagnostic: &Diagnostic, text: &[u8]) {
    let mut lines = text.split(|&byte| byte == b'\n');
    let line = lines.nth(diagnostic.location.line as usize - 1).unwrap_or_default();
    assert!(!diagnostic.render("input", line).is_empty());
}

/// Runs the text as a script, and returns whether it was one.
pub fn run_script(text: &[u8]) -> bool {
    let limits = Limits { list_bytes: 1 << 20, total_bytes: 1 << 24, work_per_call: 1 << 16 };
    let config = Config { tier: Tier::Vm, ..Config::default() };
    let mut gl = Context::in_group(Counter::default(), &ShareGroup::new(limits), config);
    let outcome = dlvm_script::read(text, &mut gl);
    match &outcome {
        Ok(warnings) => warnings.iter().for_each(|warning| render(warning, text)),
        Err(ReadError::Syntax(error)) => render(error, text),
        Err(ReadError::Io(error)) => panic!("reading from memory failed: {error}"),
    }
    outcome.is_ok()
}

/// Reads the text as IR, which must print and read back the same if it is valid.
pub fn read_ir(text: &[u8]) {
    match parse_ir(text) {
        Ok(ir) if verify(&ir.function()).is_ok() => {
            assert_eq!(crate::passes::check_round_trip(&ir.function()), Ok(()));
        }
        Ok(_) => {}
        Err(error) => render(&error, text),
    }
}

#[cfg(test)]
mod tests {
    use dlvm_oracle::{Audience, seeded, seeded_bytes};

    use super::*;

    #[test]
    fn a_failing_program_prints_as_a_script() {
        for seed in 0..100 {
            let text = seeded(seed, Audience::Model).to_string();
            assert!(run_script(text.as_bytes()), "this does not read:\n{text}");
        }
    }

    #[test]
    fn damaged_text_is_read_or_refused() {
        let ir = include_str!("../../script/filetests/stacks/popped_color.ir");
        let mut refused = 0;
        for seed in 0..300 {
            let script = seeded(seed % 10, Audience::Model).to_string();
            let mut text = if seed % 2 == 0 { script.into_bytes() } else { ir.into() };
            for &[high, low, byte] in &seeded_bytes(seed).as_chunks().0[..2] {
                let at = usize::from(u16::from_be_bytes([high, low])) % text.len();
                text[at] = byte;
            }
            read_ir(&text);
            refused += u32::from(!run_script(&text));
        }
        assert!(refused > 200, "only {refused} texts were refused");
    }
}
