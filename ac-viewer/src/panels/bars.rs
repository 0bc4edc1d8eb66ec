//! The bar above the canvas, with the search, and the status bar.

use ac_core::{explore::Selection, picture::Focus, words};
use ac_ui::{
    edits, shell,
    theme::Palette,
    widgets::{self, SelectorBox},
};
use egui::{Button, Label, Panel, ProgressBar, RichText, Ui};

use super::{Desk, Panels, more_rows};
use crate::{
    command::{Command, EditCommand, Tab, ViewCommand},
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
        match Selection::search(desk.document.knowledge(), &self.text) {
            Ok(found) => {
                desk.ask(ViewCommand::Narrow(found.text.unwrap_or_default()));
                desk.ask(Command::Tab(Tab::Inspect));
            }
            Err(problem) => self.problem = Some(problem.to_string()),
        }
    }
}

impl Panels {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        ui.horizontal(|ui| {
            desk.asked
                .extend(edits::undo_buttons(ui, desk.document).map(|done| EditCommand::GoTo(done).into()));
            widgets::at_right(ui, |ui| {
                if ui
                    .add(Button::new("Table").selected(self.table_open))
                    .on_hover_text("All action nodes, sortable")
                    .clicked()
                {
                    desk.ask(Command::ToggleTable);
                }
                desk.button(ui, "Fit", "Bring the whole picture into view", ViewCommand::Fit);
                widgets::at_left(ui, |ui| self.search_field(ui, desk));
            });
        });
        if let Some(problem) = &self.search.problem {
            widgets::fault(ui, problem);
        }
        if shell::banners(ui, desk.document, desk.asked) {
            desk.ask(Command::Tab(Tab::History));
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
            widgets::fields::select_all(ui, field.id);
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
            widgets::at_right(ui, |ui| {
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
                widgets::at_left(ui, |ui| {
                    let coverage = viewing.canvas.scene().picture.notes.first().cloned();
                    ui.add(
                        Label::new(RichText::new(coverage.unwrap_or_default()).size(12.5).weak()).truncate(),
                    );
                });
            });
        });
        cancel
    }
}

/// Says what the search has left, and offers to end it.
fn narrowing(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (graph, knowledge) = (desk.graph(), &desk.graph().knowledge);
    let Some(search) = graph.search.as_ref() else { return };
    let (found, all) = (words::thousands(graph.steps.len()), words::count(knowledge.len(), "step"));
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
    let steps = |selection: &Selection| words::count(selection.steps.len(), "step");
    let (focus, paths) = (&desk.view.settings.focus, desk.view.part.paths);
    let text = match focus {
        Focus::Frequent => return,
        Focus::Whole => "The whole level. Larger marks have more steps.".into(),
        Focus::Around(selection) => match selection.description(desk.graph().knowledge.profile()) {
            Some(description) => format!("Around the {} where {description}", steps(selection)),
            None => format!("Around {}", steps(selection)),
        },
        Focus::Inside(selection) => format!("The finer nodes of {}", steps(selection)),
        Focus::Sequence(sequence, number) => {
            let (number, paths) = ((number + 1).min(paths), words::thousands(paths));
            format!("Path {number} of {paths}, commonest first: {}", desk.sequence(sequence))
        }
    };
    ui.horizontal(|ui| {
        let back =
            if desk.viewing.can_go_back() { ViewCommand::Back } else { ViewCommand::Focus(Focus::Frequent) };
        desk.button(ui, "⬅ Back", "Return to the previous view", back);
        if let Focus::Sequence(sequence, number) = focus {
            let next = Focus::Sequence(sequence.clone(), if number + 1 < paths { number + 1 } else { 0 });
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
