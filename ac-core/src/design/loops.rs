//! How long a player goes round the same few situations, and the `patience` that follows from that.

use crate::model::knowledge::{Knowledge, Situation};
use crate::model::profile::Profile;
use crate::play::decide::Rut;

/// A long take counts as several of this many steps.
const STRETCH: usize = 2000;
/// An agent may stay this many times as long as its trainer, and never less than the second number of decisions.
const LONGER: u32 = 2;
const LEAST: u32 = 16;

/// The length of the rut at each of a take's situations. `attributes` are those that the levels look at.
pub(crate) fn ruts<'a>(
    situations: impl Iterator<Item = Situation<'a>>,
    attributes: &[usize],
) -> impl Iterator<Item = u32> {
    let mut rut = Rut::default();
    situations.map(move |situation| rut.meet(attributes.iter().map(|&attribute| situation.symbol(attribute))))
}

/// Far longer than the longest rut of a usual take, under a profile that has the knowledge's attributes.
///
/// It is not the longest of all, for in one take in a few a person has left the keyboard.
pub(crate) fn patience(knowledge: &Knowledge, profile: &Profile) -> u32 {
    let (steps, attributes) = (Vec::from_iter(knowledge.steps()), profile.looked_at());
    let mut longest = Vec::new();
    for take in steps.chunk_by(|_, next| next.follows) {
        let ruts = Vec::from_iter(ruts(take.iter().map(|step| step.situation()), &attributes));
        longest.extend(ruts.chunks(STRETCH).filter_map(|stretch| stretch.iter().copied().max()));
    }
    longest.sort_unstable();
    longest.get(longest.len() * 3 / 4).map_or(0, |usual| usual.saturating_mul(LONGER)).max(LEAST)
}
