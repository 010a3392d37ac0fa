//! Finding what stands between each draw or call and the next in optimised IR.

use std::cmp::Reverse;
use std::collections::HashMap;

use dlvm::{Attribute, Command, Record, Recording, Slot, Slots};
use dlvm_compiler::ir::{Function, Inst, Mesh, Operation};
use dlvm_compiler::{Batch, Meaning, Transform};
use serde::Serialize;

use super::causes::Cause;
use super::source_map::SourceMap;

/// What the optimiser, or the VM across calls, can move into vertices.

#[derive(Default, Serialize)]
pub(super) struct Splits {
    pub count: u64,
    /// Those that have no cause but matrix commands.
    pub matrix_only: u64,
    /// Those that `--relaxed` removes when it compiles the list. It may merge more across calls.
    pub removed_by_relaxed: u64,
    /// From the commonest to the rarest. A split may have several.
    pub causes: Vec<Remark>,
}

/// One cause in one list.
#[derive(Serialize)]
pub(super) struct Remark {
    pub kind: &'static str,
    pub cause: String,
    /// The splits that have this cause.
    pub splits: u64,
    /// Those that have no other.
    pub alone: u64,
    /// Where it first occurs.
    pub line: u32,
    #[serde(skip)]
    pub column: u32,
    pub advice: &'static str,
}

/// Where a cause is in the recording.
#[derive(Clone, Copy)]
enum Place {
    At(u32),
    /// Whatever last set this slot before this position.
    Setter(Slot, u32),
}

impl Place {
    fn position(self, recording: &Recording) -> u32 {
        let (slot, before) = match self {
            Place::At(position) => return position,
            Place::Setter(slot, before) => (slot, before),
        };
        let sets = |record: &Record<'_>| match record {
            Record::Command(Command::PopAttrib {}) => true,
            Record::Command(command) => {
                matches!(command.meaning(), Meaning::Set(set, _) if set.contains(slot))
            }
            Record::Primitive(primitive) => {
                primitive.final_attributes().any(|(a, _)| a.slot() == slot)
            }
        };
        let setters = recording.records_in(0..before).filter(|(_, record)| sets(record));
        setters.last().map_or(before, |(position, _)| position)
    }
}

type Found = (Cause, Place);

fn may_draw(inst: &Inst) -> bool {
    matches!(
        inst.op,
        Operation::Draw(_) | Operation::Replay(_) | Operation::Call(_) | Operation::CallLists
    )
}

fn mesh_of<'f>(function: &'f Function<'_>, inst: &Inst) -> Option<&'f Mesh> {
    if let Operation::Draw(mesh) = inst.op { Some(&function.meshes[mesh]) } else { None }
}

/// Why an instruction is replayed command by command, if it is.
fn replay_cause(recording: &Recording, inst: &Inst) -> Option<Found> {
    let Operation::Replay(end) = inst.op else { return None };
    let (mut has_vertex, mut set, mut late) = (false, Slots::NONE, None);
    for (position, record) in recording.records_in(inst.origin..end).skip(1) {
        let Record::Command(command) = record else { continue };
        let found = (Cause::InsidePrimitive(command.opcode()), Place::At(position));
        match command {
            Command::Attribute { attribute: Attribute::POSITION, .. } => has_vertex = true,
            Command::Attribute { attribute, .. } if !has_vertex => {
                set.assign(attribute.slot(), true)
            }
            Command::Attribute { attribute, .. } if set.contains(attribute.slot()) => {}
            Command::Attribute { .. } => _ = late.get_or_insert(found),
            Command::End {} => {}
            _ => return Some(found),
        }
    }
    late.or(Some((Cause::OddPrimitive, Place::At(inst.origin))))
}

fn mismatch(first: &Mesh, second: &Mesh, has_other_causes: bool) -> Option<Cause> {
    let (a, b) = (first.layout.slots(), second.layout.slots());
    // Baking may have been passed over because of the other causes.
    let ignored = if has_other_causes { Slots::BAKEABLE } else { Slots::NONE };
    match () {
        () if first.mode != second.mode => Some(Cause::Mode),
        () if a - ignored != b - ignored => Some(Cause::Layout),
        () if has_other_causes => None,
        () if first.vertices + second.vertices > Batch::MAX_VERTICES => Some(Cause::BatchFull),
        () => Some(Cause::ColorStyle),
    }
}

