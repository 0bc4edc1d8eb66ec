use std::{fmt, path::PathBuf};

use ac_core::{
    check::{Expectations, Finding},
    trial::Game,
    words::{count, excerpt},
};
use anyhow::{Result, ensure};

use crate::{
    console::Console,
    inputs, table,
    trials::{self, TrialFlags},
};

/// The failing decisions that the text shows for one expectation.
const MOST_FAILURES: usize = 5;

#[derive(clap::Args)]
#[command(after_help = r#"It ends with status 1 if an expectation fails.

Example:
  ac-processor check all.ac expect.toml

where expect.toml holds
  recordings = ["held-out"]
  [[expect]]
  when = "on_ropes = true"
  never = "action = back"
  [[expect]]
  agreement = "50%""#)]
pub(crate) struct Args {
    /// The knowledge file
    #[arg(value_name = "KB")]
    knowledge: PathBuf,
    /// The file of expectations, written by hand or by ac-gameviewer
    scenarios: PathBuf,
    /// Recordings or folders for the expectations that name none of their own
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// The command that plays one run of your game, for expectations of a score: see `trial`
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    #[command(flatten)]
    trial: TrialFlags,
}

#[derive(serde::Serialize)]
struct Report {
    passed: usize,
    failed: usize,
    findings: Vec<Finding>,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let knowledge = inputs::knowledge(&args.knowledge, console)?;
    let mut expectations =
        inputs::parsed(&args.scenarios, |text| Expectations::parse(text, &args.scenarios), console)?;
    if !args.logs.is_empty() {
        expectations.recordings = args.logs;
    }
    let game = args.run.map(|line| trials::game("--run", &line, console)).transpose()?;
    let settings = args.trial.settings();
    let trial = game.as_ref().map(|game| (game as &dyn Game, &settings));
    let findings = console.progress("Checking", |progress| expectations.run(&knowledge, trial, progress))?;
    for Finding { name, warnings, .. } in &findings {
        console.warn_all(warnings.iter().map(|warning| format!("{}: {warning}", excerpt(name))));
    }
    let (all, failed) = (findings.len(), findings.iter().filter(|finding| !finding.passed).count());
    console.report(&Report { passed: all - failed, failed, findings })?;
    ensure!(failed == 0, "{}: {failed} of {} failed", args.scenarios.display(), count(all, "expectation"));
    Ok(())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Finding { name, passed, summary, failures, .. } in &self.findings {
            writeln!(f, "{}  {}: {summary}", if *passed { "ok    " } else { "FAILED" }, excerpt(name))?;
            for failure in failures.iter().take(MOST_FAILURES) {
                let played = failure.action.as_ref().map(|action| format!(" (played: {})", excerpt(action)));
                let (odds, played) = (table::odds(&failure.odds), played.unwrap_or_default());
                writeln!(f, "          {}, row {}: {odds}{played}", failure.recording, failure.row)?;
            }
            f.write_str(&table::more(failures.len(), MOST_FAILURES, 10))?;
        }
        write!(f, "{} passed, {} failed.", self.passed, self.failed)
    }
}
