//! The core's tests. They are compiled into the crate, so that nothing is public for their sake alone.
#![allow(clippy::unwrap_used)]

mod adapted_play;
mod attributes;
mod cases;
mod clauses;
mod closed_loop;
mod contrast;
mod diagnosis;
mod dice;
#[cfg(feature = "tools")]
mod draft_and_tune;
mod explore;
#[cfg(feature = "tools")]
mod fair_figures;
mod finding_difficulty;
mod fuzz;
mod graphs;
#[cfg(feature = "tools")]
mod held_tuning;
#[cfg(feature = "import")]
mod import;
mod layers;
mod lost_work;
mod names;
mod nearest_tools;
mod picture;
mod practice;
mod properties;
mod seeing;
mod stage;
mod tail;
mod tuning;
mod why;

use ac_core::{Profile, Progress, Result, Script, Warning, draft, import::Log};

/// All that there is to each step but its recording's name and its take's number.
fn facts(knowledge: &ac_core::Knowledge) -> Vec<String> {
    let facts = |step: ac_core::Step| {
        let (origin, numbers) = (step.origin, Vec::from_iter(step.parameters()));
        let played = (step.action(), step.duration, step.weight, step.time, numbers);
        let around = (step.follows, step.situation(), step.outcome());
        format!("{:?}", (&origin.trainer, origin.hash, &origin.view, step.row, played, around))
    };
    knowledge.steps().map(facts).collect()
}

/// One log as a script, and the warnings from reading it.
fn script_of(log: &Log, profile: &Profile) -> Result<(Script, Vec<Warning>)> {
    let (mut read, warnings) =
        ac_core::import::scripts(std::slice::from_ref(log), profile, &[], &Progress::default())?;
    Ok((read.remove(0).1, warnings))
}

fn drafted(logs: &[Log], settings: &draft::Settings, progress: &Progress) -> Result<draft::Draft> {
    draft::Study::read(logs, settings, progress)?.draft(settings, progress)
}

impl Log {
    fn played_by(mut self, trainer: impl AsRef<str>) -> Self {
        self.trainer = Some(trainer.as_ref().into());
        self
    }
}
