//! Tests of the public interface.

mod blind;
mod explore;
#[cfg(feature = "import")]
mod import;
mod picture;
mod stage;
mod tuning;
