//! The first picture: the few attributes of the game that best explain the player's choices, and how much to show.
//!
//! A grouping is judged by the situations that a readable picture has room for: by how much better they predict the
//! action than its overall frequency does. One whose picture would hold under half of the steps is a last resort.

use std::cmp::Reverse;

use super::ranges::{best_cuts, is_finely_cut};
use super::sample::{ACTIONS, Counts, Sample, ranks};
use super::{Limits, Part};
use crate::base::symbol::Symbol;
use crate::model::graph::{Graph, Grouping};
use crate::model::knowledge::{Code, Knowledge};
use crate::model::profile::Attribute;
use crate::model::selector::Selector;

/// Situations, and actions in each, of pictures that can be read in a small window. The clearest come first.
/// A player with dozens of actions needs the wide ones.
const READABLE: [(usize, usize); 7] = [(6, 3), (6, 4), (8, 3), (5, 5), (4, 6), (6, 5), (4, 8)];
/// What is tried if none of those holds half of the steps.
const CROWDED: [(usize, usize); 2] = [(6, 6), (5, 8)];
/// A graph with no more nodes than this is shown whole.
const SMALL_GRAPH: usize = 24;
/// The share of the sample that a picture should hold: half, and a margin for the sample's error.
const ENOUGH: f64 = 0.52;
/// With fewer steps than this for each attribute, one more would only split them into single cases.
const STEPS_AN_ATTRIBUTE: usize = 30;
/// A third attribute makes every label longer, so it must explain this much more.
const WORTH_A_LINE: f64 = 1.1;
/// How many steps' worth of the overall frequencies each situation's odds are mixed with.
const SMOOTHING: f64 = 8.0;
/// A category's rarer values share the last of this many classes, which no picture shows.
const CLASSES: usize = 12;
/// How many of the best single readings are combined, and how many of the best pairs are tried with a third.
const SHORT_LIST: usize = 36;
const PAIRS: usize = 12;

/// An attribute, read in one way.
struct Reading {
    attribute: usize,
    /// The cuts that stay, if its bins are joined.
    cuts: Option<Vec<usize>>,
    /// For each step of the sample, the rank of its value or range.
    classes: Vec<u8>,
    /// How many ranks there are.
    size: usize,
}

/// Some readings together, by their places in the short list.
#[derive(Clone)]
struct Combination {
    readings: Vec<usize>,
    covers_enough: bool,
    /// The log-likelihood of the actions that the picture's situations add.
    gain: f64,
}

impl Combination {
    /// Sorts the best first.
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        other.covers_enough.cmp(&self.covers_enough).then(other.gain.total_cmp(&self.gain))
    }
}

/// The grouping to open on: two or three attributes, none of them history or a rate, with their bins joined as needed.
///
/// With a `search` it explains the choices made there, and has the search's own attributes too, so that what
/// leads out of there can be seen.
pub fn first_grouping(knowledge: &Knowledge, search: Option<&Selector>) -> Grouping {
    let attributes = &knowledge.profile().attributes;
    let mut searched: Vec<usize> =
        search.iter().flat_map(|it| it.circumstances().attributes().collect::<Vec<_>>()).collect();
    searched.sort_unstable();
    searched.dedup();
    let mut choices: Vec<usize> = (0..attributes.len()).filter(|at| !searched.contains(at)).collect();
    // History predicts well, but only tells what the player was already doing. So does a rate of their own movement.
    let is_of_now = |&at: &usize| attributes[at].previous().is_none() && attributes[at].change.is_none();
    if choices.iter().any(is_of_now) {
        choices.retain(is_of_now);
    }
    let sample = Sample::new(knowledge, search);
    let readings = short_list(&sample, attributes, &choices);
    let room = 3_usize.saturating_sub(searched.len()).min(sample.len() / STEPS_AN_ATTRIBUTE).max(1);
    let chosen: Vec<&Reading> = best_readings(&sample, attributes, &readings, room)
        .into_iter()
        .map(|place| &readings[place])
        .collect();

    let mut places: Vec<usize> =
        chosen.iter().map(|reading| reading.attribute).chain(searched.clone()).collect();
    if places.is_empty() {
        places.extend(choices.first());
    }
    places.sort_unstable();
    let mut grouping = Grouping::new(&places);
    for reading in chosen {
        if let Some(cuts) = &reading.cuts {
            grouping.join(reading.attribute, cuts.clone());
        }
    }
    for attribute in searched {
        let cuts =
            search.map(|search| edges_of(search, attribute, &attributes[attribute])).unwrap_or_default();
        if !cuts.is_empty() && cuts.len() < attributes[attribute].cuts.len() {
            grouping.join(attribute, cuts);
        }
    }
    grouping
}

