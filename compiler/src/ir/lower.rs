//! From a recording to SSA form.

use super::{Builder, Function, Mesh, Operation, Part};
use crate::{
    Attribute, Baked, Batch, Command, MaterialRun, Meaning, Primitive, Quads, Record, Recording,
    Records, Slots, float_bits,
};

/// Lowers a list without optimising it: each binding goes to the next instruction.
pub fn lower(recording: &Recording, quads: Quads) -> Function<'_> {
    let mut function = Function::new(recording);
    let mut builder = Builder::new(&mut function);
    let mut records = recording.records();
    // Drawing nothing can still fail, but only in the way that the draw before it has.
    let mut after_draw = false;
    loop {
        let at = records.next_position();
        let op = match records.next_primitive() {
            Some(primitive) if primitive.elements() == 0 && !after_draw => {
                Operation::Replay(records.next_position())
            }
            Some(primitive) => {
                lower_primitive(&mut builder, at, &primitive, quads);
                after_draw = true;
                continue;
            }
            None => {
                let lowered = records.with_next_command(|rest, command| match command.meaning() {
                    Meaning::Set(slots, bits) => {
                        builder.bind_constant(slots, bits);
                        None
                    }
                    Meaning::Transform(transform) => {
                        Some(Operation::Transform(transform.map(|_| at)))
                    }
                    Meaning::Select(..) | Meaning::Other => Some(lower_command(
                        command,
                        recording.records_in(at..recording.end()),
                        rest,
                    )),
                });
                match lowered {
                    Some(Some(op)) => op,
                    Some(None) => continue,
                    None => break,
                }
            }
        };
        after_draw &= matches!(op, Operation::Transform(_));
        builder.emit_taking(op, at, Slots::ALL);
    }
    builder.emit(Operation::Return, recording.end());
    function
}

fn lower_command(
    command: &Command<'_>,
    from_here: Records<'_>,
    rest: &mut Records<'_>,
) -> Operation {
    match *command {
        Command::CallList { list } if list != 0 => Operation::Call(list),
        Command::CallLists { .. } => Operation::CallLists,
        Command::Begin { .. } => {
            match MaterialRun::find(from_here) {
                Some(run) => rest.skip_to(run.end),
                None => {
                    _ = rest.find(|(_, record)| matches!(record, Record::Command(Command::End {})))
                }
            }
            Operation::Replay(rest.next_position())
        }
        Command::CallList { .. }
        | Command::End {}
        | Command::Attribute { attribute: Attribute::POSITION, .. } => {
            Operation::Replay(rest.next_position())
        }
        _ => Operation::Command,
    }
}

fn lower_primitive(
    builder: &mut Builder<'_, '_>,
    at: u32,
    primitive: &Primitive<'_>,
    quads: Quads,
) {
    for elements in Batch::runs_of(primitive) {
        let baked = Baked { normal: None, color: primitive.constant_color(&elements) };
        let function = &mut *builder.function;
        let first_part = function.parts.len() as u32;
        let mesh = function.meshes.push(Mesh {
            mode: primitive.mode.merged(quads),
            layout: primitive.layout,
            has_flat_color: baked.color.is_some(),
            vertices: Batch::vertices_for(primitive, &elements),
            parts: first_part..first_part + 1,
        });
        function.parts.push(Part { at, elements, baked, placement: None, is_reversed: false });
        builder.emit_taking(Operation::Draw(mesh), at, Slots::ALL);
    }
    for (attribute, value) in primitive.final_attributes() {
        builder.bind_constant(attribute.slot().into(), float_bits(value));
    }
}
