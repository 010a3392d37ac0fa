//! Finding the functions that the program would have called without dlvm.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// The real function behind a hook: `real!("glName"; fn(A, B) -> R)`, in an `unsafe` context.
macro_rules! real {
    ($name:expr; fn($($param:ty),*) $(-> $result:ty)?) => {{
        static REAL: $crate::real::Real = $crate::real::Real::new();
        std::mem::transmute::<*mut std::ffi::c_void, unsafe extern "C" fn($($param),*) $(-> $result)?>(
            REAL.get(concat!($name, "\0")),
        )
    }};
}

/// Libraries that the program may have loaded privately, where `RTLD_NEXT` does not look.
const LIBRARIES: [&CStr; 8] = [
    c"libGL.so.1",
    c"libOpenGL.so.0",
    c"libGLX.so.0",
    c"libEGL.so.1",
    c"libGLESv2.so.2",
    c"libGLESv1_CM.so.1",
    c"libOSMesa.so.8",
    c"libOSMesa.so.6",
];

pub type Dlsym = unsafe extern "C" fn(*mut c_void, *const c_char) -> *mut c_void;

/// glibc's `dlsym`, which this library's hides.
pub fn dlsym() -> Dlsym {
    static REAL: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
    if REAL.load(Relaxed).is_null() {
        // SAFETY: the arguments are C strings. Every x86-64 glibc has this version.
        REAL.store(
            unsafe { libc::dlvsym(libc::RTLD_NEXT, c"dlsym".as_ptr(), c"GLIBC_2.2.5".as_ptr()) },
            Relaxed,
        );
    }
    // SAFETY: this is the signature of `dlsym`.
    unsafe { std::mem::transmute::<*mut c_void, Dlsym>(REAL.load(Relaxed)) }
}

fn symbol(handle: *mut c_void, name: &CStr) -> Option<*mut c_void> {
    // SAFETY: the handle is from `dlopen` or is `RTLD_NEXT`.
    Some(unsafe { dlsym()(handle, name.as_ptr()) }).filter(|address| !address.is_null())
}

/// A handle that is never closed, so that the addresses found through it stay valid.
fn loaded(library: &CStr) -> Option<*mut c_void> {
    // SAFETY: `RTLD_NOLOAD` runs no code.
    Some(unsafe { libc::dlopen(library.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) })
        .filter(|handle| !handle.is_null())
}

/// The path of the library that holds an address. `dladdr` would search all its symbols too.
pub fn library_of(address: *const c_void) -> Option<&'static CStr> {
    type Search = (u64, Option<&'static CStr>);
    unsafe extern "C" fn visit(info: *mut libc::dl_phdr_info, _: usize, data: *mut c_void) -> i32 {
        // SAFETY: `data` is the search, and glibc describes a loaded library. Its name lasts as
        // long as it does, and the one that is found is being used.
        unsafe {
            let (info, (address, path)) = (&*info, &mut *data.cast::<Search>());
            let holds = |segment: &libc::Elf64_Phdr| {
                let start = info.dlpi_addr.wrapping_add(segment.p_vaddr);
                segment.p_type == libc::PT_LOAD && address.wrapping_sub(start) < segment.p_memsz
            };
            let segments = std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into());
            *path = segments.iter().any(holds).then(|| CStr::from_ptr(info.dlpi_name));
            path.is_some().into()
        }
    }
    let mut search: Search = (address.addr() as u64, None);
    // SAFETY: `visit` is given the type that it expects.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
    search.1
}

fn exported(name: &CStr) -> Option<*mut c_void> {
    static HANDLES: [AtomicPtr<c_void>; LIBRARIES.len()] =
        [const { AtomicPtr::new(null_mut()) }; LIBRARIES.len()];
    symbol(libc::RTLD_NEXT, name).or_else(|| {
        LIBRARIES.iter().zip(&HANDLES).find_map(|(library, known)| {
            let handle = Some(known.load(Relaxed))
                .filter(|handle| !handle.is_null())
                .or_else(|| loaded(library))?;
            known.store(handle, Relaxed);
            symbol(handle, name)
        })
    })
}

/// The real function of this name, if a GL library is loaded and has it.
pub fn find(name: &CStr) -> Option<*mut c_void> {
    let from_loader = |loader| {
        // SAFETY: both loaders take a name and return an address.
        let address = unsafe {
            std::mem::transmute::<*mut c_void, unsafe extern "C" fn(*const c_char) -> *mut c_void>(
                exported(loader)?,
            )(name.as_ptr())
        };
        Some(address).filter(|address| !address.is_null())
    };
    let found = exported(name).or_else(|| {
        [c"glXGetProcAddressARB", c"eglGetProcAddress"].into_iter().find_map(from_loader)
    });
    // SAFETY: this only clears the message of a failed look-up, which is not the program's.
    unsafe { libc::dlerror() };
    found
}

/// This library's function of that name.
pub fn own(name: &CStr) -> Option<*mut c_void> {
    static HANDLE: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
    if HANDLE.load(Relaxed).is_null() {
        HANDLE.store(loaded(library_of(own as *const c_void)?)?, Relaxed);
    }
    let found = symbol(HANDLE.load(Relaxed), name);
    // SAFETY: as in `find`.
    unsafe { libc::dlerror() };
    found
}

/// Stands in for a function that no loaded library has, as libglvnd does without a context.
pub extern "C" fn nothing() -> usize {
    0
}

/// A real function, looked up on first use.
pub struct Real(AtomicPtr<c_void>);

impl Real {
    pub const fn new() -> Real {
        Real(AtomicPtr::new(null_mut()))
    }

    /// The function, if it has been looked up.
    #[inline(always)]
    pub fn known(&self) -> Option<*mut c_void> {
        Some(self.0.load(Relaxed)).filter(|address| !address.is_null())
    }

    /// `name` ends with a NUL.
    #[inline(always)]
    pub fn get(&self, name: &str) -> *mut c_void {
        self.known().unwrap_or_else(|| self.look_up(name))
    }

    #[cold]
    fn look_up(&self, name: &str) -> *mut c_void {
        let found = CStr::from_bytes_with_nul(name.as_bytes()).ok().and_then(find);
        found.inspect(|&address| self.0.store(address, Relaxed)).unwrap_or(nothing as *mut c_void)
    }
}
