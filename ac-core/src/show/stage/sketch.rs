//! A shape in the hand: drawn, dragged and painted, and then written into the stage.

use super::change::{StageChange, StageFields, StageList};
use super::scene::{Figure, Outline, Place};
use super::shapes::ShapeKind;
use super::{Sprite, Stage};

/// A shape whose numbers depend on no column.
#[derive(Clone, Debug, PartialEq)]
pub struct Sketch {
    /// What its numbers mean.
    pub kind: ShapeKind,
    numbers: Vec<f32>,
}

impl Sketch {
    /// The shape that has these fields, unless it has a formula among its numbers.
    pub fn of(fields: &StageFields) -> Option<Self> {
        let (kind, text) = ShapeKind::ALL.iter().find_map(|&kind| Some((kind, fields.get(kind.key())?)))?;
        let list: toml_edit::Value = text.parse().ok()?;
        let number =
            |it: &toml_edit::Value| Some(it.as_float().or(it.as_integer().map(|it| it as f64))? as f32);
        Some(Self { kind, numbers: list.as_array()?.iter().map(number).collect::<Option<_>>()? })
    }

    /// One with no point yet.
    pub fn empty(kind: ShapeKind) -> Self {
        Self { kind, numbers: Vec::new() }
    }

    /// What a drag between two places draws.
    pub fn dragged(kind: ShapeKind, from: Place, to: Place) -> Self {
        let numbers = match kind {
            ShapeKind::Circle => vec![from[0], from[1], (to[0] - from[0]).hypot(to[1] - from[1])],
            _ => [from, to].concat(),
        };
        Self { kind, numbers }
    }

    /// `None` while it has too few points.
    pub fn outline(&self) -> Option<Outline> {
        self.kind.lack(self.numbers.len()).is_none().then(|| self.kind.outline(&self.numbers))
    }

    /// The points by which its form is changed.
    pub fn handles(&self) -> Vec<Place> {
        match (self.kind, &self.numbers[..]) {
            (ShapeKind::Tiles, _) => Vec::new(),
            (ShapeKind::Circle, &[x, y, radius]) => vec![[x + radius, y]],
            (_, numbers) => numbers.as_chunks().0.to_vec(),
        }
    }

    /// Puts one of the handles somewhere else. One past the last is a new one.
    pub fn set_handle(&mut self, handle: usize, to: Place) {
        if let (ShapeKind::Circle, &[x, y, _]) = (self.kind, &self.numbers[..]) {
            *self = Self::dragged(self.kind, [x, y], to);
        } else {
            self.numbers.splice(2 * handle..self.numbers.len().min(2 * handle + 2), to);
        }
    }

    /// Moves it by as much as lies between two places. Tiles move by whole steps.
    pub fn shift(&mut self, from: Place, to: Place) {
        let by = [0, 1].map(|axis| to[axis] - from[axis]);
        let by = if self.kind == ShapeKind::Tiles { by.map(f32::round) } else { by };
        for point in self.numbers.as_chunks_mut::<2>().0 {
            *point = [point[0] + by[0], point[1] + by[1]];
        }
    }

    /// Adds the tile at a place, or takes it out.
    pub fn paint(&mut self, place: Place, is_painted: bool) {
        let tile = place.map(f32::round);
        let others = self.numbers.as_chunks().0.iter().filter(|other| **other != tile);
        self.numbers = others.chain(is_painted.then_some(&tile)).flatten().copied().collect();
    }
}

impl Stage {
    /// A sketch's numbers as a shape's field, no finer than can be seen.
    pub fn fields_of(&self, sketch: &Sketch) -> StageFields {
        let decimals = (2.5 - self.span().log10()).clamp(0.0, 9.0) as i32;
        let scale = 10_f64.powi(decimals);
        let numbers =
            sketch.numbers.iter().map(|&it| ((f64::from(it) * scale).round() / scale + 0.0).to_string());
        [(sketch.kind.key().to_owned(), format!("[{}]", Vec::from_iter(numbers).join(", ")))].into()
    }

    /// The longer side of the view.
    fn span(&self) -> f32 {
        self.edges.iter().map(|[from, to]| (to - from).abs()).fold(0.0, f32::max)
    }

    /// Makes a picture a figure's look, or else the background, as large as fits.
    pub fn adding_picture(&self, sprite: Sprite, name: &str, figure: Option<&Figure>) -> StageChange {
        let (centre, room) = match figure {
            Some(figure) => ([0.0; 2], [figure.size.unwrap_or(self.span() / 10.0); 2]),
            None => (
                self.edges.map(|[from, to]| (from + to) / 2.0),
                self.edges.map(|[from, to]| (to - from).abs()),
            ),
        };
        let [width, height] = sprite.size.map(|side| side as f32);
        let scale = (room[0] / width).min(room[1] / height) / 2.0;
        let corner =
            |sign: f32| [centre[0] + sign * scale * width, centre[1] - sign * self.up() * scale * height];
        let fields = self.fields_of(&Sketch::dragged(ShapeKind::Box, corner(-1.0), corner(1.0)));
        let list = figure.map_or(StageList::Shape, |figure| StageList::Outline(figure.number));
        StageChange::AddPicture(list, fields, name.to_owned(), sprite)
    }

    /// Leaves a figure's outline, as it now stands, in the arena: a goal to reach, say.
    pub fn leaving_a_copy(&self, figure: &Figure) -> StageChange {
        let copies = figure.outline.iter().map(|shape| {
            let sketch = match &shape.outline {
                Outline::Line(points) => Sketch { kind: ShapeKind::Line, numbers: points.concat() },
                Outline::Polygon(corners) => Sketch { kind: ShapeKind::Polygon, numbers: corners.concat() },
                Outline::Tiles(centres) => Sketch { kind: ShapeKind::Tiles, numbers: centres.concat() },
                &Outline::Circle([x, y], radius) => {
                    Sketch { kind: ShapeKind::Circle, numbers: vec![x, y, radius] }
                }
            };
            let mut fields = self.fields_of(&sketch);
            fields.insert("colour".to_owned(), "#4cc38a70".to_owned());
            fields
        });
        StageChange::AddAll(StageList::Shape, copies.collect())
    }
}
