//! Force-directed layout: springs along edges and repulsion between all nodes.
//!
//! The graph is merged into ever coarser ones, and each starts from the positions of the one above, so a large
//! graph needs few passes. Distant nodes repel as one body (Barnes and Hut), so a pass takes n log n.

use ac_core::{Progress, Result};
use egui::{Rect, Vec2, emath::Rot2, vec2};
use rayon::prelude::*;

/// Nodes, each with its neighbours.
struct Net(Vec<Vec<u32>>);

/// Positions for `count` nodes, in which a typical edge is 1 long. The same graph always gives the same ones.
pub(super) fn spread(count: usize, edges: &[(usize, usize)], progress: &Progress) -> Result<Vec<Vec2>> {
    let mut nets = vec![Net::new(count, edges.iter().map(|&(from, to)| (from as u32, to as u32)))];
    let mut parents = Vec::new();
    while let Some((coarser, parent)) = nets.last().and_then(Net::coarsen) {
        nets.push(coarser);
        parents.push(parent);
    }
    progress.start(nets.iter().map(|net| (net.0.len() * net.passes()) as u64).sum());
    let mut places: Vec<Vec2> = Vec::new();
    for (depth, net) in nets.iter().enumerate().rev() {
        places = match parents.get(depth) {
            None => (0..net.0.len()).map(sunflower).collect(),
            Some(parent) => {
                let growth = (net.0.len() as f32 / places.len() as f32).sqrt();
                let near = |(node, &parent): (usize, &u32)| {
                    places[parent as usize] * growth + sunflower(node % 61) * 0.05
                };
                parent.iter().enumerate().map(near).collect()
            }
        };
        net.relax(&mut places, progress)?;
    }
    Ok(level(places, edges))
}

/// The `number`th of evenly scattered points around the origin, nearest first.
pub(super) fn sunflower(number: usize) -> Vec2 {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    Vec2::angled((number as f64 * GOLDEN_ANGLE % std::f64::consts::TAU) as f32) * (number as f32).sqrt()
}

/// Lays the picture's long axis flat, like a window's, and scales its median edge to 1.
fn level(places: Vec<Vec2>, edges: &[(usize, usize)]) -> Vec<Vec2> {
    let middle = places.iter().fold(Vec2::ZERO, |sum, &place| sum + place) / places.len().max(1) as f32;
    let squared = |place: Vec2| vec2(place.x * place.x - place.y * place.y, 2.0 * place.x * place.y);
    let axis = places.iter().fold(Vec2::ZERO, |sum, &place| sum + squared(place - middle)).angle() / 2.0;
    let mut lengths: Vec<f32> =
        edges.iter().map(|&(from, to)| (places[from] - places[to]).length()).collect();
    lengths.sort_unstable_by(f32::total_cmp);
    let median = lengths.get(lengths.len() / 2).map_or(1.0, |length| length.max(0.01));
    let turn = Rot2::from_angle(-axis);
    places.into_iter().map(|place| turn * (place - middle) / median).collect()
}

impl Net {
    fn new(count: usize, edges: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut neighbours = vec![Vec::new(); count];
        for (from, to) in edges.filter(|(from, to)| from != to) {
            neighbours[from as usize].push(to);
            neighbours[to as usize].push(from);
        }
        for list in &mut neighbours {
            list.sort_unstable();
            list.dedup();
        }
        Self(neighbours)
    }

    /// A smaller net, and the node of it that each of this one's went into.
    fn coarsen(&self) -> Option<(Self, Vec<u32>)> {
        const FREE: u32 = u32::MAX;
        let (mut parent, mut count) = (vec![FREE; self.0.len()], 0);
        for (node, neighbours) in self.0.iter().enumerate() {
            if parent[node] != FREE {
                continue;
            }
            let by_degree = |&&other: &&u32| (parent[other as usize] != FREE, self.0[other as usize].len());
            let partner = neighbours.iter().min_by_key(by_degree).map_or(node, |&other| other as usize);
            if parent[partner] == FREE {
                parent[partner] = count;
                count += 1;
            }
            parent[node] = parent[partner];
        }
        let edges = self.0.iter().zip(&parent).flat_map(|(neighbours, &from)| {
            let parent = &parent;
            neighbours.iter().map(move |&to| (from, parent[to as usize]))
        });
        let worthwhile = count >= 4 && count as usize * 10 < self.0.len() * 9;
        worthwhile.then(|| Self::new(count as usize, edges)).map(|net| (net, parent.clone()))
    }

