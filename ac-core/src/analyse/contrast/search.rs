//! Finding the conditions, of up to two terms, under which two trainers differ over one action.

use super::condition::{CodeRange, Condition};
use super::evidence::{Evidence, LEAST_RUNS, Tally};
use super::sample::Sample;
use crate::model::knowledge::Code;

/// The chance of any false finding among conditions of one length, however many were tried (Bonferroni's bound).
const FALSE_ALARMS: f64 = 0.05;
/// Fine bins are joined into about this many equally full pieces, and ranges run from piece to piece.
const PIECES: usize = 24;
/// How many first terms are tested, and tried with a second.
const FIRST_TERMS: usize = 4;
/// Each term makes a sentence harder to read, so it must make a finding this much stronger.
const PRICE_OF_A_TERM: f64 = 1.1;
/// Terms are proposed from about this many steps of each kind, and then tested on all.
const MOST_ASKED: usize = 8000;
const MOST_FINDINGS_OF_AN_ACTION: usize = 4;

pub(super) struct Finding {
    pub(super) action: u8,
    pub(super) condition: Condition,
    pub(super) evidence: Evidence,
}

pub(super) struct Search<'a> {
    sample: &'a Sample<'a>,
    /// For each attribute, the terms to try.
    terms: Vec<Vec<CodeRange>>,
}

/// A point's or some points' part in the gap, which is `product / weight`.
#[derive(Clone, Copy, Default)]
struct Part {
    product: f64,
    weight: f64,
}

impl<'a> Search<'a> {
    pub(super) fn new(sample: &'a Sample) -> Self {
        Self {
            sample,
            terms: (0..sample.columns.len()).map(|attribute| terms_of(sample, attribute)).collect(),
        }
    }

    /// Each finding's steps are set aside before the next is sought, so that none repeats another in other words.
    pub(super) fn findings(&self, action: u8) -> Vec<Finding> {
        let everyone: Vec<usize> = (0..self.sample.points.len()).collect();
        let parts = self.parts(&everyone, action);
        let mut left = everyone.clone();
        let mut findings = Vec::new();
        for _ in 0..MOST_FINDINGS_OF_AN_ACTION {
            let Some(condition) = self.best_condition(&left, &parts, action) else { break };
            left.retain(|&point| !condition.holds(self.sample, point));
            // The figures that are told are of all the steps that the condition selects.
            if let Some(evidence) = self.test(&condition, &everyone, action) {
                findings.push(Finding { action, condition, evidence });
            }
        }
        findings
    }

    fn parts(&self, everyone: &[usize], action: u8) -> Vec<Part> {
        let groups = Tally::of_groups(self.sample, everyone, action);
        let mut parts = Vec::with_capacity(everyone.len());
        for (point, &group) in self.sample.points.iter().zip(&self.sample.groups) {
            let (who, what) = groups[group as usize].residuals(point.side, point.action == action);
            parts.push(Part { product: who * what, weight: who * who });
        }
        parts
    }

    fn best_condition(&self, members: &[usize], parts: &[Part], action: u8) -> Option<Condition> {
        let mut candidates = vec![Condition::default()];
        for first in self.promising_terms(members, parts, action).into_iter().take(FIRST_TERMS) {
            candidates.push(Condition(vec![first]));
            let inside = self.selected(&Condition(vec![first]), members);
            let seconds = self.promising_terms(&inside, parts, action);
            if let Some(&second) = seconds.iter().find(|second| second.attribute != first.attribute) {
                candidates.push(Condition(vec![first, second]));
            }
        }
        let mut best = None;
        let mut best_strength = 0.0;
        for condition in candidates {
            let Some(evidence) = self.test(&condition, members, action) else { continue };
            let strength = evidence.strength() / PRICE_OF_A_TERM.powi(condition.0.len() as i32);
            if strength > best_strength {
                best_strength = strength;
                best = Some(condition);
            }
        }
        best
    }

