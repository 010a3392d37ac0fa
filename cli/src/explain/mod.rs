//! `dlvm explain`.

mod causes;
mod folded;
mod source_map;
mod splits;
mod text;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use dlvm::{Config, Context, OptimizerOptions, ShareGroup};
use dlvm_compiler::ir::Operation;
use dlvm_compiler::passes::optimize;
use dlvm_script::{Call, Location};
use serde::Serialize;

use self::folded::{Folded, Size};
use self::source_map::SourceMap;
use self::splits::Splits;
use crate::check::Checker;
use crate::input::Input;
use crate::output::print_warning;
use crate::session::{Definition, Messages, Watcher, run_script};
use crate::stats::write_json;

const AFTER_HELP: &str = "\
Exit status: 0 on success, 1 if the script raises GL errors, 2 if it cannot be read.

Examples:
  dlvm explain examples/city.dl
  dlvm exec --capture app.dl -- ./app && dlvm explain app.dl
  dlvm explain app.dl --list 7 --json";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct ExplainArgs {
    /// A script, a capture or the output of `apitrace dump`; `-` is standard input
    file: PathBuf,

    /// Explain only these lists, separated by commas
    #[arg(long, value_name = "N", value_delimiter = ',')]
    list: Vec<u32>,

    /// Show every list and every cause, not only the worst
    #[arg(long)]
    all: bool,

    /// Explain what is left when draws merge across matrix commands
    #[arg(long)]
    relaxed: bool,

    /// Report as JSON, with every list and cause
    #[arg(long)]
    json: bool,
}

/// What became of one definition of a list.
#[derive(Serialize)]
struct Explanation {
    name: u32,
    /// Where the definition starts.
    line: u32,
    /// How often the list is defined. This is its worst definition.
    definitions: u64,
    before: Size,
    after: Size,
    /// The calls of other lists, which splits separate as they do draws.
    nested_calls: u64,
    folded: Folded,
    splits: Splits,
}

impl Explanation {
    fn badness(&self) -> (u64, u64, u64) {
        (self.splits.count, self.after.draws, self.after.commands)
    }
}

#[derive(Serialize)]
struct Json<'a> {
    lists: &'a [Explanation],
    #[serde(flatten)]
    messages: Messages,
}

struct Explainer<'a> {
    selected: &'a [u32],
    source: SourceMap,
    lists: BTreeMap<u32, Explanation>,
}

impl Watcher for Explainer<'_> {
    #[inline]
    fn called(&mut self, call: &Call<'_>, at: Location, position: Option<u32>) {
        if let Some(position) = position {
            self.source.note(call, at, position);
        }
    }

    fn defined(&mut self, definition: &Definition<'_>) -> io::Result<()> {
        let Definition { name, at, recording, optimizer } = *definition;
        let source = std::mem::take(&mut self.source);
        if !self.selected.is_empty() && !self.selected.contains(&name) {
            return Ok(());
        }
        let (function, folded) = folded::optimize_and_count(recording, optimizer);
        let mut splits = Splits::of(&function, &source);
        if !optimizer.relaxed && splits.count > 0 {
            let relaxed =
                optimize(recording, OptimizerOptions { relaxed: true, ..optimizer }, |_, _| {});
            splits.compare_with_relaxed(&Splits::of(&relaxed, &source));
        }
        let is_call = |op| matches!(op, Operation::Call(_) | Operation::CallLists);
        let new = Explanation {
            name,
            line: at.line,
            definitions: 0,
            before: Size { commands: source.commands, draws: recording.draws().into() },
            after: Size::of(&function),
            nested_calls: function.insts.iter().filter(|inst| is_call(inst.op)).count() as u64,
            folded,
            splits,
        };
        let old = self.lists.remove(&name);
        let definitions = 1 + old.as_ref().map_or(0, |old| old.definitions);
        let worst = old.filter(|old| old.badness() >= new.badness()).unwrap_or(new);
        self.lists.insert(name, Explanation { definitions, ..worst });
        Ok(())
    }
}

pub fn explain(args: &ExplainArgs) -> Result<ExitCode> {
    let input = Input::open(&args.file)?;
    let mut explainer =
        Explainer { selected: &args.list, source: SourceMap::default(), lists: BTreeMap::new() };
    let config = Config { relaxed: args.relaxed, ..Config::default() };
    let mut gl = Context::in_group(Checker::default(), &ShareGroup::default(), config);
    let outcome = run_script(&input, &mut gl, &mut explainer)?;
    for name in args.list.iter().filter(|name| !explainer.lists.contains_key(name)) {
        print_warning(format_args!("list {name} is never defined"));
    }
    let mut lists: Vec<_> = explainer.lists.into_values().collect();
    lists.sort_by_key(|list| Reverse(list.badness()));
    let mut out = BufWriter::new(io::stdout());
    if args.json {
        write_json(&mut out, &Json { lists: &lists, messages: outcome.messages() })?;
    } else {
        text::write(&mut out, &input, &lists, args.all || !args.list.is_empty())?;
    }
    out.flush()?;
    outcome.report(&input)
}
