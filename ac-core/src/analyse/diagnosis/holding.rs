//! With held controls: whether the agent would hold an action about as long as the player did.

use super::{Complaint, ComplaintKind, Remedy};
use crate::design::change::Change;
use crate::design::holds::{HeldFrames, Holding};

/// The agent's holds over the player's, outside of which it is worth a look.
const USUAL: std::ops::RangeInclusive<f64> = 0.6..=1.5;

/// `holding` is what the profile's own `steadiness` gives. The remedy is the steadiness that `tune` would choose.
pub(super) fn complaint(frames: &HeldFrames, holding: Holding, steadiness: f64) -> Complaint {
    let ratio = holding.agent / holding.recorded;
    let jitters = ratio < 1.0;
    let advice = if jitters {
        "Raise the steadiness if the agent jitters. It then reacts a little later when the odds are close."
    } else {
        "Lower the steadiness if the agent is slow to let go."
    };
    let mut figure = format!(
        "The agent would hold an action for {:.1} frames on average, and the player held one for {:.1}.",
        holding.agent, holding.recorded
    );
    let mut remedies = Vec::new();
    if !USUAL.contains(&ratio) {
        let enough = frames.enough_steadiness();
        if jitters && frames.shows_what_is_held() {
            figure += " In a game it holds for longer, as the situation shows what it is already doing.";
        } else if enough != steadiness && (enough > steadiness) == jitters {
            let label = format!("Set the steadiness to {enough}");
            remedies.push(Remedy { label, changes: vec![Change::Steadiness(enough)] });
        }
    }
    Complaint {
        kind: ComplaintKind::Holding,
        share: 1.0 - ratio.min(1.0 / ratio),
        figure,
        judged: true,
        troubling: !remedies.is_empty(),
        advice: vec![advice.to_owned()],
        remedies,
    }
}
