//! A copy of the tables without some steps, for following a recording whose own steps would slow each search.
//!
//! A search cuts each range of left-out steps out of each run that it finds. A recording has one range for each of its
//! trainers, so with many trainers it is quicker to take them out of the tables once. And where the steps are
//! most of the knowledge, a nearest level would have to pass over nearly all of them to find the others.

use std::ops::Range;

use super::{Position, Tables};

/// Cutting one range out of one decision's runs takes about as long as copying this many steps.
const STEPS_FOR_A_CUT: usize = 4;
/// The trees are built again without a recording that has more than one in this many of the steps.
const CROWDING_SHARE: usize = 4;

impl Tables {
    /// The tables without the steps at the sorted `positions`, if that saves time. Their runs may be empty.
    pub(crate) fn thinned(&self, positions: &[Range<Position>]) -> Option<Self> {
        let steps: usize = positions.iter().map(ExactSizeIterator::len).sum();
        let is_scattered = positions.len() > 2 && positions.len() * steps * STEPS_FOR_A_CUT >= self.len();
        let crowds_trees = !self.trees.is_empty() && steps * CROWDING_SHARE > self.len();
        if !is_scattered && !crowds_trees {
            return None;
        }
        let mut thinned = Self { is_thinned: true, ..self.clone() };
        for table in &mut thinned.tables {
            table.retain(|position| {
                let next = positions.get(positions.partition_point(|range| range.end <= position));
                next.is_none_or(|range| position < range.start)
            });
        }
        for tree in thinned.trees.iter_mut().filter(|_| crowds_trees) {
            let situation_at = |position| self.nodes.situation(self.places.placed(position).node);
            tree.fill(&thinned.tables[tree.table], &self.layout, situation_at);
        }
        thinned.summarize(false);
        Some(thinned)
    }
}
