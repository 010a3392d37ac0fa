//! Commands, as a C backend sees them. `dlvm.h` declares the same layout from the same table.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use dlvm::entry_points::kinds::{self, Parameter};
use dlvm::{Command, Opcode};

use crate::dlvm_attribute;

type Plane = MaybeUninit<[f64; 4]>;

/// A command's argument in its C form. C takes a plane by pointer, so one is moved to `plane`.
trait IntoRaw<Raw> {
    fn into_raw(self, plane: &mut Plane) -> Raw;
}

macro_rules! numbers_stay {
    ($($number:ty)*) => {$(
        impl IntoRaw<$number> for $number {
            #[inline(always)]
            fn into_raw(self, _: &mut Plane) -> $number {
                self
            }
        }
    )*};
}

numbers_stay!(u16 i32 u32 f32 f64);

impl IntoRaw<u8> for bool {
    #[inline(always)]
    fn into_raw(self, _: &mut Plane) -> u8 {
        self.into()
    }
}

impl IntoRaw<*const f64> for [f64; 4] {
    #[inline(always)]
    fn into_raw(self, plane: &mut Plane) -> *const f64 {
        plane.write(self).as_ptr()
    }
}

impl<T> IntoRaw<*const T> for &[T] {
    #[inline(always)]
    fn into_raw(self, _: &mut Plane) -> *const T {
        if self.is_empty() { std::ptr::null() } else { self.as_ptr() }
    }
}

macro_rules! define_command {
    ($($name:ident($($param:ident: $kind:ident $([$len:expr])?),*) $effects:tt;)*) => {
        /// An opcode and a union of arguments.
        #[repr(C, u32)]
        #[derive(Clone, Copy, Debug)]
        #[allow(missing_docs)]
        pub enum dlvm_command {
            Attribute { attribute: dlvm_attribute, value: [f32; 4] } = Opcode::Attribute as u32,
            Host { id: u32, data: *const u8, size: usize } = Opcode::Host as u32,
            $($name { $($param: <kinds::$kind as Parameter>::Raw),* } = Opcode::$name as u32,)*
        }

        impl dlvm_command {
            #[inline(always)]
            pub(crate) fn new(command: Command<'_>, plane: &mut Plane) -> dlvm_command {
                match command {
                    Command::Attribute { attribute, value } => {
                        dlvm_command::Attribute { attribute: attribute.index() as u32, value }
                    }
                    Command::Host { id, data, .. } => {
                        dlvm_command::Host { id, data: data.into_raw(plane), size: data.len() }
                    }
                    $(Command::$name { $($param),* } => {
                        dlvm_command::$name { $($param: $param.into_raw(plane)),* }
                    })*
                    _ => unreachable!("errors reach a backend through its own method"),
                }
            }
        }

        fn name_of(opcode: Opcode) -> Option<&'static str> {
            match opcode {
                Opcode::Attribute => Some("attribute\0"),
                Opcode::Host => Some("host\0"),
                $(Opcode::$name => Some(concat!("gl", stringify!($name), "\0")),)*
                _ => None,
            }
        }
    };
}

dlvm::for_each_command!(define_command);

/// An opcode's name, such as "glTranslatef", or "unknown". It is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn dlvm_opcode_name(opcode: u32) -> *const c_char {
    let name = Opcode::ALL.get(opcode as usize).copied().and_then(name_of);
    name.unwrap_or("unknown\0").as_ptr().cast()
}
