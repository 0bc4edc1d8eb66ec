//! An attribute's bins: their kind, their cuts on a histogram, and their labels.

use ac_core::{
    Attribute,
    attributes::{AttributeChange, Bins, Definition, Spread},
    limits, words,
};
use egui::Ui;

use super::{editor::Contents, work::Work};
use crate::{
    studio::chart,
    widgets::{self, fields},
};

const USUAL_BINS: usize = 5;
const USUAL_EVEN_BINS: usize = 32;

pub(super) fn show(
    ui: &mut Ui,
    attribute: &Attribute,
    definition: &Definition,
    contents: &Contents,
    work: &Work,
) -> Option<AttributeChange> {
    // What was asked for is shown at once, though it takes a moment to learn.
    let mut bins = &definition.bins;
    for change in work.pending() {
        if let AttributeChange::Bins(name, pending) = change
            && *name == attribute.name
        {
            bins = pending;
        }
    }
    let numbers = contents.numbers.as_ref().filter(|_| work.can_learn());
    let mut changed = numbers.and_then(|numbers| kind(ui, bins, numbers));
    match (bins, numbers) {
        (Bins::Cuts(cuts), Some(numbers)) => {
            let labels = if cuts.len() == attribute.cuts.len() { &attribute.labels[..] } else { &[] };
            changed = chart::histogram(ui, numbers, cuts, labels).map(Bins::Cuts).or(changed);
            chart::key(ui, numbers);
            let help = if cuts.len() > chart::MOST_HANDLES {
                "These are too many cuts to drag. Ask for fewer bins first."
            } else {
                "Drag a cut to move it, double-click to add one, and right-click one to remove it. A good cut lies where the colours change."
            };
            widgets::note(ui, help);
        }
        (Bins::Even(..), Some(numbers)) => {
            chart::ruled_histogram(ui, numbers, &attribute.cuts);
            chart::key(ui, numbers);
        }
        _ => {
            chart::key(ui, &contents.values);
            chart::value_rows(ui, &contents.values);
        }
    }
    if let Some(bins) = changed {
        return Some(AttributeChange::Bins(attribute.name.clone(), bins));
    }
    let has_table = matches!(definition.bins, Bins::Cuts(_)) && attribute.cuts.len() <= chart::MOST_HANDLES;
    has_table.then(|| table(ui, attribute, definition, &contents.values, work.can_learn()))?
}

/// The choice between a category, cuts and even bins, with the settings of the one chosen.
fn kind(ui: &mut Ui, bins: &Bins, numbers: &Spread) -> Option<Bins> {
    let mut changed = None;
    ui.horizontal(|ui| {
        widgets::cell(ui, 70.0, "Values");
        let category = ui.radio(*bins == Bins::None, "Each is its own kind");
        if category
            .on_hover_text("A category: for ids and codes, where 20 is no nearer to 21 than to 90")
            .clicked()
        {
            changed = Some(Bins::None);
        }
        if ui.radio(matches!(bins, Bins::Cuts(_)), "Bins with cuts").clicked()
            && !matches!(bins, Bins::Cuts(_))
        {
            changed = Some(Bins::Cuts(numbers.equal_cuts(USUAL_BINS)));
        }
        if ui.radio(matches!(bins, Bins::Even(..)), "Even bins").clicked() && !matches!(bins, Bins::Even(..))
        {
            changed = Some(Bins::Even(USUAL_EVEN_BINS, numbers.usual_range));
        }
        ui.add_space(12.0);
        match *bins {
            Bins::Cuts(ref cuts) => {
                if let Some(count) = bin_count(ui, cuts.len() + 1) {
                    changed = Some(Bins::Cuts(numbers.equal_cuts(count)));
                }
                ui.label("bins");
                if widgets::button(
                    ui,
                    "Fill them equally",
                    "Move the cuts so that each bin has as many steps",
                ) {
                    changed = Some(Bins::Cuts(numbers.equal_cuts(cuts.len() + 1)));
                }
            }
            Bins::Even(count, [low, high]) => {
                let count = bin_count(ui, count).unwrap_or(count);
                ui.label("bins from");
                let low = real(ui, "Start of the bins", low).unwrap_or(low);
                ui.label("to");
                let high = real(ui, "End of the bins", high).unwrap_or(high);
                changed.get_or_insert(Bins::Even(count, [low, high]));
            }
            _ => {}
        }
    });
    changed.filter(|changed| changed != bins)
}

fn bin_count(ui: &mut Ui, count: usize) -> Option<usize> {
    fields::number(ui, "Number of bins", count as u32, 2..=limits::CUTS as u32).map(|new| new as usize)
}

/// A field for a number, which gives it once it is typed.
fn real(ui: &mut Ui, name: &str, value: f64) -> Option<f64> {
    let typed = fields::text(ui, name, &value.to_string(), "", 64.0)?;
    typed.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// A row for each bin: where it starts, its label and its steps.
fn table(
    ui: &mut Ui,
    attribute: &Attribute,
    definition: &Definition,
    values: &Spread,
    can_learn: bool,
) -> Option<AttributeChange> {
    let (mut cuts, mut labels) = (attribute.cuts.clone(), attribute.labels.clone());
    let mut removed = None;
    ui.spacing_mut().item_spacing.y = 2.0;
    for (bin, label) in attribute.labels.iter().enumerate() {
        ui.horizontal(|ui| {
            widgets::cell(ui, 70.0, format!("Bin {}", bin + 1));
            widgets::column(ui, 160.0, |ui| {
                let Some(cut) = bin.checked_sub(1) else {
                    return drop(ui.weak(format!("under {}", attribute.cuts[0])));
                };
                if !can_learn {
                    ui.disable();
                }
                ui.weak("from");
                cuts[cut] =
                    real(ui, &format!("Cut {bin} of {}", attribute.name), cuts[cut]).unwrap_or(cuts[cut]);
                if attribute.cuts.len() > 1 && fields::cross(ui, "Remove this cut").clicked() {
                    removed = Some(cut);
                }
            });
            let name = format!("Label of bin {} of {}", bin + 1, attribute.name);
            let shown = if definition.has_labels { label.as_str() } else { "" };
            if let Some(typed) = fields::text(ui, &name, shown, "Give it a label", 180.0)
                .filter(|typed| !typed.trim().is_empty())
            {
                labels[bin] = typed;
            }
            let steps = values.bars.iter().find(|bar| bar.name == *label).map_or(0, |bar| bar.total);
            ui.weak(words::count(steps, "step"));
        });
    }
    if definition.has_labels && ui.button("Go by the cuts, without labels").clicked() {
        labels.clear();
    }
    if let Some(cut) = removed {
        cuts.remove(cut);
    }
    if cuts != attribute.cuts {
        return Some(AttributeChange::Bins(attribute.name.clone(), Bins::Cuts(cuts)));
    }
    (labels != attribute.labels).then(|| AttributeChange::Labels(attribute.name.clone(), labels))
}
