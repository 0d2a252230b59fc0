//! Settings for the property tests. The seed is fixed, so a failure happens on every run.

use proptest::test_runner::{Config, RngSeed};

pub fn cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2601),
        failure_persistence: None,
        ..Config::default()
    }
}
