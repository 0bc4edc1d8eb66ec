//! Taking a trainer out, and giving one another name. Both change how the recordings are read.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{Applied, Change, Edit, Entry, refusal};
use crate::base::error::Result;
use crate::base::symbol::canonical;
use crate::model::forming::DEFAULT_TRAINER;
use crate::model::knowledge::{Knowledge, Mark, Recording, RecordingHash};
use crate::model::practice;
use crate::model::selector::{self, Scope};

impl Knowledge {
    fn recordings_by(&self, trainer: &str) -> BTreeSet<RecordingHash> {
        self.recordings().filter(|origin| origin.trainer == trainer).map(|origin| origin.hash).collect()
    }

    /// The steps and rows without a trainer's. The other steps, and the list, are as they were.
    fn leaving_out(&self, name: &str) -> Result<Self> {
        let (theirs, mut kept) = (self.recordings_by(name), Vec::new());
        for recording in self.kept.iter() {
            let trainers = match theirs.contains(&recording.hash) {
                true => recording.learn(&self.profile)?.recorded_trainers(),
                false => BTreeSet::new(),
            };
            if !trainers.contains(name) {
                kept.push(recording.clone());
            } else if trainers.len() > 1 {
                let mut shared = Recording::clone(recording);
                shared.reading.left_out.insert(name.to_owned());
                kept.push(Arc::new(shared));
            }
        }
        let others = self.tracks.iter().filter(|track| track.origin.trainer != name);
        Ok(self.with_tracks(others.cloned().collect())?.with_kept(kept))
    }

    pub(super) fn without_trainer(&self, name: &str) -> Result<Applied> {
        let rest = self.leaving_out(name)?;
        let (mut list, everyone) = (self.edit_list.to_vec(), rest.recorded_trainers());
        let dropping = Entry::new(Change::Edit(Edit::DropTrainer(name.to_owned())), Scope::default());
        list.retain_mut(|entry| *entry != dropping && entry.forget_trainer(name, &everyone));
        list.push(dropping);
        let selected = self.len() - rest.len();
        let warnings = Vec::from_iter(self.recordings_by(name).is_empty().then(|| self.no_trainer(name)));
        Ok(Applied { knowledge: rest.with_edit_list(list).rebuilt()?, selected, warnings })
    }

    pub(super) fn with_trainer_renamed(&self, from: &str, to: &str) -> Result<Applied> {
        let to = to.trim();
        if to.is_empty() || from.is_empty() {
            return Err(refusal("a trainer needs a name"));
        }
        let selected = self.trainers().get(from).map_or(0, |total| total.steps);
        if from == to {
            return Ok(Applied { knowledge: self.clone(), selected, warnings: Vec::new() });
        }
        let mut warnings = Vec::from_iter(self.recordings_by(from).is_empty().then(|| self.no_trainer(from)));
        if selected > 0 && !self.recordings_by(to).is_empty() {
            warnings.push(format!(
                "`{from}` and `{to}` are now one trainer, and the edits of each hold for both"
            ));
        }
        let renamed = self.renamed(from, to)?;
        let renaming = Edit::RenameTrainer { from: from.to_owned(), to: to.to_owned() };
        let mut list = renamed.edit_list.to_vec();
        list.push(Entry::new(Change::Edit(renaming), Scope::default()));
        Ok(Applied { knowledge: renamed.with_edit_list(list), selected, warnings })
    }

    /// The knowledge with the trainers of these names told apart by a `label`, such as its file's name, from those of
    /// other knowledge that it is to be merged with.
    pub fn kept_apart(&self, names: &[String], label: &str) -> Result<Self> {
        let mut apart = self.clone();
        for name in names.iter().filter(|name| !self.recordings_by(name).is_empty()) {
            let own = if name == DEFAULT_TRAINER { label.to_owned() } else { format!("{name} ({label})") };
            apart = apart.renamed(name, &own)?;
        }
        Ok(apart)
    }

    /// Gives a trainer another name in the steps, the recordings, the edits and the profile's filters and characters.
    fn renamed(&self, from: &str, to: &str) -> Result<Self> {
        let rename = |recording: &Arc<Recording>| {
            let mut renamed = Recording::clone(recording);
            renamed.reading.rename(from, to, &self.profile.with_own_keys(&recording.reading.own_keys)?);
            renamed.name = practice::run_renamed(&renamed.name, from, to);
            Ok(Arc::new(renamed))
        };
        let mut kept: Vec<Arc<Recording>> = self.kept.iter().map(rename).collect::<Result<_>>()?;
        kept.sort_by(|a, b| (a.hash, &a.reading).cmp(&(b.hash, &b.reading)));
        kept.dedup_by(|a, b| (a.hash, &a.reading) == (b.hash, &b.reading));
        let tracks = self.tracks.iter().map(|track| {
            track.with_origin(|origin| {
                origin.recording = practice::run_renamed(&origin.recording, from, to);
                if origin.trainer == from {
                    to.clone_into(&mut origin.trainer);
                }
            })
        });
        let mut cast = self.profile.characters.clone();
        for style in cast.iter_mut().flat_map(|character| character.styles_mut()) {
            rename_share(&mut style.blend, from, to);
        }
        let profile =
            self.profile.with_cast(&cast)?.with_selectors_rewritten(|text| renamed_in(text, from, to))?;
        let mut list = self.edit_list.to_vec();
        list.iter_mut().for_each(|entry| entry.rename_trainer(from, to));
        let renamed = Self::arranged(profile, self.vocabulary.clone(), tracks.collect())
            .with_kept(kept)
            .with_edit_list(list);
        if self.recordings_by(to).is_empty() || self.recordings_by(from).is_empty() {
            return Ok(renamed);
        }
        // Two trainers of one log become one track, which only its rows can give.
        let mut seen = BTreeSet::new();
        let mut without_rows = renamed.tracks.iter().filter(|track| !track.is_kept());
        match without_rows.find(|track| !seen.insert(track.origin.identity())) {
            None => renamed.formed_again(),
            Some(track) => Err(refusal(format!(
                "`{from}` and `{to}` both play in `{}`, whose rows this file does not have; add its log with `learn --into` first",
                track.origin.recording
            ))),
        }
    }

