//! Changes that the diagnosis can work out by itself.

use foldhash::HashMap;

use super::Case;
use crate::base::{hash, words};
use crate::design::change::{self, Change, Entry};
use crate::model::knowledge::{Code, Knowledge};
use crate::model::profile::{Nearest, Profile, Search};

/// A change that is likely to ease a complaint.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Remedy {
    /// What it does, as a button would say it.
    pub label: String,
    /// To be applied in order.
    pub changes: Vec<Change>,
}

fn level(abstraction: usize, chain: bool) -> Entry {
    Entry::Confidence {
        name: None,
        search: Search::Match { abstraction, chain, dynamic: true, min_count: 1 },
    }
}

/// Among the abstraction levels that confidence levels use, with or without chains, the one with fewest attributes.
fn coarsest(profile: &Profile, chained: bool) -> Option<usize> {
    let used = profile.confidence().iter().filter_map(|level| match level.search {
        Search::Match { abstraction, chain, .. } if chain == chained => Some(abstraction),
        _ => None,
    });
    used.min_by_key(|&abstraction| profile.abstractions()[abstraction].attributes.len())
}

/// A last level that drops the one attribute which keeps most unanswered decisions from any step.
/// With it comes that attribute, and how many of them would find a step.
pub(super) fn fallback(knowledge: &Knowledge, unanswered: &[&Case]) -> Option<(Remedy, String, usize)> {
    let profile = knowledge.profile();
    let kept = &profile.abstractions()[coarsest(profile, false)?].attributes;
    let found = matches_without_each(knowledge, kept, unanswered);
    let (&dropped, &count) =
        kept.iter().zip(&found).max_by_key(|(_, count)| **count).filter(|(_, count)| **count > 0)?;
    let attribute = words::excerpt(&profile.attributes()[dropped].name);
    let abstraction = Entry::Abstraction {
        name: change::unused_name(profile, &format!("without {attribute}")),
        attributes: kept.iter().copied().filter(|&other| other != dropped).collect(),
    };
    let number = profile.abstractions().len();
    let changes = vec![
        Change::Insert(number - 1, abstraction),
        Change::Insert(profile.confidence().len(), level(number, false)),
    ];
    Some((Remedy { label: format!("Add a last level without {attribute}"), changes }, attribute, count))
}

/// For each of `attributes`, the cases that differ from some step in that attribute alone.
fn matches_without_each(knowledge: &Knowledge, attributes: &[usize], cases: &[&Case]) -> Vec<usize> {
    // A situation's key is a sum, so leaving an attribute out is one subtraction.
    let term = |attribute: usize, code: Code| hash::mix((attribute as u64 + 1) << 16 | u64::from(code));
    let whole = |codes: &[Code]| attributes.iter().fold(0_u64, |sum, &a| sum.wrapping_add(term(a, codes[a])));
    let mut waiting: HashMap<u64, Vec<(&Case, usize, Code)>> = HashMap::default();
    for &case in cases {
        let codes = crate::analyse::why::codes_at(case.replay, case.moment);
        let key = whole(&codes);
        for (place, &attribute) in attributes.iter().enumerate() {
            let rest = key.wrapping_sub(term(attribute, codes[attribute]));
            waiting.entry(rest).or_default().push((case, place, codes[attribute]));
        }
    }
    let mut found = vec![0; attributes.len()];
    for step in knowledge.steps().take_while(|_| !cases.is_empty()) {
        let codes = step.situation().codes();
        let key = whole(codes);
        for &attribute in attributes {
            let Some(matching) = waiting.get_mut(&key.wrapping_sub(term(attribute, codes[attribute]))) else {
                continue;
            };
            matching.retain(|&(case, place, code)| {
                let counts = code != codes[attribute] && !case.replay.leaves_out(step.id());
                found[place] += usize::from(counts);
                !counts
            });
        }
    }
    found
}

/// A chain level on the fewest attributes in use, under the chain levels at the top of the ladder.
pub(super) fn looser_chain(profile: &Profile) -> Option<Remedy> {
    let abstraction = coarsest(profile, false)?;
    let wanted = Search::Match { abstraction, chain: true, dynamic: true, min_count: 1 };
    let at = profile.confidence().iter().position(|level| !level.search.follows_chain())?;
    profile.confidence()[..at].iter().all(|level| level.search != wanted).then(|| Remedy {
        label: format!(
            "Add a chain level on '{}' as level {}",
            words::excerpt(&profile.abstractions()[abstraction].name),
            at + 1
        ),
        changes: vec![Change::Insert(at, level(abstraction, true))],
    })
}

/// A last level that takes the nearest steps however far they are, unless the ladder has one. It has the costs of the
/// ladder's own last nearest level, if there is one.
pub(super) fn nearest_at_last(knowledge: &Knowledge) -> Option<Remedy> {
    let ladder = knowledge.profile().confidence();
    let mut entry = None;
    for level in ladder {
        let Search::Nearest(own) = level.search else { continue };
        let nearest = Nearest { within: None, chain: false, min_count: 1, ..own };
        if nearest == own {
            return None;
        }
        entry = Some(Entry::Nearest { name: None, nearest, costs: level.costs.clone() });
    }
    let entry = entry.unwrap_or_else(|| change::nearest_level(knowledge));
    let label = "Add a last level that takes the nearest steps".to_owned();
    (!knowledge.is_empty()).then(|| Remedy { label, changes: vec![Change::Insert(ladder.len(), entry)] })
}
