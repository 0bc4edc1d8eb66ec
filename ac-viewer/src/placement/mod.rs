//! Deciding where a picture's nodes go: afresh, or around nodes that must stay put.

mod force;
mod polish;
mod room;

use std::collections::VecDeque;

use ac_core::{
    Progress, Result,
    picture::{LAYERED_NODES, Layout, Picture},
};
use ac_ui::canvas::{point, pos};
use egui::{Pos2, Rect, Vec2, vec2};
use polish::Sketch;
use room::Room;
use serde::{Deserialize, Serialize};

/// The largest picture whose labels can be read when it is fitted to a small window.
const READABLE: Vec2 = vec2(860.0, 640.0);
/// Polishing takes time that grows with the square of the nodes.
const POLISHED_NODES: usize = 90;

/// How a picture is laid out afresh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Arrangement {
    /// Layered if it then fits a window, otherwise force-directed.
    #[default]
    Automatic,
    Layered,
    ForceDirected,
}

/// Lays out all of `picture` but the nodes that have a place in `pinned`.
pub(crate) fn afresh(
    picture: &Picture,
    arrangement: Arrangement,
    pinned: &[Option<Pos2>],
    progress: &Progress,
) -> Result<Layout> {
    let wishes = match layered(picture, arrangement) {
        Some(layout) if pinned.iter().all(Option::is_none) => return Ok(layout),
        Some(layout) => layout.centres.into_iter().map(pos).collect(),
        None => force_directed(picture, pinned, progress)?,
    };
    let mut room = occupied(picture, pinned);
    progress.start(wishes.len() as u64);
    let place = |(node, wish): (usize, Pos2)| {
        progress.advance(1)?;
        Ok(point(pinned[node].unwrap_or_else(|| room.claim(wish, size(picture, node)))))
    };
    Ok(Layout::from_centres(picture, wishes.into_iter().enumerate().map(place).collect::<Result<_>>()?))
}

/// The layered layout, if it is the one to use.
fn layered(picture: &Picture, arrangement: Arrangement) -> Option<Layout> {
    let fits = |layout: &Layout| {
        let nodes = (0..picture.nodes.len())
            .map(|node| Rect::from_center_size(pos(layout.centres[node]), size(picture, node)));
        let bends =
            layout.curves.iter().flat_map(|curve| &curve.points).map(|&bend| Rect::from_pos(pos(bend)));
        (nodes.chain(bends).fold(Rect::NOTHING, Rect::union).size() - READABLE).max_elem() <= 0.0
    };
    match arrangement {
        Arrangement::Automatic if picture.nodes.len() <= POLISHED_NODES => {
            Some(Layout::layered(picture)).filter(fits)
        }
        Arrangement::Layered if picture.nodes.len() <= LAYERED_NODES => Some(Layout::layered(picture)),
        _ => None,
    }
}

fn force_directed(picture: &Picture, pinned: &[Option<Pos2>], progress: &Progress) -> Result<Vec<Pos2>> {
    let mut pairs: Vec<_> =
        picture.edges.iter().map(|edge| (edge.from.min(edge.to), edge.from.max(edge.to))).collect();
    pairs.sort_unstable();
    pairs.dedup();
    let sizes: Vec<Vec2> = (0..picture.nodes.len()).map(|node| size(picture, node)).collect();
    let area: f32 = sizes.iter().map(|size| (size.x + 24.0) * (size.y + 28.0)).sum();
    // A large picture is far denser in its middle than on the whole.
    let slack = (sizes.len() as f32 / 100.0).sqrt().clamp(1.0, 3.0);
    let mut places = scaled(force::spread(sizes.len(), &pairs, progress)?, area * slack);
    if sizes.len() <= POLISHED_NODES {
        places.iter_mut().zip(pinned).for_each(|(place, pin)| *place = pin.unwrap_or(*place));
        let frame = READABLE * (area * 2.1 / (READABLE.x * READABLE.y)).sqrt().max(0.88);
        let fixed: Vec<bool> = pinned.iter().map(Option::is_some).collect();
        let sketch = Sketch { places, sizes: &sizes, pairs: &pairs };
        return sketch.polished(&fixed, Rect::from_center_size(Pos2::ZERO, frame), progress);
    }
    Ok(places)
}

/// Stretches `places` until nodes of this `area` in all have room.
fn scaled(places: Vec<Vec2>, area: f32) -> Vec<Pos2> {
    let variance =
        places.iter().fold(Vec2::ZERO, |sum, &place| sum + place * place) / places.len().max(1) as f32;
    let deviation = vec2(variance.x.sqrt(), variance.y.sqrt()).max(Vec2::splat(0.1));
    // An evenly filled ellipse has an area of 4π times the product of its deviations. Nodes get half of it.
    let wanted = (area * 2.0 / (4.0 * std::f32::consts::PI)).sqrt() * vec2(1.12, 0.89);
    places.into_iter().map(|place| (place * wanted / deviation).to_pos2()).collect()
}

/// Keeps the nodes that have a place in `known`, and puts each other one beside its neighbours.
pub(crate) fn around(picture: &Picture, known: &[Option<Pos2>]) -> Layout {
    let mut neighbours = vec![Vec::new(); picture.nodes.len()];
    for edge in &picture.edges {
        neighbours[edge.from].push(edge.to);
        neighbours[edge.to].push(edge.from);
    }
    let (mut places, mut room) = (known.to_vec(), None);
    let mut placed: VecDeque<usize> = (0..places.len()).filter(|&node| places[node].is_some()).collect();
    let mut unreached = 0..places.len();
    loop {
        let next = match placed.pop_front() {
            Some(node) => neighbours[node].clone(),
            None => match unreached.find(|&node| places[node].is_none()) {
                Some(node) => vec![node],
                None => break,
            },
        };
        for node in next {
            if places[node].is_none() {
                let near: Vec<Pos2> = neighbours[node].iter().filter_map(|&other| places[other]).collect();
                let wish = near.iter().fold(Pos2::ZERO, |sum, place| sum + place.to_vec2())
                    / near.len().max(1) as f32;
                let room = room.get_or_insert_with(|| occupied(picture, known));
                places[node] = Some(room.claim(wish, size(picture, node)));
                placed.push_back(node);
            }
        }
    }
    Layout::from_centres(picture, places.into_iter().flatten().map(point).collect())
}

fn occupied(picture: &Picture, places: &[Option<Pos2>]) -> Room {
    let mut room = Room::default();
    for (node, place) in places.iter().enumerate() {
        if let Some(place) = place {
            room.occupy(*place, size(picture, node));
        }
    }
    room
}

fn size(picture: &Picture, node: usize) -> Vec2 {
    pos(picture.nodes[node].size).to_vec2()
}
