//! The numbers that go with an answer.

use super::chooser::Chooser;
use super::draw;
use crate::model::profile::LevelNumber;
use crate::play::index::{AxisSum, Rung, Tables};

impl Chooser {
    /// Gives `values` the parameters of the answer that `level` has just given.
    pub(crate) fn read_parameters(&mut self, index: &Tables, level: LevelNumber, values: &mut Vec<f64>) {
        self.read_borrowed_parameters(index, level, values);
        if let (Some(intent), Rung::Nearest(plan)) = (self.intent, &index.rungs[level.index()])
            && !self.search.is_corrected
        {
            let drawn = index.step(intent.position);
            let node = (!drawn.origin.authored).then_some(intent.node.0);
            self.search.adapt_parameters(index, plan.settings.adapt, (drawn.action_code, node), values);
        }
    }

    /// Likewise, before they are adapted: those of the drawn step, except that at a nearest level an axis is the mean
    /// over the chosen action's steps, by their votes.
    pub(super) fn read_borrowed_parameters(&self, index: &Tables, level: LevelNumber, values: &mut Vec<f64>) {
        let Some(intent) = self.intent else { return };
        let drawn = index.step(intent.position);
        values.extend(drawn.parameter_values());
        if !index.rungs[level.index()].is_nearest() || self.search.is_corrected {
            return;
        }
        let axes = index.knowledge.profile().recording.axes.len();
        for (axis, value) in values.iter_mut().enumerate().take(axes) {
            let mut sum = AxisSum::default();
            for piece in draw::kept(&self.search, drawn.action_code) {
                piece.add_axis(index, axis, &mut sum);
            }
            *value = sum.mean(*value);
        }
    }
}
