//! The menu bar.

use ac_core::words;
use ac_ui::{
    play_it::Question,
    shell::{self, ShellCommand},
    studio::{Listed, Task},
    theme, widgets,
};
use egui::{Label, MenuBar, RichText, Ui};

use super::GameViewer;
use crate::command::{Command, Mark, SHORTCUTS};

type Menu<'a> = shell::Menu<'a, Command>;

impl GameViewer {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        MenuBar::new().ui(ui, |ui| {
            ui.menu_button("File", |ui| {
                Menu::new(ui, SHORTCUTS, commands)
                    .file(&self.shell, |menu, open| menu.keyed(open, [Command::OpenRecording]))
            });
            ui.add_enabled_ui(!self.shell.studio.is_open(), |ui| {
                ui.menu_button("Edit", |ui| self.edit_menu(Menu::new(ui, SHORTCUTS, commands)));
                ui.menu_button("Go", |ui| self.go_menu(Menu::new(ui, SHORTCUTS, commands)));
                ui.menu_button("View", |ui| self.view_menu(Menu::new(ui, SHORTCUTS, commands)));
                ui.menu_button("Tools", |ui| {
                    let mut menu = Menu::new(ui, SHORTCUTS, commands);
                    menu.keyed(
                        self.knowledge().is_some(),
                        [Question::BeforeAndAfter, Question::Practise].map(Command::Trial),
                    );
                    menu.plain(self.knowledge().is_some(), "Tune for me…", Command::Tune);
                    menu.plain(self.knowledge().is_some(), "Blind test…", Command::BlindTest);
                });
                ui.menu_button("Help", |ui| {
                    Menu::new(ui, SHORTCUTS, commands).keyed(true, [ShellCommand::Help])
                });
                ui.separator();
                ui.add_enabled_ui(self.knowledge().is_some(), |ui| self.agent_buttons(ui, commands));
            });
            widgets::at_right(ui, |ui| {
                let busy = if self.is_opening() { "Opening…   " } else { "" };
                ui.add(Label::new(RichText::new(format!("{busy}{}", self.summary())).weak()).truncate());
            });
        });
    }

    fn agent_buttons(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        ui.menu_button("Recordings", |ui| {
            ui.set_width(420.0);
            self.recording_list(ui, commands);
            ui.separator();
            let mut menu = Menu::new(ui, SHORTCUTS, commands);
            menu.plain(true, "Follow another recording…", Command::OpenRecording);
            menu.plain(true, "Learn more recordings…", ShellCommand::Studio(Task::AddRecordings(Vec::new())));
        });
        Menu::new(ui, SHORTCUTS, commands).elsewhere(&self.shell, "graph viewer");
    }

    /// The recordings that belong to the open knowledge.
    pub(super) fn recording_list(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let Some(document) = self.shell.document() else { return };
        let current = self.session.as_ref().map(|session| session.game.table.log.name()).unwrap_or_default();
        match self.recordings.show(ui, document, &self.shell.studio.library, &current) {
            Some(Listed::HeldOut(path)) => commands.push(Command::open(path)),
            Some(Listed::Learned(origin)) => commands.push(Command::Follow(origin)),
            None => {}
        }
    }

    fn summary(&self) -> String {
        let Some(document) = self.shell.document() else { return String::new() };
        let unsaved = if document.is_unsaved() { ", not saved" } else { "" };
        let knowledge =
            format!("{} ({}{unsaved})", document.name(), words::count(document.knowledge().len(), "step"));
        match &self.session {
            Some(session) => format!("{knowledge} following {}", session.game.table.log.name()),
            None => knowledge,
        }
    }

    fn edit_menu(&self, mut menu: Menu) {
        menu.history(self.shell.document());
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
        menu.ticked(self.include_self, "Include the recording's own steps", Command::IncludeSelf);
        menu.ui.separator();
        theme::menu(menu.ui, &self.shell.store);
    }
}
