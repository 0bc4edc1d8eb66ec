use std::{collections::BTreeMap, fmt, path::PathBuf};

use ac_core::{
    Edit, Profile, RowAccount,
    import::{self, FileAccount, Log},
    words::{count, thousands},
};
use anyhow::{Result, bail};
use serde::Serialize;

use super::info::Totals;
use crate::{
    console::Console,
    inputs::{self, EditReport},
    paths::{self, KnowledgeOutput},
};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ac-processor learn logs/alice --profile duel.toml --trainer alice -o alice.ac"
)]
pub(crate) struct Args {
    /// Recordings, or folders of them
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// The game's profile; `init` drafts one
    #[arg(short, long)]
    profile: PathBuf,
    /// Who played, unless the profile names a column for that
    #[arg(long, value_name = "NAME")]
    trainer: Option<String>,
    /// A file of edits to apply after learning
    #[arg(long)]
    edits: Option<PathBuf>,
    #[command(flatten)]
    output: KnowledgeOutput,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    written: Totals,
    #[serde(flatten)]
    rows: Rows,
    files: Vec<FileReport>,
    edits: Vec<EditReport>,
}

#[derive(Serialize)]
struct Rows {
    rows: usize,
    used: usize,
    skipped: BTreeMap<String, usize>,
}

#[derive(Serialize)]
struct FileReport {
    file: String,
    #[serde(flatten)]
    rows: Rows,
    steps: usize,
    duplicate_of: Option<String>,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let profile = inputs::parsed(&args.profile, Profile::parse, console)?;
    let edits = args.edits.as_ref().map(|path| inputs::parsed(path, Edit::parse_all, console)).transpose()?;
    let logs = inputs::logs(&args.logs, console)?;
    args.output.protect(logs.iter().map(Log::path).chain([&*args.profile]).chain(args.edits.as_deref()))?;

    let learning = console
        .progress("Learning", |progress| import::learn(&logs, &profile, args.trainer.as_deref(), progress))?;
    console.warn_all(&learning.warnings);
    let rows = Rows::from(&learning.total());
    let mut knowledge = learning.knowledge;
    if knowledge.is_empty() {
        bail!("{}: there is no step to learn, so nothing was written\n{rows}", args.logs[0].display());
    }
    let edits = match edits.zip(args.edits) {
        Some((edits, path)) => inputs::apply_edits(&mut knowledge, &edits, &path, console)?,
        None => Vec::new(),
    };
    let written = Totals::save(&knowledge, &args.output, console)?;
    console.report(&Report {
        written,
        rows,
        files: learning.files.iter().map(FileReport::from).collect(),
        edits,
    })
}

impl From<&RowAccount> for Rows {
    fn from(account: &RowAccount) -> Self {
        Self { rows: account.rows, used: account.used, skipped: account.skipped.clone() }
    }
}

impl From<&FileAccount> for FileReport {
    fn from(file: &FileAccount) -> Self {
        let duplicate_of = file.duplicate_of.as_deref().map(paths::shown);
        Self { file: paths::shown(&file.path), rows: (&file.account).into(), steps: file.steps, duplicate_of }
    }
}

impl fmt::Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let skipped = thousands(self.skipped.values().sum());
        write!(f, "{}: {} used, {skipped} skipped.", count(self.rows, "row"), thousands(self.used))?;
        self.skipped.iter().try_for_each(|(reason, &rows)| write!(f, "\n  {}: {reason}", count(rows, "row")))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Read {} with {}", count(self.files.len(), "file"), self.rows)?;
        if !self.edits.is_empty() {
            writeln!(f, "Applied {}.", count(self.edits.len(), "edit"))?;
            self.edits.iter().try_for_each(|edit| writeln!(f, "{edit}"))?;
        }
        self.written.fmt(f)
    }
}
