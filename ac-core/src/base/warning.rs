//! Warnings: a kind that code can match, and text for people.

use std::{fmt, path::Path};

/// What a warning is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WarningKind {
    /// A file does not say what its encoding is, so one was assumed.
    Encoding,
    /// A file or a row stops early, as after a crash.
    CutOff,
    /// A file was left out, or gave no step.
    LeftOut,
    /// Recordings repeat one another's rows or names.
    Overlap,
    /// Names differ so little that one may be misspelt.
    Spelling,
    /// A file could be read in more than one way, and the likeliest was taken.
    Guess,
    /// A quoted cell holds what look like whole rows.
    StrayQuote,
    /// No row of a file has a field that the profile reads.
    AbsentField,
    /// Time goes backwards within a take.
    Time,
    /// A drafted profile is unlikely to give a useful agent.
    Draft,
    /// Tuning had too little to go by.
    Tuning,
    /// Nothing that the agent sees predicts the action.
    Unpredictable,
    /// A recording that is followed was learned, so its own steps are left out.
    Learned,
    /// The command that plays a trial is probably mistaken.
    Command,
}

/// Something that the user should know, and that did not stop the work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// The whole message.
    pub text: String,
}

/// What some work gives, with its warnings.
#[cfg(feature = "import")]
pub(crate) type Warned<T> = (T, Vec<Warning>);

impl Warning {
    pub(crate) fn new(kind: WarningKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into() }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self::new(self.kind, format!("{}: {self}", path.display()))
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Reports hold its text.
impl serde::Serialize for Warning {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}
