//! What the network says of each stored node, worked out once so that a decision only adds it up.

use std::sync::Arc;

use super::predictor::{Prediction, Predictor};
use super::{NodeId, Placed};
use crate::base::parallel;
use crate::model::knowledge::{Knowledge, Step, StepId};
use crate::model::network::MOST_OUTPUTS;

/// Nodes that one thread takes at a time.
const CHUNK: usize = 4096;

/// A node's *expectation* is the odds of each of the network's actions there, and then each parameter of its own action.
#[derive(Clone, Debug)]
pub(crate) struct Expectations {
    pub(crate) predictor: Arc<Predictor>,
    /// Shared with the indexes that are built from this one.
    by_node: Arc<Vec<i16>>,
}

impl Expectations {
    pub(super) fn new(predictor: Predictor) -> Self {
        Self { predictor: Arc::new(predictor), by_node: Arc::default() }
    }

    /// How many numbers an expectation has.
    #[inline]
    pub(crate) fn width(&self) -> usize {
        self.predictor.actions + self.predictor.parameters
    }

    #[inline]
    pub(crate) fn of(&self, node: NodeId) -> &[i16] {
        &self.by_node[node.index() * self.width()..][..self.width()]
    }

    /// Works out those of the stored steps, whose nodes are numbered as they first occur.
    pub(super) fn fill(&mut self, knowledge: &Knowledge, stored: &[Placed], growable: bool) {
        let mut firsts = Vec::new();
        for (step, placed) in (0..).map(StepId).zip(stored) {
            firsts.extend((placed.node.index() == firsts.len()).then_some(step));
        }
        let (width, spare) = (self.width(), if growable { super::pool::spare(firsts.len()) } else { 0 });
        let mut by_node = Vec::with_capacity((firsts.len() + spare) * width);
        by_node.resize(firsts.len() * width, 0);
        parallel::map(
            firsts.chunks(CHUNK).zip(by_node.chunks_mut(CHUNK * width)).collect(),
            |(steps, all)| {
                let mut prediction = [0; MOST_OUTPUTS];
                for (&step, expectation) in steps.iter().zip(all.chunks_exact_mut(width)) {
                    write(&self.predictor, knowledge.step_at(step), &mut prediction, expectation);
                }
            },
        );
        self.by_node = Arc::new(by_node);
    }

    /// Takes over those of an index that has the same network and the same nodes.
    pub(super) fn copy(&mut self, other: &Self) {
        self.by_node = other.by_node.clone();
    }

    /// Works out that of a step which is learned live.
    pub(super) fn set(&mut self, node: NodeId, step: Step) {
        let (width, by_node) = (self.width(), Arc::make_mut(&mut self.by_node));
        by_node.resize(by_node.len().max((node.index() + 1) * width), 0);
        write(&self.predictor, step, &mut [0; MOST_OUTPUTS], &mut by_node[node.index() * width..][..width]);
    }
}

#[inline]
fn write(predictor: &Predictor, step: Step, prediction: &mut Prediction, expectation: &mut [i16]) {
    let codes = step.situation().codes;
    predictor.predict(|attribute| codes[attribute], prediction);
    let (odds, amounts) = expectation.split_at_mut(predictor.actions);
    odds.copy_from_slice(&prediction[..predictor.actions]);
    for (parameter, amount) in amounts.iter_mut().enumerate() {
        *amount = predictor.amount(step.action_code, parameter).map_or(0, |&(output, _)| prediction[output]);
    }
}
