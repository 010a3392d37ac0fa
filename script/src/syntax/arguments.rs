//! Converting a call's arguments to the kinds that its parameters have.

use dlvm::entry_points::kinds::{Extent, Parameter};
use dlvm::gl::GL_UNSIGNED_BYTE;
use dlvm::{Limits, Picture, Slots, Unpack};

use super::{Bytes, Element, Number, Value, type_size};
use crate::Location;
use crate::diagnostic::{Diagnostic, Result};

pub(crate) struct Argument {
    pub value: Value,
    pub at: Location,
}

/// The arguments of one call, one for each parameter, taken in turn.
pub(crate) struct Arguments<'c> {
    function: &'static str,
    params: &'static [&'static str],
    values: &'c [Argument],
    unpack: Unpack,
    taken: usize,
}

/// The table's kinds of parameter, and those of the calls that are not in it.
pub(crate) mod kinds {
    pub(crate) use dlvm::entry_points::kinds::*;

    /// An argument as it is.
    pub(crate) struct Any;
    /// A set of slots.
    pub(crate) struct SlotMask;
}

/// A kind of parameter that a script's value can be converted to.
pub(crate) trait Convert {
    type Held;
    type Value<'a>;
    /// Converts the current argument.
    fn convert(arguments: &Arguments<'_>, extent: Extent) -> Result<Self::Held>;
    fn value(held: &Self::Held) -> Self::Value<'_>;
}

impl<'c> Arguments<'c> {
    #[inline]
    pub fn new(
        function: &'static str,
        params: &'static [&'static str],
        values: &'c [Argument],
        unpack: Unpack,
        at: Location,
    ) -> Result<Self> {
        if values.len() != params.len() {
            let (wanted, found) = (params.len(), values.len());
            let plural = if wanted == 1 { "" } else { "s" };
            let error =
                at.error(format!("{function} takes {wanted} argument{plural}, not {found}"));
            let params: Vec<_> = params.iter().map(|name| name.trim_end_matches('_')).collect();
            return Err(error.with_help(format!("it is {function}({})", params.join(", "))));
        }
        Ok(Arguments { function, params, values, unpack, taken: 0 })
    }

    #[inline]
    pub fn take<K: Convert>(&mut self, extent: Extent) -> Result<K::Held> {
        self.taken += 1;
        K::convert(self, extent)
    }

    #[inline]
    fn current(&self) -> &'c Value {
        &self.values[self.taken - 1].value
    }

    /// An error about the argument that was taken last.
    #[cold]
    pub fn error(&self, problem: impl std::fmt::Display) -> Box<Diagnostic> {
        let name = self.params[self.taken - 1].trim_end_matches('_');
        self.values[self.taken - 1].at.error(format!("`{name}` of {} {problem}", self.function))
    }

    #[cold]
    fn mismatch(&self, wanted: &str) -> Box<Diagnostic> {
        self.error(format_args!("must be {wanted}, not {}", self.current().description()))
    }

    #[cold]
    fn too_short(&self, wanted: usize, found: usize, unit: &str) -> Box<Diagnostic> {
        self.error(format_args!("needs {wanted} {unit} and has {found}"))
    }

    #[inline]
    fn number(&self) -> Result<Number> {
        match *self.current() {
            Value::Number(number) => Ok(number),
            _ => Err(self.mismatch("a number")),
        }
    }

    #[inline]
    fn element<T: Element>(&self, number: Number) -> Result<T> {
        let bits = 8 * size_of::<T>();
        T::from_number(number)
            .ok_or_else(|| self.error(format_args!("does not fit in {bits} bits")))
    }

    fn elements<T: Element>(&self, wanted: usize) -> Result<Vec<T>> {
        let numbers = match self.current() {
            Value::Array(pointer) => pointer.numbers(),
            Value::Null | Value::Number(Number::Int(0)) if wanted == 0 => &[],
            _ => return Err(self.mismatch("an array")),
        };
        let too_short = || self.too_short(wanted, numbers.len(), "values");
        numbers.get(..wanted).ok_or_else(too_short)?.iter().map(|&n| self.element(n)).collect()
    }

    /// The memory behind the current argument, which is `None` for a null pointer. Numbers with no
    /// declared type have the call's `type`, unless they are `exact` bytes written in the call.
    pub fn memory(&self, exact: Option<usize>) -> Result<Option<Bytes>> {
        let pointer = match self.current() {
            Value::Array(pointer) => pointer,
            Value::Bytes(bytes) => return Ok(Some(bytes.clone())),
            Value::Null | Value::Omitted | Value::Number(Number::Int(0)) => return Ok(None),
            _ => return Err(self.mismatch("an array")),
        };
        let given = self.params.iter().position(|&name| name == "type_");
        let type_ = match given.map(|index| &self.values[index].value) {
            Some(&Value::Number(number)) => u32::from_number(number).unwrap_or(0),
            _ => GL_UNSIGNED_BYTE,
        };
        let is_byte = |number: &Number| matches!(number, Number::Int(0..=255));
        let are_bytes = !pointer.table.is_named
            && exact == Some(pointer.numbers().len())
            && pointer.numbers().iter().all(is_byte);
        let type_ = if are_bytes { GL_UNSIGNED_BYTE } else { type_ };
        let bits = 8 * type_size(type_);
        let too_wide = || self.error(format_args!("has a value that does not fit in {bits} bits"));
        pointer.bytes(type_).map(Some).ok_or_else(too_wide)
    }

    /// At least `wanted` bytes of [`Arguments::memory`], with numbers never taken as bytes.
    pub fn typed_bytes(&self, wanted: usize) -> Result<Bytes> {
        self.at_least(wanted, self.memory(None)?)
    }

    fn bytes(&self, wanted: usize) -> Result<Bytes> {
        self.at_least(wanted, self.memory(Some(wanted))?)
    }

    fn at_least(&self, wanted: usize, memory: Option<Bytes>) -> Result<Bytes> {
        match memory.unwrap_or_default() {
            bytes if bytes.len() < wanted => Err(self.too_short(wanted, bytes.len(), "bytes")),
            bytes => Ok(bytes),
        }
    }

    fn image(&self, picture: Picture) -> Result<Bytes> {
        let packed = picture.packed_len();
        let Some(bytes) = self.memory(Some(packed))? else { return Ok(Bytes::default()) };
        // With no room for padding there is none, so printed commands need no glPixelStorei.
        let only_pads = Unpack { alignment: 1, ..self.unpack } == Unpack::PACKED;
        if !picture.is_known() || (only_pads && bytes.len() == packed) {
            return Ok(bytes);
        }
        let limit = Limits::default().list_bytes;
        if packed > limit {
            return Err(self.error(format_args!("is larger than the limit of {limit} bytes")));
        }
        let too_short = || self.too_short(picture.source_len(&self.unpack), bytes.len(), "bytes");
        picture.pack(&bytes, &self.unpack).map(Bytes::from).ok_or_else(too_short)
    }
}

