//! How a ladder does at every step, and where in it another level would do most good.

use super::score::{MIN_COUNTS, Mark, MeritChange};

/// Where a ladder answers each step (its length if nowhere), and with what merit.
pub(super) struct Standing(Vec<(u8, i16)>);

impl Standing {
    /// `levels` are each level's marks and threshold, from the top.
    pub(super) fn of(steps: usize, levels: &[(&[Mark], u8)]) -> Self {
        let mut standing = vec![(levels.len() as u8, 0); steps];
        for (place, &(marks, threshold)) in levels.iter().enumerate().rev() {
            for (answer, mark) in standing.iter_mut().zip(marks) {
                *answer = if mark.reached > threshold { (place as u8, mark.merit) } else { *answer };
            }
        }
        Self(standing)
    }

    /// The most that a level with these marks gains over `now` when it is put into this standing's ladder, with the
    /// place (one of `places`) and the threshold at which it does.
    ///
    /// Of many levels tried, some gain by luck, and the more so the more steps they change. That much is taken off.
    pub(super) fn best_place(
        &self,
        marks: &[Mark],
        places: usize,
        now: &Self,
        luck_margin: f64,
    ) -> (i64, usize, u8) {
        let (mut changes, mut base) =
            (vec![[MeritChange::default(); 16]; places + 1], MeritChange::default());
        for ((&(place, merit), mark), &(_, now)) in self.0.iter().zip(marks).zip(&now.0) {
            let (without, with) = (MeritChange::by(merit - now), MeritChange::by(mark.merit - now));
            base.add(without, 1);
            let change = &mut changes[usize::from(place)][usize::from(mark.reached & 15)];
            change.add(with, 1);
            change.add(without, -1);
        }
        // A level takes over the steps answered at or below its place, where it has enough candidates.
        let (mut best, mut below) = ((i64::MIN, 0, 0), [base; MIN_COUNTS.len()]);
        for (place, changes) in changes.iter().enumerate().rev() {
            let mut with_enough = MeritChange::default();
            for threshold in (0..MIN_COUNTS.len()).rev() {
                with_enough.add(changes[threshold + 1], 1);
                below[threshold].add(with_enough, 1);
                if place < places && below[threshold].gain_beyond_luck(luck_margin) > best.0 {
                    best = (below[threshold].gain_beyond_luck(luck_margin), place, threshold as u8);
                }
            }
        }
        best
    }
}
