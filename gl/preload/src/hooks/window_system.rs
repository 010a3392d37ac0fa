//! GLX and EGL: contexts, and the calls that show or wait for what was drawn.

use dlvm::Slots;
use dlvm::gl::GL_COMPILE;

use crate::contexts::Api::{Egl, Glx};
use crate::contexts::{self, Api, unhooked};
use crate::layer::Layer;
use crate::thread::with_layer;

/// A display, context, surface or other handle, or a pointer that is only passed on.
type Word = usize;

fn create(api: Api, display: Word, shares_with: Word, create: impl FnOnce() -> Word) -> Word {
    let context = unhooked(create);
    contexts::created((api, context), display, shares_with);
    context
}

fn switch(api: Api, display: Word, context: Word, switch: impl FnOnce() -> i32) -> i32 {
    contexts::make_current((api, context), display, || switch() != 0).into()
}

/// Hooks functions that must come after everything that was drawn. They take integers and pointers.
macro_rules! after_drawing {
    ($($name:ident($($param:ident),*);)*) => {
        hooks! {
            real;
            $(fn $name($($param: Word),*) -> Word {
                with_layer(Layer::end_frame);
                unhooked(|| real($($param),*))
            })*
        }
    };
}

after_drawing! {
    glXSwapBuffers(display, drawable);
    glXSwapBuffersMscOML(display, drawable, target, divisor, remainder);
    glXCopySubBufferMESA(display, drawable, x, y, width, height);
    glXWaitGL();
    glXWaitX();
    glXBindTexImageEXT(display, drawable, buffer, attributes);
    glXReleaseTexImageEXT(display, drawable, buffer);
    eglSwapBuffers(display, surface);
    eglSwapBuffersWithDamageKHR(display, surface, rectangles, count);
    eglSwapBuffersWithDamageEXT(display, surface, rectangles, count);
    eglSwapBuffersRegionNOK(display, surface, count, rectangles);
    eglPostSubBufferNV(display, surface, x, y, width, height);
    eglCopyBuffers(display, surface, target);
    eglWaitGL();
    eglWaitClient();
    eglWaitNative(engine);
    eglBindTexImage(display, surface, buffer);
    eglReleaseTexImage(display, surface, buffer);
    eglCreateSync(display, kind, attributes);
    eglCreateSyncKHR(display, kind, attributes);
    eglCreateSync64KHR(display, kind, attributes);
    eglWaitSync(display, sync, flags);
    eglWaitSyncKHR(display, sync, flags);
    eglCreateImage(display, context, target, buffer, attributes);
    eglCreateImageKHR(display, context, target, buffer, attributes);
}

/// Has the driver make the glyphs in lists of its own, and defines the program's lists to call them.
fn use_font(layer: &mut Layer, count: i32, base: i32, make_glyphs: impl FnOnce(i32)) -> Option<()> {
    layer.make_way(Slots::NONE);
    (count > 0 && !layer.is_recording() && !layer.context.is_in_primitive()).then_some(())?;
    let first = layer.new_driver_lists(count)?;
    make_glyphs(first.cast_signed());
    for offset in 0..count.cast_unsigned() {
        let (name, glyph) = (base.cast_unsigned().wrapping_add(offset), first + offset);
        layer.context.new_list(name, GL_COMPILE);
        layer.record_driver_list(glyph, b"glXUseXFont", Slots::NONE);
        layer.end_list();
    }
    Some(())
}

hooks! {
    real;

    fn glXCreateContext(display: Word, visual: Word, share: Word, direct: i32) -> Word {
        create(Glx, display, share, || real(display, visual, share, direct))
    }

    fn glXCreateNewContext(display: Word, config: Word, kind: i32, share: Word, direct: i32) -> Word {
        create(Glx, display, share, || real(display, config, kind, share, direct))
    }

    fn glXCreateContextWithConfigSGIX(display: Word, config: Word, kind: i32, share: Word, direct: i32) -> Word {
        create(Glx, display, share, || real(display, config, kind, share, direct))
    }

    fn glXCreateContextAttribsARB(display: Word, config: Word, share: Word, direct: i32, attributes: Word) -> Word {
        create(Glx, display, share, || real(display, config, share, direct, attributes))
    }

    fn eglCreateContext(display: Word, config: Word, share: Word, attributes: Word) -> Word {
        create(Egl, display, share, || real(display, config, share, attributes))
    }

    fn glXMakeCurrent(display: Word, drawable: Word, context: Word) -> i32 {
        switch(Glx, display, context, || real(display, drawable, context))
    }

    fn glXMakeContextCurrent(display: Word, draw: Word, read: Word, context: Word) -> i32 {
        switch(Glx, display, context, || real(display, draw, read, context))
    }

    fn glXMakeCurrentReadSGI(display: Word, draw: Word, read: Word, context: Word) -> i32 {
        switch(Glx, display, context, || real(display, draw, read, context))
    }

    fn eglMakeCurrent(display: Word, draw: Word, read: Word, context: Word) -> i32 {
        switch(Egl, display, context, || real(display, draw, read, context))
    }

    fn eglReleaseThread() -> i32 {
        switch(Egl, 0, 0, real)
    }

    fn glXDestroyContext(display: Word, context: Word) {
        contexts::destroyed(|handle, _| handle == (Glx, context));
        unhooked(|| real(display, context));
    }

    fn eglDestroyContext(display: Word, context: Word) -> i32 {
        contexts::destroyed(|handle, owner| handle == (Egl, context) && owner == display);
        unhooked(|| real(display, context))
    }

    fn eglTerminate(display: Word) -> i32 {
        with_layer(Layer::end_frame);
        contexts::destroyed(|(api, _), owner| api == Egl && owner == display);
        unhooked(|| real(display))
    }

    fn glXCopyContext(display: Word, source: Word, target: Word, mask: Word) {
        with_layer(|layer| layer.make_way(Slots::NONE));
        contexts::overwritten((Glx, target));
        unhooked(|| real(display, source, target, mask));
    }

    fn glXUseXFont(font: Word, first: i32, count: i32, base: i32) {
        if with_layer(|layer| use_font(layer, count, base, |base| real(font, first, count, base))).is_none() {
            real(font, first, count, base);
        }
    }
}
