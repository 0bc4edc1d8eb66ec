//! Behaviour capture.

#[cfg(feature = "tools")]
pub mod blind;
#[cfg(feature = "tools")]
pub mod check;
mod codec;
#[cfg(feature = "tools")]
pub mod compare;
mod decide;
#[cfg(feature = "tools")]
pub mod diagnosis;
#[cfg(feature = "tools")]
pub mod diff;
#[cfg(feature = "tools")]
pub mod draft;
mod edit;
mod error;
#[cfg(feature = "tools")]
pub mod explore;
#[cfg(feature = "tools")]
pub mod export;
pub mod files;
mod forming;
mod graph;
mod hash;
#[cfg(feature = "import")]
pub mod import;
mod index;
mod knowledge;
pub mod limits;
mod live;
#[cfg(feature = "tools")]
pub mod locate;
mod parallel;
#[cfg(feature = "tools")]
pub mod picture;
mod profile;
mod progress;
mod recorder;
mod replay;
mod reward;
mod row;
mod selector;
#[cfg(feature = "tools")]
pub mod stage;
mod symbol;
#[cfg(feature = "tools")]
pub mod tune;
#[cfg(feature = "tools")]
pub mod tuning;
#[cfg(feature = "tools")]
pub mod why;
pub mod words;

pub use decide::{Agent, Answer, Candidate, Fate, LevelStatus, LevelTrace, Mode, Snapshot, Trace};
pub use edit::{Applied, AuthoredStep, Edit, LookAhead, Prune, Rare, Removal, Sequence};
pub use error::{Error, ErrorKind, Result};
pub use forming::{Learned, Learner, RowAccount};
pub use graph::{ActionNode, ActionNodeId, Graph, SituationId, SituationNode, Transition};
pub use index::Index;
pub use knowledge::{
    Code, FORMAT_VERSION, Knowledge, Merged, Origin, RecordingHash, Situation, Step, StepId, TrainerTotal,
    Undo,
};
pub use live::{Live, LiveSettings};
pub use profile::{
    Abstraction, Attribute, Confidence, Filter, Form, LevelNumber, Near, Profile, RecordingSettings, Rows,
    Rule, Search, Verdict,
};
pub use progress::Progress;
pub use recorder::Recorder;
pub use replay::{Decision, Moment, Replay, Request, Score, Script, ScriptBuilder};
pub use reward::{Reinforced, Reward, Rewarding, reinforce};
pub use row::{Cell, Columns, Row};
pub use selector::Selector;
pub use symbol::MISSING;
