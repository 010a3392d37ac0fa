//! The differential check on fixed inputs.

use dlvm_oracle::{Audience, assert_holds, differential, seeded};

#[test]
fn every_tier_agrees_with_the_reference() {
    for seed in 0..1500 {
        assert_holds(&seeded(seed, Audience::Model), differential::check);
    }
}

#[test]
fn primitives_too_large_for_a_batch_agree_too() {
    for seed in 0..6 {
        assert_holds(&seeded(seed, Audience::ModelWithOversizedPrimitives), differential::check);
    }
}

#[test]
fn the_programs_make_every_optimisation_fire() {
    let stats = |seed| differential::check_with_stats(&seeded(seed, Audience::Model)).unwrap();
    let all: Vec<_> = (0..200).map(stats).collect();
    let count = |holds: fn(&dlvm::Stats) -> bool| all.iter().filter(|stats| holds(stats)).count();
    assert!(count(|stats| stats.native_calls > 0) > 100);
    assert!(count(|stats| stats.plain_calls > 0 && stats.vm_calls > 0) > 10);
    assert!(count(|stats| stats.sent_draws < stats.recorded_draws) > 50);
    assert!(count(|stats| stats.culled_draws > 0) > 10);
}
