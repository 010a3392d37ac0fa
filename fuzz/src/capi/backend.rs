//! Callbacks that read everything that they are given.

use std::cell::Cell;
use std::ffi::c_void;
use std::slice::from_raw_parts;

use dlvm::entry_points::kinds::Extent;
use dlvm::entry_points::prelude::*;
use dlvm_capi::*;

use super::input::{Argument, Input, touch};

/// What the callbacks of one context share.
#[derive(Default)]
pub(super) struct Host {
    /// If it is not null, callbacks try to use it.
    pub reentered: Cell<*mut dlvm_context>,
    pub live_buffers: Cell<u32>,
    pub draws: Cell<u64>,
}

/// # Safety
/// `user` is that of [`describe`], whose host is still alive.
unsafe fn host<'a>(user: *mut c_void) -> &'a Host {
    // SAFETY: the caller's promise. The context is alive while it calls back.
    unsafe {
        let host = &*user.cast::<Host>();
        let context = host.reentered.get();
        assert!(context.is_null() || dlvm_flush(context) == DLVM_ERROR_REENTERED);
        host
    }
}

macro_rules! command_callback {
    ($($name:ident($($param:ident: $kind:ident $([$len:expr])?),*) $effects:tt;)*) => {
        unsafe extern "C" fn command(user: *mut c_void, command: *const dlvm_command) {
            // SAFETY: dlvm promises that the command is complete.
            unsafe {
                host(user);
                match *command {
                    dlvm_command::Attribute { .. } => {}
                    dlvm_command::Host { data, size, .. } => touch(data, size),
                    $(dlvm_command::$name { $($param),* } => {
                        $($param.touch([$(Extent::from($len),)? 0.into()][0]);)*
                    })*
                }
            }
        }
    };
}

dlvm::for_each_command!(command_callback);

unsafe extern "C" fn draw(user: *mut c_void, draw: *const dlvm_draw) {
    // SAFETY: dlvm promises that the draw's pointers are valid for its counts.
    unsafe {
        let (draw, stride) = (&*draw, (*(*draw).layout).stride as usize);
        host(user).draws.update(|draws| draws + 1);
        touch(draw.vertices, draw.vertex_count * stride);
        let indices = from_raw_parts(draw.indices, draw.index_count);
        assert!(indices.iter().all(|&index| usize::from(index) < draw.vertex_count));
    }
}

unsafe extern "C" fn error(user: *mut c_void, _: u32) {
    // SAFETY: dlvm passes `user` on.
    unsafe { host(user) };
}

unsafe extern "C" fn create(
    user: *mut c_void,
    layout: *const dlvm_layout,
    _: usize,
    _: usize,
) -> u32 {
    // SAFETY: dlvm passes `user` on, with a layout.
    let (buffers, stride) = unsafe { (&host(user).live_buffers, (*layout).stride) };
    // Some buffers are refused.
    buffers.update(|count| count + stride % 2);
    stride % 2
}

unsafe extern "C" fn write(_: *mut c_void, write: *const dlvm_buffer_write) {
    // SAFETY: dlvm promises that the pointers are valid for their counts.
    unsafe {
        touch((*write).vertices, (*write).float_count);
        touch((*write).indices, (*write).index_count);
    }
}

unsafe extern "C" fn draw_buffer(user: *mut c_void, draw: *const dlvm_buffer_draw) {
    // SAFETY: dlvm promises that the ranges are valid for their count.
    unsafe {
        host(user).draws.update(|draws| draws + 1);
        touch((*draw).ranges, (*draw).range_count);
    }
}

unsafe extern "C" fn draw_instances(user: *mut c_void, instanced: *const dlvm_instanced_draw) {
    // SAFETY: dlvm promises one of the two meshes, and instances that are valid for their count.
    unsafe {
        let instanced = &*instanced;
        assert!(instanced.draw.is_null() != instanced.buffer_draw.is_null());
        touch(instanced.instances, instanced.instance_count);
        instanced.draw.as_ref().inspect(|mesh| draw(user, *mesh));
        instanced.buffer_draw.as_ref().inspect(|mesh| draw_buffer(user, *mesh));
    }
}

unsafe extern "C" fn delete(user: *mut c_void, _: u32) {
    // SAFETY: dlvm passes `user` on.
    unsafe { host(user) }.live_buffers.update(|count| count - 1);
}

/// Gives answers that no GL would, since a host can.
unsafe extern "C" fn query(_: *mut c_void, face: u32, pname: u32, values: *mut f64) -> bool {
    // SAFETY: dlvm promises room for 16 values.
    unsafe { values.cast::<[f64; 16]>().write([f64::from(pname % 5); 16]) };
    face == 0
}

/// A backend over `host`, which must outlive its context. It is sometimes invalid.
pub(super) fn describe(host: &Host, input: &mut Input<'_>) -> dlvm_backend {
    let [has_buffers, answers] = [(); 2].map(|()| input.below(2) == 0);
    dlvm_backend {
        user: std::ptr::from_ref(host).cast_mut().cast(),
        command: Some(command),
        draw: if input.rarely() { None } else { Some(draw) },
        error: Some(error),
        flags: input.below(34) as u32,
        modelview_depth: input.below(4) as u32,
        attrib_depth: input.below(4) as u32,
        create_buffer: if has_buffers { Some(create) } else { None },
        write_buffer: if has_buffers { Some(write) } else { None },
        draw_buffer: if has_buffers { Some(draw_buffer) } else { None },
        delete_buffer: if has_buffers { Some(delete) } else { None },
        query: if answers { Some(query) } else { None },
        draw_instances: if answers && input.below(2) == 0 { Some(draw_instances) } else { None },
        ..dlvm_backend::default()
    }
}
