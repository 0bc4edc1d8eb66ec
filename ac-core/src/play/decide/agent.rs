//! The agent in a game: rows in, answers out.

mod casting;
mod snapshot;

use std::{fmt, sync::Arc};

use casting::Casting;
use serde::{Deserialize, Serialize};
pub use snapshot::Snapshot;

use super::chooser::{Chooser, Detour, Outcome, Pick, Question, Used};
use super::difficulty::{self, Sight};
use super::draw;
use super::rules::{CodeFilters, Legal, MOST_CODE_FILTERS, Rules};
use super::rut::Rut;
use super::trace::{Listing, Trace};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::row::{Columns, Row};
use crate::model::forming::{Advance, Binding, Stepper};
use crate::model::knowledge::{Code, Step, Vocabulary};
use crate::model::profile::{Difficulty, LevelNumber, Profile, Rows, Verdict};
use crate::play::index::{Index, Tables};

/// How many used steps an agent keeps for a reward to reach.
pub(crate) const MOST_CREDITED: usize = 32;

/// What an agent says to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer<'a> {
    /// Perform an action.
    Act {
        /// Its name.
        action: &'a str,
        /// For how many frames.
        duration: u32,
        /// The level that answered.
        level: LevelNumber,
    },
    /// Do nothing, then ask again.
    Wait {
        /// For how long.
        frames: u32,
        /// The level that answered.
        level: LevelNumber,
    },
    /// No level answered. The game can fall back on its own AI.
    NoAnswer,
}

/// How an agent chooses among the steps that are left after ranking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mode {
    /// At random, by weight.
    #[default]
    Draw,
    /// The heaviest step of the heaviest action.
    Heaviest,
}

/// The part of an agent's state that is plain numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Counters {
    pub(crate) seed: u64,
    pub(crate) mode: Mode,
    /// How many answers it has given.
    pub(crate) requests: u64,
    /// The frames of a wait that are still to be reported.
    waiting: u32,
    /// Whether it has answered, and whether it was reset, since the last report.
    asked: bool,
    reset: bool,
}

/// What a recording marks on the row that was reported last.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    pub(crate) asked: bool,
    pub(crate) reset: bool,
    pub(crate) waited: bool,
    /// Whether the legal actions and the filters in code had a say.
    pub(crate) searched: bool,
    /// The reaction time that held for the row.
    pub(crate) reaction: u32,
}

/// The settings that the last search was made with, and its answer. They are copies,
/// since the game may change them before it reports.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reply {
    pub(crate) legal: Legal,
    pub(crate) mode: Mode,
    reaction: u32,
    /// Its place in the profile.
    character: Option<usize>,
    pub(crate) detour: Option<Detour>,
    /// The number of the level that answered.
    pub(crate) level: Option<usize>,
    /// The chosen action's name.
    pub(crate) choice: Vec<u8>,
    /// A value for each of the profile's parameters. Empty unless an action was chosen.
    parameters: Vec<f64>,
}

impl Reply {
    /// Makes this a copy of `other`, and keeps its own buffers.
    fn assign(&mut self, other: &Self) {
        self.legal.assign(&other.legal);
        self.mode = other.mode;
        self.reaction = other.reaction;
        self.character = other.character;
        self.detour = other.detour;
        self.level = other.level;
        self.choice.clone_from(&other.choice);
        self.parameters.clone_from(&other.parameters);
    }
}

/// One character's memory, buffers and random numbers. It allocates nothing to decide.
///
/// Every call takes the [`Index`] to use. Pass another to swap knowledge: chain and repeat history carry over.
///
/// ```
/// use ac_core::{Agent, Answer, Columns, Index, Learner, Profile, Row};
///
/// let profile = Profile::parse(
///     "recording = { action = 'move', rows = 'decisions' }
///      attribute = [{ name = 'distance', cuts = [50] }]
///      confidence = [{ abstraction = 0 }]",
/// )?;
/// let mut row = Row::new(&Columns::new(["distance", "move"]));
/// let mut learner = Learner::new(&profile, row.columns(), "sparring", None)?;
/// for (distance, action) in [(80.0, "forward"), (30.0, "jab")] {
///     row.set_number(0, distance);
///     row.set_text(1, action);
///     learner.push(&row)?;
/// }
/// let index = Index::new(&learner.finish()?.knowledge);
///
/// let mut agent = Agent::new(&index, row.columns(), 7)?;
/// row.set_number(0, 12.0);
/// let Answer::Act { action, .. } = agent.decide(&index, &row)? else { panic!("it has seen this") };
/// assert_eq!(action, "jab");
/// row.set_text(1, action);
/// agent.report(&index, &row)?;
/// # Ok::<(), ac_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Agent {
    binding: Binding,
    stepper: Stepper,
    chooser: Chooser,
    pub(crate) counters: Counters,
    /// `None` to go by its character's or the profile's.
    difficulty: Option<Difficulty>,
    casting: Casting,
    sight: Sight,
    rut: Rut,
    legal: Legal,
    pub(crate) filters: CodeFilters,
    /// The steps used last in this take, oldest first.
    pub(crate) credited: std::collections::VecDeque<Used>,
    pub(crate) marks: Marks,
    pub(crate) reply: Reply,
}

