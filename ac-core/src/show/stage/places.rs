//! Where on the stage things happen: in a recording, or in the steps of knowledge.

use std::collections::BTreeMap;

use super::scene::{Colour, Place};
use super::{Stage, inputs::BoundInputs, parts::FigurePart, shapes::ShapePart, table::StageTable};
use crate::base::error::Result;
use crate::base::row::Row;
use crate::import::{Log, Table};
use crate::model::knowledge::{Knowledge, Origin, RecordingHash, Step};

/// How many rows are looked at to find where play happens.
const SAMPLED_ROWS: usize = 2000;

/// Where a figure is on each of these rows.
fn path(
    figure: &FigurePart,
    inputs: &BoundInputs,
    table: &Table,
    rows: impl Iterator<Item = usize>,
) -> Vec<Option<Place>> {
    let mut row = Row::new(&table.columns);
    let place = |number| {
        table.fill(number, &mut row);
        figure.place(inputs, &row)
    };
    rows.map(place).collect()
}

/// A stage's edges and its shaded area, which follow from its shapes and from where the figures go, unless the profile gives them.
pub(super) fn ground(
    parts: &StageTable,
    inputs: &BoundInputs,
    table: &Table,
) -> ([[f32; 2]; 2], Vec<(Colour, Density)>) {
    let is_needed = parts.area || parts.edges.contains(&None);
    let rows = (0..if is_needed { table.rows } else { 0 }).step_by(table.rows / SAMPLED_ROWS + 1);
    let paths = Vec::from_iter(parts.figures.iter().map(|figure| path(figure, inputs, table, rows.clone())));
    let along = |axis: usize| paths.iter().flatten().flatten().map(|place| place[axis]).collect();
    let fixed = parts.shapes.iter().filter_map(ShapePart::fixed_outline);
    let drawn = Vec::from_iter(fixed.flat_map(|outline| outline.extremes()));
    let in_view = |axis: usize| {
        drawn
            .iter()
            .fold(extent(along(axis)), |[low, high], place| [low.min(place[axis]), high.max(place[axis])])
    };
    let mut edges = [0, 1].map(|axis| parts.edges[axis].unwrap_or_else(|| in_view(axis)));
    if parts.flip_y {
        edges[1].reverse();
    }
    let is_inside =
        |place: &Place| edges.iter().zip(place).all(|([from, to], at)| (at - from) * (to - at) >= 0.0);
    let shaded = parts.figures.iter().zip(paths).filter(|_| parts.area);
    let area = shaded.map(|(figure, path)| {
        (figure.colour, Density::new(edges, path.into_iter().flatten().filter(is_inside)))
    });
    (edges, area.collect())
}

/// The range of `values`, with a margin, and without the few that are far out.
fn extent(mut values: Vec<f32>) -> [f32; 2] {
    values.sort_unstable_by(f32::total_cmp);
    let inner = &values[values.len() / 200..values.len() - values.len() / 200];
    let (low, high) = (inner.first().unwrap_or(&0.0), inner.last().unwrap_or(&0.0));
    let margin = if high > low { (high - low) * 0.15 } else { 1e-3 * low.abs().max(1.0) };
    [low - margin, high + margin]
}

impl Stage {
    /// Where the player, who is the first figure, stood at `steps` of some knowledge, and on `rows` of the recording.
    pub fn maps(&self, places: &StepPlaces, steps: &[Step], table: &Table, rows: &[usize]) -> [Density; 2] {
        let played =
            self.parts.figures.first().map(|player| path(player, &self.inputs, table, rows.iter().copied()));
        [
            Density::new(self.edges, steps.iter().filter_map(|&step| places.of(step))),
            Density::new(self.edges, played.into_iter().flatten().flatten()),
        ]
    }
}

/// Where the player stood at each step of some knowledge. Only its recordings can tell that.
#[derive(Clone, Debug, Default)]
pub struct StepPlaces {
    by_row: BTreeMap<RecordingHash, Vec<Option<Place>>>,
    /// The names of the recordings that were not found.
    pub missing: Vec<String>,
}

impl StepPlaces {
    /// Reads each of the knowledge's recordings that `find` gives. It holds one in memory at a time.
    pub fn read(knowledge: &Knowledge, find: impl Fn(&Origin) -> Option<Log>) -> Result<Self> {
        let mut all = Self::default();
        let Some(parts) = StageTable::of(knowledge.profile())? else { return Ok(all) };
        let Some(player) = parts.figures.first() else { return Ok(all) };
        for origin in knowledge.recordings().filter(|origin| !origin.authored) {
            if all.by_row.contains_key(&origin.hash) {
                continue;
            }
            let mut places = Vec::new();
            if let Some(log) = find(origin) {
                let table = Table::read(&log, &knowledge.profile().recording.form)?;
                let inputs = parts.inputs.bind(&table.columns).map_err(|error| error.in_file(log.path()))?;
                places = path(player, &inputs, &table, 0..table.rows);
            } else {
                all.missing.push(origin.recording.clone());
            }
            all.by_row.insert(origin.hash, places);
        }
        Ok(all)
    }

    /// `None` if the step's recording is missing, and for one that nobody played there: an authored or mirrored one.
    pub(super) fn of(&self, step: Step) -> Option<Place> {
        let origin = step.origin;
        if origin.is_mirrored() {
            return None;
        }
        *self.by_row.get(&origin.hash)?.get(step.row as usize)?
    }
}

/// Places, counted on a grid over the stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Density {
    /// How many places were counted.
    pub count: usize,
    /// Each point's share of them, row by row from the first edge of each axis. The grid is square, and its outer
    /// points lie on the edges.
    pub shares: Vec<f32>,
}

impl Density {
    /// The grid has this many points along each axis.
    const GRID: usize = 41;
    /// A place counts for the points that are fewer than this many apart from it, so that a map is smooth.
    const BLUR: f32 = 2.0;

    /// `edges` are the stage's, for x and for y. A place beyond them counts at the edge.
    pub(super) fn new(edges: [[f32; 2]; 2], places: impl IntoIterator<Item = Place>) -> Self {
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

    /// The share that it has in common with another on the same grid: 1 for the same places, and 0 for none.
    pub fn overlap(&self, other: &Self) -> f32 {
        self.shares.iter().zip(&other.shares).map(|(ours, theirs)| ours.min(*theirs)).sum()
    }
}
