//! Under the stage: the borrowed moments, the graph around the chosen action, the situation, the attributes or the axes over time,
//! a map, or the stage's form.

use ac_core::{RecordingHash, Search, words};
use ac_ui::{
    canvas::Neighbourhood,
    shell::{self, Shell},
    stage::{StageForm, Wish},
    theme::Palette,
    widgets,
};
use egui::{Label, RichText, ScrollArea, Sense, Ui};

use super::{axes, borrowed::BorrowedPage, map::MapPage, traced::Traced};
use crate::{command::Command, game::Game, plots, session::Session};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum View {
    #[default]
    Borrowed,
    Graph,
    Axes,
    Situation,
    OverTime,
    Map,
    Stage,
}

#[derive(Default)]
pub(super) struct Lower {
    view: View,
    borrowed: BorrowedPage,
    map: MapPage,
    /// With the version of the knowledge that it shows.
    graph: Option<(u64, Neighbourhood)>,
    /// With the recording that it was made for, and the version of the document that it shows.
    form: Option<(RecordingHash, Option<u64>, StageForm)>,
}

impl Lower {
    pub(super) fn is_busy(&self) -> bool {
        self.view == View::Map && self.map.is_busy() || self.view == View::Borrowed && self.borrowed.is_busy()
    }

    /// The stage's editor, while it is in view.
    pub(super) fn editor(&mut self) -> Option<&mut StageForm> {
        self.form.as_mut().filter(|_| self.view == View::Stage).map(|(.., form)| form)
    }

    pub(super) fn open_editor(&mut self, game: &Game) -> &mut StageForm {
        self.view = View::Stage;
        self.form.take_if(|(recording, ..)| *recording != game.replay.script.hash);
        let new = || (game.replay.script.hash, None, StageForm::new(game.knowledge().profile(), &game.table));
        &mut self.form.get_or_insert_with(new).2
    }

    fn show_editor(&mut self, ui: &mut Ui, session: &Session, shell: &Shell<Command>) -> Option<Command> {
        let game = &session.game;
        self.open_editor(game);
        let ((_, version, form), document) = self.form.as_mut().zip(shell.document())?;
        // The game follows a change only after a moment, and a stroke made meanwhile must build on the last one.
        if version.replace(document.version()) != *version {
            form.follow(document.knowledge().profile());
        }
        let stage = game.stage.as_ref().ok().and_then(Option::as_ref);
        Some(match form.show(ui, stage.map(|stage| (stage, &*game.table, session.row())))? {
            Wish::Change(change) => Command::Stage(change),
            Wish::Picture => Command::ChoosePicture,
        })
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
            let has_stage = matches!(game.stage, Ok(Some(_)));
            let views = [
                (View::Borrowed, "Borrowed", has_stage),
                (View::Graph, "Graph", true),
                (View::Situation, "Situation", true),
                (View::Axes, "Axes", !game.analog.is_empty()),
                (View::OverTime, "Over time", has_stage),
                (View::Map, "Map", has_stage),
                (View::Stage, "Edit the stage", true),
            ];
            if views.iter().any(|&(view, _, is_offered)| view == self.view && !is_offered) {
                self.view = View::Graph;
            }
            for (view, name, _) in views.into_iter().filter(|view| view.2) {
                ui.selectable_value(&mut self.view, view, name);
            }
            let name = abstraction.map(|level| &game.knowledge().profile().abstractions[level].name);
            widgets::at_right(ui, |ui| match (self.view, name) {
                (View::Graph, _) if focus.is_some_and(|focus| focus.chosen.is_some()) => key(ui, name),
                (View::Borrowed, _) => caption(ui, "The trainers' nearest moments".to_owned()),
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
            (View::Stage, _) => commands.extend(self.show_editor(ui, session, shell)),
            (View::Axes, _) => axes::show(ui, session, commands),
            (_, None) => {}
            (View::Borrowed, Some(focus)) => self.borrowed.show(ui, game, focus, shell, commands),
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
