//! `ac-boxing` as people use it: its commands, and its window without a display.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod commands;
mod training;
mod window;
