//! Learning while the game runs: observing, forgetting and rewards.

mod corrections;
mod rewarded;
mod whole;

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use rewarded::Rewarded;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash;
use crate::base::row::{Columns, Row};
use crate::model::forming::{Finished, Keeper, Observer, Sink};
use crate::model::knowledge::{
    EarlierStates, Knowledge, Origin, Packing, REMOVED, Record, RecordingHash, Step, StepId, Vocabulary,
};
use crate::model::selector::Selector;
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
    /// The edits that hold for each step as it arrives, with their factors for its weight.
    rules: Vec<(Selector, f64)>,
    /// The hash that the observed rows had when the index was last built.
    built_as: RecordingHash,
    handed_out: HandedOut,
}

/// The hashes of the observed rows at the latest times that the knowledge was asked for, as it is for a save.
#[derive(Debug, Default)]
struct HandedOut(Mutex<Vec<RecordingHash>>);

impl HandedOut {
    /// With an older save, a game only takes more care than it need.
    const MOST: usize = 1024;

    /// Notes one more, and gives them all.
    fn with(&self, hash: RecordingHash) -> EarlierStates {
        let mut hashes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if hashes.last() != Some(&hash) {
            hashes.push(hash);
        }
        let excess = hashes.len().saturating_sub(Self::MOST);
        hashes.drain(..excess);
        EarlierStates(hashes.clone())
    }
}

impl Clone for HandedOut {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()))
    }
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
        let tables = Arc::make_mut(&mut self.index.0);
        tables.shares.take();
        tables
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
        let mut observer = Observer::new(knowledge.profile(), columns, settings.trainer.as_deref())?;
        knowledge.renamings().for_each(|(from, to)| observer.rename(from, to));
        let index = Index::new(&Knowledge::empty(knowledge.profile()));
        let store = Store {
            index,
            arrived: Vec::new(),
            open: HashMap::default(),
            clock: f64::MIN,
            ahead: 0.0,
            builds: 0,
        };
        let (rewarded, rules, built_as) = (Rewarded::default(), Vec::new(), observer.lanes.hash());
        let mut live = Self {
            store,
            observer,
            settings,
            frozen: false,
            rewarded,
            rules,
            built_as,
            handed_out: HandedOut::default(),
        };
        live.restart(knowledge);
        live.build(knowledge.clone(), Vec::new());
        Ok(live)
    }

    /// Begins a new recording, which is to be added to this knowledge.
    fn restart(&mut self, stored: &Knowledge) {
        let columns = &self.observer.binding.columns;
        self.observer.keeper =
            Some(Keeper::new(&stored.profile().kept_columns(columns), columns, Packing::Later));
        self.observer.reading.left_out = stored.staying_out(&[self.settings.trainer.as_deref()]);
        self.handed_out = HandedOut::default();
        self.observer.restart();
        self.store.open.clear();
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
        self.take_in(row, false)
    }

    fn take_in(&mut self, row: &Row, corrects: bool) -> Result<()> {
        if self.frozen {
            return Ok(());
        }
        let number = self.observer.lanes.rows();
        let pushed = self.observer.push(row, corrects, &mut self.store);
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
            let (number, mut step) = self.store.arrived.remove(0);
            let origin = self.observer.origin(number, &self.settings.recording);
            if self.observer.reading.left_out.contains(&origin.trainer) {
                continue;
            }
            if self.store.tables().track_for(&origin).is_none() {
                self.rebuild(Some(origin.clone()));
            }
            let Some(track) = self.store.tables().track_for(&origin) else { continue };
            let before = match step.record.ends_take {
                true => self.store.open.remove(&number),
                false => self.store.open.insert(number, step.record.row),
            };
            if !self.apply_rules(&mut step, track) {
                continue;
            }
            let last = self.index().0.places.live[track].steps.back().map(|last| last.record);
            let may_join =
                step.record.correction.is_none() && last.is_none_or(|last| last.correction.is_some());
            self.store.tables().append(track, step, before.is_some() && before == last.map(|last| last.row));
            if may_join && self.index().0.is_blend_stale() {
                self.rebuild(None);
            }
        }
    }

    /// Has the edits that go step by step treat a new one as they did the others. Returns false if one removes it.
    fn apply_rules(&self, new: &mut NewStep, track: usize) -> bool {
        let Tables { knowledge, places, .. } = &*self.index().0;
        let mut weight = new.record.weight;
        let (origin, record) = (&places.live[track].origin, Record { slot: 0, ..new.record });
        let NewStep { situations, parameters, .. } = &*new;
        let step =
            Step::new(StepId(0), false, &knowledge.vocabulary, origin, &record, situations, parameters);
        for &(_, factor) in self.rules.iter().filter(|(selector, _)| selector.selects(step)) {
            if factor == REMOVED {
                return false;
            }
            weight = weight.times(factor).0;
        }
        new.record.weight = weight;
        true
    }

    fn forget(&mut self) {
        let Some(window) = self.settings.window.filter(|_| !self.frozen) else { return };
        if !self.set_corrections_aside(self.store.clock - window) {
            return;
        }
        let mut has_emptied = false;
        for track in 0..self.index().0.places.live.len() {
            while let live = &self.store.index.0.places.live[track]
                && live.steps.front().is_some_and(|step| step.born < self.store.clock - window)
            {
                self.rewarded.forget(self.store.index.0.step(live.first));
                if let Some(keeper) = &mut self.observer.keeper {
                    keeper.forget_before(
                        live.steps[0].record.row + 1,
                        self.observer.binding.rows_looked_back(),
                    );
                }
                has_emptied |= live.steps.len() == 1;
                self.store.tables().forget_oldest(track);
            }
        }
        if has_emptied && self.index().0.is_blend_stale() {
            self.rebuild(None);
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
            let state = [index.lineage, used.key.0, self.observer.lanes.hash().0, amount.to_bits()];
            self.rewarded.begin(state.into_iter().fold(0, hash::chain));
            let was = step.record.weight;
            let weight = self.rewarded.apply(step, &rewarding, factor);
            self.store.tables().reweigh(used.position, weight);
            changed += usize::from(weight != was);
        }
        changed
    }
}
