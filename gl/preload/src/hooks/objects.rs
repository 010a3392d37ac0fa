//! Keeping dlvm's buffers and vertex arrays out of the program's sight.

use dlvm::Slots;
use dlvm::gl::*;
use dlvm::raw::elements;

use crate::layer::Layer;
use crate::thread::{needs_attention, with_layer};

fn making_way<T>(work: impl FnOnce(&mut Layer) -> T) -> Option<T> {
    with_layer(|layer| {
        layer.make_way(Slots::NONE);
        work(layer)
    })
}

/// Deletes those of the objects that are not dlvm's.
///
/// # Safety
/// `names` is valid for `n` names.
unsafe fn delete_theirs(
    n: i32,
    names: *const u32,
    is_hidden: fn(&Layer, u32) -> bool,
    delete: impl FnOnce(i32, *const u32),
) {
    let theirs = making_way(|layer| {
        layer.context.backend_mut().bindings.forget();
        // SAFETY: the caller's promise.
        let mut names = unsafe { elements(names, usize::try_from(n).ok()?) }.into_owned();
        names.retain(|&name| !is_hidden(layer, name));
        Some(names)
    });
    match theirs.flatten() {
        Some(names) => delete(names.len() as i32, names.as_ptr()),
        None => delete(n, names),
    }
}

hooks! {
    real;

    fn glBindBuffer(target: u32, buffer: u32) {
        making_way(|layer| {
            if layer.context.is_in_primitive() {
                return;
            }
            if layer.group.hidden.surrender(buffer) {
                // The program gets a fresh buffer of that name.
                (layer.context.backend().functions().DeleteBuffers)(1, &buffer);
                layer.tidy();
            }
            let bindings = &mut layer.context.backend_mut().bindings;
            match target {
                GL_ARRAY_BUFFER => bindings.array_buffer = Some(buffer),
                GL_PIXEL_UNPACK_BUFFER => bindings.unpack = None,
                _ => {}
            }
        });
        real(target, buffer);
    }

    fn glDeleteBuffers(n: i32, buffers: *const u32) {
        delete_theirs(n, buffers, |layer, name| layer.group.hidden.contains(name), real);
    }

    fn glIsBuffer(buffer: u32) -> u8 {
        let is_hidden = making_way(|layer| layer.group.hidden.contains(buffer));
        real(if is_hidden == Some(true) { 0 } else { buffer })
    }

    fn glBindVertexArray(array: u32) {
        let is_hidden = making_way(|layer| {
            let backend = layer.context.backend_mut();
            backend.bindings.vertex_array = None;
            backend.owns_vertex_array(array)
        });
        real(if is_hidden == Some(true) { u32::MAX } else { array });
    }

    fn glIsVertexArray(array: u32) -> u8 {
        let is_hidden = making_way(|layer| layer.context.backend().owns_vertex_array(array));
        real(if is_hidden == Some(true) { 0 } else { array })
    }

    fn glDeleteVertexArrays(n: i32, arrays: *const u32) {
        delete_theirs(n, arrays, |layer, name| layer.context.backend().owns_vertex_array(name), real);
    }

    fn glEnableClientState(array: u32) {
        if needs_attention() || array == GL_PRIMITIVE_RESTART_NV {
            making_way(|layer| layer.context.backend_mut().may_restart_nv |= array == GL_PRIMITIVE_RESTART_NV);
        }
        real(array);
    }
}
