//! Behaviour-capture agents as a Godot 4 add-on. `docs/godot.md` is the guide.
//!
//! The doc comments of the classes and their members are also what Godot's own help shows.
#![allow(unreachable_pub, reason = "the godot crate makes each property's accessors `pub`")]

mod agent;
mod answer;
mod entry;
mod knowledge;
mod loader;
mod log;
mod paths;
mod recorder;
mod row;
