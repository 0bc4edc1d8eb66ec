//! A change to knowledge, with what it takes to undo it.

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::model::edit::Edit;
use crate::model::knowledge::{Knowledge, Undo};

/// One gesture's worth of change, worked out but not yet taken up.
#[derive(Debug)]
pub struct Change {
    /// What to call it.
    pub label: String,
    /// What an edits file can say of it, which may be nothing.
    pub edits: Vec<Edit>,
    /// The knowledge that it gives.
    pub after: Knowledge,
    /// Leads back from there. `None` if the agent would play just as before.
    pub undo: Option<Undo>,
    /// What the edits had to say.
    pub warnings: Vec<String>,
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
        Ok(Self { warnings, edits: done, ..Self::to(before, after, label) })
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
        Ok(Self { warnings, edits, ..Self::to(before, after, label) })
    }

    /// Any other change, such as a merge.
    pub fn to(before: &Knowledge, after: Knowledge, label: &str) -> Self {
        let undo = (!after.plays_like(before)).then(|| Undo::between(before, &after));
        Self { label: label.to_owned(), edits: Vec::new(), after, undo, warnings: Vec::new() }
    }
}
