//! Dumps with the headings that `--dump-ir` gives them.

use std::io::{self, Write};

use dlvm::{DumpOptions, Recording, Stage};

/// Every stage with its name, in the order of the pipeline.
pub const STAGES: [(&str, Stage); 7] = [
    ("recorded", Stage::Recorded),
    ("ssa", Stage::Ssa),
    ("passes", Stage::Passes),
    ("optimized", Stage::Optimized),
    ("bytecode", Stage::Bytecode),
    ("clif", Stage::Clif),
    ("asm", Stage::Asm),
];

/// The name of a stage.
pub fn stage_name(stage: Stage) -> &'static str {
    STAGES.iter().find(|(_, known)| *known == stage).map_or("", |(name, _)| name)
}

/// The stage with this name.
pub fn stage_named(name: &str) -> Option<Stage> {
    STAGES.iter().find(|(known, _)| *known == name).map(|&(_, stage)| stage)
}

/// Writes a list at each of `stages`, under a heading and before an empty line.
pub fn write_dump(
    out: &mut (impl Write + ?Sized),
    name: u32,
    recording: &Recording,
    stages: &[Stage],
    options: DumpOptions,
) -> io::Result<()> {
    stages.iter().try_for_each(|&stage| {
        let body = dlvm::dump(recording, stage, options);
        writeln!(out, "list {name}:  // {}\n{body}", stage_name(stage))
    })
}
