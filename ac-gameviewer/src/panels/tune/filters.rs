//! The profile's filters and the knowledge's bans.

use ac_core::{
    Filter, Knowledge, Result, Rule, Selector, Verdict,
    change::{Change, List, ListEntry},
    limits, words,
};
use ac_ui::{
    document::Document,
    edits,
    theme::Palette,
    widgets::{self, SelectorBox, fields},
};
use egui::{DragValue, Label, RichText, TextEdit, Ui};

use super::{change, order_items};
use crate::{
    command::{Command, Mark},
    session::Session,
};

#[derive(Default)]
pub(super) struct Filters {
    draft: Option<Draft>,
}

/// A filter being written. It takes effect only when whole.
struct Draft {
    /// The filter that it will replace, unless it is new.
    original: Option<Filter>,
    name: String,
    verdict: Verdict,
    by_selector: bool,
    when: String,
    repeats: usize,
    selector_box: SelectorBox,
}

impl Filters {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        knowledge: &Knowledge,
        session: &Session,
        commands: &mut Vec<Command>,
    ) {
        widgets::note(
            ui,
            "Reject drops the steps that it selects. Weak drops them unless nothing else is left.",
        );
        let filters = &knowledge.profile().filters;
        // Undo may have moved the filter in hand, or taken it away, which makes the draft a new filter.
        let edited = (self.draft.as_ref())
            .map(|draft| filters.iter().position(|filter| Some(filter) == draft.original.as_ref()));
        for (at, filter) in filters.iter().enumerate() {
            widgets::card(ui, |ui| match edited == Some(Some(at)) {
                true => self.edit(ui, knowledge, Some(at), commands),
                false => self.summary(ui, filter, at, filters.len(), session, commands),
            });
        }
        if edited == Some(None) {
            widgets::card(ui, |ui| self.edit(ui, knowledge, None, commands));
        } else if ui.add_enabled(self.draft.is_none(), egui::Button::new("Add a filter")).clicked() {
            self.draft = Some(Draft::of(None));
        }
    }

    fn summary(
        &mut self,
        ui: &mut Ui,
        filter: &Filter,
        at: usize,
        len: usize,
        session: &Session,
        commands: &mut Vec<Command>,
    ) {
        ui.horizontal(|ui| {
            widgets::at_right(ui, |ui| {
                fields::more(ui, &format!("More for {}", filter.name), |ui| {
                    order_items(ui, List::Filter, at, len, commands)
                });
                let edit = ui.add_enabled(self.draft.is_none(), egui::Button::new("Edit"));
                if fields::named(edit, egui::WidgetType::Button, &format!("Edit {}", filter.name)).clicked() {
                    self.draft = Some(Draft::of(Some(filter)));
                }
                widgets::at_left(ui, |ui| {
                    match filter.verdict {
                        Verdict::Reject => ui.colored_label(Palette::of(ui).danger, "reject"),
                        Verdict::Weak => ui.colored_label(Palette::of(ui).warning, "weak"),
                    };
                    ui.add(Label::new(&filter.name).truncate());
                });
            });
        });
        match &filter.rule {
            Rule::When(selector) => ui.label(RichText::new(selector.to_string()).monospace()),
            Rule::Repeats(last) => ui.weak(format!("Steps among the last {last} used")),
            _ => ui.weak("The game's own code"),
        };
        activity(ui, at, session, commands);
    }

    fn edit(&mut self, ui: &mut Ui, knowledge: &Knowledge, at: Option<usize>, commands: &mut Vec<Command>) {
        let Some(draft) = &mut self.draft else { return };
        draft.fields(ui, knowledge);
        let entry = draft.entry(knowledge);
        ui.horizontal(|ui| {
            if widgets::main_button(ui, "Apply", entry.is_ok())
                && let Ok(entry) = entry
            {
                let end = knowledge.profile().filters.len();
                change(
                    commands,
                    at.map_or(Change::Insert(end, entry.clone()), |at| Change::Replace(at, entry)),
                );
                self.draft = None;
            }
            if ui.button("Cancel").clicked() {
                self.draft = None;
            }
        });
    }
}

