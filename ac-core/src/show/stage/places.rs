//! Where on the stage things happen: in a recording, or in the steps of knowledge.

use std::collections::BTreeMap;

use super::{BoundStage, Point, Stage};
use crate::base::error::Result;
use crate::base::row::Row;
use crate::import::{Log, Table};
use crate::model::knowledge::{Knowledge, Origin, RecordingHash, Step};

impl BoundStage {
    /// Where the player, who is the first figure, stands on each of these rows.
    pub fn player_places(&self, table: &Table, rows: impl IntoIterator<Item = usize>) -> Vec<Option<Point>> {
        let (mut row, mut places) = (Row::new(table.columns()), Vec::new());
        for number in rows {
            table.fill(number, &mut row);
            places.push(self.places(&row).next().flatten());
        }
        places
    }
}

/// Where the player stood at each step of some knowledge. Only its recordings can tell that.
#[derive(Clone, Debug, Default)]
pub struct StepPlaces {
    by_row: BTreeMap<RecordingHash, Vec<Option<Point>>>,
    missing: Vec<String>,
}

impl StepPlaces {
    /// Reads each of the knowledge's recordings that `find` gives. It holds one in memory at a time.
    pub fn read(knowledge: &Knowledge, stage: &Stage, find: impl Fn(&Origin) -> Option<Log>) -> Result<Self> {
        let mut all = Self::default();
        for origin in knowledge.recordings().filter(|origin| !origin.authored) {
            if all.by_row.contains_key(&origin.hash) {
                continue;
            }
            let mut places = Vec::new();
            if let Some(log) = find(origin) {
                let table = Table::read(&log, &knowledge.profile().recording().form)?;
                let bound = stage.clone().bind(table.columns()).map_err(|error| error.in_file(log.path()))?;
                places = bound.player_places(&table, 0..table.len());
            } else {
                all.missing.push(origin.recording.clone());
            }
            all.by_row.insert(origin.hash, places);
        }
        Ok(all)
    }

    /// The names of the recordings that were not found.
    pub fn missing(&self) -> &[String] {
        &self.missing
    }

    /// `None` if the step's recording is missing, and for one that nobody played there: an authored or mirrored one.
    pub fn of(&self, step: Step) -> Option<Point> {
        let origin = step.origin();
        if origin.view.ends_with("mirrored") {
            return None;
        }
        *self.by_row.get(&origin.hash)?.get(step.row() as usize)?
    }
}

/// Places, counted on a grid over the stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Density {
    count: usize,
    /// Row by row, from the first edge of each axis.
    shares: Vec<f32>,
}

impl Density {
    /// The grid has this many points along each axis, the first and the last on the edges.
    pub const GRID: usize = 41;
    /// A place counts for the points that are fewer than this many apart from it, so that a map is smooth.
    const BLUR: f32 = 2.0;

    /// `edges` are the stage's, for x and for y. A place beyond them counts at the edge.
    pub fn new(edges: [[f32; 2]; 2], places: impl IntoIterator<Item = Point>) -> Self {
        let mut density = Self { count: 0, shares: vec![0.0; Self::GRID * Self::GRID] };
        for place in places {
            let [x, y] = [0, 1].map(|axis| {
                let [from, to] = edges[axis];
                ((place[axis] - from) / (to - from)).clamp(0.0, 1.0) * (Self::GRID - 1) as f32
            });
            for row in Self::around(y) {
                for column in Self::around(x) {
                    density.shares[row * Self::GRID + column] += Self::pull(column, x) * Self::pull(row, y);
                }
            }
            density.count += 1;
        }
        let total = density.shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        for share in &mut density.shares {
            *share /= total;
        }
        density
    }

    fn around(at: f32) -> std::ops::Range<usize> {
        (at - Self::BLUR).ceil().max(0.0) as usize..((at + Self::BLUR).ceil() as usize).min(Self::GRID)
    }

    fn pull(point: usize, at: f32) -> f32 {
        Self::BLUR - (point as f32 - at).abs()
    }

    /// How many places were counted.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Each point's share of them, row by row.
    pub fn shares(&self) -> &[f32] {
        &self.shares
    }

    /// The share that it has in common with another on the same grid: 1 for the same places, and 0 for none.
    pub fn overlap(&self, other: &Self) -> f32 {
        self.shares.iter().zip(&other.shares).map(|(ours, theirs)| ours.min(*theirs)).sum()
    }
}
