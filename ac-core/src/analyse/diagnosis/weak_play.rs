//! How often an agent would copy steps that went badly.

use std::collections::BTreeMap;

use super::Case;
use crate::model::selector::Selector;
use crate::play::decide::Listing;
use crate::play::replay::Replay;

/// With more candidates than this, a decision is judged by the step that it drew, which is right on average.
const MOST_CANDIDATES: usize = 1000;

/// For each action, in how many of the `cases` the agent is expected to draw a step with it that `bad` selects.
pub(super) fn expected_copies(cases: &[Case], bad: &Selector) -> BTreeMap<String, f64> {
    let mut copies = BTreeMap::<String, f64>::new();
    for case in cases {
        for (action, odds) in odds_of_copying(case.replay, case.moment, bad) {
            *copies.entry(action).or_default() += odds;
        }
    }
    copies
}

/// The odds, each with its action, that the answer at a moment is a step that `selector` selects.
pub(crate) fn odds_of_copying(replay: &Replay, moment: usize, selector: &Selector) -> Vec<(String, f64)> {
    let decision = &replay.decisions[moment];
    let Some(level) = decision.level.filter(|_| !decision.waits) else { return Vec::new() };
    if selector.names_only_actions() {
        let odds = replay.odds_at(moment);
        return odds
            .iter()
            .filter(|one| selector.share_of(std::slice::from_ref(one)) > 0.0)
            .cloned()
            .collect();
    }
    let (inquiry, knowledge) = (replay.inquiry(moment), replay.index.knowledge());
    let mut votes = Vec::new();
    if decision.candidates > MOST_CANDIDATES {
        votes.extend(inquiry.trace(Listing::Brief).drawn.map(|step| (step, 1)));
    } else {
        let candidates = inquiry.trace(Listing::Level(level)).levels.swap_remove(level.index()).candidates;
        votes.extend(candidates.iter().map(|candidate| (candidate.step, candidate.vote)));
    }
    let total: u64 = votes.iter().map(|(_, vote)| vote).sum();
    let steps = votes.into_iter().map(|(step, vote)| (knowledge.step_at(step), vote));
    let selected = steps.filter(|&(step, vote)| vote > 0 && selector.selects(step));
    selected.map(|(step, vote)| (step.action().to_owned(), vote as f64 / total as f64)).collect()
}
