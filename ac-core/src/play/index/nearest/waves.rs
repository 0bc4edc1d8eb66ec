//! Searching a [`Tree`] in waves.
//!
//! Each wave prices every node whose outline costs at most its *reach*, and the reach grows from wave to wave until it
//! meets the collector's bound. That visits hardly more nodes than always taking the cheapest next would. It is
//! quicker, because the nodes of a wave do not wait for one another, so the processor overlaps their work.
//!
//! A game seldom changes much from one frame to the next. So a search begins with the leaves in which the last one found
//! its steps, and their points bound it from the start. That changes how soon it ends, and never what it finds.

use fearless_simd::{Level, dispatch, prelude::*, u16x16};

use super::Alike;
use super::metric::{LANES, Lanes, Probe, lanes_within, ones_in};
use super::tree::{Node, Tree};
use crate::play::index::KindSet;

/// A wave prices its leaves as soon as it has this many, so that a wide one gains from a falling bound.
const BATCH: usize = 3 * LANES;
/// At most this many leaves are remembered from one search to the next.
const WARM: usize = 32;
const NO_LEAF: u32 = u32::MAX;

/// Takes the points that a search finds, and tells it how dear a point may still be.
pub(crate) trait Collector {
    fn bound(&self) -> u16;

    /// Points that have none of these kinds of step can be passed over.
    fn wanted(&self) -> KindSet;

    /// Takes a point whose cost is within the bound.
    fn take(&mut self, cost: u16, alike: Alike);

    /// Lowers the bound as far as the points so far allow.
    fn tighten(&mut self);
}

/// The buffers of a search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Waves {
    /// The branches reached so far, and what their children's outlines cost. A child that has been visited has the
    /// highest number.
    branches: Vec<(u32, Lanes)>,
    /// Leaves that have been reached and not yet priced.
    leaves: Vec<u32>,
    priced: Vec<(u32, Lanes)>,
    /// The leaves that have given points, each with its cheapest, and the address of their tree.
    giving: Vec<(u32, u16)>,
    tree: usize,
    /// The bound that the last search ended with.
    bound: u16,
}

impl Waves {
    pub(super) fn make_room_for(&mut self, tree: &Tree) {
        self.branches.clear();
        self.branches.reserve(tree.branches.len());
        self.leaves.reserve(BATCH + LANES);
        // The tree may have changed.
        self.giving.clear();
        self.giving.reserve(4 * WARM);
        self.priced.resize(BATCH + LANES, (0, Lanes::splat(0)));
    }

    /// Gives the collector every point that is within its bound, the likely cheapest first.
    pub(super) fn search(&mut self, tree: &Tree, probes: &[Probe], collector: &mut impl Collector) {
        dispatch!(Level::new(), simd => self.search_with(simd, tree, probes, collector));
    }

    #[inline(always)]
    fn search_with<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        probes: &[Probe],
        collector: &mut impl Collector,
    ) {
        let root = match tree.root {
            Node::Branch(root) => root,
            Node::Leaf(leaf) => {
                self.giving.clear();
                self.tree = 0;
                self.leaves.push(leaf);
                return self.price_leaves(simd, tree, probes, collector);
            }
        };
        let (mut warm, address) = ([NO_LEAF; WARM], std::ptr::from_ref(tree).addr());
        if std::mem::replace(&mut self.tree, address) == address {
            let last = self.giving.iter().filter(|&&(_, cheapest)| cheapest <= self.bound);
            self.leaves.extend(last.map(|&(leaf, _)| leaf).take(WARM));
            warm[..self.leaves.len()].copy_from_slice(&self.leaves);
        }
        self.giving.clear();
        // The first wave goes about as far as the last search had to.
        let mut likely = if self.leaves.is_empty() { 0 } else { self.bound.saturating_add(self.bound / 4) };
        self.price_leaves(simd, tree, probes, collector);
        let costs = tree.outline_costs(simd, root, probes, collector.wanted());
        self.branches.clear();
        self.branches.push((root, Lanes(costs.to_array())));
        let mut least = costs.reduce_min();
        while least <= collector.bound() {
            let reach = next_reach(least, collector.bound(), tree.metric.usual_cost);
            let reach = reach.max(std::mem::take(&mut likely)).min(collector.bound());
            least = self.wave(simd, tree, probes, reach, &warm, collector);
        }
        self.bound = collector.bound();
    }

    /// Visits every node within `reach`, but for the `warm` leaves, which are done.
    /// Returns the cost of the cheapest outline that is left.
    #[inline(always)]
    fn wave<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        probes: &[Probe],
        mut reach: u16,
        warm: &[u32; WARM],
        collector: &mut impl Collector,
    ) -> u16 {
        let (mut next, mut least, wanted) = (0, u16x16::splat(simd, u16::MAX), collector.wanted());
        while let Some((branch, costs)) = self.branches.get_mut(next) {
            let (children, reached) = (&tree.branches[*branch as usize], costs.load(simd).simd_le(reach));
            let left = costs.load(simd) | ones_in(reached);
            left.store_array(&mut costs.0);
            least = least.min(left);
            let mut lanes = reached.to_bitmask();
            while lanes != 0 {
                match children.items[lanes.trailing_zeros() as usize % LANES] {
                    // It does not stop at a match, so that all are compared at once.
                    Node::Leaf(leaf) if warm.iter().fold(false, |is_done, &it| is_done | (it == leaf)) => {}
                    Node::Leaf(leaf) => self.leaves.push(leaf),
                    Node::Branch(child) => self
                        .branches
                        .push((child, Lanes(tree.outline_costs(simd, child, probes, wanted).to_array()))),
                }
                lanes &= lanes - 1;
            }
            if self.leaves.len() >= BATCH {
                self.price_leaves(simd, tree, probes, collector);
                reach = reach.min(collector.bound());
            }
            next += 1;
        }
        self.price_leaves(simd, tree, probes, collector);
        least.reduce_min()
    }

    #[inline(always)]
    fn price_leaves<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        probes: &[Probe],
        collector: &mut impl Collector,
    ) {
        // Most leaves have no point within the bound. They are overwritten, since a test would often be mispredicted.
        let (mut useful, bound) = (0, collector.bound());
        for &leaf in &self.leaves {
            let costs = tree.metric.costs(simd, probes, tree.rows(leaf));
            self.priced[useful] = (leaf, Lanes(costs.to_array()));
            useful += usize::from(lanes_within(costs, bound) != 0);
        }
        self.leaves.clear();
        for (leaf, costs) in &self.priced[..useful] {
            let entries = &tree.leaves[*leaf as usize];
            let mut lanes = lanes_within(costs.load(simd), collector.bound()) & ((1 << entries.len) - 1);
            if lanes != 0 && self.giving.len() < 4 * WARM {
                self.giving.push((*leaf, costs.load(simd).reduce_min()));
            }
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % LANES;
                collector.take(costs.0[lane], entries.items[lane]);
                lanes &= lanes - 1;
            }
            collector.tighten();
        }
    }
}

/// How far the next wave goes, given the cheapest outline left. Any reach from there to the bound finds the same
/// points: short ones take more waves, and long ones price nodes that a lower bound would have spared.
#[inline]
fn next_reach(least: u16, bound: u16, usual_cost: u16) -> u16 {
    let gap = bound - least;
    if gap <= bound / 4 { bound } else { least + (gap / 2).min(least / 3 + usual_cost) }
}
