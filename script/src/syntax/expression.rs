//! C's constant expressions, evaluated as they are read.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use dlvm::gl::*;

use super::value::Pointer;
use super::{Argument, Cursor, Number, Scope, Table, Value, type_named, type_size};
use crate::Location;
use crate::diagnostic::{Result, quoted};

/// How deeply brackets, braces and signs may nest.
pub const MAX_DEPTH: usize = 64;

pub(crate) struct Parser<'t, 's> {
    pub cursor: Cursor<'t>,
    /// apitrace writes negative zero as `-0`, which in C is the integer 0.
    pub is_trace: bool,
    scope: &'s Scope,
    depth: usize,
}

/// How tightly the binary operator that starts with this byte binds.
#[inline]
fn precedence(operator: u8) -> Option<u8> {
    match operator {
        b'|' => Some(1),
        b'&' => Some(2),
        b'<' | b'>' => Some(3),
        b'+' | b'-' => Some(4),
        b'*' | b'/' | b'%' => Some(5),
        _ => None,
    }
}

fn combine(operator: u8, left: Value, right: Value) -> Option<Value> {
    use Number::Int;
    Some(match (left, right) {
        (Value::Number(Int(a)), Value::Number(Int(b))) => Value::int(match operator {
            b'|' => a | b,
            b'&' => a & b,
            b'<' => a.checked_mul(2i64.checked_pow(b.try_into().ok()?)?)?,
            b'>' => a.checked_shr(b.try_into().ok()?)?,
            b'+' => a.checked_add(b)?,
            b'-' => a.checked_sub(b)?,
            b'*' => a.checked_mul(b)?,
            b'/' => a.checked_div(b)?,
            _ => a.checked_rem(b)?,
        }),
        (Value::Number(a), Value::Number(b)) => Value::Number(Number::double(match operator {
            b'+' => a.wide() + b.wide(),
            b'-' => a.wide() - b.wide(),
            b'*' => a.wide() * b.wide(),
            b'/' => a.wide() / b.wide(),
            _ => return None,
        })),
        (Value::Array(pointer), Value::Number(Int(count))) if operator == b'+' => {
            Value::Array(pointer.offset(count)?)
        }
        _ => return None,
    })
}

fn math_function(name: &[u8]) -> Option<fn(f64) -> f64> {
    match name.strip_suffix(b"f").unwrap_or(name) {
        b"sin" => Some(f64::sin),
        b"cos" => Some(f64::cos),
        b"tan" => Some(f64::tan),
        b"sqrt" => Some(f64::sqrt),
        _ => None,
    }
}

impl<'t, 's> Parser<'t, 's> {
    pub fn new(cursor: Cursor<'t>, scope: &'s Scope) -> Self {
        Parser { cursor, is_trace: false, scope, depth: 0 }
    }

    /// Reads `(a, b, ...)`. Each argument may have a label, as in `x = 1`.
    #[inline]
    pub fn arguments(&mut self, out: &mut Vec<Argument>, params: &[&str]) -> Result<()> {
        out.clear();
        self.cursor.expect(b'(')?;
        let mut is_last = self.cursor.eat(b')');
        while !is_last {
            if self.cursor.is_at_name() {
                self.skip_label(params, out.len())?;
            }
            let at = self.cursor.next_location();
            out.push(Argument { value: self.expression()?, at });
            is_last = self.cursor.eat(b')');
            if !is_last && !self.cursor.eat(b',') {
                return Err(self.cursor.expected("`,` or `)`"));
            }
        }
        Ok(())
    }

    fn skip_label(&mut self, params: &[&str], index: usize) -> Result<()> {
        let (start, at) = (self.cursor.mark, self.cursor.location());
        let label = self.cursor.adjacent_word();
        if !self.cursor.eat(b'=') {
            self.cursor.mark = start;
        } else if !self.is_trace
            && let Some(place) = params.iter().position(|param| param.as_bytes() == label)
            && place != index
        {
            return Err(at.error(format!("{} must be argument {}", quoted(label), place + 1)));
        }
        Ok(())
    }

    #[inline]
    pub fn expression(&mut self) -> Result<Value> {
        let first = self.unary()?;
        match self.cursor.peek().and_then(precedence) {
            Some(_) => self.operations(first, 0),
            None => Ok(first),
        }
    }

