//! The graph editor.
//!
//! [`canvas`], [`theme`] and [`Neighbourhood`] are those of `ac-ui`, which is all that a window of your own needs.
//! The editor's window is hidden from these docs: it is public only for the program and its tests, and may change in
//! any release.

mod app;
mod command;
mod panels;
mod placement;
mod view;
mod viewing;

pub use ac_ui::{canvas, canvas::Neighbourhood, theme};
#[doc(hidden)]
pub use app::Viewer;
