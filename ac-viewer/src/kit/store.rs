//! What a program remembers between runs.

use std::{
    fs,
    path::{Path, PathBuf},
};

use egui::Ui;
use serde::{Serialize, de::DeserializeOwned};

/// A folder of small settings. They are conveniences, so one that cannot be read or written is done without.
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

impl Store {
    /// The folder of `program` under `$AC_STATE_DIR`, or else in the user's data folder.
    pub fn of(program: &str) -> Self {
        let usual = || {
            directories::ProjectDirs::from("", "", "acting-graphs").map(|dirs| dirs.data_local_dir().into())
        };
        let root = std::env::var_os("AC_STATE_DIR").map(PathBuf::from).or_else(usual);
        Self::at(root.unwrap_or_else(|| std::env::temp_dir().join("acting-graphs")).join(program))
    }

    /// A store in `folder`, which is made when first written to.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// Where the store is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The value saved as `name`, or the default.
    pub fn load<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        fs::read(self.file(name))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// Saves `value` as `name`.
    pub fn save<T: Serialize>(&self, name: &str, value: &T) {
        if let (Ok(()), Ok(bytes)) = (fs::create_dir_all(&self.folder), serde_json::to_vec(value)) {
            let _ = ac_core::files::write_atomically(self.file(name), bytes);
        }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.json"))
    }
}

/// The files or folders used last, newest first.
#[derive(Debug)]
pub struct Recent {
    store: Store,
    name: String,
    paths: Vec<PathBuf>,
}

impl Recent {
    const MOST: usize = 12;

    /// The list saved in `store` as `name`.
    pub fn load(store: &Store, name: &str) -> Self {
        Self { store: store.clone(), name: name.to_owned(), paths: store.load(name) }
    }

    /// Puts `path` first.
    pub fn add(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        // Another window may have added to the list.
        self.paths = self.store.load(&self.name);
        self.paths.retain(|old| *old != path);
        self.paths.insert(0, path);
        self.paths.truncate(Self::MOST);
        self.store.save(&self.name, &self.paths);
    }

    /// The paths, newest first.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// One menu item for each path. Returns the one clicked.
    pub fn menu(&self, ui: &mut Ui) -> Option<PathBuf> {
        if self.paths.is_empty() {
            ui.weak("Nothing yet");
        }
        let mut chosen = None;
        for path in &self.paths {
            let folder = path.parent().map(super::file_name).unwrap_or_default();
            let item = egui::Button::new(super::file_name(path)).shortcut_text(folder);
            if ui.add(item).on_hover_text(path.display().to_string()).clicked() {
                chosen = Some(path.clone());
            }
        }
        chosen
    }
}
