//! Changing a growable index in place, one step at a time.

use std::sync::Arc;

use super::cast::Cast;
use super::kinds::Criteria;
use super::places::{LiveStep, Place};
use super::summary::Source;
use super::{Member, NodeId, NodeKey, Position, Rung, Tables, new_stamp};
use crate::model::knowledge::{Code, Knowledge, Origin, Record, Step, StepId, Weight};

/// A live track's steps, each with whether it directly follows the one before.
pub(crate) type Observed = (Origin, Vec<(NewStep, bool)>);

impl Tables {
    /// An index to which steps can be added. `observed` is sorted by trainer and view, and is all of one recording.
    /// It must have a track, if only an empty one, to give that recording's name.
    pub(crate) fn growable(stored: Knowledge, observed: Vec<Observed>) -> Self {
        let played =
            observed.iter().filter(|(_, steps)| steps.iter().any(|(it, _)| it.record.correction.is_none()));
        let cast = Cast::of(&stored, &Vec::from_iter(played.map(|(origin, _)| origin.clone())));
        let origins = observed.iter().map(|(origin, _)| origin.clone()).collect();
        let mut index = Self::build(stored, cast, origins, None);
        index.nodes.make_room_to_grow();
        for table in &mut index.tables {
            table.make_room_to_grow();
        }
        for tree in &mut index.trees {
            tree.make_room_to_grow();
        }
        for (track, (_, steps)) in observed.into_iter().enumerate() {
            for (step, follows) in steps {
                index.append(track, step, follows);
            }
        }
        index
    }

    /// The live track for an origin's next step. It may be new, and then later tracks have other numbers than before.
    /// `None` if there are no positions left there, so that the index must be built again.
    pub(crate) fn track_for(&mut self, origin: &Origin) -> Option<usize> {
        self.places.track_for(&self.knowledge, origin)
    }

    /// Whether the index must be built again for its blend. Ask when a track gains its first step or loses its last.
    pub(crate) fn is_blend_stale(&self) -> bool {
        let played = self
            .places
            .live
            .iter()
            .filter(|track| track.steps.iter().any(|it| it.record.correction.is_none()));
        let origins: Vec<Origin> = played.map(|track| (*track.origin).clone()).collect();
        Cast::of(&self.knowledge, &origins) != self.cast
    }

    /// Adds a step after the last one of a live track, which must have a position left.
    pub(crate) fn append(&mut self, track: usize, step: NewStep, follows: bool) {
        let NewStep { record, situations, parameters, born } = step;
        let live = &mut self.places.live[track];
        let after = live.steps.back().filter(|_| follows).map(|before| before.key);
        let position = live.first + live.steps.len() as Position;
        live.steps.push_back(LiveStep {
            record: Record { slot: 0, ..record },
            situations,
            parameters,
            born,
            key: NodeKey(0),
            node: NodeId::NONE,
            after,
        });

        let vocabulary = &self.knowledge.vocabulary;
        if self.ranks.len() != vocabulary.actions.len() {
            self.ranks = vocabulary.actions.ranks();
        }
        self.neighbours.grow(vocabulary);
        let step = self.places.step(&self.knowledge, position);
        let mut packed = vec![0; self.layout.words];
        self.layout.pack(step.situation().codes.iter().copied(), &mut packed);
        let key = self.nodes.key_of(step);
        let node = self.nodes.add(key, &packed);
        if let Some(expectations) = &mut self.expectations {
            expectations.set(node, step);
        }
        if let Some(step) = self.places.live[track].steps.back_mut() {
            (step.key, step.node) = (key, node);
        }
        self.count_outcome(position, 1);
        self.refile(position, None, Some(record.weight), |_| true);
    }

