//! Giving knowledge its network, and turning what was fitted into whole numbers.

use std::sync::Arc;

use ndarray::{Array1, ArrayView1};

use super::descent::{self, Layer};
use super::lessons::{Encoding, Lessons};
use super::{Input, Network, UNIT_BITS, Unit, Units, WEIGHT_BITS};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::model::knowledge::{Code, Knowledge, Step};

impl Knowledge {
    /// The knowledge with the network that its levels need in order to [`adapt`](crate::Nearest::adapt), if any does.
    ///
    /// Learning from logs does this by itself. Call it after a [`Learner`](crate::Learner) or a [merge](Self::merge),
    /// which a game may run, and which therefore fit nothing. It takes seconds, unless the play is the same as before.
    pub fn fitted(&self, progress: &Progress) -> Result<Self> {
        if !self.profile.adapts() {
            return Ok(self.clone().with_network(None));
        }
        // Edits act through the votes. If they reached the network too, their order and learning's would matter.
        let taught = self.as_taught()?.with_network(self.network.clone());
        let people = taught.network_for(|step| !step.origin.is_practice(), progress)?;
        if !self.has_practice() {
            return Ok(self.clone().with_network(people));
        }
        let all = taught.network_for(|_| true, progress)?;
        let all = all.map(|all| Arc::new(Network { unpractised: people, ..Network::clone(&all) }));
        Ok(self.clone().with_network(all))
    }

    /// The network of some of the recorded steps, if there are any. It takes one thread.
    pub(crate) fn network_for(
        &self,
        is_shown: impl Fn(Step) -> bool,
        progress: &Progress,
    ) -> Result<Option<Arc<Network>>> {
        let steps: Vec<Step> =
            self.steps().filter(|&it| !it.origin.authored && !it.is_correction() && is_shown(it)).collect();
        if steps.is_empty() {
            return Ok(None);
        }
        let lessons = Lessons::of(self, steps);
        let fitted_to = lessons.fingerprint(self);
        let mut known = self.network.iter().flat_map(|network| network.unpractised.iter().chain([network]));
        if let Some(network) = known.find(|network| network.fitted_to == fitted_to) {
            return Ok(Some(network.clone()));
        }
        let [first, hidden, mut last] = descent::fit(&lessons, progress)?;
        for class in 0..lessons.actions.len() {
            last.weights.column_mut(class).mapv_inplace(|weight| weight * std::f32::consts::LOG2_E);
            last.biases[class] *= std::f32::consts::LOG2_E;
        }
        let network = Network {
            fitted_to,
            start: whole(first.biases.view(), UNIT_BITS),
            inputs: lessons.encodings.iter().map(|encoding| input(self, encoding, &first)).collect(),
            hidden: units(&hidden),
            outputs: units(&last),
            actions: lessons.actions.iter().map(|&action| self.action_name(action).to_owned()).collect(),
            amounts: lessons.targets.iter().map(|target| target.amount).collect(),
            unpractised: None,
        };
        Ok(Some(Arc::new(network)))
    }

    /// Whether its network, or its lack of one, is as its profile asks.
    pub(crate) fn has_network_for_profile(&self) -> bool {
        let seen = self.profile.adapting_attributes().into_iter();
        let names = seen.map(|attribute| &self.profile.attributes[attribute].name);
        match &self.network {
            Some(network) => self.profile.adapts() && names.eq(network.inputs.iter().map(|it| &it.attribute)),
            None => !self.profile.adapts(),
        }
    }
}

/// With so many binary places. What does not fit is cut to the largest that does.
fn whole(numbers: ArrayView1<f32>, bits: u32) -> Units {
    std::array::from_fn(|place| (numbers[place] * (1 << bits) as f32).round() as i16)
}

fn units(layer: &Layer) -> Vec<Unit> {
    let unit = |(weights, bias): (ArrayView1<f32>, &f32)| Unit {
        bias: (bias * (1 << (UNIT_BITS + WEIGHT_BITS)) as f32).round() as i32,
        weights: whole(weights, WEIGHT_BITS),
    };
    layer.weights.columns().into_iter().zip(&layer.biases).map(unit).collect()
}

fn input(knowledge: &Knowledge, encoding: &Encoding, first: &Layer) -> Input {
    let names = &knowledge.vocabulary.attributes[encoding.attribute];
    let weights = |feature: usize| first.weights.row(feature);
    // What the flags add when none of them is set.
    let mut unflagged = Array1::zeros(first.biases.len());
    encoding.flags.iter().for_each(|&(_, feature, share)| unflagged.scaled_add(-share, &weights(feature)));
    let row = |code: Code, flag: Option<usize>| {
        let mut row = unflagged.clone();
        if let Some((feature, mean, deviation)) = encoding.slope.filter(|_| code != 0) {
            row.scaled_add((f32::from(code) - mean) / deviation, &weights(feature));
        }
        flag.into_iter().for_each(|feature| row += &weights(feature));
        whole(row.view(), UNIT_BITS)
    };
    Input {
        attribute: knowledge.profile().attributes[encoding.attribute].name.clone(),
        ends: encoding.slope.map(|_| [1, (names.len() - 1) as Code].map(|code| row(code, None))),
        values: encoding
            .flags
            .iter()
            .map(|&(code, it, _)| (names.name(code).to_owned(), row(code, Some(it))))
            .collect(),
    }
}
