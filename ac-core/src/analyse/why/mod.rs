//! A decision in words: one sentence, each level's search, the nearest situations, and why not another action.

mod common;
mod held;
mod nearby;
mod nearest;
mod selectors;
mod sentence;
mod why_not;

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    sync::OnceLock,
};

pub use nearby::Nearby;
pub use nearest::CostLine;
pub use selectors::Selectors;
use serde::Serialize;
#[cfg(test)]
pub(crate) use why_not::Reason;
pub use why_not::WhyNot;

use crate::base::symbol::{MISSING, Symbol};
use crate::base::words;
use crate::model::knowledge::{Code, Knowledge, StepId};
use crate::model::profile::{LevelNumber, Profile, Search, Verdict};
use crate::play::decide::{Candidate, Fate, LevelStatus, LevelTrace, Listing, Trace};
use crate::play::replay::{Inquiry, Replay};

/// How a level came out in one decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// It gave the answer.
    Answered,
    /// It has an answer, but a level above gave one first.
    Outranked,
    /// It found steps, but they were rejected or too few.
    Stopped,
    /// It found no step.
    Empty,
    /// It is a wait that was not the answer.
    Wait,
}

/// One level's part in a decision.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rung {
    /// Which level.
    pub level: LevelNumber,
    /// What the level does, or the designer's name for it.
    pub name: String,
    /// How it came out.
    pub standing: Standing,
    /// How its search ended.
    #[serde(skip)]
    pub status: LevelStatus,
    /// That in a few words, such as "2 steps, rejected".
    pub summary: String,
}

/// A candidate, and what the filters made of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Judged {
    /// Which step.
    pub step: StepId,
    /// Its chance in the level's draw: 0 unless it was kept.
    pub odds: f64,
    /// What it cost, if it is a nearest level.
    pub cost: Option<u32>,
    /// A phrase for each filter that selects it, and whether that is what took it out.
    pub verdicts: Vec<(String, bool)>,
}

/// The numbers that go with an answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Parameters {
    /// The action that they go with.
    pub action: String,
    /// Each axis and parameter that has a value, by its column.
    pub values: BTreeMap<String, f64>,
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut values = Vec::new();
        for (column, value) in &self.values {
            // Four significant digits: a mean has many more, which say nothing.
            let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(*value);
            let shown = if value.abs() < 1000.0 { rounded } else { value.round() };
            values.push(format!("{} = {shown}", words::excerpt(column)));
        }
        let values = if values.is_empty() { "no parameter".to_owned() } else { words::list(values) };
        write!(f, "{} comes with {values}.", words::excerpt(&self.action))
    }
}

/// Why one decision of a replay came out as it did.
///
/// Steps are listed only when they are asked for. The methods that search the knowledge again take the same replay.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The answer and its level, then what stopped the levels above and what the filters dropped.
    pub sentence: String,
    /// Every level, those under the answer too.
    pub rungs: Vec<Rung>,
    /// The level that answered, if one did.
    pub winner: Option<LevelNumber>,
    /// The step that was drawn there.
    pub drawn: Option<StepId>,
    knowledge: Knowledge,
    /// It lists no steps.
    trace: Trace,
    inquiry: Inquiry,
    moment: usize,
    /// For each level.
    matched: Vec<OnceLock<Vec<Candidate>>>,
    chain: OnceLock<Vec<StepId>>,
    /// The current situation's values, in the order of the knowledge's attributes.
    now: Vec<String>,
    /// The same in the knowledge's codes.
    codes: Vec<Code>,
    /// The action of a real draw. A person's recording has none, so there the odds are the answer.
    drawn_action: Option<String>,
}

/// A level's own name, or else what it does: "spacing, chain, dynamic" or "wait 10 frames".
pub(crate) fn level_name(profile: &Profile, level: LevelNumber) -> String {
    let level = &profile.confidence[level.index()];
    match (&level.name, &level.search) {
        (Some(name), _) => words::excerpt(name),
        (None, &Search::Wait { frames }) => format!("wait {}", words::count(frames as usize, "frame")),
        (None, Search::Nearest(nearest)) => {
            let mut parts = vec![format!("the nearest {}", nearest.steps)];
            parts.extend(nearest.within.map(|within| format!("within {within}")));
            parts.extend(nearest.chain.then(|| "chain".to_owned()));
            parts.extend((nearest.min_count > 1).then(|| format!("at least {}", nearest.min_count)));
            parts.join(", ")
        }
        (None, &Search::Match { abstraction, chain, dynamic, min_count }) => {
            let name = words::excerpt(&profile.abstractions[abstraction].name);
            let mut parts =
                vec![if name == abstraction.to_string() { format!("abstraction {name}") } else { name }];
            parts.extend(chain.then(|| "chain".to_owned()));
            parts.extend(dynamic.then(|| "dynamic".to_owned()));
            parts.extend((min_count > 1).then(|| format!("at least {min_count}")));
            parts.join(", ")
        }
    }
}

