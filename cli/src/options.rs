//! The flags that several subcommands share.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dlvm::{Stage, Tier};
use dlvm_script::{STAGES, stage_named};

/// The tiers that can be forced, by name.
pub const TIERS: [(&str, Tier); 3] = [("plain", Tier::Plain), ("vm", Tier::Vm), ("jit", Tier::Jit)];

fn tier_parser() -> impl TypedValueParser<Value = Tier> {
    PossibleValuesParser::new(TIERS.map(|(name, _)| name)).try_map(|name| {
        TIERS.iter().find(|(known, _)| *known == name).map(|&(_, tier)| tier).ok_or("no such tier")
    })
}

fn stage_parser() -> impl TypedValueParser<Value = Stage> {
    PossibleValuesParser::new(STAGES.map(|(name, _)| name))
        .try_map(|name| stage_named(&name).ok_or("no such stage"))
}

/// How lists run, and what is reported about it.
#[derive(Args, Clone, Debug)]
pub struct EngineOptions {
    /// Run every list on one tier: as recorded, as optimised bytecode, or as native code
    #[arg(long, value_parser = tier_parser())]
    pub tier: Option<Tier>,

    /// Merge draws across matrix commands, which may change a few pixels
    #[arg(long)]
    pub relaxed: bool,

    /// Report calls, draws and the hottest lists
    #[arg(long)]
    pub stats: bool,

    /// Report as JSON, with the statistics
    #[arg(long)]
    pub json: bool,
}

/// Which lists to dump, and how.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Dumps")]
pub struct DumpFlags {
    /// Print each list at these stages, separated by commas [default: ssa,optimized]
    #[arg(
        long,
        value_name = "STAGE",
        value_parser = stage_parser(),
        num_args = 0..=1,
        require_equals = true,
        value_delimiter = ',',
        default_missing_value = "ssa,optimized"
    )]
    pub dump_ir: Vec<Stage>,

    /// Dump only these lists, separated by commas
    #[arg(long, value_name = "N", value_delimiter = ',', requires = "dump_ir")]
    pub list: Vec<u32>,

    /// Write the dumps to a file
    #[arg(long, value_name = "FILE", requires = "dump_ir")]
    pub dump_file: Option<PathBuf>,

    /// Show every vertex and pixel instead of a summary
    #[arg(long, requires = "dump_ir")]
    pub dump_data: bool,
}

impl DumpFlags {
    /// Whether this list is to be dumped.
    pub fn selects(&self, name: u32) -> bool {
        !self.dump_ir.is_empty() && (self.list.is_empty() || self.list.contains(&name))
    }
}
