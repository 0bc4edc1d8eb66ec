//! The nearest borrowed moments, each on a small stage.

use std::{collections::VecDeque, sync::Arc};

use ac_core::{RecordingHash, Step, import::Table, stage::Stage, words};
use ac_ui::{
    kit::Job,
    shell::Shell,
    stage::{self, Audience},
    widgets,
};
use egui::{Label, RichText, Ui};

use super::traced::Traced;
use crate::{command::Command, game::Game};

/// A small stage is at least this many points wide.
const WIDTH: f32 = 165.0;
/// So many of the trainers' recordings are held in memory.
const MOST_KEPT: usize = 24;

/// A trainer's recording and its stage. `None` if it cannot be found, or lacks what the stage reads.
type Footage = Option<Arc<(Table, Stage)>>;

#[derive(Default)]
pub(super) struct BorrowedPage {
    /// The version of the knowledge that they were read for.
    version: u64,
    /// The oldest first.
    known: VecDeque<(RecordingHash, Footage)>,
    reading: Option<Job<(RecordingHash, Footage)>>,
}

impl BorrowedPage {
    pub(super) fn is_busy(&self) -> bool {
        self.reading.is_some()
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        game: &Game,
        focus: &Traced,
        shell: &Shell<Command>,
        commands: &mut Vec<Command>,
    ) {
        if self.version != game.inputs.version {
            *self = Self { version: game.inputs.version, ..Self::default() };
        }
        self.known.extend(Job::take(&mut self.reading).and_then(Result::ok));
        self.known.drain(..self.known.len().saturating_sub(MOST_KEPT));
        let room = ((ui.available_width() / WIDTH) as usize).clamp(1, 6);
        let steps = focus.explanation.nearest_moments(room);
        if steps.is_empty() {
            widgets::note(ui, "No moment that anybody played was borrowed here.");
            return;
        }
        ui.columns(room, |columns| {
            for (ui, step) in columns.iter_mut().zip(steps.iter().filter_map(|&id| game.knowledge().step(id)))
            {
                caption(ui, game, step, commands);
                match self.footage(ui, game, step, shell) {
                    Some(Some(footage)) if (step.row as usize) < footage.0.rows => {
                        let (table, stage) = &*footage;
                        let is_as_played = step.origin.view.is_empty();
                        let aims = game.analog.aims_of(step, game.knowledge().profile(), table);
                        stage::show(
                            ui,
                            stage,
                            table,
                            step.row as usize,
                            Audience::Glancer(if is_as_played { &aims } else { &[] }),
                        );
                    }
                    Some(_) => _ = widgets::note(ui, "Its recording was not found beside the knowledge."),
                    None => _ = widgets::note(ui, "Reading…"),
                }
            }
        });
    }

    /// `None` until it has been read.
    fn footage(&mut self, ui: &Ui, game: &Game, step: Step, shell: &Shell<Command>) -> Option<Footage> {
        let known = self.known.iter().find(|(hash, _)| *hash == step.origin.hash);
        let Ok(Some(own)) = &game.stage else { return Some(None) };
        if known.is_none() && self.reading.is_none() {
            let (knowledge, origin, whereabouts) =
                (game.knowledge().clone(), step.origin.clone(), shell.whereabouts());
            let edges = own.edges;
            self.reading = Some(Job::spawn(ui.ctx(), move |_| {
                let read = || {
                    let table = Table::read(
                        &whereabouts.rows_of(&knowledge, &origin)?,
                        &knowledge.profile().recording.form,
                    )
                    .ok()?;
                    let mut stage = Stage::new(knowledge.profile(), &table).ok()??;
                    (stage.edges, stage.axes) = (edges, false);
                    stage.area.clear();
                    Some(Arc::new((table, stage)))
                };
                Ok((origin.hash, read()))
            }));
        }
        known.map(|(_, footage)| footage.clone())
    }
}

fn caption(ui: &mut Ui, game: &Game, step: Step, commands: &mut Vec<Command>) {
    let view = if step.origin.view.is_empty() { String::new() } else { format!(" ({})", step.origin.view) };
    ui.horizontal(|ui| {
        widgets::at_right(ui, |ui| {
            let row = ui.link(RichText::new(format!("row {}", words::thousands(step.row as usize))).small());
            let help = format!("Open {} there", words::excerpt(&step.origin.recording));
            commands.extend(row.on_hover_text(help).clicked().then_some(Command::Visit(step.id)));
            widgets::at_left(ui, |ui| {
                ui.add(Label::new(format!("did {}{view}", game.labels.get(step.action()))).truncate())
            });
        });
    });
}
