//! Edits: changes to knowledge as values. They select by content, so they can be applied again after more training.

mod author;
mod blend;
#[cfg_attr(not(feature = "tools"), allow(dead_code, reason = "a game never relearns"))]
mod carry;
#[cfg_attr(not(feature = "tools"), allow(dead_code, reason = "a game never relearns"))]
mod derive;
mod file;
#[cfg_attr(not(feature = "tools"), allow(dead_code, reason = "a game never relearns"))]
mod listed;
mod names;
pub(crate) mod parameters;
mod prune;

use std::{collections::BTreeMap, fmt};

pub use author::{AuthoredStep, Sequence};
pub use listed::ListedEdit;
pub use prune::{LookAhead, Prune, Rare, Removal};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words;
use crate::model::knowledge::{Knowledge, Step, StepId, Weight};
use crate::model::profile::Profile;
use crate::model::selector::Selector;

/// One change to knowledge. Selectors are kept as text, and read when the edit is applied.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Deletes the selected steps, and cuts chains there. Coarser levels may still offer the action from elsewhere.
    Remove(String),
    /// Multiplies the selected steps' weights.
    Reweight {
        /// Which steps.
        selector: String,
        /// A factor above 0.
        by: f64,
    },
    /// Adds a reject filter, which holds at every confidence level.
    Ban(String),
    /// Takes a ban away again.
    Unban(String),
    /// Adds steps written by hand.
    Add(Sequence),
    /// Removes steps that are selected, rare, or end badly.
    Prune(Prune),
    /// Divides the named trainers' combined weight between them in these proportions.
    Share(BTreeMap<String, f64>),
    /// Takes attributes out for good.
    Generalize {
        /// Their names.
        drop: Vec<String>,
    },
    /// Takes a trainer out as if never merged, so that, unlike removed steps, they can be merged in again.
    DropTrainer(String),
    /// Has the named trainers take turns at playing, in these proportions. It replaces any earlier blend.
    Blend(BTreeMap<String, f64>),
    /// Like [`Add`](Self::Add), for steps that give numbers for axes or parameters.
    AddWithParameters {
        /// The steps.
        sequence: Sequence,
        /// For each of them, its numbers by the name of an axis or of a column.
        parameters: Vec<BTreeMap<String, f64>>,
    },
}

/// The result of an edit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Applied {
    /// The edited knowledge. [`Undo::between`](crate::Undo::between) gives the way back.
    pub knowledge: Knowledge,
    /// How many steps the edit selected or added.
    pub selected: usize,
    /// What the designer should know, such as that it selected nothing.
    pub warnings: Vec<String>,
}

fn refusal(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Edit, cause)
}

fn positive(number: f64, what: &str) -> Result<f64> {
    match number > 0.0 && number.is_finite() {
        true => Ok(number),
        false => Err(refusal(format!(
            "{what} must be above 0, not {number}; to be rid of steps, remove or ban them"
        ))),
    }
}

impl Knowledge {
    /// What each edit gives, when applied to the result of the one before it. An error names the edit by its number.
    pub fn apply_all(&self, edits: &[Edit]) -> Result<Vec<Applied>> {
        let mut all = Vec::<Applied>::new();
        for (number, edit) in (1..).zip(edits) {
            let applied = all.last().map_or(self, |last| &last.knowledge).apply(edit);
            all.push(applied.map_err(|error| error.at(format_args!("edit {number}")))?);
        }
        Ok(all)
    }

    /// The knowledge after an edit, which it [remembers](Self::edits).
    pub fn apply(&self, edit: &Edit) -> Result<Applied> {
        let applied = self.changed_by(edit)?;
        Ok(Applied { knowledge: applied.knowledge.with_edit_list(self.edit_list_with(edit)), ..applied })
    }

