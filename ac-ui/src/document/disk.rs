//! The files behind a document, each with what it held when last read or written.

use std::{
    fs,
    path::{self, Path, PathBuf},
};

use ac_core::{Profile, Result, Warning, files, locate};
use serde::{Deserialize, Serialize};

use super::watch::Stamp;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct DiskFile {
    /// Absolute, so that it can be compared, and means the same after a crash.
    pub(super) path: PathBuf,
    stamp: Stamp,
}

impl DiskFile {
    pub(super) fn new(path: &Path, stamp: Stamp) -> Self {
        Self { path: path::absolute(path).unwrap_or_else(|_| path.to_owned()), stamp }
    }

    /// Call it before reading the file, so that a change in between makes it count as outdated.
    pub(super) fn as_it_is(path: &Path) -> Self {
        Self::new(path, Stamp::read(path).unwrap_or(Stamp::of(&[])))
    }

    pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<Self> {
        files::write_atomically(path, bytes)?;
        Ok(Self::new(path, Stamp::of(bytes)))
    }

    /// Whether something else has changed it.
    pub(super) fn is_outdated(&self) -> bool {
        self.stamp.is_outdated(&self.path)
    }
}

/// The file that holds the knowledge's profile.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ProfileFile {
    pub(super) file: DiskFile,
    text: String,
}

impl ProfileFile {
    /// Reads the file, and the profile in it. The warning says that an encoding was assumed.
    pub(super) fn load(path: &Path) -> Result<(Self, Profile, Option<Warning>)> {
        let file = DiskFile::as_it_is(path);
        let (profile, warning) = files::load(path, Profile::parse)?;
        Ok((Self { file, text: profile.text.clone() }, profile, warning))
    }

    /// The one file beside the knowledge, or a folder up, with exactly its profile's text.
    pub(super) fn find(knowledge_path: &Path, profile: &Profile) -> Option<Self> {
        let same = |path: &PathBuf| {
            path.extension().is_some_and(|extension| extension == "toml")
                && path.is_file()
                && files::load(path, |text| Ok(text == profile.text)).is_ok_and(|(is_same, _)| is_same)
        };
        let in_folder = |folder: PathBuf| -> Vec<PathBuf> {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            entries.map(|entry| entry.path()).filter(same).collect()
        };
        let mut found = locate::folders_around(knowledge_path).into_iter().map(in_folder);
        match &found.find(|all| !all.is_empty())?[..] {
            [only] => Self::load(only).ok().map(|(file, ..)| file),
            _ => None,
        }
    }

    /// Writes the profile, with Windows line ends if the file has them.
    pub(super) fn write(path: &Path, profile: &Profile) -> Result<Self> {
        let text = profile.text.clone();
        let windows = path.is_file() && fs::read(path).is_ok_and(|old| old.contains(&b'\r'));
        let file = DiskFile::write(path, text.replace('\n', if windows { "\r\n" } else { "\n" }).as_bytes())?;
        Ok(Self { file, text })
    }

    pub(super) fn holds(&self, profile: &Profile) -> bool {
        self.text == profile.text
    }
}
