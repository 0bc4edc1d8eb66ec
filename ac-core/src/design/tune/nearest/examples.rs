//! Steps as bare numbers, laid out for pricing all of them, again and again, under costs that keep changing.
//!
//! The index cannot serve here: its tree is built for one set of costs.

use std::collections::BTreeMap;
use std::ops::Range;

use wide::f32x8;

use crate::base::hash;
use crate::model::knowledge::{Code, Knowledge, Step};

const LANES: usize = 8;
/// Where the missing value lies among bins: further from any of them than they can be apart.
const MISSING: f32 = -2000.0;
/// Pairs of steps from which an attribute's spread is estimated.
const PAIRS: u64 = 2000;

/// Some of the steps, with some of the attributes. A step is only ever answered from other recordings than its own.
pub(super) struct Examples {
    /// For each attribute, how far apart two of its values can count as.
    most_apart: Vec<f32>,
    /// Each step's values, padded to whole vectors.
    rows: Vec<f32x8>,
    /// The same, for eight steps at a time: a vector for each attribute.
    blocks: Vec<f32x8>,
    actions: Vec<Code>,
    /// How often each action was done.
    shares: Vec<f32>,
    /// Each recording's steps.
    recordings: Vec<Range<usize>>,
    /// The steps whose action is not that of the step before.
    pub(super) turns: Vec<usize>,
}

/// A step of another recording, and what it costs.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub(super) cost: f32,
    pub(super) step: usize,
}

impl Examples {
    /// The steps of `knowledge`, thinned at random to about `most`.
    pub(super) fn of(knowledge: &Knowledge, attributes: &[usize], most: usize) -> Self {
        let mut by_recording = BTreeMap::<_, Vec<(Step, bool)>>::new();
        let mut last = 0;
        for step in knowledge.steps() {
            if hash::chain(0, step.id().index() as u64) % (knowledge.len() as u64) < most as u64 {
                let turns = step.follows() && step.action_code() != last;
                by_recording.entry(step.origin().hash).or_default().push((step, turns));
            }
            last = step.action_code();
        }
        let bins = |&attribute: &usize| knowledge.profile().attributes()[attribute].labels.len();
        let count: usize = by_recording.values().map(Vec::len).sum();
        let mut examples = Self {
            most_apart: attributes.iter().map(|attribute| bins(attribute).max(1) as f32).collect(),
            rows: vec![f32x8::ZERO; count * attributes.len().div_ceil(LANES)],
            blocks: vec![f32x8::ZERO; count.div_ceil(LANES) * attributes.len()],
            actions: Vec::with_capacity(count),
            shares: vec![0.0; knowledge.vocabulary.actions.len()],
            recordings: Vec::new(),
            turns: Vec::new(),
        };
        for steps in by_recording.values() {
            examples.recordings.push(examples.len()..examples.len() + steps.len());
            for &(step, turns) in steps {
                examples.turns.extend(turns.then_some(examples.len()));
                examples.shares[usize::from(step.action_code())] += 1.0 / count as f32;
                examples.push(step, attributes);
            }
        }
        examples
    }

    fn push(&mut self, step: Step, attributes: &[usize]) {
        let (number, width) = (self.len(), attributes.len());
        for (place, &attribute) in attributes.iter().enumerate() {
            let code = step.situation().codes()[attribute];
            let value = if code == 0 { MISSING } else { code.into() };
            self.rows[number * width.div_ceil(LANES) + place / LANES].as_mut_array()[place % LANES] = value;
            self.blocks[number / LANES * width + place].as_mut_array()[number % LANES] = value;
        }
        self.actions.push(step.action_code());
    }

    pub(super) fn len(&self) -> usize {
        self.actions.len()
    }

    pub(super) fn width(&self) -> usize {
        self.most_apart.len()
    }

    pub(super) fn act_alike(&self, one: usize, other: usize) -> bool {
        self.actions[one] == self.actions[other]
    }

