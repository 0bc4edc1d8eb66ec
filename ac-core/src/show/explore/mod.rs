//! Looking into knowledge and changing it by hand: what a graph editor needs beyond drawing.

mod change;
mod clauses;
mod completion;
mod edits;
mod merging;
mod naming;
mod query;
mod selection;
mod sequences;
mod summary;

pub use change::Change;
pub use clauses::{Clause, Purpose, Reach, Subject, Tense};
pub use completion::complete_selector;
pub use edits::{ListedBan, repeatable_edits};
pub use merging::{MergeChoices, MergeReport, merge_two};
pub use naming::Naming;
pub use selection::{Pick, Selection};
pub use sequences::ActionSequence;
pub use summary::{Summary, Tally};
