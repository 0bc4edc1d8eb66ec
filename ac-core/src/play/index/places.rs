//! From a position in the tables back to its step, whether stored or learned live.
//!
//! A draw depends on the order of the steps, so live steps must sort where learning them from a file would put them.
//! A wide *gap* of positions is therefore left wherever some trainer's live steps would belong among the stored ones.
//! The live tracks in a gap divide it between them as they arrive.

use std::{collections::VecDeque, ops::Range, sync::Arc};

use super::nodes::{NodeId, NodeKey};
use super::table::Position;
use crate::model::knowledge::{Code, Knowledge, Origin, Record, Step, StepId};

/// A track that gives way to a new one keeps at least this many free positions, and so does the new one.
const LEAST_ROOM: u32 = 256;
/// Where tracks arrive in order, each keeps one part in this many of the free positions, and leaves the rest.
const PARTS_IN_ORDER: u32 = 16;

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
    /// The positions that it has used or may use.
    room: Range<Position>,
    /// The position of its oldest step.
    pub(crate) first: Position,
    pub(crate) steps: VecDeque<LiveStep>,
}

impl LiveTrack {
    fn new(origin: Origin, stored_before: u32, room: Range<Position>) -> Self {
        Self { origin: Arc::new(origin), stored_before, first: room.start, room, steps: VecDeque::new() }
    }

    /// The positions that it has yet to use.
    fn free(&self) -> Range<Position> {
        self.first + self.steps.len() as u32..self.room.end
    }
}

/// Positions that no stored step has.
#[derive(Clone, Debug)]
struct Gap {
    /// How many stored steps come before it.
    stored_before: u32,
    positions: Range<Position>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Stored(StepId),
    Live { track: usize, offset: usize },
}

#[derive(Clone, Debug)]
pub(crate) struct Places {
    pub(crate) stored: Vec<Placed>,
    /// For each axis, the stored steps' values. A nearest level reads many, and they are quicker to reach here.
    axes: Vec<Vec<f64>>,
    /// In the order of their origins.
    pub(crate) live: Vec<LiveTrack>,
    gaps: Vec<Gap>,
    /// The place in `live` of the track that was opened last.
    newest: Option<usize>,
}

/// How many stored steps come before those of an origin.
fn stored_before(knowledge: &Knowledge, origin: &Origin) -> u32 {
    let next = knowledge.tracks.partition_point(|track| *track.origin < *origin);
    next.checked_sub(1).map_or(0, |last| knowledge.ids_of(last).end)
}

/// Every place, as a number of stored steps, at which some trainer's part in this recording could sort.
fn places_for(knowledge: &Knowledge, recording: &str) -> Vec<u32> {
    let mut places = vec![0];
    for (number, pair) in knowledge.tracks.windows(2).enumerate() {
        let (before, after) = (&pair[0].origin, &pair[1].origin);
        if before.trainer != after.trainer || (&*before.recording..=&*after.recording).contains(&recording) {
            places.push(knowledge.ids_of(number).end);
        }
    }
    places.push(knowledge.len() as u32);
    places.dedup();
    places
}

impl Places {
    /// Opens a track for each of the sorted `live` origins, which are of one recording, and leaves room for others.
    /// With none, no room is left.
    pub(crate) fn new(knowledge: &Knowledge, live: Vec<Origin>) -> Self {
        let stored = Vec::with_capacity(knowledge.len());
        let values =
            |axis| knowledge.steps().filter_map(move |step| step.parameter_values().nth(axis)).collect();
        let axes = (0..knowledge.profile().recording.axes.len()).map(values).collect();
        let mut places = Self { stored, axes, live: Vec::new(), gaps: Vec::new(), newest: None };
        let Some(origin) = live.first() else { return places };
        let borders = places_for(knowledge, &origin.recording);
        // Half of the positions go to the tracks that are known, and half are kept for those that may come.
        let half = (u32::MAX - knowledge.len() as u32) / 2;
        let (for_gap, for_track) = (half / borders.len() as u32, half / live.len() as u32);
        let (mut live, mut skipped) = (live.into_iter().peekable(), 0);
        for border in borders {
            let start = border + skipped;
            let mut end = start + for_gap;
            while let Some(origin) = live.next_if(|origin| stored_before(knowledge, origin) <= border) {
                places.live.push(LiveTrack::new(origin, border, end..end + for_track));
                end += for_track;
            }
            places.gaps.push(Gap { stored_before: border, positions: start..end });
            skipped += end - start;
        }
        places
    }

    /// The live track that an origin's next step goes in, which is opened if need be. `None` if there is no room.
    pub(crate) fn track_for(&mut self, knowledge: &Knowledge, origin: &Origin) -> Option<usize> {
        // A live origin's hash and length grow with every row, and all have the same recording.
        let found = self.live.binary_search_by(|track| {
            (&track.origin.trainer, &track.origin.view).cmp(&(&origin.trainer, &origin.view))
        });
        match found {
            Ok(track) => (!self.live[track].free().is_empty()).then_some(track),
            Err(track) => self.open(track, origin, stored_before(knowledge, origin)).map(|()| track),
        }
    }

