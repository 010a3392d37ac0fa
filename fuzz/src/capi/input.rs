//! Arguments for C calls. Each pointer has an allocation of just the size that GL's rules give it,
//! so that AddressSanitizer sees a read one byte too far.

use std::ptr::null;

use arbitrary::Unstructured;
use dlvm::Unpack;
use dlvm::entry_points::kinds::{Extent, Kind};
use dlvm::gl::*;

/// An argument that would be larger than this is a null pointer instead.
const MAX_BYTES: usize = 1 << 17;

#[rustfmt::skip]
const ENUMERANTS: &[u32] = &[
    GL_UNSIGNED_BYTE, GL_FLOAT, GL_RGBA, GL_TEXTURE_2D, GL_FRONT_AND_BACK, GL_DIFFUSE, GL_LIGHTING,
    GL_UNSIGNED_SHORT, GL_UNSIGNED_INT, GL_DOUBLE, GL_BITMAP, GL_3_BYTES, GL_UNSIGNED_SHORT_5_6_5,
    GL_RGB, GL_LUMINANCE, GL_COLOR_INDEX, GL_PROXY_TEXTURE_2D, GL_SHININESS, GL_SPOT_DIRECTION,
    GL_MAP1_VERTEX_3, GL_MAP2_COLOR_4, GL_PROJECTION, GL_MODELVIEW, GL_LINE, GL_LIST_BASE,
    GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS,
    GL_UNPACK_SWAP_BYTES, GL_UNPACK_LSB_FIRST, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES,
    GL_INVALID_VALUE,
];

pub(super) struct Input<'a> {
    pub bytes: Unstructured<'a>,
    /// The unpack state of the context that is being called.
    pub unpack: Unpack,
    /// What the pointers of the current call lead to.
    pub allocations: Vec<Box<[u8]>>,
}

impl Input<'_> {
    pub fn below(&mut self, limit: usize) -> usize {
        self.bytes.choose_index(limit).unwrap_or(0)
    }

    pub fn rarely(&mut self) -> bool {
        self.below(32) == 31
    }

    /// Usually a small number, and sometimes any.
    pub fn number(&mut self) -> u32 {
        match self.below(32) {
            31 => self.bytes.arbitrary().unwrap_or(0),
            30 => u32::MAX,
            29 => i32::MAX as u32,
            small => small as u32 % 10,
        }
    }

    pub fn enumerant(&mut self) -> u32 {
        match self.below(8) {
            7 => CONSTANTS[self.below(CONSTANTS.len())].1,
            _ => ENUMERANTS[self.below(ENUMERANTS.len())],
        }
    }

    /// Memory for one call, which is sometimes null and sometimes not aligned.
    pub fn memory(&mut self, len: usize) -> *const u8 {
        if len > MAX_BYTES || self.rarely() {
            return null();
        }
        let (skip, pattern) = (usize::from(self.rarely()), self.number().to_le_bytes());
        self.allocations.push((0..skip + len).map(|i| pattern[i % 4]).collect());
        self.allocations[self.allocations.len() - 1][skip..].as_ptr()
    }
}

/// The C type of a parameter.
pub(super) trait Argument {
    fn make(input: &mut Input<'_>, kind: Kind, extent: Extent) -> Self;

    /// Reads all that the argument refers to, as a backend would.
    ///
    /// # Safety
    /// A pointer is null or valid for `extent`.
    unsafe fn touch(&self, _extent: Extent) {}
}

macro_rules! numbers {
    ($($type:ty)*) => {$(
        impl Argument for $type {
            fn make(input: &mut Input<'_>, kind: Kind, _: Extent) -> Self {
                match kind {
                    Kind::Enum | Kind::Setting => input.enumerant() as $type,
                    _ => input.number().cast_signed() as $type,
                }
            }
        }
    )*};
}

numbers!(i8 u8 i16 u16 i32 u32 f32 f64);

/// Reads `len` elements, which need not be aligned.
///
/// # Safety
/// The pointer is null or valid for them.
pub(super) unsafe fn touch<T>(pointer: *const T, len: usize) {
    if !pointer.is_null() {
        // SAFETY: the caller's promise.
        let bytes =
            unsafe { std::slice::from_raw_parts(pointer.cast::<u8>(), len * size_of::<T>()) };
        std::hint::black_box(bytes.to_vec());
    }
}

impl<T> Argument for *const T {
    fn make(input: &mut Input<'_>, _: Kind, extent: Extent) -> Self {
        let bytes = match extent {
            Extent::Picture(picture) => picture.source_len(&input.unpack),
            Extent::Elements(count) => count.saturating_mul(size_of::<T>()),
        };
        input.memory(bytes).cast()
    }

    unsafe fn touch(&self, extent: Extent) {
        // SAFETY: the caller's promise.
        unsafe { touch(*self, extent.elements()) };
    }
}
