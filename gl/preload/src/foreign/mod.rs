//! GL functions that dlvm does not model, known to it or not.
//!
//! They need no signature. A stub jumps straight to the driver while nothing is deferred or being
//! recorded. Otherwise it saves the argument registers, lets the layer make way, and then jumps.

mod class;

use std::arch::{global_asm, naked_asm};
use std::ffi::{CStr, CString, c_void};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use self::class::Class;
use crate::layer::lock;
use crate::real::{self, Real};
use crate::thread;

#[repr(C)]
struct Function {
    /// Where the stub goes when the layer needs no attention.
    target: AtomicPtr<c_void>,
    real: Real,
    /// It ends with a NUL. Empty for a spare stub.
    name: &'static str,
    details: OnceLock<Box<Details>>,
}

struct Details {
    name: CString,
    class: Class,
}

impl Function {
    const fn new(name: &'static str) -> Function {
        Function {
            target: AtomicPtr::new(detour as *mut c_void),
            real: Real::new(),
            name,
            details: OnceLock::new(),
        }
    }
}

/// The rest of a stub that has put its function's address in `r11`.
macro_rules! stub_tail {
    () => {
        "mov rax, qword ptr [rip + dlvm_thread@GOTTPOFF]
         cmp qword ptr fs:[rax + 8], 0
         jne {detour}
         jmp qword ptr [r11]"
    };
}

macro_rules! stubs {
    ($($name:ident)*) => {$(
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name() {
            static FUNCTION: Function = Function::new(concat!(stringify!($name), "\0"));
            naked_asm!("lea r11, [rip + {function}]", stub_tail!(), function = sym FUNCTION, detour = sym detour);
        }
    )*};
}

include!("generated.rs");

/// Calls [`prepare`] on the function in `r11` and jumps where it says, with the arguments intact.
#[unsafe(naked)]
unsafe extern "C" fn detour() {
    naked_asm!(
        ".irp register, rdi, rsi, rdx, rcx, r8, r9",
        "push \\register",
        ".endr",
        // No GL function takes a vector, so the low half of each register is enough.
        "sub rsp, 72",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
        "movsd qword ptr [rsp + 8 * \\n], xmm\\n",
        ".endr",
        "mov rdi, r11",
        "call {prepare}",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
        "movsd xmm\\n, qword ptr [rsp + 8 * \\n]",
        ".endr",
        "add rsp, 72",
        ".irp register, r9, r8, rcx, rdx, rsi, rdi",
        "pop \\register",
        ".endr",
        "jmp rax",
        prepare = sym prepare,
    );
}

extern "C" fn prepare(function: &Function) -> *mut c_void {
    let Details { name, class } = &**function.details.get_or_init(|| {
        let name = CStr::from_bytes_with_nul(function.name.as_bytes()).unwrap_or_default();
        Box::new(Details { class: Class::of(&name.to_string_lossy()), name: name.into() })
    });
    class.note_globally();
    thread::with_layer(|layer| class.make_way(layer, name.as_bytes()));
    function.real.known().unwrap_or_else(|| {
        let real = function.real.get(str::from_utf8(name.as_bytes_with_nul()).unwrap_or_default());
        if class.is_invisible_when_idle() && real != real::nothing as *mut c_void {
            function.target.store(real, Relaxed);
        }
        real
    })
}

/// Stubs for names that are newer than dlvm.
const SPARES: usize = 2048;
const SPARE_BYTES: usize = 16;
static SPARE_FUNCTIONS: [Function; SPARES] = [const { Function::new("") }; SPARES];

global_asm!(
    ".globl dlvm_spare_stubs",
    ".hidden dlvm_spare_stubs",
    ".balign {bytes}",
    "dlvm_spare_stubs:",
    ".set dlvm_spare, 0",
    ".rept {count}",
    "lea r11, [rip + {functions} + dlvm_spare * {size}]",
    // What an unknown function changes is unknown, so it always takes the detour.
    "jmp {detour}",
    ".balign {bytes}",
    ".set dlvm_spare, dlvm_spare + 1",
    ".endr",
    bytes = const SPARE_BYTES,
    count = const SPARES,
    size = const size_of::<Function>(),
    functions = sym SPARE_FUNCTIONS,
    detour = sym detour,
);

unsafe extern "C" {
    safe static dlvm_spare_stubs: [[u8; SPARE_BYTES]; SPARES];
}

/// A stub for a function that this library does not export, while there are any left.
pub fn stub_for_unknown(name: &CStr) -> Option<*mut c_void> {
    static TAKEN: Mutex<usize> = Mutex::new(0);
    let mut taken = lock(&TAKEN);
    let has_name =
        |function: &Function| function.details.get().is_some_and(|details| *details.name == *name);
    let index = SPARE_FUNCTIONS[..*taken].iter().position(has_name).unwrap_or(*taken);
    SPARE_FUNCTIONS.get(index)?.details.get_or_init(|| {
        *taken += 1;
        Box::new(Details { class: Class::unknown(&name.to_string_lossy()), name: name.into() })
    });
    Some((&raw const dlvm_spare_stubs[index]).cast_mut().cast())
}
