//! Reading the arguments of GL-shaped C functions, for layers that export them.
//!
//! [`read_args!`](crate::read_args) turns the C arguments of a row of
//! [`for_each_entry_point!`](crate::for_each_entry_point) into the values that the row's command
//! is made from.

#![allow(unsafe_code)]

use std::borrow::Cow;

use bytemuck::Pod;

use crate::entry_points::kinds::{self, Extent, Parameter};
use crate::{Picture, Unpack};

/// Where pointer arguments lead.
pub trait Source {
    /// Whether an array that is not aligned is copied. If not, the command is dropped.
    const REALIGNS: bool = true;

    /// Whether to read this many bytes for a command, or drop the command.
    fn admit(&mut self, bytes: usize) -> bool;

    /// The pixel unpack state, or `None` if images are not wanted and should be left empty.
    fn unpack(&mut self) -> Option<Unpack>;

    /// The first `len` bytes of a pixel argument, which are none if it is null. `None` drops the
    /// command. The default reads client memory.
    ///
    /// # Safety
    /// Unless the source knows better, a pointer that is not null is valid for `len` bytes.
    unsafe fn pixels<'a>(&mut self, pointer: *const u8, len: usize) -> Option<Cow<'a, [u8]>> {
        // SAFETY: the caller's promise.
        Some(unsafe { elements(pointer, len) })
    }
}

/// The elements at a C pointer, which need not be aligned. A null pointer has none.
///
/// # Safety
/// A pointer that is not null is valid for `len` elements during `'a`.
#[inline(always)]
pub unsafe fn elements<'a, T: Pod>(pointer: *const T, len: usize) -> Cow<'a, [T]> {
    if pointer.is_null() {
        return Cow::Borrowed(&[]);
    }
    // SAFETY: the caller's promise. Bytes have no alignment to meet.
    let bytes = unsafe { std::slice::from_raw_parts(pointer.cast::<u8>(), len * size_of::<T>()) };
    bytemuck::try_cast_slice(bytes).map_or_else(|_| Cow::Owned(realigned(bytes)), Cow::Borrowed)
}

#[cold]
fn realigned<T: Pod>(bytes: &[u8]) -> Vec<T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}

/// A kind of parameter that can be read from its C form.
pub trait Read: Parameter {
    /// What holds the value while the command borrows it.
    type Held<'a>;

    /// Reads an argument. `None` means that the command cannot be made: a pointer that must not be
    /// null is null, or `source` has refused it.
    ///
    /// # Safety
    /// A pointer argument is valid for what `extent` describes, during `'a`.
    unsafe fn read<'a>(
        raw: Self::Raw,
        extent: Extent,
        source: &mut impl Source,
    ) -> Option<Self::Held<'a>>;

    /// The value for the command.
    fn value<'a>(held: &'a Self::Held<'_>) -> Self::Value<'a>;
}

macro_rules! read_scalars {
    ($($kind:ident)*) => {$(
        impl Read for kinds::$kind {
            type Held<'a> = Self::Raw;
            #[inline(always)]
            unsafe fn read<'a>(raw: Self::Raw, _: Extent, _: &mut impl Source) -> Option<Self::Held<'a>> {
                Some(raw)
            }
            #[inline(always)]
            fn value<'a>(held: &'a Self::Held<'_>) -> Self::Value<'a> {
                read_scalars!(@value $kind *held)
            }
        }
    )*};
    (@value Bool $raw:expr) => { $raw != 0 };
    (@value $kind:ident $raw:expr) => { $raw };
}

read_scalars!(Bool Byte Ubyte Short Ushort Int Setting Uint Enum Mode AttribMask ClearMask Float Double);

