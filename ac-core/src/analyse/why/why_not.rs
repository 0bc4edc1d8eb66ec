//! Why a decision did not give some other action.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Explanation, percent};
use crate::base::symbol::Symbol;
use crate::base::{limits, words};
use crate::model::knowledge::Step;
use crate::model::profile::{LevelNumber, Nearest, Rule, Search, Verdict};
use crate::play::decide::{Fate, LevelTrace};
use crate::play::replay::Replay;

/// What stood between an action and being chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reason {
    /// Nothing: it is the only action left.
    Chosen,
    /// It has odds, but so do others.
    Draw,
    /// A filter took its steps out.
    Filter,
    /// The game said that it is not legal now.
    Illegal,
    /// It was the likeliest action, and the agent made a mistake on purpose.
    Mistake,
    /// In a blend, it is not the turn of a trainer who would choose it.
    Blend,
    /// A level found it, but fewer steps than its `min_count`.
    TooFew,
    /// It fits the situation, but does not go on with the chain.
    Chain,
    /// A lower level offers it.
    Outranked,
    /// None of its steps starts from a situation that matches, or is among the nearest.
    Differs,
    /// No step has it.
    NeverSeen,
}

/// The answer to "why not this action?".
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct WhyNot {
    /// The action asked about.
    pub action: String,
    /// The first obstacle on the way down the ladder.
    pub(crate) reason: Reason,
    /// That, in a sentence or two.
    pub text: String,
}

impl Explanation {
    /// Why the answer is not, or not certainly, `action`.
    pub fn why_not(&self, replay: &Replay, action: &str) -> WhyNot {
        let name = self.label(action);
        let (reason, text) = (self.in_the_draw(action, &name))
            .or_else(|| self.taken_out(action, &name))
            .or_else(|| self.corrected(&name))
            .or_else(|| self.barred(replay, action, &name))
            .or_else(|| self.of_other_trainers(action, &name))
            .unwrap_or_else(|| self.not_found(replay, action, &name));
        WhyNot { action: action.to_owned(), reason, text }
    }

    fn corrected(&self, name: &str) -> Option<(Reason, String)> {
        let text = || format!("A correction holds here, and does not show {name}.");
        self.trace.is_corrected.then(|| (Reason::Outranked, text()))
    }

    fn of_other_trainers(&self, action: &str, name: &str) -> Option<(Reason, String)> {
        let trainer = words::excerpt(self.trace.trainer.as_ref()?);
        let (_, odds) = self.inquiry.blended_odds().into_iter().find(|(other, _)| other == action)?;
        let odds = percent(odds);
        Some((
            Reason::Blend,
            format!("It was the turn of {trainer}. Over the whole blend, {name} has odds of {odds}."),
        ))
    }

    fn in_the_draw(&self, action: &str, name: &str) -> Option<(Reason, String)> {
        let level = self.trace.winning()?;
        let odds = odds_of(level, action)?;
        if level.odds.len() == 1 && self.trace.is_corrected {
            return Some((Reason::Chosen, format!("It is {name}: a correction says so.")));
        }
        if level.odds.len() == 1 {
            return Some((
                Reason::Chosen,
                format!("It is {name}: level {} leaves nothing else.", level.level),
            ));
        }
        let odds = format!("{name} has odds of {} at level {}", percent(odds), level.level);
        if self.knowledge.profile().recording.is_held(Symbol::of_label(action)) {
            return Some((
                Reason::Draw,
                format!("Only steady choice: {odds}, and gets that share of frames over time."),
            ));
        }
        Some((Reason::Draw, format!("Only the draw: {odds}.")))
    }

