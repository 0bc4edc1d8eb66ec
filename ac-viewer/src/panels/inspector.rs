//! What the selected steps have to say, and the changes that can be made to them.

use ac_core::ActionNode;
use ac_core::{
    SituationId, StepId,
    explore::{Pick, Selection, Summary},
    picture::Focus,
    words,
};
use ac_ui::{
    shell::{self, ShellCommand},
    theme::Palette,
    widgets::{self, percent},
};
use egui::{CollapsingHeader, DragValue, Label, RichText, Sense, Ui};

use super::{Desk, more_rows};
use crate::command::{Command, EditCommand, Tab, ViewCommand};

pub(super) struct Inspector {
    factor: f64,
}

impl Default for Inspector {
    fn default() -> Self {
        Self { factor: 2.0 }
    }
}

impl Inspector {
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let summary = &desk.viewing.summary;
        if desk.viewing.selection.steps.is_empty() {
            return introduction(ui, desk);
        }
        ui.add(Label::new(RichText::new(title(desk)).heading()).truncate());
        ui.horizontal(|ui| {
            desk.button(ui, "Neighbours", "Add more of what comes before and after", ViewCommand::Expand);
            desk.button(ui, "Finer", "Open into the nodes of the next finer level", ViewCommand::OpenFiner);
            let focus = ViewCommand::Focus(Focus::Around(desk.viewing.selection.clone()));
            desk.button(ui, "Centre on it", "Build the picture around the selection", focus);
        });
        self.changes(ui, desk);
        bans(ui, desk);
        section(ui, "Actions: odds and duration", |ui| actions(ui, desk, summary));
        section(ui, "Situation", |ui| attributes(ui, desk, summary));
        section(ui, "Outcomes: what changed", |ui| outcomes(ui, desk, summary));
        section(ui, "Share of each trainer", |ui| trainers(ui, desk, summary));
        section(ui, "Recordings and rows", |ui| {
            widgets::note(ui, "Click a row to watch that moment in ac-gameviewer.");
            more_rows(ui, "recordings", summary.recordings.len(), 4, |ui, at| {
                recording(ui, desk, &summary.recordings[at])
            });
        });
    }

    fn changes(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        widgets::card(ui, |ui| {
            ui.horizontal(|ui| {
                desk.button(
                    ui,
                    "Remove",
                    "Delete these steps, and cut the chains that go through them",
                    EditCommand::Remove,
                );
                desk.button(
                    ui,
                    "Ban",
                    "Add a filter that rejects this at every confidence level",
                    EditCommand::Ban,
                );
                desk.button(
                    ui,
                    "Reweight",
                    "Multiply these steps' weights",
                    EditCommand::Reweight(self.factor),
                );
                ui.add(
                    DragValue::new(&mut self.factor)
                        .range(0.01..=100.0)
                        .speed(0.02)
                        .max_decimals(2)
                        .prefix("× "),
                );
            });
            widgets::note(
                ui,
                "Remove forgets these steps, but similar ones may bring the action back. \
                 Ban forbids it here. Reweight changes its odds.",
            );
        });
    }
}

fn title(desk: &Desk<'_>) -> String {
    let steps = words::count(desk.viewing.selection.steps.len(), "step");
    match &desk.viewing.summary.actions[..] {
        [only] => format!("{}: {steps}", desk.action(&only.value)),
        several => format!("{}: {steps}", words::count(several.len(), "action")),
    }
}

fn bans(ui: &mut Ui, desk: &mut Desk<'_>) {
    let steps = &desk.viewing.selection.steps;
    let text = match desk.viewing.summary.banned {
        0 => return,
        all if all == steps.len() => "Banned.".to_owned(),
        some => format!("Banned: {} of these steps.", words::thousands(some)),
    };
    let prohibitions = &desk.viewing.summary.prohibitions;
    widgets::banner(ui, Palette::of(ui).danger, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.label(text);
            if prohibitions.iter().any(|by| by.filter.is_none()) && ui.link("See the bans").clicked() {
                desk.ask(Command::Tab(Tab::History));
            }
        });
        more_rows(ui, "prohibitions", prohibitions.len(), 3, |ui, at| {
            let prohibition = &prohibitions[at];
            ui.add(Label::new(format!("{prohibition}.")).wrap()).on_hover_text(&prohibition.selector);
        });
    });
}

fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let text = RichText::new(title).size(14.5).color(Palette::of(ui).accent);
    CollapsingHeader::new(text).default_open(true).show_unindented(ui, contents);
}

fn introduction(ui: &mut Ui, desk: &mut Desk<'_>) {
    let knowledge = &desk.graph().knowledge;
    if desk.viewing.selection != Selection::default() {
        widgets::banner(ui, Palette::of(ui).accent, |ui| {
            ui.label("Steps lead to this situation, but none starts from it.")
        });
    }
    ui.add(Label::new(RichText::new(&knowledge.profile().name).heading()).truncate());
    let (steps, recordings) = (
        words::count(knowledge.len(), "step"),
        words::count(knowledge.recordings().filter(|it| !it.is_mirrored()).count(), "recording"),
    );
    ui.label(format!(
        "{steps} from {recordings} by {}.",
        words::count(desk.view.level.overlap.trainers.len(), "trainer")
    ));
    if desk.document.path().is_none() && !desk.document.is_unsaved() {
        widgets::note(
            ui,
            "This is the sample, and its trainers are scripted. Ctrl+O opens your own knowledge.",
        );
    }
    widgets::heading(ui, "Reading the graph");
    ui.label("An ellipse is a situation. A triangle is an action that was taken there, with its odds and how often it was seen.");
    ui.label(
        "Arrows lead from a situation to its actions, and on to what came next. Thicker means more often.",
    );
    ui.label("“60% elsewhere” is how often an action led where no arrow shows.");
    widgets::heading(ui, "Things to try");
    ui.label("Click a node or an arrow to inspect or change it.");
    ui.label("Double-click a node to see more of what is around it.");
    ui.label("Search to see only one kind of situation, or one action.");
    ui.label("Right-click a situation to give its values names.");
    if ui.link("All keys and gestures").clicked() {
        desk.ask(ShellCommand::Help);
    }
}

fn frames([least, median, most]: [u32; 3]) -> String {
    let usual = words::count(median as usize, "frame");
    if least == most { usual } else { format!("about {usual} ({least} to {most})") }
}

fn actions(ui: &mut Ui, desk: &mut Desk<'_>, summary: &Summary) {
    let (graph, accent) = (desk.graph(), Palette::of(ui).accent);
    let steps = &desk.viewing.selection.steps;
    if let [only] = &summary.actions[..] {
        let node = graph.node_of(steps[0]);
        if let Some(&ActionNode { odds: unfiltered, odds_after_bans: odds, .. }) =
            graph.action_nodes.get(node.index())
            && steps.iter().all(|&step| graph.node_of(step) == node)
        {
            widgets::share_bar(ui, "Odds in its situation", odds, "", accent);
            if (odds - unfiltered).abs() > 1e-9 {
                widgets::note(ui, format!("Without bans and reject filters, {}.", percent(unfiltered)));
            }
        }
        ui.label(format!("Lasts {}.", frames(summary.durations[&only.value])));
        return;
    }
    more_rows(ui, "actions", summary.actions.len(), 5, |ui, at| {
        let tally = &summary.actions[at];
        let durations = summary.durations[&tally.value];
        let odds = if tally.share == 0.0 { "banned".to_owned() } else { percent(tally.share) };
        let figures = format!("{odds} · {}", words::count(durations[1] as usize, "frame"));
        let bar = widgets::bar(ui, &desk.action(&tally.value), tally.share as f32, &figures, accent);
        if bar
            .on_hover_text(format!("{}; {}", words::count(tally.count, "step"), frames(durations)))
            .clicked()
        {
            narrow(desk, "action", &tally.value);
        }
    });
}

/// Selects those of the selected steps whose `field` has `value`.
fn narrow(desk: &mut Desk<'_>, field: &str, value: &str) {
    let found = desk.viewing.selection.narrowed(&desk.graph().knowledge, field, value);
    desk.asked.extend(found.map(|found| ViewCommand::Reveal(found).into()));
}

