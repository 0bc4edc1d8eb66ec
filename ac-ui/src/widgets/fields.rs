//! Fields that report a new value once, when the typing or dragging is over, so that it is one step of undo.

use std::ops::RangeInclusive;

use crate::theme::Palette;
use egui::{
    DragValue, Id, Key, Response, RichText, Slider, SliderClamping, TextEdit, Ui, WidgetInfo, WidgetType,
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
    (draft != value && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(draft)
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

/// A line of text. `name` must be unique in the window.
pub fn text(ui: &mut Ui, name: &str, value: &str, hint: &str, width: f32) -> Option<String> {
    drafted(ui, name, value.to_owned(), |ui, draft| {
        ui.add(TextEdit::singleline(draft).id(Id::new(name)).hint_text(hint).desired_width(width))
    })
}

/// A small button that is on or off. `name` tells it from the others with the same `text`.
pub fn toggle(ui: &mut Ui, text: &str, name: &str, on: &mut bool) -> Response {
    let text = RichText::new(text).size(12.0);
    let text = if *on { text } else { text.color(Palette::of(ui).edge) };
    let response = ui.add(egui::Button::selectable(*on, text).small());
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
    let clicked = ui.add_enabled(enabled, egui::Button::new(text)).clicked();
    if clicked {
        ui.close();
    }
    clicked
}
