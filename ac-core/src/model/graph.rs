//! The acting graph at one abstraction level, derived from the steps.

use std::ops::Range;

use hashbrown::HashTable;
use serde::Serialize;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash;
use crate::model::knowledge::{Code, Knowledge, Situation, StepId, Weight};
use crate::model::selector::Selector;

macro_rules! graph_id {
    ($name:ident, $list:literal) => {
        #[doc = concat!("A place in one graph's [`", $list, "`](Graph::", $list, ").")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub struct $name(u32);

        impl $name {
            /// The id of this place.
            pub fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            /// The place.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
graph_id!(SituationId, "situations");
graph_id!(ActionNodeId, "action_nodes");

/// A situation that a step starts from or leads to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SituationNode {
    /// How many steps start from it.
    pub count: usize,
    /// The sum of their weights.
    pub weight: f64,
    /// A step that has it, and whether as its outcome.
    example: (StepId, bool),
    nodes: Range<u32>,
}

/// All steps with one action and one situation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionNode {
    /// Where they start from.
    pub situation: SituationId,
    /// See [`Graph::action`] for its name.
    pub action: Code,
    /// How many there are.
    pub count: usize,
    /// The sum of their weights.
    pub weight: f64,
    first_step: u32,
    transitions: Range<u32>,
}

/// An action node and one of its outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transition {
    /// Where it starts.
    pub node: ActionNodeId,
    /// `None` is the end of a take.
    pub outcome: Option<SituationId>,
    /// How many steps went this way.
    pub count: usize,
}

/// Situations joined by observed actions. Its methods panic on an id from another graph or knowledge.
///
/// Situations are numbered as they first occur, and each one's action nodes by the action's name.
#[derive(Clone, Debug)]
pub struct Graph {
    knowledge: Knowledge,
    attributes: Vec<usize>,
    situations: Vec<SituationNode>,
    nodes: Vec<ActionNode>,
    transitions: Vec<Transition>,
    /// Every step, by action node.
    steps: Vec<StepId>,
    node_of: Vec<ActionNodeId>,
    outcome_of: Vec<Option<SituationId>>,
}

impl Graph {
    /// The graph at one of the profile's abstraction levels.
    pub fn at_level(knowledge: &Knowledge, level: usize) -> Result<Self> {
        let levels = knowledge.profile().abstractions();
        let cause =
            || format!("there is no abstraction level {level}; they run from 0 to {}", levels.len() - 1);
        let level = levels.get(level).ok_or_else(|| Error::new(ErrorKind::Argument, cause()))?;
        Ok(Self::over(knowledge, &level.attributes))
    }

    /// The graph that tells situations apart by these attributes, given by their places in the profile.
    ///
    /// # Panics
    /// If there is no such attribute.
    pub fn over(knowledge: &Knowledge, attributes: &[usize]) -> Self {
        let mut graph = Self {
            knowledge: knowledge.clone(),
            attributes: attributes.to_vec(),
            situations: Vec::new(),
            nodes: Vec::new(),
            transitions: Vec::new(),
            steps: Vec::with_capacity(knowledge.len()),
            node_of: vec![ActionNodeId(0); knowledge.len()],
            outcome_of: Vec::with_capacity(knowledge.len()),
        };
        let mut entries = graph.find_situations(knowledge);
        entries.sort_unstable_by_key(|entry| (entry.situation, entry.rank, entry.step));
        let mut outcomes = Vec::new();
        for group in entries.chunk_by(|a, b| (a.situation, a.rank) == (b.situation, b.rank)) {
            graph.add_node(group, &mut outcomes);
        }
        graph
    }

    fn find_situations(&mut self, knowledge: &Knowledge) -> Vec<Entry> {
        let ranks = knowledge.vocabulary.actions.ranks();
        let mut known = HashTable::<(u64, SituationId, &[Code])>::new();
        let mut entries = Vec::with_capacity(knowledge.len());
        for step in knowledge.steps() {
            let mut intern = |codes, is_outcome| {
                let codes: &[Code] = codes;
                let fold = |sum: u64, &attribute: &usize| {
                    sum.wrapping_add(codes[attribute].into()).wrapping_mul(hash::GAMMA)
                };
                let hash = hash::mix(self.attributes.iter().fold(0, fold));
                let same = |other: &(u64, _, &[Code])| {
                    other.0 == hash && self.attributes.iter().all(|&a| other.2[a] == codes[a])
                };
                let new = || {
                    self.situations.push(SituationNode {
                        count: 0,
                        weight: 0.0,
                        example: (step.id(), is_outcome),
                        nodes: 0..0,
                    });
                    (hash, SituationId::from_index(self.situations.len() - 1), codes)
                };
                known.entry(hash, same, |other| other.0).or_insert_with(new).get().1
            };
            let led_to = self.outcome_of.last().copied().flatten().filter(|_| step.follows());
            let situation = led_to.unwrap_or_else(|| intern(step.situation().codes(), false));
            let outcome = step.outcome().map(|outcome| intern(outcome.codes(), true));
            self.outcome_of.push(outcome);
            let action = step.action_code();
            entries.push(Entry {
                situation,
                rank: ranks[usize::from(action)],
                action,
                step: step.id(),
                weight: step.record.weight,
            });
        }
        entries
    }

