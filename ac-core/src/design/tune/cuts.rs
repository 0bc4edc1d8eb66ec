//! Choosing cuts from data: numbers that a person would have written.

/// Up to `bins - 1` round cuts that share the values about equally.
pub(crate) fn even_cuts(sorted: &[f64], bins: usize) -> Vec<f64> {
    let (values, counts): (Vec<f64>, Vec<usize>) =
        sorted.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).unzip();
    let cut = |&place: &usize| {
        // To land on a rounder number, a cut may move past an eighth of a bin's values, but never past a common value.
        let slack = (sorted.len() / bins / 8).min(values.len() / bins / 8 * (sorted.len() / values.len()));
        let slack = if counts[place - 1].max(counts[place]) > slack { 0 } else { slack };
        let below = within(slack, counts[1..place].iter().rev());
        let above = within(slack, counts[place..counts.len() - 1].iter());
        roundest(values[place - 1 - below], values[place + above])
    };
    let mut cuts: Vec<f64> = even_borders(&counts, bins).iter().map(cut).collect();
    cuts.sort_by(f64::total_cmp);
    cuts.dedup();
    cuts
}

/// How many of `counts` fit in `slack` together.
fn within<'a>(slack: usize, counts: impl Iterator<Item = &'a usize>) -> usize {
    counts.scan(slack, |left, &count| left.checked_sub(count).map(|rest| *left = rest)).count()
}

/// Places in `counts` at which to begin new bins, so that they are about equally full.
///
/// A value that alone fills several bins' worth takes one, and the others share the rest.
fn even_borders(counts: &[usize], bins: usize) -> Vec<usize> {
    let total: usize = counts.iter().sum();
    let mut share = total as f64 / bins as f64;
    for _ in 0..8 {
        share = counts.iter().map(|&count| share.min(count as f64)).sum::<f64>() / bins as f64;
    }
    let (mut borders, mut before, mut bin) = (Vec::new(), 0.0, None);
    for (place, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
        let size = share.min(count as f64);
        let here = (((before + size / 2.0) / share) as usize).min(bins - 1);
        if bin.replace(here).is_some_and(|last| last != here) {
            borders.push(place);
        }
        before += size;
    }
    borders
}

/// The number with the fewest digits that is over `low` and at most `high`.
fn roundest(low: f64, high: f64) -> f64 {
    if low < 0.0 && high >= 0.0 {
        return 0.0;
    }
    let middle = low / 2.0 + high / 2.0;
    let with_digits = |digits: usize| {
        let cuts = [middle, high].map(|near| format!("{near:.digits$e}").parse().unwrap_or(high));
        cuts.into_iter().filter(|&cut| low < cut && cut <= high).min_by_key(|cut| cut.fract() != 0.0)
    };
    (0..17).find_map(with_digits).unwrap_or(high)
}

/// Up to `most` places at which to split ordered bins, the most telling first. `counts[bin][action]` are steps.
pub(super) fn telling_borders(counts: &[Vec<u32>], most: usize) -> Vec<usize> {
    let mut below = vec![vec![0; counts.first().map_or(0, Vec::len)]];
    for bin in counts {
        below.push(below[below.len() - 1].iter().zip(bin).map(|(sum, count)| sum + count).collect());
    }
    let steps =
        |from: usize, to: usize| below[to].iter().zip(&below[from]).map(|(to, from)| f64::from(to - from));
    let least = (steps(0, counts.len()).sum::<f64>() / 50.0).max(1.0);
    // Gini purity takes no logarithm, so every platform finds the same cuts.
    let purity = |from, to| {
        let size: f64 = steps(from, to).sum();
        (size >= least).then(|| steps(from, to).map(|count| count * count).sum::<f64>() / size)
    };
    let mut borders: Vec<usize> = Vec::new();
    while borders.len() < most {
        let gain = |place: usize| {
            let from = borders.iter().copied().filter(|&border| border <= place).max().unwrap_or(0);
            let to = borders.iter().copied().filter(|&border| border > place).min().unwrap_or(counts.len());
            Some((purity(from, place)? + purity(place, to)? - purity(from, to)?, place))
        };
        match (1..counts.len()).filter_map(gain).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((gain, place)) if gain > 0.0 => borders.push(place),
            _ => break,
        }
    }
    borders
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_cuts_are_round() {
        let values: Vec<f64> = (0..1000).map(|n| f64::from(n) * 0.4007 - 100.3).collect();
        assert_eq!(even_cuts(&values, 4), [0.0, 100.0, 200.0]);
    }

    #[test]
    fn a_common_value_takes_one_bin() {
        let values: Vec<f64> = [0; 90].into_iter().chain(1..=9).map(f64::from).collect();
        assert_eq!(even_cuts(&values, 4), [1.0, 4.0, 7.0]);
        assert!(even_cuts(&[2.0; 5], 4).is_empty() && even_cuts(&[], 4).is_empty());
    }

    #[test]
    fn telling_borders_fall_where_the_action_changes() {
        let counts = [[9, 0], [9, 0], [0, 9], [0, 9], [0, 9], [2, 2]].map(Vec::from);
        assert_eq!(telling_borders(&counts, 5), [2, 5]);
    }
}
