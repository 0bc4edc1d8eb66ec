//! What agreement leaves unsaid: how good all of the odds are, and what could be scored without looking at the game.

use std::fmt;

use serde::Serialize;

use super::share;
use crate::model::knowledge::Knowledge;
use crate::play::replay::{ActionShares, Replay};

/// What rules that know nothing of the situation would score on the same decisions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Baselines {
    /// The agreement of always doing what was done last in the take.
    pub repeat_last_action: f64,
    /// The agreement of always doing the knowledge's commonest action.
    pub commonest_action: f64,
    /// The log loss of taking the knowledge's overall action shares for the odds.
    pub shares_log_loss: f64,
}

/// How well an agent predicts recordings, beside agreement.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// See [`Replay::log_loss`]. Lower is better.
    pub log_loss: f64,
    /// What the agent should beat.
    pub baselines: Baselines,
    /// Why agreement says little about this agent, if that is so.
    pub agreement_caveat: Option<String>,
}

impl Prediction {
    /// `agreement` is that of all the `replays`, which were made with `knowledge`.
    pub(super) fn of(knowledge: &Knowledge, replays: &[&Replay], agreement: f64) -> Self {
        let shares = ActionShares::of(knowledge);
        // Of equally common actions, the one whose name sorts first.
        let commonest =
            knowledge.actions().into_iter().rev().max_by(|a, b| shares.share(a).total_cmp(&shares.share(b)));
        let (mut decisions, mut repeats, mut common) = (0, 0, 0);
        let (mut loss, mut shares_loss) = (0.0, 0.0);
        for replay in replays {
            loss += replay.log_loss(&shares) * replay.score().decisions as f64;
            let mut last = None;
            for moment in replay.script().moments() {
                let Some(action) = moment.action.as_deref() else { continue };
                decisions += 1;
                repeats += usize::from(last == Some((moment.take, action)));
                common += usize::from(commonest == Some(action));
                shares_loss -= shares.share(action).ln();
                last = Some((moment.take, action));
            }
        }
        let baselines = Baselines {
            repeat_last_action: share(repeats, decisions),
            commonest_action: share(common, decisions),
            shares_log_loss: shares_loss / decisions.max(1) as f64,
        };
        let every_frame = knowledge.profile().recording().every_frame;
        Self {
            log_loss: loss / decisions.max(1) as f64,
            baselines,
            agreement_caveat: caveat(every_frame, agreement, baselines),
        }
    }
}

fn caveat(every_frame: bool, agreement: f64, baselines: Baselines) -> Option<String> {
    let (repeat, common) = (baselines.repeat_last_action, baselines.commonest_action);
    let reason = if every_frame {
        format!(
            "the controls are held, so repeating the last action scores {:.1}% and cannot play",
            repeat * 100.0
        )
    } else if repeat > 0.0 && repeat >= agreement.max(common) {
        format!("merely repeating the last action scores {:.1}%", repeat * 100.0)
    } else if common > 0.0 && common >= agreement {
        format!("always choosing the commonest action scores {:.1}%", common * 100.0)
    } else {
        return None;
    };
    Some(format!(
        "Agreement is no guide here: {reason}. Go by log loss, and above all by how the agent plays."
    ))
}

impl fmt::Display for Prediction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Baselines { repeat_last_action, commonest_action, shares_log_loss } = self.baselines;
        writeln!(
            f,
            "Repeating the last action would agree in {:.1}%, and always the commonest in {:.1}%.",
            repeat_last_action * 100.0,
            commonest_action * 100.0
        )?;
        writeln!(
            f,
            "Log loss: {:.3}, where lower is better. The overall action shares alone give {shares_log_loss:.3}.",
            self.log_loss
        )?;
        match &self.agreement_caveat {
            Some(caveat) => writeln!(f, "{caveat}"),
            None => Ok(()),
        }
    }
}
