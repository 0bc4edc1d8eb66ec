//! Tests of the public interface.

mod blind;
#[cfg(feature = "import")]
mod import;
mod stage;
mod tuning;
