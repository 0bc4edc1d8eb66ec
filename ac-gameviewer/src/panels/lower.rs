//! Under the stage: the graph around the chosen action, the situation, or the attributes over time.

use ac_core::{Search, words};
use ac_ui::{canvas::Neighbourhood, theme::Palette, widgets};
use egui::{Align, Label, Layout, RichText, ScrollArea, Ui};

use super::traced::Traced;
use crate::{command::Command, game::Game, plots, session::Session};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum View {
    #[default]
    Graph,
    Situation,
    OverTime,
}

#[derive(Default)]
pub(super) struct Lower {
    view: View,
    /// With the version of the knowledge that it shows.
    graph: Option<(u64, Neighbourhood)>,
}

impl Lower {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        focus: Option<&Traced>,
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
            } else if self.view == View::OverTime {
                self.view = View::Graph;
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let name = abstraction.map(|level| &game.knowledge().profile().abstractions()[level].name);
                let caption = name.map_or(String::new(), |name| match self.view {
                    View::Graph => {
                        format!("The chosen step and its chain at level “{name}”, with odds as learned")
                    }
                    View::Situation => format!("Bright: the attributes that “{name}” matched on"),
                    View::OverTime => String::new(),
                });
                ui.add(Label::new(RichText::new(caption).small().weak()).truncate());
            });
        });
        match (self.view, focus) {
            (View::OverTime, _) => plots::show(ui, session, commands),
            (_, None) => {}
            (View::Graph, Some(focus)) => match abstraction.zip(focus.chosen) {
                Some((abstraction, chosen)) => {
                    self.graph.take_if(|(version, _)| *version != game.inputs.version);
                    let new = || (game.inputs.version, Neighbourhood::new(game.knowledge()));
                    let (_, graph) = self.graph.get_or_insert_with(new);
                    commands.extend(
                        graph.show(ui, abstraction, chosen, focus.explanation.chain()).map(Command::Visit),
                    );
                }
                None => {
                    widgets::note(
                        ui,
                        "No step was chosen, so there is nothing to light up. The situation was:",
                    );
                    situation(ui, game, focus.moment, None);
                }
            },
            (View::Situation, Some(focus)) => situation(ui, game, focus.moment, abstraction),
        }
    }
}

/// The abstraction level of the confidence level that answered.
fn abstraction_of(game: &Game, moment: usize) -> Option<usize> {
    match game.knowledge().profile().confidence()[game.decision(moment).level?.index()].search {
        Search::Match { abstraction, .. } => Some(abstraction),
        _ => None,
    }
}

fn situation(ui: &mut Ui, game: &Game, moment: usize, abstraction: Option<usize>) {
    let (palette, profile) = (Palette::of(ui), game.knowledge().profile());
    let (attributes, matched) =
        (profile.attributes(), &profile.abstractions()[abstraction.unwrap_or(0)].attributes);
    ScrollArea::vertical().id_salt("situation").auto_shrink(false).show(ui, |ui| {
        let count = ((ui.available_width() / 220.0) as usize).max(1);
        ui.columns(count, |columns| {
            for (place, attribute) in attributes.iter().enumerate() {
                let colour = if matched.contains(&place) { palette.text } else { palette.edge };
                let text =
                    format!("{}: {}", attribute.name, words::excerpt(game.script.value(moment, place)));
                let column = &mut columns[place / attributes.len().div_ceil(count)];
                column.spacing_mut().item_spacing.y = 1.0;
                column.add(Label::new(RichText::new(text).size(12.5).color(colour)).truncate());
            }
        });
    });
}
