//! The Bookmarks page.

use ac_ui::widgets::{self, fields};
use egui::{ScrollArea, Ui};

use crate::{colours, command::Command, playhead::clock, session::Session};

pub(super) fn show(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    widgets::note(
        ui,
        "Press M to bookmark the decision in view. Save a bookmark as an expectation, and the command “ac-processor check” tells you when the agent stops behaving that way.",
    );
    let game = &session.game;
    ScrollArea::vertical().id_salt("bookmarks").auto_shrink(false).show(ui, |ui| {
        for (&row, name) in session.bookmarks.names() {
            widgets::card(ui, |ui| {
                ui.horizontal(|ui| {
                    if ui.link(clock(row, game.rate)).on_hover_text(format!("Go to row {row}")).clicked() {
                        commands.push(Command::GoTo(row));
                    }
                    widgets::at_right(ui, |ui| {
                        if ui.button("Remove").clicked() {
                            commands.push(Command::NameBookmark(row, None));
                        }
                        if ui
                            .add_enabled(game.moment_at(row).is_some(), egui::Button::new("Expect…"))
                            .clicked()
                        {
                            commands.push(Command::Expect(row));
                        }
                        let field = format!("Name of the bookmark at row {row}");
                        if let Some(name) = fields::text(ui, &field, name, "Name", ui.available_width()) {
                            // First, so that a click on “Expect…” or “Remove” in the same frame has the last word.
                            commands.insert(0, Command::NameBookmark(row, Some(name)));
                        }
                    });
                });
                if let Some(moment) = game.moment_at(row) {
                    ui.horizontal(|ui| {
                        colours::chip(ui, game.decision(moment).level, game.levels());
                        widgets::note(ui, game.odds_text(moment));
                    });
                }
            });
        }
    });
}
