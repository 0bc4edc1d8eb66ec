//! Trainers' names, which are also those of their files.

use std::{fs, path::Path};

use ac_core::{Error, ErrorKind, Result, words};

/// Who trains until somebody is named.
pub(crate) const FIRST_TRAINER: &str = "you";
const LONGEST: usize = 32;
/// Agents' recordings have the first three, and Windows lets no file have the others.
const TAKEN: [&str; 7] = ["agent", "clone", "mimic", "aux", "con", "nul", "prn"];

/// Splits `you-001` into its name and its number.
pub(super) fn numbered(stem: &str) -> Option<(&str, u32)> {
    let (name, digits) = stem.rsplit_once('-')?;
    Some((name, digits.parse().ok().filter(|_| digits.len() >= 3)?))
}

/// The names of the knowledge files in a folder, without `.ac`.
pub(super) fn stems_in(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    names.filter_map(|name| Some(name.to_str()?.strip_suffix(".ac")?.to_owned())).collect()
}

/// Those who have an agent in the folder, or had one before they started afresh.
pub(super) fn trainers_in(folder: &Path) -> Vec<String> {
    let stems = stems_in(folder);
    let names = stems.iter().map(|stem| numbered(stem).map_or(&**stem, |(name, _)| name));
    let mut names: Vec<String> = names.filter_map(|name| checked(name, &[]).ok()).collect();
    names.sort();
    names.dedup();
    names
}

/// The name as it is to be used. Some systems ignore letter case in files' names, so it is that of the `known` ones.
pub(super) fn checked(name: &str, known: &[String]) -> Result<String> {
    let (name, lower) = (name.trim(), name.trim().to_lowercase());
    let is_plain = |letter: char| letter.is_alphanumeric() || " _-".contains(letter);
    let fault = if name.is_empty() || name.chars().count() > LONGEST || !name.chars().all(is_plain) {
        format!("a name has up to {LONGEST} letters, digits, spaces, `_` and `-`")
    } else if TAKEN.contains(&&*lower) || numbered(name).is_some() || lower.ends_with("-correction") {
        "other files have such names".to_owned()
    } else {
        return Ok(known.iter().find(|other| other.to_lowercase() == lower).map_or(name, |it| it).to_owned());
    };
    Err(Error::new(
        ErrorKind::Argument,
        format!("a trainer cannot be called `{}`: {fault}", words::excerpt(name)),
    ))
}
