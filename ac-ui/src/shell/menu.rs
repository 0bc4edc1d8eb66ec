//! Filling a menu with commands, and the items that every window has.

use std::path::PathBuf;

use egui::{Button, Ui};

use super::ShellCommand;
use crate::{
    document::{Document, Saving},
    kit::{Recent, Shortcut, shortcuts},
    studio::Task,
};

/// A menu being filled.
pub struct Menu<'a, C> {
    /// For items that are not commands.
    pub ui: &'a mut Ui,
    shortcuts: &'a [Shortcut<C>],
    chosen: &'a mut Vec<C>,
}

impl<'a, C: From<ShellCommand> + PartialEq> Menu<'a, C> {
    /// The command of an item that is clicked is added to `chosen`.
    pub fn new(ui: &'a mut Ui, shortcuts: &'a [Shortcut<C>], chosen: &'a mut Vec<C>) -> Self {
        Self { ui, shortcuts, chosen }
    }

    /// Items that take their labels and keys from the table of shortcuts.
    pub fn keyed(&mut self, enabled: bool, commands: impl IntoIterator<Item = impl Into<C>>) {
        for command in commands.into_iter().map(Into::into) {
            if shortcuts::item(self.ui, self.shortcuts, &command, enabled) {
                self.chosen.push(command);
            }
        }
    }

    /// An item without a shortcut.
    pub fn plain(&mut self, enabled: bool, label: &str, command: impl Into<C>) {
        if self.ui.add_enabled(enabled, Button::new(label)).clicked() {
            self.chosen.push(command.into());
        }
    }

    /// An item with a tick, whose command switches it.
    pub fn ticked(&mut self, mut ticked: bool, label: &str, command: C) {
        if self.ui.checkbox(&mut ticked, label).clicked() {
            self.chosen.push(command);
        }
    }

    /// Making a new agent, and adding recordings to the open one.
    pub fn learning(&mut self, is_open: bool) {
        self.keyed(true, [ShellCommand::Studio(Task::NewAgent(Vec::new()))]);
        self.plain(is_open, "Add recordings…", ShellCommand::Studio(Task::AddRecordings(Vec::new())));
    }

    /// The files opened last.
    pub fn recent(&mut self, recent: &Recent, open: impl FnOnce(PathBuf) -> C) {
        let path = self.ui.menu_button("Open recent", |ui| recent.menu(ui)).inner.flatten();
        self.chosen.extend(path.map(open));
    }

    /// Saving the knowledge and its profile.
    pub fn saving(&mut self, is_open: bool) {
        self.keyed(is_open, [ShellCommand::Save, ShellCommand::SaveAs(Saving::Knowledge)]);
        self.plain(is_open, "Save profile as…", ShellCommand::SaveAs(Saving::Profile));
    }

    /// Saving the knowledge's edits, if it has any.
    pub fn saving_edits(&mut self, document: Option<&Document>) {
        let edited = document.is_some_and(|document| !document.listed().is_empty());
        self.plain(edited, "Save edits as…", ShellCommand::SaveAs(Saving::Edits));
    }

    /// Undo and redo.
    pub fn history(&mut self, document: Option<&Document>) {
        self.keyed(document.and_then(Document::undoable).is_some(), [ShellCommand::Undo]);
        self.keyed(document.and_then(Document::redoable).is_some(), [ShellCommand::Redo]);
    }
}
