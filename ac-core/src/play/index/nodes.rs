//! Level-0 action nodes.

use hashbrown::HashTable;

use super::key::Layout;
use super::pool::spare;
use crate::base::hash;
use crate::model::knowledge::Step;
use crate::model::profile::Profile;

/// A level-0 action node by its content, so that an agent's memory of it outlives any index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NodeKey(pub(crate) u64);

/// A level-0 action node's place in one index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(u32);

impl NodeId {
    /// Stands for steps of several nodes, or for a node that the index does not have.
    pub(crate) const NONE: Self = Self(u32::MAX);

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
struct Known {
    /// Kept here as well as in the node's record, which spares a look-up a second cache miss.
    key: NodeKey,
    node: NodeId,
    steps: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Nodes {
    /// One for each attribute, from its name, so that their order does not matter.
    salts: Vec<u64>,
    /// For each node its [`NodeKey`], then its packed situation.
    records: Vec<u64>,
    stride: usize,
    by_key: HashTable<Known>,
    free: Vec<NodeId>,
}

impl Nodes {
    pub(crate) fn new(profile: &Profile, layout: &Layout) -> Self {
        Self {
            salts: profile.attributes.iter().map(|attribute| hash::of_text(&attribute.name)).collect(),
            records: Vec::new(),
            stride: layout.words + 1,
            by_key: HashTable::new(),
            free: Vec::new(),
        }
    }

    pub(super) fn make_room_to_grow(&mut self) {
        let nodes = spare(self.by_key.len());
        self.records.reserve(nodes * self.stride);
        self.by_key.reserve(nodes, |known| known.key.0);
    }

    #[inline]
    pub(crate) fn key_of(&self, step: Step) -> NodeKey {
        let values =
            step.situation().symbols().zip(&self.salts).map(|(value, salt)| hash::mix(value.bits() ^ salt));
        NodeKey(hash::chain(values.fold(0, u64::wrapping_add), step.action_symbol().bits()))
    }

    #[inline]
    pub(crate) fn key(&self, node: NodeId) -> NodeKey {
        NodeKey(self.records[node.0 as usize * self.stride])
    }

    #[inline]
    pub(crate) fn situation(&self, node: NodeId) -> &[u64] {
        &self.records[node.0 as usize * self.stride..][1..self.stride]
    }

    pub(crate) fn find(&self, key: NodeKey) -> NodeId {
        self.by_key.find(key.0, |known| known.key == key).map_or(NodeId::NONE, |known| known.node)
    }

    /// Counts one more step of a node, which is added if need be.
    #[inline]
    pub(crate) fn add(&mut self, key: NodeKey, situation: &[u64]) -> NodeId {
        let new = || {
            let node = self.free.pop().unwrap_or_else(|| {
                self.records.resize(self.records.len() + self.stride, 0);
                NodeId((self.records.len() / self.stride - 1) as u32)
            });
            let record = &mut self.records[node.0 as usize * self.stride..][..self.stride];
            record[0] = key.0;
            record[1..].copy_from_slice(situation);
            Known { key, node, steps: 0 }
        };
        let known = self
            .by_key
            .entry(key.0, |known| known.key == key, |known| known.key.0)
            .or_insert_with(new)
            .into_mut();
        known.steps += 1;
        known.node
    }

    pub(crate) fn release(&mut self, node: NodeId) {
        let Ok(mut known) = self.by_key.find_entry(self.key(node).0, |known| known.node == node) else {
            return;
        };
        known.get_mut().steps -= 1;
        if known.get().steps == 0 {
            known.remove();
            self.free.push(node);
        }
    }
}
