//! Behaviour capture: game characters that play like the people who trained them.
//!
//! Recordings of play become [`Knowledge`]: steps, each a situation and what was done in it. An [`Agent`] chooses by
//! going down the [`Profile`]'s ladder of confidence levels, from exact matches to loose ones, through its filters.
//!
//! ```
//! use ac_core::{Agent, Answer, Columns, Edit, Index, Knowledge, Learner, Profile, Row};
//!
//! let profile = Profile::parse(
//!     r#"
//!     recording = { action = "move", rows = "decisions" }
//!     attribute = [{ name = "distance", cuts = [20, 60], labels = ["close", "medium", "far"], near = 1 }]
//!     confidence = [{ abstraction = 0 }, { abstraction = 0, dynamic = true }]
//!     "#,
//! )?;
//!
//! // Learn from rows of play.
//! let mut row = Row::new(&Columns::new(["distance", "move"]));
//! let mut learner = Learner::new(&profile, row.columns(), "sparring", Some("script"))?;
//! for (distance, action) in [(90.0, "forward"), (40.0, "jab"), (10.0, "taunt")] {
//!     row.set_number(0, distance);
//!     row.set_text(1, action);
//!     learner.push(&row)?;
//! }
//! let learned = learner.finish()?.knowledge;
//!
//! // Edit it, and hand it to the game as bytes.
//! let bytes = learned.apply(&Edit::Remove("action = taunt".into()))?.knowledge.to_bytes();
//! let index = Index::new(&Knowledge::from_bytes(&bytes)?);
//!
//! // No step is left at close range, so the second level answers from the bin beside it.
//! let mut agent = Agent::new(&index, row.columns(), 7)?;
//! row.set_number(0, 5.0);
//! let Answer::Act { action, level, .. } = agent.decide(&index, &row)? else { panic!("no answer") };
//! assert_eq!((action, level.get()), ("jab", 2));
//!
//! // The game says what was really done.
//! row.set_text(1, action);
//! agent.report(&index, &row)?;
//! # Ok::<(), ac_core::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | play in a game | [`Index`], [`Agent`], [`Row`], [`Snapshot`], [`Difficulty`], [`Watcher`] |
//! | record play | [`Recorder`] |
//! | learn from rows, or while playing | [`Learner`], [`Live`] |
//! | correct an agent by showing it | [`Live::correct`], [`Learner::correct`], [`Correction`] |
//! | change knowledge | [`Edit`], [`Prune`], [`Knowledge::merge`], [`Knowledge::edits`], [`reinforce`] |
//! | read it | [`Knowledge::steps`], [`Graph`], [`Selector`] |
//! | follow a recording, and see why | [`Script`], [`Replay`], [`Trace`] |
//!
//! # Features
//!
//! All of the above needs none, so a game takes this crate with `default-features = false`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `parallel` | loading and indexing on all cores |
//! | `fit` | fitting the network behind [`Nearest::adapt`] |
//! | `import` | the `import` module, which reads CSV and JSON logs |
//! | `parquet` | Parquet logs too |
//! | `tools` (the default) | the modules behind the designer's programs: drafting, tuning, analysis, layout and export |

// The layers, lowest first. Each imports only from those above it in this list: see docs/architecture.md.
mod base;

mod model;

mod play;

#[cfg(feature = "import")]
pub mod import;

#[cfg(feature = "tools")]
mod design;

#[cfg(feature = "tools")]
mod analyse;

#[cfg(feature = "tools")]
mod show;

#[cfg(feature = "tools")]
pub use analyse::follow::{follow, follow_to_row};
#[cfg(feature = "tools")]
#[doc(hidden)]
pub use analyse::locate;
#[cfg(feature = "tools")]
pub use analyse::{check, compare, contrast, diagnosis, diff, outline, practice, scorecard, trial, why};
#[doc(hidden)]
pub use base::words;
pub use base::{files, limits};
#[cfg(feature = "tools")]
#[doc(hidden)]
pub use design::{agent, attributes};
#[cfg(feature = "tools")]
pub use design::{change, draft, retrain, tune};
#[cfg(feature = "tools")]
pub use show::{analog, explore, export, idle, picture, stage};

pub use base::error::{Error, ErrorKind, ErrorParts, Result};
pub use base::progress::Progress;
pub use base::row::{Columns, Row};
pub use base::symbol::MISSING;
pub use base::warning::{Warning, WarningKind};
pub use model::build::{Merged, Relearned};
pub use model::corrections::Correction;
pub use model::edit::{
    Applied, AuthoredStep, Edit, ListedEdit, LookAhead, NodesBy, Prune, Rare, Removal, Sequence,
};
pub use model::forming::{Learned, Learner, RowAccount};
pub use model::graph::{ActionNode, ActionNodeId, Graph, Grouping, Prohibition, SituationId, Transition};
pub use model::knowledge::{
    Backup, Knowledge, Origin, RecordingHash, Situation, Step, StepId, TrainerTotal, Undo,
};
pub use model::losses::ActionLoss;
pub use model::profile::{
    Abstraction, Attribute, Axis, Character, Confidence, Cost, Difficulty, Filter, Form, Lean, LevelNumber,
    Near, Nearest, Phase, PlaySettings, Profile, ProfileParts, RecordingSettings, Role, Rows, Rule, Search,
    Style, Verdict,
};
pub use model::selector::{Logic, Scope, Selector, syntax::Operator};
pub use play::decide::{Agent, Answer, Candidate, Fate, LevelStatus, LevelTrace, Mode, Snapshot, Trace};
pub use play::index::Index;
pub use play::live::{Live, LiveSettings};
pub use play::recorder::Recorder;
pub use play::reinforce::{Reinforced, reinforce};
pub use play::replay::{Decision, Moment, Replay, Request, Score, Script, ScriptBuilder};
pub use play::reward::{Reward, Rewarding};
pub use play::watcher::Watcher;

// The tests use the paths that a user does.
#[cfg(test)]
extern crate self as ac_core;
#[cfg(test)]
#[path = "../tests/it/mod.rs"]
mod tests;
