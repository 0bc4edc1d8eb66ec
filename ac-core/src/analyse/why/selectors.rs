//! Selectors that pick out a candidate, for banning or removing it.

use super::Explanation;
use crate::model::knowledge::{Code, Step};
use crate::model::profile::{LevelNumber, Search};
use crate::model::selector::Selector;

/// Selectors for editing a candidate away.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selectors {
    /// The step itself.
    pub step: String,
    /// The steps of its action node, at the abstraction level that found it. From a nearest level, the steps with
    /// its action and its categories' values, in the bins that the level's candidates span.
    pub node: String,
    /// Its action.
    pub action: String,
    /// For a ban: its action, whenever the situation is the current one at that abstraction level. From a nearest
    /// level, whenever the few attributes that matter most here are as they are now, or in the candidates' bins.
    pub action_now: String,
}

impl Explanation {
    /// Selectors for banning or removing `step`, a candidate at `level`.
    pub fn selectors(&self, level: LevelNumber, step: Step) -> Selectors {
        let action = format!("action = {}", Selector::quote(step.action()));
        let (mut node, mut action_now) = (action.clone(), action.clone());
        if let Search::Nearest(_) = self.search(level) {
            for rate in self.rates(level) {
                let (code, value) =
                    (step.situation().codes[rate.attribute], step.situation().value(rate.attribute));
                node += &self.terms_around("", level, rate.attribute, code, value);
            }
            for attribute in self.most_telling(level) {
                action_now +=
                    &self.terms_around("now.", level, attribute, self.codes[attribute], &self.now[attribute]);
            }
        }
        for &attribute in self.attributes(level) {
            node += &self.term("", attribute, "=", step.situation().value(attribute));
            action_now += &self.term("now.", attribute, "=", &self.now[attribute]);
        }
        Selectors { step: action.clone() + &self.origin_terms(step), node, action_now, action }
    }

    fn term(&self, prefix: &str, attribute: usize, operator: &str, value: &str) -> String {
        let name = Selector::quote_attribute(&self.knowledge.profile().attributes[attribute].name);
        format!(" and {prefix}{name} {operator} {}", Selector::quote(value))
    }

    /// The terms that tell a step from all others with its action.
    fn origin_terms(&self, step: Step) -> String {
        let mut terms = String::new();
        // A mirrored copy, or another recording of the same name, has a step on the same row.
        let namesakes = (self.knowledge.recordings())
            .filter(|other| other.trainer == step.origin.trainer && other.recording == step.origin.recording);
        if namesakes.count() > 1 {
            for (attribute, value) in step.situation().values().enumerate() {
                terms += &self.term("", attribute, "=", value);
            }
        }
        let (trainer, recording) =
            (Selector::quote(&step.origin.trainer), Selector::quote(&step.origin.recording));
        format!("{terms} and trainer = {trainer} and recording = {recording} and row = {}", step.row)
    }

    /// Terms for a category's `value`, or for the bins that reach from it over all of a level's candidates.
    fn terms_around(
        &self,
        prefix: &str,
        level: LevelNumber,
        attribute: usize,
        code: Code,
        value: &str,
    ) -> String {
        let labels = &self.knowledge.profile().attributes[attribute].labels;
        // A bin's code is one more than its place, as 0 is the missing value.
        let (mut low, mut high) = (usize::from(code), usize::from(code));
        if !labels.is_empty() && code != 0 {
            for candidate in self.matched(level) {
                let bin = usize::from(self.knowledge.step_at(candidate.step).situation().codes[attribute]);
                if bin != 0 {
                    (low, high) = (low.min(bin), high.max(bin));
                }
            }
        }
        if low == high {
            return self.term(prefix, attribute, "=", value);
        }
        let mut terms = String::new();
        if low > 1 {
            terms += &self.term(prefix, attribute, ">=", &labels[low - 1]);
        }
        if high < labels.len() {
            terms += &self.term(prefix, attribute, "<=", &labels[high - 1]);
        }
        terms
    }
}
