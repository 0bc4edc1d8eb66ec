//! Whether an agent is fit to ship, in words, and what to do next.

use std::fmt;

use serde::Serialize;

use crate::base::words;
use crate::play::replay::Score;

/// Fewer decisions than this are no test.
const FEW_DECISIONS: usize = 100;
/// The share of decisions that may go without an answer.
pub(crate) const UNANSWERED: f64 = 0.02;
/// Its log loss must be under this share of that of an agent which ignores the game.
const BETTER_THAN_BLIND: f64 = 0.97;

/// A judgement of an agent by how it predicts play. `Display` gives all of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Readiness {
    /// Whether nothing was found against it.
    pub is_fit: bool,
    /// That in a few words.
    pub heading: &'static str,
    /// Why, and what to do next.
    pub advice: String,
}

impl Readiness {
    /// `blind_loss` is the log loss of ignoring the situation, and `complaint` names anything else that is wrong.
    pub(crate) fn of(score: &Score, blind_loss: f64, complaint: Option<String>) -> Self {
        let unfit = |heading, advice| Self { is_fit: false, heading, advice };
        let (decisions, unanswered) =
            (score.decisions, score.no_answer as f64 / score.decisions.max(1) as f64);
        if decisions < FEW_DECISIONS {
            let tested = words::count(decisions, "decision");
            unfit(
                "Too soon to tell",
                format!("It was tested on only {tested}. Next, record a few minutes more."),
            )
        } else if unanswered > UNANSWERED {
            let advice = format!(
                "It has no answer in {:.0}% of the decisions. Next, give it a last level that always answers: Diagnosis offers one.",
                100.0 * unanswered
            );
            unfit("Not fit to ship", advice)
        } else if score.log_loss() >= BETTER_THAN_BLIND * blind_loss {
            let advice = "It predicts the play hardly better than an agent that ignores the game. Next, record more, or \
                          add a column for what the player goes by.";
            unfit("Not fit to ship", advice.to_owned())
        } else if let Some(complaint) = complaint {
            let advice = format!(
                "It has learned from what the player saw. Next, look at “{complaint}” under Diagnosis."
            );
            unfit("Nearly fit to ship", advice)
        } else {
            let advice = "It answers, and goes by what the player saw. Nobody plays a situation the same way twice, so \
                          agreement is never 100%. Next, Play it in your game: ship it if the score will do, and otherwise \
                          let it Practise.";
            Self {
                is_fit: true,
                heading: "Fit to ship, as far as recordings can tell",
                advice: advice.to_owned(),
            }
        }
    }
}

impl fmt::Display for Readiness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}. {}", self.heading, self.advice)
    }
}
