//! The C interface called from Rust, and what only a counting allocator can show.
#![allow(unsafe_code, reason = "an allocator and C's pointers need it")]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod allocation;
mod counting;
mod interface;
mod support;
