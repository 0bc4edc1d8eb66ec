//! The graph editor.
//!
//! Its window is public only for the program and its tests, and may change in any release.

mod app;
mod command;
mod panels;
mod placement;
mod view;
mod viewing;

pub use app::Viewer;
