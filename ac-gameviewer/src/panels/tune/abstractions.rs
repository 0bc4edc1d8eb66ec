//! The abstraction levels: which attributes each keeps.

use ac_core::Search;
use ac_core::{
    Profile,
    change::{self, Change, List, ListEntry},
    words,
};
use ac_ui::widgets::{self, fields};
use egui::{RichText, Ui};

use super::{change, order_items};
use crate::command::Command;

pub(super) fn show(ui: &mut Ui, profile: &Profile, commands: &mut Vec<Command>) {
    widgets::note(ui, "Click an attribute to keep or drop it. Fewer attributes match more steps.");
    let listed = &profile.abstractions[1..];
    for at in 0..listed.len() {
        widgets::card(ui, |ui| card(ui, profile, at, commands));
    }
    if ui.button("Add an abstraction level").clicked() {
        let attributes = profile.abstractions[listed.len()].attributes.clone();
        let name = change::unused_name(profile, "new level");
        change(commands, Change::Insert(listed.len(), ListEntry::Abstraction { name, attributes }));
    }
}

fn card(ui: &mut Ui, profile: &Profile, at: usize, commands: &mut Vec<Command>) {
    let (number, level) = (at + 1, &profile.abstractions[at + 1]);
    let (mut name, mut attributes) = (level.name.clone(), level.attributes.clone());
    ui.horizontal(|ui| {
        ui.strong(number.to_string());
        let typed = fields::text(ui, &format!("Name of abstraction level {number}"), &name, "Name", 130.0);
        name = typed.filter(|typed| !typed.trim().is_empty()).unwrap_or(name.clone());
        widgets::at_right(ui, |ui| {
            fields::more(ui, &format!("More for abstraction level {number}"), |ui| {
                order_items(ui, List::Abstraction, at, profile.abstractions.len() - 1, commands);
            });
            ui.add(egui::Label::new(RichText::new(users(profile, number)).small().weak()).truncate());
        });
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = [3.0, 3.0].into();
        for (place, attribute) in profile.attributes.iter().enumerate() {
            let mut kept = attributes.contains(&place);
            let label = format!("{} in abstraction level {number}", attribute.name);
            if fields::toggle(ui, &words::excerpt(&attribute.name), &label, &mut kept).clicked() {
                attributes.retain(|&other| other != place);
                attributes.extend(kept.then_some(place));
            }
        }
    });
    if name != level.name || attributes != level.attributes {
        change(commands, Change::Replace(at, ListEntry::Abstraction { name, attributes }));
    }
}

fn users(profile: &Profile, number: usize) -> String {
    let levels = profile.confidence.iter().zip(1..).filter(
        |(level, _)| matches!(level.search, Search::Match { abstraction, .. } if abstraction == number),
    );
    match &levels.map(|(_, number): (_, usize)| number.to_string()).collect::<Vec<_>>()[..] {
        [] => "no confidence level uses it yet".to_owned(),
        [only] => format!("used by confidence level {only}"),
        several => format!("used by levels {}", words::list(several)),
    }
}
