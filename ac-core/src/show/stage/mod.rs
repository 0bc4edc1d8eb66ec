//! A profile's `[stage]` table: how to draw a row of a recording without knowing the game.

mod arrows;
mod change;
mod inputs;
mod lineup;
mod parts;
mod places;
mod scene;

pub use arrows::Arrow;
use arrows::ArrowPart;
pub use change::{StageChange, StageFields, StageList};
use inputs::{BoundInputs, Inputs};
pub use lineup::Lineup;
use parts::{BarPart, FigurePart, LabelPart, ShapePart};
pub use places::{Density, StepPlaces};
pub use scene::{Bar, Colour, Figure, Label, Outline, Point, Pose, Scene, Shape, Side};

use crate::base::error::{ErrorKind, Result};
use crate::base::row::{Columns, Row};
use crate::model::profile::Profile;
use crate::model::profile::section::{Entry, Toml};

/// A checked `[stage]` table.
#[derive(Clone, Debug)]
pub struct Stage {
    /// The world's x at the left and right edges of the view.
    pub x: Option<[f32; 2]>,
    /// The world's y at the bottom and top edges of the view.
    pub y: Option<[f32; 2]>,
    /// Rows a second at normal speed.
    pub rate: Option<f64>,
    /// The colour behind everything.
    pub background: Option<Colour>,
    /// Whether numbered axes are drawn.
    pub axes: bool,
    /// Whether the places where the figures go in a recording are shaded.
    pub area: bool,
    /// Whether the view is turned upside down, for a world whose y grows downwards.
    pub flip_y: bool,
    inputs: Inputs,
    shapes: Vec<ShapePart>,
    figures: Vec<FigurePart>,
    arrows: Vec<ArrowPart>,
    bars: Vec<BarPart>,
    labels: Vec<LabelPart>,
}

impl Stage {
    /// The profile's stage, if it has one. Errors give the line.
    pub fn of(profile: &Profile) -> Result<Option<Self>> {
        let mut stage =
            Toml::parse(profile.text(), ErrorKind::Profile)?.root().optional("stage", Self::read)?;
        if let Some(stage) = &mut stage {
            stage.inputs.take_names(profile);
        }
        Ok(stage)
    }

    fn read(entry: Entry) -> Result<Self> {
        let keys = [
            "x",
            "y",
            "rate",
            "background",
            "axes",
            "area",
            "flip_y",
            "shape",
            "figure",
            "arrow",
            "bar",
            "label",
        ];
        let section = entry.section()?.only(&keys)?;
        let mut inputs = Inputs::default();
        let figures = section.each("figure", Ok)?.into_iter().enumerate();
        let is_bare = section.get("shape").is_none();
        Ok(Self {
            x: section.optional("x", read_range)?,
            y: section.optional("y", read_range)?,
            rate: section.optional("rate", read_rate)?,
            background: section.optional("background", parts::read_colour)?,
            axes: section.optional("axes", Entry::boolean)?.unwrap_or(is_bare),
            area: section.optional("area", Entry::boolean)?.unwrap_or(is_bare),
            flip_y: section.flag("flip_y")?,
            shapes: section.each("shape", |entry| ShapePart::read(entry, &mut inputs))?,
            figures: (figures.map(|(number, entry)| FigurePart::read(entry, number, &mut inputs)))
                .collect::<Result<_>>()?,
            arrows: section.each("arrow", |entry| ArrowPart::read(entry, &mut inputs))?,
            bars: section.each("bar", |entry| BarPart::read(entry, &mut inputs))?,
            labels: section.each("label", |entry| LabelPart::read(entry, &mut inputs))?,
            inputs,
        })
    }

    /// Whether it has nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.shapes.len() + self.figures.len() + self.bars.len() + self.labels.len() == 0
    }

    /// Finds the stage's columns in a recording. The error names the one that is not there, and its line.
    pub fn bind(self, columns: &Columns) -> Result<BoundStage> {
        Ok(BoundStage { inputs: self.inputs.bind(columns)?, stage: self })
    }
}

fn read_range(entry: Entry) -> Result<[f32; 2]> {
    let edges: Vec<f32> =
        entry.elements().iter().map(|edge| Ok(edge.number()? as f32)).collect::<Result<_>>()?;
    match edges[..] {
        [from, to] if (to - from).is_normal() => Ok([from, to]),
        _ => Err(entry.error(format!("`{}` must be two different numbers, such as [0, 100]", entry.key))),
    }
}

fn read_rate(entry: Entry) -> Result<f64> {
    match entry.number()? {
        rate @ 0.01..=10_000.0 => Ok(rate),
        _ => Err(entry.error("`rate` must be from 0.01 to 10,000 rows a second")),
    }
}

/// A stage for the rows of one recording.
#[derive(Clone, Debug)]
pub struct BoundStage {
    stage: Stage,
    inputs: BoundInputs,
}

impl BoundStage {
    /// Its settings.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// What to paint for `row`, which has the columns that the stage was bound to.
    pub fn scene(&self, row: &Row) -> Scene {
        let Self { stage, inputs } = self;
        Scene {
            shapes: stage.shapes.iter().filter_map(|part| part.show(inputs, row)).collect(),
            figures: stage.figures.iter().filter_map(|part| part.show(inputs, row)).collect(),
            bars: stage.bars.iter().filter_map(|part| part.show(inputs, row)).collect(),
            labels: stage.labels.iter().filter_map(|part| part.show(inputs, row)).collect(),
        }
    }

    /// Where each figure is, in order: quicker than a whole scene, for trails.
    pub fn places(&self, row: &Row) -> impl Iterator<Item = Option<Point>> {
        self.stage.figures.iter().map(move |part| part.place(&self.inputs, row))
    }
}
