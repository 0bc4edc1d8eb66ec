use std::{collections::BTreeMap, fmt, path::PathBuf};

use ac_core::{
    Score,
    diagnosis::{self, ComplaintKind, Diagnosis, LearningCurve},
    why,
    words::{count, excerpt, thousands},
};
use anyhow::{Result, ensure};
use serde::Serialize;

use crate::{
    console::Console,
    inputs::{self, Following},
    table::{self, Table},
};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ac-processor evaluate all.ac held-out
  ac-processor evaluate all.ac held-out --profile tuned.toml --bad \"outcome.on_ropes = true\"")]
pub(crate) struct Args {
    /// The knowledge file
    #[arg(value_name = "KB")]
    knowledge: PathBuf,
    /// Recordings, or folders of them
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    #[command(flatten)]
    following: Following,
    /// Also measure how often the agent would copy the steps that this selects
    #[arg(long, value_name = "SELECTOR")]
    bad: Option<String>,
    /// Leave out whether more recordings would help, which takes most of the time
    #[arg(long)]
    no_curve: bool,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    diagnosis: Diagnosis,
    recordings: Vec<RecordingScore>,
    answers_by_trainer: BTreeMap<String, usize>,
    learning_curve: Option<LearningCurve>,
}

#[derive(Serialize)]
struct RecordingScore {
    file: String,
    #[serde(flatten)]
    score: Score,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let knowledge = args.following.knowledge(&args.knowledge, console)?;
    let bad = args.bad.map(|text| inputs::selector("--bad", &text, &knowledge, console)).transpose()?;
    let include_self = args.following.include_self;
    let followed = inputs::follow(&knowledge, &inputs::logs(&args.logs, console)?, include_self, console)?;
    let replays = Vec::from_iter(followed.iter().map(|(_, replay)| replay));
    let diagnosis = console.progress("Diagnosing", |_| Diagnosis::of(&knowledge, &replays, bad.as_ref()));
    ensure!(
        diagnosis.score.decisions > 0,
        "{}: no row forms a step, so there is nothing to score",
        args.logs[0].display()
    );

    let scripts = Vec::from_iter(replays.iter().map(|replay| &replay.script));
    let curve = |progress: &_| diagnosis::learning_curve(&knowledge, &scripts, include_self, progress);
    let learning_curve =
        (!args.no_curve).then(|| console.progress("Trying fewer steps", curve)).transpose()?;
    let recordings = followed.iter().zip(diagnosis.scores.clone());
    let recordings =
        recordings.map(|((file, _), score)| RecordingScore { file: file.clone(), score }).collect();
    let answers_by_trainer = diagnosis.answers_by_trainer.clone();
    console.report(&Report { diagnosis, recordings, answers_by_trainer, learning_curve })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_levels(f, &self.diagnosis)?;
        write_trainers(f, &self.answers_by_trainer)?;
        write_complaints(f, &self.diagnosis)?;
        write_gaps(f, &self.diagnosis)?;
        if self.recordings.len() > 1 {
            let mut table = Table::new(["recording", ">decisions"].iter().chain(&SCORE_HEADINGS));
            for RecordingScore { file, score } in &self.recordings {
                table.row([file.clone(), thousands(score.decisions)].into_iter().chain(score_cells(score)));
            }
            writeln!(f, "Each recording\n{table}")?;
        }
        self.learning_curve.iter().try_for_each(|curve| write_curve(f, curve))
    }
}

const SCORE_HEADINGS: [&str; 3] = [">agreement", ">no answer", ">log loss"];

fn score_cells(score: &Score) -> [String; 3] {
    [table::percent(score.agreement()), thousands(score.no_answer), format!("{:.3}", score.log_loss())]
}

fn write_levels(f: &mut fmt::Formatter<'_>, diagnosis: &Diagnosis) -> fmt::Result {
    let mut table = Table::new([">level", ">answers", ">agree", ">steps", ""]);
    for level in &diagnosis.levels {
        let [answers, agree, steps] = match level.answers {
            0 => [if level.never_answers { "never" } else { "" }, "", ""].map(String::from),
            answers => [
                thousands(answers),
                why::percent(level.agreed as f64 / answers as f64),
                format!("{:.1}", level.mean_candidates),
            ],
        };
        table.row([level.level.to_string(), answers, agree, steps, excerpt(&level.name)]);
    }
    writeln!(f, "{diagnosis}\n{table}")
}

/// The trainers who give most of the answers, if there are several.
fn write_trainers(f: &mut fmt::Formatter<'_>, answers: &BTreeMap<String, usize>) -> fmt::Result {
    let total: usize = answers.values().sum();
    if answers.len() < 2 || total == 0 {
        return Ok(());
    }
    let mut ranked = Vec::from_iter(answers);
    ranked.sort_by_key(|(_, answers)| std::cmp::Reverse(**answers));
    let mut table = Table::new(["trainer", ">share of the answers"]);
    for (trainer, answers) in ranked.into_iter().take(12) {
        table.row([excerpt(trainer), table::percent(*answers as f64 / total as f64)]);
    }
    writeln!(f, "{table}")
}

fn write_complaints(f: &mut fmt::Formatter<'_>, diagnosis: &Diagnosis) -> fmt::Result {
    for complaint in &diagnosis.complaints {
        let verdict = match (complaint.judged, complaint.troubling) {
            (false, _) => "name a bad outcome to judge it",
            (_, true) => "worth a look",
            (_, false) => "fine",
        };
        writeln!(f, "{}: {verdict}\n  {}", complaint.kind, complaint.figure)?;
        for filter in diagnosis.filters.iter().filter(|_| complaint.kind == ComplaintKind::WeakPlay) {
            writeln!(f, "  '{}' acts on {}.", excerpt(&filter.name), count(filter.decisions, "decision"))?;
        }
        for advice in complaint.advice.iter().filter(|_| complaint.troubling) {
            writeln!(f, "  - {advice}")?;
        }
        writeln!(f)?;
    }
    Ok(())
}

fn write_gaps(f: &mut fmt::Formatter<'_>, diagnosis: &Diagnosis) -> fmt::Result {
    if diagnosis.record_next.is_empty() {
        return Ok(());
    }
    writeln!(f, "Record these next (decisions without a good answer)")?;
    for gap in &diagnosis.record_next {
        writeln!(f, "  {:>5} of {:<5}  {}", thousands(gap.decisions), thousands(gap.of), gap.selector)?;
    }
    writeln!(f)
}

fn write_curve(f: &mut fmt::Formatter<'_>, curve: &LearningCurve) -> fmt::Result {
    let mut table = Table::new([">steps"].iter().chain(&SCORE_HEADINGS));
    for point in &curve.points {
        table.row([thousands(point.steps)].into_iter().chain(score_cells(&point.score)));
    }
    writeln!(f, "Would more recordings help?\n{table}  {}", curve.advice)
}
