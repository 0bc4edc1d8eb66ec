//! Learning while the game runs: observing, forgetting and rewards.

mod rewarded;

use std::sync::Arc;

use foldhash::HashMap;
use rewarded::Rewarded;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash;
use crate::base::row::{Columns, Row};
use crate::model::edit::{Applied, Edit};
use crate::model::forming::{Finished, Observer, Sink};
use crate::model::knowledge::{Knowledge, Origin, Record, Step, Track, TrackBuilder, Vocabulary};
use crate::play::decide::Agent;
use crate::play::index::{Index, NewStep, Tables};
use crate::play::reward::Rewarding;

/// How a [`Live`] learns. Change the fields of the default.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LiveSettings {
    /// Who is observed, unless the profile names a column for it.
    pub trainer: Option<String>,
    /// What the observed steps give as their recording.
    pub recording: String,
    /// Observed steps older than this are forgotten. It is in the time column's units, or else in rows.
    pub window: Option<f64>,
    /// How rewards change weights.
    pub rewarding: Rewarding,
}

impl Default for LiveSettings {
    fn default() -> Self {
        Self { trainer: None, recording: "live".to_owned(), window: None, rewarding: Rewarding::default() }
    }
}

/// Knowledge that grows as a player is observed, and whose index is always ready for the next decision.
///
/// ```
/// use ac_core::{Agent, Answer, Columns, Knowledge, Live, LiveSettings, Profile, Row};
///
/// let profile = Profile::parse("recording.action = 'move'\nconfidence = [{ abstraction = 0 }]")?;
/// let mut row = Row::new(&Columns::new(["move"]));
/// let mut live = Live::new(&Knowledge::empty(&profile), row.columns(), LiveSettings::default())?;
/// let mut agent = Agent::new(live.index(), row.columns(), 1)?;
/// for action in ["jab", "jab", "block"] {
///     row.set_text(0, action);
///     live.observe(&row)?;
/// }
/// // The jab is over, so it has been learned. The block is still going on.
/// assert!(matches!(agent.decide(live.index(), &row)?, Answer::Act { action: "jab", duration: 2, .. }));
/// # Ok::<(), ac_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Live {
    store: Store,
    observer: Observer,
    settings: LiveSettings,
    frozen: bool,
    rewarded: Rewarded,
}

#[derive(Clone, Debug)]
struct Store {
    index: Index,
    /// Steps that the observer has finished, with their tracks' numbers there.
    arrived: Vec<(usize, NewStep)>,
    /// For each of the observer's tracks, the row of its last step, if another can follow that.
    open: HashMap<usize, u32>,
    /// The time now, on a clock that goes on when the game's starts again, and how far ahead of the game's that is.
    clock: f64,
    ahead: f64,
    /// How often the index has been built.
    builds: u64,
}

/// A live track's steps, each with whether it directly follows the one before.
type Observed = (Origin, Vec<(NewStep, bool)>);

impl Sink for Store {
    fn vocabulary(&mut self) -> &mut Vocabulary {
        Arc::make_mut(&mut self.tables().knowledge.vocabulary)
    }

    fn finished(&mut self, track: usize, Finished { record, situation, outcome, parameters }: Finished) {
        let situations = [situation, outcome.unwrap_or_default()].concat().into();
        // `min` also stands in for a time that is missing.
        self.arrived.push((
            track,
            NewStep {
                record,
                situations,
                parameters: parameters.into(),
                born: (record.time + self.ahead).min(self.clock),
            },
        ));
    }
}

impl Store {
    fn tables(&mut self) -> &mut Tables {
        Arc::make_mut(&mut self.index.0)
    }
}

/// A live origin's hash and length grow with every row.
fn same_source(one: &Origin, other: &Origin) -> bool {
    (&one.trainer, &one.recording, &one.view) == (&other.trainer, &other.recording, &other.view)
}

fn checked_window(window: Option<f64>) -> Result<Option<f64>> {
    match window.is_none_or(|window| window >= 0.0) {
        true => Ok(window),
        false => Err(Error::new(ErrorKind::Argument, "the window must be a number, and not below 0")),
    }
}

