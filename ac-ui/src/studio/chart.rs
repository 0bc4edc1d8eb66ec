//! Bar charts of an attribute's values, coloured by action, with cuts that can be dragged.

use ac_core::{attributes::Spread, words};
use egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Rangef, Rect, Response, Sense, Stroke, Ui, WidgetInfo,
    WidgetType, pos2, vec2,
};

use crate::{theme::Palette, widgets};

/// Room above the bars for the cuts' handles, and under them for the bins' labels and the scale.
const ABOVE: f32 = 22.0;
const BELOW: f32 = 34.0;
/// With more cuts than this, they are drawn faintly and have no handles.
pub(super) const MOST_HANDLES: usize = 31;
/// With more cuts than this, a handle shows its number only under the pointer.
const MOST_NUMBERED: usize = 15;

fn paint_bars(painter: &Painter, rect: Rect, spread: &Spread, palette: &Palette) {
    let tallest = spread.bars.iter().map(|bar| bar.total).max().unwrap_or(0).max(1);
    let width = rect.width() / spread.bars.len().max(1) as f32;
    for (place, bar) in spread.bars.iter().enumerate() {
        // By the square root, or one common value would flatten all the rest.
        let height = rect.height() * (bar.total as f32 / tallest as f32).sqrt();
        let left = rect.left() + place as f32 * width;
        let across = Rangef::new(left, left + (width - 1.0).max(1.0));
        let mut bottom = rect.bottom();
        for (action, &count) in bar.counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            let top = bottom - height * count as f32 / bar.total as f32;
            painter.rect_filled(Rect::from_x_y_ranges(across, top..=bottom), 0.0, palette.category(action));
            bottom = top;
        }
    }
}

/// Which colour is which action.
pub(super) fn key(ui: &mut Ui, spread: &Spread) {
    let palette = Palette::of(ui);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let has_others = spread.bars.iter().any(|bar| bar.counts.get(spread.actions.len()) > Some(&0));
        let names = spread.actions.iter().map(String::as_str).chain(has_others.then_some("other actions"));
        for (number, name) in names.enumerate() {
            let mut text = egui::text::LayoutJob::default();
            let font = FontId::proportional(12.5);
            text.append("⏹ ", 0.0, egui::TextFormat::simple(font.clone(), palette.category(number)));
            text.append(
                &format!("{}  ", words::excerpt(name)),
                0.0,
                egui::TextFormat::simple(font, palette.text),
            );
            ui.add(egui::Label::new(text).extend());
        }
    });
}

/// One row for each value: its name, then its steps divided by action.
pub(super) fn value_rows(ui: &mut Ui, spread: &Spread) {
    const MOST: usize = 60;
    let palette = Palette::of(ui);
    let most = spread.bars.iter().map(|bar| bar.total).max().unwrap_or(0).max(1);
    for bar in spread.bars.iter().take(MOST) {
        ui.horizontal(|ui| {
            widgets::cell(ui, 170.0, words::excerpt(&bar.name));
            widgets::cell(ui, 60.0, egui::RichText::new(words::thousands(bar.total)).weak());
            let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width() - 12.0, 14.0), Sense::hover());
            let width = rect.width() * (bar.total as f32 / most as f32).sqrt();
            let mut left = rect.left();
            for (action, &count) in bar.counts.iter().enumerate() {
                let right = left + width * count as f32 / bar.total.max(1) as f32;
                let part = Rect::from_x_y_ranges(left..=right, rect.y_range());
                ui.painter().rect_filled(part, 0.0, palette.category(action));
                left = right;
            }
        });
    }
    if spread.bars.len() > MOST {
        ui.weak(format!("and {}", words::count(spread.bars.len() - MOST, "rarer value")));
    }
}

/// Numbers to the screen and back.
#[derive(Clone, Copy)]
struct Scale {
    range: [f64; 2],
    across: Rangef,
    /// Whether the values are whole numbers, so that cuts should be too.
    whole: bool,
}

impl Scale {
    fn x_of(self, number: f64) -> f32 {
        let [low, high] = self.range;
        self.across.clamp(self.across.min + ((number - low) / (high - low)) as f32 * self.across.span())
    }

    /// The number at `x`, with no more digits than a hand can aim at.
    fn number_at(self, x: f32) -> f64 {
        let [low, high] = self.range;
        let exact =
            low + f64::from((self.across.clamp(x) - self.across.min) / self.across.span()) * (high - low);
        let reach = (high - low) / f64::from(self.across.span()) * 2.0;
        let round = egui::emath::smart_aim::best_in_range_f64(exact - reach, exact + reach);
        if self.whole { round.round() } else { round }
    }
}

