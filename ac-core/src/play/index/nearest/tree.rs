//! A tree of points in which the cheapest are found without pricing most of the others.
//!
//! It is an R-tree with sixteen entries to a node. A branch knows the *outline* of each child: the range of each
//! attribute's bins, and which values each category has. No point of a child costs less than its outline does, so a
//! search skips every child whose outline is already too dear. That makes it exact.

use super::metric::{LANES, Lanes, Metric, Probe, lanes_within};

/// A category's values are told apart in an outline by their code's remainder under this.
pub(super) const VALUE_BITS: usize = u128::BITS as usize;

/// Takes the points that a search finds, and tells it how dear a point may still be.
pub(crate) trait Collector<T> {
    fn bound(&self) -> u16;

    /// Takes a point whose cost is within the bound.
    fn take(&mut self, cost: u16, item: T);

    /// Lowers the bound as far as the points so far allow.
    fn tighten(&mut self);
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Node {
    Leaf(u32),
    Branch(u32),
}

/// The entries of one node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entries<T> {
    pub(super) len: u32,
    pub(super) items: [T; LANES],
}

/// Distinct points, each with an item.
#[derive(Clone, Debug)]
pub(crate) struct Tree<T> {
    pub(crate) metric: Metric,
    pub(super) root: Node,
    pub(super) leaves: Vec<Entries<T>>,
    /// For each leaf, a row for each term.
    pub(super) coordinates: Vec<Lanes>,
    pub(super) branches: Vec<Entries<Node>>,
    /// For each branch and each term with bins, the children's lowest and highest coordinates.
    pub(super) ranges: Vec<[Lanes; 2]>,
    /// For each branch, category and value, a bit for each child that has the value.
    pub(super) holders: Vec<[u16; VALUE_BITS]>,
    /// Nodes that are no longer in the tree, and can be used again.
    pub(super) free_leaves: Vec<u32>,
    pub(super) free_branches: Vec<u32>,
}

const LANE_BITS: Lanes =
    Lanes::from_array([1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768]);

/// All ones in each lane whose bit is not set.
#[inline]
fn lanes_without(bits: u16) -> Lanes {
    (Lanes::splat(bits) & LANE_BITS).simd_eq(Lanes::splat(0))
}

impl<T: Copy> Tree<T> {
    /// Gives the collector every point that is within its bound, the likely cheapest first.
    #[inline]
    pub(crate) fn search(&self, probes: &[Probe], collector: &mut impl Collector<T>) {
        match self.root {
            Node::Leaf(leaf) => self.search_leaf(leaf, probes, collector),
            Node::Branch(branch) => self.search_branch(branch, probes, collector),
        }
    }

    fn search_branch(&self, branch: u32, probes: &[Probe], collector: &mut impl Collector<T>) {
        let children = &self.branches[branch as usize];
        let mut costs = self.outline_costs(branch, probes);
        loop {
            let least = costs.reduce_min();
            if least > collector.bound() {
                return;
            }
            let lane = costs.simd_eq(Lanes::splat(least)).to_bitmask().trailing_zeros();
            costs |= lanes_without(!(1 << lane));
            match children.items[lane as usize] {
                Node::Leaf(leaf) => self.search_leaf(leaf, probes, collector),
                Node::Branch(branch) => self.search_branch(branch, probes, collector),
            }
        }
    }

    #[inline]
    fn search_leaf(&self, leaf: u32, probes: &[Probe], collector: &mut impl Collector<T>) {
        let entries = &self.leaves[leaf as usize];
        let costs = self.metric.costs(probes, self.rows(leaf));
        let mut lanes = lanes_within(costs, collector.bound()) & ((1 << entries.len) - 1);
        if lanes == 0 {
            return;
        }
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % LANES;
            collector.take(costs.as_array()[lane], entries.items[lane]);
            lanes &= lanes - 1;
        }
        collector.tighten();
    }

    #[inline]
    pub(super) fn rows(&self, leaf: u32) -> &[Lanes] {
        let width = self.metric.terms.len();
        &self.coordinates[leaf as usize * width..][..width]
    }

    /// The least that a point of each child can cost. A lane without a child has the highest number.
    #[inline]
    pub(super) fn outline_costs(&self, branch: u32, probes: &[Probe]) -> Lanes {
        let (categories, binned) = probes.split_at(self.metric.categories);
        let children = (1_u32 << self.branches[branch as usize].len) - 1;
        let mut total = lanes_without(children as u16);
        for (probe, holders) in categories.iter().zip(&self.holders[branch as usize * categories.len()..]) {
            let holders = holders[usize::from(probe.coordinate.as_array()[0]) % VALUE_BITS];
            total = total.saturating_add(probe.cost & lanes_without(holders));
        }
        for (probe, [low, high]) in binned.iter().zip(&self.ranges[branch as usize * binned.len()..]) {
            let apart = low.saturating_sub(probe.coordinate) | probe.coordinate.saturating_sub(*high);
            total = total.saturating_add(probe.cost_of(apart));
        }
        total
    }
}
