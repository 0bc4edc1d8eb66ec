//! `ac-gameviewer [KB] [LOG]`.

#![windows_subsystem = "windows"]

use std::{path::PathBuf, process::ExitCode};

use ac_gameviewer::{GameViewer, PROGRAM, Start};
use ac_ui::kit::{self, Store};
use clap::Parser;

/// Step through a game, see why each action was chosen, and tune the confidence levels.
///
/// With no files, it opens a match of the boxing sample's agent.
#[derive(Parser)]
#[command(version)]
struct Args {
    /// A knowledge file
    #[arg(value_name = "KB")]
    knowledge: Option<PathBuf>,
    /// A recording to follow
    #[arg(value_name = "LOG")]
    recording: Option<PathBuf>,
    /// Follow a recording that the knowledge was learned from, by its name or its hash. It needs no log
    #[arg(long, value_name = "RECORDING", requires = "knowledge", conflicts_with = "recording")]
    learned: Option<String>,
    /// Open at this data row, counted from 0
    #[arg(long, value_name = "N")]
    row: Option<usize>,
    /// Try this profile's levels, filters and stage on the same steps, and save changes to it
    #[arg(long, value_name = "P", requires = "knowledge")]
    profile: Option<PathBuf>,
    /// Let a recording that the knowledge was learned from match its own steps
    #[arg(long)]
    include_self: bool,
}

fn main() -> ExitCode {
    let args: Args = kit::terminal::arguments();
    let mut start = Start::new(Store::of(PROGRAM), Store::of("shared"));
    start.knowledge = args.knowledge;
    start.recording = args.recording;
    start.learned = args.learned;
    start.profile = args.profile;
    start.row = args.row;
    start.include_self = args.include_self;
    let instead = "`ac-processor explain` and `ac-processor evaluate` give the same answers as text.";
    kit::run(PROGRAM, instead, |ctx| GameViewer::new(ctx, start))
}
