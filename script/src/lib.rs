//! Scripts of GL calls, written as in C.
