//! Finding a difficulty by trials: for one character, or for an easy, a normal and a hard copy of it.

use ac_core::{
    Character, Profile,
    trial::{Figure, Goal, Tuning},
    words,
};
use egui::{DragValue, Ui, WidgetType};

use super::Wish;
use crate::widgets::{self, fields};

const LEVELS: [&str; 3] = ["easy", "normal", "hard"];

/// What the user aims for.
pub(super) struct Aims {
    /// `None` for the first figure that is a share, or else the score.
    figure: Option<String>,
    /// In percent if the figure is a share.
    one: f64,
    /// In percent: of the figure if it is a share, and otherwise of the way from the worst result to the best.
    levels: [f64; 3],
}

impl Default for Aims {
    fn default() -> Self {
        Self { figure: None, one: 50.0, levels: [20.0, 50.0, 80.0] }
    }
}

impl Aims {
    /// Gives the figure and the goals, if the user starts a search. `figures` are those known beside the score.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        figures: &[String],
        can_start: bool,
    ) -> Option<(String, Vec<Goal>)> {
        let usual =
            figures.iter().find(|name| Figure::is_named_as_share(name)).map_or(Figure::SCORE, String::as_str);
        let figure = self.figure.clone().unwrap_or(usual.to_owned());
        let (is_share, mut goals) = (Figure::is_named_as_share(&figure), None);
        let number = |ui: &mut Ui, name: &str, value: &mut f64, is_percent: bool| {
            let field = DragValue::new(value).speed(0.5);
            let field = if is_percent { field.range(0.0..=100.0).max_decimals(0).suffix("%") } else { field };
            fields::named(ui.add(field), WidgetType::DragValue, name);
        };
        ui.horizontal(|ui| {
            ui.label("Aim for a");
            let all = [Figure::SCORE].into_iter().chain(figures.iter().map(String::as_str));
            let all = all.map(|name| (name.to_owned(), name.replace('_', " ")));
            let chosen = fields::choice(ui, "Figure", 110.0, &figure, figure.replace('_', " "), all).inner;
            self.figure = chosen.or(self.figure.take());
            ui.label("of");
            number(ui, "Wanted", &mut self.one, is_share);
        });
        if figures.is_empty() {
            widgets::note(ui, "Once everyone has played, the game's other figures are listed too.");
        }
        if widgets::main_button(ui, "Find a difficulty", can_start) {
            goals = Some(vec![Goal::Value(if is_share { self.one / 100.0 } else { self.one })]);
        }
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            for (name, value) in LEVELS.into_iter().zip(&mut self.levels) {
                ui.label(name);
                number(ui, &format!("Wanted when {name}"), value, true);
            }
        });
        if !is_share {
            widgets::note(ui, "That far from its worst result to its best.");
        }
        let button = ui.add_enabled(can_start, egui::Button::new("Make Easy, Normal and Hard"));
        if button.on_hover_text("Adds three copies of this character, or updates them").clicked() {
            let goal = if is_share { Goal::Value } else { Goal::Between };
            goals = Some(self.levels.map(|percent| goal(percent / 100.0)).into());
        }
        Some((figure, goals?))
    }
}

/// What a search found, by the name of the character that is to have it.
pub(super) fn named(character: &Character, found: Vec<Tuning>) -> Vec<(String, Tuning)> {
    let stem = LEVELS.iter().find_map(|level| character.name.strip_suffix(&format!(", {level}")));
    let names = match found.len() == LEVELS.len() {
        true => LEVELS.map(|level| format!("{}, {level}", stem.unwrap_or(&character.name))).into(),
        false => vec![character.name.clone()],
    };
    names.into_iter().zip(found).collect()
}

/// The cast with the difficulties that were found for `character`. Its copies are of it as it is now.
pub(super) fn wish(profile: &Profile, character: &Character, found: &[(String, Tuning)]) -> Wish {
    let character = profile.character(&character.name).map_or(character, |place| &profile.characters[place]);
    let mut cast = profile.characters.clone();
    for (name, tuning) in found {
        let tuned = Character { name: name.clone(), ..tuning.applied_to(character) };
        match cast.iter_mut().find(|old| old.name == *name) {
            Some(old) => *old = tuned,
            None => cast.push(tuned),
        }
    }
    Wish::Cast(cast, format!("find a difficulty for {}", words::excerpt(&character.name)))
}
