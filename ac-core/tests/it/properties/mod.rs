//! Property tests: the fast code against a literal model, on random profiles and play.
//!
//! `AC_FUZZ_CASES=100000 AC_FUZZ_SEED=2 cargo test -p ac-core --lib -- fuzz properties` runs longer, on other inputs.

mod adapting;
mod deciding;
mod editing;
mod live;
mod model;
mod random;
mod routes;

use std::cell::RefCell;

use proptest::{
    strategy::Strategy,
    test_runner::{Config, RngSeed, TestRunner},
};

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a whole number"))
}

/// Runs `test` on random inputs, the same on every run. If it panics, the input is shrunk and shown.
pub(crate) fn check<S: Strategy>(cases: u32, inputs: S, test: impl FnMut(S::Value)) {
    let config = Config {
        cases: setting("AC_FUZZ_CASES", cases),
        rng_seed: RngSeed::Fixed(setting("AC_FUZZ_SEED", 1).into()),
        failure_persistence: None,
        ..Config::default()
    };
    let test = RefCell::new(test);
    let result = TestRunner::new(config).run(&inputs, |input| {
        test.borrow_mut()(input);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}
