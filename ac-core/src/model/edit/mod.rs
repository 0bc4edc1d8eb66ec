//! Edits: changes to knowledge as values. They select by content, so they can be applied again after more training.

mod applying;
mod author;
mod blend;
pub(crate) mod borrowing;
mod carry;
mod derive;
mod effect;
mod entry;
mod file;
mod listed;
mod names;
pub(crate) mod parameters;
mod prune;
mod trainers;

use std::{collections::BTreeMap, fmt};

pub use applying::Applied;
pub use author::{AuthoredStep, Sequence};
pub(crate) use entry::{Change, Entry, UNLISTED, put_in_order};
pub use listed::ListedEdit;
pub use prune::{LookAhead, NodesBy, Prune, Rare, Removal};

use crate::base::error::{Error, ErrorKind};
use crate::base::words;
use crate::model::knowledge::REMOVED;
use crate::model::profile::Profile;
use crate::model::selector::Scope;

/// One change to knowledge. Selectors are kept as text, and read when the edit is applied.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Deletes the selected steps, and cuts chains there. Coarser exact levels may still offer the action from elsewhere.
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
    /// Gives a trainer another name, which their later play gets too.
    RenameTrainer {
        /// The name that they have.
        from: String,
        /// The new one.
        to: String,
    },
    /// An edit that picks steps, for some of the play alone. [`Knowledge::edits`](crate::Knowledge::edits) gives these.
    Scoped(Box<Self>, Scope),
    /// An edit that [`Knowledge::apply_all`](crate::Knowledge::apply_all) applies even if the knowledge has had it before.
    Again(Box<Self>),
}

fn refusal(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Edit, cause)
}

impl Edit {
    /// The same edit with the attributes spelled out wherever it gives an abstraction level's number, since
    /// under another profile that number means other attributes. Display names become values, as they may change too.
    #[must_use]
    pub(crate) fn pinned(&self, profile: &Profile) -> Self {
        let mut pinned = match self {
            Self::Prune(prune) => Self::Prune(prune.spelled_out(profile, 1)),
            Self::Scoped(edit, scope) => return Self::Scoped(Box::new(edit.pinned(profile)), scope.clone()),
            Self::Again(edit) => return Self::Again(Box::new(edit.pinned(profile))),
            other => other.clone(),
        };
        pinned.replace_names(profile);
        pinned
    }

    /// If it gives an abstraction level by a number that means other attributes under each profile, the same edit with
    /// this profile's attributes in the number's place.
    pub fn without_level_numbers(&self, profile: &Profile) -> Option<Self> {
        matches!(self.clone().unwrapped().0, Self::Prune(prune) if prune.spelled_out(profile, 1) != prune)
            .then(|| self.pinned(profile))
    }

    /// The edit within any that wrap it, and its scope.
    pub(crate) fn unwrapped(self) -> (Self, Scope) {
        match self {
            Self::Scoped(edit, scope) => (edit.unwrapped().0, scope),
            Self::Again(edit) => edit.unwrapped(),
            edit => (edit, Scope::default()),
        }
    }

    /// The sequence that it adds, if it is that kind of edit.
    pub(crate) fn added(&self) -> Option<&Sequence> {
        if let Self::Add(sequence) = self { Some(sequence) } else { None }
    }

    pub(crate) fn takes_scope(&self) -> bool {
        matches!(self, Self::Remove(_) | Self::Reweight { .. } | Self::Ban(_) | Self::Prune(_))
    }

    /// If it treats each step by itself: the selector of those that it changes, and the factor for their weights.
    pub(crate) fn rule(&self) -> Option<(&String, f64)> {
        match self {
            Self::Remove(selector)
            | Self::Prune(Prune { selector: Some(selector), rare: None, doomed: None, .. }) => {
                Some((selector, REMOVED))
            }
            Self::Reweight { selector, by } => Some((selector, *by)),
            _ => None,
        }
    }

    /// The text of each selector in it.
    pub(crate) fn selectors(&self) -> impl Iterator<Item = &String> {
        let (first, second) = match self {
            Self::Remove(selector) | Self::Ban(selector) | Self::Reweight { selector, .. } => {
                (Some(selector), None)
            }
            Self::Prune(prune) => (prune.selector.as_ref(), prune.doomed.as_ref().map(|look| &look.reaches)),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    pub(crate) fn selectors_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let (first, second) = match self {
            Self::Remove(selector) | Self::Ban(selector) | Self::Reweight { selector, .. } => {
                (Some(selector), None)
            }
            Self::Prune(prune) => {
                (prune.selector.as_mut(), prune.doomed.as_mut().map(|look| &mut look.reaches))
            }
            _ => (None, None),
        };
        first.into_iter().chain(second)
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
            Self::Add(sequence) => {
                write!(f, "add `{}` ({})", sequence.name, words::count(sequence.steps.len(), "step"))
            }
            Self::Prune(prune) => write!(f, "prune {prune}"),
            Self::Share(shares) => write!(f, "share {}", list_shares(shares)),
            Self::Blend(shares) if shares.is_empty() => f.write_str("take the blend away"),
            Self::Blend(shares) => write!(f, "blend {}", list_shares(shares)),
            Self::Generalize { drop } => write!(f, "generalize by dropping {}", words::list(drop)),
            Self::DropTrainer(name) => write!(f, "take out trainer {name}"),
            Self::RenameTrainer { from, to } => write!(f, "rename trainer {from} to {to}"),
            Self::Scoped(edit, scope) => write!(f, "{edit}{}", entry::for_whom(scope)),
            Self::Again(edit) => edit.fmt(f),
        }
    }
}
