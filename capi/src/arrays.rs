//! Draws from client arrays. The host keeps the `gl*Pointer` state and passes what is enabled.

use std::ffi::c_void;

use dlvm::gl::{GL_UNSIGNED_BYTE, GL_UNSIGNED_INT, GL_UNSIGNED_SHORT};
use dlvm::{Array, ArrayFormat, Command, Elements, GlError, decode_indices};

use crate::context::{Engine, enter};
use crate::geometry::attribute;
use crate::status::*;
use crate::{dlvm_attribute, dlvm_context, dlvm_enum};

/// An enabled vertex array.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct dlvm_array {
    /// What it supplies.
    pub attribute: dlvm_attribute,
    /// The components in an element, 1 to 4.
    pub size: u32,
    /// The type of a component, from `GL_BYTE` to `GL_FLOAT`, or `GL_DOUBLE`.
    pub r#type: dlvm_enum,
    /// Not 0 if integers are fractions of their range, as those of colours and normals are.
    pub normalized: u32,
    /// The bytes from one element to the next, or 0 if there is no gap.
    pub stride: usize,
    /// Element 0.
    pub data: *const c_void,
    /// The bytes at `data`, or `SIZE_MAX` if they are not known. A draw that goes past them raises
    /// `GL_INVALID_OPERATION`.
    pub bytes: usize,
}

/// The arrays, each cut off after element `last`.
unsafe fn borrow<'a>(
    arrays: *const dlvm_array,
    count: usize,
    last: Option<u32>,
) -> Outcome<Vec<Array<'a>>> {
    let borrow_one = |array: &dlvm_array| {
        let format = ArrayFormat {
            size: array.size as usize,
            type_: array.r#type,
            normalized: array.normalized != 0,
            stride: array.stride,
        };
        format.element_bytes().ok_or(DLVM_ERROR_INVALID_ARGUMENT)?;
        let used = last.and_then(|last| format.bytes_of(last)).map_or(0, |bytes| bytes.end);
        // SAFETY: the crate's contract.
        let data = unsafe { slice(array.data.cast(), used.min(array.bytes)) }?;
        Ok(Array { attribute: attribute(array.attribute)?, format, data })
    };
    // SAFETY: the crate's contract.
    unsafe { slice(arrays, count) }?.iter().map(borrow_one).collect()
}

impl Engine {
    /// Records or raises the GL error of a listable call.
    fn reject(&mut self, error: GlError) -> Outcome {
        self.issue(Command::Error { error });
        Ok(())
    }
}

/// `glDrawArrays` over the given arrays, which are read now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_glDrawArrays(
    context: *mut dlvm_context,
    mode: dlvm_enum,
    first: i32,
    count: i32,
    arrays: *const dlvm_array,
    array_count: usize,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_glDrawArrays", |engine| {
            let (Ok(first), Ok(count)) = (first.try_into(), count.try_into()) else {
                return engine.reject(GlError::InvalidValue);
            };
            let elements = Elements::Range { first, count };
            let arrays = borrow(arrays, array_count, elements.last())?;
            Ok(engine.gl.draw_arrays(mode, &arrays, elements))
        })
    }
}

/// `glDrawElements` over the given arrays, which are read now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_glDrawElements(
    context: *mut dlvm_context,
    mode: dlvm_enum,
    count: i32,
    r#type: dlvm_enum,
    indices: *const c_void,
    arrays: *const dlvm_array,
    array_count: usize,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_glDrawElements", |engine| {
            let Ok(count) = usize::try_from(count) else {
                return engine.reject(GlError::InvalidValue);
            };
            let index_bytes = match r#type {
                GL_UNSIGNED_BYTE => 1,
                GL_UNSIGNED_SHORT => 2,
                GL_UNSIGNED_INT => 4,
                _ => return engine.reject(GlError::InvalidEnum),
            };
            let indices = slice(indices.cast(), count.saturating_mul(index_bytes))?;
            if !engine.gl.admit(count.saturating_mul(size_of::<u32>())) {
                return Ok(());
            }
            let indices = decode_indices(r#type, indices).expect("the type is an index type");
            let elements = Elements::Indices(&indices);
            let arrays = borrow(arrays, array_count, elements.last())?;
            Ok(engine.gl.draw_arrays(mode, &arrays, elements))
        })
    }
}

/// `glArrayElement` over the given arrays, which are read now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dlvm_glArrayElement(
    context: *mut dlvm_context,
    index: i32,
    arrays: *const dlvm_array,
    array_count: usize,
) -> dlvm_status {
    // SAFETY: the crate's contract.
    unsafe {
        enter(context, "dlvm_glArrayElement", |engine| {
            let Ok(index) = index.try_into() else { return engine.reject(GlError::InvalidValue) };
            Ok(engine.gl.array_element(&borrow(arrays, array_count, Some(index))?, index))
        })
    }
}
