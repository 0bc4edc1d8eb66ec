//! Telling who played each of many recordings from where it is kept.

use std::path::{Component, Path, PathBuf};

use super::log::Log;

/// What in a recording's path names its trainer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrainerFrom {
    /// The first folder that the recordings do not all share, or else the file's own: `logs/ann/monday/1.csv`.
    Folder,
    /// The file's name up to the first `_`, `-`, space or dot: `ann_monday.csv`. In a name of one word, the part
    /// before its closing number: `ann2.csv`.
    Prefix,
}

/// Gives each log the trainer that its path names.
pub fn name_trainers(logs: &mut [Log], from: TrainerFrom) {
    let folders: Vec<PathBuf> = logs.iter().map(|log| folder_of(log.path())).collect();
    let mut shared = folders.first().map_or(Path::new(""), PathBuf::as_path);
    for folder in &folders {
        shared = shared.ancestors().find(|above| folder.starts_with(above)).unwrap_or(Path::new(""));
    }
    for (log, folder) in logs.iter_mut().zip(&folders) {
        let name = match from {
            TrainerFrom::Prefix => prefix(&log.name()).to_owned(),
            TrainerFrom::Folder => {
                let own = folder.strip_prefix(shared).ok().and_then(|own| own.iter().next());
                own.or(folder.file_name()).unwrap_or_default().to_string_lossy().into_owned()
            }
        };
        if !name.is_empty() {
            log.trainer = Some(name.into());
        }
    }
}

/// The whole path of the file's folder. Links are not followed, since the name that the user sees is the one meant.
fn folder_of(file: &Path) -> PathBuf {
    let mut folder = PathBuf::new();
    for part in std::path::absolute(file).unwrap_or(file.to_owned()).components() {
        if part == Component::ParentDir {
            folder.pop();
        } else {
            folder.push(part);
        }
    }
    folder.pop();
    folder
}

fn prefix(file_name: &str) -> &str {
    let stem = file_name.split('.').next().unwrap_or(file_name);
    match stem.split_once(['_', '-', ' ']) {
        Some((first, _)) => first,
        None if stem.starts_with(char::is_alphabetic) => {
            stem.trim_end_matches(|last: char| last.is_ascii_digit())
        }
        None => stem,
    }
}
