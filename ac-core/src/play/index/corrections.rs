//! Where an index keeps corrections, and what counts as a situation like theirs.
//!
//! They are in a table of their own, which is searched before the ladder, and in no other. So they cannot change a
//! decision that they do not make.

use std::collections::BTreeSet;

use super::key::{Field, Layout};
use super::table::Table;
use crate::model::knowledge::{Code, Knowledge};
use crate::model::profile::{Cost, Profile, Search};

/// Where only exact levels say what matters, this is the cost of a category that the most of them match on.
const ESSENTIAL: u32 = 1 << 12;
/// There a quantity costs as much as a category when it is this many bins apart, unless it has only two.
const BINS_TO_A_CATEGORY: u32 = 4;

#[derive(Clone, Debug)]
pub(crate) struct CorrectionPlan {
    /// It has one bucket, with runs for each action node.
    pub(crate) table: usize,
    /// The place of the level in whose name corrections answer: the first that is no wait.
    pub(crate) level: usize,
    /// The most that a correction's step may cost.
    pub(crate) reach: u32,
    /// The dearest first, so that most steps are out of reach after a few.
    terms: Vec<Term>,
}

#[derive(Clone, Copy, Debug)]
struct Term {
    attribute: usize,
    field: Field,
    cost: u32,
    /// How many bins it has. A category counts as 1.
    bins: u32,
}

impl CorrectionPlan {
    /// Adds the table, if there are corrections or the index can grow.
    pub(super) fn new(
        knowledge: &Knowledge,
        growable: bool,
        layout: &Layout,
        tables: &mut Vec<Table>,
    ) -> Option<Self> {
        let profile = knowledge.profile();
        let mut records = knowledge.tracks.iter().flat_map(|track| track.records.iter());
        if !growable && records.all(|record| record.correction.is_none()) {
            return None;
        }
        let level = profile.confidence.iter().position(|level| !level.search.waits())?;
        let nearest = profile.confidence.iter().find_map(|level| match &level.search {
            Search::Nearest(nearest) => Some(nearest),
            _ => None,
        });
        let (costs, most) = match nearest {
            Some(nearest) => (nearest.costs.clone(), nearest.within.unwrap_or(u32::MAX)),
            None => (costs_of_ladder(profile), ESSENTIAL - 1),
        };
        let term = |&Cost { attribute, cost }: &Cost| {
            let bins = profile.attributes[attribute].labels.len().max(1) as u32;
            Term { attribute, field: layout.fields[attribute], cost, bins }
        };
        let mut terms: Vec<Term> = costs.iter().filter(|it| it.cost > 0).map(term).collect();
        terms.sort_by_key(|term| std::cmp::Reverse(term.cost));
        let widest: u64 =
            terms.iter().map(|term| u64::from(term.cost) * u64::from((term.bins - 1).max(1))).sum();
        let reach = ((widest as f64 * profile.play.correction_reach) as u32).min(most).min(u16::MAX.into());
        let mut table = Table::new(layout, &[], &[], false);
        (table.by_node, table.corrects) = (true, true);
        tables.push(table);
        Some(Self { table: tables.len() - 1, level, reach, terms })
    }

    /// What it costs to take the packed situation `stored` for `now`, unless that is over the reach.
    /// `is_unknown` is asked about an attribute that `stored` has no value for. If it says yes, that costs nothing.
    #[inline]
    pub(crate) fn cost(
        &self,
        stored: &[u64],
        now: &[u64],
        is_unknown: impl Fn(usize) -> bool,
    ) -> Option<u16> {
        let total = self.terms.iter().try_fold(0, |total, term| {
            let apart = match (term.field.read(stored), term.field.read(now)) {
                (stored, now) if stored == now => 0,
                (0, _) if is_unknown(term.attribute) => 0,
                (0, _) | (_, 0) => term.bins,
                (stored, now) => u32::from(Code::abs_diff(stored, now)).min(term.bins),
            };
            Some(total + apart * term.cost).filter(|&total| total <= self.reach)
        });
        total.map(|total| total as u16)
    }
}

/// An attribute costs half as much for each abstraction level of the ladder that does without it.
fn costs_of_ladder(profile: &Profile) -> Vec<Cost> {
    let used = profile.confidence.iter().filter_map(|level| level.search.abstraction());
    let used: BTreeSet<&Vec<usize>> = used.map(|number| &profile.abstractions[number].attributes).collect();
    let levels = |attribute: usize| used.iter().filter(|level| level.contains(&attribute)).count() as u32;
    let attributes = (0..profile.attributes.len()).filter(|&attribute| levels(attribute) > 0);
    let most = attributes.clone().map(levels).max().unwrap_or(0);
    let cost = |attribute: usize| {
        let whole = ESSENTIAL.unbounded_shr(most - levels(attribute));
        let parts = if profile.attributes[attribute].labels.len() > 2 { BINS_TO_A_CATEGORY } else { 1 };
        Cost { attribute, cost: (whole / parts).max(1) }
    };
    attributes.map(cost).collect()
}
