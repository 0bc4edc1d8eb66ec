//! The dialog in which a sequence of steps is written by hand.

use ac_core::{AuthoredStep, Edit, Knowledge, MISSING, Sequence, Step, words};
use ac_ui::{
    kit::{self, Reply},
    theme::Palette,
    widgets::{self, fields},
};
use egui::{Context, DragValue, Grid, ScrollArea, TextEdit, Ui};

use crate::{command::EditCommand, viewing::Viewing};

#[derive(Clone)]
struct Draft {
    action: String,
    duration: u32,
    /// One for each attribute.
    values: Vec<String>,
}

pub(crate) struct Author {
    knowledge: Knowledge,
    name: String,
    trainer: String,
    steps: Vec<Draft>,
    /// The attributes that are asked for, those on show first. History follows from the steps before.
    order: Vec<usize>,
    problem: Option<String>,
}

impl Draft {
    fn like(step: Step<'_>, attributes: usize) -> Self {
        let values = (0..attributes).map(|attribute| step.situation().value(attribute).to_owned()).collect();
        Self { action: step.action().to_owned(), duration: step.duration, values }
    }
}

impl Author {
    /// Starts from the first selected step, or else from one on show, since few would fill in dozens of attributes.
    pub(crate) fn new(knowledge: &Knowledge, viewing: &Viewing) -> Self {
        let attributes = knowledge.profile().attributes.len();
        let view =
            viewing.view().filter(|view| view.graph().knowledge.profile().attributes.len() == attributes);
        let model = view.and_then(|view| {
            let shown = view.part.action_nodes.first().map(|&node| view.graph().steps_of(node)[0]);
            view.graph().knowledge.step(viewing.selection.steps.first().copied().or(shown)?)
        });
        let blank =
            || Draft { action: String::new(), duration: 1, values: vec![MISSING.to_owned(); attributes] };
        let mut order: Vec<usize> = (0..attributes).collect();
        order.sort_by_key(|attribute| {
            view.is_some_and(|view| !view.graph().grouping.attributes.contains(attribute))
        });
        let mut names = (1..).map(|number| format!("sequence {number}"));
        let name = names
            .find(|name| knowledge.recordings().all(|origin| origin.recording != *name))
            .unwrap_or_default();
        let steps = vec![model.map_or_else(blank, |step| Draft::like(step, attributes))];
        Self {
            knowledge: knowledge.clone(),
            name,
            trainer: Sequence::default().trainer,
            steps,
            order,
            problem: None,
        }
    }

    pub(crate) fn show(&mut self, ctx: &Context) -> Reply<EditCommand> {
        kit::modal(ctx, "Author a sequence", 800.0, |ui| {
            widgets::note(
                ui,
                "Teach something that nobody played: for each step, what to do and in which situation. Each leads to the next.",
            );
            ui.horizontal(|ui| {
                for (name, text) in [("Name", &mut self.name), ("Trainer", &mut self.trainer)] {
                    let label = ui.label(name);
                    ui.add(TextEdit::singleline(text).desired_width(170.0)).labelled_by(label.id);
                }
                if ui.button("Add a step").clicked() {
                    self.steps.extend(self.steps.last().cloned());
                }
            });
            let height = ctx.content_rect().height() - 270.0;
            widgets::card(ui, |ui| {
                ScrollArea::both().max_height(height).auto_shrink([false, true]).show(ui, |ui| self.grid(ui))
            });
            if let Some(problem) = &self.problem {
                widgets::fault(ui, problem);
            }
            kit::buttons(ui, &[("Add to the knowledge", ())], "Cancel").and_then(|()| self.finish())
        })
    }

    /// Tries the edit here, so that a mistake does not cost the whole draft.
    fn finish(&mut self) -> Option<EditCommand> {
        let names = &self.knowledge.profile().attributes;
        let authored = |(number, draft): (usize, &Draft)| {
            let given =
                names.iter().zip(&draft.values).filter(|(attribute, _)| !is_derived(attribute, number));
            let situation = given.map(|(attribute, value)| (attribute.name.clone(), value.clone())).collect();
            AuthoredStep {
                action: draft.action.clone(),
                duration: draft.duration,
                situation,
                ..AuthoredStep::default()
            }
        };
        let edit = Edit::Add(Sequence {
            name: self.name.trim().into(),
            trainer: self.trainer.trim().into(),
            steps: self.steps.iter().enumerate().map(authored).collect(),
        });
        self.problem = self.knowledge.apply(&edit).err().map(|error| error.to_string());
        let label = format!("Author {} ({})", self.name.trim(), words::count(self.steps.len(), "step"));
        self.problem.is_none().then(|| EditCommand::Apply(label, vec![edit]))
    }

    fn grid(&mut self, ui: &mut Ui) {
        let Self { knowledge, steps, order, .. } = self;
        let (profile, mut deleted) = (knowledge.profile(), None);
        Grid::new("steps").striped(true).show(ui, |ui| {
            ui.label("");
            for number in 0..steps.len() {
                ui.horizontal(|ui| {
                    ui.colored_label(Palette::of(ui).accent, format!("Step {}", number + 1));
                    if steps.len() > 1 && fields::cross(ui, "Delete this step").clicked() {
                        deleted = Some(number);
                    }
                });
            }
            ui.end_row();
            ui.label("Action");
            for (number, step) in steps.iter_mut().enumerate() {
                choose(
                    ui,
                    &format!("Action of step {}", number + 1),
                    &mut step.action,
                    || knowledge.actions(),
                    |action| profile.action_label(action).into_owned(),
                );
            }
            ui.end_row();
            ui.label("Duration");
            for step in steps.iter_mut() {
                ui.add(DragValue::new(&mut step.duration).range(1..=100_000).suffix(" frames"));
            }
            ui.end_row();
            for &at in order.iter() {
                let attribute = &knowledge.profile().attributes[at];
                ui.weak(words::excerpt(&attribute.name));
                for (number, step) in steps.iter_mut().enumerate() {
                    match is_derived(attribute, number) {
                        true => drop(ui.weak("from the steps before")),
                        false => choose(
                            ui,
                            &format!("{} of step {}", attribute.name, number + 1),
                            &mut step.values[at],
                            || knowledge.values(at),
                            |value| profile.shown_value(at, value).into_owned(),
                        ),
                    }
                }
                ui.end_row();
            }
        });
        if let Some(number) = deleted {
            steps.remove(number);
        }
    }
}

/// Whether the attribute is history that the steps before step `number` settle.
fn is_derived(attribute: &ac_core::Attribute, number: usize) -> bool {
    attribute.previous().is_some_and(|(_, back)| back <= number)
}

fn choose<'a>(
    ui: &mut Ui,
    name: &str,
    value: &mut String,
    choices: impl FnOnce() -> Vec<&'a str>,
    label: impl Fn(&str) -> String,
) {
    // Listing the values takes a pass over the steps, so it waits until the list is open.
    let choices = std::iter::once_with(choices).flatten().map(|choice| (choice.to_owned(), label(choice)));
    if let Some(chosen) = fields::choice(ui, name, 145.0, value, words::excerpt(&label(value)), choices).inner
    {
        *value = chosen;
    }
}
