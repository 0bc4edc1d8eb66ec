//! Tests of the public interface.

mod blind;
mod explore;
#[cfg(feature = "import")]
mod import;
mod stage;
mod tuning;
