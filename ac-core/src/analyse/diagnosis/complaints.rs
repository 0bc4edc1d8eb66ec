//! The things that most often go wrong with an agent, each as a figure with advice.

use std::fmt;

use serde::Serialize;

use super::{Case, FilterFigures, LevelFigures, Remedy, remedies, share, weak_play};
use crate::analyse::why::percent;
use crate::base::words;
use crate::design::agent::readiness::UNANSWERED;
use crate::model::knowledge::Knowledge;
use crate::model::profile::{LevelNumber, Search};
use crate::model::selector::Selector;

/// The shares of decisions above which a complaint is troubling. They are rules of thumb.
const LOW_CONFIDENCE: f64 = 0.5;
const CROWDED: f64 = 0.25;
const BAD_OUTCOMES: f64 = 0.2;
const BROKEN: f64 = 0.5;
/// An answer is crowded with this many actions, none of which has a third of the odds.
const CROWD: usize = 5;

/// What may be wrong with an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ComplaintKind {
    /// It finds nothing, or only at the foot of the ladder.
    FewAnswers,
    /// It finds so much that its choice is nearly random.
    TooManyCandidates,
    /// It is easy to beat.
    WeakPlay,
    /// It does not finish the sequences that it starts.
    BrokenChains,
    /// With held controls, it jitters or is slow to let go.
    Holding,
    /// In its own recordings, it goes round the same few situations.
    Loops,
}

/// Its name in a heading.
impl fmt::Display for ComplaintKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FewAnswers => "No or low-confidence answers",
            Self::TooManyCandidates => "Too many candidates",
            Self::WeakPlay => "Weak play",
            Self::BrokenChains => "Broken chains",
            Self::Holding => "Jitter or slow release",
            Self::Loops => "Loops",
        })
    }
}

/// One complaint, measured.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Complaint {
    /// Which.
    pub kind: ComplaintKind,
    /// The share of decisions at fault: unanswered, crowded, copying a step with a bad outcome, or breaking a chain.
    pub share: f64,
    /// What was measured, in a sentence or two.
    pub figure: String,
    /// False for weak play until a bad outcome is named: only the designer knows what losing looks like.
    pub judged: bool,
    /// Whether it is worth a look.
    pub troubling: bool,
    /// What to try.
    pub advice: Vec<String>,
    /// Pieces of that advice that are ready to apply, each instead of the others.
    #[serde(skip)]
    pub remedies: Vec<Remedy>,
}

/// "3 of 9 decisions (33%)".
pub(super) fn part(some: usize, all: usize, noun: &str) -> String {
    format!("{} of {} ({})", words::thousands(some), words::count(all, noun), percent(share(some, all)))
}

fn sentences<const N: usize>(first: Option<String>, rest: [&str; N]) -> Vec<String> {
    first.into_iter().chain(rest.map(str::to_owned)).collect()
}

fn has_nearest_level(knowledge: &Knowledge) -> bool {
    knowledge.profile().confidence.iter().any(|level| matches!(level.search, Search::Nearest(_)))
}

/// The first level of the lowest third of those that search, if there are three or more.
///
/// A nearest level is meant to answer most decisions from wherever it stands, so its ladder has no low levels.
pub(super) fn low_levels_from(knowledge: &Knowledge) -> Option<LevelNumber> {
    if has_nearest_level(knowledge) {
        return None;
    }
    let levels = knowledge.profile().confidence.iter().enumerate();
    let searching: Vec<usize> = levels
        .filter(|(_, level)| matches!(level.search, Search::Match { .. }))
        .map(|(place, _)| place)
        .collect();
    searching.get(searching.len() - searching.len() / 3).map(|&place| LevelNumber::from_index(place))
}

pub(super) fn few_answers(knowledge: &Knowledge, cases: &[Case]) -> Complaint {
    let unanswered: Vec<&Case> = cases.iter().filter(|case| case.decision.level.is_none()).collect();
    let verb = if unanswered.len() == 1 { "has" } else { "have" };
    let mut figure = format!("{} {verb} no answer.", part(unanswered.len(), cases.len(), "decision"));
    let mut low = 0.0;
    if let Some(first) = low_levels_from(knowledge) {
        low = share(cases.iter().filter(|case| case.decision.level >= Some(first)).count(), cases.len());
        figure += &format!(" {} are answered only from level {first} down.", percent(low));
    }
    let fallback = remedies::fallback(knowledge, &unanswered);
    let specific = fallback.as_ref().map(|(_, attribute, count)| {
        format!(
            "Add a last level without {attribute}: that attribute alone keeps at least {} of them from a step.",
            words::thousands(*count)
        )
    });
    let share = share(unanswered.len(), cases.len());
    let mut remedies = Vec::from_iter(fallback.map(|(remedy, ..)| remedy));
    if !unanswered.is_empty() {
        remedies.extend(remedies::nearest_at_last(knowledge));
    }
    let relax = if has_nearest_level(knowledge) {
        "A nearest level answers unless `within`, `chain` or `min_count` stops it, or every step is rejected or left out."
    } else {
        "Relax the search: fewer attributes, a dynamic level, wider neighbours or a lower minimum. A last nearest level always answers."
    };
    Complaint {
        kind: ComplaintKind::FewAnswers,
        share,
        figure,
        judged: true,
        troubling: share > UNANSWERED || low > LOW_CONFIDENCE,
        advice: sentences(
            specific,
            [relax, "Record more play in the situations under \"Record these next\"."],
        ),
        remedies,
    }
}

