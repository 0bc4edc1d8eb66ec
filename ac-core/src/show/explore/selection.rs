//! What a user has pointed at, held by content so that it means the same after an edit or at another level.

use std::{cmp::Reverse, collections::BTreeMap};

use super::completion::terms;
use crate::base::error::Result;
use crate::model::edit::{Edit, Prune};
use crate::model::graph::{ActionNodeId, Forbidden, Graph, SituationId};
use crate::model::knowledge::{Knowledge, StepId};
use crate::model::profile::Profile;
use crate::model::selector::Selector;

/// One thing pointed at: a situation, an action node, a transition, or whatever a selector finds.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    /// Says what it is. It need not parse, so no edit goes by it.
    selector: String,
    /// Select exactly its steps.
    exact: Vec<String>,
    steps: Vec<StepId>,
    /// The attributes of the graph that it is a part of.
    attributes: Option<Vec<usize>>,
    prune: Option<Prune>,
}

impl Pick {
    /// The steps that start from a situation.
    pub fn situation(graph: &Graph, id: SituationId) -> Self {
        let steps = graph.actions_of(id).flat_map(|node| graph.steps_of(node)).copied().collect();
        Self::in_graph(graph, graph.selector_of_situation(id), steps)
    }

    /// An action node's steps.
    pub fn action_node(graph: &Graph, node: ActionNodeId) -> Self {
        Self::in_graph(graph, graph.selector_of_node(node), graph.steps_of(node).to_vec())
    }

    /// The steps of an action node that had one outcome, which is `None` for *end*. Of a held action, the
    /// last step of each run.
    pub fn transition(graph: &Graph, node: ActionNodeId, outcome: Option<SituationId>) -> Self {
        let mut steps = graph.steps_of(node).to_vec();
        steps.retain(|&step| graph.outcome_of(step) == outcome);
        let with_outcome = steps.len();
        steps.retain(|&step| graph.ends_run(step));
        let mut pick = Self::in_graph(graph, graph.selector_of_node(node), steps);
        // No term says "ends its take" or "lets go of the action", so such steps go by their rows.
        let ending = match outcome {
            None => "the take ends",
            Some(_) if pick.steps.len() < with_outcome => "another action follows",
            Some(_) if graph.attributes().is_empty() => "the take goes on",
            Some(id) => {
                for term in graph.terms(id) {
                    pick.selector += &format!(" and outcome.{term}");
                }
                pick.exact = vec![pick.selector.clone()];
                return pick;
            }
        };
        pick.exact = by_rows(graph.knowledge(), &pick.selector, &pick.steps);
        pick.selector += &format!(" and {ending}");
        pick
    }

    /// The steps that a selector finds.
    pub fn search(knowledge: &Knowledge, text: &str) -> Result<Self> {
        let selector = Selector::parse(text, knowledge.profile())?;
        let (steps, selector) = (knowledge.select(&selector), selector.to_string());
        Ok(Self { exact: vec![selector.clone()], selector, steps, attributes: None, prune: None })
    }

    /// The steps that a prune would remove, for looking at. No selector stands for them, so no edit acts on them.
    pub fn pruned(knowledge: &Knowledge, prune: &Prune) -> Result<Self> {
        let (steps, prune) = (knowledge.plan_prune(prune)?.steps, Some(prune.clone()));
        Ok(Self { selector: String::new(), exact: Vec::new(), steps, attributes: None, prune })
    }

    fn in_graph(graph: &Graph, selector: String, steps: Vec<StepId>) -> Self {
        Self {
            exact: vec![selector.clone()],
            selector,
            steps,
            attributes: Some(graph.attributes().to_vec()),
            prune: None,
        }
    }

    /// Those of its steps whose `field` has `value`, if there are any.
    pub fn narrowed(&self, knowledge: &Knowledge, field: &str, value: &str) -> Option<Self> {
        let narrow = |text: &String| format!("{text} and {field} = {}", Selector::quote(value));
        let (selector, exact) = (narrow(&self.selector), self.exact.iter().map(narrow).collect());
        Self { selector, exact, steps: Vec::new(), attributes: None, prune: None }.find_again(knowledge)
    }

    /// What it is, in the words of a selector. For reading only: no term says that a step ends its take.
    pub fn description(&self) -> &str {
        &self.selector
    }

    /// The same, with display names in place of values.
    pub fn named_description(&self, profile: &Profile) -> String {
        let mut named = Vec::new();
        for term in terms(&self.selector) {
            named.push(Selector::parse(term, profile).map_or(term.to_owned(), |it| it.with_names(profile)));
        }
        named.join(" and ")
    }

    fn find_again(mut self, knowledge: &Knowledge) -> Option<Self> {
        if let Some(prune) = &self.prune {
            return Self::pruned(knowledge, prune).ok();
        }
        let found =
            self.exact.iter().map(|text| Ok(knowledge.select(&Selector::parse(text, knowledge.profile())?)));
        self.steps = found.collect::<Result<Vec<_>>>().ok()?.concat();
        (!self.steps.is_empty()).then_some(self)
    }
}

