//! Defines, heats and deletes a million lists, and prints what the process holds along the way.

use std::{fs, io};

use dlvm::Tier;
use dlvm_benches::{context, define_object};

const CYCLES: u32 = 1_000_000;
const REPORTS: u32 = 10;
/// Enough calls for a list to be given native code.
const CALLS: u32 = 600;
/// Lists live this many cycles, so that those of one module do not all go at once.
const LIFETIME: u32 = 16;
/// A shape is in use for this many cycles, so that code keeps being made and freed.
const CYCLES_PER_SHAPE: u32 = 1000;

fn main() -> io::Result<()> {
    let mut gl = context(Tier::Auto);
    println!("   cycles  functions  native calls  mappings  resident");
    for name in 1..=CYCLES {
        define_object(&mut gl, name, (name / CYCLES_PER_SHAPE).into());
        (0..CALLS).for_each(|_| gl.call_list(name));
        gl.flush();
        gl.delete_lists(name.saturating_sub(LIFETIME), 1);
        if name.is_multiple_of(CYCLES / REPORTS) {
            let mappings = fs::read_to_string("/proc/self/maps")?.lines().count();
            let status = fs::read_to_string("/proc/self/status")?;
            let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
            let stats = gl.stats();
            println!(
                "{name:9}  {:9}  {:12}  {mappings:8}  {}",
                stats.jit.functions,
                stats.native_calls,
                resident.unwrap_or_default().trim()
            );
        }
    }
    Ok(())
}
