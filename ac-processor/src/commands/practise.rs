use std::{fmt, fs, path::PathBuf};

use ac_core::{
    Knowledge,
    practice::{Practice, Practised, Settings},
};
use anyhow::{Context, Result};
use clap::value_parser;
use serde::Serialize;

use super::info::Totals;
use crate::{
    console::{self, Console},
    inputs,
    paths::{self, KnowledgeOutput},
    rewards::RewardFlags,
    trials::{self, TrialFlags},
};

#[derive(clap::Args)]
#[command(
    after_help = r#"The command is that of `trial`, and must write its {recording}. With no --score or other reward,
only each run's score is known, and practice takes more runs. A round that is clearly better is saved at once, so
Ctrl+C loses only the round in hand.

Example:
  ac-processor practise old.ac --score "self_health - opp_health" -o new.ac \
    --run "ac-boxing match --boxer {knowledge} --seed {seed} --matches 1 --record {recording} --json""#
)]
pub(crate) struct Args {
    /// The knowledge file
    #[arg(value_name = "KB")]
    knowledge: PathBuf,
    /// The command that plays one run of your game
    #[arg(long, value_name = "COMMAND")]
    run: String,
    #[command(flatten)]
    rewards: RewardFlags,
    /// How many times it learns from its play, and plays again
    #[arg(long, value_name = "N", default_value_t = Settings::default().rounds,
        value_parser = value_parser!(u32).range(1..=i64::from(Settings::MOST_ROUNDS)))]
    rounds: u32,
    /// Stop at this mean score, and do not go far past it
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    until: Option<f64>,
    /// How far its likeness to its trainers' style may fall; 1 for no limit
    #[arg(long, value_name = "SHARE", default_value_t = Settings::default().drift, value_parser = inputs::share)]
    drift: f64,
    #[command(flatten)]
    trial: TrialFlags,
    #[command(flatten)]
    output: KnowledgeOutput,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    practised: Practised,
    #[serde(flatten)]
    written: Totals,
}

/// The output file, which is written whenever there is a better agent for it.
struct Output {
    file: KnowledgeOutput,
    /// The round that it holds.
    round: Option<u32>,
    /// What it held when it was last read as the input, or written.
    contents: Option<Vec<u8>>,
    backup: Option<String>,
}

impl Output {
    fn save(&mut self, knowledge: &Knowledge, round: Option<u32>, console: &Console) -> Result<Totals> {
        let (turn, path) = (self.file.protect([""; 0])?, &self.file.output);
        // Practice is long, so others are not kept waiting. If one has changed the file meanwhile, it is backed up.
        let is_ours = self.contents.is_some() && fs::read(path).ok() == self.contents;
        let mut totals =
            Totals::save(knowledge, &turn, &Vec::from_iter(is_ours.then(|| path.clone())), console)?;
        self.backup = totals.backup.take().or(self.backup.take());
        totals.backup.clone_from(&self.backup);
        (self.round, self.contents) = (round, Some(knowledge.to_bytes()));
        Ok(totals)
    }
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let game = trials::game("--run", &args.run, console)?;
    let turn = args.output.protect([""; 0])?;
    let knowledge = inputs::knowledge(&args.knowledge, console)?;
    let contents = paths::is_same(&turn.path, &args.knowledge).then(|| fs::read(&turn.path).ok()).flatten();
    drop(turn);
    let (rewards, trial) = (args.rewards.rewards(), args.trial.settings());
    let settings = Settings { rounds: args.rounds, until: args.until, drift: args.drift, rewards, trial };
    let mut practice = console
        .progress("Playing", |progress| Practice::begin(&game, &knowledge, &settings, progress))
        .with_context(|| paths::shown(&args.knowledge))?;

    let mut output = Output { file: args.output, round: None, contents, backup: None };
    let rounds = || {
        loop {
            let standing = practice.standing();
            if standing.kept_round != output.round {
                output.save(&standing.knowledge, standing.kept_round, console)?;
            }
            let latest = &practice.rounds()[practice.rounds().len() - 1];
            let saved = if output.round == Some(latest.round) { "; saved" } else { "" };
            match console.is_json() {
                true => console::complain(&format!("{latest}{saved}")),
                false => console.say(format_args!("{latest}{saved}"))?,
            }
            if practice.is_over() {
                break;
            }
            let doing = format!("Round {} of {}", latest.round + 1, settings.rounds);
            console.progress(&doing, |progress| practice.play_round(progress))?;
        }
        let practised = console.progress("Testing on fresh seeds", |progress| practice.finish(progress))?;
        let written = output.save(&practised.knowledge, practised.kept_round, console)?;
        anyhow::Ok(Report { practised, written })
    };
    let report = rounds().with_context(|| match output.round {
        Some(round) => format!("practice stopped, and {} holds round {round}", output.file.output.display()),
        None => "practice stopped, and nothing was written".to_owned(),
    })?;
    console.report(&report)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.practised, self.written)
    }
}
