//! Seeded property tests: the fast code against a literal model, on random profiles and play.

mod deciding;
mod editing;
mod live;
mod model;
pub(crate) mod random;
