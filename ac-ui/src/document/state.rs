//! Knowledge with unlimited undo, and how it stands to its files.

use std::{
    path::{Path, PathBuf},
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use ac_core::{
    Correction, Edit, Knowledge, ListedEdit, Result, Undo,
    explore::{Change, ListedBan},
};

use super::disk::{DiskFile, ProfileFile};
use crate::kit::file_name;

/// One point in the document's history. It holds a patch, and not a copy of the knowledge.
#[derive(Debug, Default)]
struct Version {
    id: u64,
    /// The name of the change that led here.
    label: String,
    /// What an edits file can say of that change.
    edits: Vec<Edit>,
    /// After a reload or a crash, all the edits in force here, in place of those that the history shows.
    restated_edits: Option<Vec<Edit>>,
    /// Crosses that change, from whichever side of it the document is on.
    patch: Option<Undo>,
    /// Its place in the document's profile files. Undoing the use of a profile must not leave that file to be
    /// overwritten by the earlier one.
    profile_file: usize,
}

/// The document as it was read or written.
#[derive(Debug)]
pub(super) struct Saved {
    pub(super) knowledge: Knowledge,
    pub(super) edits: Vec<Edit>,
    /// How many changes other than edits were in force.
    other_changes: usize,
}

/// The open knowledge. Any [`Change`] can be undone, be it an edit, other attributes or more recordings.
#[derive(Debug)]
pub struct Document {
    knowledge: Knowledge,
    /// One for the knowledge as opened, and one for each change.
    versions: Vec<Version>,
    /// How many changes are in force.
    done: usize,
    /// What it is called until it has a file.
    title: String,
    /// Where to offer to save it until then.
    pub(super) folder: PathBuf,
    pub(super) file: Option<DiskFile>,
    /// What that file holds, unless it holds nothing of this document.
    pub(super) saved: Option<Saved>,
    /// Whether the knowledge differs from `saved`. Comparing is too slow for every frame.
    differs: bool,
    /// Listing the knowledge's edits and bans is too slow for every frame as well.
    listed: OnceLock<Vec<ListedEdit>>,
    bans: OnceLock<Vec<ListedBan>>,
    corrections: OnceLock<Vec<Correction>>,
    profile_files: Vec<Option<ProfileFile>>,
    pub(super) changed_elsewhere: bool,
}

fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

impl Document {
    /// Knowledge that is in no file, and would be lost if it were not saved.
    pub fn unsaved(title: &str, knowledge: Knowledge) -> Self {
        Self {
            knowledge,
            done: 0,
            versions: vec![Version { id: new_id(), ..Version::default() }],
            title: title.to_owned(),
            folder: PathBuf::new(),
            file: None,
            saved: None,
            differs: true,
            listed: OnceLock::new(),
            bans: OnceLock::new(),
            corrections: OnceLock::new(),
            profile_files: vec![None],
            changed_elsewhere: false,
        }
    }

    /// Has the first save offer this folder.
    pub(crate) fn in_folder(self, folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..self }
    }

    /// Knowledge that can be had again, so that only changes to it need saving.
    pub fn sample(title: &str, knowledge: Knowledge) -> Self {
        let document = Self::unsaved(title, knowledge);
        Self { saved: Some(document.snapshot()), differs: false, ..document }
    }

    /// Reads a knowledge file.
    pub fn load(path: &Path) -> Result<Self> {
        let file = Some(DiskFile::as_it_is(path));
        Ok(Self { file, ..Self::sample("", Knowledge::load(path)?) })
    }

    /// Looks for the file that the profile came from, so that saving keeps it up to date.
    pub fn with_profile_file(mut self) -> Self {
        let found = self.path().and_then(|path| ProfileFile::find(path, self.knowledge().profile()));
        self.set_profile_file(found);
        self
    }

    /// The knowledge, with its changes.
    pub fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    /// The knowledge as it was last read or saved, if it has changed since.
    pub fn before_changes(&self) -> Option<&Knowledge> {
        self.saved.as_ref().filter(|_| self.differs).map(|saved| &saved.knowledge)
    }

    /// The name of each change, the undone ones included, oldest first.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.versions[1..].iter().map(|version| version.label.as_str())
    }

    /// How many changes are in force.
    pub fn done(&self) -> usize {
        self.done
    }

    /// A number that is different for every state of every document, and comes back with an undo.
    pub fn version(&self) -> u64 {
        self.current().id
    }

    fn current(&self) -> &Version {
        &self.versions[self.done]
    }

    /// Its file, if it has one.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.path.as_path())
    }

    /// What to call it.
    pub fn name(&self) -> String {
        self.path().map_or_else(|| self.title.clone(), file_name)
    }

    /// The profile's file counts too: levels that it lacks are lost at the next `learn`.
    pub fn is_unsaved(&self) -> bool {
        self.differs || self.stale_profile_file().is_some()
    }

    /// Whether something else has changed its file, which has not been read again.
    pub fn changed_elsewhere(&self) -> bool {
        self.changed_elsewhere
    }

    /// The name of the change that undo would take back.
    pub fn undoable(&self) -> Option<&str> {
        self.labels().nth(self.done.checked_sub(1)?)
    }

    /// The name of the change that redo would make again.
    pub fn redoable(&self) -> Option<&str> {
        self.labels().nth(self.done)
    }

    /// All the edits that the knowledge remembers, those from before it was opened too.
    pub fn listed(&self) -> &[ListedEdit] {
        self.listed.get_or_init(|| self.knowledge().edits())
    }

    /// Its bans, the lapsed ones too.
    pub fn bans(&self) -> &[ListedBan] {
        self.bans.get_or_init(|| ListedBan::all(self.knowledge()))
    }

    /// Its corrections.
    pub fn corrections(&self) -> &[Correction] {
        self.corrections.get_or_init(|| self.knowledge().corrections())
    }

    /// The edits made since it was opened that are still in force.
    pub fn edits(&self) -> Vec<Edit> {
        let mut edits = Vec::new();
        for version in &self.versions[..=self.done] {
            match &version.restated_edits {
                Some(all) => edits.clone_from(all),
                None => edits.extend_from_slice(&version.edits),
            }
        }
        edits
    }

    pub(super) fn restate_edits(&mut self, all: Vec<Edit>) {
        self.versions[self.done].restated_edits = Some(all);
    }

    /// The names of the changes in force that an edits file cannot hold.
    pub(super) fn beyond_edits(&self) -> Vec<String> {
        let others = self.versions[1..=self.done].iter().filter(|version| version.edits.is_empty());
        others.map(|version| version.label.clone()).collect()
    }

    /// The edits made since the last save, if they are all that has changed.
    pub fn unsaved_edits(&self) -> Option<Vec<Edit>> {
        let saved = self.saved.as_ref()?;
        let since = self.edits().strip_prefix(&saved.edits[..])?.to_vec();
        (self.beyond_edits().len() == saved.other_changes && !since.is_empty()).then_some(since)
    }

    /// Makes a change, as one step of undo. Returns false if it changes nothing.
    pub fn push(&mut self, change: Change) -> bool {
        let Change { label, edits, after, undo: patch @ Some(_), .. } = change else { return false };
        let profile_file = self.current().profile_file;
        self.done += 1;
        self.versions.truncate(self.done);
        self.versions.push(Version { id: new_id(), label, edits, restated_edits: None, patch, profile_file });
        self.knowledge = after;
        self.compare();
        true
    }

    /// The same for a change that is no edit, such as other levels or more recordings.
    pub fn replace(&mut self, knowledge: Knowledge, label: &str) -> bool {
        self.push(Change::to(&self.knowledge, knowledge, label))
    }

    /// Undoes or redoes changes until `done` of them, or all, are in force.
    pub fn go_to(&mut self, done: usize) {
        let goal = done.min(self.versions.len() - 1);
        while self.done != goal {
            let next = if goal < self.done { self.done - 1 } else { self.done + 1 };
            if let Some(patch) = &mut self.versions[next.max(self.done)].patch {
                self.knowledge = patch.revert(&self.knowledge);
            }
            self.done = next;
        }
        self.compare();
    }

    /// Edits that cancel out, like a ban that is lifted, leave nothing unsaved.
    fn compare(&mut self) {
        (self.listed, self.bans, self.corrections) = Default::default();
        self.differs = self.saved.as_ref().is_none_or(|saved| saved.knowledge != *self.knowledge());
    }

    /// Takes in a newer state of its own file as one more step, so that undo brings back what that replaced.
    pub fn reload(&mut self, newer: Self) {
        let own = self.profile_file().filter(|file| file.holds(newer.knowledge().profile()));
        let profile_file = own.or(newer.profile_file()).cloned();
        let inherited = self.saved.take().map(|saved| saved.edits).unwrap_or_default();
        self.replace(newer.knowledge, "Reload");
        self.switch_profile_file(profile_file);
        self.restate_edits(inherited);
        self.saved = Some(self.snapshot());
        (self.file, self.differs, self.changed_elsewhere) = (newer.file, false, false);
    }

    /// Tries the profile in a file on the steps. With `keep_file`, it is saved to that file from now on. The warnings
    /// say that an encoding was assumed, or what became of the characters.
    pub(crate) fn use_profile(&mut self, path: &Path, keep_file: bool) -> Result<Vec<String>> {
        let (file, profile, warning) = ProfileFile::load(path)?;
        let mut lost = Vec::new();
        let profile = profile.succeeding(self.knowledge().profile(), &mut lost)?;
        let changed = self.knowledge().with_profile(profile).map_err(|error| error.in_file(path))?;
        self.replace(changed, &format!("Use {}", file_name(path)));
        if keep_file {
            self.switch_profile_file(Some(file));
        }
        Ok(warning.iter().map(ToString::to_string).chain(lost).collect())
    }

    /// Saves to the file at `path` from now on, if it holds the profile in use.
    pub(crate) fn keep_profile_in(&mut self, path: &Path) {
        let file = ProfileFile::load(path).ok().map(|(file, ..)| file);
        self.switch_profile_file(file.filter(|file| file.holds(self.knowledge().profile())));
    }

    pub(super) fn profile_file(&self) -> Option<&ProfileFile> {
        self.profile_files[self.current().profile_file].as_ref()
    }

    /// The profile's file, if it is known and lacks changes made here.
    pub(super) fn stale_profile_file(&self) -> Option<&DiskFile> {
        self.profile_file().filter(|file| !file.holds(self.knowledge().profile())).map(|stale| &stale.file)
    }

    /// For every version that shares the current one's profile file.
    pub(super) fn set_profile_file(&mut self, file: Option<ProfileFile>) {
        let place = self.current().profile_file;
        self.profile_files[place] = file;
    }

    /// For the current version and those made from it.
    pub(super) fn switch_profile_file(&mut self, file: Option<ProfileFile>) {
        self.versions[self.done].profile_file = self.profile_files.len();
        self.profile_files.push(file);
    }

    pub(super) fn snapshot(&self) -> Saved {
        let other_changes = self.beyond_edits().len();
        Saved { knowledge: self.knowledge().clone(), edits: self.edits(), other_changes }
    }

    /// The document may have changed while `saved` was being written.
    pub(super) fn mark_saved(&mut self, saved: Saved, file: DiskFile) {
        // A copy under another name is an experiment: the profile still belongs to the original.
        if self.path().is_some_and(|old| old != file.path) {
            self.profile_files.fill(None);
        }
        (self.saved, self.file, self.changed_elsewhere) = (Some(saved), Some(file), false);
        self.compare();
    }
}
