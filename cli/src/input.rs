//! A script that can be read more than once, with messages about its lines.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use dlvm_script::{Diagnostic, Origin, ReadError, Reader, Sink, for_each_line};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use same_file::Handle;

use crate::output::{AtomicFile, print_message, print_warning};

/// Work that ends sooner than this shows no progress.
const QUIET_TIME: Duration = Duration::from_millis(500);
/// More messages than this are only counted.
const MOST_MESSAGES: usize = 20;

/// An error that already has its heading and its source line.
#[derive(Debug)]
pub struct Rendered(String);

impl fmt::Display for Rendered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Rendered {}

pub struct Input {
    pub name: String,
    /// Off while something else is being written to the terminal.
    pub shows_progress: bool,
    /// The script's own file, or a copy of what came through a pipe.
    file: File,
    source: Handle,
}

/// What reading a script found besides its calls.
pub struct Reading {
    pub origin: Origin,
    pub warnings: Vec<Diagnostic>,
}

struct Progress<'a> {
    file: &'a File,
    bar: ProgressBar,
    show_after: Option<Instant>,
}

impl Read for Progress<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.show_after.take_if(|time| *time < Instant::now()).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.file.read(buffer).inspect(|&bytes| self.bar.inc(bytes as u64))
    }
}

impl Input {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Input> {
        let is_stdin = path == "-";
        let name = if is_stdin { "<stdin>".to_owned() } else { path.display().to_string() };
        let open = || -> io::Result<(File, Handle)> {
            let source = if is_stdin { Handle::stdin() } else { Handle::from_path(path) }?;
            if !is_stdin && source.as_file().metadata()?.is_file() {
                return Ok((source.as_file().try_clone()?, source));
            }
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut source.as_file(), &mut copy)?;
            Ok((copy, source))
        };
        let (file, source) = open().with_context(|| format!("cannot read {name}"))?;
        Ok(Input { name, shows_progress: true, file, source })
    }

    /// Starts an output file, unless it is this input.
    pub fn create_output(&self, path: &Path) -> Result<AtomicFile> {
        let is_input = path.is_file() && Handle::from_path(path).is_ok_and(|h| h == self.source);
        ensure!(!is_input, "{} is the input, and will not be overwritten", path.display());
        AtomicFile::create(path)
    }

    fn rewound(&self) -> io::Result<&File> {
        (&self.file).rewind().map(|()| &self.file)
    }

    /// Gives `sink` the script's calls, asking `goes_on` after each statement.
    pub fn play<S: Sink>(
        &self,
        activity: &'static str,
        sink: &mut S,
        mut goes_on: impl FnMut(&mut S) -> Result<bool>,
    ) -> Result<Reading> {
        let length = self.file.metadata()?.len();
        let bar = ProgressBar::with_draw_target(Some(length), ProgressDrawTarget::hidden())
            .with_style(ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}")?)
            .with_message(activity)
            .with_finish(ProgressFinish::AndClear);
        let show_after = self.shows_progress.then(|| Instant::now() + QUIET_TIME);
        let mut reader = Reader::new(Progress { file: self.rewound()?, bar, show_after });
        loop {
            match reader.step(sink) {
                Ok(true) if goes_on(sink)? => {}
                Ok(_) => {
                    return Ok(Reading { origin: reader.origin(), warnings: reader.warnings() });
                }
                Err(ReadError::Syntax(error)) => return Err(self.failure(*error)),
                Err(error) => return Err(error).context(format!("cannot read {}", self.name)),
            }
        }
    }

    /// The text of these lines.
    pub fn lines(&self, numbers: impl Iterator<Item = u32>) -> Result<BTreeMap<u32, Vec<u8>>> {
        let mut lines: BTreeMap<_, _> = numbers.map(|number| (number, Vec::new())).collect();
        if let Some((&last, _)) = lines.last_key_value() {
            for_each_line(self.rewound()?, |number, text| {
                lines.entry(number).and_modify(|line| line.extend(text));
                number < last
            })?;
        }
        Ok(lines)
    }

    fn render(&self, diagnostics: &[Diagnostic]) -> Result<Vec<String>> {
        let lines = self.lines(diagnostics.iter().map(|diagnostic| diagnostic.location.line))?;
        Ok(diagnostics.iter().map(|d| d.render(&self.name, &lines[&d.location.line])).collect())
    }

    /// The error for a script that cannot be run.
    pub fn failure(&self, diagnostic: Diagnostic) -> anyhow::Error {
        self.render(&[diagnostic]).map_or_else(|error| error, |text| Rendered(text.concat()).into())
    }

    /// Prints messages over their source lines.
    pub fn report(&self, diagnostics: &[Diagnostic]) -> Result<()> {
        let (shown, others) = diagnostics.split_at(diagnostics.len().min(MOST_MESSAGES));
        self.render(shown)?.iter().for_each(|text| print_message(format_args!("{text}\n")));
        if !others.is_empty() {
            print_warning(format_args!("{} more are not shown; --json has all", others.len()));
        }
        Ok(())
    }
}
