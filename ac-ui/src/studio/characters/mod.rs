//! The Characters page: the cast, each one's style and phases, and how they do in the game. Every change can be undone.

mod difficulty;
mod editor;
mod results;
mod trials;

use ac_core::{Character, Knowledge, Profile, Result, words};
use editor::Editor;
use egui::{Button, CentralPanel, Panel, RichText, ScrollArea, Ui, vec2};
use trials::Trials;

use super::parts;
use crate::{
    document::{Document, Workspace},
    edits,
    play_it::{Event, PlayIt},
    widgets,
};

/// What the user has asked for in one frame.
enum Wish {
    /// This cast, as a change of this name.
    Cast(Vec<Character>, String),
    /// This default character, or none.
    Default(Option<String>),
    /// This many changes of the document's history in force.
    GoTo(usize),
}

impl Wish {
    /// The cast with one character changed.
    fn changing(profile: &Profile, place: usize, character: Character) -> Self {
        let (mut cast, label) =
            (profile.characters.clone(), format!("change {}", words::excerpt(&character.name)));
        cast[place] = character;
        Self::Cast(cast, label)
    }
}

#[derive(Default)]
pub(super) struct CharactersPage {
    /// The place of the character in hand.
    chosen: usize,
    shows_results: bool,
    editor: Editor,
    trials: Trials,
    /// Why the last change was refused.
    problem: Option<String>,
    /// The cast's doubtful names, and the version of the document that they are of.
    doubts: (Option<u64>, Vec<String>),
    /// A run that the user wants to watch.
    pub(super) watch: Option<Event>,
}

impl CharactersPage {
    pub(super) fn is_busy(&self) -> bool {
        self.trials.is_busy() || self.editor.is_busy()
    }

