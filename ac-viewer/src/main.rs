//! The `ac-viewer` program.

#![windows_subsystem = "windows"]

use std::{path::PathBuf, process::ExitCode};

use ac_ui::{
    kit::{self, Store, terminal},
    studio,
};
use ac_viewer::Viewer;
use clap::{CommandFactory, Parser, error::ErrorKind};

/// See, edit, prune and merge acting graphs
#[derive(Parser)]
#[command(version)]
struct Args {
    /// The knowledge file to open, or recordings or folders to make a new agent from [default: the boxing sample]
    #[arg(value_name = "KB")]
    files: Vec<PathBuf>,
}

fn main() -> ExitCode {
    let Args { files } = terminal::arguments();
    if files.len() > 1
        && let Some(other) = files.iter().find(|path| !studio::holds_recordings(path))
    {
        let cause =
            format!("{} is no recording; give one knowledge file, or only recordings", other.display());
        terminal::exit_with(&Args::command().error(ErrorKind::TooManyValues, cause));
    }
    let instead = "To draw a graph without a window, run: ac-processor export KB -o graph.svg";
    kit::run("ac-viewer", instead, |ctx| Viewer::new(ctx, Store::of("ac-viewer"), files))
}
