//! The ladder of confidence levels, ready to run. Each kind of level plans its own tables.

use super::exact::{self, ExactPlan};
use super::key::Layout;
use super::nearest::{BucketTree, NearestPlan};
use super::neighbours::Neighbours;
use super::table::Table;
use crate::model::profile::{Profile, Search};

/// How many tables a decision probes before it knows that it needs them.
pub(crate) const FIRST_TABLES: usize = 3;

/// A confidence level, ready to run.
#[derive(Clone, Debug)]
pub(crate) enum Rung {
    Exact(ExactPlan),
    Nearest(NearestPlan),
    Wait(u32),
}

impl Rung {
    pub(crate) fn is_nearest(&self) -> bool {
        matches!(self, Self::Nearest(_))
    }
}

/// A ladder with its empty tables.
pub(crate) struct Ladder {
    pub(crate) rungs: Vec<Rung>,
    pub(crate) tables: Vec<Table>,
    pub(crate) trees: Vec<BucketTree>,
    /// The table of every attribute, in which a node's steps can be found, if `repeats` asked for one.
    pub(crate) node_table: Option<usize>,
    /// The tables that it asks first.
    pub(crate) first_tables: Vec<usize>,
}

impl Ladder {
    pub(crate) fn new(profile: &Profile, layout: &Layout, neighbours: &Neighbours, repeats: bool) -> Self {
        let (mut tables, mut trees, mut first_tables) = (Vec::new(), Vec::new(), Vec::new());
        let (exact, node_table) = exact::plan_all(profile, layout, neighbours, repeats, &mut tables);
        for plan in &exact {
            if first_tables.len() < FIRST_TABLES && !first_tables.contains(&plan.table) {
                first_tables.push(plan.table);
            }
        }
        let (mut exact, mut rungs) = (exact.into_iter(), Vec::new());
        for level in &profile.confidence {
            match &level.search {
                Search::Match { .. } => rungs.extend(exact.next().map(Rung::Exact)),
                Search::Nearest(nearest) => {
                    let plan = NearestPlan::new(nearest, profile, layout, &mut tables, &mut trees);
                    rungs.push(Rung::Nearest(plan));
                }
                Search::Wait { frames } => rungs.push(Rung::Wait(*frames)),
            }
        }
        Self { rungs, tables, trees, node_table, first_tables }
    }
}
