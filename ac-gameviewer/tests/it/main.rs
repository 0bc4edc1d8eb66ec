//! The whole window, driven by keys and clicks without a display.

#![allow(clippy::unwrap_used)]

mod compare;
mod directing;
mod files;
mod kept;
mod live;
mod making;
mod nearest;
mod replay;
mod showing;
mod support;
mod team;
mod tools;
mod trial;
mod tuning;
