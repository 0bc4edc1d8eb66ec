//! "New agent from recordings": three pages, which choose the recordings, give the columns their roles, and learn.

use std::path::{Path, PathBuf};

use ac_core::import::Log;
use egui::{Button, Context, Panel, RichText, Ui};

use super::{
    columns::ColumnsPage,
    library::Library,
    parts,
    roster::{Purpose, RosterPage},
    training::TrainingPage,
};
use crate::{document::Document, theme::Palette, widgets};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Recordings,
    Columns,
    Learn,
}

/// An agent that has just been made.
#[derive(Debug)]
pub(crate) struct Made {
    /// It has no file yet.
    pub(crate) document: Document,
    /// A recording to show it on: one that was held out, if any was.
    pub(crate) recording: Option<Log>,
    /// Whether the user asked to save it at once.
    pub(crate) save: bool,
}

/// What the user did on the page.
pub(super) enum Wish {
    Stay,
    Cancel,
    Open,
}

pub(super) struct NewAgent {
    step: Step,
    roster: RosterPage,
    columns: ColumnsPage,
    training: TrainingPage,
    save: bool,
}

impl NewAgent {
    pub(super) fn new(ctx: &Context, paths: Vec<PathBuf>, near: Option<&Path>) -> Self {
        let (roster, columns, training) =
            (RosterPage::new(Vec::new(), near), ColumnsPage::default(), TrainingPage::default());
        let mut page = Self { step: Step::Recordings, roster, columns, training, save: false };
        page.add(ctx, paths);
        page
    }

    /// Adds recordings, unless learning has begun.
    pub(super) fn add(&mut self, ctx: &Context, paths: Vec<PathBuf>) {
        if self.step != Step::Learn {
            self.step = Step::Recordings;
            self.roster.add(ctx, paths);
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        match self.step {
            Step::Recordings => self.roster.is_busy(),
            Step::Columns => self.columns.is_busy(),
            Step::Learn => self.training.is_busy(),
        }
    }

    pub(super) fn is_learned(&self) -> bool {
        self.training.trained().is_some()
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Wish {
        let margins = parts::margins(ui);
        Panel::top("new agent title").frame(margins).show(ui, |ui| self.title(ui));
        let buttons = Panel::bottom("new agent buttons")
            .frame(margins)
            .show(ui, |ui| ui.horizontal(|ui| self.buttons(ui)).inner);
        match self.step {
            Step::Recordings => self.roster.show(ui),
            Step::Columns => self.columns.show(ui),
            Step::Learn => self.training.show(ui),
        }
        let (wish, step) = buttons.inner;
        // After the page, so that its fields have handed over what was typed in them.
        if step != self.step {
            self.turn_to(ui.ctx(), step);
        }
        wish
    }

    fn title(&self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.heading("New agent from recordings");
            for (step, name) in [
                (Step::Recordings, "1  Recordings"),
                (Step::Columns, "2  Columns"),
                (Step::Learn, "3  Learn"),
            ] {
                ui.add_space(22.0);
                let colour = if step == self.step { Palette::of(ui).accent } else { Palette::of(ui).edge };
                ui.label(RichText::new(name).size(15.0).color(colour));
            }
        });
    }

    /// Gives what the user asked for, and the page to be on.
    fn buttons(&mut self, ui: &mut Ui) -> (Wish, Step) {
        let (mut wish, mut step) = (Wish::Stay, self.step);
        if ui.button("Cancel").clicked() {
            wish = Wish::Cancel;
        }
        widgets::at_right(ui, |ui| {
            match self.step {
                Step::Recordings => {
                    if widgets::main_button(
                        ui,
                        "Next",
                        self.roster.count(Purpose::Learn) > 0 && !self.is_busy(),
                    ) {
                        step = Step::Columns;
                    }
                }
                Step::Columns => {
                    if widgets::main_button(ui, "Next", self.columns.is_ready()) {
                        step = Step::Learn;
                    }
                }
                Step::Learn if self.is_learned() => {
                    self.save = widgets::main_button(ui, "Save and open…", true);
                    if ui.button("Open without saving").clicked() || self.save {
                        wish = Wish::Open;
                    }
                }
                Step::Learn => {
                    if widgets::main_button(ui, "Learn", self.training.is_ready()) {
                        self.training.start(ui.ctx(), &self.roster.roster);
                    }
                }
            }
            if ui.add_enabled(self.step != Step::Recordings, Button::new("Back")).clicked() {
                step = if self.step == Step::Learn { Step::Columns } else { Step::Recordings };
            }
        });
        (wish, step)
    }

    fn turn_to(&mut self, ctx: &Context, step: Step) {
        self.training.forget();
        match step {
            Step::Recordings => {}
            Step::Columns => self.columns.read(ctx, self.roster.roster.logs(Purpose::Learn)),
            Step::Learn => {
                if let Some((study, settings)) = self.columns.result() {
                    self.training.draft(ctx, study, settings, &self.roster.roster);
                }
            }
        }
        self.step = step;
        ctx.request_repaint();
    }

    /// The agent, if it has been learned. The library is told where its recordings are.
    pub(super) fn made(&self, library: &Library) -> Option<Made> {
        let knowledge = &self.training.knowledge()?;
        let (learned, held_out) =
            (self.roster.roster.logs(Purpose::Learn), self.roster.roster.logs(Purpose::Test));
        library.remember(knowledge, &learned, &held_out);
        let document = Document::unsaved(&knowledge.profile().name, knowledge.clone())
            .in_folder(&self.roster.roster.folder());
        Some(Made { document, recording: held_out.into_iter().chain(learned).next(), save: self.save })
    }
}
