//! The commands that need no window.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use ac_core::{files, words};
use ac_samples::boxing::{self, Boxer, Pairing, Tally, experiment, game::Verdict};
use ac_samples::common::output::{self, protect};
use anyhow::Result;
use clap::{Args, Subcommand, value_parser};

pub(crate) const BOXERS: &str = "A BOXER is a knowledge file, `builtin`, `null` (who does nothing), \
    or a scripted trainer: `weak`, `average` or `best`.";

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Print the boxing profile
    Profile {
        /// The variant whose first confidence level is an exact chain search
        #[arg(long)]
        exact_chain: bool,
        /// The profile that the window learns with, which plays well after a minute
        #[arg(long, conflicts_with = "exact_chain")]
        nearest: bool,
    },
    /// Record a boxer: one row a frame, a take per bout
    #[command(after_help = BOXERS)]
    Record {
        #[command(flatten)]
        who: Who,
        /// How long to box
        #[arg(long, default_value_t = 15.0, value_name = "N", value_parser = minutes)]
        minutes: f64,
        /// The recording to write; `-` prints it
        #[arg(short, long, value_name = "FILE.csv")]
        output: PathBuf,
        /// Replace another recording of that name
        #[arg(long)]
        force: bool,
    },
    /// Play matches, and count the wins
    #[command(after_help = BOXERS)]
    Match {
        #[command(flatten)]
        who: Who,
        /// How many to play
        #[arg(long, default_value_t = 100, value_name = "N", value_parser = matches())]
        matches: u32,
        /// Also record the boxer, with a take for each match
        #[arg(long, value_name = "FILE.csv")]
        record: Option<PathBuf>,
        /// Replace another recording of that name
        #[arg(long, requires = "record")]
        force: bool,
        /// Print one JSON document
        #[arg(long)]
        json: bool,
    },
    /// Repeat the papers' experiment with scripted trainers, and try forgetting and reward
    Experiment {
        /// Decides every fight
        #[arg(long, default_value_t = 2010, value_name = "N")]
        seed: u64,
        /// How long each trainer is recorded
        #[arg(long, default_value_t = 15.0, value_name = "N", value_parser = minutes)]
        minutes: f64,
        /// Matches for each result
        #[arg(long, default_value_t = 100, value_name = "N", value_parser = matches())]
        matches: u32,
        /// Where to draw the similarity plot
        #[arg(short, long, default_value = "boxing-similarity.svg", value_name = "FILE.svg")]
        output: PathBuf,
        /// Print one JSON document
        #[arg(long)]
        json: bool,
    },
}

#[derive(Debug, Args)]
pub(crate) struct Who {
    /// Who is recorded or measured
    #[arg(long, value_name = "BOXER")]
    boxer: PathBuf,
    /// Whom they fight
    #[arg(long, default_value = "builtin", value_name = "BOXER")]
    opponent: PathBuf,
    /// The same seed gives the same fights
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
}

impl Who {
    fn pairing(&self) -> Result<Pairing> {
        Ok(Pairing::new(Boxer::open(&self.boxer)?, self.seed).against(Boxer::open(&self.opponent)?))
    }
}

fn minutes(text: &str) -> Result<f64> {
    let minutes = text.parse()?;
    boxing::frames_in(minutes)?;
    Ok(minutes)
}

fn matches() -> clap::builder::RangedI64ValueParser<u32> {
    value_parser!(u32).range(1..=1_000_000)
}

impl Command {
    pub(crate) fn run(self, out: &mut impl Write) -> Result<()> {
        match self {
            Self::Profile { nearest: true, .. } => out.write_all(boxing::PROFILE_NEAREST.as_bytes())?,
            Self::Profile { exact_chain, .. } => {
                out.write_all(
                    if exact_chain { boxing::PROFILE_EXACT_CHAIN } else { boxing::PROFILE }.as_bytes(),
                )?;
            }
            Self::Record { who, minutes, output, .. } if output == Path::new("-") => {
                let pairing = who.pairing()?;
                output::print(|file| pairing.record(minutes, file), out)?;
            }
            Self::Record { who, minutes, output, force } => {
                protect(&output, "csv")?;
                let pairing = who.pairing()?;
                output::save(|file| pairing.record(minutes, file), &output, force)?;
                let rows = words::count(boxing::frames_in(minutes)? as usize, "row");
                writeln!(out, "Wrote {rows} to {}", output.display())?;
            }
            Self::Match { who, matches, record, force, json } => {
                let pairing = who.pairing()?;
                if let Some(path) = &record {
                    protect(path, "csv")?;
                    output::save(|file| pairing.record_matches(matches as usize, file), path, force)?;
                }
                let tally = pairing.matches(matches as usize)?;
                match json {
                    true => writeln!(out, "{}", serde_json::to_string(&tally)?)?,
                    false => print_tally(&who, &tally, out)?,
                }
            }
            Self::Experiment { seed, minutes, matches, output, json } => {
                protect(&output, "svg")?;
                let settings = experiment::Settings::new(seed, minutes, matches as usize);
                eprintln!("Training the agents and playing their matches...");
                let report = experiment::run(settings)?;
                // The figures come first, so that a plot that cannot be written does not cost them.
                match json {
                    true => writeln!(out, "{}", serde_json::to_string(&report)?)?,
                    false => write!(out, "{report}")?,
                }
                files::stream_atomically(&output, |file| report.comparison().write_map(file))?;
                eprintln!("\nDrew the similarity plot in {}", output.display());
            }
        }
        Ok(out.flush()?)
    }
}

fn print_tally(who: &Who, tally: &Tally, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{} against {}", who.boxer.display(), who.opponent.display())?;
    let lines = [
        ("wins", tally.wins, Verdict::Win),
        ("losses", tally.losses, Verdict::Loss),
        ("draws", tally.draws, Verdict::Draw),
    ];
    for (name, count, verdict) in lines {
        write!(out, "{name:6} {count:4}")?;
        match tally.times(verdict) {
            Some(times) => writeln!(
                out,
                "   median {:.0} s, from {:.0} to {:.0}",
                times.median, times.shortest, times.longest
            )?,
            None => writeln!(out)?,
        }
    }
    writeln!(out, "score  {:+.1}, the mean lead in health at the end, out of 100", tally.score())
}
