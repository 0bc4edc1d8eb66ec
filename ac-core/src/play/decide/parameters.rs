//! The numbers that go with an answer.

use super::chooser::Chooser;
use super::draw;
use crate::model::profile::LevelNumber;
use crate::play::index::{Rung, Tables};

/// Axes are averaged in these fractions. Whole numbers add up alike in any order, and so on every platform.
const FRACTIONS: f64 = (1 << 30) as f64;

impl Chooser {
    /// Gives `values` the parameters of the answer that `level` has just given: those of the drawn step, except that
    /// at a nearest level an axis is the mean over the chosen action's steps, by their votes.
    pub(crate) fn read_parameters(&self, index: &Tables, level: LevelNumber, values: &mut Vec<f64>) {
        let Some(intent) = self.intent else { return };
        let drawn = index.step(intent.position);
        values.extend(drawn.parameter_values());
        if !matches!(index.rungs[level.index()], Rung::Nearest(_)) {
            return;
        }
        let axes = index.knowledge.profile().recording().axes.len();
        for (axis, value) in values.iter_mut().enumerate().take(axes) {
            let (mut sum, mut total) = (0_i128, 0_i128);
            for piece in draw::kept(&self.search, drawn.action_code()) {
                for (position, votes) in piece.steps(index, &self.memory) {
                    let own = index.step(position).parameter_values().nth(axis);
                    if let Some(own) = own.filter(|own| !own.is_nan()) {
                        // Counting from the drawn step's value keeps it exact where all the steps agree.
                        sum += i128::from(((own - *value) * FRACTIONS) as i64) * i128::from(votes);
                        total += i128::from(votes);
                    }
                }
            }
            *value += sum.checked_div(total).unwrap_or(0) as f64 / FRACTIONS;
        }
    }
}
