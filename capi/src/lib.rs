//! The C API of dlvm.
