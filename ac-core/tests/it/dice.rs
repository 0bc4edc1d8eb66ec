//! Seeded dice, so that the tests' games are the same every time.

pub(crate) struct Dice(fastrand::Rng);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// From 0 up to `sides`.
    pub(crate) fn roll(&mut self, sides: u64) -> i64 {
        self.0.u64(..sides) as i64
    }

    /// From 0 up to 1.
    pub(crate) fn share(&mut self) -> f64 {
        self.0.f32().into()
    }

    /// From -1 up to 1.
    pub(crate) fn signed(&mut self) -> f64 {
        2.0 * self.share() - 1.0
    }
}
