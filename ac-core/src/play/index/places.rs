//! From a position in the tables back to its step, whether stored or learned live.
//!
//! A draw depends on the order of the steps, so live steps must sort where learning them from a file would put them.
//! Each live track therefore reserves a wide gap of positions at its place among the stored steps.

use std::{collections::VecDeque, sync::Arc};

use super::nodes::{NodeId, NodeKey};
use super::table::Position;
use crate::model::knowledge::{Code, Knowledge, Origin, Record, Step, StepId};

/// What a decision needs of the step that it drew.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    /// Kept here as well as in the node, which spares a decision a cache miss.
    pub(crate) key: NodeKey,
    pub(crate) node: NodeId,
    pub(crate) duration: u32,
}

/// A step learned live. It owns its situation and outcome, so that forgetting frees them.
#[derive(Clone, Debug)]
pub(crate) struct LiveStep {
    pub(crate) record: Record,
    pub(crate) situations: Box<[Code]>,
    pub(crate) parameters: Box<[f64]>,
    pub(crate) key: NodeKey,
    pub(crate) node: NodeId,
    /// When it was played, for forgetting. Unlike the game's clock, this one never starts again.
    pub(crate) born: f64,
    /// The node of the step that it directly follows.
    pub(crate) after: Option<NodeKey>,
}

#[derive(Clone, Debug)]
pub(crate) struct LiveTrack {
    pub(crate) origin: Arc<Origin>,
    /// How many stored steps come before it.
    stored_before: u32,
    /// The position of its oldest step.
    pub(crate) first: Position,
    /// The end of the positions that it may use.
    pub(crate) end: Position,
    pub(crate) steps: VecDeque<LiveStep>,
}

impl LiveTrack {
    pub(crate) fn is_full(&self) -> bool {
        self.steps.len() >= (self.end - self.first) as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Stored(StepId),
    Live { track: usize, offset: usize },
}

#[derive(Clone, Debug)]
pub(crate) struct Places {
    pub(crate) stored: Vec<Placed>,
    /// In the order of their origins.
    pub(crate) live: Vec<LiveTrack>,
    /// How many positions each live track has.
    gap: u32,
}

impl Places {
    /// Leaves a gap in the positions where each of the sorted `live` origins belongs.
    pub(crate) fn new(knowledge: &Knowledge, live: Vec<Origin>) -> Self {
        let gap = (u32::MAX - knowledge.len() as u32) / live.len().max(1) as u32;
        let mut tracks = Vec::new();
        for (number, origin) in (0..).zip(live) {
            let earlier = knowledge.tracks.iter().take_while(|track| *track.origin < origin);
            let stored_before = earlier.map(|track| track.records.len() as u32).sum();
            let first = stored_before + number * gap;
            let (origin, steps) = (Arc::new(origin), VecDeque::new());
            tracks.push(LiveTrack { origin, stored_before, first, end: first + gap, steps });
        }
        Self { stored: Vec::with_capacity(knowledge.len()), live: tracks, gap }
    }

    #[inline]
    pub(crate) fn position(&self, step: StepId) -> Position {
        step.0 + self.live.partition_point(|track| track.stored_before <= step.0) as u32 * self.gap
    }

    /// `None` if the step has been forgotten.
    #[inline]
    pub(crate) fn find(&self, position: Position) -> Option<Place> {
        let track = self.live.partition_point(|track| track.end <= position);
        match self.live.get(track).filter(|live| position >= live.end - self.gap) {
            Some(live) => {
                let offset = position.checked_sub(live.first)? as usize;
                (offset < live.steps.len()).then_some(Place::Live { track, offset })
            }
            None => Some(StepId(position - track as u32 * self.gap))
                .filter(|id| id.index() < self.stored.len())
                .map(Place::Stored),
        }
    }

    #[inline]
    pub(crate) fn place(&self, position: Position) -> Place {
        self.find(position).expect("the tables hold only steps that exist")
    }

    #[inline]
    pub(crate) fn placed(&self, position: Position) -> Placed {
        match self.place(position) {
            Place::Stored(step) => self.stored[step.index()],
            Place::Live { track, offset } => {
                let step = &self.live[track].steps[offset];
                Placed { key: step.key, node: step.node, duration: step.record.duration }
            }
        }
    }

    /// The step, with the id that it has among the stored and the live steps together.
    pub(crate) fn step<'a>(&'a self, knowledge: &'a Knowledge, position: Position) -> Step<'a> {
        let earlier = self.live.iter().take_while(|track| track.end <= position);
        let live_before = earlier.map(|track| track.steps.len() as u32).sum::<u32>();
        match self.place(position) {
            Place::Stored(id) => Step { id: StepId(id.0 + live_before), ..knowledge.step_at(id) },
            Place::Live { track, offset } => {
                let LiveTrack { origin, stored_before, steps, .. } = &self.live[track];
                let LiveStep { record, situations, parameters, after, .. } = &steps[offset];
                let id = StepId(stored_before + live_before + offset as u32);
                Step {
                    id,
                    follows: after.is_some(),
                    vocabulary: &knowledge.vocabulary,
                    origin,
                    record,
                    situations,
                    parameters,
                }
            }
        }
    }
}
