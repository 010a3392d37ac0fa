//! Output files and messages.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::styling::AnsiColor;
use tempfile::TempPath;

/// A file that gets its name only when it is complete. Dropping it leaves nothing behind.
pub struct AtomicFile {
    file: BufWriter<File>,
    /// None for a device or a pipe, which cannot be replaced.
    temporary: Option<TempPath>,
    path: PathBuf,
}

impl AtomicFile {
    /// Starts a file that is to replace `path`, or whatever `path` links to.
    pub fn create(path: &Path) -> Result<AtomicFile> {
        Self::open(path).with_context(|| format!("cannot write {}", path.display()))
    }

    fn open(path: &Path) -> Result<AtomicFile> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            let file = BufWriter::new(File::options().write(true).open(path)?);
            return Ok(AtomicFile { file, temporary: None, path: path.to_owned() });
        }
        let path = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
        let folder = path.parent().filter(|folder| folder.is_dir());
        let folder = folder.context("its folder does not exist")?;
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".dlvm")
            .make_in(folder, |path| File::create_new(path))?
            .into_parts();
        if let Some(old) = old {
            ensure!(!old.permissions().readonly(), "it is read-only");
            file.set_permissions(old.permissions())?;
        }
        Ok(AtomicFile { file: BufWriter::new(file), temporary: Some(temporary), path })
    }

    /// Gives the file its name.
    pub fn commit(mut self) -> Result<()> {
        let rename = |temporary: TempPath| Ok(temporary.persist(&self.path)?);
        let result = self.file.flush().and_then(|()| self.temporary.map_or(Ok(()), rename));
        result.with_context(|| format!("cannot write {}", self.path.display()))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Writes a line to standard error, without its colours unless that is a terminal that wants them.
pub fn print_message(message: impl Display) {
    // A failure to report has nowhere to be reported.
    _ = writeln!(anstream::stderr(), "{message}");
}

/// Writes `error: MESSAGE` to standard error.
pub fn print_error(message: impl Display) {
    let style = AnsiColor::BrightRed.on_default().bold();
    print_message(format_args!("{style}error{style:#}: {message}"));
}

/// Writes `warning: MESSAGE` to standard error.
pub fn print_warning(message: impl Display) {
    let style = AnsiColor::Yellow.on_default().bold();
    print_message(format_args!("{style}warning{style:#}: {message}"));
}

/// A count with its noun, as in "1 list" and "3,000 draws".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}
