//! Sorting the steps into situations, action nodes and transitions.

use hashbrown::HashTable;

use super::grouping::Ranges;
use super::{ActionNode, ActionNodeId, Forbidden, Graph, Grouping, SituationId, SituationNode, Transition};
use crate::base::hash;
use crate::model::knowledge::{Code, Knowledge, Step, StepId, Weight};
use crate::model::selector::Selector;

/// A step on its way into an action node.
#[derive(Clone, Copy)]
struct Entry {
    situation: SituationId,
    rank: Code,
    action: Code,
    step: StepId,
    weight: Weight,
    banned: bool,
}

/// The situations found so far, each with its hash and the codes of an example.
type Known<'a> = HashTable<(u64, SituationId, &'a [Code])>;

impl Graph {
    /// The graph with this grouping, of all the steps or of those that `search` selects.
    ///
    /// A search's terms on the action or its outcome hide the other actions, but leave the odds as they were.
    ///
    /// # Panics
    /// If the profile lacks one of the grouping's attributes.
    pub fn grouped(knowledge: &Knowledge, grouping: &Grouping, search: Option<&Selector>) -> Self {
        let mut ranges = Vec::new();
        for (place, attribute) in knowledge.profile().attributes.iter().enumerate() {
            ranges.push(grouping.cuts(place).and_then(|cuts| Ranges::new(attribute, cuts)));
        }
        let mut graph = Self {
            knowledge: knowledge.clone(),
            name: knowledge.profile().name.clone(),
            grouping: grouping.clone(),
            ranges,
            search: search.cloned(),
            situations: Vec::new(),
            action_nodes: Vec::new(),
            transitions: Vec::new(),
            steps: Vec::new(),
            node_of: vec![ActionNodeId::NONE; knowledge.len()],
            outcome_of: vec![None; knowledge.len()],
            is_held_on: vec![false; knowledge.len()],
            forbidden: Forbidden::of(knowledge),
        };
        let mut known = Known::new();
        let mut entries = graph.find_situations(knowledge, &mut known);
        entries.sort_unstable_by_key(|entry| (entry.situation, entry.rank, entry.step));
        graph.steps.reserve_exact(entries.len());
        let mut outcomes = Vec::new();
        for group in entries.chunk_by(|a, b| (a.situation, a.rank) == (b.situation, b.rank)) {
            graph.add_node(group, &mut outcomes);
        }
        if let Some(search) = search {
            graph.weigh_alternatives(knowledge, search, &known);
        }
        for node in &mut graph.action_nodes {
            let from = &graph.situations[node.situation.index()];
            node.odds = node.weight / from.weight;
            node.odds_after_bans =
                if node.is_banned { 0.0 } else { node.allowed_weight / from.allowed_weight };
        }
        graph
    }

