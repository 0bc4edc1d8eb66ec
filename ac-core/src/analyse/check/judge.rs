//! Judging one expectation against recordings that have been followed.

use super::{Claim, Expectation, Failure, Finding, Followed};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::symbol;
use crate::base::words::{self, count, thousands};
use crate::model::knowledge::Knowledge;
use crate::model::selector::Selector;
use crate::play::replay::{Decision, Moment, Replay};

/// Odds are sums of fractions, so 80% can come out a hair under 0.8.
const TOLERANCE: f64 = 1e-9;

/// An expectation whose selectors have been read with the knowledge's profile.
pub(super) struct Test<'a> {
    expectation: &'a Expectation,
    when: Option<Selector>,
    claim: Claim<Selector>,
    doubts: Vec<String>,
}

/// One decision that an expectation is about.
struct Case<'a> {
    path: &'a str,
    moment: &'a Moment,
    decision: &'a Decision,
    replay: &'a Replay,
    at: usize,
}

impl<'a> Test<'a> {
    pub(super) fn new(expectation: &'a Expectation, knowledge: &Knowledge) -> Result<Self> {
        let when = expectation.when.as_ref().map(|when| when.read(knowledge)).transpose()?;
        if let Some(written) =
            expectation.when.as_ref().filter(|_| when.as_ref().is_some_and(Selector::names_origin))
        {
            return Err(written
                .error("`when` cannot ask for a trainer or a recording; choose those with `recordings`"));
        }
        let mut doubts = Vec::new();
        let claim = match expectation.claim.clone() {
            Claim::Odds { actions: written, bounds, on_average } => {
                let actions = written.read(knowledge)?;
                if !actions.names_only_actions() {
                    return Err(
                        written.error("only `action` and `tag` can be chosen; the situation goes in `when`")
                    );
                }
                doubts = knowledge.doubts(&actions);
                Claim::Odds { actions, bounds, on_average }
            }
            Claim::Agreement(least) => Claim::Agreement(least),
            Claim::Answered(least) => Claim::Answered(least),
        };
        Ok(Self { expectation, when, claim, doubts })
    }

    pub(super) fn judge(self, followed: &[Followed]) -> Result<Finding> {
        let cases = self.cases(followed)?;
        let (passed, summary, culprits) = match self.emptiness(followed, &cases) {
            Some(cause) => (false, cause, Vec::new()),
            None => self.claim.judge(&cases),
        };
        let failure = |case: &Case| Failure {
            recording: case.path.into(),
            row: case.moment.row,
            action: case.moment.action.clone(),
            odds: case.decision.odds.iter().cloned().collect(),
        };
        let failures = if passed { Vec::new() } else { culprits.into_iter().map(failure).collect() };
        let name = self.expectation.name.clone();
        Ok(Finding { name, passed, summary, decisions: cases.len(), failures, warnings: self.doubts })
    }

    /// Why it would pass whatever the agent does, if it would.
    fn emptiness(&self, followed: &[Followed], cases: &[Case]) -> Option<String> {
        if cases.is_empty() {
            return Some("no decision in the recordings meets it, so it tests nothing".into());
        }
        let Claim::Odds { actions, bounds, .. } = &self.claim else { return None };
        let is_silent = *bounds.start() == 0.0 && cases.iter().all(|case| case.decision.level.is_none());
        misspelling(actions, followed).or_else(|| {
            is_silent.then(|| {
                format!(
                    "the agent has no answer in its {}, so it tests nothing",
                    count(cases.len(), "decision")
                )
            })
        })
    }

