//! Judging an expectation of a score, by a trial.

use super::Finding;
use crate::analyse::trial::{Entrant, Game, Settings, Trial};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::words;
use crate::model::knowledge::Knowledge;

/// That the agent's mean score is at least `least`.
#[derive(Clone, Debug)]
pub(super) struct ScoreExpectation {
    pub(super) name: String,
    pub(super) least: f64,
    /// In place of the trial's own number.
    pub(super) runs: Option<u32>,
    /// Its place among all the file's expectations.
    pub(super) position: usize,
}

impl ScoreExpectation {
    /// With no game it tests nothing, and so fails.
    pub(super) fn judge(
        &self,
        knowledge: &Knowledge,
        trial: Option<(&dyn Game, &Settings)>,
        progress: &Progress,
    ) -> Result<Finding> {
        let mut finding = Finding {
            name: self.name.clone(),
            passed: false,
            summary: "it expects a score, which only `ac-processor check --run COMMAND` can judge".to_owned(),
            decisions: 0,
            failures: Vec::new(),
            warnings: Vec::new(),
        };
        let Some((game, settings)) = trial else { return Ok(finding) };
        let settings = Settings { runs: self.runs.unwrap_or(settings.runs), ..settings.clone() };
        let trial = Trial::run(game, &[Entrant::new(&self.name, knowledge)], &settings, progress)?;
        let outcome = &trial.outcomes()[0];
        finding.passed = outcome.mean >= self.least;
        finding.summary = format!(
            "the score is {outcome} in {}, the worst on seed {} (wanted: at least {})",
            words::count(outcome.runs().len(), "run"),
            outcome.worst().seed,
            self.least
        );
        Ok(finding)
    }
}
