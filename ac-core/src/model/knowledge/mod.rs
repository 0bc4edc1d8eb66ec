//! Knowledge: a profile and the steps learned with it. Everything else is derived from these.

mod edit_list;
mod file;
mod grown;
mod lookup;
mod merge;
mod selecting;
mod spelling;
mod step;
mod track;
mod undo;
mod vocabulary;

use std::{
    collections::BTreeMap,
    fmt,
    ops::Range,
    sync::{Arc, OnceLock},
};

pub(crate) use edit_list::Entry;
pub use file::FORMAT_VERSION;
pub(crate) use lookup::play_mark;
pub use merge::Merged;
use serde::Serialize;
pub use step::{Situation, Step, StepId};
pub use track::{Origin, RecordingHash};
pub(crate) use track::{Record, Track, TrackBuilder, Weight};
pub use undo::Undo;
pub use vocabulary::Code;
pub(crate) use vocabulary::{Names, Vocabulary};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{limits, words};
use crate::model::profile::{Filter, Profile, Rule, Verdict};
use crate::model::selector::Selector;

/// What a knowledge file holds. It never changes: an edit gives a new value that shares most of its memory.
#[derive(Clone)]
pub struct Knowledge {
    pub(crate) profile: Profile,
    pub(crate) vocabulary: Arc<Vocabulary>,
    /// Sorted by origin.
    pub(crate) tracks: Vec<Track>,
    /// Each track's first step id, then the number of steps.
    starts: Vec<u32>,
    /// Sorted by their text, so that the order of edits and merges leaves no mark.
    pub(crate) bans: Vec<Selector>,
    pub(crate) edit_list: Arc<[Entry]>,
    lookup: OnceLock<Arc<lookup::Lookup>>,
}

/// One trainer's part in some knowledge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TrainerTotal {
    /// How many steps they played.
    pub steps: usize,
    /// The sum of those steps' weights.
    pub weight: f64,
}

impl Knowledge {
    /// Knowledge with no steps, such as an agent that learns live begins with.
    pub fn empty(profile: &Profile) -> Self {
        Self::arranged(profile.clone(), Arc::new(Vocabulary::new(profile)), Vec::new(), Vec::new())
    }

    /// Puts the parts in their standard order, and holds them to the limits.
    pub(crate) fn assemble(
        profile: Profile,
        vocabulary: Arc<Vocabulary>,
        tracks: Vec<Track>,
        bans: Vec<Selector>,
    ) -> Result<Self> {
        let records = || tracks.iter().flat_map(|track| track.records.iter());
        let fault = if tracks.iter().map(|track| track.records.len()).sum::<usize>() > limits::STEPS {
            format!("knowledge holds at most {} steps", words::thousands(limits::STEPS))
        } else if records().map(|record| u128::from(record.weight.0)).sum::<u128>() >> 62 != 0 {
            "the steps' weights add up to more than a draw can count".to_owned()
        } else {
            return Ok(Self::arranged(profile, vocabulary, tracks, bans));
        };
        Err(Error::new(ErrorKind::Limit, fault))
    }

    /// For parts that are known to be within the limits.
    pub(crate) fn arranged(
        profile: Profile,
        vocabulary: Arc<Vocabulary>,
        mut tracks: Vec<Track>,
        mut bans: Vec<Selector>,
    ) -> Self {
        tracks.sort_by(|a, b| a.origin.cmp(&b.origin));
        bans.sort_by_cached_key(Selector::to_string);
        bans.dedup();
        let mut starts = vec![0];
        for track in &tracks {
            starts.push(starts[starts.len() - 1] + track.records.len() as u32);
        }
        Self { profile, vocabulary, tracks, starts, bans, edit_list: Arc::default(), lookup: OnceLock::new() }
    }

    pub(crate) fn with_tracks(&self, tracks: Vec<Track>) -> Result<Self> {
        let knowledge =
            Self::assemble(self.profile.clone(), self.vocabulary.clone(), tracks, self.bans.clone())?;
        Ok(knowledge.with_edit_list(self.edit_list.clone()))
    }

    /// Like [`with_tracks`](Self::with_tracks), for tracks that are known to be within the limits.
    pub(crate) fn rearranged(&self, tracks: Vec<Track>) -> Self {
        Self::arranged(self.profile.clone(), self.vocabulary.clone(), tracks, self.bans.clone())
            .with_edit_list(self.edit_list.clone())
    }

