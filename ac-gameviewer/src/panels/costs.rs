//! A nearest level's explanation: a row for each attribute, a column for each candidate, and the cost where they meet.

use ac_core::{why::CostLine, words};
use ac_ui::{theme::Palette, widgets};
use egui::{Align2, FontId, Label, RichText, Sense, Ui, WidgetInfo, WidgetType, vec2};

const ROW_HEIGHT: f32 = 17.0;
const CELL_WIDTH: f32 = 34.0;

/// `first` is the number of the first candidate. A step's vote halves for each `halving` of cost.
pub(super) fn table(ui: &mut Ui, lines: &[CostLine], first: usize, halving: u32) {
    let Some(columns) = lines.first().map(|line| line.costs.len()) else { return };
    let palette = Palette::of(ui);
    let text_width = ui.available_width() - (CELL_WIDTH + 2.0) * columns as f32 - 4.0;
    ui.add_space(4.0);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 1.0);
        ui.spacing_mut().interact_size.y = ROW_HEIGHT;
        ui.horizontal(|ui| {
            widgets::cell(ui, text_width * 0.58, RichText::new("What each attribute cost").weak().size(12.0));
            widgets::cell(ui, text_width * 0.42, RichText::new("now").weak().size(12.0));
            for number in first..first + columns {
                ui.add_sized(
                    [CELL_WIDTH, ROW_HEIGHT],
                    Label::new(RichText::new(format!("#{number}")).size(12.0).weak()),
                );
            }
        });
        for line in lines {
            ui.horizontal(|ui| {
                widgets::cell(
                    ui,
                    text_width * 0.58,
                    RichText::new(words::excerpt(&line.attribute)).size(12.0),
                );
                widgets::cell(
                    ui,
                    text_width * 0.42,
                    RichText::new(words::excerpt(&line.now)).color(palette.weak).size(12.0),
                );
                for column in 0..columns {
                    cell(ui, line, column, first + column, halving);
                }
            });
        }
    });
    ui.add_space(4.0);
}

/// The more of the step's vote a cost takes away, the stronger its colour.
fn cell(ui: &mut Ui, line: &CostLine, column: usize, number: usize, halving: u32) {
    let (palette, cost) = (Palette::of(ui), line.costs[column]);
    let (rect, response) = ui.allocate_exact_size(vec2(CELL_WIDTH, ROW_HEIGHT), Sense::hover());
    let (attribute, stored) = (words::excerpt(&line.attribute), words::excerpt(&line.stored[column]));
    let meaning = format!("In #{number}, {attribute} was {stored}, which costs {cost}");
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &meaning));
    let lost = 1.0 - 0.5_f32.powf(cost as f32 / halving as f32);
    ui.painter().rect_filled(
        rect,
        2.0,
        ui.visuals().faint_bg_color.lerp_to_gamma(palette.warning, lost * 0.55),
    );
    let (figure, colour) =
        if cost == 0 { ("·".to_owned(), palette.weak) } else { (cost.to_string(), palette.text) };
    ui.painter_at(rect).text(
        rect.center(),
        Align2::CENTER_CENTER,
        figure,
        FontId::proportional(12.0),
        colour,
    );
    response.on_hover_text(meaning);
}
