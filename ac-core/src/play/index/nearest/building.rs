//! Building a [`Tree`] from all of its points at once, and adding and removing single points.

use fearless_simd::{Level, dispatch, prelude::*};

use super::Alike;
use super::metric::{LANES, Lanes, Metric, Probe};
use super::split::{Located, split};
use super::tree::{Entries, Node, Tree, VALUE_BITS};
use crate::play::index::KindSet;
use crate::play::index::pool::spare;

/// A branch is built with about this many children where it can be, as halving seldom fills it exactly.
const USUAL_CHILDREN: usize = 12;

impl Tree {
    /// A tree of these points, which must all differ.
    pub(super) fn build(metric: Metric, points: &mut [Located<Alike>]) -> Self {
        let mut tree = Self {
            metric,
            root: Node::Leaf(0),
            leaves: Vec::new(),
            coordinates: Vec::new(),
            branches: Vec::new(),
            ranges: Vec::new(),
            holders: Vec::new(),
            kinds: Vec::new(),
            free_leaves: Vec::new(),
            free_branches: Vec::new(),
        };
        tree.root = tree.subtree(points);
        tree
    }

    pub(super) fn make_room_to_grow(&mut self) {
        self.leaves.reserve(spare(self.leaves.len()));
        self.coordinates.reserve(spare(self.coordinates.len()));
        self.branches.reserve(spare(self.branches.len()));
        self.ranges.reserve(spare(self.ranges.len()));
        self.holders.reserve(spare(self.holders.len()));
        self.kinds.reserve(spare(self.kinds.len()));
    }

    /// Halves the largest group of points until each is small enough to be a child.
    fn subtree(&mut self, points: &mut [Located<Alike>]) -> Node {
        if points.len() <= LANES {
            return self.new_leaf(points);
        }
        let mut child_size = LANES;
        while child_size * USUAL_CHILDREN < points.len() {
            child_size *= USUAL_CHILDREN;
        }
        let mut groups = vec![points];
        while groups.len() < LANES {
            let largest = (0..groups.len()).max_by_key(|&group| groups[group].len()).unwrap_or(0);
            if groups[largest].len() <= child_size {
                break;
            }
            let (first, second) = split(&self.metric, groups.remove(largest));
            groups.splice(largest..largest, [first, second]);
        }
        let children: Vec<Node> = groups.into_iter().map(|group| self.subtree(group)).collect();
        self.new_branch(&children)
    }

    fn new_leaf(&mut self, points: &[Located<Alike>]) -> Node {
        let width = self.metric.terms.len();
        let leaf = self.free_leaves.pop().map_or(self.leaves.len(), |leaf| leaf as usize);
        if leaf == self.leaves.len() {
            self.leaves.push(Entries { len: 0, items: [Alike::default(); LANES] });
            self.coordinates.resize(self.leaves.len() * width, Lanes::splat(0));
        }
        self.leaves[leaf].len = points.len() as u32;
        for (lane, (point, item)) in points.iter().enumerate() {
            self.leaves[leaf].items[lane] = *item;
            for (row, coordinate) in self.coordinates[leaf * width..].iter_mut().zip(*point) {
                row.0[lane] = *coordinate;
            }
        }
        Node::Leaf(leaf as u32)
    }

    fn new_branch(&mut self, children: &[Node]) -> Node {
        let categories = self.metric.categories;
        let binned = self.metric.terms.len() - categories;
        let branch = self.free_branches.pop().map_or(self.branches.len(), |branch| branch as usize);
        if branch == self.branches.len() {
            self.branches.push(Entries { len: 0, items: [Node::Leaf(0); LANES] });
            self.ranges.resize(self.branches.len() * binned, [Lanes::splat(0); 2]);
            self.holders.resize(self.branches.len() * categories, [0; VALUE_BITS]);
            self.kinds.push([KindSet::NONE; LANES]);
        }
        self.branches[branch].len = children.len() as u32;
        for (lane, &child) in children.iter().enumerate() {
            self.set_child(branch, lane, child);
        }
        Node::Branch(branch as u32)
    }

