//! Choosing a readable part of a graph, by growing it along transitions so that it stays connected.

use std::{cmp::Reverse, collections::BinaryHeap};

use foldhash::{HashMap, HashSet};

use super::part::{distinct, source};
use super::{Item, Part};
use crate::model::graph::{ActionNodeId, Graph, SituationId, Transition};
use crate::model::knowledge::StepId;

/// The commonest situation can be a dead end, such as waiting to respawn, so several starts are tried.
const STARTS: usize = 12;
/// A part with more situations than this reaches the busy regions from any start.
const SMALL_PART: usize = 200;

/// How much to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Situations in all.
    pub situations: usize,
    /// Action nodes for each situation.
    pub actions: usize,
    /// Outcomes for each action node.
    pub outcomes: usize,
    /// Actions to leave out, by name.
    pub hidden: Vec<String>,
    /// Whether the most frequent part holds as many steps as it can, and is not grown along transitions. That suits
    /// a coarse graph, in which the common situations all lead to one another.
    pub most_steps: bool,
}

impl Default for Limits {
    /// What fits on a page.
    fn default() -> Self {
        Self { situations: 10, actions: 3, outcomes: 2, hidden: Vec::new(), most_steps: false }
    }
}

impl Limits {
    pub(super) fn shows(&self, graph: &Graph, node: ActionNodeId) -> bool {
        !self.hidden.iter().any(|name| name == graph.action(node))
    }
}

impl Part {
    /// The most frequent behaviour. It is in one piece, unless the pieces are too small to fill the limits.
    pub(super) fn frequent(graph: &Graph, limits: &Limits) -> Self {
        let ways = Ways::new(graph, limits);
        let visible = |id| ways.visible_actions(id).map(|node| ways.count(node)).sum::<usize>();
        let mut starts: Vec<_> = graph.situation_ids().map(|id| (Reverse(visible(id)), id)).collect();
        starts.retain(|(steps, _)| steps.0 > 0);
        starts.sort_unstable();
        if limits.most_steps {
            return Self::commonest(&ways, starts.iter().map(|&(_, id)| id));
        }
        let tries = if limits.situations <= SMALL_PART { STARTS } else { 1 };
        let grown = starts.iter().take(tries).map(|&(_, start)| {
            let mut growth = Growth::new(&ways, Order::Commonest);
            growth.grow_from(start);
            growth
        });
        let Some(mut best) = grown.min_by_key(|growth| Reverse(growth.steps)) else {
            return Self::default();
        };
        starts.iter().for_each(|&(_, start)| best.grow_from(start));
        best.into_part()
    }

    /// The first of the `ranked` situations with their commonest actions, and in any room that is left, their outcomes.
    fn commonest(ways: &Ways, ranked: impl Iterator<Item = SituationId>) -> Self {
        let limits = ways.limits;
        let mut situations: Vec<SituationId> = ranked.take(limits.situations).collect();
        let mut nodes = Vec::new();
        for &id in &situations {
            nodes.extend(ways.ranked_actions(id).into_iter().take(limits.actions));
        }
        let mut outcomes: Vec<&Transition> =
            nodes.iter().flat_map(|&node| ways.best_outcomes(node)).collect();
        outcomes.sort_by_key(|way| Reverse(way.count));
        situations.extend(outcomes.iter().filter_map(|way| way.outcome));
        let situations = distinct(situations).into_iter().take(limits.situations);
        Self::of(ways.graph, situations, nodes, limits.outcomes)
    }

