//! Dead state removal.
//!
//! A binding moves down to the first instruction that may use it, and dies if another one of its
//! slot comes first. Reads that nothing uses go, and so do transforms of a matrix that is replaced.

use cranelift_entity::EntitySet;

use crate::Transform;
use crate::ir::{Builder, Function, Operation};

pub(super) fn run(function: &mut Function<'_>) {
    Builder::rewrite(function, |builder, op, origin| {
        if matches!(op, Operation::Transform(Transform::Identity | Transform::Load(_))) {
            // Transforms take no bindings here, so none are lost with them.
            let insts = &mut builder.function.insts;
            while insts.pop_if(|inst| only_changes_the_top(inst.op)).is_some() {}
        }
        builder.emit(op, origin);
    });
    if function.insts.iter().any(|inst| matches!(inst.op, Operation::Read(_))) {
        let bindings = function.insts.iter().flat_map(|inst| function.bindings(inst));
        let mut used = EntitySet::new();
        used.extend(bindings.map(|&(_, value)| value));
        function
            .insts
            .retain(|inst| !matches!(inst.op, Operation::Read(value) if !used.contains(value)));
    }
}

fn only_changes_the_top(op: Operation) -> bool {
    matches!(op, Operation::Transform(transform) if !matches!(transform, Transform::Push | Transform::Pop))
}
