//! The graph editor, and the parts of it that the suite's other windows share: the graph canvas, the
//! [`theme`], some [`widgets`], and a [`kit`] for files, background work and unsaved changes.

pub mod kit;
pub mod theme;
pub mod widgets;
