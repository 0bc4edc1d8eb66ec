//! One folder, which holds each trainer's recordings and the knowledge learned from them.

mod bout;
mod names;
mod older;

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use ac_core::{
    Correction, Edit, Error, ErrorKind, Knowledge, Learner, Profile, Recorder, Result, Row, files, idle,
    words,
};
use ac_samples::boxing;
use bout::Bout;
pub(crate) use names::FIRST_TRAINER;
pub(crate) use older::Older;

/// A failure to write never stops the game: it is reported, and what was learned stays in memory.
pub(crate) struct Gym {
    folder: PathBuf,
    trainer: String,
    /// Every trainer who has an agent here, and the one who is training.
    trainers: Vec<String>,
    knowledge: Option<Knowledge>,
    corrections: Vec<Correction>,
    /// What the knowledge holds, in words.
    contents: String,
    /// What the knowledge file does not hold yet.
    unsaved: Vec<Lesson>,
    /// The bout that has been neither kept nor discarded.
    bout: Option<Bout>,
    /// Whether a bout is kept without its long idle stretches.
    pub(crate) leaves_out_idle: bool,
    /// The failures that the window has yet to show.
    pub(crate) troubles: Vec<Error>,
    /// The same for what adding bouts to the knowledge has warned of.
    pub(crate) warnings: Vec<String>,
}

/// A change to an agent. It is made to the file as that is then, so that edits from the viewers are kept.
#[derive(Clone)]
enum Lesson {
    Bout { play: Knowledge, without_idle: bool },
    Correction(Knowledge),
    Edit(Edit),
}

impl Lesson {
    /// The old knowledge's profile and edits hold for the new play too.
    fn given_to(&self, old: Option<Knowledge>, warnings: &mut Vec<String>) -> Result<Option<Knowledge>> {
        Ok(match (self, old) {
            (Self::Bout { play, without_idle }, old) => {
                let extended = old.map(|old| old.extended(play)).transpose()?;
                warnings.extend(extended.iter().flat_map(|extended| extended.warnings.clone()));
                let whole = extended.map_or_else(|| play.clone(), |extended| extended.knowledge);
                let idle = if *without_idle { idle::stretches(&whole, Some(play)) } else { Vec::new() };
                Some(idle::left_out(&whole, &idle)?)
            }
            (Self::Correction(shown), Some(old)) => Some(old.corrected(shown)?),
            (Self::Correction(shown), None) => Some(shown.clone()),
            (Self::Edit(edit), old) => old.map(|old| old.apply(edit)).transpose()?.map(|it| it.knowledge),
        })
    }
}

impl Gym {
    pub(crate) fn open(folder: PathBuf, trainer: &str) -> Result<Self> {
        let mut trainers = names::trainers_in(&folder);
        let trainer = names::checked(trainer, &trainers)?;
        trainers.extend((!trainers.contains(&trainer)).then(|| trainer.clone()));
        trainers.sort();
        let mut gym = Self {
            folder,
            trainer,
            trainers,
            knowledge: None,
            corrections: Vec::new(),
            contents: String::new(),
            unsaved: Vec::new(),
            bout: None,
            leaves_out_idle: true,
            troubles: Vec::new(),
            warnings: Vec::new(),
        };
        gym.catch_up();
        Ok(gym)
    }