    /// Puts a child and its outline in a lane.
    fn set_child(&mut self, branch: usize, lane: usize, child: Node) {
        let categories = self.metric.categories;
        let binned = self.metric.terms.len() - categories;
        self.branches[branch].items[lane] = child;
        self.kinds[branch][lane] = self.kinds_in(child);
        for term in 0..categories {
            let values = self.values_in(child, term);
            for (value, holders) in self.holders[branch * categories + term].iter_mut().enumerate() {
                *holders = *holders & !(1 << lane) | ((values >> value) as u16 & 1) << lane;
            }
        }
        for term in 0..binned {
            let ends = self.range_in(child, term);
            for (row, end) in self.ranges[branch * binned + term].iter_mut().zip(ends) {
                row.0[lane] = end;
            }
        }
    }

    fn len_of(&self, node: Node) -> usize {
        match node {
            Node::Leaf(leaf) => self.leaves[leaf as usize].len as usize,
            Node::Branch(branch) => self.branches[branch as usize].len as usize,
        }
    }

    fn kinds_in(&self, node: Node) -> KindSet {
        let mut kinds = KindSet::NONE;
        for lane in 0..self.len_of(node) {
            kinds.add(match node {
                Node::Leaf(leaf) => self.leaves[leaf as usize].items[lane].kinds,
                Node::Branch(branch) => self.kinds[branch as usize][lane],
            });
        }
        kinds
    }

    /// A bit for each value that a category has below a node.
    fn values_in(&self, node: Node, term: usize) -> u128 {
        let (len, mut values) = (self.len_of(node), 0);
        match node {
            Node::Leaf(leaf) => {
                for &code in &self.rows(leaf)[term].0[..len] {
                    values |= 1 << (usize::from(code) % VALUE_BITS);
                }
            }
            Node::Branch(branch) => {
                let holders = &self.holders[branch as usize * self.metric.categories + term];
                for (value, &holders) in holders.iter().enumerate() {
                    values |= u128::from(u32::from(holders) & ((1 << len) - 1) != 0) << value;
                }
            }
        }
        values
    }

    /// The lowest and the highest coordinate below a node, for one of the terms with bins.
    fn range_in(&self, node: Node, term: usize) -> [u16; 2] {
        let (len, categories) = (self.len_of(node), self.metric.categories);
        let [low, high] = match node {
            Node::Leaf(leaf) => [self.rows(leaf)[categories + term]; 2],
            Node::Branch(branch) => {
                self.ranges[branch as usize * (self.metric.terms.len() - categories) + term]
            }
        };
        let low = low.0[..len].iter().copied().min();
        let high = high.0[..len].iter().copied().max();
        [low.unwrap_or(0), high.unwrap_or(0)]
    }

    /// Gives a point another item, adding the point if need be. With `None`, takes it away.
    pub(super) fn set(&mut self, point: &[u16], item: Option<Alike>) {
        let mut probes = Vec::new();
        self.metric.aim(point.iter().copied(), &mut probes);
        let mut path = Vec::new();
        let found = self.find(self.root, &probes, &mut path);
        let (leaf, lane) = match (found, item) {
            (Some((leaf, lane)), Some(item)) => return self.replace_item(leaf, lane, item, &path),
            (Some((leaf, lane)), None) => (leaf, Some(lane)),
            (None, Some(_)) => (self.cheapest_leaf(&probes, &mut path), None),
            (None, None) => return,
        };
        let entries = self.leaves[leaf as usize];
        let lanes = (0..entries.len as usize).filter(|&other| Some(other) != lane);
        let kept: Vec<_> = lanes.map(|lane| (self.point_at(leaf, lane), entries.items[lane])).collect();
        let mut points: Vec<Located<Alike>> = kept.iter().map(|(point, item)| (&point[..], *item)).collect();
        points.extend(item.map(|item| (point, item)));
        self.free_leaves.push(leaf);
        let mut nodes = match points.len() {
            0 => Vec::new(),
            1..=LANES => vec![self.new_leaf(&points)],
            _ => {
                let (first, second) = split(&self.metric, &mut points);
                vec![self.new_leaf(first), self.new_leaf(second)]
            }
        };
        for (branch, lane) in path.into_iter().rev() {
            nodes = self.replace_child(branch, lane, nodes);
        }
        self.root = match nodes[..] {
            [] => self.new_leaf(&[]),
            [only] => only,
            _ => self.new_branch(&nodes),
        };
    }