/// The least of a graph that holds half of its steps, as far as a picture can be read. A small graph is shown whole.
pub fn first_limits(graph: &Graph) -> Limits {
    let mut limits = Limits { most_steps: true, ..Limits::default() };
    if graph.situations.len() + graph.action_nodes.len() <= SMALL_GRAPH {
        let widest = graph.situation_ids().map(|id| graph.actions_of(id).len()).max().unwrap_or(0);
        limits.situations = graph.situations.len().max(READABLE[0].0);
        limits.actions = widest.max(READABLE[0].1);
        return limits;
    }
    for size in READABLE.into_iter().chain(CROWDED) {
        (limits.situations, limits.actions) = size;
        let part = Part::frequent(graph, &limits);
        let shown: usize = part.action_nodes.iter().map(|&node| graph.steps_of(node).len()).sum();
        if shown * 2 >= graph.steps.len() {
            return limits;
        }
    }
    (limits.situations, limits.actions) = READABLE[0];
    limits
}

/// The cuts between the bins that a search allows and those that it does not.
fn edges_of(search: &Selector, place: usize, attribute: &Attribute) -> Vec<usize> {
    let allows = |bin: usize| search.allows(place, Symbol::of_number(bin as f64));
    (0..attribute.cuts.len()).filter(|&cut| allows(cut) != allows(cut + 1)).collect()
}

/// The readings that explain most on their own.
fn short_list(sample: &Sample, attributes: &[Attribute], choices: &[usize]) -> Vec<Reading> {
    let mut judged = Vec::new();
    for &attribute in choices {
        for cuts in ways_to_join(sample, attribute, &attributes[attribute]) {
            let reading = Reading::new(sample, attribute, cuts);
            if reading.size > 1 {
                judged.push((judge(sample, std::slice::from_ref(&reading), vec![0]), reading));
            }
        }
        judged.sort_by(|a, b| a.0.order(&b.0));
        judged.truncate(SHORT_LIST);
    }
    judged.into_iter().map(|(_, reading)| reading).collect()
}

/// `None` leaves the bins as they are.
fn ways_to_join(sample: &Sample, place: usize, attribute: &Attribute) -> Vec<Option<Vec<usize>>> {
    if !attribute.is_binned() {
        return vec![None];
    }
    let (mut ways, counts) = if is_finely_cut(attribute) { (Vec::new(), 2..=3) } else { (vec![None], 1..=2) };
    let cuts = best_cuts(sample, place, attribute.labels.len(), *counts.end());
    for count in counts {
        let mut kept = cuts[..count.min(cuts.len())].to_vec();
        kept.sort_unstable();
        if !kept.is_empty() && kept.len() < attribute.cuts.len() && !ways.contains(&Some(kept.clone())) {
            ways.push(Some(kept));
        }
    }
    ways
}

impl Reading {
    fn new(sample: &Sample, attribute: usize, cuts: Option<Vec<usize>>) -> Self {
        let mut codes: Vec<Code> = sample.situations.iter().map(|codes| codes[attribute]).collect();
        if let Some(cuts) = &cuts {
            for code in codes.iter_mut().filter(|code| **code > 0) {
                let bin = usize::from(*code) - 1;
                *code = 1 + cuts.partition_point(|&cut| cut < bin) as Code;
            }
        }
        let classes = ranks(&codes, CLASSES);
        let size = classes.iter().max().map_or(0, |&class| usize::from(class) + 1);
        Self { attribute, cuts, classes, size }
    }
}

