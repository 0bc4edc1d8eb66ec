//! Choosing steps to remove: those selected, those that are rare, and those that always end badly.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::Serialize;

use super::refusal;
use crate::base::error::Result;
use crate::base::{limits, words};
use crate::model::graph::Graph;
use crate::model::graph::Grouping;
use crate::model::knowledge::{Knowledge, Step, StepId};
use crate::model::losses::ActionLoss;
use crate::model::profile::Profile;
use crate::model::selector::{Scope, Selector};

/// Which steps to remove: those that meet every test given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prune {
    /// Steps that this selects.
    pub selector: Option<String>,
    /// Steps of rare action nodes.
    pub rare: Option<Rare>,
    /// Steps of action nodes that end badly.
    pub doomed: Option<LookAhead>,
}

impl Prune {
    pub(super) fn groupings(&self) -> impl Iterator<Item = &NodesBy> {
        self.rare.iter().map(|rare| &rare.grouping).chain(self.doomed.iter().map(|look| &look.grouping))
    }

    pub(super) fn groupings_mut(&mut self) -> impl Iterator<Item = &mut NodesBy> {
        let rare = self.rare.iter_mut().map(|rare| &mut rare.grouping);
        rare.chain(self.doomed.iter_mut().map(|look| &mut look.grouping))
    }

    /// The prune with attributes in place of each level's number from `lowest` on. Level 0 is every attribute.
    pub(super) fn spelled_out(&self, profile: &Profile, lowest: usize) -> Self {
        let mut pinned = self.clone();
        for grouping in pinned.groupings_mut() {
            if let NodesBy::Level(level) = *grouping
                && level >= lowest
                && let Some(abstraction) = profile.abstractions.get(level)
            {
                let names =
                    abstraction.attributes.iter().map(|&place| profile.attributes[place].name.clone());
                *grouping = NodesBy::Attributes(names.collect());
            }
        }
        pinned
    }
}

/// What tells action nodes apart, beside their actions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodesBy {
    /// The attributes of this abstraction level.
    Level(usize),
    /// The attributes with these names.
    Attributes(Vec<String>),
}

/// Action nodes with few steps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rare {
    /// A node with a count under this goes.
    pub min_count: usize,
    /// Which steps make one node.
    pub grouping: NodesBy,
}

/// Action nodes whose steps mostly lead somewhere bad.
#[derive(Clone, Debug, PartialEq)]
pub struct LookAhead {
    /// A selector of the situations to avoid.
    pub reaches: String,
    /// How many steps to look ahead. 1 looks at a step's own outcome.
    pub within: usize,
    /// A node goes if at least this share of its steps, from 0 to 1, get there.
    pub share: f64,
    /// Which steps make one node.
    pub grouping: NodesBy,
}

/// What a prune would remove.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Removal {
    /// The steps, in order.
    pub steps: Vec<StepId>,
    /// How many would be left.
    pub kept: usize,
    /// How many each trainer would lose.
    pub per_trainer: BTreeMap<String, usize>,
    /// What each action would lose and keep, worst share first. Those that lose nothing come last.
    pub per_action: Vec<ActionLoss>,
    /// How many stretches of removed steps had a kept step directly before or after them.
    pub chains_cut: usize,
    /// Such as that most of the knowledge would go.
    pub warnings: Vec<String>,
}

impl Knowledge {
    /// What [`Edit::Prune`](crate::Edit::Prune) would remove.
    pub fn plan_prune(&self, prune: &Prune) -> Result<Removal> {
        self.plan_prune_in(prune, &Scope::default())
    }

    pub(super) fn plan_prune_in(&self, prune: &Prune, scope: &Scope) -> Result<Removal> {
        let (goes, mut warnings) = (self.pruned_by(prune, scope)?, Vec::new());
        for text in prune.selector.iter().chain(prune.doomed.as_ref().map(|look| &look.reaches)) {
            warnings.extend(self.doubts(&Selector::parse(text, &self.profile)?));
        }
        Ok(self.removal(&goes, warnings))
    }

    /// For each step, whether a prune removes it. Steps outside its scope do not count towards a node.
    pub(super) fn pruned_by(&self, prune: &Prune, scope: &Scope) -> Result<Vec<bool>> {
        if !scope.covers_all() {
            let inside = self.keep(|step| scope.covers(step.origin));
            let pins = Scope { contents: scope.contents.clone(), ..Scope::default() };
            let mut goes = inside.pruned_by(prune, &pins)?.into_iter();
            return Ok(self
                .steps()
                .map(|step| scope.covers(step.origin) && goes.next() == Some(true))
                .collect());
        }
        if *prune == Prune::default() {
            return Err(refusal("say what to prune: a selector, a least count or a look-ahead"));
        }
        let mut goes = vec![true; self.len()];
        if let Some(text) = &prune.selector {
            let selector = Selector::parse(text, &self.profile)?.within(scope);
            self.steps().zip(&mut goes).for_each(|(step, goes)| *goes = selector.selects(step));
        }
        if let Some(Rare { min_count, grouping }) = &prune.rare {
            spare_nodes(&self.graph_for(grouping)?, &mut goes, |steps| steps.len() >= *min_count);
        }
        if let Some(look) = &prune.doomed {
            if !((1..=limits::HISTORY).contains(&look.within) && look.share > 0.0 && look.share <= 1.0) {
                let most = words::thousands(limits::HISTORY);
                return Err(refusal(format!(
                    "a look-ahead needs from 1 to {most} steps, and a share above 0 and at most 1"
                )));
            }
            let selector = Selector::parse(&look.reaches, &self.profile)?.within(scope);
            let distances = self.distances_to(&selector);
            spare_nodes(&self.graph_for(&look.grouping)?, &mut goes, |steps| {
                let bad = steps.iter().filter(|step| distances[step.index()] <= look.within).count();
                (bad as f64 / steps.len() as f64) < look.share
            });
        }
        // A correction is rare by its nature, and was meant.
        if prune.rare.is_some() || prune.doomed.is_some() {
            self.steps().zip(&mut goes).for_each(|(step, goes)| *goes &= !step.is_correction());
        }
        Ok(goes)
    }

