//! The public API: its rules, its limits, and what it does under faults.

mod canvas;
mod capabilities;
mod faults;
mod limits;
mod list_rules;
#[cfg(feature = "jit")]
mod native;
mod optimizations;
mod pace;
#[cfg(target_os = "linux")]
mod process;
mod relaxed;
mod threads;
#[cfg(feature = "jit")]
mod tiering;
