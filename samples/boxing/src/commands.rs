//! The commands that need no window.

use std::{io::Write, path::PathBuf};

use ac_core::files;
use ac_samples::boxing::{self, Boxer, Pairing, experiment};
use ac_samples::common::{
    commands::{Experiment, Match, Record},
    output,
};
use anyhow::Result;
use clap::Subcommand;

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
    Record(Record<Boxer>),
    /// Play matches, and count the wins
    #[command(after_help = BOXERS)]
    Match(Match<Boxer>),
    /// Repeat the papers' experiment with scripted trainers, and try forgetting and reward
    #[group(skip)]
    Experiment {
        #[command(flatten)]
        options: Experiment<Boxer>,
        /// Where to draw the similarity plot
        #[arg(short, long, default_value = "boxing-similarity.svg", value_name = "FILE.svg")]
        output: PathBuf,
    },
}

impl Command {
    pub(crate) fn run(self, out: &mut impl Write) -> Result<()> {
        match self {
            Self::Profile { nearest: true, .. } => out.write_all(boxing::PROFILE_NEAREST.as_bytes())?,
            Self::Profile { exact_chain: true, .. } => {
                out.write_all(boxing::PROFILE_EXACT_CHAIN.as_bytes())?
            }
            Self::Profile { .. } => out.write_all(boxing::PROFILE.as_bytes())?,
            Self::Record(options) => {
                let (pairing, rows) = (options.who.pairing()?, boxing::frames_in(options.minutes)? as usize);
                options.run(rows, |file| pairing.record(options.minutes, file), out)?;
            }
            Self::Match(options) => {
                options.run(
                    |pairing, matches, file| pairing.record_matches(matches, file).map(drop),
                    Pairing::matches,
                    out,
                )?;
            }
            Self::Experiment { options, output } => {
                output::protect(&output, "svg")?;
                // The figures come first, so that a plot that cannot be written does not cost them.
                let report = options.run(experiment::run, out)?;
                files::stream_atomically(&output, |file| report.comparison().write_map(file))?;
                eprintln!("\nDrew the similarity plot in {}", output.display());
            }
        }
        Ok(out.flush()?)
    }
}
