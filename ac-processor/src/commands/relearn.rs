use std::{
    fmt,
    path::{Path, PathBuf},
};

use ac_core::{
    Knowledge, Profile,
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
Recordings that are not given are looked for by name, around the knowledge file and the current folder.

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
    recordings: Vec<String>,
    edits: Vec<String>,
    #[serde(flatten)]
    written: Totals,
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    let profile = inputs::parsed(&args.profile, Profile::parse, console)?;
    let given = inputs::logs(&args.logs, console)?;
    let _turn = args.output.protect(given.iter().map(Log::path).chain([&*args.profile]))?;
    let old = inputs::knowledge(&args.knowledge, console)?;
    let located = find_recordings(&old, &args.knowledge, &profile, &given, console)?;
    ensure!(
        located.missing.is_empty(),
        "{}: cannot find the rows that it learned as {}; name those logs, or their folder, after the knowledge file",
        args.knowledge.display(),
        words::quoted_list(&located.missing)
    );
    if !located.unknown.is_empty() {
        let unknown = words::list(located.unknown.iter().map(|log| paths::shown(log.path())));
        console.warn(format_args!(
            "left out, as the knowledge was not learned from them: {unknown}; `learn --into` adds recordings"
        ));
    }
    paths::protect(&args.output.output, located.logs.iter().map(Log::path))?;
    let (knowledge, is_whole) = relearned(&old, &args.knowledge, &profile, &located.logs, console)?;
    // Where an edit has lost some of its meaning, the file that still has it is worth a backup.
    let sources = Vec::from_iter(is_whole.then_some(args.knowledge));
    console.report(&Report {
        recordings: located.logs.iter().map(|log| paths::shown(log.path())).collect(),
        edits: knowledge.edits().iter().map(ToString::to_string).collect(),
        written: Totals::save(&knowledge, &args.output, &sources, console)?,
    })
}

/// The logs that the knowledge at `path` needs in order to take on a profile.
pub(super) fn find_recordings(
    old: &Knowledge,
    path: &Path,
    profile: &Profile,
    given: &[Log],
    console: &Console,
) -> Result<Located> {
    if !retrain::needs_recordings(old, profile) {
        return Ok(Located::default());
    }
    let folders = [locate::folders_around(path), vec![PathBuf::from(".")]].concat();
    Ok(console
        .progress("Finding recordings", |progress| locate::recordings(old, given, &folders, progress))?)
}

/// The knowledge under the profile, and whether that went without a warning.
pub(super) fn relearned(
    old: &Knowledge,
    path: &Path,
    profile: &Profile,
    logs: &[Log],
    console: &Console,
) -> Result<(Knowledge, bool)> {
    let result = console.progress("Learning", |progress| retrain::relearn(old, logs, profile, progress));
    let result = result.map_err(|error| error.in_file(path))?;
    console.warn_all(result.warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
    Ok((result.knowledge, result.warnings.is_empty()))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let edits = count(self.edits.len(), "edit");
        match self.recordings.len() {
            0 => writeln!(f, "Kept the steps and {edits}; no recording had to be read.")?,
            logs => writeln!(f, "Learned {} again, and kept {edits}.", count(logs, "recording"))?,
        }
        self.edits.iter().try_for_each(|edit| writeln!(f, "  {edit}"))?;
        self.written.fmt(f)
    }
}