impl Live {
    /// Starts from this knowledge, whose own steps never expire. It will observe rows with these columns.
    pub fn new(knowledge: &Knowledge, columns: &Columns, settings: LiveSettings) -> Result<Self> {
        settings.rewarding.check()?;
        checked_window(settings.window)?;
        let observer = Observer::new(knowledge.profile(), columns, settings.trainer.as_deref())?;
        let index = Index::new(&Knowledge::empty(knowledge.profile()));
        let store = Store {
            index,
            arrived: Vec::new(),
            open: HashMap::default(),
            clock: f64::MIN,
            ahead: 0.0,
            builds: 0,
        };
        let mut live = Self { store, observer, settings, frozen: false, rewarded: Rewarded::default() };
        live.build(knowledge.clone(), Vec::new());
        Ok(live)
    }

    /// What agents decide with. Borrow it for each call: while a clone is kept, the next change copies it all.
    pub fn index(&self) -> &Index {
        &self.store.index
    }

    /// How many observed steps it holds.
    pub fn live_steps(&self) -> usize {
        self.index().0.places.live.iter().map(|track| track.steps.len()).sum()
    }

    /// Takes in the observed player's next row. A step is learned when it is over, since only then has it an outcome.
    pub fn observe(&mut self, row: &Row) -> Result<()> {
        if self.frozen {
            return Ok(());
        }
        let number = self.observer.lanes.rows();
        let pushed = self.observer.push(row, &mut self.store);
        self.file_arrivals();
        pushed?;
        let time = self.observer.binding.time(row).unwrap_or(number.into());
        if time.is_finite() {
            self.store.ahead = self.store.ahead.max(self.store.clock - time);
            self.store.clock = time + self.store.ahead;
        }
        self.forget();
        Ok(())
    }

    /// Ends the observed take, and so learns its last step. A change in a `take` column does too.
    pub fn end_take(&mut self) {
        self.observer.end_take(&mut self.store);
        self.file_arrivals();
        self.forget();
    }

    fn file_arrivals(&mut self) {
        while !self.store.arrived.is_empty() {
            let (number, step) = self.store.arrived.remove(0);
            let origin = self.observer.origin(number, &self.settings.recording);
            let find = |live: &Self| {
                live.index().0.places.live.iter().position(|track| same_source(&track.origin, &origin))
            };
            if find(self).is_none_or(|track| self.index().0.places.live[track].is_full()) {
                // A trainer whom a column names needs a place of their own among the steps.
                let mut observed = self.observed(&self.knowledge());
                observed.push((origin.clone(), Vec::new()));
                self.build(self.index().knowledge().clone(), observed);
            }
            let Some(track) = find(self) else { continue };
            let before = match step.record.ends_take {
                true => self.store.open.remove(&number),
                false => self.store.open.insert(number, step.record.row),
            };
            let last = self.index().0.places.live[track].steps.back().map(|last| last.record.row);
            self.store.tables().append(track, step, before.is_some() && before == last);
        }
    }

    fn forget(&mut self) {
        let Some(window) = self.settings.window.filter(|_| !self.frozen) else { return };
        for track in 0..self.index().0.places.live.len() {
            while let live = &self.store.index.0.places.live[track]
                && live.steps.front().is_some_and(|step| step.born < self.store.clock - window)
            {
                self.rewarded.forget(self.store.index.0.step(live.first));
                self.store.tables().forget_oldest(track);
            }
        }
    }

    /// Changes the window, and unless frozen forgets at once what is now outside it.
    pub fn set_window(&mut self, window: Option<f64>) -> Result<()> {
        self.settings.window = checked_window(window)?;
        self.forget();
        Ok(())
    }

    /// While frozen, nothing is observed, forgotten or rewarded. Freezing ends the observed take.
    pub fn freeze(&mut self, frozen: bool) {
        if frozen {
            self.end_take();
        }
        self.frozen = frozen;
        self.forget();
    }

