//! The menu bar.

use ac_core::words;
use ac_ui::{
    kit::shortcuts,
    play_it::Question,
    studio::{Listed, Task},
    theme,
};
use egui::{Align, Button, Label, Layout, MenuBar, RichText, Ui};

use super::GameViewer;
use crate::command::{Command, Mark, SHORTCUTS};

/// A menu being filled.
struct Menu<'a> {
    ui: &'a mut Ui,
    commands: &'a mut Vec<Command>,
}

impl Menu<'_> {
    /// Items that take their labels from the table of shortcuts.
    fn keyed(&mut self, enabled: bool, items: impl IntoIterator<Item = Command>) {
        self.commands
            .extend(items.into_iter().filter(|item| shortcuts::item(self.ui, SHORTCUTS, item, enabled)));
    }

    fn plain(&mut self, enabled: bool, label: &str, command: Command) {
        self.commands.extend(self.ui.add_enabled(enabled, Button::new(label)).clicked().then_some(command));
    }
}

impl GameViewer {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        MenuBar::new().ui(ui, |ui| {
            ui.menu_button("File", |ui| self.file_menu(Menu { ui, commands }));
            ui.add_enabled_ui(!self.studio.is_open(), |ui| {
                ui.menu_button("Edit", |ui| self.edit_menu(Menu { ui, commands }));
                ui.menu_button("Go", |ui| self.go_menu(Menu { ui, commands }));
                ui.menu_button("View", |ui| self.view_menu(Menu { ui, commands }));
                ui.menu_button("Tools", |ui| {
                    let mut menu = Menu { ui, commands };
                    menu.keyed(self.knowledge().is_some(), [Command::Trial(Question::BeforeAndAfter)]);
                    menu.plain(self.knowledge().is_some(), "Tune for me…", Command::Tune);
                    menu.plain(self.knowledge().is_some(), "Blind test…", Command::BlindTest);
                });
                ui.menu_button("Help", |ui| Menu { ui, commands }.keyed(true, [Command::Help]));
                ui.separator();
                ui.add_enabled_ui(self.knowledge().is_some(), |ui| self.agent_buttons(ui, commands));
            });
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let busy = if self.opening.is_some() { "Opening…   " } else { "" };
                ui.add(Label::new(RichText::new(format!("{busy}{}", self.summary())).weak()).truncate());
            });
        });
    }

    fn agent_buttons(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        ui.menu_button("Recordings", |ui| {
            ui.set_width(420.0);
            self.recording_list(ui, commands);
            ui.separator();
            let mut menu = Menu { ui, commands };
            menu.plain(true, "Follow another recording…", Command::OpenRecording);
            menu.plain(true, "Learn more recordings…", Command::Studio(Task::AddRecordings(Vec::new())));
        });
        let mut menu = Menu { ui, commands };
        menu.plain(true, "Attributes", Command::Studio(Task::Attributes));
        let label = if self.workspace.is_unsaved() {
            "Save and open in graph viewer"
        } else {
            "Open in graph viewer"
        };
        menu.plain(true, label, Command::OpenGraph);
    }

    /// The recordings that belong to the open knowledge.
    pub(super) fn recording_list(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let Some(document) = self.workspace.document() else { return };
        let current =
            self.session.as_ref().map(|session| session.game.table.log().name()).unwrap_or_default();
        match self.recordings.show(ui, document, &self.studio.library, &current) {
            Some(Listed::HeldOut(path)) => commands.push(Command::Open(vec![path])),
            Some(Listed::Learned(origin)) => commands.push(Command::Follow(origin)),
            None => {}
        }
    }

    fn summary(&self) -> String {
        let Some(document) = self.workspace.document() else { return String::new() };
        let unsaved = if document.is_unsaved() { ", not saved" } else { "" };
        let knowledge =
            format!("{} ({}{unsaved})", document.name(), words::count(document.knowledge().len(), "step"));
        match &self.session {
            Some(session) => format!("{knowledge} following {}", session.game.table.log().name()),
            None => knowledge,
        }
    }

    fn file_menu(&self, mut menu: Menu) {
        let open = self.knowledge().is_some();
        menu.keyed(true, [Command::Studio(Task::NewAgent(Vec::new()))]);
        menu.plain(open, "Add recordings…", Command::Studio(Task::AddRecordings(Vec::new())));
        menu.ui.separator();
        menu.keyed(true, [Command::OpenKnowledge]);
        menu.keyed(open, [Command::OpenRecording]);
        menu.plain(open, "Open profile…", Command::OpenProfile);
        let recent = menu.ui.menu_button("Open recent", |ui| self.workspace.recent.menu(ui)).inner.flatten();
        menu.commands.extend(recent.map(|path| Command::Open(vec![path])));
        menu.plain(true, "Open the boxing sample", Command::OpenSample);
        menu.ui.separator();
        menu.keyed(open, [Command::Save, Command::SaveAs]);
        menu.plain(open, "Save profile as…", Command::SaveProfileAs);
        let edited = self.workspace.document().is_some_and(|document| !document.edits().is_empty());
        menu.plain(edited, "Save bans and removals as…", Command::SaveEditsAs);
        menu.ui.separator();
        menu.keyed(true, [Command::Quit]);
    }

    fn edit_menu(&self, mut menu: Menu) {
        let document = self.workspace.document();
        menu.keyed(document.is_some_and(|document| document.undoable().is_some()), [Command::Undo]);
        menu.keyed(document.is_some_and(|document| document.redoable().is_some()), [Command::Redo]);
        menu.ui.separator();
        menu.keyed(self.session.is_some(), [Command::Find, Command::Bookmark]);
    }

    fn go_menu(&self, mut menu: Menu) {
        let open = self.session.is_some();
        menu.keyed(open, [Command::Play, Command::Faster(1), Command::Faster(-1)]);
        menu.ui.separator();
        menu.keyed(open, [Command::Next(Mark::Decision), Command::Previous(Mark::Decision)]);
        menu.keyed(open, [Command::Step(1), Command::Step(-1), Command::GoTo(0), Command::GoTo(usize::MAX)]);
        menu.ui.separator();
        let marks = [Mark::NoAnswer, Mark::Rejection, Mark::BrokenChain, Mark::Disagreement];
        menu.keyed(
            open,
            marks.into_iter().chain([Mark::Changed, Mark::Match, Mark::Bookmark]).map(Command::Next),
        );
        menu.ui.weak("With Shift: the previous one");
        menu.ui.separator();
        menu.keyed(!self.trail.is_empty(), [Command::Back]);
    }

    fn view_menu(&self, mut menu: Menu) {
        menu.keyed(self.session.is_some(), [Command::Zoom(1), Command::Zoom(-1)]);
        if menu.ui.checkbox(&mut { self.include_self }, "Include the recording's own steps").clicked() {
            menu.commands.push(Command::IncludeSelf);
        }
        menu.ui.separator();
        theme::menu(menu.ui, &self.store);
    }
}
