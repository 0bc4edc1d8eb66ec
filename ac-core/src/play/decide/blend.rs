//! What a blend comes to: the odds of the whole mixture, and how many answers each trainer really gives.

use std::collections::BTreeMap;

use super::chooser::{Chooser, Pick, Question};
use super::draw;
use super::rules::{CodeFilters, Legal, Rules};
use super::search::Judge;
use crate::model::knowledge::StepId;
use crate::play::index::{Index, Rung, Tables};

/// How many situations an estimate of the trainers' shares asks about.
const SAMPLE: usize = 4096;
/// It leaves out the steps this near to the one asked about, which would match it too well.
const NEARBY: u32 = 60;

impl Chooser {
    /// Each action's probability, by name, if it were not yet settled whose turn it is.
    pub(crate) fn blended_odds(
        &mut self,
        index: &Tables,
        question: Question,
        judge: &mut impl Judge,
    ) -> Vec<(String, f64)> {
        let (mut sums, mut total) = (BTreeMap::<String, f64>::new(), 0.0);
        for &(place, share) in &index.cast.way(question.role).shares {
            let level = self.find_level(index, Question { turn: Some(place), ..question }, judge, |_| {});
            if level.is_none_or(|level| matches!(index.rungs[level], Rung::Wait(_))) {
                continue;
            }
            self.weights.count(index, &self.search);
            for (action, odds) in self.weights.odds(index) {
                *sums.entry(action).or_default() += share * odds;
            }
            total += share;
        }
        sums.into_iter().map(|(action, sum)| (action, sum / total)).collect()
    }
}

impl Index {
    /// The share of an agent's answers, from 0 to 1, that come from each trainer's steps. It is an estimate from the
    /// situations of the knowledge's own steps, with no chain; a diagnosis counts.
    pub fn answer_shares(&self) -> BTreeMap<String, f64> {
        let (index, knowledge) = (&*self.0, self.knowledge());
        let mut rules = Rules { legal: &Legal::default(), filters: &mut CodeFilters::default(), row: None };
        let (mut chooser, mut counts) = (Chooser::default(), BTreeMap::<&str, usize>::new());
        for number in 0..if knowledge.is_empty() { 0 } else { SAMPLE as u64 } {
            let asked = StepId(draw::scaled(draw::random(1, number), knowledge.len() as u64) as u32);
            let position = index.places.position(asked);
            chooser.search.left_out.clear();
            // With few steps, that many would be most of them.
            let nearby = NEARBY.min(knowledge.len() as u32 / 100);
            chooser
                .search
                .left_out
                .push(position.saturating_sub(nearby)..position.saturating_add(nearby + 1));
            chooser.see(index, &Vec::from_iter(knowledge.step_at(asked).situation().symbols()), &rules);
            let pick = Pick::Plain(draw::random(2, number));
            let question = Question {
                pick,
                may_wait: false,
                detour: None,
                role: None,
                turn: index.cast.turn(None, 0, 8 * number),
            };
            chooser.ask(index, question, &mut rules, |_| {});
            if let Some(used) = chooser.intent {
                *counts.entry(&index.step(used.position).origin.trainer).or_default() += 1;
            }
        }
        let total: usize = counts.values().sum();
        counts.into_iter().map(|(name, count)| (name.to_owned(), count as f64 / total as f64)).collect()
    }
}