fn attributes(ui: &mut Ui, desk: &mut Desk<'_>, summary: &Summary) {
    let (graph, names) = (desk.graph(), &desk.graph().knowledge.profile().attributes);
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|attribute| !graph.grouping.attributes.contains(attribute));
    more_rows(ui, "attributes", order.len(), graph.grouping.attributes.len().clamp(3, 5), |ui, at| {
        let values = &summary.attributes[order[at]];
        let each = values.iter().map(|value| format!("{} ({})", value.value, percent(value.share)));
        let text = if let [only] = &values[..] {
            only.value.clone()
        } else {
            each.take(6).collect::<Vec<_>>().join(", ")
        };
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal(|ui| {
            let attribute = &names[order[at]];
            widgets::cell(ui, 140.0, RichText::new(&attribute.name).weak());
            let shown = ui.add(Label::new(text).truncate().sense(Sense::click()));
            if graph.knowledge.profile().can_name(order[at]) {
                shown.context_menu(|ui| {
                    for value in values.iter().take(6) {
                        desk.asked.extend(shell::naming_item(
                            ui,
                            attribute,
                            attribute.value_of(&value.value),
                        ));
                    }
                });
            }
        });
    });
}

fn outcomes(ui: &mut Ui, desk: &mut Desk<'_>, summary: &Summary) {
    let graph = desk.graph();
    let name = |id: SituationId| {
        let names = &graph.knowledge.profile().attributes;
        let change = |at: usize| {
            format!("{}: {}", names[at].name, graph.knowledge.profile().shown_value(at, graph.value(id, at)))
        };
        let changes = summary.changes(graph, id).into_iter().map(change).collect::<Vec<_>>().join(", ");
        if changes.is_empty() { "the same situation".into() } else { changes }
    };
    more_rows(ui, "outcomes", summary.outcomes.len(), 3, |ui, at| {
        let outcome = &summary.outcomes[at];
        let (label, share) = (outcome.value.map_or("end of the take".into(), name), outcome.share);
        let bar = widgets::wrapping_bar(ui, 3, &label, share as f32, &percent(share), Palette::of(ui).edge);
        if let Some(id) = outcome.value.filter(|_| bar.clicked()) {
            desk.ask(ViewCommand::Reveal(Selection::of(graph, [Pick::Situation(id)])));
        }
    });
}

fn trainers(ui: &mut Ui, desk: &mut Desk<'_>, summary: &Summary) {
    more_rows(ui, "trainers", summary.trainers.len(), 4, |ui, at| {
        let trainer = &summary.trainers[at];
        let figures = words::count(trainer.count, "step");
        let colour = desk.colour_of(ui, &trainer.value);
        if widgets::share_bar(ui, &trainer.value, trainer.share, &figures, colour).clicked() {
            narrow(desk, "trainer", &trainer.value);
        }
    });
}

fn recording(ui: &mut Ui, desk: &mut Desk<'_>, steps: &[StepId]) {
    let knowledge = &desk.graph().knowledge;
    let Some(first) = knowledge.step(steps[0]) else { return };
    ui.add(Label::new(format!("{} ({})", first.origin.recording, first.origin.trainer)).truncate());
    ui.spacing_mut().interact_size.y = 16.0;
    ui.horizontal_wrapped(|ui| {
        more_in_line(ui, steps, |ui, id| {
            let Some(step) = knowledge.step(id) else { return };
            let mut help = desk.action(step.action());
            if !knowledge.profile().recording.every_frame {
                help += &format!(" for {}", words::count(step.duration as usize, "frame"));
            }
            if ui.link(step.row.to_string()).on_hover_text(help).clicked() {
                desk.ask(Command::Watch(id, desk.viewing.epoch));
            }
        });
    });
    ui.add_space(3.0);
}

fn more_in_line(ui: &mut Ui, steps: &[StepId], mut item: impl FnMut(&mut Ui, StepId)) {
    let id = egui::Id::new(("rows", steps[0], steps.len()));
    let shown = ui.data(|data| data.get_temp(id)).unwrap_or(5).min(steps.len());
    steps[..shown].iter().for_each(|&step| item(ui, step));
    if shown < steps.len() && ui.link(format!("+{}", words::thousands(steps.len() - shown))).clicked() {
        ui.data_mut(|data| data.insert_temp(id, shown + 50));
    }
}