macro_rules! read_pointers {
    ($($kind:ident: $element:ty = $read:ident, |$held:ident| $value:expr;)*) => {$(
        impl Read for kinds::$kind {
            type Held<'a> = Cow<'a, [$element]>;
            #[inline(always)]
            unsafe fn read<'a>(raw: Self::Raw, extent: Extent, source: &mut impl Source) -> Option<Self::Held<'a>> {
                // SAFETY: the caller's promise.
                unsafe { $read(raw, extent, source) }
            }
            #[inline(always)]
            fn value<'a>($held: &'a Self::Held<'_>) -> Self::Value<'a> {
                $value
            }
        }
    )*};
}

read_pointers! {
    Bytes: i8 = array, |held| held;
    Ubytes: u8 = array, |held| held;
    Shorts: i16 = array, |held| held;
    Ushorts: u16 = array, |held| held;
    Ints: i32 = array, |held| held;
    Uints: u32 = array, |held| held;
    Floats: f32 = array, |held| held;
    Doubles: f64 = array, |held| held;
    Plane: f64 = array, |held| std::array::from_fn(|i| held[i]);
    FloatTable: f32 = table, |held| held;
    UintTable: u32 = table, |held| held;
    UshortTable: u16 = table, |held| held;
    Image: u8 = image, |held| held;
}

/// Arguments up to this size are read without asking.
const SMALL_BYTES: usize = 1 << 16;

#[inline(always)]
unsafe fn array<'a, T: Pod, S: Source>(
    pointer: *const T,
    extent: Extent,
    source: &mut S,
) -> Option<Cow<'a, [T]>> {
    let (len, bytes) = (extent.elements(), extent.elements().saturating_mul(size_of::<T>()));
    let is_readable = (len == 0 || !pointer.is_null())
        && (S::REALIGNS || pointer.is_aligned())
        && (bytes <= SMALL_BYTES || source.admit(bytes));
    // SAFETY: the caller's promise.
    is_readable.then(|| unsafe { elements(pointer, len) })
}

unsafe fn table<'a, T: Pod>(
    pointer: *const T,
    extent: Extent,
    source: &mut impl Source,
) -> Option<Cow<'a, [T]>> {
    let bytes = i32::try_from(extent.elements().saturating_mul(size_of::<T>())).unwrap_or(i32::MAX);
    // SAFETY: the caller's promise.
    let bytes = unsafe { image(pointer.cast(), Picture::compressed(bytes).into(), source) }?;
    Some(Cow::Owned(realigned(&bytes)))
}

#[inline]
unsafe fn image<'a>(
    pointer: *const u8,
    extent: Extent,
    source: &mut impl Source,
) -> Option<Cow<'a, [u8]>> {
    let (Extent::Picture(picture), Some(unpack)) = (extent, source.unpack()) else {
        return Some(Cow::Borrowed(&[]));
    };
    let len = picture.source_len(&unpack);
    let bytes = if isize::try_from(len).is_ok() { picture.packed_len() } else { usize::MAX };
    (pointer.is_null() || source.admit(bytes)).then_some(())?;
    // SAFETY: the caller's promise covers the picture under the unpack state.
    let pixels = unsafe { source.pixels(pointer, len) }?;
    Some(picture.pack(&pixels, &unpack).map_or(Cow::Borrowed(&[]), Cow::Owned))
}

/// Shadows the C arguments of an entry point with their values, or evaluates `$refused`.
///
/// It is `read_args!(source, refused; name: Kind[length], ...)`, in an `unsafe` context where each
/// pointer is valid as GL requires.
#[macro_export]
macro_rules! read_args {
    ($source:expr, $refused:expr; $($param:ident: $kind:ident $([$len:expr])?),*) => {$(
        let extent = [$($crate::entry_points::kinds::Extent::from($len),)? 0.into()][0];
        let Some(held) = <$crate::entry_points::kinds::$kind as $crate::raw::Read>::read($param, extent, $source) else {
            $refused
        };
        let $param = <$crate::entry_points::kinds::$kind as $crate::raw::Read>::value(&held);
    )*};
}