    /// Rewards, or below 0 punishes, the steps that the agent used last. Returns how many changed their weight.
    ///
    /// Steps used before the index was last rebuilt, as by [`edit`](Self::edit), are not reached.
    pub fn reward(&mut self, agent: &Agent, amount: f64) -> usize {
        if self.frozen || !amount.is_finite() {
            return 0;
        }
        let (rewarding, mut changed) = (self.settings.rewarding, 0);
        for (used, factor) in agent.credited.iter().rev().zip(rewarding.factors(amount)) {
            let index = &self.store.index.0;
            // A snapshot may come from another `Live` that began alike, and has other steps in these places.
            let is_there = used.lineage == index.lineage
                && index.places.find(used.position).is_some()
                && index.places.placed(used.position).key == used.key;
            if !is_there {
                continue;
            }
            let step = index.step(used.position);
            let was = step.record.weight;
            let weight = self.rewarded.apply(step, &rewarding, factor);
            self.store.tables().reweigh(used.position, weight);
            changed += usize::from(weight != was);
        }
        changed
    }

    /// Everything that it knows now, to save or to look at. After [`end_take`](Self::end_take), and with nothing
    /// forgotten or rewarded, it is what learning the same rows from a file would give.
    pub fn knowledge(&self) -> Knowledge {
        let Tables { knowledge, places, .. } = &*self.index().0;
        let mut tracks = knowledge.tracks.clone();
        for origin in self.observer.origins(&self.settings.recording) {
            let mut track = TrackBuilder::default();
            for live in places.live.iter().filter(|live| same_source(&live.origin, &origin)) {
                for step in &live.steps {
                    let (situation, outcome) =
                        step.situations.split_at(knowledge.profile().attributes().len());
                    track.push(
                        step.record,
                        step.after.is_some(),
                        situation,
                        Some(outcome).filter(|_| !step.record.ends_take),
                    );
                    track.set_parameters(&step.parameters);
                }
            }
            // The very same play may have been saved and loaded already.
            if !knowledge.recordings().any(|stored| stored.identity() == origin.identity()) {
                tracks.push(track.finish(origin));
            }
        }
        knowledge.rearranged(tracks)
    }

    /// Applies an edit to the stored and the observed steps alike. It rebuilds the index.
    pub fn edit(&mut self, edit: &Edit) -> Result<Applied> {
        let before = self.before_edits(std::slice::from_ref(edit));
        let applied = before.apply(edit)?;
        self.take_up(&before, &applied.knowledge)?;
        Ok(applied)
    }

    /// Applies all of the edits or, if one fails, none. It rebuilds the index once.
    pub fn edit_all(&mut self, edits: &[Edit]) -> Result<Vec<Applied>> {
        // On a copy, since the take is ended before an edit can fail.
        let mut edited = self.clone();
        let before = edited.before_edits(edits);
        let all = before.apply_all(edits)?;
        edited.take_up(&before, all.last().map_or(&before, |last| &last.knowledge))?;
        *self = edited;
        Ok(all)
    }

    /// A take cannot go on under other attributes.
    fn before_edits(&mut self, edits: &[Edit]) -> Knowledge {
        if edits.iter().any(|edit| matches!(edit, Edit::Generalize { .. })) {
            self.end_take();
        }
        self.knowledge()
    }

    fn take_up(&mut self, before: &Knowledge, edited: &Knowledge) -> Result<()> {
        let observed = self.observed(edited);
        let is_stored = |track: &&Track| !observed.iter().any(|(origin, _)| *origin == *track.origin);
        let stored = edited.with_tracks(edited.tracks.iter().filter(is_stored).cloned().collect())?;
        self.observer.rebind(edited.profile())?;
        self.rewarded.follow_edit(before, edited);
        self.build(stored, observed);
        Ok(())
    }

