//! What is remembered of each file between runs: its view settings and its pins.

use std::path::Path;

use ac_ui::kit::Store;
use serde::{Deserialize, Serialize};

use crate::view::{Pins, Settings};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub(super) settings: Option<Settings>,
    pub(super) pins: Pins,
    /// Whether those have changed since it was last saved.
    #[serde(skip)]
    pub(super) changed: bool,
    /// Its store, and its name there.
    #[serde(skip)]
    place: Option<(Store, String)>,
}

impl Memory {
    /// Of the file at `path`, or else of the sample.
    pub(super) fn load(store: &Store, path: Option<&Path>) -> Self {
        let name = path.map_or("view-sample".into(), name_of);
        Self { place: Some((store.clone(), name.clone())), ..store.load(&name) }
    }

    /// Carries it over to a file saved under another name.
    pub(crate) fn move_to(&mut self, store: &Store, path: &Path) {
        (self.place, self.changed) = (Some((store.clone(), name_of(path))), true);
        self.save();
    }

    pub(super) fn save(&mut self) {
        if let (true, Some((store, name))) = (std::mem::take(&mut self.changed), &self.place) {
            store.save(name, self);
        }
    }
}

fn name_of(path: &Path) -> String {
    let path = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    format!("view-{:016x}", xxhash_rust::xxh3::xxh3_64(path.as_os_str().as_encoded_bytes()))
}
