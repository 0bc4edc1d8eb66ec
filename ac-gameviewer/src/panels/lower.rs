//! Under the stage: the graph around the chosen action, the situation, the attributes over time, a map, or the stage's form.

use ac_core::{RecordingHash, Search, words};
use ac_ui::{
    canvas::Neighbourhood,
    shell::{self, Shell},
    stage::StageForm,
    theme::Palette,
    widgets,
};
use egui::{Label, RichText, ScrollArea, Sense, Ui};

use super::{map::MapPage, traced::Traced};
use crate::{command::Command, game::Game, plots, session::Session};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum View {
    #[default]
    Graph,
    Situation,
    OverTime,
    Map,
    Stage,
}

#[derive(Default)]
pub(super) struct Lower {
    view: View,
    map: MapPage,
    /// With the version of the knowledge that it shows.
    graph: Option<(u64, Neighbourhood)>,
    /// With the version of the knowledge and the recording that it was made for.
    form: Option<((u64, RecordingHash), StageForm)>,
}

impl Lower {
    pub(super) fn is_busy(&self) -> bool {
        self.view == View::Map && self.map.is_busy()
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        focus: Option<&Traced>,
        shell: &Shell<Command>,
        commands: &mut Vec<Command>,
    ) {
        let game = &session.game;
        let abstraction = focus.and_then(|focus| abstraction_of(game, focus.moment));
        ui.set_min_height(ui.available_height());
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.selectable_value(&mut self.view, View::Graph, "Graph");
            ui.selectable_value(&mut self.view, View::Situation, "Situation");
            if matches!(game.stage, Ok(Some(_))) {
                ui.selectable_value(&mut self.view, View::OverTime, "Over time");
                ui.selectable_value(&mut self.view, View::Map, "Map");
            } else if matches!(self.view, View::OverTime | View::Map) {
                self.view = View::Graph;
            }
            ui.selectable_value(&mut self.view, View::Stage, "Edit the stage");
            let name = abstraction.map(|level| &game.knowledge().profile().abstractions[level].name);
            widgets::at_right(ui, |ui| match (self.view, name) {
                (View::Graph, _) if focus.is_some_and(|focus| focus.chosen.is_some()) => key(ui, name),
                (View::Situation, Some(name)) => {
                    caption(ui, format!("Bright: the attributes that “{name}” matched on"))
                }
                (View::Situation, None) => caption(ui, "Right-click a value to name it".to_owned()),
                _ => {}
            });
        });
        match (self.view, focus) {
            (View::OverTime, _) => plots::show(ui, session, commands),
            (View::Map, _) => self.map.show(ui, game, shell),
            (View::Stage, _) => {
                let of = (game.inputs.version, game.replay.script.hash);
                self.form.take_if(|(known, _)| *known != of);
                let (_, form) = self
                    .form
                    .get_or_insert_with(|| (of, StageForm::new(game.knowledge().profile(), &game.table)));
                commands.extend(form.show(ui).map(Command::Stage));
            }
            (_, None) => {}
            (View::Graph, Some(focus)) => match focus.chosen {
                Some(chosen) => {
                    self.graph.take_if(|(version, _)| *version != game.inputs.version);
                    let new = || (game.inputs.version, Neighbourhood::new(game.knowledge()));
                    let (_, graph) = self.graph.get_or_insert_with(new);
                    let clicked = graph.show(ui, abstraction, chosen, focus.explanation.chain());
                    commands.extend(clicked.map(Command::Visit));
                }
                None => {
                    widgets::note(
                        ui,
                        "No step was chosen, so there is nothing to light up. The situation was:",
                    );
                    situation(ui, game, focus.moment, None, commands);
                }
            },
            (View::Situation, Some(focus)) => situation(ui, game, focus.moment, abstraction, commands),
        }
    }
}

fn caption(ui: &mut Ui, text: String) {
    ui.add(Label::new(RichText::new(text).small().weak()).truncate());
}

/// What the graph's colours mean, and which graph it is. It runs from right to left.
fn key(ui: &mut Ui, abstraction: Option<&String>) {
    let palette = Palette::of(ui);
    for (colour, meaning) in [(palette.accent, "chosen now"), (palette.lit, "the step before")] {
        ui.label(RichText::new(meaning).small());
        let (swatch, _) = ui.allocate_exact_size(egui::vec2(14.0, 10.0), Sense::hover());
        ui.painter().rect(swatch, 3.0, palette.tint(colour), (1.5, colour), egui::StrokeKind::Inside);
        ui.add_space(8.0);
    }
    caption(
        ui,
        abstraction
            .map_or("Odds as learned, broadly".to_owned(), |name| format!("Odds as learned at “{name}”")),
    );
}

/// The abstraction level of the confidence level that answered.
fn abstraction_of(game: &Game, moment: usize) -> Option<usize> {
    match game.knowledge().profile().confidence[game.decision(moment).level?.index()].search {
        Search::Match { abstraction, .. } => Some(abstraction),
        _ => None,
    }
}

fn situation(
    ui: &mut Ui,
    game: &Game,
    moment: usize,
    abstraction: Option<usize>,
    commands: &mut Vec<Command>,
) {
    let (palette, profile) = (Palette::of(ui), game.knowledge().profile());
    let (attributes, matched) =
        (&profile.attributes, &profile.abstractions[abstraction.unwrap_or(0)].attributes);
    ScrollArea::vertical().id_salt("situation").auto_shrink(false).show(ui, |ui| {
        let count = ((ui.available_width() / 220.0) as usize).max(1);
        ui.columns(count, |columns| {
            for (place, attribute) in attributes.iter().enumerate() {
                let colour = if matched.contains(&place) { palette.text } else { palette.edge };
                let value = game.replay.script.situation(moment).value(place);
                let text =
                    format!("{}: {}", attribute.name, words::excerpt(&profile.shown_value(place, value)));
                let column = &mut columns[place / attributes.len().div_ceil(count)];
                column.spacing_mut().item_spacing.y = 1.0;
                let label = Label::new(RichText::new(text).size(12.5).color(colour)).truncate();
                let label = column.add(label.sense(Sense::CLICK));
                if profile.can_name(place) {
                    label.context_menu(|ui| commands.extend(shell::naming_item(ui, attribute, value)));
                }
            }
        });
    });
}
