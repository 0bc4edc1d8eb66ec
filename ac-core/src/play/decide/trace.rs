//! A decision laid open: every level's candidates, each filter's verdict on them, and the odds.

use std::collections::BTreeMap;

use super::chooser::{Chooser, Detour, Question};
use super::search::{Fate, Judge};
use crate::model::knowledge::StepId;
use crate::model::profile::{Filter, LevelNumber, Role, Rule, Verdict};
use crate::play::index::{Rung, Tables};

/// Why a decision came out as it did.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// Every confidence level, those below the winner too.
    pub levels: Vec<LevelTrace>,
    /// What the filters' numbers mean: the profile's, then the bans, then the removals that reject borrowed steps,
    /// then those written in code.
    pub filters: Vec<Filter>,
    /// The level that answered, if one did.
    pub winner: Option<LevelNumber>,
    /// The step that was drawn there.
    pub drawn: Option<StepId>,
    /// The steps of the level-0 action node that was used last, which chain levels go on from.
    pub chain: Vec<StepId>,
    /// The likeliest action, if every level passed over it.
    pub avoided: Option<String>,
    /// Whether that was to leave a loop, and not to make a [mistake](crate::Difficulty::mistakes).
    pub leaves_loop: bool,
    /// If the answer was adapted, a sentence on what that changed, and for which differences from the borrowed steps.
    pub tipped: Option<String>,
    /// Whether a [correction](crate::Correction) answered. The winner then holds that search in place of its own.
    pub is_corrected: bool,
    /// In a blend, the trainer whose turn it was, and whose steps alone the levels searched. `None` if they had no answer.
    pub trainer: Option<String>,
    /// The character that was played, and its phase.
    pub role: Option<Role>,
}

/// One confidence level's search.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelTrace {
    /// Which level.
    pub level: LevelNumber,
    /// Whether it has an answer, and if not, why.
    pub status: LevelStatus,
    /// The steps that matched, in order.
    pub candidates: Vec<Candidate>,
    /// Each action's probability if this level answers, by name.
    pub odds: Vec<(String, f64)>,
    /// How many candidates met each fate, whether or not they are listed.
    pub(crate) fates: BTreeMap<Fate, usize>,
}

/// Whose steps a trace lists. A coarse level may match most of the knowledge, so that is most of a trace's work.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only explanations list less than all"))]
pub(crate) enum Listing {
    All,
    Nothing,
    /// Nothing, and not even the levels below the one that answered.
    Brief,
    Level(LevelNumber),
}

/// How a confidence level's search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LevelStatus {
    /// It has an answer, though a level above may have given one first.
    Answers,
    /// It needs a chain, and no node was used last.
    NoChain,
    /// No step matched.
    NoMatch,
    /// Every step that matched was rejected, or is not legal now.
    AllRejected,
    /// Fewer than `min_count` steps were left.
    TooFew,
    /// It says to wait.
    Waits,
    /// It is a wait that does not apply: the previous answer was one, the agent is making a mistake, or this is a person's recording.
    PassedOver,
}

/// A step that matched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// Which step.
    pub step: StepId,
    /// The number of each filter that selects it, whether or not that one decided its fate.
    pub selected_by: Vec<usize>,
    /// What became of it.
    pub fate: Fate,
    /// What it cost at a nearest level. Elsewhere it is 0.
    pub cost: u32,
    /// How much of the level's draw it takes up, beside the others that were kept. 0 unless it was kept.
    pub vote: u64,
}

impl LevelTrace {
    /// How many steps matched.
    #[cfg(feature = "tools")]
    pub(crate) fn found(&self) -> usize {
        self.fates.values().sum()
    }
}

impl Trace {
    /// The search of the level that answered.
    #[cfg(feature = "tools")]
    pub(crate) fn winning(&self) -> Option<&LevelTrace> {
        self.winner.map(|level| &self.levels[level.index()])
    }
}

