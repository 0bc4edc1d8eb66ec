//! Tests of the real program, each in a temporary folder.
#![allow(clippy::unwrap_used)]

mod bad_input;
mod characters;
mod checking;
mod contrast;
mod corrections;
mod demo;
mod drafting;
mod editing;
mod example;
mod exporting;
mod following;
mod interface;
mod json_fields;
mod melee;
mod mistakes;
mod nearest;
mod practise;
mod public_logs;
mod retraining;
mod saving;
mod strangers;
mod support;
mod trial;
