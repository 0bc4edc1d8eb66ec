//! The bar above the canvas, with the search, and the status bar.

use ac_core::{
    Knowledge,
    explore::{self, Selection},
    words,
};
use ac_ui::{
    shell::{Opening, ShellCommand},
    theme::Palette,
    widgets::{self, SelectorBox},
};
use egui::{Align, Button, Label, Layout, Panel, ProgressBar, RichText, TextEdit, Ui};

use super::{Desk, Panels, more_rows};
use crate::{
    command::{Command, FileCommand, Tab, ViewCommand},
    view::Focus,
    viewing::Viewing,
};

#[derive(Default)]
pub(super) struct SearchBar {
    text: String,
    field: SelectorBox,
    /// Why the last search found nothing.
    problem: Option<String>,
    /// Whether a search was in force in the last frame.
    was_narrowed: bool,
}

impl SearchBar {
    fn run(&mut self, desk: &mut Desk<'_>) {
        if self.text.trim().is_empty() {
            desk.ask(ViewCommand::Widen);
            return;
        }
        match find(desk.document.knowledge(), &self.text) {
            Ok(found) => {
                desk.ask(ViewCommand::Narrow(found));
                desk.ask(Command::Tab(Tab::Inspect));
            }
            Err(problem) => self.problem = Some(problem),
        }
    }
}

/// The selector that `text` stands for, or why it finds nothing.
fn find(knowledge: &Knowledge, text: &str) -> Result<String, String> {
    let selector = explore::query(text, knowledge).map_err(|error| error.to_string())?;
    if knowledge.steps().any(|step| selector.selects(step)) {
        return Ok(selector.to_string());
    }
    let doubt = knowledge.doubts(&selector).into_iter().next();
    Err(doubt.map_or("No step matches.".into(), |doubt| format!("Nothing found: {doubt}")))
}

impl Panels {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        ui.horizontal(|ui| {
            for (name, change, command) in [
                ("Undo", desk.document.undoable(), ShellCommand::Undo),
                ("Redo", desk.document.redoable(), ShellCommand::Redo),
            ] {
                let button = ui.add_enabled(change.is_some(), Button::new(name));
                if button.on_hover_text(change.unwrap_or_default()).clicked() {
                    desk.ask(command);
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui
                    .add(Button::new("Table").selected(self.table_open))
                    .on_hover_text("All action nodes, sortable")
                    .clicked()
                {
                    desk.ask(Command::ToggleTable);
                }
                desk.button(ui, "Fit", "Bring the whole picture into view", ViewCommand::Fit);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.search_field(ui, desk));
            });
        });
        if let Some(problem) = &self.search.problem {
            ui.colored_label(Palette::of(ui).danger, problem);
        }
        if desk.document.changed_elsewhere() {
            changed_elsewhere(ui, desk);
        }
        if ac_ui::edits::lapsed_banner(ui, desk.document) {
            desk.ask(Command::Tab(super::Tab::History));
        }
        self.misspellings(ui, desk);
        narrowing(ui, desk);
        whereabouts(ui, desk);
    }

    fn misspellings(&mut self, ui: &mut Ui, desk: &Desk<'_>) {
        let warnings = &desk.view.level.misspellings;
        if warnings.is_empty() || *warnings == self.dismissed {
            return;
        }
        widgets::banner(ui, Palette::of(ui).warning, |ui| {
            more_rows(ui, "misspellings", warnings.len(), 2, |ui, at| {
                drop(ui.label(format!("⚠ {}", warnings[at])))
            });
            if ui.link("Hide these warnings").clicked() {
                self.dismissed.clone_from(warnings);
            }
        });
    }

    fn search_field(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let search = &mut self.search;
        let is_narrowed = desk.settings.search.is_some();
        if std::mem::replace(&mut search.was_narrowed, is_narrowed) && !is_narrowed {
            search.text.clear();
        }
        let field = search.field.show(
            ui,
            "Search by action, attribute or trainer",
            &mut search.text,
            desk.document.knowledge(),
            false,
        );
        if std::mem::take(&mut self.focus_search) {
            field.request_focus();
            let mut state = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
            widgets::select_all(&mut state, &search.text);
            state.store(ui.ctx(), field.id);
        }
        if field.changed() {
            search.problem = None;
        }
        if search.field.submitted() {
            search.run(desk);
        }
    }

    /// `working` is what is being done, how far it is, and whether it may be cancelled. Returns whether it is to be.
    pub(crate) fn status_bar(
        &mut self,
        ui: &mut Ui,
        viewing: &Viewing,
        working: Option<(&str, f32, bool)>,
    ) -> bool {
        let mut cancel = false;
        Panel::bottom("status").exact_size(27.0).show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                // Progress is shown after a delay, or the bar would flicker for quick work.
                let now = ui.input(|input| input.time);
                let since = working.map(|_| self.working_since.unwrap_or(now));
                self.working_since = since;
                if let Some(((doing, fraction, cancellable), since)) = working.zip(since) {
                    ui.ctx().request_repaint_after_secs(0.15);
                    if now - since > 0.2 {
                        cancel = cancellable && ui.small_button("Stop").clicked();
                        ui.add(ProgressBar::new(fraction).desired_width(120.0).desired_height(8.0));
                        ui.label(format!("{doing}…"));
                    }
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let coverage = viewing.view().map(|view| format!("Showing {}.", view.coverage));
                    ui.add(
                        Label::new(RichText::new(coverage.unwrap_or_default()).size(12.5).weak()).truncate(),
                    );
                });
            });
        });
        cancel
    }
}

