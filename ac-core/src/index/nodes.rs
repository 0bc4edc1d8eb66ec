//! Level-0 action nodes, and the kinds of step that every filter treats alike.

use foldhash::HashMap;
use hashbrown::HashTable;
use serde::{Deserialize, Serialize};

use super::key::Layout;
use crate::{Code, Filter, Profile, Rule, Step, hash, symbol::Symbol};

/// A level-0 action node by its content, so that an agent's memory of it outlives any index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct NodeKey(pub(crate) u64);

/// A level-0 action node's place in one index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId(u32);

impl NodeId {
    /// Stands for steps of several nodes, or for a node that the index does not have.
    pub(crate) const NONE: Self = Self(u32::MAX);
}

#[derive(Clone, Debug)]
pub(crate) struct Nodes {
    /// One for each attribute, from its name, so that their order does not matter.
    salts: Vec<u64>,
    /// For each node its [`NodeKey`], then its packed situation.
    records: Vec<u64>,
    stride: usize,
    steps: Vec<u32>,
    by_key: HashTable<NodeId>,
    free: Vec<NodeId>,
}

impl Nodes {
    pub(crate) fn new(profile: &Profile, layout: &Layout) -> Self {
        Self {
            salts: profile.attributes().iter().map(|attribute| hash::of_text(&attribute.name)).collect(),
            records: Vec::new(),
            stride: layout.words + 1,
            steps: Vec::new(),
            by_key: HashTable::new(),
            free: Vec::new(),
        }
    }

    pub(crate) fn reserve(&mut self, nodes: usize) {
        self.by_key.reserve(nodes, |id| self.records[id.0 as usize * self.stride]);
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
        self.by_key.find(key.0, |&node| self.key(node) == key).copied().unwrap_or(NodeId::NONE)
    }

    /// Counts one more step of a node, which is added if need be.
    #[inline]
    pub(crate) fn add(&mut self, key: NodeKey, situation: &[u64]) -> NodeId {
        let mut node = self.find(key);
        if node == NodeId::NONE {
            node = self.free.pop().unwrap_or_else(|| {
                self.records.resize(self.records.len() + self.stride, 0);
                self.steps.push(0);
                NodeId(self.steps.len() as u32 - 1)
            });
            let record = &mut self.records[node.0 as usize * self.stride..][..self.stride];
            record[0] = key.0;
            record[1..].copy_from_slice(situation);
            self.by_key.insert_unique(key.0, node, |id| self.records[id.0 as usize * self.stride]);
        }
        self.steps[node.0 as usize] += 1;
        node
    }

    pub(crate) fn release(&mut self, node: NodeId) {
        self.steps[node.0 as usize] -= 1;
        if self.steps[node.0 as usize] == 0
            && let Ok(entry) = self.by_key.find_entry(self.key(node).0, |&other| other == node)
        {
            entry.remove();
            self.free.push(node);
        }
    }
}

/// A place among the [`Kinds`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KindId(u32);

/// An action, with the filters whose terms on the step hold. Their terms on `now.` are left for the decision.
#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub(crate) action: Code,
    pub(crate) symbol: Symbol,
    pub(crate) filters: Box<[u32]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Kinds {
    kinds: Vec<Kind>,
    /// By the action's code followed by the filters.
    ids: HashMap<Box<[u32]>, KindId>,
    scratch: Vec<u32>,
}

impl Kinds {
    #[inline]
    pub(crate) fn get(&self, kind: KindId) -> &Kind {
        &self.kinds[kind.0 as usize]
    }

    #[inline]
    pub(crate) fn of(&mut self, step: Step, filters: &[Filter]) -> KindId {
        let selects =
            |filter: &Filter| matches!(&filter.rule, Rule::When(selector) if selector.selects(step));
        self.scratch.clear();
        self.scratch.push(step.action_code().into());
        self.scratch
            .extend((0..).zip(filters).filter(|(_, filter)| selects(filter)).map(|(number, _)| number));
        if let Some(&kind) = self.ids.get(&self.scratch[..]) {
            return kind;
        }
        let kind = KindId(self.kinds.len() as u32);
        self.kinds.push(Kind {
            action: step.action_code(),
            symbol: step.action_symbol(),
            filters: self.scratch[1..].into(),
        });
        self.ids.insert(self.scratch[..].into(), kind);
        kind
    }
}
