//! What the recordings hold: a sketch of each column's values, and the first rows.

use ac_core::{
    draft::{ColumnSpread, Roles},
    import::Table,
    words,
};
use egui::{Label, Rect, RichText, ScrollArea, Sense, Ui, vec2};

use super::{chart, roles};
use crate::{theme::Palette, widgets};

const ROWS: usize = 200;
/// Columns beyond these are in the list, but not in the table.
const MOST_COLUMNS: usize = 150;

/// A column's histogram, or else its commonest values, on one line.
pub(super) fn sketch(ui: &mut Ui, spread: &ColumnSpread, is_category: bool) {
    let rows = spread.missing
        + spread.histogram.iter().sum::<usize>().max(spread.commonest.iter().map(|value| value.1).sum());
    let mut text = match spread.range.filter(|_| !is_category) {
        Some([least, most]) => {
            histogram(ui, &spread.histogram);
            format!("{} to {}", chart::short(least), chart::short(most))
        }
        None => {
            let values: Vec<String> =
                spread.commonest.iter().map(|(value, _)| words::excerpt(value)).collect();
            format!("{}: {}", words::count(spread.different, "value"), values.join(", "))
        }
    };
    if spread.missing > 0 && spread.range.is_some() {
        text += &format!(", {} empty", widgets::percent(spread.missing as f64 / rows as f64));
    }
    let label = Label::new(RichText::new(text).size(12.5)).truncate().show_tooltip_when_elided(false);
    ui.add(label).on_hover_ui(|ui| {
        for (value, rows) in &spread.commonest {
            ui.label(format!("{}: {}", words::excerpt(value), words::count(*rows, "row")));
        }
        if spread.missing > 0 {
            ui.weak(format!("empty: {}", words::count(spread.missing, "row")));
        }
    });
}

fn histogram(ui: &mut Ui, counts: &[usize]) {
    let (rect, _) = ui.allocate_exact_size(vec2(120.0, 18.0), Sense::hover());
    let (tallest, width) =
        (counts.iter().max().map_or(1.0, |&most| most as f32), rect.width() / counts.len() as f32);
    for (place, &count) in counts.iter().enumerate() {
        let (left, top) = (
            rect.left() + place as f32 * width,
            rect.bottom() - rect.height() * (count as f32 / tallest).sqrt(),
        );
        ui.painter().rect_filled(
            Rect::from_x_y_ranges(left..=left + width - 1.0, top..=rect.bottom()),
            0.0,
            Palette::of(ui).accent,
        );
    }
}

/// The first rows of a recording, under headings coloured by role.
pub(super) fn rows(ui: &mut Ui, table: &Table, roles: &Roles) {
    let palette = Palette::of(ui);
    let names: Vec<&str> = table.columns.names().take(MOST_COLUMNS).collect();
    ui.label(RichText::new(format!("The first rows of {}", table.log.name())).small().weak());
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = 17.0;
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    ScrollArea::horizontal().id_salt("preview").auto_shrink(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            for &name in &names {
                let role =
                    roles.columns.iter().find(|column| column.column == name).map(|column| column.role);
                let colour = role.map_or(palette.edge, |role| roles::colour(role, &palette));
                widgets::cell(
                    ui,
                    width_of(name),
                    RichText::new(words::excerpt(name)).size(12.5).color(colour),
                );
            }
        });
        let list = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        list.show_rows(ui, 17.0, table.rows.min(ROWS), |ui, rows| {
            for row in rows {
                ui.horizontal(|ui| {
                    for (column, name) in names.iter().enumerate() {
                        widgets::cell(
                            ui,
                            width_of(name),
                            RichText::new(words::excerpt(&table.name(row, column))).size(12.5).weak(),
                        );
                    }
                });
            }
        });
    });
}

fn width_of(name: &str) -> f32 {
    name.chars().count().clamp(10, 28) as f32 * 6.6
}
