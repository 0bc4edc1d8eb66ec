//! Live knowledge as one value: to save it, to edit it, and to build its index again.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{Live, Rewarded, same_source};
use crate::base::error::Result;
use crate::base::hash;
use crate::model::edit::{Applied, Edit, Entry};
use crate::model::knowledge::{Knowledge, Mark, Origin, Recording, Track, TrackBuilder};
use crate::play::index::{Index, NewStep, Observed, Tables};

impl Live {
    /// Everything that it knows now, to save or to look at. After [`end_take`](Self::end_take), and with nothing
    /// forgotten or rewarded, it is what adding a log of the same rows would give.
    pub fn knowledge(&self) -> Knowledge {
        // Only stored rows that are damaged can keep it from being built, and the steps are worth saving even then.
        self.built().unwrap_or_else(|_| self.played()).read_like(self.index().knowledge())
    }

    fn built(&self) -> Result<Knowledge> {
        let (mut plain, marks) = self.rewarded.take_from(self.played());
        let stored = self.index().knowledge();
        if let Some(ours) = self.recording() {
            let is_known =
                stored.kept.iter().any(|other| other.may_lead_to(&ours) || ours.may_lead_to(other));
            // An edit that counts steps cannot be applied to them one by one, so it catches up here.
            if is_known || stored.edit_list.iter().any(Entry::counts) {
                let stored =
                    self.rewarded.take_from(stored.clone()).0.with_edit_list(plain.edit_list.to_vec());
                plain = stored.extended(&ours.learn(stored.profile())?)?.knowledge;
            }
        }
        self.rewarded.noted_in(plain, &marks)
    }

    /// The observed rows, if there are any.
    pub(super) fn recording(&self) -> Option<Arc<Recording>> {
        let whole = self.observer.recording(&self.settings.recording).and_then(|recording| {
            recording.map(|recording| recording.narrowed_to(self.index().knowledge().profile())).transpose()
        });
        let recording = whole.expect("rows that were never in a file are not damaged")?;
        Some(Arc::new(Recording { earlier: self.handed_out.with(recording.hash), ..recording }))
    }

    /// Whether the very same play has been saved and loaded already.
    pub(super) fn is_stored(&self) -> bool {
        !self.index().knowledge().tracks_of(self.observer.lanes.hash()).is_empty()
    }

    /// The steps that agents decide with, stored and observed, with their rewards in their weights.
    pub(super) fn played(&self) -> Knowledge {
        let Tables { knowledge, places, .. } = &*self.index().0;
        let Some(recording) = self.recording().filter(|_| !self.is_stored()) else {
            return knowledge.clone();
        };
        let mut tracks = knowledge.tracks.clone();
        let origins: BTreeSet<Origin> = self.observer.origins(&self.settings.recording).collect();
        for origin in
            origins.into_iter().filter(|origin| !recording.reading.left_out.contains(&origin.trainer))
        {
            let mut track = TrackBuilder::default();
            for step in places
                .live
                .iter()
                .filter(|live| same_source(&live.origin, &origin))
                .flat_map(|live| &live.steps)
            {
                let (situation, outcome) = step.situations.split_at(knowledge.profile().attributes.len());
                let outcome = Some(outcome).filter(|_| !step.record.ends_take);
                track.push(step.record, step.after.is_some(), situation, outcome);
                track.set_parameters(&step.parameters);
            }
            tracks.push(track.finish(origin));
        }
        // Edits know the recording by the hash that it had when they were made.
        let mut now = BTreeSet::from([recording.hash]);
        now.extend((!knowledge.tracks_of(self.built_as).is_empty()).then_some(self.built_as));
        let list = knowledge.following(&BTreeMap::from([(self.built_as, now)])).edit_list.to_vec();
        let kept = knowledge.kept.iter().cloned().chain([recording]).collect();
        knowledge.rearranged(tracks).with_kept(kept).with_current_list(list)
    }

