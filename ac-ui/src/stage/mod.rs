//! Painting one row of a recording, as the profile's `[stage]` table says.

mod form;
mod ground;
mod map;
mod person;
mod team;

use ac_core::{
    Profile, Result, Row, Rows,
    import::Table,
    stage::{
        Arrow, Bar, BoundStage, Colour, Figure, Label, Lineup, Outline, Point, Scene, Shape, Side, Stage,
    },
    words,
};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Stroke, Ui, Vec2, WidgetInfo, WidgetType};
use egui::{Id, Response, pos2, vec2};
pub use form::StageForm;
use ground::Area;

const BACKGROUND: Color32 = Color32::from_rgb(0x12, 0x16, 0x1e);
const TEXT: Color32 = Color32::from_rgb(0xe7, 0xea, 0xf0);
const LINE_HEIGHT: f32 = 19.0;

/// Rows a second at normal speed.
pub fn rate(profile: &Profile) -> f64 {
    let usual = if profile.recording().rows == Rows::Frames { 60.0 } else { 2.0 };
    Stage::of(profile).ok().flatten().and_then(|stage| stage.rate).unwrap_or(usual)
}

/// Whether words that could tell who is playing are shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    /// They are.
    Shown,
    /// They are not, as in a blind test.
    Hidden,
}

/// A stage for one recording, with the part of the world to show.
#[derive(Debug)]
pub struct StageView {
    stage: BoundStage,
    /// Left and right, then bottom and top.
    edges: [[f32; 2]; 2],
    area: Option<Area>,
    lineup: Option<Lineup>,
}

impl StageView {
    /// `None` if the profile has nothing to draw.
    pub fn new(profile: &Profile, table: &Table) -> Result<Option<Self>> {
        let Some(stage) = Stage::of(profile)?.filter(|stage| !stage.is_empty()) else { return Ok(None) };
        let given = [stage.x, stage.y];
        let stage = stage.bind(table.columns())?;
        let mut edges = [0, 1].map(|axis| given[axis].unwrap_or_else(|| extent(&stage, table, axis)));
        if stage.stage().flip_y {
            edges[1].reverse();
        }
        let area = stage.stage().area.then(|| Area::new(&stage, table, edges));
        Ok(Some(Self { stage, edges, area, lineup: Lineup::of(profile, table) }))
    }

    /// The stage, for this recording's columns.
    pub fn bound(&self) -> &BoundStage {
        &self.stage
    }

    /// Fills `ui` with the picture of one row.
    pub fn show(&self, ui: &mut Ui, table: &Table, row_number: usize, labels: Labels) {
        // A blind test plays through every row, and would flicker from one player's to the next.
        let row_number = match &self.lineup {
            Some(lineup) if labels == Labels::Hidden && lineup.is_simultaneous() => {
                lineup.step(0, row_number, 0)
            }
            _ => row_number,
        };
        self.paint(ui, table, row_number, labels, None);
    }

    /// The same, with faint arrows for what was only `considered`. It gives the other player who is clicked, if any,
    /// by their number in the recording's [`Lineup`].
    pub fn show_decision(
        &self,
        ui: &mut Ui,
        table: &Table,
        row_number: usize,
        considered: &[Arrow],
    ) -> Option<usize> {
        self.paint(ui, table, row_number, Labels::Shown, Some(considered))
    }

