//! Adapting what a nearest level has borrowed to the current situation.
//!
//! An action's votes are multiplied by its odds now over its mean odds in the voters' situations, to the power of
//! `adapt`. A number moves by `adapt` times the difference between what is expected now and in those situations.
//! Authored steps are left as they are, since most of their situation was never given.

use super::piece::Piece;
use super::search::Searcher;
use crate::base::powers;
use crate::model::knowledge::Code;
use crate::model::network::{MOST_ACTIONS, MOST_OUTPUTS};
use crate::play::index::{Expectations, NodeId, Prediction, Tables};

/// Binary places in a level's `adapt`.
const ADAPT_BITS: u32 = 10;

#[derive(Clone, Debug)]
pub(super) struct AdaptingBuffers {
    /// What the network says of the current situation, if `is_predicted`.
    now: Prediction,
    pub(super) is_predicted: bool,
    /// The places in an expectation of the actions that have votes, and their odds times the votes.
    classes: Vec<usize>,
    sums: Vec<i128>,
    /// For each of the network's actions that has votes, the binary logarithm of what they were multiplied by.
    gains: [i64; MOST_ACTIONS],
}

impl Default for AdaptingBuffers {
    fn default() -> Self {
        let (classes, sums) = (Vec::new(), Vec::new());
        Self { now: [0; MOST_OUTPUTS], is_predicted: false, classes, sums, gains: [0; MOST_ACTIONS] }
    }
}

impl AdaptingBuffers {
    pub(super) fn reserve(&mut self) {
        self.classes.reserve(MOST_ACTIONS);
        self.sums.reserve(MOST_ACTIONS);
    }
}

fn is_recorded(piece: &Piece) -> bool {
    !piece.kind.is_authored()
}

impl Searcher {
    #[inline]
    fn predict(&mut self, index: &Tables, expectations: &Expectations) {
        if !std::mem::replace(&mut self.adapting.is_predicted, true) {
            let code_of = |attribute: usize| index.layout.fields[attribute].read(&self.key);
            expectations.predictor.predict(code_of, &mut self.adapting.now);
        }
    }

    /// Changes the kept pieces' votes. They only shrink: the action that gains most keeps its own.
    pub(super) fn adapt_votes(&mut self, index: &Tables, expectations: &Expectations, adapt: f64) {
        let class_of =
            |piece: &Piece| expectations.predictor.class_of(piece.action).filter(|_| is_recorded(piece));
        let mut weights = [0_i64; MOST_ACTIONS];
        let (mut total, mut unknown) = (0_i64, 0_i64);
        for piece in self.kept() {
            let weight = piece.weight(index);
            let sum = class_of(piece).map_or(&mut unknown, |class| &mut weights[class]);
            *sum = sum.wrapping_add(weight);
            total = total.wrapping_add(if is_recorded(piece) { weight } else { 0 });
        }
        let mut classes = std::mem::take(&mut self.adapting.classes);
        classes.clear();
        classes.extend((0..expectations.predictor.actions).filter(|&class| weights[class] > 0));
        // Where all the voters agree, there is nothing to tip.
        if classes.len() + usize::from(unknown > 0) > 1 {
            self.predict(index, expectations);
            let mut sums = std::mem::take(&mut self.adapting.sums);
            sums.clear();
            sums.resize(classes.len(), 0);
            for piece in self.kept().filter(|piece| is_recorded(piece)) {
                piece.add_expectations(index, expectations, &classes, &mut sums);
            }
            let adapt = (adapt * f64::from(1 << ADAPT_BITS)) as i64;
            let mut highest = if unknown > 0 { 0 } else { i64::MIN };
            for (&class, &expected) in classes.iter().zip(&sums) {
                let now = self.adapting.now[class] as u128 * total as u128;
                let gain =
                    ((powers::logarithm(now) - powers::logarithm(expected as u128)) * adapt) >> ADAPT_BITS;
                self.adapting.gains[class] = gain;
                highest = highest.max(gain);
            }
            let gains = self.adapting.gains;
            self.set_votes(|piece| {
                let below = highest - class_of(piece).map_or(0, |class| gains[class]);
                (piece.votes * powers::halved(below.max(0) as u64)) >> powers::BITS
            });
            self.adapting.sums = sums;
        }
        self.adapting.classes = classes;
    }

    /// Adapts the numbers that go with an action. Axes are the mean of its steps, and the rest are the `drawn` node's.
    pub(super) fn adapt_parameters(
        &mut self,
        index: &Tables,
        adapt: f64,
        (action, drawn): (Code, Option<NodeId>),
        values: &mut [f64],
    ) {
        let Some(expectations) = index.expectations.as_ref().filter(|_| adapt > 0.0) else { return };
        let (predictor, axes) = (&expectations.predictor, index.knowledge.profile().recording.axes.len());
        for (parameter, value) in values.iter_mut().enumerate() {
            let Some(&(output, amount)) = predictor.amount(action, parameter) else { continue };
            self.predict(index, expectations);
            let (now, place) = (i128::from(self.adapting.now[output]), predictor.actions + parameter);
            let steps = if parameter < axes {
                let (mut expected, mut recorded, mut total) = ([0], 0_i64, 0_i64);
                for piece in super::draw::kept(self, action) {
                    total = total.wrapping_add(piece.weight(index));
                    if is_recorded(piece) {
                        recorded = recorded.wrapping_add(piece.weight(index));
                        piece.add_expectations(index, expectations, &[place], &mut expected);
                    }
                }
                (now * i128::from(recorded) - expected[0]) as f64 / total as f64
            } else {
                drawn.map_or(0, |node| now - i128::from(expectations.of(node)[place])) as f64
            };
            // It stays among what the trainer did with this action, so an axis never strays into a bin that is banned.
            let [least, most] = amount.range;
            if !value.is_nan() {
                *value = (*value + adapt * steps * amount.step).clamp(least.min(*value), most.max(*value));
            }
        }
    }
}