    fn add_node(&mut self, group: &[Entry], outcomes: &mut Vec<Option<SituationId>>) {
        let node = ActionNodeId::from_index(self.nodes.len());
        let (first_step, first_transition) = (self.steps.len() as u32, self.transitions.len() as u32);
        outcomes.clear();
        for entry in group {
            self.steps.push(entry.step);
            self.node_of[entry.step.index()] = node;
            outcomes.push(self.outcome_of[entry.step.index()]);
        }
        outcomes.sort_unstable();
        let transition =
            |same: &[Option<SituationId>]| Transition { node, outcome: same[0], count: same.len() };
        self.transitions.extend(outcomes.chunk_by(PartialEq::eq).map(transition));
        let (Entry { situation, action, .. }, count) = (group[0], group.len());
        let weight = Weight(group.iter().map(|entry| entry.weight.0).sum()).to_f64();
        let transitions = first_transition..self.transitions.len() as u32;
        self.nodes.push(ActionNode { situation, action, count, weight, first_step, transitions });
        let from = &mut self.situations[situation.index()];
        from.nodes = if from.count == 0 { node.0 } else { from.nodes.start }..node.0 + 1;
        from.count += count;
        from.weight += weight;
    }

    /// What it was derived from.
    pub fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    /// The attributes that tell its situations apart.
    pub fn attributes(&self) -> &[usize] {
        &self.attributes
    }

    /// Every situation. The end of a take is not one.
    pub fn situations(&self) -> &[SituationNode] {
        &self.situations
    }

    /// Every situation's id.
    pub fn situation_ids(&self) -> impl ExactSizeIterator<Item = SituationId> + Clone + use<> {
        (0..self.situations.len()).map(SituationId::from_index)
    }

    /// Every action node's id.
    pub fn action_node_ids(&self) -> impl ExactSizeIterator<Item = ActionNodeId> + Clone + use<> {
        (0..self.nodes.len()).map(ActionNodeId::from_index)
    }

    /// Every action node.
    pub fn action_nodes(&self) -> &[ActionNode] {
        &self.nodes
    }

    /// Every transition.
    pub fn transitions(&self) -> &[Transition] {
        &self.transitions
    }

    /// A situation's values. Only those of [`attributes`](Self::attributes) are common to all its steps.
    pub fn situation(&self, id: SituationId) -> Situation<'_> {
        let (step, is_outcome) = self.situations[id.index()].example;
        let step = self.knowledge.step_at(step);
        step.outcome().filter(|_| is_outcome).unwrap_or(step.situation())
    }

    /// An action node's action.
    pub fn action(&self, node: ActionNodeId) -> &str {
        self.knowledge.action_name(self.nodes[node.index()].action)
    }

    /// The action nodes that start from a situation.
    pub fn actions_of(
        &self,
        situation: SituationId,
    ) -> impl ExactSizeIterator<Item = ActionNodeId> + Clone + use<> {
        self.situations[situation.index()].nodes.clone().map(ActionNodeId)
    }

    /// An action node's transitions.
    pub fn transitions_of(&self, node: ActionNodeId) -> &[Transition] {
        let Range { start, end } = self.nodes[node.index()].transitions;
        &self.transitions[start as usize..end as usize]
    }

    /// An action node's steps, in order.
    pub fn steps_of(&self, node: ActionNodeId) -> &[StepId] {
        let node = &self.nodes[node.index()];
        &self.steps[node.first_step as usize..][..node.count]
    }

    /// The action node that a step belongs to.
    pub fn node_of(&self, step: StepId) -> ActionNodeId {
        self.node_of[step.index()]
    }

    /// The situation that a step leads to, or `None` at the end of its take.
    pub fn outcome_of(&self, step: StepId) -> Option<SituationId> {
        self.outcome_of[step.index()]
    }

    /// An action node's share of its situation's weight, before any filter.
    pub fn odds(&self, node: ActionNodeId) -> f64 {
        let node = &self.nodes[node.index()];
        node.weight / self.situations[node.situation.index()].weight
    }

    /// A selector of the steps that start from a situation.
    #[cfg(feature = "tools")]
    pub(crate) fn selector_of_situation(&self, id: SituationId) -> String {
        // With no attribute to tell them apart, that is every step.
        Some(self.terms(id).join(" and "))
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| "row >= 0".to_owned())
    }

    /// A selector of an action node's steps.
    pub fn selector_of_node(&self, node: ActionNodeId) -> String {
        let mut terms = vec![format!("action = {}", Selector::quote(self.action(node)))];
        terms.extend(self.terms(self.nodes[node.index()].situation));
        terms.join(" and ")
    }

    fn terms(&self, id: SituationId) -> Vec<String> {
        let (situation, attributes) = (self.situation(id), self.knowledge.profile().attributes());
        let term = |&attribute: &usize| {
            let name = Selector::quote_attribute(&attributes[attribute].name);
            format!("{name} = {}", Selector::quote(situation.value(attribute)))
        };
        self.attributes.iter().map(term).collect()
    }
}

/// A step on its way into an action node.
#[derive(Clone, Copy)]
struct Entry {
    situation: SituationId,
    rank: Code,
    action: Code,
    step: StepId,
    weight: Weight,
}