macro_rules! convert {
    ($($($kind:ident)* => $held:ty, |$arguments:ident, $extent:pat_param| $convert:expr, |$from:ident| $value:expr;)*) => {$($(
        impl Convert for kinds::$kind {
            type Held = $held;
            type Value<'a> = <kinds::$kind as Parameter>::Value<'a>;
            fn convert($arguments: &Arguments<'_>, $extent: Extent) -> Result<$held> {
                $convert
            }
            #[inline]
            fn value($from: &$held) -> Self::Value<'_> {
                $value
            }
        }
    )*)*};
}

macro_rules! convert_arrays {
    ($($($kind:ident)* => $element:ty;)*) => {
        convert! { $($($kind)* => Vec<$element>, |a, extent| a.elements(extent.elements()), |held| held;)* }
    };
}

convert! {
    Byte Ubyte Short Ushort Int Setting Uint Enum Mode AttribMask ClearMask Float Double
        => <Self as Parameter>::Raw, |a, _| a.element(a.number()?), |held| *held;
    Bool => bool, |a, _| Ok(a.number()?.wide() != 0.0), |held| *held;
    Plane => Vec<f64>, |a, _| a.elements(4), |held| std::array::from_fn(|i| held[i]);
    Ubytes => Bytes, |a, extent| a.bytes(extent.elements()), |held| held;
    Image => Bytes, |a, extent| match extent {
        Extent::Picture(picture) => a.image(picture),
        Extent::Elements(bytes) => a.bytes(bytes),
    }, |held| held;
}

convert_arrays! {
    Bytes => i8;
    Shorts => i16;
    Ushorts UshortTable => u16;
    Ints => i32;
    Uints UintTable => u32;
    Floats FloatTable => f32;
    Doubles => f64;
}

impl Convert for kinds::Any {
    type Held = Value;
    type Value<'a> = &'a Value;

    fn convert(arguments: &Arguments<'_>, _: Extent) -> Result<Value> {
        Ok(arguments.current().clone())
    }

    fn value(held: &Value) -> &Value {
        held
    }
}

impl Convert for kinds::SlotMask {
    type Held = Slots;
    type Value<'a> = Slots;

    fn convert(arguments: &Arguments<'_>, _: Extent) -> Result<Slots> {
        match *arguments.current() {
            Value::Mask(slots) => Ok(slots),
            Value::Number(Number::Int(bits @ 0..)) => Ok(Slots::from_bits(bits as u128)),
            _ => Err(arguments.mismatch("a mask")),
        }
    }

    fn value(held: &Slots) -> Slots {
        *held
    }
}
