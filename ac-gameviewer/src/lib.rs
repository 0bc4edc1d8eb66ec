//! The game viewer: step through a recording, see why each action was chosen, and tune the levels.
//!
//! It is a library so that tests and benchmarks can drive the whole window without a display.

mod app;
mod autotune;
mod blind;
mod bookmarks;
mod colours;
mod command;
mod document;
mod expectation;
mod game;
mod panels;
mod playhead;
mod plots;
mod recordings;
mod session;
mod stage;
mod timeline;
mod transport;

pub use app::{GameViewer, PROGRAM, Start};
pub use command::{Command, Mark, Tab};
