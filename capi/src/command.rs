//! Commands, as a C backend sees them. `dlvm.h` declares the same layout from the same table.

use std::ffi::c_char;

use dlvm::entry_points::kinds::{self, Parameter};
use dlvm::{Command, Opcode};

use crate::dlvm_attribute;

/// A command's argument in its C form, which may point into it.
trait ToRaw<Raw> {
    fn to_raw(&self) -> Raw;
}

macro_rules! numbers_stay {
    ($($number:ty)*) => {$(
        impl ToRaw<$number> for $number {
            #[inline(always)]
            fn to_raw(&self) -> $number {
                *self
            }
        }
    )*};
}

numbers_stay!(u16 i32 u32 f32 f64);

impl ToRaw<u8> for bool {
    #[inline(always)]
    fn to_raw(&self) -> u8 {
        (*self).into()
    }
}

impl ToRaw<*const f64> for [f64; 4] {
    #[inline(always)]
    fn to_raw(&self) -> *const f64 {
        self.as_ptr()
    }
}

impl<T> ToRaw<*const T> for &[T] {
    #[inline(always)]
    fn to_raw(&self) -> *const T {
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
            /// Gives `visit` the C form of a command, which points into it.
            #[inline(always)]
            pub(crate) fn with(command: &Command<'_>, visit: impl FnOnce(&dlvm_command)) {
                match command {
                    &Command::Attribute { attribute, value } => {
                        visit(&dlvm_command::Attribute { attribute: attribute.index() as u32, value })
                    }
                    &Command::Host { id, data, .. } => {
                        visit(&dlvm_command::Host { id, data: data.to_raw(), size: data.len() })
                    }
                    $(Command::$name { $($param),* } => {
                        visit(&dlvm_command::$name { $($param: $param.to_raw()),* })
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
