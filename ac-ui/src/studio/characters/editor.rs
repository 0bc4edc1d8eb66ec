//! One character's fields: who plays, how well, its leanings, and its phases with the same again.

use ac_core::{
    Character, Difficulty, Knowledge, Lean, Phase, Role, Selector, Style, explore::Purpose, limits,
    trial::Dial, words,
};
use egui::{Button, RichText, Ui, WidgetType};

use super::Wish;
use crate::{
    kit::Reply,
    rules::Builder,
    widgets::{self, fields},
};

/// The width of the names to the left of the fields.
const NAMES: f32 = 84.0;

/// The selector that the builder is open for. One past the last phase or leaning is a new one.
#[derive(Clone, Copy)]
enum Target {
    Phase(usize),
    /// The phase that it belongs to, if any, and its place.
    Lean(Option<usize>, usize),
}

#[derive(Default)]
pub(super) struct Editor {
    building: Option<(Target, Builder)>,
}

/// One style that is being edited.
struct Part<'a> {
    knowledge: &'a Knowledge,
    phase: Option<usize>,
    /// What it has where it gives nothing.
    inherited: Difficulty,
}

impl Part<'_> {
    /// A field's name, which tells it from those of the other parts.
    fn name(&self, field: &str) -> String {
        self.phase.map_or(field.to_owned(), |phase| format!("{field} in phase {}", phase + 1))
    }
}

impl Editor {
    pub(super) fn is_busy(&self) -> bool {
        self.building.as_ref().is_some_and(|(_, builder)| builder.is_busy())
    }

    pub(super) fn show(&mut self, ui: &mut Ui, knowledge: &Knowledge, place: usize) -> Option<Wish> {
        let profile = knowledge.profile();
        let mut character = profile.characters[place].clone();
        let mut is_default = profile.default_character == Some(place);
        let default = row(ui, "Name", |ui| {
            if let Some(name) = fields::text_to_replace(ui, "Character's name", &character.name, 240.0) {
                character.name = name.trim().to_owned();
            }
            let help = "An agent plays it unless the game chooses another. People's recordings are followed as it too";
            ui.checkbox(&mut is_default, "The default").on_hover_text(help).changed()
        });
        let own = Part { knowledge, phase: None, inherited: profile.play.difficulty };
        self.style(ui, &own, &mut character.style);
        widgets::heading(ui, "Phases");
        widgets::note(
            ui,
            "While its condition holds, a phase overrides what it gives. The first that holds counts.",
        );
        self.phases(ui, knowledge, place, &mut character.phases);
        self.build(ui, &mut character);
        if default {
            return Some(Wish::Default(is_default.then_some(character.name)));
        }
        (character != profile.characters[place]).then(|| Wish::changing(profile, place, character))
    }

    fn phases(&mut self, ui: &mut Ui, knowledge: &Knowledge, character: usize, phases: &mut Vec<Phase>) {
        let inherited = knowledge.profile().difficulty_of(Some(Role { character, phase: None }));
        let (mut removed, mut raised) = (None, None);
        for (place, phase) in phases.iter_mut().enumerate() {
            let part = Part { knowledge, phase: Some(place), inherited };
            widgets::card(ui, |ui| {
                row(ui, "While", |ui| {
                    if rule_button(ui, &part.name("Condition"), &phase.when, knowledge) {
                        self.open(ui, knowledge, Target::Phase(place), &phase.when);
                    }
                    if let Some(name) = fields::text(ui, &part.name("Name"), &phase.name, "Its name", 100.0) {
                        phase.name = name.trim().to_owned();
                    }
                    raised = raised
                        .or((place > 0 && widgets::button(ui, "⬆", "Ask this one earlier")).then_some(place));
                    removed = removed.or(cross(ui, &format!("Remove phase {}", place + 1)).then_some(place));
                });
                self.style(ui, &part, &mut phase.style);
            });
        }
        raised.into_iter().for_each(|place| phases.swap(place - 1, place));
        removed.into_iter().for_each(|place| _ = phases.remove(place));
        if ui.button("➕ Add a phase…").clicked() {
            self.open(ui, knowledge, Target::Phase(phases.len()), "");
        }
    }

