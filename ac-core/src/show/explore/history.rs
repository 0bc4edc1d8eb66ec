//! Changes to knowledge, with unlimited undo and redo.

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::model::edit::Edit;
use crate::model::knowledge::{Knowledge, Undo};

/// One gesture's worth of change, worked out but not yet part of a [`History`].
#[derive(Debug)]
pub struct Change {
    entry: Entry,
    after: Knowledge,
    warnings: Vec<String>,
}

impl Change {
    /// Applies a file of edits, without those that the knowledge has had already.
    pub fn of_edits_file(before: &Knowledge, label: &str, edits: &[Edit]) -> Result<Self> {
        let (mut after, mut done, mut warnings) = (before.clone(), Vec::new(), Vec::new());
        for (edit, applied) in edits.iter().zip(before.apply_all(edits)?) {
            done.extend((applied.knowledge != after).then(|| edit.pinned(after.profile())));
            after = applied.knowledge;
            warnings.extend(applied.warnings);
        }
        Ok(Self { warnings, ..Self::to(before, after, label, done) })
    }

    /// Applies `edits` in order. If one fails, so does the whole change.
    pub fn of_edits(
        before: &Knowledge,
        label: &str,
        mut edits: Vec<Edit>,
        progress: &Progress,
    ) -> Result<Self> {
        let (mut after, mut warnings) = (before.clone(), Vec::new());
        progress.start(edits.len() as u64);
        for edit in &mut edits {
            *edit = edit.pinned(after.profile());
            let applied = after.apply(edit)?;
            after = applied.knowledge;
            warnings.extend(applied.warnings);
            progress.advance(1)?;
        }
        Ok(Self { warnings, ..Self::to(before, after, label, edits) })
    }

    /// Any other change, such as a merge. `edits` are what an edits file can say of it, which may be nothing.
    pub fn to(before: &Knowledge, after: Knowledge, label: &str, edits: Vec<Edit>) -> Self {
        let entry = Entry { label: label.to_owned(), edits, patch: Undo::between(before, &after) };
        Self { entry, after, warnings: Vec::new() }
    }

    /// What the edits had to say.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

#[derive(Debug)]
struct Entry {
    label: String,
    edits: Vec<Edit>,
    /// Leads to the other side of this change from the side that the history is on.
    patch: Undo,
}

/// Knowledge, and the changes that led to it. A change is kept as a patch, not as a copy of the knowledge.
#[derive(Debug)]
pub struct History {
    current: Knowledge,
    entries: Vec<Entry>,
    done: usize,
}

impl History {
    /// A history that starts at `knowledge`.
    pub fn new(knowledge: Knowledge) -> Self {
        Self { current: knowledge, entries: Vec::new(), done: 0 }
    }

    /// The knowledge as it is now.
    pub fn knowledge(&self) -> &Knowledge {
        &self.current
    }

    /// Adds a change of the current knowledge, in place of those undone. Returns false if it changes nothing.
    pub fn push(&mut self, change: Change) -> bool {
        if change.after.plays_like(&self.current) {
            return false;
        }
        self.entries.truncate(self.done);
        self.entries.push(change.entry);
        (self.current, self.done) = (change.after, self.done + 1);
        true
    }

    /// The name of each change, the undone ones included, oldest first.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> {
        self.entries.iter().map(|entry| entry.label.as_str())
    }

    /// How many changes are in force.
    pub fn done(&self) -> usize {
        self.done
    }

    /// Undoes or redoes changes until `done` of them, or all, are in force.
    pub fn go_to(&mut self, done: usize) {
        let goal = done.min(self.entries.len());
        while self.done != goal {
            let next = if goal < self.done { self.done - 1 } else { self.done + 1 };
            let patch = &mut self.entries[next.min(self.done)].patch;
            let other = patch.revert(&self.current);
            *patch = Undo::between(&self.current, &other);
            (self.current, self.done) = (other, next);
        }
    }

    /// The edits in force, which give the same changes when applied after more training.
    pub fn edits(&self) -> Vec<Edit> {
        self.entries[..self.done].iter().flat_map(|entry| entry.edits.clone()).collect()
    }

    /// The names of the changes in force that [`edits`](Self::edits) leaves out.
    pub fn beyond_edits(&self) -> Vec<&str> {
        let others = self.entries[..self.done].iter().filter(|entry| entry.edits.is_empty());
        others.map(|entry| entry.label.as_str()).collect()
    }
}
