//! Keeping outputs from landing on files that cannot be made again.

use std::{
    fs,
    path::{Path, PathBuf},
};

use ac_core::{
    Knowledge,
    files::{self, Lock},
};
use anyhow::{Result, bail};

/// Where a command writes knowledge.
#[derive(clap::Args)]
pub(crate) struct KnowledgeOutput {
    /// The knowledge file to write
    #[arg(short, long, value_name = "KB")]
    pub(crate) output: PathBuf,
    /// Replace the output even if it is a file of another kind, or no step is left
    #[arg(long)]
    pub(crate) force: bool,
}

impl KnowledgeOutput {
    /// Like [`protect`], and refuses to replace anything but knowledge. Knowledge may be changed in place, so
    /// other programs wait with their changes until the turn is dropped.
    pub(crate) fn protect<P: AsRef<Path>>(&self, inputs: impl IntoIterator<Item = P>) -> Result<Turn> {
        protect(&self.output, inputs)?;
        let is_knowledge =
            |path: &Path| path.extension().is_some_and(|end| end == "ac") || Knowledge::load(path).is_ok();
        protect_other_kinds(&self.output, "a knowledge file", self.force, is_knowledge)?;
        Ok(Turn { path: self.output.clone(), force: self.force, lock: files::lock(&self.output) })
    }
}

/// The right to write a knowledge file.
pub(crate) struct Turn {
    pub(crate) path: PathBuf,
    pub(crate) force: bool,
    pub(crate) lock: Lock,
}

/// Fails, before any work is done, if `output` is one of the `inputs` or has nowhere to go.
pub(crate) fn protect(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let name = output.display();
    if output == Path::new("-") {
        bail!("-o -: only `export` can print its output; name a file");
    }
    if output.is_dir() {
        bail!("{name}: it is a folder; name a file in it");
    }
    if let Some(folder) = output.parent().filter(|folder| *folder != Path::new("") && !folder.is_dir()) {
        bail!("{name}: cannot write it: there is no folder {}", folder.display());
    }
    if inputs.into_iter().any(|input| is_same(output, input.as_ref())) {
        bail!("{name}: it is also an input, and would be lost; choose another name for the output");
    }
    Ok(())
}

/// Fails if `output` holds something that is not `kind`, as after `-o logs/*.csv`, unless the user insists.
pub(crate) fn protect_other_kinds(
    output: &Path,
    kind: &str,
    force: bool,
    is_of_kind: impl FnOnce(&Path) -> bool,
) -> Result<()> {
    let holds_something = fs::metadata(output).is_ok_and(|old| old.is_file() && old.len() > 0);
    if holds_something && !force && !is_of_kind(output) {
        bail!(
            "{}: it exists and is not {kind}; choose another name, or replace it with --force",
            output.display()
        );
    }
    Ok(())
}

/// Whether both paths lead to one file that exists.
pub(crate) fn is_same(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}

/// A path for a report. JSON has no way to hold one that is not Unicode.
pub(crate) fn shown(path: &Path) -> String {
    path.display().to_string()
}

/// A word of a command that is suggested to the user, as this system's shells take it.
pub(crate) fn quoted(word: &str) -> String {
    let plain = if cfg!(windows) { r"_-.,/=:+\" } else { "_-.,/=:+" };
    if word.chars().all(|letter| letter.is_alphanumeric() || plain.contains(letter)) {
        return word.to_owned();
    }
    if cfg!(windows) {
        // A backslash at the end would hide the closing quote, unless it is doubled.
        let end = if word.ends_with('\\') { r"\" } else { "" };
        return format!("\"{}{end}\"", word.replace('"', "\"\""));
    }
    shlex::try_quote(word).map_or(word.to_owned(), Into::into)
}