fn longest_action(vocabulary: &Vocabulary) -> usize {
    (0..vocabulary.actions.len()).map(|code| vocabulary.actions.name(code as Code).len()).max().unwrap_or(0)
}

impl Agent {
    /// An agent that will be given rows with these columns, which must have all that the profile reads.
    pub fn new(index: &Index, columns: &Columns, seed: u64) -> Result<Self> {
        let binding = Binding::new(index.knowledge().profile(), columns)?;
        let mut agent = Self {
            stepper: Stepper::new(&binding),
            binding,
            chooser: Chooser::default(),
            counters: Counters { seed, ..Counters::default() },
            difficulty: None,
            casting: Casting::default(),
            sight: Sight::default(),
            rut: Rut::default(),
            legal: Legal::default(),
            filters: CodeFilters::default(),
            credited: std::collections::VecDeque::with_capacity(MOST_CREDITED),
            marks: Marks::default(),
            reply: Reply {
                choice: Vec::with_capacity(longest_action(&index.knowledge().vocabulary)),
                parameters: Vec::with_capacity(index.knowledge().vocabulary.parameters.len()),
                ..Reply::default()
            },
        };
        agent
            .chooser
            .prepare(&index.0, &Rules { legal: &agent.legal, filters: &mut agent.filters, row: None });
        agent.casting.resolve(&agent.binding.profile, None);
        agent.make_room_to_react();
        Ok(agent)
    }

