//! The dialog in which a category's values get their display names.

use ac_core::{Knowledge, explore::Naming, files, words};
use egui::{Align, Context, Event, Id, Key, Label, Layout, ScrollArea, TextEdit, Ui, WidgetType, vec2};

use crate::{
    kit::{self, FileDialog, Reply},
    stage::clips::{Clips, MOST_MOMENTS},
    studio::Whereabouts,
    theme::Palette,
    widgets::{self, fields},
};

const HEIGHT: f32 = 340.0;
const ROW: f32 = 24.0;

/// Lists the values, commonest first, and plays moments of the one that is being named.
pub(crate) struct NameDialog {
    attribute: String,
    naming: Naming,
    total: usize,
    /// The place among the values of the one that is being named.
    current: usize,
    /// Whether its field is still to be given the focus.
    is_fresh: bool,
    clips: Clips,
    pasted: String,
    /// What came of the last list or the last try to finish, and whether it is a fault.
    remark: Option<(String, bool)>,
    /// For a list of names, or for the recordings' folder.
    asking: Option<FileDialog>,
}

impl NameDialog {
    /// Begins with `value`, or else the commonest. `None` if the attribute is no category of this knowledge.
    pub(crate) fn new(
        knowledge: &Knowledge,
        attribute: &str,
        value: &str,
        whereabouts: Whereabouts,
    ) -> Option<Self> {
        let naming = Naming::new(knowledge, knowledge.profile().attribute(attribute).ok()?)?;
        Some(Self {
            attribute: attribute.to_owned(),
            total: knowledge.len(),
            current: naming.values.iter().position(|(own, _)| own == value).unwrap_or(0),
            is_fresh: true,
            clips: Clips::new(knowledge, whereabouts),
            naming,
            pasted: String::new(),
            remark: None,
            asking: None,
        })
    }

    /// Call it in every frame until it is answered. The answer is the knowledge with the new names.
    pub(crate) fn show(&mut self, ctx: &Context) -> Reply<Knowledge> {
        if self.asking.is_some() {
            self.ask_for_path(ctx);
            return Reply::Pending;
        }
        kit::modal(ctx, &format!("Names for {}", words::excerpt(&self.attribute)), 900.0, |ui| {
            widgets::note(
                ui,
                "Click a value's field to watch some of its moments, and type what you see. Tab goes on.",
            );
            let is_entered = ui.horizontal_top(|ui| self.columns(ui)).inner;
            self.lists(ui);
            if let Some((remark, is_fault)) = &self.remark {
                let palette = Palette::of(ui);
                ui.colored_label(if *is_fault { palette.danger } else { palette.good }, remark);
            }
            match kit::buttons(ui, &[("Use these names", ())], "Cancel") {
                Reply::Cancelled => Reply::Cancelled,
                Reply::Pending if !is_entered => Reply::Pending,
                _ => self.finish(),
            }
        })
    }

    fn finish(&mut self) -> Reply<Knowledge> {
        match self.naming.finish() {
            Ok(knowledge) => Reply::Given(knowledge),
            Err(error) => {
                self.remark = Some((error.cause.clone(), true));
                Reply::Pending
            }
        }
    }

    /// Returns whether Enter was pressed in a name's field.
    fn columns(&mut self, ui: &mut Ui) -> bool {
        let top_down = Layout::top_down(Align::Min);
        let is_entered =
            ui.allocate_ui_with_layout(vec2(350.0, HEIGHT), top_down, |ui| self.values(ui)).inner;
        ui.allocate_ui_with_layout(vec2(ui.available_width(), HEIGHT), top_down, |ui| {
            ui.set_height(HEIGHT);
            let Some((value, _)) = self.naming.values.get(self.current) else { return };
            if self.clips.show(ui, value, Some(value), || self.naming.moments(value, MOST_MOMENTS)) {
                self.asking = Some(FileDialog::folder("Which folder holds the recordings?", None));
            }
        });
        is_entered
    }

    fn values(&mut self, ui: &mut Ui) -> bool {
        let mut list =
            ScrollArea::vertical().max_height(HEIGHT).min_scrolled_height(HEIGHT).auto_shrink(false);
        if self.is_fresh {
            let row = ROW + ui.spacing().item_spacing.y;
            list = list.vertical_scroll_offset(self.current.saturating_sub(3) as f32 * row);
        }
        let mut is_entered = false;
        list.show_rows(ui, ROW, self.naming.values.len(), |ui, places| {
            for place in places {
                is_entered |= ui.horizontal(|ui| self.value(ui, place)).inner;
            }
        });
        is_entered
    }

    fn value(&mut self, ui: &mut Ui, place: usize) -> bool {
        let (value, steps) = self.naming.values[place].clone();
        ui.add_sized([80.0, ROW], Label::new(words::excerpt(&value)).truncate());
        let share = egui::RichText::new(widgets::percent(steps as f64 / self.total as f64)).weak();
        ui.add_sized([40.0, ROW], Label::new(share)).on_hover_text(words::count(steps, "step"));
        let mut name = self.naming.names.get(&value).cloned().unwrap_or_default();
        let field = TextEdit::singleline(&mut name).id(Id::new(("name of", place))).desired_width(190.0);
        let field = fields::named(ui.add(field), WidgetType::TextEdit, &format!("Name of {value}"));
        // A modal's first frame is only for measuring it.
        if place == self.current && self.is_fresh {
            field.request_focus();
            self.is_fresh = ui.is_sizing_pass() || !ui.is_enabled();
        }
        if field.gained_focus() && place != self.current {
            self.current = place;
            field.scroll_to_me(Some(Align::Center));
        }
        if field.changed() {
            self.naming.names.insert(value, name);
            self.remark = None;
        }
        field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// The two ways to give many names at once.
    fn lists(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let hint = "Or paste two columns here: values and names";
            let field =
                TextEdit::multiline(&mut self.pasted).hint_text(hint).desired_rows(1).desired_width(340.0);
            let field = fields::named(ui.add(field), WidgetType::TextEdit, "Paste a list");
            let is_pasted =
                ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Paste(_))));
            let is_done = if is_pasted { field.changed() } else { field.lost_focus() };
            if is_done && !self.pasted.trim().is_empty() {
                let text = std::mem::take(&mut self.pasted);
                let taken = self.naming.read_list(&text);
                self.report(taken);
            }
            if ui.button("Import a list…").clicked() {
                let dialog = FileDialog::open("Import a list of names", &["csv", "tsv", "txt"], None);
                self.asking = Some(dialog);
            }
        });
    }

    fn report(&mut self, taken: ac_core::Result<usize>) {
        self.remark = Some(match taken {
            Ok(count) => (format!("Took {} from the list.", words::count(count, "name")), false),
            Err(error) => (error.to_string(), true),
        });
    }

    fn ask_for_path(&mut self, ctx: &Context) {
        match FileDialog::take(&mut self.asking, ctx).pop() {
            None => {}
            Some(folder) if folder.is_dir() => self.clips.look_in(folder),
            Some(path) => {
                let taken = files::load(&path, |text| self.naming.read_list(text));
                self.report(taken.map(|(count, _)| count));
            }
        }
    }
}
