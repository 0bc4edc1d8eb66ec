//! Points, boxes, and the room that text takes.

use std::ops::{Add, Mul, Sub};

use unicode_width::UnicodeWidthStr;

/// The distance between lines of text 12 high.
pub(crate) const LINE: f32 = 14.0;
/// The room above an action's label for its triangle.
pub(crate) const TRIANGLE: f32 = 22.0;

/// A position or a size. `y` grows downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// To the right.
    pub x: f32,
    /// Downwards.
    pub y: f32,
}

impl Point {
    pub(crate) const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub(crate) fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    /// The same direction with length 1; downwards if there is no direction.
    pub(crate) fn unit(self) -> Self {
        if self.length() > 1e-6 { self * self.length().recip() } else { Self::new(0.0, 1.0) }
    }

    /// Turned by a right angle.
    pub(crate) fn across(self) -> Self {
        Self::new(self.y, -self.x)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// An upright box.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Area {
    pub(crate) least: Point,
    pub(crate) most: Point,
}

impl Area {
    pub(crate) fn around(centre: Point, size: Point) -> Self {
        Self { least: centre - size * 0.5, most: centre + size * 0.5 }
    }

    /// The box of one line of text.
    pub(crate) fn of_text(centre: Point, text: &str) -> Self {
        Self::around(centre, Point::new(text_width(text), LINE))
    }

    pub(crate) fn size(self) -> Point {
        self.most - self.least
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            least: Point::new(self.least.x.min(other.least.x), self.least.y.min(other.least.y)),
            most: Point::new(self.most.x.max(other.most.x), self.most.y.max(other.most.y)),
        }
    }

    fn overlap(self, other: Self) -> f32 {
        let width = self.most.x.min(other.most.x) - self.least.x.max(other.least.x);
        let height = self.most.y.min(other.most.y) - self.least.y.max(other.least.y);
        width.max(0.0) * height.max(0.0)
    }
}

/// The first of the `places` where `text` covers least of what is `taken`, which it then joins.
pub(crate) fn place_text(
    text: &str,
    places: impl IntoIterator<Item = Point>,
    taken: &mut Vec<Area>,
) -> Point {
    let covered = |place| taken.iter().map(|area| area.overlap(Area::of_text(place, text))).sum::<f32>();
    let scored = places.into_iter().map(|place| (covered(place), place));
    let (_, best) = scored.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    taken.push(Area::of_text(best, text));
    best
}

/// A generous guess, since the font is up to whatever shows the picture.
pub(crate) fn text_width(text: &str) -> f32 {
    text.width() as f32 * 6.6
}

/// The size of an ellipse that holds `lines`.
pub(super) fn ellipse_around(lines: &[String]) -> Point {
    let half_height = lines.len() as f32 * LINE * 0.65 + 7.0;
    let half_widths = lines.iter().enumerate().map(|(number, line)| {
        let reach = (number as f32 - (lines.len() - 1) as f32 / 2.0).abs() * LINE + 4.0;
        text_width(line) / 2.0 / (1.0 - (reach / half_height).powi(2)).sqrt()
    });
    Point::new(half_widths.fold(16.0, f32::max) + 6.0, half_height) * 2.0
}

/// The size of a triangle with `lines` under it.
pub(super) fn triangle_above(lines: &[String]) -> Point {
    let width = lines.iter().map(|line| text_width(line)).fold(TRIANGLE, f32::max);
    Point::new(width + 8.0, TRIANGLE + lines.len() as f32 * LINE + 2.0)
}
