//! Checks the fenced blocks of the Markdown files against the real program.
//!
//! - In a `console` block, `$ dlvm run ...` or `$ dlvm explain ...` is followed by what it prints.
//!   A line of just `...` stands for any lines.
//! - A `dl` block is a script that runs cleanly, and an `ir` block is valid IR.

use std::fs;
use std::path::PathBuf;

use crate::{dlvm, root};

/// Each block with this label, and the file that it is in.
fn blocks(label: &str) -> Vec<(PathBuf, String)> {
    let entries =
        [root().to_owned(), root().join("docs")].map(|folder| fs::read_dir(folder).unwrap());
    let files = entries.into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut found = Vec::new();
    for file in files.filter(|path| path.extension() == Some("md".as_ref())) {
        for block in fs::read_to_string(&file).unwrap().split("\n```").skip(1).step_by(2) {
            let body = block.strip_prefix(label).and_then(|rest| rest.strip_prefix('\n'));
            found.extend(body.map(|body| (file.clone(), body.to_owned())));
        }
    }
    assert!(!found.is_empty(), "no {label} block");
    found
}

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match (expected, actual) {
        (["...", rest @ ..], _) => (0..=actual.len()).any(|skip| matches(rest, &actual[skip..])),
        ([wanted, rest @ ..], [found, others @ ..]) => wanted == found && matches(rest, others),
        _ => expected.is_empty() && actual.is_empty(),
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

#[test]
fn transcripts_are_what_the_program_prints() {
    let mut checked = 0;
    for (file, block) in blocks("console") {
        for exchange in format!("\n{block}").split("\n$ ").skip(1) {
            let (line, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let piped = line.strip_prefix("echo '").and_then(|rest| rest.split_once("' | "));
            let (input, line) = piped.unwrap_or(("", line));
            let arguments = match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["cargo", "run", ref rest @ ..] => {
                    rest.splitn(2, |word| *word == "--").last().unwrap().to_vec()
                }
                [program, ref rest @ ..] if program.ends_with("dlvm") => rest.to_vec(),
                _ => continue,
            };
            // Files are not written into the repository, and `exec` depends on the machine.
            let writes = arguments.iter().any(|word| matches!(*word, "--png" | "--dump-file"));
            if writes || !matches!(arguments[..], ["run" | "explain", ..]) {
                continue;
            }
            let finished = dlvm(&arguments, input);
            let actual = finished.out + &finished.err;
            assert!(
                matches(&lines(expected), &lines(&actual)),
                "{file:?}: `{line}` prints\n{actual}"
            );
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn scripts_run_cleanly() {
    for (file, script) in blocks("dl") {
        let finished = dlvm(&["run", "-"], &script);
        assert_eq!((finished.status, &*finished.err), (0, ""), "{file:?}");
    }
}

#[test]
fn ir_is_valid() {
    for (file, text) in blocks("ir") {
        let ir = dlvm_script::parse_ir(text.as_bytes()).unwrap_or_else(|e| panic!("{file:?}: {e}"));
        assert_eq!(dlvm_compiler::ir::verify(&ir.function()), Ok(()), "{file:?}");
    }
}
