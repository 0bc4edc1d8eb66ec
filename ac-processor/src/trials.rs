//! What the commands that play the designer's game share: flags, and a table of results.

use std::time::Duration;

use ac_core::{
    trial::{GameCommand, Outcome, Settings},
    words::excerpt,
};
use anyhow::{Context, Result};
use clap::value_parser;

use crate::{console::Console, table::Table};

// How a trial is run. A doc comment here would become the help of each command that has these.
#[derive(clap::Args)]
pub(crate) struct TrialFlags {
    /// How many runs each agent plays
    #[arg(long, value_name = "N", default_value_t = Settings::default().runs,
        value_parser = value_parser!(u32).range(1..=i64::from(Settings::MOST_RUNS)))]
    runs: u32,
    /// The first run's seed; the others count up from it
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// What {opponent} in the command becomes
    #[arg(long, value_name = "NAME")]
    opponent: Option<String>,
    /// How many runs are played at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Stop a run that takes longer than this, and fail
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().timeout.as_secs_f64(),
        value_parser = seconds)]
    timeout: f64,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&seconds| seconds > 0.0 && seconds <= 1e6)
        .ok_or("expected a number over 0, up to 1000000")
}

/// The command that was given as `flag`.
pub(crate) fn game(flag: &str, line: &str, console: &Console) -> Result<GameCommand> {
    let command = GameCommand::parse(line).context(flag.to_owned())?;
    console.warn_all(&command.warnings);
    Ok(command)
}

impl TrialFlags {
    pub(crate) fn settings(&self) -> Settings {
        let usual = Settings::default();
        let (jobs, timeout) =
            (self.jobs.map_or(usual.jobs, usize::from), Duration::from_secs_f64(self.timeout));
        Settings {
            runs: self.runs,
            first_seed: self.seed,
            jobs,
            timeout,
            opponent: self.opponent.clone(),
            ..usual
        }
    }
}

/// Each outcome's score and other figures, and how it differs from the first's.
pub(crate) fn table<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Table {
    let outcomes = Vec::from_iter(outcomes);
    let figures = Outcome::all_figures(outcomes.iter().copied());
    let mut headings = Vec::from(["", ">score", ">worst", ">best"].map(String::from));
    headings.extend(figures.iter().map(|figure| format!(">{}", excerpt(&figure.label()))));
    if outcomes.len() > 1 {
        headings.extend([">against the first", ""].map(String::from));
    }
    let mut table = Table::new(headings);
    for outcome in outcomes {
        let mut row = vec![excerpt(&outcome.name), outcome.to_string()];
        row.extend(outcome.worst_and_best().map(|run| outcome.show(run.score)));
        row.extend(
            figures.iter().map(|it| outcome.figure(&it.name).map_or(String::new(), |own| own.to_string())),
        );
        if let Some(difference) = outcome.difference {
            row.extend([difference.to_string(), difference.verdict.to_owned()]);
        }
        table.row(row);
    }
    table
}
