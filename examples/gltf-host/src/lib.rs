//! A dlvm host with no GL: it runs a script and turns its display lists into a glTF model.
//!
//! ```sh
//! cargo run -p dlvm-gltf-host -- SCRIPT.dl MODEL.glb [LIST...]
//! ```

mod collector;
mod model;

use std::io::Read;

use anyhow::{bail, ensure};
use dlvm::{Config, Context, ShareGroup, Slots, Tier};

use crate::collector::{Collector, Part};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding-rust.md")]
struct EmbeddingGuide;

/// A binary glTF file with a node for each of `lists`, as it draws from GL's initial state. With
/// no lists, it has one node for what the script draws after its last `glClear`.
pub fn export(script: impl Read, lists: &[u32]) -> anyhow::Result<Vec<u8>> {
    let group = ShareGroup::default();
    let drawn = collect(&group, |gl| {
        dlvm_script::read(script, gl)?.iter().for_each(|warning| eprintln!("{warning}"));
        Ok(())
    })?;
    if lists.is_empty() {
        ensure!(!drawn.is_empty(), "the script draws nothing; name some of {:?}", group.names());
        return model::to_glb([("script".to_owned(), drawn)]);
    }
    let node = |&list: &u32| {
        let parts = collect(&group, |gl| {
            gl.call_list(list);
            Ok(())
        })?;
        ensure!(!parts.is_empty(), "list {list} draws nothing");
        Ok((format!("list {list}"), parts))
    };
    model::to_glb(lists.iter().map(node).collect::<Result<Vec<_>, _>>()?)
}

/// What a new context in the group draws.
fn collect(
    group: &ShareGroup,
    draw: impl FnOnce(&mut Context<Collector>) -> anyhow::Result<()>,
) -> anyhow::Result<Vec<Part>> {
    // Each list runs too seldom to get hot by itself.
    let config = Config { tier: Tier::Vm, ..Config::default() };
    let mut gl = Context::in_group(Collector::default(), group, config);
    // A model has no view volume, so nothing may be culled.
    gl.invalidate(Slots::MOVES_VERTICES);
    draw(&mut gl)?;
    gl.flush();
    if let Some(error) = gl.backend().error {
        bail!("the script raises {error}");
    }
    Ok(std::mem::take(&mut gl.backend_mut().parts))
}
