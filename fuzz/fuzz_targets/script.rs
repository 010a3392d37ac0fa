//! The readers of scripts and of IR never panic or hang.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    dlvm_fuzz::script::run_script(text);
    dlvm_fuzz::script::read_ir(text);
});
