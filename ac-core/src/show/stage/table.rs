//! Reading a profile's `[stage]` table.

use super::inputs::Inputs;
use super::parts::{self, ArrowPart, BarPart, FigurePart, LabelPart};
use super::scene::Colour;
use super::shapes::ShapePart;
use super::sprite::Sprites;
use crate::base::error::{ErrorKind, Result};
use crate::model::profile::Profile;
use crate::model::profile::section::{Entry, Toml};

/// A checked `[stage]` table. Its keys are those of the manual.
#[derive(Clone, Debug)]
pub(super) struct StageTable {
    /// The world's x at the left and right edges of the view, and its y at the bottom and top edges.
    pub(super) edges: [Option<[f32; 2]>; 2],
    pub(super) rate: Option<f64>,
    pub(super) background: Option<Colour>,
    pub(super) axes: bool,
    pub(super) area: bool,
    pub(super) flip_y: bool,
    pub(super) grid: bool,
    pub(super) inputs: Inputs,
    pub(super) shapes: Vec<ShapePart>,
    pub(super) figures: Vec<FigurePart>,
    pub(super) arrows: Vec<ArrowPart>,
    pub(super) bars: Vec<BarPart>,
    pub(super) labels: Vec<LabelPart>,
}

impl StageTable {
    /// The profile's stage, if it has one. Errors give the line.
    pub(super) fn of(profile: &Profile) -> Result<Option<Self>> {
        let mut stage =
            Toml::parse(&profile.text, ErrorKind::Profile)?.root().optional("stage", Self::read)?;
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
            "grid",
            "pictures",
            "shape",
            "figure",
            "arrow",
            "bar",
            "label",
        ];
        let section = entry.section()?.only(&keys)?;
        let mut inputs = Inputs::default();
        let figures = section.each("figure", Ok)?.into_iter().enumerate();
        let sprites = section.optional("pictures", Sprites::read)?.unwrap_or_default();
        let is_bare = section.get("shape").is_none();
        Ok(Self {
            edges: [section.optional("x", read_range)?, section.optional("y", read_range)?],
            rate: section.optional("rate", read_rate)?,
            background: section.optional("background", parts::read_colour)?,
            axes: section.optional("axes", Entry::boolean)?.unwrap_or(is_bare),
            area: section.optional("area", Entry::boolean)?.unwrap_or(is_bare),
            flip_y: section.flag("flip_y")?,
            grid: section.flag("grid")?,
            shapes: ShapePart::read_all(section.each("shape", Ok)?, &mut inputs, &sprites)?,
            figures: (figures.map(|(number, entry)| FigurePart::read(entry, number, &mut inputs, &sprites)))
                .collect::<Result<_>>()?,
            arrows: section.each("arrow", |entry| ArrowPart::read(entry, &mut inputs))?,
            bars: section.each("bar", |entry| BarPart::read(entry, &mut inputs))?,
            labels: section.each("label", |entry| LabelPart::read(entry, &mut inputs))?,
            inputs,
        })
    }

    /// Whether it has nothing to draw.
    pub(super) fn is_empty(&self) -> bool {
        self.shapes.len() + self.figures.len() + self.bars.len() + self.labels.len() == 0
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
