//! List management, and the queries that lists take part in.

use std::ffi::c_char;

use dlvm::Slots;
use dlvm::gl::*;

use crate::layer::{Layer, lock};
use crate::report::Moment;
use crate::thread::with_layer;

/// dlvm's answer to `glGet`, if the state is its own. Otherwise makes way for the driver's.
#[inline]
fn own_state(pname: u32) -> Option<u32> {
    with_layer(|layer| {
        match pname {
            GL_MODELVIEW_MATRIX | GL_PROJECTION_MATRIX => {
                layer.context().flush_for(Slots::MATRICES)
            }
            _ => layer.make_way(Slots::NONE),
        }
        (pname != GL_LIST_BASE && !layer.context.is_in_primitive())
            .then(|| layer.context.get(pname))?
    })?
}

/// The name to give the driver for the label of one of the program's objects.
fn labelled(identifier: u32, name: u32) -> u32 {
    let stand_in = |layer: &mut Layer| {
        layer.make_way(Slots::NONE);
        if identifier != GL_DISPLAY_LIST || layer.context.is_in_primitive() {
            return Some(name);
        }
        layer.context.is_list(name).then_some(())?;
        if !lock(&layer.group.labels).contains_key(&name) {
            let driver_name = layer.new_driver_lists(1)?;
            lock(&layer.group.labels).insert(name, layer.own_driver_list(driver_name));
        }
        lock(&layer.group.labels).get(&name).map(|list| list.name)
    };
    with_layer(stand_in).map_or(name, |found| found.unwrap_or(0))
}

hooks! {
    real;

    fn glNewList(list: u32, mode: u32) {
        let hooked = with_layer(|layer| {
            layer.context().new_list(list, mode);
            layer.arrays = None;
        });
        hooked.unwrap_or_else(|| real(list, mode));
    }

    fn glEndList() {
        with_layer(Layer::end_list).unwrap_or_else(real);
    }

    fn glGenLists(range: i32) -> u32 {
        with_layer(|layer| layer.context().gen_lists(range)).unwrap_or_else(|| real(range))
    }

    fn glDeleteLists(list: u32, range: i32) {
        let hooked = with_layer(|layer| {
            layer.report(Moment::Removal);
            layer.context().delete_lists(list, range);
            lock(&layer.group.labels).retain(|&name, _| layer.context.group().contains(name));
            layer.tidy();
        });
        hooked.unwrap_or_else(|| real(list, range));
    }

    fn glIsList(list: u32) -> u8 {
        with_layer(|layer| layer.context().is_list(list).into()).unwrap_or_else(|| real(list))
    }

    fn glGetBooleanv(pname: u32, data: *mut u8) {
        own_state(pname).map_or_else(|| real(pname, data), |value| data.write((value != 0).into()));
    }

    fn glGetIntegerv(pname: u32, data: *mut i32) {
        own_state(pname).map_or_else(|| real(pname, data), |value| data.write_unaligned(value.cast_signed()));
    }

    fn glGetInteger64v(pname: u32, data: *mut i64) {
        own_state(pname).map_or_else(|| real(pname, data), |value| data.write_unaligned(value.into()));
    }

    fn glGetFloatv(pname: u32, data: *mut f32) {
        own_state(pname).map_or_else(|| real(pname, data), |value| data.write_unaligned(value as f32));
    }

    fn glGetDoublev(pname: u32, data: *mut f64) {
        own_state(pname).map_or_else(|| real(pname, data), |value| data.write_unaligned(value.into()));
    }

    fn glGetError() -> u32 {
        let hooked = with_layer(|layer| {
            layer.context().flush_for(Slots::NONE);
            layer.report(Moment::Query);
            let context = &mut layer.context;
            (!context.is_in_primitive()).then(|| context.backend_mut().take_error())
        });
        hooked.flatten().unwrap_or_else(real)
    }

    fn glFlush() {
        with_layer(Layer::end_frame);
        real();
    }

    fn glFinish() {
        with_layer(Layer::end_frame);
        real();
    }

    fn glObjectLabel(identifier: u32, name: u32, length: i32, label: *const c_char) {
        real(identifier, labelled(identifier, name), length, label);
    }

    fn glGetObjectLabel(identifier: u32, name: u32, size: i32, length: *mut i32, label: *mut c_char) {
        real(identifier, labelled(identifier, name), size, length, label);
    }
}
