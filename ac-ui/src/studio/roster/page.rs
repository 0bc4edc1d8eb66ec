//! The page on which recordings are chosen: who played each, and which are held out for testing.

use std::path::{Path, PathBuf};

use ac_core::{
    import::{self, Found, TrainerFrom},
    words,
};
use egui::{CentralPanel, Context, Panel, RichText, Ui, WidgetType};

use super::{Purpose, Roster};
use crate::{
    kit::{FileDialog, Job, RECORDING_EXTENSIONS},
    studio::parts,
    widgets::{self, fields},
};

const PURPOSES: [(Purpose, &str); 3] =
    [(Purpose::Learn, "Learn"), (Purpose::Test, "Hold out"), (Purpose::LeaveOut, "Leave out")];

pub(in crate::studio) struct RosterPage {
    pub(in crate::studio) roster: Roster,
    finding: Vec<Option<Job<Found>>>,
    dialog: Option<FileDialog>,
    /// Where the dialog starts.
    near: Option<PathBuf>,
    problem: Option<String>,
    warnings: Vec<String>,
}

impl RosterPage {
    /// `known` are the trainers that the agent has already.
    pub(in crate::studio) fn new(known: Vec<String>, near: Option<&Path>) -> Self {
        let near = near.map(Path::to_owned);
        Self {
            roster: Roster::new(known),
            finding: Vec::new(),
            dialog: None,
            near,
            problem: None,
            warnings: Vec::new(),
        }
    }

    pub(in crate::studio) fn is_busy(&self) -> bool {
        !self.finding.is_empty()
    }

    /// How many recordings have this purpose.
    pub(in crate::studio) fn count(&self, purpose: Purpose) -> usize {
        self.roster.entrants.iter().filter(|entrant| entrant.purpose == purpose).count()
    }

    /// Adds recordings, or folders of them.
    pub(in crate::studio) fn add(&mut self, ctx: &Context, paths: Vec<PathBuf>) {
        if let Some(first) = paths.first() {
            (self.near, self.problem) = (Some(first.clone()), None);
            self.finding.push(Some(Job::spawn(ctx, move |_| import::find(&paths))));
        }
    }

    fn collect(&mut self, ctx: &Context) {
        for found in self.finding.iter_mut().filter_map(Job::take) {
            match found {
                Ok(found) => {
                    self.warnings = found.warnings.iter().map(ToString::to_string).collect();
                    self.roster.add(found.logs);
                }
                Err(error) => self.problem = Some(error.to_string()),
            }
        }
        self.finding.retain(Option::is_some);
        let picked = FileDialog::take(&mut self.dialog, ctx);
        self.add(ctx, picked);
    }

    /// Fills what is left of `ui`.
    pub(in crate::studio) fn show(&mut self, ui: &mut Ui) {
        self.collect(ui.ctx());
        let margins = parts::margins(ui);
        Panel::top("roster files").frame(margins).show(ui, |ui| self.sources(ui));
        if self.roster.entrants.is_empty() {
            CentralPanel::default().show(ui, invitation);
            return;
        }
        Panel::left("roster trainers").frame(margins).exact_size(420.0).show(ui, |ui| self.trainers(ui));
        CentralPanel::default().frame(margins).show(ui, |ui| self.recordings(ui));
    }

    fn sources(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if ui.button("Add files…").clicked() {
                self.dialog =
                    Some(FileDialog::several("Add recordings", RECORDING_EXTENSIONS, self.near.as_deref()));
            }
            if ui.button("Add a folder…").clicked() {
                self.dialog = Some(FileDialog::folder("Add a folder of recordings", self.near.as_deref()));
            }
            ui.weak(if self.is_busy() { "Looking…" } else { "or drop them on this window" });
        });
        if let Some(problem) = &self.problem {
            parts::problem(ui, problem);
        }
        parts::warnings(ui, &self.warnings);
    }

    fn trainers(&mut self, ui: &mut Ui) {
        widgets::heading(ui, "Who played");
        ui.horizontal(|ui| {
            let namings = [
                (None, "One person"),
                (Some(TrainerFrom::Prefix), "By start of file name"),
                (Some(TrainerFrom::Folder), "By folder"),
            ];
            for (naming, label) in namings {
                if ui.radio(self.roster.naming == naming, label).clicked() {
                    self.roster.name_by(naming);
                }
            }
        });
        let trainers: Vec<(String, Vec<usize>)> = self.roster.trainers().into_iter().collect();
        ui.horizontal(|ui| {
            ui.weak(format!("{}. Use", words::count(trainers.len(), "trainer")));
            for (label, used) in [("All", true), ("None", false)] {
                if ui.button(label).clicked() {
                    for (_, places) in &trainers {
                        self.set_used(places, used);
                    }
                }
            }
        });
        widgets::long_list(ui, "trainers", trainers.len(), |ui, place| {
            self.trainer(ui, &trainers[place].0, &trainers[place].1);
        });
    }

    fn trainer(&mut self, ui: &mut Ui, name: &str, places: &[usize]) {
        let used = places.iter().any(|&place| self.roster.entrants[place].purpose != Purpose::LeaveOut);
        if let Some(used) = fields::tick(ui, &format!("Use {name}"), used) {
            self.set_used(places, used);
        }
        if let Some(new) = name_field(ui, &format!("Name of the trainer {name}"), name, 200.0) {
            for &place in places {
                self.roster.entrants[place].trainer.clone_from(&new);
            }
        }
        ui.weak(words::count(places.len(), "recording"));
    }

    fn set_used(&mut self, places: &[usize], used: bool) {
        if used {
            return self.roster.share_out(places);
        }
        for &place in places {
            self.roster.entrants[place].purpose = Purpose::LeaveOut;
        }
    }

    fn recordings(&mut self, ui: &mut Ui) {
        let (learned, held_out) = (self.count(Purpose::Learn), self.count(Purpose::Test));
        widgets::heading(ui, format!("{} to learn, {held_out} held out", words::count(learned, "recording")));
        widgets::note(
            ui,
            "The agent never learns a held-out recording, so testing on it is fair. With none, each part of the play is held out in turn.",
        );
        let entrants = &mut self.roster.entrants;
        widgets::long_list(ui, "recordings", entrants.len(), |ui, place| {
            let entrant = &mut entrants[place];
            let (name, path) = (entrant.log.name(), entrant.log.path().display().to_string());
            let text = RichText::new(&name);
            let text = if entrant.purpose == Purpose::LeaveOut { text.weak().strikethrough() } else { text };
            widgets::cell(ui, (ui.available_width() - 450.0).clamp(80.0, 340.0), text).on_hover_text(&path);
            if let Some(new) = name_field(ui, &format!("Trainer of {path}"), &entrant.trainer, 150.0) {
                entrant.trainer = new;
            }
            for (purpose, label) in PURPOSES {
                let choice = ui.radio_value(&mut entrant.purpose, purpose, label);
                fields::named(choice, WidgetType::RadioButton, &format!("{label} {name}"));
            }
        });
    }
}

fn name_field(ui: &mut Ui, label: &str, name: &str, width: f32) -> Option<String> {
    let typed = fields::text(ui, label, name, "Who played", width)?;
    (!typed.trim().is_empty()).then(|| typed.trim().to_owned())
}

fn invitation(ui: &mut Ui) {
    ui.add_space(ui.available_height() * 0.3);
    ui.vertical_centered(|ui| {
        ui.label(RichText::new("Drop recordings here, or a folder of them").size(22.0));
        ui.weak("A recording is a CSV or JSON log with a row for each moment: what the player could see, and what they did.");
    });
}
