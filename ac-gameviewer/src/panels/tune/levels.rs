//! The ladder of confidence levels as a table to edit.

use ac_core::{
    Confidence, Knowledge, LevelNumber, Profile, Search,
    change::{self, Change, List, ListEntry},
    words,
};
use ac_ui::{
    theme::Palette,
    widgets::{self, fields},
};
use egui::{CursorIcon, DragAndDrop, Grid, Rect, RichText, Sense, Ui};

use super::{change, order_items};
use crate::{
    colours,
    command::{Command, Mark},
    session::Session,
};

const HEADINGS: [(&str, &str); 7] = [
    ("", ""),
    ("Matches on", "The abstraction level whose attributes must be equal"),
    ("", ""),
    ("", ""),
    ("Min.", "The fewest steps that make an answer"),
    ("Answers", "Decisions of this recording that the level answers, and how that changed"),
    ("", ""),
];

/// The level being dragged, by position.
struct Dragged(usize);

pub(super) fn show(ui: &mut Ui, knowledge: &Knowledge, session: &Session, commands: &mut Vec<Command>) {
    let profile = knowledge.profile();
    widgets::note(ui, "The first level that finds steps answers. Drag a number to move its level.");
    Grid::new("levels").striped(true).min_col_width(10.0).spacing([4.0, 3.0]).show(ui, |ui| {
        for (heading, meaning) in HEADINGS {
            let label = ui.label(RichText::new(heading).small().weak());
            if !heading.is_empty() {
                label.on_hover_text(meaning);
            }
        }
        ui.end_row();
        for (at, level) in profile.confidence.iter().enumerate() {
            handle(ui, at, profile.confidence.len(), commands);
            if let Some(search) = search_fields(ui, profile, at, &level.search) {
                let level = Confidence { name: level.name.clone(), search };
                change(commands, Change::Replace(at, ListEntry::Confidence(level)));
            }
            answers(ui, at, session, commands);
            fields::more(ui, &format!("More for level {}", at + 1), |ui| {
                menu(ui, profile, at, level, commands)
            });
            ui.end_row();
        }
    });
    ui.horizontal(|ui| {
        let coarsest =
            (0..profile.abstractions.len()).min_by_key(|&at| profile.abstractions[at].attributes.len());
        let search =
            Search::Match { abstraction: coarsest.unwrap_or(0), chain: false, dynamic: true, min_count: 1 };
        for (label, search) in [("Add a level", search), ("Add a wait", Search::Wait { frames: 10 })] {
            if ui.button(label).clicked() {
                change(
                    commands,
                    Change::Insert(profile.confidence.len(), ListEntry::Confidence(search.into())),
                );
            }
        }
        if widgets::button(ui, "Add a nearest level", "Takes the steps most alike, however unlike") {
            change(commands, Change::Insert(profile.confidence.len(), change::nearest_level(knowledge)));
        }
    });
}

/// The level's number, by which it is dragged, and the place where another can be dropped.
fn handle(ui: &mut Ui, at: usize, levels: usize, commands: &mut Vec<Command>) {
    let chip = colours::chip(ui, Some(LevelNumber::from_index(at)), levels).interact(Sense::drag());
    let chip = chip.on_hover_cursor(CursorIcon::Grab);
    chip.dnd_set_drag_payload(Dragged(at));
    let row = Rect::from_x_y_ranges(ui.clip_rect().x_range(), chip.rect.expand(3.5).y_range());
    let Some(from) = DragAndDrop::payload::<Dragged>(ui.ctx()).map(|dragged| dragged.0) else { return };
    if from != at && ui.rect_contains_pointer(row) {
        ui.painter().hline(
            row.x_range(),
            if from < at { row.bottom() } else { row.top() },
            (2.0, Palette::of(ui).accent),
        );
        if ui.input(|input| input.pointer.any_released()) {
            DragAndDrop::clear_payload(ui.ctx());
            change(commands, Change::Move(List::Confidence, from, at));
        }
    }
}

