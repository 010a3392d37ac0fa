//! Structures that can grow. The caller says how large its version is; fields that it lacks keep
//! their defaults, and fields that this library lacks are ignored or zeroed.

use std::ptr::{copy_nonoverlapping, from_mut, from_ref};

use crate::status::*;

/// A C structure whose versions are prefixes of each other.
///
/// # Safety
/// Any bytes that C can store in a field are a valid value of it.
pub(crate) unsafe trait Growable: Default {
    /// The bytes that every caller has.
    const LEAST_SIZE: usize;
}

/// No version will be larger, so a larger size is an uninitialised one.
const MOST_SIZE: usize = 4096;

fn shared_bytes<T: Growable>(size: usize) -> Outcome<usize> {
    let is_plausible =
        (T::LEAST_SIZE..=MOST_SIZE).contains(&size) && size.is_multiple_of(size_of::<usize>());
    if is_plausible { Ok(size.min(size_of::<T>())) } else { Err(DLVM_ERROR_STRUCT_SIZE) }
}

/// Reads a structure that starts with its size. A null pointer gives the defaults.
pub(crate) unsafe fn read<T: Growable>(theirs: *const T) -> Outcome<T> {
    let mut ours = T::default();
    if !theirs.is_null() {
        // SAFETY: the caller's structure is as large as it says, and `Growable` allows its bytes.
        unsafe {
            let bytes = shared_bytes::<T>(theirs.cast::<usize>().read())?;
            copy_nonoverlapping(theirs.cast::<u8>(), from_mut(&mut ours).cast(), bytes);
        }
    }
    Ok(ours)
}

/// Fills a structure of `size` bytes.
pub(crate) unsafe fn write<T: Growable>(theirs: *mut T, size: usize, ours: &T) -> Outcome {
    if theirs.is_null() {
        return Err(DLVM_ERROR_NULL_ARGUMENT);
    }
    let (theirs, bytes) = (theirs.cast::<u8>(), shared_bytes::<T>(size)?);
    // SAFETY: the caller's structure is as large as it says.
    unsafe {
        copy_nonoverlapping(from_ref(ours).cast(), theirs, bytes);
        theirs.add(bytes).write_bytes(0, size - bytes);
    }
    Ok(())
}