    /// Each attribute's best term by a quick estimate of its strength, the strongest first.
    fn promising_terms(&self, members: &[usize], parts: &[Part], action: u8) -> Vec<CodeRange> {
        // Steps with the action may be few, so they are sampled apart from the others.
        let (with, without): (Vec<usize>, Vec<usize>) =
            members.iter().partition(|&&point| self.sample.points[point].action == action);
        let mut asked = Vec::new();
        for points in [with, without] {
            let stride = points.len().div_ceil(MOST_ASKED).max(1);
            let scaled = |Part { product, weight }| Part {
                product: product * stride as f64,
                weight: weight * stride as f64,
            };
            asked.extend(points.into_iter().step_by(stride).map(|point| (point, scaled(parts[point]))));
        }
        let mut found = Vec::new();
        for (attribute, terms) in self.terms.iter().enumerate() {
            // `below[code]` is the sum over all lower codes, so that any range is one subtraction.
            let mut below = vec![Part::default(); self.sample.codes(attribute) + 1];
            let column = &self.sample.columns[attribute];
            for &(point, part) in &asked {
                let sum = &mut below[usize::from(column[point]) + 1];
                sum.product += part.product;
                sum.weight += part.weight;
            }
            for code in 1..below.len() {
                below[code].product += below[code - 1].product;
                below[code].weight += below[code - 1].weight;
            }
            let mut best: Option<(f64, CodeRange)> = None;
            for &term in terms {
                let (start, end) = (below[usize::from(term.low)], below[usize::from(term.high) + 1]);
                // Adding 1 keeps a handful of steps from looking strong.
                let strength = (end.product - start.product).powi(2) / (end.weight - start.weight + 1.0);
                if strength > best.map_or(0.0, |(strength, _)| strength) {
                    best = Some((strength, term));
                }
            }
            found.extend(best);
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().map(|(_, term)| term).collect()
    }

    fn selected(&self, condition: &Condition, members: &[usize]) -> Vec<usize> {
        members.iter().copied().filter(|&point| condition.holds(self.sample, point)).collect()
    }

    /// The evidence, if it shows a difference that is more than chance and worth telling.
    fn test(&self, condition: &Condition, members: &[usize], action: u8) -> Option<Evidence> {
        let evidence = Evidence::measure(self.sample, &self.selected(condition, members), action)?;
        let terms = self.terms.iter().map(Vec::len).sum::<usize>() as f64;
        let tried = self.sample.actions.len() as f64 * terms.powi(condition.0.len() as i32);
        (evidence.is_worth_telling(self.sample, action) && evidence.chance() * tried <= FALSE_ALARMS)
            .then_some(evidence)
    }
}

/// Each value of a category that was met often enough to test, or each range of bins but the whole.
fn terms_of(sample: &Sample, attribute: usize) -> Vec<CodeRange> {
    let mut counts = vec![0_usize; sample.codes(attribute)];
    for &code in &sample.columns[attribute] {
        counts[usize::from(code)] += 1;
    }
    let alone = if sample.is_binned(attribute) { 1 } else { counts.len() };
    let mut terms = Vec::new();
    for code in (0..alone).filter(|&code| counts[code] >= 2 * LEAST_RUNS) {
        terms.push(CodeRange { attribute, low: code as Code, high: code as Code });
    }
    if sample.is_binned(attribute) {
        let starts = piece_starts(&counts);
        for (place, &low) in starts.iter().enumerate() {
            for &end in &starts[place + 1..] {
                if low > 1 || end < counts.len() {
                    terms.push(CodeRange { attribute, low: low as Code, high: (end - 1) as Code });
                }
            }
        }
    }
    terms
}

/// The first code of each piece, then the number of codes. Code 0 is the missing value, which is in none.
fn piece_starts(counts: &[usize]) -> Vec<usize> {
    let are_few = counts.len() <= PIECES + 1;
    let full = if are_few { 1 } else { (counts[1..].iter().sum::<usize>() / PIECES).max(1) };
    let mut starts = vec![1];
    let mut filled = 0;
    for (code, &count) in counts.iter().enumerate().skip(1) {
        if filled >= full && count > 0 {
            starts.push(code);
            filled = 0;
        }
        filled += count;
    }
    starts.push(counts.len());
    starts
}
