//! Places and directions in the ring.

use std::ops::{Add, Neg, Sub};

use super::{BODY_RADIUS, RING_REACH};

/// How far from the ring's centre a boxer's centre can go.
const LIMIT: i32 = RING_REACH - BODY_RADIUS;
/// The length of a direction.
const UNIT: i32 = 1000;

/// A place or a movement in millimetres, or a direction of length 1,000. `y` grows downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    /// To the right.
    pub x: i32,
    /// Downwards.
    pub y: i32,
}

impl Point {
    pub(crate) fn length(self) -> i32 {
        ((self.x * self.x + self.y * self.y) as u32).isqrt() as i32
    }

    /// The direction, unless there is none.
    pub(crate) fn direction(self) -> Option<Self> {
        let length = self.length();
        (length > 0).then(|| Self { x: self.x * UNIT / length, y: self.y * UNIT / length })
    }

    /// A quarter turn to the right.
    pub(crate) fn to_right(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// The movement `ahead` along this direction and `right` across it.
    pub(crate) fn step(self, ahead: i32, right: i32) -> Self {
        Self { x: (self.x * ahead - self.y * right) / UNIT, y: (self.y * ahead + self.x * right) / UNIT }
    }

    /// How much of this movement goes along `direction`.
    pub(crate) fn along(self, direction: Self) -> i32 {
        (self.x * direction.x + self.y * direction.y) / UNIT
    }

    pub(crate) fn percent(self, percent: i32) -> Self {
        Self { x: self.x * percent / 100, y: self.y * percent / 100 }
    }

    /// The nearest place at which a boxer can stand.
    pub(crate) fn inside_ring(self) -> Self {
        Self { x: self.x.clamp(-LIMIT, LIMIT), y: self.y.clamp(-LIMIT, LIMIT) }
    }

    /// How far a boxer here can go in `direction` before touching the ropes.
    pub(crate) fn room(self, direction: Self) -> i32 {
        let axis = |at: i32, towards: i32| match towards {
            0 => i32::MAX,
            _ => (LIMIT - at * towards.signum()) * UNIT / towards.abs(),
        };
        axis(self.x, direction.x).min(axis(self.y, direction.y))
    }

    /// The direction of the nearest ropes, and a boxer's distance from them.
    pub(crate) fn nearest_ropes(self) -> (Self, i32) {
        match self.x.abs() >= self.y.abs() {
            true => (Self { x: if self.x < 0 { -UNIT } else { UNIT }, y: 0 }, LIMIT - self.x.abs()),
            false => (Self { x: 0, y: self.y.signum() * UNIT }, LIMIT - self.y.abs()),
        }
    }

    pub(crate) fn in_corner(self) -> bool {
        self.x.abs().min(self.y.abs()) > LIMIT - 600
    }

    /// The direction in whole degrees clockwise from the right, from 0 to 359, to within one degree.
    pub(crate) fn degrees(self) -> i32 {
        let (across, down) = (self.x.abs(), self.y.abs());
        // atan(t) is close to 45 t + 15.6 t (1 - t) degrees for t from 0 to 1.
        let slope = across.min(down) * UNIT / across.max(down).max(1);
        let octant = (45 * slope + slope * (UNIT - slope) / 64 + UNIT / 2) / UNIT;
        let quadrant = if across >= down { octant } else { 90 - octant };
        let half = if self.x >= 0 { quadrant } else { 180 - quadrant };
        if self.y >= 0 { half } else { (360 - half) % 360 }
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn degrees_agree_with_trigonometry() {
        for degrees in 0..360 {
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            let found = Point { x: (cos * 1000.0) as i32, y: (sin * 1000.0) as i32 }.degrees();
            assert!(matches!((found - degrees).abs(), 0 | 1 | 359), "{degrees} came out as {found}");
        }
    }

    #[test]
    fn room_is_measured_along_the_direction() {
        let place = Point { x: LIMIT - 300, y: 0 };
        assert_eq!(place.room(Point { x: 1000, y: 0 }), 300);
        assert_eq!(place.room(Point { x: 600, y: 800 }), 500);
        assert_eq!(place.room(Point { x: -1000, y: 0 }), 2 * LIMIT - 300);
    }
}