    /// Applies to `left` the operators that bind more tightly than `floor`.
    fn operations(&mut self, mut left: Value, floor: u8) -> Result<Value> {
        while let Some(operator) = self.cursor.peek()
            && let Some(level) = precedence(operator).filter(|&level| level > floor)
        {
            let at = self.cursor.location();
            if self.cursor.rest().starts_with(b"/*") {
                return Err(self.cursor.unclosed(at, "comment"));
            }
            self.cursor.advance(1);
            if matches!(operator, b'<' | b'>') {
                self.cursor.expect(operator)?;
            }
            let right = self.unary().and_then(|first| self.operations(first, level))?;
            left = combine(operator, left, right).ok_or_else(|| {
                at.error("this operation has no result")
                    .with_help("it overflows, divides by zero or has the wrong sort of operand")
            })?;
        }
        Ok(left)
    }

    #[inline]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            let message = format!("this is nested more than {MAX_DEPTH} levels deep");
            return Err(self.cursor.location().error(message));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    #[inline]
    fn unary(&mut self) -> Result<Value> {
        match self.cursor.peek() {
            Some(b'0'..=b'9' | b'.') => self.cursor.number(),
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => self.named(false),
            Some(sign @ (b'-' | b'+' | b'~')) => self.nested(|parser| parser.signed(sign)),
            Some(b'(') => self.nested(Self::parenthesised),
            Some(b'{') => self.array(&[]),
            Some(b'&') => self.nested(Self::address),
            Some(b'"') => Ok(Value::Bytes(self.cursor.string()?.into())),
            Some(b'\'') => match (self.cursor.location(), &self.cursor.string()?[..]) {
                (_, &[character]) => Ok(Value::int(character.into())),
                (at, _) => Err(at.error("single quotes must hold one ASCII character")),
            },
            _ => Err(self.cursor.expected("a value")),
        }
    }

    fn signed(&mut self, sign: u8) -> Result<Value> {
        let at = self.cursor.location();
        self.cursor.advance(1);
        Ok(Value::Number(match (sign, self.unary()?) {
            (b'+', Value::Number(number)) => number,
            (b'-', Value::Number(Number::Real { wide, narrow })) => {
                Number::Real { wide: -wide, narrow: -narrow }
            }
            (b'-', Value::Number(Number::Int(0))) if self.is_trace => Number::double(-0.0),
            (b'-', Value::Number(Number::Int(int))) => Number::Int(int.saturating_neg()),
            (b'~', Value::Number(Number::Int(int))) => Number::Int(!int),
            (_, value) => {
                let (sign, sort) = (char::from(sign), value.description());
                return Err(at.error(format!("`{sign}` cannot be applied to {sort}")));
            }
        }))
    }

    pub fn number(&mut self) -> Result<Number> {
        match (self.cursor.next_location(), self.expression()?) {
            (_, Value::Number(number)) => Ok(number),
            (at, other) => {
                Err(at.error(format!("expected a number, found {}", other.description())))
            }
        }
    }

    /// A whole number that fits in `T`.
    pub fn integer<T: TryFrom<i64>>(&mut self) -> Result<T> {
        match (self.cursor.next_location(), self.number()?) {
            (at, Number::Int(int)) => {
                T::try_from(int).map_err(|_| at.error("this is out of range"))
            }
            (at, _) => Err(at.error("expected a whole number")),
        }
    }

    /// Reads the words of a C type, if one comes next, and gives its GL type or 0.
    pub fn c_type(&mut self) -> Option<u32> {
        let mut found = None;
        loop {
            self.cursor.peek();
            let start = self.cursor.mark;
            let Some(type_) = type_named(self.cursor.adjacent_word()) else {
                self.cursor.mark = start;
                return found;
            };
            found = Some(match (found, type_) {
                (Some(GL_UNSIGNED_INT), GL_BYTE) => GL_UNSIGNED_BYTE,
                (Some(GL_UNSIGNED_INT), GL_SHORT) => GL_UNSIGNED_SHORT,
                (Some(earlier @ 1..), 0 | GL_INT) => earlier,
                _ => type_,
            });
        }
    }

    /// A group, a cast or a compound literal.
    fn parenthesised(&mut self) -> Result<Value> {
        self.cursor.advance(1);
        let Some(type_) = self.c_type() else {
            let value = self.expression()?;
            return self.cursor.expect(b')').map(|()| value);
        };
        let is_pointer = self.cursor.eat(b'*');
        while self.cursor.peek() == Some(b'[') {
            self.cursor.skip_group()?;
        }
        self.cursor.expect(b')')?;
        match (self.cursor.next_location(), self.unary()?) {
            (at, Value::Number(number)) if !is_pointer && type_ != 0 => number
                .cast(type_)
                .map(Value::Number)
                .ok_or_else(|| at.error("this is out of range")),
            (_, other) => Ok(other),
        }
    }

