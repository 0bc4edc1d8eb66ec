//! What a stage shows of one row, ready to be painted.

use std::sync::Arc;

use super::Sprite;

/// A place in the game's world.
pub(crate) type Place = [f32; 2];

/// Red, green, blue and opacity.
pub(super) type Colour = [u8; 4];

/// Everything to paint for one row, in order. What depends on a missing value is left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The arena.
    pub shapes: Vec<Shape>,
    /// The players, and whatever else moves.
    pub figures: Vec<Figure>,
    /// The other players of the same moment, as their own rows show them. Each has their number in the
    /// [`Lineup`](super::Lineup), unless the profile leaves them out.
    pub others: Vec<(Option<usize>, Figure)>,
    /// Where the players have just aimed.
    pub arrows: Vec<Arrow>,
    /// Health and the like.
    pub bars: Vec<Bar>,
    /// Scores and the like.
    pub labels: Vec<Label>,
}

/// A piece of the arena, or of a figure's outline.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// Which of its list it is, from 0.
    pub number: usize,
    /// Where it is.
    pub outline: Outline,
    /// Its colour.
    pub colour: Colour,
    /// Whether a closed shape is filled, and not only outlined.
    pub filled: bool,
    /// The width of its line, in screen points.
    pub width: f32,
    /// What is written on it. May be empty.
    pub label: String,
    /// What lies on it. May be empty.
    pub holds: String,
    /// What fills a box. Its top left is at the first corner.
    pub picture: Option<Arc<Sprite>>,
}

/// The form of a shape.
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    /// An open line through these points.
    Line(Vec<Place>),
    /// A convex polygon with these corners.
    Polygon(Vec<Place>),
    /// A centre and a radius.
    Circle(Place, f32),
    /// Squares with sides of 1, by their centres.
    Tiles(Vec<Place>),
}

impl Outline {
    /// The same with each of its points somewhere else.
    pub fn mapped(&self, to: impl Fn(Place) -> Place) -> Self {
        let all = |points: &[Place]| points.iter().copied().map(&to).collect();
        match self {
            Self::Line(points) => Self::Line(all(points)),
            Self::Polygon(corners) => Self::Polygon(all(corners)),
            Self::Circle(centre, radius) => Self::Circle(to(*centre), *radius),
            Self::Tiles(centres) => Self::Tiles(all(centres)),
        }
    }

    /// Where words go: its middle, or each tile's.
    pub fn middles(&self) -> Vec<Place> {
        match self {
            Self::Line(points) | Self::Polygon(points) => {
                vec![[0, 1].map(|axis| points.iter().map(|it| it[axis]).sum::<f32>() / points.len() as f32)]
            }
            Self::Circle(centre, _) => vec![*centre],
            Self::Tiles(centres) => centres.clone(),
        }
    }

    /// Points that together reach as far as it does along each axis.
    pub fn extremes(&self) -> Vec<Place> {
        let around = |&[x, y]: &Place, reach: f32| [[x - reach, y - reach], [x + reach, y + reach]];
        match self {
            Self::Line(points) | Self::Polygon(points) => points.clone(),
            Self::Circle(centre, radius) => around(centre, *radius).into(),
            Self::Tiles(centres) => centres.iter().flat_map(|centre| around(centre, 0.5)).collect(),
        }
    }

    /// Whether a place is inside it, or within `slack` of its line.
    pub fn covers(&self, [x, y]: Place, slack: f32) -> bool {
        let is_near = |&[[ax, ay], [bx, by]]: &[Place; 2]| {
            let (dx, dy) = (bx - ax, by - ay);
            let along = (((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
            (ax + along * dx - x).hypot(ay + along * dy - y) <= slack
        };
        match self {
            Self::Line(points) => points.array_windows().any(is_near),
            Self::Polygon(corners) => {
                let sides = corners.iter().zip(corners.iter().cycle().skip(1));
                let turns = sides.map(|(a, b)| (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]));
                turns.clone().all(|turn| turn > 0.0) || turns.clone().all(|turn| turn < 0.0)
            }
            Self::Circle([cx, cy], radius) => (cx - x).hypot(cy - y) <= radius + slack,
            Self::Tiles(centres) => centres.iter().any(|[cx, cy]| (cx - x).abs().max((cy - y).abs()) <= 0.5),
        }
    }
}

/// Something that moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// Which of the stage's figures it is, from 0. The first is the player.
    pub number: usize,
    /// A person's feet, or a disc's centre.
    pub at: Place,
    /// A person's pose; `None` for a disc.
    pub pose: Option<Pose>,
    /// A person's height or a disc's diameter, in world units.
    pub size: Option<f32>,
    /// The direction that it faces in the world, of length 1.
    pub facing: Option<Place>,
    /// Its colour.
    pub colour: Colour,
    /// May be empty.
    pub name: String,
    /// May be empty.
    pub label: String,
    /// The places on its path, latest first.
    pub trail: Vec<Place>,
    /// What it carries. May be empty.
    pub holds: String,
    /// The shapes that stand in place of its disc, where they now are in the world.
    pub outline: Vec<Shape>,
    /// Where its own x and y point in the world.
    pub(super) frame: [Place; 2],
}

impl Figure {
    /// A place in its own frame, in which it is at the origin and faces along x, as one in the world.
    pub fn to_world(&self, [x, y]: Place) -> Place {
        [0, 1].map(|axis| self.at[axis] + x * self.frame[0][axis] + y * self.frame[1][axis])
    }

    /// The other way round.
    pub fn to_own(&self, [x, y]: Place) -> Place {
        self.frame.map(|[dx, dy]| (x - self.at[0]) * dx + (y - self.at[1]) * dy)
    }
}

/// Where an action is aimed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrow {
    /// Its tail, then its head.
    pub ends: [Place; 2],
    /// Its colour.
    pub colour: Colour,
    /// From 1, when it is new, towards 0.
    pub strength: f32,
}

/// How a person seen from the side stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)] // Each is its name.
pub enum Pose {
    Stand,
    Walk,
    Jump,
    Crouch,
    WindUp,
    Strike,
    StrikeLow,
    StrikeUp,
    Guard,
    GuardLow,
    LeanBack,
    Hurt,
    Down,
}

/// A part of the stage's top edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Side {
    Left,
    Centre,
    Right,
}

/// A quantity with a range.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    /// What it measures.
    pub name: String,
    /// The quantity.
    pub value: f32,
    /// How full it is, from 0 to 1.
    pub share: f32,
    /// Where it is.
    pub side: Side,
    /// Its colour.
    pub colour: Colour,
}

/// A line of text.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// What it says.
    pub text: String,
    /// Where it is along the top, unless `at` is given.
    pub side: Side,
    /// Where it is in the world.
    pub at: Option<Place>,
    /// Its colour.
    pub colour: Colour,
}