fn changed_elsewhere(ui: &mut Ui, desk: &mut Desk<'_>) {
    widgets::banner(ui, Palette::of(ui).warning, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.label(format!("Something else has changed {}.", desk.document.name()));
            if desk.document.path().is_some() {
                desk.button(ui, "Reload", "Open the file as it is now", ShellCommand::Open(Opening::Again));
            }
            if desk.document.is_unsaved() && desk.document.unsaved_edits().is_some() {
                desk.button(
                    ui,
                    "Reload and keep my edits",
                    "Apply them again to the file as it is now",
                    FileCommand::Reapply,
                );
            }
        });
    });
}

/// Says what the search has left, and offers to end it.
fn narrowing(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (graph, knowledge) = (desk.graph(), desk.graph().knowledge());
    let Some(search) = graph.search() else { return };
    let (found, all) = (words::thousands(graph.step_count()), words::count(knowledge.len(), "step"));
    ui.horizontal(|ui| {
        desk.button(ui, "Show everything", "End the search (Escape)", ViewCommand::Widen);
        ui.add(
            Label::new(format!("Only {}: {found} of {all}", search.with_names(knowledge.profile())))
                .truncate(),
        );
    });
}

/// Says what part is on show, unless it is the usual one, and offers the way back.
fn whereabouts(ui: &mut Ui, desk: &mut Desk<'_>) {
    let steps = |selection: &Selection| words::count(selection.steps().len(), "step");
    let (focus, lit) = (&desk.view.settings.focus, &desk.view.lit);
    let text = match focus {
        Focus::Frequent => return,
        Focus::Whole => "The whole level. Larger marks have more steps.".into(),
        Focus::Around(selection) => match selection.picks() {
            [pick] if !pick.description().is_empty() => {
                format!(
                    "Around the {} where {}",
                    steps(selection),
                    pick.named_description(desk.graph().knowledge().profile())
                )
            }
            _ => format!("Around {}", steps(selection)),
        },
        Focus::Inside(selection) => format!("The finer nodes of {}", steps(selection)),
        Focus::Sequence(sequence, _) => {
            let (number, paths) = ((lit.number + 1).min(lit.paths), words::thousands(lit.paths));
            format!("Path {number} of {paths}, commonest first: {}", desk.sequence(sequence))
        }
    };
    ui.horizontal(|ui| {
        let back = if desk.viewing.can_go_back() { ViewCommand::Back } else { ViewCommand::Frequent };
        desk.button(ui, "⬅ Back", "Return to the previous view", back);
        if let Focus::Sequence(sequence, _) = focus {
            let next = Focus::Sequence(sequence.clone(), (lit.number + 1) % lit.paths.max(1));
            desk.button(
                ui,
                "Next path",
                "The same actions, played in other situations",
                ViewCommand::Focus(next),
            );
        }
        ui.add(Label::new(text).truncate());
    });
}