    /// The action nodes that hold most of `steps`, each with an outcome, and then what is nearest to them.
    pub(super) fn around(graph: &Graph, steps: &[StepId], limits: &Limits) -> Self {
        let ways = Ways::new(graph, limits);
        let mut hits = HashMap::<ActionNodeId, HashMap<Option<SituationId>, usize>>::default();
        for &step in steps.iter().filter(|&&step| graph.contains(step)) {
            let outcomes = hits.entry(graph.node_of(step)).or_default();
            *outcomes.entry(graph.outcome_of(step)).or_default() += usize::from(graph.ends_run(step));
        }
        let mut ranked: Vec<ActionNodeId> =
            hits.keys().copied().filter(|&node| limits.shows(graph, node)).collect();
        ranked.sort_by_cached_key(|&node| {
            (Reverse((hits[&node].values().sum::<usize>(), ways.seen(Some(source(ways.graph, node))))), node)
        });
        let mut growth = Growth::new(&ways, Order::Nearest);
        for &node in &ranked {
            let source = source(graph, node);
            let commonest = hits[&node].iter().max_by_key(|&(&id, &hits)| (hits, ways.seen(id), id));
            let ends = distinct([source].into_iter().chain(commonest.and_then(|(&outcome, _)| outcome)));
            let new = ends.iter().filter(|id| !growth.depths.contains_key(id)).count();
            // A third of the room is kept for what leads up to the steps, and what else is done there.
            let fits = growth.situations.len() + new <= limits.situations - limits.situations / 3;
            if growth.nodes.is_empty() || fits && growth.has_room_at(source) {
                ends.into_iter().for_each(|id| growth.add_situation(id, usize::from(id != source)));
                growth.add_node(node);
            }
        }
        growth.grow();
        let focus =
            growth.nodes.iter().copied().filter(|node| hits.contains_key(node)).map(Item::Action).collect();
        Self { focus, ..growth.into_part() }
    }

    /// With `situation`'s next commonest actions with their outcomes, and the next commonest ways into it.
    pub(super) fn with_neighbours(&self, graph: &Graph, situation: SituationId, limits: &Limits) -> Self {
        let ways = Ways::new(graph, limits);
        let shown: HashSet<ActionNodeId> = self.action_nodes.iter().copied().collect();
        let ways_in = distinct(ways.ways_in(situation).into_iter().map(|way| way.node));
        let [before, after] = [ways_in, ways.ranked_actions(situation)].map(|nodes| {
            nodes.into_iter().filter(|node| !shown.contains(node)).take(limits.actions).collect::<Vec<_>>()
        });
        let outcomes = after.iter().flat_map(|&node| ways.best_outcomes(node)).filter_map(|way| way.outcome);
        let situations = self.situations.iter().copied().chain([situation]).chain(outcomes);
        let nodes = self.action_nodes.iter().chain(&after).chain(&before).copied();
        Self { focus: self.focus.clone(), ..Self::of(graph, situations, nodes, limits.outcomes) }
    }
}

/// A graph seen through limits, with its transitions indexed by outcome too.
struct Ways<'a> {
    graph: &'a Graph,
    limits: &'a Limits,
    /// For each situation, the last transition into it; for each transition, the one before with that outcome.
    last_in: Vec<Option<u32>>,
    earlier_in: Vec<Option<u32>>,
}

impl<'a> Ways<'a> {
    fn new(graph: &'a Graph, limits: &'a Limits) -> Self {
        let mut last_in = vec![None; graph.situations.len()];
        let numbered = graph.transitions.iter().zip(0..);
        let earlier_in =
            numbered.map(|(way, number)| last_in[way.outcome?.index()].replace(number)).collect();
        Self { graph, limits, last_in, earlier_in }
    }

    fn count(&self, node: ActionNodeId) -> usize {
        self.graph.action_nodes[node.index()].count
    }

    fn seen(&self, situation: Option<SituationId>) -> usize {
        situation.map_or(0, |id| self.graph.situations[id.index()].count)
    }

    fn visible_actions(&self, situation: SituationId) -> impl Iterator<Item = ActionNodeId> {
        self.graph.actions_of(situation).filter(|&node| self.limits.shows(self.graph, node))
    }

    /// Commonest first. Among equals, those that lead to common situations, which keeps a part close-knit.
    fn ranked_actions(&self, situation: SituationId) -> Vec<ActionNodeId> {
        let mut nodes: Vec<_> = self.visible_actions(situation).collect();
        nodes.sort_by_cached_key(|&node| {
            let leads_to = self.graph.transitions_of(node).iter().map(|way| self.seen(way.outcome)).max();
            Reverse((self.count(node), leads_to))
        });
        nodes
    }

