//! What an agent says to do.

use ac_core::{Agent, Answer, Profile};
use godot::prelude::*;

/// What an `ActingAgent` says to do.
#[derive(GodotClass)]
#[class(init, base = RefCounted)]
pub(crate) struct ActingAnswer {
    /// `ACT`, `WAIT` or `NONE`.
    #[var(no_set)]
    kind: i64,
    /// The action's name. It is empty unless `kind` is `ACT`. Its parts are joined by `+`, the axes last.
    #[var(no_set)]
    action: GString,
    /// For how many frames to act or to wait.
    #[var(no_set)]
    duration: i64,
    /// The confidence level that answered, from 1, or 0 if none did.
    #[var(no_set)]
    level: i64,
    /// The numbers that go with the action: each axis and parameter that it has, by its column.
    #[var(no_set)]
    parameters: VarDictionary,
}

#[godot_api]
impl ActingAnswer {
    /// No level answered, or there was an error. The game can fall back on its own AI.
    #[constant]
    const NONE: i64 = 0;
    /// Perform the action.
    #[constant]
    const ACT: i64 = 1;
    /// Do nothing, then ask again.
    #[constant]
    const WAIT: i64 = 2;

    /// The answer that `agent` has just given.
    pub(crate) fn of(answer: Answer, agent: &Agent, profile: &Profile) -> Gd<Self> {
        let (kind, action, duration, level) = match answer {
            Answer::Act { action, duration, level } => (Self::ACT, action, duration, level.get()),
            Answer::Wait { frames, level } => (Self::WAIT, "", frames, level.get()),
            Answer::NoAnswer => (Self::NONE, "", 0, 0),
        };
        let mut parameters = VarDictionary::new();
        for column in profile.recording.parameter_columns() {
            if let Some(value) = agent.parameter(column) {
                parameters.set(column, value);
            }
        }
        Gd::from_object(Self {
            kind,
            action: action.into(),
            duration: duration.into(),
            level: level as i64,
            parameters,
        })
    }
}
