//! The driver's entry points.

use std::ffi::{CStr, c_char, c_void};

use dlvm::entry_points::kinds::{self, Parameter};
use dlvm::{Command, for_each_command};

/// Finds an entry point, or returns null.
pub type Loader<'a> = dyn FnMut(&CStr) -> *const c_void + 'a;

macro_rules! c_name {
    ($name:ident) => {
        const {
            match CStr::from_bytes_with_nul(concat!("gl", stringify!($name), "\0").as_bytes()) {
                Ok(name) => name,
                Err(_) => unreachable!(),
            }
        }
    };
}

macro_rules! functions {
    ($(#[$doc:meta])* $table:ident { $($name:ident($($param:ty),*) $(-> $result:ty)?;)* }) => {
        $(#[$doc])*
        #[allow(non_snake_case, missing_docs, clippy::type_complexity)]
        pub struct $table {
            $(pub $name: unsafe extern "C" fn($($param),*) $(-> $result)?,)*
        }

        impl $table {
            /// Functions that do nothing and return 0.
            pub(crate) const IDLE: $table = $table {$(
                $name: {
                    extern "C" fn idle($(_: $param),*) $(-> $result)? {
                        Default::default()
                    }
                    idle
                },
            )*};

            /// Loads every function, or names one that is missing.
            ///
            /// # Safety
            /// `load` returns null or the GL function of that name.
            pub unsafe fn load(load: &mut Loader<'_>) -> Result<$table, &'static CStr> {
                Ok($table {$(
                    $name: {
                        let address = Some(load(c_name!($name))).filter(|a| !a.is_null()).ok_or(c_name!($name))?;
                        // SAFETY: the caller's promise, and this is the function's signature in GL.
                        unsafe { std::mem::transmute::<*const c_void, unsafe extern "C" fn($($param),*) $(-> $result)?>(address) }
                    },
                )*})
            }
        }
    };
}

functions! {
    /// The entry points that dlvm uses besides those of its commands. All are in OpenGL 3.2.
    Functions {
        GetError() -> u32;
        GetString(u32) -> *const c_char;
        GetIntegerv(u32, *mut i32);
        GetInteger64i_v(u32, u32, *mut i64);
        GetDoublev(u32, *mut f64);
        GetMaterialfv(u32, u32, *mut f32);
        GetPointerv(u32, *mut *const u8);
        GetVertexAttribiv(u32, u32, *mut i32);
        GetVertexAttribPointerv(u32, u32, *mut *const u8);
        GetBufferParameteri64v(u32, u32, *mut i64);
        GetBufferSubData(u32, isize, isize, *mut u8);
        IsEnabled(u32) -> u8;
        IsBuffer(u32) -> u8;
        Enable(u32);
        Disable(u32);
        Materialf(u32, u32, f32);
        PixelStorei(u32, i32);
        ReadPixels(i32, i32, i32, i32, u32, u32, *mut u8);

        GenLists(i32) -> u32;
        NewList(u32, u32);
        EndList();
        CallList(u32);
        DeleteLists(u32, i32);

        Vertex3f(f32, f32, f32);
        Vertex4f(f32, f32, f32, f32);
        Normal3f(f32, f32, f32);
        Color4f(f32, f32, f32, f32);
        SecondaryColor3f(f32, f32, f32);
        FogCoordf(f32);
        Indexf(f32);
        EdgeFlag(u8);
        MultiTexCoord4f(u32, f32, f32, f32, f32);
        VertexAttrib4f(u32, f32, f32, f32, f32);

        BindBuffer(u32, u32);
        BufferData(u32, isize, *const u8, u32);
        BufferSubData(u32, isize, isize, *const u8);
        MapBufferRange(u32, isize, isize, u32) -> *mut u8;
        UnmapBuffer(u32) -> u8;
        DeleteBuffers(i32, *const u32);
        GenVertexArrays(i32, *mut u32);
        BindVertexArray(u32);
        DeleteVertexArrays(i32, *const u32);
        ClientActiveTexture(u32);
        EnableClientState(u32);
        DisableClientState(u32);
        EnableVertexAttribArray(u32);
        VertexPointer(i32, u32, i32, usize);
        NormalPointer(u32, i32, usize);
        ColorPointer(i32, u32, i32, usize);
        SecondaryColorPointer(i32, u32, i32, usize);
        FogCoordPointer(u32, i32, usize);
        IndexPointer(u32, i32, usize);
        EdgeFlagPointer(i32, usize);
        TexCoordPointer(i32, u32, i32, usize);
        VertexAttribPointer(u32, i32, u32, u8, i32, usize);
        DrawArrays(u32, i32, i32);
        DrawElements(u32, i32, u32, usize);
        DrawElementsBaseVertex(u32, i32, u32, usize, i32);
        MultiDrawElements(u32, *const i32, u32, *const usize, i32);
    }
}

impl Functions {
    /// `glGetIntegerv`, for the first value.
    ///
    /// # Safety
    /// The context is current, and `pname` has at most 16 values.
    pub unsafe fn integer(&self, pname: u32) -> u32 {
        let mut values = [0; 16];
        // SAFETY: the caller's promise.
        unsafe { (self.GetIntegerv)(pname, values.as_mut_ptr()) };
        values[0].cast_unsigned()
    }

    /// `glGetString`.
    ///
    /// # Safety
    /// The context is current.
    pub unsafe fn string(&self, name: u32) -> String {
        // SAFETY: the caller's promise; GL returns null or a C string.
        let text = unsafe { (self.GetString)(name).as_ref().map(|text| CStr::from_ptr(text)) };
        text.unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// An argument in its C form, which may point into `padding`.
trait ToC<Raw> {
    fn to_c(&self, padding: &mut [u32; 4]) -> Raw;
}

macro_rules! by_value {
    ($($type:ty => $raw:ty),*) => {$(
        impl ToC<$raw> for $type {
            #[inline(always)]
            fn to_c(&self, _: &mut [u32; 4]) -> $raw {
                (*self).into()
            }
        }
    )*};
}

by_value!(bool => u8, u16 => u16, i32 => i32, u32 => u32, f32 => f32, f64 => f64);

impl ToC<*const f64> for [f64; 4] {
    #[inline(always)]
    fn to_c(&self, _: &mut [u32; 4]) -> *const f64 {
        self.as_ptr()
    }
}

/// Short vectors are padded, in case the driver knows a parameter to be longer than dlvm does.
impl<T: bytemuck::Pod> ToC<*const T> for &[T] {
    #[inline(always)]
    fn to_c(&self, padding: &mut [u32; 4]) -> *const T {
        match bytemuck::cast_slice_mut::<u32, T>(padding).get_mut(..self.len()) {
            Some([]) => std::ptr::null(),
            Some(start) if size_of_val(start) < 16 => {
                start.copy_from_slice(self);
                padding.as_ptr().cast()
            }
            _ => self.as_ptr(),
        }
    }
}

macro_rules! command_functions {
    ($($name:ident($($param:ident: $kind:ident $([$len:expr])?),*) $effects:tt;)*) => {
        functions! {
            /// The entry points of the command table.
            CommandFunctions { $($name($(<kinds::$kind as Parameter>::Raw),*);)* }
        }

        impl CommandFunctions {
            /// Whether the command reads its data under the pixel unpack state.
            #[inline(always)]
            pub fn unpacks(command: &Command<'_>) -> bool {
                match command {
                    $(Command::$name { .. } => false $(|| kinds::Kind::$kind.is_unpacked())*,)*
                    _ => false,
                }
            }

            /// Calls the function of a command in the table.
            ///
            /// # Safety
            /// The context is current, the command is complete, and the unpack state is packed.
            #[inline(always)]
            pub unsafe fn call(&self, command: &Command<'_>) {
                match command {
                    // SAFETY: the caller's promise.
                    $(Command::$name { $($param),* } => unsafe { (self.$name)($($param.to_c(&mut [0; 4])),*) },)*
                    _ => {}
                }
            }
        }
    };
}

for_each_command!(command_functions);
