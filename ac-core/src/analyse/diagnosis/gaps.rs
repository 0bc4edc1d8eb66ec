//! "Record these next": short descriptions of the situations in which the agent most often has no good answer.
//!
//! Whole situations nearly all occur once, so counting them says nothing. This looks for a few attribute values that
//! many poor decisions share and few good ones do.

use serde::Serialize;

use super::Case;
use crate::analyse::why::value_at;
use crate::design::steps::numbered;
use crate::model::profile::Profile;
use crate::model::selector::Selector;

const MOST_GAPS: usize = 5;
const MOST_TERMS: usize = 3;

/// Situations that want more recordings.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Gap {
    /// Describes them.
    pub selector: String,
    /// How many decisions in them had no good answer, counting none that another gap counts.
    pub decisions: usize,
    /// How many decisions were made in them, counted likewise.
    pub of: usize,
    /// The place, among the replays, of the recording with the first such decision.
    pub recording: usize,
    /// That decision's row.
    pub row: usize,
}

pub(super) fn find(profile: &Profile, cases: &[Case], is_poor: impl Fn(&Case) -> bool) -> Vec<Gap> {
    let poor: Vec<bool> = cases.iter().map(is_poor).collect();
    if !poor.contains(&true) {
        return Vec::new();
    }
    let column = |attribute| numbered(cases.iter().map(|case| value_at(case.replay, case.moment, attribute)));
    let columns: Vec<Vec<u32>> = (0..profile.attributes.len()).map(column).collect();
    let (mut left, mut gaps): (Vec<usize>, Vec<Gap>) = ((0..cases.len()).collect(), Vec::new());
    while gaps.len() < MOST_GAPS {
        let (terms, inside) = best_description(&columns, &poor, &left);
        let mut poor_inside = inside.iter().filter(|&&case| poor[case]);
        let Some(first) = poor_inside.next().filter(|_| !terms.is_empty()).map(|&case| &cases[case]) else {
            break;
        };
        let term = |&attribute: &usize| {
            let name = Selector::quote_attribute(&profile.attributes[attribute].name);
            format!("{name} = {}", Selector::quote(value_at(first.replay, first.moment, attribute)))
        };
        gaps.push(Gap {
            selector: terms.iter().map(term).collect::<Vec<_>>().join(" and "),
            decisions: 1 + poor_inside.count(),
            of: inside.len(),
            recording: first.recording,
            row: first.decision.row as usize,
        });
        left.retain(|case| inside.binary_search(case).is_err());
    }
    gaps.sort_by_key(|gap| std::cmp::Reverse(gap.decisions));
    gaps
}

/// The attributes of a description, and the cases that it covers, which all have the same values of them.
///
/// It adds attributes while they help. A description is worth its poor decisions times their share of all that it covers.
fn best_description(columns: &[Vec<u32>], poor: &[bool], among: &[usize]) -> (Vec<usize>, Vec<usize>) {
    let (mut terms, mut inside, mut worth) = (Vec::new(), among.to_vec(), 0.0);
    let all_poor = among.iter().filter(|&&case| poor[case]).count();
    let usual = all_poor as f64 / among.len().max(1) as f64;
    while terms.len() < MOST_TERMS {
        let mut best = None;
        for (attribute, column) in columns.iter().enumerate() {
            let mut counts = vec![(0.0, 0.0); column.iter().max().map_or(0, |&last| last as usize + 1)];
            for &case in &inside {
                let (bad, all) = &mut counts[column[case] as usize];
                (*bad, *all) = (*bad + f64::from(poor[case]), *all + 1.0);
            }
            for (value, &(bad, all)) in counts.iter().enumerate().filter(|(_, (bad, _))| *bad > 0.0) {
                // Only the excess over the usual share counts, or a value that nearly always holds would win.
                let candidate = bad * (bad / all - usual * 0.9);
                if candidate > worth {
                    (worth, best) = (candidate, Some((attribute, value as u32)));
                }
            }
        }
        let Some((attribute, value)) = best else { break };
        terms.push(attribute);
        inside.retain(|&case| columns[attribute][case] == value);
    }
    (terms, inside)
}