    fn find_situations<'a>(&mut self, knowledge: &'a Knowledge, known: &mut Known<'a>) -> Vec<Entry> {
        let ranks = knowledge.vocabulary.actions.ranks();
        let recording = &knowledge.profile().recording;
        let mut entries: Vec<Entry> = Vec::with_capacity(knowledge.len());
        for step in knowledge.steps() {
            if self.search.as_ref().is_some_and(|search| !search.selects(step)) {
                continue;
            }
            let before = entries.last().filter(|last| step.follows && last.step.0 + 1 == step.id.0);
            let situation = match before.and_then(|before| self.outcome_of[before.step.index()]) {
                Some(led_to) => led_to,
                None => self.intern(known, step, step.situation().codes, false),
            };
            let action = step.action_code;
            if let Some(before) = before
                && (before.situation, before.action) == (situation, action)
            {
                self.is_held_on[before.step.index()] = recording.is_held(step.action_symbol());
            }
            self.outcome_of[step.id.index()] =
                step.outcome().map(|outcome| self.intern(known, step, outcome.codes, true));
            entries.push(Entry {
                situation,
                rank: ranks[usize::from(action)],
                action,
                step: step.id,
                weight: step.record.weight,
                banned: self.forbidden.contains(step),
            });
        }
        entries
    }

    fn hash(&self, codes: &[Code]) -> u64 {
        let mut sum = 0_u64;
        for &attribute in &self.grouping.attributes {
            sum = sum.wrapping_add(self.code_in(codes, attribute).into()).wrapping_mul(hash::GAMMA);
        }
        hash::mix(sum)
    }

    fn find(&self, known: &Known, hash: u64, codes: &[Code]) -> Option<SituationId> {
        let found = known.find(hash, |&(other_hash, _, other)| {
            other_hash == hash
                && self
                    .grouping
                    .attributes
                    .iter()
                    .all(|&at| self.code_in(other, at) == self.code_in(codes, at))
        });
        found.map(|&(_, id, _)| id)
    }

    /// The situation with these codes, which are those of `step` or of its outcome. It is added if it is new.
    fn intern<'a>(
        &mut self,
        known: &mut Known<'a>,
        step: Step,
        codes: &'a [Code],
        is_outcome: bool,
    ) -> SituationId {
        let hash = self.hash(codes);
        if let Some(id) = self.find(known, hash, codes) {
            return id;
        }
        let id = SituationId::from_index(self.situations.len());
        known.insert_unique(hash, (hash, id, codes), |other| other.0);
        self.situations.push(SituationNode {
            count: 0,
            weight: 0.0,
            allowed_weight: 0.0,
            example: (step.id, is_outcome),
            nodes: 0..0,
        });
        id
    }

    fn add_node(&mut self, group: &[Entry], outcomes: &mut Vec<Option<SituationId>>) {
        let node = ActionNodeId::from_index(self.action_nodes.len());
        let (first_step, first_transition) = (self.steps.len() as u32, self.transitions.len() as u32);
        let (mut weight, mut allowed_weight) = (Weight(0), Weight(0));
        outcomes.clear();
        for entry in group {
            self.steps.push(entry.step);
            self.node_of[entry.step.index()] = node;
            if self.ends_run(entry.step) {
                outcomes.push(self.outcome_of[entry.step.index()]);
            }
            weight.0 += entry.weight.0;
            if !entry.banned {
                allowed_weight.0 += entry.weight.0;
            }
        }
        outcomes.sort_unstable();
        for same in outcomes.chunk_by(PartialEq::eq) {
            self.transitions.push(Transition { node, outcome: same[0], count: same.len() });
        }
        let Entry { situation, action, .. } = group[0];
        self.action_nodes.push(ActionNode {
            situation,
            action,
            count: group.len(),
            runs: outcomes.len(),
            weight: weight.to_f64(),
            odds: 0.0,
            odds_after_bans: 0.0,
            is_banned: allowed_weight.0 == 0,
            allowed_weight: allowed_weight.to_f64(),
            first_step,
            transitions: first_transition..self.transitions.len() as u32,
        });
        let from = &mut self.situations[situation.index()];
        from.nodes = if from.count == 0 { node.0 } else { from.nodes.start }..node.0 + 1;
        from.count += group.len();
        from.weight += weight.to_f64();
        from.allowed_weight += allowed_weight.to_f64();
    }

    /// Adds the weight of what else was done in each situation. Otherwise a search for `jab` would give it odds of 100%.
    fn weigh_alternatives(&mut self, knowledge: &Knowledge, search: &Selector, known: &Known) {
        let circumstances = search.circumstances();
        for step in knowledge.steps() {
            if self.contains(step.id) || !circumstances.selects(step) {
                continue;
            }
            let codes = step.situation().codes;
            if let Some(id) = self.find(known, self.hash(codes), codes) {
                let situation = &mut self.situations[id.index()];
                situation.weight += step.weight;
                if !self.forbidden.contains(step) {
                    situation.allowed_weight += step.weight;
                }
            }
        }
    }
}
