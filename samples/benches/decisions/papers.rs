//! The papers' method: a search tree for each abstraction level, and one look-up for each tuple of neighbours.
//!
//! It is given every help that leaves the method alone: values are small numbers, equal steps are counted
//! together, and both halves of each filter are worked out beforehand.

use std::collections::{BTreeMap, HashMap};

use ac_core::{Graph, Index, MISSING, Rule, Script, Search, Selector, Step, Verdict};
use anyhow::Result;
use rayon::prelude::*;

/// Steps that nothing tells apart.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    first: usize,
    node: u32,
    /// The node that they follow, where a chain is tested on what a look-up found.
    after: Option<u32>,
    pub(crate) action: u16,
    filters: u32,
    pub(crate) count: usize,
}

/// One moment, already in the knowledge's codes.
pub(crate) struct Query {
    pub(crate) codes: Vec<u32>,
    /// For each attribute, the codes that match it dynamically.
    pub(crate) near: Vec<Vec<u32>>,
    /// The filters whose terms on `now.` hold.
    filters: u32,
}

/// How a chain level finds its steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Chains {
    /// Among those that the abstraction level's one tree gives.
    Tested,
    /// In a second tree for each abstraction level, keyed by the node that they follow: a step beyond the papers.
    Indexed,
}

type Tree = BTreeMap<Box<[u32]>, Vec<Group>>;

pub(crate) struct Papers {
    index: Index,
    chains: Chains,
    /// By abstraction level, then without and with a chain.
    trees: Vec<[Tree; 2]>,
    /// By code.
    actions: Vec<String>,
    chain: Option<u32>,
    used: Vec<u32>,
    key: Vec<u32>,
    pub(crate) found: Vec<Group>,
}

fn tree(steps: impl Iterator<Item = (Box<[u32]>, Group)>) -> Tree {
    let mut tree = Tree::new();
    steps.for_each(|(key, group)| tree.entry(key).or_default().push(group));
    for groups in tree.values_mut() {
        let traits = |group: &Group| (group.node, group.after, group.filters);
        groups.sort_by_key(traits);
        let alike = groups.chunk_by(|a, b| traits(a) == traits(b));
        *groups = alike.map(|alike| Group { count: alike.len(), ..alike[0] }).collect();
    }
    tree
}

impl Papers {
    pub(crate) fn new(index: &Index, chains: Chains) -> Result<Self> {
        let (knowledge, graph) = (index.knowledge(), Graph::at_level(index.knowledge(), 0)?);
        let node = |step: usize| graph.node_of(ac_core::StepId::from_index(step)).index() as u32;
        let group = |(first, step): (usize, Step)| Group {
            first,
            node: node(first),
            after: step.follows.then(|| node(first - 1)),
            action: step.action_code,
            filters: bits(index, |selector| selector.selects(step)),
            count: 1,
        };
        let groups: Vec<Group> = knowledge.steps().enumerate().map(group).collect();
        let trees = knowledge.profile().abstractions.par_iter().map(|level| {
            let steps = || knowledge.steps().map(|step| codes(step, &level.attributes)).zip(&groups);
            let is_indexed = chains == Chains::Indexed;
            let plain = steps().map(|(codes, &group)| {
                (codes.collect(), Group { after: group.after.filter(|_| !is_indexed), ..group })
            });
            let chained = steps().filter_map(|(codes, &group)| {
                Some((std::iter::once(group.after.filter(|_| is_indexed)?).chain(codes).collect(), group))
            });
            [tree(plain), tree(chained)]
        });
        let (used, key, found) = Default::default();
        let mut actions = Vec::new();
        for step in knowledge.steps() {
            let code = usize::from(step.action_code);
            actions.resize(actions.len().max(code + 1), String::new());
            step.action().clone_into(&mut actions[code]);
        }
        Ok(Self {
            index: index.clone(),
            chains,
            trees: trees.collect(),
            actions,
            chain: None,
            used,
            key,
            found,
        })
    }

    pub(crate) fn start_take(&mut self) {
        (self.chain, self.used) = (None, Vec::new());
    }

