//! The menu bar, and the menu of a right click.

use ac_core::picture::Focus;
use ac_ui::{
    shell::{self, Shell, ShellCommand},
    theme,
};
use egui::{MenuBar, Panel, Ui};

use crate::{
    command::{Command, EditCommand, Purpose, SHORTCUTS, Tab, ViewCommand},
    viewing::Viewing,
};

type Menu<'a> = shell::Menu<'a, Command>;

pub(crate) fn menu_bar(ui: &mut Ui, shell: &Shell<Command>, viewing: &Viewing, asked: &mut Vec<Command>) {
    let selected = !viewing.selection.steps.is_empty();
    let (open, shows_graph) = (shell.document().is_some(), !shell.studio.is_open());
    Panel::top("menu").show(ui, |ui| {
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            ui.menu_button("File", |ui| Menu::new(ui, SHORTCUTS, asked).file(shell, file));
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
            menu.elsewhere(shell, "game viewer");
            menu.plain(open && shows_graph, "▶ Play it", Command::PlayIt);
            menu.plain(open && shows_graph, "Practise", Command::Practise);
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

fn file(menu: &mut Menu, open: bool) {
    menu.keyed(open, [Command::Ask(Purpose::Merge)]);
    menu.plain(open, "Apply an edits file…", Command::Ask(Purpose::ApplyEdits));
    menu.ui.separator();
    menu.keyed(open, [Command::Ask(Purpose::Export("png"))]);
    menu.plain(open, "Export as SVG…", Command::Ask(Purpose::Export("svg")));
    menu.plain(open, "Export as DOT…", Command::Ask(Purpose::Export("dot")));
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
    menu.keyed(open, [Focus::Frequent, Focus::Whole].map(ViewCommand::Focus));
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
