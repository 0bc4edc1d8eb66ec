//! The edits that hold for a step which a nearest level borrows into the current situation.
//!
//! Like a filter, each is split in two. Whether it *reaches* a step is part of the step's kind, and whether it
//! *holds* in the current situation is asked once for a search. Both are sets of edits, with a bit for each.
//! An edit with an `or` counts as one for each of its alternatives.

use crate::base::symbol::Symbol;
use crate::model::edit::borrowing::{Borrowing, Effect};
use crate::model::knowledge::{Knowledge, Step, Weight};
use crate::model::profile::{Filter, Rule, Verdict};
use crate::model::selector::{Alternatives, Selector};

#[derive(Clone, Copy, Debug)]
enum Treatment {
    /// In the name of the filter with this number.
    Reject(usize),
    /// By this factor, which has the fixed point and the bounds of a weight.
    Reweight(Weight),
}

#[derive(Clone, Debug)]
struct BorrowedEdit {
    written: Selector,
    borrowed: Selector,
    /// The alternatives that this entry stands for.
    part: Alternatives,
    /// The number of the edit's first entry.
    first: usize,
    treatment: Treatment,
}

impl BorrowedEdit {
    /// A step that the edit selects in its own situation is not treated twice: it has been reweighted, or is banned.
    /// If it is there in spite of a removal, it was added later, and the removal is not about it.
    #[inline]
    fn reaches(&self, step: Step) -> bool {
        let is_done = match self.treatment {
            // Beside terms on `now.`, another alternative that selects it need not hold.
            Treatment::Reject(_) if self.written.names_now() => self.written.met_by(step).meet(self.part),
            _ => self.written.selects(step),
        };
        self.borrowed.met_by(step).meet(self.part) && !is_done
    }

    #[inline]
    fn holds(&self, now: &[Symbol]) -> bool {
        self.borrowed.met_now(now).meet(self.part)
    }
}

/// Some of the edits, by their numbers.
#[derive(Clone, Debug, Default)]
pub(crate) struct EditSet(Vec<u64>);

impl EditSet {
    /// Empties it, and makes room for this many edits.
    pub(crate) fn clear_for(&mut self, edits: usize) {
        self.0.clear();
        self.0.resize(edits.div_ceil(64), 0);
    }

    #[inline]
    pub(super) fn insert(&mut self, edit: usize) {
        self.0[edit / 64] |= 1 << (edit % 64);
    }

    #[inline]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(ours, theirs)| ours & theirs != 0)
    }

    /// The edits that are in both, in order.
    #[inline]
    fn shared_with<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        self.0.iter().zip(&other.0).enumerate().flat_map(|(word, (ours, theirs))| {
            let rests = std::iter::successors(Some(ours & theirs), |bits| Some(bits & bits.wrapping_sub(1)));
            rests.take_while(|&bits| bits != 0).map(move |bits| word * 64 + bits.trailing_zeros() as usize)
        })
    }
}

/// The edits that hold in one search. Unless a flag is set, its set is stale and counts as empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Holding {
    pub(crate) rejects: bool,
    pub(crate) reweights: bool,
    rejecting: EditSet,
    reweighting: EditSet,
}

impl Holding {
    /// Whether any of them rejects the steps that these edits reach.
    #[inline]
    pub(crate) fn rejects_any(&self, reaching: &EditSet) -> bool {
        self.rejects && self.rejecting.meets(reaching)
    }

    pub(crate) fn clear_for(&mut self, edits: &BorrowedEdits) {
        (self.rejects, self.reweights) = (false, false);
        self.rejecting.clear_for(edits.len());
        self.reweighting.clear_for(edits.len());
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BorrowedEdits(Vec<BorrowedEdit>);

impl BorrowedEdits {
    /// `filters` are the knowledge's. They gain one for each removal, for a trace to name.
    pub(super) fn of(knowledge: &Knowledge, filters: &mut Vec<Filter>) -> Self {
        let first_ban = knowledge.profile().filters.len();
        let mut edits = Vec::new();
        for Borrowing { name, selector, effect } in knowledge.borrowings() {
            let Some(borrowed) = selector.borrowed() else { continue };
            let treatment = match effect {
                Effect::Reweight(factor) => Treatment::Reweight(Weight::ONE.times(factor).0),
                Effect::Ban | Effect::Remove => {
                    let known = (first_ban..filters.len()).find(|&number| filters[number].name == name);
                    Treatment::Reject(known.unwrap_or_else(|| {
                        let rule = Rule::When(borrowed.clone());
                        filters.push(Filter { name, verdict: Verdict::Reject, rule });
                        filters.len() - 1
                    }))
                }
            };
            let first = edits.len();
            edits.extend(borrowed.separable_parts().into_iter().map(|part| BorrowedEdit {
                written: selector.clone(),
                borrowed: borrowed.clone(),
                part,
                first,
                treatment,
            }));
        }
        Self(edits)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The numbers of the edits that reach a step.
    #[inline]
    pub(super) fn reaching(&self, step: Step) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |&edit| self.0[edit].reaches(step))
    }

    /// Finds the edits that hold in the current situation.
    #[inline]
    pub(crate) fn find_holding(&self, now: &[Symbol], holding: &mut Holding) {
        if self.0.is_empty() {
            return;
        }
        holding.clear_for(self);
        for (number, edit) in self.0.iter().enumerate().filter(|(_, edit)| edit.holds(now)) {
            let (any, set) = match edit.treatment {
                Treatment::Reject(_) => (&mut holding.rejects, &mut holding.rejecting),
                Treatment::Reweight(_) => (&mut holding.reweights, &mut holding.reweighting),
            };
            *any = true;
            set.insert(number);
        }
    }

    /// The filters' numbers of those edits among `reaching` that now reject a step.
    #[inline]
    pub(crate) fn rejections<'a>(
        &'a self,
        reaching: &'a EditSet,
        holding: &'a Holding,
    ) -> impl Iterator<Item = usize> + 'a {
        let edits = reaching.shared_with(&holding.rejecting).take_while(|_| holding.rejects);
        edits.filter_map(|edit| match self.0[edit].treatment {
            Treatment::Reject(filter) => Some(filter),
            Treatment::Reweight(_) => None,
        })
    }

    /// What a weight of 1 becomes through those edits among `reaching` that now reweight a step.
    #[inline]
    pub(crate) fn factor(&self, reaching: &EditSet, holding: &Holding) -> Weight {
        let (mut product, mut last) = (Weight::ONE, None);
        for edit in reaching.shared_with(&holding.reweighting) {
            let BorrowedEdit { treatment, first, .. } = self.0[edit];
            if let Treatment::Reweight(factor) = treatment
                && last.replace(first) != Some(first)
            {
                let exact = u128::from(product.0) * u128::from(factor.0) / u128::from(Weight::ONE.0);
                product = Weight(exact as u64).clamp(Weight::LEAST, Weight::MOST);
            }
        }
        product
    }

    /// The first of the [rejections](Self::rejections) of one step in a situation, for an explanation.
    #[cfg(feature = "tools")]
    pub(crate) fn rejection_in(&self, now: &[Symbol]) -> impl Fn(Step) -> Option<usize> {
        let mut rejecting = Vec::new();
        for edit in self.0.iter().filter(|edit| edit.holds(now)) {
            if let Treatment::Reject(filter) = edit.treatment {
                rejecting.push((filter, edit));
            }
        }
        move |step| rejecting.iter().filter(|(_, edit)| edit.reaches(step)).map(|(filter, _)| *filter).min()
    }
}