/// The places of up to `room` readings, and of two if two can be had.
fn best_readings(sample: &Sample, attributes: &[Attribute], readings: &[Reading], room: usize) -> Vec<usize> {
    let singles: Vec<Combination> =
        (0..readings.len()).map(|reading| judge(sample, readings, vec![reading])).collect();
    let Some(mut best) = singles.first().cloned() else { return Vec::new() };
    if room >= 2 {
        let mut pairs = extended(sample, attributes, readings, &singles);
        pairs.truncate(PAIRS);
        if let Some(pair) = pairs.first().filter(|pair| pair.covers_enough || !best.covers_enough) {
            best = pair.clone();
        }
        if room >= 3
            && let Some(three) = extended(sample, attributes, readings, &pairs).first()
            && three.order(&Combination { gain: best.gain.max(0.0) * WORTH_A_LINE, ..best.clone() }).is_lt()
        {
            best = three.clone();
        }
    }
    best.readings
}

/// Each of `combinations` with each further reading, best first.
fn extended(
    sample: &Sample,
    attributes: &[Attribute],
    readings: &[Reading],
    combinations: &[Combination],
) -> Vec<Combination> {
    // A tuned profile may hold one quantity twice, cut in two ways.
    let source = |reading: usize| {
        let attribute = &attributes[readings[reading].attribute];
        (attribute.from(), attribute.previous(), attribute.change)
    };
    let mut sets = std::collections::BTreeSet::new();
    for combination in combinations {
        for reading in 0..readings.len() {
            if combination.readings.iter().all(|&other| source(other) != source(reading)) {
                let mut set = [&combination.readings[..], &[reading]].concat();
                set.sort_unstable();
                sets.insert(set);
            }
        }
    }
    let mut judged: Vec<Combination> = sets.into_iter().map(|set| judge(sample, readings, set)).collect();
    judged.sort_by(Combination::order);
    judged
}

fn judge(sample: &Sample, readings: &[Reading], chosen: Vec<usize>) -> Combination {
    let (situations, overall) = count(sample, readings, &chosen);
    // The most situations in a picture that holds enough.
    let mut room = None;
    for (most_situations, most_actions) in READABLE {
        let shown = situations.iter().take(most_situations).map(|counts| commonest(counts, most_actions));
        if f64::from(shown.sum::<u32>()) >= ENOUGH * sample.len() as f64 {
            room = room.max(Some(most_situations));
        }
    }
    let mut gain = 0.0;
    for counts in situations.iter().take(room.unwrap_or(READABLE[0].0)) {
        let steps = f64::from(counts.iter().sum::<u32>());
        for (&count, &all) in counts.iter().zip(&overall).filter(|(count, _)| **count > 0) {
            // Each step is predicted from the others, so that splitting by chance gains nothing.
            let (count, usual) = (f64::from(count), f64::from(all) / sample.len() as f64);
            let odds = (count - 1.0 + SMOOTHING * usual) / (steps - 1.0 + SMOOTHING);
            gain += count * libm::log(odds / usual);
        }
    }
    Combination { readings: chosen, covers_enough: room.is_some(), gain }
}

/// The counts in each situation that could be shown, commonest first, and the counts in the whole sample.
fn count(sample: &Sample, readings: &[Reading], chosen: &[usize]) -> (Vec<Counts>, Counts) {
    let mut situations = vec![[0; ACTIONS]; chosen.iter().map(|&reading| readings[reading].size).product()];
    let mut overall = [0; ACTIONS];
    for (step, &action) in sample.actions.iter().enumerate() {
        let (mut situation, mut is_rare) = (0, false);
        for &reading in chosen {
            let class = usize::from(readings[reading].classes[step]);
            situation = situation * readings[reading].size + class;
            is_rare |= class == CLASSES - 1;
        }
        situations[situation][usize::from(action)] += u32::from(!is_rare);
        overall[usize::from(action)] += 1;
    }
    situations.sort_by_cached_key(|counts| Reverse(counts.iter().sum::<u32>()));
    (situations, overall)
}

/// The steps that have one of the `most` commonest actions.
fn commonest(counts: &Counts, most: usize) -> u32 {
    let mut named = counts[..ACTIONS - 1].to_vec();
    named.sort_unstable_by_key(|&count| Reverse(count));
    named[..most].iter().sum()
}
