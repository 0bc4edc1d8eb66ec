//! Making a small picture easy to read. Forces know nothing of labels or crossings, so here each node tries other
//! spots, and keeps those where fewer arrows cross each other or run through a node.

use ac_core::{Progress, Result};
use egui::{Pos2, Rect, Vec2, vec2};
use rayon::prelude::*;

use super::force::sunflower;

const ROUNDS: usize = 60;
const TRIES: usize = 6;
/// The price of each fault, in the price of an arrow 100 long.
const CROSSING: f32 = 1.6;
const THROUGH_NODE: f32 = 11.0;
const OVERLAP: f32 = 40.0;
/// Room around a node that no other should enter.
const CLEARANCE: Vec2 = vec2(15.0, 17.0);

#[derive(Clone)]
pub(super) struct Sketch<'a> {
    pub(super) places: Vec<Pos2>,
    pub(super) sizes: &'a [Vec2],
    /// Each joined pair once.
    pub(super) pairs: &'a [(usize, usize)],
}

impl Sketch<'_> {
    /// The best places found for the nodes that are not `fixed`, within `frame`.
    pub(super) fn polished(&self, fixed: &[bool], frame: Rect, progress: &Progress) -> Result<Vec<Pos2>> {
        // The search is random, so a small picture is polished several times.
        let goes = (150 / self.places.len().max(1)).clamp(1, 6);
        progress.start((goes * ROUNDS) as u64);
        let go = |number: usize| {
            let mut sketch = self.clone();
            sketch.polish(fixed, frame, number * 1009, progress)?;
            Ok(((0..sketch.places.len()).map(|node| sketch.cost(node)).sum::<f32>(), sketch.places))
        };
        let results: Vec<_> = (0..goes).into_par_iter().map(go).collect::<Result<_>>()?;
        Ok(results.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1)
    }

    /// `attempt` numbers the first of the directions tried.
    fn polish(&mut self, fixed: &[bool], frame: Rect, mut attempt: usize, progress: &Progress) -> Result<()> {
        let inside = |place: Pos2, size: Vec2| frame.shrink2(size.min(frame.size()) / 2.0).clamp(place);
        let free: Vec<usize> = (0..self.places.len()).filter(|&node| !fixed[node]).collect();
        free.iter().for_each(|&node| self.places[node] = inside(self.places[node], self.sizes[node]));
        for round in 0..ROUNDS {
            let left = 1.0 - round as f32 / ROUNDS as f32;
            for &node in &free {
                // Early on a slightly worse spot is taken too, which gets a node out of a corner.
                let mut best = (self.cost(node) + 6.0 * left.powi(3), self.places[node]);
                let start = self.places[node];
                for reach in
                    (1..=TRIES).map(|step| (step as f32 / TRIES as f32).powi(2) * (20.0 + 300.0 * left))
                {
                    attempt += 1;
                    self.places[node] =
                        inside(start + sunflower(attempt).normalized() * reach, self.sizes[node]);
                    let cost = self.cost(node);
                    if cost < best.0 {
                        best = (cost, self.places[node]);
                    }
                }
                self.places[node] = best.1;
            }
            progress.advance(1)?;
        }
        Ok(())
    }

    fn rect(&self, node: usize) -> Rect {
        Rect::from_center_size(self.places[node], self.sizes[node])
    }

    /// All of the picture's cost that depends on where `node` is.
    fn cost(&self, node: usize) -> f32 {
        let others = || (0..self.places.len()).filter(|&other| other != node);
        let mut cost: f32 = others().map(|other| self.crowding(node, other)).sum();
        for &(a, b) in self.pairs {
            if a != node && b != node {
                cost += self.piercing(a, b, node);
                continue;
            }
            cost += self.places[a].distance_sq(self.places[b]) / 100.0_f32.powi(2) * 0.5;
            cost += others()
                .filter(|&other| other != a && other != b)
                .map(|other| self.piercing(a, b, other))
                .sum::<f32>();
            cost += self.pairs.iter().filter(|&&other| self.cross((a, b), other)).count() as f32 * CROSSING;
        }
        cost
    }

    fn crowding(&self, a: usize, b: usize) -> f32 {
        let depth =
            (self.sizes[a] + self.sizes[b]) / 2.0 + CLEARANCE * 2.0 - (self.places[a] - self.places[b]).abs();
        (depth.min_elem().max(0.0) / 30.0).powi(2) * OVERLAP / 4.0
            + 3000.0 / (self.places[a].distance_sq(self.places[b]) + 500.0)
    }

    /// How deep the arrow from `a` to `b` cuts into `node`.
    fn piercing(&self, a: usize, b: usize, node: usize) -> f32 {
        let rect = self.rect(node).expand(9.0);
        // Scaled so that the node is a circle of radius 1 at the origin.
        let [from, to] = [a, b].map(|end| (self.places[end] - rect.center()) / (rect.size() * 0.55));
        let along = to - from;
        let nearest = from + along * (-from.dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
        (1.0 - nearest.length_sq()).max(0.0) * THROUGH_NODE
    }

    fn cross(&self, (a, b): (usize, usize), (c, d): (usize, usize)) -> bool {
        let side = |from: usize, to: usize, of: usize| {
            (self.places[to] - self.places[from]).rot90().dot(self.places[of] - self.places[from])
        };
        ![c, d].contains(&a)
            && ![c, d].contains(&b)
            && side(a, b, c) * side(a, b, d) < 0.0
            && side(c, d, a) * side(c, d, b) < 0.0
    }
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn untwists_a_square_around_a_fixed_node() -> Result<()> {
        let places = vec![pos2(0.0, 0.0), pos2(100.0, 100.0), pos2(100.0, 0.0), pos2(0.0, 100.0)];
        let mut sketch =
            Sketch { places, sizes: &[vec2(40.0, 30.0); 4], pairs: &[(0, 1), (1, 2), (2, 3), (0, 3)] };
        assert!(sketch.cross((0, 1), (2, 3)));
        let frame = Rect::from_center_size(Pos2::ZERO, vec2(400.0, 400.0));
        sketch.places = sketch.polished(&[true, false, false, false], frame, &Progress::default())?;
        assert!(!sketch.cross((0, 1), (2, 3)) && !sketch.cross((1, 2), (0, 3)));
        assert_eq!(sketch.places[0], Pos2::ZERO);
        Ok(())
    }
}
