use std::{fmt, path::PathBuf};

use ac_core::{
    Replay, Score,
    diagnosis::{self, Diagnosis, LearningCurve, Options},
    words::thousands,
};
use anyhow::{Result, ensure};
use serde::Serialize;

use crate::{
    console::Console,
    inputs::{self, Following},
    paths,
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
    learning_curve: Option<LearningCurve>,
    #[serde(skip)]
    no_steps_remain: bool,
}

#[derive(Serialize)]
struct RecordingScore {
    file: String,
    #[serde(flatten)]
    score: Score,
    agreement: f64,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let knowledge = args.following.knowledge(&args.knowledge, console)?;
    let mut options = Options::default();
    options.bad_outcome =
        args.bad.map(|text| inputs::selector("--bad", &text, &knowledge, console)).transpose()?;
    let logs = inputs::logs(&args.logs, console)?;
    let read = inputs::scripts(&logs, knowledge.profile(), console)?;
    let include_self = args.following.include_self;
    let replays = inputs::follow(&knowledge, &read, include_self, console);
    let diagnosis =
        console.progress("Diagnosing", |_| Diagnosis::of(&knowledge, &Vec::from_iter(&replays), &options));
    ensure!(
        diagnosis.decisions > 0,
        "{}: no row forms a step, so there is nothing to score",
        args.logs[0].display()
    );

    let curve = |progress: &_| {
        diagnosis::learning_curve(&knowledge, &Vec::from_iter(&read.scripts), include_self, progress)
    };
    let learning_curve =
        (!args.no_curve).then(|| console.progress("Trying fewer steps", curve)).transpose()?;
    let recordings = read.logs.iter().zip(&replays).map(|(log, replay)| {
        let score = replay.score();
        RecordingScore { file: paths::shown(log.path()), score, agreement: score.agreement() }
    });
    let no_steps_remain = replays.iter().all(Replay::left_out_all);
    console.report(&Report { diagnosis, recordings: recordings.collect(), learning_curve, no_steps_remain })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.no_steps_remain {
            return f.write_str(
                "No steps remain once the recording's own are left out, so there is nothing to score.\n\
                 Evaluate on a recording that was not learned, or learn from more than one. \
                 --include-self scores it against itself.",
            );
        }
        writeln!(f, "{}", self.diagnosis)?;
        if self.recordings.len() > 1 {
            let mut table = Table::new(["recording", ">decisions", ">agreement", ">no answer"]);
            for RecordingScore { file, score, agreement } in &self.recordings {
                table.row([
                    file.clone(),
                    thousands(score.decisions),
                    table::percent(*agreement),
                    thousands(score.no_answer),
                ]);
            }
            writeln!(f, "Each recording\n{table}")?;
        }
        self.learning_curve.iter().try_for_each(|curve| curve.fmt(f))
    }
}
