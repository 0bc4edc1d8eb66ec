//! What is kept for an agent in the ring: a recording of its decisions, and a watch on its knowledge file.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use ac_core::{Recorder, Result, Watcher};
use ac_samples::boxing::{self, Driver, Fight, game::Side};

use crate::gym::Gym;

pub(crate) struct Ringside {
    /// What its recording's name begins with.
    stem: &'static str,
    /// Its knowledge file, if it has one that can be read.
    file: Option<(PathBuf, Watcher)>,
    /// Begun on the first frame. Rematches go on in it, so that a game viewer keeps following.
    recording: Option<Recording>,
}

struct Recording {
    path: PathBuf,
    /// `None` after a failure, which is reported once.
    recorder: Option<Recorder<File>>,
    rows: usize,
}

impl Ringside {
    pub(crate) fn new(stem: &'static str, knowledge: Option<PathBuf>) -> Self {
        // Whoever opened the file has reported what is wrong with it.
        let watcher = knowledge.as_ref().and_then(|path| Watcher::new(path, &boxing::columns()).ok());
        Self { stem, file: knowledge.zip(watcher), recording: None }
    }

    pub(crate) fn has_file(&self) -> bool {
        self.file.is_some()
    }

    /// Whether the file has been saved, and the agent now plays from it.
    pub(crate) fn reload(&mut self, driver: &mut Driver) -> Result<bool> {
        let Some((path, watcher)) = &mut self.file else { return Ok(false) };
        if !watcher.poll()? {
            return Ok(false);
        }
        driver.reload(watcher.index()).map_err(|error| error.in_file(path))?;
        Ok(true)
    }

    /// Writes the frame just played, and hands it over at once to whoever is watching.
    pub(crate) fn record(&mut self, fight: &Fight, side: Side, gym: &Gym) -> Result<()> {
        let recording = match &mut self.recording {
            Some(recording) => recording,
            None => {
                let (path, file) = gym.claim(self.stem, "csv");
                let recording = self.recording.insert(Recording { path, recorder: None, rows: 0 });
                recording.recorder = Some(Recorder::new(file?, &boxing::columns())?.with_marks());
                recording
            }
        };
        let Some(mut recorder) = recording.recorder.take() else { return Ok(()) };
        let written = fight.record(side, &mut recorder).and_then(|()| recorder.flush());
        written.map_err(|error| error.in_file(&recording.path))?;
        recording.recorder = Some(recorder);
        recording.rows += 1;
        Ok(())
    }

    /// Its recording and the last row there, unless the latest frame is in none.
    pub(crate) fn recorded(&self) -> Option<(&Path, usize)> {
        let recording = self.recording.as_ref().filter(|recording| recording.recorder.is_some())?;
        Some((&recording.path, recording.rows.checked_sub(1)?))
    }

    /// A file with what the agent knows: its own, or else a new copy.
    pub(crate) fn knowledge_file(&self, driver: &Driver, gym: &Gym) -> Result<PathBuf> {
        if let Some((path, _)) = &self.file {
            return Ok(path.clone());
        }
        let (path, claimed) = gym.claim(self.stem, "ac");
        drop(claimed?);
        driver.knowledge().save(&path)?;
        Ok(path)
    }
}
