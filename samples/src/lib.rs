//! Sample games for behaviour capture, built on the public interface of `ac-core` alone.

pub mod boxing;
pub mod common;
pub mod soccer;
