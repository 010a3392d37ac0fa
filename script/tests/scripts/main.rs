//! Scripts, captures and IR, through the crate's public interface.

mod client_state;
mod errors;
mod round_trips;
mod syntax;

use dlvm::{Command, Context, Counter, Record};
use dlvm_script::{Call, Diagnostic, ReadError, read};

/// The calls that a script makes, as text.
fn calls(script: impl AsRef<[u8]>) -> Vec<String> {
    let mut lines = Vec::new();
    let mut gl = Context::new(Counter::default());
    let mut sink = |call: &Call<'_>, at| {
        lines.push(match call {
            Call::Command(command) => command.to_string(),
            other => format!("{other:?}"),
        });
        dlvm_script::Sink::call(&mut gl, call, at)
    };
    read(script.as_ref(), &mut sink).unwrap();
    lines
}

fn context_after(script: impl AsRef<[u8]>) -> (Context<Counter>, Vec<Diagnostic>) {
    let mut gl = Context::new(Counter::default());
    let warnings = read(script.as_ref(), &mut gl).unwrap();
    (gl, warnings)
}

/// The vertex commands of the draws in a script that is put into a list.
fn drawn(script: &str) -> Vec<String> {
    let (gl, _) = context_after(format!("glNewList(1, GL_COMPILE); {script} glEndList();"));
    let commands = |(_, record)| match record {
        Record::Primitive(primitive) => primitive.vertex_commands().collect(),
        Record::Command(command) => vec![command],
    };
    let recording = gl.group().recording(1).unwrap();
    recording.records().flat_map(commands).map(|command: Command<'_>| command.to_string()).collect()
}

fn error_in(script: impl AsRef<[u8]>) -> Diagnostic {
    match read(script.as_ref(), &mut Context::new(Counter::default())) {
        Err(ReadError::Syntax(error)) => *error,
        other => panic!("expected a syntax error, got {other:?}"),
    }
}
