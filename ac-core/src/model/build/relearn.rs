//! Giving knowledge another profile. Its edits are put in the new terms, or else marked as lapsed.

use std::{
    cell::OnceCell,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::authored;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{parallel, words};
use crate::model::edit::{Change, Edit, Entry};
use crate::model::knowledge::{Code, Knowledge, Origin, Recording, Step, Track};
use crate::model::profile::Profile;
use crate::model::selector::{self, Field, Forms, Selector};

/// Knowledge under another profile.
#[derive(Clone, Debug)]
pub struct Relearned {
    /// The knowledge.
    pub knowledge: Knowledge,
    /// Each edit that could not keep its whole meaning, and whatever else was not carried over.
    pub warnings: Vec<String>,
}

impl Knowledge {
    /// The same steps under other levels and filters. The attributes must be the same.
    ///
    /// If they begin to adapt, or by other attributes, it takes the seconds to fit a network.
    pub fn with_profile(&self, profile: Profile) -> Result<Self> {
        let knowledge = self.with_levels_of(profile)?;
        #[cfg(feature = "fit")]
        if !knowledge.has_network_for_profile() {
            return knowledge.fitted(&crate::base::progress::Progress::default());
        }
        Ok(knowledge)
    }

    /// Likewise, with the network that it has.
    pub(crate) fn with_levels_of(&self, profile: Profile) -> Result<Self> {
        if let Some(difference) =
            self.profile.attribute_difference(&profile, ["the knowledge", "the profile"])
        {
            let cause = format!("the profile's attributes must be those of the knowledge, but {difference}");
            return Err(Error::new(ErrorKind::Mismatch, cause));
        }
        for ban in self.bans() {
            Selector::parse_filter(&ban.to_string(), &profile).map_err(|error| error.at("a ban"))?;
        }
        if profile.tags == self.profile.tags || !self.edit_list.iter().any(Entry::changes_steps) {
            return self.recoded(&profile, None);
        }
        Ok(self.converted(|steps| steps.recoded(&profile, None))?.knowledge.read_like(self))
    }

    /// Whether its steps would be other steps under a profile.
    pub(crate) fn is_formed_otherwise_by(&self, profile: &Profile) -> bool {
        !self.has_attributes_of(profile) || self.profile.cuts_rows_otherwise(profile)
    }

    /// The columns that a profile needs and its rows do not have.
    pub(crate) fn columns_lacking_for(&self, profile: &Profile) -> Result<BTreeSet<String>> {
        let lacking = self.kept.iter().map(|recording| recording.lacking_for(profile));
        Ok(lacking.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// The knowledge that its own rows and edits give under a profile. Steps without rows must suit that as they are.
    pub(crate) fn relearned(&self, profile: &Profile) -> Result<Relearned> {
        let (ours, warnings) = self.keeping_trainers_out(profile)?;
        let mut relearned = ours.relearned_as_it_is(profile)?;
        relearned.warnings.extend(warnings);
        Ok(relearned)
    }

    /// Only the column that named a trainer who was taken out can keep them out, so their recordings hold on to it.
    fn keeping_trainers_out(&self, profile: &Profile) -> Result<(Self, Vec<String>)> {
        let (mut kept, mut warnings) = (self.kept.to_vec(), Vec::new());
        for recording in kept.iter_mut().filter(|recording| !recording.reading.left_out.is_empty()) {
            let mut keys = self.profile.with_own_keys(&recording.reading.own_keys)?.own_keys_under(profile);
            keys.retain(|key, _| ["trainer", "player", "session"].contains(&key.as_str()));
            if keys.keys().any(|key| !recording.reading.own_keys.contains_key(key)) {
                let (name, out) = (&recording.name, words::quoted_list(&recording.reading.left_out));
                warnings
                    .push(format!("the trainers of `{name}` are named as before, so that {out} stays out"));
                Arc::make_mut(recording).reading.own_keys.extend(keys);
            }
        }
        Ok((self.clone().with_kept(kept), warnings))
    }

    fn relearned_as_it_is(&self, profile: &Profile) -> Result<Relearned> {
        let lacking = self.columns_lacking_for(profile)?;
        if !lacking.is_empty() {
            let cause = format!(
                "the profile reads {}, which the knowledge has not kept, so it needs the logs again",
                words::quoted_list(lacking)
            );
            return Err(Error::new(ErrorKind::Mismatch, cause));
        }
        let mut doubts = Vec::new();
        let mut relearned = self.converted(|steps| match steps.is_formed_otherwise_by(profile) {
            true => self.formed_under(profile, &mut doubts),
            false => steps.narrowed_to(profile),
        })?;
        relearned.warnings.extend(doubts);
        Ok(relearned)
    }

    /// The unedited steps that its rows give under a profile.
    pub(super) fn formed_under(&self, profile: &Profile, warnings: &mut Vec<String>) -> Result<Self> {
        let mut others = authored::carried(self, profile, warnings)?;
        let recorded = self.tracks.iter().filter(|track| !track.is_kept() && !track.origin.authored);
        let (emptied, recorded): (Vec<Track>, _) =
            recorded.cloned().partition(|track| track.records.is_empty());
        others.push(Self::empty(profile).rearranged(emptied.iter().map(Track::emptied).collect()));
        others.push(self.rearranged(recorded).with_kept(Vec::new()));
        Self::formed(profile, Self::joined(profile, &others)?, &narrowed(&self.kept, profile)?)
    }

    /// The same steps under a profile whose attributes are all among ours, and only the columns that it reads.
    pub(crate) fn narrowed_to(&self, profile: &Profile) -> Result<Self> {
        Ok(self.recoded(profile, None)?.with_kept(narrowed(&self.kept, profile)?))
    }

    /// Has `convert` give the unedited steps another profile, and applies the edits to the result.
    pub(crate) fn converted(&self, convert: impl FnOnce(&Self) -> Result<Self>) -> Result<Relearned> {
        let before = self.unedited()?;
        let after = convert(&before)?;
        let conversion = Conversion { before: &before, after: &after, actions: OnceCell::new() };
        let (mut list, mut warnings) = (self.edit_list.to_vec(), Vec::new());
        list.iter_mut().for_each(|entry| conversion.carry(entry, &mut warnings));

        let has_lapsed = |list: &[Entry], place: usize| {
            list[place].lapsed.is_some() && self.edit_list[place].lapsed.is_none()
        };
        if (0..list.len()).any(|place| has_lapsed(&list, place) && list[place].changes_steps()) {
            // What those did can only be told in the old terms, so it is noted row by row.
            before.clone().with_edits(self.edit_list.to_vec(), |place, steps, factors| {
                if has_lapsed(&list, place) {
                    list[place].marks = steps.marks_of(factors, |_| true).into();
                }
                Ok(())
            })?;
        }

        // A sequence is known by what it says, which may have been put in other words.
        let hash = |entry: &Entry| entry.edit()?.added().map(|sequence| sequence.hash());
        let pairs = self.edit_list.iter().zip(&list).filter_map(|(old, new)| hash(old).zip(hash(new)));
        let became: BTreeMap<_, BTreeSet<_>> = pairs.map(|(old, new)| (old, [new].into())).collect();
        list.iter_mut().for_each(|entry| entry.follow(&became));
        let follow = |track: &Track| match became.get(&track.origin.hash).and_then(BTreeSet::first) {
            Some(&hash) => track.with_origin(|origin| origin.hash = hash),
            None => track.clone(),
        };
        let after = after.rearranged(after.tracks.iter().map(follow).collect());
        Ok(Relearned { knowledge: after.with_edits(list, |_, _, _| Ok(()))?, warnings })
    }
}

fn narrowed(recordings: &[Arc<Recording>], profile: &Profile) -> Result<Vec<Arc<Recording>>> {
    let narrow = |recording: &Arc<Recording>| {
        let mut narrowed = recording.narrowed_to(profile)?;
        narrowed.reading.own_keys =
            profile.with_own_keys(&recording.reading.own_keys)?.own_keys_under(profile);
        Ok(Arc::new(narrowed))
    };
    parallel::map(recordings.iter().collect(), narrow).into_iter().collect()
}

/// The same rows' unedited steps under two profiles.
struct Conversion<'a> {
    before: &'a Knowledge,
    after: &'a Knowledge,
    /// Each pair of an old and a new action that begin on one row.
    actions: OnceCell<BTreeSet<(Code, Code)>>,
}

impl Conversion<'_> {
    fn carry(&self, entry: &mut Entry, warnings: &mut Vec<String>) {
        self.follow_trainers(entry);
        let had_lapsed = entry.lapsed.is_some();
        let (mut doubts, mut cause) = (Vec::new(), None);
        if let Change::Edit(old) = &mut entry.change {
            let mut edit;
            (edit, doubts) = old.carried(&self.before.profile, &self.after.profile);
            edit.selectors_mut()
                .for_each(|text| *text = selector::with_values(text, "action", |it| self.successors(it)));
            cause =
                edit.misfit(&self.after.profile).or_else(|| self.loss_to_sequence(old, &edit, had_lapsed));
            // One that does not fit stays as it was written, for a profile that it fits again.
            if cause.is_none() {
                *old = edit;
            }
        }
        entry.lapsed = cause.or_else(|| self.vanished(entry, had_lapsed));
        match &entry.lapsed {
            Some(cause) if !had_lapsed => {
                let rest = if entry.changes_steps() { "; what it did to these steps stays" } else { "" };
                warnings.push(format!("the edit `{entry}` has lapsed: {cause}{rest}"));
            }
            Some(_) => {}
            None => {
                warnings.extend(doubts);
                if had_lapsed {
                    entry.marks = Arc::default();
                }
            }
        }
    }

    /// If a profile names trainers by another column, a scope goes on to those who now have its recordings.
    fn follow_trainers(&self, entry: &mut Entry) {
        let Some(trainers) = &mut entry.scope.trainers else { return };
        let (present, gone) = (self.after.recorded_trainers(), trainers.clone());
        let is_gone = |origin: &&Origin| gone.contains(&origin.trainer) && !present.contains(&origin.trainer);
        for old in self.before.recordings().filter(is_gone) {
            trainers.remove(&old.trainer);
            let heirs = self.after.tracks_of(old.hash).iter().map(|&track| &self.after.tracks[track].origin);
            trainers.extend(heirs.map(|origin| origin.trainer.clone()));
        }
    }

    /// The actions that an action's name picks.
    fn picked<'a>(knowledge: &'a Knowledge, name: &str) -> Vec<&'a str> {
        let forms = Forms::of([&name.to_owned()], &knowledge.profile.recording);
        let mut actions = knowledge.actions();
        actions.retain(|action| *action == name || forms.as_ref().is_some_and(|forms| forms.include(action)));
        actions
    }

    /// If an action is gone, the new ones that are done on just the rows on which it was.
    fn successors(&self, name: &str) -> Option<Vec<String>> {
        if !Self::picked(self.after, name).is_empty() {
            return None;
        }
        let was = Self::picked(self.before, name);
        let pairs = self.actions.get_or_init(|| {
            let twin = |step: Step| {
                let tracks =
                    self.after.tracks_of(step.origin.hash).iter().map(|&track| &self.after.tracks[track]);
                let mut alike = tracks.filter(|track| track.origin.view == step.origin.view);
                Some((step.action_code, alike.find_map(|track| track.record_at(step.row))?.action))
            };
            self.before.steps().filter_map(twin).collect()
        });
        let is_named = |old: Code| was.contains(&self.before.action_name(old));
        let heirs: BTreeSet<Code> =
            pairs.iter().filter(|(old, _)| is_named(*old)).map(|(_, new)| *new).collect();
        let is_exact =
            !heirs.is_empty() && pairs.iter().all(|(old, new)| is_named(*old) || !heirs.contains(new));
        let names: BTreeSet<String> =
            heirs.iter().map(|&new| self.after.action_name(new).to_owned()).collect();
        is_exact.then(|| names.into_iter().collect())
    }

    /// Why authored steps cannot be `carried` as they were `written`, if they cannot.
    fn loss_to_sequence(&self, written: &Edit, carried: &Edit, had_lapsed: bool) -> Option<String> {
        let (old, new) = written.added().zip(carried.added())?;
        let lost = old.lost_under(&self.before.profile, &self.after.profile);
        if !lost.is_empty() {
            return Some(format!(
                "its steps give {}, for which the profile has no attribute",
                words::quoted_list(lost)
            ));
        }
        if let Err(error) = Knowledge::empty(&self.after.profile).with_sequence(new) {
            return Some(error.cause.clone());
        }
        let old_bins = self.before.profile.recording.axes.iter().flat_map(|axis| &axis.parts);
        let is_bin = |part: &str| {
            self.after.profile.recording.axes.iter().any(|axis| axis.parts.iter().any(|it| it == part))
        };
        let gone: Vec<&String> = old_bins.filter(|part| !is_bin(part)).collect();
        new.steps.iter().map(|step| &step.action).find_map(|action| {
            let was_done = !had_lapsed && !Self::picked(self.before, action).is_empty();
            let is_gone = action.split('+').any(|part| gone.iter().any(|bin| *bin == part))
                || was_done && Self::picked(self.after, action).is_empty();
            is_gone.then(|| format!("no step has `{}` as its action now", words::excerpt(action)))
        })
    }

    /// The first name in an entry that steps had and have no longer. Any will do if it has lapsed before.
    fn vanished(&self, entry: &Entry, had_lapsed: bool) -> Option<String> {
        if let Change::Edit(Edit::Share(shares)) | Change::Blend { shares, .. } = &entry.change {
            let (was, is) = (self.before.recorded_trainers(), self.after.recorded_trainers());
            let name =
                shares.keys().find(|name| (had_lapsed || was.contains(*name)) && !is.contains(*name))?;
            return Some(format!("there is no trainer `{}` now", words::excerpt(name)));
        }
        entry.edit()?.selectors().find_map(|text| {
            let now = Selector::parse_filter(text, &self.after.profile).ok()?;
            let then = Selector::parse_filter(text, &self.before.profile).ok().filter(|_| !had_lapsed);
            let never = then.as_ref().map_or(Vec::new(), |then| then.unknown_names(self.before));
            let mut unknown = now.unknown_names(self.after).into_iter();
            let is_new = |field: Field, value: &String| {
                field != Field::Recording && never.iter().all(|it| it.1 != value)
            };
            if let Some((term, value, _)) = unknown.find(|(term, value, _)| is_new(term.field, value)) {
                return Some(format!(
                    "no step has `{}` as its {} now",
                    words::excerpt(value),
                    term.phrase.field
                ));
            }
            let picks_by_tag = |selector: &Selector, knowledge: &Knowledge| {
                let tags = selector.keeping(|term| term.field == Field::Tag);
                tags.0.is_empty() || knowledge.steps().any(|step| tags.selects(step))
            };
            let did_pick = then.is_none_or(|then| picks_by_tag(&then, self.before));
            (did_pick && !picks_by_tag(&now, self.after))
                .then(|| "no step has an action with its tag now".to_owned())
        })
    }
}
