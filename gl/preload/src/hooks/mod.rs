//! The functions that the drop-in understands.

/// Exports functions in place of GL's, GLX's or EGL's. A body reaches the real function as `$real`.
///
/// The bodies are `unsafe` throughout, and all for one reason: the caller keeps the contract of the
/// function that is replaced, which covers its pointers and the call of the real one.
macro_rules! hooks {
    ($real:ident; $(fn $name:ident($($param:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        #[unsafe(no_mangle)]
        #[allow(unused_unsafe)]
        unsafe extern "C" fn $name($($param: $type),*) $(-> $result)? {
            // SAFETY: see the macro.
            unsafe {
                let $real = |$($param: $type),*| real!(stringify!($name); fn($($type),*) $(-> $result)?)($($param),*);
                $body
            }
        }
    )*};
}

mod arrays;
mod commands;
mod lists;
mod loaders;
mod objects;
pub mod shaders;
mod window_system;
