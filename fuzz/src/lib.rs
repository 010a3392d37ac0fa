//! The bodies of the fuzz targets, which the ordinary tests run too. See `docs/fuzzing.md`.

#[cfg(feature = "capi")]
pub mod capi;
pub mod passes;
pub mod script;

/// Makes one mutation in four a wholly new input. Random bytes already stand for a rich program,
/// while small edits take minutes to grow one from an empty corpus.
#[macro_export]
macro_rules! often_start_afresh {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            if !seed.is_multiple_of(4) {
                return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
            }
            let fresh = dlvm_oracle::seeded_bytes(seed.into());
            let size = fresh.len().min(max_size);
            data[..size].copy_from_slice(&fresh[..size]);
            size
        });
    };
}
