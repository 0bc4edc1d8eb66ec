//! Steps as bare numbers, laid out for pricing all of them, again and again, under costs that keep changing.
//!
//! The index cannot serve here: its tree is built for one set of costs.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use rayon::prelude::*;

use crate::base::hash;
use crate::design::steps::{StepRow, StepTable};
use crate::model::knowledge::{Code, Knowledge};

const LANES: usize = 8;
/// So many steps are asked about in one pass over the others, which do not fit in the cache.
const TOGETHER: usize = 4;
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
    /// Each step's values.
    rows: Vec<f32>,
    /// The same, for eight steps at a time: a vector for each aspect.
    blocks: Vec<[f32; LANES]>,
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
            rows: Vec::with_capacity(count * aspects.len()),
            blocks: vec![[0.0; LANES]; count.div_ceil(LANES) * aspects.len()],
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
            self.rows.push(value);
            self.blocks[number / LANES * width + place][number % LANES] = value;
        }
        self.actions.push(example.step.action_code);
    }

    /// Which of up to `bands` stretches of an aspect's range a step lies in. Each of a category's values is one, and 0 is missing.
    pub(super) fn band(&self, step: usize, place: usize, bands: f32) -> usize {
        let value = self.row(step)[place].max(0.0);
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

    fn row(&self, step: usize) -> &[f32] {
        &self.rows[step * self.width()..][..self.width()]
    }

    /// For each aspect, the sum of how far these steps are from `step`, each counted by its factor.
    pub(super) fn gaps(&self, step: usize, others: impl Iterator<Item = (usize, f32)>) -> Vec<f32> {
        let mut sums = vec![0.0; self.width()];
        for (other, factor) in others {
            let values = self.row(step).iter().zip(self.row(other));
            for ((sum, most), (ours, theirs)) in sums.iter_mut().zip(&self.most_apart).zip(values) {
                let apart = (ours - theirs).abs();
                *sum += if apart < *most { apart } else { *most } * factor;
            }
        }
        sums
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

    /// What `read` makes of each step that is `asked` about and its neighbours: the `least` cheapest steps of the other
    /// folds, and some more, in no particular order.
    pub(super) fn with_neighbours<T: Send>(
        &self,
        asked: &[usize],
        costs: &[f32],
        least: usize,
        read: impl Fn(usize, Vec<Neighbour>) -> T + Sync,
    ) -> Vec<T> {
        let answer = |totals: &mut [Vec<[f32; LANES]>; TOGETHER], steps: &[usize]| {
            dispatch!(Level::new(), simd => self.price_all(simd, steps, costs, totals));
            let each = steps.iter().zip(totals);
            Vec::from_iter(each.map(|(&step, totals)| read(step, self.cheapest(step, totals, least))))
        };
        let totals = || [(); TOGETHER].map(|()| vec![[0.0; LANES]; self.len().div_ceil(LANES)]);
        asked.par_chunks(TOGETHER).with_min_len(8).map_init(totals, answer).flatten_iter().collect()
    }

    fn cheapest(&self, step: usize, totals: &mut [[f32; LANES]], least: usize) -> Vec<Neighbour> {
        let (_, own) = &self.folds[self.folds.partition_point(|(_, steps)| steps.end <= step)];
        totals.as_flattened_mut()[own.clone()].fill(f32::INFINITY);
        totals.as_flattened_mut()[self.len()..].fill(f32::INFINITY);
        // Sorting every step would take longer than pricing it. This many blocks hold at least as many cheap steps.
        // No cost is negative, so their bits are in the same order, and are quicker to compare.
        let least_of =
            |block: &[f32; LANES]| block.iter().fold(u32::MAX, |least, cost| least.min(cost.to_bits()));
        let cheapest: Vec<u32> = totals.iter().map(least_of).collect();
        let mut order = cheapest.clone();
        let bound = match least < order.len() {
            true => f32::from_bits(*order.select_nth_unstable(least).1).min(f32::MAX),
            false => f32::MAX,
        };
        let mut neighbours = Vec::new();
        for (block, totals) in
            totals.iter().enumerate().filter(|&(block, _)| cheapest[block] <= bound.to_bits())
        {
            for (lane, &cost) in totals.iter().enumerate().filter(|(_, cost)| **cost <= bound) {
                neighbours.push(Neighbour { cost, step: block * LANES + lane });
            }
        }
        neighbours
    }

    /// What every step costs, seen from each of a few `steps`.
    #[inline(always)]
    fn price_all<S: Simd>(
        &self,
        simd: S,
        steps: &[usize],
        costs: &[f32],
        totals: &mut [Vec<[f32; LANES]>; TOGETHER],
    ) {
        let mut terms = Vec::new();
        for (place, (&most_apart, &cost)) in self.most_apart.iter().zip(costs).enumerate() {
            let ours: [f32; TOGETHER] = std::array::from_fn(|at| self.row(steps[at % steps.len()])[place]);
            terms.push((ours, most_apart, cost));
        }
        for (number, block) in self.blocks.chunks_exact(self.width().max(1)).enumerate() {
            let mut sums = [f32x8::splat(simd, 0.0); TOGETHER];
            for (values, &(ours, most_apart, cost)) in block.iter().zip(&terms) {
                let theirs = f32x8::load_array_ref(simd, values);
                for (sum, ours) in sums.iter_mut().zip(ours) {
                    *sum += (theirs - ours).abs().min(most_apart) * cost;
                }
            }
            for (totals, sum) in totals.iter_mut().zip(sums) {
                sum.store_array(&mut totals[number]);
            }
        }
    }
}
