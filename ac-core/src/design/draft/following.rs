//! Finding the position that follows an axis, as a pointer follows the mouse.
//!
//! Such an axis mostly says where the player already is. What they mean to do is in the difference.

use super::pace::Take;
use super::survey::{Column, correlation, deviation};

/// The difference must vary at most this much, as a share of how the axis does.
const MOST_LEFT: f64 = 0.5;
/// The position's next move must go with the difference at least this well.
const LEAST_CORRELATION: f64 = 0.5;

/// The one of the `quantities` that keeps closest to the axis, and moves towards it.
pub(super) fn follower<'a>(axis: &Column, quantities: &[&'a Column], takes: &[Take]) -> Option<&'a Column> {
    let pairs = || takes.iter().flat_map(Take::pairs);
    let most = MOST_LEFT * deviation(pairs().map(|[row, _]| axis.number(row)));
    let following = quantities.iter().filter_map(|&position| {
        let gap = |row: usize| axis.number(row) - position.number(row);
        let left = deviation(pairs().map(|[row, _]| gap(row)));
        let moves = pairs().map(|[row, next]| (gap(row), position.number(next) - position.number(row)));
        (left < most && correlation(moves) >= LEAST_CORRELATION).then_some((left, position))
    });
    following.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, position)| position)
}
