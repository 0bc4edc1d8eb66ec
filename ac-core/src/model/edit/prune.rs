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
use crate::model::knowledge::{Knowledge, Step, StepId};
use crate::model::profile::Profile;
use crate::model::selector::Selector;

/// Which steps to remove: those that meet every test given.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Prune {
    /// Steps that this selects.
    pub selector: Option<String>,
    /// Steps of rare action nodes.
    pub rare: Option<Rare>,
    /// Steps of action nodes that end badly.
    pub doomed: Option<LookAhead>,
    /// The attributes that tell `rare` nodes apart, in place of its level's.
    pub rare_by: Option<Vec<String>>,
    /// The same for `doomed`.
    pub doomed_by: Option<Vec<String>>,
}

impl Prune {
    /// The prune with these tests.
    pub fn new(selector: Option<String>, rare: Option<Rare>, doomed: Option<LookAhead>) -> Self {
        Self { selector, rare, doomed, ..Self::default() }
    }

    /// Level 0 is every attribute under any profile, so it stays as it is.
    pub(super) fn pinned(&self, profile: &Profile) -> Self {
        let mut pinned = self.clone();
        let rare = pinned.rare.as_mut().map(|rare| (&mut rare.level, &mut pinned.rare_by));
        let doomed = pinned.doomed.as_mut().map(|look| (&mut look.level, &mut pinned.doomed_by));
        for (level, by) in rare.into_iter().chain(doomed) {
            if let Some(abstraction) =
                profile.abstractions().get(*level).filter(|_| *level > 0 && by.is_none())
            {
                *by = Some(
                    abstraction
                        .attributes
                        .iter()
                        .map(|&place| profile.attributes()[place].name.clone())
                        .collect(),
                );
                *level = 0;
            }
        }
        pinned
    }
}

/// Action nodes with few steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rare {
    /// A node with a count under this goes.
    pub min_count: usize,
    /// The abstraction level at which nodes are counted.
    pub level: usize,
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
    /// The abstraction level of the nodes.
    pub level: usize,
}

/// What a prune would remove.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Removal {
    /// The steps, in order.
    pub steps: Vec<StepId>,
    /// How many would be left.
    pub kept: usize,
    /// How many each trainer would lose.
    pub per_trainer: BTreeMap<String, usize>,
    /// How many stretches of removed steps had a kept step directly before or after them.
    pub chains_cut: usize,
    /// Such as that most of the knowledge would go.
    pub warnings: Vec<String>,
}

impl Knowledge {
    /// What [`Edit::Prune`](crate::Edit::Prune) would remove.
    pub fn plan_prune(&self, prune: &Prune) -> Result<Removal> {
        if *prune == Prune::default() {
            return Err(refusal("say what to prune: a selector, a least count or a look-ahead"));
        }
        let (mut goes, mut warnings) = (vec![true; self.len()], Vec::new());
        if let Some(text) = &prune.selector {
            let selector = Selector::parse(text, &self.profile)?;
            self.steps().zip(&mut goes).for_each(|(step, goes)| *goes = selector.selects(step));
            warnings.extend(self.doubts(&selector));
        }
        if let Some(Rare { min_count, level }) = prune.rare {
            spare_nodes(&self.graph_for(level, &prune.rare_by)?, &mut goes, |steps| steps.len() >= min_count);
        }
        if let Some(look) = &prune.doomed {
            if !((1..=limits::HISTORY).contains(&look.within) && look.share > 0.0 && look.share <= 1.0) {
                let most = words::thousands(limits::HISTORY);
                return Err(refusal(format!(
                    "a look-ahead needs from 1 to {most} steps, and a share above 0 and at most 1"
                )));
            }
            let selector = Selector::parse(&look.reaches, &self.profile)?;
            let distances = self.distances_to(&selector);
            spare_nodes(&self.graph_for(look.level, &prune.doomed_by)?, &mut goes, |steps| {
                let bad = steps.iter().filter(|step| distances[step.index()] <= look.within).count();
                (bad as f64 / steps.len() as f64) < look.share
            });
            warnings.extend(self.doubts(&selector));
        }
        Ok(self.removal(&goes, warnings))
    }

    fn graph_for(&self, level: usize, by: &Option<Vec<String>>) -> Result<Graph> {
        let Some(names) = by else { return Graph::at_level(self, level) };
        let attributes =
            names.iter().map(|name| self.profile.attribute(name)).collect::<Result<BTreeSet<_>>>()?;
        Ok(Graph::over(self, &Vec::from_iter(attributes)))
    }

    /// For each step, after how many steps its take is in a selected situation, as far as its chain shows.
    pub(crate) fn distances_to(&self, selector: &Selector) -> Vec<usize> {
        let mut distances = vec![usize::MAX; self.len()];
        let mut next: Option<Step> = None;
        for step in (0..self.len()).rev().map(|place| self.step_at(StepId::from_index(place))) {
            distances[step.id().index()] = match next.filter(|next| next.follows()) {
                next if selector.selects_reached(step, next) => 1,
                Some(next) => distances[next.id().index()].saturating_add(1),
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
            let at_border = step.follows() && goes[place] != goes[place - 1];
            // A stretch has up to two borders, and counts once.
            chains_cut += usize::from(at_border && (goes[place] || !counted));
            counted = goes[place] && (at_border || (counted && step.follows()));
            if goes[place] {
                steps.push(step.id());
                *lost.entry(step.trainer()).or_default() += 1;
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
        let per_trainer = lost.into_iter().map(|(name, steps)| (name.to_owned(), steps)).collect();
        Removal { steps, kept, per_trainer, chains_cut, warnings }
    }
}

fn spare_nodes(graph: &Graph, goes: &mut [bool], is_spared: impl Fn(&[StepId]) -> bool) {
    let nodes = graph.action_node_ids().map(|node| graph.steps_of(node));
    nodes.filter(|steps| is_spared(steps)).flatten().for_each(|step| goes[step.index()] = false);
}

fn grouping(level: usize, by: &Option<Vec<String>>) -> String {
    match by {
        Some(names) if names.is_empty() => "by action alone".to_owned(),
        Some(names) => format!("by {}", words::list(names)),
        None => format!("at level {level}"),
    }
}

impl fmt::Display for Prune {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rare = self.rare.map(|rare| {
            format!(
                "action nodes with a count under {} {}",
                rare.min_count,
                grouping(rare.level, &self.rare_by)
            )
        });
        let doomed = self.doomed.as_ref().map(|LookAhead { reaches, within, share, level }| {
            let (share, within) = (100.0 * share, words::count(*within, "step"));
            let nodes = grouping(*level, &self.doomed_by);
            format!("action nodes {nodes} where {share:.0}% or more reach {reaches} within {within}")
        });
        f.write_str(
            &[self.selector.clone(), rare, doomed].into_iter().flatten().collect::<Vec<_>>().join(", among "),
        )
    }
}
