//! The viewer, driven through its window without a display.

mod changing;
mod safety;
mod seeing;
mod support;
