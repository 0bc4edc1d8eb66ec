//! Adding recordings to the open knowledge.

use std::path::PathBuf;

use ac_core::{
    Knowledge,
    idle::{self, Stretch},
    retrain::{self, Added},
    words,
};
use egui::{Context, Panel, Ui};

use super::{
    library::Library,
    parts,
    roster::{Purpose, RosterPage},
};
use crate::{
    document::{Document, Workspace},
    kit::Job,
    widgets,
};

pub(super) struct AddingPage {
    pub(super) roster: RosterPage,
    /// With the version of the document that it started from.
    learning: Option<Job<(u64, Added)>>,
    /// What was learned, while the user decides about these idle stretches in it.
    waiting: Option<(u64, Added, Vec<Stretch>)>,
    leaves_out_idle: bool,
    problem: Option<String>,
}

impl AddingPage {
    pub(super) fn new(ctx: &Context, document: &Document, paths: Vec<PathBuf>) -> Self {
        let known = document.knowledge().trainers().into_keys().map(str::to_owned).collect();
        let mut roster = RosterPage::new(known, document.path());
        roster.add(ctx, paths);
        Self { roster, learning: None, waiting: None, leaves_out_idle: false, problem: None }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.roster.is_busy() || self.learning.is_some()
    }

    /// Returns whether the page stays open.
    pub(super) fn show<N>(&mut self, ui: &mut Ui, workspace: &mut Workspace<N>, library: &Library) -> bool {
        let Some(document) = workspace.document() else { return false };
        match Job::take(&mut self.learning) {
            Some(Ok((version, added))) if version == document.version() => {
                let idle = idle::stretches(&added.knowledge, Some(&added.learning.knowledge));
                if idle.is_empty() {
                    return self.take_up(added, &[], workspace, library);
                }
                self.waiting = Some((version, added, idle));
            }
            // The file was read again meanwhile.
            Some(Ok(_)) => self.start(ui.ctx(), document),
            Some(Err(error)) => self.problem = Some(error.to_string()),
            None => {}
        }
        let margins = parts::margins(ui);
        Panel::top("adding title")
            .frame(margins)
            .show(ui, |ui| ui.heading(format!("Add recordings to {}", document.name())));
        let (add, cancel) =
            Panel::bottom("adding buttons").frame(margins).show(ui, |ui| self.buttons(ui)).inner;
        if self.learning.is_some() || self.waiting.is_some() {
            ui.disable();
        }
        self.roster.show(ui);
        if let Some((_, added, idle)) = self.waiting.take_if(|_| add).filter(|it| it.0 == document.version())
        {
            return self.take_up(added, &idle, workspace, library);
        }
        if add && self.roster.count(Purpose::Learn) == 0 {
            self.finish(document.knowledge().clone(), workspace, library);
            return false;
        }
        if add {
            self.start(ui.ctx(), document);
        }
        !cancel
    }

    /// Returns whether to add, and whether to cancel.
    fn buttons(&mut self, ui: &mut Ui) -> (bool, bool) {
        if let Some(problem) = &self.problem {
            parts::problem(ui, problem);
        }
        if let Some((.., idle)) = &self.waiting {
            parts::idle_offer(ui, idle, &mut self.leaves_out_idle);
        }
        let row = ui.horizontal(|ui| {
            match &self.learning {
                Some(job) => widgets::progress(ui, "Learning", job.fraction()),
                None => drop(ui.weak("Your edits stay, and you can undo this.")),
            }
            let has_any = self.roster.count(Purpose::LeaveOut) < self.roster.roster.entrants.len();
            widgets::at_right(ui, |ui| {
                (
                    widgets::main_button(ui, "Add them", has_any && !self.is_busy()),
                    ui.button("Cancel").clicked(),
                )
            })
        });
        row.inner
    }

    fn start(&mut self, ctx: &Context, document: &Document) {
        let (version, old) = (document.version(), document.knowledge().clone());
        let logs = self.roster.roster.logs(Purpose::Learn);
        self.problem = None;
        self.learning =
            Some(Job::spawn(ctx, move |progress| Ok((version, retrain::add(&old, &logs, None, progress)?))));
    }

    /// Returns whether the page stays open.
    fn take_up<N>(
        &mut self,
        added: Added,
        idle: &[Stretch],
        workspace: &mut Workspace<N>,
        library: &Library,
    ) -> bool {
        match idle::left_out(&added.knowledge, if self.leaves_out_idle { idle } else { &[] }) {
            Ok(knowledge) => self.finish(knowledge, workspace, library),
            Err(error) => {
                self.problem = Some(error.to_string());
                return true;
            }
        }
        workspace.notices.warn_all(added.warnings);
        false
    }

    fn finish<N>(&self, knowledge: Knowledge, workspace: &mut Workspace<N>, library: &Library) {
        let (learned, held_out) =
            (self.roster.roster.logs(Purpose::Learn), self.roster.roster.logs(Purpose::Test));
        library.remember(&knowledge, &learned, &held_out);
        let added = knowledge.len().saturating_sub(workspace.knowledge().map_or(0, Knowledge::len));
        let label = format!("Add {}", words::count(learned.len(), "recording"));
        workspace.change(|document| document.replace(knowledge, &label));
        let held = words::count(held_out.len(), "recording");
        let held = if held_out.is_empty() { String::new() } else { format!(" {held} held out for testing.") };
        workspace.notices.info(format!("Added {}.{held}", words::count(added, "step")));
    }
}
