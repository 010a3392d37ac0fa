//! The `dlvm` program, as a library so that its manual and completions can be generated.

mod check;
mod exec;
mod explain;
mod input;
pub mod options;
pub mod output;
mod run;
mod session;
pub mod stats;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// The exit status for input that cannot be read, bad usage and every other failure of dlvm's own.
const FAILURE: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  dlvm run examples/first.dl --dump-ir     Show a list before and after optimisation
  dlvm exec --stats -- glxgears            Run a program with its lists on dlvm
  dlvm exec --capture app.dl -- ./app      Save a program's lists...
  dlvm explain app.dl                      ...and see what separates their draws";

/// Compiles, optimises and runs OpenGL display lists
#[derive(Parser)]
#[command(name = "dlvm", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Run a script of GL calls; no OpenGL is needed
    Run(run::RunArgs),
    /// Say what the optimiser does to a script's lists, and what still separates their draws
    Explain(explain::ExplainArgs),
    /// Run an unmodified OpenGL program with its display lists on dlvm
    Exec(exec::ExecArgs),
}

/// The command line's definition.
pub fn command() -> clap::Command {
    Cli::command()
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    perform(Cli::parse().action).unwrap_or_else(|error| {
        let cause = error.downcast_ref::<io::Error>().map(io::Error::kind);
        if cause == Some(io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        match error.downcast_ref::<input::Rendered>() {
            Some(diagnostic) => output::print_message(diagnostic),
            None => output::print_error(format_args!("{error:#}")),
        }
        ExitCode::from(FAILURE)
    })
}

fn perform(action: Action) -> anyhow::Result<ExitCode> {
    match action {
        Action::Run(args) => run::run(&args),
        Action::Explain(args) => explain::explain(&args),
        Action::Exec(args) => exec::exec(args),
    }
}
