use std::{
    collections::BTreeSet,
    fmt,
    path::{Path, PathBuf},
};

use ac_core::{
    Knowledge, Profile, Progress,
    import::Log,
    locate::{self, Located},
    retrain,
    words::{self, count},
};
use anyhow::{Result, ensure};

use super::info::Totals;
use crate::{
    console::Console,
    inputs,
    paths::{self, KnowledgeOutput},
};

#[derive(clap::Args)]
#[command(after_help = "\
Knowledge keeps the columns that its profile reads, so logs are needed only for other columns. Those that are
not given are looked for by name, around the knowledge file and the current folder.

Example:
  ac-processor relearn alice.ac --profile tuned.toml -o alice.ac")]
pub(crate) struct Args {
    /// The knowledge file
    #[arg(value_name = "KB")]
    knowledge: PathBuf,
    /// The new profile
    #[arg(short, long)]
    profile: PathBuf,
    /// The recordings that it was learned from, or folders of them
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    #[command(flatten)]
    output: KnowledgeOutput,
}

#[derive(serde::Serialize)]
struct Report {
    #[serde(skip)]
    learned: usize,
    #[serde(skip)]
    kept: usize,
    /// The logs that were read.
    recordings: Vec<String>,
    edits: Vec<String>,
    lapsed: Vec<String>,
    #[serde(flatten)]
    written: Totals,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let profile = inputs::parsed(&args.profile, Profile::parse, console)?;
    let given = inputs::logs(&args.logs, console)?;
    let turn = args.output.protect(given.iter().map(Log::path).chain([&*args.profile]))?;
    let old = inputs::knowledge(&args.knowledge, console)?;
    let located = console.progress("Finding recordings", |progress| {
        find_logs(&old, &args.knowledge, &profile, &given, progress)
    })?;
    ensure!(
        located.missing.is_empty(),
        "{}: {}, and cannot find {}; name those logs, or their folder, after the knowledge file",
        args.knowledge.display(),
        located.why_needed,
        words::quoted_list(&located.missing)
    );
    if !located.unknown.is_empty() {
        let unknown = words::list(located.unknown.iter().map(|log| paths::shown(log.path())));
        console.warn(format_args!(
            "left out, as the knowledge was not learned from them: {unknown}; `learn --into` adds recordings"
        ));
    }
    paths::protect(&args.output.output, located.logs.iter().map(Log::path))?;
    let relearned =
        console.progress("Learning", |progress| retrain::relearn(&old, &located.logs, &profile, progress));
    let ac_core::Relearned { knowledge, warnings, .. } =
        relearned.map_err(|error| error.in_file(&args.knowledge))?;
    console.warn_all(warnings.iter().map(|warning| format!("{}: {warning}", args.knowledge.display())));
    // Where an edit or a column may have been lost, the file that still has it is worth a backup.
    let sources = Vec::from_iter(warnings.is_empty().then_some(args.knowledge));
    let (lapsed, kept): (Vec<_>, Vec<_>) =
        knowledge.edits().into_iter().partition(|edit| edit.lapsed.is_some());
    let learned = knowledge.recordings().filter(|origin| !origin.authored).map(|origin| origin.hash);
    console.report(&Report {
        learned: learned.collect::<BTreeSet<_>>().len(),
        kept: kept.len(),
        recordings: located.logs.iter().map(|log| paths::shown(log.path())).collect(),
        edits: knowledge.edits().iter().map(ToString::to_string).collect(),
        lapsed: lapsed.into_iter().map(|edit| edit.summary).collect(),
        written: Totals::save(&knowledge, &turn, &sources, console)?,
    })
}

/// The logs with what the knowledge at `path` has not kept, and a profile reads.
pub(super) fn find_logs(
    old: &Knowledge,
    path: &Path,
    profile: &Profile,
    given: &[Log],
    progress: &Progress,
) -> ac_core::Result<Located> {
    let folders = [locate::folders_around(path), vec![PathBuf::from(".")]].concat();
    locate::recordings(old, Some(profile), given, &folders, progress)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Learned {} again, and kept {}",
            count(self.learned, "recording"),
            count(self.kept, "edit")
        )?;
        match self.lapsed.len() {
            0 => writeln!(f, ".")?,
            lapsed => writeln!(f, "; {lapsed} {} lapsed.", if lapsed == 1 { "has" } else { "have" })?,
        }
        self.edits.iter().try_for_each(|edit| writeln!(f, "  {edit}"))?;
        self.written.fmt(f)
    }
}
