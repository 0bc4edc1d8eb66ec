//! What is remembered of each file between runs: its view settings and its pins.

use std::path::Path;

use ac_ui::kit::Store;
use serde::{Deserialize, Serialize};

use crate::view::{Pins, Settings};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Memory {
    settings: Option<Settings>,
    pins: Pins,
    /// Its name in the store.
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    changed: bool,
}

impl Memory {
    /// Of the file at `path`, or else of the sample.
    pub(super) fn load(store: &Store, path: Option<&Path>) -> Self {
        let name = path.map_or("view-sample".into(), name_of);
        Self { name: name.clone(), ..store.load(&name) }
    }

    /// Carries it over to a file saved under another name.
    pub(super) fn move_to(&mut self, path: &Path) {
        (self.name, self.changed) = (name_of(path), true);
    }

    pub(super) fn save(&mut self, store: &Store) {
        if std::mem::take(&mut self.changed) {
            store.save(&self.name, self);
        }
    }

    pub(super) fn settings(&self) -> Option<&Settings> {
        self.settings.as_ref()
    }

    pub(super) fn set_settings(&mut self, settings: &Settings) {
        (self.settings, self.changed) = (Some(settings.clone()), true);
    }

    pub(super) fn pins(&self) -> &Pins {
        &self.pins
    }

    pub(super) fn pins_mut(&mut self) -> &mut Pins {
        self.changed = true;
        &mut self.pins
    }
}

fn name_of(path: &Path) -> String {
    let path = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    format!("view-{:016x}", xxhash_rust::xxh3::xxh3_64(path.as_os_str().as_encoded_bytes()))
}
