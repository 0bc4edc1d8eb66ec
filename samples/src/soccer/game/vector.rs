//! Places and velocities on the pitch.

use std::ops::{Add, AddAssign, Mul, Neg, Sub};

/// A place or a velocity. Blue attacks towards higher `x`, and has higher `y` on its left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    /// Along the pitch.
    pub x: f64,
    /// Across it.
    pub y: f64,
}

impl Vector {
    /// The centre spot, or rest.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// The vector with these parts.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// Its length.
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// How far it is to `other`.
    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Its direction, of length 1. Zero stays zero.
    pub(crate) fn unit(self) -> Self {
        let length = self.length();
        if length > 1e-9 { self * (1.0 / length) } else { Self::ZERO }
    }

    /// Turned a quarter to the left.
    pub(crate) fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Shortened to `most`, if it is longer.
    pub(crate) fn at_most(self, most: f64) -> Self {
        if self.dot(self) > most * most { self.unit() * most } else { self }
    }

    /// The nearest place that is at least `margin` inside the lines.
    pub(crate) fn inside(self, margin: f64) -> Self {
        let (length, width) = (super::HALF_LENGTH - margin, super::HALF_WIDTH - margin);
        Self::new(self.x.clamp(-length, length), self.y.clamp(-width, width))
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Vector {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}
