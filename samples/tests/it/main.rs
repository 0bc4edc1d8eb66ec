//! The boxing sample, through its public interface.

mod profiles;
mod rules;
mod scripted;