    /// The point stays where it is, so of the outlines on its `path` only the kinds can change.
    fn replace_item(&mut self, leaf: u32, lane: usize, item: Alike, path: &[(u32, usize)]) {
        self.leaves[leaf as usize].items[lane] = item;
        for &(branch, lane) in path.iter().rev() {
            self.kinds[branch as usize][lane] = self.kinds_in(self.branches[branch as usize].items[lane]);
        }
    }

    /// The leaf and the lane of the point that `probes` are aimed at. `path` gains the branches and lanes above it.
    fn find(&self, node: Node, probes: &[Probe], path: &mut Vec<(u32, usize)>) -> Option<(u32, usize)> {
        let costs = self.costs_in(node, probes);
        let mut free = (0..self.len_of(node)).filter(|&lane| costs[lane] == 0);
        match node {
            Node::Leaf(leaf) => free.next().map(|lane| (leaf, lane)),
            Node::Branch(branch) => {
                for lane in free {
                    path.push((branch, lane));
                    if let Some(found) = self.find(self.branches[branch as usize].items[lane], probes, path) {
                        return Some(found);
                    }
                    path.pop();
                }
                None
            }
        }
    }

    /// What a leaf's points cost, or a branch's outlines.
    fn costs_in(&self, node: Node, probes: &[Probe]) -> [u16; LANES] {
        dispatch!(Level::new(), simd => match node {
            Node::Leaf(leaf) => self.metric.costs(simd, probes, self.rows(leaf)).to_array(),
            Node::Branch(branch) => self.outline_costs(simd, branch, probes, KindSet::ALL).to_array(),
        })
    }

    /// The leaf whose outlines a new point stretches least.
    fn cheapest_leaf(&self, probes: &[Probe], path: &mut Vec<(u32, usize)>) -> u32 {
        let mut node = self.root;
        loop {
            let branch = match node {
                Node::Leaf(leaf) => return leaf,
                Node::Branch(branch) => branch,
            };
            let costs = self.costs_in(node, probes);
            let lane = (0..self.len_of(node)).min_by_key(|&lane| costs[lane]).unwrap_or(0);
            path.push((branch, lane));
            node = self.branches[branch as usize].items[lane];
        }
    }

    /// Puts no node, one or two in a child's place. Returns what must take the branch's own place in turn.
    fn replace_child(&mut self, branch: u32, lane: usize, nodes: Vec<Node>) -> Vec<Node> {
        if let [only] = nodes[..] {
            self.set_child(branch as usize, lane, only);
            return vec![Node::Branch(branch)];
        }
        let entries = self.branches[branch as usize];
        let mut children = entries.items[..entries.len as usize].to_vec();
        children.splice(lane..=lane, nodes);
        self.free_branches.push(branch);
        match children.len() {
            0 | 1 => children,
            2..=LANES => vec![self.new_branch(&children)],
            _ => {
                let points: Vec<Vec<u16>> = children.iter().map(|&child| self.first_point(child)).collect();
                let mut located: Vec<Located<Node>> =
                    points.iter().map(Vec::as_slice).zip(children).collect();
                let halves = <[_; 2]>::from(split(&self.metric, &mut located));
                let halves = halves.map(|half| half.iter().map(|(_, child)| *child).collect::<Vec<_>>());
                vec![self.new_branch(&halves[0]), self.new_branch(&halves[1])]
            }
        }
    }

    fn point_at(&self, leaf: u32, lane: usize) -> Vec<u16> {
        self.rows(leaf).iter().map(|row| row.0[lane]).collect()
    }

    fn first_point(&self, node: Node) -> Vec<u16> {
        match node {
            Node::Leaf(leaf) => self.point_at(leaf, 0),
            Node::Branch(branch) => self.first_point(self.branches[branch as usize].items[0]),
        }
    }
}
