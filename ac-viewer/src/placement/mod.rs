//! Deciding where a picture's nodes go: afresh, or around nodes that must stay put.

mod force;
mod room;

use std::collections::VecDeque;

use ac_core::{
    Progress, Result,
    picture::{Layout, Picture},
};
use egui::{Pos2, Vec2, vec2};
use room::Room;
use serde::{Deserialize, Serialize};

use crate::canvas::{point, pos};

/// Larger pictures are too tall in rows to be read in a window.
const LAYERED_NODES: usize = 30;
/// Beyond this many nodes nobody reads labels, and they may overlap.
const TIDY_NODES: usize = 3000;

/// How a picture is laid out afresh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Arrangement {
    /// Layered if it is small, otherwise force-directed.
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
    let layered = match arrangement {
        Arrangement::Automatic => picture.nodes.len() <= LAYERED_NODES,
        other => other == Arrangement::Layered,
    };
    let wishes: Vec<Pos2> = if layered {
        let layout = Layout::layered(picture);
        if pinned.iter().all(Option::is_none) {
            return Ok(layout);
        }
        layout.centres.into_iter().map(pos).collect()
    } else {
        let edges: Vec<_> = picture.edges.iter().map(|edge| (edge.from, edge.to)).collect();
        scaled(picture, force::spread(picture.nodes.len(), &edges, progress)?)
    };
    let mut room = occupied(picture, pinned);
    let tidy = picture.nodes.len() <= TIDY_NODES;
    let mut place =
        |node: usize| if tidy { room.claim(wishes[node], size(picture, node)) } else { wishes[node] };
    let centres = (0..wishes.len()).map(|node| point(pinned[node].unwrap_or_else(|| place(node))));
    Ok(Layout::from_centres(picture, centres.collect()))
}

/// Stretches `places` until the nodes, by their area, have room.
fn scaled(picture: &Picture, places: Vec<Vec2>) -> Vec<Pos2> {
    let area: f32 =
        (0..places.len()).map(|node| size(picture, node)).map(|size| (size.x + 24.0) * (size.y + 28.0)).sum();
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
