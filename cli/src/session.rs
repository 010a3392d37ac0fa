//! Running a script on the checking backend: what `run` and `explain` have in common.

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use dlvm::{Command, Context, GlError, OptimizerOptions, Recording};
use dlvm_script::{Call, Diagnostic, Location, Origin, Sink};
use serde::Serialize;

use crate::check::{Abandoned, Checker, Raised, locate};
use crate::input::Input;

/// The exit status of a script that raises GL errors.
const GL_ERRORS: u8 = 1;

/// A definition of a list that has just been made.
pub struct Definition<'a> {
    pub name: u32,
    /// Where its `glNewList` is.
    pub at: Location,
    pub recording: &'a Recording,
    pub optimizer: OptimizerOptions,
}

/// Follows a script as it runs.
pub trait Watcher {
    /// Comes after each call, with the position in the list that is then open.
    fn called(&mut self, call: &Call<'_>, at: Location, position: Option<u32>);
    fn defined(&mut self, definition: &Definition<'_>) -> io::Result<()>;
}

struct Session<'s, 'c, W> {
    gl: &'s mut Context<Checker<'c>>,
    watcher: &'s mut W,
    list_start: Location,
    last_begin: Location,
    has_calls: bool,
    exceeded: Vec<Raised>,
    failure: Option<io::Error>,
}

impl<W: Watcher> Sink for Session<'_, '_, W> {
    fn call(&mut self, call: &Call<'_>, at: Location) -> u32 {
        self.has_calls = true;
        let was_open = self.gl.open_list();
        let result = self.gl.call(call, at);
        self.watcher.called(call, at, self.gl.record_position());
        if matches!(call, Call::Command(Command::Begin { .. })) {
            self.last_begin = at;
        }
        if let Some(limit) = self.gl.take_exceeded_limit() {
            let (error, reason) = (GlError::OutOfMemory, limit.to_string());
            self.exceeded.push(Raised { error, reason, at, caller: None, times: 1 });
            return result;
        }
        match (was_open, self.gl.open_list()) {
            (None, Some(_)) => self.list_start = at,
            (Some(name), None) => self.defined(name),
            _ => {}
        }
        result
    }
}

impl<W: Watcher> Session<'_, '_, W> {
    fn defined(&mut self, name: u32) {
        if let Some(recording) = &self.gl.group().recording(name) {
            let optimizer = self.gl.optimizer_options();
            let definition = Definition { name, at: self.list_start, recording, optimizer };
            self.failure = self.watcher.defined(&definition).err();
        }
    }

    #[inline]
    fn goes_on(&mut self) -> Result<bool> {
        let failure = self.failure.take().or_else(|| self.gl.backend_mut().trace_failure.take());
        failure.map_or(Ok(true), |error| Err(error.into()))
    }
}

/// How a script that could be read went.
pub struct Outcome {
    pub origin: Origin,
    pub abandoned: Abandoned,
    pub errors: Vec<Raised>,
    pub warnings: Vec<Diagnostic>,
}

/// Runs a script to its end.
pub fn run_script(
    input: &Input,
    gl: &mut Context<Checker<'_>>,
    watcher: &mut impl Watcher,
) -> Result<Outcome> {
    let (list_start, last_begin, has_calls) = Default::default();
    let mut session = Session {
        gl,
        watcher,
        list_start,
        last_begin,
        has_calls,
        exceeded: Vec::new(),
        failure: None,
    };
    let reading = input.play("running", &mut session, Session::goes_on)?;
    session.gl.flush();
    session.goes_on()?;
    let (origin, mut warnings) = (reading.origin, reading.warnings);
    if let Some(name) = session.gl.open_list() {
        let message = format!("list {name} has no glEndList");
        // A traced program may have been stopped at any point.
        if origin != Origin::Trace {
            return Err(input.failure(*session.list_start.error(message)));
        }
        warnings.push(*session.list_start.warning(message));
    } else if session.gl.is_in_primitive() {
        warnings.push(*session.last_begin.warning("the script ends between glBegin and glEnd"));
    } else if !session.has_calls {
        warnings.push(*Location { line: 1, column: 1 }.warning("there are no GL calls"));
    }
    let mut errors = session.exceeded;
    let abandoned = Abandoned(errors.iter().map(|raised| raised.at).collect());
    if session.gl.backend().received.errors > errors.len() as u64 {
        errors.extend(locate(input, &abandoned, Checker::default())?);
        errors.sort_by_key(|raised| raised.at);
    }
    Ok(Outcome { origin, abandoned, errors, warnings })
}

/// A GL error or a warning in a JSON report.
#[derive(Serialize)]
struct Message {
    line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    called_from_line: Option<u32>,
    message: String,
}

/// The part of a JSON report that says what went wrong.
#[derive(Serialize)]
pub struct Messages {
    errors: Vec<Message>,
    warnings: Vec<Message>,
}

impl Outcome {
    /// Prints the warnings and errors, and gives the exit status.
    pub fn report(&self, input: &Input) -> Result<ExitCode> {
        input.report(&self.warnings)?;
        input.report(&self.errors.iter().map(Raised::diagnostic).collect::<Vec<_>>())?;
        Ok(if self.errors.is_empty() { ExitCode::SUCCESS } else { GL_ERRORS.into() })
    }

    pub fn messages(&self) -> Messages {
        let message = |Diagnostic { location, message, .. }| Message {
            line: location.line,
            error: None,
            called_from_line: None,
            message,
        };
        let error = |raised: &Raised| Message {
            error: Some(raised.error.to_string()),
            called_from_line: raised.caller.map(|caller| caller.line),
            ..message(raised.diagnostic())
        };
        Messages {
            errors: self.errors.iter().map(error).collect(),
            warnings: self.warnings.iter().cloned().map(message).collect(),
        }
    }
}
