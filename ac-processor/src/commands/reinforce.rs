use std::{fmt, path::PathBuf, slice};

use ac_core::{
    Rewarding,
    import::{self, Log},
    words::count,
};
use anyhow::{Result, ensure};
use clap::ArgGroup;

use super::info::Totals;
use crate::{console::Console, inputs, paths::KnowledgeOutput, rewards::RewardFlags};

#[derive(clap::Args)]
#[command(group = ArgGroup::new("any").args(["score", "column", "reward", "punish"]).required(true).multiple(true), after_help = "\
The selectors' fields are the recording's columns. A run of frames that meet one counts once.

Examples:
  ac-processor reinforce all.ac matches --score goals -o better.ac
  ac-processor reinforce all.ac matches --reward \"opp_hit = true\" --punish \"self_hit = true\" -o better.ac")]
pub(crate) struct Args {
    /// The knowledge file
    #[arg(value_name = "KB")]
    knowledge: PathBuf,
    /// Recordings of the agent or its trainers, or folders of them
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    #[command(flatten)]
    rewards: RewardFlags,
    /// How much heavier a reward of 1 makes the step used last
    #[arg(long, value_name = "X", default_value_t = Rewarding::default().rate)]
    rate: f64,
    /// How many of the steps used last a reward reaches
    #[arg(long, value_name = "N", default_value_t = Rewarding::default().reach)]
    reach: usize,
    /// The share of a step's change that the step before it gets
    #[arg(long, value_name = "SHARE", default_value_t = Rewarding::default().decay, value_parser = inputs::share)]
    decay: f64,
    /// The most that a weight is multiplied or divided by, so that style survives
    #[arg(long, value_name = "X", default_value_t = Rewarding::default().bound)]
    bound: f64,
    #[command(flatten)]
    output: KnowledgeOutput,
}

#[derive(serde::Serialize)]
struct Report {
    rewards: usize,
    changed: usize,
    #[serde(flatten)]
    written: Totals,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let logs = inputs::logs(&args.logs, console)?;
    let turn = args.output.protect(logs.iter().map(Log::path))?;
    let knowledge = inputs::knowledge(&args.knowledge, console)?;
    let rewards = args.rewards.rewards();
    let mut rewarding = Rewarding::default();
    (rewarding.rate, rewarding.reach, rewarding.decay, rewarding.bound) =
        (args.rate, args.reach, args.decay, args.bound);

    let (read, warnings) = console
        .progress("Reading", |progress| import::scripts(&logs, knowledge.profile(), &rewards, progress))?;
    console.warn_all(warnings);
    let scripts = Vec::from_iter(read.into_iter().map(|(_, script)| script));
    let result = console.progress("Reinforcing", |_| ac_core::reinforce(&knowledge, &scripts, &rewarding))?;
    ensure!(
        result.rewards > 0,
        "{}: no row earns a reward or a punishment, so nothing was written",
        args.logs[0].display()
    );
    console.warn_all(result.warnings);
    let written = Totals::save(&result.knowledge, &turn, slice::from_ref(&args.knowledge), console)?;
    console.report(&Report { rewards: result.rewards, changed: result.changed, written })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (decisions, steps) = (count(self.rewards, "decision"), count(self.changed, "step"));
        write!(
            f,
            "Rewards or punishments followed {decisions}, and changed the weights of {steps}.\n{}",
            self.written
        )
    }
}