/// An action in a sentence. It is never cut short, or two long ones could read alike.
fn action_in_words(profile: &Profile, action: &str) -> String {
    words::in_full(&profile.action_label(action))
}

/// "42%". A share that is not none or all never reads as 0% or 100%.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        small if small > 0.0 && small < 1.0 => "<1%".into(),
        large if large > 99.0 && large < 100.0 - 1e-9 => ">99%".into(),
        number if number.is_finite() => format!("{number:.0}%"),
        _ => "0%".into(),
    }
}

/// The odds from likeliest down, ties by name.
pub fn ranked(odds: &[(String, f64)]) -> Vec<(&str, f64)> {
    let mut ranked: Vec<_> = odds.iter().map(|(action, odds)| (action.as_str(), *odds)).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

/// "hook", "jab (67%) or hook (33%)", or "jab (50%), hook (30%) or 2 others". Each action is called as `label` says.
pub fn odds_text(odds: &[(String, f64)], label: impl Fn(&str) -> String) -> String {
    let one = |&(action, odds): &(&str, f64)| format!("{} ({})", label(action), percent(odds));
    match &ranked(odds)[..] {
        [] => "nothing".to_owned(),
        [(only, _)] => label(only),
        [first, second] => format!("{} or {}", one(first), one(second)),
        [first, second, rest @ ..] => {
            format!("{}, {} or {}", one(first), one(second), words::count(rest.len(), "other"))
        }
    }
}

/// A moment's value of one of the knowledge's attributes.
pub(crate) fn value_at(replay: &Replay, moment: usize, attribute: usize) -> &str {
    replay.attributes[attribute].map_or(MISSING, |place| replay.script.situation(moment).value(place))
}

/// A moment's situation in the knowledge's codes. A value that no step has gets a code that none has.
pub(crate) fn codes_at(replay: &Replay, moment: usize) -> Vec<Code> {
    let situation = replay.script.situation(moment);
    let mut codes = Vec::new();
    for (names, place) in replay.index.knowledge().vocabulary.attributes.iter().zip(&replay.attributes) {
        codes.push(names.code(place.map_or(Symbol::MISSING, |place| situation.symbol(place))));
    }
    codes
}

impl Explanation {
    /// Explains the decision at a moment.
    ///
    /// # Panics
    /// If the replay has no such moment. The other methods panic on a level that the ladder does not have.
    pub fn of(replay: &Replay, moment: usize) -> Self {
        let mut why = Self::traced(replay, moment, Listing::Nothing);
        why.rungs = why.trace.levels.iter().map(|level| why.rung(level)).collect();
        why
    }

    /// Only the [`sentence`](Self::sentence), which is quicker: it needs no level below the answer.
    pub fn sentence_at(replay: &Replay, moment: usize) -> String {
        Self::traced(replay, moment, Listing::Brief).sentence
    }

    fn traced(replay: &Replay, moment: usize, listing: Listing) -> Self {
        let was_asked = replay.script.moments[moment].request.is_some();
        let inquiry = replay.inquiry(moment);
        let trace = inquiry.trace(listing);
        let mut why = Self {
            winner: trace.winner,
            drawn: trace.drawn,
            drawn_action: replay.decisions[moment].drawn.clone().filter(|_| was_asked),
            knowledge: replay.index.knowledge().clone(),
            matched: vec![OnceLock::new(); trace.levels.len()],
            chain: OnceLock::new(),
            trace,
            inquiry,
            moment,
            now: (0..replay.attributes.len()).map(|at| value_at(replay, moment, at).to_owned()).collect(),
            codes: codes_at(replay, moment),
            sentence: String::new(),
            rungs: Vec::new(),
        };
        why.sentence = why.write_sentence();
        if let Some(remark) = held::steady_remark(replay, moment) {
            why.sentence = format!("{} {remark}", why.sentence);
        }
        why
    }

    /// The steps that matched at a level, in order.
    pub fn matched(&self, level: LevelNumber) -> &[Candidate] {
        let list = || self.inquiry.trace(Listing::Level(level)).levels.swap_remove(level.index()).candidates;
        if self.trace.levels[level.index()].found() == 0 {
            &[]
        } else {
            self.matched[level.index()].get_or_init(list)
        }
    }

    /// The steps of the level-0 action node that was used last, which chain levels go on from.
    pub fn chain(&self) -> &[StepId] {
        self.chain.get_or_init(|| self.inquiry.chain())
    }

    fn search(&self, level: LevelNumber) -> &Search {
        &self.knowledge.profile().confidence[level.index()].search
    }

    /// The attributes that a level matches on. A nearest level has [`rates`](Self::rates) instead.
    fn attributes(&self, level: LevelNumber) -> &[usize] {
        let abstractions = &self.knowledge.profile().abstractions;
        self.search(level).abstraction().map_or(&[], |number| &abstractions[number].attributes)
    }

    fn min_count(&self, level: LevelNumber) -> u32 {
        match self.search(level) {
            Search::Match { min_count, .. } => *min_count,
            Search::Nearest(nearest) => nearest.min_count,
            Search::Wait { .. } => 0,
        }
    }

    fn label(&self, action: &str) -> String {
        action_in_words(self.knowledge.profile(), action)
    }

    fn filter_name(&self, filter: usize) -> String {
        format!("'{}'", words::excerpt(&self.trace.filters[filter].name))
    }

    fn rung(&self, level: &LevelTrace) -> Rung {
        let answered = self.winner == Some(level.level);
        let steps = words::count(level.found(), "step");
        let (standing, summary) = match level.status {
            LevelStatus::Answers if answered && self.trace.is_corrected => {
                (Standing::Answered, format!("a correction answers, from {steps}"))
            }
            LevelStatus::Answers if answered => (Standing::Answered, format!("answers, from {steps}")),
            LevelStatus::Answers => {
                let likeliest =
                    ranked(&level.odds).first().map_or(String::new(), |(action, _)| self.label(action));
                (Standing::Outranked, format!("would give {likeliest}, from {steps}"))
            }
            LevelStatus::NoChain => (Standing::Empty, "no chain to follow".to_owned()),
            LevelStatus::NoMatch if matches!(self.search(level.level), Search::Nearest(_)) => {
                (Standing::Empty, "no step near enough".to_owned())
            }
            LevelStatus::NoMatch => (Standing::Empty, "no match".to_owned()),
            LevelStatus::AllRejected => (Standing::Stopped, format!("{steps}, rejected")),
            LevelStatus::TooFew => (Standing::Stopped, format!("{steps}, too few")),
            LevelStatus::Waits if answered => (Standing::Answered, "answers".to_owned()),
            LevelStatus::Waits => (Standing::Wait, "would wait".to_owned()),
            LevelStatus::PassedOver => (Standing::Wait, "passed over".to_owned()),
        };
        Rung {
            level: level.level,
            name: level_name(self.knowledge.profile(), level.level),
            standing,
            status: level.status,
            summary,
        }
    }

    /// A level's candidates, so that the first few tell most: the one that an agent drew, then one of each action and
    /// verdict, then the rest. Those kept come first, by their actions' odds, or at a nearest level by their costs.
    pub fn candidates(&self, level: LevelNumber) -> Vec<Judged> {
        let is_nearest = matches!(self.search(level), Search::Nearest(_));
        let actions = ranked(&self.trace.levels[level.index()].odds);
        let mut order = Vec::from_iter(self.matched(level));
        order.sort_by_key(|candidate| candidate.cost);
        let mut seen = BTreeSet::new();
        order.sort_by_cached_key(|&candidate| {
            let step = self.knowledge.step_at(candidate.step);
            let rank = actions.iter().position(|(action, _)| *action == step.action());
            let is_drawn = self.drawn_action.is_some() && Some(candidate.step) == self.drawn;
            let is_first = seen.insert((step.action_code, &candidate.selected_by));
            (!is_drawn, !is_first, candidate.fate != Fate::Kept, candidate.cost, rank.unwrap_or(usize::MAX))
        });
        let votes: u64 = order.iter().map(|candidate| candidate.vote).sum();
        let mut judged = Vec::new();
        for candidate in order {
            judged.push(Judged {
                step: candidate.step,
                odds: candidate.vote as f64 / votes.max(1) as f64,
                cost: is_nearest.then_some(candidate.cost),
                verdicts: self.verdicts(candidate),
            });
        }
        judged
    }

    /// The axes and parameters that go with the answer. A person's recording draws nothing, so there they are those
    /// of the likeliest action.
    pub fn parameters(&self) -> Option<Parameters> {
        let columns = self.knowledge.profile().recording.parameter_columns();
        columns.clone().next()?;
        let likeliest = ranked(&self.trace.winning()?.odds).first()?.0;
        let values = self.inquiry.parameters(self.drawn_action.is_none().then_some(likeliest));
        let values = columns.map(str::to_owned).zip(values).filter(|(_, value)| !value.is_nan());
        Some(Parameters {
            action: self.drawn_action.as_deref().unwrap_or(likeliest).to_owned(),
            values: values.collect(),
        })
    }

    fn verdicts(&self, candidate: &Candidate) -> Vec<(String, bool)> {
        let verdict = |&filter: &usize| {
            let name = self.filter_name(filter);
            match (self.trace.filters[filter].verdict, candidate.fate) {
                (Verdict::Reject, _) => (format!("rejected by {name}"), true),
                (_, Fate::Dropped(by)) if by == filter => (format!("dropped by {name}"), true),
                (_, Fate::Kept) => (format!("weak for {name}, but so are all the others"), false),
                _ => (format!("weak for {name}"), false),
            }
        };
        let other = match candidate.fate {
            Fate::Illegal => Some("not legal now"),
            Fate::Avoided if self.trace.leaves_loop => Some("passed over, to leave a loop"),
            Fate::Avoided => Some("passed over, to make a mistake"),
            Fate::TooFew => Some("too few steps for this level"),
            _ => None,
        };
        candidate.selected_by.iter().map(verdict).chain(other.map(|text| (text.to_owned(), true))).collect()
    }
}
