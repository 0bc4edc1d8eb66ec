//! The panel that picks an opponent, and shows what agents know and decide.

use ac_core::words;
use ac_samples::boxing::{Boxer, Driver, game::Side};
use ac_samples::common::Contestant;
use ac_ui::{theme::Palette, widgets};
use egui::{Button, RichText, Ui, vec2};

use crate::{
    game::{Command, Game, Mimicry, Opponent, Sight},
    trainer,
};

const FIXED: [(Boxer, &str); 4] = [
    (Boxer::Weak, "scripted brawler"),
    (Boxer::Average, "scripted jabber"),
    (Boxer::Builtin, "the game's own, hard"),
    (Boxer::Best, "scripted counter-puncher"),
];
const WINDOWS: [(Option<f64>, &str); 3] = [(Some(0.5), "30 s"), (Some(2.0), "2 min"), (None, "all")];

pub(crate) fn show(ui: &mut Ui, game: &Game, commands: &mut Vec<Command>) {
    trainer::card(ui, game, commands);
    opponents(ui, game, commands);
    if let (Opponent::Mimic, Some(mimic)) = (&game.opponent, game.fight.driver(Side::Red)) {
        mimicry(ui, game.mimicry, mimic, commands);
    }
    for (side, name) in Side::BOTH.into_iter().zip(game.names()) {
        if let Some(driver) = game.fight.driver(side) {
            widgets::heading(ui, format!("Decisions: {name}"));
            watch_live(ui, game, side, commands);
            thoughts(ui, driver);
        }
    }
}

fn opponents(ui: &mut Ui, game: &Game, commands: &mut Vec<Command>) {
    widgets::heading(ui, "Opponent");
    let fixed = FIXED
        .iter()
        .map(|(boxer, about)| (boxer.name(), *about, Command::Choose(Opponent::Fixed(boxer.clone()))));
    let others = [
        ("mimic", "learns as you fight", Command::Choose(Opponent::Mimic)),
        ("Open…", "a knowledge file", Command::AskForFile),
    ];
    for (name, about, command) in fixed.collect::<Vec<_>>().into_iter().chain(others) {
        let button = Button::selectable(game.names()[1] == name, name)
            .right_text(RichText::new(about).size(12.0).weak());
        if ui.add(button.frame_when_inactive(true).min_size(vec2(ui.available_width(), 27.0))).clicked() {
            commands.push(command);
        }
    }
}

fn mimicry(ui: &mut Ui, old: Mimicry, mimic: &Driver, commands: &mut Vec<Command>) {
    let mut new = old;
    widgets::heading(ui, format!("The mimic knows {}", words::count(mimic.live_steps(), "step")));
    ui.horizontal(|ui| {
        ui.label("Remembers");
        for (minutes, label) in WINDOWS {
            ui.selectable_value(&mut new.window_minutes, minutes, label);
        }
    });
    ui.checkbox(&mut new.rewarded, "Favours what hurts you");
    ui.horizontal(|ui| {
        ui.checkbox(&mut new.frozen, "Freeze learning");
        if ui.button("Reset").clicked() {
            commands.push(Command::Choose(Opponent::Mimic));
        }
    });
    if new != old {
        commands.push(Command::SetMimicry(new));
    }
}

/// The mimic is left out: it changes with every step, so no file says what it knew at each.
fn watch_live(ui: &mut Ui, game: &Game, side: Side, commands: &mut Vec<Command>) {
    let Some(ringside) = &game.ringsides[side as usize] else { return };
    let hint = "Opens the game viewer. What you save there takes effect in this bout";
    if ringside.has_file()
        && ringside.recorded().is_some()
        && ui.link("Explain them live").on_hover_text(hint).clicked()
    {
        commands.push(Command::Show(side, Sight::DecisionsLive));
    }
}

fn thoughts(ui: &mut Ui, driver: &Driver) {
    let (palette, levels) = (Palette::of(ui), driver.profile().confidence.len() as f32);
    for thought in driver.recent().rev() {
        let (share, value) = match thought.level {
            Some(level) if levels > 1.0 => (1.0 - level.index() as f32 / levels, format!("level {level}")),
            _ => (0.0, String::new()),
        };
        let label = thought
            .action
            .map_or(if thought.level.is_some() { "wait" } else { "no answer" }, |action| action.name());
        widgets::bar(ui, label, share, &value, palette.accent);
    }
    let bars = if levels > 1.0 { " A longer bar is a closer match to what it has seen." } else { "" };
    widgets::note(ui, format!("Newest first.{bars}"));
}