    /// `&name[index]`, or apitrace's `&value` for an array of one.
    fn address(&mut self) -> Result<Value> {
        self.cursor.advance(1);
        Ok(match if self.cursor.is_at_name() { self.named(true) } else { self.unary() }? {
            Value::Number(number) => {
                Value::array(Table { numbers: vec![number], ..Table::default() })
            }
            other => other,
        })
    }

    /// Reads `{...}`. An inner array that is shorter than its entry in `steps` ends in zeros.
    pub fn array(&mut self, steps: &[usize]) -> Result<Value> {
        let mut table = Table { steps: steps.to_vec(), ..Table::default() };
        self.nested(|parser| parser.elements(&mut table.numbers, steps))?;
        Ok(Value::array(table))
    }

    fn elements(&mut self, out: &mut Vec<Number>, steps: &[usize]) -> Result<()> {
        /// Keeps the memory of an array in proportion to its text.
        const MOST_ZEROS: usize = 16;
        self.cursor.advance(1);
        while !self.cursor.eat(b'}') {
            if self.cursor.peek() == Some(b'{') {
                let (at, start) = (self.cursor.location(), out.len());
                self.nested(|parser| parser.elements(out, steps.get(1..).unwrap_or_default()))?;
                let (found, wanted) = (out.len() - start, steps.first().copied());
                let wanted = wanted.unwrap_or(found);
                if !(found..=found + MOST_ZEROS).contains(&wanted) {
                    return Err(
                        at.error(format!("this row has {found} values instead of {wanted}"))
                    );
                }
                out.resize(start + wanted, Number::Int(0));
            } else {
                out.push(self.number()?);
            }
            if !self.cursor.eat(b',') && self.cursor.peek() != Some(b'}') {
                return Err(self.cursor.expected("`,` or `}`"));
            }
        }
        Ok(())
    }

    fn named(&mut self, wants_address: bool) -> Result<Value> {
        let at = self.cursor.location();
        let name = self.cursor.adjacent_word();
        if self.cursor.peek() == Some(b'(') {
            return self.nested(|parser| parser.function(name, at));
        }
        let mut value = self.scope.get(name, at)?;
        while self.cursor.eat(b'[') {
            let (at, index) = (self.cursor.next_location(), self.nested(Self::integer)?);
            self.cursor.expect(b']')?;
            let Value::Array(pointer) = value else {
                return Err(at.error(format!("{} cannot be indexed", value.description())));
            };
            let pointer = pointer.offset(index).filter(|pointer| !pointer.numbers().is_empty());
            value = match pointer.ok_or_else(|| at.error("this index is outside the array"))? {
                row if row.row_length().is_some() => {
                    Value::Array(Pointer { depth: row.depth + 1, ..row })
                }
                element if wants_address => Value::Array(element),
                element => Value::Number(element.numbers()[0]),
            };
        }
        Ok(value)
    }

    fn function(&mut self, name: &[u8], at: Location) -> Result<Value> {
        if name == b"blob" {
            return self.cursor.skip_group().map(|_| Value::Omitted);
        }
        self.cursor.advance(1);
        let value = match (name, math_function(name)) {
            (_, Some(function)) => Value::Number(Number::double(function(self.number()?.wide()))),
            (b"NAN", _) => self.float_bits()?,
            (b"sizeof", _) => match self.c_type() {
                Some(type_ @ 1..) => Value::int(type_size(type_) as i64),
                _ => return Err(self.cursor.expected("a type")),
            },
            (b"base64", _) if self.cursor.peek() == Some(b'"') => {
                let bytes = BASE64_STANDARD.decode(self.cursor.string()?);
                Value::Bytes(
                    bytes.map_err(|error| at.error(format!("bad Base64: {error}")))?.into(),
                )
            }
            _ => {
                let error = at.error(format!("{} cannot be called in an expression", quoted(name)));
                return Err(
                    error.with_help("a GL call must be a whole statement, or follow `name =`")
                );
            }
        };
        self.cursor.expect(b')').map(|()| value)
    }

    fn float_bits(&mut self) -> Result<Value> {
        let at = self.cursor.next_location();
        let bits = self.cursor.rest().starts_with(b"0x").then(|| self.cursor.digits(2, 16));
        let bits = bits.flatten().and_then(|bits| u64::try_from(bits).ok());
        let bits = bits.ok_or_else(|| at.error("expected the bits of a float or double in hex"))?;
        let single = u32::try_from(bits).map(|bits| Number::single(f32::from_bits(bits)));
        Ok(Value::Number(single.unwrap_or_else(|_| Number::double(f64::from_bits(bits)))))
    }
}
