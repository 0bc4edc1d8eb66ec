//! The open knowledge: its versions, for undo, and the files that it is saved to.

use std::{
    path::Path,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use ac_core::{Edit, Error, ErrorKind, Knowledge, Result};
use ac_ui::kit;

use crate::disk::{File, ProfileFile};

/// How many changes can be undone.
const MOST_VERSIONS: usize = 200;

fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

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
    /// Its place in the document's profile files. Undoing the use of a profile must not leave that file
    /// to be overwritten by the earlier one.
    profile_file: usize,
}

pub(crate) struct Document {
    versions: Vec<Version>,
    current: usize,
    /// What the file held when last read or written, unless that is lost.
    saved: Option<Version>,
    /// Whether the current version differs from that. Comparing is too slow for every frame.
    differs: bool,
    /// `None` for the sample.
    file: Option<File>,
    profile_files: Vec<Option<ProfileFile>>,
    /// Different after everything that a copy for recovery must follow.
    revision: u64,
}

impl Document {
    pub(crate) fn new(knowledge: Knowledge) -> Self {
        let version =
            Version { id: new_id(), knowledge, edits: Vec::new(), change: String::new(), profile_file: 0 };
        Self {
            saved: Some(version.clone()),
            versions: vec![version],
            current: 0,
            differs: false,
            file: None,
            profile_files: vec![None],
            revision: new_id(),
        }
    }

    pub(crate) fn load(path: &Path) -> Result<Self> {
        let (file, knowledge) = (Some(File::as_it_is(path)), Knowledge::load(path)?);
        let profile_files = vec![ProfileFile::find(path, knowledge.profile())];
        Ok(Self { file, profile_files, ..Self::new(knowledge) })
    }

