use std::{collections::BTreeMap, fmt, path::PathBuf};

use ac_core::{
    Decision, LevelNumber, diagnosis,
    diff::{KnowledgeDiff, StepChanges},
    words::{count, excerpt, thousands},
};
use anyhow::{Result, ensure};
use serde::Serialize;

use crate::{
    console::Console,
    inputs,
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
    #[serde(flatten)]
    difference: KnowledgeDiff,
    /// How many were compared.
    decisions: usize,
    changed: Vec<Change>,
}

#[derive(Serialize)]
struct Change {
    recording: String,
    row: u32,
    old: Answer,
    new: Answer,
}

#[derive(Serialize)]
struct Answer {
    level: Option<LevelNumber>,
    odds: BTreeMap<String, f64>,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let (old, new) = (inputs::knowledge(&args.old, console)?, inputs::knowledge(&args.new, console)?);
    let difference = console.progress("Comparing", |_| KnowledgeDiff::between(&old, &new));
    let mut report = Report { difference, decisions: 0, changed: Vec::new() };
    if !args.logs.is_empty() {
        let logs = inputs::logs(&args.logs, console)?;
        let before = BTreeMap::from_iter(inputs::follow(&old, &logs, args.include_self, console)?);
        for (recording, after) in inputs::follow(&new, &logs, args.include_self, console)? {
            let Some(before) = before.get(&recording) else { continue };
            let (was, now) = (&before.decisions, &after.decisions);
            if !was.iter().map(|it| it.row).eq(now.iter().map(|it| it.row)) {
                console.warn(format!(
                    "{recording}: the profiles cut it into different steps, so it is left out"
                ));
                continue;
            }
            report.decisions += now.len();
            for at in diagnosis::changes(before, &after).moments {
                let answer =
                    |it: &Decision| Answer { level: it.level, odds: it.odds.iter().cloned().collect() };
                let (old, new) = (answer(&was[at]), answer(&now[at]));
                report.changed.push(Change { recording: recording.clone(), row: now[at].row, old, new });
            }
        }
    }
    console.report(&report)?;
    ensure!(
        report.difference.same || !args.exit_code,
        "{} and {} differ",
        args.old.display(),
        args.new.display()
    );
    Ok(())
}

impl Report {
    fn write_steps(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self.difference.steps;
        if steps == (StepChanges { same: steps.same, ..StepChanges::default() }) {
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
        for Change { recording, row, old, new } in self.changed.iter().take(MOST_DECISIONS) {
            let (old, new) = (table::odds(&old.odds), table::odds(&new.odds));
            writeln!(f, "  {recording}, row {row}: was {old}; now {new}")?;
        }
        f.write_str(&table::more(self.changed.len(), MOST_DECISIONS, 2))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_steps(f)?;
        let KnowledgeDiff { recording, attributes, levels, filters, .. } = &self.difference;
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
