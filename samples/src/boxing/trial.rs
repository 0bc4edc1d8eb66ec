//! The ring as a game for trials, so that the viewers can play boxing agents with nothing to set up.

use std::{io, sync::Arc};

use ac_core::{
    Knowledge, Result, Reward, files,
    trial::{Entrant, Game, Opponents, Order, Player, Recording},
};

use super::{BOXING, Boxer, Pairing, game::Verdict};
use crate::common::Contestant;

const FIGURES: [&str; 3] = ["win_rate", "draw_rate", "seconds"];

/// A run is one match, against `builtin` unless another is chosen, as `ac-boxing match --matches 1` plays it, and has the same score.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ring;

impl Ring {
    /// The ring, if this knowledge can box.
    pub fn for_knowledge(knowledge: &Knowledge) -> Option<Arc<dyn Game>> {
        BOXING.check(knowledge).ok()?;
        Some(Arc::new(Self))
    }
}

impl Game for Ring {
    fn enter<'a>(&'a self, entrant: &Entrant) -> Result<Box<dyn Player + 'a>> {
        BOXING.check(&entrant.knowledge)?;
        Ok(Box::new(Contender(Boxer::agent(&entrant.knowledge))))
    }

    fn recording(&self) -> Recording {
        Recording::OnRequest
    }

    fn figures(&self) -> Vec<String> {
        FIGURES.map(String::from).into()
    }

    fn score(&self) -> Option<Reward> {
        Some(Reward::Score("self_health - opp_health".to_owned()))
    }

    fn opponents(&self) -> Opponents {
        let all = [Boxer::Builtin].into_iter().chain(Boxer::TRAINERS);
        Opponents::Listed(all.map(|boxer| boxer.name().to_owned()).collect())
    }
}

struct Contender(Boxer);

impl Player for Contender {
    fn play(&self, order: &Order) -> Result<f64> {
        let opponent = order.opponent.map_or(Ok(Boxer::Builtin), Boxer::open)?;
        let pairing = Pairing::new(self.0.clone(), order.seed).against(opponent);
        let mut recorded = Vec::new();
        if let Some(path) = order.recording.as_deref() {
            files::stream_atomically(path, |file| {
                pairing.record_matches(1, file).map(|bouts| recorded = bouts).map_err(io::Error::other)
            })?;
        }
        let bout = recorded.pop().map_or_else(|| pairing.play_match(0).map(|(bout, _)| bout), Ok)?;
        let [won, drew] = [Verdict::Win, Verdict::Draw].map(|verdict| f64::from(bout.verdict == verdict));
        FIGURES
            .into_iter()
            .zip([won, drew, bout.seconds()])
            .for_each(|(name, value)| order.report(name, value));
        Ok(bout.margin())
    }
}
