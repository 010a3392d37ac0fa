//! `dlvm run` and `dlvm explain`, as a user runs them.

mod documents;
mod explain;
mod pictures;
mod run;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

struct Finished {
    status: i32,
    out: String,
    err: String,
}

impl Finished {
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {}", self.err))
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dlvm"));
    command.args(arguments).current_dir(root()).env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs dlvm in the repository's root with `input` as its standard input.
fn dlvm(arguments: &[&str], input: &str) -> Finished {
    let mut child = command(arguments).spawn().unwrap();
    // dlvm may refuse its arguments without reading anything.
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    Finished { status: output.status.code().unwrap(), out, err }
}
