//! A tree of points in which the cheapest are found without pricing most of the others.
//!
//! It is an R-tree with sixteen entries to a node. A branch knows the *outline* of each child: the range of each
//! attribute's bins, which values each category has, and the kinds of step. No point of a child costs less than its
//! outline does, so a [search](super::waves) skips every child whose outline is already too dear. That makes it exact.

use fearless_simd::{mask16x16, prelude::*, u16x16};

use super::Alike;
use super::metric::{LANES, Lanes, Metric, Probe, ones_in};
use crate::play::index::KindSet;

/// A category's values are told apart in an outline by their code's remainder under this.
pub(super) const VALUE_BITS: usize = u128::BITS as usize;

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

/// Distinct points, each with the steps that are there.
#[derive(Clone, Debug)]
pub(super) struct Tree {
    pub(super) metric: Metric,
    pub(super) root: Node,
    pub(super) leaves: Vec<Entries<Alike>>,
    /// For each leaf, a row for each term.
    pub(super) coordinates: Vec<Lanes>,
    pub(super) branches: Vec<Entries<Node>>,
    /// For each branch and each term with bins, the children's lowest and highest coordinates.
    pub(super) ranges: Vec<[Lanes; 2]>,
    /// For each branch, category and value, a bit for each child that has the value.
    pub(super) holders: Vec<[u16; VALUE_BITS]>,
    /// For each branch, the kinds of step below each child.
    pub(super) kinds: Vec<[KindSet; LANES]>,
    /// Nodes that are no longer in the tree, and can be used again.
    pub(super) free_leaves: Vec<u32>,
    pub(super) free_branches: Vec<u32>,
}

impl Tree {
    #[inline]
    pub(super) fn rows(&self, leaf: u32) -> &[Lanes] {
        let width = self.metric.terms.len();
        &self.coordinates[leaf as usize * width..][..width]
    }

    /// The least that a point of each child can cost. A lane has the highest number if it has no child, or one
    /// without any of the `wanted` kinds.
    #[inline(always)]
    pub(super) fn outline_costs<S: Simd>(
        &self,
        simd: S,
        branch: u32,
        probes: &[Probe],
        wanted: KindSet,
    ) -> u16x16<S> {
        let (categories, binned) = probes.split_at(self.metric.categories);
        let mut children = (1_u32 << self.branches[branch as usize].len) - 1;
        if wanted != KindSet::ALL {
            for (lane, kinds) in self.kinds[branch as usize].iter().enumerate() {
                children &= !(u32::from(!kinds.meets(wanted)) << lane);
            }
        }
        let mut total = !ones_in(mask16x16::from_bitmask(simd, children.into()));
        for (probe, holders) in categories.iter().zip(&self.holders[branch as usize * categories.len()..]) {
            let holders = holders[usize::from(probe.coordinate.0[0]) % VALUE_BITS];
            total =
                total.saturating_add(probe.cost_unless(simd, mask16x16::from_bitmask(simd, holders.into())));
        }
        for (probe, [low, high]) in binned.iter().zip(&self.ranges[branch as usize * binned.len()..]) {
            total = total.saturating_add(probe.cost_of(simd, low.load(simd), high.load(simd)));
        }
        total
    }
}
