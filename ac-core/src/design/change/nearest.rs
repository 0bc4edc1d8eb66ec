//! The costs that a new nearest level starts with.

use super::ListEntry;
use crate::base::hash;
use crate::model::knowledge::{Knowledge, StepId};
use crate::model::profile::{Cost, Nearest, Search};

/// How many steps a new nearest level takes.
const STEPS: u32 = 32;
/// What each attribute at first costs, on average, between two steps picked at random.
const MEAN_COST: u32 = 30;
/// How many pairs of steps that average is taken over.
const PAIRS: u64 = 512;

/// A nearest level in which every attribute that varies has about the same say. `tune` finds better costs.
///
/// With held controls it leaves out history, since an agent that goes by its own last action ignores the game.
pub fn nearest_level(knowledge: &Knowledge) -> ListEntry {
    let profile = knowledge.profile();
    let mut costs = Vec::new();
    for (place, attribute) in profile.attributes.iter().enumerate() {
        if !(profile.recording.every_frame && attribute.previous().is_some()) {
            costs.extend(starting_cost(knowledge, place).map(|cost| Cost { attribute: place, cost }));
        }
    }
    ListEntry::Confidence(Search::Nearest(Nearest::new(STEPS, costs)).into())
}

/// The cost at which an attribute has a fair say in a new nearest level. `None` if its value hardly ever varies.
///
/// # Panics
/// If there is no such attribute.
pub fn starting_cost(knowledge: &Knowledge, attribute: usize) -> Option<u32> {
    let mut apart = 0;
    for pair in 0..PAIRS {
        let [one, other] =
            [2 * pair, 2 * pair + 1].map(|draw| hash::mix(draw).checked_rem(knowledge.len() as u64));
        let [one, other] = [one?, other?]
            .map(|step| knowledge.step_at(StepId::from_index(step as usize)).situation().codes[attribute]);
        apart += knowledge.profile().attributes[attribute].apart(one, other);
    }
    // A value that is seldom different must not outweigh all the others when it is.
    (MEAN_COST * PAIRS as u32 + apart / 2).checked_div(apart).map(|cost| cost.clamp(1, 2 * MEAN_COST))
}
