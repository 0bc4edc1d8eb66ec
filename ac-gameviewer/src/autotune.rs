//! "Tune for me": the search for better levels, on the recordings that the knowledge was learned from.

use ac_core::{
    ErrorKind, Knowledge, Progress, Result, Score, Warning, WarningKind,
    import::Log,
    retrain,
    tune::{self, Settings, Tuned},
    words,
};
use ac_ui::{
    kit::{self, Cached, FileDialog, Job, Reply},
    shell::Dialog,
    studio::Whereabouts,
    theme::Palette,
    widgets,
};
use egui::{Context, ScrollArea, Ui};

use crate::command::Command;

pub(crate) struct AutoTune {
    knowledge: Knowledge,
    whereabouts: Whereabouts,
    /// The recordings that were found and the names of the others, by the number of folders searched.
    found: Cached<(), (Vec<Log>, Vec<String>)>,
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
        self.found.latest().is_none() || self.searching.is_some()
    }
}

impl AutoTune {
    pub(crate) fn new(knowledge: &Knowledge, whereabouts: Whereabouts) -> Self {
        Self {
            knowledge: knowledge.clone(),
            whereabouts,
            found: Cached::default(),
            folder_dialog: None,
            with_attributes: false,
            searching: None,
            result: None,
        }
    }

    /// Gives the tuned knowledge if the user wants it.
    fn ask(&mut self, ctx: &Context) -> Reply<Knowledge> {
        if self.folder_dialog.is_some() {
            FileDialog::take(&mut self.folder_dialog, ctx)
                .into_iter()
                .for_each(|folder| self.whereabouts.add(folder));
            return Reply::Pending;
        }
        self.result = Job::take(&mut self.searching).or(self.result.take());
        let (knowledge, whereabouts) = (self.knowledge.clone(), self.whereabouts.clone());
        let searched = whereabouts.folders.len() as u64;
        self.found.get(ctx, searched, (), move |(), progress| {
            Ok(whereabouts.find_all(&knowledge, progress).unwrap_or_default())
        });
        kit::modal(ctx, "Tune for me", 540.0, |ui| match (&self.searching, &self.result) {
            (Some(job), _) => {
                widgets::progress(ui, "Trying levels on play held out from learning", job.fraction());
                kit::buttons(ui, &[], "Cancel")
            }
            (None, Some(Ok((tuned, knowledge)))) => {
                report(ui, tuned);
                if *knowledge == self.knowledge {
                    return kit::buttons(ui, &[], "Keep mine");
                }
                kit::buttons(ui, &[("Use these levels", ())], "Keep mine").map(|()| knowledge.clone())
            }
            _ => self.offer(ui),
        })
    }

    fn offer(&mut self, ui: &mut Ui) -> Reply<Knowledge> {
        ui.label("Searches for the levels that agree most often with the trainers. Your filters and comments stay, and you see the result before anything changes.");
        let Some(Ok((logs, missing))) = self.found.latest() else {
            widgets::note(ui, "Looking for the recordings that the knowledge was learned from…");
            return kit::buttons(ui, &[], "Cancel");
        };
        let total = words::count(logs.len() + missing.len(), "recording");
        ui.label(format!("Found {} of the knowledge's {total}.", logs.len()));
        let kept = logs.iter().filter(|log| log.is_kept()).count();
        let lack = match missing.is_empty() {
            false => Some(format!("Not found: {}.", words::list(missing))),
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
        self.with_attributes &= missing.is_empty();
        ui.add_enabled(
            missing.is_empty(),
            egui::Checkbox::new(&mut self.with_attributes, "Search attributes and cuts too"),
        );
        if self.with_attributes {
            widgets::note(
                ui,
                "This searches for levels that match exactly, in place of a nearest level. The recordings are read again for the new attributes. Bans, removals, weights and authored steps stay.",
            );
        }
        if let Some(Err(error)) = &self.result {
            widgets::fault(ui, error);
        }
        kit::buttons(ui, if logs.is_empty() { &[] } else { &[("Search", ())] }, "Cancel").and_then(|()| {
            let (knowledge, logs, relearn) = (self.knowledge.clone(), logs.clone(), self.with_attributes);
            self.searching =
                Some(Job::spawn(ui.ctx(), move |progress| search(&knowledge, &logs, relearn, progress)));
            None
        })
    }
}

fn search(
    old: &Knowledge,
    logs: &[Log],
    with_attributes: bool,
    progress: &Progress,
) -> Result<(Tuned, Knowledge)> {
    let settings =
        Settings { ladder: with_attributes, keep_attributes: !with_attributes, ..Settings::default() };
    let mut tuned = tune::tune(logs, old.profile(), &settings, progress)?;
    let knowledge = match old.with_profile(tuned.profile.clone()) {
        Err(error) if error.kind == ErrorKind::Mismatch => {
            if old.steps().any(|step| step.origin.authored) {
                let warning = "Authored steps lack the new attributes, so levels that match on those will not find them.";
                tuned.warnings.push(Warning { kind: WarningKind::Tuning, text: warning.to_owned() });
            }
            let relearned = retrain::relearn(old, logs, &tuned.profile, progress)?;
            for warning in
                relearned.warnings.into_iter().map(|text| Warning { kind: WarningKind::Tuning, text })
            {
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
        widgets::warnings(ui, &tuned.warnings);
        for change in &tuned.changes {
            widgets::note(ui, change.replace('`', ""));
        }
    });
}
