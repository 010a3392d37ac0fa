//! The generator's programs on the system's driver. `DLVM_SEEDS=N` runs more of them.

use dlvm_oracle::{Audience, assert_holds, driver, seeded};

#[test]
fn lists_match_immediate_mode() {
    let seeds = std::env::var("DLVM_SEEDS").map_or(30, |seeds| seeds.parse().expect("a number"));
    for seed in 0..seeds {
        assert_holds(&seeded(seed, Audience::Driver), driver::check);
    }
}