    fn style(&mut self, ui: &mut Ui, part: &Part, style: &mut Style) {
        blend(ui, part, style);
        difficulty(ui, part, style);
        let (mut leanings, knowledge) = (style.lean.clone().unwrap_or_default(), part.knowledge);
        let mut place = 0;
        leanings.retain_mut(|lean| {
            place += 1;
            row(ui, if place == 1 { "Leanings" } else { "" }, |ui| {
                ui.weak("less");
                lean.by = fields::factor(ui, &part.name(&format!("Leaning {place}")), lean.by, Lean::MOST)
                    .unwrap_or(lean.by);
                ui.weak("more");
                if rule_button(ui, &part.name(&format!("Steps of leaning {place}")), &lean.to, knowledge) {
                    self.open(ui, knowledge, Target::Lean(part.phase, place - 1), &lean.to);
                }
                !cross(ui, &part.name(&format!("Remove leaning {place}")))
            })
        });
        row(ui, if place == 0 { "Leanings" } else { "" }, |ui| {
            let profile = knowledge.profile();
            let tags =
                profile.tags.keys().map(|tag| (Some(format!("tag = {}", Selector::quote(tag))), tag.clone()));
            // The actions are listed only while the list is open, since that takes a pass over the steps.
            let actions = std::iter::once_with(|| knowledge.actions()).flatten().map(|action| {
                (
                    Some(format!("action = {}", Selector::quote(action))),
                    profile.action_label(action).into_owned(),
                )
            });
            let all = [(None, "Something that I choose…".to_owned())].into_iter().chain(tags).chain(actions);
            let nothing = Some(String::new());
            match fields::choice(ui, &part.name("Add a leaning"), 170.0, &nothing, "More or less of…", all)
                .inner
            {
                Some(Some(to)) => leanings.push(Lean { to, by: 1.5 }),
                Some(None) => self.open(ui, knowledge, Target::Lean(part.phase, leanings.len()), ""),
                None => {}
            }
            if part.phase.is_some() {
                ui.weak(if style.lean.is_some() {
                    "In place of the character's"
                } else {
                    "As the character"
                });
            }
        });
        if leanings != style.lean.clone().unwrap_or_default() {
            style.lean = Some(leanings).filter(|leanings| !leanings.is_empty());
        }
    }

    fn open(&mut self, ui: &Ui, knowledge: &Knowledge, target: Target, text: &str) {
        let (title, purpose) = match target {
            Target::Phase(_) => ("When does the phase hold?", Purpose::Phase),
            Target::Lean(..) => ("What does it do more or less of?", Purpose::Rule),
        };
        self.building = Some((target, Builder::new(ui.ctx(), title, text, knowledge, purpose)));
    }

    /// Shows the builder if it is open, and puts its answer in place.
    fn build(&mut self, ui: &Ui, character: &mut Character) {
        let Some((target, builder)) = &mut self.building else { return };
        match (builder.show(ui.ctx()), *target) {
            (Reply::Pending, _) => return,
            (Reply::Cancelled, _) => {}
            (Reply::Given(when), Target::Phase(place)) => match character.phases.get_mut(place) {
                Some(phase) => phase.when = when,
                None => character.phases.push(Phase { when, ..Phase::default() }),
            },
            (Reply::Given(to), Target::Lean(phase, place)) => {
                let phase = phase.and_then(|phase| character.phases.get_mut(phase));
                let leanings =
                    phase.map_or(&mut character.style, |phase| &mut phase.style).lean.get_or_insert_default();
                match leanings.get_mut(place) {
                    Some(lean) => lean.to = to,
                    None => leanings.push(Lean { to, by: 1.5 }),
                }
            }
        }
        self.building = None;
    }
}

