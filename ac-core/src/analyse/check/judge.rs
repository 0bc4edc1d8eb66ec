//! Judging one expectation: against recordings that have been followed, or by play.

use std::collections::BTreeSet;

use super::{Claim, Expectation, Failure, Finding};
use crate::analyse::trial::{Entrant, Game, Settings, Trial};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::symbol;
use crate::base::warning::{Warning, WarningKind};
use crate::base::words::{self, count, thousands};
use crate::model::knowledge::Knowledge;
use crate::model::selector::Selector;
use crate::play::replay::Replay;

/// Odds are sums of fractions, so 80% can come out a hair under 0.8.
const TOLERANCE: f64 = 1e-9;

/// An expectation whose selectors have been read with the knowledge's profile.
pub(super) struct Test<'a> {
    expectation: &'a Expectation,
    when: Option<Selector>,
    /// The actions whose odds it is about, if it is about odds.
    actions: Option<Selector>,
    doubts: Vec<Warning>,
}

/// A recording's path and replay, and one of its moments.
type Case<'a> = (&'a (String, Replay), usize);

impl<'a> Test<'a> {
    pub(super) fn new(expectation: &'a Expectation, knowledge: &Knowledge) -> Result<Self> {
        let mut test = Self { expectation, when: None, actions: None, doubts: Vec::new() };
        if let Some(written) = &expectation.when
            && test.when.insert(written.read(knowledge)?).names_origin()
        {
            return Err(written
                .error("`when` cannot ask for a trainer or a recording; choose those with `recordings`"));
        }
        if let Claim::Odds { actions: written, .. } = &expectation.claim {
            let actions = test.actions.insert(written.read(knowledge)?);
            if !actions.names_only_actions() {
                return Err(
                    written.error("only `action` and `tag` can be chosen; the situation goes in `when`")
                );
            }
            test.doubts.extend(
                knowledge.doubts(actions).iter().map(|text| Warning::new(WarningKind::Spelling, text)),
            );
        }
        Ok(test)
    }

    pub(super) fn judge(self, followed: &[(String, Replay)]) -> Result<Finding> {
        let cases = self.cases(followed)?;
        let mut finding = match self.emptiness(followed, &cases) {
            Some(summary) => Finding { summary, ..Finding::default() },
            None => self.measure(&cases),
        };
        finding.name.clone_from(&self.expectation.name);
        Ok(Finding { decisions: cases.len(), warnings: self.doubts, ..finding })
    }

    /// Why it would pass whatever the agent does, if it would.
    fn emptiness(&self, followed: &[(String, Replay)], cases: &[Case]) -> Option<String> {
        if cases.is_empty() {
            return Some("no decision in the recordings meets it, so it tests nothing".into());
        }
        let Claim::Odds { bounds, .. } = &self.expectation.claim else { return None };
        let is_silent = cases.iter().all(|((_, replay), at)| replay.decisions[*at].level.is_none());
        let silence =
            format!("the agent has no answer in its {}, so it tests nothing", count(cases.len(), "decision"));
        misspelling(self.actions.as_ref()?, followed)
            .or((is_silent && *bounds.start() == 0.0).then_some(silence))
    }