    /// Goes on with another trainer, who may be new.
    pub(crate) fn switch_to(&mut self, trainer: &str) -> Result<()> {
        names::checked(trainer, &self.trainers)?;
        self.keep_bout();
        if !self.unsaved.is_empty() {
            let cause = format!("what {} has taught could not be saved, and would be lost", self.trainer);
            return Err(Error::new(ErrorKind::Io, cause));
        }
        let mut other = Self::open(self.folder.clone(), trainer)?;
        other.troubles.append(&mut self.troubles);
        other.warnings.append(&mut self.warnings);
        *self = other;
        Ok(())
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn trainer(&self) -> &str {
        &self.trainer
    }

    pub(crate) fn trainers(&self) -> &[String] {
        &self.trainers
    }

    pub(crate) fn knowledge_path(&self) -> PathBuf {
        self.folder.join(format!("{}.ac", self.trainer))
    }

    /// What was learned from the bouts that were kept.
    pub(crate) fn knowledge(&self) -> Option<&Knowledge> {
        self.knowledge.as_ref().filter(|knowledge| !knowledge.is_empty())
    }

    pub(crate) fn corrections(&self) -> &[Correction] {
        &self.corrections
    }

    pub(crate) fn contents(&self) -> &str {
        &self.contents
    }

    /// An agent goes on with the profile that it has, since new bouts must merge with its old ones.
    fn profile(&self) -> Profile {
        self.knowledge.as_ref().map_or_else(boxing::nearest_profile, |known| known.profile().clone())
    }

    /// Begins a file such as `you-001.csv`, and a learner for its rows. Without the file, that is reported.
    fn begin(&mut self, stem: &str) -> Result<(PathBuf, Option<Recorder<File>>, Learner)> {
        let columns = boxing::columns();
        let (path, file) = self.claim(stem, "csv");
        let recorder = file.and_then(|file| Recorder::new(file, &columns));
        let recorder = recorder.map_err(|error| self.troubles.push(error.in_file(&path))).ok();
        let name = ac_ui::kit::file_name(&path);
        Ok((path, recorder, Learner::new(&self.profile(), &columns, &name, Some(&self.trainer))?))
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

    /// Learns the rows that a person has `shown` as a correction. Those `before` them are what led up to it.
    pub(crate) fn correct(&mut self, before: &[Row], shown: &[Row]) -> Result<()> {
        let (path, recorder, learner) = self.begin(&format!("{}-correction", self.trainer))?;
        let mut learner = learner.only_corrections();
        before.iter().try_for_each(|row| learner.push(row))?;
        shown.iter().try_for_each(|row| learner.correct(row))?;
        let written = recorder.map(Recorder::with_marks).map_or(Ok(()), |mut recorder| {
            before.iter().try_for_each(|row| recorder.write(row))?;
            shown.iter().try_for_each(|row| recorder.write_correction(row))?;
            recorder.flush()
        });
        self.troubles.extend(written.err().map(|error| error.in_file(path)));
        self.teach(Lesson::Correction(learner.finish()?.knowledge));
        Ok(())
    }

    pub(crate) fn take_back(&mut self, correction: &Correction) {
        self.teach(Lesson::Edit(correction.take_back.clone()));
    }

    fn teach(&mut self, lesson: Lesson) {
        self.unsaved.push(lesson.clone());
        if !self.catch_up() {
            match lesson.given_to(self.knowledge.clone(), &mut Vec::new()) {
                Ok(taught) => self.take_up(taught),
                Err(error) => self.troubles.push(error),
            }
        }
    }

    /// Saves what is unsaved, and takes up what others have saved. Returns false after reporting a failure.
    pub(crate) fn catch_up(&mut self) -> bool {
        let saved = self.save().map_err(|error| error.in_file(self.knowledge_path()));
        saved.map_err(|error| self.troubles.push(error)).is_ok()
    }

    fn save(&mut self) -> Result<()> {
        let path = self.knowledge_path();
        let turn = files::lock(&path);
        let mut knowledge = path.exists().then(|| Knowledge::load(&path)).transpose()?;
        for lesson in &self.unsaved {
            knowledge = lesson.given_to(knowledge, &mut self.warnings)?;
        }
        if let Some(taught) = knowledge.as_ref().filter(|_| !self.unsaved.is_empty()) {
            // With the profile beside them, the recordings can be learned again by hand.
            let profile = self.folder.join("boxing-nearest.toml");
            if !profile.exists() {
                files::write_atomically(profile, boxing::PROFILE_NEAREST)?;
            }
            self.remember_version()?;
            taught.save_in_turn(&path, &turn, true)?;
        }
        self.unsaved.clear();
        self.take_up(knowledge);
        Ok(())
    }

    fn take_up(&mut self, knowledge: Option<Knowledge>) {
        self.corrections = knowledge.as_ref().map_or(Vec::new(), Knowledge::corrections);
        self.contents = knowledge.as_ref().map_or(String::new(), contents);
        self.knowledge = knowledge;
    }
}

/// "1,200 steps from 2 bouts and 1 correction".
fn contents(knowledge: &Knowledge) -> String {
    let played = knowledge.steps().filter(|step| !step.is_correction() && !step.origin.authored);
    let bouts: BTreeSet<_> = played.map(|step| step.origin.hash).collect();
    let corrections = knowledge.corrections().len();
    let corrections = (corrections > 0).then(|| words::count(corrections, "correction"));
    let sources = words::list([words::count(bouts.len(), "bout")].into_iter().chain(corrections));
    format!("{} from {sources}", words::count(knowledge.len(), "step"))
}

impl Drop for Gym {
    fn drop(&mut self) {
        self.keep_bout();
        for trouble in &self.troubles {
            eprintln!("ac-boxing: {trouble}");
        }
    }
}