/// Four cells. Returns the search if the user changed it.
fn search_fields(ui: &mut Ui, profile: &Profile, at: usize, old: &Search) -> Option<Search> {
    let name = |field: &str| format!("{field} of level {}", at + 1);
    let mut search = old.clone();
    match &mut search {
        Search::Match { abstraction, chain, dynamic, min_count } => {
            let (levels, own) = (&profile.abstractions, &profile.abstractions[*abstraction]);
            let all = levels
                .iter()
                .map(|it| format!("{} ({})", it.name, words::count(it.attributes.len(), "attribute")));
            let list = ui.allocate_ui([160.0, 22.0].into(), |ui| {
                fields::choice(ui, &name("Abstraction"), 160.0, abstraction, &own.name, all.enumerate())
            });
            *abstraction = list.inner.inner.unwrap_or(*abstraction);
            let kept: Vec<&str> = own.attributes.iter().map(|&at| &*profile.attributes[at].name).collect();
            list.inner.response.on_hover_text(format!("{}: {}", own.name, kept.join(", ")));
            fields::toggle(ui, "chain", &name("Chain"), chain)
                .on_hover_text("Only steps that go on from the last one used");
            fields::toggle(ui, "dynamic", &name("Dynamic"), dynamic)
                .on_hover_text("Neighbouring values match too");
            *min_count = fields::number(ui, &name("Minimum"), *min_count, 1..=9999).unwrap_or(*min_count);
        }
        Search::Wait { frames } => {
            ui.horizontal(|ui| {
                ui.label("Wait");
                *frames = fields::number(ui, &name("Frames"), *frames, 1..=9999).unwrap_or(*frames);
                ui.label("frames");
            });
            for _ in 0..3 {
                ui.label("");
            }
        }
        Search::Nearest(nearest) => {
            ui.horizontal(|ui| {
                ui.label("The nearest");
                nearest.steps =
                    fields::number(ui, &name("Steps"), nearest.steps, 1..=9999).unwrap_or(nearest.steps);
                ui.label("steps");
            });
            fields::toggle(ui, "chain", &name("Chain"), &mut nearest.chain)
                .on_hover_text("Only steps that go on from the last one used");
            ui.label("");
            let least = fields::number(ui, &name("Minimum"), nearest.min_count, 1..=nearest.steps);
            nearest.min_count = least.unwrap_or(nearest.min_count).min(nearest.steps);
        }
    }
    (search != *old).then_some(search)
}

fn answers(ui: &mut Ui, at: usize, session: &Session, commands: &mut Vec<Command>) {
    let palette = Palette::of(ui);
    ui.horizontal(|ui| {
        ui.set_min_width(80.0);
        let Some(figures) = session.game.diagnosis.levels.get(at) else { return };
        if figures.answers > 0 {
            let agreement = widgets::percent(figures.agreed as f64 / figures.answers as f64);
            let hint = format!("{agreement} of them agree with the recording. Click to go to the next.");
            if ui.link(words::thousands(figures.answers)).on_hover_text(hint).clicked() {
                commands.push(Command::Next(Mark::Level(figures.level)));
            }
        } else if figures.never_answers {
            ui.colored_label(palette.warning, "never").on_hover_text("It answers nothing in this recording");
        } else {
            ui.weak("–").on_hover_text("A wait is passed over when following a person's recording");
        }
        let before =
            session.comparison.as_ref().and_then(|comparison| comparison.changes.answers_before.get(at));
        if let Some(&before) = before.filter(|&&before| before != figures.answers) {
            let difference = figures.answers as i64 - before as i64;
            ui.label(RichText::new(format!("{difference:+}")).small().color(palette.lit))
                .on_hover_text(format!("Before the last change: {}", words::thousands(before)));
        }
    });
}

fn menu(ui: &mut Ui, profile: &Profile, at: usize, level: &Confidence, commands: &mut Vec<Command>) {
    let name = level.name.as_deref().unwrap_or_default();
    if let Some(name) = fields::text(ui, &format!("Name of level {}", at + 1), name, "Name (optional)", 140.0)
    {
        let name = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
        change(commands, Change::Replace(at, ListEntry::Confidence(Confidence { name, ..level.clone() })));
    }
    if fields::item(ui, "Duplicate", true) {
        change(commands, Change::Insert(at + 1, ListEntry::Confidence(level.search.clone().into())));
    }
    order_items(ui, List::Confidence, at, profile.confidence.len(), commands);
}
