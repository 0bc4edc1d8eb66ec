//! The game's seeded random numbers.

/// SplitMix64. Whole numbers only, so that a seed gives the same match on every platform.
#[derive(Clone, Debug)]
pub(crate) struct Dice(u64);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The seed of the `part`th user of `seed`. Neighbouring seeds share none.
    pub(crate) fn derive(seed: u64, part: u64) -> u64 {
        Self(Self(seed).roll() ^ part).roll()
    }

    fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number from `low` to `high`, both included.
    pub(crate) fn between(&mut self, (low, high): (i32, i32)) -> i32 {
        low + (self.roll() % (high - low + 1) as u64) as i32
    }

    pub(crate) fn chance(&mut self, percent: i32) -> bool {
        self.between((0, 99)) < percent
    }

    /// A number from -1 to 1, most often near 0.
    pub(crate) fn spread(&mut self) -> f64 {
        f64::from(self.between((0, 1000)) - self.between((0, 1000))) / 1000.0
    }

    /// One of `choices`, by weight.
    pub(crate) fn pick<T: Copy>(&mut self, choices: &[(i32, T)]) -> T {
        let mut left = self.between((1, choices.iter().map(|choice| choice.0).sum()));
        let reached = |choice: &&(i32, T)| {
            left -= choice.0;
            left <= 0
        };
        choices.iter().find(reached).expect("the weights add up to the roll's limit").1
    }
}