    fn passes(&self) -> usize {
        (200_000 / self.0.len().max(1)).clamp(16, 250)
    }

    fn relax(&self, places: &mut Vec<Vec2>, progress: &Progress) -> Result<()> {
        const REPULSION: f32 = 0.2;
        // Holds unconnected pieces near the rest.
        const GRAVITY: f32 = 0.04;
        let passes = self.passes();
        let first_stride = 0.6 + (places.len() as f32).sqrt() / 100.0;
        for pass in 0..passes {
            let stride = first_stride * 0.04_f32.powf(pass as f32 / passes as f32);
            let crowd = Crowd::new(places);
            let moved = |(&place, neighbours): (&Vec2, &Vec<u32>)| {
                let pull = |sum, &other: &u32| {
                    let towards = places[other as usize] - place;
                    sum + towards * towards.length()
                };
                let force = neighbours.iter().fold(crowd.push(place) * REPULSION - place * GRAVITY, pull);
                place + force.normalized() * stride
            };
            *places = places.par_iter().zip(&self.0).with_min_len(512).map(moved).collect();
            progress.advance(places.len() as u64)?;
        }
        Ok(())
    }
}

/// A tree of ever smaller groups of nodes, stored parents first.
struct Crowd(Vec<Group>);

struct Group {
    middle: Vec2,
    mass: f32,
    /// From beyond this squared distance the group acts as one body.
    reach: f32,
    /// The first group that is not inside this one.
    after: u32,
}

impl Crowd {
    fn new(places: &[Vec2]) -> Self {
        let mut crowd = Self(Vec::with_capacity(2 * places.len()));
        if !places.is_empty() {
            crowd.add(&mut places.to_vec());
        }
        crowd
    }

    fn add(&mut self, places: &mut [Vec2]) {
        let (mut bounds, mut sum) = (Rect::NOTHING, Vec2::ZERO);
        for &place in &*places {
            bounds.extend_with(place.to_pos2());
            sum += place;
        }
        let (own, mass) = (self.0.len(), places.len() as f32);
        self.0.push(Group { middle: sum / mass, mass, reach: bounds.size().length_sq() * 0.7, after: 0 });
        if places.len() > 1 {
            let (half, axis) = (places.len() / 2, usize::from(bounds.height() > bounds.width()));
            places.select_nth_unstable_by(half, |a, b| a[axis].total_cmp(&b[axis]));
            self.add(&mut places[..half]);
            self.add(&mut places[half..]);
        }
        self.0[own].after = self.0.len() as u32;
    }

    fn push(&self, place: Vec2) -> Vec2 {
        let (mut force, mut next) = (Vec2::ZERO, 0);
        while let Some(group) = self.0.get(next) {
            let away = place - group.middle;
            let distance = away.length_sq();
            if distance >= group.reach {
                force += away * (group.mass / (distance + 1e-4));
                next = group.after as usize;
            } else {
                next += 1;
            }
        }
        force
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_opens_out() -> Result<()> {
        let edges: Vec<_> = (0..60).map(|node| (node, (node + 1) % 60)).collect();
        let places = spread(60, &edges, &Progress::default())?;
        assert!((0..30).all(|node| (places[node] - places[node + 30]).length() > 8.0));
        assert_eq!(places, spread(60, &edges, &Progress::default())?);
        Ok(())
    }

    #[test]
    fn stops_when_cancelled() {
        let progress = Progress::default();
        progress.cancel();
        assert!(spread(10, &[(0, 1)], &progress).is_err());
    }
}
