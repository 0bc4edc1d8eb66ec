//! The menu bar, and the menu of a right click.

use ac_ui::{
    document::Saving,
    shell::{self, Opening, Shell, ShellCommand},
    studio::Task,
    theme,
};
use egui::{MenuBar, Panel, Ui};

use crate::{
    command::{Command, EditCommand, FileCommand, Purpose, SHORTCUTS, Tab, ViewCommand},
    viewing::Viewing,
};

type Menu<'a> = shell::Menu<'a, Command>;

pub(crate) fn menu_bar(ui: &mut Ui, shell: &Shell<Command>, viewing: &Viewing, asked: &mut Vec<Command>) {
    let selected = !viewing.selection.steps().is_empty();
    let (open, shows_graph) = (shell.document().is_some(), !shell.studio.is_open());
    Panel::top("menu").show(ui, |ui| {
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            ui.menu_button("File", |ui| file(Menu::new(ui, SHORTCUTS, asked), shell));
            ui.add_enabled_ui(shows_graph, |ui| {
                ui.menu_button("Edit", |ui| edit(Menu::new(ui, SHORTCUTS, asked), shell, selected));
                ui.menu_button("View", |ui| {
                    view(Menu::new(ui, SHORTCUTS, asked), viewing, selected);
                    theme::menu(ui, &shell.store);
                });
            });
            ui.menu_button("Help", |ui| Menu::new(ui, SHORTCUTS, asked).keyed(true, [ShellCommand::Help]));
            ui.separator();
            let mut menu = Menu::new(ui, SHORTCUTS, asked);
            menu.plain(open && shows_graph, "Attributes", ShellCommand::Studio(Task::Attributes));
            let unsaved = shell.workspace.is_unsaved();
            let label = if unsaved { "Save and open in game viewer" } else { "Open in game viewer" };
            menu.plain(open, label, ShellCommand::OpenInOtherWindow);
            menu.plain(open && shows_graph, "▶ Play it", Command::PlayIt);
        });
    });
}

/// What can be done with the selection.
pub(super) fn context_menu(ui: &mut Ui, selected: bool, asked: &mut Vec<Command>) {
    let mut menu = Menu::new(ui, SHORTCUTS, asked);
    menu.keyed(selected, [ViewCommand::Expand, ViewCommand::OpenFiner]);
    menu.keyed(true, [ViewCommand::Fit]);
    menu.ui.separator();
    changes(&mut menu, selected);
}

fn file(mut menu: Menu, shell: &Shell<Command>) {
    let open = shell.document().is_some();
    menu.learning(open);
    menu.ui.separator();
    menu.keyed(true, [FileCommand::Ask(Purpose::Open)]);
    menu.recent(&shell.workspace.recent, |path| ShellCommand::open(path).into());
    menu.plain(open, "Open profile…", FileCommand::Ask(Purpose::Profile));
    menu.plain(true, "Open the boxing sample", ShellCommand::Open(Opening::Sample));
    menu.ui.separator();
    menu.saving(open);
    menu.plain(open, "Ship…", ShellCommand::SaveAs(Saving::Shipped));
    menu.ui.separator();
    menu.keyed(open, [FileCommand::Ask(Purpose::Merge)]);
    menu.plain(open, "Apply an edits file…", FileCommand::Ask(Purpose::ApplyEdits));
    menu.saving_edits(shell.document());
    menu.ui.separator();
    menu.keyed(open, [FileCommand::Ask(Purpose::Export("png"))]);
    menu.plain(open, "Export as SVG…", FileCommand::Ask(Purpose::Export("svg")));
    menu.plain(open, "Export as DOT…", FileCommand::Ask(Purpose::Export("dot")));
    menu.ui.separator();
    menu.keyed(true, [ShellCommand::Quit]);
}

fn edit(mut menu: Menu, shell: &Shell<Command>, selected: bool) {
    let open = shell.document().is_some();
    menu.history(shell.document());
    menu.ui.separator();
    menu.keyed(open, [Command::Search, ViewCommand::SelectAll.into()]);
    menu.keyed(selected, [ViewCommand::Deselect]);
    menu.ui.separator();
    changes(&mut menu, selected);
    menu.ui.separator();
    menu.plain(open, "Author a sequence…", EditCommand::Author);
    menu.plain(open, "Prune…", Command::Tab(Tab::Prune));
    menu.plain(open, "Generalize…", EditCommand::Generalize);
}

fn changes(menu: &mut Menu, selected: bool) {
    menu.keyed(selected, [EditCommand::Remove, EditCommand::Ban]);
    menu.plain(selected, "Double its weight", EditCommand::Reweight(2.0));
    menu.plain(selected, "Halve its weight", EditCommand::Reweight(0.5));
}

fn view(mut menu: Menu, viewing: &Viewing, selected: bool) {
    let open = viewing.view().is_some();
    menu.keyed(open, [ViewCommand::Frequent, ViewCommand::Overview]);
    menu.keyed(selected, [ViewCommand::Expand, ViewCommand::OpenFiner]);
    menu.keyed(viewing.can_go_back(), [ViewCommand::Back]);
    menu.ui.separator();
    menu.keyed(open, [ViewCommand::Fit, ViewCommand::ZoomIn, ViewCommand::ZoomOut]);
    menu.plain(open, "Lay out again", ViewCommand::Arrange);
    menu.plain(open, "Unpin all nodes", ViewCommand::Unpin);
    menu.ui.separator();
    menu.keyed(open, [Command::ToggleTable, Command::ToggleSidebar]);
    menu.ui.separator();
}
