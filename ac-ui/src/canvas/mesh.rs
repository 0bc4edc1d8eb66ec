//! Drawing thousands of nodes as one mesh, without labels.

use egui::{Color32, Mesh, Pos2, Rect, Vec2, emath::TSTransform, vec2};

use super::{Scene, pos};
use crate::theme::Palette;

/// Lighter edges than these would only add to a haze.
const MOST_EDGES: usize = 15_000;
/// Nodes are never drawn smaller than this radius, and only one is drawn in each square of this side.
const DOT: f32 = 2.0;

pub(super) fn mesh(scene: &Scene, canvas: Rect, to_screen: TSTransform, palette: &Palette) -> Mesh {
    let places: Vec<Pos2> = scene.layout.centres.iter().map(|&centre| to_screen * pos(centre)).collect();
    let mut mesh = Mesh::default();
    mesh.reserve_vertices(4 * (scene.heaviest.len().min(MOST_EDGES) + places.len().min(40_000)));
    add_edges(&mut mesh, scene, &places, canvas, palette);

    let (near, columns) = (canvas.expand(20.0), (canvas.width() / DOT) as usize + 22);
    let mut covered = vec![false; columns * ((near.height() / DOT) as usize + 2)];
    let mut marked = Vec::new();
    // Most nodes were seen once. They make a pale ground, on which the frequent ones stand out.
    let pale =
        Dot { zoom: to_screen.scaling, least: DOT, strength: if places.len() > 3000 { 0.3 } else { 0.8 } };
    for (node, &place) in places.iter().enumerate().filter(|(_, place)| near.contains(**place)) {
        let cell = (place - near.min) / DOT;
        let was_covered = std::mem::replace(&mut covered[cell.y as usize * columns + cell.x as usize], true);
        if scene.looks[node].mark.colour(palette).is_some() {
            marked.push(node);
        } else if !was_covered {
            pale.add(&mut mesh, scene, node, place, palette);
        }
    }
    let frequent = scene.prominent.iter().map(|&(node, share)| (node, DOT + 6.0 * share.sqrt()));
    for (node, least) in frequent.chain(marked.into_iter().map(|node| (node, DOT * 1.6))) {
        Dot { least, strength: 1.0, ..pale }.add(&mut mesh, scene, node, places[node], palette);
    }
    mesh
}

fn add_edges(mesh: &mut Mesh, scene: &Scene, places: &[Pos2], canvas: Rect, palette: &Palette) {
    let haze = (12.0 / (scene.heaviest.len() as f32).sqrt()).clamp(0.07, 0.5);
    let plain = palette.edge.gamma_multiply(haze);
    let ends = scene
        .heaviest
        .iter()
        .map(|&[edge, from, to]| (edge as usize, places[from as usize], places[to as usize]));
    for (edge, from, to) in
        ends.filter(|&(_, from, to)| canvas.contains(from) || canvas.contains(to)).take(MOST_EDGES)
    {
        let colour =
            scene.edge_marks[edge].colour(palette).map_or(plain, |colour| colour.gamma_multiply(0.5));
        let side = (to - from).normalized().rot90() * scene.picture.edges[edge].thickness * 0.5;
        fan(mesh, [from - side, from + side, to + side, to - side], colour);
    }
}

/// How a node is drawn in a mesh.
#[derive(Clone, Copy)]
struct Dot {
    zoom: f32,
    /// The least radius on the screen.
    least: f32,
    /// From 0, which is invisible, to 1.
    strength: f32,
}

impl Dot {
    fn add(self, mesh: &mut Mesh, scene: &Scene, node: usize, place: Pos2, palette: &Palette) {
        let (Self { zoom, least, strength }, (size, is_action), look) =
            (self, scene.bodies[node], scene.looks[node]);
        let usual =
            look.category.map_or(if strength < 1.0 { palette.edge } else { palette.weak }, |category| {
                palette.category(category.into())
            });
        let colour = look.mark.colour(palette).unwrap_or(usual).gamma_multiply(strength);
        if is_action {
            let radius = (20.0 * zoom).max(least);
            fan(
                mesh,
                [vec2(0.0, -1.0), vec2(1.0, 0.8), vec2(-1.0, 0.8)].map(|corner| place + corner * radius),
                colour,
            );
            return;
        }
        const SLANT: f32 = std::f32::consts::FRAC_1_SQRT_2;
        const RIM: [Vec2; 4] = [vec2(1.0, 0.0), vec2(SLANT, SLANT), vec2(0.0, 1.0), vec2(-SLANT, SLANT)];
        let radius = (size * zoom * 0.35).max(vec2(least, least * 0.7));
        let rim = |eighth: usize| place + RIM[eighth % 4] * radius * if eighth < 4 { 1.0 } else { -1.0 };
        match radius.x > 3.0 {
            true => fan(mesh, std::array::from_fn::<_, 8, _>(rim), colour),
            false => fan(mesh, [0, 2, 4, 6].map(rim), colour),
        }
    }
}

fn fan<const CORNERS: usize>(mesh: &mut Mesh, corners: [Pos2; CORNERS], color: Color32) {
    let first = mesh.vertices.len() as u32;
    mesh.vertices.extend(corners.map(|pos| egui::epaint::Vertex { pos, uv: egui::epaint::WHITE_UV, color }));
    for corner in 2..CORNERS as u32 {
        mesh.indices.extend([first, first + corner - 1, first + corner]);
    }
}