    fn best_outcomes(&self, node: ActionNodeId) -> Vec<&'a Transition> {
        let mut ways: Vec<_> = self.graph.transitions_of(node).iter().collect();
        ways.sort_by_key(|way| Reverse((way.count, self.seen(way.outcome))));
        ways.truncate(self.limits.outcomes.max(1));
        ways
    }

    /// The transitions from other situations into `situation`, commonest first.
    fn ways_in(&self, situation: SituationId) -> Vec<&'a Transition> {
        let numbers =
            std::iter::successors(self.last_in[situation.index()], |&at| self.earlier_in[at as usize]);
        let mut ways: Vec<_> = numbers.map(|number| &self.graph.transitions[number as usize]).collect();
        ways.retain(|way| {
            self.limits.shows(self.graph, way.node) && source(self.graph, way.node) != situation
        });
        ways.sort_by_key(|way| Reverse((way.count, self.seen(Some(source(self.graph, way.node))))));
        ways
    }
}

/// Which transition a part takes in next.
#[derive(Clone, Copy)]
enum Order {
    Commonest,
    Nearest,
}

/// A transition that touches the part. The greatest is taken first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    merit: [isize; 4],
    node: Reverse<ActionNodeId>,
    outcome: Option<SituationId>,
    depth: usize,
}

struct Growth<'a> {
    ways: &'a Ways<'a>,
    order: Order,
    offers: BinaryHeap<Offer>,
    situations: Vec<SituationId>,
    nodes: Vec<ActionNodeId>,
    /// For each situation in the part, the transitions between it and a start.
    depths: HashMap<SituationId, usize>,
    actions_shown: HashMap<SituationId, Vec<ActionNodeId>>,
    steps: usize,
}

impl<'a> Growth<'a> {
    fn new(ways: &'a Ways<'a>, order: Order) -> Self {
        let (situations, nodes, depths, actions_shown) = Default::default();
        Self { ways, order, offers: BinaryHeap::new(), situations, nodes, depths, actions_shown, steps: 0 }
    }

    fn has_room(&self) -> bool {
        self.situations.len() < self.ways.limits.situations
    }

    fn has_room_at(&self, situation: SituationId) -> bool {
        self.actions_shown.get(&situation).map_or(0, Vec::len) < self.ways.limits.actions
    }

    fn add_situation(&mut self, id: SituationId, depth: usize) {
        if self.depths.contains_key(&id) {
            return;
        }
        self.depths.insert(id, depth);
        self.situations.push(id);
        let ways = self.ways;
        for node in ways.ranked_actions(id).into_iter().take(ways.limits.actions) {
            for (rank, way) in ways.best_outcomes(node).into_iter().enumerate() {
                self.offer(way, way.outcome, depth + 1, rank == 0);
            }
        }
        for (rank, way) in ways.ways_in(id).into_iter().take(ways.limits.actions).enumerate() {
            self.offer(way, Some(source(ways.graph, way.node)), depth + 1, rank == 0);
        }
    }

    fn offer(
        &mut self,
        way: &Transition,
        far_end: Option<SituationId>,
        depth: usize,
        first_of_its_kind: bool,
    ) {
        let (count, seen, near) = (way.count as isize, self.ways.seen(far_end) as isize, -(depth as isize));
        let merit = match self.order {
            Order::Commonest => [count, seen, near, first_of_its_kind.into()],
            Order::Nearest => [near, first_of_its_kind.into(), count, seen],
        };
        self.offers.push(Offer { merit, node: Reverse(way.node), outcome: way.outcome, depth });
    }

    fn add_node(&mut self, node: ActionNodeId) {
        self.actions_shown.entry(source(self.ways.graph, node)).or_default().push(node);
        self.nodes.push(node);
        self.steps += self.ways.count(node);
    }

    fn grow_from(&mut self, start: SituationId) {
        if self.has_room() {
            self.add_situation(start, 0);
            self.grow();
        }
    }

    /// Goes on after the last situation is in, for the transitions between those that are.
    fn grow(&mut self) {
        while let Some(Offer { node: Reverse(node), outcome, depth, .. }) = self.offers.pop() {
            let source = source(self.ways.graph, node);
            let new = [Some(source), outcome].into_iter().flatten().find(|id| !self.depths.contains_key(id));
            let shown = self.actions_shown.get(&source).is_some_and(|nodes| nodes.contains(&node));
            if new.is_some() && !self.has_room() || !shown && !self.has_room_at(source) {
                continue;
            }
            if !shown {
                self.add_node(node);
            }
            if let Some(id) = new {
                self.add_situation(id, depth);
            }
        }
    }

    fn into_part(self) -> Part {
        Part::of(self.ways.graph, self.situations, self.nodes, self.ways.limits.outcomes)
    }
}
