//! Saving a bookmark as an expectation, which `ac-processor check` then guards.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use ac_core::{
    Result, Selector,
    check::{self, Bookmark},
    words,
};
use ac_ui::{
    kit::{self, Reply},
    theme::Palette,
    widgets::{self, fields},
};
use egui::{Context, DragValue, Grid, TextEdit, Ui};

use crate::{game::Game, recordings, session::Session};

/// An action, or all the actions of a tag.
#[derive(Clone, PartialEq)]
struct Subject {
    label: String,
    selector: String,
    /// Its odds at the bookmark now.
    odds: f64,
}

pub(crate) struct ExpectationForm {
    game: Arc<Game>,
    row: usize,
    name: String,
    subjects: Vec<Subject>,
    subject: usize,
    at_least: bool,
    percent: u32,
    file: String,
    error: Option<String>,
}

impl ExpectationForm {
    /// `None` where there is no decision.
    pub(crate) fn new(session: &Session, row: usize, folder: &Path) -> Option<Self> {
        let game = Arc::clone(&session.game);
        let moment = game.moment_at(row)?;
        let subjects = subjects(&game, moment);
        Some(Self {
            row: game.row_of(moment),
            name: session.bookmarks.names().get(&row).cloned().unwrap_or_default(),
            subject: 0,
            at_least: true,
            percent: (subjects.first()?.odds * 10.0 + 1e-9).floor().clamp(1.0, 8.0) as u32 * 10,
            subjects,
            file: folder.join("expectations.toml").display().to_string(),
            error: None,
            game,
        })
    }

    /// Gives a message once the expectation is saved.
    pub(crate) fn show(&mut self, ctx: &Context) -> Reply<String> {
        kit::modal(ctx, "Save as an expectation", 520.0, |ui| {
            widgets::note(
                ui,
                "The command “ac-processor check” fails when the agent no longer behaves like this here.",
            );
            Grid::new("expectation").num_columns(2).show(ui, |ui| self.fields(ui));
            let (odds, limit) = (self.subjects[self.subject].odds, f64::from(self.percent) / 100.0);
            let holds = if self.at_least { odds >= limit - 1e-9 } else { odds <= limit + 1e-9 };
            let (colour, verdict) =
                if holds { (Palette::of(ui).good, "holds") } else { (Palette::of(ui).warning, "fails") };
            ui.colored_label(
                colour,
                format!("The odds are {} now, so it {verdict}.", widgets::percent(odds)),
            );
            if let Some(error) = &self.error {
                widgets::fault(ui, error);
            }
            kit::buttons(ui, &[("Save expectation", ())], "Cancel").and_then(|()| {
                self.error = self.save().err().map(|error| error.to_string());
                self.error.is_none().then(|| format!("Added to {}", self.file))
            })
        })
    }

    fn fields(&mut self, ui: &mut Ui) {
        let label = ui.label("Name");
        ui.add(TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY)).labelled_by(label.id);
        ui.end_row();
        ui.label(format!("At row {}", words::thousands(self.row)));
        ui.horizontal(|ui| {
            let (shown, all) =
                (&self.subjects[self.subject].label, self.subjects.iter().map(|it| &it.label).enumerate());
            self.subject = fields::choice(ui, "Expected action", 150.0, &self.subject, shown, all)
                .inner
                .unwrap_or(self.subject);
            ui.radio_value(&mut self.at_least, true, "at least");
            ui.radio_value(&mut self.at_least, false, "at most");
            ui.add(DragValue::new(&mut self.percent).range(0..=100).suffix("%"));
        });
        ui.end_row();
        let label = ui.label("Add it to");
        ui.add(TextEdit::singleline(&mut self.file).desired_width(f32::INFINITY)).labelled_by(label.id);
        ui.end_row();
    }

    fn save(&self) -> Result<()> {
        let (file, limit) = (PathBuf::from(self.file.trim()), f64::from(self.percent) / 100.0);
        let recording = recordings::as_file(&self.game.table.log, &file)?;
        let bookmark = Bookmark {
            name: self.name.trim().to_owned(),
            recording,
            row: self.row as u64,
            actions: self.subjects[self.subject].selector.clone(),
            odds: if self.at_least { limit..=1.0 } else { 0.0..=limit },
            include_self: self.game.inputs.include_self,
        };
        check::append_bookmark(&file, &bookmark)
    }
}

/// The likeliest action first, then the tags, then the other actions.
fn subjects(game: &Game, moment: usize) -> Vec<Subject> {
    let odds = |action: &str| game.decision(moment).odds_of(action);
    let mut subjects: Vec<Subject> = (game.actions.iter().cloned())
        .map(|action| Subject {
            selector: format!("action = {}", Selector::quote(&action)),
            odds: odds(&action),
            label: action,
        })
        .collect();
    subjects.sort_by(|a, b| b.odds.total_cmp(&a.odds));
    let tags = game.knowledge().profile().tags.iter().map(|(tag, actions)| Subject {
        label: format!("any {tag}"),
        selector: format!("tag = {}", Selector::quote(tag)),
        odds: actions.iter().map(|action| odds(action)).sum(),
    });
    let second = subjects.len().min(1);
    subjects.splice(second..second, tags);
    subjects
}
