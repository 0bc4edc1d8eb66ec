//! What to do with recordings that are dropped on a window.

use std::path::PathBuf;

use ac_core::{Profile, Result, import, words};
use egui::Context;

use super::Task;
use crate::kit::{self, Reply, file_name};

/// Dropped files or folders, and how they stand to the open knowledge.
pub(super) struct Dropped {
    pub(super) paths: Vec<PathBuf>,
    /// The columns that the open knowledge needs and the first recording lacks.
    pub(super) lacking: Vec<String>,
}

impl Dropped {
    /// Reads the first recording's header.
    pub(super) fn examine(paths: Vec<PathBuf>, profile: &Profile) -> Result<Self> {
        let lacking =
            import::find(&paths)?.logs.first().map_or(profile.columns(), |log| log.lacking(profile));
        Ok(Self { paths, lacking })
    }

    /// The file, if just one was dropped.
    pub(super) fn only_file(&self) -> Option<&PathBuf> {
        self.paths.first().filter(|path| self.paths.len() == 1 && !path.is_dir())
    }

    /// `name` is the open knowledge's.
    pub(super) fn ask(&self, ctx: &Context, name: &str) -> Reply<Task> {
        let dropped = words::list(self.paths.iter().map(|path| file_name(path)));
        let new_agent = ("Make a new agent", Task::NewAgent(self.paths.clone()));
        if self.lacking.is_empty() {
            let text = format!(
                "The play in {dropped} can be added to {name}, which keeps its edits, or become an agent of its own."
            );
            let choices = [("Add to this agent", Task::AddRecordings(self.paths.clone())), new_agent];
            return kit::ask(ctx, "Learn from these recordings?", &text, &choices, "Cancel");
        }
        let text =
            format!("{name} needs columns that are not in {dropped}: {}.", words::quoted_list(&self.lacking));
        kit::ask(ctx, "Recordings of another game?", &text, &[new_agent], "Cancel")
    }
}