/// The causes of the gap from `first` through `rest`, whose last instruction is the next to draw.
fn causes_between(function: &Function<'_>, first: &Inst, rest: &[Inst], found: &mut Vec<Found>) {
    let Some(second) = rest.last() else { return };
    let meshes = (mesh_of(function, first), mesh_of(function, second));
    let used = match meshes {
        (Some(_), Some(_)) => function.effects(second.op, second.origin).reads,
        _ => function.effects(second.op, second.origin).reads - Slots::BAKEABLE,
    };
    let is_telling = |inst: &&Inst| matches!(inst.op, Operation::Transform(change) if !matches!(change, Transform::Push | Transform::Pop));
    found.extend(rest.iter().find(is_telling).map(|inst| (Cause::Matrix, Place::At(inst.origin))));
    for inst in rest {
        let bound = function.bindings(inst).iter().filter(|(slot, _)| used.contains(*slot));
        found.extend(
            bound.map(|&(slot, _)| (Cause::of_slot(slot), Place::Setter(slot, inst.origin))),
        );
        let cause = match inst.op {
            Operation::Transform(_) => Cause::Matrix,
            Operation::Command => Cause::of_command(&function.recording.command(inst.origin)),
            _ => continue,
        };
        found.push((cause, Place::At(inst.origin)));
    }
    found.extend(
        [first, second].into_iter().filter_map(|inst| replay_cause(function.recording, inst)),
    );
    let last_resort = match meshes {
        (Some(a), Some(b)) => mismatch(a, b, !found.is_empty()).map(|cause| (cause, second)),
        (Some(_), None) if found.is_empty() => Some((Cause::NestedCall, second)),
        (None, Some(_)) if found.is_empty() => Some((Cause::NestedCall, first)),
        _ => None,
    };
    found.extend(last_resort.map(|(cause, inst)| (cause, Place::At(inst.origin))));
}

impl Splits {
    pub fn compare_with_relaxed(&mut self, relaxed: &Splits) {
        self.removed_by_relaxed = self.count.saturating_sub(relaxed.count);
    }

    pub fn of(function: &Function<'_>, source: &SourceMap) -> Splits {
        let mut splits = Splits::default();
        // For each cause: its remark, and the number of the last split that it was counted for.
        let mut remarks: HashMap<Cause, (Remark, u64)> = HashMap::new();
        let new_remark = |(cause, place): &Found| {
            let at = source.location(place.position(function.recording));
            let (kind, advice, cause) = (cause.kind(), cause.advice(), cause.description());
            (
                Remark {
                    kind,
                    cause,
                    splits: 0,
                    alone: 0,
                    line: at.line,
                    column: at.column,
                    advice,
                },
                0,
            )
        };
        let mut stretches =
            function.insts.split_inclusive(may_draw).filter(|s| s.last().is_some_and(may_draw));
        let Some(mut previous) = stretches.next().and_then(<[Inst]>::last) else { return splits };
        // A replayed primitive is slow even if it is the list's only draw.
        if let Some(found) = replay_cause(function.recording, previous) {
            remarks.insert(found.0.clone(), new_remark(&found));
        }
        let mut causes = Vec::new();
        for stretch in stretches {
            causes_between(function, previous, stretch, &mut causes);
            previous = &stretch[stretch.len() - 1];
            let Some((first, _)) = causes.first() else { continue };
            let is_alone = causes.iter().all(|(cause, _)| cause == first);
            splits.count += 1;
            splits.matrix_only += u64::from(is_alone && *first == Cause::Matrix);
            for found in causes.drain(..) {
                let (remark, last) =
                    remarks.entry(found.0.clone()).or_insert_with(|| new_remark(&found));
                if std::mem::replace(last, splits.count) != splits.count {
                    remark.splits += 1;
                    remark.alone += u64::from(is_alone);
                }
            }
        }
        splits.causes = remarks.into_values().map(|(remark, _)| remark).collect();
        splits
            .causes
            .sort_by_cached_key(|r| (Reverse(r.splits), r.line, r.column, r.cause.clone()));
        splits
    }
}
