//! The `dlvm` command.

fn main() {}
