//! The search that comes before the ladder: for the steps of corrections that are most like the current situation.

use super::memory::Memory;
use super::piece::Piece;
use super::search::{Judge, Searcher};
use crate::play::index::{CorrectionPlan, Tables};

impl Searcher {
    /// Says whether a correction answers. The cheapest steps within reach do, of those that are not rejected.
    #[inline(never)]
    pub(super) fn run_corrections(
        &mut self,
        index: &Tables,
        plan: &CorrectionPlan,
        memory: &Memory,
        judge: &mut impl Judge,
    ) -> bool {
        let table = &index.tables[plan.table];
        self.pieces.clear();
        for run in table.runs(table.bucket(table.hash(&self.key))) {
            let is_unknown = |attribute| {
                let first = table.members.get(run.members).first();
                first.is_some_and(|first| !index.knowledge.is_given(index.step(first.position), attribute))
            };
            if let Some(cost) = plan.cost(index.nodes.situation(run.shared.node), &self.key, is_unknown) {
                let mut piece = Piece::of(index, plan.table, run).aged(index, memory.age(run.shared.node));
                // A weak filter is a preference, and what was shown outranks it.
                (piece.cost, piece.weak) = (cost, 0);
                self.pieces.push(piece);
            }
        }
        if self.pieces.is_empty() {
            return false;
        }
        index.borrowed.find_holding(&self.now, &mut self.holding);
        if !self.reject_and_rank(index, 1, memory, judge) {
            return false;
        }
        let cheapest = self.kept().filter(|piece| piece.count() > 0).map(|piece| piece.cost).min();
        self.pieces.retain(|piece| Some(piece.cost) <= cheapest);
        true
    }
}
