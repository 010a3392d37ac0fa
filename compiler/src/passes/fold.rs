//! Constant propagation over state, and removal of whatever restates the value in force.

use crate::ir::{Builder, Definition, Function, Operation};
use crate::{Meaning, RecentSettings, Slots};

pub(super) fn run(function: &mut Function<'_>) {
    let recording = function.recording;
    let mut settings = RecentSettings::default();
    Builder::rewrite(function, |builder, op, origin| {
        let mut selected = None;
        match op {
            Operation::Command => {
                let command = recording.command(origin);
                match command.meaning() {
                    Meaning::Select(slot, bits) if builder.constant_in(slot) == Some(bits) => {
                        return;
                    }
                    Meaning::Select(slot, bits) => {
                        selected = Some((slot, bits));
                        settings.clear();
                    }
                    _ if settings.is_repeat(&command) => return,
                    _ => {}
                }
            }
            Operation::Call(_) | Operation::CallLists | Operation::Replay(_) => settings.clear(),
            _ => {}
        }
        builder.drop_redundant();
        builder.emit_taking(op, origin, Slots::ALL);
        if let Some((slot, bits)) = selected {
            let value = builder.function.values.push(Definition::Const(bits));
            builder.assume(slot, value);
        }
    });
}
