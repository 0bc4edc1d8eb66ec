//! The nearest borrowed moments, each on a small stage.

use std::{collections::VecDeque, sync::Arc};

use ac_core::{Form, RecordingHash, Step, import::Table, stage::Stage, words};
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
type Footage = Option<(Arc<Table>, Arc<Stage>)>;

struct Known {
    hash: RecordingHash,
    /// The version of the knowledge that the stage was made for.
    version: u64,
    footage: Footage,
}

#[derive(Default)]
pub(super) struct BorrowedPage {
    /// How the recordings were read. They outlast any other change, since reading is slow.
    form: Form,
    /// The oldest first.
    known: VecDeque<Known>,
    reading: Option<Job<Known>>,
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
        let form = &game.knowledge().profile().recording.form;
        if self.form != *form {
            *self = Self { form: form.clone(), ..Self::default() };
        }
        if let Some(Ok(read)) = Job::take(&mut self.reading) {
            self.known.retain(|known| known.hash != read.hash);
            self.known.push_back(read);
        }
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
                    Some(Some((ref table, ref stage))) if (step.row as usize) < table.rows => {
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

    /// `None` until it has been read. After a change, the old stage shows until the new one is made.
    fn footage(&mut self, ui: &Ui, game: &Game, step: Step, shell: &Shell<Command>) -> Option<Footage> {
        let known = self.known.iter().find(|known| known.hash == step.origin.hash);
        let Ok(Some(own)) = &game.stage else { return Some(None) };
        let version = game.inputs.version;
        if known.is_none_or(|known| known.version != version) && self.reading.is_none() {
            let (knowledge, origin, whereabouts) =
                (game.knowledge().clone(), step.origin.clone(), shell.whereabouts());
            let (edges, earlier) = (own.edges, known.and_then(|known| known.footage.clone()));
            self.reading = Some(Job::spawn(ui.ctx(), move |_| {
                let staged = |table: Arc<Table>| {
                    let mut stage = Stage::new(knowledge.profile(), &table).ok()??;
                    (stage.edges, stage.axes) = (edges, false);
                    stage.area.clear();
                    Some((table, Arc::new(stage)))
                };
                let read = || {
                    let log = whereabouts.rows_of(&knowledge, &origin)?;
                    staged(Arc::new(Table::read(&log, &knowledge.profile().recording.form).ok()?))
                };
                // Kept rows may lack a column that the stage has come to read.
                let footage = earlier.and_then(|(table, _)| staged(table)).or_else(read);
                Ok(Known { hash: origin.hash, version, footage })
            }));
        }
        known.map(|known| known.footage.clone())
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
