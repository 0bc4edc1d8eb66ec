//! The ring as a game for trials, so that the viewers can play boxing agents with nothing to set up.

use std::{io, sync::Arc};

use ac_core::{
    Knowledge, Result, files,
    trial::{Entrant, Game, Order, Player, Recording},
};

use super::{BOXING, Boxer, Pairing};

/// A run is one match against `builtin`, as `ac-boxing match --matches 1` plays it, and has the same score.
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
}

struct Contender(Boxer);

impl Player for Contender {
    fn play(&self, order: &Order) -> Result<f64> {
        let pairing = Pairing::new(self.0.clone(), order.seed);
        if let Some(path) = order.recording.as_deref() {
            files::stream_atomically(path, |file| pairing.record_matches(1, file).map_err(io::Error::other))?;
        }
        Ok(pairing.play_match(0)?.0.margin())
    }
}