    /// Answers for the state in `row`, whose action is not read. Then [`report`](Self::report) what was done.
    ///
    /// It fails if the row does not fit the profile, and then counts as no request.
    #[inline]
    pub fn decide<'a>(&mut self, index: &'a Index, row: &Row) -> Result<Answer<'a>> {
        let question = self.begin(&index.0, row)?;
        let mut rules = Rules { legal: &self.legal, filters: &mut self.filters, row: Some(row) };
        let outcome = self.chooser.ask(&index.0, question, &mut rules, |_| {});
        self.counters.requests = self.counters.requests.wrapping_add(1);
        self.counters.waiting = 0;
        self.counters.asked = true;
        self.reply.choice.clear();
        self.reply.parameters.clear();
        self.reply.level = outcome.level().map(LevelNumber::get);
        Ok(match outcome {
            Outcome::Act { action, duration, level } => {
                let action = index.knowledge().action_name(action);
                self.reply.choice.extend_from_slice(action.as_bytes());
                if !index.knowledge().vocabulary.parameters.is_empty() {
                    self.chooser.read_parameters(&index.0, level, &mut self.reply.parameters);
                    for (place, value) in self.reply.parameters.iter_mut().enumerate() {
                        *value += self.binding.origin(row, place);
                    }
                }
                Answer::Act { action, duration, level }
            }
            Outcome::Wait { frames, level } => {
                self.counters.waiting = frames;
                Answer::Wait { frames, level }
            }
            Outcome::Nothing => Answer::NoAnswer,
        })
    }

    /// The number that goes with the last answer for an axis or a parameter, given its column.
    ///
    /// `None` if that answer was no action, or has no such number.
    pub fn parameter(&self, column: &str) -> Option<f64> {
        let place = self.binding.profile.recording.parameter(column)?;
        self.reply.parameters.get(place).copied().filter(|value| !value.is_nan())
    }

    /// What [`decide`](Self::decide) would do with this row, and why. The agent does not change.
    pub fn trace(&self, index: &Index, row: &Row) -> Result<Trace> {
        let mut copy = self.clone();
        let question = copy.begin(&index.0, row)?;
        let mut rules = Rules { legal: &copy.legal, filters: &mut copy.filters, row: Some(row) };
        Ok(copy.chooser.trace(&index.0, question, &mut rules, &self.filters.named, Listing::All))
    }

    #[inline]
    fn begin(&mut self, index: &Tables, row: &Row) -> Result<Question> {
        self.adopt(index, row)?;
        self.binding.check(row)?;
        // An answer that was never reported counts as done.
        let unreported = self.chooser.accept(index);
        self.credit(unreported);
        self.enter(row);
        self.copy_game_settings(index);
        let rules = Rules { legal: &self.legal, filters: &mut self.filters, row: None };
        self.chooser.see(index, self.stepper.peek(&self.binding, row), &rules);
        let pick = match self.counters.mode {
            Mode::Draw => Pick::Drawn(draw::random(self.counters.seed, self.counters.requests)),
            Mode::Heaviest => Pick::Heaviest,
        };
        // The phase goes by the game as it is, since it may say how late the agent sees it.
        let role = self.casting.role.map(|role| index.cast.role(role.character, &self.chooser.search.now));
        (self.casting.role, self.reply.character) = (role, role.map(|role| role.character));
        self.reply.reaction = self.difficulty().reaction();
        self.sight.delay(&self.binding.profile, self.reply.reaction, &mut self.chooser.search.now);
        self.reply.detour = self.detour(index);
        // A recording does not hold the seed of an agent that draws nothing.
        let seed = if self.counters.mode == Mode::Draw { self.counters.seed } else { 0 };
        let turn = index.cast.turn(role, seed, self.counters.requests);
        Ok(Question { pick, may_wait: true, detour: self.reply.detour, role, turn })
    }

    /// Why this request is to pass over the likeliest action, if it is.
    #[inline]
    fn detour(&mut self, index: &Tables) -> Option<Detour> {
        /// In a loop it does so at random, or two agents that block each other would step aside together.
        const IN_A_LOOP: f64 = 0.5;
        let (profile, now) = (&self.binding.profile, &self.chooser.search.now);
        let situation = index.rut_attributes.iter().map(|&attribute| now[attribute]);
        let (share, detour) = match profile.play.patience {
            Some(patience) if self.rut.meet(situation) > patience => (IN_A_LOOP, Detour::OutOfLoop),
            _ => (0.0, Detour::Mistake),
        };
        let share = self.difficulty().mistakes().max(share);
        difficulty::errs(share, profile, self.counters.seed, self.counters.requests).then_some(detour)
    }

    /// Says what was really done on this row, in its action column. Call it for every row that a recording
    /// would have: history attributes are formed from these, as when learning.
    ///
    /// An action other than the answer counts as when following a recording. The rows of a wait form no step.
    #[inline]
    pub fn report(&mut self, index: &Index, row: &Row) -> Result<()> {
        let index = &*index.0;
        self.adopt(index, row)?;
        self.enter(row);
        let waited = self.counters.waiting > 0;
        let reaction = if self.counters.asked { self.reply.reaction } else { self.difficulty().reaction() };
        if reaction > 0 {
            self.stepper.peek(&self.binding, row);
        }
        let advance = self.stepper.push(&mut self.binding, row, waited)?;
        self.sight.push(&self.binding.profile, reaction, self.stepper.peeked());
        let Counters { asked, reset, waiting, .. } = self.counters;
        let waiting =
            if self.binding.profile.recording.rows == Rows::Frames { waiting.saturating_sub(1) } else { 0 };
        self.counters = Counters { asked: false, reset: false, waiting, ..self.counters };
        self.marks = Marks { asked, reset, waited, searched: asked || advance == Advance::Began, reaction };
        if matches!(advance, Advance::Skipped(_)) {
            self.chooser.intent = None;
        } else if self.marks.searched {
            if !asked {
                self.copy_game_settings(index);
            }
            let mut rules = Rules { legal: &self.reply.legal, filters: &mut self.filters, row: Some(row) };
            if !asked {
                self.chooser.see(index, self.stepper.situation(), &rules);
            }
            let used = self.chooser.settle(index, self.stepper.action(), &mut rules);
            self.credit(used);
        }
        Ok(())
    }

    /// Copies what the game has set, for a search that is about to be made.
    #[inline]
    fn copy_game_settings(&mut self, index: &Tables) {
        self.filters.begin(index.knowledge.len());
        self.reply.legal.assign(&self.legal);
        self.reply.mode = self.counters.mode;
    }

    #[inline]
    fn credit(&mut self, used: Option<Used>) {
        if used.is_some() && self.credited.len() == MOST_CREDITED {
            self.credited.pop_front();
        }
        self.credited.extend(used);
    }

    #[inline]
    fn enter(&mut self, row: &Row) {
        if self.stepper.enter(&self.binding, row) {
            self.forget_take();
        }
    }

    fn forget_take(&mut self) {
        self.chooser.memory.clear();
        self.chooser.intent = None;
        self.credited.clear();
        self.sight.clear();
        self.rut = Rut::default();
        self.counters.waiting = 0;
    }

    #[inline]
    fn adopt(&mut self, index: &Tables, row: &Row) -> Result<()> {
        self.binding.check_columns(row)?;
        self.take_up(index.knowledge.profile())
    }

    /// Takes up a profile if it is a new one. History is kept if its attributes are the same.
    #[inline]
    fn take_up(&mut self, profile: &Profile) -> Result<()> {
        if !self.binding.profile.is(profile) {
            let binding = Binding::new(profile, &self.binding.columns)?;
            let fresh = Stepper::new(&binding);
            if binding.shape() != self.binding.shape() || !fresh.admits(&self.stepper) {
                self.stepper = fresh;
                self.sight.clear();
                self.counters.asked = false;
            }
            let answering = self.answering_character().and_then(|it| profile.find_character(&it.name));
            self.reply.character = answering;
            self.casting.resolve(profile, self.casting.phase());
            self.binding = binding;
            self.make_room_to_react();
        }
        Ok(())
    }

    /// Says that the last answer was cut short. The next rows reported are real play, even if it was a wait.
    pub fn interrupt(&mut self) {
        self.counters.waiting = 0;
    }

    /// Like [`interrupt`](Self::interrupt), for a game that reports one row for each decision:
    /// the step that was reported last really lasted this many frames.
    ///
    /// Such a game records a row when its step is over, with the real duration, and before it decides again.
    pub fn interrupt_after(&mut self, frames: u32) {
        self.interrupt();
        self.stepper.set_duration(frames);
    }

    /// Starts a new take, with no chain and no history. A change in one of the profile's `take` columns does too.
    pub fn reset(&mut self) {
        self.stepper.end_take();
        self.forget_take();
        self.counters.asked = false;
        self.counters.reset = true;
    }

    /// Allows only these actions, until told otherwise.
    pub fn set_legal(&mut self, actions: impl IntoIterator<Item = impl AsRef<str>>) {
        self.legal.allow_only(actions);
        self.reply.legal.make_room_for(&self.legal);
    }

    /// Allows every action again.
    pub fn allow_all(&mut self) {
        self.legal.allow_all();
    }

    /// Sets how it chooses.
    pub fn set_mode(&mut self, mode: Mode) {
        self.counters.mode = mode;
    }

    /// How it chooses.
    pub fn mode(&self) -> Mode {
        self.counters.mode
    }

    /// What [`set_difficulty`](Self::set_difficulty) gave it, or a snapshot.
    pub fn own_difficulty(&self) -> Option<Difficulty> {
        self.difficulty
    }

    /// Gives it a reaction time and a rate of mistakes of its own, or with `None` its character's or the profile's again.
    pub fn set_difficulty(&mut self, difficulty: Option<Difficulty>) {
        self.difficulty = difficulty;
        self.make_room_to_react();
    }

    /// Its own difficulty, or else that of its role in the profile which it used last.
    #[inline]
    pub(crate) fn difficulty(&self) -> Difficulty {
        self.difficulty.unwrap_or_else(|| self.binding.profile.difficulty_of(self.casting.role))
    }

    fn make_room_to_react(&mut self) {
        let slowest = self.difficulty().reaction().max(self.casting.slowest);
        self.sight.make_room(&self.binding.profile, slowest);
    }

    /// Adds a filter for what selectors cannot say. It comes after the profile's, and sees the current row and
    /// each step that matched. Its verdicts go into a [recording](crate::Recorder::write_marked), for replays.
    ///
    /// An agent can have 32 of them.
    pub fn add_filter(
        &mut self,
        name: &str,
        verdict: Verdict,
        selects: impl Fn(&Row, Step) -> bool + Send + Sync + 'static,
    ) -> Result<()> {
        if self.filters.named.len() == MOST_CODE_FILTERS {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("an agent has at most {MOST_CODE_FILTERS} filters in code"),
            ));
        }
        self.filters.add(name, verdict, Some(Arc::new(selects)));
        Ok(())
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent")
            .field("seed", &self.counters.seed)
            .field("requests", &self.counters.requests)
            .finish_non_exhaustive()
    }
}
