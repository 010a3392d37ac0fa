//! Giving variables their values.

use std::rc::Rc;

use super::statement::{Variable, element_count};
use crate::Location;
use crate::diagnostic::{Result, quoted};
use crate::syntax::{Number, Scope, Table, Value};

/// The most array elements that a script may declare, or have generated, without writing them out.
pub const MAX_IMPLICIT_ELEMENTS: usize = 1 << 23;

#[derive(Default)]
pub(super) struct Variables {
    pub scope: Scope,
    implicit_elements: usize,
    last_generated: i64,
}

impl Variables {
    fn spend(&mut self, elements: usize, at: Location) -> Result<()> {
        self.implicit_elements = self.implicit_elements.saturating_add(elements);
        if self.implicit_elements > MAX_IMPLICIT_ELEMENTS {
            let limit = MAX_IMPLICIT_ELEMENTS;
            return Err(
                at.error(format!("arrays leave out more than the limit of {limit} elements"))
            );
        }
        Ok(())
    }

    pub fn define(
        &mut self,
        variable: &Variable<'_>,
        value: Option<Value>,
        at: Location,
    ) -> Result<()> {
        let Variable { name, type_, ref dimensions } = *variable;
        let cast = |number: Number| {
            let misfit = || at.error(format!("a value does not fit the type of {}", quoted(name)));
            type_.map_or(Some(number), |type_| number.cast(type_)).ok_or_else(misfit)
        };
        let mut value = match value {
            Some(Value::Number(_)) if !dimensions.is_empty() => {
                return Err(at.error(format!(
                    "{} can only be set as a whole, from `{{...}}`",
                    quoted(name)
                )));
            }
            Some(Value::Number(number)) => Value::Number(cast(number)?),
            Some(value) => value,
            None if dimensions.is_empty() => Value::int(0),
            None => Value::array(Table::default()),
        };
        if let Value::Array(pointer) = &mut value
            && let Some(table) = Rc::get_mut(&mut pointer.table)
        {
            let (declared, given) = (element_count(dimensions), table.numbers.len());
            if !dimensions.is_empty() && (1..given).contains(&declared) {
                return Err(at.error(format!(
                    "{} has {given} values for {declared} elements",
                    quoted(name)
                )));
            }
            if !dimensions.is_empty() && declared > given {
                self.spend(declared - given, at)?;
                table.numbers.resize(declared, Number::Int(0));
            }
            for number in &mut table.numbers {
                *number = cast(*number)?;
            }
            (table.type_, table.is_named) = (type_, true);
        }
        self.scope.set(name, value);
        Ok(())
    }

    /// `glGenTextures(count, &name[first])`.
    pub fn generate(
        &mut self,
        count: usize,
        name: &[u8],
        first: usize,
        at: Location,
    ) -> Result<()> {
        self.spend(count, at)?;
        let mut names = (self.last_generated + 1..).map(Number::Int).take(count);
        self.last_generated += count as i64;
        match self.scope.variable(name) {
            Some(Value::Array(pointer)) => {
                let start = first.saturating_add(pointer.start as usize);
                let table = Rc::make_mut(&mut pointer.table);
                table.encoded.take();
                let places = table.numbers.get_mut(start..start.saturating_add(count));
                let places =
                    places.ok_or_else(|| at.error(format!("{} is too short", quoted(name))))?;
                places.iter_mut().zip(names).for_each(|(place, name)| *place = name);
            }
            _ if count == 1 => {
                self.scope.set(name, names.next().map_or(Value::Null, Value::Number))
            }
            _ => {
                let table = Table { numbers: names.collect(), is_named: true, ..Table::default() };
                self.scope.set(name, Value::array(table));
            }
        }
        Ok(())
    }
}
