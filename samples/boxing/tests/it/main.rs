//! `ac-boxing` as people use it: its commands, and its window without a display.

mod commands;
mod window;
