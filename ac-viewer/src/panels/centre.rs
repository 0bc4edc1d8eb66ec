//! The middle of the window: the canvas and its legend.

use ac_ui::{canvas::Event, shell, theme::Palette};
use egui::{Align2, FontId, Label, RichText, Sense, Shape, Stroke, Ui, UiBuilder, vec2};

use super::{Desk, menus};
use crate::{
    command::{Command, Tab},
    viewing::Viewing,
};

pub(super) fn canvas(ui: &mut Ui, viewing: &mut Viewing, tab: &mut Tab, asked: &mut Vec<Command>) {
    let (response, event) = viewing.canvas.show(ui);
    if let Some(event) = event {
        if matches!(event, Event::Clicked(Some(_)) | Event::Boxed(_) | Event::RightClicked(_)) {
            *tab = Tab::Inspect;
        }
        viewing.handle(event, ui.input(|input| input.modifiers.command));
        ui.ctx().request_repaint();
    }
    response.context_menu(|ui| {
        naming_items(ui, viewing, asked);
        menus::context_menu(ui, !viewing.selection.steps.is_empty(), asked);
    });
    if let Some(view) = viewing.view().filter(|view| view.keys.is_empty()) {
        let text = match view.graph().knowledge.len() {
            0 => "This knowledge has no steps.",
            _ => "Everything here is hidden. Turn off “Hide actions”, or press Home.",
        };
        let (font, colour) = (FontId::proportional(15.0), Palette::of(ui).weak);
        ui.painter().text(response.rect.center(), Align2::CENTER_CENTER, text, font, colour);
    } else if !viewing.canvas.is_legible() {
        let hint =
            RichText::new("Too small for labels: zoom in with the wheel, or point at a node.").size(12.5);
        let mut corner = ui.new_child(UiBuilder::new().max_rect(response.rect.shrink(6.0)));
        corner.label(hint.weak().background_color(Palette::of(ui).canvas));
    }
}

/// An item for naming each category's value in the situation that was pointed at.
fn naming_items(ui: &mut Ui, viewing: &Viewing, asked: &mut Vec<Command>) {
    const MOST: usize = 8;
    let Some((view, situation)) = viewing.view().zip(viewing.pointed) else { return };
    let (graph, profile) = (view.graph(), view.graph().knowledge.profile());
    let mut categories =
        graph.grouping.attributes.iter().filter(|&&at| profile.can_name(at)).take(MOST).peekable();
    if categories.peek().is_none() {
        return;
    }
    for &at in categories {
        asked.extend(shell::naming_item(ui, &profile.attributes[at], graph.value(situation, at)));
    }
    ui.separator();
}

/// The key to the colours on show, and what all the situations have in common.
pub(super) fn legend(ui: &mut Ui, desk: &Desk<'_>) {
    let (legend, scene) = (&desk.view.legend, desk.viewing.canvas.scene());
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 18.0;
        for &category in &legend.used {
            let name = category.map_or(legend.rest, |number| &legend.names[usize::from(number)]);
            swatch(ui, category, &ac_core::words::excerpt(name));
        }
    });
    if let Some(shared) = scene.picture.notes.get(1) {
        ui.add(Label::new(RichText::new(shared).size(12.5).weak()).truncate());
    }
}

/// A triangle as the canvas draws it, and its meaning.
fn swatch(ui: &mut Ui, category: Option<u8>, name: &str) {
    let palette = Palette::of(ui);
    let text = ui.painter().layout_no_wrap(name.to_owned(), FontId::proportional(13.0), palette.text);
    let (rect, response) = ui.allocate_exact_size(vec2(text.size().x + 30.0, 19.0), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, name));
    let tip = rect.left_top() + vec2(10.5, 0.5);
    let colour = category.map_or(palette.edge, |number| palette.category(number.into()));
    let painter = ui.painter();
    painter.add(Shape::convex_polygon(
        vec![tip, tip + vec2(10.5, 17.0), tip + vec2(-10.5, 17.0)],
        colour,
        Stroke::NONE,
    ));
    if let Some(number) = category {
        painter.text(
            tip + vec2(0.0, 11.5),
            Align2::CENTER_CENTER,
            number + 1,
            FontId::proportional(10.0),
            palette.canvas,
        );
    }
    painter.galley(rect.left_center() + vec2(25.0, -text.size().y / 2.0), text, palette.text);
}
