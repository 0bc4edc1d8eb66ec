//! What is wrong with an agent, judged by following recordings, and what to try.

mod baselines;
mod changes;
mod complaints;
mod curve;
mod gaps;
mod holding;
mod loops;
mod remedies;
mod weak_play;

use self::baselines::Baselines;
pub use changes::{Changes, changes};
pub use complaints::{Complaint, ComplaintKind};
pub use curve::{CurvePoint, LearningCurve, learning_curve};
pub use gaps::Gap;
pub use remedies::Remedy;
use serde::Serialize;
use std::{collections::BTreeMap, fmt};

pub(crate) use weak_play::odds_of_copying;

use crate::analyse::why;
use crate::base::words;
use crate::design::agent::Readiness;
use crate::design::holds::HeldFrames;
pub use crate::design::holds::Holding;
use crate::model::knowledge::Knowledge;
use crate::model::profile::{LevelNumber, Verdict};
use crate::model::selector::Selector;
use crate::play::replay::{Decision, Replay, Score};

/// What one confidence level did.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LevelFigures {
    /// Which.
    pub level: LevelNumber,
    /// What it does, or the designer's name for it.
    pub name: String,
    /// The decisions that it answered.
    pub answers: usize,
    /// Those whose likeliest action was the recorded one.
    pub agreed: usize,
    /// The steps left to draw from, on average.
    pub mean_candidates: f64,
    /// Whether it searches and yet answered nothing.
    pub never_answers: bool,
}

/// What one filter or ban did.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FilterFigures {
    /// Its name.
    pub name: String,
    /// What it does.
    pub verdict: Verdict,
    /// The decisions in which it dropped a step, at the level that answered or above it.
    pub decisions: usize,
}

/// The figures of one or more recordings.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnosis {
    /// How well the agent predicts them.
    #[serde(flatten)]
    pub score: Score,
    /// The same for each of them.
    #[serde(skip)]
    pub scores: Vec<Score>,
    /// What the agent should beat.
    pub(crate) baselines: Baselines,
    /// Why agreement says little about this agent, if that is so.
    pub agreement_caveat: Option<String>,
    /// With held controls, how long actions are held.
    pub holding: Option<Holding>,
    /// One for each confidence level.
    pub levels: Vec<LevelFigures>,
    /// One for each filter, then each ban.
    pub filters: Vec<FilterFigures>,
    /// One of each kind that applies.
    pub complaints: Vec<Complaint>,
    /// Where more play is wanted most.
    pub record_next: Vec<Gap>,
    /// How many of the answers came from each trainer's steps.
    #[serde(skip)]
    pub answers_by_trainer: BTreeMap<String, usize>,
}

/// One decision of one replay.
struct Case<'a> {
    recording: usize,
    replay: &'a Replay,
    moment: usize,
    decision: &'a Decision,
}

impl Case<'_> {
    /// What was really done. An agent that waited did nothing.
    fn action(&self) -> Option<&str> {
        self.replay.script.moments[self.moment].action.as_deref()
    }

    fn is_filtered_by(&self, filter: usize) -> bool {
        self.decision.filtered.iter().any(|&(number, _)| number == filter)
    }
}

fn share(some: usize, all: usize) -> f64 {
    some as f64 / all.max(1) as f64
}

impl Diagnosis {
    /// Whether the agent is fit to ship, and what to do next.
    pub fn readiness(&self) -> Readiness {
        let complaint = self.complaints.iter().find(|complaint| complaint.troubling);
        Readiness::of(&self.score, self.baselines.shares_log_loss, complaint.map(|it| it.kind.to_string()))
    }

