//! Numbers and strings.

use super::{Cursor, Number, Value};
use crate::diagnostic::{Result, quoted};

/// Whether rounding a number to `wide` and then to single precision might differ from rounding once.
fn may_round_twice(wide: f64) -> bool {
    const DROPPED_BITS: u64 = (1 << 29) - 1;
    wide.to_bits() & DROPPED_BITS == 1 << 28 || wide < f32::MIN_POSITIVE.into()
}

impl Cursor<'_> {
    /// A number, at its first digit or its point.
    #[inline]
    pub fn number(&mut self) -> Result<Value> {
        let (text, at) = (self.rest(), self.location());
        let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let value = match text.get(digits) {
            Some(b'x' | b'X') if text.starts_with(b"0") && digits == 1 => self.integer(2, 16),
            Some(b'.' | b'e' | b'E') => self.real(),
            _ if digits > 1 && text[0] == b'0' => self.integer(1, 8),
            _ if digits > 18 => self.real(),
            _ => {
                self.advance(digits);
                let append = |sum: i64, digit: &u8| sum * 10 + i64::from(digit - b'0');
                Some(Value::Number(Number::Int(text[..digits].iter().fold(0, append))))
            }
        };
        let suffix = self.adjacent_word();
        match (value, suffix) {
            _ if self.rest().starts_with(b".") => self.advance(1),
            (Some(value), []) => return Ok(value),
            (Some(Value::Number(number)), b"f" | b"F") => {
                return Ok(Value::Number(Number::single(number.narrow())));
            }
            (Some(value), _) if suffix.iter().all(|byte| b"uUlL".contains(byte)) => {
                return Ok(value);
            }
            _ => {}
        }
        self.adjacent_word();
        let token = &text[..text.len() - self.rest().len()];
        let error = at.error(format!("{} is not a number", quoted(token)));
        let is_octal = digits > 1 && text[0] == b'0';
        Err(if is_octal { error.with_help("as in C, a leading 0 means octal") } else { error })
    }

    #[inline]
    fn real(&mut self) -> Option<Value> {
        let (wide, length) = fast_float2::parse_partial::<f64, _>(self.rest()).ok()?;
        let narrow = match may_round_twice(wide) {
            true => fast_float2::parse(&self.rest()[..length]).ok()?,
            false => wide as f32,
        };
        self.advance(length);
        Some(Value::Number(Number::Real { wide, narrow }))
    }

    fn integer(&mut self, prefix: usize, radix: u32) -> Option<Value> {
        let bits = self.digits(prefix, radix)?;
        Some(i64::try_from(bits).map_or(Value::Mask(dlvm::Slots::from_bits(bits)), Value::int))
    }

    /// The digits after a prefix, if there are any and they fit.
    pub fn digits(&mut self, prefix: usize, radix: u32) -> Option<u128> {
        let text = self.rest().get(prefix..)?;
        let length = text.iter().take_while(|&&byte| char::from(byte).is_digit(radix)).count();
        self.advance(prefix + length);
        u128::from_str_radix(str::from_utf8(&text[..length]).ok()?, radix).ok()
    }

    /// The bytes of a string or a character, at its opening quote.
    pub fn string(&mut self) -> Result<Vec<u8>> {
        let (at, quote) = (self.location(), self.rest()[0]);
        let mut bytes = Vec::new();
        self.advance(1);
        loop {
            let rest = self.rest();
            let length = memchr::memchr2(quote, b'\\', rest).filter(|&at| rest[at..] != *b"\\");
            let Some(length) = length else { return Err(self.unclosed(at, "string")) };
            bytes.extend(&rest[..length]);
            self.advance_counting_lines(length + 1);
            if rest[length] == quote {
                return Ok(bytes);
            }
            bytes.push(self.escape());
        }
    }

    fn escape(&mut self) -> u8 {
        let rest = self.rest();
        let (prefix, radix, most) = if rest[0] == b'x' { (1, 16, 2) } else { (0, 8, 3) };
        let digits = rest[prefix..].iter().take(most).map_while(|&b| char::from(b).to_digit(radix));
        let (count, code) = digits.fold((0, 0), |(n, code), digit| (n + 1, code * radix + digit));
        self.advance_counting_lines((prefix + count).max(1));
        match rest[0] {
            _ if count > 0 => code as u8,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            other => other,
        }
    }
}
