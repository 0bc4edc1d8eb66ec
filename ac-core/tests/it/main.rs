//! Tests of the public interface.

#[cfg(feature = "import")]
mod import;
