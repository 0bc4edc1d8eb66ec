//! The recorder node.

use std::{
    fs::{self, File},
    path::Path,
};

use ac_core::{Agent, Columns, Error, Recorder, Result, Row};
use godot::{global::Error as Status, prelude::*};

use crate::{
    log::{logged, status},
    paths, row,
};

/// Records play as CSV files, from which an agent can be learned.
///
/// Call `record` on every frame. The first row starts a new file, and no file is ever overwritten. Each row is written
/// at once, so none is lost when the game quits or crashes. To record an agent, set its `recorder` instead.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub(crate) struct ActingRecorder {
    /// While this is off, rows are dropped.
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// Where the files go. It is made if need be.
    #[export]
    #[init(val = "user://recordings".into())]
    folder: GString,
    /// What the files' names start with: `play` gives `play-0001.csv`, `play-0002.csv` and so on.
    #[export]
    #[init(val = "play".into())]
    prefix: GString,
    /// The file that is being written, or was written last. It is empty before the first row.
    #[var(no_set)]
    file: GString,

    open: Option<Recording>,
    base: Base<Node>,
}

struct Recording {
    recorder: Recorder<File>,
    row: Row,
}

#[godot_api]
impl ActingRecorder {
    /// Writes a row: the state before this frame, and what the player did in it.
    ///
    /// Keys are columns, and the first row must have them all. A column that is left out keeps its value.
    /// A vector under `ball` is the columns `ball_x`, `ball_y` and `ball_z`.
    #[func]
    fn record(&mut self, row: AnyDictionary) -> Status {
        let written = self.write(&row);
        status(logged(self.base().get_name(), written))
    }

    /// Closes the file. The next row starts another, which may have other columns.
    #[func]
    fn stop(&mut self) {
        self.open = None;
    }

    fn write(&mut self, values: &AnyDictionary) -> Result<()> {
        if !self.enabled {
            return Ok(());
        }
        let open = match &mut self.open {
            Some(open) => open,
            None => self.start(row::empty(&row::column_names(values))?.columns())?,
        };
        let filled = row::fill(&mut open.row, values);
        open.recorder.write(&open.row).and(filled)
    }

    /// Writes the row that was just reported to an `agent`, with what a replay needs. With none, a person had taken over.
    pub(crate) fn write_marked(&mut self, row: &Row, agent: Option<&Agent>) -> Result<()> {
        if !self.enabled {
            return Ok(());
        }
        let open = match &mut self.open {
            Some(open) => open,
            None => self.start(row.columns())?,
        };
        match agent {
            Some(agent) => open.recorder.write_marked(row, agent),
            None => open.recorder.write_correction(row),
        }
    }

    fn start(&mut self, columns: &Columns) -> Result<&mut Recording> {
        let folder = paths::for_writing(&self.folder)?;
        fs::create_dir_all(&folder).map_err(|error| Error::io("create", &folder, &error))?;
        let name = self.unused_name(&folder);
        let recorder = Recorder::create(folder.join(&name), columns)?;
        self.file = self.folder.path_join(&name);
        Ok(self.open.insert(Recording { recorder, row: Row::new(columns) }))
    }

    fn unused_name(&self, folder: &Path) -> String {
        let mut number = 1;
        loop {
            let name = format!("{}-{number:04}.csv", self.prefix);
            if !folder.join(&name).exists() {
                return name;
            }
            number += 1;
        }
    }
}
