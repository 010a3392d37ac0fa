//! An off-screen OpenGL context from the system's EGL.

use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use dlvm::gl::{GL_RGBA, GL_UNSIGNED_BYTE};
use khronos_egl as egl;

use crate::{Functions, GlBackend};

type Egl = egl::DynamicInstance<egl::EGL1_5>;

const PLATFORM_DEVICE: egl::Enum = 0x313F;
const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;

/// Why there is no context.
#[derive(Clone, Debug)]
pub struct HeadlessError(String);

impl fmt::Display for HeadlessError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for HeadlessError {}

fn failed<E: fmt::Display>(what: &'static str) -> impl Fn(E) -> HeadlessError {
    move |error| HeadlessError(format!("{what}: {error}"))
}

/// A context with an RGBA, depth and stencil surface, current on the thread that made it.
pub struct Headless {
    egl: &'static Egl,
    display: egl::Display,
    surface: egl::Surface,
    context: egl::Context,
    size: (u32, u32),
    stays_on_its_thread: PhantomData<*const ()>,
}

/// The library stays loaded, since drivers leave threads and exit handlers behind.
fn library() -> Result<&'static Egl, HeadlessError> {
    static LIBRARY: OnceLock<Result<Egl, HeadlessError>> = OnceLock::new();
    let load = || {
        // SAFETY: libEGL is the system's, and follows the EGL specification.
        unsafe { Egl::load_required() }
            .map_err(failed("cannot load libEGL (Debian package libegl1)"))
    };
    LIBRARY.get_or_init(load).as_ref().map_err(Clone::clone)
}

fn first_device(egl: &Egl) -> Option<*mut c_void> {
    type QueryDevices = unsafe extern "system" fn(i32, *mut *mut c_void, *mut i32) -> u32;
    let (mut device, mut count) = (std::ptr::null_mut(), 0);
    // SAFETY: this is the signature of eglQueryDevicesEXT, and it writes at most one device.
    unsafe {
        let query = std::mem::transmute::<extern "system" fn(), QueryDevices>(
            egl.get_proc_address("eglQueryDevicesEXT")?,
        );
        (query(1, &mut device, &mut count) != 0 && count == 1).then_some(device)
    }
}

fn open_display(egl: &Egl) -> Result<egl::Display, HeadlessError> {
    let open = |platform, native| {
        // SAFETY: `native` is what the platform takes.
        let display = unsafe { egl.get_platform_display(platform, native, &[egl::ATTRIB_NONE]) }?;
        egl.initialize(display).map(|_| display)
    };
    open(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY)
        .or_else(|error| open(PLATFORM_DEVICE, first_device(egl).ok_or(error)?))
        .map_err(failed(
            "EGL has no display that works without a window system (Debian package libegl-mesa0)",
        ))
}

impl Headless {
    /// Makes a context and makes it current.
    pub fn new(width: u32, height: u32) -> Result<Headless, HeadlessError> {
        let egl = library()?;
        let display = open_display(egl)?;
        #[rustfmt::skip]
        let wanted = [
            egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::RED_SIZE, 8,
            egl::ALPHA_SIZE, 8, egl::DEPTH_SIZE, 24, egl::STENCIL_SIZE, 8, egl::NONE,
        ];
        let config = egl
            .choose_first_config(display, &wanted)
            .and_then(|found| found.ok_or(egl::Error::BadConfig));
        let config = config.map_err(failed("EGL has no configuration for desktop OpenGL"))?;
        let size = [egl::WIDTH, width.cast_signed(), egl::HEIGHT, height.cast_signed(), egl::NONE];
        let surface = egl
            .create_pbuffer_surface(display, config, &size)
            .map_err(failed("cannot make a surface"))?;
        let context = egl
            .bind_api(egl::OPENGL_API)
            .and_then(|()| egl.create_context(display, config, None, &[egl::NONE]));
        let context = context.map_err(failed("cannot make an OpenGL context"))?;
        let headless = Headless {
            egl,
            display,
            surface,
            context,
            size: (width, height),
            stays_on_its_thread: PhantomData,
        };
        headless.make_current()?;
        Ok(headless)
    }

    /// Makes the context current again, after another one was.
    pub fn make_current(&self) -> Result<(), HeadlessError> {
        let surface = Some(self.surface);
        self.egl
            .make_current(self.display, surface, surface, Some(self.context))
            .map_err(failed("cannot use the context"))
    }

    /// The address of a GL function, or null.
    pub fn proc_address(&self, name: &str) -> *const c_void {
        self.egl
            .get_proc_address(name)
            .map_or(std::ptr::null(), |function| function as *const c_void)
    }

    /// A backend over the context, which must be current when it is used. Make only one.
    ///
    /// With no context current, libglvnd's entry points do nothing.
    pub fn backend(&self) -> Result<GlBackend, HeadlessError> {
        self.make_current()?;
        // SAFETY: EGL finds the entry points, and they act on whichever context is current.
        let backend = unsafe {
            GlBackend::new(&mut |name| self.proc_address(&name.to_string_lossy()), Arc::default())
        };
        backend.map_err(failed("cannot use the context"))
    }

    /// The surface's RGBA pixels, top row first. Flush the `dlvm::Context` before.
    pub fn read_pixels(&self) -> Result<Vec<u8>, HeadlessError> {
        self.make_current()?;
        let (width, height) = self.size;
        let mut pixels = vec![0; width as usize * height as usize * 4];
        // SAFETY: the context is current, and no command changes the pack state from its default.
        unsafe {
            let gl = Functions::load(&mut |name| self.proc_address(&name.to_string_lossy()));
            let gl =
                gl.map_err(|name| failed("the driver lacks a function")(name.to_string_lossy()))?;
            (gl.ReadPixels)(
                0,
                0,
                width as i32,
                height as i32,
                GL_RGBA,
                GL_UNSIGNED_BYTE,
                pixels.as_mut_ptr(),
            );
        }
        Ok(pixels.rchunks(4 * width.max(1) as usize).flatten().copied().collect())
    }
}

impl Drop for Headless {
    fn drop(&mut self) {
        if self.egl.get_current_context() == Some(self.context) {
            _ = self.egl.make_current(self.display, None, None, None);
        }
        _ = self.egl.destroy_context(self.display, self.context);
        _ = self.egl.destroy_surface(self.display, self.surface);
    }
}
