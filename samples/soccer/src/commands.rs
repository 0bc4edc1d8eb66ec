//! The commands: parse, call the sample, print.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use ac_core::words;
use ac_samples::common::output;
use ac_samples::soccer::{self, Pairing, Tally, Team, experiment, game::Position};
use anyhow::{Result, ensure};
use clap::{Args, Subcommand, builder::RangedI64ValueParser, value_parser};

use crate::live;

pub(crate) const TEAMS: &str = "A TEAM is a knowledge file, `builtin`, `random`, `chasing` (who all run after \
    the ball), or a scripted trainer: `passing`, `direct` or `wings`.";

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Print the soccer profile
    Profile,
    /// Record a team: a row for each outfield player ten times a second, and a take for each in each match
    #[command(after_help = TEAMS)]
    Record(Record),
    /// Play matches of three minutes, and count the goals
    #[command(after_help = TEAMS)]
    Match(Match),
    /// Learn a team from each scripted trainer, and measure its skill and its manner
    Experiment(Experiment),
}

#[derive(Debug, Args)]
pub(crate) struct Record {
    #[command(flatten)]
    who: Who,
    /// How long to play
    #[arg(long, default_value_t = 30.0, value_name = "N", value_parser = minutes)]
    minutes: f64,
    /// The recording to write; `-` prints it
    #[arg(short, long, value_name = "FILE.csv")]
    output: PathBuf,
    /// Replace another recording of that name
    #[arg(long)]
    force: bool,
    /// Play at the game's own speed into a new file, for ac-gameviewer to follow. The team's knowledge is picked up
    /// whenever it is saved
    #[arg(long, conflicts_with = "force")]
    live: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Match {
    #[command(flatten)]
    who: Who,
    /// How many to play
    #[arg(long, default_value_t = 100, value_name = "N", value_parser = matches())]
    matches: u32,
    /// Also record the team in these matches
    #[arg(long, value_name = "FILE.csv")]
    record: Option<PathBuf>,
    /// Replace another recording of that name
    #[arg(long, requires = "record")]
    force: bool,
    /// Print one JSON document. Its `score` is the mean goal difference
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Experiment {
    /// Decides every match
    #[arg(long, default_value_t = 2010, value_name = "N")]
    seed: u64,
    /// How long each trainer is recorded
    #[arg(long, default_value_t = 30.0, value_name = "N", value_parser = minutes)]
    minutes: f64,
    /// Matches for each result
    #[arg(long, default_value_t = 100, value_name = "N", value_parser = matches())]
    matches: u32,
    /// Learn nothing, and test passing.ac, direct.ac and wings.ac in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "minutes")]
    knowledge: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Args)]
struct Who {
    /// Who is recorded or measured
    #[arg(long, value_name = "TEAM")]
    team: PathBuf,
    /// Whom they play
    #[arg(long, default_value = "builtin", value_name = "TEAM")]
    opponent: PathBuf,
    /// The same seed gives the same matches
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
}

impl Who {
    fn pairing(&self) -> Result<Pairing> {
        Ok(Pairing::new(Team::open(&self.team)?, self.seed).against(Team::open(&self.opponent)?))
    }
}

fn minutes(text: &str) -> Result<f64> {
    let minutes = text.parse()?;
    soccer::ticks_in(minutes)?;
    Ok(minutes)
}

fn matches() -> RangedI64ValueParser<u32> {
    value_parser!(u32).range(1..=1_000_000)
}

impl Command {
    pub(crate) fn run(self, out: &mut impl Write) -> Result<()> {
        match self {
            Self::Profile => out.write_all(soccer::PROFILE.as_bytes())?,
            Self::Record(record) => record.run(out)?,
            Self::Match(matches) => matches.run(out)?,
            Self::Experiment(experiment) => experiment.run(out)?,
        }
        Ok(out.flush()?)
    }
}

impl Record {
    fn run(self, out: &mut impl Write) -> Result<()> {
        let Self { who, minutes, output: path, force, live } = self;
        let pairing = who.pairing()?;
        if path == Path::new("-") {
            ensure!(!live, "-o -: --live needs a file for ac-gameviewer to follow; name a .csv file");
            return Ok(output::print(|file| pairing.record(minutes, file), out)?);
        }
        output::protect(&path, "csv")?;
        if live {
            live::record(&pairing, &who.team, minutes, &path)?;
        } else {
            output::save(|file| pairing.record(minutes, file), &path, force)?;
        }
        let rows = soccer::ticks_in(minutes)? as usize * Position::OUTFIELD.len();
        Ok(writeln!(out, "Wrote {} to {}", words::count(rows, "row"), path.display())?)
    }
}

impl Match {
    fn run(self, out: &mut impl Write) -> Result<()> {
        let pairing = self.who.pairing()?;
        if let Some(path) = &self.record {
            output::protect(path, "csv")?;
            output::save(|file| pairing.record_matches(self.matches, file), path, self.force)?;
        }
        let tally = pairing.matches(self.matches)?;
        if self.json {
            writeln!(out, "{}", serde_json::to_string(&tally)?)?;
        } else {
            print_tally(&self.who, &tally, out)?;
        }
        Ok(())
    }
}

fn print_tally(who: &Who, tally: &Tally, out: &mut impl Write) -> io::Result<()> {
    let [ours, theirs] = tally.goals();
    writeln!(out, "{} against {}", who.team.display(), who.opponent.display())?;
    writeln!(out, "wins   {:4}\ndraws  {:4}\nlosses {:4}", tally.wins(), tally.draws(), tally.losses())?;
    write!(out, "goals a match: {ours:.2} for, {theirs:.2} against, a difference of {:+.2}", tally.score())?;
    match tally.error() {
        Some(error) => writeln!(out, " ± {error:.2}"),
        None => writeln!(out),
    }
}

impl Experiment {
    fn run(self, out: &mut impl Write) -> Result<()> {
        let settings = experiment::Settings::new(self.seed, self.minutes, self.matches);
        eprintln!("Playing the trainers' matches and the agents'...");
        let report = match &self.knowledge {
            Some(folder) => experiment::run_with(settings, |trainer| {
                Team::open(folder.join(format!("{}.ac", trainer.name())))
            })?,
            None => experiment::run(settings)?,
        };
        if self.json {
            writeln!(out, "{}", serde_json::to_string(&report)?)?;
        } else {
            write!(out, "{report}")?;
        }
        Ok(())
    }
}
