//! `ac-gameviewer [KB] [LOG]`.

#![windows_subsystem = "windows"]

use std::process::ExitCode;

use ac_gameviewer::{GameViewer, PROGRAM, Start};
use ac_ui::kit::{self, Store};
use clap::Parser;

/// Step through a game, see why each action was chosen, and tune the confidence levels.
///
/// With no files, it opens a match of the boxing sample's agent.
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    start: Start,
}

fn main() -> ExitCode {
    let Args { start } = kit::terminal::arguments();
    let instead = "`ac-processor explain` and `ac-processor evaluate` give the same answers as text.";
    kit::run(PROGRAM, instead, |ctx| GameViewer::new(ctx, Store::of(PROGRAM), start))
}
