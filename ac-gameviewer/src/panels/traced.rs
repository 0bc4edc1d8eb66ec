//! The decision in view, traced once for all the pages that show it.

use std::sync::{Arc, Weak};

use ac_core::{
    Fate, Row, Step, StepId,
    stage::Arrow,
    why::{Explanation, Parameters},
};

use crate::game::Game;

pub(super) struct Traced {
    pub(super) game: Weak<Game>,
    pub(super) moment: usize,
    pub(super) explanation: Explanation,
    /// The step that an agent drew. Following a person draws nothing, so there it is one with the likeliest action.
    pub(super) chosen: Option<StepId>,
    /// Where the candidates that were kept are aimed.
    pub(super) arrows: Vec<Arrow>,
    pub(super) parameters: Option<Parameters>,
}

impl Traced {
    pub(super) fn new(game: &Arc<Game>, moment: usize) -> Self {
        let explanation = Explanation::of(&game.replay, moment);
        let likeliest = game.decision(moment).likeliest();
        let is_likeliest = |step: &StepId| game.knowledge().step(*step).map(Step::action) == likeliest;
        let candidates = explanation.winner().into_iter().flat_map(|level| explanation.matched(level));
        let kept = candidates.filter(|candidate| candidate.fate == Fate::Kept);
        let arrows = arrows(game, moment, kept.clone().map(|candidate| candidate.step));
        let likely = kept.filter(|candidate| is_likeliest(&candidate.step));
        let cheapest = likely.min_by_key(|candidate| candidate.cost).map(|candidate| candidate.step);
        let chosen = if game.was_asked(moment) { explanation.drawn() } else { cheapest };
        Self {
            game: Arc::downgrade(game),
            moment,
            parameters: explanation.parameters(),
            explanation,
            chosen,
            arrows,
        }
    }
}

fn arrows(game: &Game, moment: usize, steps: impl Iterator<Item = StepId>) -> Vec<Arrow> {
    /// A coarse level may keep most of the knowledge, and more arrows than this tell nothing.
    const MOST_STEPS: usize = 200;
    let stage = match &game.stage {
        Ok(Some(stage)) if stage.bound().has_arrows() => stage.bound(),
        _ => return Vec::new(),
    };
    let mut row = Row::new(game.table.columns());
    game.table.fill(game.row_of(moment), &mut row);
    let steps = steps.take(MOST_STEPS).filter_map(|step| game.knowledge().step(step));
    stage.arrows_of(steps, &row, game.knowledge().profile())
}
