//! The user's game, for trials that other pages run.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use ac_core::{Knowledge, Result, trial::Game};
use egui::Ui;

use super::{COMMANDS, Event, PlayIt, SCORES, keep};

impl PlayIt {
    /// Shows the field for the game's command, and gives the game if there is one. Nothing has been run yet.
    pub(crate) fn offer_game(&mut self, ui: &mut Ui, knowledge: &Knowledge) -> Option<Arc<dyn Game>> {
        let setup = self.setup(knowledge);
        setup.command_field(ui);
        setup.game().ok()
    }

    /// Remembers the command and its score's column, since the user has started it.
    pub(crate) fn approve_game(&mut self) {
        let Some(setup) = &mut self.setup else { return };
        setup.is_approved = true;
        for (name, text) in [(COMMANDS, &setup.command), (SCORES, &setup.practising.score)] {
            let mut texts: BTreeMap<String, String> = self.store.load(name);
            texts.insert(setup.game.0.clone(), text.trim().to_owned());
            self.store.save(name, &texts);
        }
    }

    /// The wish to watch a run that this knowledge played.
    pub(crate) fn watch(&self, knowledge: &Knowledge, recording: &Path) -> Result<Event> {
        Ok(Event::Watch(knowledge.clone(), keep(recording, &self.store.folder().join("watched"))?))
    }
}
