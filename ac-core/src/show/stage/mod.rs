//! A profile's `[stage]` table: how to draw a row of a recording without knowing the game.

mod arrows;
mod change;
mod inputs;
mod lineup;
mod parts;
mod places;
mod scene;
mod shapes;
mod sketch;
mod sprite;
mod table;
#[cfg(test)]
mod tests;

pub use change::{StageChange, StageList, StageSettings};
use inputs::BoundInputs;
pub use lineup::Lineup;
pub use places::{Density, StepPlaces};
use scene::Colour;
pub(crate) use scene::Place;
pub use scene::{Arrow, Bar, Figure, Label, Outline, Pose, Scene, Shape, Side};
pub use shapes::ShapeKind;
pub use sketch::Sketch;
pub use sprite::Sprite;
use table::StageTable;

use crate::base::error::Result;
use crate::import::Table;
use crate::model::profile::Profile;

/// A stage for one recording.
#[derive(Clone, Debug)]
pub struct Stage {
    /// The part of the world to show: left and right, then bottom and top.
    pub edges: [[f32; 2]; 2],
    /// The colour behind everything.
    pub background: Option<Colour>,
    /// Whether numbered axes are drawn.
    pub axes: bool,
    /// Whether lines are drawn between the tiles.
    pub grid: bool,
    /// Each figure's colour, and where it goes in the whole recording, if that is to be shaded.
    pub area: Vec<(Colour, Density)>,
    /// The recording's players, if it holds several.
    pub lineup: Option<Lineup>,
    parts: StageTable,
    inputs: BoundInputs,
}

impl Stage {
    /// `None` if the profile has nothing to draw. An error gives the line, and names any column that `table` lacks.
    pub fn new(profile: &Profile, table: &Table) -> Result<Option<Self>> {
        let Some(parts) = StageTable::of(profile)?.filter(|parts| !parts.is_empty()) else { return Ok(None) };
        let inputs = parts.inputs.bind(&table.columns)?;
        let (edges, area) = places::ground(&parts, &inputs, table);
        let lineup = Lineup::of(profile, table);
        let StageTable { background, axes, grid, .. } = parts;
        Ok(Some(Self { edges, background, axes, grid, area, lineup, parts, inputs }))
    }

    /// The sign of the world's y that is up on the screen.
    fn up(&self) -> f32 {
        (self.edges[1][1] - self.edges[1][0]).signum()
    }

    /// What to paint for a row of the recording. A `blind` test shows no words that could tell who is playing.
    pub fn scene(&self, table: &Table, number: usize, blind: bool) -> Scene {
        // A blind test plays through every row, and would flicker from one player's to the next.
        let steady = self.lineup.as_ref().filter(|lineup| blind && lineup.is_simultaneous);
        let number = steady.map_or(number, |lineup| lineup.step(0, number, 0));
        let (Self { parts, inputs, lineup, .. }, row) = (self, &table.row(number));
        let bars = parts.bars.iter().filter(|part| part.blind || !blind);
        let labels = parts.labels.iter().filter(|part| part.blind || !blind);
        let mut scene = Scene {
            shapes: parts.shapes.iter().filter_map(|part| part.show(inputs, row)).collect(),
            figures: parts.figures.iter().filter_map(|part| part.show(inputs, row, self.up())).collect(),
            bars: bars.filter_map(|part| part.show(inputs, row)).collect(),
            labels: labels.filter_map(|part| part.show(inputs, row)).collect(),
            ..Scene::default()
        };
        for figure in &mut scene.figures {
            let part = &parts.figures[figure.number];
            let past = self.past(number).take(part.trail + 1);
            figure.trail = past.map_while(|earlier| part.place(inputs, &table.row(earlier))).collect();
            if blind {
                figure.name = if figure.number == 0 { "?" } else { "" }.to_owned();
                figure.label.clear();
                figure.outline.iter_mut().for_each(|shape| shape.label.clear());
            }
        }
        for other in lineup.as_ref().map_or(number..number + 1, |lineup| lineup.frame(number)) {
            if !parts.arrows.is_empty() {
                scene.arrows.extend(self.lingering_arrows(table, other));
            }
            if let Some((lineup, player)) =
                lineup.as_ref().zip(parts.figures.first()).filter(|_| other != number)
            {
                let figure = player.show(inputs, &table.row(other), self.up());
                scene.others.extend(figure.map(|figure| (lineup.player_of(other), figure)));
            }
        }
        scene
    }

    /// This row and those before it, latest first. Other players' are passed over.
    fn past(&self, row: usize) -> Box<dyn Iterator<Item = usize> + '_> {
        match &self.lineup {
            Some(lineup) => Box::new(lineup.past(row)),
            None => Box::new((0..=row).rev()),
        }
    }
}
