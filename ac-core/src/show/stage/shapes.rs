//! The shapes of the arena and of figures' outlines: how each is read, and what it shows of a row.

use std::sync::Arc;

use super::inputs::{BoundInputs, Inputs, Number, Text, When};
use super::parts::{self, GREY};
use super::scene::{Colour, Outline, Shape};
use super::sprite::{Sprite, Sprites};
use crate::base::error::Result;
use crate::base::row::Row;
use crate::model::profile::section::Entry;

/// What a shape's numbers mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeKind {
    /// Two opposite corners.
    Box,
    /// Two or more points.
    Line,
    /// Three or more corners.
    Polygon,
    /// A centre and a radius.
    Circle,
    /// The centres of squares with sides of 1.
    Tiles,
}

impl ShapeKind {
    /// Every kind.
    pub const ALL: [Self; 5] = [Self::Box, Self::Line, Self::Polygon, Self::Circle, Self::Tiles];

    /// The key that holds the numbers.
    pub fn key(self) -> &'static str {
        match self {
            Self::Box => "box",
            Self::Line => "line",
            Self::Polygon => "polygon",
            Self::Circle => "circle",
            Self::Tiles => "tiles",
        }
    }

    /// What it needs, unless so many numbers will do.
    pub(super) fn lack(self, count: usize) -> Option<&'static str> {
        let paired = count.is_multiple_of(2);
        let (fits, wanted) = match self {
            Self::Box => (count == 4, "two corners: [x1, y1, x2, y2]"),
            Self::Line => (count >= 4 && paired, "two or more points: [x1, y1, x2, y2, …]"),
            Self::Polygon => (count >= 6 && paired, "three or more corners: [x1, y1, x2, y2, …]"),
            Self::Circle => (count == 3, "a centre and a radius: [x, y, radius]"),
            Self::Tiles => (count >= 2 && paired, "one or more places: [x1, y1, x2, y2, …]"),
        };
        (!fits).then_some(wanted)
    }

    /// The numbers must [suffice](Self::lack).
    pub(super) fn outline(self, n: &[f32]) -> Outline {
        match self {
            Self::Box => Outline::Polygon(vec![[n[0], n[1]], [n[2], n[1]], [n[2], n[3]], [n[0], n[3]]]),
            Self::Line => Outline::Line(n.as_chunks().0.to_vec()),
            Self::Polygon => Outline::Polygon(n.as_chunks().0.to_vec()),
            Self::Circle => Outline::Circle([n[0], n[1]], n[2].abs()),
            Self::Tiles => Outline::Tiles(n.as_chunks().0.to_vec()),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct ShapePart {
    number: usize,
    kind: ShapeKind,
    numbers: Vec<Number>,
    colour: Colour,
    filled: bool,
    width: f32,
    label: Text,
    holds: Text,
    picture: Option<Arc<Sprite>>,
    when: When,
}

impl ShapePart {
    /// Those whose picture was left out of a shipped file are passed over.
    pub(super) fn read_all(entries: Vec<Entry>, inputs: &mut Inputs, sprites: &Sprites) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for (number, entry) in entries.into_iter().enumerate() {
            if !sprites.is_empty() || entry.section()?.get("picture").is_none() {
                all.push(Self::read(entry, number, inputs, sprites)?);
            }
        }
        Ok(all)
    }

    fn read(entry: Entry, number: usize, inputs: &mut Inputs, sprites: &Sprites) -> Result<Self> {
        const KEYS: [&str; 7] = ["colour", "filled", "width", "label", "holds", "picture", "when"];
        let kinds = ShapeKind::ALL.map(ShapeKind::key);
        let section = entry.section()?.only(&[&kinds[..], &KEYS].concat())?;
        let formless =
            || section.error("a shape needs one of `box`, `line`, `polygon`, `circle` and `tiles`");
        let given = parts::one_of(section, &kinds)?.ok_or_else(formless)?;
        let kind = ShapeKind::ALL.into_iter().find(|kind| kind.key() == given.key).ok_or_else(formless)?;
        let numbers = section.each(given.key, |entry| inputs.number(entry))?;
        if let Some(wanted) = kind.lack(numbers.len()) {
            return Err(given.error(format!("`{}` must be {wanted}", given.key)));
        }
        let picture = section.optional("picture", |entry| match kind {
            ShapeKind::Box | ShapeKind::Tiles => sprites.named(entry),
            _ => Err(entry.error("only a box or tiles can have a picture")),
        });
        Ok(Self {
            number,
            kind,
            numbers,
            colour: parts::colour(section, GREY)?,
            filled: section.optional("filled", Entry::boolean)?.unwrap_or(true),
            width: section.optional("width", Entry::number)?.map_or(1.5, |it| it.clamp(0.0, 100.0) as f32),
            label: parts::text(section, "label", inputs)?,
            holds: parts::text(section, "holds", inputs)?,
            picture: picture?,
            when: parts::when(section, inputs)?,
        })
    }

    /// Where it is, unless that depends on the row.
    pub(super) fn fixed_outline(&self) -> Option<Outline> {
        let constant = |number: &Number| if let Number::Constant(it) = number { Some(*it) } else { None };
        Some(self.kind.outline(&self.numbers.iter().map(constant).collect::<Option<Vec<f32>>>()?))
    }

    pub(super) fn show(&self, inputs: &BoundInputs, row: &Row) -> Option<Shape> {
        inputs.holds(&self.when, row).then_some(())?;
        let numbers: Vec<f32> =
            self.numbers.iter().map(|&it| inputs.number(it, row)).collect::<Option<_>>()?;
        Some(Shape {
            number: self.number,
            outline: self.kind.outline(&numbers),
            colour: self.colour,
            filled: self.filled,
            width: self.width,
            label: inputs.text(&self.label, row),
            holds: parts::thing(inputs.text(&self.holds, row)),
            picture: self.picture.clone(),
        })
    }
}
