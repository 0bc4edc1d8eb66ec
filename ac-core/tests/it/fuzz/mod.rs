//! Seeded mutation fuzzing. A reader may refuse its input, but what it accepts must work, and nothing may panic.
//!
//! `AC_FUZZ_CASES=100000 AC_FUZZ_SEED=2 cargo test -p ac-core --test it fuzz` runs longer, on other inputs.

mod mutate;
mod readers;

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
};

use crate::properties::random::Dice;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a whole number"))
}

/// Gives `read` inputs from `make`. It says whether it accepted one, since a run that is always refused shows little.
fn fuzz(make: impl Fn(&mut Dice) -> Vec<u8>, read: impl Fn(&[u8]) -> bool) {
    let (cases, mut dice) = (setting("AC_FUZZ_CASES", 500), Dice(setting("AC_FUZZ_SEED", 1)));
    let (mut accepted, mut faults) = (0, BTreeMap::new());
    for case in 0..cases {
        let input = make(&mut dice);
        match catch_unwind(AssertUnwindSafe(|| read(&input))) {
            Ok(read) => accepted += u64::from(read),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
                let kind: String = text.chars().filter(|letter| !letter.is_ascii_digit()).take(60).collect();
                faults.entry(kind).or_insert(format!("case {case}: {text}\nb\"{}\"", input.escape_ascii()));
            }
        }
    }
    println!("{accepted} of {cases} inputs were accepted");
    assert!(faults.is_empty(), "{}", Vec::from_iter(faults.into_values()).join("\n\n"));
    assert!(accepted > 0 && accepted < cases, "the inputs must be both accepted and refused");
}
