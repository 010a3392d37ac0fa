//! Reading what the application has set up for a call: its pixels, indices and arrays.

use std::borrow::Cow;

use dlvm::Unpack;

use super::GlBackend;
use crate::{ClientArrays, client};

impl GlBackend {
    /// The application's unpack state.
    pub fn unpack(&mut self) -> Unpack {
        // SAFETY: the promise made to `new`.
        unsafe { self.bindings.unpack(&self.gl).0 }
    }

    /// The bytes of a pixel argument, from the unpack buffer if one is bound.
    ///
    /// # Safety
    /// If none is, `pointer` is null or valid for `len` bytes.
    pub unsafe fn read_pixels_argument<'a>(
        &mut self,
        pointer: *const u8,
        len: usize,
    ) -> Option<Cow<'a, [u8]>> {
        // SAFETY: the caller's promise, and the one made to `new`.
        unsafe { client::read(&self.gl, self.bindings.unpack(&self.gl).1, pointer, len) }
    }

    /// The bytes of the indices of a draw from `arrays`.
    ///
    /// # Safety
    /// Unless they are in a buffer, `pointer` is null or valid for `len` bytes.
    pub unsafe fn read_indices<'a>(
        &self,
        arrays: &ClientArrays,
        pointer: *const u8,
        len: usize,
    ) -> Option<Cow<'a, [u8]>> {
        // SAFETY: the caller's promise, and the one made to `new`.
        unsafe { client::read(&self.gl, arrays.index_buffer, pointer, len) }
    }

    /// The bytes of each of `arrays`, from element `first` to element `last`.
    ///
    /// # Safety
    /// Arrays in client memory hold these elements.
    pub unsafe fn read_arrays<'a>(
        &self,
        arrays: &ClientArrays,
        first: u32,
        last: u32,
    ) -> Vec<Cow<'a, [u8]>> {
        // SAFETY: the caller's promise, and the one made to `new`.
        unsafe { arrays.read(&self.gl, first, last) }
    }

    /// The application's enabled arrays, unless one is of a kind that only the driver can read.
    pub fn client_arrays(&mut self) -> Option<ClientArrays> {
        self.give_back_bindings();
        // SAFETY: the promise made to `new`.
        unsafe { ClientArrays::query(&self.gl, self.array_features) }
    }
}