    /// The place of the level that answers, and the action drawn.
    pub(crate) fn decide(&mut self, query: &Query, random: usize) -> Option<(usize, u16)> {
        let profile = self.index.knowledge().profile();
        for (place, level) in profile.confidence.iter().enumerate() {
            let Search::Match { abstraction, chain, dynamic, min_count } = level.search else { continue };
            self.found.clear();
            self.key.clear();
            if chain && self.chain.is_none() {
                continue;
            }
            let is_keyed = chain && self.chains == Chains::Indexed;
            self.key.extend(self.chain.filter(|_| is_keyed));
            let attributes = &profile.abstractions[abstraction].attributes;
            let start = self.key.len();
            self.key.extend(attributes.iter().map(|&attribute| query.codes[attribute]));
            let vary = if dynamic { &attributes[..] } else { &[] };
            let tree = &self.trees[abstraction][usize::from(is_keyed)];
            look_up(tree, &mut self.key, start, vary, query, &mut |groups| match chain {
                true => self.found.extend(groups.iter().filter(|group| group.after == self.chain)),
                false => self.found.extend(groups),
            });
            if self.found.is_empty() {
                continue;
            }
            let selects = |number: usize, group: &Group| match self.index.filters()[number].rule {
                Rule::Repeats(depth) => self.used.iter().rev().take(depth).any(|&node| node == group.node),
                _ => (group.filters & query.filters) >> number & 1 == 1,
            };
            let with = |verdict| {
                (0..self.index.filters().len()).filter({
                    let filters = self.index.filters();
                    move |&number| filters[number].verdict == verdict
                })
            };
            self.found.retain(|group| !with(Verdict::Reject).any(|filter| selects(filter, group)));
            if self.found.iter().map(|group| group.count).sum::<usize>() < min_count as usize {
                continue;
            }
            for filter in with(Verdict::Weak) {
                if !self.found.iter().all(|group| selects(filter, group)) {
                    self.found.retain(|group| !selects(filter, group));
                }
            }
            let point = random % self.found.iter().map(|group| group.count).sum::<usize>();
            return drawn(&self.found, |group| group.count, point).map(|group| (place, group.action));
        }
        self.found.clear();
        None
    }

    pub(crate) fn follow(&mut self, action: &str) {
        let same = self.found.iter().filter(|group| self.actions[usize::from(group.action)] == action);
        self.chain = same.min_by_key(|group| group.first).map(|group| group.node);
        self.used.extend(self.chain);
    }
}

/// Looks up every tuple that the attributes in `vary`, which begin at `place` in the key, can make.
fn look_up(
    tree: &Tree,
    key: &mut [u32],
    place: usize,
    vary: &[usize],
    query: &Query,
    found: &mut impl FnMut(&[Group]),
) {
    let Some(next) = vary.iter().position(|&attribute| query.near[attribute] != [query.codes[attribute]])
    else {
        return tree.get(&*key).into_iter().for_each(|groups| found(groups));
    };
    for &code in &query.near[vary[next]] {
        key[place + next] = code;
        look_up(tree, key, place + next + 1, &vary[next + 1..], query, found);
    }
}

/// The item at `point` when each is as long as its count.
fn drawn<T>(items: &[T], count: impl Fn(&T) -> usize, mut point: usize) -> Option<&T> {
    items.iter().find(|item| point.checked_sub(count(item)).map(|rest| point = rest).is_none())
}

pub(crate) fn codes<'a>(step: Step<'a>, attributes: &'a [usize]) -> impl Iterator<Item = u32> + 'a {
    attributes.iter().map(move |&attribute| step.situation().codes[attribute].into())
}

fn bits(index: &Index, holds: impl Fn(&Selector) -> bool) -> u32 {
    let filters = index.filters().iter().enumerate();
    filters
        .map(|(bit, filter)| {
            u32::from(matches!(&filter.rule, Rule::When(selector) if holds(selector))) << bit
        })
        .sum()
}

/// Puts moments into one knowledge's codes.
pub(crate) struct Translator<'a> {
    index: &'a Index,
    codes: Vec<HashMap<&'a str, u32>>,
}

impl<'a> Translator<'a> {
    pub(crate) fn new(index: &'a Index) -> Self {
        let mut codes = vec![HashMap::from([(MISSING, 0)]); index.knowledge().profile().attributes.len()];
        for situation in index.knowledge().steps().map(Step::situation) {
            for ((codes, name), &code) in codes.iter_mut().zip(situation.values()).zip(situation.codes) {
                codes.entry(name).or_insert(code.into());
            }
        }
        Self { index, codes }
    }

    pub(crate) fn query(&self, script: &Script, moment: usize) -> Query {
        let values = || self.codes.iter().zip(script.situation(moment).values());
        let codes: Vec<u32> =
            values().map(|(codes, name)| codes.get(name).copied().unwrap_or(u32::MAX)).collect();
        let near = values().enumerate().map(|(attribute, (known, current))| {
            if self.index.knowledge().profile().attributes[attribute].near == ac_core::Near::None {
                return vec![codes[attribute]];
            }
            known
                .iter()
                .filter(|(stored, _)| self.index.is_near(attribute, current, stored))
                .map(|(_, &code)| code)
                .collect()
        });
        let holds_now = |selector: &Selector| {
            let text = selector.to_string();
            let term = |term| {
                Selector::parse_filter(term, &script.profile).is_ok_and(|term| script.selects(moment, &term))
            };
            text.split(" and ").filter(|term| term.starts_with("now.")).all(term)
        };
        Query { near: near.collect(), filters: bits(self.index, holds_now), codes }
    }
}
