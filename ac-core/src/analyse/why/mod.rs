//! A decision in words: one sentence, each level's search, the nearest situations, and why not another action.

mod nearest;
mod sentence;
mod why_not;

use std::sync::OnceLock;

pub use nearest::{Difference, Nearby};
use serde::Serialize;
pub use why_not::{Reason, WhyNot};

use crate::base::symbol::MISSING;
use crate::base::words;
use crate::model::knowledge::{Code, Knowledge, Step, StepId};
use crate::model::profile::{LevelNumber, Profile, Search, Verdict};
use crate::model::selector::Selector;
use crate::play::decide::{Candidate, Fate, LevelStatus, LevelTrace, Listing, Trace};
use crate::play::replay::{Inquiry, Replay};

/// How a level came out in one decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct Rung {
    /// Which level.
    pub level: LevelNumber,
    /// What the level does, or the designer's name for it.
    pub name: String,
    /// How it came out.
    pub standing: Standing,
    /// That in a few words, such as "2 steps, rejected".
    pub summary: String,
}

/// A candidate, and what the filters made of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Judged {
    /// Which step.
    pub step: StepId,
    /// Its chance in the level's draw: 0 unless it was kept.
    pub odds: f64,
    /// A phrase for each filter that selects it, and whether that is what took it out.
    pub verdicts: Vec<(String, bool)>,
}

/// Selectors for editing a candidate away.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selectors {
    /// The step itself.
    pub step: String,
    /// The steps of its action node, at the abstraction level that found it.
    pub node: String,
    /// Its action.
    pub action: String,
    /// For a ban: its action, whenever the situation is the current one at that abstraction level.
    pub action_now: String,
}

/// Why one decision of a replay came out as it did.
///
/// Steps are listed only when they are asked for. The methods that search the knowledge again take the same replay.
#[derive(Clone, Debug)]
pub struct Explanation {
    knowledge: Knowledge,
    /// It lists no steps.
    trace: Trace,
    inquiry: Inquiry,
    /// For each level.
    matched: Vec<OnceLock<Vec<Candidate>>>,
    chain: OnceLock<Vec<StepId>>,
    /// The current situation's values, in the order of the knowledge's attributes.
    now: Vec<String>,
    /// The action of a real draw. A person's recording has none, so there the odds are the answer.
    drawn: Option<String>,
    sentence: String,
    rungs: Vec<Rung>,
}

