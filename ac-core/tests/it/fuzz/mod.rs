//! Mutation fuzzing. A reader may refuse its input, but what it accepts must work, and nothing may panic.

mod mutate;
mod readers;

use proptest::strategy::Strategy;

use crate::tests::properties::check;

/// `read` says whether it accepted an input, since a run that is always refused shows little.
fn fuzz(inputs: impl Strategy<Value = Vec<u8>>, read: impl Fn(&[u8]) -> bool) {
    let (mut cases, mut accepted) = (0, 0);
    check(500, inputs, |input| {
        cases += 1;
        accepted += u32::from(read(&input));
    });
    assert!(accepted > 0 && accepted < cases, "the inputs must be both accepted and refused");
}