    /// A level down to the one that answered had a step with the action.
    fn taken_out(&self, action: &str, name: &str) -> Option<(Reason, String)> {
        let searched = &self.trace.levels[..self.winner.map_or(self.trace.levels.len(), LevelNumber::get)];
        searched.iter().find_map(|level| {
            let candidate = self
                .matched(level.level)
                .iter()
                .find(|it| self.knowledge.step_at(it.step).action() == action)?;
            let (reason, cause) = match candidate.fate {
                Fate::Rejected(filter) => {
                    (Reason::Filter, format!("{} rejected it", self.filter_name(filter)))
                }
                Fate::Dropped(filter) => (Reason::Filter, format!("{} dropped it", self.filter_name(filter))),
                Fate::Avoided if self.trace.leaves_loop => {
                    (Reason::Mistake, "the agent passed it over, to leave a loop".to_owned())
                }
                Fate::Avoided => (Reason::Mistake, "the agent passed it over, to make a mistake".to_owned()),
                Fate::Illegal => (Reason::Illegal, "the game said that it is not legal now".to_owned()),
                _ => (
                    Reason::TooFew,
                    format!("fewer than the {} steps that it needs", self.min_count(level.level)),
                ),
            };
            Some((reason, format!("Level {} found {name}, but {cause}.", level.level)))
        })
    }

    /// Every step with the action is barred here, so no level could give it, whatever the situation is like.
    fn barred(&self, replay: &Replay, action: &str, name: &str) -> Option<(Reason, String)> {
        let mut filters = BTreeSet::new();
        let ladder = &self.knowledge.profile().confidence;
        let always_borrows = !ladder.iter().any(|level| matches!(level.search, Search::Match { .. }));
        let rejection = self.rejection(replay, always_borrows);
        for step in self.knowledge.steps().filter(|step| step.action() == action) {
            if !self.inquiry.is_legal(action) {
                return Some((Reason::Illegal, format!("The game said that {name} is not legal now.")));
            }
            filters.insert(rejection(step)?);
        }
        let who = self.who_rejects(filters)?;
        Some((Reason::Filter, format!("No level can give {name} here: {who} every step that has it.")))
    }

    /// "'a' rejects", or "'a' and 'b' reject". `None` for no filter.
    fn who_rejects(&self, filters: BTreeSet<usize>) -> Option<String> {
        let verb = match filters.len() {
            0 => return None,
            1 => "rejects",
            _ => "reject",
        };
        Some(format!("{} {verb}", words::list(filters.into_iter().map(|filter| self.filter_name(filter)))))
    }

    /// The number of a filter or an edit that rejects a step in the current situation, at a level that `borrows` or not.
    fn rejection(&self, replay: &Replay, borrows: bool) -> impl Fn(Step) -> Option<usize> {
        let index = &replay.index.0;
        let mut rejecting = Vec::new();
        for (number, filter) in index.filters[..index.general_filters].iter().enumerate() {
            if let (Verdict::Reject, Rule::When(selector)) = (filter.verdict, &filter.rule)
                && selector.holds_now(self.inquiry.now())
            {
                rejecting.push((number, selector));
            }
        }
        let now = self.inquiry.now();
        let if_borrowed = borrows.then(|| index.borrowed.rejection_in(self.inquiry.now()));
        move |step| {
            let anywhere = rejecting.iter().find(|(_, selector)| selector.selects_in(step, now));
            anywhere.map(|(number, _)| *number).or_else(|| if_borrowed.as_ref()?(step))
        }
    }

    fn not_found(&self, replay: &Replay, action: &str, name: &str) -> (Reason, String) {
        let below = self.trace.levels.iter().find_map(|level| Some((level.level, odds_of(level, action)?)));
        let offer = below.map_or(String::new(), |(level, odds)| {
            format!(" Level {level} would give it odds of {}, but is not reached.", percent(odds))
        });
        let Some(level) = self.level_to_compare_at() else {
            return (Reason::Outranked, format!("No level that searches is reached.{offer}"));
        };
        // A rejected step would not count however well it matched, so how it differs is beside the point.
        let rejection = self.rejection(replay, matches!(self.search(level), Search::Nearest(_)));
        let (mut steps, mut filters) = (Vec::new(), BTreeSet::new());
        let own = self.knowledge.steps().filter(|step| step.action() == action);
        for step in own.filter(|step| !replay.leaves_out(step.id, self.moment)) {
            match rejection(step) {
                Some(filter) => drop(filters.insert(filter)),
                None => steps.push(step),
            }
        }
        if steps.is_empty() {
            return match self.who_rejects(filters) {
                Some(who) => (Reason::Filter, format!("At level {level}, {who} every {name} here.{offer}")),
                None => (Reason::NeverSeen, self.never_seen(replay, action, name)),
            };
        }
        let obstacle = match self.search(level) {
            Search::Nearest(nearest) => self.too_dear(level, nearest, &steps, name),
            _ => self.mismatch(replay, level, &steps, name),
        };
        match obstacle {
            Some(text) if below.is_some() => (Reason::Outranked, text + &offer),
            Some(text) => (Reason::Differs, text),
            None => (
                Reason::Chain,
                format!(
                    "{name} fits the situation at level {level}, but does not go on with the chain.{offer}"
                ),
            ),
        }
    }