/// Draws a histogram, and gives the room of its bars.
fn backdrop(ui: &mut Ui, spread: &Spread) -> Option<(Response, Rect, Scale)> {
    let range = spread.range?;
    let palette = Palette::of(ui);
    let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width() - 8.0, 200.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Histogram"));
    let plot = Rect::from_min_max(whole.min + vec2(14.0, ABOVE), whole.max - vec2(14.0, BELOW));
    ui.painter().rect_filled(whole, 6.0, palette.canvas);
    paint_bars(ui.painter(), plot, spread, &palette);
    let ends = [(range[0], plot.left(), Align2::LEFT_BOTTOM), (range[1], plot.right(), Align2::RIGHT_BOTTOM)];
    for (end, x, align) in ends {
        ui.painter().text(
            pos2(x, whole.bottom() - 2.0),
            align,
            short(end),
            FontId::proportional(12.0),
            palette.weak,
        );
    }
    Some((response, plot, Scale { range, across: plot.x_range(), whole: spread.whole_numbers }))
}

/// A histogram with a tick for each of `cuts`.
pub(super) fn ruled_histogram(ui: &mut Ui, spread: &Spread, cuts: &[f64]) {
    let Some((_, plot, scale)) = backdrop(ui, spread) else { return };
    for &cut in cuts {
        ui.painter().vline(scale.x_of(cut), plot.bottom()..=plot.bottom() + 7.0, (1.0, Palette::of(ui).weak));
    }
}

/// A histogram with `cuts` on it. Gives the new cuts when one has been dragged, added by a double click, or removed
/// by a right click.
pub(super) fn histogram(ui: &mut Ui, spread: &Spread, cuts: &[f64], labels: &[String]) -> Option<Vec<f64>> {
    if cuts.len() > MOST_HANDLES {
        ruled_histogram(ui, spread, cuts);
        return None;
    }
    let (response, plot, scale) = backdrop(ui, spread)?;
    paint_labels(ui.painter(), scale, plot.bottom() + 3.0, cuts, labels, Palette::of(ui).text);
    let mut changed = None;
    for place in 0..cuts.len() {
        changed = handle(ui, scale, plot, cuts, place).or(changed);
    }
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.double_clicked()) {
        changed = Some([cuts, &[scale.number_at(pointer.x)]].concat());
    }
    let mut changed = changed?;
    changed.sort_by(f64::total_cmp);
    changed.dedup();
    (changed != cuts).then_some(changed)
}

fn paint_labels(painter: &Painter, scale: Scale, top: f32, cuts: &[f64], labels: &[String], colour: Color32) {
    for (bin, label) in labels.iter().enumerate() {
        let left = if bin == 0 { scale.across.min } else { scale.x_of(cuts[bin - 1]) };
        let right = cuts.get(bin).map_or(scale.across.max, |&cut| scale.x_of(cut));
        let text = painter.layout_no_wrap(label.clone(), FontId::proportional(12.5), colour);
        if text.size().x < right - left {
            painter.galley(pos2((left + right - text.size().x) / 2.0, top), text, colour);
        }
    }
}

/// One cut's line and handle. A drag stays between the neighbouring cuts, so that each bin keeps its label.
fn handle(ui: &mut Ui, scale: Scale, plot: Rect, cuts: &[f64], place: usize) -> Option<Vec<f64>> {
    let palette = Palette::of(ui);
    let x = scale.x_of(cuts[place]);
    let area = Rect::from_x_y_ranges(x - 7.0..=x + 7.0, plot.top() - ABOVE..=plot.bottom());
    let response = ui.interact(area, ui.id().with(("cut", place)), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, cuts[place], format!("Handle of cut {}", place + 1)));
    let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    let mut cut = cuts[place];
    if let Some(pointer) =
        response.interact_pointer_pos().filter(|_| response.dragged() || response.drag_stopped())
    {
        let aimed = scale.number_at(pointer.x);
        let fits =
            (place == 0 || cuts[place - 1] < aimed) && cuts.get(place + 1).is_none_or(|&next| aimed < next);
        // A cut cannot be dragged past its neighbour: it stays at the last place between the two.
        let last = ui.data(|data| data.get_temp(response.id)).filter(|_| !response.drag_started());
        cut = if fits { aimed } else { last.unwrap_or(cut) };
        ui.data_mut(|data| data.insert_temp(response.id, cut));
    }
    let is_lit = response.hovered() || response.dragged();
    let colour = if is_lit { palette.accent } else { palette.text };
    let (painter, x) = (ui.painter(), scale.x_of(cut));
    painter.vline(x, plot.top() - 4.0..=plot.bottom(), Stroke::new(2.0, colour));
    let number = if is_lit || cuts.len() <= MOST_NUMBERED { short(cut) } else { String::new() };
    let text = painter.layout_no_wrap(number, FontId::proportional(12.0), palette.canvas);
    let tag = Align2::CENTER_BOTTOM.anchor_size(pos2(x, plot.top() - 4.0), text.size());
    painter.rect_filled(tag.expand2(vec2(4.0, 1.0)), 4.0, colour);
    painter.galley(tag.min, text, palette.canvas);
    let mut changed = cuts.to_vec();
    if response.drag_stopped() {
        changed[place] = cut;
    } else if response.secondary_clicked() && cuts.len() > 1 {
        changed.remove(place);
    } else {
        return None;
    }
    Some(changed)
}

/// A number to five digits at most.
pub(super) fn short(number: f64) -> String {
    format!("{number:.4e}").parse().unwrap_or(number).to_string()
}
