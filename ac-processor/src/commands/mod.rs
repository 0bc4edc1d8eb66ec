//! One file for each command.

mod apply;
mod check;
mod compare;
mod completions;
mod contrast;
mod corrections;
mod demo;
mod diff;
mod evaluate;
mod explain;
mod export;
mod generalize;
mod info;
mod init;
mod learn;
mod merge;
mod practise;
mod prune;
mod reinforce;
mod relearn;
mod ship;
mod trial;
mod tune;

use crate::console::Console;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Run the whole workflow on the boxing sample
    Demo(demo::Args),
    /// Draft a profile from recordings
    Init(init::Args),
    /// Build knowledge from recordings
    Learn(learn::Args),
    /// Learn the same recordings with another profile, and keep the edits
    Relearn(relearn::Args),
    /// Summarize a knowledge file
    Info(info::Args),
    /// Unite the play and the edits of several knowledge files
    Merge(merge::Args),
    /// Remove steps that are unwanted, rare, or end badly
    Prune(prune::Args),
    /// Drop attributes for good
    Generalize(generalize::Args),
    /// Apply a file of edits
    Apply(apply::Args),
    /// List the corrections, or take some back
    Corrections(corrections::Args),
    /// Raise the weights of steps that were rewarded, and lower the punished
    Reinforce(reinforce::Args),
    /// Write the small file that a game needs
    Ship(ship::Args),
    /// Draw the graph, or write it for other programs
    Export(export::Args),
    /// Follow a recording, and say what the agent would do and why
    Explain(explain::Args),
    /// Score the agent on recordings, and say what would improve it
    Evaluate(evaluate::Args),
    /// Learn what the agent should pay attention to, and write it into a profile
    Tune(tune::Args),
    /// Play knowledge files in your own game, and compare their scores
    Trial(trial::Args),
    /// Let the agent improve in your own game, in its trainers' style
    Practise(practise::Args),
    /// Measure how alike recordings are in style
    Compare(compare::Args),
    /// Say where two trainers differ most
    Contrast(contrast::Args),
    /// Say what differs between two knowledge files
    Diff(diff::Args),
    /// Test the agent against a file of expectations
    Check(check::Args),
    /// Print a script that completes commands in your shell
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self, console: &Console) -> anyhow::Result<()> {
        match self {
            Self::Demo(args) => demo::run(args, console),
            Self::Init(args) => init::run(args, console),
            Self::Learn(args) => learn::run(args, console),
            Self::Relearn(args) => relearn::run(args, console),
            Self::Info(args) => info::run(args, console),
            Self::Merge(args) => merge::run(args, console),
            Self::Prune(args) => prune::run(args, console),
            Self::Generalize(args) => generalize::run(args, console),
            Self::Apply(args) => apply::run(args, console),
            Self::Corrections(args) => corrections::run(args, console),
            Self::Reinforce(args) => reinforce::run(args, console),
            Self::Ship(args) => ship::run(args, console),
            Self::Export(args) => export::run(args, console),
            Self::Explain(args) => explain::run(args, console),
            Self::Evaluate(args) => evaluate::run(args, console),
            Self::Tune(args) => tune::run(args, console),
            Self::Trial(args) => trial::run(args, console),
            Self::Practise(args) => practise::run(args, console),
            Self::Compare(args) => compare::run(args, console),
            Self::Contrast(args) => contrast::run(args, console),
            Self::Diff(args) => diff::run(args, console),
            Self::Check(args) => check::run(args, console),
            Self::Completions(args) => completions::run(args, console),
        }
    }
}
