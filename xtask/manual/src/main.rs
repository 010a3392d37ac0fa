//! Writes the man pages and shell completions of `dlvm` into a `share` folder.
//!
//! It is apart from `xtask`, which has to build while the other crates do not.

use std::path::PathBuf;
use std::{env, fs, io};

use clap_complete::Shell;

const COMPLETIONS: [(Shell, &str, &str); 3] = [
    (Shell::Bash, "bash-completion/completions", "dlvm"),
    (Shell::Fish, "fish/vendor_completions.d", "dlvm.fish"),
    (Shell::Zsh, "zsh/site-functions", "_dlvm"),
];

fn main() -> io::Result<()> {
    let share = env::args_os().nth(1).ok_or(io::Error::other("usage: dlvm-manual FOLDER"))?;
    let folder = |name| {
        let path = PathBuf::from(&share).join(name);
        fs::create_dir_all(&path).map(|()| path)
    };
    clap_mangen::generate_to(dlvm_cli::command(), folder("man/man1")?)?;
    for (shell, place, name) in COMPLETIONS {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut dlvm_cli::command(), "dlvm", &mut script);
        fs::write(folder(place)?.join(name), script)?;
    }
    Ok(())
}
