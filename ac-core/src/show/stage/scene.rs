//! What a stage shows of one row, ready to be painted.

/// A place in the game's world.
pub(super) type Place = [f32; 2];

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

/// A piece of the arena.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// Where it is.
    pub outline: Outline,
    /// Its colour.
    pub colour: Colour,
    /// Whether a closed shape is filled, and not only outlined.
    pub filled: bool,
    /// The width of its line, in screen points.
    pub width: f32,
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
