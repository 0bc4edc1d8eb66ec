//! The boxing sample, through its public interface.

mod rules;
mod scripted;
