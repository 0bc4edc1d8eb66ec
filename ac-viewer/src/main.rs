//! The `ac-viewer` program.

use std::{path::PathBuf, process::ExitCode};

use ac_ui::kit::{self, Store};
use ac_viewer::Viewer;
use clap::Parser;

/// See, edit, prune and merge acting graphs
#[derive(Parser)]
#[command(version)]
struct Args {
    /// The knowledge file to open, or a recording or folder to make a new agent from [default: the boxing sample]
    #[arg(value_name = "KB")]
    knowledge: Option<PathBuf>,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let instead = "To draw a graph without a window, run: ac-processor export KB -o graph.svg";
    kit::run("ac-viewer", instead, |ctx| Viewer::new(ctx, Store::of("ac-viewer"), args.knowledge))
}
