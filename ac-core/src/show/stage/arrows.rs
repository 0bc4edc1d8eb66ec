//! `[[stage.arrow]]`: where an action is aimed, whether it was done or only considered.

use super::inputs::{BoundInputs, Inputs, Number, When};
use super::parts::{pair, point, read_colour, when};
use super::{BoundStage, Colour, Point};
use crate::base::error::Result;
use crate::base::row::Row;
use crate::model::knowledge::Step;
use crate::model::profile::Profile;
use crate::model::profile::section::Entry;

const YELLOW: Colour = [0xf2, 0xd3, 0x52, 0xff];

/// Where an action is aimed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrow {
    /// Its tail.
    pub from: Point,
    /// Its head.
    pub to: Point,
    /// Its colour.
    pub colour: Colour,
}

#[derive(Clone, Debug)]
pub(super) struct ArrowPart {
    from: [Number; 2],
    to: [Number; 2],
    colour: Colour,
    when: When,
}

impl ArrowPart {
    pub(super) fn read(entry: Entry, inputs: &mut Inputs) -> Result<Self> {
        let section = entry.section()?.only(&["from", "to", "colour", "when"])?;
        Ok(Self {
            from: pair(section.require("from")?, inputs)?,
            to: pair(section.require("to")?, inputs)?,
            colour: section.optional("colour", read_colour)?.unwrap_or(YELLOW),
            when: when(section, inputs)?,
        })
    }

    fn show(&self, inputs: &BoundInputs, row: &Row) -> Option<Arrow> {
        if !inputs.holds(&self.when, row) {
            return None;
        }
        Some(Arrow {
            from: point(self.from, inputs, row)?,
            to: point(self.to, inputs, row)?,
            colour: self.colour,
        })
    }
}

impl BoundStage {
    /// Whether the stage has any arrows to draw.
    pub fn has_arrows(&self) -> bool {
        !self.stage.arrows.is_empty()
    }

    /// The arrows of what was done on `row`.
    pub fn arrows(&self, row: &Row) -> Vec<Arrow> {
        self.stage.arrows.iter().filter_map(|part| part.show(&self.inputs, row)).collect()
    }

    /// The arrows that `row` would have with the action and the parameters of each of these steps. None comes twice.
    pub fn arrows_of<'a>(
        &self,
        steps: impl IntoIterator<Item = Step<'a>>,
        row: &Row,
        profile: &Profile,
    ) -> Vec<Arrow> {
        let (mut imagined, mut arrows) = (row.clone(), Vec::new());
        for step in steps {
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
    let (settings, columns) = (profile.recording(), row.columns().clone());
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
