//! Any sequence of calls through the C API keeps to the memory that it is given.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    dlvm_fuzz::capi::run(bytes);
});

dlvm_fuzz::often_start_afresh!();
