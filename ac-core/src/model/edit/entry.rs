//! One entry on the list of edits that knowledge remembers.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    sync::Arc,
};

use super::Edit;
use crate::base::{hash, words};
use crate::model::knowledge::{Mark, RecordingHash, marks};
use crate::model::profile::Profile;
use crate::model::selector::syntax::Operator;
use crate::model::selector::{Scope, Selector};

/// What the list says of the changes in a file that had no list.
pub(crate) const UNLISTED: &str = "earlier changes to steps or weights, which were not listed";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub(crate) change: Change,
    pub(crate) scope: Scope,
    /// For the rows that they speak for, these take the place of the change's rule.
    pub(crate) marks: Arc<[Mark]>,
    /// What it names that no longer exists.
    pub(crate) lapsed: Option<String>,
    /// It is only there because it still acts in play, and is no part of a history.
    pub(crate) is_shipped: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    /// Never a blend, an `unban`, or an edit that wraps another.
    Edit(Edit),
    /// The `bystanders` were there when the shares were given, and got none. Anyone who comes later joins in.
    Blend { shares: BTreeMap<String, f64>, bystanders: BTreeSet<String> },
    /// What no edit can repeat, such as a reward. Of two with one `id`, the higher `revision` includes the other.
    Note { summary: String, id: u64, revision: u64 },
}

impl Entry {
    pub(crate) fn new(change: Change, scope: Scope) -> Self {
        Self { change, scope, marks: Arc::default(), lapsed: None, is_shipped: false }
    }

    pub(crate) fn note(summary: &str, id: u64, marks: Vec<Mark>) -> Self {
        let change = Change::Note { summary: summary.to_owned(), id, revision: 0 };
        Self { marks: marks.into(), ..Self::new(change, Scope::default()) }
    }

    /// A note that is the same wherever the same was done to the same rows.
    pub(crate) fn note_of(summary: &str, marks: Vec<Mark>) -> Self {
        let mut id = hash::of_text(summary);
        for Mark { recording, stretches, .. } in &marks {
            let words =
                stretches.iter().flat_map(|&(from, to, factor)| [from.into(), to.into(), factor.to_bits()]);
            id = words.chain([recording.1.0]).fold(id, hash::chain);
        }
        Self::note(summary, id, marks)
    }

    pub(crate) fn edit(&self) -> Option<&Edit> {
        match &self.change {
            Change::Edit(edit) => Some(edit),
            _ => None,
        }
    }

    /// The edit that gives this entry again.
    pub(crate) fn written(&self) -> Option<Edit> {
        match &self.change {
            Change::Edit(edit) if self.scope == Scope::default() => Some(edit.clone()),
            Change::Edit(edit) => Some(Edit::Scoped(Box::new(edit.clone()), self.scope.clone())),
            Change::Blend { shares, .. } => Some(Edit::Blend(shares.clone())),
            Change::Note { .. } => None,
        }
    }

    /// That edit as an edits file. Empty for a note.
    pub(crate) fn toml(&self) -> String {
        Edit::to_toml(self.written().as_slice())
    }

    pub(crate) fn is_ban(&self) -> bool {
        matches!(self.edit(), Some(Edit::Ban(_)))
    }

    /// Whether it picks steps by a selector or a count, and so has a scope.
    pub(crate) fn is_scoped(&self) -> bool {
        self.edit().is_some_and(Edit::takes_scope)
    }

    /// Whether steps may be gone, or weigh otherwise, because of it.
    pub(crate) fn changes_steps(&self) -> bool {
        let by_rule = self.is_scoped() && !self.is_ban() || matches!(self.edit(), Some(Edit::Share(_)));
        by_rule || !self.marks.is_empty()
    }

    /// Whether what it does to one step depends on the others.
    pub(crate) fn counts(&self) -> bool {
        self.edit()
            .is_some_and(|edit| matches!(edit, Edit::Prune(_) | Edit::Share(_)) && edit.rule().is_none())
    }

    /// The steps that it bans, removes or reweights one by one, if it still can.
    pub(crate) fn selector(&self, profile: &Profile) -> Option<Selector> {
        let text = match self.edit()? {
            Edit::Ban(text) => text,
            edit => edit.rule()?.0,
        };
        let selector = Selector::parse_filter(text, profile).ok()?;
        // Once `left` is gone, `action != left` would pick everything.
        let excludes = selector.0.iter().any(|term| term.phrase.operator == Operator::IsNot);
        (self.lapsed.is_none() || !excludes).then(|| selector.within(&self.scope))
    }

    /// Whether it is `earlier`, or has taken its place without losing anything.
    pub(crate) fn keeps(&self, earlier: &Self) -> bool {
        match (&self.change, &earlier.change) {
            (Change::Note { id, revision, .. }, Change::Note { id: old_id, revision: old, .. }) => {
                id == old_id && revision >= old
            }
            (Change::Blend { shares, .. }, Change::Blend { shares: old, .. }) => shares == old,
            (ours, theirs) => ours == theirs,
        }
    }

    pub(crate) fn add_marks(&mut self, more: impl IntoIterator<Item = Mark>) {
        let mut all: Vec<Mark> = self.marks.iter().cloned().chain(more).collect();
        marks::sort(&mut all);
        self.marks = all.into();
    }

    /// Has it speak of the recordings that others have become, as when a log has grown. It gains no row by that.
    pub(crate) fn follow(&mut self, became: &BTreeMap<RecordingHash, BTreeSet<RecordingHash>>) {
        let now = |hash: RecordingHash| became.get(&hash).cloned().unwrap_or_else(|| [hash].into());
        for extents in self.scope.contents.values_mut() {
            let followed =
                extents.iter().flat_map(|&(rows, hash)| now(hash).into_iter().map(move |it| (rows, it)));
            *extents = followed.collect();
        }
        self.scope.spared = self.scope.spared.iter().copied().flat_map(now).collect();
        if self.marks.iter().any(|mark| became.contains_key(&mark.recording.1)) {
            let old = std::mem::take(&mut self.marks);
            self.add_marks(old.iter().flat_map(|mark| {
                let (rows, hash) = mark.recording;
                now(hash).into_iter().map(move |hash| Mark { recording: (rows, hash), ..mark.clone() })
            }));
        }
    }
}

/// Renamings come first, since the other entries use the new names. The blend and the bans change no step, so they come
/// last, and the order in which they were made leaves no mark.
pub(crate) fn put_in_order(list: &mut [Entry]) {
    list.sort_by_cached_key(|entry| match &entry.change {
        Change::Edit(Edit::RenameTrainer { .. }) => (0, String::new()),
        Change::Blend { .. } => (2, String::new()),
        Change::Edit(Edit::Ban(text)) => (3, format!("{text}\n{:?}", entry.scope)),
        _ => (1, String::new()),
    });
}

/// One line on it, which says for whom it holds unless that is everyone.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.change, self.written()) {
            (Change::Note { summary, .. }, _) => f.write_str(summary),
            (_, edit) => edit.map_or(Ok(()), |edit| edit.fmt(f)),
        }
    }
}

/// What follows an edit in a line on it.
pub(super) fn for_whom(scope: &Scope) -> String {
    scope.trainers.as_ref().map_or(String::new(), |trainers| format!(", for {}", words::list(trainers)))
}