    fn paint(
        &self,
        ui: &mut Ui,
        table: &Table,
        row_number: usize,
        labels: Labels,
        considered: Option<&[Arrow]>,
    ) -> Option<usize> {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK);
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 6.0, self.stage.stage().background.map_or(BACKGROUND, colour));
        let mut row = Row::new(table.columns());
        table.fill(row_number, &mut row);
        let mut scene = self.stage.scene(&row);
        if labels == Labels::Hidden {
            scene.bars.retain(|bar| bar.blind);
            scene.labels.retain(|label| label.blind);
            for figure in &mut scene.figures {
                figure.name = if figure.number == 0 { "?" } else { "" }.to_owned();
                figure.label.clear();
            }
        }
        let mut camera = Camera::new(self.edges, rect.shrink(8.0), &scene);
        camera.close_in(magnification(ui, &response), &scene.figures);
        for shape in &scene.shapes {
            paint_shape(&painter, &camera, shape);
        }
        // In a blind test, the area would tell one recording's clips from another's.
        if let Some(area) = self.area.as_ref().filter(|_| labels == Labels::Shown) {
            area.paint(&painter, &camera);
        }
        if self.stage.stage().axes {
            ground::paint_axes(&painter, &camera);
        }
        self.paint_arrows(&painter, &camera, table, row_number, considered.unwrap_or_default());
        let others = self.others(table, row_number);
        team::paint_others(&painter, &camera, &others, &scene.figures);
        for figure in &scene.figures {
            let past = self.past(row_number).take(figure.trail + 1).map_while(|number| {
                table.fill(number, &mut row);
                self.stage.places(&row).nth(figure.number).flatten()
            });
            paint_trail(&painter, &camera, figure, past);
            paint_figure(&painter, &camera, figure);
        }
        paint_names(&painter, &camera, &scene.figures);
        paint_top(&painter, &camera, &scene.bars, &scene.labels);
        response.widget_info(|| {
            let names = scene.figures.iter().flat_map(|figure| [&figure.name, &figure.label]);
            let texts = names.chain(scene.labels.iter().map(|label| &label.text));
            let texts = words::list(texts.filter(|text| !text.is_empty()));
            WidgetInfo::labeled(WidgetType::Image, true, format!("Stage: {texts}"))
        });
        considered.and_then(|_| self.pick(&painter, &camera, &response, &others))
    }
}

/// The wheel zooms in on the players, and a double click shows the whole stage again.
fn magnification(ui: &Ui, response: &Response) -> f32 {
    let turned = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 600.0).exp());
    let factor = match response.hovered() {
        true if response.double_clicked() => 0.0,
        true => turned,
        false => 1.0,
    };
    ui.data_mut(|data| {
        let magnification = data.get_temp_mut_or(Id::new("stage zoom"), 1.0_f32);
        *magnification = (*magnification * factor).clamp(1.0, 8.0);
        *magnification
    })
}

/// Where the figures go along one axis, with a margin, and without the few rows that are far out.
fn extent(stage: &BoundStage, table: &Table, axis: usize) -> [f32; 2] {
    let mut row = Row::new(table.columns());
    let mut values = Vec::new();
    for number in (0..table.len()).step_by(table.len() / 1000 + 1) {
        table.fill(number, &mut row);
        values.extend(stage.places(&row).flatten().map(|place| place[axis]));
    }
    values.sort_unstable_by(f32::total_cmp);
    let inner = &values[values.len() / 200..values.len() - values.len() / 200];
    let (low, high) = (inner.first().unwrap_or(&0.0), inner.last().unwrap_or(&0.0));
    let margin = if high > low { (high - low) * 0.15 } else { 1e-3 * low.abs().max(1.0) };
    [low - margin, high + margin]
}

