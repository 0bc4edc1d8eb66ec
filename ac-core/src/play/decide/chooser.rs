//! The decision procedure: down the ladder, a draw, and what is remembered afterwards.
//! Agents, replays and traces all run this one.

use super::draw::{self, ActionWeights};
use super::memory::Memory;
use super::search::{Judge, Searcher};
use crate::base::hash;
use crate::base::symbol::Symbol;
use crate::model::knowledge::Code;
use crate::model::profile::{LevelNumber, Role};
use crate::play::index::{Member, NodeId, NodeKey, Placed, Position, Rung, Tables};

/// How the answering level's step is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pick {
    /// By weight, with this random number. Held controls are chosen steadily.
    Drawn(u64),
    /// By weight alone. It is for rows on which no agent was asked, so steady choice must not count them.
    Plain(u64),
    /// By weight, among the steps of an action that steady choice has settled on.
    Within(Code, u64),
    Heaviest,
}

/// Why an agent passes over its likeliest action. The numbers are those that its recording has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detour {
    Mistake = 1,
    OutOfLoop = 2,
}

/// A request for an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Question {
    pub(crate) pick: Pick,
    /// False when following a person's recording, which offers no second request.
    pub(crate) may_wait: bool,
    /// Why to pass over the likeliest action, if the trainer ever did anything else.
    pub(crate) detour: Option<Detour>,
    /// The character that is played, and its phase.
    pub(crate) role: Option<Role>,
    /// The place in the blend of the trainer whose turn it is.
    pub(crate) turn: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Act { action: Code, duration: u32, level: LevelNumber },
    Wait { frames: u32, level: LevelNumber },
    Nothing,
}

impl Outcome {
    pub(crate) fn level(self) -> Option<LevelNumber> {
        match self {
            Self::Act { level, .. } | Self::Wait { level, .. } => Some(level),
            Self::Nothing => None,
        }
    }
}

/// A step that an agent used, or means to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Used {
    pub(crate) key: NodeKey,
    pub(super) action: Symbol,
    pub(crate) position: Position,
    /// The [lineage](Tables::lineage) of the index that `position` is in.
    pub(crate) lineage: u64,
    /// The node's id, in the index with this stamp.
    pub(super) node: (NodeId, u64),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Chooser {
    pub(crate) memory: Memory,
    /// The last answer, until the game says what was really done.
    pub(crate) intent: Option<Used>,
    pub(crate) search: Searcher,
    pub(crate) weights: ActionWeights,
    /// The index's stamp, and whether there were filters in code, when the buffers were last sized.
    sized_for: (u64, bool),
}

impl Chooser {
    /// Sets the situation that the calls below are about. It may have hidden inputs after it.
    #[inline]
    pub(crate) fn see(&mut self, index: &Tables, situation: &[Symbol], judge: &impl Judge) {
        self.prepare(index, judge);
        let width = self.search.now.len();
        self.search.now.copy_from_slice(&situation[..width]);
    }

    #[inline]
    pub(crate) fn prepare(&mut self, index: &Tables, judge: &impl Judge) {
        let wanted = (index.stamp, !judge.verdicts().is_empty());
        if self.sized_for != wanted {
            self.sized_for = wanted;
            self.search.reserve(index, wanted.1);
            self.weights.reserve(index, self.search.pieces.capacity());
            if index.knowledge.profile().recording.every_frame {
                self.memory.steady.reserve();
            }
        }
        self.memory.resolve(index);
    }

    /// Goes down to the first level that answers, unless a correction does. `watch` sees each search made on the way.
    #[inline]
    fn descend(
        &mut self,
        index: &Tables,
        may_wait: bool,
        judge: &mut impl Judge,
        mut watch: impl FnMut(&Searcher),
    ) -> Option<usize> {
        self.search.begin(index, &self.memory);
        let corrected = index
            .corrections
            .as_ref()
            .filter(|plan| self.search.run_corrections(index, plan, &self.memory, judge));
        self.search.is_corrected = corrected.is_some();
        if let Some(plan) = corrected {
            watch(&self.search);
            return Some(plan.level);
        }
        index.rungs.iter().position(|rung| match rung {
            Rung::Wait(_) => may_wait && !self.memory.waited,
            _ => {
                let answers = self.search.run(index, rung, &self.memory, judge);
                watch(&self.search);
                answers
            }
        })
    }

