//! What an outfield player can do in a tick. Every direction is as the player's own team sees it.

use std::f64::consts::FRAC_1_SQRT_2;

use super::Vector;

/// One of the eight directions of a joystick. `Up` is towards the opponents' goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)] // Each is its name.
pub enum Heading {
    Up,
    UpLeft,
    Left,
    BackLeft,
    Back,
    BackRight,
    Right,
    UpRight,
}

impl Heading {
    pub(crate) const ALL: [Self; 8] = [
        Self::Up,
        Self::UpLeft,
        Self::Left,
        Self::BackLeft,
        Self::Back,
        Self::BackRight,
        Self::Right,
        Self::UpRight,
    ];

    pub(crate) fn vector(self) -> Vector {
        const SLANT: f64 = FRAC_1_SQRT_2;
        match self {
            Self::Up => Vector::new(1.0, 0.0),
            Self::UpLeft => Vector::new(SLANT, SLANT),
            Self::Left => Vector::new(0.0, 1.0),
            Self::BackLeft => Vector::new(-SLANT, SLANT),
            Self::Back => Vector::new(-1.0, 0.0),
            Self::BackRight => Vector::new(-SLANT, -SLANT),
            Self::Right => Vector::new(0.0, -1.0),
            Self::UpRight => Vector::new(SLANT, -SLANT),
        }
    }

    /// The heading that is nearest to a direction.
    pub(crate) fn towards(direction: Vector) -> Self {
        let mut best = Self::Up;
        for heading in Self::ALL {
            if heading.vector().dot(direction) > best.vector().dot(direction) {
                best = heading;
            }
        }
        best
    }
}

/// A team-mate, by how their position lies to one's own. A mirror image leaves these names as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mate {
    /// The other defender, or the other forward.
    Partner,
    /// The other player on the same flank.
    Flank,
    /// The player in the other line, on the other flank.
    Diagonal,
}

impl Mate {
    pub(crate) const ALL: [Self; 3] = [Self::Partner, Self::Flank, Self::Diagonal];
}

/// What a player does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Come to a stop.
    Stand,
    /// Run, or with the ball, dribble.
    Run(Heading),
    /// Try to take the ball from an opponent. A miss leaves the player off balance.
    Tackle,
    /// Pass along the ground.
    Pass(Mate),
    /// Pass through the air: slower and less exact, but over everyone between.
    Lob(Mate),
    /// Shoot at the goal.
    Shoot,
}

const NAMES: [(Action, &str); 17] = [
    (Action::Stand, "stand"),
    (Action::Run(Heading::Up), "up"),
    (Action::Run(Heading::UpLeft), "up_left"),
    (Action::Run(Heading::Left), "left"),
    (Action::Run(Heading::BackLeft), "back_left"),
    (Action::Run(Heading::Back), "back"),
    (Action::Run(Heading::BackRight), "back_right"),
    (Action::Run(Heading::Right), "right"),
    (Action::Run(Heading::UpRight), "up_right"),
    (Action::Tackle, "tackle"),
    (Action::Pass(Mate::Partner), "pass_partner"),
    (Action::Pass(Mate::Flank), "pass_flank"),
    (Action::Pass(Mate::Diagonal), "pass_diagonal"),
    (Action::Lob(Mate::Partner), "lob_partner"),
    (Action::Lob(Mate::Flank), "lob_flank"),
    (Action::Lob(Mate::Diagonal), "lob_diagonal"),
    (Action::Shoot, "shoot"),
];

impl Action {
    /// Every action.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        NAMES.iter().map(|(action, _)| *action)
    }

    /// Its name in recordings.
    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(action, _)| *action == self).map_or("", |(_, name)| name)
    }

    /// The action of this name.
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, known)| *known == name).map(|(action, _)| *action)
    }

    /// Whether it is a pass or a shot.
    pub fn is_kick(self) -> bool {
        matches!(self, Self::Pass(_) | Self::Lob(_) | Self::Shoot)
    }
}

/// An action with its parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Order {
    /// What to do.
    pub action: Action,
    /// Where a kick is aimed: this far from the team-mate, or from the middle of the goal.
    pub aim: Vector,
}

impl Order {
    /// A kick, aimed this far from its target.
    pub fn aimed(action: Action, aim: Vector) -> Self {
        Self { action, aim }
    }
}

impl From<Action> for Order {
    fn from(action: Action) -> Self {
        Self { action, aim: Vector::ZERO }
    }
}
