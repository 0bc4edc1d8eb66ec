//! `ac-boxing`: the boxing sample's window and commands.

#![windows_subsystem = "windows"]

mod commands;

use std::{io, path::PathBuf, process::ExitCode};

use ac_boxing::Game;
use ac_samples::{boxing::Boxer, common::Contestant};
use ac_ui::kit::{self, terminal};
use clap::Parser;

const PROGRAM: &str = "ac-boxing";

/// Box by keyboard, then fight the agent that learned from you. With no command, opens the window.
#[derive(Debug, Parser)]
#[command(name = PROGRAM, version, args_conflicts_with_subcommands = true, after_help = commands::BOXERS)]
struct Arguments {
    #[command(subcommand)]
    command: Option<commands::Command>,
    /// Whom you fight first [default: weak]
    #[arg(long, value_name = "BOXER")]
    opponent: Option<PathBuf>,
    /// Where your bouts and your agent are kept [default: a folder among your user's data]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Whose agent your boxing trains [default: you]
    #[arg(long, value_name = "NAME")]
    trainer: Option<String>,
}

fn main() -> ExitCode {
    let arguments: Arguments = terminal::arguments();
    let outcome = match arguments.command {
        Some(command) => command.run(&mut terminal::output()).map(|()| ExitCode::SUCCESS),
        None => open_window(arguments.opponent, arguments.folder, arguments.trainer),
    };
    outcome.unwrap_or_else(|error| match error.downcast_ref::<io::Error>() {
        // Whoever was reading has seen enough.
        Some(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        _ => {
            terminal::complain(&format!("{PROGRAM}: {error:#}"));
            ExitCode::FAILURE
        }
    })
}

fn open_window(
    opponent: Option<PathBuf>,
    folder: Option<PathBuf>,
    trainer: Option<String>,
) -> anyhow::Result<ExitCode> {
    let opponent = opponent.map_or(Ok(Boxer::Weak), Boxer::open)?;
    let folder = folder.unwrap_or_else(|| kit::Store::of(PROGRAM).folder().to_owned());
    let seed = std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs());
    let mut game = Game::new(folder, opponent, seed)?;
    trainer.map_or(Ok(()), |name| game.switch_trainer(&name))?;
    let instead = "The commands need none: see `ac-boxing --help`, or try `ac-boxing experiment`.";
    Ok(kit::run(PROGRAM, instead, |_| game))
}
