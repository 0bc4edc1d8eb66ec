//! What a user has pointed at, held by content so that it means the same after an edit or at another level.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{completion::with_terms, query::query};
use crate::base::error::{Error, ErrorKind, Result};
use crate::model::edit::{Edit, Prune};
use crate::model::graph::{ActionNodeId, Graph, SituationId};
use crate::model::knowledge::{Knowledge, StepId};
use crate::model::profile::Profile;
use crate::model::selector::{Selector, enclosed};

/// A part of a graph that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    /// The steps that start from a situation.
    Situation(SituationId),
    /// An action node's steps.
    Action(ActionNodeId),
    /// Those of them that had one outcome, which is `None` for *end*. Of a held action, the last step of each run.
    Transition(ActionNodeId, Option<SituationId>),
}

/// The steps of one pick, search or prune, and how to find them again.
#[derive(Clone, Debug, Default, PartialEq)]
struct Picked {
    /// Says what it is. It need not parse, so no edit goes by it.
    selector: String,
    /// Select exactly its steps.
    exact: Vec<String>,
    steps: Vec<StepId>,
    /// The attributes of the graph that it is a part of.
    attributes: Option<Vec<usize>>,
    prune: Option<Prune>,
}

impl Picked {
    fn new(graph: &Graph, pick: Pick) -> Self {
        match pick {
            Pick::Situation(id) => {
                let steps = graph.actions_of(id).flat_map(|node| graph.steps_of(node)).copied().collect();
                Self::in_graph(graph, graph.selector_of_situation(id), steps)
            }
            Pick::Action(node) => {
                Self::in_graph(graph, graph.selector_of_node(node), graph.steps_of(node).to_vec())
            }
            Pick::Transition(node, outcome) => Self::transition(graph, node, outcome),
        }
    }

    fn transition(graph: &Graph, node: ActionNodeId, outcome: Option<SituationId>) -> Self {
        let mut steps = graph.steps_of(node).to_vec();
        steps.retain(|&step| graph.outcome_of(step) == outcome);
        let with_outcome = steps.len();
        steps.retain(|&step| graph.ends_run(step));
        let mut pick = Self::in_graph(graph, graph.selector_of_node(node), steps);
        // No term says "ends its take" or "lets go of the action", so such steps go by their rows.
        let ending = match outcome {
            None => "the take ends",
            Some(_) if pick.steps.len() < with_outcome => "another action follows",
            Some(_) if graph.grouping.attributes.is_empty() => "the take goes on",
            Some(id) => {
                for term in graph.terms(id) {
                    pick.selector += &format!(" and outcome.{term}");
                }
                pick.exact = vec![pick.selector.clone()];
                return pick;
            }
        };
        pick.exact = by_rows(&graph.knowledge, &pick.selector, &pick.steps);
        pick.selector += &format!(" and {ending}");
        pick
    }

    fn in_graph(graph: &Graph, selector: String, steps: Vec<StepId>) -> Self {
        let attributes = Some(graph.grouping.attributes.to_vec());
        Self { exact: vec![selector.clone()], selector, steps, attributes, prune: None }
    }

    fn find_again(mut self, knowledge: &Knowledge) -> Option<Self> {
        if let Some(prune) = &self.prune {
            self.steps = knowledge.plan_prune(prune).ok()?.steps;
            return Some(self);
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
        rows.entry((step.origin.trainer.as_str(), step.origin.recording.as_str()))
            .or_default()
            .push(step.row.to_string());
    }
    let write = |((trainer, recording), rows): ((&str, &str), Vec<String>)| {
        let (trainer, recording) = (Selector::quote(trainer), Selector::quote(recording));
        format!("{selector} and trainer = {trainer} and recording = {recording} and row = {}", rows.join(","))
    };
    rows.into_iter().map(write).collect()
}

/// The steps of any number of picks, or of a search.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// All of them, in order.
    pub steps: Vec<StepId>,
    /// What it is in the words of a selector, if it is one search or pick. Only a search's is sure to parse.
    pub text: Option<String>,
    picks: Vec<Picked>,
}

impl Selection {
    /// Finding each pick again takes a pass over all steps.
    const MOST_KEPT: usize = 40;

    fn new(picks: impl IntoIterator<Item = Picked>) -> Self {
        let picks: Vec<Picked> = picks.into_iter().collect();
        let mut steps: Vec<StepId> = picks.iter().flat_map(|pick| &pick.steps).copied().collect();
        steps.sort_unstable();
        steps.dedup();
        let only = picks.first().filter(|pick| picks.len() == 1 && pick.prune.is_none());
        Self { steps, text: only.map(|pick| pick.selector.clone()), picks }
    }

