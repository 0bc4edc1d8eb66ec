//! The index of a nearest level.
//!
//! The level has a [`Table`] in which each bucket holds the steps that agree on all of its attributes, and so cost
//! the same. A [`Tree`] over those buckets finds the cheapest. From there on, its steps are like any other level's.

mod building;
mod metric;
mod split;
mod tree;
mod waves;

pub(crate) use metric::{Metric, Probe};
use tree::Tree;
pub(crate) use waves::{Collector, Waves};

use super::key::Layout;
use super::kinds::KindSet;
use super::pool::Span;
use super::table::Table;
use crate::model::profile::{Nearest, Profile};

/// A nearest level, ready to run.
#[derive(Clone, Debug)]
pub(crate) struct NearestPlan {
    pub(crate) settings: Nearest,
    pub(crate) metric: Metric,
    pub(crate) table: usize,
    /// `None` at a chain level. Few steps follow one node, so each of them is priced.
    pub(crate) tree: Option<usize>,
}

impl NearestPlan {
    /// Adds the table and the tree that the level needs, unless an earlier level has the same.
    pub(super) fn new(
        level: &Nearest,
        profile: &Profile,
        layout: &Layout,
        tables: &mut Vec<Table>,
        trees: &mut Vec<BucketTree>,
    ) -> Self {
        let bins = |attribute: usize| profile.attributes[attribute].labels.len();
        let metric =
            Metric::new(level.costs.iter().map(|cost| (cost.attribute, cost.cost, bins(cost.attribute))));
        let priced: Vec<usize> = metric.terms().iter().map(|term| term.attribute).collect();
        let wanted = Table::new(layout, if level.chain { &[] } else { &priced }, &[], level.chain);
        let table = tables.iter().position(|known| known.is_arranged_like(&wanted)).unwrap_or_else(|| {
            tables.push(wanted);
            tables.len() - 1
        });
        let tree = (!level.chain).then(|| {
            trees.iter().position(|known| *known.metric() == metric).unwrap_or_else(|| {
                trees.push(BucketTree::empty(table, metric.clone()));
                trees.len() - 1
            })
        });
        Self { settings: level.clone(), metric, table, tree }
    }
}

/// Runs of a table that cost the same, with how many steps they hold and of which kinds.
/// Authored steps are not counted, since they are priced apart.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Alike {
    pub(crate) runs: Span,
    pub(crate) steps: u32,
    pub(crate) kinds: KindSet,
}

impl Alike {
    pub(crate) fn of(table: &Table, runs: Span) -> Self {
        let mut alike = Self { runs, steps: 0, kinds: KindSet::NONE };
        for run in table.runs(runs).iter().filter(|run| !run.shared.kind.is_authored()) {
            alike.steps += run.members.len;
            alike.kinds.add(KindSet::of(run.shared.kind));
        }
        alike
    }
}

/// A tree of the buckets of one table.
#[derive(Clone, Debug)]
pub(crate) struct BucketTree {
    pub(super) table: usize,
    tree: Tree,
}

impl BucketTree {
    pub(super) fn empty(table: usize, metric: Metric) -> Self {
        Self { table, tree: Tree::build(metric, &mut []) }
    }

    pub(super) fn metric(&self) -> &Metric {
        &self.tree.metric
    }

    /// Builds the tree of its filled table. `situation_at` gives the packed situation of a step in it.
    pub(super) fn fill<'a>(
        &mut self,
        table: &Table,
        layout: &Layout,
        situation_at: impl Fn(u32) -> &'a [u64],
    ) {
        let metric = self.metric().clone();
        let (mut coordinates, mut buckets) = (Vec::new(), Vec::new());
        for runs in table.buckets() {
            // The runs of a thinned table may be empty.
            let first = table.runs(runs).iter().find_map(|run| table.members.get(run.members).first());
            let alike = Alike::of(table, runs);
            let Some(first) = first.filter(|_| alike.steps > 0) else { continue };
            let situation = situation_at(first.position);
            coordinates.extend(metric.point(|attribute| layout.fields[attribute].read(situation)));
            buckets.push(alike);
        }
        let width = metric.terms().len();
        let mut points = Vec::with_capacity(buckets.len());
        for (number, bucket) in buckets.into_iter().enumerate() {
            points.push((&coordinates[number * width..][..width], bucket));
        }
        self.tree = Tree::build(metric, &mut points);
    }

    pub(super) fn make_room_to_grow(&mut self) {
        self.tree.make_room_to_grow();
    }

    /// Takes up a change to the bucket of a packed situation.
    pub(super) fn refresh(&mut self, tables: &[Table], layout: &Layout, situation: &[u64]) {
        let table = &tables[self.table];
        let bucket = Alike::of(table, table.bucket(table.hash(situation)));
        let point: Vec<u16> =
            self.metric().point(|attribute| layout.fields[attribute].read(situation)).collect();
        self.tree.set(&point, (bucket.steps > 0).then_some(bucket));
    }

    /// Takes over the tree of an index that has the same buckets.
    pub(super) fn copy(&mut self, other: &Self) {
        self.tree.clone_from(&other.tree);
    }

    /// Makes sure that a search needs no more memory than `waves` has.
    pub(crate) fn make_room_in(&self, waves: &mut Waves) {
        waves.make_room_for(&self.tree);
    }

    #[inline]
    pub(crate) fn search(&self, probes: &[Probe], waves: &mut Waves, collector: &mut impl Collector) {
        waves.search(&self.tree, probes, collector);
    }
}