    fn cases<'f>(&self, followed: &'f [Followed]) -> Result<Vec<Case<'f>>> {
        if self.expectation.row.is_some() && followed.len() > 1 {
            let cause = format!("`row` needs one recording, and there are {}", thousands(followed.len()));
            return Err(Error::new(ErrorKind::Argument, cause));
        }
        let mut cases = Vec::new();
        for Followed { path, replay } in followed {
            let (script, moments) = (replay.script(), replay.script().moments());
            let at_row = self.expectation.row.map(|row| script.moment_at(row)).transpose();
            let at_row = at_row.map_err(|error| error.at(path))?;
            // A wait is no choice of an action, so it counts only if it is asked about by its row.
            let is_asked = |&at: &usize| at_row.map_or(moments[at].action.is_some(), |only| at == only);
            let is_selected = |&at: &usize| self.when.as_ref().is_none_or(|when| script.selects(at, when));
            let case = |at: usize| Case {
                path,
                moment: &moments[at],
                decision: &replay.decisions()[at],
                replay,
                at,
            };
            cases.extend((0..moments.len()).filter(is_asked).filter(is_selected).map(case));
        }
        Ok(cases)
    }
}

/// An action that is rightly absent is no mistake, so only a near miss of one that was learned or played counts.
fn misspelling(actions: &Selector, followed: &[Followed]) -> Option<String> {
    let mut known =
        std::collections::BTreeSet::from_iter(followed.first()?.replay.index().knowledge().actions());
    let moments = followed.iter().flat_map(|one| one.replay.script().moments());
    known.extend(moments.filter_map(|moment| moment.action.as_deref()));
    let known = Vec::from_iter(known);
    actions.actions().find_map(|name| {
        let (name, meant) = (words::excerpt(name), words::near_miss(&symbol::canonical(name), &known)?);
        Some(format!(
            "neither the knowledge nor the recordings have the action `{name}`; did you mean `{meant}`?"
        ))
    })
}

impl Claim<Selector> {
    /// Whether it holds, what was measured, and the cases that count against it.
    fn judge<'c>(&self, cases: &'c [Case<'c>]) -> (bool, String, Vec<&'c Case<'c>>) {
        let (bounds, on_average, what) = match self {
            Self::Odds { actions, bounds, on_average } => {
                (bounds.clone(), *on_average, format!("`{actions}` has odds of"))
            }
            Self::Agreement(least) => (*least..=1.0, true, "agreement is".into()),
            Self::Answered(least) => (*least..=1.0, true, "the share with an answer is".into()),
        };
        let (least, most) = bounds.into_inner();
        let holds = |value: f64| value >= least - TOLERANCE && value <= most * (1.0 + TOLERANCE);
        let wanted = match (least > 0.0, most < 1.0) {
            _ if least == most => percent(least),
            (true, true) => format!("{} to {}", percent(least), percent(most)),
            (false, true) => format!("at most {}", percent(most)),
            (_, false) => format!("at least {}", percent(least)),
        };
        let culprits: Vec<&Case> = cases.iter().filter(|case| !holds(self.measure(case))).collect();
        let (mean, all) =
            (cases.iter().map(|case| self.measure(case)).sum::<f64>() / cases.len() as f64, cases.len());
        match on_average || all == 1 {
            true => (
                holds(mean),
                format!("{what} {} in {} (wanted: {wanted})", percent(mean), count(all, "decision")),
                culprits,
            ),
            false => {
                let met = [if culprits.is_empty() { "" } else { "only " }, &thousands(all - culprits.len())]
                    .concat();
                (
                    culprits.is_empty(),
                    format!("{what} {wanted} in {met} of {}", count(all, "decision")),
                    culprits,
                )
            }
        }
    }

    /// The figure, from 0 to 1, that the claim is about.
    fn measure(&self, Case { moment, decision, replay, at, .. }: &Case) -> f64 {
        match self {
            Self::Odds { actions, .. } => actions.share_of(&replay.odds_at(*at)),
            Self::Agreement(_) => f64::from(decision.likeliest() == moment.action.as_deref()),
            Self::Answered(_) => f64::from(decision.level.is_some()),
        }
    }
}

/// With a decimal where there is one, since 49.6% against 50% must not read as a pass.
fn percent(share: f64) -> String {
    format!("{}%", (share * 1000.0).round() / 10.0)
}
