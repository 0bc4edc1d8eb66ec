//! Finding the quantities that follow from held controls, about which prediction misleads.
//!
//! Some are slow and steered, such as energy or the room left behind the player. A trainer keeps these in hand so well
//! that they hardly help to predict the next action, and the descent lets them fade. But an agent's small mistakes add up
//! in them, until it is somewhere that its trainer never was. So they keep a cost whatever the descent says.
//!
//! Others only echo what is held, such as a runner's speed. They predict the next frame well, but an agent that goes by
//! them runs on as it was. So they get a cost of 0.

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
/// The action before an echo explains this share of it, and leaves at most the second share of what the action after it
/// leaves unexplained. With a cause of the action it is the other way round.
const LEAST_ECHO: f64 = 0.5;
const ECHO_LAG: f64 = 0.85;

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

/// The attributes that echo the held action. With axes there are none: a hand moves smoothly, so there it does help to
/// know how it was moving.
pub(super) fn echoes(knowledge: &Knowledge) -> Vec<usize> {
    let (profile, steps) = (knowledge.profile(), Vec::from_iter(knowledge.steps()));
    let next = pairs(&steps, 1);
    let is_echo = |&attribute: &usize| {
        let bin = |step: &Step| Some(f64::from(step.situation().codes[attribute])).filter(|&bin| bin > 0.0);
        let before =
            unexplained(knowledge, next.iter().filter_map(|(last, now)| Some((last.action_code, bin(now)?))));
        let after =
            unexplained(knowledge, next.iter().filter_map(|(_, now)| Some((now.action_code, bin(now)?))));
        before < 1.0 - LEAST_ECHO && before < ECHO_LAG * after
    };
    let quantities = (0..profile.attributes.len()).filter(|&it| !profile.attributes[it].labels.is_empty());
    quantities.filter(|_| profile.recording.axes.is_empty()).filter(is_echo).collect()
}

/// The share of some values' scatter that the actions beside them do not explain. NaN if the values are all the same.
fn unexplained(knowledge: &Knowledge, values: impl Iterator<Item = (Code, f64)>) -> f64 {
    let (mut all, mut by_action) =
        (Moments::default(), vec![Moments::default(); knowledge.vocabulary.actions.len()]);
    for (action, value) in values {
        all.add(value);
        by_action[usize::from(action)].add(value);
    }
    by_action.iter().map(Moments::scatter).sum::<f64>() / all.scatter()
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
    let effects = || changes(soon, attribute).map(|(action, _, change)| (action, change));
    let [up, down] = [1.0, -1.0].map(|way| effects().map(|(_, change)| (way * change).max(0.0)).sum::<f64>());
    unexplained(knowledge, effects()) < 1.0 - LEAST_EXPLAINED && up.min(down) > LEAST_RETURN * up.max(down)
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
