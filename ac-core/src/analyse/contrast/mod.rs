//! Where two trainers differ most, beyond what chance and the situations that they met explain.
//!
//! The steps of both are sorted into groups of like situations (`groups`). For each action, `search` proposes the
//! conditions under which the trainers differ most within those groups, and `evidence` tests each against chance.

mod condition;
mod evidence;
mod groups;
mod sample;
mod search;

use std::fmt;

use serde::Serialize;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::{parallel, words};
use crate::model::knowledge::{Knowledge, StepId};
use crate::model::selector::Selector;
use sample::Sample;
use search::{Finding, Search};

const EXAMPLES: usize = 4;

/// The differences between two trainers' play.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contrast {
    /// The two trainers. Every pair of figures is in this order.
    pub trainers: [String; 2],
    /// How many steps each played. Authored steps are left out, and weights play no part.
    pub steps: [usize; 2],
    /// The strongest first: a large gap in a common situation.
    pub differences: Vec<Divergence>,
}

/// An action that one trainer chooses more often than the other in some situations. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Divergence {
    /// A selector of the situations. If they differ everywhere, it names only the two trainers.
    pub when: String,
    /// The attributes that `when` names.
    pub attributes: Vec<String>,
    /// The action.
    pub action: String,
    /// The share of each trainer's steps in those situations that have the action.
    pub shares: [f64; 2],
    /// How many steps each played in those situations.
    pub steps: [usize; 2],
    /// The first share less the second, when only like situations are compared.
    pub gap: f64,
    /// The standard error of `gap`.
    pub error: f64,
    /// The difference in words.
    pub sentence: String,
    /// A selector of the steps in which either trainer chose the action there.
    pub selector: String,
    /// A few moments of each: the keener trainer choosing the action, and the other choosing something else.
    #[serde(skip)]
    pub examples: [Vec<StepId>; 2],
}

impl Contrast {
    /// Compares two of the knowledge's trainers.
    pub fn new(knowledge: &Knowledge, trainers: [&str; 2], progress: &Progress) -> Result<Self> {
        check_trainers(knowledge, trainers)?;
        let sample = Sample::new(knowledge, trainers, progress)?;
        let search = Search::new(&sample);
        progress.start(sample.actions.len() as u64);
        let actions = (0..sample.actions.len()).map(|action| action as u8).collect();
        let mut findings = Vec::new();
        for found in parallel::map(actions, |action| progress.advance(1).map(|()| search.findings(action))) {
            findings.extend(found?);
        }
        findings.sort_by(|a, b| b.evidence.strength().total_cmp(&a.evidence.strength()));
        Ok(Self {
            trainers: trainers.map(str::to_owned),
            steps: [0, 1].map(|side| sample.points.iter().filter(|point| point.side == side).count()),
            differences: findings.iter().map(|found| Divergence::new(found, &sample, trainers)).collect(),
        })
    }
}

fn check_trainers(knowledge: &Knowledge, trainers: [&str; 2]) -> Result<()> {
    let known = knowledge.trainers();
    for name in trainers {
        let shown = words::excerpt(name);
        let cause = if !known.contains_key(name) {
            format!("there is no trainer `{shown}`{}", words::hint(name, known.keys().copied()))
        } else if knowledge.recordings().all(|origin| origin.trainer != name || origin.authored) {
            format!("the steps of `{shown}` were all authored, so there is no play to compare")
        } else if trainers[0] == trainers[1] {
            format!("`{shown}` is given twice: a contrast needs two different trainers")
        } else {
            continue;
        };
        return Err(Error::new(ErrorKind::Argument, cause));
    }
    Ok(())
}

impl Divergence {
    fn new(found: &Finding, sample: &Sample, trainers: [&str; 2]) -> Self {
        let Finding { condition, evidence, .. } = found;
        let action = sample.knowledge.action_name(sample.actions[usize::from(found.action)]);
        let both = format!("trainer = {},{}", Selector::quote(trainers[0]), Selector::quote(trainers[1]));
        let chosen = format!("action = {} and {both}", Selector::quote(action));
        let (opening, when, selector) = match condition.selector(sample.knowledge) {
            Some(when) => {
                let selector = format!("{when} and {chosen}");
                (format!("When {}", condition.in_words(sample.knowledge)), when, selector)
            }
            None => ("Overall".to_owned(), both, chosen),
        };
        let [first, second] = trainers.map(words::excerpt);
        let [ours, theirs] = evidence.shares.map(percent);
        let attributes = &sample.knowledge.profile().attributes;
        let label = words::excerpt(&sample.knowledge.profile().action_label(action));
        Self {
            when,
            attributes: condition.0.iter().map(|term| attributes[term.attribute].name.clone()).collect(),
            action: action.to_owned(),
            shares: evidence.shares,
            steps: evidence.steps,
            gap: evidence.gap,
            error: evidence.error,
            sentence: format!("{opening}, {first} chooses {label} {ours} of the time and {second} {theirs}."),
            selector,
            examples: [0, 1].map(|side| examples(found, sample, side)),
        }
    }
}

/// A committed move among single frames has a small share, which whole percents would hide.
fn percent(share: f64) -> String {
    let decimals = usize::from(share > 0.0 && share < 0.03);
    format!("{:.decimals$}%", share * 100.0)
}

/// Steps spread evenly through one trainer's play, each from another run.
fn examples(found: &Finding, sample: &Sample, side: u8) -> Vec<StepId> {
    let is_keener = (found.evidence.gap > 0.0) == (side == 0);
    let mut fitting = Vec::new();
    for (place, point) in sample.points.iter().enumerate() {
        let is_typical = (point.action == found.action) == is_keener;
        if point.side == side && is_typical && found.condition.holds(sample, place) {
            fitting.push(point);
        }
    }
    fitting.dedup_by_key(|point| point.run);
    let count = fitting.len().min(EXAMPLES);
    (0..count).map(|number| fitting[(2 * number + 1) * fitting.len() / (2 * count)].step).collect()
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence)
    }
}
