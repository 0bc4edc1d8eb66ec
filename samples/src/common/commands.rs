//! The options and the work that the samples' commands have in common.

use std::{
    fmt::Display,
    io::Write,
    marker::PhantomData,
    path::{Path, PathBuf},
};

use ac_core::words;
use anyhow::Result;
use clap::{Args, builder::RangedI64ValueParser, value_parser};

use super::{Contestant, Pairing, Settings, output};

/// Who plays whom.
#[derive(Debug, Args)]
pub struct Who<C: Contestant> {
    /// Who is recorded or measured
    #[arg(long = C::SPORT.contestant[0], value_name = C::SPORT.contestant[1])]
    pub own: PathBuf,
    /// Whom they play
    #[arg(long, default_value = "builtin", value_name = C::SPORT.contestant[1])]
    opponent: PathBuf,
    /// The same seed gives the same play
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    #[arg(skip)]
    contestant: PhantomData<C>,
}

impl<C: Contestant> Who<C> {
    /// Opens both.
    pub fn pairing(&self) -> Result<Pairing<C>> {
        Ok(Pairing::new(C::open(&self.own)?, self.seed).against(C::open(&self.opponent)?))
    }
}

/// The options of `record`.
#[derive(Debug, Args)]
pub struct Record<C: Contestant> {
    /// Who plays whom.
    #[command(flatten)]
    pub who: Who<C>,
    /// How long to play
    #[arg(long, default_value = C::SPORT.usual_minutes, value_name = "N", value_parser = minutes::<C>)]
    pub minutes: f64,
    /// The recording to write; `-` prints it
    #[arg(short, long, value_name = "FILE.csv")]
    pub output: PathBuf,
    /// Replace another recording of that name
    #[arg(long)]
    force: bool,
}

impl<C: Contestant> Record<C> {
    /// Prints or saves what `record` writes, which is this many `rows`.
    pub fn run(
        &self,
        rows: usize,
        record: impl Fn(&mut dyn Write) -> ac_core::Result<()>,
        out: &mut impl Write,
    ) -> Result<()> {
        if self.output == Path::new("-") {
            return Ok(output::print(record, out)?);
        }
        output::save(record, &self.output, self.force)?;
        self.report(rows, out)
    }

    /// Says that the recording has been written.
    pub fn report(&self, rows: usize, out: &mut impl Write) -> Result<()> {
        Ok(writeln!(out, "Wrote {} to {}", words::count(rows, "row"), self.output.display())?)
    }
}

/// The options of `match`.
#[derive(Debug, Args)]
pub struct Match<C: Contestant> {
    #[command(flatten)]
    who: Who<C>,
    /// How many to play
    #[arg(long, default_value_t = 100, value_name = "N", value_parser = matches())]
    matches: u32,
    /// Also record these matches
    #[arg(long, value_name = "FILE.csv")]
    record: Option<PathBuf>,
    /// Replace another recording of that name
    #[arg(long, requires = "record")]
    force: bool,
    /// Print one JSON document. Its `score` is the mean lead at the end of a match
    #[arg(long)]
    json: bool,
}

impl<C: Contestant> Match<C> {
    /// Has `record` write the matches if that is asked for, and prints the tally that `play` gives.
    pub fn run<T: Display + serde::Serialize>(
        &self,
        record: impl Fn(&Pairing<C>, u32, &mut dyn Write) -> ac_core::Result<()>,
        play: impl Fn(&Pairing<C>, u32) -> ac_core::Result<T>,
        out: &mut impl Write,
    ) -> Result<()> {
        let pairing = self.who.pairing()?;
        if let Some(path) = &self.record {
            output::save(|file| record(&pairing, self.matches, file), path, self.force)?;
        }
        let tally = play(&pairing, self.matches)?;
        if !self.json {
            writeln!(out, "{} against {}", self.who.own.display(), self.who.opponent.display())?;
        }
        print(&tally, self.json, out)
    }
}

/// The options of `experiment`.
#[derive(Debug, Args)]
pub struct Experiment<C: Contestant> {
    /// Decides every match
    #[arg(long, default_value_t = 2010, value_name = "N")]
    seed: u64,
    /// How long each trainer is recorded
    #[arg(long, default_value = C::SPORT.usual_minutes, value_name = "N", value_parser = minutes::<C>)]
    minutes: f64,
    /// Matches for each result
    #[arg(long, default_value_t = 100, value_name = "N", value_parser = matches())]
    matches: u32,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[arg(skip)]
    contestant: PhantomData<C>,
}

impl<C: Contestant> Experiment<C> {
    /// Prints and gives the report that `run` makes.
    pub fn run<R: Display + serde::Serialize>(
        &self,
        run: impl FnOnce(Settings) -> ac_core::Result<R>,
        out: &mut impl Write,
    ) -> Result<R> {
        eprintln!("Playing the trainers' matches and the agents'...");
        let report = run(Settings { seed: self.seed, minutes: self.minutes, matches: self.matches })?;
        print(&report, self.json, out).map(|()| report)
    }
}

fn print(result: &(impl Display + serde::Serialize), json: bool, out: &mut impl Write) -> Result<()> {
    match json {
        true => Ok(writeln!(out, "{}", serde_json::to_string(result)?)?),
        false => Ok(write!(out, "{result}")?),
    }
}

fn minutes<C: Contestant>(text: &str) -> Result<f64> {
    let minutes = text.parse()?;
    C::SPORT.frames_in(minutes)?;
    Ok(minutes)
}

fn matches() -> RangedI64ValueParser<u32> {
    value_parser!(u32).range(1..=1_000_000)
}
