//! The last page of a new agent: its name, learning and tuning, and how it did.

use std::sync::{Arc, Mutex};

use ac_core::{
    Knowledge, Result, Rows,
    agent::{self, Trained},
    change::Change,
    draft::{Draft, Settings, Study},
    idle::{self, Stretch},
    tune, words,
};
use egui::{CentralPanel, Context, RichText, ScrollArea, TextEdit, Ui};

use super::{
    parts,
    roster::{Purpose, Roster},
};
use crate::{kit::Job, theme::Palette, widgets};

pub(super) struct TrainingPage {
    name: String,
    tune: bool,
    drafting: Option<Job<Draft>>,
    draft: Option<Result<Draft>>,
    training: Option<Job<Trained>>,
    /// What `training` is doing.
    doing: Arc<Mutex<&'static str>>,
    trained: Option<Result<Trained>>,
    /// The long idle stretches in what was learned, and whether to leave them out.
    idle: Vec<Stretch>,
    leaves_out_idle: bool,
}

impl Default for TrainingPage {
    fn default() -> Self {
        Self {
            name: String::new(),
            tune: true,
            drafting: None,
            draft: None,
            training: None,
            doing: Arc::default(),
            trained: None,
            idle: Vec::new(),
            leaves_out_idle: false,
        }
    }
}

impl TrainingPage {
    pub(super) fn is_busy(&self) -> bool {
        self.drafting.is_some() || self.training.is_some()
    }

    /// Whether learning can start.
    pub(super) fn is_ready(&self) -> bool {
        matches!(self.draft, Some(Ok(_))) && !self.is_busy() && !self.name.trim().is_empty()
    }

    pub(super) fn trained(&self) -> Option<&Trained> {
        self.trained.as_ref()?.as_ref().ok()
    }

    /// What was learned, without the idle stretches if the user has said so.
    pub(super) fn knowledge(&self) -> Option<Knowledge> {
        let unwanted = if self.leaves_out_idle { &self.idle[..] } else { &[] };
        idle::left_out(&self.trained()?.knowledge, unwanted).ok()
    }

    /// Stops all work, and keeps only what the user has typed.
    pub(super) fn forget(&mut self) {
        *self = Self { name: std::mem::take(&mut self.name), tune: self.tune, ..Self::default() };
    }

    pub(super) fn draft(&mut self, ctx: &Context, study: Arc<Study>, settings: Settings, roster: &Roster) {
        if self.name.trim().is_empty() {
            self.name = roster.suggested_name();
        }
        self.drafting = Some(Job::spawn(ctx, move |progress| study.draft(&settings, progress)));
    }

    pub(super) fn start(&mut self, ctx: &Context, roster: &Roster) {
        let Some(Ok(draft)) = &self.draft else { return };
        let (profile, name) = (draft.profile.clone(), self.name.trim().to_owned());
        let (logs, held_out) = (roster.logs(Purpose::Learn), roster.logs(Purpose::Test));
        let (tuning, doing) = (self.tune.then(tune::Settings::default), Arc::clone(&self.doing));
        self.trained = None;
        self.training = Some(Job::spawn(ctx, move |progress| {
            let announce = |stage| {
                if let Ok(mut doing) = doing.lock() {
                    *doing = stage;
                }
            };
            agent::train(
                &logs,
                &held_out,
                &Change::Name(name).apply(&profile)?,
                tuning.as_ref(),
                announce,
                progress,
            )
        }));
    }

    /// Fills what is left of `ui`.
    pub(super) fn show(&mut self, ui: &mut Ui) {
        self.draft = Job::take(&mut self.drafting).or(self.draft.take());
        if let Some(trained) = Job::take(&mut self.training) {
            self.idle = trained.as_ref().map_or(Vec::new(), |it| idle::stretches(&it.knowledge, None));
            self.trained = Some(trained);
            // The buttons were drawn before this result came, so they need another frame.
            ui.ctx().request_repaint();
        }
        CentralPanel::default().frame(parts::margins(ui)).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.set_max_width(ui.available_width().min(900.0));
                match &self.trained {
                    Some(Ok(trained)) => result(ui, trained, &self.idle, &mut self.leaves_out_idle),
                    _ => self.form(ui),
                }
            });
        });
    }

    fn form(&mut self, ui: &mut Ui) {
        ui.add_enabled_ui(self.training.is_none(), |ui| {
            ui.horizontal(|ui| {
                let label = ui.label("Name of the agent");
                ui.add(TextEdit::singleline(&mut self.name).desired_width(260.0)).labelled_by(label.id);
            });
            ui.checkbox(&mut self.tune, "Tune it: search for what the agent should pay attention to");
        });
        ui.add_space(8.0);
        if let Some(job) = &self.training {
            let doing = self.doing.lock().map_or("Learning", |doing| *doing);
            let row = ui.horizontal(|ui| {
                widgets::progress(ui, doing, job.fraction());
                ui.button("Stop").clicked()
            });
            self.training.take_if(|_| row.inner);
        }
        if let Some(Err(error)) = &self.trained {
            parts::problem(ui, error);
        }
        if let Some(job) = &self.drafting {
            ui.horizontal(|ui| widgets::progress(ui, "Working out the attributes", job.fraction()));
            return;
        }
        match &self.draft {
            None => {}
            Some(Err(error)) => parts::problem(
                ui,
                format!("{error}\nGo back to change a column's role, or to leave the file out."),
            ),
            Some(Ok(draft)) => summary(ui, draft),
        }
    }
}

fn summary(ui: &mut Ui, draft: &Draft) {
    parts::warnings(ui, &draft.warnings);
    let (recording, attributes) = (&draft.profile.recording, &draft.profile.attributes);
    ui.label(match recording.rows {
        Rows::Decisions => "Each row is one decision.",
        Rows::Frames if recording.every_frame => {
            "The controls are held, so the agent will decide again on every frame."
        }
        Rows::Frames => "Moves last, so the agent will pick a move and how long to keep it up.",
    });
    widgets::heading(ui, format!("The agent will see {}", words::count(attributes.len(), "attribute")));
    let names: Vec<&str> = attributes.iter().map(|attribute| attribute.name.as_str()).collect();
    ui.label(names.join(", "));
    widgets::note(ui, "You can change them afterwards, on the Attributes page.");
}

fn result(ui: &mut Ui, trained: &Trained, idle: &[Stretch], leaves_out_idle: &mut bool) {
    let knowledge = &trained.knowledge;
    ui.label(RichText::new(format!("{} is ready", knowledge.profile().name)).size(22.0));
    ui.label(format!(
        "It has learned {} of {} from {}.",
        words::count(knowledge.len(), "step"),
        words::count(knowledge.actions().len(), "different action"),
        words::count(knowledge.trainers().len(), "trainer")
    ));
    widgets::readiness(ui, &trained.marks.readiness());
    parts::idle_offer(ui, idle, leaves_out_idle);
    widgets::heading(
        ui,
        if trained.untuned.is_some() {
            "How well it predicts the play, after and before tuning"
        } else {
            "How well it predicts the play"
        },
    );
    widgets::card(ui, |ui| parts::marks(ui, trained.untuned.as_ref(), &trained.marks));
    parts::warnings(ui, &trained.warnings);
    if !trained.attention.is_empty() {
        widgets::heading(ui, "What it pays attention to");
    }
    ui.set_max_width(520.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    for attention in &trained.attention {
        let (share, most) = (attention.share, trained.attention[0].share);
        widgets::bar(
            ui,
            &attention.attribute,
            (share / most) as f32,
            &widgets::percent(share),
            Palette::of(ui).accent,
        );
    }
}
