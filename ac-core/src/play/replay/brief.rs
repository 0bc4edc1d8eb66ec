//! Replays whose memory does not grow with the number of actions. A pad has thousands of button combinations.

use std::borrow::Cow;

use super::{Moment, Replay};
use crate::base::limits;
use crate::base::symbol::Symbol;
use crate::play::decide::{Chooser, Listing};
use crate::play::index::Tables;

impl Replay {
    /// Every action's probability at a moment, by name, whether or not the replay is brief.
    ///
    /// # Panics
    /// If the script has no such moment.
    pub fn odds_at(&self, moment: usize) -> Cow<'_, [(String, f64)]> {
        let decision = &self.decisions[moment];
        if decision.odds.len() == decision.actions {
            return Cow::Borrowed(&decision.odds);
        }
        let winner = self.inquiry(moment).trace(Listing::Brief).levels.pop();
        Cow::Owned(winner.map(|level| level.odds).unwrap_or_default())
    }

    /// The odds of the answer just given, and how many actions have any.
    pub(super) fn odds_to_keep(
        &self,
        index: &Tables,
        chooser: &Chooser,
        moment: &Moment,
    ) -> (Vec<(String, f64)>, usize) {
        let weights = &chooser.weights;
        let actions = weights.weights().count();
        if !self.is_brief || actions <= limits::LISTED_ACTIONS {
            return (weights.odds(index), actions);
        }
        let names = &index.knowledge.vocabulary.actions;
        let wanted = [
            weights.heaviest_action(),
            moment.action.as_deref().map(|name| names.code(Symbol::of_label(name))),
        ];
        let (total, mut odds) = (weights.weights().map(|(_, weight)| weight).sum::<i64>(), Vec::new());
        for (action, weight) in weights.weights() {
            if weight >= total / limits::LISTED_ACTIONS as i64 || wanted.contains(&Some(action)) {
                odds.push((names.name(action).to_owned(), weight as f64 / total as f64));
            }
        }
        (odds, actions)
    }
}