    /// Takes away the oldest step of a live track, which cuts the chain to the next.
    pub(crate) fn forget_oldest(&mut self, track: usize) {
        let live = &self.places.live[track];
        let Some(oldest) = live.steps.front() else { return };
        let (position, weight, node) = (live.first, oldest.record.weight, oldest.node);
        if let Some(next) = live.steps.get(1) {
            self.refile(position + 1, Some(next.record.weight), None, |chained| chained);
            self.places.live[track].steps[1].after = None;
        }
        self.refile(position, Some(weight), None, |_| true);
        self.count_outcome(position, -1);
        self.nodes.release(node);
        self.places.live[track].steps.pop_front();
        self.places.live[track].first += 1;
    }

    /// Gives the step at a position that is in use another weight.
    pub(crate) fn reweigh(&mut self, position: Position, weight: Weight) {
        let record = match self.places.place(position) {
            Place::Stored(step) => {
                let (track, place) = self.knowledge.locate(step);
                &mut Arc::make_mut(&mut self.knowledge.tracks[track].records)[place]
            }
            Place::Live { track, offset } => &mut self.places.live[track].steps[offset].record,
        };
        let was = std::mem::replace(&mut record.weight, weight);
        self.refile(position, Some(was), Some(weight), |_| true);
    }

    fn count_outcome(&mut self, position: Position, times: i64) {
        let step = self.places.step(&self.knowledge, position);
        self.neighbours.count(step, times);
        self.neighbours.refresh(&self.knowledge.vocabulary, Some(step));
    }

    /// The node of the step that this one directly follows.
    fn after(&self, step: Step, position: Position) -> Option<NodeKey> {
        match self.places.place(position) {
            Place::Stored(StepId(id)) => step.follows.then(|| self.places.stored[id as usize - 1].key),
            Place::Live { track, offset } => self.places.live[track].steps[offset].after,
        }
    }

    /// Changes one step's weight from `was` to `is`, where `None` means that it is not in the table.
    /// `wanted` picks the tables to change, given whether they are chained.
    fn refile(
        &mut self,
        position: Position,
        was: Option<Weight>,
        is: Option<Weight>,
        wanted: fn(bool) -> bool,
    ) {
        let step = self.places.step(&self.knowledge, position);
        let (node, after) = (self.places.placed(position).node, self.after(step, position));
        let criteria = Criteria {
            knowledge: &self.knowledge,
            filters: &self.filters[..self.general_filters],
            cast: &self.cast,
            borrowed: self.rungs.iter().any(Rung::is_nearest).then_some(&self.borrowed),
        };
        let (mut kind, member) = (self.kinds.of(step, criteria), Member::of(step, position));
        if let Place::Live { .. } = self.places.place(position) {
            kind = kind.live();
        }
        let tables = self.tables.iter_mut().zip(&mut self.summaries);
        for (table, summaries) in
            tables.filter(|(table, _)| wanted(table.chained) && table.corrects == kind.is_correction())
        {
            let address = table.address(self.nodes.situation(node), node, kind);
            let address = if table.chained { after.map(|after| address.after(after)) } else { Some(address) };
            if let Some(address) = address {
                summaries.drop_around(table.members.get(table.members_at(address)), position);
                let run = table.update(address, member, was, is);
                let expectations = self.expectations.as_ref();
                summaries.fill(Source { places: &self.places, table, expectations }, run);
            }
        }
        if was.is_none() != is.is_none() && wanted(false) && !kind.is_correction() {
            for tree in &mut self.trees {
                tree.refresh(&self.tables, &self.layout, self.nodes.situation(node));
            }
        }
        self.uniform &= is.is_none_or(|weight| weight == self.heaviest);
        self.heaviest = self.heaviest.max(is.unwrap_or(Weight::LEAST));
        self.stamp = new_stamp();
    }
}

/// A step on its way into a live track.
#[derive(Clone, Debug)]
pub(crate) struct NewStep {
    pub(crate) record: Record,
    /// Its situation, then its outcome if it has one.
    pub(crate) situations: Box<[Code]>,
    pub(crate) parameters: Box<[f64]>,
    /// When it was played, for forgetting. Unlike the game's clock, this one never starts again.
    pub(crate) born: f64,
}
