//! The graph editor.
