//! The parts of the editor's window. They read the knowledge and the view, and ask for changes with commands.

mod author;
mod bars;
mod centre;
mod contrast;
mod generalize;
mod history;
mod inspector;
mod menus;
mod merged;
mod prune;
mod sequences;
mod sidebar;
mod table;
#[cfg(test)]
mod tests;
mod trainers;

use ac_core::{
    Graph,
    explore::{ActionSequence, Selection},
};
use ac_ui::{document::Document, shell, theme::Palette, widgets};
use egui::{Button, CentralPanel, Color32, Frame, Panel, ScrollArea, Ui};

use crate::{
    command::{Command, Tab, ViewCommand},
    view::{Settings, View},
    viewing::Viewing,
};

pub(crate) use author::Author;
pub(crate) use generalize::Generalize;
pub(crate) use menus::menu_bar;
pub(crate) use merged::{LastMerge, Sides};

/// What a panel reads, and where it puts its commands.
struct Desk<'a> {
    document: &'a Document,
    viewing: &'a Viewing,
    view: &'a View,
    settings: &'a Settings,
    asked: &'a mut Vec<Command>,
}

impl<'a> Desk<'a> {
    fn new(document: &'a Document, viewing: &'a Viewing, asked: &'a mut Vec<Command>) -> Option<Self> {
        Some(Self { document, viewing, view: viewing.view()?, settings: viewing.settings()?, asked })
    }

    fn graph(&self) -> &'a Graph {
        self.view.graph()
    }

    /// What to call an action.
    fn action(&self, name: &str) -> String {
        self.view.level.labels.get(name)
    }

    /// The colour of a trainer's bars.
    fn colour_of(&self, ui: &Ui, trainer: &str) -> Color32 {
        let number = self.view.level.overlap.trainers.iter().position(|other| other.name == trainer);
        Palette::of(ui).category(number.unwrap_or(usize::MAX))
    }

    /// Selects what a selector finds, and brings it into the picture.
    fn reveal(&mut self, selector: &str) {
        self.ask(ViewCommand::Reveal(
            Selection::search(&self.graph().knowledge, selector).unwrap_or_default(),
        ));
    }

    fn sequence(&self, sequence: &ActionSequence) -> String {
        sequence.actions.iter().map(|name| self.action(name)).collect::<Vec<_>>().join(" › ")
    }

    fn ask(&mut self, command: impl Into<Command>) {
        self.asked.push(command.into());
    }

    /// A button that asks for `command`.
    fn button(&mut self, ui: &mut Ui, label: &str, help: &str, command: impl Into<Command>) {
        if widgets::button(ui, label, help) {
            self.ask(command);
        }
    }
}

/// What the panels remember from frame to frame.
#[derive(Default)]
pub(crate) struct Panels {
    pub(crate) tab: Tab,
    pub(crate) table_open: bool,
    pub(crate) sidebar_closed: bool,
    pub(crate) focus_search: bool,
    pub(crate) last_merge: Option<LastMerge>,
    working_since: Option<f64>,
    /// The warnings about the profile that the user has hidden.
    dismissed: Vec<String>,
    search: bars::SearchBar,
    inspector: inspector::Inspector,
    sequences: sequences::Sequences,
    prune: prune::Pruning,
    trainers: trainers::Trainers,
    contrast: contrast::ContrastPage,
    table: table::Table,
}

impl Panels {
    /// For another file: only which panels are open carries over.
    pub(crate) fn after(earlier: &Self) -> Self {
        Self { table_open: earlier.table_open, sidebar_closed: earlier.sidebar_closed, ..Self::default() }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.table_open && self.table.is_busy()
            || self.tab == Tab::Sequences && self.sequences.is_busy()
            || self.tab == Tab::Contrast && self.contrast.is_busy()
            || self.tab == Tab::Trainers && self.trainers.is_busy()
            || self.tab == Tab::Prune && self.prune.is_busy()
    }

    /// Everything between the menu bar and the status bar.
    pub(crate) fn body(
        &mut self,
        ui: &mut Ui,
        document: Option<&Document>,
        viewing: &mut Viewing,
        busy: bool,
        asked: &mut Vec<Command>,
    ) {
        let Some(mut desk) = document.and_then(|document| Desk::new(document, viewing, asked)) else {
            CentralPanel::default().show(ui, |ui| {
                asked.extend(shell::welcome(ui, "No knowledge is open", busy, |_| {}).map(Command::Shell));
            });
            return;
        };
        let margins = Frame::side_top_panel(ui.style()).inner_margin(egui::Margin::symmetric(10, 6));
        Panel::right("tabs")
            .frame(margins)
            .default_size(318.0)
            .size_range(318.0..=560.0)
            .show(ui, |ui| self.tabs(ui, &mut desk));
        if !self.sidebar_closed {
            Panel::left("sidebar").frame(margins).default_size(196.0).size_range(196.0..=360.0).show(
                ui,
                |ui| {
                    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| sidebar::show(ui, &mut desk));
                },
            );
        }
        if self.table_open {
            Panel::bottom("table")
                .resizable(true)
                .default_size(200.0)
                .size_range(100.0..=420.0)
                .show(ui, |ui| self.table.show(ui, &mut desk));
        }
        Panel::top("toolbar").frame(margins).show(ui, |ui| self.toolbar(ui, &mut desk));
        Panel::bottom("legend").show(ui, |ui| centre::legend(ui, &desk));
        viewing.preview(self.prune.doomed(viewing.epoch).filter(|_| self.tab == Tab::Prune));
        CentralPanel::no_frame().show(ui, |ui| centre::canvas(ui, viewing, &mut self.tab, asked));
    }

    fn tabs(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            ui.spacing_mut().button_padding.x = 5.0;
            for tab in [Tab::Inspect, Tab::Sequences, Tab::Prune, Tab::Trainers, Tab::History] {
                let button = ui.add(Button::new(format!("{tab:?}")).frame_when_inactive(false));
                if tab == self.tab || (tab, self.tab) == (Tab::Trainers, Tab::Contrast) {
                    ui.painter().hline(
                        button.rect.x_range(),
                        button.rect.bottom() + 2.0,
                        (2.5, Palette::of(ui).accent),
                    );
                }
                if button.clicked() {
                    desk.ask(Command::Tab(tab));
                }
            }
        });
        ui.add_space(4.0);
        if matches!(self.tab, Tab::Trainers | Tab::Contrast) {
            contrast::page_switch(ui, self.tab, desk);
        }
        ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false).show(ui, |ui| match self.tab {
            Tab::Inspect => self.inspector.show(ui, desk),
            Tab::Sequences => self.sequences.show(ui, desk),
            Tab::Prune => self.prune.show(ui, desk),
            Tab::Trainers => {
                self.last_merge.take_if(|last| last.of(desk.document).is_some() && last.show(ui, desk));
                self.trainers.show(ui, desk);
            }
            Tab::Contrast => self.contrast.show(ui, desk),
            Tab::History => history::show(ui, desk),
        });
    }
}

/// A list that shows its `first` rows, and more at a click.
fn more_rows(
    ui: &mut Ui,
    id: impl std::hash::Hash + std::fmt::Debug,
    total: usize,
    first: usize,
    mut row: impl FnMut(&mut Ui, usize),
) {
    let id = ui.id().with((id, total));
    let shown = ui.data(|data| data.get_temp(id)).unwrap_or(first).min(total);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        (0..shown).for_each(|number| row(ui, number));
        if shown < total && ui.link(format!("{} more…", ac_core::words::thousands(total - shown))).clicked()
        {
            ui.data_mut(|data| data.insert_temp(id, shown + 30));
        }
    });
}
