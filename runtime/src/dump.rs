//! What the compiler makes of a list, as text.

use std::fmt::Write;

use dlvm_compiler::bytecode::{Disassembly, Op, emit};
use dlvm_compiler::ir::Listing;
use dlvm_compiler::passes::{Options, optimize};
use dlvm_compiler::table::mode_name;
use dlvm_compiler::{Batch, Record, Recording};

/// A point in the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The commands as they were recorded.
    Recorded,
    /// The IR before optimisation.
    Ssa,
    /// The IR after each pass that changed it.
    Passes,
    /// The IR after optimisation.
    Optimized,
    /// The VM's ops.
    Bytecode,
    /// Cranelift's IR for the list's shape.
    Clif,
    /// The machine code for the list's shape.
    Asm,
}

/// How to dump lists.
#[derive(Clone, Copy, Debug, Default)]
pub struct DumpOptions {
    /// Whether to show every vertex and pixel instead of a summary. Only full IR parses back.
    pub full: bool,
    /// What the optimiser may assume.
    pub optimizer: Options,
}

/// A list's body at one stage. The same list always gives the same text.
pub fn dump(recording: &Recording, stage: Stage, options: DumpOptions) -> String {
    if stage == Stage::Recorded {
        return recorded(recording, options.full);
    }
    let full = options.full;
    let (mut text, mut previous) = (String::new(), String::new());
    let function = optimize(recording, options.optimizer, |pass, function| match (stage, pass) {
        (Stage::Ssa, None) => text = Listing { function, full }.to_string(),
        (Stage::Passes, _) => {
            let listing = Listing { function, full }.to_string();
            if listing != previous {
                text += &format!(
                    "  // after {}\n{listing}",
                    pass.map_or("lowering", |pass| pass.name())
                );
                previous = listing;
            }
        }
        _ => {}
    });
    let place = &mut |batch: &mut Batch| 0..batch.indices().len() as u32;
    let mut bytecode =
        || emit(&function, options.optimizer, &mut Batch::new(options.optimizer.quads), place);
    match stage {
        Stage::Optimized => Listing { function: &function, full }.to_string(),
        Stage::Bytecode => Disassembly { bytecode: &bytecode(), recording }.to_string(),
        Stage::Clif | Stage::Asm => native(&bytecode().ops, stage),
        _ => text,
    }
}

fn recorded(recording: &Recording, full: bool) -> String {
    let mut text = String::new();
    for (_, record) in recording.records() {
        _ = match record {
            Record::Command(command) if full => writeln!(text, "  {command};"),
            Record::Command(command) => writeln!(text, "  {command:.16};"),
            Record::Primitive(primitive) if full => {
                primitive.commands().try_for_each(|c| writeln!(text, "  {c};"))
            }
            Record::Primitive(primitive) => {
                let (mode, count) =
                    (mode_name(primitive.mode as u32).unwrap_or_default(), primitive.count);
                writeln!(
                    text,
                    "  glBegin({mode}); /* {count} vertices ({}) */ glEnd();",
                    primitive.layout
                )
            }
        };
    }
    text
}

#[cfg(feature = "jit")]
fn native(ops: &[Op], stage: Stage) -> String {
    match dlvm_jit::listing(&dlvm_jit::Shape::of(ops)) {
        Ok(listing) if stage == Stage::Clif => listing.clif,
        Ok(listing) => listing.asm,
        Err(error) => format!("  // {error}\n"),
    }
}

#[cfg(not(feature = "jit"))]
fn native(_: &[Op], _: Stage) -> String {
    "  // dlvm was built without the `jit` feature\n".to_owned()
}
