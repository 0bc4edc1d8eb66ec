//! With held controls: whether the agent would hold an action about as long as the player did.

use serde::Serialize;

use super::{Complaint, ComplaintKind, Remedy, share};
use crate::base::symbol::Symbol;
use crate::design::change::Change;
use crate::model::knowledge::Knowledge;
use crate::play::decide::{Steady, random};
use crate::play::replay::Replay;

/// The agent's holds over the player's, outside of which it is worth a look.
const USUAL: std::ops::RangeInclusive<f64> = 0.6..=1.5;
/// The values of `steadiness` that a remedy chooses among.
const STEADINESSES: [f64; 14] = [0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 32.0];
/// Odds become whole numbers of this many parts.
const PARTS: f64 = (1 << 30) as f64;

/// For how many frames an action is held, on average.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Holding {
    /// In the recordings.
    pub recorded: f64,
    /// By an agent that chooses steadily on the same odds. In a game its own actions would change what it sees.
    pub agent: f64,
}

/// One frame with a held action and an answer.
struct Frame {
    /// Whether it directly follows the frame before it.
    follows: bool,
    recorded: Symbol,
    /// Its part of [`Frames::weights`].
    weights: std::ops::Range<usize>,
}

/// The frames of some replays, ready to be chosen on many times.
pub(super) struct Frames {
    frames: Vec<Frame>,
    /// The odds of the held actions.
    weights: Vec<(Symbol, i64)>,
}

impl Frames {
    /// `None` if there are no such frames.
    pub(super) fn of(knowledge: &Knowledge, replays: &[&Replay]) -> Option<Self> {
        let settings = knowledge.profile().recording();
        let (mut frames, mut weights) = (Vec::new(), Vec::new());
        for replay in replays.iter().filter(|_| settings.every_frame) {
            let mut take = None;
            for (moment, decision) in replay.script().moments().iter().zip(replay.decisions()) {
                let recorded = moment.action.as_deref().map(Symbol::of_label);
                let Some(recorded) = recorded.filter(|&action| settings.is_held(action)) else {
                    take = None;
                    continue;
                };
                let start = weights.len();
                for (action, odds) in &decision.odds {
                    let action = Symbol::of_label(action);
                    if settings.is_held(action) {
                        weights.push((action, (odds * PARTS).ceil() as i64));
                    }
                }
                if weights.len() > start {
                    let follows = take.replace(moment.take) == Some(moment.take);
                    frames.push(Frame { follows, recorded, weights: start..weights.len() });
                }
            }
        }
        (!frames.is_empty()).then_some(Self { frames, weights })
    }

    pub(super) fn holding(&self, steadiness: f64) -> Holding {
        let mut steady = Steady::default();
        let (mut recorded, mut chosen) = (None, None);
        let (mut recorded_holds, mut chosen_holds) = (0, 0);
        for (number, frame) in self.frames.iter().enumerate() {
            if !frame.follows {
                steady = Steady::default();
                (recorded, chosen) = (None, None);
            }
            let weights = &self.weights[frame.weights.clone()];
            let random = random(0, number as u64);
            let action = steady.choose(weights.iter().copied(), draw(weights, random), steadiness, random);
            chosen_holds += usize::from(chosen.replace(action) != Some(action));
            recorded_holds += usize::from(recorded.replace(frame.recorded) != Some(frame.recorded));
        }
        Holding {
            recorded: share(self.frames.len(), recorded_holds),
            agent: share(self.frames.len(), chosen_holds),
        }
    }

    /// `holding` is what the profile's own `steadiness` gives.
    pub(super) fn complaint(&self, holding: Holding, steadiness: f64) -> Complaint {
        let ratio = holding.agent / holding.recorded;
        let troubling = !USUAL.contains(&ratio);
        let advice = if ratio < 1.0 {
            "Raise the steadiness if the agent jitters. It then reacts a little later when the odds are close."
        } else {
            "Lower the steadiness if the agent is slow to let go."
        };
        Complaint {
            kind: ComplaintKind::Holding,
            share: 1.0 - ratio.min(1.0 / ratio),
            figure: format!(
                "The agent would hold an action for {:.1} frames on average, and the player held one for {:.1}.",
                holding.agent, holding.recorded
            ),
            judged: true,
            troubling,
            advice: vec![advice.to_owned()],
            remedy: if troubling { self.remedy(steadiness) } else { None },
            other_remedies: Vec::new(),
        }
    }

    /// The steadiness that comes closest to the player's holds, if it is another.
    fn remedy(&self, now: f64) -> Option<Remedy> {
        let (mut best, mut least) = (now, self.error(now));
        for steadiness in STEADINESSES {
            let error = self.error(steadiness);
            if error < least {
                (best, least) = (steadiness, error);
            }
        }
        let label = format!("Set the steadiness to {best}");
        (best != now).then(|| Remedy { label, changes: vec![Change::Steadiness(best)] })
    }

    fn error(&self, steadiness: f64) -> f64 {
        let Holding { recorded, agent } = self.holding(steadiness);
        (agent / recorded).ln().abs()
    }
}

/// A plain draw by weight.
fn draw(weights: &[(Symbol, i64)], random: u64) -> Symbol {
    let total: i64 = weights.iter().map(|(_, weight)| weight).sum();
    let mut point = (random % total as u64) as i64;
    for &(action, weight) in weights {
        if point < weight {
            return action;
        }
        point -= weight;
    }
    weights[0].0
}