    fn changed_by(&self, edit: &Edit) -> Result<Applied> {
        match edit {
            Edit::Remove(text) => {
                let selector = Selector::parse(text, &self.profile)?;
                let knowledge = self.keep(|step| !selector.selects(step));
                let selected = self.len() - knowledge.len();
                Ok(Applied { knowledge, selected, warnings: self.misses(&selector, selected) })
            }
            Edit::Reweight { selector, by } => {
                let (selector, by) = (Selector::parse(selector, &self.profile)?, positive(*by, "`by`")?);
                let mut applied = self.reweighted(|step| selector.selects(step).then_some(by))?;
                applied.warnings.extend(self.misses(&selector, applied.selected));
                Ok(applied)
            }
            Edit::Ban(text) => self.with_ban(text, true),
            Edit::Unban(text) => self.with_ban(text, false),
            Edit::Add(sequence) => self.with_sequence(sequence, &[]),
            Edit::AddWithParameters { sequence, parameters } => self.with_sequence(sequence, parameters),
            Edit::Prune(prune) => {
                let Removal { steps, warnings, .. } = self.plan_prune(prune)?;
                Ok(Applied { knowledge: self.without(&steps), selected: steps.len(), warnings })
            }
            Edit::Share(shares) => self.shared(shares),
            Edit::Blend(shares) => self.blended(shares),
            Edit::Generalize { drop } => self.generalized(drop),
            Edit::DropTrainer(name) => {
                let tracks = self.tracks.iter().filter(|track| track.origin.trainer != *name);
                let knowledge = self.with_tracks(tracks.cloned().collect())?;
                let selected = self.len() - knowledge.len();
                Ok(Applied {
                    knowledge,
                    selected,
                    warnings: (selected == 0).then(|| self.no_trainer(name)).into_iter().collect(),
                })
            }
        }
    }

    /// The knowledge without these steps.
    pub fn without(&self, steps: &[StepId]) -> Self {
        let mut steps = steps.to_vec();
        steps.sort_unstable();
        steps.dedup();
        let mut doomed = steps.iter().peekable();
        self.keep(|step| doomed.next_if_eq(&&step.id()).is_none())
    }

    /// What to say about a selector that picked `selected` steps.
    fn misses(&self, selector: &Selector, selected: usize) -> Vec<String> {
        let nothing = (selected == 0).then(|| format!("`{selector}` selects nothing"));
        nothing.into_iter().chain(self.doubts(selector)).collect()
    }

    fn no_trainer(&self, name: &str) -> String {
        format!("there is no trainer `{name}`{}", words::hint(name, self.trainers().into_keys()))
    }

    fn reweighted(&self, factor: impl Fn(Step) -> Option<f64>) -> Result<Applied> {
        let (mut selected, mut bounded) = (0, 0);
        let tracks = self.rewritten(|step| {
            let Some(factor) = factor(step) else { return Some(step.record.weight) };
            let (weight, at_bound) = step.record.weight.times(factor);
            selected += 1;
            bounded += usize::from(at_bound);
            Some(weight)
        });
        let warning = (bounded > 0).then(|| {
            let (steps, least, most) =
                (words::count(bounded, "step"), Weight::LEAST.to_f64(), Weight::MOST.to_f64());
            format!("{steps} stopped at the bounds of a weight, {least:.6} and {most}")
        });
        Ok(Applied {
            knowledge: self.with_tracks(tracks)?,
            selected,
            warnings: warning.into_iter().collect(),
        })
    }

    fn with_ban(&self, text: &str, banned: bool) -> Result<Applied> {
        let selector = Selector::parse_filter(text, &self.profile)?;
        let mut bans = self.bans.clone();
        bans.retain(|ban| *ban != selector);
        let has_effect = banned || bans.len() < self.bans.len();
        let selected = self.steps().filter(|&step| has_effect && selector.selects(step)).count();
        let warnings = match banned {
            true => self.misses(&selector, selected),
            false if !has_effect => vec![format!("there is no ban `{selector}`")],
            false => Vec::new(),
        };
        bans.extend(banned.then_some(selector));
        let knowledge =
            Self::arranged(self.profile.clone(), self.vocabulary.clone(), self.tracks.clone(), bans);
        Ok(Applied { knowledge, selected, warnings })
    }