    pub(crate) fn version(&self) -> &Version {
        &self.versions[self.current]
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn knowledge(&self) -> &Knowledge {
        &self.version().knowledge
    }

    pub(crate) fn file(&self) -> Option<&File> {
        self.file.as_ref()
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.file().map(|file| file.path.as_path())
    }

    pub(crate) fn name(&self) -> String {
        self.path().map_or_else(|| "Boxing sample".to_owned(), kit::file_name)
    }

    /// The profile's file counts too: levels that it lacks are lost at the next `learn`.
    pub(crate) fn is_unsaved(&self) -> bool {
        self.differs || self.stale_profile_file().is_some()
    }

    pub(crate) fn profile_file(&self) -> Option<&ProfileFile> {
        self.profile_files[self.version().profile_file].as_ref()
    }

    /// The profile's file, if it is known and lacks changes made here.
    pub(crate) fn stale_profile_file(&self) -> Option<&File> {
        self.profile_file().filter(|file| !file.holds(self.knowledge().profile())).map(|stale| &stale.file)
    }

    fn set_profile_file(&mut self, file: Option<ProfileFile>) {
        let place = self.version().profile_file;
        (self.profile_files[place], self.revision) = (file, new_id());
    }

    /// Makes `knowledge` current, as one step of undo.
    pub(crate) fn change(&mut self, knowledge: Knowledge, change: String, edit: Option<Edit>) {
        let edits = self.version().edits.iter().cloned().chain(edit).collect();
        self.push(Version { id: new_id(), knowledge, edits, change, ..*self.version() });
    }

    fn push(&mut self, version: Version) {
        self.versions.truncate(self.current + 1);
        self.versions.push(version);
        self.versions.drain(..self.versions.len().saturating_sub(MOST_VERSIONS + 1));
        self.go_to(self.versions.len() - 1);
    }

    fn go_to(&mut self, place: usize) {
        (self.current, self.revision) = (place, new_id());
        self.differs = self.saved.as_ref().is_none_or(|saved| saved.knowledge != *self.knowledge());
    }

    fn add_profile_file(&mut self, file: Option<ProfileFile>) -> usize {
        self.profile_files.push(file);
        self.profile_files.len() - 1
    }

    /// Tries the profile in a file on the steps, and saves to that file from now on.
    pub(crate) fn use_profile(&mut self, path: &Path) -> Result<()> {
        let (file, profile) = ProfileFile::load(path)?;
        if file.holds(self.knowledge().profile()) {
            self.set_profile_file(Some(file));
            return Ok(());
        }
        let knowledge = self.knowledge().with_profile(profile).map_err(|error| error.in_file(path))?;
        let (change, profile_file) =
            (format!("use {}", kit::file_name(path)), self.add_profile_file(Some(file)));
        self.push(Version { id: new_id(), knowledge, change, profile_file, ..self.version().clone() });
        Ok(())
    }

    /// Takes in a newer state of its own file as one more step, so that undo brings back what that replaced.
    pub(crate) fn reload(&mut self, newer: Self) {
        let own = self.profile_file().filter(|file| file.holds(newer.knowledge().profile()));
        let profile_file = self.add_profile_file(own.or(newer.profile_file()).cloned());
        let edits = self.saved.take().map(|saved| saved.edits).unwrap_or_default();
        let version = Version { edits, change: "reload".to_owned(), profile_file, ..newer.version().clone() };
        (self.saved, self.file) = (Some(version.clone()), newer.file);
        self.push(version);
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
        self.go_to(self.current - 1);
        Some(change)
    }

    pub(crate) fn redo(&mut self) -> Option<String> {
        let change = self.redoable()?.to_owned();
        self.go_to(self.current + 1);
        Some(change)
    }

    pub(crate) fn save(&mut self, path: &Path) -> Result<()> {
        let file = File::write(path, &self.knowledge().to_bytes())?;
        // A copy under another name is an experiment: the profile still belongs to the original.
        if self.path().is_some_and(|old| old != file.path) {
            self.profile_files.fill(None);
        }
        (self.saved, self.file) = (Some(self.version().clone()), Some(file));
        (self.differs, self.revision) = (false, new_id());
        Ok(())
    }

    pub(crate) fn save_profile(&mut self, path: &Path) -> Result<()> {
        let file = ProfileFile::write(path, self.knowledge().profile())?;
        self.set_profile_file(Some(file));
        Ok(())
    }

    /// Makes, on any thread, the bytes that [`restore`](Self::restore) reads: a line of JSON, then the knowledge.
    pub(crate) fn for_recovery(&self) -> impl FnOnce() -> Vec<u8> + Send + 'static {
        let Version { knowledge, edits, .. } = self.version().clone();
        let (file, profile_file) = (self.file.clone(), self.profile_file().cloned());
        move || {
            let edits = Edit::to_toml(&edits);
            // JSON cannot hold a path that is not Unicode, and the work matters more than its name.
            let header = serde_json::to_string(&(file, profile_file, &edits))
                .unwrap_or_else(|_| serde_json::json!([null, null, edits]).to_string());
            [header.as_bytes(), b"\n", &knowledge.to_bytes()].concat()
        }
    }

    /// The work as one change to its file. The files are remembered as they were before the crash, so that
    /// saving asks if they have changed since.
    pub(crate) fn restore(bytes: &[u8]) -> Result<Self> {
        let damaged = || Error::new(ErrorKind::Knowledge, "the copy of your unsaved changes is damaged");
        let end = bytes.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)?;
        let (file, profile_file, edits): (Option<File>, Option<ProfileFile>, String) =
            serde_json::from_slice(&bytes[..end]).map_err(|_| damaged())?;
        let (knowledge, edits) = (Knowledge::from_bytes(&bytes[end + 1..])?, Edit::parse_all(&edits)?);
        let on_disk = file.as_ref().and_then(|file| Self::load(&file.path).ok());
        let mut document = on_disk.unwrap_or_else(|| Self { saved: None, ..Self::new(knowledge.clone()) });
        let (change, profile_file) =
            ("restore unsaved changes".to_owned(), document.add_profile_file(profile_file));
        document.push(Version { id: new_id(), knowledge, edits, change, profile_file });
        Ok(Self { file, ..document })
    }
}