    /// Goes down over the steps of the trainer whose turn it is, and if those give no answer, over everyone's.
    #[inline]
    fn descend_in_turn(
        &mut self,
        index: &Tables,
        question: Question,
        judge: &mut impl Judge,
        mut watch: impl FnMut(&Searcher),
    ) -> Option<usize> {
        let may_wait = question.may_wait && self.search.avoided.is_none();
        self.search.trainer = question.turn;
        loop {
            let place = self.descend(index, may_wait, judge, &mut watch);
            if place.is_some() || self.search.trainer.take().is_none() {
                return place;
            }
        }
    }

    /// The level that answers a question. A detour goes down the ladder again, without the likeliest action.
    #[inline]
    pub(super) fn find_level(
        &mut self,
        index: &Tables,
        question: Question,
        judge: &mut impl Judge,
        mut watch: impl FnMut(&Searcher),
    ) -> Option<usize> {
        self.search.avoided = None;
        self.search.role = question.role;
        self.search.leaves_loop = question.detour == Some(Detour::OutOfLoop);
        if question.detour.is_some() {
            self.search.avoided = self.likeliest(index, question, judge);
        }
        loop {
            let place = self.descend_in_turn(index, question, judge, &mut watch);
            // With nothing else to do, it does the likeliest after all.
            if place.is_some() || self.search.avoided.take().is_none() {
                return place;
            }
        }
    }

    /// `None` if the answer is a wait, or there is none.
    #[cold]
    fn likeliest(&mut self, index: &Tables, question: Question, judge: &mut impl Judge) -> Option<Code> {
        let place = self.descend_in_turn(index, question, judge, |_| {})?;
        if let Rung::Wait(_) = index.rungs[place] {
            return None;
        }
        self.weights.count(index, &self.search);
        self.weights.heaviest_action()
    }

    /// Answers. Nothing counts as used until [`settle`](Self::settle) or [`accept`](Self::accept).
    #[inline]
    pub(crate) fn ask(
        &mut self,
        index: &Tables,
        question: Question,
        judge: &mut impl Judge,
        watch: impl FnMut(&Searcher),
    ) -> Outcome {
        self.intent = None;
        let place = self.find_level(index, question, judge, watch);
        let outcome = match place.map(|place| (LevelNumber::from_index(place), &index.rungs[place])) {
            Some((level, Rung::Wait(frames))) => Outcome::Wait { frames: *frames, level },
            Some((level, _)) => self.pick(index, question.pick, level).unwrap_or(Outcome::Nothing),
            None => Outcome::Nothing,
        };
        self.memory.waited = matches!(outcome, Outcome::Wait { .. });
        if outcome == Outcome::Nothing {
            self.memory.chain = None;
        }
        outcome
    }

    #[inline]
    fn pick(&mut self, index: &Tables, pick: Pick, level: LevelNumber) -> Option<Outcome> {
        self.weights.count(index, &self.search);
        let (piece, Member { position, duration }) = match pick {
            Pick::Drawn(random) if index.knowledge.profile().recording.every_frame => {
                let action = self.choose_steadily(index, random)?;
                self.weights.draw_of(index, &self.search, action, hash::mix(random))?
            }
            Pick::Drawn(random) | Pick::Plain(random) => self.weights.draw(index, &self.search, random)?,
            Pick::Within(action, random) => {
                self.weights.draw_of(index, &self.search, action, hash::mix(random))?
            }
            Pick::Heaviest => {
                let action = self.weights.heaviest_action()?;
                let position = draw::heaviest_step(index, &self.search, &self.memory, action)?;
                return Some(self.intend(index, action, position, index.places.placed(position), level));
            }
        };
        // A piece of a single node names it, which saves reading the step's record from memory.
        let placed = match piece.node {
            NodeId::NONE => index.places.placed(position),
            node => Placed { key: index.nodes.key(node), node, duration },
        };
        Some(self.intend(index, piece.action, position, placed, level))
    }

