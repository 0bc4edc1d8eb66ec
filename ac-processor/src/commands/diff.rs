use std::{fmt, path::PathBuf};

use ac_core::{
    Replay,
    diff::{self, ChangedDecision, Difference, StepChanges},
    import::Log,
    words::{count, excerpt, thousands},
};
use anyhow::{Result, ensure};
use serde::Serialize;

use crate::{
    console::Console,
    inputs, paths,
    table::{self, Table},
};

/// The changed decisions that the text shows.
const MOST_DECISIONS: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  ac-processor diff shipped.ac retrained.ac held-out")]
pub(crate) struct Args {
    /// The old knowledge file
    old: PathBuf,
    /// The new one
    new: PathBuf,
    /// Recordings or folders in which to look for decisions that change
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Let a recording that was learned match its own steps
    #[arg(long)]
    include_self: bool,
    /// End with status 1 if the files differ
    #[arg(long)]
    exit_code: bool,
}

#[derive(Serialize)]
struct Report {
    same: bool,
    #[serde(flatten)]
    difference: Difference,
    /// How many were compared.
    decisions: usize,
    changed: Vec<Change>,
}

#[derive(Serialize)]
struct Change {
    recording: String,
    #[serde(flatten)]
    decision: ChangedDecision,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let (old, new) = (inputs::knowledge(&args.old, console)?, inputs::knowledge(&args.new, console)?);
    let difference = console.progress("Comparing", |_| Difference::between(&old, &new));
    let mut report = Report { same: difference.is_empty(), difference, decisions: 0, changed: Vec::new() };
    if !args.logs.is_empty() {
        let logs = inputs::logs(&args.logs, console)?;
        let mut before = inputs::scripts(&logs, old.profile(), console)?;
        let is_read_alike = old.profile().text() == new.profile().text();
        let after = if is_read_alike {
            before.clone()
        } else {
            inputs::scripts(&before.logs, new.profile(), console)?
        };
        if after.logs.len() < before.logs.len() {
            before = inputs::scripts(&after.logs, old.profile(), console)?;
        }
        let follow = |knowledge, read| inputs::follow(knowledge, read, args.include_self, console);
        report.add_decisions(&after.logs, &follow(&old, &before), &follow(&new, &after), console);
    }
    console.report(&report)?;
    ensure!(report.same || !args.exit_code, "{} and {} differ", args.old.display(), args.new.display());
    Ok(())
}

impl Report {
    fn add_decisions(&mut self, logs: &[Log], before: &[Replay], after: &[Replay], console: &Console) {
        for (log, (before, after)) in logs.iter().zip(before.iter().zip(after)) {
            let recording = paths::shown(log.path());
            let Some(changed) = diff::changed_decisions(before, after) else {
                console.warn(format_args!(
                    "{recording}: the profiles cut it into different steps, so it is left out"
                ));
                continue;
            };
            self.decisions += after.decisions().len();
            self.changed.extend(
                changed.into_iter().map(|decision| Change { recording: recording.clone(), decision }),
            );
        }
    }

    fn write_steps(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.difference.steps.is_empty() {
            return writeln!(f, "The steps are the same.");
        }
        let mut table = Table::new(["trainer", ">added", ">removed", ">changed", ">reweighted", ">same"]);
        for (name, &StepChanges { added, removed, changed, reweighted, same, .. }) in
            &self.difference.per_trainer
        {
            table.row(
                [excerpt(name)].into_iter().chain([added, removed, changed, reweighted, same].map(thousands)),
            );
        }
        write!(f, "Steps:\n{table}")
    }

    fn write_decisions(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "The odds change in {} of {}.",
            thousands(self.changed.len()),
            count(self.decisions, "decision")
        )?;
        for Change { recording, decision } in self.changed.iter().take(MOST_DECISIONS) {
            let (old, new) = (table::odds(&decision.old.odds), table::odds(&decision.new.odds));
            writeln!(f, "  {recording}, row {}: was {old}; now {new}", decision.row)?;
        }
        if self.changed.len() > MOST_DECISIONS {
            writeln!(f, "  and {} more; --json lists them", thousands(self.changed.len() - MOST_DECISIONS))?;
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_steps(f)?;
        let Difference { recording, attributes, levels, filters, .. } = &self.difference;
        if !recording.is_empty() {
            writeln!(f, "The [recording] tables differ:")?;
            recording.iter().try_for_each(|sentence| writeln!(f, "  {sentence}"))?;
        }
        for (kind, sentences) in [("attributes", attributes), ("levels", levels), ("filters", filters)] {
            writeln!(f, "The {kind} {}", if sentences.is_empty() { "are the same." } else { "differ:" })?;
            sentences.iter().try_for_each(|sentence| writeln!(f, "  {sentence}"))?;
        }
        if self.decisions > 0 { self.write_decisions(f) } else { Ok(()) }
    }
}
