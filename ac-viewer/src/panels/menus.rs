//! The menu bar, and the menu of a right click.

use ac_ui::{
    document::{Document, Saving},
    kit::{Recent, Store, shortcuts},
    studio::Task,
    theme,
};
use egui::{Button, MenuBar, Panel, Ui};

use super::Panels;
use crate::app::{Command, EditCommand, FileCommand, Next, Purpose, SHORTCUTS, ViewCommand, Viewing};

struct Menu<'a> {
    ui: &'a mut Ui,
    asked: &'a mut Vec<Command>,
}

impl Menu<'_> {
    /// An item that has a shortcut, and takes its label from there.
    fn keyed(&mut self, command: impl Into<Command>, enabled: bool) {
        let command = command.into();
        if shortcuts::item(self.ui, SHORTCUTS, &command, enabled) {
            self.asked.push(command);
        }
    }

    fn plain(&mut self, label: &str, command: impl Into<Command>, enabled: bool) {
        if self.ui.add_enabled(enabled, Button::new(label)).clicked() {
            self.asked.push(command.into());
        }
    }

    fn file(&mut self, recent: &Recent, open: bool, edited: bool) {
        self.keyed(Command::Studio(Task::NewAgent(Vec::new())), true);
        self.plain("Add recordings…", Command::Studio(Task::AddRecordings(Vec::new())), open);
        self.ui.separator();
        self.keyed(FileCommand::Ask(Purpose::Open), true);
        let chosen = self.ui.menu_button("Open recent", |ui| recent.menu(ui)).inner.flatten();
        self.asked.extend(chosen.map(|path| FileCommand::Leave(Next::File(path)).into()));
        self.plain("Open profile…", FileCommand::Ask(Purpose::Profile), open);
        self.plain("Open the boxing sample", FileCommand::Leave(Next::Sample), true);
        self.ui.separator();
        self.keyed(FileCommand::Save, open);
        self.keyed(FileCommand::SaveAs(Saving::Knowledge), open);
        self.plain("Save profile as…", FileCommand::SaveAs(Saving::Profile), open);
        self.ui.separator();
        self.keyed(FileCommand::Ask(Purpose::Merge), open);
        self.plain("Apply an edits file…", FileCommand::Ask(Purpose::ApplyEdits), open);
        self.plain("Save the history as edits…", FileCommand::SaveAs(Saving::Edits), edited);
        self.ui.separator();
        self.keyed(FileCommand::Ask(Purpose::Export("png")), open);
        self.plain("Export as SVG…", FileCommand::Ask(Purpose::Export("svg")), open);
        self.plain("Export as DOT…", FileCommand::Ask(Purpose::Export("dot")), open);
        self.ui.separator();
        self.keyed(FileCommand::Leave(Next::Quit), true);
    }

    fn edit(&mut self, document: Option<&Document>, selected: bool) {
        let history = document.map(Document::history);
        self.keyed(EditCommand::Undo, history.is_some_and(|history| history.done() > 0));
        self.keyed(EditCommand::Redo, history.is_some_and(|history| history.done() < history.labels().len()));
        self.ui.separator();
        self.keyed(Command::Search, history.is_some());
        self.keyed(ViewCommand::SelectAll, history.is_some());
        self.keyed(ViewCommand::Deselect, selected);
        self.ui.separator();
        self.changes(selected);
        self.ui.separator();
        self.plain("Author a sequence…", EditCommand::Author, history.is_some());
        self.plain("Prune…", Command::Tab(super::Tab::Prune), history.is_some());
        self.plain("Generalize…", EditCommand::Generalize, history.is_some());
    }

    fn changes(&mut self, selected: bool) {
        self.keyed(EditCommand::Remove, selected);
        self.keyed(EditCommand::Ban, selected);
        self.plain("Double its weight", EditCommand::Reweight(2.0), selected);
        self.plain("Halve its weight", EditCommand::Reweight(0.5), selected);
    }

    fn view(&mut self, viewing: &Viewing, selected: bool) {
        let open = viewing.view().is_some();
        self.keyed(ViewCommand::Frequent, open);
        self.keyed(ViewCommand::Overview, open);
        self.keyed(ViewCommand::Expand, selected);
        self.keyed(ViewCommand::OpenFiner, selected);
        self.keyed(ViewCommand::Back, viewing.can_go_back());
        self.ui.separator();
        for command in [ViewCommand::Fit, ViewCommand::ZoomIn, ViewCommand::ZoomOut] {
            self.keyed(command, open);
        }
        self.plain("Lay out again", ViewCommand::Arrange, open);
        self.plain("Unpin all nodes", ViewCommand::Unpin, open);
        self.ui.separator();
        self.keyed(Command::ToggleTable, open);
        self.keyed(Command::ToggleSidebar, open);
        self.ui.separator();
    }
}

impl Panels {
    pub(crate) fn menu_bar(
        &mut self,
        ui: &mut Ui,
        document: Option<&Document>,
        viewing: &Viewing,
        (recent, store): (&Recent, &Store),
        graph_is_hidden: bool,
        asked: &mut Vec<Command>,
    ) {
        let selected = !viewing.selection.steps().is_empty();
        let edited = document.is_some_and(|document| document.history().done() > 0);
        Panel::top("menu").show(ui, |ui| {
            MenuBar::new().ui(ui, |ui| {
                ui.spacing_mut().button_padding.x = 6.0;
                ui.menu_button("File", |ui| Menu { ui, asked }.file(recent, document.is_some(), edited));
                ui.add_enabled_ui(!graph_is_hidden, |ui| {
                    ui.menu_button("Edit", |ui| Menu { ui, asked }.edit(document, selected));
                    ui.menu_button("View", |ui| {
                        Menu { ui, asked }.view(viewing, selected);
                        theme::menu(ui, store);
                    });
                });
                ui.menu_button("Help", |ui| Menu { ui, asked }.keyed(Command::Shortcuts, true));
                ui.separator();
                let mut menu = Menu { ui, asked };
                menu.plain(
                    "Attributes",
                    Command::Studio(Task::Attributes),
                    document.is_some() && !graph_is_hidden,
                );
                let unsaved = document.is_some_and(Document::is_unsaved);
                let label = if unsaved { "Save and open in game viewer" } else { "Open in game viewer" };
                menu.plain(label, FileCommand::GameViewer, document.is_some());
                menu.plain("▶ Play it", Command::PlayIt, document.is_some() && !graph_is_hidden);
            });
        });
    }
}

/// What can be done with the selection.
pub(super) fn context_menu(ui: &mut Ui, selected: bool, asked: &mut Vec<Command>) {
    let mut menu = Menu { ui, asked };
    menu.keyed(ViewCommand::Expand, selected);
    menu.keyed(ViewCommand::OpenFiner, selected);
    menu.keyed(ViewCommand::Fit, true);
    menu.ui.separator();
    menu.changes(selected);
}
