//! "Tune for me": the search for better levels, on the recordings that the knowledge was learned from.

use std::{path::PathBuf, time::Duration};

use ac_core::{
    ErrorKind, Knowledge, Progress, Result, Score,
    import::Log,
    retrain,
    tune::{self, Settings, Tuned},
    words,
};
use ac_ui::{
    kit::{self, FileDialog, Job, Reply},
    shell::Dialog,
    studio::Library,
    theme::Palette,
    widgets,
};
use egui::{Context, ProgressBar, ScrollArea, Ui};

use crate::command::Command;

/// The knowledge's recordings.
#[derive(Clone, Default)]
struct Found {
    logs: Vec<Log>,
    missing: Vec<String>,
}

pub(crate) struct AutoTune {
    knowledge: Knowledge,
    library: Library,
    folders: Vec<PathBuf>,
    finding: Option<Job<Found>>,
    found: Option<Found>,
    folder_dialog: Option<FileDialog>,
    with_attributes: bool,
    searching: Option<Job<(Tuned, Knowledge)>>,
    result: Option<Result<(Tuned, Knowledge)>>,
}

impl Dialog<Command> for AutoTune {
    fn show(&mut self, ctx: &Context) -> Reply<Command> {
        self.ask(ctx).map(|tuned| Command::UseTuned(Box::new(tuned)))
    }

    fn is_busy(&self) -> bool {
        self.found.is_none() || self.searching.is_some()
    }
}

impl AutoTune {
    /// It looks for the recordings in `folders`. A folder that the user names is remembered in `library`.
    pub(crate) fn new(knowledge: &Knowledge, library: Library, folders: Vec<PathBuf>) -> Self {
        Self {
            knowledge: knowledge.clone(),
            library,
            folders,
            finding: None,
            found: None,
            folder_dialog: None,
            with_attributes: false,
            searching: None,
            result: None,
        }
    }

    /// Gives the tuned knowledge if the user wants it.
    fn ask(&mut self, ctx: &Context) -> Reply<Knowledge> {
        if let Some(dialog) = &mut self.folder_dialog {
            let reply = dialog.show(ctx);
            self.folder_dialog.take_if(|_| reply != Reply::Pending);
            if let Reply::Given(folder) = reply {
                self.library.add_folder(&folder);
                self.folders.insert(0, folder);
                self.found = None;
            }
            return Reply::Pending;
        }
        self.keep_working(ctx);
        kit::modal(ctx, "Tune for me", 540.0, |ui| match (&self.searching, &self.result) {
            (Some(job), _) => {
                ui.label("Trying levels on play held out from learning…");
                ui.add(ProgressBar::new(job.fraction()).desired_height(8.0));
                ctx.request_repaint_after(Duration::from_millis(200));
                close_button(ui, "Cancel")
            }
            (None, Some(Ok((tuned, knowledge)))) => {
                report(ui, tuned);
                if *knowledge == self.knowledge {
                    return close_button(ui, "Keep mine");
                }
                kit::buttons(ui, &[("Use these levels", ())], "Keep mine").map(|()| knowledge.clone())
            }
            _ => self.offer(ui),
        })
    }

    fn keep_working(&mut self, ctx: &Context) {
        if let Some(found) = Job::take(&mut self.finding) {
            self.found = Some(found.unwrap_or_default());
        }
        self.result = Job::take(&mut self.searching).or(self.result.take());
        if self.found.is_none() && self.finding.is_none() {
            let (knowledge, folders) = (self.knowledge.clone(), self.folders.clone());
            let library = self.library.clone();
            self.finding = Some(Job::spawn(ctx, move |progress| {
                let (logs, missing) = library.find_all(&knowledge, &folders, progress)?;
                Ok(Found { logs, missing })
            }));
        }
    }

