//! What a program remembers between runs.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use ac_core::{Error, ErrorKind, Result, files};
use serde::{Serialize, de::DeserializeOwned};

/// A folder of small named values.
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

    /// The value saved as `name`, or the default. For conveniences, which can be done without.
    pub fn load<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        self.try_load(name).unwrap_or_default()
    }

    /// Saves a convenience as `name`, if it can be saved.
    pub fn save<T: Serialize>(&self, name: &str, value: &T) {
        let _ = self.try_save(name, value);
    }

    /// The value saved as `name`, or the default if there is none. For the user's own work.
    pub fn try_load<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        let path = self.file(name);
        match fs::read(&path) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| {
                Error::new(ErrorKind::Argument, format!("it is damaged: {error}")).in_file(&path)
            }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(T::default()),
            Err(error) => Err(Error::io("read", &path, &error)),
        }
    }

    /// Saves the user's own work as `name`.
    pub fn try_save<T: Serialize>(&self, name: &str, value: &T) -> Result<()> {
        fs::create_dir_all(&self.folder).map_err(|error| Error::io("write", &self.folder, &error))?;
        files::stream_atomically(self.file(name), |out| Ok(serde_json::to_writer(out, value)?))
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
}
