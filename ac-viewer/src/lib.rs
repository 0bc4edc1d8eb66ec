//! The graph editor, [`Viewer`], and the parts of it that the suite's other windows share: the graph [`canvas`],
//! the [`theme`], some [`widgets`], and a [`kit`] for files, background work and unsaved changes.

mod app;
pub mod canvas;
pub mod kit;
mod neighbourhood;
mod panels;
mod placement;
mod selector_box;
pub mod theme;
mod view;
pub mod widgets;

pub use app::Viewer;
pub use neighbourhood::Neighbourhood;
pub use selector_box::SelectorBox;