    /// Puts other knowledge under the observed steps, and rebuilds the index.
    ///
    /// Its attributes must be the same. Observed steps that it already holds, from an earlier save, count as its own.
    pub fn reload(&mut self, knowledge: &Knowledge) -> Result<()> {
        let profile = knowledge.profile();
        self.index().knowledge().with_profile(profile.clone())?;
        if !self.observer.suits(profile)? {
            self.end_take();
        }
        let ours = self.knowledge().with_profile(profile.clone())?;
        // The running step is in our codes, so the new steps take them on.
        let (vocabulary, tracks) = knowledge.translated(profile, Some(ours.vocabulary.clone()))?;
        let stored = Knowledge::assemble(profile.clone(), vocabulary, tracks, knowledge.bans.clone())?
            .with_edit_list(knowledge.edit_list.clone());
        let mut observed = self.observed(&ours);
        for (origin, steps) in &mut observed {
            let saves =
                (0..stored.tracks.len()).filter(|&track| same_source(&stored.tracks[track].origin, origin));
            for last in saves.filter_map(|track| stored.steps_of(track).last()) {
                if steps.iter().any(|(step, _)| is_copy(step, last)) {
                    steps.retain(|(step, _)| step.record.row > last.row());
                }
            }
        }
        self.observer.rebind(profile)?;
        self.build(stored, observed);
        Ok(())
    }

    /// Forgets everything observed and undoes every reward. Edits stay.
    pub fn reset(&mut self) {
        let stored = self.index().knowledge();
        let stored = stored.rearranged(stored.rewritten(|step| Some(self.rewarded.first_weight(step))));
        self.observer.restart();
        self.rewarded = Rewarded::default();
        self.store.open.clear();
        self.build(stored, Vec::new());
    }

    /// The observed steps as they stand in `all`, which is [`knowledge`](Self::knowledge) or was made from it.
    fn observed(&self, all: &Knowledge) -> Vec<Observed> {
        let origins: Vec<Origin> = self.observer.origins(&self.settings.recording).collect();
        let is_stored =
            |track: &Track| self.index().knowledge().recordings().any(|stored| *stored == *track.origin);
        let live = all
            .tracks
            .iter()
            .enumerate()
            .filter(|(_, track)| origins.contains(&track.origin) && !is_stored(track));
        let observed = live.map(|(number, track)| {
            let old = self.index().0.places.live.iter().find(|old| same_source(&old.origin, &track.origin));
            let steps = all.steps_of(number).map(|step| {
                let born = old.and_then(|old| {
                    old.steps.get(old.steps.partition_point(|old| old.record.row < step.row()))
                });
                let situations =
                    [step.situation().codes(), step.outcome().map_or(&[], |outcome| outcome.codes())]
                        .concat()
                        .into();
                (
                    NewStep {
                        record: *step.record,
                        situations,
                        parameters: step.parameter_values().collect(),
                        born: born.map_or(self.store.clock, |old| old.born),
                    },
                    step.follows(),
                )
            });
            ((*track.origin).clone(), steps.collect())
        });
        observed.collect()
    }

    fn build(&mut self, stored: Knowledge, mut observed: Vec<Observed>) {
        // Places made now spare the first observed step a rebuild.
        observed.extend(self.observer.expected(&self.settings.recording).map(|origin| (origin, Vec::new())));
        observed.sort_by(|(a, _), (b, _)| (&a.trainer, &a.view).cmp(&(&b.trainer, &b.view)));
        observed.dedup_by(|(later, _), (earlier, _)| same_source(later, earlier));
        let mut tables =
            Tables::build(stored, Some(observed.iter().map(|(origin, _)| origin.clone()).collect()), None);
        self.store.builds += 1;
        tables.lineage = hash::chain(tables.lineage, self.store.builds);
        for (track, (_, steps)) in observed.into_iter().enumerate() {
            steps.into_iter().for_each(|(step, follows)| tables.append(track, step, follows));
        }
        self.store.index = Index(Arc::new(tables));
    }
}

fn is_copy(observed: &NewStep, stored: Step) -> bool {
    let facts = |record: &Record| (record.row, record.action, record.duration, record.take);
    facts(&observed.record) == facts(stored.record)
        && observed.situations.starts_with(stored.situation().codes())
}