pub(super) fn too_many_candidates(
    knowledge: &Knowledge,
    cases: &[Case],
    levels: &[LevelFigures],
) -> Complaint {
    let answers: Vec<&Case> = cases.iter().filter(|case| !case.decision.odds.is_empty()).collect();
    let mut crowded = vec![0; levels.len()];
    for Case { decision, .. } in &answers {
        let is_crowded = decision.actions >= CROWD && decision.odds.iter().all(|(_, odds)| *odds < 1.0 / 3.0);
        decision.level.inspect(|level| crowded[level.index()] += usize::from(is_crowded));
    }
    let total = crowded.iter().sum();
    let actions = share(answers.iter().map(|case| case.decision.actions).sum(), answers.len());
    let worst = levels.iter().zip(&crowded).max_by_key(|(_, count)| **count).filter(|_| total > 0);
    let worst = worst.map(|(level, _)| level.level);
    let is_nearest = match worst {
        Some(level) => matches!(knowledge.profile().confidence[level.index()].search, Search::Nearest(_)),
        None => has_nearest_level(knowledge),
    };
    let (fix, tighten) = if is_nearest {
        (
            "let `tune` learn its costs, or add a cost for what the player goes by",
            "A lower `halving` or `nearest` favours the very nearest steps. If log loss then rises, the player really varies this much.",
        )
    } else {
        (
            "put a level with more attributes above it",
            "Tighten the search: more attributes, narrower neighbours, or a weak filter against the actions that you want least.",
        )
    };
    let specific = worst.map(|level| format!("Most come from level {level}: {fix}."));
    Complaint {
        kind: ComplaintKind::TooManyCandidates,
        share: share(total, answers.len()),
        figure: format!(
            "{} leave {CROWD} or more actions with no clear favourite. An answer has {actions:.1} actions on average.",
            part(total, answers.len(), "answer")
        ),
        judged: true,
        troubling: share(total, answers.len()) > CROWDED,
        advice: sentences(specific, [tighten]),
        remedies: Vec::new(),
    }
}

pub(super) fn weak_play(cases: &[Case], filters: &[FilterFigures], bad: Option<&Selector>) -> Complaint {
    let filtered = cases.iter().filter(|case| !case.decision.filtered.is_empty()).count();
    let mut figure = match filters {
        [] => "There are no filters.".to_owned(),
        _ => format!("Filters act on {}.", part(filtered, cases.len(), "decision")),
    };
    let mut bad_share = 0.0;
    if let Some(bad) = bad {
        let by_action = weak_play::expected_copies(cases, bad);
        bad_share = by_action.values().fold(0.0, |sum, copies| sum + copies) / cases.len().max(1) as f64;
        figure += &format!(
            " The agent would copy a step with the bad outcome in {} of its decisions",
            percent(bad_share)
        );
        let worst = by_action.iter().filter(|(_, copies)| **copies > 0.0).max_by(|a, b| a.1.total_cmp(b.1));
        figure +=
            &worst.map_or(".".to_owned(), |(action, _)| format!(", most often {}.", words::excerpt(action)));
    }
    let idle: Vec<String> = filters
        .iter()
        .filter(|filter| filter.decisions == 0)
        .map(|filter| format!("'{}'", words::excerpt(&filter.name)))
        .collect();
    let specific = (!idle.is_empty()).then(|| format!("Check what never acts here: {}.", words::list(&idle)));
    Complaint {
        kind: ComplaintKind::WeakPlay,
        share: bad_share,
        figure,
        judged: bad.is_some(),
        troubling: bad_share > BAD_OUTCOMES,
        advice: sentences(
            specific,
            [
                "Add a weak filter on the outcome that loses, or a weak filter that defers everything but attacks.",
                "Ban a move that is never right, or remove a weak trainer's steps.",
            ],
        ),
        remedies: Vec::new(),
    }
}

/// `None` where no level follows chains and none need: held controls have no sequences, and a nearest level goes on
/// with one by its costs.
pub(super) fn broken_chains(knowledge: &Knowledge, cases: &[Case]) -> Option<Complaint> {
    let profile = knowledge.profile();
    let broken = cases.iter().filter(|case| case.decision.chain_broken).count();
    let chances = broken + cases.iter().filter(|case| case.decision.by_chain).count();
    let any = profile.confidence.iter().any(|level| level.search.follows_chain());
    if !any && (profile.recording.every_frame || has_nearest_level(knowledge)) {
        return None;
    }
    Some(Complaint {
        kind: ComplaintKind::BrokenChains,
        share: share(broken, chances),
        figure: match any {
            true => {
                format!("The chain broke in {} that had one to follow.", part(broken, chances, "decision"))
            }
            false => "No level follows chains, so the agent finishes a trainer's sequence only by chance."
                .to_owned(),
        },
        judged: true,
        troubling: any && share(broken, chances) > BROKEN,
        advice: sentences(
            None,
            [
                "Put chain levels above the others, and give them fewer attributes or make them dynamic.",
                "Longer chains look more purposeful, but can lower agreement: compare before and after.",
            ],
        ),
        remedies: Vec::from_iter(remedies::looser_chain(profile)),
    })
}
