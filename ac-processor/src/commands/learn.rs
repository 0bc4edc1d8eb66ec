use std::{
    fmt,
    path::{Path, PathBuf},
};

use ac_core::{
    Edit, Profile, RowAccount, agent, idle,
    import::{self, FileAccount, Learning, Log},
    retrain,
    words::{count, thousands},
};
use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use serde::Serialize;

use super::info::Totals;
use super::init::{Asker, Hints};
use crate::{
    console::Console,
    inputs::{self, EditReport},
    paths::{self, KnowledgeOutput},
};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ac-processor learn logs/alice -o alice.ac
  ac-processor learn logs/alice --profile duel.toml --trainer alice -o alice.ac
  ac-processor learn logs/today --trainer alice --into alice.ac
  ac-processor learn like-this.csv --into alice.ac --correction")]
pub(crate) struct Args {
    /// Recordings, or folders of them
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// The game's profile [default: one is drafted and tuned, as by `init` and `tune`]
    #[arg(short, long, conflicts_with = "Hints")]
    profile: Option<PathBuf>,
    /// Add the recordings to this knowledge, with its profile. Its edits stay, and apply to the new steps too
    #[arg(long, value_name = "KB", conflicts_with_all = ["profile", "Hints"])]
    into: Option<PathBuf>,
    /// The recordings are corrections: they outrank what was learned, in situations like their own
    #[arg(long, requires = "into")]
    correction: bool,
    /// Leave out long stretches in which the player did nothing at all
    #[arg(long)]
    leave_out_idle: bool,
    /// Who played, unless the profile names a column for that
    #[arg(long, value_name = "NAME")]
    trainer: Option<String>,
    /// Give each recording the trainer that its path names
    #[arg(long, value_name = "PART", conflicts_with = "trainer")]
    trainer_from: Option<PathPart>,
    /// A file of edits to apply after learning
    #[arg(long)]
    edits: Option<PathBuf>,
    /// The knowledge file to write [default with --into: that one]
    #[arg(short, long, value_name = "KB", required_unless_present = "into")]
    output: Option<PathBuf>,
    /// Replace the output even if it is a file of another kind, or no step is left
    #[arg(long)]
    force: bool,
    #[command(flatten, next_help_heading = "Without a profile")]
    hints: Hints,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PathPart {
    /// The player's own folder: logs/ann/monday.csv
    Folder,
    /// The start of the file's name: ann_monday.csv
    Prefix,
}

impl Args {
    fn learn_without_profile(&self, logs: &[Log], output: &Path, console: &Console) -> Result<Learning> {
        let mut words = vec!["learn".to_owned()];
        words.extend(self.logs.iter().map(|log| paths::shown(log)));
        let from = self.trainer_from.and_then(|part| Some(part.to_possible_value()?.get_name().to_owned()));
        let edits = self.edits.as_deref().map(paths::shown);
        for (flag, value) in
            [("--trainer", self.trainer.clone()), ("--trainer-from", from), ("--edits", edits)]
        {
            words.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]));
        }
        let draft = self.hints.draft(logs, &Asker { words, output }, console)?;
        // Nobody has checked these guesses, and no other report shows them.
        for left in &draft.left_out {
            console.warn(format!("`{}` is left out: {}", left.column, left.reason));
        }
        let learn =
            |progress: &_| agent::learn_draft(logs, &draft.profile, self.trainer.as_deref(), progress);
        let mut learning = console.progress("Tuning and learning", learn)?;
        learning.warnings.retain(|warning| !draft.warnings.contains(warning));
        Ok(learning)
    }

    /// The recordings, each with its trainer if the paths name them.
    fn logs(&self, console: &Console) -> Result<Vec<Log>> {
        let mut logs = inputs::logs(&self.logs, console)?;
        match self.trainer_from {
            Some(PathPart::Folder) => import::name_trainers(&mut logs, import::TrainerFrom::Folder),
            Some(PathPart::Prefix) => import::name_trainers(&mut logs, import::TrainerFrom::Prefix),
            None => {}
        }
        Ok(logs)
    }
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    written: Totals,
    #[serde(flatten)]
    rows: RowAccount,
    files: Vec<FileReport>,
    edits: Vec<EditReport>,
    /// How many corrections the knowledge has.
    corrections: usize,
    idle_stretches: Vec<idle::Stretch>,
    idle_left_out: bool,
}

