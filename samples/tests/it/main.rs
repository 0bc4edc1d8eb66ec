//! The boxing sample, through its public interface.

mod agents;
mod profiles;
mod rules;
mod scripted;
