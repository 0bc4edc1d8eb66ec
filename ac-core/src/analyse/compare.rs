//! How alike recordings are in style: the cosine between their counts of successive action pairs, and how long
//! they hold their actions.

use std::{
    collections::BTreeMap,
    ops::{AddAssign, Range},
};

use crate::play::replay::Script;

/// A recording's moments as people see them. With held controls, the frames for which one action is held are one range.
/// Otherwise each moment is a range of its own.
pub fn held_actions(script: &Script) -> Vec<Range<usize>> {
    let every_frame = script.profile.recording.every_frame;
    let (mut ranges, mut start) = (Vec::new(), 0);
    for run in script.moments.chunk_by(|a, b| every_frame && a.take == b.take && a.action == b.action) {
        ranges.push(start..start + run.len());
        start += run.len();
    }
    ranges
}

/// How long a recording's actions last, in frames or in the unit of its `duration` column.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Holds {
    /// The mean over all its actions. 0 if it has none.
    pub mean: f64,
    /// The mean for each action.
    pub by_action: BTreeMap<String, f64>,
}

impl Holds {
    /// Measures a recording. An agent's waits are no actions.
    pub fn of(script: &Script) -> Self {
        let mut sums = BTreeMap::<&str, (f64, f64)>::new();
        for held in held_actions(script) {
            let moments = &script.moments[held];
            let frames: f64 = moments.iter().map(|moment| f64::from(moment.duration)).sum();
            if let Some(action) = moments[0].action.as_deref()
                && moments.iter().any(|moment| moment.begins_step)
            {
                let (total, times) = sums.entry(action).or_default();
                *total += frames;
                *times += 1.0;
            }
        }
        let mut holds = Self::default();
        let (mut all_frames, mut all_times) = (0.0, 0.0);
        for (action, (frames, times)) in sums {
            holds.by_action.insert(action.to_owned(), frames / times);
            all_frames += frames;
            all_times += times;
        }
        holds.mean = all_frames / f64::max(all_times, 1.0);
        holds
    }
}

/// How often each action followed each other within a take.
///
/// ```
/// use ac_core::compare::Style;
/// let (ours, theirs) = (Style::of_takes([["jab", "hook", "jab"]]), Style::of_takes([["jab", "hook"]]));
/// assert!((ours.similarity(&theirs) - 0.5_f64.sqrt()).abs() < 1e-12);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Style(BTreeMap<(String, String), u64>);

impl Style {
    /// The style of a recording's steps. An agent's waits are no steps, and with held controls a run of equal steps
    /// counts as one: otherwise nearly every pair would be an action and itself.
    pub fn of(script: &Script) -> Self {
        let mut takes = Vec::new();
        for take in script.moments.chunk_by(|earlier, later| earlier.take == later.take) {
            let steps = take.iter().filter(|moment| moment.begins_step);
            let mut actions: Vec<&str> = steps.filter_map(|step| step.action.as_deref()).collect();
            if script.profile.recording.every_frame {
                actions.dedup();
            }
            takes.push(actions);
        }
        Self::of_takes(takes)
    }

    /// The style of takes given as the actions of their steps.
    pub fn of_takes<'a>(takes: impl IntoIterator<Item = impl IntoIterator<Item = &'a str>>) -> Self {
        let mut counts = foldhash::HashMap::<(&str, &str), u64>::default();
        for take in takes {
            let mut previous = None;
            for pair in take.into_iter().filter_map(|action| Some((previous.replace(action)?, action))) {
                *counts.entry(pair).or_default() += 1;
            }
        }
        Self(
            counts
                .into_iter()
                .map(|((first, second), count)| ((first.into(), second.into()), count))
                .collect(),
        )
    }

    /// How many pairs were counted.
    pub(crate) fn pairs(&self) -> usize {
        self.0.values().sum::<u64>() as usize
    }

    /// From 0, with no pair in common or none at all, to 1, with the same pairs in the same proportions.
    pub fn similarity(&self, other: &Self) -> f64 {
        Comparison::cosines(&[self, other])[0][1]
    }
}

impl AddAssign<&Self> for Style {
    fn add_assign(&mut self, other: &Self) {
        other.0.iter().for_each(|(pair, count)| *self.0.entry(pair.clone()).or_default() += count);
    }
}

/// Named styles, each compared with every other.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Comparison {
    /// The styles' names.
    pub names: Vec<String>,
    /// A row and a column for each style.
    pub similarity: Vec<Vec<f64>>,
    /// How many pairs were counted for each.
    pub pairs: Vec<usize>,
    /// For each, the first of the others that are most like it, unless none has a pair in common with it.
    #[serde(skip)]
    pub nearest: Vec<Option<usize>>,
}

impl Comparison {
    /// Compares the styles, and keeps their order.
    pub fn new(styles: Vec<(String, Style)>) -> Self {
        let similarity = Self::cosines(&styles.iter().map(|(_, style)| style).collect::<Vec<_>>());
        let (names, pairs) = styles.into_iter().map(|(name, style)| (name, style.pairs())).unzip();
        let nearest_to = |(style, row): (usize, &Vec<f64>)| {
            let others = (0..row.len()).filter(|&other| other != style && row[other] > 0.0);
            others.min_by(|&a, &b| row[b].total_cmp(&row[a]))
        };
        Self { nearest: similarity.iter().enumerate().map(nearest_to).collect(), names, similarity, pairs }
    }

    /// Sums the products pair by pair, in whole numbers, so that no name is compared twice and nothing is rounded.
    fn cosines(styles: &[&Style]) -> Vec<Vec<f64>> {
        let mut users = foldhash::HashMap::<_, Vec<(usize, u128)>>::default();
        let mut lengths = Vec::new();
        for (place, style) in styles.iter().enumerate() {
            let mut squares = 0_u128;
            for (pair, &count) in &style.0 {
                users.entry(pair).or_default().push((place, count.into()));
                squares += u128::from(count).pow(2);
            }
            lengths.push(squares as f64);
        }
        let mut rows = Vec::new();
        for (style, length) in styles.iter().zip(&lengths) {
            let mut products = vec![0_u128; styles.len()];
            for (pair, &count) in &style.0 {
                for &(other, times) in &users[pair] {
                    products[other] += times * u128::from(count);
                }
            }
            let cosines = products.iter().zip(&lengths).map(|(&product, other)| match product {
                0 => 0.0,
                _ => (product as f64 / (length * other).sqrt()).min(1.0),
            });
            rows.push(cosines.collect());
        }
        rows
    }
}
