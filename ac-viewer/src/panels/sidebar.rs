//! The panel on the left: which part of which graph to show, and how.

use ac_core::{
    Graph, Profile,
    picture::{Focus, is_finely_cut},
    words,
};
use ac_ui::widgets;
use egui::{Button, ComboBox, Popup, PopupCloseBehavior, ScrollArea, Slider, Ui};

use super::Desk;
use crate::{
    command::ViewCommand,
    placement::Arrangement,
    view::{Colouring, GroupBy, Level, Settings},
};

const MOST_SITUATIONS: usize = 5000;
const MOST_ACTIONS: usize = 40;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let mut settings = desk.settings.clone();
    let knowledge = &desk.graph().knowledge;
    ui.spacing_mut().slider_width = ui.available_width() - 58.0;
    ui.spacing_mut().combo_width = ui.available_width();

    widgets::heading(ui, "Abstraction level")
        .on_hover_text("Which attributes make a situation. With fewer, more steps share a node.");
    grouping(ui, &mut settings, desk.graph());

    widgets::heading(ui, "Show");
    for (label, focus) in [("Most frequent", Focus::Frequent), ("Whole level", Focus::Whole)] {
        if ui.radio(settings.focus == focus, label).clicked() {
            desk.ask(ViewCommand::Focus(focus));
        }
    }
    ui.add_enabled_ui(settings.focus != Focus::Whole, |ui| {
        slider(ui, "Situations", &mut settings.situations, MOST_SITUATIONS);
        slider(ui, "Actions in each", &mut settings.actions, MOST_ACTIONS);
    });
    if (settings.situations, settings.actions) != (desk.settings.situations, desk.settings.actions) {
        settings.fitted = false;
    }
    hiding(ui, &mut settings, &desk.view.level);

    widgets::heading(ui, "Colour by");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.add_enabled_ui(!knowledge.profile().tags.is_empty(), |ui| {
            ui.selectable_value(&mut settings.colouring, Colouring::Tag, "Tag")
                .on_disabled_hover_text("The profile has no tags");
        });
        ui.selectable_value(&mut settings.colouring, Colouring::Action, "Action");
        ui.selectable_value(&mut settings.colouring, Colouring::Trainer, "Trainer");
    });

    widgets::heading(ui, "Layout");
    ui.radio_value(&mut settings.arrangement, Arrangement::Automatic, "Automatic");
    ui.radio_value(&mut settings.arrangement, Arrangement::Layered, "Layered")
        .on_hover_text(format!("For pictures of up to {} nodes", ac_core::picture::LAYERED_NODES));
    ui.radio_value(&mut settings.arrangement, Arrangement::ForceDirected, "Force-directed");
    if settings != *desk.settings {
        desk.ask(ViewCommand::Set(Box::new(settings)));
    }
}

fn slider(ui: &mut Ui, name: &str, value: &mut usize, most: usize) {
    let label = ui.weak(name);
    ui.add(Slider::new(value, 1..=most).logarithmic(true).update_while_editing(false)).labelled_by(label.id);
}

fn grouping(ui: &mut Ui, settings: &mut Settings, graph: &Graph) {
    let profile = graph.knowledge.profile();
    level_box(ui, "Level", &mut settings.grouping, profile, true);
    let names: Vec<&str> = profile.attributes.iter().map(|attribute| attribute.name.as_str()).collect();
    let mut chosen = match &settings.grouping {
        GroupBy::Ticked(ticked) => {
            ticked.iter().filter(|name| names.contains(&name.as_str())).cloned().collect()
        }
        _ => graph.grouping.attributes.iter().map(|&at| names[at].to_owned()).collect::<Vec<_>>(),
    };
    let label = format!("Group by {}", words::count(chosen.len(), "attribute"));
    if tick_list(ui, &label, &names, &mut chosen, words::excerpt) {
        settings.grouping = GroupBy::Ticked(chosen);
    }
    let has_fine_bins = graph.grouping.attributes.iter().any(|&at| is_finely_cut(&profile.attributes[at]));
    if has_fine_bins && matches!(settings.grouping, GroupBy::Ticked(_)) {
        ui.checkbox(&mut settings.every_bin, "Keep every bin")
            .on_hover_text("Otherwise fine bins are joined into a few ranges");
    }
}

/// A drop-down list of the profile's abstraction levels. With `offers_best`, the first picture's grouping leads it.
pub(super) fn level_box(
    ui: &mut Ui,
    name: &str,
    grouping: &mut GroupBy,
    profile: &Profile,
    offers_best: bool,
) {
    let list = ComboBox::from_id_salt(name).selected_text(grouping.name(profile)).truncate().height(400.0);
    let shown = list.show_ui(ui, |ui| {
        if offers_best {
            ui.selectable_value(grouping, GroupBy::Best, GroupBy::Best.name(profile))
                .on_hover_text("The few attributes of the game that best explain the player's choices");
        }
        for (number, level) in profile.abstractions.iter().enumerate() {
            let names = level.attributes.iter().map(|&at| profile.attributes[at].name.as_str());
            let choice = GroupBy::Level(number);
            ui.selectable_value(grouping, choice.clone(), choice.name(profile))
                .on_hover_text(words::list(names));
        }
    });
    widgets::fields::named(shown.response, egui::WidgetType::ComboBox, name);
}

fn hiding(ui: &mut Ui, settings: &mut Settings, level: &Level) {
    ui.add_space(2.0);
    ui.checkbox(&mut settings.hiding, "Hide actions")
        .on_hover_text("Leaves them out of the picture, the table and the sequences");
    let label = match &settings.hidden[..] {
        [] => "Choose which…".to_owned(),
        [first] => level.labels.get(first),
        [first, rest @ ..] => format!("{} and {} more", level.labels.get(first), rest.len()),
    };
    let actions: Vec<&str> = level.actions.iter().map(String::as_str).collect();
    if tick_list(ui, &label, &actions, &mut settings.hidden, |action| level.labels.get(action)) {
        settings.hiding = !settings.hidden.is_empty();
    }
}

/// A button that opens a list of `names` to tick. Returns whether `ticked` changed.
fn tick_list(
    ui: &mut Ui,
    label: &str,
    names: &[&str],
    ticked: &mut Vec<String>,
    shown: impl Fn(&str) -> String,
) -> bool {
    let button =
        ui.add(Button::new(label).right_text("⏷").truncate().min_size(egui::vec2(ui.available_width(), 0.0)));
    let before = ticked.clone();
    Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(
        |ui| {
            ui.set_width(button.rect.width() - 8.0);
            if ui.add_enabled(!ticked.is_empty(), Button::new("Untick all")).clicked() {
                ticked.clear();
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            ScrollArea::vertical().max_height(330.0).auto_shrink([false, true]).show_rows(
                ui,
                22.0,
                names.len(),
                |ui, rows| {
                    names[rows].iter().for_each(|name| tick(ui, name, &shown(name), ticked));
                },
            );
        },
    );
    *ticked != before
}

/// A checkbox for whether `name` is among `ticked`.
pub(super) fn tick(ui: &mut Ui, name: &str, label: &str, ticked: &mut Vec<String>) {
    let mut is_in = ticked.iter().any(|other| other == name);
    if ui.checkbox(&mut is_in, label).changed() {
        ticked.retain(|other| other != name);
        ticked.extend(is_in.then(|| name.to_owned()));
    }
}
