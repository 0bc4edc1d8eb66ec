//! Finding the slow quantities that a player steers, such as energy or the room left behind them.
//!
//! A trainer keeps these in hand so well that they hardly help to predict the next action, and the descent lets them
//! fade. But an agent's small mistakes add up in them, until it is somewhere that its trainer never was. So they keep a
//! cost whatever the descent says.

use crate::model::knowledge::{Code, Knowledge, Step};

/// An action's effect is measured over this many frames.
const SOON: u64 = 8;
/// The action must explain this share of how the quantity changes in that time.
const LEAST_EXPLAINED: f64 = 0.15;
/// A slow quantity is still much the same after this many frames.
const LATER: u64 = 60;
/// Its values then and now have at least this correlation.
const LEAST_CORRELATION: f64 = 0.7;
/// It must go back at least this share of the way that it goes forth, which a score or a count of hits does not.
const LEAST_RETURN: f64 = 0.5;

/// A step, and a later one of its take.
type Pair<'a> = (Step<'a>, Step<'a>);

/// The attributes that are slow and steered.
pub(super) fn attributes(knowledge: &Knowledge) -> Vec<usize> {
    let steps: Vec<Step> = knowledge.steps().collect();
    let (soon, later) = (pairs(&steps, SOON), pairs(&steps, LATER));
    let mut found = Vec::new();
    for attribute in 0..knowledge.profile().attributes.len() {
        let is_quantity = !knowledge.profile().attributes[attribute].labels.is_empty();
        if is_quantity && is_slow(&later, attribute) && is_steered(knowledge, &soon, attribute) {
            found.push(attribute);
        }
    }
    found
}

/// Steps with the first that begins at least `frames` later.
fn pairs<'a>(steps: &[Step<'a>], frames: u64) -> Vec<Pair<'a>> {
    let mut pairs = Vec::new();
    for stretch in steps.chunk_by(|_, next| next.follows) {
        let (mut end, mut between) = (0, 0);
        for &step in stretch {
            while end < stretch.len() && between < frames {
                between += u64::from(stretch[end].duration);
                end += 1;
            }
            let Some(&after) = stretch.get(end) else { break };
            pairs.push((step, after));
            between -= u64::from(step.duration);
        }
    }
    pairs
}

/// For each pair in which the quantity is not missing: the action, the bin, and by how many bins it then changed.
fn changes(pairs: &[Pair], attribute: usize) -> impl Iterator<Item = (Code, f64, f64)> {
    pairs.iter().filter_map(move |(step, after)| {
        let [from, to] = [step, after].map(|step| step.situation().codes[attribute]);
        (from != 0 && to != 0).then(|| (step.action_code, f64::from(from), f64::from(to) - f64::from(from)))
    })
}

fn is_slow(later: &[Pair], attribute: usize) -> bool {
    let (mut values, mut moved) = (Moments::default(), 0.0);
    for (_, bin, change) in changes(later, attribute) {
        values.add(bin);
        moved += change * change;
    }
    moved < 2.0 * (1.0 - LEAST_CORRELATION) * values.scatter()
}

fn is_steered(knowledge: &Knowledge, soon: &[Pair], attribute: usize) -> bool {
    let mut by_action = vec![Moments::default(); knowledge.vocabulary.actions.len()];
    let (mut all, mut up, mut down) = (Moments::default(), 0.0, 0.0);
    for (action, _, change) in changes(soon, attribute) {
        all.add(change);
        by_action[usize::from(action)].add(change);
        up += change.max(0.0);
        down -= change.min(0.0);
    }
    let unexplained: f64 = by_action.iter().map(Moments::scatter).sum();
    unexplained < (1.0 - LEAST_EXPLAINED) * all.scatter() && up.min(down) > LEAST_RETURN * up.max(down)
}

#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, value: f64) {
        self.count += 1.0;
        self.sum += value;
        self.squares += value * value;
    }

    /// The sum of the squared distances from the mean.
    fn scatter(&self) -> f64 {
        self.squares - self.sum * self.sum / self.count.max(1.0)
    }
}
