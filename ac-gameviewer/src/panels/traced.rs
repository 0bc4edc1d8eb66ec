//! The decision in view, traced once for all the pages that show it.

use std::sync::{Arc, Weak};

use ac_core::{
    Fate, Step, StepId,
    analog::Aim,
    stage::Arrow,
    why::{Explanation, Parameters},
};

use crate::game::Game;

/// A coarse level may keep most of the knowledge, and more arrows than this tell nothing.
const MOST_ARROWS: usize = 200;

pub(super) struct Traced {
    pub(super) game: Weak<Game>,
    pub(super) moment: usize,
    pub(super) explanation: Explanation,
    /// The step that an agent drew. Following a person draws nothing, so there it is one with the likeliest action.
    pub(super) chosen: Option<StepId>,
    /// Where the candidates that were kept are aimed.
    pub(super) arrows: Vec<Arrow>,
    pub(super) parameters: Option<Parameters>,
    pub(super) aims: Vec<Aim>,
    /// What the borrowed steps have in common that sets them apart.
    pub(super) reason: Option<String>,
}

impl Traced {
    pub(super) fn new(game: &Arc<Game>, moment: usize) -> Self {
        let explanation = Explanation::of(&game.replay, moment);
        let likeliest = game.decision(moment).likeliest();
        let is_likeliest = |step: &StepId| game.knowledge().step(*step).map(Step::action) == likeliest;
        let candidates = explanation.winner.into_iter().flat_map(|level| explanation.matched(level));
        let kept = candidates.filter(|candidate| candidate.fate == Fate::Kept);
        let steps =
            kept.clone().take(MOST_ARROWS).filter_map(|candidate| game.knowledge().step(candidate.step));
        let arrows = match &game.stage {
            Ok(Some(stage)) => {
                stage.considered(&game.table, game.row_of(moment), steps, game.knowledge().profile())
            }
            _ => Vec::new(),
        };
        let likely = kept.filter(|candidate| is_likeliest(&candidate.step));
        let cheapest = likely.min_by_key(|candidate| candidate.cost).map(|candidate| candidate.step);
        let chosen = if game.was_asked(moment) { explanation.drawn } else { cheapest };
        Self {
            game: Arc::downgrade(game),
            moment,
            // The aims say what the axes are.
            parameters: explanation
                .parameters()
                .filter(|_| !game.knowledge().profile().recording.parameters.is_empty()),
            aims: game.analog.aims(&game.replay, &game.table, moment),
            reason: explanation.reason(),
            explanation,
            chosen,
            arrows,
        }
    }
}
