//! An exact level's search: one bucket, and the runs in it that match.

use std::hint::black_box;

use super::memory::Memory;
use super::piece::Piece;
use super::search::{Judge, Searcher};
use crate::play::index::{ExactPlan, NodeId, Run, Span, Tables};

impl Searcher {
    #[inline]
    pub(super) fn run_exact(
        &mut self,
        index: &Tables,
        plan: &ExactPlan,
        memory: &Memory,
        judge: &mut impl Judge,
    ) -> bool {
        self.holding.rejects = false;
        let probe = || {
            let hash = self.hash(index, plan.table, memory);
            hash.map_or(Span::default(), |hash| index.tables[plan.table].bucket(hash))
        };
        let bucket = self.buckets[plan.table].unwrap_or_else(probe);
        self.buckets[plan.table] = Some(bucket);
        bucket.len > 0 && self.search_bucket(index, plan, bucket, memory, judge)
    }

    /// Kept out of line, so that the many levels whose bucket is empty cost no call.
    #[inline(never)]
    fn search_bucket(
        &mut self,
        index: &Tables,
        plan: &ExactPlan,
        bucket: Span,
        memory: &Memory,
        judge: &mut impl Judge,
    ) -> bool {
        let table = &index.tables[plan.table];
        let known = self.word.filter(|(table, _)| *table == plan.table);
        let (_, word) = *self.word.insert(known.unwrap_or_else(|| (plan.table, table.word(&self.key))));
        let Self { pieces, key, .. } = self;
        plan.visit(table, bucket, word, &index.neighbours, |runs| {
            let piece = |run| Piece::of(index, plan.table, run);
            if !table.by_node {
                return pieces.extend(runs.iter().map(piece));
            }
            let matches = |run: &&Run| {
                !plan.loose || plan.matches(index.nodes.situation(run.shared.node), key, &index.neighbours)
            };
            for run in runs.iter().filter(matches) {
                // A prefetch of what the draw will read.
                black_box((
                    table.members.get(run.members).first().map(|member| member.position),
                    index.nodes.key(run.shared.node),
                ));
                pieces.push(piece(run).aged(index, memory.age(run.shared.node)));
            }
        });
        if self.pieces.is_empty() {
            return false;
        }
        if judge.verdicts().is_empty() && !table.by_node {
            self.split_out_recent(index, plan, memory);
        }
        let answers = self.reject_and_rank(index, plan.min_count, memory, judge);
        if answers && self.leans(index) {
            self.give_equal_votes(index);
            self.lean(index);
        }
        answers
    }

    /// Gives the recently used nodes pieces of their own: see [`piece`](super::piece).
    fn split_out_recent(&mut self, index: &Tables, plan: &ExactPlan, memory: &Memory) {
        let Some(number) = index.node_table else { return };
        let table = &index.tables[number];
        for (age, &node) in (0..).zip(memory.ids()).filter(|(_, node)| **node != NodeId::NONE) {
            let situation = index.nodes.situation(node);
            if plan.matches(situation, &self.key, &index.neighbours) && memory.age(node) == age {
                for run in table.runs_of(situation, node) {
                    let piece = Piece::of(index, number, run);
                    self.pieces.extend([piece.negated(), piece.aged(index, age)]);
                }
            }
        }
    }
}
