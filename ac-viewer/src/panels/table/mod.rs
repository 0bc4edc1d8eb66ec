//! The sortable table of action nodes.

mod rows;
#[cfg(test)]
mod tests;

use ac_core::{
    explore::{Pick, Selection},
    words,
};
use ac_ui::{kit::Cached, theme::Palette, widgets};
use egui::{Align, Button, Label, Layout, RichText, ScrollArea, Sense, Ui};
use egui_extras::TableBuilder;

use rows::{NodeRow, SortKey, node_table};

use super::Desk;
use crate::command::{Command, Tab, ViewCommand};

const FIGURES: [(SortKey, &str, f32); 5] = [
    (SortKey::Action, "Action", 130.0),
    (SortKey::Steps, "Steps", 52.0),
    (SortKey::Odds, "Odds", 52.0),
    (SortKey::Weight, "Weight", 60.0),
    (SortKey::Duration, "Frames", 60.0),
];
/// Attributes beyond these are left to the inspector.
const MOST_ATTRIBUTES: usize = 60;

#[derive(Default)]
pub(super) struct Table {
    order: Order,
    rows: Cached<(Order, Vec<String>), Vec<NodeRow>>,
}

impl Table {
    pub(super) fn is_busy(&self) -> bool {
        self.rows.is_busy()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let names = &desk.graph().knowledge.profile().attributes;
        let attribute = |&at: &usize| {
            (
                SortKey::Attribute(at),
                names[at].name.as_str(),
                names[at].name.len().clamp(10, 24) as f32 * 7.0 + 8.0,
            )
        };
        let columns: Vec<_> = FIGURES
            .into_iter()
            .chain(desk.graph().grouping.attributes.iter().take(MOST_ATTRIBUTES).map(attribute))
            .collect();
        if columns.iter().all(|(column, ..)| *column != self.order.by) {
            self.order = Order::default();
        }
        let (level, inputs) = (desk.view.level.clone(), (self.order, desk.settings.hidden().to_vec()));
        let work = move |(order, hidden): (Order, Vec<_>), _: &_| {
            Ok(node_table(&level.graph, &hidden, order.by, !order.rising))
        };
        let rows =
            self.rows.get(ui.ctx(), desk.viewing.epoch, inputs, work).and_then(|rows| rows.as_deref().ok());
        let rows = rows.unwrap_or_default();
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().button_padding.x = 0.0;
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            let mut table = TableBuilder::new(ui)
                .id_salt(&desk.graph().grouping.attributes)
                .striped(true)
                .sense(Sense::click());
            for &(.., width) in &columns {
                table = table.column(egui_extras::Column::initial(width).resizable(true).clip(true));
            }
            let table = table.min_scrolled_height(0.0).cell_layout(Layout::left_to_right(Align::Center));
            let table = table.header(24.0, |mut header| {
                columns
                    .iter()
                    .for_each(|&(column, name, _)| _ = header.col(|ui| self.order.header(ui, column, name)));
            });
            table.body(|body| {
                body.rows(20.0, rows.len(), |mut line| {
                    let row = rows[line.index()];
                    fill(&mut line, row, desk);
                })
            });
        });
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Order {
    by: SortKey,
    rising: bool,
}

impl Order {
    fn header(&mut self, ui: &mut Ui, column: SortKey, name: &str) {
        let arrow = match self.rising {
            _ if column != self.by => "",
            true => " ⏶",
            false => " ⏷",
        };
        let text = RichText::new(format!("{name}{arrow}")).color(Palette::of(ui).accent);
        if ui.add(Button::new(text).frame(false)).clicked() {
            let is_name = matches!(column, SortKey::Action | SortKey::Attribute(_));
            *self = Self { by: column, rising: if column == self.by { !self.rising } else { is_name } };
            ui.ctx().request_repaint();
        }
    }
}

fn fill(line: &mut egui_extras::TableRow<'_, '_>, row: NodeRow, desk: &mut Desk<'_>) {
    let graph = desk.graph();
    let is_selected = desk.viewing.selection.steps.binary_search(&graph.steps_of(row.node)[0]).is_ok();
    line.set_selected(is_selected && !desk.viewing.is_search_selected());
    let cells = [
        desk.action(graph.action(row.node)),
        words::thousands(row.steps),
        if graph.action_nodes[row.node.index()].is_banned {
            "banned".to_owned()
        } else {
            widgets::percent(row.odds)
        },
        format!("{:.1}", row.weight),
        format!("{:.1}", row.duration),
    ];
    let situation = graph.action_nodes[row.node.index()].situation;
    let values = graph
        .grouping
        .attributes
        .iter()
        .take(MOST_ATTRIBUTES)
        .map(|&at| graph.knowledge.profile().shown_value(at, graph.value(situation, at)).into_owned());
    for cell in cells.into_iter().chain(values) {
        line.col(|ui| drop(ui.add(Label::new(cell).truncate())));
    }
    if line.response().clicked() {
        desk.ask(ViewCommand::Reveal(Selection::of(graph, [Pick::Action(row.node)])));
        desk.ask(Command::Tab(Tab::Inspect));
    }
}
