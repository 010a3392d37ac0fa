//! `dlvm-gltf-host SCRIPT.dl MODEL.glb [LIST...]`.

use std::fs::{self, File};

use anyhow::{Context, bail, ensure};

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [script, model, lists @ ..] = &arguments[..] else {
        bail!("usage: dlvm-gltf-host SCRIPT.dl MODEL.glb [LIST...]");
    };
    ensure!(model.ends_with(".glb"), "{model}: the model's name should end in .glb");
    let number = |list: &String| list.parse().with_context(|| format!("{list} is no list number"));
    let lists = lists.iter().map(number).collect::<Result<Vec<u32>, _>>()?;
    let input = File::open(script).with_context(|| format!("cannot open {script}"))?;
    let bytes = dlvm_gltf_host::export(input, &lists).with_context(|| script.clone())?;
    fs::write(model, bytes).with_context(|| format!("cannot write {model}"))
}
