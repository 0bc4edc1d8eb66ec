//! What an agent remembers between decisions.

use super::steady::Steady;
use crate::play::index::{NodeId, NodeKey, Tables};

/// Nodes are remembered by content, so this survives edits, forgetting and reloading.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Memory {
    /// The level-0 action node that a chain goes on from.
    pub(crate) chain: Option<NodeKey>,
    /// The nodes used last, newest first.
    pub(crate) recent: Vec<NodeKey>,
    /// Whether the previous answer was a wait.
    pub(crate) waited: bool,
    pub(crate) steady: Steady,
    /// `recent` as places in the index with this stamp.
    ids: Vec<NodeId>,
    stamp: u64,
}

impl Memory {
    pub(crate) fn new(chain: Option<NodeKey>, recent: Vec<NodeKey>, waited: bool) -> Self {
        Self { chain, recent, waited, ..Self::default() }
    }

    pub(crate) fn clear(&mut self) {
        self.chain = None;
        self.waited = false;
        self.steady.clear();
        self.recent.clear();
        self.ids.clear();
    }

    /// Makes this a copy of `other`, and keeps its own buffers.
    pub(crate) fn assign(&mut self, other: &Self) {
        self.chain = other.chain;
        self.waited = other.waited;
        self.steady.assign(&other.steady);
        self.stamp = 0;
        self.recent.clone_from(&other.recent);
    }

    /// Looks the recent nodes up in the index, unless that has been done since it last changed.
    #[inline]
    pub(crate) fn resolve(&mut self, index: &Tables) {
        if self.stamp != index.stamp {
            self.stamp = index.stamp;
            self.recent.truncate(index.repeats);
            self.recent.reserve(index.repeats + 1 - self.recent.len());
            self.ids.clear();
            self.ids.reserve(index.repeats + 1);
            self.ids.extend(self.recent.iter().map(|&key| index.nodes.find(key)));
        }
    }

    /// Valid after [`resolve`](Self::resolve).
    #[inline]
    pub(crate) fn ids(&self) -> &[NodeId] {
        &self.ids
    }

    /// How many nodes were used since this one, or `u32::MAX` if it is not among the recent.
    #[inline]
    pub(crate) fn age(&self, node: NodeId) -> u32 {
        self.ids.iter().position(|&recent| recent == node).map_or(u32::MAX, |age| age as u32)
    }

    #[inline]
    pub(crate) fn remember(&mut self, index: &Tables, key: NodeKey, node: NodeId) {
        self.resolve(index);
        self.chain = Some(key);
        self.recent.insert(0, key);
        self.ids.insert(0, node);
        self.recent.truncate(index.repeats);
        self.ids.truncate(index.repeats);
    }
}
