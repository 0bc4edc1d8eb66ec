//! The Attributes page: what the agent looks at. Every change is learned in the background, tested, and can be undone.

mod bins;
mod editor;
mod input;
mod tags;
mod work;

use std::path::PathBuf;

use ac_core::{
    Knowledge,
    attributes::{AttributeChange, Bins, Definition, Input},
    words,
};
use editor::Editor;
use egui::{Button, CentralPanel, Color32, Panel, RichText, ScrollArea, TextEdit, Ui, vec2};
use input::NewAttribute;
use tags::Tags;
use work::{Order, Work};

use super::{library::Library, parts};
use crate::{
    document::{Document, Workspace},
    edits,
    kit::{FileDialog, file_name},
    theme::Palette,
    widgets,
};

/// What the right side of the page shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Subject {
    Attribute(usize),
    #[default]
    New,
    Tags,
}

#[derive(Default)]
pub(super) struct AttributesPage {
    work: Work,
    subject: Subject,
    /// The version of the document that `definitions` are of.
    version: Option<u64>,
    definitions: Vec<Definition>,
    filter: String,
    editor: Editor,
    new: NewAttribute,
    tags: Tags,
    /// A profile with other attributes that the user has opened.
    offer: Option<PathBuf>,
    folder_dialog: Option<FileDialog>,
    closing: bool,
}

impl AttributesPage {
    pub(super) fn new(offer: Option<PathBuf>) -> Self {
        Self { subject: Subject::Attribute(0), offer, ..Self::default() }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.work.is_busy() || matches!(self.subject, Subject::Attribute(_)) && self.editor.is_busy()
    }

    /// Returns whether the page stays open.
    pub(super) fn show<N>(&mut self, ui: &mut Ui, workspace: &mut Workspace<N>, library: &Library) -> bool {
        self.work.advance(ui.ctx(), workspace, library);
        let Some(document) = workspace.document() else { return false };
        self.follow(document);
        let margins = parts::margins(ui);
        let go_to =
            Panel::top("attributes title").frame(margins).show(ui, |ui| self.title(ui, document)).inner;
        Panel::bottom("attributes marks")
            .frame(margins)
            .exact_size(66.0)
            .show(ui, |ui| self.work.show_marks(ui));
        let knowledge = document.knowledge();
        Panel::left("attributes list")
            .frame(margins)
            .exact_size(300.0)
            .show(ui, |ui| self.list(ui, knowledge));
        CentralPanel::default().frame(margins).show(ui, |ui| {
            self.banners(ui, document);
            ScrollArea::vertical().id_salt(format!("{:?}", self.subject)).auto_shrink(false).show(ui, |ui| {
                if let Some(change) = self.subject(ui, document) {
                    self.work.order(Order::Change(change));
                }
            });
        });
        if let Some(folder) = FileDialog::take(&mut self.folder_dialog, ui.ctx()).pop() {
            library.add_folder(&folder);
            self.work.look_again();
        }
        if let Some(done) = go_to {
            workspace.change(|document| document.go_to(done));
            ui.ctx().request_repaint();
        }
        // A change that is still being learned must not be lost by leaving.
        self.closing &= self.work.problem.is_none();
        !self.closing || self.work.is_changing()
    }

    /// Keeps up with the document, which undo and redo change too.
    fn follow(&mut self, document: &Document) {
        if self.version.replace(document.version()) == Some(document.version()) {
            return;
        }
        let known = self.definitions.len();
        self.definitions = Definition::all(document.knowledge().profile());
        self.subject = match (self.subject, self.definitions.len().checked_sub(1)) {
            (Subject::New, Some(last)) if last == known => {
                self.new = NewAttribute::default();
                Subject::Attribute(last)
            }
            (Subject::Attribute(place), Some(last)) => Subject::Attribute(place.min(last)),
            (Subject::Attribute(_), None) => Subject::New,
            (subject, _) => subject,
        };
    }

    /// Gives the place in the history to go to, if the user asks for one.
    fn title(&mut self, ui: &mut Ui, document: &Document) -> Option<usize> {
        let mut go_to = None;
        ui.horizontal(|ui| {
            ui.heading("Attributes");
            ui.add_space(8.0);
            go_to = ui.add_enabled_ui(!self.work.is_changing(), |ui| edits::undo_buttons(ui, document)).inner;
            let tune =
                ui.add_enabled(self.work.can_learn() && !self.work.is_changing(), Button::new("Tune again"));
            if tune.on_hover_text("Search again for how much each of these attributes should count").clicked()
            {
                self.work.order(Order::Tune);
            }
            self.work.show_progress(ui);
            self.closing |= widgets::at_right(ui, |ui| widgets::main_button(ui, "Done", true));
        });
        go_to
    }

