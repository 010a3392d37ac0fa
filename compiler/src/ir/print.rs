//! The IR as text.

use std::fmt::{self, Display, Formatter};

use hashbrown::HashMap;

use super::{Definition, Function, Inst, Mesh, Operation, Part, Value};
use crate::table::kinds::{Arg, Kind};
use crate::table::{mode_name, write_arg};
use crate::{Attribute, Bits, Command, Primitive, Record, Setter, Slot};

/// Arrays in a summary are cut to this length.
const SUMMARY_ELEMENTS: usize = 16;

/// A function ready for printing. Values and meshes are numbered in order of appearance.
pub struct Listing<'a> {
    /// The function.
    pub function: &'a Function<'a>,
    /// Whether to show every vertex and pixel instead of a summary.
    pub full: bool,
}

fn write_floats(f: &mut Formatter<'_>, values: &[f32]) -> fmt::Result {
    f.write_str("(")?;
    for (i, &value) in values.iter().enumerate() {
        f.write_str(if i == 0 { "" } else { ", " })?;
        write_arg(f, Kind::Float, Arg::Float(value))?;
    }
    f.write_str(")")
}

fn write_attribute(f: &mut Formatter<'_>, attribute: Attribute, value: [f32; 4]) -> fmt::Result {
    write_floats(f, &value[..attribute.size_of(value)])
}

/// Writes a slot's value the way the command that sets it takes it.
pub fn write_slot_value(f: &mut Formatter<'_>, slot: Slot, bits: &Bits) -> fmt::Result {
    let slot = if slot == Slot::POPPED_COLOR { Slot::COLOR } else { slot };
    match (slot.setter(), slot.command(bits)) {
        (Setter::Switch(_), _) => write!(f, "{}", bits[0] != 0),
        (_, Some(Command::Attribute { attribute, value })) => write_attribute(f, attribute, value),
        (_, Some(Command::Materialfv { params, .. })) => write_floats(f, params),
        (Setter::Arguments(opcode), Some(command)) => {
            let text = command.to_string();
            f.write_str(&text[opcode.name().len()..])
        }
        _ => {
            f.write_str("(")?;
            write_arg(f, Kind::Enum, Arg::Uint(bits[0]))?;
            f.write_str(")")
        }
    }
}

struct Printer<'a, 'f> {
    function: &'a Function<'a>,
    full: bool,
    f: &'a mut Formatter<'f>,
    numbers: HashMap<Value, usize>,
    meshes: usize,
}

impl Printer<'_, '_> {
    fn command(&mut self, command: Command<'_>) -> fmt::Result {
        if self.full {
            write!(self.f, "{command}")
        } else {
            write!(self.f, "{command:.SUMMARY_ELEMENTS$}")
        }
    }

    fn define(&mut self, value: Value) -> fmt::Result {
        let number = self.numbers.len();
        self.numbers.insert(value, number);
        write!(self.f, "  v{number} = ")
    }

    fn inst(&mut self, inst: &Inst) -> fmt::Result {
        let Function { recording, .. } = self.function;
        let bindings = self.function.bindings(inst);
        for &(slot, value) in bindings {
            if let (Some(bits), false) =
                (self.function.constant(value), self.numbers.contains_key(&value))
            {
                self.define(value)?;
                self.f.write_str("const ")?;
                write_slot_value(self.f, slot, &bits)?;
                self.f.write_str("\n")?;
            }
        }
        match inst.op {
            Operation::Read(value) => self.define(value)?,
            _ => self.f.write_str("  ")?,
        }
        match inst.op {
            Operation::Draw(_) => write!(self.f, "draw mesh{}", self.meshes)?,
            Operation::Transform(transform) => {
                self.command(transform.map(|at| recording.matrix(at)).into())?;
            }
            Operation::Command | Operation::CallLists => {
                self.command(recording.command(inst.origin))?
            }
            Operation::Call(name) => write!(self.f, "call {name}")?,
            Operation::Replay(_) => self.f.write_str("replay")?,
            Operation::Guard { matrix_room, attrib_room } => {
                write!(self.f, "guard matrix_room {matrix_room}, attrib_room {attrib_room}")?;
            }
            Operation::Read(value) => match self.function.values[value] {
                Definition::Read(slot) => write!(self.f, "read {slot}")?,
                Definition::Const(_) => self.f.write_str("read ?")?,
            },
            Operation::GuardRelaxed { needs_unlit } => {
                write!(self.f, "guard relaxed{}", if needs_unlit { " unlit" } else { "" })?
            }
            Operation::Return => self.f.write_str("return")?,
        }
        for (i, (slot, value)) in bindings.iter().enumerate() {
            let number = self.numbers.get(value).map_or("?".to_owned(), usize::to_string);
            write!(self.f, "{}{slot} = v{number}", if i == 0 { " [" } else { ", " })?;
        }
        self.f.write_str(if bindings.is_empty() { "" } else { "]" })?;
        match inst.op {
            Operation::Draw(mesh) => self.mesh(&self.function.meshes[mesh]),
            Operation::Replay(end) => self.replayed(inst.origin..end),
            _ => self.f.write_str("\n"),
        }
    }

