//! Choosing files, by browsing or by typing a path. It needs no dialog from the system.

use std::path::{Path, PathBuf};

use egui::{Align2, Context, Key, LayerId, Modifiers, Order, TextEdit, Ui};
use egui_file_dialog::{DialogMode, DialogState};

use super::{Reply, file_name};
use crate::widgets;

/// A dialog that asks for a path. Keep it, and call [`Self::show`] every frame until it is answered.
#[derive(Debug)]
pub struct FileDialog {
    browser: Box<egui_file_dialog::FileDialog>,
    /// When saving, what a name without an extension gets.
    extension: Option<&'static str>,
    /// A file that is there already, under the name that was completed with `extension`.
    replacing: Option<PathBuf>,
    typed: String,
    problem: Option<String>,
    fresh: bool,
}

impl FileDialog {
    /// Asks for an existing file, starting in the folder of `near`.
    pub fn open(title: &str, extensions: &[&'static str], near: Option<&Path>) -> Self {
        let mut dialog = Self::new(title, extensions, near);
        dialog.browser.pick_file();
        dialog
    }

    /// Asks for any number of existing files and folders. Show it with [`Self::take`].
    pub(crate) fn several(title: &str, extensions: &[&'static str], near: Option<&Path>) -> Self {
        let mut dialog = Self::new(title, extensions, near);
        dialog.browser.pick_multiple();
        dialog
    }

    /// Asks where to save. A name without an extension gets `extension`.
    pub fn save(title: &str, extension: &'static str, suggested: &Path) -> Self {
        let mut dialog = Self::new(title, &[], Some(suggested));
        dialog.browser.config_mut().default_file_name = file_name(suggested);
        dialog.browser.save_file();
        Self { extension: Some(extension), ..dialog }
    }

    /// Asks for an existing folder.
    pub fn folder(title: &str, near: Option<&Path>) -> Self {
        let mut dialog = Self::new(title, &[], near);
        dialog.browser.pick_directory();
        dialog
    }

    fn new(title: &str, extensions: &[&'static str], near: Option<&Path>) -> Self {
        let near = std::path::absolute(near.unwrap_or(Path::new("."))).unwrap_or_default();
        let folder = near.ancestors().find(|folder| folder.is_dir()).unwrap_or(&near);
        let mut browser = egui_file_dialog::FileDialog::new()
            .title(title)
            .initial_directory(folder.to_owned())
            .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
            .default_size([820.0, 420.0])
            // Pins would be forgotten with the dialog.
            .show_pinned_folders(false);
        if !extensions.is_empty() {
            let kinds = extensions.join(", ");
            browser =
                browser.add_file_filter_extensions(&kinds, extensions.to_vec()).default_file_filter(&kinds);
        }
        browser.set_right_panel_width(220.0);
        let browser = Box::new(browser);
        Self { browser, extension: None, replacing: None, typed: String::new(), problem: None, fresh: true }
    }

    /// Draws the dialog.
    pub fn show(&mut self, ctx: &Context) -> Reply<PathBuf> {
        self.show_for_several(ctx).map(|mut paths| paths.pop().unwrap_or_default())
    }

    /// Draws the dialog in `slot`, if there is one, and gives all that was picked. An answer empties the slot.
    pub fn take(slot: &mut Option<Self>, ctx: &Context) -> Vec<PathBuf> {
        let picked = match slot.as_mut().map(|dialog| dialog.show_for_several(ctx)) {
            None | Some(Reply::Pending) => return Vec::new(),
            Some(Reply::Cancelled) => Vec::new(),
            Some(Reply::Given(paths)) => paths,
        };
        *slot = None;
        ctx.request_repaint();
        picked
    }

    fn show_for_several(&mut self, ctx: &Context) -> Reply<Vec<PathBuf>> {
        let reply = self.ask(ctx);
        // The Enter that answers this dialog must not answer the next question too.
        ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        reply
    }

    fn ask(&mut self, ctx: &Context) -> Reply<Vec<PathBuf>> {
        if let Some(path) = &self.replacing {
            let text = format!("{} exists already.", file_name(path));
            return super::modal(ctx, "Replace it?", 420.0, |ui| {
                ui.label(text);
                super::buttons(ui, &[("Replace", ())], "Cancel").map(|()| vec![path.clone()])
            });
        }
        // This keeps the window's shortcuts quiet, as under any other dialog.
        let layer = LayerId::new(Order::Middle, self.browser.get_window_id());
        ctx.memory_mut(|memory| memory.set_modal_layer(layer));
        if !egui::Popup::is_any_open(ctx) && ctx.input(|input| input.key_pressed(Key::Escape)) {
            return Reply::Cancelled;
        }
        if self.extension.is_some() {
            self.browser.update(ctx);
        } else if let Some(path) = self.browse_or_type(ctx) {
            return Reply::Given(vec![path]);
        }
        match self.browser.state().clone() {
            DialogState::Open => Reply::Pending,
            DialogState::Picked(path) => self.complete(path).map(|path| vec![path]),
            DialogState::PickedMultiple(paths) => Reply::Given(paths),
            _ => Reply::Cancelled,
        }
    }

    /// Shows the browser beside a field for a path, and gives the path entered there.
    fn browse_or_type(&mut self, ctx: &Context) -> Option<PathBuf> {
        let mut entered = false;
        let Self { browser, typed, problem, fresh, .. } = self;
        browser.update_with_right_panel_ui(ctx, &mut |ui, _| entered = path_field(ui, typed, problem, fresh));
        if !entered {
            return None;
        }
        let path = browser.storage_mut().last_visited_dir.clone()?.join(as_pasted(typed));
        let (fits, wanted) = match browser.mode() {
            DialogMode::PickDirectory => (path.is_dir(), "folder"),
            DialogMode::PickMultiple => (path.exists(), "file or folder"),
            _ => (path.exists() && !path.is_dir(), "file"),
        };
        *problem = Some(format!("There is no {wanted} at {}.", path.display()));
        *fresh = true;
        fits.then_some(path)
    }

    /// Sees that a name to save under has its extension, once.
    fn complete(&mut self, picked: PathBuf) -> Reply<PathBuf> {
        let Some(extension) = self.extension else { return Reply::Given(picked) };
        // Typing replaces the suggested name only up to its extension.
        let doubled = file_name(&picked).ends_with(&format!(".{extension}.{extension}"));
        let path = match picked.extension() {
            None => picked.with_extension(extension),
            Some(_) if doubled => picked.with_extension(""),
            Some(_) => return Reply::Given(picked),
        };
        if path.exists() {
            self.replacing = Some(path);
            return Reply::Pending;
        }
        Reply::Given(path)
    }
}

/// Returns whether Enter was pressed in it. It takes the focus while `fresh`.
fn path_field(ui: &mut Ui, typed: &mut String, problem: &Option<String>, fresh: &mut bool) -> bool {
    ui.add_space(6.0);
    let label = ui.label("Path");
    let field = ui.add(TextEdit::singleline(typed).desired_width(f32::INFINITY)).labelled_by(label.id);
    widgets::note(ui, "Pick from the list, or type or paste a path here and press Enter.");
    widgets::warnings(ui, problem);
    if *fresh && !ui.is_sizing_pass() {
        *fresh = !field.has_focus();
        field.request_focus();
    }
    field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
}

/// A path as people paste it: perhaps in quotes, or starting at `~`.
fn as_pasted(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches('"'));
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}
