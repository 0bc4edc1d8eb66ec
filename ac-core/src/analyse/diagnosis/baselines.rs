//! What could be scored without looking at the game, and whether that makes agreement a poor guide.

use serde::Serialize;

use super::share;
use crate::model::profile::RecordingSettings;
use crate::play::replay::{Replay, Score};

/// What rules that know nothing of the situation would score on the same decisions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Baselines {
    /// The agreement of always doing what was done last in the take.
    pub repeat_last_action: f64,
    /// The agreement of always doing the knowledge's commonest action.
    pub commonest_action: f64,
    /// The log loss of taking the knowledge's overall action shares for the odds.
    pub shares_log_loss: f64,
}

impl Baselines {
    pub(super) fn of(replays: &[&Replay]) -> Self {
        let blind: Score = replays.iter().map(|replay| replay.index.baseline(&replay.script)).sum();
        let mut repeats = 0;
        for replay in replays {
            let mut last = None;
            for moment in replay.script.moments.iter().filter(|moment| moment.action.is_some()) {
                let now = (moment.take, &moment.action);
                repeats += usize::from(last.replace(now) == Some(now));
            }
        }
        Self {
            repeat_last_action: share(repeats, blind.decisions),
            commonest_action: blind.agreement(),
            shares_log_loss: blind.log_loss(),
        }
    }

    /// Why this agreement says little about an agent, if that is so.
    pub(super) fn caveat(self, settings: &RecordingSettings, agreement: f64) -> Option<String> {
        let (repeat, common) = (self.repeat_last_action, self.commonest_action);
        let reason = if settings.every_frame {
            format!(
                "the controls are held, so repeating the last action scores {:.1}% and cannot play",
                repeat * 100.0
            )
        } else if !settings.axes.is_empty() {
            "it compares only the bins of the axes".to_owned()
        } else if repeat > 0.0 && repeat >= agreement.max(common) {
            format!("merely repeating the last action scores {:.1}%", repeat * 100.0)
        } else if common > 0.0 && common >= agreement {
            format!("always choosing the commonest action scores {:.1}%", common * 100.0)
        } else {
            return None;
        };
        let guide = if settings.axes.is_empty() { "log loss" } else { "the error of each axis" };
        Some(format!(
            "Agreement is no guide here: {reason}. Go by {guide}, and above all by how the agent plays."
        ))
    }
}
