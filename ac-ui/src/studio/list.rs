//! The list of the recordings that belong to some knowledge.

use std::path::PathBuf;

use ac_core::{Origin, words};
use egui::{Align, Button, Layout, RichText, ScrollArea, Ui};

use super::library::{self, Library};
use crate::{document::Document, kit::file_name};

/// One of the knowledge's recordings.
#[derive(Clone, Debug, PartialEq)]
pub enum Listed {
    /// It was held out for testing.
    HeldOut(PathBuf),
    /// It was learned.
    Learned(Origin),
}

/// Lets the user choose a recording: those held out come first.
#[derive(Debug, Default)]
pub struct RecordingList {
    /// The version of the document that `entries` are of.
    version: Option<u64>,
    entries: Vec<Listed>,
}

impl RecordingList {
    /// Has the list made again, since recordings may have been held out without a change to the knowledge.
    pub fn refresh(&mut self) {
        self.version = None;
    }

    /// Gives the one that was clicked. `current` is the name of the one that is open.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        library: &Library,
        current: &str,
    ) -> Option<Listed> {
        if self.version.replace(document.version()) != self.version {
            let knowledge = document.knowledge();
            self.entries = library.held_out(knowledge).into_iter().map(Listed::HeldOut).collect();
            self.entries
                .extend(library::learned_recordings(knowledge).into_iter().cloned().map(Listed::Learned));
        }
        let mut chosen = None;
        ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ScrollArea::vertical().max_height(320.0).show_rows(ui, 22.0, self.entries.len(), |ui, rows| {
                for entry in &self.entries[rows] {
                    let (name, remark) = match entry {
                        Listed::HeldOut(path) => (file_name(path), "held out for testing".to_owned()),
                        Listed::Learned(origin) => (
                            origin.recording.clone(),
                            format!("played by {}", words::excerpt(&origin.trainer)),
                        ),
                    };
                    let button =
                        Button::selectable(name == current, name).right_text(RichText::new(remark).weak());
                    if ui.add(button.truncate()).clicked() {
                        chosen = Some(entry.clone());
                    }
                }
            });
        });
        chosen
    }
}