    fn offer(&mut self, ui: &mut Ui) -> Reply<Knowledge> {
        ui.label("Searches for the levels that agree most often with the trainers. Your filters and comments stay, and you see the result before anything changes.");
        let Some(found) = &self.found else {
            widgets::note(ui, "Looking for the recordings that the knowledge was learned from…");
            return close_button(ui, "Cancel");
        };
        let total = words::count(found.logs.len() + found.missing.len(), "recording");
        ui.label(format!("Found {} of the knowledge's {total}.", found.logs.len()));
        let kept = found.logs.iter().filter(|log| log.is_kept()).count();
        let lack = match found.missing.is_empty() {
            false => Some(format!("Not found: {}.", words::list(&found.missing))),
            true => (kept > 0 && self.with_attributes).then(|| {
                let kept = words::count(kept, "recording");
                format!("No log was found for {kept}, so the search has only the columns that the agent reads now.")
            }),
        };
        if let Some(lack) = lack {
            widgets::note(ui, lack);
            if ui.button("Choose their folder…").clicked() {
                self.folder_dialog = Some(FileDialog::folder("Which folder holds the recordings?", None));
            }
        }
        self.with_attributes &= found.missing.is_empty();
        ui.add_enabled(
            found.missing.is_empty(),
            egui::Checkbox::new(&mut self.with_attributes, "Search attributes and cuts too"),
        );
        if self.with_attributes {
            widgets::note(
                ui,
                "This searches for levels that match exactly, in place of a nearest level. The recordings are read again for the new attributes. Bans, removals, weights and authored steps stay.",
            );
        }
        if let Some(Err(error)) = &self.result {
            ui.colored_label(Palette::of(ui).danger, error.to_string());
        }
        match kit::buttons(ui, if found.logs.is_empty() { &[] } else { &[("Search", ())] }, "Cancel") {
            Reply::Cancelled => return Reply::Cancelled,
            Reply::Pending => {}
            Reply::Given(()) => {
                let (knowledge, logs, relearn) =
                    (self.knowledge.clone(), found.logs.clone(), self.with_attributes);
                self.searching =
                    Some(Job::spawn(ui.ctx(), move |progress| search(&knowledge, &logs, relearn, progress)));
            }
        }
        Reply::Pending
    }
}

fn close_button(ui: &mut Ui, label: &str) -> Reply<Knowledge> {
    if kit::buttons::<()>(ui, &[], label) == Reply::Cancelled { Reply::Cancelled } else { Reply::Pending }
}

fn search(
    old: &Knowledge,
    logs: &[Log],
    with_attributes: bool,
    progress: &Progress,
) -> Result<(Tuned, Knowledge)> {
    let mut settings = Settings::default();
    settings.keep_attributes = !with_attributes;
    if with_attributes {
        settings.method = tune::Method::Ladder;
    }
    let mut tuned = tune::tune(logs, old.profile(), &settings, progress)?;
    let knowledge = match old.with_profile(tuned.profile.clone()) {
        Err(error) if error.kind() == ErrorKind::Mismatch => {
            if old.steps().any(|step| step.origin().authored) {
                let warning = "Authored steps lack the new attributes, so levels that match on those will not find them.";
                tuned.warnings.push(warning.to_owned());
            }
            let relearned = retrain::relearn(old, logs, &tuned.profile, progress)?;
            for warning in relearned.warnings.iter().map(ToString::to_string) {
                if !tuned.warnings.contains(&warning) {
                    tuned.warnings.push(warning);
                }
            }
            relearned.knowledge
        }
        same_attributes => same_attributes?,
    };
    Ok((tuned, knowledge))
}

fn report(ui: &mut Ui, tuned: &Tuned) {
    let palette = Palette::of(ui);
    ui.label("Agreement on play held out from learning:");
    let bar = |ui: &mut Ui, name, score: &Score, colour| {
        let share = score.agreement() as f32;
        let value = format!("{:.1}%, {} without an answer", share * 100.0, words::thousands(score.no_answer));
        widgets::bar(ui, name, share, &value, colour);
    };
    bar(ui, "Always the commonest action", &tuned.baseline, palette.edge);
    bar(ui, "Your levels", &tuned.before, palette.accent);
    bar(ui, "Tuned", &tuned.after, palette.good);
    let fair = tuned.rehearsal.as_ref().map_or(String::new(), |rehearsal| {
        let [before, after] = [&rehearsal.before, &rehearsal.after].map(|score| score.agreement() * 100.0);
        format!(
            " In a rehearsal on play that the search never saw, it went from {before:.1}% to {after:.1}%."
        )
    });
    ui.label(format!("That flatters a little, since the levels were chosen on the same play.{fair}"));
    ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
        for warning in &tuned.warnings {
            ui.colored_label(palette.warning, warning);
        }
        for change in &tuned.changes {
            widgets::note(ui, change.replace('`', ""));
        }
    });
}