    /// Puts a new track at this place in `live`, with some of the free positions between its neighbours.
    fn open(&mut self, place: usize, origin: &Origin, stored_before: u32) -> Option<()> {
        let (earlier, later) = self.live.split_at_mut(place);
        // Next to a stored recording of the same name, an origin's place depends on a hash that keeps changing.
        let stored_before = stored_before
            .max(earlier.last().map_or(0, |track| track.stored_before))
            .min(later.first().map_or(u32::MAX, |track| track.stored_before));
        let gap = self.gaps.get(self.gaps.partition_point(|gap| gap.stored_before < stored_before))?;
        let before = earlier.last_mut().filter(|track| track.stored_before == stored_before);
        let after = later.first().filter(|track| track.stored_before == stored_before);
        let start = before.as_ref().map_or(gap.positions.start, |track| track.free().start);
        let end = after.map_or(gap.positions.end, |track| track.room.start);
        // Numbered players tend to come in order, and halving would run out after twenty of them.
        let (free, part) = (end - start, (end - start) / PARTS_IN_ORDER);
        let border = match self.newest {
            Some(newest) if before.is_some() && newest + 1 == place => start + part,
            Some(newest) if after.is_some() && newest == place => end - part,
            _ => start + free / 2,
        };
        if (border - start).min(end - border) < LEAST_ROOM {
            return None;
        }
        if let Some(before) = before {
            before.room.end = border;
        }
        self.live.insert(place, LiveTrack::new(origin.clone(), stored_before, border..end));
        self.newest = Some(place);
        Some(())
    }

    /// How many positions the first gaps hold together.
    #[inline]
    fn skipped_by(&self, gaps: usize) -> u32 {
        self.gaps[..gaps].last().map_or(0, |gap| gap.positions.end - gap.stored_before)
    }

    #[inline]
    pub(crate) fn position(&self, step: StepId) -> Position {
        step.0 + self.skipped_by(self.gaps.partition_point(|gap| gap.stored_before <= step.0))
    }

    /// `None` if the step has been forgotten.
    #[inline]
    pub(crate) fn find(&self, position: Position) -> Option<Place> {
        let passed = self.gaps.partition_point(|gap| gap.positions.end <= position);
        if self.gaps.get(passed).is_none_or(|gap| position < gap.positions.start) {
            let id = StepId(position - self.skipped_by(passed));
            return (id.index() < self.stored.len()).then_some(Place::Stored(id));
        }
        let track = self.live.partition_point(|track| track.room.end <= position);
        let live = self.live.get(track)?;
        let offset = position.checked_sub(live.first)? as usize;
        (offset < live.steps.len()).then_some(Place::Live { track, offset })
    }

    #[inline]
    pub(crate) fn place(&self, position: Position) -> Place {
        self.find(position).expect("the tables hold only steps that exist")
    }

    #[inline(always)]
    pub(crate) fn placed(&self, position: Position) -> Placed {
        if self.gaps.is_empty() { self.stored[position as usize] } else { self.placed_among_gaps(position) }
    }

    /// One of a step's axes, or NaN.
    #[inline]
    pub(crate) fn axis(&self, position: Position, axis: usize) -> f64 {
        match self.place(position) {
            Place::Stored(step) => self.axes[axis][step.index()],
            Place::Live { track, offset } => self.live[track].steps[offset].parameters[axis],
        }
    }

    fn placed_among_gaps(&self, position: Position) -> Placed {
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
        let earlier = self.live.iter().take_while(|track| track.room.end <= position);
        let live_before = earlier.map(|track| track.steps.len() as u32).sum::<u32>();
        match self.place(position) {
            Place::Stored(id) => Step { id: StepId(id.0 + live_before), ..knowledge.step_at(id) },
            Place::Live { track, offset } => {
                let LiveTrack { origin, stored_before, steps, .. } = &self.live[track];
                let LiveStep { record, situations, parameters, after, .. } = &steps[offset];
                let id = StepId(stored_before + live_before + offset as u32);
                Step::new(id, after.is_some(), &knowledge.vocabulary, origin, record, situations, parameters)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::knowledge::RecordingHash;
    use crate::model::profile::Profile;

    /// How many of these trainers get a track, in the order of their names, before the positions run out.
    fn opened(trainers: impl Iterator<Item = usize>) -> usize {
        let origin = |trainer: String| Origin {
            trainer,
            recording: "live".to_owned(),
            hash: RecordingHash(0),
            view: String::new(),
            rows: 0,
            authored: false,
        };
        let knowledge = Knowledge::empty(&Profile::parse("recording.action = 'move'").unwrap());
        let mut places = Places::new(&knowledge, vec![origin("default".to_owned())]);
        let mut has_room =
            |number: &usize| places.track_for(&knowledge, &origin(format!("p{number:03}"))).is_some();
        let opened = trainers.take_while(&mut has_room).count();
        for pair in places.live.windows(2) {
            assert!(pair[0].origin < pair[1].origin && pair[0].room.end <= pair[1].room.start);
        }
        opened
    }

    #[test]
    fn a_gap_takes_a_hundred_tracks_in_order_or_scattered() {
        assert_eq!(opened(0..100), 100);
        assert_eq!(opened((0..100).rev()), 100);
        assert_eq!(opened((0..100).map(|number| number * 37 % 100)), 100);
        assert!(opened(0..1000) < 1000);
    }
}