    fn shared(&self, shares: &BTreeMap<String, f64>) -> Result<Applied> {
        let trainers = self.trainers();
        let (mut weight, mut whole) = (0.0, 0.0);
        for (name, &share) in shares {
            weight += trainers.get(name.as_str()).ok_or_else(|| refusal(self.no_trainer(name)))?.weight;
            whole += positive(share, &format!("the share of `{name}`"))?;
        }
        let factor = |(name, share): (&String, &f64)| share / whole * weight / trainers[name.as_str()].weight;
        let factors: BTreeMap<&str, f64> =
            shares.iter().map(|share| (share.0.as_str(), factor(share))).collect();
        let mut applied = self.reweighted(|step| factors.get(step.trainer()).copied())?;
        if shares.len() < 2 {
            applied.warnings.push(
                "shares divide the named trainers' weight, so naming only one changes nothing".to_owned(),
            );
        }
        Ok(applied)
    }

    fn generalized(&self, names: &[String]) -> Result<Applied> {
        let dropped = names.iter().map(|name| self.profile.attribute(name)).collect::<Result<Vec<_>>>()?;
        let (profile, mut warnings) = self.profile.without(&dropped)?;
        let mut bans = Vec::new();
        for ban in &self.bans {
            match ban.attributes().find(|attribute| dropped.contains(attribute)) {
                Some(lost) => {
                    let name = &self.profile.attributes()[lost].name;
                    warnings.push(format!("the ban `{ban}` names `{name}`, so it was removed"));
                }
                None => bans.push(Selector::parse_filter(&ban.to_string(), &profile)?),
            }
        }
        let (vocabulary, tracks) = self.translated(&profile, None)?;
        Ok(Applied {
            knowledge: Self::arranged(profile, vocabulary, tracks, bans),
            selected: self.len(),
            warnings,
        })
    }
}

impl Edit {
    /// The same edit with the attributes spelled out wherever it gives an abstraction level's number, since
    /// under another profile that number means other attributes. Display names become values, as they may change too.
    #[must_use]
    pub fn pinned(&self, profile: &Profile) -> Self {
        let mut pinned = match self {
            Self::Prune(prune) => Self::Prune(prune.pinned(profile)),
            other => other.clone(),
        };
        pinned.replace_names(profile);
        pinned
    }

    /// The edit that keeps only the attributes of one abstraction level.
    pub fn generalize_to(knowledge: &Knowledge, level: usize) -> Result<Self> {
        let profile = knowledge.profile();
        let kept = &profile.abstractions()[profile.abstraction(&level.to_string())?].attributes;
        let dropped = profile.attributes().iter().enumerate().filter(|(place, _)| !kept.contains(place));
        Ok(Self::Generalize { drop: dropped.map(|(_, attribute)| attribute.name.clone()).collect() })
    }
}

fn list_shares(shares: &BTreeMap<String, f64>) -> String {
    words::list(shares.iter().map(|(name, share)| format!("{name} {share}")))
}

/// One line for a history or a report.
impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Remove(selector) => write!(f, "remove {selector}"),
            Self::Reweight { selector, by } => write!(f, "reweight {selector} by {by}"),
            Self::Ban(selector) => write!(f, "ban {selector}"),
            Self::Unban(selector) => write!(f, "unban {selector}"),
            Self::Add(sequence) | Self::AddWithParameters { sequence, .. } => {
                write!(f, "add `{}` ({})", sequence.name, words::count(sequence.steps.len(), "step"))
            }
            Self::Prune(prune) => write!(f, "prune {prune}"),
            Self::Share(shares) => write!(f, "share {}", list_shares(shares)),
            Self::Blend(shares) if shares.is_empty() => f.write_str("take the blend away"),
            Self::Blend(shares) => write!(f, "blend {}", list_shares(shares)),
            Self::Generalize { drop } => write!(f, "generalize by dropping {}", words::list(drop)),
            Self::DropTrainer(name) => write!(f, "take out trainer {name}"),
        }
    }
}
