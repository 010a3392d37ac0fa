//! Telling whether the program's shaders could see how primitives are grouped and split.

use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use dlvm::Slots;
use dlvm::raw::elements;

use crate::thread::with_layer;

/// What a shader needs in order to number, see or count the primitives of a draw, or to hide that.
const TELLTALES: [&str; 8] =
    ["PrimitiveID", "VertexID", "DrawID", "BaseVertex", "BaryCoord", "Emit", "gl_Tess", "##"];

static MAY_COUNT: AtomicBool = AtomicBool::new(false);

pub fn may_count_primitives() -> bool {
    MAY_COUNT.load(Relaxed)
}

pub fn assume_they_count_primitives() {
    MAY_COUNT.store(true, Relaxed);
}

hooks! {
    real;

    fn glShaderSource(shader: u32, count: i32, strings: *const usize, lengths: *const i32) {
        with_layer(|layer| layer.make_way(Slots::NONE));
        let pieces = usize::try_from(count).unwrap_or(0);
        let mut source = Vec::new();
        for (index, &string) in elements(strings, pieces).iter().enumerate().filter(|(_, string)| **string != 0) {
            let string: *const c_char = std::ptr::with_exposed_provenance(string);
            let given = elements(lengths, pieces).get(index).and_then(|&length| usize::try_from(length).ok());
            let length = given.unwrap_or_else(|| CStr::from_ptr(string).count_bytes());
            source.extend_from_slice(&elements(string.cast::<u8>(), length));
        }
        let source = String::from_utf8_lossy(&source).replace(['\\', '\r', '\n'], "");
        if TELLTALES.iter().any(|word| source.contains(word)) {
            assume_they_count_primitives();
        }
        real(shader, count, strings, lengths);
    }
}
