//! The commands: parse, call the sample, print.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use ac_samples::common::{
    Contestant,
    commands::{Experiment, Match, Record},
    output,
};
use ac_samples::soccer::{self, Pairing, Team, experiment, game::Position};
use anyhow::{Result, ensure};
use clap::Subcommand;

use crate::live;

pub(crate) const TEAMS: &str = "A TEAM is a knowledge file, `builtin`, `random`, `chasing` (who all run after \
    the ball), or a scripted trainer: `passing`, `direct` or `wings`.";

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Print the soccer profile
    Profile,
    /// Record a team: a row for each outfield player ten times a second, and a take for each in each match
    #[command(after_help = TEAMS)]
    #[group(skip)]
    Record {
        #[command(flatten)]
        options: Record<Team>,
        /// Play at the game's own speed into a new file, for ac-gameviewer to follow. The team's knowledge is picked up
        /// whenever it is saved
        #[arg(long, conflicts_with = "force")]
        live: bool,
    },
    /// Play matches of three minutes, and count the goals
    #[command(after_help = TEAMS)]
    Match(Match<Team>),
    /// Learn a team from each scripted trainer, and measure its skill and its manner
    #[group(skip)]
    Experiment {
        #[command(flatten)]
        options: Experiment<Team>,
        /// Learn nothing, and test passing.ac, direct.ac and wings.ac in this folder
        #[arg(long, value_name = "DIR", conflicts_with = "minutes")]
        knowledge: Option<PathBuf>,
    },
}

impl Command {
    pub(crate) fn run(self, out: &mut impl Write) -> Result<()> {
        match self {
            Self::Profile => out.write_all(soccer::PROFILE.as_bytes())?,
            Self::Record { options, live } => record(&options, live, out)?,
            Self::Match(options) => {
                options.run(
                    |pairing, matches, file| pairing.record_matches(matches, file),
                    Pairing::matches,
                    out,
                )?;
            }
            Self::Experiment { options, knowledge: None } => drop(options.run(experiment::run, out)?),
            Self::Experiment { options, knowledge: Some(folder) } => {
                let pupil = |trainer: &Team| Team::open(folder.join(format!("{}.ac", trainer.name())));
                options.run(|settings| experiment::run_with(settings, pupil), out)?;
            }
        }
        Ok(out.flush()?)
    }
}

fn record(options: &Record<Team>, live: bool, out: &mut impl Write) -> Result<()> {
    let (pairing, minutes, path) = (options.who.pairing()?, options.minutes, &options.output);
    let rows = soccer::ticks_in(minutes)? as usize * Position::OUTFIELD.len();
    if !live {
        return options.run(rows, |file| pairing.record(minutes, file), out);
    }
    ensure!(
        path != Path::new("-"),
        "-o -: --live needs a file for ac-gameviewer to follow; name a .csv file"
    );
    output::protect(path, "csv")?;
    live::record(&pairing, &options.who.own, minutes, path)?;
    options.report(rows, out)
}
