//! Names for a graph's nodes that depend only on their content, so that they hold across edits and runs.

use ac_core::{ActionNodeId, Graph, SituationId, picture::Item};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub(crate) type Key = u64;

/// The key of each situation of one graph.
#[derive(Debug)]
pub(super) struct Keys(Vec<Key>);

impl Keys {
    pub(super) fn new(graph: &Graph) -> Self {
        let attributes = &graph.knowledge.profile().attributes;
        // Each value is hashed once, and a situation's key is the sum of its values'.
        let mut hashes: Vec<Vec<Option<Key>>> = vec![Vec::new(); attributes.len()];
        let key = |id| {
            let value = |&attribute: &usize| {
                let (known, code) = (&mut hashes[attribute], usize::from(graph.code(id, attribute)));
                known.resize(known.len().max(code + 1), None);
                *known[code].get_or_insert_with(|| {
                    let name = xxh3_64(attributes[attribute].name.as_bytes());
                    xxh3_64_with_seed(graph.value(id, attribute).as_bytes(), name)
                })
            };
            graph.grouping.attributes.iter().map(value).fold(1, Key::wrapping_add)
        };
        Self(graph.situation_ids().map(key).collect())
    }

    pub(super) fn situation(&self, id: SituationId) -> Key {
        self.0[id.index()]
    }

    pub(super) fn action_node(&self, graph: &Graph, node: ActionNodeId) -> Key {
        xxh3_64_with_seed(
            graph.action(node).as_bytes(),
            self.situation(graph.action_nodes[node.index()].situation),
        )
    }

    pub(super) fn item(&self, graph: &Graph, item: Item) -> Key {
        match item {
            Item::Situation(id) => self.situation(id),
            Item::Action(node) => self.action_node(graph, node),
            Item::End => 0,
        }
    }
}
