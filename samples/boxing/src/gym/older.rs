//! An agent's older versions, and the way back to one.

use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use ac_core::{Error, Knowledge, Result, files};

use super::{Gym, contents, names};

/// Where the agent is copied before each change, and how many of a trainer's copies stay there.
const FOLDER: &str = "older";
const MOST_COPIES: usize = 30;

/// What an agent once was.
#[derive(Clone, Debug)]
pub(crate) struct Older {
    pub(crate) path: PathBuf,
    /// When it was last in use.
    pub(crate) until: SystemTime,
    pub(crate) contents: String,
}

impl Gym {
    /// The trainer's files such as `you-001.ac` in a folder, each with its number, the highest first.
    fn numbered_in(&self, folder: &Path) -> Vec<(u32, PathBuf)> {
        let own = |stem: String| {
            let (_, number) = names::numbered(&stem).filter(|(name, _)| *name == self.trainer)?;
            Some((number, folder.join(format!("{stem}.ac"))))
        };
        let mut files: Vec<_> = names::stems_in(folder).into_iter().filter_map(own).collect();
        files.sort_by(|a, b| b.cmp(a));
        files
    }

    /// Copies the knowledge file, if there is one. The caller has its lock.
    pub(super) fn remember_version(&self) -> Result<()> {
        let (path, folder) = (self.knowledge_path(), self.folder.join(FOLDER));
        if !path.exists() {
            return Ok(());
        }
        let bytes = fs::read(&path).map_err(|error| Error::io("read", &path, &error))?;
        fs::create_dir_all(&folder).map_err(|error| Error::io("write", &folder, &error))?;
        let copies = self.numbered_in(&folder);
        let number = copies.first().map_or(1, |(last, _)| last.saturating_add(1));
        files::write_atomically(folder.join(format!("{}-{number:03}.ac", self.trainer)), bytes)?;
        copies.iter().skip(MOST_COPIES - 1).for_each(|(_, oldest)| _ = fs::remove_file(oldest));
        Ok(())
    }

    /// The versions that can be read, the newest first.
    pub(crate) fn older(&self) -> Vec<Older> {
        let read = |(_, path): (u32, PathBuf)| {
            let (knowledge, until) =
                (Knowledge::load(&path).ok()?, fs::metadata(&path).ok()?.modified().ok()?);
            Some(Older { path, until, contents: contents(&knowledge) })
        };
        let files = [self.folder.join(FOLDER), self.folder.clone()].map(|folder| self.numbered_in(&folder));
        let mut older: Vec<Older> = files.into_iter().flatten().filter_map(read).collect();
        older.sort_by_key(|older| std::cmp::Reverse(older.until));
        older
    }

    /// Makes an older version the agent. The present one becomes an older one.
    pub(crate) fn go_back_to(&mut self, older: &Path) -> Result<()> {
        let (knowledge, path) = (Knowledge::load(older)?, self.knowledge_path());
        self.keep_bout();
        let turn = files::lock(&path);
        self.remember_version()?;
        knowledge.save_in_turn(&path, &turn, true)?;
        self.unsaved.clear();
        self.take_up(Some(knowledge));
        Ok(())
    }

    /// Sets the knowledge file aside under a new name, which it returns, and starts with none.
    pub(crate) fn start_afresh(&mut self) -> Result<PathBuf> {
        self.keep_bout();
        let (old, (aside, claimed)) = (self.knowledge_path(), self.claim(&self.trainer, "ac"));
        drop(claimed?);
        if let Err(error) = files::rename(&old, &aside) {
            let _ = fs::remove_file(&aside);
            return Err(error);
        }
        self.take_up(None);
        self.catch_up();
        Ok(aside)
    }
}
