//! The Tune page: the profile's levels, costs, neighbours and filters, edited in place.

mod abstractions;
mod changes;
mod difficulty;
mod filters;
mod levels;
mod nearest;
mod neighbours;

use ac_core::change::{Change, List};
use ac_ui::{
    document::Document,
    widgets::{self, fields},
};
use egui::{Align, ScrollArea, Ui};

use crate::{command::Command, session::Session};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Part {
    #[default]
    Confidence,
    Abstraction,
    Neighbours,
    Filters,
}

#[derive(Default)]
pub(crate) struct TunePage {
    part: Part,
    scrolls_to_bans: bool,
    filters: filters::Filters,
}

impl TunePage {
    pub(crate) fn show_bans(&mut self) {
        (self.part, self.scrolls_to_bans) = (Part::Filters, true);
    }

    /// `document` has the newest version, which the session's figures follow a moment later.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        session: &Session,
        commands: &mut Vec<Command>,
    ) {
        let knowledge = document.knowledge();
        changes::show(ui, session, commands);
        // The old part is drawn once more, so that a field in it can hand over what was typed.
        let part = self.part;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.selectable_value(&mut self.part, Part::Confidence, "Confidence");
            ui.selectable_value(&mut self.part, Part::Abstraction, "Abstraction");
            ui.selectable_value(&mut self.part, Part::Neighbours, "Neighbours");
            ui.selectable_value(&mut self.part, Part::Filters, "Filters");
            widgets::at_right(ui, |ui| {
                if widgets::button(ui, "Tune for me…", "Search for levels that agree more often") {
                    commands.push(Command::Tune);
                }
            });
        });
        ui.separator();
        ScrollArea::vertical().id_salt(part).auto_shrink(false).show(ui, |ui| {
            widgets::warnings(ui, &session.game.misspellings);
            match part {
                Part::Confidence => {
                    levels::show(ui, knowledge, session, commands);
                    nearest::show(ui, knowledge, session, commands);
                    difficulty::show(ui, knowledge.profile().play.difficulty, commands);
                }
                Part::Abstraction => abstractions::show(ui, knowledge.profile(), commands),
                Part::Neighbours => neighbours::show(ui, knowledge, commands),
                Part::Filters => {
                    self.filters.show(ui, knowledge, session, commands);
                    if std::mem::take(&mut self.scrolls_to_bans) {
                        ui.scroll_to_cursor(Some(Align::TOP));
                    }
                    filters::bans(ui, document, session, commands);
                }
            }
        });
    }
}

fn change(commands: &mut Vec<Command>, change: Change) {
    commands.push(Command::Change(vec![change]));
}

/// The menu items that every entry of a list has.
fn order_items(ui: &mut Ui, list: List, at: usize, len: usize, commands: &mut Vec<Command>) {
    if fields::item(ui, "Move up", at > 0) {
        change(commands, Change::Move(list, at, at - 1));
    }
    if fields::item(ui, "Move down", at + 1 < len) {
        change(commands, Change::Move(list, at, at + 1));
    }
    if fields::item(ui, "Remove", true) {
        change(commands, Change::Remove(list, at));
    }
}
