//! Looking into knowledge and changing it by hand: what a graph editor needs beyond drawing.

mod completion;
mod edits;
mod history;
mod merging;
mod naming;
mod overlap;
mod query;
mod selection;
mod sequences;
mod shares;
mod summary;
mod table;

pub use completion::Completion;
pub use edits::{ListedBan, Repeatable};
pub use history::{Change, History};
pub use merging::{MergeChoices, MergeReport, merge_two};
pub use naming::Naming;
pub use overlap::{Overlap, TrainerOverlap};
pub use query::query;
pub use selection::{Pick, Selection, banned_steps};
pub use sequences::ActionSequence;
pub use shares::Shares;
pub use summary::{ActionSummary, Durations, Summary, Tally};
pub use table::{Column, NodeRow, node_table};
