//! The acting graph at one abstraction level, derived from the steps.

mod building;
mod forbidding;
mod grouping;
mod selecting;

use std::ops::Range;

pub(crate) use forbidding::Forbidden;
pub use forbidding::Prohibition;
pub use grouping::Grouping;
use grouping::Ranges;
use serde::Serialize;

use crate::base::error::{Error, ErrorKind, Result};
use crate::model::knowledge::{Code, Knowledge, Situation, StepId};
use crate::model::selector::Selector;

macro_rules! graph_id {
    ($name:ident, $list:literal) => {
        #[doc = concat!("A place among one graph's ", $list, ".")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub struct $name(u32);

        impl $name {
            /// The id of this place.
            pub(crate) fn from_index(index: usize) -> Self {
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
graph_id!(ActionNodeId, "action nodes");

impl ActionNodeId {
    /// Marks a step that a search has left out.
    const NONE: Self = Self(u32::MAX);
}

/// A situation that a step starts from or leads to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SituationNode {
    /// How many steps start from it.
    pub(crate) count: usize,
    /// The sum of their weights, and of those of the other actions here that a search has left out.
    pub(crate) weight: f64,
    /// The part of that which no ban rejects.
    allowed_weight: f64,
    /// A step that has it, and whether as its outcome.
    example: (StepId, bool),
    nodes: Range<u32>,
}

/// All steps with one action and one situation.
#[derive(Clone, Debug, PartialEq)]
pub struct ActionNode {
    /// Where they start from.
    pub situation: SituationId,
    /// See [`Graph::action`] for its name.
    pub action: Code,
    /// How many there are.
    pub count: usize,
    /// How many times the action was begun. That is `count`, unless it is held and every frame is a step.
    pub runs: usize,
    /// The sum of their weights.
    pub weight: f64,
    /// Their share of the situation's weight, before any filter.
    pub odds: f64,
    /// Their share of the weight that bans and reject filters leave in the situation.
    pub odds_after_bans: f64,
    /// Whether bans and reject filters forbid them all, each in its own situation.
    pub is_banned: bool,
    /// The part of `weight` that no ban rejects.
    allowed_weight: f64,
    first_step: u32,
    transitions: Range<u32>,
}

/// An action node and one of its outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition {
    /// Where it starts.
    pub node: ActionNodeId,
    /// `None` is the end of a take.
    pub outcome: Option<SituationId>,
    /// How many steps went this way. Of a held action, only the last step of each run counts.
    pub count: usize,
}

/// Situations joined by observed actions. Its methods panic on an id from another graph or knowledge.
///
/// Situations are numbered as they first occur, and each one's action nodes by the action's name.
#[derive(Clone, Debug)]
pub struct Graph {
    /// What it was derived from.
    pub knowledge: Knowledge,
    /// What its pictures are titled: the profile's name, unless a program puts the agent's here.
    pub name: String,
    /// The attributes that tell its situations apart, and how their bins are joined.
    pub grouping: Grouping,
    /// For each of the profile's attributes.
    ranges: Vec<Option<Ranges>>,
    /// The search that it is narrowed to.
    pub search: Option<Selector>,
    /// Every situation. The end of a take is not one.
    pub(crate) situations: Vec<SituationNode>,
    /// Every action node.
    pub action_nodes: Vec<ActionNode>,
    /// Every transition.
    pub transitions: Vec<Transition>,
    /// Every step, by action node.
    pub steps: Vec<StepId>,
    node_of: Vec<ActionNodeId>,
    outcome_of: Vec<Option<SituationId>>,
    /// For each step, whether the next one only goes on holding its action in the same situation.
    is_held_on: Vec<bool>,
    forbidden: Forbidden,
}

impl Graph {
    /// The graph at one of the profile's abstraction levels.
    pub fn at_level(knowledge: &Knowledge, level: usize) -> Result<Self> {
        let levels = &knowledge.profile().abstractions;
        let cause =
            || format!("there is no abstraction level {level}; they run from 0 to {}", levels.len() - 1);
        let level = levels.get(level).ok_or_else(|| Error::new(ErrorKind::Argument, cause()))?;
        Ok(Self::grouped(knowledge, &Grouping::new(&level.attributes), None))
    }

    /// Whether it holds this step, as it does all of them unless a search narrows it.
    pub(crate) fn contains(&self, step: StepId) -> bool {
        self.node_of.get(step.index()).is_some_and(|&node| node != ActionNodeId::NONE)
    }

    /// Every situation's id.
    pub fn situation_ids(&self) -> impl ExactSizeIterator<Item = SituationId> + Clone + use<> {
        (0..self.situations.len()).map(SituationId::from_index)
    }

    /// Every action node's id.
    pub fn action_node_ids(&self) -> impl ExactSizeIterator<Item = ActionNodeId> + Clone + use<> {
        (0..self.action_nodes.len()).map(ActionNodeId::from_index)
    }

    /// The values of one step in a situation. See `value` for what is common to all its steps.
    pub(crate) fn situation(&self, id: SituationId) -> Situation<'_> {
        let (step, is_outcome) = self.situations[id.index()].example;
        let step = self.knowledge.step_at(step);
        step.outcome().filter(|_| is_outcome).unwrap_or(step.situation())
    }

    /// A situation's value of one of the graph's attributes: a range, if the attribute's bins are joined.
    pub fn value(&self, id: SituationId, attribute: usize) -> &str {
        self.value_in(self.situation(id), attribute)
    }

    /// That value's code, for grouping. Bins and ranges are in order.
    pub fn code(&self, id: SituationId, attribute: usize) -> Code {
        self.code_in(self.situation(id).codes, attribute)
    }

    pub(crate) fn value_in<'a>(&'a self, situation: Situation<'a>, attribute: usize) -> &'a str {
        match &self.ranges[attribute] {
            Some(ranges) => &ranges.labels[usize::from(self.code_in(situation.codes, attribute))],
            None => situation.value(attribute),
        }
    }

    #[inline]
    pub(crate) fn code_in(&self, codes: &[Code], attribute: usize) -> Code {
        match &self.ranges[attribute] {
            Some(ranges) => ranges.codes[usize::from(codes[attribute])],
            None => codes[attribute],
        }
    }

    /// An action node's action.
    pub fn action(&self, node: ActionNodeId) -> &str {
        self.knowledge.action_name(self.action_nodes[node.index()].action)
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
        let Range { start, end } = self.action_nodes[node.index()].transitions;
        &self.transitions[start as usize..end as usize]
    }

    /// An action node's steps, in order.
    pub fn steps_of(&self, node: ActionNodeId) -> &[StepId] {
        let node = &self.action_nodes[node.index()];
        &self.steps[node.first_step as usize..][..node.count]
    }

    /// The action node that a step belongs to. One that a search has left out gets an id that no node has.
    pub fn node_of(&self, step: StepId) -> ActionNodeId {
        self.node_of[step.index()]
    }

    /// The situation that a step leads to, or `None` at the end of its take.
    pub fn outcome_of(&self, step: StepId) -> Option<SituationId> {
        self.outcome_of[step.index()]
    }

    /// False if the next step only goes on holding this one's action in the same situation.
    pub fn ends_run(&self, step: StepId) -> bool {
        !self.is_held_on[step.index()]
    }

    /// Whether each frame of an action node's action is a step of its own.
    #[cfg(feature = "tools")]
    pub(crate) fn is_held(&self, node: ActionNodeId) -> bool {
        let action = self.knowledge.vocabulary.actions.symbol(self.action_nodes[node.index()].action);
        self.knowledge.profile().recording.is_held(action)
    }

    /// A selector of the steps that start from a situation.
    #[cfg(feature = "tools")]
    pub(crate) fn selector_of_situation(&self, id: SituationId) -> String {
        self.narrowed(self.terms(id))
    }

    /// A selector of an action node's steps.
    #[cfg(feature = "tools")]
    pub(crate) fn selector_of_node(&self, node: ActionNodeId) -> String {
        let mut terms = vec![format!("action = {}", Selector::quote(self.action(node)))];
        terms.extend(self.terms(self.action_nodes[node.index()].situation));
        self.narrowed(terms)
    }

    /// A selector of the graph's own steps that meet `terms`.
    #[cfg(feature = "tools")]
    fn narrowed(&self, mut terms: Vec<String>) -> String {
        for term in self.search.iter().flat_map(Selector::term_texts) {
            if !terms.contains(&term) {
                terms.push(term);
            }
        }
        // With no attribute to tell them apart, that is every step.
        if terms.is_empty() { "row >= 0".to_owned() } else { terms.join(" and ") }
    }

    /// The terms of a selector that describe a situation.
    #[cfg(feature = "tools")]
    pub(crate) fn terms(&self, id: SituationId) -> Vec<String> {
        let (situation, attributes) = (self.situation(id), &self.knowledge.profile().attributes);
        let mut terms = Vec::new();
        for &attribute in &self.grouping.attributes {
            if let Some(ranges) = &self.ranges[attribute] {
                let range = self.code_in(situation.codes, attribute);
                terms.extend_from_slice(&ranges.terms[usize::from(range)]);
            } else {
                let name = Selector::quote_attribute(&attributes[attribute].name);
                terms.push(format!("{name} = {}", Selector::quote(situation.value(attribute))));
            }
        }
        terms
    }
}
