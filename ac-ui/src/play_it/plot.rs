//! Score and style by round, side by side.

use ac_core::practice::{Practised, Round};
use egui::{
    Align2, Color32, FontId, Pos2, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, pos2, remap, vec2,
};

use crate::theme::Palette;

const HEIGHT: f32 = 130.0;
/// More rounds than this are not all numbered.
const MOST_NUMBERED: u32 = 10;

struct Plot<'a> {
    title: &'a str,
    colour: Color32,
    /// A round's value, and its error.
    value: fn(&Round) -> (f64, f64),
    /// A value to draw a line at, and its name.
    line: Option<(f64, &'a str)>,
}

/// There is room for `most` rounds. One that was taken back is hollow, and the one that is kept has a ring.
pub(super) fn rounds(ui: &mut Ui, rounds: &[Round], most: u32, standing: &Practised) {
    let palette = Palette::of(ui);
    let plots = [
        Plot {
            title: "Score by round",
            colour: palette.accent,
            value: |round| (round.mean, round.error),
            line: standing.until.map(|until| (until, "asked for")),
        },
        Plot {
            title: "Style by round",
            colour: palette.category(1),
            value: |round| (round.style, 0.0),
            line: Some((standing.style.least, "limit")),
        },
    ];
    ui.columns(2, |columns| {
        columns.iter_mut().zip(plots).for_each(|(ui, plot)| plot.show(ui, rounds, most, standing.kept_round));
    });
}

impl Plot<'_> {
    /// The lowest and the highest value to show, which differ.
    fn range(&self, rounds: &[Round]) -> [f64; 2] {
        let ends = rounds.iter().map(self.value).flat_map(|(value, error)| [value - error, value + error]);
        let ends = ends.chain(self.line.map(|(value, _)| value));
        let [low, high] = [f64::min, f64::max].map(|end| ends.clone().fold(f64::NAN, end));
        if high > low { [low, high] } else { [low - 0.5, high + 0.5] }
    }

    fn show(&self, ui: &mut Ui, rounds: &[Round], most: u32, kept: Option<u32>) {
        let (palette, font) = (Palette::of(ui), FontId::proportional(11.0));
        let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, self.title));
        let area = Rect::from_min_max(whole.min + vec2(48.0, 28.0), whole.max - vec2(14.0, 24.0));
        let [low, high] = self.range(rounds);
        let y =
            |value: f64| remap(((value - low) / (high - low)) as f32, 0.0..=1.0, area.bottom()..=area.top());
        let x = |round: u32| remap(round as f32, 0.0..=most as f32, area.x_range());
        let at = |round: &Round| pos2(x(round.round), y((self.value)(round).0));

        let painter = ui.painter_at(whole);
        let write =
            |at: Pos2, anchor, text: String| painter.text(at, anchor, text, font.clone(), palette.weak);
        painter.rect_filled(whole, 4.0, palette.surface);
        painter.text(
            whole.min + vec2(8.0, 5.0),
            Align2::LEFT_TOP,
            self.title,
            FontId::proportional(12.5),
            palette.text,
        );
        let decimals = (1.0 - (high - low).log10().floor()).clamp(0.0, 3.0) as usize;
        for value in [low, high] {
            painter.hline(area.x_range(), y(value), (1.0, palette.outline));
            write(pos2(area.left() - 9.0, y(value)), Align2::RIGHT_CENTER, format!("{value:.decimals$}"));
        }
        for round in (0..=most).step_by(most.div_ceil(MOST_NUMBERED) as usize) {
            write(pos2(x(round), area.bottom() + 8.0), Align2::CENTER_TOP, round.to_string());
        }
        if let Some((value, name)) = self.line {
            let ends = [pos2(area.left(), y(value)), pos2(area.right(), y(value))];
            painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, palette.warning), 4.0, 3.0));
            painter.text(ends[0] + vec2(8.0, -1.0), Align2::LEFT_BOTTOM, name, font.clone(), palette.warning);
        }
        let standing = rounds.iter().filter(|round| round.taken_back.is_none());
        painter.line(standing.map(at).collect(), Stroke::new(1.5, self.colour));
        for round in rounds {
            let (value, error) = (self.value)(round);
            painter.vline(x(round.round), y(value + error)..=y(value - error), (1.0, self.colour));
            let fill = if round.taken_back.is_some() { palette.surface } else { self.colour };
            painter.circle(at(round), 3.0, fill, (1.0, self.colour));
            if kept == Some(round.round) {
                painter.circle_stroke(at(round), 6.5, (1.5, palette.good));
            }
        }
        let distance = |pointer: Pos2, round: &Round| (x(round.round) - pointer.x).abs();
        let nearest =
            |pointer| rounds.iter().min_by(|a, b| distance(pointer, a).total_cmp(&distance(pointer, b)));
        if let Some(round) = response.hover_pos().and_then(nearest) {
            response.on_hover_text_at_pointer(round.to_string());
        }
    }
}
