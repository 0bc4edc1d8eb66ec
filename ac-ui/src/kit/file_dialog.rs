//! Choosing a file by typing or browsing. It works where the system has no dialog to offer.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use egui::{Button, Context, Key, ScrollArea, TextEdit, Ui};

use super::{Job, Reply, buttons, file_name, modal};
use crate::{theme::Palette, widgets};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    Open,
    Save,
    Folder,
}

/// A dialog that asks for a path. Keep it, and call [`Self::show`] every frame until it is answered.
#[derive(Debug)]
pub struct FileDialog {
    title: String,
    purpose: Purpose,
    extensions: Vec<String>,
    typed: String,
    /// The folder on show, from which a relative path starts.
    folder: PathBuf,
    /// The names in it, folders first, each with whether it is a file.
    entries: Vec<(bool, String)>,
    problem: Option<String>,
    /// The existing file that the user has been warned of.
    replacing: Option<PathBuf>,
    fresh: bool,
    system: Option<Job<Option<PathBuf>>>,
}

impl FileDialog {
    /// Asks for an existing file, starting in the folder of `near`.
    pub fn open(title: &str, extensions: &[&str], near: Option<&Path>) -> Self {
        Self::new(title, Purpose::Open, extensions, near)
    }

    /// Asks where to save. A name without an extension gets the first of `extensions`.
    pub fn save(title: &str, extensions: &[&str], suggested: &Path) -> Self {
        let mut dialog = Self::new(title, Purpose::Save, extensions, Some(suggested));
        dialog.typed += &file_name(suggested);
        dialog
    }

    /// Asks for an existing folder.
    pub fn folder(title: &str, near: Option<&Path>) -> Self {
        Self::new(title, Purpose::Folder, &[], near)
    }

    fn new(title: &str, purpose: Purpose, extensions: &[&str], near: Option<&Path>) -> Self {
        let near = std::path::absolute(near.unwrap_or(Path::new("."))).unwrap_or_default();
        let mut dialog = Self {
            title: title.to_owned(),
            purpose,
            extensions: extensions.iter().map(|&extension| extension.to_owned()).collect(),
            typed: String::new(),
            folder: PathBuf::new(),
            entries: Vec::new(),
            problem: None,
            replacing: None,
            fresh: true,
            system: None,
        };
        dialog.enter(near.ancestors().find(|folder| folder.is_dir()).unwrap_or(&near), "");
        dialog
    }

    fn enter(&mut self, folder: &Path, name: &str) {
        let wanted =
            |name: &str| self.extensions.iter().any(|end| name.to_lowercase().ends_with(&format!(".{end}")));
        let mut entries: Vec<_> = (std::fs::read_dir(folder).into_iter().flatten().flatten())
            .map(|entry| (!entry.path().is_dir(), entry.file_name().to_string_lossy().into_owned()))
            .filter(|(is_file, name)| !name.starts_with('.') && (!is_file || wanted(name)))
            .collect();
        entries.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
        self.entries = entries;
        self.typed = format!(
            "{}{MAIN_SEPARATOR}{name}",
            folder.display().to_string().trim_end_matches(MAIN_SEPARATOR)
        );
        self.folder = folder.to_owned();
        (self.problem, self.replacing, self.fresh) = (None, None, true);
    }

    /// Draws the dialog.
    pub fn show(&mut self, ctx: &Context) -> Reply<PathBuf> {
        match Job::take(&mut self.system) {
            Some(Ok(Some(path))) => return Reply::Given(path),
            Some(_) => {
                self.problem = Some("The system's dialog gave no file. Type a path or pick one above.".into())
            }
            None => {}
        }
        modal(ctx, &self.title.clone(), 560.0, |ui| {
            let entered = self.path_field(ui);
            let picked = self.listing(ui);
            if let Some(problem) = &self.problem {
                ui.colored_label(Palette::of(ui).warning, problem);
            }
            if ui.add_enabled(self.system.is_none(), Button::new("Use the system's dialog…")).clicked() {
                self.ask_system(ctx);
            }
            let verb = match self.purpose {
                Purpose::Save if self.replacing.is_some() => "Replace",
                Purpose::Save => "Save",
                Purpose::Open => "Open",
                Purpose::Folder => "Choose",
            };
            match buttons(ui, &[(verb, ())], "Cancel") {
                Reply::Cancelled => Reply::Cancelled,
                Reply::Pending if !entered && !picked => Reply::Pending,
                _ => self.confirm().map_or(Reply::Pending, Reply::Given),
            }
        })
    }

