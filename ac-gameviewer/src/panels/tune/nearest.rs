//! A nearest level's costs and keys, and the steadiness of held controls.

use ac_core::{
    Confidence, Knowledge, Nearest, PlaySettings, Search,
    change::{self, Change, ListEntry},
    limits, words,
};
use ac_ui::widgets::{self, fields};
use egui::{ScrollArea, Ui, WidgetType};

use super::change;
use crate::{command::Command, session::Session};

/// Where a slider ends, unless its value is higher. A higher value can be typed.
const HIGH_COST: f64 = 1000.0;
const HIGH_STEADINESS: f64 = 50.0;
const NAME_WIDTH: f32 = 150.0;

pub(super) fn show(ui: &mut Ui, knowledge: &Knowledge, session: &Session, commands: &mut Vec<Command>) {
    let profile = knowledge.profile();
    if profile.recording.every_frame {
        widgets::card(ui, |ui| steadiness(ui, profile.play.steadiness, session, commands));
    }
    for (at, level) in profile.confidence.iter().enumerate() {
        if let Search::Nearest(nearest) = &level.search {
            widgets::heading(ui, format!("Costs of level {}", at + 1));
            widgets::card(ui, |ui| {
                costs(ui, knowledge, at, nearest, commands);
                ui.separator();
                keys(ui, at, level, nearest, commands);
            });
        }
    }
}

/// A name in a column of its own, with room after it for a slider, its number and a button.
pub(super) fn name_column(ui: &mut Ui, name: &str) {
    widgets::cell(ui, NAME_WIDTH, words::excerpt(name));
    ui.spacing_mut().slider_width = (ui.available_width() - 105.0).max(40.0);
}

fn steadiness(ui: &mut Ui, now: f64, session: &Session, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        name_column(ui, "Steadiness");
        if let Some(steadiness) = fields::slider(ui, "Set the steadiness", now, HIGH_STEADINESS, 1) {
            change(commands, Change::Steadiness(steadiness.min(PlaySettings::MOST_STEADINESS)));
        }
    });
    let Some(holding) = session.game.diagnosis.holding else { return };
    let before = session.comparison.as_ref().and_then(|comparison| comparison.before.diagnosis.holding);
    let agent = format!("{:.1}", holding.agent);
    let was = before.map(|before| format!("{:.1}", before.agent)).filter(|was| *was != agent);
    let was = was.map_or(String::new(), |was| format!(" (was {was})"));
    widgets::note(
        ui,
        format!(
            "The agent would hold an action for {agent} frames{was}, and the player held one for {:.1}.",
            holding.recorded
        ),
    );
}

fn costs(ui: &mut Ui, knowledge: &Knowledge, level: usize, nearest: &Nearest, commands: &mut Vec<Command>) {
    let attributes = &knowledge.profile().attributes;
    widgets::note(
        ui,
        "The higher its cost, the more the agent goes by an attribute. Bins cost it for each bin apart.",
    );
    ui.spacing_mut().item_spacing.y = 2.0;
    for cost in &nearest.costs {
        let (attribute, name) = (cost.attribute, &attributes[cost.attribute].name);
        ui.horizontal(|ui| {
            name_column(ui, name);
            let label = format!("Cost of {name} at level {}", level + 1);
            if let Some(cost) = fields::slider(ui, &label, cost.cost.into(), HIGH_COST, 0) {
                change(
                    commands,
                    Change::Cost { level, attribute, cost: Some(limits::COST.min(cost as u32)) },
                );
            }
            let remove = ui.small_button("×").on_hover_text("Ignore this attribute");
            if fields::named(remove, WidgetType::Button, &format!("Ignore {name} at level {}", level + 1))
                .clicked()
            {
                // The network sees an attribute that is not listed, so at a level that adapts only 0 shuts it out.
                let cost = (nearest.adapt > 0.0 && cost.cost > 0).then_some(0);
                change(commands, Change::Cost { level, attribute, cost });
            }
        });
    }
    if nearest.costs.len() == attributes.len() {
        return;
    }
    let menu = fields::sticky_menu(ui, "Add an attribute", |ui| {
        ScrollArea::vertical().max_height(280.0).show(ui, |ui| {
            for (attribute, unused) in attributes.iter().enumerate() {
                let is_listed = nearest.costs.iter().any(|cost| cost.attribute == attribute);
                if !is_listed && fields::item(ui, &words::excerpt(&unused.name), true) {
                    let cost = change::starting_cost(knowledge, attribute).or(Some(1));
                    change(commands, Change::Cost { level, attribute, cost });
                }
            }
        });
    });
    fields::named(menu, WidgetType::Button, &format!("Add an attribute to level {}", level + 1));
}

fn keys(ui: &mut Ui, at: usize, level: &Confidence, old: &Nearest, commands: &mut Vec<Command>) {
    let mut nearest = old.clone();
    ui.horizontal(|ui| {
        ui.label("Adapt what is borrowed by");
        let (name, percent) = (format!("Adapt of level {}", at + 1), (100.0 * old.adapt).round() as u32);
        nearest.adapt =
            fields::number(ui, &name, percent, 0..=100).map_or(old.adapt, |it| f64::from(it) / 100.0);
        ui.label("%").on_hover_text("How much it counts that the borrowed moments differ from this one");
    });
    ui.horizontal(|ui| {
        ui.label("A step's vote halves for each");
        let name = format!("Halving of level {}", at + 1);
        nearest.halving = fields::number(ui, &name, old.halving, 1..=limits::COST).unwrap_or(old.halving);
        ui.label("that it costs above the cheapest");
    });
    ui.horizontal(|ui| {
        let mut is_limited = old.within.is_some();
        let tick = ui
            .checkbox(&mut is_limited, "Only steps within a cost")
            .on_hover_text("Dearer steps do not count, so the ladder can go on");
        fields::named(tick, WidgetType::Checkbox, &format!("Limit the cost at level {}", at + 1));
        nearest.within = match old.within {
            Some(within) if is_limited => {
                let name = format!("Within of level {}", at + 1);
                fields::number(ui, &name, within, 0..=limits::TOTAL_COST).or(old.within)
            }
            _ => is_limited.then_some(limits::TOTAL_COST.min(10 * old.halving)),
        };
    });
    if nearest != *old {
        let level = Confidence { name: level.name.clone(), search: Search::Nearest(nearest) };
        change(commands, Change::Replace(at, ListEntry::Confidence(level)));
    }
}