    fn never_seen(&self, replay: &Replay, action: &str, name: &str) -> String {
        if self.knowledge.steps().any(|step| step.action() == action) {
            let part = replay.held_out_part.unwrap_or("recording");
            return format!("Only this {part} has {name}, and its own steps are left out.");
        }
        let meant = words::nearest(action, self.knowledge.actions()).map(words::excerpt);
        let hint = meant.map(|meant| format!(" Did you mean {meant}?")).unwrap_or_default();
        format!("No step has the action {name}.{hint}")
    }

    /// How the nearest of `steps` fails to match at a level. `None` if it matches.
    fn mismatch(&self, replay: &Replay, level: LevelNumber, steps: &[Step], name: &str) -> Option<String> {
        let differences = self.nearest_among(replay, level, steps.iter().copied(), 1).pop()?.differences;
        if differences.is_empty() {
            return None;
        }
        Some(format!("No {name} matches at level {level}. In the nearest, {}.", first_few(&differences)))
    }

    /// What the cheapest of `steps` costs beyond those that count at a nearest level. `None` if it is cheap enough.
    fn too_dear(&self, level: LevelNumber, nearest: &Nearest, steps: &[Step], name: &str) -> Option<String> {
        let Some((cost, step)) = self.cheapest(level, steps.iter().copied(), 1).pop() else {
            let step = *steps.first()?;
            let differences = self.unpriced_differences(level, step);
            let differences = Vec::from_iter(differences.map(|attribute| self.difference(attribute, step)));
            return Some(format!(
                "Level {level} passes over the authored {name}: {}.",
                first_few(&differences)
            ));
        };
        let counted: Vec<u32> = (self.matched(level).iter())
            .filter(|candidate| !matches!(candidate.fate, Fate::Rejected(_) | Fate::Illegal))
            .filter(|candidate| !self.knowledge.step_at(candidate.step).origin.authored)
            .map(|candidate| candidate.cost)
            .collect();
        let (limit, start) = match counted.iter().max() {
            Some(&dearest) if counted.len() >= nearest.steps as usize => {
                let nearest = words::count(counted.len(), "nearest step");
                (
                    dearest,
                    format!(
                        "At level {level}, no {name} is among the {nearest}, at a cost of up to {dearest}."
                    ),
                )
            }
            _ => {
                let within = nearest.within.unwrap_or(limits::TOTAL_COST);
                (within, format!("At level {level}, no {name} is within a cost of {within}."))
            }
        };
        if cost <= limit {
            return None;
        }
        let mut differences = Vec::new();
        for (difference, cost) in self.costly_differences(level, step) {
            differences.push(format!("{difference} (+{cost})"));
        }
        Some(format!("{start} The nearest {name} costs {cost}: {}.", first_few(&differences)))
    }

    /// The level that answered, or else the last one searched.
    fn level_to_compare_at(&self) -> Option<LevelNumber> {
        let reached = self.winner.map_or(self.trace.levels.len(), LevelNumber::get);
        (0..reached).map(LevelNumber::from_index).rfind(|&level| !self.search(level).waits())
    }
}

fn first_few(differences: &[String]) -> String {
    const MOST: usize = 3;
    if differences.len() <= MOST {
        return differences.join("; ");
    }
    format!("{}; and {} more", differences[..MOST].join("; "), differences.len() - MOST)
}

fn odds_of(level: &LevelTrace, action: &str) -> Option<f64> {
    level.odds.iter().find(|(name, _)| name == action).map(|(_, odds)| *odds)
}
