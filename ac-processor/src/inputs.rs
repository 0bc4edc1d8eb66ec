//! Arguments that several commands share, and reading the files that they name.

use std::path::{Path, PathBuf};

use ac_core::{
    Edit, Index, Knowledge, Profile, Replay, Selector,
    import::{self, Log},
    words,
};
use anyhow::{Context, Result};

use crate::console::Console;

/// Reads a knowledge file.
pub(crate) fn knowledge(path: &Path, console: &Console) -> Result<Knowledge> {
    Ok(console.progress("Loading", |_| Knowledge::load(path))?)
}

/// Reads a profile, or another file that people edit, with `parse`.
pub(crate) fn parsed<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> ac_core::Result<T>,
    console: &Console,
) -> Result<T> {
    let (parsed, warning) = ac_core::files::load(path, parse)?;
    console.warn_all(warning);
    Ok(parsed)
}

/// The recordings in these files and folders.
pub(crate) fn logs(paths: &[PathBuf], console: &Console) -> Result<Vec<Log>> {
    let found = import::find(paths)?;
    console.warn_all(found.warnings);
    Ok(found.logs)
}

/// Reads the selector given as `flag`, and warns of names in it that no step has.
pub(crate) fn selector(flag: &str, text: &str, knowledge: &Knowledge, console: &Console) -> Result<Selector> {
    let selector = Selector::parse(text, knowledge.profile()).context(flag.to_owned())?;
    console.warn_all(knowledge.doubts(&selector));
    Ok(selector)
}

/// The number of the abstraction level given as `--level`.
pub(crate) fn level(level: &str, knowledge: &Knowledge) -> Result<usize> {
    knowledge.profile().abstraction(level).context("--level")
}

/// Reads a share given as `0.8` or `80%`.
pub(crate) fn share(text: &str) -> Result<f64, &'static str> {
    ac_core::check::parse_share(text).ok_or("expected a share, such as 0.8 or 80%")
}

/// What one edit in a file did.
#[derive(serde::Serialize)]
pub(crate) struct EditReport {
    edit: String,
    selected: usize,
}

impl EditReport {
    pub(crate) fn new(edit: &Edit, selected: usize) -> Self {
        Self { edit: edit.to_string(), selected }
    }
}

impl std::fmt::Display for EditReport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "  {}: {}", self.edit, words::count(self.selected, "step"))
    }
}

/// Applies those of the `edits` that were read from `path` which are new to the knowledge, in order.
pub(crate) fn apply_edits(
    knowledge: &mut Knowledge,
    edits: &[Edit],
    path: &Path,
    console: &Console,
) -> Result<Vec<EditReport>> {
    let all =
        console.progress("Editing", |_| knowledge.apply_all(edits)).map_err(|error| error.in_file(path))?;
    let mut reports = Vec::new();
    for ((number, edit), applied) in (1..).zip(edits).zip(all) {
        let warn = |warning: &dyn std::fmt::Display| {
            console.warn(format_args!("{}: edit {number}: {warning}", path.display()))
        };
        applied.warnings.iter().for_each(|warning| warn(warning));
        if let Some(pinned) = edit.without_level_numbers(knowledge.profile()) {
            warn(&format_args!(
                "a level's number means other attributes under each profile, and here it gives `{pinned}`; write `by = [attributes]` in place of `level` to keep one meaning"
            ));
        }
        reports.push(EditReport::new(edit, applied.selected));
        *knowledge = applied.knowledge;
    }
    Ok(reports)
}

/// How the commands that follow a recording set up their agent.
#[derive(clap::Args)]
pub(crate) struct Following {
    /// Try this profile's levels and filters on the same steps
    #[arg(short, long)]
    profile: Option<PathBuf>,
    /// Follow as this one of its characters
    #[arg(long, value_name = "NAME")]
    character: Option<String>,
    /// Let a recording that was learned match its own steps
    #[arg(long)]
    pub(crate) include_self: bool,
}

impl Following {
    /// The knowledge at `path`, with the other profile and as the character, where those are given.
    pub(crate) fn knowledge(&self, path: &Path, console: &Console) -> Result<Knowledge> {
        let knowledge = self.with_profile(path, console)?;
        let Some(name) = &self.character else { return Ok(knowledge) };
        Ok(knowledge
            .as_character(name)
            .map_err(|error| error.in_file(self.profile.as_deref().unwrap_or(path)))?)
    }

    fn with_profile(&self, path: &Path, console: &Console) -> Result<Knowledge> {
        let stored = knowledge(path, console)?;
        let Some(profile) = &self.profile else { return Ok(stored) };
        let given =
            parsed(profile, Profile::parse, console)?.succeeding(stored.profile(), &mut Vec::new())?;
        let tried = stored.with_profile(given).map_err(|error| error.in_file(profile))?;
        let conflicts =
            tried.profile().recording_conflicts(stored.profile(), ["this profile", "the knowledge"]);
        for warning in conflicts.into_iter().chain(tried.misspellings()) {
            console.warn(format_args!("{}: {warning}", profile.display()));
        }
        Ok(tried)
    }
}

/// Has an agent follow each recording, and gives each replay with the recording's path.
pub(crate) fn follow(
    knowledge: &Knowledge,
    logs: &[Log],
    include_self: bool,
    console: &Console,
) -> Result<Vec<(String, Replay)>> {
    let (replays, warnings) = console.progress("Following", |progress| {
        ac_core::follow(&Index::new(knowledge), logs, include_self, "--include-self", progress)
    })?;
    console.warn_all(warnings);
    Ok(replays)
}
