//! `dlvm run`.

mod picture;
mod report;
mod watcher;

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;
use dlvm::{Backend, Command, Config, Context, Record, ShareGroup, Slots};
use dlvm_script::Origin;

use self::picture::{Picture, Size};
use self::report::{PREVIEW_LINES, Report};
use self::watcher::RunWatcher;
use crate::check::Checker;
use crate::input::Input;
use crate::options::{DumpFlags, EngineOptions};
use crate::output::{AtomicFile, print_warning};
use crate::session::{Outcome, run_script};

const AFTER_HELP: &str = "\
Exit status: 0 on success, 1 if the script raises GL errors, 2 if it cannot be read.

Examples:
  dlvm run examples/first.dl --dump-ir
  dlvm run examples/city.dl --png city.png --size 800x600
  dlvm run capture.dl --list 7 --dump-ir=passes
  apitrace dump app.trace | dlvm run - --stats";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct RunArgs {
    /// A script, a capture or the output of `apitrace dump`; `-` is standard input
    file: PathBuf,

    /// Print everything that the backend receives
    #[arg(long)]
    trace: bool,

    /// Render through the system's EGL and save the picture
    #[arg(long, value_name = "OUT")]
    png: Option<PathBuf>,

    /// The picture's size [default: the script's viewport, or 512x512]
    #[arg(long, value_name = "WxH", requires = "png")]
    size: Option<Size>,

    #[command(flatten)]
    engine: EngineOptions,

    #[command(flatten)]
    dump: DumpFlags,
}

/// Calls each list that no other list calls, since a capture has none of the program's own calls.
fn call_roots<B: Backend>(gl: &mut Context<B>) -> usize {
    let mut names = gl.group().names();
    let mut callees = HashSet::new();
    for recording in names.iter().filter_map(|&name| gl.group().recording(name)) {
        callees.extend(recording.records().filter_map(|(_, record)| match record {
            Record::Command(Command::CallList { list }) => Some(list),
            _ => None,
        }));
    }
    names.retain(|name| !callees.contains(name));
    // The program's camera is missing too, so nothing may be culled.
    gl.invalidate(Slots::MOVES_VERTICES);
    names.iter().for_each(|&name| gl.call_list(name));
    gl.flush();
    names.len()
}

struct Execution {
    outcome: Outcome,
    report: Report,
    picture: Picture,
}

impl RunArgs {
    fn streams_trace(&self) -> bool {
        self.trace && !self.engine.json
    }

    /// Runs the script with no GL, writing the dumps and the full trace as they come.
    fn execute(
        &self,
        input: &Input,
        dumps: &mut dyn Write,
        out: &mut dyn Write,
    ) -> Result<Execution> {
        // A script is short-lived, so lists are optimised at once to show what hot ones would send.
        let tier = self.engine.tier.unwrap_or_default();
        let config =
            Config { tier, relaxed: self.engine.relaxed, plain_calls: 0, ..Config::default() };
        let mut kept = Vec::new();
        let checker = Checker::tracing(
            if self.streams_trace() { out } else { &mut kept },
            if self.trace { u64::MAX } else { PREVIEW_LINES },
        );
        let mut gl = Context::in_group(checker, &ShareGroup::default(), config);
        let mut watcher = RunWatcher::new(&self.dump, dumps);
        let outcome = run_script(input, &mut gl, &mut watcher)?;
        watcher
            .undefined()
            .for_each(|name| print_warning(format_args!("list {name} is never defined")));

        let calls_roots = outcome.origin == Origin::Capture && !watcher.calls_lists;
        let roots_called = calls_roots.then(|| call_roots(&mut gl));
        let (received, lines) = (gl.backend().received, gl.backend().lines);
        let (stats, lists) = (gl.stats(), gl.list_stats());
        drop(gl);
        let (shown, is_full) = (String::from_utf8(kept)?, self.trace);
        let report = Report { received, lines, shown, is_full, roots_called, stats, lists };
        let picture = Picture {
            size: self.size.or(watcher.viewport).unwrap_or_default(),
            last_frame: Some(watcher.frames).filter(|&n| n > 0 && outcome.origin == Origin::Trace),
            calls_roots,
            abandoned: outcome.abandoned.clone(),
            config,
        };
        Ok(Execution { outcome, report, picture })
    }
}

pub fn run(args: &RunArgs) -> Result<ExitCode> {
    let RunArgs { engine, dump, png, .. } = args;
    let mut input = Input::open(&args.file)?;
    let prints_dumps = !dump.dump_ir.is_empty() && dump.dump_file.is_none();
    input.shows_progress = !prints_dumps && !args.streams_trace();
    ensure!(png.is_none() || *png != dump.dump_file, "--png and --dump-file name the same file");
    let create =
        |path: &Option<PathBuf>| path.as_deref().map(|p| input.create_output(p)).transpose();
    let (mut dump_file, png_file) = (create(&dump.dump_file)?, create(png)?);

    // Dumps and the trace stay in order only if neither is held back.
    let mut out = BufWriter::with_capacity(if prints_dumps { 0 } else { 1 << 16 }, io::stdout());
    let dumps: &mut dyn Write = match &mut dump_file {
        Some(file) => file,
        None if engine.json => &mut io::stderr(),
        None => &mut io::stdout(),
    };
    let Execution { mut outcome, report, picture } = args.execute(&input, dumps, &mut out)?;
    dump_file.map(AtomicFile::commit).transpose()?;
    if let Some(file) = png_file {
        let driver_failed = picture.render(&input, file)?;
        if driver_failed && outcome.errors.is_empty() {
            outcome.errors = picture.locate_errors(&input)?;
        }
    }
    match engine.json {
        true => report.write_json(&mut out, outcome.messages())?,
        false => report.write_text(&mut out, engine.stats)?,
    }
    out.flush()?;
    outcome.report(&input)
}
