//! Runs each file under `filetests/` through the pass, or the verifier, that its folder names.
//!
//! A file is IR, then the line `// expect`, then the result. `UPDATE_EXPECT=1` rewrites the results.

use std::path::Path;
use std::{env, fs};

use dlvm_compiler::ir::{Listing, verify};
use dlvm_compiler::passes::Pass;
use dlvm_script::parse_ir;
use libtest_mimic::{Arguments, Failed, Trial};

const SEPARATOR: &str = "// expect\n";

fn result_of(input: &str, pass: Option<Pass>) -> Result<String, Failed> {
    let ir = parse_ir(input.as_bytes())?;
    let mut function = ir.function();
    let Some(pass) = pass else {
        let Err(error) = verify(&function) else { return Ok("  // valid\n".to_owned()) };
        let place =
            ir.location(error.inst).map_or("end".to_owned(), |at| format!("line {}", at.line));
        return Ok(format!("  // {place}: {}\n", error.problem));
    };
    verify(&function).map_err(|error| format!("before the pass, {error}"))?;
    pass.run(&mut function);
    verify(&function).map_err(|error| format!("after the pass, {error}"))?;
    Ok(Listing { function: &function, full: true }.to_string())
}

fn check(path: &Path, pass: Option<Pass>) -> Result<(), Failed> {
    let text = fs::read_to_string(path)?;
    let (input, expected) = text.split_once(SEPARATOR).unwrap_or((&text, ""));
    let actual = result_of(input, pass)?;
    if env::var_os("UPDATE_EXPECT").is_some() {
        return Ok(fs::write(path, format!("{input}{SEPARATOR}{actual}"))?);
    }
    if actual != expected {
        return Err(format!("expected\n{expected}but got\n{actual}").into());
    }
    Ok(())
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("filetests");
    let mut trials = Vec::new();
    for pass in Pass::ALL.map(Some).into_iter().chain([None]) {
        let folder = pass.map_or("verifier", Pass::name);
        let entries = fs::read_dir(root.join(folder));
        for entry in entries.unwrap_or_else(|error| panic!("filetests/{folder}: {error}")) {
            let path = entry.unwrap().path();
            let name = format!("{folder}::{}", path.file_stem().unwrap().display());
            trials.push(Trial::test(name, move || check(&path, pass)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
