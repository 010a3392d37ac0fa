//! The bodies of the fuzz targets, which the ordinary tests run too. See `docs/fuzzing.md`.

#[cfg(feature = "capi")]
pub mod capi;
pub mod passes;
pub mod script;
