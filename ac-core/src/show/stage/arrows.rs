//! `[[stage.arrow]]`: where an action is aimed, whether it was done or only considered.

use super::{Arrow, Stage};
use crate::base::row::Row;
use crate::import::Table;
use crate::model::knowledge::Step;
use crate::model::profile::Profile;

/// An action's arrow fades over this many of its player's rows, so that it can be seen in play.
const LINGERING_ROWS: usize = 8;

impl Stage {
    fn arrows(&self, row: &Row) -> Vec<Arrow> {
        self.parts.arrows.iter().filter_map(|part| part.show(&self.inputs, row)).collect()
    }

    /// The arrows of the last thing that this row's player aimed, if that was lately.
    pub(super) fn lingering_arrows(&self, table: &Table, row: usize) -> Vec<Arrow> {
        for (age, earlier) in self.past(row).take(LINGERING_ROWS).enumerate() {
            let arrows = self.arrows(&table.row(earlier));
            if !arrows.is_empty() {
                let strength = 1.0 - age as f32 / LINGERING_ROWS as f32;
                return arrows.into_iter().map(|arrow| Arrow { strength, ..arrow }).collect();
            }
        }
        Vec::new()
    }

    /// The arrows that a row would have with the action and the parameters of each of these steps. None comes twice.
    pub fn considered<'a>(
        &self,
        table: &Table,
        row: usize,
        steps: impl IntoIterator<Item = Step<'a>>,
        profile: &Profile,
    ) -> Vec<Arrow> {
        let (mut imagined, mut arrows) = (table.row(row), Vec::new());
        for step in steps.into_iter().take_while(|_| !self.parts.arrows.is_empty()) {
            imagine(&mut imagined, step, profile);
            for arrow in self.arrows(&imagined) {
                if !arrows.contains(&arrow) {
                    arrows.push(arrow);
                }
            }
        }
        arrows
    }
}

/// Writes a step's action and parameters into a row.
fn imagine(row: &mut Row, step: Step, profile: &Profile) {
    let (settings, columns) = (&profile.recording, row.columns().clone());
    // An axis adds its bin to the action's name, but has a column of its own.
    let parts: Vec<&str> = (step.action().split('+'))
        .filter(|part| !settings.axes.iter().any(|axis| axis.parts.iter().any(|bin| bin == part)))
        .collect();
    if let Some(column) = settings.action.as_deref().and_then(|name| columns.find(name)) {
        row.set_text(column, &parts.join("+"));
    }
    if settings.action_parts.len() == parts.len() {
        for (name, part) in settings.action_parts.iter().zip(&parts) {
            if let Some(column) = columns.find(name) {
                row.set_text(column, part);
            }
        }
    }
    for button in &settings.buttons {
        if let Some(column) = columns.find(button) {
            row.set_number(column, f64::from(u8::from(parts.contains(&button.as_str()))));
        }
    }
    for name in settings.parameter_columns() {
        if let Some(column) = columns.find(name) {
            let value = step.parameters().find(|(known, _)| *known == name);
            row.set_number(column, value.map_or(f64::NAN, |(_, value)| value));
        }
    }
}
