//! The stored situations that a level came closest to matching.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::Serialize;

use super::Explanation;
use crate::base::words;
use crate::model::knowledge::{Code, Step, StepId};
use crate::model::profile::{LevelNumber, Search};
use crate::play::replay::Replay;

/// A stored situation, as one level sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Nearby {
    /// The first step that starts from it.
    pub step: StepId,
    /// How many do.
    pub steps: usize,
    /// Their actions, commonest first.
    pub actions: Vec<String>,
    /// What does not match, such as "distance was far, not close". At a nearest level, the dearest comes first.
    pub differences: Vec<String>,
    /// What it costs, if it is a nearest level.
    pub cost: Option<u32>,
}

impl Explanation {
    /// Up to `most` of the situations with the fewest attributes that do not match at `level`, the commonest first.
    /// At a nearest level they are the cheapest steps. A chain level looks only at the steps that go on from the chain.
    pub fn nearest(&self, replay: &Replay, level: LevelNumber, most: usize) -> Vec<Nearby> {
        let search = self.search(level);
        let mut steps = if search.follows_chain() {
            self.chain_steps().collect()
        } else {
            Vec::from_iter(self.knowledge.steps())
        };
        steps.retain(|step| !replay.leaves_out(step.id, self.moment));
        let priced = |(cost, step): (u32, Step)| {
            let differences =
                self.costly_differences(level, step).into_iter().map(|(text, _)| text).collect();
            Nearby { differences, cost: Some(cost), ..self.nearby(&[step], [].into_iter()) }
        };
        match search {
            Search::Match { .. } => self.nearest_among(replay, level, steps.into_iter(), most),
            Search::Nearest(_) => {
                self.cheapest(level, steps.into_iter(), most).into_iter().map(priced).collect()
            }
            Search::Wait { .. } => Vec::new(),
        }
    }

    /// How a step differs from the current situation in one attribute, in words.
    pub(super) fn difference(&self, attribute: usize, step: Step) -> String {
        let profile = self.knowledge.profile();
        let [stored, now] = [step.situation().value(attribute), &self.now[attribute]]
            .map(|value| words::excerpt(&profile.shown_value(attribute, value)));
        format!("{} was {stored}, not {now}", words::excerpt(&profile.attributes[attribute].name))
    }

    /// The steps that directly follow one of the chain's.
    fn chain_steps(&self) -> impl Iterator<Item = Step<'_>> {
        let next = |id: &StepId| self.knowledge.step(StepId::from_index(id.index() + 1));
        self.chain().iter().filter_map(next).filter(|step| step.follows)
    }

    pub(super) fn nearest_among<'a>(
        &self,
        replay: &Replay,
        level: LevelNumber,
        steps: impl Iterator<Item = Step<'a>>,
        most: usize,
    ) -> Vec<Nearby> {
        let (attributes, matching) = (self.attributes(level), self.matching_codes(replay, level));
        let differing = |step: Step<'a>| {
            let codes = step.situation().codes;
            attributes
                .iter()
                .zip(&matching)
                .filter(move |&(&a, matches)| !matches[usize::from(codes[a])])
                .map(|(&a, _)| a)
        };
        // Steps one attribute further out fill the list when there are few at the least distance.
        let (mut least, mut close) = (usize::MAX - 2, Vec::new());
        for step in steps {
            let distance = differing(step).take(least + 2).count();
            if distance <= least + 1 {
                least = least.min(distance);
                close.push((distance, step));
            }
        }
        let mut groups: HashMap<_, Vec<Step>> = HashMap::default();
        for (distance, step) in close.into_iter().filter(|(distance, _)| *distance <= least + 1) {
            let key: Vec<_> =
                differing(step).map(|attribute| (attribute, step.situation().codes[attribute])).collect();
            groups.entry((distance, key)).or_default().push(step);
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_unstable_by_key(|((distance, _), steps)| (*distance, Reverse(steps.len()), steps[0].id));
        groups.iter().take(most).map(|(_, steps)| self.nearby(steps, differing(steps[0]))).collect()
    }

    /// For each of the level's attributes, which stored codes match the current value.
    fn matching_codes(&self, replay: &Replay, level: LevelNumber) -> Vec<Vec<bool>> {
        let dynamic = matches!(self.search(level), Search::Match { dynamic: true, .. });
        let codes = |&attribute: &usize| {
            let (names, now) = (&self.knowledge.vocabulary.attributes[attribute], &self.now[attribute]);
            let matches =
                |stored: &str| stored == now || dynamic && replay.index.is_near(attribute, now, stored);
            (0..names.len()).map(|code| matches(names.name(code as Code))).collect()
        };
        self.attributes(level).iter().map(codes).collect()
    }

    fn nearby(&self, steps: &[Step], differing: impl Iterator<Item = usize>) -> Nearby {
        let mut counts = HashMap::<&str, usize>::default();
        steps.iter().for_each(|step| *counts.entry(step.action()).or_default() += 1);
        let mut actions: Vec<_> = counts.into_iter().collect();
        actions.sort_unstable_by_key(|&(action, count)| (Reverse(count), action));
        Nearby {
            step: steps[0].id,
            steps: steps.len(),
            actions: actions.into_iter().map(|(action, _)| action.to_owned()).collect(),
            differences: differing.map(|attribute| self.difference(attribute, steps[0])).collect(),
            cost: None,
        }
    }
}
