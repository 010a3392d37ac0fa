//! The `dlvm` program.

fn main() -> std::process::ExitCode {
    dlvm_cli::main()
}
