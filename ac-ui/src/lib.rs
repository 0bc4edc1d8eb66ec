//! What the suite's windows share.
//!
//! Its items are public for the suite's own programs and their tests, and may change in any release.

#[cfg(feature = "canvas")]
pub mod canvas;
pub mod document;
pub mod edits;
pub mod kit;
mod naming;
pub mod play_it;
mod rules;
pub mod shell;
pub mod stage;
pub mod studio;
pub mod theme;
pub mod widgets;
