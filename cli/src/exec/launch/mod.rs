//! Becoming the program, with the drop-in library preloaded.

mod inherited;
mod library;
mod program;
#[path = "../../../../gl/preload/src/report/protocol.rs"]
mod protocol;
mod reporter;
mod summary;

use std::ffi::OsStr;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::{self, Path};
use std::process::{self, Command, ExitCode};

use anyhow::{Context, Result, ensure};

use self::protocol::variable;
use super::ExecArgs;
use crate::options::TIERS;
use crate::output::{AtomicFile, print_error, print_message};

/// The statuses that shells give.
const CANNOT_RUN: u8 = 126;
const NOT_FOUND: u8 = 127;

/// Replaces this process with the program. It returns only if that fails.
pub fn exec(args: ExecArgs) -> Result<ExitCode> {
    let (name, arguments) = args.command.split_first().context("no program was given")?;
    // Nothing is written over for a program that is not there.
    let path = match program::find(name) {
        Ok(path) => path,
        Err(error) => return Ok(refuse(name, &error)),
    };
    check_outputs(&args, &path, arguments)?;
    if let Some(obstacle) = program::obstacle(&path) {
        print_message(format_args!(
            "warning: {} {obstacle}, so it runs without dlvm",
            path.display()
        ));
    }
    let mut command = Command::new(name);
    command.args(arguments).env("LD_PRELOAD", library::preload_list()?);
    if let Some((name, _)) = TIERS.iter().find(|(_, tier)| Some(*tier) == args.engine.tier) {
        command.env(variable::TIER, name);
    }
    if args.engine.relaxed {
        command.env(variable::RELAXED, "1");
    }
    let start_reporter = || reporter::start(args.engine.json, args.stats_file.as_deref());
    let stats_folder = (args.engine.stats || args.engine.json).then(start_reporter).transpose()?;
    if let Some(folder) = &stats_folder {
        command.env(variable::STATS_FOLDER, folder.path());
        command.env(variable::STATS_PROCESS, process::id().to_string());
    }
    start_files(&mut command, &args)?;
    inherited::restore_for(&mut command);
    let error = command.exec();
    if error.kind() == io::ErrorKind::NotFound {
        print_error(format_args!(
            "cannot run {}: its interpreter or loader is missing",
            path.display()
        ));
        return Ok(ExitCode::from(NOT_FOUND));
    }
    Ok(refuse(name, &error))
}

fn refuse(name: &OsStr, error: &io::Error) -> ExitCode {
    if error.kind() == io::ErrorKind::NotFound {
        print_error(format_args!("cannot run {}: program not found", name.display()));
        return ExitCode::from(NOT_FOUND);
    }
    print_error(format_args!("cannot run {}: {error}", name.display()));
    ExitCode::from(CANNOT_RUN)
}

/// Refuses an output that would replace the program, a file that it is given, or another output.
fn check_outputs(args: &ExecArgs, program: &Path, arguments: &[impl AsRef<Path>]) -> Result<()> {
    let is_same = |a: &Path, b: &Path| match (a.is_file(), b.is_file()) {
        (true, true) => same_file::is_same_file(a, b).unwrap_or(false),
        _ => !a.exists() && path::absolute(a).ok() == path::absolute(b).ok(),
    };
    let inputs = arguments.iter().map(AsRef::as_ref).filter(|path| path.is_file());
    let mut taken: Vec<&Path> = inputs.chain([program]).collect();
    for output in [&args.capture, &args.dumps.dump_file, &args.stats_file].into_iter().flatten() {
        ensure!(
            !taken.iter().any(|other| is_same(output, other)),
            "cannot write {}: the command line also uses it for something else",
            output.display()
        );
        taken.push(output);
    }
    Ok(())
}

/// Starts the files that the library appends to, and tells it what to write.
fn start_files(command: &mut Command, args: &ExecArgs) -> Result<()> {
    let ExecArgs { capture, dumps, .. } = args;
    // Neither replaces an old file until both are known to be writable.
    let mut files = Vec::new();
    if let Some(path) = capture {
        ensure!(
            path.is_file() || !path.exists(),
            "cannot write {}: a capture needs a regular file",
            path.display()
        );
        dlvm_script::write_header(files.push_mut(AtomicFile::create(path)?))?;
        command.env(variable::CAPTURE, path::absolute(path)?);
    }
    if !dumps.dump_ir.is_empty() {
        let stages: Vec<_> =
            dumps.dump_ir.iter().map(|&stage| dlvm_script::stage_name(stage)).collect();
        let lists: Vec<_> = dumps.list.iter().map(u32::to_string).collect();
        let path = dumps.dump_file.as_deref().map(path::absolute).transpose()?;
        files.extend(path.as_deref().map(AtomicFile::create).transpose()?);
        command.env(variable::DUMP_STAGES, stages.join(","));
        command.env(variable::DUMP_LISTS, lists.join(","));
        command.env(variable::DUMP_DATA, if dumps.dump_data { "1" } else { "" });
        command.env(variable::DUMP_FILE, path.unwrap_or_default());
    }
    files.into_iter().try_for_each(AtomicFile::commit)
}