    /// Returns whether Enter was pressed in it.
    fn path_field(&mut self, ui: &mut Ui) -> bool {
        let row = ui.horizontal(|ui| {
            let label = ui.label("Path");
            let mut field = TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY).show(ui);
            let response = field.response.response.labelled_by(label.id);
            if response.changed() {
                (self.problem, self.replacing) = (None, None);
            }
            let entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if self.fresh && !ui.is_sizing_pass() {
                // All selected, so that typing replaces it: a bare name still means the folder on show.
                widgets::select_all(&mut field.state, &self.typed);
                field.state.store(ui.ctx(), response.id);
                self.fresh = !response.has_focus();
                response.request_focus();
            }
            if entered {
                response.request_focus();
            }
            entered
        });
        row.inner
    }

    /// Returns whether a file was double-clicked.
    fn listing(&mut self, ui: &mut Ui) -> bool {
        let parent = self.folder.parent().map(Path::to_owned);
        let typed = file_name(Path::new(&self.typed));
        let (mut go_to, mut picked) = (None, false);
        widgets::card(ui, |ui| {
            ui.horizontal(|ui| {
                if ui.add_enabled(parent.is_some(), Button::new("⬆ Up")).clicked() {
                    go_to = parent;
                }
                ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
            });
            let list =
                ScrollArea::vertical().id_salt(&self.folder).max_height(230.0).min_scrolled_height(230.0);
            list.auto_shrink(false).show_rows(ui, 22.0, self.entries.len(), |ui, rows| {
                for (is_file, name) in &self.entries[rows] {
                    let text = format!("{} {name}", if *is_file { "🗋" } else { "🗀" });
                    let row = ui.add(Button::selectable(*name == typed, text).truncate());
                    if row.clicked() && *is_file {
                        self.typed = self.folder.join(name).display().to_string();
                        picked = row.double_clicked();
                    } else if row.clicked() {
                        go_to = Some(self.folder.join(name));
                    }
                }
            });
        });
        if let Some(folder) = go_to {
            let keep_name = self.purpose == Purpose::Save && !self.typed.ends_with(MAIN_SEPARATOR);
            self.enter(&folder, if keep_name { &typed } else { "" });
        }
        picked
    }

    fn confirm(&mut self) -> Option<PathBuf> {
        let mut path = self.folder.join(as_pasted(&self.typed));
        if path.is_dir() {
            if self.purpose == Purpose::Folder {
                return Some(path);
            }
            self.enter(&path, "");
            return None;
        }
        if let (Purpose::Save, None, Some(extension)) =
            (self.purpose, path.extension(), self.extensions.first())
        {
            path.set_extension(extension);
        }
        self.problem = Some(match self.purpose {
            Purpose::Open if path.exists() => return Some(path),
            Purpose::Open => format!("There is no file at {}.", path.display()),
            Purpose::Folder => format!("There is no folder at {}.", path.display()),
            Purpose::Save if !path.parent().is_some_and(Path::is_dir) => "That folder does not exist.".into(),
            Purpose::Save if !path.exists() || self.replacing.as_ref() == Some(&path) => return Some(path),
            Purpose::Save => {
                self.replacing = Some(path.clone());
                format!("{} exists already. Replace it?", file_name(&path))
            }
        });
        None
    }

    fn ask_system(&mut self, ctx: &Context) {
        let mut dialog = rfd::FileDialog::new().set_title(&self.title).set_directory(&self.folder);
        if !self.extensions.is_empty() {
            dialog = dialog.add_filter(self.extensions.join(", "), &self.extensions);
        }
        let (purpose, name) = (self.purpose, file_name(Path::new(&self.typed)));
        self.system = Some(Job::spawn(ctx, move |_| {
            Ok(match purpose {
                Purpose::Open => dialog.pick_file(),
                Purpose::Save => dialog.set_file_name(name).save_file(),
                Purpose::Folder => dialog.pick_folder(),
            })
        }));
    }
}

/// A path as people paste it: perhaps in quotes, or starting at `~`.
fn as_pasted(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches('"'));
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}