impl Draft {
    fn of(filter: Option<&Filter>) -> Self {
        let rule = filter.map(|filter| &filter.rule);
        Self {
            original: filter.cloned(),
            name: filter.map_or_else(String::new, |filter| filter.name.clone()),
            verdict: filter.map_or(Verdict::Weak, |filter| filter.verdict),
            by_selector: !matches!(rule, Some(Rule::Repeats(_))),
            when: if let Some(Rule::When(selector)) = rule { selector.to_string() } else { String::new() },
            repeats: if let Some(Rule::Repeats(last)) = rule { *last } else { 8 },
            selector_box: SelectorBox::default(),
        }
    }

    fn fields(&mut self, ui: &mut Ui, knowledge: &Knowledge) {
        ui.horizontal(|ui| {
            let label = ui.label("Filter name");
            ui.add(TextEdit::singleline(&mut self.name).desired_width(170.0)).labelled_by(label.id);
            ui.radio_value(&mut self.verdict, Verdict::Reject, "Reject");
            ui.radio_value(&mut self.verdict, Verdict::Weak, "Weak");
        });
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.by_selector, true, "Steps that match");
            ui.radio_value(&mut self.by_selector, false, "Repeats of the last");
            ui.add_enabled(
                !self.by_selector,
                DragValue::new(&mut self.repeats).range(1..=limits::HISTORY).speed(0.1),
            );
        });
        if self.by_selector {
            self.selector_box.show(ui, "Filter selector", &mut self.when, knowledge, true);
            super::super::selector_remarks(ui, &self.when, knowledge, Selector::parse_filter);
        }
    }

    fn entry(&self, knowledge: &Knowledge) -> Result<ListEntry> {
        let (rule, unnamed) = match self.by_selector {
            true => (Rule::When(Selector::parse_filter(&self.when, knowledge.profile())?), self.when.trim()),
            false => (Rule::Repeats(self.repeats), "repeating actions"),
        };
        let name = if self.name.trim().is_empty() { unnamed } else { self.name.trim() };
        Ok(ListEntry::Filter { name: name.to_owned(), verdict: self.verdict, rule })
    }
}

fn activity(ui: &mut Ui, filter: usize, session: &Session, commands: &mut Vec<Command>) {
    match session.game.diagnosis.filters.get(filter).map_or(0, |figures| figures.decisions) {
        0 => drop(widgets::note(ui, "Never acts in this recording")),
        decisions => {
            let text = RichText::new(format!("Acts on {}", words::count(decisions, "decision"))).size(12.5);
            if ui.link(text).on_hover_text("Go to the next").clicked() {
                commands.push(Command::Next(Mark::Filter(filter)));
            }
        }
    }
}

pub(super) fn bans(ui: &mut Ui, document: &Document, session: &Session, commands: &mut Vec<Command>) {
    widgets::heading(ui, "Bans");
    if document.bans().is_empty() {
        widgets::note(ui, "None. To ban a candidate, open its … menu under Why.");
    }
    for ban in document.bans() {
        widgets::card(ui, |ui| {
            edits::line(ui, RichText::new(&ban.text).monospace(), ban.lapsed.as_deref());
            ui.horizontal(|ui| {
                commands.extend(edits::ban_button(ui, Some(ban)).map(Command::Shell));
                if ui.button("Lift the ban").clicked() {
                    commands.push(Command::Edit(ban.lift.clone()));
                }
                if let Some(filter) = ban.filter {
                    activity(ui, filter, session, commands);
                }
            });
        });
    }
    commands.extend(edits::ban_button(ui, None).map(Command::Shell));
    edits::lapsed_list(ui, document.listed().iter().filter(|edit| !edits::is_ban(edit)));
}
