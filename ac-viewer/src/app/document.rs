//! The open knowledge: its history, its file, and whether the two differ.

use std::path::{Path, PathBuf};

use ac_core::{
    Edit, Error, ErrorKind, Knowledge, Result,
    explore::{Change, History},
};
use ac_ui::kit::{self, Abandoned, Recovery, Stamp};

#[derive(Debug)]
pub(crate) struct Document {
    pub(crate) history: History,
    /// The sample has none until it is saved.
    pub(crate) path: Option<PathBuf>,
    /// The file as it was last read or written here.
    pub(super) stamp: Option<Stamp>,
    /// What the file held then, unless that is lost.
    saved: Option<Knowledge>,
    unsaved: bool,
    /// How many changes other than edits were in force then, and which edits.
    saved_history: (usize, Vec<Edit>),
    pub(crate) changed_elsewhere: bool,
}

impl Document {
    fn new(knowledge: Knowledge, path: Option<PathBuf>, stamp: Option<Stamp>) -> Self {
        let saved = Some(knowledge.clone());
        Self {
            history: History::new(knowledge),
            path,
            stamp,
            saved,
            unsaved: false,
            saved_history: (0, Vec::new()),
            changed_elsewhere: false,
        }
    }

    pub(super) fn sample() -> Result<Self> {
        Ok(Self::new(ac_samples::boxing::sample_knowledge()?, None, None))
    }

    pub(super) fn load(path: &Path) -> Result<Self> {
        // Stamped first: if the file changes in between, saving will ask.
        let stamp = Stamp::read(path);
        Ok(Self::new(Knowledge::load(path)?, std::path::absolute(path).ok(), stamp))
    }

    pub(crate) fn knowledge(&self) -> &Knowledge {
        self.history.knowledge()
    }

    pub(crate) fn name(&self) -> String {
        self.path.as_deref().map_or("Boxing sample".into(), kit::file_name)
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.unsaved
    }

    /// The edits made since the last save, if they are all that has changed.
    pub(crate) fn unsaved_edits(&self) -> Option<Vec<Edit>> {
        let (others, saved) = &self.saved_history;
        let since = self.history.edits().strip_prefix(&saved[..])?.to_vec();
        (self.history.beyond_edits().len() == *others && !since.is_empty()).then_some(since)
    }

    /// Changes the history. Edits that cancel out, like a ban that is lifted, leave nothing unsaved.
    pub(super) fn change<T>(&mut self, change: impl FnOnce(&mut History) -> T) -> T {
        let result = change(&mut self.history);
        self.unsaved = self.saved.as_ref() != Some(self.knowledge());
        result
    }

    pub(super) fn mark_saved(&mut self, path: PathBuf, stamp: Stamp) {
        self.saved = Some(self.knowledge().clone());
        self.saved_history = (self.history.beyond_edits().len(), self.history.edits());
        (self.path, self.stamp, self.unsaved, self.changed_elsewhere) =
            (Some(path), Some(stamp), false, false);
    }

    /// Keeps the whole knowledge and not only the edits, so that restoring needs no other file to be as it was.
    pub(super) fn protect(&self, recovery: &Recovery) {
        if !self.unsaved {
            return recovery.clear();
        }
        let (knowledge, edits, stamp) =
            (self.knowledge().clone(), self.unsaved_edits().unwrap_or_default(), self.stamp);
        let labels: Vec<&str> = self.history.labels().take(self.history.done()).collect();
        let summary = match labels.last() {
            Some(last) => format!("{}. The last was: {last}", ac_core::words::count(labels.len(), "change")),
            None => "Changes were undone after the last save.".into(),
        };
        recovery.keep(self.path.as_deref(), summary, move || {
            let header = serde_json::json!([stamp, Edit::to_toml(&edits)]);
            [format!("{header}\n").into_bytes(), knowledge.to_bytes()].concat()
        });
    }

    /// The work's file as it is now, with the work as one change to it.
    pub(super) fn restore(work: &Abandoned) -> Result<Self> {
        let damaged = || Error::new(ErrorKind::Knowledge, "the copy of your unsaved changes is damaged");
        let bytes = work.bytes()?;
        let end = bytes.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)?;
        let (stamp, edits): (Option<Stamp>, String) =
            serde_json::from_slice(&bytes[..end]).map_err(|_| damaged())?;
        let restored = Knowledge::from_bytes(&bytes[end + 1..])?;
        let Ok(mut document) = work.source.as_deref().map_or_else(Self::sample, Self::load) else {
            return Ok(Self {
                saved: None,
                unsaved: true,
                ..Self::new(restored, work.source.clone(), stamp)
            });
        };
        let change = Change::to(
            document.knowledge(),
            restored,
            "Restored changes",
            Edit::parse_all(&edits).unwrap_or_default(),
        );
        document.change(|history| history.push(change));
        if document.unsaved {
            (document.changed_elsewhere, document.stamp) = (document.stamp != stamp, stamp);
        }
        Ok(document)
    }
}
