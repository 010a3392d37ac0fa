//! The bodies of the fuzz targets, which the ordinary tests run too. See `docs/fuzzing.md`.

pub mod capi;
pub mod passes;
