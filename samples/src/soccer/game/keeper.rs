//! The goalkeepers, whom the game plays alike for every team. Each function is given the pitch as their side sees it.

use super::{GOAL, HALF_GOAL, Pitch, Position, Side, Vector};

const SPEED: f64 = 5.0;
/// How far from the middle of the goal a keeper waits.
const OUT: f64 = 1.8;
/// The frames that a keeper needs to see where a kick is going.
pub(super) const REACTION_FRAMES: u32 = 11;
/// A keeper comes for a slow ball that is this near to the goal.
const AREA: f64 = 6.0;

/// The velocity that the keeper wants.
pub(super) fn movement(pitch: &Pitch) -> Vector {
    let (keeper, ball) = (pitch.player((Side::Blue, Position::Keeper)), &pitch.ball);
    let mut place = -GOAL + (ball.at + GOAL).unit() * OUT;
    if pitch.holder.is_none() && pitch.restart.is_none() {
        if pitch.since_touch < REACTION_FRAMES {
            return Vector::ZERO;
        }
        if ball.velocity.x < -8.0 && ball.at.x > keeper.at.x {
            let crossing = ball.at.y + ball.velocity.y * (keeper.at.x - ball.at.x) / ball.velocity.x;
            place = Vector::new(keeper.at.x, crossing.clamp(-HALF_GOAL, HALF_GOAL));
        } else if ball.at.distance(-GOAL) < AREA {
            place = ball.at;
        }
    }
    ((place - keeper.at) * 8.0).at_most(SPEED)
}

/// The team-mate who is most free, and whether the ball can reach them along the ground.
pub(super) fn receiver(pitch: &Pitch) -> (Position, bool) {
    let (mut best, mut best_worth) = ((Position::LeftDefender, false), f64::NEG_INFINITY);
    for position in Position::OUTFIELD {
        let place = pitch.player((Side::Blue, position)).at;
        let is_clear = pitch.clearance(Side::Red, pitch.ball.at, place) > 0.5;
        let worth = pitch.room(Side::Red, place).min(8.0) + if is_clear { 5.0 } else { 0.2 * place.x };
        if worth > best_worth {
            best = (position, is_clear);
            best_worth = worth;
        }
    }
    best
}