    /// Applies an edit to the stored and the observed steps alike, and to those to come. It rebuilds the index.
    pub fn edit(&mut self, edit: &Edit) -> Result<Applied> {
        Ok(self.edit_all(&[Edit::Again(Box::new(edit.clone()))])?.remove(0))
    }

    /// Applies a file of edits, as [`Knowledge::apply_all`] does: all or, if one fails, none. It rebuilds the index once.
    pub fn edit_all(&mut self, edits: &[Edit]) -> Result<Vec<Applied>> {
        // On a copy, since the take is ended before an edit can fail.
        let mut live = self.clone();
        let plain_edits: Vec<Edit> = edits.iter().map(|edit| edit.clone().unwrapped().0).collect();
        // A take cannot go on under other attributes, or for a trainer who is gone or has become another.
        if plain_edits.iter().any(|edit| {
            matches!(edit, Edit::Generalize { .. } | Edit::DropTrainer(_) | Edit::RenameTrainer { .. })
        }) {
            live.end_take();
        }
        let (before, marks) = live.rewarded.take_from(live.played());
        let all = before.apply_all(edits)?;
        let edited = all.last().map_or(&before, |last| &last.knowledge);
        for (from, to) in edited.renamings().skip(before.renamings().count()) {
            live.observer.rename(from, to);
        }
        match edited.kept_of(live.observer.lanes.hash()).first() {
            Some(ours) => live.observer.reading.left_out.clone_from(&ours.reading.left_out),
            None if live.observer.lanes.rows() > 0 && !live.is_stored() => live.restart(edited),
            None => {}
        }
        let is_stored = live.is_stored();
        live.take_up(edited, &marks, is_stored)?;
        *self = live;
        Ok(all)
    }

    /// Puts other knowledge under the observed steps, and rebuilds the index. That one's edits then hold for them.
    ///
    /// Its attributes must be the same. What it holds from an earlier save of these steps and rewards counts once.
    pub fn reload(&mut self, knowledge: &Knowledge) -> Result<()> {
        let profile = knowledge.profile();
        Knowledge::empty(self.index().knowledge().profile()).with_profile(profile.clone())?;
        let mut live = self.clone();
        if !live.observer.suits(profile)? {
            live.end_take();
        }
        let known = self.index().knowledge();
        for (from, to) in knowledge.renamings().filter(|new| known.renamings().all(|old| old != *new)) {
            live.end_take();
            live.observer.rename(from, to);
        }
        let (_, marks) = live.rewarded.take_from(live.played());
        let (mut whole, mut is_stored) = (live.rewarded.undone_in(knowledge)?, false);
        if let Some(ours) = live.recording() {
            let saves = whole.kept.iter().filter(|saved| ours.was(saved));
            let became: BTreeMap<_, _> =
                saves.map(|saved| (saved.hash, BTreeSet::from([ours.hash]))).collect();
            let tracks = whole.tracks.iter().filter(|track| !became.contains_key(&track.origin.hash));
            let kept = whole.kept.iter().filter(|saved| !became.contains_key(&saved.hash));
            let others = whole.rearranged(tracks.cloned().collect()).with_kept(kept.cloned().collect());
            // The game's own log may have been learned meanwhile.
            is_stored = !others.tracks_of(ours.hash).is_empty();
            let parts = [others, if is_stored { Knowledge::empty(profile) } else { ours.learn(profile)? }];
            let list = whole.following(&became).edit_list.to_vec();
            whole = Knowledge::joined(profile, &parts)?.with_edit_list(list).rebuilt()?.read_like(knowledge);
        }
        live.take_up(&whole, &marks, is_stored)?;
        *self = live;
        Ok(())
    }

    /// Forgets everything observed and undoes every reward. Edits stay.
    pub fn reset(&mut self) {
        let (stored, _) = self.rewarded.take_from(self.index().knowledge().clone());
        self.rewarded = Rewarded::default();
        self.restart(&stored);
        self.build(stored, Vec::new());
    }

