//! What it costs to take a stored situation for the current one, worked out for sixteen at a time.

use fearless_simd::{mask16x16, prelude::*, u16x16};

use crate::base::limits;

/// How many points, or groups of points, are priced at once.
pub(super) const LANES: usize = 16;

/// One number for each of those.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Lanes(pub(super) [u16; LANES]);

impl Lanes {
    #[inline(always)]
    pub(super) fn splat(number: u16) -> Self {
        Self([number; LANES])
    }

    /// In a register of the vector instructions that were chosen for this processor.
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> u16x16<S> {
        u16x16::load_array_ref(simd, &self.0)
    }
}

/// Bins lie this far above the missing value, which is further than any two of them are apart.
const FIRST_BIN: u16 = 1024;

/// One attribute's part in a cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    pub(crate) attribute: usize,
    /// For each bin apart, or for a category that differs.
    pub(super) cost: u16,
    /// The most bins that count. A missing value is this far from any other.
    pub(super) most_apart: u16,
}

/// A nearest level's costs. A *point* is a situation as it sees it: one coordinate for each term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Metric {
    /// The categories, then the attributes that have bins.
    pub(super) terms: Vec<Term>,
    pub(super) categories: usize,
    /// The mean of the terms' costs.
    pub(super) usual_cost: u16,
}

/// One coordinate of the current situation and its term, each copied to every lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Probe {
    pub(super) coordinate: Lanes,
    pub(super) cost: Lanes,
    most_apart: Lanes,
}

impl Probe {
    /// The cost of lying anywhere from the `low` bins to the `high` ones.
    #[inline(always)]
    pub(super) fn cost_of<S: Simd>(&self, simd: S, low: u16x16<S>, high: u16x16<S>) -> u16x16<S> {
        let coordinate = self.coordinate.load(simd);
        let apart = low.saturating_sub(coordinate) | coordinate.saturating_sub(high);
        apart.min(self.most_apart.load(simd)) * self.cost.load(simd)
    }

    /// The cost of a category in the lanes that do not have its value.
    #[inline(always)]
    pub(super) fn cost_unless<S: Simd>(&self, simd: S, has_value: mask16x16<S>) -> u16x16<S> {
        self.cost.load(simd) & !ones_in(has_value)
    }
}

impl Metric {
    /// `costs` gives each attribute's place, its cost, and its number of bins, which for a category is 0.
    pub(crate) fn new(costs: impl Iterator<Item = (usize, u32, usize)>) -> Self {
        let (mut categories, mut binned) = (Vec::new(), Vec::new());
        for (attribute, cost, bins) in costs.filter(|(_, cost, _)| *cost > 0) {
            // One bin more than this is too dear at any level, and stopping there keeps a product in 16 bits.
            let affordable = limits::TOTAL_COST / cost;
            let most_apart = (bins as u32).clamp(1, affordable + 1) as u16;
            let term = Term { attribute, cost: cost as u16, most_apart };
            if bins == 0 { categories.push(term) } else { binned.push(term) }
        }
        let terms = [&categories[..], &binned].concat();
        let total: usize = terms.iter().map(|term| usize::from(term.cost)).sum();
        Self { categories: categories.len(), usual_cost: (total / terms.len().max(1)) as u16, terms }
    }

    pub(crate) fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The point of a situation, given each attribute's code.
    #[inline]
    pub(crate) fn point(&self, code_of: impl Fn(usize) -> u16) -> impl Iterator<Item = u16> {
        self.terms.iter().enumerate().map(move |(place, term)| match code_of(term.attribute) {
            code if place < self.categories || code == 0 => code,
            code => FIRST_BIN + code,
        })
    }

    /// Readies `probes` for a search from `point`.
    #[inline]
    pub(crate) fn aim(&self, point: impl Iterator<Item = u16>, probes: &mut Vec<Probe>) {
        probes.clear();
        probes.extend(self.terms.iter().zip(point).map(|(term, coordinate)| Probe {
            coordinate: Lanes::splat(coordinate),
            cost: Lanes::splat(term.cost),
            most_apart: Lanes::splat(term.most_apart),
        }));
    }

    /// The cost of one point. Past the limit on costs, it is only known to be past it.
    pub(crate) fn cost(&self, probes: &[Probe], point: impl Iterator<Item = u16>) -> u16 {
        let mut total = 0_u16;
        for ((term, probe), coordinate) in self.terms.iter().zip(probes).zip(point) {
            let apart = coordinate.abs_diff(probe.coordinate.0[0]);
            total = total.saturating_add(apart.min(term.most_apart) * term.cost);
        }
        total
    }

    /// What it costs that one attribute has one of two different codes and not the other. `None` if it has no cost.
    #[inline]
    pub(crate) fn cost_between(&self, attribute: usize, one: u16, other: u16) -> Option<u16> {
        let term = self.terms.iter().find(|term| term.attribute == attribute)?;
        let apart = if one == 0 || other == 0 { term.most_apart } else { one.abs_diff(other) };
        Some(apart.min(term.most_apart) * term.cost)
    }

    /// The costs of sixteen points, given as one row of coordinates for each term.
    #[inline(always)]
    pub(super) fn costs<S: Simd>(&self, simd: S, probes: &[Probe], rows: &[Lanes]) -> u16x16<S> {
        let mut total = u16x16::splat(simd, 0);
        for (probe, row) in probes[..self.categories].iter().zip(rows) {
            total = total
                .saturating_add(probe.cost_unless(simd, row.load(simd).simd_eq(probe.coordinate.load(simd))));
        }
        for (probe, row) in probes[self.categories..].iter().zip(&rows[self.categories..]) {
            total = total.saturating_add(probe.cost_of(simd, row.load(simd), row.load(simd)));
        }
        total
    }
}

/// The highest number in each lane that is set, and 0 in the others.
#[inline(always)]
pub(super) fn ones_in<S: Simd>(lanes: mask16x16<S>) -> u16x16<S> {
    lanes.to_vector().bitcast()
}

/// A bit for each lane whose cost is at most `bound`.
#[inline(always)]
pub(super) fn lanes_within<S: Simd>(costs: u16x16<S>, bound: u16) -> u32 {
    costs.simd_le(bound).to_bitmask() as u32
}
