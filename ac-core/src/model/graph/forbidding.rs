//! Which steps the bans and the profile's reject filters forbid. A graph marks both alike, as *banned*.
//!
//! A step is judged with the agent in that step's own situation. A `repeats` filter depends on what the agent has just
//! done, and a weak one yields when nothing else is left, so neither forbids a step.

use std::fmt;

use serde::Serialize;

use super::{ActionNodeId, Graph};
use crate::base::symbol::Symbol;
use crate::base::words;
use crate::model::knowledge::{Knowledge, Step, StepId};
use crate::model::profile::{Rule, Verdict};
use crate::model::selector::Selector;

/// A ban or a reject filter that forbids some of the steps asked about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Prohibition {
    /// The name of the profile's filter, or `None` for a ban.
    pub filter: Option<String>,
    /// What it rejects, with display names.
    pub selector: String,
    /// How many of the steps it forbids.
    pub steps: usize,
}

impl fmt::Display for Prohibition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = words::count(self.steps, "step");
        match &self.filter {
            Some(name) => write!(f, "The profile's filter “{}” forbids {steps}", words::excerpt(name)),
            None => write!(f, "The ban “{}” forbids {steps}", words::excerpt(&self.selector)),
        }
    }
}

/// The selectors of some knowledge's reject filters and bans, each with its place in [`Knowledge::filters`].
#[derive(Clone, Debug)]
pub(crate) struct Forbidden(Vec<(usize, Selector)>);

impl Forbidden {
    pub(crate) fn of(knowledge: &Knowledge) -> Self {
        let mut selectors = Vec::new();
        for (place, filter) in knowledge.filters().into_iter().enumerate() {
            if let (Verdict::Reject, Rule::When(selector)) = (filter.verdict, filter.rule) {
                selectors.push((place, selector));
            }
        }
        Self(selectors)
    }

    pub(crate) fn contains(&self, step: Step) -> bool {
        self.0.iter().any(|(_, selector)| forbids(selector, step))
    }
}

fn forbids(selector: &Selector, step: Step) -> bool {
    selector.selects(step) && selector.selects_in(step, &step.situation().symbols().collect::<Vec<Symbol>>())
}

impl Graph {
    /// The reject filters, and then the bans, that forbid any of `steps`.
    pub(crate) fn prohibitions(&self, steps: &[StepId]) -> Vec<Prohibition> {
        let profile = self.knowledge.profile();
        let prohibition = |(place, selector): &(usize, Selector)| {
            let known = steps.iter().filter_map(|&id| self.knowledge.step(id));
            let steps = known.filter(|&step| forbids(selector, step)).count();
            (steps > 0).then(|| Prohibition {
                filter: profile.filters.get(*place).map(|filter| filter.name.clone()),
                selector: selector.with_names(profile),
                steps,
            })
        };
        self.forbidden.0.iter().filter_map(prohibition).collect()
    }

    /// Those that forbid any of an action node's steps.
    pub fn prohibitions_of(&self, id: ActionNodeId) -> Vec<Prohibition> {
        let node = &self.action_nodes[id.index()];
        if node.allowed_weight < node.weight { self.prohibitions(self.steps_of(id)) } else { Vec::new() }
    }
}