    #[inline]
    fn intend(
        &mut self,
        index: &Tables,
        action: Code,
        position: Position,
        placed: Placed,
        level: LevelNumber,
    ) -> Outcome {
        self.intent = Some(used(index, action, position, placed));
        Outcome::Act { action, duration: placed.duration, level }
    }

    /// A committed move is simply drawn, as it holds itself. If none is, the held actions are chosen among steadily.
    fn choose_steadily(&mut self, index: &Tables, random: u64) -> Option<Code> {
        let (profile, actions) = (index.knowledge.profile(), &index.knowledge.vocabulary.actions);
        let (drawn, ..) = self.weights.action_at(random)?;
        if !profile.recording.is_held(actions.symbol(drawn)) {
            return Some(drawn);
        }
        let weights = self.weights.weights().map(|(action, weight)| (actions.symbol(action), weight));
        let held = weights.filter(|&(action, _)| profile.recording.is_held(action));
        let chosen = self.memory.steady.choose(held, actions.symbol(drawn), &profile.play, random);
        Some(actions.code(chosen))
    }

    /// Counts the last answer as done.
    #[inline]
    pub(crate) fn accept(&mut self, index: &Tables) -> Option<Used> {
        let used = self.intent.take()?;
        let node = if used.node.1 == index.stamp { used.node.0 } else { index.nodes.find(used.key) };
        self.memory.remember(index, used.key, node);
        Some(used)
    }

    /// Counts what was really done: the last answer if it was that, and otherwise as when following a recording.
    #[inline]
    pub(crate) fn settle(&mut self, index: &Tables, action: Symbol, judge: &mut impl Judge) -> Option<Used> {
        self.hold(index, action);
        if self.intent.is_some_and(|intent| intent.action == action) {
            return self.accept(index);
        }
        self.follow_afresh(index, action, judge)
    }

    /// Counts an action as used, by a search of everyone's steps that makes no mistake.
    pub(crate) fn follow_afresh(
        &mut self,
        index: &Tables,
        action: Symbol,
        judge: &mut impl Judge,
    ) -> Option<Used> {
        self.prepare(index, judge);
        self.search.avoided = None;
        self.search.trainer = None;
        self.search.role = None;
        let mut answered = self.descend(index, false, judge, |_| {}).is_some();
        // What no correction shows goes on with the chain that it would have had without them.
        let code = index.knowledge.vocabulary.actions.code(action);
        if self.search.is_corrected && draw::kept(&self.search, code).next().is_none() {
            answered = index.rungs.iter().any(|rung| self.search.run(index, rung, &self.memory, judge));
        }
        self.follow(index, action, answered)
    }

    /// Steady choice goes on from what was really done.
    #[inline]
    fn hold(&mut self, index: &Tables, action: Symbol) {
        if index.knowledge.profile().recording.every_frame {
            self.memory.steady.held = Some(action);
        }
    }

    /// Counts a recorded action as used, given the search that has just been made and whether it `answered`.
    pub(crate) fn follow(&mut self, index: &Tables, action: Symbol, answered: bool) -> Option<Used> {
        self.hold(index, action);
        let action = index.knowledge.vocabulary.actions.code(action);
        let step = answered.then(|| draw::heaviest_step(index, &self.search, &self.memory, action)).flatten();
        self.intent = step.map(|position| used(index, action, position, index.places.placed(position)));
        self.memory.chain = None;
        self.accept(index)
    }
}

#[inline]
fn used(index: &Tables, action: Code, position: Position, Placed { key, node, .. }: Placed) -> Used {
    let action = index.knowledge.vocabulary.actions.symbol(action);
    Used { key, action, position, lineage: index.lineage, node: (node, index.stamp) }
}
