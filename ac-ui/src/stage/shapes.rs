//! Painting shapes, with their pictures, their words and what lies on them.

use ac_core::{
    stage::{Outline, Shape, Sprite},
    words,
};
use egui::{
    Align2, Color32, ColorImage, Context, FontId, Id, Mesh, Painter, Pos2, Stroke, TextureHandle,
    TextureOptions, epaint::Vertex, pos2, vec2,
};

use super::{BACKGROUND, Camera, TEXT, colour};
use crate::theme::Palette;

/// On a shape that is narrower than this many points, words would cover their neighbours.
const ROOM_FOR_WORDS: f32 = 30.0;

/// The words come last, so that no later shape covers them.
pub(super) fn paint_all(painter: &Painter, camera: &Camera, shapes: &[Shape]) {
    for shape in shapes {
        let (fill, stroke) = match shape.filled && !matches!(shape.outline, Outline::Line(_)) {
            true => (colour(shape.colour), Stroke::NONE),
            false => (Color32::TRANSPARENT, Stroke::new(shape.width, colour(shape.colour))),
        };
        match shape.picture.as_ref().and_then(|sprite| texture(painter.ctx(), sprite)) {
            Some(texture) => {
                polygons(camera, &shape.outline).iter().for_each(|it| paint_picture(painter, &texture, it))
            }
            None => paint_outline(painter, camera, &shape.outline, fill, stroke),
        }
    }
    for shape in shapes.iter().filter(|shape| !shape.label.is_empty() || !shape.holds.is_empty()) {
        paint_words(painter, camera, shape);
    }
}

pub(super) fn paint_outline(
    painter: &Painter,
    camera: &Camera,
    outline: &Outline,
    fill: Color32,
    stroke: Stroke,
) {
    match outline {
        Outline::Line(points) => {
            _ = painter.line(points.iter().map(|&it| camera.place(it)).collect(), stroke)
        }
        Outline::Circle(centre, radius) => {
            _ = painter.circle(camera.place(*centre), camera.length(*radius), fill, stroke)
        }
        _ => painter.extend(
            polygons(camera, outline).into_iter().map(|it| egui::Shape::convex_polygon(it, fill, stroke)),
        ),
    }
}

/// A polygon's corners on the screen, or each tile's from its top left.
fn polygons(camera: &Camera, outline: &Outline) -> Vec<Vec<Pos2>> {
    let corners =
        [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[x, y]| vec2(x, y) * camera.length(1.0));
    match outline {
        Outline::Polygon(corners) => vec![corners.iter().map(|&corner| camera.place(corner)).collect()],
        Outline::Tiles(centres) => {
            centres.iter().map(|&it| corners.map(|by| camera.place(it) + by).into()).collect()
        }
        _ => Vec::new(),
    }
}

fn paint_picture(painter: &Painter, texture: &TextureHandle, corners: &[Pos2]) {
    let mut mesh = Mesh::with_texture(texture.id());
    let places = [pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)];
    mesh.vertices.extend(corners.iter().zip(places).map(|(&pos, uv)| Vertex {
        pos,
        uv,
        color: Color32::WHITE,
    }));
    mesh.indices.extend([0, 1, 2, 0, 2, 3]);
    painter.add(mesh);
}

/// Each picture is decoded once. One that cannot be is drawn as a plain shape.
fn texture(ctx: &Context, sprite: &Sprite) -> Option<TextureHandle> {
    let id = Id::new(("stage picture", sprite.key));
    ctx.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let image =
            |pixels: Vec<u8>| ColorImage::from_rgba_unmultiplied(sprite.size.map(|it| it as usize), &pixels);
        let loaded =
            sprite.pixels().ok().map(|it| ctx.load_texture("stage", image(it), TextureOptions::LINEAR));
        ctx.data_mut(|data| data.insert_temp(id, loaded.clone()));
        loaded
    })
}

fn paint_words(painter: &Painter, camera: &Camera, shape: &Shape) {
    let size = if let Outline::Tiles(_) = shape.outline { camera.length(1.0) } else { 2.0 * ROOM_FOR_WORDS };
    let ground = BACKGROUND.blend(colour(shape.colour));
    let ink = if shape.filled && ground.intensity() > 0.55 { BACKGROUND } else { TEXT };
    let lines = [&shape.label, &shape.holds].into_iter().filter(|text| !text.is_empty());
    let text = Vec::from_iter(lines.map(|text| words::excerpt(text))).join(" ");
    for middle in shape.outline.middles().into_iter().map(|middle| camera.place(middle)) {
        let has_words = size >= ROOM_FOR_WORDS;
        let lift = if has_words && !shape.holds.is_empty() { vec2(0.0, 0.2 * size) } else { vec2(0.0, 0.0) };
        paint_thing(painter, middle - lift * 0.7, 0.7 * size, &shape.holds);
        if has_words {
            let font = FontId::proportional((size / 4.2).clamp(9.0, 13.0));
            let mut job = egui::text::LayoutJob::simple(text.clone(), font, ink, size);
            job.halign = egui::Align::Center;
            let galley = painter.layout_job(job);
            let top = Align2::CENTER_CENTER.anchor_size(middle + lift * 1.3, galley.size()).center_top();
            painter.galley(top, galley, ink);
        }
    }
}

/// What something of this `size` holds, as a token whose colour goes by its name.
pub(super) fn paint_thing(painter: &Painter, at: Pos2, size: f32, name: &str) {
    if !name.is_empty() {
        painter.circle(at, (0.28 * size).clamp(3.0, 16.0), Palette::DARK.named(name), (1.0, BACKGROUND));
    }
}
