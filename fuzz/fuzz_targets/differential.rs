//! Structured programs give the same result on the reference replayer and on every tier.

#![no_main]

use dlvm_oracle::{Audience, assert_holds, differential, generate};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_holds(&generate(bytes, Audience::Model), differential::check);
});

dlvm_fuzz::often_start_afresh!();
