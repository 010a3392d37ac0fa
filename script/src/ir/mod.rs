//! Reading the IR's text form, as `docs/ir.md` describes it.

mod meshes;
mod values;

use cranelift_entity::PrimaryMap;
use dlvm::{Command, Record, Recording, Unpack};
use dlvm_compiler::Meaning;
use dlvm_compiler::ir::{Binding, Definition, Function, Mesh, MeshId, Operation, Part, Value};
use hashbrown::HashMap;

use self::values::Named;
use crate::diagnostic::Result;
use crate::read::functions::{self, Target};
use crate::read::{Client, Notes};
use crate::syntax::{Argument, Arguments, Cursor, Mark, Parser, Scope};
use crate::{Call, Diagnostic, Location};

/// One list's IR, with a recording that holds just what its instructions refer to.
///
/// The text does not have the commands that a failed guard would replay, so the function can be
/// verified, optimised and printed but not run.
#[derive(Debug, Default)]
pub struct ParsedIr {
    recording: Recording,
    insts: Vec<(Operation, u32, Vec<Binding>)>,
    locations: Vec<Location>,
    values: PrimaryMap<Value, Definition>,
    meshes: PrimaryMap<MeshId, Mesh>,
    parts: Vec<Part>,
}

impl ParsedIr {
    /// The function, which may not be valid: see [`dlvm_compiler::ir::verify`].
    pub fn function(&self) -> Function<'_> {
        let mut function = Function::new(&self.recording);
        function.values = self.values.clone();
        function.meshes = self.meshes.clone();
        function.parts = self.parts.clone();
        for (op, origin, bindings) in &self.insts {
            function.push(*op, *origin, bindings.iter().copied());
        }
        function
    }

    /// Where the instruction with this index is written.
    pub fn location(&self, inst: usize) -> Option<Location> {
        self.locations.get(inst).copied()
    }
}

/// Reads one list's IR with all its data, and with or without its `list N:` heading.
pub fn parse_ir(text: &[u8]) -> std::result::Result<ParsedIr, Box<Diagnostic>> {
    let scope = Scope::default();
    let mut reader = IrReader {
        parser: Parser::new(Cursor::new(text, Mark::START), &scope),
        scope: &scope,
        ir: ParsedIr::default(),
        names: HashMap::new(),
        records: Vec::new(),
        position: 0,
    };
    if reader.parser.cursor.eat_word("list") {
        reader.parser.integer::<u32>()?;
        reader.parser.cursor.expect(b':')?;
    }
    while reader.parser.cursor.peek().is_some() {
        reader.line()?;
    }
    let records = reader.records.iter().flat_map(Recording::records).map(|(_, record)| record);
    Ok(ParsedIr { recording: records.collect(), ..reader.ir })
}

struct IrReader<'t, 's> {
    parser: Parser<'t, 's>,
    scope: &'s Scope,
    ir: ParsedIr,
    names: HashMap<&'t [u8], Named>,
    /// One record each, which is the only way to own a record.
    records: Vec<Recording>,
    position: u32,
}

/// The one command that a GL function makes of these arguments.
fn command_of(name: &[u8], arguments: &[Argument], at: Location) -> Result<Recording> {
    let function = functions::find(name).ok_or_else(|| functions::unknown(name, at))?;
    let mut made = Vec::new();
    let mut sink = |call: &Call<'_>, _| {
        made.push(match *call {
            Call::Command(command) => Some([Record::Command(command)].into_iter().collect()),
            _ => None,
        });
        0
    };
    let (client, notes) = (&mut Client::default(), &mut Notes::default());
    let mut arguments =
        Arguments::new(function.name, function.params, arguments, Unpack::PACKED, at)?;
    (function.run)(&mut arguments, &mut Target { sink: &mut sink, client, notes, at, result: 0 })?;
    let only = made.pop().flatten().filter(|_| made.is_empty());
    only.ok_or_else(|| at.error(format!("{} is not a command that a list holds", function.name)))
}

impl<'t> IrReader<'t, '_> {
    fn add_record(&mut self, record: Recording) {
        self.position += record.end();
        self.records.push(record);
    }

    fn arguments(&mut self) -> Result<Vec<Argument>> {
        let mut arguments = Vec::new();
        self.parser.arguments(&mut arguments, &[]).map(|()| arguments)
    }

    /// Reads a call after its name, and records it.
    fn command(&mut self, name: &[u8], at: Location) -> Result<Operation> {
        let record = command_of(name, &self.arguments()?, at)?;
        let command = record.command(0);
        let op = match (command, command.meaning()) {
            (Command::CallLists { .. }, _) => Operation::CallLists,
            (_, Meaning::Transform(change)) => Operation::Transform(change.map(|_| self.position)),
            _ => Operation::Command,
        };
        self.add_record(record);
        Ok(op)
    }

    fn line(&mut self) -> Result<()> {
        let (at, origin) = (self.parser.cursor.next_location(), self.position);
        let word = self.parser.cursor.name()?;
        let mut op = match word {
            _ if self.parser.cursor.eat(b'=') => match self.definition(word, at)? {
                Some(value) => Operation::Read(value),
                None => return Ok(()),
            },
            b"draw" => {
                self.parser.cursor.name().map(|_| Operation::Draw(self.ir.meshes.next_key()))?
            }
            b"call" => Operation::Call(self.parser.integer()?),
            b"replay" => Operation::Replay(origin),
            b"guard" => self.guard()?,
            b"return" => Operation::Return,
            _ if self.parser.cursor.peek() == Some(b'(') => self.command(word, at)?,
            _ => return Err(at.error("expected an instruction")),
        };
        let bindings = self.bindings()?;
        match &mut op {
            Operation::Draw(_) => self.mesh()?,
            Operation::Replay(end) => *end = self.replayed()?,
            _ => {}
        }
        self.ir.insts.push((op, origin, bindings));
        self.ir.locations.push(at);
        Ok(())
    }

    fn guard(&mut self) -> Result<Operation> {
        if self.parser.cursor.eat_word("relaxed") {
            return Ok(Operation::GuardRelaxed {
                needs_unlit: self.parser.cursor.eat_word("unlit"),
            });
        }
        self.parser.cursor.expect_word("matrix_room")?;
        let matrix_room = self.parser.integer()?;
        self.parser.cursor.expect(b',')?;
        self.parser.cursor.expect_word("attrib_room")?;
        Ok(Operation::Guard { matrix_room, attrib_room: self.parser.integer()? })
    }

    /// Reads the body of a `replay`, and gives the position after it.
    fn replayed(&mut self) -> Result<u32> {
        self.parser.cursor.expect(b'{')?;
        while !self.parser.cursor.eat(b'}') {
            match (self.parser.cursor.next_location(), self.parser.cursor.name()?) {
                (_, word @ (b"primitive" | b"array")) => _ = self.primitive(word == b"array")?,
                (at, name) => _ = self.command(name, at)?,
            }
        }
        Ok(self.position)
    }
}
