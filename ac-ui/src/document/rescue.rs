//! What a document puts in its recovery copy: a line of JSON, then the whole knowledge, so that restoring needs no
//! other file to be as it was.

use ac_core::{Edit, Error, ErrorKind, Knowledge, Result, explore::Change, words};
use serde::{Deserialize, Serialize};

use super::{
    disk::{DiskFile, ProfileFile},
    recovery::{Abandoned, Recovery},
    state::Document,
    watch::Stamp,
};

#[derive(Default, Serialize, Deserialize)]
struct Header {
    title: String,
    file: Option<DiskFile>,
    profile_file: Option<ProfileFile>,
    /// The edits that can be applied again to a newer file, as TOML.
    unsaved_edits: String,
    /// The edits before those.
    earlier_edits: String,
}

/// Every header that a release has written.
#[derive(Deserialize)]
#[serde(untagged)]
enum AnyHeader {
    Current(Header),
    /// From ac-viewer 0.1: the file's stamp, and the unsaved edits.
    Viewer(Option<Stamp>, String),
    /// From ac-gameviewer 0.1: the files, and all edits.
    GameViewer(Option<DiskFile>, Option<ProfileFile>, String),
}

impl Document {
    /// Brings the recovery copy up to date.
    pub(super) fn protect(&self, recovery: &Recovery) {
        if !self.is_unsaved() {
            return recovery.keep(None);
        }
        let summary = match self.undoable() {
            Some(last) => format!("{}. The last was: {last}", words::count(self.done(), "change")),
            None if self.saved.is_none() => "It was never saved.".into(),
            None => "Changes were undone after the last save.".into(),
        };
        let (knowledge, edits) = (self.knowledge().clone(), self.edits());
        let saved_edits = edits.len() - self.unsaved_edits().map_or(0, |unsaved| unsaved.len());
        // JSON cannot hold a path that is not Unicode, and the work matters more than its name.
        let file = self.file.clone().filter(|file| file.path.to_str().is_some());
        let profile_file = self.profile_file().filter(|known| known.file.path.to_str().is_some()).cloned();
        let title = self.name();
        let bytes = move || {
            let earlier_edits = Edit::to_toml(&edits[..saved_edits]);
            let unsaved_edits = Edit::to_toml(&edits[saved_edits..]);
            let header =
                serde_json::json!(Header { title, file, profile_file, unsaved_edits, earlier_edits });
            [format!("{header}\n").into_bytes(), knowledge.to_bytes()].concat()
        };
        recovery.keep(Some(((self.path().map(ToOwned::to_owned), summary), Box::new(bytes))));
    }

    /// The work as one change to its file. The files are remembered as they were before the crash, so that saving
    /// asks if they have changed since.
    pub fn restore(work: &Abandoned) -> Result<Self> {
        let (header, knowledge) = read(work)?;
        let on_disk = header.file.as_ref().and_then(|file| Self::load(&file.path).ok());
        let mut document = match on_disk {
            Some(document) if header.profile_file.is_some() => document.with_profile_file(),
            Some(document) => document,
            None => Self::unsaved(&header.title, knowledge.clone()),
        };
        let mut earlier = Edit::parse_all(&header.earlier_edits).unwrap_or_default();
        let unsaved = Edit::parse_all(&header.unsaved_edits).unwrap_or_default();
        if let Some(saved) = &mut document.saved {
            saved.edits.clone_from(&earlier);
        }
        let change = Change::to(document.knowledge(), knowledge, "Restored changes");
        document.push(Change { edits: unsaved.clone(), ..change });
        earlier.extend(unsaved);
        document.restate_edits(earlier);
        document.switch_profile_file(header.profile_file);
        if document.is_unsaved() {
            document.changed_elsewhere = header.file.as_ref().is_some_and(DiskFile::is_outdated);
            document.file = header.file;
        }
        Ok(document)
    }
}

fn read(work: &Abandoned) -> Result<(Header, Knowledge)> {
    let bytes = work.bytes()?;
    let end = bytes.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)?;
    let knowledge = Knowledge::from_bytes(&bytes[end + 1..])?;
    let title = knowledge.profile().name.clone();
    let header = match serde_json::from_slice(&bytes[..end]).map_err(|_| damaged())? {
        AnyHeader::Current(header) => header,
        AnyHeader::Viewer(stamp, unsaved_edits) => {
            let file = work.source.as_ref().map(|path| DiskFile::new(path, stamp.unwrap_or(Stamp::of(&[]))));
            Header { title, file, unsaved_edits, ..Header::default() }
        }
        AnyHeader::GameViewer(file, profile_file, earlier_edits) => {
            Header { title, file, profile_file, earlier_edits, ..Header::default() }
        }
    };
    Ok((header, knowledge))
}

fn damaged() -> Error {
    Error::new(ErrorKind::Knowledge, "the copy of your unsaved changes is damaged")
}
