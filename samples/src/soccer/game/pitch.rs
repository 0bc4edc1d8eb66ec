//! Everything that can be seen of a match at one moment.

use super::{Action, Ball, FRAME, Mate, TACKLE_REACH, Vector};
use crate::common::Side;

const ACCELERATION: f64 = 14.0;
/// How fast a player turns, in radians a second.
const TURNING: f64 = 9.0;
/// A player can try a tackle from this far, though it cannot succeed from all of that.
const TACKLE_RANGE: f64 = TACKLE_REACH + 1.0;

impl Side {
    /// Turns a vector of the pitch into one as this side sees it, or back.
    pub(crate) fn turn(self, vector: Vector) -> Vector {
        if self == Self::Blue { vector } else { -vector }
    }
}

/// A player's place in the team.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Position {
    LeftDefender,
    RightDefender,
    LeftForward,
    RightForward,
    Keeper,
}

impl Position {
    /// Those that a team plays. The game plays the keeper.
    pub const OUTFIELD: [Self; 4] =
        [Self::LeftDefender, Self::RightDefender, Self::LeftForward, Self::RightForward];
    /// All five.
    pub const ALL: [Self; 5] =
        [Self::LeftDefender, Self::RightDefender, Self::LeftForward, Self::RightForward, Self::Keeper];

    /// Its name in recordings.
    pub fn name(self) -> &'static str {
        ["left_defender", "right_defender", "left_forward", "right_forward", "keeper"][self as usize]
    }

    /// Whether it is one of the two forwards.
    pub fn is_forward(self) -> bool {
        matches!(self, Self::LeftForward | Self::RightForward)
    }

    /// The sign of `y` on its flank.
    pub(crate) fn flank(self) -> f64 {
        if matches!(self, Self::LeftDefender | Self::LeftForward) { 1.0 } else { -1.0 }
    }

    /// An outfield player's team-mate.
    pub(crate) fn mate(self, mate: Mate) -> Self {
        // The lowest bit of an outfield position is its flank, and the next its line.
        let flipped = match mate {
            Mate::Partner => 0b01,
            Mate::Flank => 0b10,
            Mate::Diagonal => 0b11,
        };
        Self::OUTFIELD[(self as usize ^ flipped) % 4]
    }

    /// The opponent who plays in the same part of the pitch: for the left defender, their right forward.
    pub(crate) fn opposite(self) -> Self {
        self.mate(Mate::Diagonal)
    }
}

/// Which of the ten players someone is.
pub type Shirt = (Side, Position);

/// One player's body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Player {
    /// Where they are.
    pub at: Vector,
    /// How they move.
    pub velocity: Vector,
    /// Where they face, of length 1.
    pub facing: Vector,
    /// The frames until they can act again, after a tackle.
    pub off_balance: u32,
}

impl Player {
    /// Plays one frame of trying to move at `wanted`.
    pub(super) fn run(&mut self, wanted: Vector) {
        self.velocity += (wanted - self.velocity).at_most(ACCELERATION * FRAME);
        self.at = (self.at + self.velocity * FRAME).inside(-1.0);
        self.off_balance = self.off_balance.saturating_sub(1);
    }

    /// Plays one frame of turning towards a direction.
    pub(super) fn turn(&mut self, direction: Vector) {
        let (direction, step) = (direction.unit(), TURNING * FRAME);
        if direction.distance(self.facing) <= step {
            self.facing = direction;
        } else if direction != Vector::ZERO {
            let leftwards = self.facing.left();
            self.facing = (self.facing + leftwards * step.copysign(leftwards.dot(direction))).unit();
        }
    }
}

/// How play goes on after the ball has left the pitch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Restart {
    KickOff,
    KickIn,
    Corner,
    GoalKick,
}

/// The players and the ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pitch {
    pub(super) teams: [[Player; 5]; 2],
    /// The ball.
    pub ball: Ball,
    /// Who has it, unless it is loose.
    pub holder: Option<Shirt>,
    /// Who touched it last, or is to take the restart.
    pub possession: Side,
    /// Until a restart is taken, only the side in possession may play the ball, and may not dribble it.
    pub restart: Option<Restart>,
    /// The frames since the ball was last taken, kicked or put down.
    pub since_touch: u32,
    /// Blue's goals and red's.
    pub goals: [u32; 2],
}

impl Pitch {
    /// One player.
    pub fn player(&self, (side, position): Shirt) -> &Player {
        &self.teams[side as usize][position as usize]
    }

    pub(crate) fn player_mut(&mut self, (side, position): Shirt) -> &mut Player {
        &mut self.teams[side as usize][position as usize]
    }

    /// A side's players, in the order of [`Position::ALL`].
    pub fn team(&self, side: Side) -> &[Player; 5] {
        &self.teams[side as usize]
    }

    /// The pitch as `side` sees it: as if it were blue. So both directions of play are one.
    #[must_use]
    pub fn seen_by(&self, side: Side) -> Self {
        let mut seen = *self;
        if side == Side::Blue {
            return seen;
        }
        seen.teams.reverse();
        seen.goals.reverse();
        for player in seen.teams.as_flattened_mut() {
            player.at = -player.at;
            player.velocity = -player.velocity;
            player.facing = -player.facing;
        }
        seen.ball.at = -self.ball.at;
        seen.ball.velocity = -self.ball.velocity;
        seen.holder = self.holder.map(|(side, position)| (side.other(), position));
        seen.possession = self.possession.other();
        seen
    }

    /// Whether the rules let a player do this now.
    pub fn is_legal(&self, shirt: Shirt, action: Action) -> bool {
        let has_ball = self.holder == Some(shirt);
        match action {
            Action::Stand => true,
            Action::Run(_) => !has_ball || self.restart.is_none(),
            Action::Tackle => self.can_tackle(shirt),
            Action::Pass(_) | Action::Lob(_) => has_ball,
            Action::Shoot => has_ball && self.restart.is_none(),
        }
    }

    fn can_tackle(&self, shirt: Shirt) -> bool {
        let Some((side, position)) = self.holder else { return false };
        side != shirt.0
            && position != Position::Keeper
            && self.restart.is_none()
            && self.player(shirt).at.distance(self.ball.at) <= TACKLE_RANGE
    }

    /// How far the nearest player of `side` is from a place.
    pub(crate) fn room(&self, side: Side, place: Vector) -> f64 {
        self.team(side).iter().map(|player| player.at.distance(place)).fold(f64::INFINITY, f64::min)
    }

    /// By how much a ground pass would clear the outfield players of `side`. Below 0, one of them can cut it out.
    pub(crate) fn clearance(&self, side: Side, from: Vector, to: Vector) -> f64 {
        /// How far a player runs while the ball rolls a metre.
        const CLOSING: f64 = 0.22;
        let (direction, length) = ((to - from).unit(), from.distance(to));
        let mut least = 5.0_f64;
        for player in &self.team(side)[..Position::OUTFIELD.len()] {
            let along = (player.at - from).dot(direction).min(length);
            if along > 0.0 {
                least = least.min(player.at.distance(from + direction * along) - CLOSING * along - 0.5);
            }
        }
        least
    }
}
