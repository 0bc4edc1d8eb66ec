//! The one way in which knowledge reaches a file. Whatever it would replace and does not hold is kept beside it.

use std::{
    fmt, fs,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::FORMAT;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files::{self, Lock};
use crate::model::edit::Entry;
use crate::model::knowledge::{Knowledge, Recording, Source};

/// A copy of a file that was replaced. `Display` gives a warning that says why it was made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Backup {
    /// The copy.
    pub path: PathBuf,
    replaced: PathBuf,
    loss: &'static str,
}

impl fmt::Display for Backup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (replaced, copy) = (self.replaced.display(), self.path.display());
        write!(f, "{replaced}: it held {} that the new knowledge lacks, so it was kept as {copy}", self.loss)
    }
}

impl Knowledge {
    /// Writes a knowledge file, once no other program is changing it. A crash leaves the old file or the new one.
    ///
    /// A file there that holds edits or play which this knowledge lacks is first copied to `NAME.bak`. A file of
    /// another kind, such as a recording, is not replaced.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Option<Backup>> {
        let path = path.as_ref();
        let turn = files::lock(path);
        refuse_other_kinds(path)?;
        self.save_in_turn(path, &turn, false)
    }

    /// Like [`save`](Self::save), for a program that has the file's [lock](files::lock) and knows that it may replace it.
    ///
    /// With `is_source`, the knowledge was read from that very file and then changed on purpose, so no copy is kept.
    pub fn save_in_turn(&self, path: &Path, _turn: &Lock, is_source: bool) -> Result<Option<Backup>> {
        let loss = match (!is_source && path.is_file()).then(|| Self::load(path)) {
            Some(Ok(old)) => self.lacks_from(&old),
            // There is no telling what a newer program has put in it.
            Some(Err(error)) => (error.kind == ErrorKind::NewerVersion).then_some("a newer program's work"),
            None => None,
        };
        let (bytes, mut backup) = (self.to_bytes(), None);
        files::stream_atomically(path, |out| {
            out.write_all(&bytes).and_then(|()| out.flush())?;
            // Only now, so that a save which fails leaves nothing behind.
            if let Some(loss) = loss {
                let copy = files::back_up(path).map_err(std::io::Error::other)?;
                backup = Some(Backup { path: copy, replaced: path.to_owned(), loss });
            }
            Ok(())
        })?;
        Ok(backup)
    }

    fn is_shipped(&self) -> bool {
        self.tracks.iter().all(|track| track.source == Source::Shipped)
    }

    /// What `old` holds and this does not. What was shipped can be shipped again, so it does not count.
    fn lacks_from(&self, old: &Self) -> Option<&'static str> {
        let mut unmatched: Vec<&Entry> = self.edit_list.iter().collect();
        for entry in old.edit_list.iter().filter(|entry| !entry.is_shipped) {
            match unmatched.iter().position(|ours| ours.keeps(entry)) {
                Some(place) => _ = unmatched.remove(place),
                None => return Some("edits"),
            }
        }
        if let Some((profile, list)) = self.as_read.as_ref().filter(|_| !old.is_shipped()) {
            // A ban or a blend that was lifted there leaves no entry, and we would bring it back.
            let is_lifted = |entry: &&Entry| !entry.is_shipped && list.contains(entry);
            if unmatched.iter().any(is_lifted) {
                return Some("edits");
            }
            if ![profile, &self.profile].iter().any(|ours| ours.text == old.profile.text) {
                return Some("a profile");
            }
        }
        let was_read = self.as_read.as_ref().is_some_and(|(profile, _)| profile.text == old.profile.text);
        let is_gone = |character| !self.profile.characters.contains(character);
        if !was_read && !old.is_shipped() && old.profile.characters.iter().any(is_gone) {
            return Some("characters");
        }
        let keeps_rows = old.kept.iter().all(|recording| {
            let holds = |later: &Arc<Recording>| {
                later.was(recording)
                    || later.remembered_from <= recording.remembered_from
                        && recording.leads_to(later).unwrap_or(false)
            };
            self.kept_of(recording.hash).iter().chain(self.kept.iter()).any(holds)
        });
        let mut without_rows = old.tracks.iter().filter(|track| track.source == Source::Lost);
        let keeps_steps = without_rows.all(|track| !self.tracks_of(track.origin.hash).is_empty());
        let keeps_columns = || old.columns_not_kept_by(self).is_empty();
        (!(keeps_rows && keeps_steps && keeps_columns())).then_some("recorded play")
    }
}

fn refuse_other_kinds(path: &Path) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    let mut start = Vec::new();
    let read =
        fs::File::open(path).and_then(|file| file.take(FORMAT.magic.len() as u64).read_to_end(&mut start));
    read.map_err(|error| Error::io("read", path, &error))?;
    // A recorder's file is empty until its first row, and a crash can leave a file full of zeros.
    let is_log =
        path.extension().is_some_and(|end| ["csv", "tsv", "jsonl", "gz"].iter().any(|log| end == *log));
    let is_blank = start.iter().all(|&byte| byte == 0) && !is_log;
    if start == FORMAT.magic || is_blank {
        return Ok(());
    }
    let cause = "it exists and is not a knowledge file; choose another name, or remove it first";
    Err(Error::new(ErrorKind::Io, cause).caused_by(std::io::ErrorKind::AlreadyExists).in_file(path))
}
