//! What the suite's windows share.
//!
//! The library's interface is the [`theme`] and, with the `canvas` feature, the graph canvas. The modules hidden from
//! these docs are public only for the suite's programs and their tests, and may change in any release.

#[cfg(feature = "canvas")]
pub mod canvas;
#[doc(hidden)]
pub mod document;
#[doc(hidden)]
pub mod edits;
#[doc(hidden)]
pub mod kit;
#[doc(hidden)]
pub mod naming;
#[doc(hidden)]
pub mod play_it;
#[doc(hidden)]
pub mod shell;
#[doc(hidden)]
pub mod stage;
#[doc(hidden)]
pub mod studio;
pub mod theme;
#[doc(hidden)]
pub mod widgets;
