//! A text field for selectors, which suggests fields, operators and values, and opens the builder.

use ac_core::{
    Knowledge,
    explore::{Purpose, complete_selector},
};
use egui::{
    Button, EventFilter, Key, Modifiers, Popup, PopupCloseBehavior, Response, ScrollArea, TextEdit, Ui,
    WidgetInfo, WidgetType,
    text::{CCursor, CCursorRange},
    vec2,
};

use super::fields;
use crate::{kit::Reply, rules::Builder};

/// The state of one selector field. Tab, or the arrow keys and Enter, take a suggestion.
#[derive(Default)]
pub struct SelectorBox {
    /// The text that the suggestions were found for, and each suggestion with the whole text that it gives.
    found: Option<(String, Vec<(String, String)>)>,
    highlighted: Option<usize>,
    /// Whether the pointer was over the list. Pressing it takes the focus from the field, and the list must stay.
    pointed_at: bool,
    submitted: bool,
    /// What is wrong with the text, while the suggestions cover the place where that is said.
    fault: Option<String>,
    builder: Option<Box<Builder>>,
}

impl SelectorBox {
    const MOST: usize = 60;

    /// Shows the field and the builder's button, as wide as `ui`. `label` is its hint and its name; a `filter` may use `now.` fields.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        label: &str,
        text: &mut String,
        knowledge: &Knowledge,
        filter: bool,
    ) -> Response {
        let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
        let row = ui.allocate_ui_with_layout(size, egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let button = ui.button("Lists…").on_hover_text("Build it from lists, and see what it picks");
            if fields::named(button, WidgetType::Button, &format!("Build from lists: {label}")).clicked() {
                let purpose = if filter { Purpose::Rule } else { Purpose::Steps };
                self.builder =
                    Some(Box::new(Builder::new(ui.ctx(), "Which steps?", text, knowledge, purpose)));
            }
            self.check(text, knowledge, if filter { Purpose::Rule } else { Purpose::Steps });
            self.show_with(ui, label, text, |text| complete_selector(text, knowledge, filter))
        });
        let mut response = row.inner;
        match self.builder.as_mut().map(|builder| builder.show(ui.ctx())) {
            None | Some(Reply::Pending) => {}
            Some(Reply::Cancelled) => self.builder = None,
            Some(Reply::Given(built)) => {
                (*text, self.builder, self.submitted) = (built, None, true);
                response.mark_changed();
            }
        }
        response
    }

    /// Has the list of suggestions repeat what is wrong with the text.
    pub(crate) fn check(&mut self, text: &str, knowledge: &Knowledge, purpose: Purpose) {
        let is_covered = !self.suggestions().is_empty() && !text.trim().is_empty();
        let error = is_covered.then(|| purpose.parse(text, knowledge.profile()).err()).flatten();
        self.fault = error.map(|error| error.cause.clone());
    }

    /// Shows a field for another language. `suggest` gives words, each with the whole text that it leads to.
    pub(crate) fn show_with(
        &mut self,
        ui: &mut Ui,
        label: &str,
        text: &mut String,
        suggest: impl FnOnce(&str) -> Vec<(String, String)>,
    ) -> Response {
        let id = ui.id().with(label);
        let active = ui.memory(|memory| memory.has_focus(id));
        let mut taken = if active { self.keys(ui) } else { None };
        let keep_keys = EventFilter {
            tab: !self.suggestions().is_empty(),
            horizontal_arrows: true,
            vertical_arrows: true,
            escape: false,
        };
        let field = TextEdit::singleline(text).id(id).hint_text(label.to_owned()).event_filter(keep_keys);
        let mut field = field.desired_width(ui.available_width()).margin(egui::vec2(6.0, 3.0)).show(ui);
        let mut response = field.response.response;
        response.widget_info(|| WidgetInfo {
            label: Some(label.to_owned()),
            ..WidgetInfo::text_edit(true, &*text, &*text, "")
        });
        self.submitted = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));

        if response.has_focus() || self.pointed_at && !self.submitted {
            if self.found.as_ref().is_none_or(|(known, _)| known != text) {
                let mut all = suggest(text);
                all.truncate(Self::MOST);
                (self.found, self.highlighted) = (Some((text.clone(), all)), None);
            }
            taken = taken.or(self.list(&response));
        } else {
            (self.found, self.highlighted, self.pointed_at) = (None, None, false);
        }
        if let Some(completed) = taken {
            *text = completed;
            field.state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(text.chars().count()))));
            field.state.store(ui.ctx(), id);
            response.request_focus();
            response.mark_changed();
            ui.ctx().request_repaint();
        }
        response
    }

    /// Whether Enter was pressed on the text, or the builder gave it, when the field was last shown.
    pub fn submitted(&self) -> bool {
        self.submitted
    }

    fn suggestions(&self) -> &[(String, String)] {
        self.found.as_ref().map_or(&[], |(_, all)| all)
    }

    fn keys(&mut self, ui: &Ui) -> Option<String> {
        let count = self.suggestions().len();
        let pressed = |key| count > 0 && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if pressed(Key::ArrowDown) {
            self.highlighted = Some(self.highlighted.map_or(0, |row| (row + 1) % count));
        }
        if pressed(Key::ArrowUp) {
            self.highlighted = Some(self.highlighted.map_or(count - 1, |row| (row + count - 1) % count));
        }
        let take = pressed(Key::Tab) || self.highlighted.is_some() && pressed(Key::Enter);
        take.then(|| self.suggestions()[self.highlighted.unwrap_or(0)].1.clone())
    }

    fn list(&mut self, field: &Response) -> Option<String> {
        let popup = Popup::from_response(field).close_behavior(PopupCloseBehavior::IgnoreClicks).gap(2.0);
        let mut taken = None;
        let shown = popup.open(!self.suggestions().is_empty()).show(|ui| {
            ui.set_width(field.rect.width().min(280.0) - 12.0);
            self.fault.iter().for_each(|fault| super::fault(ui, fault));
            ui.spacing_mut().item_spacing.y = 0.0;
            let height = (self.suggestions().len() as f32 * 22.0).min(220.0);
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
                    for (row, (word, text)) in self.suggestions().iter().enumerate() {
                        let highlighted = self.highlighted == Some(row);
                        let item = ui.add(Button::selectable(highlighted, word).truncate());
                        if highlighted && !ui.clip_rect().contains_rect(item.rect) {
                            item.scroll_to_me(None);
                        }
                        if item.clicked() {
                            taken = Some(text.clone());
                        }
                    }
                });
            });
        });
        let pointer =
            field.ctx.pointer_interact_pos().filter(|_| field.ctx.input(|input| input.pointer.any_down()));
        let over = shown.zip(pointer).is_some_and(|(shown, pointer)| shown.response.rect.contains(pointer));
        self.pointed_at = over;
        taken
    }
}
