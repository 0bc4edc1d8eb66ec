//! The sortable table of action nodes.

use ac_core::{
    explore::{self, Column, NodeRow, Pick, Selection},
    words,
};
use egui::{Align, Button, Label, Layout, Sense, Ui};
use egui_extras::TableBuilder;

use super::{Desk, Tab, cached::Cached, describe};
use crate::{
    app::{Command, ViewCommand},
    widgets,
};

const COLUMNS: [(Column, &str, f32); 6] = [
    (Column::Action, "Action", 140.0),
    (Column::Steps, "Steps", 58.0),
    (Column::Odds, "Odds", 54.0),
    (Column::Weight, "Weight", 66.0),
    (Column::Duration, "Frames", 66.0),
    (Column::Situation, "Situation", 0.0),
];

#[derive(Default)]
pub(super) struct Table {
    by: Column,
    rising: bool,
    rows: Cached<(Column, bool, Vec<String>), Vec<NodeRow>>,
}

impl Table {
    pub(super) fn is_busy(&self) -> bool {
        self.rows.is_busy()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let (level, inputs) =
            (desk.view.level.clone(), (self.by, self.rising, desk.settings.hidden().to_vec()));
        let work = move |(by, rising, hidden): (_, bool, Vec<_>)| {
            Ok(explore::node_table(&level.graph, &hidden, by, !rising))
        };
        let rows =
            self.rows.get(ui.ctx(), desk.viewing.epoch, inputs, work).and_then(|rows| rows.as_deref().ok());
        let rows = rows.unwrap_or_default();
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().button_padding.x = 0.0;
        let mut table = TableBuilder::new(ui)
            .striped(true)
            .sense(Sense::click())
            .auto_shrink(false)
            .min_scrolled_height(0.0);
        for (.., width) in COLUMNS {
            let column = if width > 0.0 {
                egui_extras::Column::initial(width).resizable(true)
            } else {
                egui_extras::Column::remainder()
            };
            table = table.column(column.clip(true));
        }
        let table = table.cell_layout(Layout::left_to_right(Align::Center)).header(24.0, |mut header| {
            for (column, name, _) in COLUMNS {
                let arrow = if column != self.by {
                    ""
                } else if self.rising {
                    " ⏶"
                } else {
                    " ⏷"
                };
                header.col(|ui| {
                    let text = egui::RichText::new(format!("{name}{arrow}"))
                        .color(crate::theme::Palette::of(ui).accent);
                    if ui.add(Button::new(text).frame(false)).clicked() {
                        self.rising = if column == self.by {
                            !self.rising
                        } else {
                            matches!(column, Column::Action | Column::Situation)
                        };
                        self.by = column;
                        ui.ctx().request_repaint();
                    }
                });
            }
        });
        table.body(|body| {
            body.rows(20.0, rows.len(), |mut line| {
                let row = rows[line.index()];
                fill(&mut line, row, desk);
            })
        });
    }
}

fn fill(line: &mut egui_extras::TableRow<'_, '_>, row: NodeRow, desk: &mut Desk<'_>) {
    let graph = desk.graph();
    line.set_selected(desk.viewing.selection.steps().binary_search(&graph.steps_of(row.node)[0]).is_ok());
    let cells = [
        graph.action(row.node).to_owned(),
        words::thousands(row.steps),
        widgets::percent(row.odds),
        format!("{:.1}", row.weight),
        format!("{:.1}", row.duration),
        describe(graph, graph.action_nodes()[row.node.index()].situation, graph.attributes().iter().copied()),
    ];
    for cell in cells {
        line.col(|ui| drop(ui.add(Label::new(cell).truncate())));
    }
    if line.response().clicked() {
        desk.ask(ViewCommand::Reveal(Selection::of([Pick::action_node(graph, row.node)])));
        desk.ask(Command::Tab(Tab::Inspect));
    }
}
