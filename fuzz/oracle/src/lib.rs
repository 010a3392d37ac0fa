//! What dlvm is tested against. `docs/fuzzing.md` says how to run it.
//!
//! A [`Case`] is a random GL program. It runs once on the [`Reference`] replayer and once on each
//! tier, each time over a fresh [`Model`] of GL, and the models' events must agree.

mod case;
mod compare;
pub mod differential;
mod generate;
mod minimize;
mod model;
mod reference;
mod run;

pub use case::{Case, Setup, Step};
pub use generate::{Audience, SWITCHES, generate, seeded, seeded_bytes};
pub use minimize::assert_holds;
pub use model::{HostAction, Model};
pub use reference::Reference;
pub use run::{Engine, Observer, run};