    fn mesh(&mut self, mesh: &Mesh) -> fmt::Result {
        self.meshes += 1;
        let parts = self.function.parts_of(mesh);
        let mode = mode_name(mesh.mode as u32).unwrap_or_default();
        let flat = if mesh.has_flat_color { " flat" } else { "" };
        if !self.full {
            let plural = if parts.len() == 1 { "" } else { "s" };
            let (count, vertices, layout) = (parts.len(), mesh.vertices, mesh.layout);
            return writeln!(
                self.f,
                "  // {count} primitive{plural} as {mode}, {vertices} vertices ({layout}){flat}"
            );
        }
        writeln!(self.f, " as {mode}{flat} {{")?;
        for part in parts {
            self.primitive(&self.function.recording.primitive(part.at), Some(part))?;
        }
        self.f.write_str("  }\n")
    }

    fn primitive(&mut self, primitive: &Primitive<'_>, part: Option<&Part>) -> fmt::Result {
        let kind = if primitive.from_arrays { "array" } else { "primitive" };
        let mode = mode_name(primitive.mode as u32).unwrap_or_default();
        write!(self.f, "    {kind} {mode} ({})", primitive.layout)?;
        if let Some(part) = part {
            if part.elements.len() != primitive.elements() {
                write!(self.f, " elements {} to {}", part.elements.start, part.elements.end)?;
            }
            if part.is_reversed {
                self.f.write_str(" reversed")?;
            }
            if let Some(placement) = &part.placement {
                self.f.write_str(" placed")?;
                for [x, y, z] in placement.columns() {
                    self.f.write_str(" ")?;
                    write_attribute(self.f, Attribute::NORMAL, [x, y, z, 1.0])?;
                }
            }
            for (attribute, value) in part.baked.values() {
                write!(self.f, " baked {} ", attribute.name())?;
                write_attribute(self.f, attribute, value)?;
            }
        }
        if !self.full {
            return writeln!(self.f, "  // {} vertices", primitive.count);
        }
        self.f.write_str(" {\n")?;
        for vertex in primitive.vertices.chunks_exact(primitive.layout.stride()) {
            self.f.write_str("     ")?;
            for field in primitive.layout.fields() {
                self.f.write_str(" ")?;
                write_floats(self.f, &vertex[field.offset..][..field.size])?;
            }
            self.f.write_str("\n")?;
        }
        self.f.write_str("    }\n")
    }

    fn replayed(&mut self, range: std::ops::Range<u32>) -> fmt::Result {
        self.f.write_str(" {\n")?;
        let mut records = self.function.recording.records_in(range);
        for (_, record) in
            records.by_ref().take(if self.full { usize::MAX } else { SUMMARY_ELEMENTS })
        {
            match record {
                Record::Primitive(primitive) => self.primitive(&primitive, None)?,
                Record::Command(command) => {
                    self.f.write_str("    ")?;
                    self.command(command)?;
                    self.f.write_str("\n")?;
                }
            }
        }
        match records.count() {
            0 => self.f.write_str("  }\n"),
            more => writeln!(self.f, "    // and {more} more\n  }}"),
        }
    }
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Listing { function, full } = *self;
        let mut printer = Printer { function, full, f, numbers: HashMap::new(), meshes: 0 };
        function.insts.iter().try_for_each(|inst| printer.inst(inst))
    }
}

/// The summary.
impl Display for Function<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Listing { function: self, full: false }.fmt(f)
    }
}
