//! The pitch as a game for trials and practice, so that the viewers can play soccer agents with nothing to set up.

use std::{io, sync::Arc};

use ac_core::{
    Knowledge, Result, Reward, files,
    trial::{Entrant, Game, Order, Player, Recording},
};

use super::{Pairing, SOCCER, Team};

/// A run is one match against `builtin`, as `ac-soccer match --matches 1` plays it, and has the same score.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ground;

impl Ground {
    /// The ground, if this knowledge can play soccer.
    pub fn for_knowledge(knowledge: &Knowledge) -> Option<Arc<dyn Game>> {
        SOCCER.check(knowledge).ok()?;
        Some(Arc::new(Self))
    }
}

impl Game for Ground {
    fn enter<'a>(&'a self, entrant: &Entrant) -> Result<Box<dyn Player + 'a>> {
        SOCCER.check(&entrant.knowledge)?;
        Ok(Box::new(Visitors(Team::agents(&entrant.knowledge))))
    }

    fn recording(&self) -> Recording {
        Recording::OnRequest
    }

    fn score(&self) -> Option<Reward> {
        Some(Reward::Score("goals_for - goals_against".to_owned()))
    }
}

struct Visitors(Team);

impl Player for Visitors {
    fn play(&self, order: &Order) -> Result<f64> {
        let pairing = Pairing::new(self.0.clone(), order.seed);
        if let Some(path) = order.recording.as_deref() {
            files::stream_atomically(path, |file| pairing.record_matches(1, file).map_err(io::Error::other))?;
        }
        Ok(pairing.matches(1)?.score)
    }
}
