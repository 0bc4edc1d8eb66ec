//! The command line: it parses, calls `ac-core` and prints.

mod commands;
mod console;
mod inputs;
mod paths;
mod rewards;
mod table;
mod trials;

use std::process::ExitCode;

use clap::Parser;

use crate::{commands::Command, console::Console};

/// Learns how people play from their recordings, and shows and shapes what was learned
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  ac-processor demo tour                                # see everything work on the boxing sample
  ac-processor init logs -o game.toml                   # draft a profile for your own game
  ac-processor learn logs --profile game.toml -o game.ac

Exit status: 0 done, 1 failed, 2 wrong usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print JSON instead of text
    #[arg(long, global = true, display_order = 900)]
    json: bool,
}

fn main() -> ExitCode {
    // Windows' shells leave `logs\*.csv` to the program.
    let outcome = match Cli::try_parse_from(wild::args_os()) {
        Ok(Cli { command, json }) => command.run(&Console::new(json)),
        Err(usage) if usage.use_stderr() => {
            console::complain(usage.to_string().trim_end());
            return ExitCode::from(2);
        }
        Err(help) => console::unless_pipe_closed(help.print()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::complain(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
