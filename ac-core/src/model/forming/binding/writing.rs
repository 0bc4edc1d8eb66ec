//! Writing an action into a row: the reverse of reading it.

use super::{Binding, IDLE};
use crate::base::row::Row;
use crate::model::knowledge::Step;

impl Binding {
    /// Makes the row one in which a step's action begins, with its parameters, for `duration` frames if a column says that.
    pub(crate) fn write_action(&self, row: &mut Row, step: Step, duration: u32) {
        let settings = &self.profile.recording;
        for (place, value) in step.parameter_values().enumerate() {
            row.set_number(self.parameters[place], value + self.origin(row, place));
        }
        let mut parts: Vec<&str> = step.action().split('+').collect();
        for (&column, name) in self.buttons.iter().zip(&settings.buttons) {
            row.set_number(column, f64::from(parts.contains(&name.as_str())));
        }
        let is_bin = |part: &str| settings.axes.iter().any(|axis| axis.parts.iter().any(|bin| bin == part));
        parts.retain(|part| !is_bin(part) && settings.buttons.iter().all(|button| button != part));
        if parts == [IDLE] && self.action.is_none() && (settings.idle_when_empty || !self.buttons.is_empty())
        {
            parts.clear();
        }
        // Empty columns add nothing to an action's name, so the first can hold all the rest of it.
        let mut name = parts.join("+");
        for &column in self.action.iter().chain(&self.action_parts) {
            row.set_text(column, &std::mem::take(&mut name));
        }
        self.duration.into_iter().for_each(|column| row.set_number(column, duration.into()));
        self.waited.iter().chain(&self.take_end).for_each(|&column| row.set_number(column, 0.0));
    }

    /// Makes the row one that can follow itself within a take.
    pub(crate) fn clear_take_start(&self, row: &mut Row) {
        self.reset.iter().chain(&self.take_start).for_each(|&column| row.set_number(column, 0.0));
    }
}