fn by_rows(knowledge: &Knowledge, selector: &str, steps: &[StepId]) -> Vec<String> {
    let mut rows = BTreeMap::<_, Vec<String>>::new();
    for step in steps.iter().filter_map(|&id| knowledge.step(id)) {
        rows.entry((step.trainer(), step.recording())).or_default().push(step.row().to_string());
    }
    let write = |((trainer, recording), rows): ((&str, &str), Vec<String>)| {
        let (trainer, recording) = (Selector::quote(trainer), Selector::quote(recording));
        format!("{selector} and trainer = {trainer} and recording = {recording} and row = {}", rows.join(","))
    };
    rows.into_iter().map(write).collect()
}

/// Any number of picks, and the edits that act on them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    picks: Vec<Pick>,
    steps: Vec<StepId>,
}

impl Selection {
    /// Finding each pick again takes a pass over all steps.
    const MOST_KEPT: usize = 40;

    /// `picks`, which must be one search or parts of one graph.
    pub fn of(picks: impl IntoIterator<Item = Pick>) -> Self {
        let picks: Vec<Pick> = picks.into_iter().collect();
        let mut steps: Vec<StepId> = picks.iter().flat_map(|pick| &pick.steps).copied().collect();
        steps.sort_unstable();
        steps.dedup();
        Self { picks, steps }
    }

    /// With `pick` added, or taken out if it was in. Picks from another graph or a search make way for it.
    #[must_use]
    pub fn toggled(&self, pick: Pick) -> Self {
        let was_in = self.picks.contains(&pick);
        let others = self
            .picks
            .iter()
            .filter(|old| **old != pick && old.attributes.is_some() && old.attributes == pick.attributes);
        let others: Vec<Pick> = others.cloned().collect();
        Self::of(others.into_iter().chain((!was_in).then_some(pick)))
    }

    /// The same selection in other knowledge, without the picks that find nothing there. More than 40 picks are all dropped.
    #[must_use]
    pub fn found_in(&self, knowledge: &Knowledge) -> Self {
        let kept = if self.picks.len() <= Self::MOST_KEPT { &self.picks[..] } else { &[] };
        Self::of(kept.iter().filter_map(|pick| pick.clone().find_again(knowledge)))
    }

    /// What was pointed at.
    pub fn picks(&self) -> &[Pick] {
        &self.picks
    }

    /// All their steps, in order.
    pub fn steps(&self) -> &[StepId] {
        &self.steps
    }

    /// The picks that are not part of another, so that no edit reaches a step twice.
    fn outermost(&self) -> Vec<&Pick> {
        let mut picks: Vec<&Pick> = self.picks.iter().filter(|pick| pick.prune.is_none()).collect();
        picks.sort_by_key(|pick| (Reverse(pick.steps.len()), pick.selector.len()));
        let mut covered = foldhash::HashSet::<StepId>::default();
        picks.retain(|pick| {
            let before = covered.len();
            covered.extend(&pick.steps);
            covered.len() > before
        });
        picks
    }

    fn exact(&self) -> impl Iterator<Item = String> {
        self.outermost().into_iter().flat_map(|pick| pick.exact.clone())
    }

    /// The edits that delete its steps.
    pub fn remove(&self) -> Vec<Edit> {
        self.exact().map(Edit::Remove).collect()
    }

    /// The edits that multiply its steps' weights.
    pub fn reweight(&self, by: f64) -> Vec<Edit> {
        self.exact().map(|selector| Edit::Reweight { selector, by }).collect()
    }

    /// The edits that forbid what it shows whenever the agent is in such a situation.
    ///
    /// They go by the current situation, not the stored one. Otherwise a coarser level would offer the same
    /// action from steps that were seen elsewhere. A transition to *end* is banned by its steps' rows.
    pub fn ban(&self, profile: &Profile) -> Vec<Edit> {
        let is_attribute = |term: &str| {
            let mut names =
                profile.attributes().iter().map(|attribute| Selector::quote_attribute(&attribute.name));
            names.any(|name| term.strip_prefix(&*name).is_some_and(|rest| rest.starts_with(' ')))
        };
        let as_ban = |selector: String| {
            let now = |term: &str| format!("{}{term}", if is_attribute(term) { "now." } else { "" });
            Edit::Ban(terms(&selector).into_iter().map(now).collect::<Vec<_>>().join(" and "))
        };
        self.exact().map(as_ban).collect()
    }
}

/// For each step, whether a ban or a reject filter forbids it when the agent is in that step's own situation.
pub fn banned_steps(knowledge: &Knowledge) -> Vec<bool> {
    let forbidden = Forbidden::of(knowledge);
    knowledge.steps().map(|step| forbidden.contains(step)).collect()
}