    /// Returns whether the page stays open.
    pub(super) fn show<N>(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace<N>,
        play_it: &mut PlayIt,
    ) -> bool {
        let Some(document) = workspace.document() else { return false };
        let (knowledge, margins) = (document.knowledge(), parts::margins(ui));
        self.follow(document);
        let (mut wishes, mut stays) = (Vec::from_iter(self.trials.collect(knowledge.profile())), true);
        Panel::top("characters title").frame(margins).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.heading("Characters");
                ui.add_space(8.0);
                wishes.extend(edits::undo_buttons(ui, document).map(Wish::GoTo));
                self.trials.show_progress(ui);
                stays = !widgets::at_right(ui, |ui| widgets::main_button(ui, "Done", true));
            });
        });
        // The list comes after the fields, so that a field which is left by a click on it still changes its own character.
        let room = Panel::left("cast")
            .frame(margins)
            .exact_size(250.0)
            .show(ui, |ui| ui.available_rect_before_wrap());
        let has_cast = !knowledge.profile().characters.is_empty();
        if has_cast {
            Panel::right("characters in the game").frame(margins).exact_size(320.0).show(ui, |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    let place = (!self.shows_results).then_some(self.chosen);
                    self.trials.show_controls(ui, document, place, play_it);
                });
            });
        }
        CentralPanel::default().frame(margins).show(ui, |ui| {
            ui.scope(|ui| {
                self.problem
                    .iter()
                    .chain(&self.trials.problem)
                    .for_each(|problem| parts::problem(ui, problem));
                parts::warnings(ui, &self.doubts.1);
            });
            let area = ScrollArea::both().id_salt((self.shows_results, self.chosen)).auto_shrink(false);
            area.show(ui, |ui| match (has_cast, self.shows_results) {
                (false, _) => introduction(ui),
                (true, false) => wishes.extend(self.editor.show(ui, knowledge, self.chosen)),
                (true, true) => {
                    if let Some(recording) = self.trials.show_results(ui, document) {
                        match play_it.watch(knowledge, &recording) {
                            Ok(event) => self.watch = Some(event),
                            Err(error) => self.problem = Some(error.to_string()),
                        }
                    }
                }
            });
        });
        let mut list = ui.new_child(egui::UiBuilder::new().max_rect(room.inner));
        list.set_clip_rect(room.inner.expand(4.0));
        let asked = self.list(&mut list, knowledge.profile());
        // A wish of the list's was made of the cast as it was before any other.
        wishes.extend(asked.filter(|_| wishes.is_empty()));
        for wish in wishes {
            self.problem = grant(wish, workspace).err().map(|error| error.cause.clone());
            ui.ctx().request_repaint();
        }
        if !stays {
            self.trials.stop();
        }
        stays
    }

    /// Keeps up with the document, which undo and redo change too.
    fn follow(&mut self, document: &Document) {
        let knowledge = document.knowledge();
        self.chosen = self.chosen.min(knowledge.profile().characters.len().saturating_sub(1));
        if self.doubts.0 != Some(document.version()) {
            self.doubts = (Some(document.version()), knowledge.doubts_about_cast());
        }
    }

    fn list(&mut self, ui: &mut Ui, profile: &Profile) -> Option<Wish> {
        let (mut cast, mut label) = (profile.characters.clone(), None);
        ui.horizontal(|ui| {
            let chosen = cast.get(self.chosen).filter(|_| !self.shows_results).cloned();
            let mut added = ui
                .button("➕ New")
                .clicked()
                .then(|| Character { name: "character".into(), ..Character::default() });
            if ui.add_enabled(chosen.is_some(), Button::new("Duplicate")).clicked() {
                added.clone_from(&chosen);
            }
            if let Some(added) = added {
                let name = profile.unused_character_name(&added.name);
                (self.chosen, self.shows_results) = (cast.len(), false);
                label = Some(format!("add {}", words::excerpt(&name)));
                cast.push(Character { name, ..added });
            }
            if ui.add_enabled(chosen.is_some(), Button::new("Remove")).clicked() {
                label = Some(format!("remove {}", words::excerpt(&cast.remove(self.chosen).name)));
            }
        });
        let wide = vec2(ui.available_width() - 8.0, 0.0);
        let results =
            Button::selectable(self.shows_results, "Everyone's results").right_text("▶").min_size(wide);
        self.shows_results |= ui.add_enabled(!profile.characters.is_empty(), results).clicked();
        ui.separator();
        ui.spacing_mut().item_spacing.y = 1.0;
        ScrollArea::vertical().id_salt("cast").auto_shrink(false).show(ui, |ui| {
            for (place, character) in profile.characters.iter().enumerate() {
                let mark = if profile.default_character == Some(place) { "default" } else { "" };
                let button = Button::selectable(
                    !self.shows_results && self.chosen == place,
                    words::excerpt(&character.name),
                );
                let button = button.right_text(RichText::new(mark).small().weak()).truncate().min_size(wide);
                if ui.add(button).on_hover_text(character.summary()).clicked() {
                    (self.chosen, self.shows_results) = (place, false);
                }
            }
        });
        label.map(|label| Wish::Cast(cast, label))
    }
}

fn introduction(ui: &mut Ui) {
    widgets::heading(ui, "One file can hold a whole cast");
    ui.label("A character says which trainers play, how well, and what they do more or less of. Its phases take over while a condition holds, such as being hurt. The game chooses a character for each agent.");
    widgets::note(ui, "Press New for the first.");
}

fn grant<N>(wish: Wish, workspace: &mut Workspace<N>) -> Result<()> {
    let Some(knowledge) = workspace.knowledge() else { return Ok(()) };
    let (profile, label) = match wish {
        Wish::GoTo(done) => {
            workspace.change(|document| document.go_to(done));
            return Ok(());
        }
        Wish::Cast(cast, label) => (knowledge.profile().with_cast(&cast)?, label),
        Wish::Default(name) => (
            knowledge.profile().with_default_character(name.as_deref())?,
            "choose the default character".to_owned(),
        ),
    };
    let changed: Knowledge = knowledge.with_profile(profile)?;
    workspace.change(|document| document.replace(changed, &label));
    Ok(())
}
