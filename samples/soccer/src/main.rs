//! `ac-soccer`: the soccer sample's commands. Its matches are watched in ac-gameviewer.

mod commands;
mod live;

use std::{io, process::ExitCode};

use clap::Parser;

const PROGRAM: &str = "ac-soccer";

/// Record five-a-side soccer, and play matches with teams of agents. Watch the recordings in ac-gameviewer.
#[derive(Debug, Parser)]
#[command(name = PROGRAM, version, after_help = commands::TEAMS)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let Err(error) = Arguments::parse_from(wild::args_os()).command.run(&mut io::stdout().lock()) else {
        return ExitCode::SUCCESS;
    };
    // Whoever was reading has seen enough.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("{PROGRAM}: {error:#}");
    ExitCode::FAILURE
}
