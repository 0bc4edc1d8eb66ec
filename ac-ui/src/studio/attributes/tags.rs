//! The tags: named groups of actions.

use ac_core::{attributes::AttributeChange, words};
use egui::{Key, TextEdit, Ui};

use crate::{
    document::Document,
    widgets::{self, fields},
};

/// With more actions than this, the rest are reached by typing part of their names.
const MOST_ACTIONS: usize = 80;

#[derive(Default)]
pub(super) struct Tags {
    new: String,
    filter: String,
    /// The knowledge's actions, and the version of the document that they are of.
    actions: (u64, Vec<String>),
}

impl Tags {
    pub(super) fn show(&mut self, ui: &mut Ui, document: &Document) -> Option<AttributeChange> {
        let knowledge = document.knowledge();
        if self.actions.0 != document.version() {
            self.actions = (document.version(), knowledge.actions().into_iter().map(str::to_owned).collect());
        }
        widgets::note(
            ui,
            "A tag names a group of actions, such as all punches. Tags colour the graph, and can be searched for and banned.",
        );
        let (tags, mut change) = (&knowledge.profile().tags, None);
        ui.horizontal(|ui| {
            let label = ui.label("New tag");
            let field =
                ui.add(TextEdit::singleline(&mut self.new).desired_width(180.0)).labelled_by(label.id);
            let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            let is_new = !self.new.trim().is_empty() && !tags.contains_key(self.new.trim());
            if widgets::main_button(ui, "Add the tag", is_new) || entered && is_new {
                change = Some(AttributeChange::Tag(std::mem::take(&mut self.new), Vec::new()));
            }
            widgets::at_right(ui, |ui| {
                ui.add(
                    TextEdit::singleline(&mut self.filter).hint_text("Find an action").desired_width(180.0),
                )
            });
        });
        for (name, members) in tags {
            change = widgets::card(ui, |ui| self.tag(ui, name, members)).or(change);
        }
        change
    }

    fn tag(&self, ui: &mut Ui, name: &str, members: &[String]) -> Option<AttributeChange> {
        let wanted = self.filter.trim().to_lowercase();
        let found: Vec<&String> =
            self.actions.1.iter().filter(|action| action.to_lowercase().contains(&wanted)).collect();
        let (mut change, mut chosen) = (None, members.to_vec());
        ui.horizontal(|ui| {
            if let Some(new) = fields::text(ui, &format!("Name of the tag {name}"), name, "Name", 180.0) {
                change = Some(AttributeChange::RenameTag(name.to_owned(), new));
            }
            ui.weak(words::count(members.len(), "action"));
            if !wanted.is_empty() && ui.button(format!("Add the {} found", found.len())).clicked() {
                chosen.extend(found.iter().copied().filter(|action| !members.contains(action)).cloned());
            }
            if widgets::at_right(ui, |ui| ui.button("Remove the tag")).clicked() {
                change = Some(AttributeChange::RemoveTag(name.to_owned()));
            }
        });
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = [3.0, 3.0].into();
            for &action in found.iter().take(MOST_ACTIONS) {
                let mut is_member = members.contains(action);
                if fields::toggle(ui, &words::excerpt(action), &format!("{action} in {name}"), &mut is_member)
                    .clicked()
                {
                    chosen.retain(|other| other != action);
                    chosen.extend(is_member.then(|| action.clone()));
                }
            }
            if found.len() > MOST_ACTIONS {
                ui.weak(format!(
                    "and {} more: use “Find an action”",
                    words::thousands(found.len() - MOST_ACTIONS)
                ));
            }
        });
        change.or((chosen != members).then(|| AttributeChange::Tag(name.to_owned(), chosen)))
    }
}
