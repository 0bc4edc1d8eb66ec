//! The whole way from recordings to a tested agent, as the windows offer it.

mod marks;
pub(crate) mod readiness;

pub use marks::Marks;
pub use readiness::Readiness;

use super::tune;
use crate::base::error::{ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::warning::{Warning, WarningKind};
use crate::import::{self, Log, Table};
use crate::model::knowledge::Knowledge;
use crate::model::profile::Profile;

/// An agent that has been learned and tested.
#[derive(Clone, Debug)]
pub struct Trained {
    /// What it knows.
    pub knowledge: Knowledge,
    /// How it did before it was tuned, if it was.
    pub untuned: Option<Marks>,
    /// How it does.
    pub marks: Marks,
    /// What tuning found that it should pay attention to, most first.
    pub attention: Vec<tune::Attention>,
    /// What the designer should know.
    pub warnings: Vec<Warning>,
}

/// Learns `logs` with `profile`, tunes it if `tuning` is given, and tests the result, on `held_out` if there are any.
///
/// `announce` is told what is being done, each time that `progress` starts afresh.
pub fn train(
    logs: &[Log],
    held_out: &[Log],
    profile: &Profile,
    tuning: Option<&tune::Settings>,
    announce: impl Fn(&'static str),
    progress: &Progress,
) -> Result<Trained> {
    announce("Learning");
    let learning = import::learn(logs, profile, None, progress)?;
    announce("Testing");
    let held_out = tables(held_out, profile, progress)?;
    let learned = if held_out.is_empty() { tables(logs, profile, progress)? } else { Vec::new() };
    let mut trained = Trained {
        marks: Marks::of(&learning.knowledge, &learned, &held_out, progress)?,
        knowledge: learning.knowledge,
        untuned: None,
        attention: Vec::new(),
        warnings: learning.warnings,
    };
    let Some(settings) = tuning else { return Ok(trained) };
    announce("Tuning");
    let tuned = tune::tune(logs, profile, settings, progress).map(|it| (it.warnings.clone(), it));
    let Some(tuned) = unless_too_little(tuned, &mut trained.warnings)? else { return Ok(trained) };
    announce("Learning the tuned agent");
    trained.knowledge = import::learn(logs, &tuned.profile, None, progress)?.knowledge;
    announce("Testing the tuned agent");
    let marks = Marks::of(&trained.knowledge, &learned, &held_out, progress)?;
    trained.untuned = Some(std::mem::replace(&mut trained.marks, marks));
    trained.attention = tuned.attention;
    Ok(trained)
}

/// Tunes a draft and learns with the result, which is how every program makes an agent when it is given no profile.
pub fn learn_draft(
    logs: &[Log],
    draft: &Profile,
    trainer: Option<&str>,
    progress: &Progress,
) -> Result<import::Learning> {
    let mut warnings = Vec::new();
    let tuned = unless_too_little(tune::tuned_profile(logs, draft, progress), &mut warnings)?;
    let mut learning = import::learn(logs, tuned.as_ref().unwrap_or(draft), trainer, progress)?;
    warnings.retain(|warning| !learning.warnings.contains(warning));
    learning.warnings.extend(warnings);
    Ok(learning)
}

/// What tuning gave, or `None` if there is too little play to tune on. It adds the `warnings` that are new.
fn unless_too_little<T>(tuned: Result<(Vec<Warning>, T)>, warnings: &mut Vec<Warning>) -> Result<Option<T>> {
    let (mut new, tuned) = match tuned {
        // The profile is known to read the recordings, so there can only be too little of them.
        Err(error) if error.kind == ErrorKind::Recording => {
            warnings.push(Warning::new(WarningKind::Tuning, format!("It was not tuned: {error}")));
            return Ok(None);
        }
        tuned => tuned?,
    };
    new.retain(|it| !warnings.contains(it));
    warnings.extend(new);
    Ok(Some(tuned))
}

fn tables(logs: &[Log], profile: &Profile, progress: &Progress) -> Result<Vec<Table>> {
    if logs.is_empty() { Ok(Vec::new()) } else { Ok(import::recordings(logs, profile, progress)?.0) }
}
