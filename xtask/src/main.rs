//! Development tasks, run as `cargo xtask TASK`.

mod dist;
mod generate;
mod registry;

use std::path::Path;
use std::process::ExitCode;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the repository")
}

fn main() -> std::io::Result<ExitCode> {
    match std::env::args().nth(1).as_deref() {
        Some("generate") => {
            for (path, text) in generate::files()? {
                std::fs::write(repository().join(path), text)?;
            }
            Ok(ExitCode::SUCCESS)
        }
        Some("dist") => {
            println!("{}", dist::build()?.display());
            Ok(ExitCode::SUCCESS)
        }
        _ => {
            eprintln!("usage: cargo xtask generate|dist");
            Ok(ExitCode::FAILURE)
        }
    }
}
