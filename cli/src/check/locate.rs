//! Tracing GL errors back to script lines.
//!
//! Optimised lists have no lines, and keep only the first error. So a script that raises any is
//! run again without optimisation, with a marker recorded before each command.

use std::collections::BTreeMap;

use anyhow::Result;
use dlvm::gl::GL_PATCHES;
use dlvm::{
    Backend, Capabilities, Command, Config, Context, Draw, Effects, GlError, Query, ShareGroup,
    Tier,
};
use dlvm_script::{Call, Diagnostic, Location, Sink};

use super::{Fallible, Fault};
use crate::input::Input;

/// A GL error that one place in a script raises.
#[derive(Clone, Debug)]
pub struct Raised {
    pub error: GlError,
    pub reason: String,
    pub at: Location,
    /// The statement that was running the first time, if it is not the one at fault.
    pub caller: Option<Location>,
    pub times: u64,
}

impl Raised {
    pub fn diagnostic(&self) -> Diagnostic {
        let Raised { error, ref reason, at, caller, times } = *self;
        let colon = if reason.is_empty() { "" } else { ": " };
        let times = if times > 1 { format!(" ({times} times)") } else { String::new() };
        let diagnostic = at.error(format!("{error}{colon}{reason}{times}"));
        *match caller {
            Some(Location { line, .. }) => {
                diagnostic.with_help(format!("it is in a list, which line {line} calls"))
            }
            None => diagnostic,
        }
    }
}

/// The statements that ran into a limit, in order.
#[derive(Clone, Default)]
pub struct Abandoned(pub Vec<Location>);

impl Abandoned {
    /// Whether this is a list call among them. Making it again, more slowly, would tell nothing new.
    pub fn contains(&self, call: &Call<'_>, at: Location) -> bool {
        matches!(call, Call::Command(Command::CallList { .. } | Command::CallLists { .. }))
            && self.0.binary_search(&at).is_ok()
    }
}

/// A backend that follows the markers.
struct Marked<B> {
    inner: B,
    statement: Location,
    at: Location,
    is_in_primitive: bool,
    /// Why the current statement would fail, where only the statement can tell.
    reasons: fn(GlError) -> &'static str,
    raised: BTreeMap<(Location, u32), Raised>,
}

impl<B: Fallible> Marked<B> {
    fn poll(&mut self) {
        let Some(Fault(error, reason)) = self.inner.take_fault(self.is_in_primitive) else {
            return;
        };
        let Marked { at, statement, reasons, .. } = *self;
        let first = || Raised {
            error,
            reason: if reason.is_empty() { reasons(error) } else { reason }.to_owned(),
            at,
            caller: (statement != at).then_some(statement),
            times: 0,
        };
        self.raised.entry((at, error as u32)).or_insert_with(first).times += 1;
    }
}

impl<B: Fallible> Backend for Marked<B> {
    fn command(&mut self, command: Command<'_>) {
        match command {
            Command::Host { id: line, data, .. } => {
                return self.at = Location { line, column: bytemuck::pod_read_unaligned(data) };
            }
            Command::Begin { mode: ..=GL_PATCHES } => self.is_in_primitive = true,
            Command::End {} => self.is_in_primitive = false,
            _ => {}
        }
        self.inner.command(command);
        self.poll();
    }

    fn draw(&mut self, draw: &Draw<'_>) {
        self.inner.draw(draw);
        self.poll();
    }

    fn error(&mut self, error: GlError) {
        self.inner.error(error);
        self.poll();
    }

    fn capabilities(&self) -> Capabilities {
        self.inner.capabilities()
    }

    fn query(&mut self, query: Query, values: &mut [f64; 16]) -> bool {
        self.inner.query(query, values)
    }
}

fn reasons_for(call: &Call<'_>) -> fn(GlError) -> &'static str {
    match call {
        Call::NewList { .. } => |error| match error {
            GlError::InvalidValue => "0 is not a list's name",
            GlError::InvalidEnum => "the mode must be GL_COMPILE or GL_COMPILE_AND_EXECUTE",
            _ => "another list is still open",
        },
        Call::EndList => |_| "no list is open",
        Call::GenLists { .. } | Call::DeleteLists { .. } => |_| "the range is negative",
        _ => |error| match error {
            GlError::InvalidEnum => "it does not take this enum",
            GlError::InvalidValue => "an argument is out of range",
            _ => "",
        },
    }
}

/// Runs the script on `backend`, and gives its GL errors in the order of their lines.
pub fn locate(input: &Input, abandoned: &Abandoned, backend: impl Fallible) -> Result<Vec<Raised>> {
    let marked = Marked {
        inner: backend,
        statement: Location::default(),
        at: Location::default(),
        is_in_primitive: false,
        reasons: |_| "",
        raised: BTreeMap::new(),
    };
    let config = Config { tier: Tier::Plain, ..Config::default() };
    let mut gl = Context::in_group(marked, &ShareGroup::default(), config);
    let mut sink = |call: &Call<'_>, at: Location| {
        let marked = gl.backend_mut();
        (marked.statement, marked.at, marked.reasons) = (at, at, reasons_for(call));
        match call {
            _ if abandoned.contains(call, at) => return 0,
            Call::Command(Command::Host { .. }) => return 0,
            Call::Command(Command::Attribute { .. }) => return gl.call(call, at),
            Call::Command(_) | Call::Draw { .. } => {
                let data = &at.column.to_ne_bytes();
                gl.issue(Command::Host { id: at.line, effects: Effects::NONE, data });
            }
            _ => {}
        }
        let result = gl.call(call, at);
        // GL_COMPILE_AND_EXECUTE would otherwise run the command during a later statement.
        gl.flush();
        result
    };
    input.play("locating errors", &mut sink, |_| Ok(true))?;
    let mut raised: Vec<_> = gl.backend().raised.values().cloned().collect();
    // Markers count against the limits, so only the first run can judge those.
    if gl.take_exceeded_limit().is_some() {
        raised.retain(|raised| raised.error != GlError::OutOfMemory);
    }
    Ok(raised)
}
