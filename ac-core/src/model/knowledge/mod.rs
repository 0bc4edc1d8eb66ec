//! Knowledge: a profile, the recordings' rows and a list of edits, with the steps that those give.

mod file;
mod lookup;
pub(crate) mod marks;
mod recording;
mod rows;
mod selecting;
mod spelling;
mod step;
mod taught;
mod track;
mod translating;
mod undo;
mod vocabulary;

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::Range,
    sync::{Arc, OnceLock},
};

pub use file::Backup;
#[cfg(test)]
pub(crate) use file::FORMAT_VERSION;
pub(crate) use lookup::play_mark;
pub(crate) use marks::{Mark, REMOVED};
pub(crate) use recording::{EarlierStates, Reading, Recording, split_by};
#[cfg(feature = "import")]
pub(crate) use rows::Cursor;
pub(crate) use rows::{KeptRows, Packing, RowWriter};
use serde::Serialize;
pub use step::{Situation, Step, StepId};
pub(crate) use taught::Taught;
pub(crate) use track::{Extent, Record, Source, Track, TrackBuilder, Weight};
pub use track::{Origin, RecordingHash};
pub use undo::Undo;
pub(crate) use vocabulary::{Code, Names, Vocabulary};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{limits, words};
use crate::model::edit::{Entry, put_in_order};
use crate::model::network::Network;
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
    /// The recordings whose rows it has, by hash.
    pub(crate) kept: Arc<[Arc<Recording>]>,
    pub(crate) edit_list: Arc<[Entry]>,
    /// Without one, no level adapts.
    pub(crate) network: Option<Arc<Network>>,
    /// The networks that replays have fitted without some of the play.
    #[cfg(feature = "fit")]
    pub(crate) unseen: crate::base::memo::Memo<Option<Arc<Network>>>,
    /// The bans on that list that are in force.
    bans: Arc<[Selector]>,
    /// The profile and the edits of the file that it comes from, by which a save tells what others have changed there.
    as_read: Option<(Profile, Arc<[Entry]>)>,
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
        Self::arranged(profile.clone(), Arc::new(Vocabulary::new(profile)), Vec::new())
    }

    /// Puts the tracks in their standard order, and holds them to the limits. It has no rows and no edits yet.
    pub(crate) fn assemble(
        profile: Profile,
        vocabulary: Arc<Vocabulary>,
        tracks: Vec<Track>,
    ) -> Result<Self> {
        let records = || tracks.iter().flat_map(|track| track.records.iter());
        let fault = if tracks.iter().map(|track| track.records.len()).sum::<usize>() > limits::STEPS {
            format!("knowledge holds at most {} steps", words::thousands(limits::STEPS))
        } else if records().map(|record| u128::from(record.weight.0)).sum::<u128>() >> 62 != 0 {
            "the steps' weights add up to more than a draw can count".to_owned()
        } else {
            return Ok(Self::arranged(profile, vocabulary, tracks));
        };
        Err(Error::new(ErrorKind::Limit, fault))
    }

    /// For tracks that are known to be within the limits.
    pub(crate) fn arranged(profile: Profile, vocabulary: Arc<Vocabulary>, mut tracks: Vec<Track>) -> Self {
        tracks.sort_by(|a, b| a.origin.cmp(&b.origin));
        let mut starts = vec![0];
        for track in &tracks {
            starts.push(starts[starts.len() - 1] + track.records.len() as u32);
        }
        let (kept, edit_list, bans) = Default::default();
        Self {
            profile,
            vocabulary,
            tracks,
            starts,
            kept,
            edit_list,
            bans,
            network: None,
            #[cfg(feature = "fit")]
            unseen: Default::default(),
            as_read: None,
            lookup: OnceLock::new(),
        }
    }

    /// These steps with the rows and the list of edits of `other`.
    pub(crate) fn in_place_of(self, other: &Self) -> Self {
        let (kept, edit_list) = (other.kept.clone(), other.edit_list.clone());
        match self.profile.is(&other.profile) {
            true => Self { kept, edit_list, bans: other.bans.clone(), ..self }.read_like(other),
            false => Self { kept, ..self }.with_edit_list(edit_list.to_vec()).read_like(other),
        }
    }

    /// The same knowledge, as coming from the file that `other` does, and with its network.
    pub(crate) fn read_like(self, other: &Self) -> Self {
        Self {
            as_read: other.as_read.clone(),
            network: other.network.clone(),
            #[cfg(feature = "fit")]
            unseen: other.unseen.clone(),
            ..self
        }
    }

    pub(crate) fn with_network(self, network: Option<Arc<Network>>) -> Self {
        Self { network, ..self }
    }

    pub(crate) fn with_tracks(&self, tracks: Vec<Track>) -> Result<Self> {
        Ok(Self::assemble(self.profile.clone(), self.vocabulary.clone(), tracks)?.in_place_of(self))
    }

    /// Like [`with_tracks`](Self::with_tracks), for tracks that are known to be within the limits.
    pub(crate) fn rearranged(&self, tracks: Vec<Track>) -> Self {
        Self::arranged(self.profile.clone(), self.vocabulary.clone(), tracks).in_place_of(self)
    }

    /// The same steps, which these recordings must give.
    pub(crate) fn with_kept(self, mut kept: Vec<Arc<Recording>>) -> Self {
        kept.sort_by(|a, b| (a.hash, &a.reading).cmp(&(b.hash, &b.reading)));
        Self { kept: kept.into(), ..self }
    }

    /// The same steps, which must show what these edits did.
    pub(crate) fn with_edit_list(self, mut list: Vec<Entry>) -> Self {
        put_in_order(&mut list);
        let bans =
            list.iter().filter(|entry| entry.is_ban()).filter_map(|entry| entry.selector(&self.profile));
        Self { bans: bans.collect(), edit_list: list.into(), ..self }
    }

    /// The readings of one recording whose rows it has.
    pub(crate) fn kept_of(&self, recording: RecordingHash) -> &[Arc<Recording>] {
        let from = self.kept.partition_point(|kept| kept.hash < recording);
        &self.kept[from..self.kept.partition_point(|kept| kept.hash <= recording)]
    }

    /// The profile that it was learned with.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Whether its steps mean the same under a profile, so that it can take that one on, or merge with its knowledge.
    pub fn has_attributes_of(&self, profile: &Profile) -> bool {
        self.profile.attribute_difference(profile, ["", ""]).is_none()
    }

    /// The selectors of the bans that are in force. One that is not for everyone names its trainers.
    pub fn bans(&self) -> &[Selector] {
        &self.bans
    }

    /// The profile's filters, then a reject filter for each ban.
    pub(crate) fn filters(&self) -> Vec<Filter> {
        let ban = |selector: &Selector| Filter {
            name: format!("ban: {selector}"),
            verdict: Verdict::Reject,
            rule: Rule::When(selector.clone()),
        };
        self.profile.filters.iter().cloned().chain(self.bans.iter().map(ban)).collect()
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

    /// How many of the steps are mirror images of others.
    pub fn mirror_images(&self) -> usize {
        self.steps().filter(|step| step.origin.is_mirrored()).count()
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

    /// Every trainer of a recording, even if their steps have all been removed since.
    pub(crate) fn recorded_trainers(&self) -> BTreeSet<String> {
        self.recordings().filter(|origin| !origin.authored).map(|origin| origin.trainer.clone()).collect()
    }

    /// Every origin that was learned, in order, even if its steps have all been removed since.
    pub fn recordings(&self) -> impl Iterator<Item = &Origin> {
        self.tracks.iter().map(|track| &*track.origin)
    }

    /// The actions that steps have, sorted.
    pub fn actions(&self) -> Vec<&str> {
        used_names(&self.vocabulary.actions, self.steps().map(|step| step.action_code))
    }

    /// The action that has this code.
    ///
    /// # Panics
    /// If the code is not one of this knowledge's.
    pub(crate) fn action_name(&self, action: Code) -> &str {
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
            .flat_map(|step| (!step.follows).then(|| step.situation()).into_iter().chain(step.outcome()))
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
        let Track { origin, situations, parameters, records, .. } = &self.tracks[track];
        let id = StepId(self.starts[track] + place as u32);
        let follows = place > 0 && records[place].follows(&records[place - 1]);
        Step::new(id, follows, &self.vocabulary, origin, &records[place], situations, parameters)
    }

    /// The ids of a track's steps.
    pub(crate) fn ids_of(&self, track: usize) -> Range<u32> {
        self.starts[track]..self.starts[track + 1]
    }

    /// The steps that the selector picks. It must have been read with this knowledge's profile.
    pub fn select(&self, selector: &Selector) -> Vec<StepId> {
        self.steps().filter(|&step| selector.selects(step)).map(|step| step.id).collect()
    }

    /// A warning for each name in the selector that no step has, with the nearest that one does.
    pub fn doubts(&self, selector: &Selector) -> Vec<String> {
        selector.doubts(self)
    }

    /// Only the steps that `keep` accepts, as for a test or a benchmark. Chains are cut where the others were.
    ///
    /// No edit could repeat that, so the result has no rows. To change an agent, [`apply`](Self::apply) an edit.
    pub fn keep(&self, mut keep: impl FnMut(Step) -> bool) -> Self {
        let mut tracks = self.rewritten(|step| keep(step).then_some(step.record.weight));
        tracks.iter_mut().for_each(|track| track.source = Source::Lost);
        self.rearranged(tracks).with_kept(Vec::new())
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
            (&ours.origin, ours.source) == (&theirs.origin, theirs.source)
                && (Arc::ptr_eq(&ours.records, &theirs.records)
                    || ours.records.iter().map(facts).eq(theirs.records.iter().map(facts)))
        };
        let shared = |(ours, theirs): (&Track, &Track)| Arc::ptr_eq(&ours.situations, &theirs.situations);
        (self.profile.text.as_str(), &self.starts) == (other.profile.text.as_str(), &other.starts)
            && (Arc::ptr_eq(&self.kept, &other.kept) || self.kept == other.kept)
            && (&self.edit_list, &self.network) == (&other.edit_list, &other.network)
            && pairs().all(alike)
            && (pairs().all(shared) || self.to_bytes() == other.to_bytes())
    }
}

impl fmt::Debug for Knowledge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Knowledge of {:?} with {}", self.profile.name, words::count(self.len(), "step"))
    }
}
