//! Seeded property tests of each part of the core against a simple model.

mod limits;
mod naive_pattern;
mod pattern;
mod rules;
mod stack;
mod table;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        ..Config::default()
    }
}