    /// Builds the index again from the same steps, with a track for the `coming` origin.
    pub(super) fn rebuild(&mut self, coming: Option<Origin>) {
        let (stored, mut observed) = self.split(&self.played(), self.is_stored());
        observed.extend(coming.map(|origin| (origin, Vec::new())));
        self.build(stored, observed);
    }

    /// Goes on from `plain` knowledge, which holds the observed steps too, and the rewards in `marks`.
    fn take_up(&mut self, plain: &Knowledge, marks: &[Mark], is_stored: bool) -> Result<()> {
        let (ours, profile) = (self.index().knowledge(), plain.profile());
        // The running step is in our codes, so the new steps take them on.
        let goes_on = self.observer.suits(profile)? && !Arc::ptr_eq(&ours.vocabulary, &plain.vocabulary);
        let plain = plain.recoded(profile, goes_on.then(|| ours.vocabulary.clone()))?;
        let whole = self.rewarded.put_back(&plain, marks)?;
        let (stored, observed) = self.split(&whole, is_stored);
        self.observer.rebind(profile)?;
        self.build(stored, observed);
        Ok(())
    }

    /// The stored part of `whole`, and the observed steps that are over.
    pub(super) fn split(&self, whole: &Knowledge, is_stored: bool) -> (Knowledge, Vec<Observed>) {
        let (hash, places) = (self.observer.lanes.hash(), &self.index().0.places);
        let is_observed = |track: &Track| track.origin.hash == hash && track.is_kept() && !is_stored;
        let mut observed = Vec::new();
        for (number, track) in whole.tracks.iter().enumerate().filter(|(_, track)| is_observed(track)) {
            // It may have had another trainer's name until now.
            let alike = places
                .live
                .iter()
                .filter(|old| old.origin.view == track.origin.view && !old.steps.is_empty());
            let old = alike.min_by_key(|old| !same_source(&old.origin, &track.origin));
            let steps = whole.steps_of(number).filter(|&step| !self.observer.is_running(step)).map(|step| {
                let twin = old
                    .and_then(|old| old.steps.get(old.steps.partition_point(|it| it.record.row < step.row)));
                let outcome = step.outcome().map_or(&[][..], |outcome| outcome.codes);
                let new = NewStep {
                    record: *step.record,
                    situations: [step.situation().codes, outcome].concat().into(),
                    parameters: step.parameter_values().collect(),
                    born: twin.map_or(self.store.clock, |twin| twin.born),
                };
                (new, step.follows)
            });
            observed.push(((*track.origin).clone(), steps.collect()));
        }
        let kept =
            whole.kept.iter().filter(|recording| recording.hash != hash || is_stored).cloned().collect();
        let tracks = whole.tracks.iter().filter(|track| !is_observed(track)).cloned().collect();
        (whole.rearranged(tracks).with_kept(kept), observed)
    }

    pub(super) fn build(&mut self, stored: Knowledge, mut observed: Vec<Observed>) {
        // The tracks that are expected get the most room.
        observed.extend(self.observer.expected(&self.settings.recording).map(|origin| (origin, Vec::new())));
        observed.sort_by(|(a, _), (b, _)| (&a.trainer, &a.view).cmp(&(&b.trainer, &b.view)));
        observed.dedup_by(|(later, _), (earlier, _)| same_source(later, earlier));
        let rule = |entry: &Entry| Some((entry.selector(stored.profile())?, entry.edit()?.rule()?.1));
        self.rules = stored.edit_list.iter().filter_map(rule).collect();
        self.built_as = self.observer.lanes.hash();
        let mut tables = Tables::growable(stored, observed);
        self.store.builds += 1;
        tables.lineage = hash::chain(tables.lineage, self.store.builds);
        self.store.index = Index(Arc::new(tables));
    }
}