#[derive(Serialize)]
struct FileReport {
    file: String,
    #[serde(flatten)]
    rows: RowAccount,
    steps: usize,
    duplicate_of: Option<String>,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let output = args.output.clone().or(args.into.clone()).context("name the knowledge to write with -o")?;
    let output = KnowledgeOutput { output, force: args.force };
    let profile =
        args.profile.as_ref().map(|path| inputs::parsed(path, Profile::parse, console)).transpose()?;
    let edits = args.edits.as_ref().map(|path| inputs::parsed(path, Edit::parse_all, console)).transpose()?;
    let logs = args.logs(console)?;
    let turn = output
        .protect(logs.iter().map(Log::path).chain(args.profile.as_deref()).chain(args.edits.as_deref()))?;

    let (trainer, mut applied) = (args.trainer.as_deref(), Vec::new());
    let (learning, mut knowledge) = if let Some(path) = &args.into {
        let old = inputs::knowledge(path, console)?;
        let add = if args.correction { retrain::correct } else { retrain::add };
        let added = console.progress("Learning", |progress| add(&old, &logs, trainer, progress))?;
        console.warn_all(&added.warnings);
        applied.extend(added.edits.iter().map(|(edit, selected)| EditReport::new(edit, *selected)));
        (added.learning, added.knowledge)
    } else {
        let learning = match &profile {
            Some(profile) => console.progress("Learning", |it| import::learn(&logs, profile, trainer, it))?,
            None => args.learn_without_profile(&logs, &output.output, console)?,
        };
        console.warn_all(&learning.warnings);
        let knowledge = learning.knowledge.clone();
        (learning, knowledge)
    };
    let rows = learning.total;
    if learning.knowledge.is_empty() {
        bail!(
            "{}: there is no step to learn, so nothing was written\n{}",
            args.logs[0].display(),
            rows_text(&rows)
        );
    }
    let idle_stretches = idle::stretches(&knowledge, Some(&learning.knowledge));
    if args.leave_out_idle {
        knowledge = idle::left_out(&knowledge, &idle_stretches)?;
    } else if let Some(summary) = idle::summary(&idle_stretches) {
        console.warn(format!("{summary} If it was not meant, learn again with --leave-out-idle."));
    }
    if let Some((edits, path)) = edits.zip(args.edits) {
        applied.extend(inputs::apply_edits(&mut knowledge, &edits, &path, console)?);
    }
    let written = Totals::save(&knowledge, &turn, args.into.as_slice(), console)?;
    let files = learning.files.iter().map(FileReport::from).collect();
    let (corrections, idle_left_out) = (knowledge.corrections().len(), args.leave_out_idle);
    console.report(&Report {
        written,
        rows,
        files,
        edits: applied,
        corrections,
        idle_stretches,
        idle_left_out,
    })
}

impl From<&FileAccount> for FileReport {
    fn from(file: &FileAccount) -> Self {
        let duplicate_of = file.duplicate_of.as_deref().map(paths::shown);
        Self { file: paths::shown(&file.path), rows: file.account.clone(), steps: file.steps, duplicate_of }
    }
}

fn rows_text(RowAccount { rows, used, skipped, .. }: &RowAccount) -> String {
    let reasons: String =
        skipped.iter().map(|(reason, &rows)| format!("\n  {}: {reason}", count(rows, "row"))).collect();
    let (used, skipped) = (thousands(*used), thousands(skipped.values().sum()));
    format!("{}: {used} used, {skipped} skipped.{reasons}", count(*rows, "row"))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Read {} with {}", count(self.files.len(), "file"), rows_text(&self.rows))?;
        if !self.edits.is_empty() {
            writeln!(f, "Applied {}.", count(self.edits.len(), "edit"))?;
            self.edits.iter().try_for_each(|edit| writeln!(f, "{edit}"))?;
        }
        for stretch in self.idle_stretches.iter().filter(|_| self.idle_left_out) {
            writeln!(f, "Left out as idle: {stretch}.")?;
        }
        if self.corrections > 0 {
            writeln!(f, "It has {}, which `corrections` lists.", count(self.corrections, "correction"))?;
        }
        self.written.fmt(f)
    }
}