    fn cases<'f>(&self, followed: &'f [(String, Replay)]) -> Result<Vec<Case<'f>>> {
        if self.expectation.row.is_some() && followed.len() > 1 {
            let cause = format!("`row` needs one recording, and there are {}", thousands(followed.len()));
            return Err(Error::new(ErrorKind::Argument, cause));
        }
        let mut cases = Vec::new();
        for recording @ (path, replay) in followed {
            let (script, moments) = (&replay.script, &replay.script.moments);
            let at_row = self.expectation.row.map(|row| script.moment_at(row)).transpose();
            let at_row = at_row.map_err(|error| error.at(path))?;
            // A wait is no choice of an action, so it counts only if it is asked about by its row.
            let is_asked = |&at: &usize| at_row.map_or(moments[at].action.is_some(), |only| at == only);
            let is_selected = |&at: &usize| self.when.as_ref().is_none_or(|when| script.selects(at, when));
            cases.extend((0..moments.len()).filter(is_asked).filter(is_selected).map(|at| (recording, at)));
        }
        Ok(cases)
    }

    /// The figure, from 0 to 1, that the claim is about.
    fn figure(&self, &((_, replay), at): &Case) -> f64 {
        let (decision, action) = (&replay.decisions[at], replay.script.moments[at].action.as_deref());
        match (&self.actions, &self.expectation.claim) {
            (Some(actions), _) => actions.share_of(&replay.odds_at(at)),
            (_, Claim::Agreement(_)) => f64::from(decision.likeliest() == action),
            _ => f64::from(decision.level.is_some()),
        }
    }

    /// Whether the claim holds, what was measured, and the cases that count against it.
    fn measure(&self, cases: &[Case]) -> Finding {
        let ((least, most), on_average) = match &self.expectation.claim {
            Claim::Odds { bounds, on_average, .. } => (bounds.clone().into_inner(), *on_average),
            Claim::Agreement(least) | Claim::Answered(least) | Claim::Score(least, _) => {
                ((*least, 1.0), true)
            }
        };
        let what = match (&self.actions, &self.expectation.claim) {
            (Some(actions), _) => format!("`{actions}` has odds of"),
            (_, Claim::Agreement(_)) => "agreement is".to_owned(),
            _ => "the share with an answer is".to_owned(),
        };
        let wanted = match (least > 0.0, most < 1.0) {
            _ if least == most => percent(least),
            (true, true) => format!("{} to {}", percent(least), percent(most)),
            (false, true) => format!("at most {}", percent(most)),
            (_, false) => format!("at least {}", percent(least)),
        };
        let holds = |value: f64| value >= least - TOLERANCE && value <= most * (1.0 + TOLERANCE);
        let culprits: Vec<&Case> = cases.iter().filter(|case| !holds(self.figure(case))).collect();
        let all = count(cases.len(), "decision");
        let (passed, summary) = if on_average || cases.len() == 1 {
            let mean = cases.iter().map(|case| self.figure(case)).sum::<f64>() / cases.len() as f64;
            (holds(mean), format!("{what} {} in {all} (wanted: {wanted})", percent(mean)))
        } else {
            let (only, met) = (if culprits.is_empty() { "" } else { "only " }, cases.len() - culprits.len());
            (culprits.is_empty(), format!("{what} {wanted} in {only}{} of {all}", thousands(met)))
        };
        let failures = culprits.into_iter().filter(|_| !passed).map(failure).collect();
        Finding { passed, summary, failures, ..Finding::default() }
    }
}

fn failure(&((path, replay), at): &Case) -> Failure {
    let (moment, odds) = (&replay.script.moments[at], replay.decisions[at].odds.iter().cloned());
    Failure { recording: path.clone(), row: moment.row, action: moment.action.clone(), odds: odds.collect() }
}

/// An action that is rightly absent is no mistake, so only a near miss of one that was learned or played counts.
fn misspelling(actions: &Selector, followed: &[(String, Replay)]) -> Option<String> {
    let mut known = BTreeSet::from_iter(followed.first()?.1.index.knowledge().actions());
    let moments = followed.iter().flat_map(|(_, replay)| replay.script.moments.iter());
    known.extend(moments.filter_map(|moment| moment.action.as_deref()));
    let known = Vec::from_iter(known);
    actions.actions().find_map(|name| {
        let (name, meant) = (words::excerpt(name), words::near_miss(&symbol::canonical(name), &known)?);
        Some(format!(
            "neither the knowledge nor the recordings have the action `{name}`; did you mean `{meant}`?"
        ))
    })
}

/// With a decimal where there is one, since 49.6% against 50% must not read as a pass.
fn percent(share: f64) -> String {
    format!("{}%", (share * 1000.0).round() / 10.0)
}

/// Whether the agent's mean score is at least `least`. With no game that tests nothing, and so fails.
pub(super) fn by_play(
    name: String,
    least: f64,
    runs: Option<u32>,
    knowledge: &Knowledge,
    trial: Option<(&dyn Game, &Settings)>,
    progress: &Progress,
) -> Result<Finding> {
    let Some((game, settings)) = trial else {
        let summary =
            "it expects a score, which only `ac-processor check --run COMMAND` can judge".to_owned();
        return Ok(Finding { name, summary, ..Finding::default() });
    };
    let settings = Settings { runs: runs.unwrap_or(settings.runs), ..settings.clone() };
    let outcome =
        Trial::run(game, &[Entrant::new(&name, knowledge)], &settings, progress)?.outcomes.remove(0);
    let (runs, seed) = (count(outcome.runs.len(), "run"), outcome.worst_and_best()[0].seed);
    let summary =
        format!("the score is {outcome} in {runs}, the worst on seed {seed} (wanted: at least {least})");
    Ok(Finding { name, passed: outcome.mean >= least, summary, ..Finding::default() })
}