    /// How often a step's action was done overall.
    pub(super) fn share(&self, step: usize) -> f32 {
        self.shares[usize::from(self.actions[step])]
    }

    fn row(&self, step: usize) -> &[f32x8] {
        let vectors = self.width().div_ceil(LANES);
        &self.rows[step * vectors..][..vectors]
    }

    /// For each attribute, the sum of how far these steps are from `step`, each counted by its factor.
    pub(super) fn gaps(&self, step: usize, others: impl Iterator<Item = (usize, f32)>) -> Vec<f32> {
        let mut most_apart = vec![f32x8::ZERO; self.row(step).len()];
        for (place, &most) in self.most_apart.iter().enumerate() {
            most_apart[place / LANES].as_mut_array()[place % LANES] = most;
        }
        let mut sums = vec![f32x8::ZERO; most_apart.len()];
        for (other, factor) in others {
            let values = self.row(step).iter().zip(self.row(other));
            for ((sum, most), (ours, theirs)) in sums.iter_mut().zip(&most_apart).zip(values) {
                *sum += (*ours - *theirs).abs().fast_min(*most) * f32x8::splat(factor);
            }
        }
        sums.into_iter().flat_map(f32x8::to_array).take(self.width()).collect()
    }

    /// For each attribute, how far apart two steps typically are.
    pub(super) fn spreads(&self) -> Vec<f32> {
        let mut spreads = vec![0.0; self.width()];
        for pair in 0..PAIRS {
            let [one, other] = [1, 2].map(|side| (hash::chain(pair, side) % self.len() as u64) as usize);
            let gaps = self.gaps(one, [(other, 1.0 / PAIRS as f32)].into_iter());
            for (spread, gap) in spreads.iter_mut().zip(gaps) {
                *spread += gap;
            }
        }
        spreads
    }

    /// The `least` cheapest steps of the other recordings, and some more, in no particular order.
    pub(super) fn neighbours(&self, step: usize, costs: &[f32], least: usize) -> Vec<Neighbour> {
        let mut totals = self.price_all(step, costs);
        let own = &self.recordings[self.recordings.partition_point(|recording| recording.end <= step)];
        for other in own.clone().chain(self.len()..totals.len() * LANES) {
            totals[other / LANES].as_mut_array()[other % LANES] = f32::INFINITY;
        }
        // Sorting every step would take longer than pricing it. This many blocks hold at least as many cheap steps.
        let cheapest: Vec<f32> = totals.iter().map(|block| block.fast_reduce_min()).collect();
        let mut order: Vec<u32> = cheapest.iter().map(|cost| cost.to_bits()).collect();
        let bound = match least < order.len() {
            true => f32::from_bits(*order.select_nth_unstable(least).1).min(f32::MAX),
            false => f32::MAX,
        };
        let mut neighbours = Vec::new();
        for (block, totals) in totals.iter().enumerate().filter(|&(block, _)| cheapest[block] <= bound) {
            for (lane, &cost) in totals.as_array().iter().enumerate().filter(|(_, cost)| **cost <= bound) {
                neighbours.push(Neighbour { cost, step: block * LANES + lane });
            }
        }
        neighbours
    }

    fn price_all(&self, step: usize, costs: &[f32]) -> Vec<f32x8> {
        let values = self.row(step).iter().flat_map(|values| values.to_array());
        let terms = values.zip(&self.most_apart).zip(costs);
        let terms: Vec<[f32x8; 3]> =
            terms.map(|((value, &most), &cost)| [value, most, cost].map(f32x8::splat)).collect();
        let mut totals = vec![f32x8::ZERO; self.len().div_ceil(LANES)];
        for (total, block) in totals.iter_mut().zip(self.blocks.chunks_exact(self.width().max(1))) {
            let mut sum = f32x8::ZERO;
            for (values, [value, most_apart, cost]) in block.iter().zip(&terms) {
                sum += (*values - *value).abs().fast_min(*most_apart) * *cost;
            }
            *total = sum;
        }
        totals
    }
}
