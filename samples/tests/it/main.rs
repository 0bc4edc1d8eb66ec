//! The boxing sample, through its public interface.

mod agents;
mod experiment;
mod profiles;
mod rules;
mod scripted;
