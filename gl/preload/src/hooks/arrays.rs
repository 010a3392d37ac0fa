//! Array draws, whose vertices are copied into the open list.

use dlvm::entry_points::prelude::count;
use dlvm::gl::*;
use dlvm::raw::elements;
use dlvm::{Command, Context, Elements, GlError, Slots, decode_indices};
use dlvm_gl::{ClientArrays, GlBackend};

use crate::layer::Layer;
use crate::thread::{needs_attention, with_layer};

type Gl = Context<GlBackend>;

/// Records a draw and returns true, or makes way for the driver to run or compile it.
#[inline]
fn recorded(
    function: &str,
    mode: u32,
    writes: Slots,
    record: impl FnOnce(&mut Gl, &ClientArrays) -> Result<(), GlError>,
) -> bool {
    let try_recording = |layer: &mut Layer| {
        let is_recordable = layer.is_recording() && mode <= GL_POLYGON;
        if is_recordable && layer.arrays.is_none() && !layer.context().is_in_primitive() {
            layer.arrays = Some(layer.context.backend_mut().client_arrays());
        }
        if let (true, Some(Some(arrays))) = (is_recordable, layer.arrays.take()) {
            if let Err(error) = record(layer.context(), &arrays) {
                layer.context.issue(Command::Error { error });
            }
            layer.arrays = Some(Some(arrays));
            return true;
        }
        layer.make_way_or_open_fragment(function.as_bytes(), writes);
        false
    };
    (needs_attention() || !writes.is_empty()) && with_layer(try_recording) == Some(true)
}

fn unsigned(number: i32) -> Result<u32, GlError> {
    u32::try_from(number).map_err(|_| GlError::InvalidValue)
}

/// # Safety
/// The arrays hold the elements from `first` to `last`, which `elements` counts from `first`.
unsafe fn record(
    gl: &mut Gl,
    arrays: &ClientArrays,
    mode: u32,
    [first, last]: [u32; 2],
    elements: Elements<'_>,
) {
    // SAFETY: the caller's promise.
    let data = unsafe { gl.backend().read_arrays(arrays, first, last) };
    gl.draw_arrays(mode, &arrays.over(&data), elements);
}

/// # Safety
/// As for `glDrawArrays`.
unsafe fn record_range(
    gl: &mut Gl,
    arrays: &ClientArrays,
    mode: u32,
    first: i32,
    count: i32,
) -> Result<(), GlError> {
    let (first, count) = (unsigned(first)?, unsigned(count)?);
    if count == 0 {
        gl.draw_arrays(mode, &[], Elements::Indices(&[]));
    } else if gl.admit(count as usize * arrays.bytes_per_element()) {
        // SAFETY: the caller's promise.
        unsafe {
            record(
                gl,
                arrays,
                mode,
                [first, first + count - 1],
                Elements::Range { first: 0, count },
            )
        };
    }
    Ok(())
}

/// # Safety
/// As for `glDrawElements`.
unsafe fn record_indexed(
    gl: &mut Gl,
    arrays: &ClientArrays,
    mode: u32,
    n: i32,
    type_: u32,
    pointer: *const u8,
) -> Result<(), GlError> {
    let n = unsigned(n)? as usize;
    let size = match type_ {
        GL_UNSIGNED_BYTE => 1,
        GL_UNSIGNED_SHORT => 2,
        GL_UNSIGNED_INT => 4,
        _ => return Err(GlError::InvalidEnum),
    };
    if !gl.admit(n * arrays.bytes_per_element().max(size)) {
        return Ok(());
    }
    // SAFETY: the caller's promise.
    let bytes = unsafe { gl.backend().read_indices(arrays, pointer, n * size) };
    let mut indices =
        bytes.and_then(|bytes| decode_indices(type_, &bytes)).ok_or(GlError::InvalidOperation)?;
    let restart = if arrays.restarts_at_largest {
        Some(u32::MAX >> (32 - 8 * size))
    } else {
        arrays.restart_index
    };
    for run in indices.split_mut(|&index| Some(index) == restart) {
        let Some((&first, &last)) = run.iter().min().zip(run.iter().max()) else { continue };
        run.iter_mut().for_each(|index| *index -= first);
        // SAFETY: the caller's promise.
        unsafe { record(gl, arrays, mode, [first, last], Elements::Indices(run)) };
    }
    Ok(())
}

fn check_counts(counts: &[i32], draws: i32) -> Result<(), GlError> {
    counts.iter().chain([&draws]).try_for_each(|&count| unsigned(count).map(drop))
}

hooks! {
    real;

    fn glDrawArrays(mode: u32, first: i32, count: i32) {
        if !recorded("glDrawArrays", mode, Slots::NONE, |gl, arrays| record_range(gl, arrays, mode, first, count)) {
            real(mode, first, count);
        }
    }

    fn glDrawElements(mode: u32, count: i32, type_: u32, indices: *const u8) {
        let record = |gl: &mut Gl, arrays: &ClientArrays| record_indexed(gl, arrays, mode, count, type_, indices);
        if !recorded("glDrawElements", mode, Slots::NONE, record) {
            real(mode, count, type_, indices);
        }
    }

    fn glDrawRangeElements(mode: u32, start: u32, end: u32, count: i32, type_: u32, indices: *const u8) {
        let record = |gl: &mut Gl, arrays: &ClientArrays| match start <= end {
            true => record_indexed(gl, arrays, mode, count, type_, indices),
            false => Err(GlError::InvalidValue),
        };
        if !recorded("glDrawRangeElements", mode, Slots::NONE, record) {
            real(mode, start, end, count, type_, indices);
        }
    }

    fn glMultiDrawArrays(mode: u32, firsts: *const i32, counts: *const i32, draws: i32) {
        let record = |gl: &mut Gl, arrays: &ClientArrays| {
            let (firsts, counts) = (elements(firsts, count(draws, 1)), elements(counts, count(draws, 1)));
            check_counts(&counts, draws)?;
            firsts.iter().zip(&*counts).try_for_each(|(&first, &count)| record_range(gl, arrays, mode, first, count))
        };
        if !recorded("glMultiDrawArrays", mode, Slots::NONE, record) {
            real(mode, firsts, counts, draws);
        }
    }

    fn glMultiDrawElements(mode: u32, counts: *const i32, type_: u32, indices: *const usize, draws: i32) {
        let record = |gl: &mut Gl, arrays: &ClientArrays| {
            let (indices, counts) = (elements(indices, count(draws, 1)), elements(counts, count(draws, 1)));
            check_counts(&counts, draws)?;
            indices.iter().zip(&*counts).try_for_each(|(&address, &count)| {
                record_indexed(gl, arrays, mode, count, type_, std::ptr::with_exposed_provenance(address))
            })
        };
        if !recorded("glMultiDrawElements", mode, Slots::NONE, record) {
            real(mode, counts, type_, indices, draws);
        }
    }

    fn glArrayElement(index: i32) {
        let record = |gl: &mut Gl, arrays: &ClientArrays| {
            let index = unsigned(index)?;
            if arrays.restart_index == Some(index) {
                gl.restart_recorded_primitive();
            } else {
                let data = gl.backend().read_arrays(arrays, index, index);
                gl.array_element(&arrays.over(&data), 0);
            }
            Ok(())
        };
        if !recorded("glArrayElement", GL_POINTS, Slots::ATTRIBUTES, record) {
            real(index);
        }
    }

    fn glPrimitiveRestartNV() {
        let record = |layer: &mut Layer| layer.is_recording().then(|| layer.context().restart_recorded_primitive());
        with_layer(record).flatten().unwrap_or_else(real);
    }
}