    fn list(&mut self, ui: &mut Ui, knowledge: &Knowledge) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.subject, Subject::New, "➕ Add an attribute");
            let tags = format!("Tags ({})", knowledge.profile().tags.len());
            ui.selectable_value(&mut self.subject, Subject::Tags, tags);
        });
        ui.add(
            TextEdit::singleline(&mut self.filter)
                .hint_text("Find an attribute")
                .desired_width(f32::INFINITY),
        );
        let wanted = self.filter.trim().to_lowercase();
        let attributes = &knowledge.profile().attributes;
        let mut shown: Vec<usize> = (0..attributes.len()).collect();
        shown.retain(|&place| attributes[place].name.to_lowercase().contains(&wanted));
        ui.spacing_mut().item_spacing.y = 1.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, 22.0, shown.len(), |ui, rows| {
            for &place in &shown[rows] {
                let definition = &self.definitions[place];
                let name = RichText::new(words::excerpt(&attributes[place].name));
                let name = if definition.levels.is_empty() { name.color(Palette::of(ui).edge) } else { name };
                let kind = RichText::new(kind(definition)).small().weak();
                let button =
                    Button::selectable(self.subject == Subject::Attribute(place), name).right_text(kind);
                if ui.add(button.truncate().min_size(vec2(ui.available_width() - 8.0, 0.0))).clicked() {
                    self.subject = Subject::Attribute(place);
                }
            }
        });
    }

    /// What cannot be done for want of logs. Kept rows lack only other columns, so that is said where it may matter.
    fn lack(&self, palette: Palette) -> Option<(Color32, String)> {
        let shelf = self.work.shelf()?;
        if !shelf.missing.is_empty() {
            let names = words::list(shelf.missing.iter().map(|name| words::excerpt(name)));
            let text = format!(
                "To change what an attribute holds, the recordings are learned again, but these cannot be found: {names}."
            );
            return Some((palette.warning, text));
        }
        let kept = shelf.learned.iter().filter(|table| table.log.is_kept()).count();
        (kept > 0 && (self.subject == Subject::New || self.work.problem.is_some())).then(|| {
            let text = format!(
                "No log was found for {}. The agent has kept the columns that it reads, so you can use those. Any other column needs the logs.",
                words::count(kept, "recording")
            );
            (palette.accent, text)
        })
    }

    fn banners(&mut self, ui: &mut Ui, document: &Document) {
        let palette = Palette::of(ui);
        ui.scope(|ui| {
            let Some((colour, text)) = self.lack(palette) else { return };
            widgets::banner(ui, colour, |ui| {
                ui.label(text);
                if ui.button("Choose their folder…").clicked() {
                    self.folder_dialog =
                        Some(FileDialog::folder("Which folder holds the recordings?", document.path()));
                }
            });
        });
        if let Some(path) = self.offer.clone() {
            widgets::banner(ui, palette.accent, |ui| {
                ui.label(format!(
                    "{} has other attributes. The recordings can be learned again with it. Your edits stay, and you can undo it.",
                    file_name(&path)
                ));
                ui.horizontal(|ui| {
                    if widgets::main_button(ui, "Learn again with this profile", self.work.can_learn()) {
                        self.work.order(Order::Profile(path));
                        self.offer = None;
                    }
                    if ui.button("Keep mine").clicked() {
                        (self.offer, self.closing) = (None, true);
                    }
                });
            });
        }
        // In a scope of their own, so that the fields below keep the focus as these come and go.
        ui.scope(|ui| {
            if let Some(problem) = &self.work.problem {
                parts::problem(ui, problem);
            }
            parts::warnings(ui, &self.work.warnings);
        });
    }

    fn subject(&mut self, ui: &mut Ui, document: &Document) -> Option<AttributeChange> {
        match self.subject {
            Subject::Attribute(place) => {
                self.editor.show(ui, document, place, &self.definitions[place], &self.work)
            }
            Subject::New => self.new.show(ui, document.knowledge().profile(), &self.work),
            Subject::Tags => self.tags.show(ui, document),
        }
    }
}

fn kind(definition: &Definition) -> String {
    match (&definition.input, &definition.bins) {
        (Input::Previous(..), _) => "history".to_owned(),
        (_, Bins::Cuts(cuts)) => words::count(cuts.len() + 1, "bin"),
        (_, Bins::Even(count, _)) => words::count(*count, "bin"),
        _ => "category".to_owned(),
    }
}