/// A level's own name, or else what it does: "spacing, chain, dynamic" or "wait 10 frames".
pub(crate) fn level_name(profile: &Profile, level: LevelNumber) -> String {
    let level = &profile.confidence()[level.index()];
    match (&level.name, level.search) {
        (Some(name), _) => words::excerpt(name),
        (None, Search::Wait { frames }) => format!("wait {}", words::count(frames as usize, "frame")),
        (None, Search::Nearest(nearest)) => format!("the nearest {}", nearest.steps),
        (None, Search::Match { abstraction, chain, dynamic, min_count }) => {
            let name = words::excerpt(&profile.abstractions()[abstraction].name);
            let mut parts =
                vec![if name == abstraction.to_string() { format!("abstraction {name}") } else { name }];
            parts.extend(chain.then(|| "chain".to_owned()));
            parts.extend(dynamic.then(|| "dynamic".to_owned()));
            parts.extend((min_count > 1).then(|| format!("at least {min_count}")));
            parts.join(", ")
        }
    }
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

/// "hook", "jab (67%) or hook (33%)", or "jab (50%), hook (30%) or 2 others".
pub fn odds_text(odds: &[(String, f64)]) -> String {
    let one = |&(action, odds): &(&str, f64)| format!("{} ({})", words::excerpt(action), percent(odds));
    match &ranked(odds)[..] {
        [] => "nothing".to_owned(),
        [(only, _)] => words::excerpt(only),
        [first, second] => format!("{} or {}", one(first), one(second)),
        [first, second, rest @ ..] => {
            format!("{}, {} or {}", one(first), one(second), words::count(rest.len(), "other"))
        }
    }
}

/// For each of the knowledge's attributes, its place in the replay's script, which may have another profile.
pub(crate) fn places_in_script(replay: &Replay) -> Vec<Option<usize>> {
    let attributes = replay.index().knowledge().profile().attributes().iter();
    attributes.map(|attribute| replay.script().profile().attribute(&attribute.name).ok()).collect()
}

fn values_at(replay: &Replay, moment: usize) -> impl Iterator<Item = &str> {
    places_in_script(replay)
        .into_iter()
        .map(move |place| place.map_or(MISSING, |place| replay.script().value(moment, place)))
}

/// A moment's situation in the knowledge's codes. A value that no step has gets a code that none has.
pub(crate) fn codes_at(replay: &Replay, moment: usize) -> Vec<Code> {
    let knowledge = replay.index().knowledge();
    let attributes = knowledge.profile().attributes().iter().zip(&knowledge.vocabulary.attributes);
    let code = |((attribute, names), value): (
        (&crate::model::profile::Attribute, &crate::model::knowledge::Names),
        &str,
    )| { attribute.symbol_of(value).map_or(Code::MAX, |symbol| names.code(symbol)) };
    attributes.zip(values_at(replay, moment)).map(code).collect()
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
        let was_asked = replay.script().moments()[moment].request.is_some();
        let inquiry = replay.inquiry(moment);
        let trace = inquiry.trace(listing);
        let mut why = Self {
            drawn: replay.decisions()[moment].drawn.clone().filter(|_| was_asked),
            knowledge: replay.index().knowledge().clone(),
            matched: vec![OnceLock::new(); trace.levels.len()],
            chain: OnceLock::new(),
            trace,
            inquiry,
            now: values_at(replay, moment).map(str::to_owned).collect(),
            sentence: String::new(),
            rungs: Vec::new(),
        };
        why.sentence = why.write_sentence();
        why
    }

    /// The level that answered, if one did.
    pub fn winner(&self) -> Option<LevelNumber> {
        self.trace.winner
    }

    /// The step that was drawn there.
    pub fn drawn(&self) -> Option<StepId> {
        self.trace.drawn
    }

    /// How a level's search ended.
    pub fn status(&self, level: LevelNumber) -> LevelStatus {
        self.trace.levels[level.index()].status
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

    /// The answer and its level, then what stopped the levels above and what the filters dropped.
    pub fn sentence(&self) -> &str {
        &self.sentence
    }

    /// Every level, those under the answer too.
    pub fn rungs(&self) -> &[Rung] {
        &self.rungs
    }

    fn search(&self, level: LevelNumber) -> Search {
        self.knowledge.profile().confidence()[level.index()].search
    }

    /// The attributes that a level matches on.
    fn attributes(&self, level: LevelNumber) -> &[usize] {
        match self.search(level) {
            Search::Match { abstraction, .. } => {
                &self.knowledge.profile().abstractions()[abstraction].attributes
            }
            Search::Wait { .. } | Search::Nearest(_) => &[],
        }
    }

    fn min_count(&self, level: LevelNumber) -> u32 {
        if let Search::Match { min_count, .. } = self.search(level) { min_count } else { 0 }
    }

    fn filter_name(&self, filter: usize) -> String {
        format!("'{}'", words::excerpt(&self.trace.filters[filter].name))
    }

    fn rung(&self, level: &LevelTrace) -> Rung {
        let (answered, steps) = (self.trace.winner == Some(level.level), words::count(level.found(), "step"));
        let (standing, summary) = match level.status {
            LevelStatus::Answers if answered => (Standing::Answered, format!("answers, from {steps}")),
            LevelStatus::Answers => {
                let likeliest =
                    ranked(&level.odds).first().map_or(String::new(), |(action, _)| words::excerpt(action));
                (Standing::Outranked, format!("would give {likeliest}, from {steps}"))
            }
            LevelStatus::NoChain => (Standing::Empty, "no chain to follow".to_owned()),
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
            summary,
        }
    }

    /// A level's candidates, so that the first few tell most: the one that an agent drew, then one of each action and
    /// verdict, then the rest. Those kept come first, by their actions' odds.
    pub fn candidates(&self, level: LevelNumber) -> Vec<Judged> {
        let (matched, level) = (self.matched(level), &self.trace.levels[level.index()]);
        let step = |candidate: &Candidate| self.knowledge.step_at(candidate.step);
        let weight =
            |candidate: &Candidate| if candidate.fate == Fate::Kept { step(candidate).weight() } else { 0.0 };
        let (total, actions): (f64, _) = (matched.iter().map(weight).sum(), ranked(&level.odds));
        let (mut order, mut seen) = (Vec::from_iter(matched), std::collections::BTreeSet::new());
        order.sort_by_cached_key(|&candidate| {
            let rank = actions.iter().position(|(action, _)| *action == step(candidate).action());
            let is_drawn = self.drawn.is_some() && Some(candidate.step) == self.trace.drawn;
            let is_first = seen.insert((step(candidate).action_code(), &candidate.selected_by));
            (!is_drawn, !is_first, candidate.fate != Fate::Kept, rank.unwrap_or(usize::MAX))
        });
        let judged = |candidate: &Candidate| Judged {
            step: candidate.step,
            odds: if total > 0.0 { weight(candidate) / total } else { 0.0 },
            verdicts: self.verdicts(candidate),
        };
        order.into_iter().map(judged).collect()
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
            Fate::Avoided => Some("passed over, to make a mistake"),
            Fate::TooFew => Some("too few steps for this level"),
            _ => None,
        };
        candidate.selected_by.iter().map(verdict).chain(other.map(|text| (text.to_owned(), true))).collect()
    }

    /// Selectors for banning or removing `step`, a candidate at `level`.
    pub fn selectors(&self, level: LevelNumber, step: Step) -> Selectors {
        let action = format!("action = {}", Selector::quote(step.action()));
        let with = |prefix: &str, attributes: &[usize], value: &dyn Fn(usize) -> String| {
            let terms = attributes.iter().map(|&attribute| {
                let name = Selector::quote_attribute(&self.knowledge.profile().attributes()[attribute].name);
                format!(" and {prefix}{name} = {}", Selector::quote(&value(attribute)))
            });
            action.clone() + &terms.collect::<String>()
        };
        let stored = |attribute| step.situation().value(attribute).to_owned();
        let (trainer, recording) = (Selector::quote(step.trainer()), Selector::quote(step.recording()));
        let origin = format!("trainer = {trainer} and recording = {recording} and row = {}", step.row());
        // A mirrored copy, or another recording of the same name, has a step on the same row.
        let has_twin = self
            .knowledge
            .recordings()
            .filter(|other| (&*other.trainer, &*other.recording) == (step.trainer(), step.recording()))
            .count()
            > 1;
        let told_by = if has_twin { &self.knowledge.profile().abstractions()[0].attributes[..] } else { &[] };
        Selectors {
            step: format!("{} and {origin}", with("", told_by, &stored)),
            node: with("", self.attributes(level), &stored),
            action_now: with("now.", self.attributes(level), &|attribute| self.now[attribute].clone()),
            action,
        }
    }
}
