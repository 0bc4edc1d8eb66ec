//! The person's recordings, and the knowledge learned from them, kept in one folder.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use ac_core::{Error, Knowledge, Learner, Profile, Recorder, Result, Row, files};
use ac_samples::boxing;

const TRAINER: &str = "you";

/// A failure to write never stops the game: it is reported, and what was learned stays in memory.
pub(crate) struct Gym {
    folder: PathBuf,
    knowledge: Option<Knowledge>,
    /// Bouts that the knowledge file does not hold yet.
    unsaved: Vec<Knowledge>,
    bout: Option<Recording>,
    /// The failures that the window has yet to show.
    pub(crate) troubles: Vec<Error>,
    /// The same for what adding bouts to the knowledge has warned of.
    pub(crate) warnings: Vec<String>,
}

struct Recording {
    path: PathBuf,
    recorder: Option<Recorder<File>>,
    learner: Learner,
    frames: u32,
}

impl Gym {
    pub(crate) fn open(folder: PathBuf) -> Self {
        let mut gym = Self {
            folder,
            knowledge: None,
            unsaved: Vec::new(),
            bout: None,
            troubles: Vec::new(),
            warnings: Vec::new(),
        };
        gym.end_bout();
        gym
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn knowledge_path(&self) -> PathBuf {
        self.folder.join(format!("{TRAINER}.ac"))
    }

    /// What was learned up to the end of the last bout.
    pub(crate) fn knowledge(&self) -> Option<&Knowledge> {
        self.knowledge.as_ref().filter(|knowledge| !knowledge.is_empty())
    }

    /// An agent goes on with the profile that it has, since new bouts must merge with its old ones.
    pub(crate) fn profile(&self) -> Profile {
        self.knowledge.as_ref().map_or_else(boxing::nearest_profile, |known| known.profile().clone())
    }

    /// Frames recorded in the bout under way.
    pub(crate) fn frames(&self) -> u32 {
        self.bout.as_ref().map_or(0, |bout| bout.frames)
    }

    /// Records one frame. The first of a bout begins a new file.
    pub(crate) fn record(&mut self, row: &Row) -> Result<()> {
        let bout = match self.bout.take() {
            Some(bout) => bout,
            None => self.begin_bout()?,
        };
        let bout = self.bout.insert(bout);
        if let Some(Err(error)) = bout.recorder.as_mut().map(|recorder| recorder.write(row)) {
            self.troubles.push(error.in_file(&bout.path));
            bout.recorder = None;
        }
        bout.frames += 1;
        bout.learner.push(row)
    }

    fn begin_bout(&mut self) -> Result<Recording> {
        let columns = boxing::columns();
        let (path, file) = self.claim(TRAINER, "csv");
        let recorder = file.and_then(|file| Recorder::new(file, &columns));
        let recorder = recorder.map_err(|error| self.troubles.push(error.in_file(&path))).ok();
        let learner = Learner::new(&self.profile(), &columns, &ac_ui::kit::file_name(&path), Some(TRAINER))?;
        Ok(Recording { path, recorder, learner, frames: 0 })
    }

    /// Creates the first file such as `you-001.csv` that neither this window nor another has used.
    pub(crate) fn claim(&self, stem: &str, extension: &str) -> (PathBuf, Result<File>) {
        let mut number = 0;
        loop {
            number += 1;
            let path = self.folder.join(format!("{stem}-{number:03}.{extension}"));
            let file = fs::create_dir_all(&self.folder).and_then(|()| File::create_new(&path));
            let taken =
                |error: &io::Error| error.kind() == io::ErrorKind::AlreadyExists && self.folder.is_dir();
            if !file.as_ref().is_err_and(taken) {
                let file = file.map_err(|error| Error::io("write", &path, &error));
                return (path, file);
            }
        }
    }

    /// Adds the bout under way, if any, to the knowledge file.
    pub(crate) fn end_bout(&mut self) {
        if let Some(Recording { path, recorder, learner, .. }) = self.bout.take() {
            let flushed = recorder.map_or(Ok(()), |mut recorder| recorder.flush());
            self.troubles.extend(flushed.err().map(|error| error.in_file(path)));
            match learner.finish() {
                Ok(learned) => self.unsaved.push(learned.knowledge),
                Err(error) => self.troubles.push(error),
            }
        }
        if let Err(error) = self.save() {
            self.troubles.push(error.in_file(self.knowledge_path()));
            let parts: Vec<_> = self.knowledge.iter().chain(&self.unsaved).cloned().collect();
            let whole = together(&parts, &mut Vec::new());
            self.knowledge = whole.or_else(|_| together(&self.unsaved, &mut Vec::new())).ok().flatten();
        }
    }

    /// Reads the file afresh, so that edits made in the viewer are kept and take effect.
    fn save(&mut self) -> Result<()> {
        let path = self.knowledge_path();
        let turn = files::lock(&path);
        let saved = path.exists().then(|| Knowledge::load(&path)).transpose()?;
        if self.unsaved.is_empty() {
            self.knowledge = saved;
            return Ok(());
        }
        let parts: Vec<_> = saved.into_iter().chain(self.unsaved.clone()).collect();
        let Some(knowledge) = together(&parts, &mut self.warnings)? else { return Ok(()) };
        knowledge.save_in_turn(&path, &turn, true)?;
        self.knowledge = Some(knowledge);
        self.unsaved.clear();
        // With the profile beside them, the recordings can be learned again by hand.
        let profile = self.folder.join("boxing-nearest.toml");
        if profile.exists() { Ok(()) } else { files::write_atomically(profile, boxing::PROFILE_NEAREST) }
    }

    /// Sets the knowledge file aside under a new name, which it returns, and starts with none.
    pub(crate) fn start_afresh(&mut self) -> Result<PathBuf> {
        self.end_bout();
        let (old, (aside, claimed)) = (self.knowledge_path(), self.claim(TRAINER, "ac"));
        drop(claimed?);
        if let Err(error) = files::rename(&old, &aside) {
            let _ = fs::remove_file(&aside);
            return Err(error);
        }
        self.knowledge = None;
        self.end_bout();
        Ok(aside)
    }
}

/// The first knowledge, with the play of the others. Its profile and its edits hold for all.
fn together(parts: &[Knowledge], warnings: &mut Vec<String>) -> Result<Option<Knowledge>> {
    let Some((first, later)) = parts.split_first() else { return Ok(None) };
    let mut whole = first.clone();
    for bout in later {
        let extended = whole.extended(bout)?;
        warnings.extend(extended.warnings);
        whole = extended.knowledge;
    }
    Ok(Some(whole))
}

impl Drop for Gym {
    fn drop(&mut self) {
        self.end_bout();
        for trouble in &self.troubles {
            eprintln!("ac-boxing: {trouble}");
        }
    }
}
