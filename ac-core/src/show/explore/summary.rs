//! What some steps have to say, for an inspector.

use std::{cmp::Reverse, hash::Hash};

use foldhash::HashMap;

use crate::model::graph::{Graph, SituationId};
use crate::model::knowledge::{Step, StepId};

/// Something that steps have in common, and how many have it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tally<T> {
    /// What they have in common.
    pub value: T,
    /// How many they are.
    pub count: usize,
    /// Their share of the weight of all the steps summed up.
    pub share: f64,
}

/// How long steps lasted, in frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Durations {
    /// The shortest.
    pub least: u32,
    /// The middle one, or the longer of two.
    pub median: u32,
    /// The longest.
    pub most: u32,
}

/// One action among the steps.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionSummary {
    /// Its name and its steps. The share is its odds among them.
    pub tally: Tally<String>,
    /// How long it was held.
    pub durations: Durations,
}

/// Figures on a set of steps. Each list has the heaviest first.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// How many steps.
    pub steps: usize,
    /// For each of the profile's attributes, its values in the steps' situations.
    pub attributes: Vec<Vec<Tally<String>>>,
    /// The actions.
    pub actions: Vec<ActionSummary>,
    /// The outcomes in the graph; `None` is *end*.
    pub outcomes: Vec<Tally<Option<SituationId>>>,
    /// The trainers.
    pub trainers: Vec<Tally<String>>,
    /// The steps of each recording, in their order.
    pub recordings: Vec<Vec<StepId>>,
}

impl Summary {
    /// Sums up `steps` of the knowledge that `graph` was made from. They must be in order.
    pub fn of(graph: &Graph, steps: &[StepId]) -> Self {
        let knowledge = graph.knowledge();
        let steps: Vec<Step<'_>> = steps.iter().filter_map(|&id| knowledge.step(id)).collect();
        let values = |attribute: usize| {
            tally(
                &steps,
                |step| step.situation().codes()[attribute],
                |step| step.situation().value(attribute).to_owned(),
            )
        };
        let mut durations = HashMap::<&str, Vec<u32>>::default();
        steps.iter().for_each(|step| durations.entry(step.action()).or_default().push(step.duration()));
        let timed = |tally: Tally<String>| ActionSummary {
            durations: durations
                .get_mut(tally.value.as_str())
                .map(|all| Durations::of(all))
                .unwrap_or_default(),
            tally,
        };
        let by_recording = steps.chunk_by(|a, b| a.origin() == b.origin());
        let mut recordings: Vec<Vec<StepId>> =
            by_recording.map(|steps| steps.iter().map(|step| step.id()).collect()).collect();
        recordings.sort_by_key(|steps| Reverse(steps.len()));
        let outcome = |step: Step<'_>| graph.outcome_of(step.id());
        Self {
            steps: steps.len(),
            attributes: (0..knowledge.profile().attributes().len()).map(values).collect(),
            actions: tally(&steps, Step::action_code, |step| step.action().to_owned())
                .into_iter()
                .map(timed)
                .collect(),
            outcomes: tally(&steps, outcome, outcome),
            trainers: tally(&steps, Step::trainer, |step| step.trainer().to_owned()),
            recordings,
        }
    }

    /// The attributes of `graph`, by their places, in which an outcome differs from some of the steps' situations.
    /// Those that best tell it from the commonest outcomes come first, so a list cut short still does.
    pub fn changes(&self, graph: &Graph, outcome: SituationId) -> Vec<usize> {
        const COMMONEST: usize = 12;
        let value = |attribute: usize| graph.situation(outcome).value(attribute);
        let stays = |&at: &usize| matches!(&self.attributes[at][..], [only] if only.value == value(at));
        let mut changed: Vec<usize> = graph.attributes().iter().copied().filter(|at| !stays(at)).collect();
        let others = self.outcomes.iter().take(COMMONEST).filter_map(|other| other.value);
        changed.sort_by_cached_key(|&at| {
            others.clone().filter(|&other| graph.situation(other).value(at) == value(at)).count()
        });
        changed
    }
}

impl Durations {
    fn of(all: &mut [u32]) -> Self {
        all.sort_unstable();
        Self { least: all[0], median: all[all.len() / 2], most: all[all.len() - 1] }
    }
}

/// Groups `steps` by `key`. `value` is asked of one step of each group.
fn tally<'a, K: Copy + Ord + Hash, T>(
    steps: &[Step<'a>],
    key: impl Fn(Step<'a>) -> K,
    value: impl Fn(Step<'a>) -> T,
) -> Vec<Tally<T>> {
    let mut groups = HashMap::<K, (Step<'a>, usize, f64)>::default();
    let mut total = 0.0;
    for &step in steps {
        let (_, count, weight) = groups.entry(key(step)).or_insert((step, 0, 0.0));
        *count += 1;
        *weight += step.weight();
        total += step.weight();
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_unstable_by(|(a, (.., a_weight)), (b, (.., b_weight))| {
        b_weight.total_cmp(a_weight).then(a.cmp(b))
    });
    groups
        .into_iter()
        .map(|(_, (step, count, weight))| Tally { value: value(step), count, share: weight / total })
        .collect()
}
