//! A selector's clauses as rows of lists, in groups of which all or any must hold.

use std::{collections::HashMap, sync::Arc};

use ac_core::{
    Knowledge, Logic, Operator,
    explore::{Clause, Purpose, Subject},
    words,
};
use egui::{ComboBox, Frame, PopupCloseBehavior, ScrollArea, TextEdit, Ui, WidgetType};

use crate::{
    theme::Palette,
    widgets::{self, fields},
};

/// A list with more values than this gets a field to find one.
const LONG_LIST: usize = 14;

/// What can be chosen for one subject: its operators, and each value with what people call it.
type Offer = (&'static [Operator], Vec<(String, String)>);

pub(super) struct Lists {
    knowledge: Knowledge,
    purpose: Purpose,
    subjects: Vec<Subject>,
    /// By whether the subject is an attribute, and its name. Finding one takes a pass over the steps.
    offers: HashMap<(bool, String), Arc<Offer>>,
    /// What is typed to find a value in the open list.
    sought: String,
    /// The lines and groups drawn so far in this frame, which number them for screen readers.
    lines: usize,
    groups: usize,
}

pub(super) fn has_unfinished(clauses: &Logic<Clause>) -> bool {
    match clauses {
        Logic::Term(clause) => clause.values.is_empty(),
        Logic::All(parts) | Logic::Any(parts) => parts.iter().any(has_unfinished),
    }
}

impl Lists {
    pub(super) fn new(knowledge: &Knowledge, purpose: Purpose) -> Self {
        let (subjects, offers) = (purpose.subjects(knowledge.profile()), HashMap::new());
        Self {
            knowledge: knowledge.clone(),
            purpose,
            subjects,
            offers,
            sought: String::new(),
            lines: 0,
            groups: 0,
        }
    }

    /// The first line of a rule is about the action, and later ones about the situation.
    pub(super) fn new_clause(&self, earlier: usize) -> Option<Logic<Clause>> {
        let attribute =
            self.subjects.iter().find(|subject| earlier > 0 && matches!(subject, Subject::Attribute(..)));
        Some(Logic::Term(Clause::about(attribute.or(self.subjects.first())?.clone())))
    }

    pub(super) fn show(&mut self, ui: &mut Ui, clauses: &mut Logic<Clause>) {
        (self.lines, self.groups) = (0, 0);
        self.group(ui, clauses, true);
    }

    /// Returns how many of it are wanted: none if it is to be removed, and two if it is to be copied.
    fn group(&mut self, ui: &mut Ui, group: &mut Logic<Clause>, is_outermost: bool) -> usize {
        let (mut by_or, mut parts) = match std::mem::replace(group, Logic::All(Vec::new())) {
            Logic::Any(parts) => (true, parts),
            Logic::All(parts) => (false, parts),
            only @ Logic::Term(_) => (false, vec![only]),
        };
        self.groups += 1;
        let (number, mut wanted) = (self.groups, 1);
        ui.horizontal(|ui| {
            let joints = [(false, "All of these"), (true, "Any of these")];
            let name = format!("Group {number}");
            by_or = fields::choice(ui, &name, 110.0, &by_or, joints[usize::from(by_or)].1, joints)
                .inner
                .unwrap_or(by_or);
            let button = |ui: &mut Ui, text: &str, help: &str| {
                let name = format!("{help} in group {number}");
                fields::named(ui.button(text), WidgetType::Button, &name).clicked()
            };
            if button(ui, "➕ Line", "Add a line") {
                let first_group =
                    parts.iter().position(|part| !matches!(part, Logic::Term(_))).unwrap_or(parts.len());
                parts.splice(first_group..first_group, self.new_clause(self.lines + parts.len()));
            }
            if button(ui, "➕ Group", "Add a group") {
                let inner = Vec::from_iter(self.new_clause(1));
                parts.push(if by_or { Logic::All(inner) } else { Logic::Any(inner) });
            }
            if !is_outermost {
                wanted += usize::from(button(ui, "Copy", "Copy all that is"));
                wanted -= usize::from(remove_button(ui, &format!("Remove group {number}")));
            }
        });
        let mut copied = None;
        parts.retain_mut(|part| match part {
            Logic::Term(clause) => ui.horizontal(|ui| self.line(ui, clause)).inner,
            inner => {
                let frame = Frame::group(ui.style()).fill(Palette::of(ui).panel).inner_margin(5);
                let wanted = frame.show(ui, |ui| self.group(ui, inner, false)).inner;
                copied = copied.take().or((wanted > 1).then(|| inner.clone()));
                wanted > 0
            }
        });
        parts.extend(copied);
        *group = if by_or { Logic::Any(parts) } else { Logic::All(parts) };
        wanted
    }

    /// Returns whether it stays.
    fn line(&mut self, ui: &mut Ui, clause: &mut Clause) -> bool {
        self.lines += 1;
        let name = |part: &str| format!("{part} of line {}", self.lines);
        let [subject, tense, operator, values] = ["Subject", "Time", "Comparison", "Values"].map(name);
        let all = self.subjects.iter().map(|subject| (subject.clone(), subject.name()));
        let list = |ui: &mut Ui| {
            fields::choice(ui, &subject, 160.0, &clause.subject, clause.subject.name(), all).inner
        };
        if let Some(chosen) = widgets::column(ui, 160.0, list)
            && chosen.name() != clause.subject.name()
        {
            *clause = Clause::about(chosen);
        }
        match &mut clause.subject {
            Subject::Attribute(_, own) if self.purpose.tenses().len() > 1 => {
                let all = self.purpose.tenses().iter().map(|&tense| (tense, tense.label()));
                *own = fields::choice(ui, &tense, 100.0, own, own.label(), all).inner.unwrap_or(*own);
            }
            _ => {}
        }
        let offer = self.offer(&clause.subject);
        let all = offer.0.iter().map(|&operator| (operator, operator.label()));
        if let Some(chosen) =
            fields::choice(ui, &operator, 90.0, &clause.operator, clause.operator.label(), all).inner
        {
            clause.operator = chosen;
            clause.values.truncate(if chosen.orders() { 1 } else { usize::MAX });
        }
        if !clause.subject.is_number() {
            self.values(ui, &values, clause, &offer.1);
        } else if let Some(typed) = fields::text(ui, &values, &clause.values.join(","), "a number", 150.0) {
            clause.values =
                typed.split(',').map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned).collect();
        }
        !remove_button(ui, &format!("Remove line {}", self.lines))
    }

    fn offer(&mut self, subject: &Subject) -> Arc<Offer> {
        let key = (matches!(subject, Subject::Attribute(..)), subject.name().to_owned());
        let find = || Arc::new((subject.operators(&self.knowledge), subject.values(&self.knowledge)));
        Arc::clone(self.offers.entry(key).or_insert_with(find))
    }

    /// A list in which several can be ticked, unless the clause compares by order.
    fn values(&mut self, ui: &mut Ui, name: &str, clause: &mut Clause, offered: &[(String, String)]) {
        let label_of =
            |value: &String| offered.iter().find(|it| it.0 == *value).map_or(value, |it| &it.1).clone();
        let chosen = Vec::from_iter(clause.values.iter().map(label_of)).join(", ");
        let shown = if chosen.is_empty() { "Choose…".to_owned() } else { words::excerpt(&chosen) };
        let list = ComboBox::from_id_salt(name).width(170.0).height(400.0).truncate().selected_text(shown);
        let list = list.close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let contents = |ui: &mut Ui| {
            if offered.len() > LONG_LIST {
                ui.add(TextEdit::singleline(&mut self.sought).hint_text("Find").desired_width(160.0));
            }
            // What was typed, and no step has, is listed too, so that it can be unticked.
            let typed = clause.values.iter().filter(|value| offered.iter().all(|it| it.0 != **value));
            let typed = Vec::from_iter(typed.map(|value| (value.clone(), value.clone())));
            let sought = self.sought.trim().to_lowercase();
            let rows = Vec::from_iter(
                typed.iter().chain(offered).filter(|it| it.1.to_lowercase().contains(&sought)),
            );
            let height = ui.spacing().interact_size.y;
            let wanted = (rows.len() as f32 * (height + ui.spacing().item_spacing.y)).min(300.0);
            let area = ScrollArea::vertical().max_height(300.0).min_scrolled_height(wanted);
            area.show_rows(ui, height, rows.len(), |ui, in_view| {
                rows[in_view].iter().for_each(|(value, label)| tick(ui, clause, value, label));
            });
        };
        let list = widgets::column(ui, 170.0, |ui| list.show_ui(ui, contents));
        if fields::named(list.response, WidgetType::ComboBox, name).clicked() {
            self.sought.clear();
        }
    }
}

fn tick(ui: &mut Ui, clause: &mut Clause, value: &String, label: &str) {
    let mut is_ticked = clause.values.contains(value);
    if clause.operator.orders() {
        if ui.selectable_label(is_ticked, label).clicked() {
            clause.values = vec![value.clone()];
            ui.close();
        }
    } else if ui.checkbox(&mut is_ticked, label).changed() {
        clause.values.retain(|other| other != value);
        clause.values.extend(is_ticked.then(|| value.clone()));
    }
}

fn remove_button(ui: &mut Ui, name: &str) -> bool {
    fields::named(fields::cross(ui, "Remove"), WidgetType::Button, name).clicked()
}
