//! Acting graphs in an egui window: the graph [`canvas`], its [`theme`], and [`Neighbourhood`], a ready-made
//! view of one decision.
//!
//! Those are the library's interface. The items hidden from these docs (the editor's window, and the dialogs and
//! widgets that the suite's windows share) are public only for the suite's programs and their tests, and may
//! change in any release.

mod app;
pub mod canvas;
#[doc(hidden)]
pub mod kit;
mod neighbourhood;
mod panels;
mod placement;
mod selector_box;
pub mod theme;
mod view;
#[doc(hidden)]
pub mod widgets;

#[doc(hidden)]
pub use app::Viewer;
pub use neighbourhood::Neighbourhood;
#[doc(hidden)]
pub use selector_box::SelectorBox;
