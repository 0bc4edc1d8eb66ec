//! How the ball rolls and flies, and how hard it must be kicked to get somewhere.

use super::Vector;

const GRAVITY: f64 = 9.8;
/// How fast a rolling ball slows down.
const FRICTION: f64 = 4.0;
/// A bounce keeps these shares of the ball's speed: upwards, and along the ground.
const BOUNCE: f64 = 0.3;
const SKID: f64 = 0.5;
/// A ground pass arrives at this speed.
const ARRIVAL_SPEED: f64 = 10.0;
const SHOT_SPEED: f64 = 23.0;

/// The ball.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ball {
    /// Where it is.
    pub at: Vector,
    /// Its velocity over the ground.
    pub velocity: Vector,
    /// How high it is.
    pub height: f64,
    climb: f64,
}

impl Ball {
    /// A ball on the ground.
    pub(crate) fn rolling(at: Vector, velocity: Vector) -> Self {
        Self { at, velocity, height: 0.0, climb: 0.0 }
    }

    pub(crate) fn passed(at: Vector, target: Vector) -> Self {
        Self::rolling(at, (target - at).unit() * pass_speed(at.distance(target)))
    }

    /// A ball that will land on `target`.
    pub(crate) fn lobbed(at: Vector, target: Vector) -> Self {
        let seconds = Self::lob_time(at.distance(target));
        Self { at, velocity: (target - at) * (1.0 / seconds), height: 0.0, climb: GRAVITY * seconds / 2.0 }
    }

    pub(crate) fn shot(at: Vector, target: Vector) -> Self {
        Self::rolling(at, (target - at).unit() * SHOT_SPEED)
    }

    pub(crate) fn pass_time(distance: f64) -> f64 {
        (pass_speed(distance) - ARRIVAL_SPEED) / FRICTION
    }

    pub(crate) fn lob_time(distance: f64) -> f64 {
        1.15 + distance / 45.0
    }

    /// Lets it move freely.
    pub(crate) fn advance(&mut self, seconds: f64) {
        self.at += self.velocity * seconds;
        if self.height <= 0.0 && self.climb <= 0.0 {
            self.velocity = self.velocity - self.velocity.at_most(FRICTION * seconds);
            return;
        }
        self.height += (self.climb - GRAVITY * seconds / 2.0) * seconds;
        self.climb -= GRAVITY * seconds;
        if self.height <= 0.0 {
            self.height = 0.0;
            self.climb = if self.climb < -4.0 { -self.climb * BOUNCE } else { 0.0 };
            self.velocity = self.velocity * SKID;
        }
    }
}

fn pass_speed(distance: f64) -> f64 {
    (ARRIVAL_SPEED * ARRIVAL_SPEED + 2.0 * FRICTION * distance).sqrt()
}
