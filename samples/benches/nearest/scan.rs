//! The rival without an index: it prices every step, sixteen at a time, with the arithmetic that the index uses.

use ac_core::Knowledge;
use wide::u16x16;

const LANES: usize = 16;
/// Bins lie this far above the missing value.
const FIRST_BIN: u16 = 1024;

/// One attribute's part in a cost.
struct Term {
    attribute: usize,
    cost: u16x16,
    bins: u16x16,
    current: u16x16,
}

pub(crate) struct Scan {
    /// The categories, then the attributes with bins.
    terms: Vec<Term>,
    categories: usize,
    /// For each sixteen steps, a row for each term. Every block is full but the last.
    blocks: Vec<u16x16>,
    steps: usize,
    /// Costs and steps.
    found: Vec<(u16, u32)>,
}

fn coordinate(code: u16, is_category: bool) -> u16 {
    if is_category || code == 0 { code } else { FIRST_BIN + code }
}

impl Scan {
    pub(crate) fn new(knowledge: &Knowledge) -> Self {
        let attributes = &knowledge.profile().attributes;
        let ac_core::Search::Nearest(nearest) = &knowledge.profile().confidence[0].search else {
            panic!("the first level is a nearest one")
        };
        let mut costs = nearest.costs.clone();
        costs.retain(|cost| cost.cost > 0);
        costs.sort_by_key(|cost| attributes[cost.attribute].is_binned());
        let categories = costs.partition_point(|cost| !attributes[cost.attribute].is_binned());
        let mut blocks = vec![u16x16::splat(0); knowledge.len().div_ceil(LANES) * costs.len()];
        for (number, step) in knowledge.steps().enumerate() {
            for (place, cost) in costs.iter().enumerate() {
                blocks[number / LANES * costs.len() + place].as_mut_array()[number % LANES] =
                    coordinate(step.situation().codes[cost.attribute], place < categories);
            }
        }
        let terms = costs.iter().map(|cost| Term {
            attribute: cost.attribute,
            cost: u16x16::splat(cost.cost as u16),
            bins: u16x16::splat(attributes[cost.attribute].labels.len() as u16),
            current: u16x16::splat(0),
        });
        Self { terms: terms.collect(), categories, blocks, steps: knowledge.len(), found: Vec::new() }
    }

    /// Finds the cheapest steps and their ties. Returns the cost of the last, and how many they are.
    pub(crate) fn search(&mut self, codes: &[u16], wanted: usize) -> (u32, usize) {
        for (place, term) in self.terms.iter_mut().enumerate() {
            term.current = u16x16::splat(coordinate(codes[term.attribute], place < self.categories));
        }
        self.found.clear();
        let (mut bound, mut room) = (u16::MAX, 2 * wanted);
        let (categories, binned) = self.terms.split_at(self.categories);
        for (block, rows) in self.blocks.chunks_exact(self.terms.len()).enumerate() {
            let mut total = u16x16::splat(0);
            for (term, row) in categories.iter().zip(rows) {
                total = total.saturating_add(term.cost & !row.simd_eq(term.current));
            }
            for (term, row) in binned.iter().zip(&rows[categories.len()..]) {
                let apart = row.saturating_sub(term.current) | term.current.saturating_sub(*row);
                total = total.saturating_add(apart.min(term.bins) * term.cost);
            }
            let mut lanes = total.saturating_sub(u16x16::splat(bound)).simd_eq(u16x16::splat(0)).to_bitmask();
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % LANES;
                if block * LANES + lane < self.steps {
                    self.found.push((total.as_array()[lane], (block * LANES + lane) as u32));
                }
                if self.found.len() >= room {
                    bound = keep_cheapest(&mut self.found, wanted);
                    room = 2 * self.found.len();
                }
                lanes &= lanes - 1;
            }
        }
        (keep_cheapest(&mut self.found, wanted).into(), self.found.len())
    }
}

/// Returns the cost of the last one wanted.
fn keep_cheapest(found: &mut Vec<(u16, u32)>, wanted: usize) -> u16 {
    let (last, _) = *found.select_nth_unstable_by_key(wanted - 1, |(cost, _)| *cost).1;
    found.retain(|(cost, _)| *cost <= last);
    last
}
