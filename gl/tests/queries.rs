//! A query stalls a threaded driver, so a frame that repeats must make none.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dlvm::gl::*;
use dlvm::{Attribute, Command, Context};
use dlvm_gl::{GlBackend, Headless};

static QUERIES: AtomicUsize = AtomicUsize::new(0);

/// Stands in for a query of any signature, whose answer is then zero or left as it was.
extern "C" fn count() -> usize {
    QUERIES.fetch_add(1, Relaxed);
    0
}

fn frame(gl: &mut Context<GlBackend>) {
    let color = |red| Command::Attribute { attribute: Attribute::COLOR, value: [red, 0., 0., 1.] };
    for switch in
        [Command::Enable { cap: GL_COLOR_MATERIAL }, Command::Disable { cap: GL_COLOR_MATERIAL }]
    {
        gl.issue(switch);
        for mode in [GL_AMBIENT, GL_DIFFUSE] {
            gl.call_list(1);
            gl.issue(color(mode as f32));
            gl.issue(Command::ColorMaterial { face: GL_FRONT, mode });
        }
    }
    gl.call_list(1);
    gl.issue(color(0.5));
    gl.issue(Command::PushAttrib { mask: GL_CURRENT_BIT });
    gl.issue(Command::PopAttrib {});
    gl.flush();
}

#[test]
fn colours_around_color_material_and_the_attribute_stack_need_no_query() {
    let surface = Headless::new(1, 1).unwrap();
    let mut load = |name: &CStr| match name.to_str().unwrap() {
        "glIsEnabled" | "glGetDoublev" | "glGetMaterialfv" => count as *const c_void,
        name => surface.proc_address(name),
    };
    // SAFETY: the context is current, and outlives the backend.
    let mut gl = Context::new(unsafe { GlBackend::new(&mut load, Arc::default()) }.unwrap());
    gl.new_list(1, GL_COMPILE);
    gl.issue(Command::Rectf { x1: 0.0, y1: 0.0, x2: 1.0, y2: 1.0 });
    gl.end_list();
    frame(&mut gl);
    QUERIES.store(0, Relaxed);
    (0..3).for_each(|_| frame(&mut gl));
    assert_eq!(QUERIES.load(Relaxed), 0);
    assert_eq!(gl.backend_mut().take_error(), GL_NO_ERROR);
}
