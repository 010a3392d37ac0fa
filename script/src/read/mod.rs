//! Reading a script and making its calls, one statement at a time.

mod client;
mod draws;
pub(crate) mod functions;
mod glu;
mod interleaved;
mod notes;
mod statement;
mod variables;
mod window;

use std::fmt;
use std::io::{self, Read};

pub(crate) use self::client::Client;
use self::functions::{Function, Target, Unread};
pub(crate) use self::notes::Notes;
use self::statement::{Parsed, Statement};
pub use self::variables::MAX_IMPLICIT_ELEMENTS;
use self::variables::Variables;
use self::window::Window;
pub use self::window::for_each_line;
use crate::syntax::{Argument, Arguments, Cursor, Parser, Value};
use crate::{Call, Diagnostic, Location, Sink, diagnostic};

/// Why a script could not be read to its end.
#[derive(Debug)]
pub enum ReadError {
    /// The input failed.
    Io(io::Error),
    /// The text is wrong.
    Syntax(Box<Diagnostic>),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReadError::Io(error) => error.fmt(f),
            ReadError::Syntax(diagnostic) => diagnostic.fmt(f),
        }
    }
}

impl std::error::Error for ReadError {}

/// What wrote a script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// A person, as far as can be told.
    #[default]
    Person,
    /// `dlvm exec --capture`.
    Capture,
    /// `apitrace dump`.
    Trace,
}

/// Reads a script, holding little more than one statement in memory, or one list of a capture.
pub struct Reader<R> {
    window: Window<R>,
    state: State,
}

#[derive(Default)]
struct State {
    variables: Variables,
    client: Client,
    notes: Notes,
    arguments: Vec<Argument>,
    declaring: Option<u32>,
    origin: Origin,
    /// In a capture, whether the window is known to hold the next `glEndList`.
    has_end_ahead: bool,
}

/// Makes all of a script's calls, and gives its warnings.
pub fn read(input: impl Read, sink: &mut dyn Sink) -> Result<Vec<Diagnostic>, ReadError> {
    let mut reader = Reader::new(input);
    while reader.step(sink)? {}
    Ok(reader.warnings())
}

fn has_end_of_list(text: &[u8]) -> bool {
    memchr::memmem::find(text, b"glEndList").is_some_and(|at| text[at..].contains(&b')'))
}

impl<R: Read> Reader<R> {
    /// A reader at the start of `input`, which needs no buffering.
    pub fn new(input: R) -> Reader<R> {
        Reader { window: Window::new(input), state: State::default() }
    }

    /// What wrote the script, judging by what has been read.
    pub fn origin(&self) -> Origin {
        self.state.origin
    }

    /// What has been skipped or left out so far, in order.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.state.notes.in_order()
    }

    /// Runs the next statement, or returns false at the end.
    pub fn step(&mut self, sink: &mut dyn Sink) -> Result<bool, ReadError> {
        let Reader { window, state } = self;
        loop {
            let mut parser =
                Parser::new(Cursor::new(window.text(), window.mark), &state.variables.scope);
            let parsed = parser.statement(&mut state.arguments, state.declaring);
            let (mark, rest, is_trace) =
                (parser.cursor.mark, parser.cursor.rest(), parser.is_trace);
            let in_capture = state.origin == Origin::Capture;
            let called = match &parsed {
                Ok(Parsed { statement: Statement::Call(function), .. }) if in_capture => {
                    function.name
                }
                _ => "",
            };
            // A list is not opened until its end is known to be there.
            state.has_end_ahead = match called {
                "glNewList" => state.has_end_ahead || has_end_of_list(rest),
                "glEndList" => false,
                _ => state.has_end_ahead,
            };
            let lacks_end = called == "glNewList" && !state.has_end_ahead;
            if !window.is_last && (rest.is_empty() || lacks_end) {
                window.extend().map_err(ReadError::Io)?;
                continue;
            }
            let cut_at = match parsed {
                Ok(parsed) if lacks_end => parsed.at,
                Err(error) if in_capture && !rest.contains(&b'\n') => error.location,
                Err(error) => return Err(ReadError::Syntax(error)),
                Ok(Parsed { statement: Statement::Empty, .. }) if rest.is_empty() => {
                    return Ok(false);
                }
                Ok(parsed) => {
                    if is_trace && !in_capture {
                        state.origin = Origin::Trace;
                    }
                    let result = state.execute(parsed, is_trace, sink);
                    window.mark = mark;
                    return result.map(|()| true).map_err(ReadError::Syntax);
                }
            };
            let message = || "the capture is cut off; it is read up to its last whole list".into();
            state.notes.add(cut_at, "cut off", message);
            return Ok(false);
        }
    }
}

impl State {
    #[inline]
    fn execute(
        &mut self,
        parsed: Parsed<'_>,
        is_trace: bool,
        sink: &mut dyn Sink,
    ) -> diagnostic::Result<()> {
        let Parsed { at, statement, variable, continues } = parsed;
        self.declaring = continues;
        let value = match statement {
            Statement::Call(function) => {
                let result = self.call(function, at, sink);
                self.arguments.clear();
                match result {
                    // A real program made this call, with an offset into a buffer object or the like.
                    Err(error) if is_trace => {
                        self.notes.add(at, function.name, || {
                            format!("a call is skipped: {}", error.message)
                        });
                        None
                    }
                    _ => Some(Value::int(result?.into())),
                }
            }
            Statement::Value(value) => value,
            Statement::Empty => None,
            Statement::Header => {
                self.origin = Origin::Capture;
                None
            }
            Statement::MakeNames { count, name, first } => {
                self.variables.generate(count.into(), name, first, at)?;
                None
            }
            Statement::Unread { name, sort, last_name } => {
                self.skip(name, sort, last_name, at, sink);
                Some(Value::Unanswered)
            }
        };
        variable.map_or(Ok(()), |variable| self.variables.define(&variable, value, at))
    }

    #[inline]
    fn call(
        &mut self,
        function: &Function,
        at: Location,
        sink: &mut dyn Sink,
    ) -> diagnostic::Result<u32> {
        let Function { name, params, run } = *function;
        let mut arguments = Arguments::new(name, params, &self.arguments, self.client.unpack, at)?;
        if self.arguments.iter().any(|argument| matches!(argument.value, Value::Omitted)) {
            self.notes.add(at, name, || format!("the trace omits the data of {name}"));
            if !function.takes_null() {
                return Ok(0);
            }
        }
        let mut target =
            Target { sink, client: &mut self.client, notes: &mut self.notes, at, result: 0 };
        run(&mut arguments, &mut target).map(|()| target.result)
    }

    fn skip(
        &mut self,
        name: &[u8],
        sort: Unread,
        last_name: &[u8],
        at: Location,
        sink: &mut dyn Sink,
    ) {
        match sort {
            Unread::Query => {
                let writes = name.ends_with(b"v") || name == b"glReadPixels";
                if let Some(output) = self.variables.scope.variable(last_name).filter(|_| writes) {
                    *output = Value::Unanswered;
                }
                sink.call(&Call::Flush, at);
            }
            Unread::SwapBuffers => _ = sink.call(&Call::SwapBuffers, at),
            Unread::Ignored => {}
            Unread::Unsupported => {
                let name = String::from_utf8_lossy(name);
                self.notes
                    .add(at, &name, || format!("{name:.64} is not supported, and is skipped"));
            }
        }
    }
}
