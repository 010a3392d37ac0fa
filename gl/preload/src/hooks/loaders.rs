//! The ways in which a program looks GL functions up.

use std::arch::naked_asm;
use std::ffi::{CStr, c_char, c_void};

use crate::{foreign, real};

/// The libraries whose functions are replaced when a program takes them with `dlsym`.
const FRONT_LIBRARIES: [&str; 4] = ["libGL.so", "libOpenGL.so", "libGLX.so", "libEGL.so"];
/// Besides those, the libraries whose own look-ups are the driver's business.
const DRIVER_LIBRARIES: [&str; 7] =
    ["libGLdispatch", "libGLX_", "libEGL_", "libnvidia-", "libgallium", "libglapi", "_dri.so"];

fn is_in(address: *const c_void, libraries: &[&str]) -> bool {
    let path = real::library_of(address).map(CStr::to_string_lossy).unwrap_or_default();
    libraries
        .iter()
        .any(|library| path.rsplit('/').next().is_some_and(|file| file.contains(library)))
}

fn is_api_name(name: &CStr) -> bool {
    matches!(name.to_bytes(), [b'g', b'l', b'A'..=b'Z', ..] | [b'e', b'g', b'l', b'A'..=b'Z', ..])
}

/// What the program gets instead of `found`, the real function of that name.
fn replacement(name: &CStr, found: *mut c_void) -> *mut c_void {
    if found.is_null() || !is_api_name(name) {
        return found;
    }
    let is_gl = name.to_bytes().starts_with(b"gl") && !name.to_bytes().starts_with(b"glX");
    real::own(name).or_else(|| is_gl.then(|| foreign::stub_for_unknown(name))?).unwrap_or(found)
}

/// # Safety
/// `name` is null or a C string.
unsafe fn look_up(
    name: *const c_char,
    real: impl FnOnce(*const c_char) -> *mut c_void,
) -> *mut c_void {
    let found = crate::contexts::unhooked(|| real(name));
    // SAFETY: the caller's promise.
    if name.is_null() { found } else { replacement(unsafe { CStr::from_ptr(name) }, found) }
}

hooks! {
    real;

    fn glXGetProcAddress(name: *const c_char) -> *mut c_void {
        look_up(name, real)
    }

    fn glXGetProcAddressARB(name: *const c_char) -> *mut c_void {
        look_up(name, real)
    }

    fn eglGetProcAddress(name: *const c_char) -> *mut c_void {
        look_up(name, real)
    }
}

/// Either a result, or the function to jump to for one.
#[repr(C)]
struct Verdict {
    address: *mut c_void,
    jump_to: Option<real::Dlsym>,
}

/// glibc tells who is asking from the return address, so other look-ups jump to the real `dlsym`.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    naked_asm!(
        "mov rdx, qword ptr [rsp]",
        "push rdi",
        "push rsi",
        "push rdx",
        "call {judge}",
        "pop rsi",
        "pop rsi",
        "pop rdi",
        "test rdx, rdx",
        "jz 2f",
        "jmp rdx",
        "2: ret",
        judge = sym judge,
    );
}

unsafe extern "C" fn judge(
    handle: *mut c_void,
    name: *const c_char,
    caller: *const c_void,
) -> Verdict {
    let leave_alone = Verdict { address: std::ptr::null_mut(), jump_to: Some(real::dlsym()) };
    // SAFETY: `dlsym` takes a C string.
    let Some(name) = (unsafe { name.as_ref().map(|name| CStr::from_ptr(name)) }) else {
        return leave_alone;
    };
    if handle == libc::RTLD_NEXT || !is_api_name(name) {
        return leave_alone;
    }
    let is_from_driver = is_in(caller, &DRIVER_LIBRARIES) || is_in(caller, &FRONT_LIBRARIES);
    // SAFETY: these are the caller's arguments.
    let found = unsafe { real::dlsym()(handle, name.as_ptr()) };
    let address = if Some(found) == real::own(name) {
        // A program that probes for GL must not find it where only this library has it.
        real::find(name)
            .map_or(std::ptr::null_mut(), |real| if is_from_driver { real } else { found })
    } else if !is_from_driver && is_in(found, &FRONT_LIBRARIES) {
        replacement(name, found)
    } else {
        return leave_alone;
    };
    Verdict { address, jump_to: None }
}