    /// Each renaming on the list, in order. They hold for later play too.
    pub(crate) fn renamings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.edit_list.iter().filter_map(|entry| match entry.edit()? {
            Edit::RenameTrainer { from, to } => Some((from.as_str(), to.as_str())),
            _ => None,
        })
    }

    /// The trainers who were taken out, and whom a column of later play may name. Only naming one brings them back.
    pub(crate) fn staying_out(&self, named: &[Option<&str>]) -> BTreeSet<String> {
        let settings = &self.profile.recording;
        let dropped = self.edit_list.iter().filter_map(|entry| match entry.edit()? {
            Edit::DropTrainer(name) if !named.contains(&Some(name)) => Some(name.clone()),
            _ => None,
        });
        dropped.filter(|_| settings.trainer.is_some() || settings.player.is_some()).collect()
    }

    /// Play that has just been learned, as `older` knowledge takes it: with its names for trainers, and without those
    /// whom it has taken out.
    pub(crate) fn as_play_for(&self, older: &Self, warnings: &mut Vec<String>) -> Result<Self> {
        let mut play =
            older.renamings().try_fold(self.clone(), |named, (from, to)| named.renamed(from, to))?;
        let named: Vec<_> = self.kept.iter().map(|recording| recording.reading.trainer.as_deref()).collect();
        for name in &older.staying_out(&named) & &play.recorded_trainers() {
            warnings.push(format!(
                "the play of `{name}` is left out, as they were taken out; a merge brings them back"
            ));
            play = play.leaving_out(&name)?;
        }
        let dropped = older.edit_list.iter().filter_map(Entry::edit);
        for name in play.recorded_trainers() {
            if dropped.clone().any(|edit| *edit == Edit::DropTrainer(name.clone())) {
                warnings.push(format!("`{name}` had been taken out, and is back with this play"));
            }
        }
        Ok(play)
    }

    /// An edit as it stands on the list, if it was made before the trainers were renamed.
    pub(super) fn with_new_names(&self, edit: &Edit) -> Option<Edit> {
        let mut entry = match edit {
            Edit::Blend(shares) => self.blend_entry(shares.clone()),
            _ => Entry::new(Change::Edit(edit.clone()), Scope::default()),
        };
        self.renamings().for_each(|(from, to)| entry.rename_trainer(from, to));
        entry.written()
    }
}

fn renamed_in(text: &str, from: &str, to: &str) -> String {
    let new = |name: &str| (name == from || canonical(name) == from).then(|| vec![to.to_owned()]);
    selector::with_values(text, "trainer", new)
}

fn rename_share(shares: &mut BTreeMap<String, f64>, from: &str, to: &str) {
    if let Some(share) = shares.remove(from) {
        *shares.entry(to.to_owned()).or_default() += share;
    }
}

fn rename_among(names: &mut BTreeSet<String>, from: &str, to: &str) {
    if names.remove(from) {
        names.insert(to.to_owned());
    }
}

impl Entry {
    fn rename_trainer(&mut self, from: &str, to: &str) {
        match &mut self.change {
            Change::Edit(Edit::Share(shares)) => rename_share(shares, from, to),
            Change::Edit(Edit::Add(sequence)) if sequence.trainer == from => {
                to.clone_into(&mut sequence.trainer);
            }
            Change::Edit(edit) => edit.selectors_mut().for_each(|text| *text = renamed_in(text, from, to)),
            Change::Blend { shares, bystanders } => {
                rename_share(shares, from, to);
                rename_among(bystanders, from, to);
                bystanders.retain(|name| !shares.contains_key(name));
            }
            Change::Note { .. } => {}
        }
        self.scope.trainers.iter_mut().for_each(|trainers| rename_among(trainers, from, to));
        let old = std::mem::take(&mut self.marks);
        let renamed = |mark: &Mark| Mark {
            trainer: if mark.trainer == from { to } else { &mark.trainer }.into(),
            ..mark.clone()
        };
        self.add_marks(old.iter().map(renamed));
    }

    /// Makes it what it would be if a trainer had never been merged in. Returns false if it was theirs alone.
    fn forget_trainer(&mut self, name: &str, everyone: &BTreeSet<String>) -> bool {
        if let Change::Blend { bystanders, .. } = &mut self.change {
            bystanders.remove(name);
        }
        let had_marks = !self.marks.is_empty();
        self.marks = self.marks.iter().filter(|mark| mark.trainer != name).cloned().collect();
        if let Some(trainers) = &mut self.scope.trainers {
            trainers.remove(name);
            if trainers.is_empty() {
                return false;
            }
        }
        self.scope.trainers.take_if(|trainers| trainers.is_superset(everyone));
        match &self.change {
            Change::Edit(edit) => edit.added().is_none_or(|sequence| sequence.trainer != name),
            Change::Blend { .. } => true,
            Change::Note { .. } => !had_marks || !self.marks.is_empty(),
        }
    }
}
