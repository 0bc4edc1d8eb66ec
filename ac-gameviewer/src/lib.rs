//! The game viewer: step through a recording, see why each action was chosen, and tune the levels.
//!
//! This library has no interface to build on. Its items are public only so that the
//! `ac-gameviewer` program, its tests and its benchmark can drive the window, and may change in any release.

mod app;
mod autotune;
mod blind;
mod bookmarks;
mod colours;
mod command;
mod expectation;
mod game;
mod live;
mod panels;
mod playhead;
mod plots;
mod recordings;
mod session;
mod team;
mod timeline;
mod transport;
mod viewport;

pub use app::{GameViewer, PROGRAM, Start};
pub use command::{Command, Mark, Tab};
