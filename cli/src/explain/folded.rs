//! What each pass took out of a list.

use dlvm::{Command, OptimizerOptions, Recording};
use dlvm_compiler::Transform;
use dlvm_compiler::ir::{Function, Inst, Operation};
use dlvm_compiler::passes::{Pass, optimize};
use serde::Serialize;

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Size {
    /// Everything that is to be done, draws included.
    pub commands: u64,
    pub draws: u64,
}

/// An instruction's state changes. One value for both faces of a material is one change.
fn changes(function: &Function<'_>, inst: &Inst) -> u64 {
    function.bindings(inst).chunk_by(|a, b| a.1 == b.1).count() as u64
}

impl Size {
    pub fn of(function: &Function<'_>) -> Size {
        let mut size = Size::default();
        for inst in &function.insts {
            size.commands += changes(function, inst);
            match inst.op {
                Operation::Guard { .. }
                | Operation::GuardRelaxed { .. }
                | Operation::Read(_)
                | Operation::Return => {}
                Operation::Draw(_) => {
                    (size.commands, size.draws) = (size.commands + 1, size.draws + 1)
                }
                Operation::Replay(end) => {
                    for (_, record) in function.recording.records_in(inst.origin..end) {
                        size.commands += 1;
                        size.draws += u64::from(matches!(
                            record,
                            dlvm::Record::Command(Command::Begin { .. })
                        ));
                    }
                }
                _ => size.commands += 1,
            }
        }
        size
    }
}

#[derive(Default, Serialize)]
pub(super) struct Folded {
    /// Commands that restate what is in force.
    pub redundant: u64,
    /// Commands whose effect nothing sees.
    pub unused: u64,
    pub push_pop_pairs: u64,
    /// Primitives whose constant colour or normal moved into their vertices.
    pub baked_primitives: u64,
    /// Draws that joined the one before.
    pub merged_draws: u64,
}

fn pushes(function: &Function<'_>) -> u64 {
    let is_push = |inst: &&Inst| match inst.op {
        Operation::Command => {
            matches!(function.recording.command(inst.origin), Command::PushAttrib { .. })
        }
        op => op == Operation::Transform(Transform::Push),
    };
    function.insts.iter().filter(is_push).count() as u64
}

pub(super) fn optimize_and_count(
    recording: &Recording,
    options: OptimizerOptions,
) -> (Function<'_>, Folded) {
    let mut folded = Folded::default();
    let (mut before, mut lowered_pushes) = (Size::default(), 0);
    let function = optimize(recording, options, |pass, function| {
        let after = Size::of(function);
        let fewer = before.commands.saturating_sub(after.commands);
        match pass {
            None => {
                // Lowering already drops a value that is replaced before any instruction.
                let bound: u64 = function.insts.iter().map(|inst| changes(function, inst)).sum();
                folded.unused = (function.values.len() as u64).saturating_sub(bound);
                lowered_pushes = pushes(function);
            }
            Some(Pass::Fold) => folded.redundant += fewer,
            Some(Pass::Dead) => folded.unused += fewer,
            Some(Pass::Merge) => folded.merged_draws += before.draws - after.draws,
            Some(_) => {}
        }
        before = after;
    });
    folded.push_pop_pairs = lowered_pushes - pushes(&function);
    let baked = function.parts.iter().filter(|part| part.baked.values().next().is_some());
    folded.baked_primitives = baked.count() as u64;
    (function, folded)
}
