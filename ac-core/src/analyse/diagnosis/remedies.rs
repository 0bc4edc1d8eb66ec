//! Changes that the diagnosis can work out by itself.

use foldhash::HashMap;

use super::Case;
use crate::base::{hash, words};
use crate::design::change::{self, Change, ListEntry};
use crate::model::knowledge::{Code, Knowledge, RecordingHash, StepId};
use crate::model::profile::{Nearest, Profile, Search};

/// A change that is likely to ease a complaint.
#[derive(Clone, Debug, PartialEq)]
pub struct Remedy {
    /// What it does, as a button would say it.
    pub label: String,
    /// To be applied in order.
    pub changes: Vec<Change>,
}

fn level(abstraction: usize, chain: bool) -> ListEntry {
    ListEntry::Confidence(Search::Match { abstraction, chain, dynamic: true, min_count: 1 }.into())
}

/// Among the abstraction levels that confidence levels without chains use, the one with fewest attributes.
fn coarsest(profile: &Profile) -> Option<usize> {
    let used = profile.confidence.iter().filter_map(|level| match level.search {
        Search::Match { abstraction, chain: false, .. } => Some(abstraction),
        _ => None,
    });
    used.min_by_key(|&abstraction| profile.abstractions[abstraction].attributes.len())
}

/// A last level that drops the one attribute which keeps most unanswered decisions from any step.
/// With it comes that attribute, and how many of them would find a step.
pub(super) fn fallback(knowledge: &Knowledge, unanswered: &[&Case]) -> Option<(Remedy, String, usize)> {
    let profile = knowledge.profile();
    let kept = &profile.abstractions[coarsest(profile)?].attributes;
    let found = matches_without_each(knowledge, kept, unanswered);
    let (&dropped, &count) =
        kept.iter().zip(&found).max_by_key(|(_, count)| **count).filter(|(_, count)| **count > 0)?;
    let attribute = words::excerpt(&profile.attributes[dropped].name);
    let abstraction = ListEntry::Abstraction {
        name: change::unused_name(profile, &format!("without {attribute}")),
        attributes: kept.iter().copied().filter(|&other| other != dropped).collect(),
    };
    let number = profile.abstractions.len();
    let changes = vec![
        Change::Insert(number - 1, abstraction),
        Change::Insert(profile.confidence.len(), level(number, false)),
    ];
    Some((Remedy { label: format!("Add a last level without {attribute}"), changes }, attribute, count))
}

/// For each of `attributes`, the cases that differ from some step in that attribute alone.
fn matches_without_each(knowledge: &Knowledge, attributes: &[usize], cases: &[&Case]) -> Vec<usize> {
    // A situation's key is a sum, so leaving an attribute out is one subtraction.
    let term = |attribute: usize, code: Code| hash::mix((attribute as u64 + 1) << 16 | u64::from(code));
    let whole = |codes: &[Code]| attributes.iter().fold(0_u64, |sum, &a| sum.wrapping_add(term(a, codes[a])));
    let rests = |codes: &[Code]| {
        let key = whole(codes);
        Vec::from_iter(attributes.iter().map(|&a| (key.wrapping_sub(term(a, codes[a])), codes[a])))
    };
    let rests_of = |case: &Case| rests(&crate::analyse::why::codes_at(case.replay, case.moment));
    let mut witnesses: HashMap<u64, Vec<Witness>> = HashMap::default();
    for case in cases {
        witnesses.extend(rests_of(case).into_iter().map(|(rest, _)| (rest, Vec::new())));
    }
    for step in knowledge.steps().take_while(|_| !cases.is_empty()) {
        for (rest, code) in rests(step.situation().codes) {
            if let Some(kept) = witnesses.get_mut(&rest) {
                Witness { code, recording: step.origin.hash, step: step.id }.join(kept);
            }
        }
    }
    let mut found = vec![0; attributes.len()];
    for case in cases {
        for (place, (rest, code)) in rests_of(case).into_iter().enumerate() {
            found[place] +=
                usize::from(witnesses[&rest].iter().any(|witness| {
                    witness.code != code && !case.replay.leaves_out(witness.step, case.moment)
                }));
        }
    }
    found
}

/// A step that matches some cases on all attributes but one.
struct Witness {
    /// Its value of that attribute.
    code: Code,
    recording: RecordingHash,
    step: StepId,
}

impl Witness {
    /// Keeps only as many witnesses as any case can need. A case cannot use those with its own value or from its own
    /// recording. At most two are kept for each value and each recording, so it loses at most four of the five.
    fn join(self, kept: &mut Vec<Self>) {
        let same_code = kept.iter().filter(|other| other.code == self.code).count();
        let same_recording = kept.iter().filter(|other| other.recording == self.recording).count();
        let is_known = kept.iter().any(|other| (other.code, other.recording) == (self.code, self.recording));
        if kept.len() < 5 && same_code < 2 && same_recording < 2 && !is_known {
            kept.push(self);
        }
    }
}

/// A chain level on the fewest attributes in use, under the chain levels at the top of the ladder.
pub(super) fn looser_chain(profile: &Profile) -> Option<Remedy> {
    let abstraction = coarsest(profile)?;
    let wanted = Search::Match { abstraction, chain: true, dynamic: true, min_count: 1 };
    let at = profile.confidence.iter().position(|level| !level.search.follows_chain())?;
    profile.confidence[..at].iter().all(|level| level.search != wanted).then(|| Remedy {
        label: format!(
            "Add a chain level on '{}' as level {}",
            words::excerpt(&profile.abstractions[abstraction].name),
            at + 1
        ),
        changes: vec![Change::Insert(at, level(abstraction, true))],
    })
}

/// A last level that takes the nearest steps however far they are, unless the ladder has one. It has the costs of the
/// ladder's own last nearest level, if there is one.
pub(super) fn nearest_at_last(knowledge: &Knowledge) -> Option<Remedy> {
    let ladder = &knowledge.profile().confidence;
    let mut entry = None;
    for level in ladder {
        let Search::Nearest(own) = &level.search else { continue };
        let nearest = Nearest { within: None, chain: false, min_count: 1, ..own.clone() };
        if nearest == *own {
            return None;
        }
        entry = Some(ListEntry::Confidence(Search::Nearest(nearest).into()));
    }
    let entry = entry.unwrap_or_else(|| change::nearest_level(knowledge));
    let label = "Add a last level that takes the nearest steps".to_owned();
    (!knowledge.is_empty()).then(|| Remedy { label, changes: vec![Change::Insert(ladder.len(), entry)] })
}
