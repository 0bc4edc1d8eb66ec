//! Reading ordered bins: a list of `cuts`, or evenly spaced `bins` over a `range`, and their `labels`.

use std::collections::BTreeSet;

use super::section::{Entry, Section};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::symbol::{self, MISSING, number_name};

pub(super) const KEYS: [&str; 4] = ["cuts", "bins", "range", "labels"];

/// The cuts and the labels. Both are empty if the table gives no bins.
pub(super) fn read(section: Section) -> Result<(Vec<f64>, Vec<String>)> {
    let cuts = if let Some(bins) = section.get("bins") {
        section.refuse(&["cuts"], "and `bins` cannot both be given")?;
        read_even_cuts(section, bins)?
    } else if let Some(cuts) = section.get("cuts") {
        section.refuse(&["range"], "needs `bins`")?;
        read_cuts(section, cuts)?
    } else {
        section.refuse(&["range"], "needs `bins`")?;
        section.refuse(&["labels"], "needs `cuts`")?;
        return Ok((Vec::new(), Vec::new()));
    };
    let labels = match section.get("labels") {
        Some(entry) => read_labels(section, entry, cuts.len() + 1)?,
        None => default_labels(&cuts),
    };
    Ok((cuts, labels))
}

fn read_cuts(section: Section, entry: Entry) -> Result<Vec<f64>> {
    let cuts = section.each("cuts", Entry::number)?;
    if cuts.is_empty() || cuts.len() > limits::CUTS {
        return Err(entry.error(format!("`cuts` must hold from 1 to {} numbers", limits::CUTS)));
    }
    if let Some(pair) = cuts.windows(2).find(|pair| pair[0] >= pair[1]) {
        return Err(entry.error(format!("`cuts` must rise, but {} follows {}", pair[1], pair[0])));
    }
    Ok(cuts)
}

fn read_even_cuts(section: Section, entry: Entry) -> Result<Vec<f64>> {
    let bins = entry.whole(2, limits::CUTS + 1)?;
    let Some(range) = section.get("range") else {
        return Err(entry.error("`bins` needs a `range` to divide, such as range = [0, 100]"));
    };
    let (low, high) = match section.each("range", Entry::number)?[..] {
        [low, high] if low < high => (low, high),
        _ => return Err(range.error("`range` must hold two numbers, the lower first")),
    };
    let width = (high - low) / bins as f64;
    // Rounding makes a cut the number that a person would write: 0.3, and not 0.30000000000000004.
    let decimals = (8.0 - libm::log10(width)).clamp(0.0, 330.0) as usize;
    let mut cuts = Vec::new();
    for bin in 1..bins {
        let exact = low + width * bin as f64;
        cuts.push(format!("{exact:.decimals$}").parse().unwrap_or(exact) + 0.0);
    }
    if !cuts.is_sorted_by(|a, b| a < b) || !width.is_finite() {
        return Err(range.error(format!("`range` cannot be divided into {bins} bins")));
    }
    Ok(cuts)
}

pub(crate) fn default_labels(cuts: &[f64]) -> Vec<String> {
    let mut labels = vec![format!("<{}", number_name(cuts[0]))];
    for pair in cuts.windows(2) {
        labels.push(format!("{}..{}", number_name(pair[0]), number_name(pair[1])));
    }
    labels.push(format!(">={}", number_name(cuts[cuts.len() - 1])));
    labels
}

fn read_labels(section: Section, entry: Entry, bins: usize) -> Result<Vec<String>> {
    let labels = section.each("labels", Entry::scalar)?;
    if labels.len() != bins {
        let given = labels.len();
        return Err(
            entry.error(format!("the cuts make {bins} bins, so `labels` needs {bins} names, not {given}"))
        );
    }
    let mut taken = BTreeSet::from([MISSING.to_owned()]);
    match labels.iter().find(|label| !taken.insert(symbol::canonical(label))) {
        Some(label) => {
            Err(entry.error(format!("the label `{label}` is used twice, or means a missing value")))
        }
        None => Ok(labels),
    }
}

#[cfg(feature = "tools")]
impl super::Attribute {
    /// Whether its cuts are whole numbers in a row, as those of a place on a grid are.
    pub(crate) fn has_tiles(&self) -> bool {
        let cuts = &self.cuts;
        cuts.len() > 1 && cuts.iter().zip(0..).all(|(&cut, step)| cut == cuts[0].round() + f64::from(step))
    }
}