    /// Diagnoses `knowledge`, with which all of `replays` were made.
    ///
    /// `bad_outcome` selects the learned steps that went badly, such as `outcome.self_hit = true`.
    pub fn of(knowledge: &Knowledge, replays: &[&Replay], bad_outcome: Option<&Selector>) -> Self {
        let mut cases = Vec::new();
        for (recording, &replay) in replays.iter().enumerate() {
            let decisions = replay.decisions.iter().enumerate();
            cases.extend(decisions.map(|(moment, decision)| Case { recording, replay, moment, decision }));
        }
        let scores: Vec<Score> = replays.iter().map(|replay| replay.score()).collect();
        let score: Score = scores.iter().cloned().sum();
        let baselines = Baselines::of(replays);
        // A wait counts as its level's answer, but the score and the complaints are about actions.
        cases.retain(|case| case.action().is_some() || case.decision.waits);
        let levels = level_figures(knowledge, &cases);
        cases.retain(|case| case.action().is_some());
        let filters = filter_figures(knowledge, &cases);
        // Where nearly everything has an answer, the worst that is left is an answer from the foot of the ladder.
        let low =
            complaints::low_levels_from(knowledge).filter(|_| share(score.no_answer, score.decisions) < 0.01);
        let is_poor =
            |case: &Case| case.decision.level.is_none_or(|level| low.is_some_and(|low| level >= low));
        let mut complaints = vec![
            complaints::few_answers(knowledge, &cases),
            complaints::too_many_candidates(knowledge, &cases, &levels),
            complaints::weak_play(&cases, &filters, bad_outcome),
        ];
        complaints.extend(complaints::broken_chains(knowledge, &cases));
        complaints.extend(loops::complaint(knowledge, replays));
        let mut holding = None;
        if knowledge.profile().recording.every_frame {
            let frames: HeldFrames = replays.iter().map(|replay| HeldFrames::of(replay)).collect();
            let steadiness = knowledge.profile().play.steadiness;
            holding = frames.holding(steadiness);
            complaints.extend(holding.map(|holding| holding::complaint(&frames, holding, steadiness)));
        }
        let mut answers_by_trainer =
            BTreeMap::from_iter(knowledge.trainers().into_keys().map(|trainer| (trainer.to_owned(), 0)));
        for (trainer, answers) in replays.iter().flat_map(|replay| replay.answers_by_trainer()) {
            *answers_by_trainer.entry(trainer.to_owned()).or_default() += answers;
        }
        Self {
            answers_by_trainer,
            agreement_caveat: baselines.caveat(&knowledge.profile().recording, score.agreement()),
            score,
            scores,
            baselines,
            holding,
            complaints,
            record_next: gaps::find(knowledge.profile(), &cases, is_poor),
            levels,
            filters,
        }
    }
}

/// A line such as "9 decisions: 55.6% agree with the recording, and 1 has no answer." Then the rest of the score, the
/// baselines and the caveat, a line each.
impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}: {:.1}% agree with the recording, and {} {} no answer.",
            words::count(self.score.decisions, "decision"),
            self.score.agreement() * 100.0,
            words::thousands(self.score.no_answer),
            if self.score.no_answer == 1 { "has" } else { "have" }
        )?;
        if let Some(errors) = self.score.axis_errors_text() {
            writeln!(f, "Mean error, in each axis's own units: {errors}.")?;
        }
        let Baselines { repeat_last_action, commonest_action, shares_log_loss } = self.baselines;
        let (repeat, common, loss) =
            (repeat_last_action * 100.0, commonest_action * 100.0, self.score.log_loss());
        writeln!(
            f,
            "Repeating the last action would agree in {repeat:.1}%, and always the commonest in {common:.1}%."
        )?;
        writeln!(
            f,
            "Log loss: {loss:.3}, where lower is better. The overall action shares alone give {shares_log_loss:.3}."
        )?;
        self.agreement_caveat.iter().try_for_each(|caveat| writeln!(f, "{caveat}"))
    }
}

fn level_figures(knowledge: &Knowledge, cases: &[Case]) -> Vec<LevelFigures> {
    let ladder = &knowledge.profile().confidence;
    let mut sums = vec![(0, 0, 0); ladder.len()];
    for case @ Case { decision, .. } in cases {
        if let Some((answers, agreed, candidates)) = decision.level.map(|level| &mut sums[level.index()]) {
            *answers += 1;
            *agreed += usize::from(decision.likeliest() == case.action());
            *candidates += decision.candidates;
        }
    }
    let figures = |(place, (answers, agreed, candidates))| {
        let level = LevelNumber::from_index(place);
        LevelFigures {
            level,
            name: why::level_name(knowledge.profile(), level),
            answers,
            agreed,
            mean_candidates: share(candidates, answers),
            never_answers: answers == 0 && !ladder[place].search.waits(),
        }
    };
    sums.into_iter().enumerate().map(figures).collect()
}

fn filter_figures(knowledge: &Knowledge, cases: &[Case]) -> Vec<FilterFigures> {
    let figures = |(number, filter): (usize, crate::model::profile::Filter)| FilterFigures {
        name: filter.name,
        verdict: filter.verdict,
        decisions: cases.iter().filter(|case| case.is_filtered_by(number)).count(),
    };
    knowledge.filters().into_iter().enumerate().map(figures).collect()
}
