//! Giving variables their values.

use std::rc::Rc;

use super::statement::{Variable, element_count, steps};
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
        let Variable { name, type_, ref dimensions, ref indices } = *variable;
        if !indices.is_empty() {
            let Some(Value::Number(number)) = value else {
                return Err(at.error("an element can only be set to a number"));
            };
            return self.store(name, indices, &[number], at);
        }
        let cast = |number: Number| {
            let misfit = || at.error(format!("a value does not fit the type of {}", quoted(name)));
            type_.map_or(Some(number), |type_| number.cast(type_)).ok_or_else(misfit)
        };
        let mut value = match value {
            Some(Value::Number(_)) if !dimensions.is_empty() => {
                return Err(at.error(format!("{} is an array, and needs `{{...}}`", quoted(name))));
            }
            Some(Value::Number(number)) => Value::Number(cast(number)?),
            Some(value) => value,
            None if dimensions.is_empty() => Value::int(0),
            None => Value::array(Table { steps: steps(dimensions), ..Table::default() }),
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

    /// Overwrites an array from the element with these indices on.
    fn store(
        &mut self,
        name: &[u8],
        indices: &[usize],
        numbers: &[Number],
        at: Location,
    ) -> Result<()> {
        let error = |problem| at.error(format!("{} {problem}", quoted(name)));
        let Some(Value::Array(pointer)) = self.scope.variable(name) else {
            return Err(error("is not an array"));
        };
        // Pointers keep the values that they were given, where C's would see the change.
        let table = Rc::get_mut(&mut pointer.table)
            .filter(|table| table.encoded.take().is_none_or(|(_, bytes)| !bytes.is_shared()))
            .ok_or_else(|| error("cannot change while a pointer refers to it"))?;
        let steps = table.steps.iter().skip(pointer.depth as usize).chain(&[1]);
        if steps.clone().count() != indices.len() {
            return Err(error("has another number of dimensions"));
        }
        let offsets = indices.iter().zip(steps).map(|(index, step)| index.saturating_mul(*step));
        let start = offsets.fold(pointer.start as usize, usize::saturating_add);
        let places = table.numbers.get_mut(start..start.saturating_add(numbers.len()));
        for (place, &number) in places.ok_or_else(|| error("is too short"))?.iter_mut().zip(numbers)
        {
            let cast = table.type_.map_or(Some(number), |type_| number.cast(type_));
            *place = cast.ok_or_else(|| error("has a type that this value does not fit"))?;
        }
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
        let numbers: Vec<_> = (self.last_generated + 1..).map(Number::Int).take(count).collect();
        self.last_generated += count as i64;
        let value = match (self.scope.variable(name), &numbers[..]) {
            (Some(Value::Array(_)), _) => return self.store(name, &[first], &numbers, at),
            (_, &[only]) => Value::Number(only),
            _ => Value::array(Table { numbers, is_named: true, ..Table::default() }),
        };
        self.scope.set(name, value);
        Ok(())
    }
}
