//! Fields that report a new value once, when the typing or dragging is over, so that it is one step of undo.

use std::ops::RangeInclusive;

use crate::theme::Palette;
use egui::{
    Button, Checkbox, ComboBox, DragValue, Event, Id, Key, Response, RichText, Slider, SliderClamping,
    TextEdit, Ui, WidgetInfo, WidgetText, WidgetType,
    text::{CCursor, CCursorRange},
};

/// Gives a widget without text a name, for screen readers.
pub fn named(response: Response, kind: WidgetType, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(kind, true, name));
    response
}

fn drafted<T: Clone + PartialEq + Send + Sync + 'static>(
    ui: &mut Ui,
    name: &str,
    value: T,
    edit: impl FnOnce(&mut Ui, &mut T) -> Response,
) -> Option<T> {
    let id = Id::new(("draft", name));
    let mut draft = ui.data(|data| data.get_temp::<T>(id)).unwrap_or_else(|| value.clone());
    let response = edit(ui, &mut draft);
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(name));
    if response.has_focus() || response.dragged() {
        ui.data_mut(|data| data.insert_temp(id, draft));
        return None;
    }
    ui.data_mut(|data| data.remove::<T>(id));
    // Escape takes the focus from a field, so a window's shortcuts may have consumed the key by now.
    let is_escape = |event: &Event| matches!(event, Event::Key { key: Key::Escape, pressed: true, .. });
    (draft != value && !ui.input(|input| input.raw.events.iter().any(is_escape))).then_some(draft)
}

/// A whole number. `name` must be unique in the window.
pub fn number(ui: &mut Ui, name: &str, value: u32, range: RangeInclusive<u32>) -> Option<u32> {
    drafted(ui, name, value, |ui, draft| {
        ui.add(DragValue::new(draft).range(range).clamp_existing_to_range(false).speed(0.1))
    })
}

/// A slider from 0 to `high`, finer at its low end, with a number that can be typed. `name` must be unique in the window.
pub fn slider(ui: &mut Ui, name: &str, value: f64, high: f64, decimals: usize) -> Option<f64> {
    let moved = drafted(ui, name, value, |ui, draft| {
        let slider =
            Slider::new(draft, 0.0..=high.max(value)).logarithmic(true).clamping(SliderClamping::Never);
        ui.add(slider.smallest_positive(0.1_f64.powi(decimals as i32)).max_decimals(decimals))
    });
    moved.map(|moved| moved.max(0.0)).filter(|&moved| moved != value)
}

/// A slider for a factor, with 1 in its middle. Up to `most` can be typed. `name` must be unique in the window.
pub fn factor(ui: &mut Ui, name: &str, value: f64, most: f64) -> Option<f64> {
    let moved = drafted(ui, name, value, |ui, draft| {
        let slider = Slider::new(draft, 0.1..=10.0).logarithmic(true).clamping(SliderClamping::Never);
        ui.add(slider.prefix("× ").max_decimals(2))
    });
    moved.map(|moved| moved.clamp(0.0, most)).filter(|&moved| moved != value)
}

/// A line of text. `name` must be unique in the window.
pub fn text(ui: &mut Ui, name: &str, value: &str, hint: &str, width: f32) -> Option<String> {
    drafted(ui, name, value.to_owned(), |ui, draft| {
        ui.add(TextEdit::singleline(draft).id(Id::new(name)).hint_text(hint).desired_width(width))
    })
}

/// The same, but going to it selects all of it, so that typing replaces it.
pub fn text_to_replace(ui: &mut Ui, name: &str, value: &str, width: f32) -> Option<String> {
    drafted(ui, name, value.to_owned(), |ui, draft| {
        let field = ui.add(TextEdit::singleline(draft).id(Id::new(name)).desired_width(width));
        if field.gained_focus() || field.clicked() {
            select_all(ui, field.id);
        }
        field
    })
}

/// Gives a text field the focus, and selects all of it.
pub fn select_all(ui: &Ui, id: Id) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    // The field shortens the range to its text.
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(10_000))));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
}

/// A drop-down list of `choices`, each with its label, which shows `text` while closed. Gives the one that was clicked.
///
/// They are only gone through while it is open. `name` must be unique in the window.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    current: &T,
    text: impl Into<WidgetText>,
    choices: impl IntoIterator<Item = (T, impl Into<WidgetText>)>,
) -> egui::InnerResponse<Option<T>> {
    let mut chosen = None;
    let list = ComboBox::from_id_salt(name).width(width).height(360.0).truncate().selected_text(text);
    let shown = list.show_ui(ui, |ui| {
        for (choice, label) in choices {
            if ui.selectable_label(choice == *current, label.into()).clicked() {
                chosen = Some(choice);
            }
        }
    });
    egui::InnerResponse::new(chosen, named(shown.response, WidgetType::ComboBox, name))
}

/// A checkbox without text. Gives its new state if it was clicked.
pub fn tick(ui: &mut Ui, name: &str, mut is_ticked: bool) -> Option<bool> {
    let response = named(ui.add(Checkbox::without_text(&mut is_ticked)), WidgetType::Checkbox, name);
    response.changed().then_some(is_ticked)
}

/// A small cross that takes something away.
pub fn cross(ui: &mut Ui, help: &str) -> Response {
    ui.add(Button::new("🗙").small().frame(false)).on_hover_text(help)
}

/// A small button that is on or off. `name` tells it from the others with the same `text`.
pub fn toggle(ui: &mut Ui, text: &str, name: &str, on: &mut bool) -> Response {
    let text = RichText::new(text).size(12.0);
    let text = if *on { text } else { text.color(Palette::of(ui).edge) };
    let response = ui.add(Button::selectable(*on, text).small());
    *on ^= response.clicked();
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, *on, name));
    response
}

/// A "…" button with a menu that stays open while its fields are used.
pub fn more(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    named(sticky_menu(ui, "…", contents), WidgetType::Button, name);
}

/// A menu that closes on a click outside it, or on `ui.close()`.
pub fn sticky_menu(ui: &mut Ui, text: &str, contents: impl FnOnce(&mut Ui)) -> Response {
    use egui::containers::menu::{MenuButton, MenuConfig};
    let config = MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new(text).config(config).ui(ui, contents).0
}

/// An item of such a menu, which closes it.
pub fn item(ui: &mut Ui, text: &str, enabled: bool) -> bool {
    let clicked = ui.add_enabled(enabled, Button::new(text)).clicked();
    if clicked {
        ui.close();
    }
    clicked
}
