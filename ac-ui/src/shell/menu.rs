//! Filling a menu with commands, and the items that every window has.

use egui::{Button, Ui};

use super::{Opening, Shell, ShellCommand, command::with_shared_keys};
use crate::{
    document::{Document, Saving},
    kit::{Shortcut, file_name},
    studio::Task,
};

/// A menu being filled.
pub struct Menu<'a, C> {
    /// For items that are not commands.
    pub ui: &'a mut Ui,
    shortcuts: Vec<Shortcut<C>>,
    chosen: &'a mut Vec<C>,
}

impl<'a, C: From<ShellCommand> + Clone + PartialEq> Menu<'a, C> {
    /// The command of an item that is clicked is added to `chosen`.
    pub fn new(ui: &'a mut Ui, shortcuts: &[Shortcut<C>], chosen: &'a mut Vec<C>) -> Self {
        Self { ui, shortcuts: with_shared_keys(shortcuts), chosen }
    }

    /// Items that take their labels and keys from the table of shortcuts.
    pub fn keyed(&mut self, enabled: bool, commands: impl IntoIterator<Item = impl Into<C>>) {
        for command in commands.into_iter().map(Into::into) {
            let Some(shortcut) = self.shortcuts.iter().find(|it| it.command == command) else { continue };
            let keys = self.ui.ctx().format_shortcut(&shortcut.keys);
            if self.ui.add_enabled(enabled, Button::new(shortcut.label).shortcut_text(keys)).clicked() {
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

    /// The File menu, with the window's `own` items before the last. It is told whether knowledge is open.
    pub fn file(mut self, shell: &Shell<C>, own: impl FnOnce(&mut Self, bool)) {
        let is_open = shell.document().is_some();
        self.keyed(true, [ShellCommand::Studio(Task::NewAgent(Vec::new()))]);
        self.plain(is_open, "Add recordings…", ShellCommand::Studio(Task::AddRecordings(Vec::new())));
        self.ui.separator();
        self.keyed(true, [ShellCommand::ChooseKnowledge]);
        self.ui.menu_button("Open recent", |ui| {
            if shell.workspace.recent.paths().is_empty() {
                ui.weak("Nothing yet");
            }
            for path in shell.workspace.recent.paths() {
                let item = Button::new(file_name(path))
                    .shortcut_text(path.parent().map(file_name).unwrap_or_default());
                if ui.add(item).on_hover_text(path.display().to_string()).clicked() {
                    self.chosen.push(ShellCommand::OpenFiles(vec![path.clone()]).into());
                }
            }
        });
        self.plain(is_open, "Open profile…", ShellCommand::ChooseProfile);
        self.plain(true, "Open the boxing sample", ShellCommand::Open(Opening::Sample));
        self.ui.separator();
        self.keyed(is_open, [ShellCommand::Save, ShellCommand::SaveAs(Saving::Knowledge)]);
        self.plain(is_open, "Save profile as…", ShellCommand::SaveAs(Saving::Profile));
        let is_edited = shell.document().is_some_and(|document| !document.listed().is_empty());
        self.plain(is_edited, "Save edits as…", ShellCommand::SaveAs(Saving::Edits));
        self.plain(is_open, "Ship…", ShellCommand::SaveAs(Saving::Shipped));
        self.ui.separator();
        own(&mut self, is_open);
        self.ui.separator();
        self.keyed(true, [ShellCommand::Quit]);
    }

    /// The buttons for the Attributes and Characters pages, and for the suite's `other` window.
    pub fn elsewhere(&mut self, shell: &Shell<C>, other: &str) {
        let is_open = shell.document().is_some();
        self.plain(
            is_open && !shell.studio.is_open(),
            "Attributes",
            ShellCommand::Studio(Task::Attributes(None)),
        );
        self.plain(is_open && !shell.studio.is_open(), "Characters", ShellCommand::Studio(Task::Characters));
        let verb = if shell.workspace.is_unsaved() { "Save and open" } else { "Open" };
        self.plain(is_open, &format!("{verb} in {other}"), ShellCommand::OpenInOtherWindow);
    }

    /// Undo and redo.
    pub fn history(&mut self, document: Option<&Document>) {
        self.keyed(document.and_then(Document::undoable).is_some(), [ShellCommand::Undo]);
        self.keyed(document.and_then(Document::redoable).is_some(), [ShellCommand::Redo]);
    }
}
