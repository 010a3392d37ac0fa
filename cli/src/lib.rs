//! The `dlvm` program, as a library so that its manual and completions can be generated.

mod exec;
pub mod options;
pub mod output;
pub mod stats;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// The exit status for input that cannot be read, bad usage and every other failure of dlvm's own.
const FAILURE: u8 = 2;

/// Compiles, optimises and runs OpenGL display lists
#[derive(Parser)]
#[command(name = "dlvm", version)]
struct Cli {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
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
        output::print_error(format_args!("{error:#}"));
        ExitCode::from(FAILURE)
    })
}

fn perform(action: Action) -> anyhow::Result<ExitCode> {
    match action {
        Action::Exec(args) => exec::exec(args),
    }
}
