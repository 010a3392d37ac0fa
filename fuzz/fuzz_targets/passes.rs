//! The verifier holds after each pass, and printed IR parses back to itself.

#![no_main]

use dlvm_oracle::{Audience, assert_holds, generate};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_holds(&generate(bytes, Audience::Model), dlvm_fuzz::passes::check);
});

dlvm_fuzz::often_start_afresh!();