    fn graph_for(&self, grouping: &NodesBy) -> Result<Graph> {
        let names = match grouping {
            NodesBy::Level(level) => return Graph::at_level(self, *level),
            NodesBy::Attributes(names) => names,
        };
        let attributes =
            names.iter().map(|name| self.profile.attribute(name)).collect::<Result<BTreeSet<_>>>()?;
        Ok(Graph::grouped(self, &Grouping::new(&Vec::from_iter(attributes)), None))
    }

    /// For each step, after how many steps its take is in a selected situation, as far as its chain shows.
    pub(crate) fn distances_to(&self, selector: &Selector) -> Vec<usize> {
        let mut distances = vec![usize::MAX; self.len()];
        let mut next: Option<Step> = None;
        for step in (0..self.len()).rev().map(|place| self.step_at(StepId::from_index(place))) {
            distances[step.id.index()] = match next.filter(|next| next.follows) {
                next if selector.selects_reached(step, next) => 1,
                Some(next) => distances[next.id.index()].saturating_add(1),
                None => usize::MAX,
            };
            next = Some(step);
        }
        distances
    }

    fn removal(&self, goes: &[bool], mut warnings: Vec<String>) -> Removal {
        let mut lost = BTreeMap::<&str, usize>::new();
        let (mut steps, mut chains_cut, mut counted) = (Vec::new(), 0, false);
        for (place, step) in self.steps().enumerate() {
            let at_border = step.follows && goes[place] != goes[place - 1];
            // A stretch has up to two borders, and counts once.
            chains_cut += usize::from(at_border && (goes[place] || !counted));
            counted = goes[place] && (at_border || (counted && step.follows));
            if goes[place] {
                steps.push(step.id);
                *lost.entry(&step.origin.trainer).or_default() += 1;
            }
        }
        let kept = self.len() - steps.len();
        if steps.is_empty() {
            warnings.insert(0, "the prune selects nothing".to_owned());
        } else if kept < steps.len() {
            let share = 100.0 * steps.len() as f64 / self.len() as f64;
            let (removed, all) = (words::thousands(steps.len()), words::count(self.len(), "step"));
            warnings.push(format!("this removes most of the knowledge: {removed} of {all} ({share:.1}%)"));
        }
        let per_action = ActionLoss::of_each(self, goes);
        let gone: Vec<_> = per_action.iter().filter(|loss| loss.kept == 0).map(|loss| &loss.action).collect();
        if !gone.is_empty() {
            let (actions, names) = (words::count(gone.len(), "action"), words::quoted_list(gone));
            warnings.push(format!("this removes every step of {actions}: {names}"));
        }
        let per_trainer = lost.into_iter().map(|(name, steps)| (name.to_owned(), steps)).collect();
        Removal { steps, kept, per_trainer, per_action, chains_cut, warnings }
    }
}

fn spare_nodes(graph: &Graph, goes: &mut [bool], is_spared: impl Fn(&[StepId]) -> bool) {
    let nodes = graph.action_node_ids().map(|node| graph.steps_of(node));
    nodes.filter(|steps| is_spared(steps)).flatten().for_each(|step| goes[step.index()] = false);
}

impl fmt::Display for NodesBy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attributes(names) if names.is_empty() => f.write_str("by action alone"),
            Self::Attributes(names) => write!(f, "by {}", words::list(names)),
            Self::Level(level) => write!(f, "at level {level}"),
        }
    }
}

impl fmt::Display for Prune {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rare = (self.rare.as_ref()).map(|Rare { min_count, grouping }| {
            format!("action nodes with a count under {min_count} {grouping}")
        });
        let doomed = self.doomed.as_ref().map(|LookAhead { reaches, within, share, grouping }| {
            let (share, within) = (100.0 * share, words::count(*within, "step"));
            format!("action nodes {grouping} where {share:.0}% or more reach {reaches} within {within}")
        });
        f.write_str(
            &[self.selector.clone(), rare, doomed].into_iter().flatten().collect::<Vec<_>>().join(", among "),
        )
    }
}
