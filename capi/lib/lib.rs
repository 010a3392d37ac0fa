//! Links the functions of `dlvm-capi` into `libdlvm.so` and `libdlvm.a`.

extern crate dlvm_capi;
