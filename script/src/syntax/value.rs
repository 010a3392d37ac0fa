//! What expressions evaluate to.

use std::cell::RefCell;
use std::rc::Rc;

use bytemuck::Pod;
use dlvm::gl::*;
use dlvm::{ArrayFormat, Slots};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Number {
    Int(i64),
    /// Both precisions are kept, since one cannot always be had from the other bit for bit.
    Real {
        wide: f64,
        narrow: f32,
    },
}

impl Number {
    pub fn double(wide: f64) -> Number {
        Number::Real { wide, narrow: wide as f32 }
    }

    pub fn single(narrow: f32) -> Number {
        Number::Real { wide: narrow.into(), narrow }
    }

    #[inline]
    pub fn wide(self) -> f64 {
        match self {
            Number::Int(int) => int as f64,
            Number::Real { wide, .. } => wide,
        }
    }

    #[inline]
    pub fn narrow(self) -> f32 {
        match self {
            Number::Int(int) => int as f32,
            Number::Real { narrow, .. } => narrow,
        }
    }

    /// Drops a fraction, as C does.
    #[inline]
    pub fn whole(self) -> Option<i64> {
        match self {
            Number::Int(int) => Some(int),
            Number::Real { wide, .. } => wide.is_finite().then_some(wide as i64),
        }
    }

    /// The number that a C variable of this GL type would hold.
    pub fn cast(self, type_: u32) -> Option<Number> {
        fn through<T: Element + Into<i64>>(number: Number) -> Option<Number> {
            T::from_number(number).map(|value| Number::Int(value.into()))
        }
        match type_ {
            GL_FLOAT => Some(Number::single(self.narrow())),
            GL_DOUBLE => Some(Number::double(self.wide())),
            GL_BYTE => through::<i8>(self),
            GL_UNSIGNED_BYTE => through::<u8>(self),
            GL_SHORT => through::<i16>(self),
            GL_UNSIGNED_SHORT => through::<u16>(self),
            GL_INT => through::<i32>(self),
            _ => through::<u32>(self),
        }
    }

    /// Appends the number as a value of a GL type. Packed types are integers of their size.
    pub fn encode(self, type_: u32, out: &mut Vec<u8>) -> Option<()> {
        match (type_, type_size(type_)) {
            (GL_FLOAT, _) => out.extend(self.narrow().to_ne_bytes()),
            (GL_DOUBLE, _) => out.extend(self.wide().to_ne_bytes()),
            (_, 4) => out.extend(u32::from_number(self)?.to_ne_bytes()),
            (_, 2) => out.extend(u16::from_number(self)?.to_ne_bytes()),
            _ => out.push(u8::from_number(self)?),
        }
        Some(())
    }
}

/// The bytes that one number in an array of this GL type stands for.
pub(crate) fn type_size(type_: u32) -> usize {
    let plain = ArrayFormat { size: 1, type_, normalized: false, stride: 0 }.element_bytes();
    let packed = || dlvm::Picture::flat(1, 1, GL_RED, type_).packed_len().clamp(1, 4);
    plain.unwrap_or_else(packed)
}

/// A C type that numbers convert to.
pub(crate) trait Element: Pod {
    /// Fails if the number fits the type neither as signed nor as unsigned.
    fn from_number(number: Number) -> Option<Self>;
}

macro_rules! integer_elements {
    ($($type:ty)*) => {$(
        impl Element for $type {
            #[inline]
            fn from_number(number: Number) -> Option<Self> {
                let range = -(1 << (Self::BITS - 1))..1 << Self::BITS;
                number.whole().filter(|whole| range.contains(whole)).map(|whole| whole as Self)
            }
        }
    )*};
}

integer_elements!(i8 u8 i16 u16 i32 u32);

impl Element for f32 {
    #[inline]
    fn from_number(number: Number) -> Option<f32> {
        Some(number.narrow())
    }
}

impl Element for f64 {
    #[inline]
    fn from_number(number: Number) -> Option<f64> {
        Some(number.wide())
    }
}

/// Bytes that many arguments may share.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bytes {
    all: Rc<Vec<u8>>,
    start: usize,
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Bytes {
        Bytes { all: Rc::new(bytes), start: 0 }
    }
}

impl std::ops::Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.all.get(self.start..).unwrap_or_default()
    }
}

impl Bytes {
    pub fn is_shared(&self) -> bool {
        Rc::strong_count(&self.all) > 1
    }

    pub fn skip(&self, bytes: usize) -> Bytes {
        Bytes { all: Rc::clone(&self.all), start: self.start + bytes }
    }
}

/// The numbers of an array, with nested braces flattened.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub numbers: Vec<Number>,
    /// How many numbers each index but the last steps over.
    pub steps: Vec<usize>,
    /// The GL type that it was declared with.
    pub type_: Option<u32>,
    /// Whether it has been a variable's value, as opposed to being written in a call.
    pub is_named: bool,
    /// The last encoding, so that pointing at a large array again costs nothing.
    pub encoded: RefCell<Option<(u32, Bytes)>>,
}

/// A pointer into a table.
#[derive(Clone, Debug)]
pub(crate) struct Pointer {
    pub table: Rc<Table>,
    pub start: u32,
    /// How many of the table's dimensions have been indexed.
    pub depth: u32,
}

impl Pointer {
    pub fn numbers(&self) -> &[Number] {
        &self.table.numbers[self.start as usize..]
    }

    /// The numbers that adding 1 to the pointer steps over, if it points at arrays.
    pub fn row_length(&self) -> Option<usize> {
        self.table.steps.get(self.depth as usize).copied()
    }

    /// The pointer plus `count`, unless that is outside the table.
    pub fn offset(&self, count: i64) -> Option<Pointer> {
        let distance = count.checked_mul(self.row_length().unwrap_or(1) as i64)?;
        let start = u32::try_from(distance.checked_add(self.start.into())?).ok()?;
        (start as usize <= self.table.numbers.len()).then(|| Pointer { start, ..self.clone() })
    }

    /// The memory behind the pointer. A table with no declared type is taken to have `type_`.
    pub fn bytes(&self, type_: u32) -> Option<Bytes> {
        let type_ = self.table.type_.unwrap_or(type_);
        let mut encoded = self.table.encoded.borrow_mut();
        if encoded.as_ref().is_none_or(|(cached, _)| *cached != type_) {
            let mut bytes = Vec::new();
            self.table.numbers.iter().try_for_each(|number| number.encode(type_, &mut bytes))?;
            *encoded = Some((type_, bytes.into()));
        }
        encoded.as_ref().map(|(_, bytes)| bytes.skip(self.start as usize * type_size(type_)))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Number(Number),
    /// An integer that needs more than 63 bits.
    Mask(Slots),
    Array(Pointer),
    /// A string, or `base64(...)`.
    Bytes(Bytes),
    Null,
    /// apitrace's `blob(...)`.
    Omitted,
    /// What a query would have returned.
    Unanswered,
}

impl Value {
    pub fn int(int: i64) -> Value {
        Value::Number(Number::Int(int))
    }

    pub fn array(table: Table) -> Value {
        Value::Array(Pointer { table: Rc::new(table), start: 0, depth: 0 })
    }

    /// The value's sort, for messages.
    pub fn description(&self) -> &'static str {
        match self {
            Value::Number(_) => "a number",
            Value::Mask(_) => "a number of more than 63 bits",
            Value::Array(_) => "an array",
            Value::Bytes(_) => "a string",
            Value::Null => "NULL",
            Value::Omitted => "a blob that the trace omits",
            Value::Unanswered => "the result of a query, which scripts cannot use",
        }
    }
}