fn colour([red, green, blue, alpha]: Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

/// Maps the world into a rectangle, at one scale for both axes.
struct Camera {
    rect: Rect,
    /// The part of it under the titles.
    room: Rect,
    /// The place on the screen of the world's `centre`.
    middle: Pos2,
    centre: Vec2,
    /// Points a world unit, signed so that either axis may run either way.
    scale: Vec2,
}

impl Camera {
    fn new([[left, right], [bottom, top]]: [[f32; 2]; 2], rect: Rect, scene: &Scene) -> Self {
        let titles = scene.labels.iter().filter(|label| label.at.is_none() && label.side == Side::Centre);
        let room = rect.with_min_y(rect.top() + titles.count() as f32 * LINE_HEIGHT);
        let span = vec2(right - left, bottom - top);
        let zoom = (room.size() / span.abs()).min_elem().max(0.0);
        let centre = vec2(left + right, bottom + top) / 2.0;
        Self {
            rect,
            room,
            middle: room.center(),
            centre,
            scale: vec2(span.x.signum(), span.y.signum()) * zoom,
        }
    }

    /// The closer the view, the more it centres between the first two figures.
    fn close_in(&mut self, magnification: f32, figures: &[Figure]) {
        if let Some(player) = figures.first() {
            let between = (Vec2::from(player.at) + Vec2::from(figures.get(1).unwrap_or(player).at)) / 2.0;
            self.centre += (between - self.centre) * (1.0 - magnification.powi(-3));
        }
        self.scale *= magnification;
    }

    fn place(&self, [x, y]: Point) -> Pos2 {
        self.middle + (vec2(x, y) - self.centre) * self.scale
    }

    fn world(&self, place: Pos2) -> Point {
        ((place - self.middle) / self.scale + self.centre).into()
    }

    fn length(&self, length: f32) -> f32 {
        length * self.scale.x.abs()
    }

    fn size_of(&self, figure: &Figure) -> f32 {
        figure.size.map_or(if figure.pose.is_some() { 64.0 } else { 22.0 }, |size| self.length(size))
    }

    /// A figure's middle. One that is out of view stays at the edge.
    fn middle_of(&self, figure: &Figure) -> (Pos2, bool) {
        let lift = if figure.pose.is_some() { self.size_of(figure) / 2.0 } else { 0.0 };
        let middle = self.place(figure.at) - vec2(0.0, lift);
        let in_view = self.rect.expand(8.0 + self.size_of(figure) / 3.0).contains(middle);
        (if in_view { middle } else { middle.max(self.rect.min).min(self.rect.max) }, in_view)
    }
}

fn paint_shape(painter: &Painter, camera: &Camera, shape: &Shape) {
    let (fill, stroke) = match shape.filled && !matches!(shape.outline, Outline::Line(_)) {
        true => (colour(shape.colour), Stroke::NONE),
        false => (Color32::TRANSPARENT, Stroke::new(shape.width, colour(shape.colour))),
    };
    let placed = |points: &[Point]| points.iter().map(|&point| camera.place(point)).collect();
    match &shape.outline {
        Outline::Line(points) => painter.line(placed(points), stroke),
        Outline::Polygon(corners) => painter.add(egui::Shape::convex_polygon(placed(corners), fill, stroke)),
        Outline::Circle(centre, radius) => {
            painter.circle(camera.place(*centre), camera.length(*radius), fill, stroke)
        }
        _ => return,
    };
}

fn paint_trail(painter: &Painter, camera: &Camera, figure: &Figure, past: impl Iterator<Item = Point>) {
    let lift = if figure.pose.is_some() { camera.size_of(figure) / 2.0 } else { 0.0 };
    let points: Vec<Pos2> = past.map(|point| camera.place(point) - vec2(0.0, lift)).collect();
    // A leap across the stage is a new take or a respawn, not a path.
    let path = points.windows(2).take_while(|pair| pair[0].distance(pair[1]) < camera.rect.height() / 3.0);
    for (age, pair) in path.enumerate() {
        let strength = 0.5 * (1.0 - age as f32 / points.len() as f32);
        painter.line_segment([pair[0], pair[1]], (2.5, colour(figure.colour).gamma_multiply(strength)));
    }
}

fn paint_figure(painter: &Painter, camera: &Camera, figure: &Figure) {
    let (size, fill) = (camera.size_of(figure), colour(figure.colour));
    let (middle, in_view) = camera.middle_of(figure);
    let facing = figure.facing.map(|[x, y]| (vec2(x, y) * camera.scale).normalized());
    if !in_view {
        painter.circle_stroke(middle, 6.0, (2.0, fill));
    } else if let Some(pose) = figure.pose {
        let forwards = facing.map_or(1.0, |facing| facing.x.signum());
        person::paint(painter, camera.place(figure.at), size, forwards, pose, fill);
    } else {
        let radius = (size / 2.0).max(2.0);
        if let Some(ahead) = facing.map(|facing| facing * radius) {
            let corners =
                [ahead * 1.5, ahead * 0.66 + ahead.rot90() * 0.7, ahead * 0.66 - ahead.rot90() * 0.7];
            painter.add(egui::Shape::convex_polygon(
                corners.map(|c| middle + c).to_vec(),
                fill,
                Stroke::NONE,
            ));
        }
        painter.circle(middle, radius, fill, (1.0, fill.lerp_to_gamma(Color32::BLACK, 0.35)));
    }
}

/// Names stand above their figures. One that would cover an earlier name goes below.
fn paint_names(painter: &Painter, camera: &Camera, figures: &[Figure]) {
    let mut taken: Vec<Rect> = Vec::new();
    for figure in figures {
        let parts = [&figure.name, &figure.label].into_iter().filter(|text| !text.is_empty());
        let text = parts.map(|text| words::excerpt(text)).collect::<Vec<_>>().join(" · ");
        if text.is_empty() {
            continue;
        }
        let tint = colour(figure.colour).lerp_to_gamma(Color32::WHITE, 0.45);
        let galley = painter.layout_no_wrap(text, FontId::proportional(12.0), tint);
        let (middle, size) = (camera.middle_of(figure).0, galley.size() + vec2(10.0, 3.0));
        let at = |side: f32| {
            let centre = middle + vec2(0.0, side * (camera.size_of(figure) / 2.0 + 18.0));
            let room = camera.room.shrink2(size / 2.0);
            Rect::from_center_size(centre.max(room.min).min(room.max), size)
        };
        let covers_another = |other: &Figure| {
            let body = Rect::from_center_size(camera.middle_of(other).0, Vec2::splat(camera.size_of(other)));
            other.number != figure.number && !other.name.is_empty() && body.intersects(at(-1.0))
        };
        let blocked =
            taken.iter().any(|rect| rect.intersects(at(-1.0))) || figures.iter().any(covers_another);
        let rect = at(if blocked { 1.0 } else { -1.0 });
        painter.rect_filled(rect, 4.0, Color32::from_black_alpha(150));
        painter.galley(rect.center() - galley.size() / 2.0, galley, tint);
        taken.push(rect);
    }
}

/// Bars and then labels, stacked down from the top edge on their sides.
fn paint_top(painter: &Painter, camera: &Camera, bars: &[Bar], labels: &[Label]) {
    let mut lines = [0.0; 3];
    let mut next = |side: Side| {
        let (x, anchor) = match side {
            Side::Left => (camera.rect.left() + 2.0, Align2::LEFT_TOP),
            Side::Centre => (camera.rect.center().x, Align2::CENTER_TOP),
            Side::Right => (camera.rect.right() - 2.0, Align2::RIGHT_TOP),
        };
        lines[side as usize] += LINE_HEIGHT;
        (pos2(x, camera.rect.top() + 2.0 + lines[side as usize] - LINE_HEIGHT), anchor)
    };
    for bar in bars {
        let (corner, anchor) = next(bar.side);
        let size = vec2((camera.rect.width() * 0.24).min(200.0), LINE_HEIGHT - 3.0);
        let track = anchor.anchor_size(corner, size);
        painter.rect_filled(track, 3.0, BACKGROUND.lerp_to_gamma(TEXT, 0.1));
        let filled = anchor.anchor_size(corner, size * vec2(bar.share, 1.0));
        painter.rect_filled(filled, 3.0, colour(bar.colour).lerp_to_gamma(BACKGROUND, 0.4));
        let (inside, font) = (track.shrink2(vec2(5.0, 0.0)), FontId::proportional(11.5));
        let value =
            if bar.value.abs() < 10.0 { (bar.value * 100.0).round() / 100.0 } else { bar.value.round() };
        painter.text(
            inside.left_center(),
            Align2::LEFT_CENTER,
            words::excerpt(&bar.name),
            font.clone(),
            TEXT,
        );
        painter.text(inside.right_center(), Align2::RIGHT_CENTER, value, font, TEXT);
    }
    for label in labels {
        let (at, anchor) =
            label.at.map_or_else(|| next(label.side), |at| (camera.place(at), Align2::CENTER_CENTER));
        painter.text(
            at,
            anchor,
            words::excerpt(&label.text),
            FontId::proportional(13.5),
            colour(label.colour),
        );
    }
}