    /// These parts of `graph`.
    pub fn of(graph: &Graph, picks: impl IntoIterator<Item = Pick>) -> Self {
        Self::new(picks.into_iter().map(|pick| Picked::new(graph, pick)))
    }

    /// The steps that a selector finds, or the name of an action, a value, a tag or a trainer. If there are none,
    /// the error says why.
    pub fn search(knowledge: &Knowledge, text: &str) -> Result<Self> {
        let search = query(text, knowledge)?;
        let (steps, selector) = (knowledge.select(&search), search.to_string());
        if steps.is_empty() {
            let doubt = knowledge.doubts(&search).into_iter().next();
            let cause = doubt.map_or("No step matches.".into(), |doubt| format!("Nothing found: {doubt}"));
            return Err(Error::new(ErrorKind::Argument, cause));
        }
        Ok(Self::new([Picked { exact: vec![selector.clone()], selector, steps, ..Picked::default() }]))
    }

    /// The steps that a prune would remove, for looking at. No selector stands for them, so no edit acts on them.
    pub fn pruned(knowledge: &Knowledge, prune: &Prune) -> Self {
        Self::new(Picked { prune: Some(prune.clone()), ..Picked::default() }.find_again(knowledge))
    }

    /// Those of its steps whose `field` has `value`, if it is one pick or search and there are any.
    pub fn narrowed(&self, knowledge: &Knowledge, field: &str, value: &str) -> Option<Self> {
        let narrow = |text: &String| format!("{} and {field} = {}", enclosed(text), Selector::quote(value));
        let (selector, exact) =
            (narrow(self.text.as_ref()?), self.picks[0].exact.iter().map(narrow).collect());
        Some(Self::new([Picked { selector, exact, ..Picked::default() }.find_again(knowledge)?]))
    }

    /// With `pick` added, or taken out if it was in. Picks from another graph or a search make way for it.
    #[must_use]
    pub fn toggled(&self, graph: &Graph, pick: Pick) -> Self {
        let pick = Picked::new(graph, pick);
        let mut picks = self.picks.clone();
        picks.retain(|old| *old != pick && old.attributes == pick.attributes);
        picks.extend((!self.picks.contains(&pick)).then_some(pick));
        Self::new(picks)
    }

    /// The same selection in other knowledge, without the picks that find nothing there. More than 40 picks are all dropped.
    #[must_use]
    pub fn found_in(&self, knowledge: &Knowledge) -> Self {
        let kept = if self.picks.len() <= Self::MOST_KEPT { &self.picks[..] } else { &[] };
        Self::new(kept.iter().filter_map(|pick| pick.clone().find_again(knowledge)))
    }

    /// Its `text`, with display names in place of values.
    pub fn description(&self, profile: &Profile) -> Option<String> {
        let named =
            |term: &str| Selector::parse(term, profile).map_or(term.to_owned(), |it| it.with_names(profile));
        Some(with_terms(self.text.as_ref()?, named))
    }

    /// Selectors for an edit of its steps. A pick that is part of another is left out, so that none is edited twice.
    pub fn selectors(&self) -> impl Iterator<Item = String> {
        let mut picks: Vec<&Picked> = self.picks.iter().collect();
        picks.sort_by_key(|pick| (Reverse(pick.steps.len()), pick.selector.len()));
        let mut covered = foldhash::HashSet::<StepId>::default();
        picks.retain(|pick| {
            let before = covered.len();
            covered.extend(&pick.steps);
            covered.len() > before
        });
        picks.into_iter().flat_map(|pick| pick.exact.clone())
    }

    /// The edits that forbid what it shows whenever the agent is in such a situation.
    ///
    /// They go by the current situation, not the stored one. Otherwise a coarser level would offer the same
    /// action from steps that were seen elsewhere. A transition to *end* is banned by its steps' rows.
    pub fn ban(&self, profile: &Profile) -> Vec<Edit> {
        let is_attribute = |term: &str| {
            let mut names =
                profile.attributes.iter().map(|attribute| Selector::quote_attribute(&attribute.name));
            names.any(|name| term.strip_prefix(&*name).is_some_and(|rest| rest.starts_with(' ')))
        };
        let as_ban = |selector: String| {
            let now = |term: &str| format!("{}{term}", if is_attribute(term) { "now." } else { "" });
            Edit::Ban(with_terms(&selector, now))
        };
        self.selectors().map(as_ban).collect()
    }
}
