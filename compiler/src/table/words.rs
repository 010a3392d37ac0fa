//! Command arguments as 32-bit words.

use bytemuck::Pod;

/// A value that is stored in a recording.
pub(crate) trait Words<'a>: Sized {
    fn write(self, out: &mut Vec<u32>);
    /// Takes a value that `write` stored off the front of `words`.
    fn read(words: &mut &'a [u32]) -> Self;
    fn elements(&self) -> usize {
        1
    }
    /// The size of the data that the value borrows.
    fn bytes(&self) -> usize {
        0
    }
}

#[inline]
fn take<'a>(words: &mut &'a [u32], count: usize) -> &'a [u32] {
    let (taken, rest) = words.split_at(count);
    *words = rest;
    taken
}

macro_rules! one_word {
    ($($type:ty: $write:expr, $read:expr;)*) => {$(
        impl Words<'_> for $type {
            #[inline]
            fn write(self, out: &mut Vec<u32>) {
                out.push($write(self));
            }
            #[inline]
            fn read(words: &mut &[u32]) -> Self {
                $read(take(words, 1)[0])
            }
        }
    )*};
}

one_word! {
    u32: u32::from, u32::from;
    i32: i32::cast_unsigned, u32::cast_signed;
    f32: f32::to_bits, f32::from_bits;
    u16: u32::from, |word| word as u16;
    bool: u32::from, |word| word != 0;
}

macro_rules! several_words {
    ($($type:ty: $words:literal, $elements:literal;)*) => {$(
        impl Words<'_> for $type {
            #[inline]
            fn write(self, out: &mut Vec<u32>) {
                out.extend_from_slice(&bytemuck::cast::<_, [u32; $words]>(self));
            }
            #[inline(always)]
            fn read(words: &mut &[u32]) -> Self {
                bytemuck::cast::<[u32; $words], _>(take(words, $words).as_chunks().0[0])
            }
            fn elements(&self) -> usize {
                $elements
            }
        }
    )*};
}

several_words! {
    f64: 2, 1;
    u128: 4, 1;
    [f32; 4]: 4, 4;
    [f64; 4]: 8, 4;
}

/// A slice is its length, then its elements padded to a whole word.
impl<'a, T: Pod> Words<'a> for &'a [T] {
    #[inline]
    fn write(self, out: &mut Vec<u32>) {
        out.push(self.len() as u32);
        if let Ok(words) = bytemuck::try_cast_slice(self) {
            return out.extend_from_slice(words);
        }
        let bytes: &[u8] = bytemuck::cast_slice(self);
        let start = out.len();
        out.resize(start + bytes.len().div_ceil(4), 0);
        bytemuck::cast_slice_mut(&mut out[start..])[..bytes.len()].copy_from_slice(bytes);
    }

    #[inline]
    fn read(words: &mut &'a [u32]) -> Self {
        let len = u32::read(words) as usize;
        &bytemuck::cast_slice(take(words, (len * size_of::<T>()).div_ceil(4)))[..len]
    }

    fn elements(&self) -> usize {
        self.len()
    }

    fn bytes(&self) -> usize {
        size_of_val(*self)
    }
}