    /// The profile that it was learned with.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Whether its steps mean the same under a profile, so that it can take that one on, or merge with its knowledge.
    pub fn has_attributes_of(&self, profile: &Profile) -> bool {
        self.profile.attribute_difference(profile, ["", ""]).is_none()
    }

    /// The same steps and bans under other levels and filters. The attributes must be the same.
    pub fn with_profile(&self, profile: Profile) -> Result<Self> {
        if let Some(difference) =
            self.profile.attribute_difference(&profile, ["the knowledge", "the profile"])
        {
            let cause = format!("the profile's attributes must be those of the knowledge, but {difference}");
            return Err(Error::new(ErrorKind::Mismatch, cause));
        }
        let bans = self.bans_under(&profile)?;
        let (vocabulary, tracks) = self.translated(&profile, None)?;
        Ok(Self::arranged(profile, vocabulary, tracks, bans).with_edit_list(self.edit_list.clone()))
    }

    /// The bans, read again since they mean nothing apart from a profile.
    pub(crate) fn bans_under(&self, profile: &Profile) -> Result<Vec<Selector>> {
        let read =
            |ban: &Selector| Selector::parse_filter(&ban.to_string(), profile).map_err(|e| e.at("a ban"));
        self.bans.iter().map(read).collect()
    }

    /// The selectors of the `ban` edits applied to it.
    pub fn bans(&self) -> &[Selector] {
        &self.bans
    }

    /// The profile's filters, then a reject filter for each ban.
    pub fn filters(&self) -> Vec<Filter> {
        let ban = |selector: &Selector| Filter {
            name: format!("ban: {selector}"),
            verdict: Verdict::Reject,
            rule: Rule::When(selector.clone()),
        };
        self.profile.filters().iter().cloned().chain(self.bans.iter().map(ban)).collect()
    }

    /// How many steps there are.
    pub fn len(&self) -> usize {
        self.starts[self.tracks.len()] as usize
    }

    /// Whether there are no steps.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many takes have a step.
    pub fn takes(&self) -> usize {
        self.tracks.iter().map(|track| track.records.chunk_by(|a, b| a.take == b.take).count()).sum()
    }

    /// Every trainer who has a step.
    pub fn trainers(&self) -> BTreeMap<&str, TrainerTotal> {
        let mut trainers = BTreeMap::<&str, TrainerTotal>::new();
        for track in self.tracks.iter().filter(|track| !track.records.is_empty()) {
            let total = trainers.entry(&track.origin.trainer).or_default();
            total.steps += track.records.len();
            total.weight += Weight(track.records.iter().map(|record| record.weight.0).sum()).to_f64();
        }
        trainers
    }

    /// Every origin that was learned, in order, even if its steps have all been removed since.
    pub fn recordings(&self) -> impl Iterator<Item = &Origin> {
        self.tracks.iter().map(|track| &*track.origin)
    }

    /// The actions that steps have, sorted.
    pub fn actions(&self) -> Vec<&str> {
        used_names(&self.vocabulary.actions, self.steps().map(Step::action_code))
    }

    /// The action that has this code.
    ///
    /// # Panics
    /// If the code is not one of this knowledge's.
    pub fn action_name(&self, action: Code) -> &str {
        self.vocabulary.actions.name(action)
    }

    /// An attribute's bins in order, or the values that situations have for it, sorted. `missing` is left out.
    ///
    /// # Panics
    /// If there is no such attribute.
    pub fn values(&self, attribute: usize) -> Vec<&str> {
        let names = &self.vocabulary.attributes[attribute];
        match names.is_binned() {
            true => used_names(names, 0..names.len() as Code),
            false => used_names(names, self.situations().map(|situation| situation.codes[attribute])),
        }
    }

