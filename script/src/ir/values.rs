//! Values and bindings.

use dlvm::{Attribute, Slot, Slots};
use dlvm_compiler::ir::{Binding, Definition, Value};
use dlvm_compiler::{Bits, Meaning, Setter, float_bits};

use super::{IrReader, command_of};
use crate::Location;
use crate::diagnostic::{Result, quoted};
use crate::syntax::{self, Argument, Element};

/// What a value's name stands for.
pub(super) enum Named {
    Value(Value),
    /// A constant's numbers mean nothing until its first binding says which slot they are for.
    Unbound(Vec<Argument>, Location),
}

/// `rest` with its first components replaced by between one and four numbers.
pub(super) fn floats(arguments: &[Argument], mut rest: [f32; 4], at: Location) -> Result<[f32; 4]> {
    if !(1..=4).contains(&arguments.len()) {
        return Err(at.error("expected one to four numbers"));
    }
    for (component, argument) in rest.iter_mut().zip(arguments) {
        let syntax::Value::Number(number) = argument.value else {
            return Err(argument.at.error("expected a number"));
        };
        *component = number.narrow();
    }
    Ok(rest)
}

fn constant(slot: Slot, arguments: &[Argument], at: Location) -> Result<Bits> {
    let invalid = || at.error(format!("this is not a value of {slot}"));
    match (if slot == Slot::POPPED_COLOR { Slot::COLOR } else { slot }.setter(), arguments) {
        (Setter::Attribute, _) => floats(arguments, Attribute::DEFAULT, at).map(float_bits),
        (Setter::Material(..), _) => floats(arguments, [0.0; 4], at).map(float_bits),
        (Setter::Arguments(opcode), _) => {
            match command_of(opcode.name().as_bytes(), arguments, at)?.command(0).meaning() {
                Meaning::Set(_, bits) | Meaning::Select(_, bits) => Ok(bits),
                _ => Err(invalid()),
            }
        }
        (_, &[Argument { value: syntax::Value::Number(number), .. }]) => {
            Ok([u32::from_number(number).ok_or_else(invalid)?, 0, 0, 0])
        }
        _ => Err(invalid()),
    }
}

impl<'t> IrReader<'t, '_> {
    fn slot(&mut self) -> Result<Slot> {
        let (at, name) = (self.parser.cursor.next_location(), self.parser.cursor.name()?);
        let text = String::from_utf8_lossy(name);
        Slot::named(&text).ok_or_else(|| {
            let error = at.error(format!("unknown slot {}", quoted(name)));
            error.suggesting(&text, Slots::ALL.into_iter().map(Slot::name))
        })
    }

    /// Reads what follows `name =`, and gives the value if an instruction defines it.
    pub(super) fn definition(&mut self, name: &'t [u8], at: Location) -> Result<Option<Value>> {
        if self.names.contains_key(name) {
            return Err(at.error(format!("{} is defined twice", quoted(name))));
        }
        if self.parser.cursor.eat_word("read") {
            let slot = self.slot()?;
            let value = self.ir.values.push(Definition::Read(slot));
            self.names.insert(name, Named::Value(value));
            return Ok(Some(value));
        }
        self.parser.cursor.expect_word("const")?;
        let named = match ["false", "true"]
            .iter()
            .position(|word| self.parser.cursor.eat_word(word))
        {
            Some(on) => Named::Value(self.ir.values.push(Definition::Const([on as u32, 0, 0, 0]))),
            None => Named::Unbound(self.arguments()?, at),
        };
        self.names.insert(name, named);
        Ok(None)
    }

    /// Reads `[slot = value, ...]`, if it is there.
    pub(super) fn bindings(&mut self) -> Result<Vec<Binding>> {
        let mut bindings = Vec::new();
        if !self.parser.cursor.eat(b'[') {
            return Ok(bindings);
        }
        while bindings.is_empty() || self.parser.cursor.eat(b',') {
            let slot = self.slot()?;
            self.parser.cursor.expect(b'=')?;
            let (at, name) = (self.parser.cursor.next_location(), self.parser.cursor.name()?);
            let undefined = || at.error(format!("{} is not defined", quoted(name)));
            let named = self.names.get_mut(name).ok_or_else(undefined)?;
            let value = match named {
                Named::Value(value) => *value,
                Named::Unbound(arguments, at) => {
                    self.ir.values.push(Definition::Const(constant(slot, arguments, *at)?))
                }
            };
            *named = Named::Value(value);
            bindings.push((slot, value));
        }
        self.parser.cursor.expect(b']').map(|()| bindings)
    }
}