impl Chooser {
    /// Asks, then searches every level. It is given a copy, so tracing cannot change a later choice.
    pub(crate) fn trace(
        mut self,
        index: &Tables,
        question: Question,
        judge: &mut impl Judge,
        coded: &[(String, Verdict)],
        listing: Listing,
    ) -> Trace {
        self.search.explains = true;
        let memory = self.memory.clone();
        let winner = self.ask(index, question, judge, |_| {}).level();
        self.memory = memory;
        let tipped =
            winner.filter(|_| !self.search.is_corrected).and_then(|level| self.tipping(index, level));
        let coded = coded.iter().map(|(name, verdict)| Filter {
            name: name.clone(),
            verdict: *verdict,
            rule: Rule::Code,
        });
        let filters: Vec<Filter> = index.filters.iter().cloned().chain(coded).collect();
        let last = winner.filter(|_| listing == Listing::Brief).map_or(index.rungs.len(), LevelNumber::get);
        let levels =
            (0..last).map(|place| self.trace_level(index, place, question, judge, filters.len(), listing));
        Trace {
            levels: levels.collect(),
            filters,
            winner,
            tipped,
            is_corrected: self.search.is_corrected,
            trainer: self.search.trainer.map(|place| index.cast.trainers[place].clone()),
            role: question.role,
            avoided: self.search.avoided.map(|action| index.knowledge.action_name(action).to_owned()),
            leaves_loop: question.detour == Some(Detour::OutOfLoop),
            drawn: self.intent.map(|used| index.step(used.position).id),
            chain: if listing == Listing::All { self.chain_steps(index) } else { Vec::new() },
        }
    }

    /// The steps of the level-0 action node that was used last.
    pub(crate) fn chain_steps(&self, index: &Tables) -> Vec<StepId> {
        self.memory.chain.map_or(Vec::new(), |node| index.steps_of(node))
    }

    fn trace_level(
        &mut self,
        index: &Tables,
        place: usize,
        question: Question,
        judge: &mut impl Judge,
        filters: usize,
        listing: Listing,
    ) -> LevelTrace {
        let level = LevelNumber::from_index(place);
        if let Some(plan) =
            index.corrections.as_ref().filter(|it| self.search.is_corrected && it.level == place)
        {
            let answers = self.search.run_corrections(index, plan, &self.memory, judge);
            return self.trace_search(index, level, answers, filters, listing);
        }
        let status = match &index.rungs[place] {
            Rung::Wait(_) if question.may_wait && !self.memory.waited && self.search.avoided.is_none() => {
                LevelStatus::Waits
            }
            Rung::Wait(_) => LevelStatus::PassedOver,
            _ if index.knowledge.profile().confidence[place].search.follows_chain()
                && self.memory.chain.is_none() =>
            {
                LevelStatus::NoChain
            }
            rung => {
                let answers = self.search.run(index, rung, &self.memory, judge);
                return self.trace_search(index, level, answers, filters, listing);
            }
        };
        LevelTrace { level, status, candidates: Vec::new(), odds: Vec::new(), fates: BTreeMap::new() }
    }

    /// The trace of the search that was run last.
    fn trace_search(
        &mut self,
        index: &Tables,
        level: LevelNumber,
        answers: bool,
        filters: usize,
        listing: Listing,
    ) -> LevelTrace {
        let is_listed = [Listing::All, Listing::Level(level)].contains(&listing);
        let candidates = if is_listed { self.candidates(index, filters) } else { Vec::new() };
        let fates = self.fates(index);
        let status = if answers {
            LevelStatus::Answers
        } else if fates.is_empty() {
            LevelStatus::NoMatch
        } else if fates.contains_key(&Fate::TooFew) {
            LevelStatus::TooFew
        } else {
            LevelStatus::AllRejected
        };
        self.weights.count(index, &self.search);
        LevelTrace { level, status, candidates, odds: self.weights.odds(index), fates }
    }

    /// Those of the search that was run last.
    fn candidates(&mut self, index: &Tables, filters: usize) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for piece in self.search.pieces.clone() {
            let selected_by: Vec<usize> =
                (0..filters).filter(|&filter| self.search.selects(index, filter, &piece)).collect();
            candidates.extend(piece.steps(index, &self.memory).map(|(position, vote)| Candidate {
                step: index.step(position).id,
                selected_by: selected_by.clone(),
                fate: self.search.fate(index, &piece),
                cost: piece.cost.into(),
                vote: if self.search.keeps(&piece) { vote } else { 0 },
            }));
        }
        candidates.sort_unstable_by_key(|candidate| candidate.step);
        candidates
    }

    fn fates(&self, index: &Tables) -> BTreeMap<Fate, usize> {
        let mut counts = BTreeMap::<Fate, i64>::new();
        for piece in &self.search.pieces {
            *counts.entry(self.search.fate(index, piece)).or_default() += piece.count();
        }
        counts
            .into_iter()
            .filter(|(_, count)| *count > 0)
            .map(|(fate, count)| (fate, count as usize))
            .collect()
    }
}