fn blend(ui: &mut Ui, part: &Part, style: &mut Style) {
    let mut names: Vec<String> = part.knowledge.recordings().map(|origin| origin.trainer.clone()).collect();
    names.extend(style.blend.keys().cloned());
    names.sort();
    names.dedup();
    let (total, is_mixed) = (style.blend.values().sum::<f64>(), style.blend.len() > 1);
    row(ui, "Plays as", |ui| {
        for name in names {
            let mut plays = style.blend.contains_key(&name);
            let tick = ui.checkbox(&mut plays, words::excerpt(&name));
            if fields::named(tick, WidgetType::Checkbox, &part.name(&format!("Plays as {name}"))).changed() {
                let usual = if total > 0.0 { total / style.blend.len() as f64 } else { 1.0 };
                style.blend.remove(&name);
                style.blend.extend(plays.then_some((name, usual)));
            }
        }
        if style.blend.is_empty() {
            ui.weak(if part.phase.is_some() { "As the character" } else { "With none ticked, everyone" });
        }
    });
    for (name, share) in style.blend.iter_mut().filter(|_| is_mixed) {
        row(ui, "", |ui| {
            *share =
                fields::factor(ui, &part.name(&format!("Share of {name}")), *share, 1000.0).unwrap_or(*share);
            ui.label(format!("{}: {} of the play", words::excerpt(name), widgets::percent(*share / total)));
        });
    }
}

fn difficulty(ui: &mut Ui, part: &Part, style: &mut Style) {
    let reaction = style.reaction.unwrap_or(part.inherited.reaction());
    let mistakes = style.mistakes.unwrap_or(part.inherited.mistakes());
    let is_own = style.reaction.is_some() || style.mistakes.is_some();
    row(ui, "How well", |ui| {
        for (name, dial) in Dial::PRESETS {
            let preset = dial.difficulty(part.knowledge.profile());
            let is_set = is_own && (preset.reaction(), preset.mistakes()) == (reaction, mistakes);
            let button = ui
                .add(Button::new(name).selected(is_set))
                .on_hover_text("A first guess. Trials can find the right one");
            if fields::named(button, WidgetType::Button, &part.name(name)).clicked() {
                (style.reaction, style.mistakes) = (Some(preset.reaction()), Some(preset.mistakes()));
            }
        }
        ui.label("reacts").on_hover_text("It sees the game as it was this many rows ago");
        style.reaction =
            fields::number(ui, &part.name("Reaction"), reaction, 0..=limits::REACTION).or(style.reaction);
        ui.label("rows late, errs in").on_hover_text("How often it passes over the likeliest action");
        let percent = fields::number(ui, &part.name("Mistakes"), (mistakes * 100.0).round() as u32, 0..=100);
        style.mistakes = percent.map(|percent| f64::from(percent) / 100.0).or(style.mistakes);
        ui.label("%");
        if part.phase.is_some() && !is_own {
            ui.weak("As the character");
        } else if is_own && cross(ui, &part.name("Clear the difficulty")) {
            (style.reaction, style.mistakes) = (None, None);
        }
    });
}

fn row<T>(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let shown = ui.horizontal(|ui| {
        widgets::cell(ui, NAMES, RichText::new(name).weak());
        ui.horizontal_wrapped(contents).inner
    });
    shown.inner
}

/// A selector, which opens the builder when it is clicked.
fn rule_button(ui: &mut Ui, name: &str, text: &str, knowledge: &Knowledge) -> bool {
    let profile = knowledge.profile();
    let named = Selector::parse_filter(text, profile)
        .map_or(text.to_owned(), |selector| selector.with_names(profile));
    let button = ui.button(words::excerpt(&named)).on_hover_text(format!("{named}\nClick to change it"));
    fields::named(button, WidgetType::Button, name).clicked()
}

fn cross(ui: &mut Ui, name: &str) -> bool {
    fields::named(fields::cross(ui, name), WidgetType::Button, name).clicked()
}
