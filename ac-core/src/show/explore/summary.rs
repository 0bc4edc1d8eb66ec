//! What some steps have to say, for an inspector.

use std::{cmp::Reverse, collections::BTreeMap, hash::Hash};

use foldhash::HashMap;

use super::sequences::holds_on;
use crate::model::graph::{Forbidden, Graph, Prohibition, SituationId};
use crate::model::knowledge::{Step, StepId};

/// Something that steps have in common, and how many have it.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally<T> {
    /// What they have in common.
    pub value: T,
    /// How many they are.
    pub count: usize,
    /// Their share of the weight of all the steps summed up.
    pub share: f64,
}

/// Figures on a set of steps. Each list has the heaviest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// How many of them a ban or a reject filter forbids in their own situations.
    pub banned: usize,
    /// For each of the profile's attributes, its values in the steps' situations, as the graph shows them.
    pub attributes: Vec<Vec<Tally<String>>>,
    /// The actions. A share is an action's odds among the steps, after bans and reject filters.
    pub actions: Vec<Tally<String>>,
    /// For each action, the frames for which it was held: the least, the median and the most.
    pub durations: BTreeMap<String, [u32; 3]>,
    /// The outcomes in the graph, of the steps that end a run; `None` is *end*.
    pub outcomes: Vec<Tally<Option<SituationId>>>,
    /// The trainers.
    pub trainers: Vec<Tally<String>>,
    /// The steps of each recording, in their order. A run of a held action is given by its first step.
    pub recordings: Vec<Vec<StepId>>,
    /// The reject filters, and then the bans, that forbid any of the steps.
    pub prohibitions: Vec<Prohibition>,
}

impl Summary {
    /// Sums up `steps` of the knowledge that `graph` was made from. They must be in order.
    pub fn of(graph: &Graph, steps: &[StepId]) -> Self {
        let knowledge = &graph.knowledge;
        let prohibitions = graph.prohibitions(steps);
        let steps: Vec<Step<'_>> = steps.iter().filter_map(|&id| knowledge.step(id)).collect();
        let mut durations = HashMap::<&str, Vec<u32>>::default();
        let mut recordings: Vec<Vec<StepId>> = Vec::new();
        for recorded in steps.chunk_by(|a, b| std::ptr::eq(a.origin, b.origin)) {
            let mut starts = Vec::new();
            for run in recorded.chunk_by(|&a, &b| a.id.0 + 1 == b.id.0 && holds_on(knowledge, a, b)) {
                let frames = run.iter().map(|step| step.duration).sum();
                durations.entry(run[0].action()).or_default().push(frames);
                starts.push(run[0].id);
            }
            recordings.push(starts);
        }
        recordings.sort_by_key(|steps| Reverse(steps.len()));
        let mut actions = tally(&steps, |step| step.action_code, |step| step.action().to_owned());
        let banned = match prohibitions.is_empty() {
            true => 0,
            false => apply_bans(&Forbidden::of(knowledge), &steps, &mut actions),
        };
        let spread = |(action, mut all): (&str, Vec<u32>)| {
            all.sort_unstable();
            (action.to_owned(), [all[0], all[all.len() / 2], all[all.len() - 1]])
        };
        let mut ends = steps.clone();
        ends.retain(|step| graph.contains(step.id) && graph.ends_run(step.id));
        let outcome = |step: Step<'_>| graph.outcome_of(step.id);
        Self {
            banned,
            durations: durations.into_iter().map(spread).collect(),
            attributes: values(graph, &steps),
            actions,
            outcomes: tally(&ends, outcome, outcome),
            trainers: tally(&steps, |step| step.origin.trainer.as_str(), |step| step.origin.trainer.clone()),
            recordings,
            prohibitions,
        }
    }

    /// The attributes of `graph`, by their places, in which an outcome differs from some of the steps' situations.
    /// Those that best tell it from the commonest outcomes come first, so a list cut short still does.
    pub fn changes(&self, graph: &Graph, outcome: SituationId) -> Vec<usize> {
        const COMMONEST: usize = 12;
        let value = |attribute: usize| {
            graph.knowledge.profile().shown_value(attribute, graph.value(outcome, attribute))
        };
        let stays = |&at: &usize| matches!(&self.attributes[at][..], [only] if only.value == value(at));
        let mut changed: Vec<usize> =
            graph.grouping.attributes.iter().copied().filter(|at| !stays(at)).collect();
        let others = self.outcomes.iter().take(COMMONEST).filter_map(|other| other.value);
        changed.sort_by_cached_key(|&at| {
            others.clone().filter(|&other| graph.code(other, at) == graph.code(outcome, at)).count()
        });
        changed
    }
}

/// Gives each action its share of the weight that bans and reject filters leave. Returns how many steps they forbid.
fn apply_bans(forbidden: &Forbidden, steps: &[Step], actions: &mut [Tally<String>]) -> usize {
    let allowed: Vec<Step> = steps.iter().copied().filter(|&step| !forbidden.contains(step)).collect();
    let left = tally(&allowed, |step| step.action_code, Step::action);
    for action in actions.iter_mut() {
        action.share = left.iter().find(|left| left.value == action.value).map_or(0.0, |left| left.share);
    }
    actions.sort_by(|a, b| b.share.total_cmp(&a.share));
    steps.len() - allowed.len()
}

/// Each attribute's values. It counts in lists and not in hash tables, since a search can select a million frames.
fn values(graph: &Graph, steps: &[Step]) -> Vec<Vec<Tally<String>>> {
    let knowledge = &graph.knowledge;
    // For each attribute and code: the place of a step that has it, how many do, and their weight.
    let mut counts: Vec<Vec<(usize, usize, f64)>> =
        knowledge.vocabulary.attributes.iter().map(|names| vec![(0, 0, 0.0); names.len()]).collect();
    let mut total = 0.0;
    for (place, step) in steps.iter().enumerate() {
        let (codes, weight) = (step.situation().codes, step.weight);
        total += weight;
        for (attribute, counts) in counts.iter_mut().enumerate() {
            let count = &mut counts[usize::from(graph.code_in(codes, attribute))];
            *count = (place, count.1 + 1, count.2 + weight);
        }
    }
    let mut all = Vec::new();
    for (attribute, mut counts) in counts.into_iter().enumerate() {
        counts.retain(|&(_, count, _)| count > 0);
        counts.sort_by(|a, b| b.2.total_cmp(&a.2));
        let mut tallies = Vec::new();
        for (place, count, weight) in counts {
            let value = graph.value_in(steps[place].situation(), attribute);
            let value = knowledge.profile().shown_value(attribute, value).into_owned();
            tallies.push(Tally { value, count, share: weight / total });
        }
        all.push(tallies);
    }
    all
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
        *weight += step.weight;
        total += step.weight;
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
