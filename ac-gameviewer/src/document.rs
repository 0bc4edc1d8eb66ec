//! The open knowledge: its versions, for undo, and the files that it is saved to.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use ac_core::{Edit, Error, Knowledge, Profile, Result, files, locate};
use ac_viewer::kit::{self, Stamp};

/// How many changes can be undone.
const MOST_VERSIONS: usize = 200;

/// The knowledge at one point in its history. Changing levels or filters shares the steps.
#[derive(Clone)]
pub(crate) struct Version {
    /// Different for every version of every document.
    pub(crate) id: u64,
    pub(crate) knowledge: Knowledge,
    /// The bans and removals made since opening.
    pub(crate) edits: Vec<Edit>,
    /// The change that led here.
    change: String,
}

impl Version {
    fn new(knowledge: Knowledge, edits: Vec<Edit>, change: String) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT.fetch_add(1, Relaxed), knowledge, edits, change }
    }
}

/// A file, with what it held when last read or written.
#[derive(Clone, Debug)]
pub(crate) struct File {
    pub(crate) path: PathBuf,
    stamp: Stamp,
}

impl File {
    fn write(path: &Path, bytes: &[u8]) -> Result<Self> {
        files::write_atomically(path, bytes)?;
        Ok(Self { path: path.to_owned(), stamp: Stamp::of(bytes) })
    }

    /// Whether something else has changed it.
    pub(crate) fn is_outdated(&self) -> bool {
        self.stamp.is_outdated(&self.path)
    }
}

/// The file that holds the knowledge's profile.
#[derive(Clone, Debug)]
pub(crate) struct ProfileFile {
    pub(crate) file: File,
    text: String,
}

impl ProfileFile {
    /// Reads the file, and the profile in it.
    pub(crate) fn load(path: &Path) -> Result<(Self, Profile)> {
        let profile = Profile::load(path)?;
        let stamp = Stamp::read(path).unwrap_or(Stamp::of(&[]));
        Ok((Self { file: File { path: path.to_owned(), stamp }, text: profile.text().to_owned() }, profile))
    }

    /// The one file beside the knowledge, or a folder up, with exactly its profile's text.
    fn find(knowledge_path: &Path, profile: &Profile) -> Option<Self> {
        let same = |path: &PathBuf| {
            path.extension().is_some_and(|extension| extension == "toml")
                && path.is_file()
                && files::read_text(path).is_ok_and(|text| text == profile.text())
        };
        let in_folder = |folder: PathBuf| -> Vec<PathBuf> {
            fs::read_dir(folder)
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
                .filter(same)
                .collect()
        };
        match &locate::folders_around(knowledge_path)
            .into_iter()
            .map(in_folder)
            .find(|all| !all.is_empty())?[..]
        {
            [only] => Self::load(only).ok().map(|(file, _)| file),
            _ => None,
        }
    }
}

pub(crate) struct Document {
    versions: Vec<Version>,
    current: usize,
    /// The version that the file holds.
    saved: u64,
    /// `None` for the sample.
    pub(crate) file: Option<File>,
    pub(crate) profile_file: Option<ProfileFile>,
}

impl Document {
    pub(crate) fn new(knowledge: Knowledge) -> Self {
        let version = Version::new(knowledge, Vec::new(), String::new());
        Self { saved: version.id, versions: vec![version], current: 0, file: None, profile_file: None }
    }

    pub(crate) fn load(path: &Path) -> Result<Self> {
        // Stamped first, so that a change in between makes the file count as outdated.
        let stamp = Stamp::read(path).unwrap_or(Stamp::of(&[]));
        let knowledge = Knowledge::load(path)?;
        let profile_file = ProfileFile::find(path, knowledge.profile());
        Ok(Self { file: Some(File { path: path.to_owned(), stamp }), profile_file, ..Self::new(knowledge) })
    }

    pub(crate) fn version(&self) -> &Version {
        &self.versions[self.current]
    }

    pub(crate) fn knowledge(&self) -> &Knowledge {
        &self.version().knowledge
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.path.as_path())
    }

    pub(crate) fn name(&self) -> String {
        self.path().map_or_else(|| "Boxing sample".to_owned(), kit::file_name)
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.version().id != self.saved
    }

    /// The profile's file, if it is known and lacks changes made here.
    pub(crate) fn stale_profile_file(&self) -> Option<&File> {
        let stale = |profile: &&ProfileFile| profile.text != self.knowledge().profile().text();
        self.profile_file.as_ref().filter(stale).map(|profile| &profile.file)
    }

    /// Makes `knowledge` current, as one step of undo.
    pub(crate) fn change(&mut self, knowledge: Knowledge, change: String, edit: Option<Edit>) {
        let edits = self.version().edits.iter().cloned().chain(edit).collect();
        self.versions.truncate(self.current + 1);
        self.versions.push(Version::new(knowledge, edits, change));
        self.versions.drain(..self.versions.len().saturating_sub(MOST_VERSIONS + 1));
        self.current = self.versions.len() - 1;
    }

    /// The change that undo would take back.
    pub(crate) fn undoable(&self) -> Option<&str> {
        (self.current > 0).then(|| self.version().change.as_str())
    }

    pub(crate) fn redoable(&self) -> Option<&str> {
        self.versions.get(self.current + 1).map(|version| version.change.as_str())
    }

    pub(crate) fn undo(&mut self) -> Option<String> {
        let change = self.undoable()?.to_owned();
        self.current -= 1;
        Some(change)
    }

    pub(crate) fn redo(&mut self) -> Option<String> {
        let change = self.redoable()?.to_owned();
        self.current += 1;
        Some(change)
    }

    pub(crate) fn save(&mut self, path: &Path) -> Result<()> {
        self.file = Some(File::write(path, &self.knowledge().to_bytes())?);
        self.saved = self.version().id;
        Ok(())
    }

    /// Writes the profile, with Windows line ends if the file has them.
    pub(crate) fn save_profile(&mut self, path: &Path) -> Result<(), Error> {
        let text = self.knowledge().profile().text().to_owned();
        let windows = path.is_file() && fs::read(path).is_ok_and(|old| old.contains(&b'\r'));
        let file = File::write(path, text.replace('\n', if windows { "\r\n" } else { "\n" }).as_bytes())?;
        self.profile_file = Some(ProfileFile { file, text });
        Ok(())
    }
}
