//! Steps as bare numbers, laid out for pricing all of them, again and again, under costs that keep changing.
//!
//! The index cannot serve here: its tree is built for one set of costs.

use std::ops::Range;

use wide::f32x8;

use crate::base::hash;
use crate::design::steps::{StepRow, StepTable};
use crate::model::knowledge::{Code, Knowledge};

const LANES: usize = 8;
/// The most steps, and the most steps times aspects, that are priced for each step asked about.
const MOST_STEPS: usize = 75_000;
const MOST_VALUES: usize = 1_200_000;
/// Where the missing value lies among bins: further from any of them than they can be apart.
const MISSING: f32 = -2000.0;
/// Pairs of steps from which an aspect's spread is estimated.
const PAIRS: u64 = 2000;
/// An action that has been held for longer than this many frames counts as held for so many.
const LONGEST_HOLD: u16 = 24;

/// Something in which two steps can differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aspect {
    Attribute(usize),
    /// The action of the step before.
    Held,
    /// For how many steps that action had gone on.
    HeldFor,
}

impl Aspect {
    /// How far apart two of its values can count as.
    fn most_apart(self, knowledge: &Knowledge) -> f32 {
        match self {
            Self::Attribute(attribute) => {
                knowledge.profile().attributes[attribute].labels.len().max(1) as f32
            }
            Self::Held => 1.0,
            Self::HeldFor => LONGEST_HOLD.into(),
        }
    }

    fn value(self, example: StepRow) -> f32 {
        match self {
            Self::Attribute(attribute) => match example.step.situation().codes[attribute] {
                0 => MISSING,
                code => code.into(),
            },
            Self::Held => example.held.map_or(MISSING, f32::from),
            Self::HeldFor => example.held_for.min(LONGEST_HOLD).into(),
        }
    }
}

/// Some of the steps, in some of their aspects. A step is only ever answered from other folds than its own.
pub(super) struct Examples {
    /// For each aspect, how far apart two of its values can count as.
    most_apart: Vec<f32>,
    /// Each step's values, padded to whole vectors.
    rows: Vec<f32x8>,
    /// The same, for eight steps at a time: a vector for each aspect.
    blocks: Vec<f32x8>,
    actions: Vec<Code>,
    /// How often each action was done.
    shares: Vec<f32>,
    /// Each fold's number and steps.
    pub(super) folds: Vec<(u32, Range<usize>)>,
    /// The steps whose action is not that of the step before.
    pub(super) turns: Vec<usize>,
}

/// A step of another fold, and what it costs.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub(super) cost: f32,
    pub(super) step: usize,
}

impl Examples {
    /// With many steps or many aspects, the steps are thinned.
    pub(super) fn of(steps: &StepTable, aspects: &[Aspect]) -> Self {
        let StepTable { knowledge, rows } = steps.thinned(MOST_STEPS.min(MOST_VALUES / aspects.len().max(1)));
        let count = rows.len();
        let mut examples = Self {
            most_apart: aspects.iter().map(|aspect| aspect.most_apart(knowledge)).collect(),
            rows: vec![f32x8::ZERO; count * aspects.len().div_ceil(LANES)],
            blocks: vec![f32x8::ZERO; count.div_ceil(LANES) * aspects.len()],
            actions: Vec::with_capacity(count),
            shares: vec![0.0; knowledge.vocabulary.actions.len()],
            folds: Vec::new(),
            turns: Vec::new(),
        };
        for fold in rows.chunk_by(|a, b| a.fold == b.fold) {
            examples.folds.push((fold[0].fold, examples.len()..examples.len() + fold.len()));
            for &example in fold {
                if example.is_turn() {
                    examples.turns.push(examples.len());
                }
                examples.shares[usize::from(example.step.action_code)] += 1.0 / count as f32;
                examples.push(example, aspects);
            }
        }
        examples
    }

    fn push(&mut self, example: StepRow, aspects: &[Aspect]) {
        let (number, width) = (self.len(), aspects.len());
        for (place, aspect) in aspects.iter().enumerate() {
            let value = aspect.value(example);
            self.rows[number * width.div_ceil(LANES) + place / LANES].as_mut_array()[place % LANES] = value;
            self.blocks[number / LANES * width + place].as_mut_array()[number % LANES] = value;
        }
        self.actions.push(example.step.action_code);
    }

    /// Which of up to `bands` stretches of an aspect's range a step lies in. Each of a category's values is one, and 0 is missing.
    pub(super) fn band(&self, step: usize, place: usize, bands: f32) -> usize {
        let value = self.row(step)[place / LANES].as_array()[place % LANES].max(0.0);
        (value / (self.most_apart[place] / bands).max(1.0)) as usize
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

    /// For each aspect, the sum of how far these steps are from `step`, each counted by its factor.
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

    /// For each aspect, how far apart two steps typically are.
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

    /// The `least` cheapest steps of the other folds, and some more, in no particular order.
    pub(super) fn neighbours(&self, step: usize, costs: &[f32], least: usize) -> Vec<Neighbour> {
        let mut totals = self.price_all(step, costs);
        let (_, own) = &self.folds[self.folds.partition_point(|(_, steps)| steps.end <= step)];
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