    /// Every situation that a step starts from or leads to, once for each time that it was played.
    pub(crate) fn situations(&self) -> impl Iterator<Item = Situation<'_>> {
        self.steps()
            .flat_map(|step| (!step.follows()).then(|| step.situation()).into_iter().chain(step.outcome()))
    }

    /// Every step: by trainer, then recording, then row.
    pub fn steps(&self) -> impl Iterator<Item = Step<'_>> + Clone {
        (0..self.tracks.len()).flat_map(|track| self.steps_of(track))
    }

    pub(crate) fn steps_of(&self, track: usize) -> impl Iterator<Item = Step<'_>> + Clone {
        (0..self.tracks[track].records.len()).map(move |place| self.step_in(track, place))
    }

    /// `None` past the last step.
    pub fn step(&self, id: StepId) -> Option<Step<'_>> {
        (id.index() < self.len()).then(|| self.step_at(id))
    }

    /// For an id that is known to be in range.
    #[inline]
    pub(crate) fn step_at(&self, id: StepId) -> Step<'_> {
        let (track, place) = self.locate(id);
        self.step_in(track, place)
    }

    /// A step's track, and its place there.
    #[inline]
    pub(crate) fn locate(&self, id: StepId) -> (usize, usize) {
        let track = self.starts.partition_point(|&start| start <= id.0) - 1;
        (track, (id.0 - self.starts[track]) as usize)
    }

    #[inline]
    fn step_in(&self, track: usize, place: usize) -> Step<'_> {
        let Track { origin, situations, parameters, records } = &self.tracks[track];
        Step {
            id: StepId(self.starts[track] + place as u32),
            follows: place > 0 && records[place].follows(&records[place - 1]),
            vocabulary: &self.vocabulary,
            origin,
            record: &records[place],
            situations,
            parameters,
        }
    }

    /// The ids of a track's steps.
    pub(crate) fn ids_of(&self, track: usize) -> Range<u32> {
        self.starts[track]..self.starts[track + 1]
    }

    /// The steps that the selector picks. It must have been read with this knowledge's profile.
    pub fn select(&self, selector: &Selector) -> Vec<StepId> {
        self.steps().filter(|&step| selector.selects(step)).map(Step::id).collect()
    }

    /// A warning for each name in the selector that no step has, with the nearest that one does.
    pub fn doubts(&self, selector: &Selector) -> Vec<String> {
        selector.doubts(self)
    }

    /// Only the steps that `keep` accepts. Chains are cut where the others were.
    pub fn keep(&self, mut keep: impl FnMut(Step) -> bool) -> Self {
        self.rearranged(self.rewritten(|step| keep(step).then_some(step.record.weight)))
    }

    /// The tracks with each step given a weight, or removed. A track that comes out the same is shared.
    pub(crate) fn rewritten(&self, mut weight: impl FnMut(Step) -> Option<Weight>) -> Vec<Track> {
        let mut rewrite = |(number, track): (usize, &Track)| {
            let kept = self
                .steps_of(number)
                .filter_map(|step| Some(Record { weight: weight(step)?, ..*step.record }));
            let records: Vec<Record> = kept.collect();
            match records
                .iter()
                .map(|record| record.weight)
                .eq(track.records.iter().map(|record| record.weight))
            {
                true => track.clone(),
                false => Track { records: Arc::new(records), ..track.clone() },
            }
        };
        self.tracks.iter().enumerate().map(&mut rewrite).collect()
    }
}

fn used_names(names: &Names, codes: impl Iterator<Item = Code>) -> Vec<&str> {
    let mut used = vec![false; names.len()];
    codes.for_each(|code| used[usize::from(code)] = true);
    names.sorted(|code| used[usize::from(code)]).into_iter().map(|code| names.name(code)).collect()
}

/// Equal when their files would be. That is quick to tell unless they are equal and share no memory.
impl PartialEq for Knowledge {
    fn eq(&self, other: &Self) -> bool {
        let pairs = || self.tracks.iter().zip(&other.tracks);
        let facts = |record: &Record| (record.row, record.weight);
        let alike = |(ours, theirs): (&Track, &Track)| {
            ours.origin == theirs.origin
                && (Arc::ptr_eq(&ours.records, &theirs.records)
                    || ours.records.iter().map(facts).eq(theirs.records.iter().map(facts)))
        };
        let shared = |(ours, theirs): (&Track, &Track)| Arc::ptr_eq(&ours.situations, &theirs.situations);
        (self.profile.text(), &self.bans, &self.starts) == (other.profile.text(), &other.bans, &other.starts)
            && self.edit_list == other.edit_list
            && pairs().all(alike)
            && (pairs().all(shared) || self.to_bytes() == other.to_bytes())
    }
}

impl fmt::Debug for Knowledge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Knowledge of {:?} with {}", self.profile.name(), words::count(self.len(), "step"))
    }
}
